//! The links of one line, in exact scalar arithmetic.
//!
//! This serves where vectors cannot: lines in doubt, integers too wide for a float, and images so
//! thin that most lanes would be empty.

use super::blocks::{Cursor, plant};
use crate::visibility::Criterion;
use crate::visibility::chord::{Height, Triple};
use crate::{Job, Result, memory};

/// Calls `link(later, earlier)` for all links between non-adjacent pixels of a line without holes:
/// for each pixel in turn, nearest first.
pub fn links<T: Height>(
    line: &[T],
    criterion: Criterion,
    job: &Job,
    link: &mut dyn FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let mut steps = 0_u32;
    let step = || {
        steps = steps.wrapping_add(1);
        if steps.is_multiple_of(1 << 14) { job.check() } else { Ok(()) }
    };
    match criterion {
        Criterion::Horizontal => horizontal(line, step, link),
        Criterion::Natural => natural(line, step, link),
    }
}

/// Keeps a stack of the pixels that no later one has yet hidden.
fn horizontal<T: Height>(
    line: &[T],
    mut step: impl FnMut() -> Result<()>,
    link: &mut dyn FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let mut exposed: Vec<u32> = Vec::new();
    memory::reserve(&mut exposed, line.len())?;
    for (viewer, &height) in line.iter().enumerate() {
        step()?;
        while let Some(target) = exposed.last().map(|&target| target as usize) {
            if target + 1 < viewer {
                link(viewer, target)?;
            }
            if line[target] <= height {
                exposed.pop();
            }
            if line[target] >= height {
                break;
            }
        }
        exposed.push(viewer as u32);
    }
    Ok(())
}

/// Scans back as far as the predecessor on the upper hull, skipping blocks under the horizon.
fn natural<T: Height>(
    line: &[T],
    mut step: impl FnMut() -> Result<()>,
    link: &mut dyn FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let mut hull: Vec<u32> = Vec::new();
    memory::reserve(&mut hull, line.len())?;
    let mut tops = memory::collect((0..2 * line.len()).map(|index| line[index / 2]))?;
    for (viewer, &height) in line.iter().enumerate() {
        step()?;
        let through = |middle: usize, value: T, place: usize| Triple {
            first: value,
            middle: line[middle],
            last: height,
            steps: ((middle - place) as u32, (viewer - middle) as u32),
        };
        while let &[.., first, middle] = &hull[..]
            && T::clear_with(
                through(middle as usize, line[first as usize], first as usize),
                [false; 3],
            )
        {
            hull.pop();
        }
        let farthest = hull.last().map_or(0, |&predecessor| predecessor as usize);
        let mut horizon = viewer.saturating_sub(1);
        let mut cursor = Cursor::before(horizon);
        while let Some(block) = cursor.leaves().filter(|block| block.end > farthest) {
            step()?;
            // Whether the top of a margin rises above the horizon.
            let rises = |horizon, value, place| {
                T::clear_with(through(horizon, value, place), [true, true, false])
            };
            let top = tops[cursor.block()];
            if !rises(horizon, top, block.end - 1) && !rises(horizon, top, block.start) {
                cursor.skip();
                continue;
            }
            for target in cursor.enter().rev() {
                if rises(horizon, line[target], target) {
                    if T::clear(through(horizon, line[target], target)) {
                        link(viewer, target)?;
                    }
                    horizon = target;
                }
            }
        }
        hull.push(viewer as u32);
        plant(&mut tops, viewer, height, |a, b| if a > b { a } else { b });
    }
    Ok(())
}
