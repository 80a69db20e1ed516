//! Moves the points to a standard place, size and heading, and merges those that crowd.
//!
//! The result is whole numbers, so every later choice is exact, and the same in any units.

use num_complex::Complex64 as Point;

use super::{centroid, magnitude};
use crate::contour::Points;
use crate::contour::vertices::MOST_POINTS;
use crate::{Result, ensure, memory};

/// The point farthest from the centroid goes to (`RADIUS`, 0).
const RADIUS: f64 = (1 << 20) as f64;
/// Points merge within squares of this side, or larger ones if too many vertices remain.
pub const CELL: i64 = 1 << 13;
const MOST_VERTICES: usize = 4096;
/// A point is a stray this many times farther from the centroid than 95% of the points.
const STRAY: f64 = 4.1;
/// Strays stay if the rest is smaller than this beside them: its shape is lost to rounding.
const LEAST_SIZE: f64 = 1e-12;
/// Points this nearly as far as the farthest tie with it, whatever rounding did.
const TIE: f64 = 1.0 - 1e-9;

pub type Vertex = [i64; 2];

/// What it takes to go back to the given coordinates.
pub struct Frame {
    corner: Point,
    unit: f64,
    extent: f64,
    centre: Point,
    farthest: Point,
}

impl Frame {
    /// Returns the frame, and at least two distinct vertices, sorted.
    pub fn new(points: Points) -> Result<(Self, Vec<Vertex>)> {
        let count = points.count();
        ensure!(count <= MOST_POINTS, "a contour may have {MOST_POINTS} points, got {count}");
        let (corner, unit, mut offsets) = from_corner(points)?;
        ensure!(offsets.iter().all(|offset| offset.is_finite()), "points must be finite");
        offsets.sort_unstable_by(|a, b| a.re.total_cmp(&b.re).then(a.im.total_cmp(&b.im)));
        offsets.dedup();
        let distinct = offsets.len();
        ensure!(distinct >= 2, "a contour needs at least 2 distinct points, got {distinct}");

        let extent = offsets.iter().map(|offset| offset.re.max(offset.im)).fold(0.0, f64::max);
        offsets.iter_mut().for_each(|offset| *offset /= extent);
        drop_strays(&mut offsets)?;
        let centre = centroid(&offsets);
        offsets.iter_mut().for_each(|offset| *offset -= centre);
        let reach = offsets.iter().map(Point::norm_sqr).fold(0.0, f64::max);
        let farthest = offsets.iter().find(|offset| offset.norm_sqr() >= reach * TIE);
        let farthest = *farthest.expect("some point is the farthest");

        let turn = RADIUS / farthest;
        let whole = |at: Point| [at.re, at.im].map(|value| value.round_ties_even() as i64);
        let placed = memory::collect(offsets.iter().map(|offset| whole(offset * turn)))?;
        let mut cell = CELL;
        loop {
            let vertices = merged(&placed, cell)?;
            if vertices.len() <= MOST_VERTICES {
                return Ok((Self { corner, unit, extent, centre, farthest }, vertices));
            }
            cell *= 2;
        }
    }

    pub fn restore(&self, point: Point) -> Point {
        let offset = (point * self.farthest / RADIUS + self.centre) * self.extent;
        (self.corner + offset) * self.unit
    }
}

/// The lowest coordinates, a unit in which no difference overflows, and the points from there.
fn from_corner(points: Points) -> Result<(Point, f64, Vec<Point>)> {
    match points {
        Points::Integer(points) => {
            let least = |axis: usize| points.iter().map(|at| at[axis]).min().unwrap_or(0);
            let (left, low) = (least(0), least(1));
            let offset =
                |&[x, y]: &[i64; 2]| Point::new(x.abs_diff(left) as _, y.abs_diff(low) as _);
            Ok((Point::new(left as _, low as _), 1.0, memory::collect(points.iter().map(offset))?))
        }
        Points::Float(points) => {
            let least = |axis: usize| points.iter().map(|at| at[axis]).fold(f64::MAX, f64::min);
            let (left, low) = (least(0), least(1));
            let overflows = points.iter().any(|[x, y]| (x - left).max(y - low).is_infinite());
            let unit = if overflows { 2.0 } else { 1.0 };
            let corner = Point::new(left, low) / unit;
            // Adding zero turns -0.0, which sorts apart, into 0.0.
            let offset = |&[x, y]: &[f64; 2]| Point::new(x, y) / unit - corner + Point::ZERO;
            Ok((corner, unit, memory::collect(points.iter().map(offset))?))
        }
    }
}

/// One far point would shrink the shape into a few cells.
fn drop_strays(points: &mut Vec<Point>) -> Result<()> {
    let centre = centroid(points);
    let mut reaches = memory::collect(points.iter().map(|point| (point - centre).norm_sqr()))?;
    let usual = *reaches.select_nth_unstable_by(points.len() * 19 / 20, f64::total_cmp).1;
    let is_kept = |point: &Point| (point - centre).norm_sqr() <= STRAY * STRAY * usual;
    let mut kept = points.iter().filter(|point| is_kept(point));
    let first = *kept.next().expect("the usual points are kept");
    if kept.any(|point| magnitude(point - first) > LEAST_SIZE) {
        points.retain(is_kept);
    }
    Ok(())
}

/// The mean of the points in each cell.
fn merged(points: &[Vertex], cell: i64) -> Result<Vec<Vertex>> {
    let cell_of = |at: &Vertex| at.map(|value| (value + cell / 2) >> cell.ilog2());
    let mut keyed = memory::collect(points.iter().map(|at| (cell_of(at), *at)))?;
    keyed.sort_unstable_by_key(|&([column, row], _)| (column << 32) + row);
    let mut vertices = Vec::new();
    memory::reserve(&mut vertices, points.len())?;
    vertices.extend(keyed.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let sum = |axis: usize| group.iter().map(|(_, at)| at[axis]).sum::<i64>();
        [0, 1].map(|axis| sum(axis).div_euclid(group.len() as i64))
    }));
    vertices.sort_unstable();
    Ok(vertices)
}
