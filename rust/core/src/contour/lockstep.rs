//! The first steps of walks with a long memory, sixteen walkers at a time.
//!
//! Each lane keeps its walker's trail. A step offers the lanes their best neighbour, then the
//! second best, and so on, until each has one that its recent trail does not hold.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::choices::{Choices, Run, look_up};
use crate::{Job, Result, memory};

/// The cost grows with the square of the bins. For more, the walks are followed to their end.
pub const MOST_BINS: usize = 32;
/// Roughly the vector comparisons between two looks at the clock.
const WORK_A_CHECK: usize = 1 << 20;

/// For each bin, counts the walks that have closed within `memory + 1 + bin` steps.
#[inline(always)]
pub fn count_closed<S: Simd>(
    simd: S,
    choices: &Choices,
    memory: usize,
    counts: &mut [u32],
    job: &Job,
) -> Result<()> {
    let nowhere = u32x16::splat(simd, choices.nowhere);
    let mut trail = memory::filled(2 * memory + counts.len(), nowhere)?;
    let mut work = 0;
    for first in (0..choices.nowhere).step_by(nowhere.len()) {
        trail[0] = (u32x16::from_fn(simd, |lane| lane as u32) + first).min(nowhere);
        for step in 1..trail.len() {
            trail[step] = destinations(simd, choices, &trail[step.saturating_sub(memory)..step]);
            work += memory * memory;
            if work > WORK_A_CHECK {
                work = 0;
                job.check()?;
            }
        }
        // A walk has closed when a run of `memory` vertices, which decides the rest, recurs.
        for (bin, count) in counts.iter_mut().enumerate() {
            let run = &trail[memory + 1 + bin..][..memory];
            let mut least_difference = u32x16::splat(simd, 1);
            for earlier in trail.windows(memory).take(bin + 1) {
                let mut difference = u32x16::splat(simd, 0);
                for (&now, &before) in run.iter().zip(earlier) {
                    difference |= now ^ before;
                }
                least_difference = least_difference.min(difference);
            }
            let closed = least_difference.simd_eq(0) & run[0].simd_ne(nowhere);
            *count += closed.to_bitmask().count_ones();
        }
    }
    Ok(())
}

/// Each lane's best neighbour outside `remembered`, which ends with the lane's current slot.
#[inline(always)]
fn destinations<S: Simd>(simd: S, choices: &Choices, remembered: &[u32x16<S>]) -> u32x16<S> {
    let (here, earlier) = remembered.split_last().expect("the memory holds the current vertex");
    let here = [here.to_array()];
    let nowhere = u32x16::splat(simd, choices.nowhere);
    let mut chosen = nowhere;
    let mut undecided = u32x16::simd_from(simd, here[0]).simd_ne(nowhere);
    for plane in 1..=choices.depth() {
        let mut offered = [Run::default()];
        look_up(choices.plane(plane), &here, &mut offered);
        let offered = u32x16::simd_from(simd, offered[0]);
        let mut taken = undecided;
        for &slot in earlier {
            taken &= offered.simd_ne(slot);
        }
        chosen = taken.select(offered, chosen);
        undecided ^= taken;
        if !undecided.any_true() {
            break;
        }
    }
    chosen
}
