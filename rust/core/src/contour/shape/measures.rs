//! What each vertex's neighbourhood looks like, in the network with soft links.
//!
//! At threshold t, a link of length d weighs (1 - d²/t²)². A neighbourhood is summed up by its
//! mean tangent, the offset of its centre and its elongation. Directions are read
//! against the vertex's own tangent and against the ray from the shape's centre.

use num_complex::Complex64 as Point;

use super::direction;
use super::ring::VERTICES;

/// In units of the ring's radius.
const THRESHOLDS: [f64; 8] = [0.08, 0.13, 0.22, 0.36, 0.6, 1.0, 1.6, 2.7];
const MEASURES: usize = 5;
pub const SERIES: usize = MEASURES * THRESHOLDS.len();
/// Vertices handled at once, one in each lane of a vector.
const LANES: usize = 8;

// Directions fade out where they are not defined: at a cusp, at the centre, in a lone vertex.
const TANGENT_SOFTNESS: f64 = 1e-3;
const RAY_SOFTNESS: f64 = 0.1;
const LEAST_SPREAD: f64 = 1e-3;

/// One value for each measure at each threshold.
pub type Row = [f64; SERIES];

#[inline(always)]
pub fn of(ring: &[Point]) -> Vec<Row> {
    let tangents: [Point; VERTICES] = std::array::from_fn(|vertex| {
        let chord = ring[(vertex + 2) % VERTICES] - ring[(vertex + VERTICES - 2) % VERTICES];
        direction(chord, TANGENT_SOFTNESS)
    });
    let mut rows = vec![[0.0; SERIES]; VERTICES];
    for (level, threshold) in THRESHOLDS.into_iter().enumerate() {
        let scaled: Vec<Point> = ring.iter().map(|point| point / threshold).collect();
        for (block, centres) in scaled.as_chunks::<LANES>().0.iter().enumerate() {
            let sums = moments(centres, &scaled, &tangents);
            for lane in 0..LANES {
                let vertex = block * LANES + lane;
                let values = measures(sums.map(|sum| sum[lane]), ring[vertex], tangents[vertex]);
                for (measure, value) in values.into_iter().enumerate() {
                    rows[vertex][measure * THRESHOLDS.len() + level] = value;
                }
            }
        }
    }
    rows
}

/// The weighted sums of 1, the tangent, x, y, x², xy and y² within 1 of each centre.
///
/// Each lane adds in the same order on every back end, so all give the same bits.
#[inline(always)]
fn moments(centres: &[Point; LANES], points: &[Point], tangents: &[Point]) -> [[f64; LANES]; 8] {
    let (across, up) = (centres.map(|centre| centre.re), centres.map(|centre| centre.im));
    let mut sums = [[0.0; LANES]; 8];
    for (point, tangent) in points.iter().zip(tangents) {
        for lane in 0..LANES {
            let (x, y) = (point.re - across[lane], point.im - up[lane]);
            let room = 1.0 - x * x - y * y;
            let weight = if room > 0.0 { room * room } else { 0.0 };
            let (flow, wx, wy) = (tangent * weight, weight * x, weight * y);
            let terms = [weight, flow.re, flow.im, wx, wy, wx * x, wx * y, wy * y];
            for (sum, term) in sums.iter_mut().zip(terms) {
                sum[lane] += term;
            }
        }
    }
    sums
}

/// Flow, bend, lean, pull and stretch.
#[inline(always)]
fn measures(sums: [f64; 8], place: Point, tangent: Point) -> [f64; MEASURES] {
    let [degree, flow_x, flow_y, x, y, xx, xy, yy] = sums;
    let offset = Point::new(x, y) / degree;
    let spread = (xx + yy) / degree - offset.norm_sqr() + LEAST_SPREAD;
    let elongation = (Point::new(xx - yy, 2.0 * xy) / degree - offset * offset) / spread;

    let (to_tangent, to_ray) = (tangent.conj(), direction(place, RAY_SOFTNESS).conj());
    let flow = (Point::new(flow_x, flow_y) * to_tangent).re / degree;
    let (bend, lean) = ((offset * to_tangent).im, (elongation * to_tangent * to_tangent).im);
    let (pull, stretch) = ((offset * to_ray).re, (elongation * to_ray * to_ray).re);
    [flow, bend, lean, pull, stretch]
}
