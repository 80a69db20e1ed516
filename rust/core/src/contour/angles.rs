//! The angles between a vertex's consecutive neighbours, on which the ADCN descriptor is built.
//!
//! Neighbours are sorted by distance, so raising the threshold only adds angles: one sort a
//! vertex serves every threshold.

use super::vertices::{Points, Vertices};
use crate::{Job, Result, memory};

/// The thresholds are 1, 2, ... `LEVELS`, over `LEVELS`.
pub const LEVELS: usize = 200;
/// Angles are rounded to whole degrees, 0 to 180.
pub const ANGLES: usize = 181;
/// Squared weights are rounded to multiples of one over this, so that ties survive any units.
const GAP_UNITS: f64 = (1_u64 << 32) as f64;
/// A sort key holds a gap above this many bits of a vertex's number.
const VERTEX_BITS: u32 = 20;
/// The vertices are cut into blocks in one way, so that sums do not depend on the threads.
const MOST_BLOCKS: usize = 32;
const LEAST_BLOCK: usize = 128;

pub struct Angles {
    /// For each level and angle, how many angles that level adds.
    pub counts: Vec<u64>,
    /// The number of ordered pairs, and the sums of their weights and squared weights.
    pub weights: [f64; 3],
}

impl Angles {
    pub fn of(points: Points, job: &Job) -> Result<Self> {
        let Vertices { grid, scale, longest, .. } = Vertices::new(points, job)?;
        let places = memory::collect(grid.iter().map(|at| at.map(|value| value as f64)))?;
        let to_gap = scale.map_or(GAP_UNITS / longest.as_f64(), |scale| scale * scale);
        let size = places.len().div_ceil(MOST_BLOCKS).max(LEAST_BLOCK);
        let blocks = job.map(places.chunks(size), |block| Self::at(block, &places, to_gap, job))?;

        let mut total = Self::none()?;
        for block in blocks {
            total.counts.iter_mut().zip(block.counts).for_each(|(sum, count)| *sum += count);
            total.weights.iter_mut().zip(block.weights).for_each(|(sum, part)| *sum += part);
        }
        Ok(total)
    }

    fn none() -> Result<Self> {
        Ok(Self { counts: memory::zeroed(LEVELS * ANGLES)?, weights: [0.0; 3] })
    }

    fn at(block: &[[f64; 2]], places: &[[f64; 2]], to_gap: f64, job: &Job) -> Result<Self> {
        let limit = |level: usize| ((level + 1) as f64 / LEVELS as f64).powi(2) * GAP_UNITS;
        let limits: [u64; LEVELS] = std::array::from_fn(|level| (limit(level) + 0.5) as u64);
        let mut angles = Self::none()?;
        let mut keys: Vec<u64> = memory::zeroed(places.len())?;
        let mut headings: Vec<f64> = memory::zeroed(places.len())?;
        for here in block {
            job.check()?;
            keys.clear();
            for (vertex, place) in places.iter().enumerate().filter(|(_, place)| *place != here) {
                let (x, y) = (place[0] - here[0], place[1] - here[1]);
                let gap = ((x * x + y * y) * to_gap + 0.5).min(GAP_UNITS) as u64;
                keys.push(gap << VERTEX_BITS | vertex as u64);
                headings[vertex] = y.atan2(x).to_degrees();
                let square = gap as f64 / GAP_UNITS;
                let terms = [1.0, square.sqrt(), square];
                angles.weights.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
            keys.sort_unstable();

            let heading = |key: u64| headings[key as usize % (1 << VERTEX_BITS)];
            let mut level = 0;
            for pair in keys.windows(2) {
                while pair[1] >> VERTEX_BITS > limits[level] {
                    level += 1;
                }
                let turn = (heading(pair[1]) - heading(pair[0])).abs();
                angles.counts[level * ANGLES + (turn.min(360.0 - turn) + 0.5) as usize] += 1;
            }
        }
        Ok(angles)
    }
}
