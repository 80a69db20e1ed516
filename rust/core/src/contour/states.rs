//! Walks with a memory of up to two, all at once.
//!
//! Such a walker has few states. With memory 0 or 1 the state is its slot. With memory 2 it is the
//! slot and whether it will leave for the best neighbour or, having come from there, the second
//! best. One table then takes each state to the next, and a step is one load without a branch.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Outcome;
use super::choices::{Choices, PADDING, look_up};
use crate::{Result, memory, vectorized};

pub const MOST_MEMORY: usize = 2;
/// The bins that are counted step by step. For more, the walks are followed to their end.
pub const MOST_BINS: usize = 4;
/// The walkers whose steps are all taken before any is compared.
const BLOCK: usize = 8 * PADDING;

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
            let destinations = choices.plane(plane);
            look_up(best, destinations.as_chunks().0, next.as_chunks_mut().0);
            vectorized!(_ => for (here, (next, &to)) in next.iter_mut().zip(destinations).enumerate() {
                *next = if *next == here as u32 { to + stride as u32 } else { to };
            });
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

    /// For each bin, counts the walks that have closed within `memory + 1 + bin` steps.
    pub fn count_closed(&self, counts: &mut [u32]) {
        vectorized!(simd => match self.memory {
            0 => self.count_with::<_, 0>(simd, counts),
            1 => self.count_with::<_, 1>(simd, counts),
            _ => self.count_with::<_, 2>(simd, counts),
        });
    }

    /// A walk has closed when it is in a state where it has been before.
    #[inline(always)]
    fn count_with<S: Simd, const MEMORY: usize>(&self, simd: S, totals: &mut [u32]) {
        const STEPS: usize = MOST_MEMORY + MOST_BINS;
        let mut later_steps = [[[0; PADDING]; BLOCK / PADDING]; STEPS - 1];
        let mut counts = [u32x16::splat(simd, 0); MOST_BINS];
        let mut starts = u32x16::from_fn(simd, |lane| lane as u32);
        for first_steps in self.next[..self.choices.stride].as_chunks().0.chunks(BLOCK / PADDING) {
            let mut from = first_steps;
            for to in &mut later_steps[..MEMORY + MOST_BINS - 1] {
                look_up(&self.next, from, to);
                from = &to[..first_steps.len()];
            }
            for (run, &first_step) in first_steps.iter().enumerate() {
                let mut trail = [starts; STEPS + 1];
                trail[1] = first_step.simd_into(simd);
                for step in 2..=MEMORY + MOST_BINS {
                    trail[step] = later_steps[step - 2][run].simd_into(simd);
                }
                for (step, count) in (MEMORY + 1..).zip(&mut counts) {
                    // A walker that may turn back never goes on to a worse candidate than the one
                    // it came from. So below memory 2, no period exceeds 2.
                    let earliest = if MEMORY < 2 { step.saturating_sub(2) } else { 0 };
                    let mut closed = trail[step].simd_eq(trail[earliest]);
                    for &before in &trail[earliest + 1..step - MEMORY] {
                        closed |= trail[step].simd_eq(before);
                    }
                    closed &= trail[step].simd_ne(self.choices.nowhere);
                    *count = closed.select(*count + 1, *count);
                }
                starts += PADDING as u32;
            }
        }
        for (total, count) in totals.iter_mut().zip(counts) {
            *total = count.reduce_sum();
        }
    }
}
