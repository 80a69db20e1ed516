//! Motifs of order 4: the links among four consecutive pixels of a line.

use super::Criterion;
use super::chord::Triple;
use super::lines::Direction;
use super::plane::Plane;
use super::windows::{self, Window};
use crate::{Job, Result};

/// A motif's bits say, from the most significant, whether 0-2, 0-3 and 1-3 are linked.
pub const MOTIF_CODES: usize = 8;

#[derive(Clone, Copy)]
struct Motif(Direction);

impl Window<4> for Motif {
    fn places(self) -> [(usize, usize); 4] {
        let (rows, columns) = self.0.step();
        let first_column = if columns < 0 { 3 } else { 0 };
        [0, 1, 2, 3].map(|step| ((step * rows) as usize, (first_column + step * columns) as usize))
    }

    #[inline(always)]
    fn code<T: Copy>([a, b, c, d]: [T; 4], mut clear: impl FnMut(Triple<T>) -> bool) -> u8 {
        let triple = |first, middle, last, steps| Triple { first, middle, last, steps };
        let ends = clear(triple(a, b, d, (1, 2))) & clear(triple(a, c, d, (2, 1)));
        let (early, late) = (clear(triple(a, b, c, (1, 1))), clear(triple(b, c, d, (1, 1))));
        u8::from(early) << 2 | u8::from(ends) << 1 | u8::from(late)
    }
}

/// Writes, for each direction in turn, the share of each motif; zeros where none fits.
pub fn motif_profile(
    plane: &Plane,
    criterion: Criterion,
    shares: &mut [f64],
    job: &Job,
) -> Result<()> {
    for (direction, shares) in Direction::ALL.into_iter().zip(shares.chunks_mut(MOTIF_CODES)) {
        windows::shares(plane, criterion, Motif(direction), 1, shares, job)?;
    }
    Ok(())
}
