//! Cuts the vertices into leaves: small, compact sets that fill the lanes of one vector.
//!
//! A set is halved across its longer side. Where that line runs through empty space, as between
//! two arcs of an outline, the cut is made there; a leaf with points of both would be far too wide.
//! Otherwise the cut falls at a whole number of leaves, so that few lanes stay empty.
//! The halves are joined by their nearest ends, so the leaves of an outline follow its course, and
//! any run of leaves is compact too.

use crate::contour::vertices::{WORTH_SPLITTING, corners};
use crate::{Job, Result, memory};

/// In a slot that holds no vertex.
pub const EMPTY: u32 = u32::MAX;

type Item = ([u64; 2], u32);

/// The vertex in each slot. Each run of `width` slots is a leaf, with its empty slots last.
pub fn arrange(grid: &[[u64; 2]], width: usize, job: &Job) -> Result<Vec<u32>> {
    let mut items = memory::collect(grid.iter().copied().zip(0..grid.len() as u32))?;
    let mut leaves = Vec::new();
    append_leaves(&mut items, width, &mut leaves, job)?;
    let mut slots = memory::filled(leaves.len() * width, EMPTY)?;
    for (slots, leaf) in slots.chunks_mut(width).zip(leaves) {
        slots.iter_mut().zip(leaf).for_each(|(slot, item)| *slot = item.1);
    }
    Ok(slots)
}

fn append_leaves<'a>(
    items: &'a mut [Item],
    width: usize,
    leaves: &mut Vec<&'a [Item]>,
    job: &Job,
) -> Result<()> {
    if items.len() <= width {
        return memory::reserve(leaves, 1).map(|()| leaves.push(items));
    }
    let (axis, count) = cut(items, width);
    items.select_nth_unstable_by_key(count, |item| item.0[axis]);
    let serial = job.threads() == 1 || items.len() < WORTH_SPLITTING;
    let (low, high) = items.split_at_mut(count);
    let first = leaves.len();
    let seam = if serial {
        append_leaves(low, width, leaves, job)?;
        let seam = leaves.len() - first;
        append_leaves(high, width, leaves, job)?;
        seam
    } else {
        let halves = job.map([low, high], |half| {
            let mut leaves = Vec::new();
            append_leaves(half, width, &mut leaves, job).map(|()| leaves)
        })?;
        memory::reserve(leaves, halves[0].len() + halves[1].len())?;
        leaves.extend(halves.iter().flatten());
        halves[0].len()
    };
    let (low, high) = leaves[first..].split_at_mut(seam);
    turn_to_meet(low, high);
    Ok(())
}

/// Reverses either run of leaves, or both, so that the first ends near the start of the second.
fn turn_to_meet<'a>(first: &mut [&'a [Item]], second: &mut [&'a [Item]]) {
    let ends = |run: &[&[Item]]| [run[0][0].0, run[run.len() - 1][0].0];
    let ([start, end], [next_start, next_end]) = (ends(first), ends(second));
    let apart = |a: [u64; 2], b: [u64; 2]| a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1]));
    let nearest = |from| apart(from, next_start).min(apart(from, next_end));
    if nearest(start) < nearest(end) {
        first.reverse();
    }
    let end = ends(first)[1];
    if apart(end, next_end) < apart(end, next_start) {
        second.reverse();
    }
}

/// The axis to cut across, and the number of items below the cut.
fn cut(items: &[Item], width: usize) -> (usize, usize) {
    let [low, high] = corners(items.iter().map(|item| &item.0));
    let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
    let middle = low[axis].midpoint(high[axis]);
    let (mut below, mut last_below, mut first_above) = (0, low[axis], high[axis]);
    for (at, _) in items {
        let is_below = at[axis] <= middle;
        below += usize::from(is_below);
        last_below = last_below.max(if is_below { at[axis] } else { 0 });
        first_above = first_above.min(if is_below { u64::MAX } else { at[axis] });
    }
    let leaves = items.len().div_ceil(width);
    // An empty stretch wider than an average leaf, and than the spacing of pixels.
    let parted = first_above - last_below > ((high[axis] - low[axis]) / leaves as u64 / 2).max(2);
    (axis, if parted { below } else { leaves / 2 * width })
}
