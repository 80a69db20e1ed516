//! Buffers that all the strips of one direction fill at once.

use std::sync::atomic::{AtomicI32, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::visibility::lines::Strip;
use crate::visibility::plane::bands_mut;
use crate::{Job, Result};

/// A number in a buffer that strips fill at once, each at places of its own.
/// Relaxed loads and stores make that safe, and compile to plain ones.
pub trait Shared: Copy {
    type Atomic: Sync;

    fn share(buffer: &mut [Self]) -> &[Self::Atomic];
    /// Changes a number that no other thread is using, and returns what it was.
    fn update(cell: &Self::Atomic, change: impl FnOnce(Self) -> Self) -> Self;
}

macro_rules! shared {
    ($($plain:ty: $atomic:ty),+) => {$(
        impl Shared for $plain {
            type Atomic = $atomic;

            fn share(buffer: &mut [Self]) -> &[$atomic] {
                const { assert!(align_of::<Self>() == align_of::<$atomic>()) };
                // SAFETY: the types have one layout, and the exclusive borrow rules out plain access.
                unsafe { &*(buffer as *mut [Self] as *const [$atomic]) }
            }

            #[inline(always)]
            fn update(cell: &$atomic, change: impl FnOnce(Self) -> Self) -> Self {
                let before = cell.load(Relaxed);
                cell.store(change(before), Relaxed);
                before
            }
        }
    )+};
}
shared!(u16: AtomicU16, u32: AtomicU32, i32: AtomicI32, u64: AtomicU64);

/// Adds the sums of a strip's slots to their pixels.
pub fn add_to_pixels(strip: &Strip, sums: &[u64], totals: &[AtomicU64]) {
    strip.for_each_slot(totals, |slot, total| {
        u64::update(total, |total| total + sums[slot]);
    });
}

/// Replaces each pixel's whole total, held in the bits of its `f64`, by `ratio(total, degree)`.
pub fn finish_map(
    map: &mut [f64],
    degrees: &[i32],
    job: &Job,
    ratio: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<()> {
    job.map(bands_mut(map), |(band, map)| {
        for (value, &degree) in map.iter_mut().zip(&degrees[band]) {
            *value = ratio(value.to_bits() as i64 as f64, f64::from(degree));
        }
        Ok(())
    })?;
    Ok(())
}
