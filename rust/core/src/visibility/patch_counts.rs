//! Patches of any order, as vectors of their lines' motifs.
//!
//! Each pixel's short links are found once, as a bit mask a direction. A window's motifs are then
//! cut from those masks, and hashing counts equal windows, so the time is linear in the pixels.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::chord::{Height, Triple};
use super::plane::{ranges, with_values};
use super::{Criterion, Direction, Plane};
use crate::{Error, Job, Result, ensure, memory};

/// A pixel's links along one line of a window must fit a `u64`.
const MOST_ORDER: usize = 64;
/// Windows are split by their hash into this many sets, which are counted in parallel.
const SHARDS: usize = 64;
/// Every window's motifs are held until they are counted.
const MOST_BYTES: u64 = 4_000_000_000;

pub struct PatchCounts {
    /// The distinct patches: for each, a little-endian number of `motif_bytes` for each line.
    pub motifs: Vec<u8>,
    pub motif_bytes: usize,
    pub counts: Vec<i64>,
}

/// A line of a window: its direction, first row and column, and number of pixels.
type Line = (Direction, usize, usize, usize);

fn lines(order: usize) -> Vec<Line> {
    use Direction::*;
    let rows = (0..order).map(|row| (Row, row, 0, order));
    let columns = (0..order).map(|column| (Column, 0, column, order));
    let main = [(Diagonal, 0, 0, order), (Antidiagonal, 0, order - 1, order)];
    let shorter = (1..order - 1).flat_map(|off| {
        let len = order - off;
        [
            (Diagonal, 0, off, len),
            (Diagonal, off, 0, len),
            (Antidiagonal, 0, len - 1, len),
            (Antidiagonal, off, order - 1, len),
        ]
    });
    rows.chain(columns).chain(main).chain(shorter).collect()
}

/// Counts the windows of `order` by `order` pixels that have no hole.
pub fn patch_counts(
    plane: &Plane,
    criterion: Criterion,
    order: usize,
    job: &Job,
) -> Result<PatchCounts> {
    let (height, width) = (plane.height, plane.width);
    let most = MOST_ORDER.min(height).min(width);
    ensure!((3..=most).contains(&order), "order must be from 3 to {most}, got {order}");
    let lines = lines(order);
    let motif_bytes = ((order - 1) * (order - 2) / 2).div_ceil(8).next_power_of_two();
    let size = lines.len() * motif_bytes;
    let windows = (height + 1 - order) * (width + 1 - order);
    let most = MOST_BYTES / size as u64;
    ensure!(
        windows as u64 <= most,
        "the image has {windows} windows of order {order}, and the limit is {most}; \
         use a lower order or a smaller image"
    );

    let band_rows = ((1 << 15) / width).max(2 * order);
    let bands = job.map(ranges(height + 1 - order, band_rows), |rows| {
        let pixels = rows.start * width..(rows.end + order - 1) * width;
        let masks = with_values!(plane, values => {
            short_links(&values[pixels.clone()], width, criterion, order, job)?
        });
        let mut shards = vec![Vec::new(); SHARDS];
        let mut patch = vec![0; size];
        for corner in (0..rows.len()).flat_map(|row| row * width..=row * width + width - order) {
            if corner % 64 == 0 || order > 8 {
                job.check()?;
            }
            if is_whole(plane, pixels.start + corner, order) {
                for (&line, motif) in lines.iter().zip(patch.chunks_exact_mut(motif_bytes)) {
                    write_motif(&masks[corner..], width, line, motif);
                }
                let shard = &mut shards[(FxBuildHasher.hash_one(&patch) >> 32) as usize % SHARDS];
                memory::reserve(shard, size)?;
                shard.extend_from_slice(&patch);
            }
        }
        Ok(shards)
    })?;

    let shards =
        job.map(0..SHARDS, |shard| count(bands.iter().map(|band| &band[shard][..]), size, job))?;
    let distinct = shards.iter().map(Vec::len).sum();
    let (mut motifs, mut counts) = (Vec::new(), Vec::new());
    memory::reserve(&mut motifs, distinct * size)?;
    memory::reserve(&mut counts, distinct)?;
    for shard in &shards {
        job.check()?;
        for &(patch, count) in shard {
            motifs.extend_from_slice(patch);
            counts.push(count);
        }
    }
    Ok(PatchCounts { motifs, motif_bytes, counts })
}

fn is_whole(plane: &Plane, corner: usize, order: usize) -> bool {
    plane.present.as_ref().is_none_or(|present| {
        present[corner..].chunks(plane.width).take(order).all(|row| !row[..order].contains(&0))
    })
}

/// For each pixel and direction, whether it sees 2, 3, ... steps ahead, the nearest in the top bit.
/// Bits for steps that leave the image are arbitrary.
fn short_links<T: Height>(
    values: &[T],
    width: usize,
    criterion: Criterion,
    order: usize,
    job: &Job,
) -> Result<Vec<[u64; 4]>> {
    let mut masks = memory::zeroed::<[u64; 4]>(values.len())?;
    for direction in Direction::ALL {
        let stride = direction.stride(width);
        for distance in 2..order {
            let firsts = |range: Range<usize>| {
                range.start..range.end.min(values.len().saturating_sub(distance * stride))
            };
            for range in ranges(values.len(), 1 << 14) {
                job.check()?;
                for pixel in firsts(range) {
                    let (first, last) = (values[pixel], values[pixel + distance * stride]);
                    let seen = (1..distance).all(|step| {
                        let steps = (step as u32, (distance - step) as u32);
                        let triple =
                            Triple { first, middle: values[pixel + step * stride], last, steps };
                        if criterion == Criterion::Natural {
                            T::clear(triple)
                        } else {
                            triple.is_dip()
                        }
                    });
                    masks[pixel][direction as usize] |= u64::from(seen) << (65 - distance);
                }
            }
        }
    }
    Ok(masks)
}

/// Writes a line's links, from the last pair in the lowest bit to the pair 0-2 in the highest.
#[inline(always)]
fn write_motif(
    masks: &[[u64; 4]],
    width: usize,
    (direction, row, column, len): Line,
    motif: &mut [u8],
) {
    let (mut pending, mut bits, mut bytes) = (0_u128, 0, motif.iter_mut());
    for links in 1..len - 1 {
        let pixel = row * width + column + (len - 2 - links) * direction.stride(width);
        pending |= u128::from(masks[pixel][direction as usize] >> (64 - links)) << bits;
        bits += links;
        while bits >= 8
            && let Some(byte) = bytes.next()
        {
            (*byte, pending, bits) = (pending as u8, pending >> 8, bits - 8);
        }
    }
    if let Some(byte) = bytes.next() {
        *byte = pending as u8;
    }
}

/// The distinct patches and their counts, in order of first appearance.
fn count<'a>(
    parts: impl Iterator<Item = &'a [u8]>,
    size: usize,
    job: &Job,
) -> Result<Vec<(&'a [u8], i64)>> {
    let (mut places, mut distinct) = (FxHashMap::default(), Vec::new());
    for part in parts {
        job.check()?;
        memory::reserve(&mut distinct, part.len() / size)?;
        places
            .try_reserve(part.len() / size)
            .map_err(|cause| Error::OutOfMemory(cause.to_string()))?;
        for patch in part.chunks_exact(size) {
            let place = *places.entry(patch).or_insert(distinct.len());
            if place == distinct.len() {
                distinct.push((patch, 0));
            }
            distinct[place].1 += 1;
        }
    }
    Ok(distinct)
}
