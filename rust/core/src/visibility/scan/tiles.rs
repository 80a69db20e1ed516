//! Moves a strip between an image's row-major order and one line a lane.

use fearless_simd::prelude::*;

use super::lane::{Lane, Mask, Pixel, Vector};
use super::sweep::{GROUP, Terrain};
use crate::memory;
use crate::visibility::lines::{Direction, Strip};
use crate::visibility::plane::{Plane, with_values};

/// The widest vector has this many lanes.
pub const MOST_LANES: usize = 64;

/// Fills the terrain with a strip of the plane.
pub fn load<S: Simd, L: Lane>(simd: S, plane: &Plane, strip: &Strip, terrain: &mut Terrain<S, L>) {
    simd.vectorize(
        #[inline(always)]
        || {
            let splat = |value| Vector::<L, S>::splat(simd, value);
            let (bottom, top) = (splat(L::BOTTOM), splat(L::TOP));
            let (runs, lookahead) = (strip.runs(), strip.lookahead());
            let values = &mut terrain.values[1..runs + GROUP];
            let bounds = &mut terrain.bounds[1..runs + GROUP];
            with_values!(plane, pixels => {
                for (index, (value, bound)) in values[..runs].iter_mut().zip(&mut *bounds).enumerate() {
                    let (first, inside) = strip.run(index);
                    let soon = pixels.as_ptr().wrapping_offset(first + lookahead);
                    memory::prefetch(soon, Vector::<L, S>::LEN);
                    let bits = (1_u128 << inside.end) - (1_u128 << inside.start);
                    let mut nodes = Mask::<L, S>::from_bitmask(simd, bits as u64);
                    if let Some(present) = &plane.present {
                        nodes &= run::<S, L>(simd, present, first).simd_gt(L::of(0_u8));
                    }
                    *value = nodes.select(run::<S, L>(simd, pixels, first), bottom);
                    *bound = nodes.select(top, bottom);
                }
            });
            values[runs..].fill(bottom);
            bounds[runs..].fill(bottom);
            transpose_rows(strip, values);
            transpose_rows(strip, bounds);
        },
    )
}

/// A vector of pixels from `first` on, arbitrary where they lie outside the buffer.
#[inline(always)]
fn run<S: Simd, L: Lane>(simd: S, pixels: &[impl Pixel], first: isize) -> Vector<L, S> {
    let mut vector = Vector::<L, S>::splat(simd, L::BOTTOM);
    let lanes = vector.as_mut_slice();
    match pixels.get(first as usize..).and_then(|rest| rest.get(..lanes.len())) {
        Some(whole) => {
            for (lane, &pixel) in lanes.iter_mut().zip(whole) {
                *lane = L::of(pixel);
            }
            vector
        }
        None => clipped_run::<S, L>(simd, pixels, first),
    }
}

#[cold]
fn clipped_run<S: Simd, L: Lane>(simd: S, pixels: &[impl Pixel], first: isize) -> Vector<L, S> {
    let mut vector = Vector::<L, S>::splat(simd, L::BOTTOM);
    let lanes = vector.as_mut_slice().iter_mut().skip((-first).max(0) as usize);
    for (lane, &pixel) in lanes.zip(pixels.get(first.max(0) as usize..).unwrap_or(&[])) {
        *lane = L::of(pixel);
    }
    vector
}

/// Turns a strip of rows' runs into its positions, or back. Other strips need no change.
#[inline(always)]
pub fn transpose_rows<S: Simd, V: SimdBase<S>>(strip: &Strip, vectors: &mut [V]) {
    if strip.direction != Direction::Row {
        return;
    }
    for tile in vectors[..strip.runs()].chunks_exact_mut(V::LEN) {
        // Each round moves one bit of the vector's number into the lane's, highest first.
        let mut gap = V::LEN / 2;
        while gap > 0 {
            for pair in 0..V::LEN / 2 {
                let low = pair + (pair & !(gap - 1));
                (tile[low], tile[low + gap]) = tile[low].interleave(tile[low + gap]);
            }
            gap /= 2;
        }
    }
}
