//! Walks with a memory of up to two, all at once.
//!
//! Such a walker has few states. With memory 0 or 1 the state is its slot. With memory 2 it is the
//! slot and whether it will leave for the best neighbour or, having come from there, the second
//! best. One table then takes each state to the next, and a step is one load without a branch.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Outcome;
use super::choices::{Choices, PADDING};
use crate::{Result, memory, vectorized};

pub const MOST_MEMORY: usize = 2;
/// The longest walks, transient and period together, that are counted step by step.
const MOST_STEPS: usize = 10;
/// The walkers that step together.
const BLOCK: usize = 128;

pub struct States<'a> {
    next: Cow<'a, [u32]>,
    choices: &'a Choices,
    memory: usize,
}

impl<'a> States<'a> {
    /// The walk from a slot starts in the state with the same number.
    pub fn new(choices: &'a Choices, memory: usize) -> Result<Self> {
        if memory < 2 {
            return Ok(Self { next: choices.plane(memory).into(), choices, memory });
        }
        let (best, stride) = (choices.plane(1), choices.stride);
        let mut next = memory::zeroed(2 * stride)?;
        for (plane, next) in (1..).zip(next.chunks_exact_mut(stride)) {
            for ((here, &to), next) in (0..).zip(choices.plane(plane)).zip(next.iter_mut()) {
                *next = to + u32::from(best[to as usize] == here) * stride as u32;
            }
            next[choices.nowhere as usize] = choices.nowhere;
        }
        Ok(Self { next: next.into(), choices, memory })
    }

    /// The outcome from each slot. Each state is visited once, however many walks pass through it.
    pub fn outcomes(&self) -> Result<Vec<Outcome>> {
        const UNSEEN: Outcome = Outcome { transient: 0, period: u32::MAX };
        const ON_PATH: u32 = u32::MAX - 1;
        let mut outcomes = memory::filled(self.next.len(), UNSEEN)?;
        outcomes[self.choices.nowhere as usize] = Outcome { transient: 0, period: 0 };
        let mut path = Vec::new();
        memory::reserve(&mut path, self.next.len())?;
        for start in 0..self.choices.nowhere as usize {
            let mut state = start;
            while outcomes[state] == UNSEEN {
                outcomes[state] = Outcome { transient: path.len() as u32, period: ON_PATH };
                path.push(state);
                state = self.next[state] as usize;
            }
            if let Outcome { transient: entry, period: ON_PATH } = outcomes[state] {
                let on_cycle = Outcome { transient: 0, period: path.len() as u32 - entry };
                path.drain(entry as usize..).for_each(|state| outcomes[state] = on_cycle);
            }
            let mut outcome = outcomes[state];
            for state in path.drain(..).rev() {
                outcome.transient += 1;
                outcomes[state] = outcome;
            }
        }
        outcomes.truncate(self.choices.nowhere as usize);
        Ok(outcomes)
    }

    /// Counts the walks whose transient and period add up to memory + 1, memory + 2, and so on.
    pub fn count_lengths(&self, counts: &mut [u32]) -> Result<()> {
        let steps = self.memory + counts.len();
        if steps > MOST_STEPS {
            self.outcomes()?.iter().for_each(|outcome| outcome.tally(self.memory, counts));
            return Ok(());
        }
        let (next, starts) = (&self.next[..], self.choices.stride);
        let mut trail = [[0; BLOCK]; MOST_STEPS + 1];
        for first in (0..starts).step_by(BLOCK) {
            let walkers = BLOCK.min(starts - first);
            trail[0] = std::array::from_fn(|walker| (first + walker) as u32);
            trail[1][..walkers].copy_from_slice(&next[first..first + walkers]);
            for step in 1..steps {
                let (earlier, later) = trail.split_at_mut(step + 1);
                let runs = earlier[step][..walkers].as_chunks::<PADDING>().0;
                for (from, to) in runs.iter().zip(later[0].as_chunks_mut::<PADDING>().0) {
                    from.iter().zip(to).for_each(|(&from, to)| *to = next[from as usize]);
                }
            }
            vectorized!(simd => self.count_closed(simd, &trail, walkers, counts));
        }
        // A walk that has closed at one step is closed at all later ones.
        (1..counts.len()).rev().for_each(|bin| counts[bin] -= counts[bin - 1]);
        Ok(())
    }

    /// Adds, for each bin, the walkers that are by then in a state where they have been before.
    #[inline(always)]
    fn count_closed<S: Simd>(
        &self,
        simd: S,
        trail: &[[u32; BLOCK]],
        walkers: usize,
        counts: &mut [u32],
    ) {
        for (step, count) in (self.memory + 1..).zip(counts) {
            // A walker that may turn back never goes on to a worse candidate than the one it came
            // from. So below memory 2, no period exceeds 2.
            let earliest = if self.memory < 2 { step.saturating_sub(2) } else { 0 };
            for first in (0..walkers).step_by(PADDING) {
                let now = u32x16::from_slice(simd, &trail[step][first..first + PADDING]);
                let mut closed = now.simd_ne(now);
                for before in &trail[earliest..step - self.memory] {
                    closed |=
                        now.simd_eq(u32x16::from_slice(simd, &before[first..first + PADDING]));
                }
                *count += (closed & now.simd_ne(self.choices.nowhere)).to_bitmask().count_ones();
            }
        }
    }
}
