//! From the given points to vertices: their coordinates, longest gap and order in a tie.
//!
//! A *gap* is a squared distance, and always a whole number. Whole coordinates give exact gaps.
//! Others are scaled so that the longest gap is 2^32, and their gaps are rounded.

use ethnum::I256;

use super::index::Arithmetic;
use crate::{Job, Result, ensure, memory};

/// The keys of this many vertices with fractional coordinates just fit in an `f64`.
pub const MOST_POINTS: usize = 250_000;
const ROUNDED_LONGEST: f64 = (1_u64 << 32) as f64;
/// Fractional coordinates keep their precision on a grid this wide.
const GRID_SPAN: f64 = (1_u64 << 52) as f64;
/// From here on, a float is whole only for want of digits.
const WHOLE_FLOATS_END: f64 = (1_u64 << 53) as f64;
/// Fewer items than this are not worth a second thread.
pub const WORTH_SPLITTING: usize = 2048;

#[derive(Clone, Copy)]
pub enum Points<'a> {
    Integer(&'a [[i64; 2]]),
    Float(&'a [[f64; 2]]),
}

impl Points<'_> {
    pub fn count(self) -> usize {
        match self {
            Self::Integer(points) => points.len(),
            Self::Float(points) => points.len(),
        }
    }
}

/// The distinct points, sorted by their coordinates.
pub struct Vertices {
    /// Coordinates, from a corner of the bounding box.
    pub grid: Vec<[u64; 2]>,
    /// Where each first stands among the given points.
    pub given: Vec<u32>,
    /// For fractional coordinates, the factor on `grid` that makes the longest gap 2^32.
    pub scale: Option<f64>,
    pub longest: I256,
}

impl Vertices {
    pub fn new(points: Points, job: &Job) -> Result<Self> {
        let count = points.count();
        ensure!(count <= MOST_POINTS, "a contour may have {MOST_POINTS} points, got {count}");
        let (sortable, whole) = sortable(points)?;
        let mut records = memory::collect(sortable.into_iter().zip(0..count as u32))?;
        sort(&mut records, job)?;
        records.dedup_by_key(|record| record.0);
        let distinct = records.len();
        ensure!(distinct >= 2, "a contour needs at least 2 distinct points, got {distinct}");
        let given = memory::collect(records.iter().map(|record| record.1))?;
        let mut grid = memory::collect(records.iter().map(|record| record.0))?;

        let [low, high] = corners(&grid);
        if whole {
            grid.iter_mut().for_each(|[x, y]| [*x, *y] = [*x - low[0], *y - low[1]]);
        } else {
            spread_floats(&mut grid, low.map(float_of), high.map(float_of));
        }
        let longest = if fits_i128(&grid) {
            longest_gap::<i128>(&grid, job)?.into()
        } else {
            longest_gap::<I256>(&grid, job)?
        };
        let scale = (!whole).then(|| (ROUNDED_LONGEST / longest.as_f64()).sqrt());
        let longest = if whole { longest } else { I256::ONE << 32 };
        Ok(Self { grid, given, scale, longest })
    }

    /// The vertices, nearest to the centroid first, then by their coordinates.
    pub fn tie_order(&self, job: &Job) -> Result<Vec<u32>> {
        let count = self.grid.len() as u64;
        let sum = [0, 1].map(|axis| self.grid.iter().map(|at| i128::from(at[axis])).sum::<i128>());
        if let Some(scale) = self.scale {
            let centroid = sum.map(|sum| sum as f64 / count as f64);
            let offset = |at: [u64; 2], axis: usize| (at[axis] as f64 - centroid[axis]) * scale;
            let gap = |at| offset(at, 0) * offset(at, 0) + offset(at, 1) * offset(at, 1);
            self.order_by(|at| gap(at).round_ties_even() as i128, job)
        } else if fits_i128(&self.grid) {
            self.order_by(|at| from_centroid::<i128>(at, count, sum), job)
        } else {
            self.order_by(|at| from_centroid::<I256>(at, count, sum), job)
        }
    }

    fn order_by<T: Ord + Send>(&self, key: impl Fn([u64; 2]) -> T, job: &Job) -> Result<Vec<u32>> {
        let numbers = 0..self.grid.len() as u32;
        let mut keyed = memory::collect(self.grid.iter().map(|&at| key(at)).zip(numbers))?;
        sort(&mut keyed, job)?;
        memory::collect(keyed.into_iter().map(|(_, vertex)| vertex))
    }
}

/// The least and the greatest coordinates along each axis.
pub fn corners<'a>(points: impl IntoIterator<Item = &'a [u64; 2]>) -> [[u64; 2]; 2] {
    points.into_iter().fold([[u64::MAX; 2], [0; 2]], |[low, high], &[x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// Unsigned numbers in the order of the coordinates, and whether those are all whole.
fn sortable(points: Points) -> Result<(Vec<[u64; 2]>, bool)> {
    let unsigned = |value: i64| (value ^ i64::MIN) as u64;
    let floats = match points {
        Points::Integer(points) => {
            return Ok((memory::collect(points.iter().map(|at| at.map(unsigned)))?, true));
        }
        // A copy, since Python's other threads could change the values once they are checked.
        Points::Float(points) => memory::collect(points.iter().copied())?,
    };
    for point in &floats {
        ensure!(point.iter().all(|x| x.is_finite()), "points must be finite, got {point:?}");
    }
    let is_whole = |&x: &f64| x.abs() < WHOLE_FLOATS_END && x as i64 as f64 == x;
    let whole = floats.as_flattened().iter().all(is_whole);
    // Adding zero turns -0.0 into 0.0.
    let in_order = |x: f64| if whole { x as i64 } else { mirror((x + 0.0).to_bits() as i64) };
    Ok((memory::collect(floats.iter().map(|at| at.map(in_order).map(unsigned)))?, whole))
}

/// Reverses the order of the negative floats' bit patterns. It is its own inverse.
fn mirror(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

fn float_of(sortable: u64) -> f64 {
    f64::from_bits(mirror(sortable as i64 ^ i64::MIN) as u64)
}

/// Replaces sortable floats by their places on the grid.
fn spread_floats(points: &mut [[u64; 2]], low: [f64; 2], high: [f64; 2]) {
    let span_at = |unit: f64| (high[0] * unit - low[0] * unit).max(high[1] * unit - low[1] * unit);
    let unit = if span_at(1.0).is_finite() { 1.0 } else { 0.5 };
    let span = span_at(unit);
    for point in points {
        let share = |axis: usize| (float_of(point[axis]) * unit - low[axis] * unit) / span;
        *point = [0, 1].map(|axis| (share(axis) * GRID_SPAN) as i64 as u64);
    }
}

fn fits_i128(grid: &[[u64; 2]]) -> bool {
    grid.as_flattened().iter().fold(0, |bits, value| bits | value) < 1 << 53
}

trait Exact: Arithmetic + Ord + Send + From<u64> + From<i128> {}
impl Exact for i128 {}
impl Exact for I256 {}

/// The gap to the centroid, times the count and less a constant.
fn from_centroid<T: Exact>(at: [u64; 2], count: u64, sum: [i128; 2]) -> T {
    let term = |axis: usize| {
        T::from(at[axis]) * T::from(i128::from(at[axis]) * i128::from(count) - 2 * sum[axis])
    };
    term(0) + term(1)
}

fn between<T: Exact>(from: [u64; 2], to: [u64; 2]) -> [T; 2] {
    [0, 1].map(|axis| T::from(i128::from(to[axis]) - i128::from(from[axis])))
}

fn turns_left<T: Exact>([ax, ay]: [T; 2], [bx, by]: [T; 2]) -> bool {
    ax * by > ay * bx
}

/// One half of the convex hull of sorted points: the lower, or the upper if they run backwards.
fn half_hull<T: Exact>(points: &mut dyn Iterator<Item = [u64; 2]>) -> Result<Vec<[u64; 2]>> {
    let mut hull = Vec::new();
    for point in points {
        while let [.., a, b] = hull[..]
            && !turns_left::<T>(between(a, b), between(b, point))
        {
            hull.pop();
        }
        memory::reserve(&mut hull, 1)?;
        hull.push(point);
    }
    Ok(hull)
}

/// Rotating calipers: follow both halves of the hull, always along the edge that turns less.
fn longest_gap<T: Exact>(grid: &[[u64; 2]], job: &Job) -> Result<T> {
    // Floats that differ only in their last digits may have changed order on the grid.
    let mut sorted = memory::collect(grid.iter().copied())?;
    sorted.sort_unstable();
    let pieces = job.map(sorted.chunks(WORTH_SPLITTING), |piece| {
        let lower = half_hull::<T>(&mut piece.iter().copied())?;
        Ok((lower, half_hull::<T>(&mut piece.iter().rev().copied())?))
    })?;
    let lower = half_hull::<T>(&mut pieces.iter().flat_map(|piece| &piece.0).copied())?;
    let upper = half_hull::<T>(&mut pieces.iter().rev().flat_map(|piece| &piece.1).copied())?;

    let (mut lower, mut upper) = (&lower[..], &upper[..]);
    let mut longest = T::from(0_u64);
    loop {
        let [x, y] = between::<T>(lower[0], upper[0]);
        longest = longest.max(x * x + y * y);
        match (lower, upper) {
            ([_], [_]) => return Ok(longest),
            (&[a, b, ..], &[c, d, ..]) if turns_left::<T>(between(d, c), between(a, b)) => {
                upper = &upper[1..];
            }
            ([_], _) => upper = &upper[1..],
            _ => lower = &lower[1..],
        }
    }
}

fn sort<T: Ord + Send>(items: &mut [T], job: &Job) -> Result<()> {
    if job.threads() == 1 || items.len() < WORTH_SPLITTING {
        items.sort_unstable();
        return Ok(());
    }
    let (low, _, high) = items.select_nth_unstable(items.len() / 2);
    job.map([low, high], |half| sort(half, job)).map(drop)
}
