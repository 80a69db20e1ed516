//! Cuts the vertices into leaves: small, compact sets that fill the lanes of one vector.
//!
//! A set is halved across its longer side. Where that line runs through empty space, as between
//! two arcs of an outline, the cut is made there; a leaf with points of both would be far too wide.
//! Otherwise the cut falls at a whole number of leaves, so that few lanes stay empty.

use crate::contour::vertices::{WORTH_SPLITTING, corners};
use crate::{Job, Result, memory};

/// In a slot that holds no vertex.
pub const EMPTY: u32 = u32::MAX;

type Item = ([u64; 2], u32);

/// The vertex in each slot. Each run of `width` slots is a leaf, with its empty slots last.
pub fn arrange(grid: &[[u64; 2]], width: usize, job: &Job) -> Result<Vec<u32>> {
    let mut items = memory::collect(grid.iter().copied().zip(0..grid.len() as u32))?;
    let mut slots = Vec::new();
    append_leaves(&mut items, width, &mut slots, job)?;
    Ok(slots)
}

fn append_leaves(items: &mut [Item], width: usize, slots: &mut Vec<u32>, job: &Job) -> Result<()> {
    if items.len() <= width {
        memory::reserve(slots, width)?;
        slots.extend((0..width).map(|lane| items.get(lane).map_or(EMPTY, |item| item.1)));
        return Ok(());
    }
    let (axis, count) = cut(items, width);
    items.select_nth_unstable_by_key(count, |item| item.0[axis]);
    let serial = job.threads() == 1 || items.len() < WORTH_SPLITTING;
    let (low, high) = items.split_at_mut(count);
    if serial {
        append_leaves(low, width, slots, job)?;
        return append_leaves(high, width, slots, job);
    }
    let halves = job.map([low, high], |half| {
        let mut slots = Vec::new();
        append_leaves(half, width, &mut slots, job).map(|()| slots)
    })?;
    memory::reserve(slots, halves[0].len() + halves[1].len())?;
    slots.extend(halves.iter().flatten());
    Ok(())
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
