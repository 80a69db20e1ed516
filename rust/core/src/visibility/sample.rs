//! What conversion to a plane needs to know about each pixel type.

use std::borrow::Cow;
use std::fmt::Display;

use bytemuck::Pod;

use super::plane::Values;

pub trait Sample: Pod + Display + Send + Sync {
    /// An integer in the same order as the values, with NaN beyond the infinities.
    /// Unlike a float's, its running minimum vectorises.
    type Rank: Copy + Ord + Send;
    const FIRST_RANK: Self::Rank;
    const LAST_RANK: Self::Rank;
    const UNSIGNED: bool;

    fn rank(self) -> Self::Rank;
    fn of_rank(rank: Self::Rank) -> Self;
    /// `self - least` for whole numbers; arbitrary for others.
    fn above(self, least: Self) -> u64;

    /// The size of the fractional part.
    fn fraction(self) -> Self {
        Self::zeroed()
    }
    /// Whether the type holds every whole number up to this size.
    fn is_dense(self) -> bool {
        true
    }
    fn is_finite(self) -> bool {
        true
    }
    fn is_nan(self) -> bool {
        false
    }
    fn fractions(_values: Cow<[Self]>) -> Values {
        unreachable!("integers are whole")
    }
}

macro_rules! integer_samples {
    ($($integer:ty: $unsigned:ty),+) => {$(
        impl Sample for $integer {
            type Rank = Self;
            const FIRST_RANK: Self = Self::MIN;
            const LAST_RANK: Self = Self::MAX;
            const UNSIGNED: bool = Self::MIN == 0;

            fn rank(self) -> Self {
                self
            }
            fn of_rank(rank: Self) -> Self {
                rank
            }
            fn above(self, least: Self) -> u64 {
                self.wrapping_sub(least) as $unsigned as u64
            }
        }
    )+};
}
integer_samples!(u8: u8, i8: u8, u16: u16, i16: u16, u32: u32, i32: u32, u64: u64, i64: u64);

macro_rules! float_samples {
    ($($float:ty: $signed:ty, $variant:ident);+) => {$(
        impl Sample for $float {
            type Rank = $signed;
            const FIRST_RANK: $signed = <$signed>::MIN;
            const LAST_RANK: $signed = <$signed>::MAX;
            const UNSIGNED: bool = false;

            fn rank(self) -> $signed {
                let bits = self.to_bits() as $signed;
                bits ^ (bits >> (<$signed>::BITS - 1) & <$signed>::MAX)
            }
            fn of_rank(rank: $signed) -> Self {
                Self::from_bits(Self::from_bits(rank as _).rank() as _)
            }
            fn above(self, least: Self) -> u64 {
                // Casts saturate, which keeps them scalar; this form vectorises.
                let exact = |value: Self| {
                    let value = if value.is_dense() { value } else { 0.0 };
                    // SAFETY: the value is finite and below 2^MANTISSA_DIGITS, which the type holds.
                    unsafe { value.to_int_unchecked::<$signed>() }
                };
                (exact(self) - exact(least)) as u64
            }
            fn fraction(self) -> Self {
                (self - self.trunc()).abs()
            }
            fn is_dense(self) -> bool {
                self.abs() < (1_u64 << Self::MANTISSA_DIGITS) as Self
            }
            fn is_finite(self) -> bool {
                <$float>::is_finite(self)
            }
            fn is_nan(self) -> bool {
                <$float>::is_nan(self)
            }
            fn fractions(values: Cow<[Self]>) -> Values {
                Values::$variant(values)
            }
        }
    )+};
}
float_samples!(f32: i32, F32; f64: i64, F64);

/// Renames the type of values, which must keep their size.
pub fn cast<T: Pod, U: Pod>(values: Cow<[T]>) -> Cow<[U]> {
    match values {
        Cow::Borrowed(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
        Cow::Owned(values) => Cow::Owned(bytemuck::cast_vec(values)),
    }
}
