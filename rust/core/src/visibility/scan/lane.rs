//! The types that fill SIMD lanes.

use fearless_simd::prelude::*;
use num_traits::AsPrimitive;

pub trait Lane: SimdElement + Send + Sync + 'static {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// No pixel is below it.
    const BOTTOM: Self;
    /// No pixel is above it.
    const TOP: Self;

    /// Converts a pixel, keeping differences exactly if the lane type was chosen to hold it.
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
    ($($lane:ty: $vector:ident, $unsigned:ty, $bottom:expr, $top:expr, $of:expr;)+) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            const BOTTOM: Self = $bottom;
            const TOP: Self = $top;

            #[inline(always)]
            fn of(pixel: impl Pixel) -> Self {
                $of(pixel.as_())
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

// Integers are shifted to be signed, which is all that x86 compared before AVX-512.
lanes! {
    i8: i8s, u8, i8::MIN, i8::MAX, |pixel: u8| pixel as i8 ^ i8::MIN;
    i16: i16s, u16, i16::MIN, i16::MAX, |pixel: u16| pixel as i16 ^ i16::MIN;
    f32: f32s, u32, f32::NEG_INFINITY, f32::INFINITY, |pixel: f32| pixel;
    f64: f64s, u64, f64::NEG_INFINITY, f64::INFINITY, |pixel: f64| pixel;
}
