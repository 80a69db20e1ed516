//! The shape descriptor: a walk round the contour network, then measures of each neighbourhood.
//!
//! `boundary` puts the points in order, `ring` smooths that path and spaces vertices along it,
//! `measures` describes each vertex's neighbourhood at several thresholds, and `pooling` sums
//! the measures up along the ring. Points of the plane are complex numbers throughout.

mod boundary;
mod frame;
mod measures;
mod pooling;
mod proximity;
mod ring;

use num_complex::Complex64 as Point;

use self::boundary::Boundary;
use self::frame::Frame;
use super::Points;
use crate::{Job, Result, memory, vectorized};

pub use self::pooling::FEATURES;

/// The closed path round the outside of the points: in their own coordinates if `restored`, else
/// in the standard frame, where no digits are lost however far off or small the shape is.
pub fn boundary(points: Points, restored: bool, job: &Job) -> Result<Vec<[f64; 2]>> {
    let (frame, vertices) = Frame::new(points)?;
    let path = Boundary::new(&vertices, job)?.path;
    let placed = path.into_iter().map(|point| if restored { frame.restore(point) } else { point });
    memory::collect(placed.map(|point| [point.re, point.im]))
}

/// One row of [`FEATURES`] for each contour.
pub fn describe_each(contours: &[Points], job: &Job) -> Result<Vec<f64>> {
    let mut table = memory::zeroed(contours.len().saturating_mul(FEATURES))?;
    let rows = table.chunks_exact_mut(FEATURES).zip(contours).enumerate();
    job.map(rows, |(index, (row, &points))| {
        describe(points, row, job).map_err(|error| error.in_item(index))
    })?;
    Ok(table)
}

fn describe(points: Points, row: &mut [f64], job: &Job) -> Result<()> {
    let (_, vertices) = Frame::new(points)?;
    let boundary = Boundary::new(&vertices, job)?;
    vectorized!(_simd => {
        let ring = ring::of(&boundary);
        row.copy_from_slice(&pooling::pool(&ring, measures::of(&ring)));
    });
    Ok(())
}

/// Each point of a closed path with the next.
fn sides(path: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    path.iter().copied().zip(path.iter().copied().cycle().skip(1))
}

/// `Point::norm` guards against an overflow that cannot happen here, and is slow for it.
#[inline(always)]
fn magnitude(point: Point) -> f64 {
    point.norm_sqr().sqrt()
}

fn length(path: &[Point]) -> f64 {
    sides(path).map(|(from, to)| magnitude(to - from)).sum()
}

fn centroid(points: &[Point]) -> Point {
    points.iter().sum::<Point>() / points.len() as f64
}

/// The direction of `vector`, fading to zero where it is shorter than `softness`.
#[inline(always)]
fn direction(vector: Point, softness: f64) -> Point {
    vector / (vector.norm_sqr() + softness * softness).sqrt()
}
