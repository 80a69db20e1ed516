//! The types that fill SIMD lanes.

use fearless_simd::prelude::*;
use num_traits::AsPrimitive;

pub trait Lane: SimdElement + Send + Sync + 'static {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// No pixel is below it.
    const BOTTOM: Self;
    /// No pixel is above it.
    const TOP: Self;

    /// Converts a pixel, which the choice of lane type makes exact.
    fn of(pixel: impl Pixel) -> Self;
    fn reciprocal(distance: usize) -> Self;
    /// Reads a count, which is unsigned and as wide as the lane.
    fn count(tally: Self::Mask) -> i32;
}

pub trait Pixel: AsPrimitive<u8> + AsPrimitive<u16> + AsPrimitive<f32> + AsPrimitive<f64> {}

impl<T: AsPrimitive<u8> + AsPrimitive<u16> + AsPrimitive<f32> + AsPrimitive<f64>> Pixel for T {}

pub type Vector<L, S> = <L as Lane>::Vector<S>;
pub type Mask<L, S> = <Vector<L, S> as SimdBase<S>>::Mask;
pub type Counts<L, S> = <Mask<L, S> as SimdMask<S>>::Ints;

macro_rules! lanes {
    ($($lane:ty: $vector:ident, $unsigned:ty, $bottom:expr, $top:expr;)+) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            const BOTTOM: Self = $bottom;
            const TOP: Self = $top;

            #[inline(always)]
            fn of(pixel: impl Pixel) -> Self {
                pixel.as_()
            }
            #[inline(always)]
            fn reciprocal(distance: usize) -> Self {
                1 as Self / (distance as Self).max(1 as Self)
            }
            #[inline(always)]
            fn count(tally: Self::Mask) -> i32 {
                tally as $unsigned as i32
            }
        }
    )+};
}

lanes! {
    u8: u8s, u8, 0, u8::MAX;
    u16: u16s, u16, 0, u16::MAX;
    f32: f32s, u32, f32::NEG_INFINITY, f32::INFINITY;
    f64: f64s, u64, f64::NEG_INFINITY, f64::INFINITY;
}
