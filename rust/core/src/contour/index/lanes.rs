//! The kinds of number that the search runs on. Each holds its keys exactly.
//!
//! - `i32`, 16 lanes: pixel outlines up to about 1,200 points.
//! - `f64`, 8 lanes, holding whole numbers: larger outlines, and all fractional coordinates.
//! - `i128` and `I256`, 4 emulated lanes (`wide.rs`): whole coordinates too far apart for `f64`.

use std::ops::{Add, BitAnd, Mul, Sub};

use ethnum::I256;
use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i16x32, i32x16, mask32x16, mask64x8, u32x8, u32x16, u64x8};

pub trait Arithmetic: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Arithmetic for T {}

pub trait Number: Arithmetic + PartialOrd + Send + Sync + 'static {
    /// The lanes of a vector, and so the points of a leaf.
    const WIDTH: usize;
    /// Above every key, with room to spare for a tag.
    const MOST: Self;
    type Point: Copy + Send + Sync;
    type Lanes<S: Simd>: Lanes<S, Self>;

    fn of(value: i32) -> Self;
    fn from_wide(value: I256) -> Self;
    fn low_bits(self) -> usize;
    /// Has the tag from [`Lanes::tagged`] in its low bits.
    fn tag(self) -> usize {
        self.low_bits()
    }
    fn point(coordinates: [Self; 2]) -> Self::Point;
}

pub trait Lanes<S: Simd, N: Number>: Arithmetic {
    type Mask: Copy + BitAnd<Output = Self::Mask>;
    type Points: Points<Self>;

    fn all(simd: S, value: N) -> Self;
    fn load(simd: S, values: &[N]) -> Self;
    fn load_counts(simd: S, counts: &[u32]) -> Self;
    /// The number of each lane.
    #[inline(always)]
    fn numbers(simd: S) -> Self {
        Self::load_counts(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }
    fn all_at(simd: S, point: N::Point) -> Self::Points;
    fn load_points(simd: S, points: &[N::Point]) -> Self::Points;
    fn store(self, values: &mut [N]);
    fn store_counts(self, counts: &mut [u32]);

    fn times_plus(self, factor: Self, term: Self) -> Self;
    fn remainder(self, power_of_two: usize) -> Self;
    /// Lowers each lane a little, so that its tag is `first` plus its number. `tags` is a power of
    /// two above all tags.
    #[inline(always)]
    fn tagged(self, simd: S, first: usize, tags: usize) -> Self {
        let offset = Self::all(simd, N::of(first as i32 - tags as i32));
        self - self.remainder(tags) + (Self::numbers(simd) + offset)
    }
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn least(self) -> N;
    fn total(self) -> N;

    fn below(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn differs(self, other: Self) -> Self::Mask;
    fn pick(mask: Self::Mask, if_set: Self, otherwise: Self) -> Self;
    fn bits(mask: Self::Mask) -> u64;
}

/// One point a lane.
pub trait Points<L>: Copy {
    fn minus(self, other: Self) -> Self;
    fn greater_by_axis(self, other: Self) -> Self;
    /// The squared length, as a whole number.
    fn norm(self) -> L;
}

/// Defines methods that must be inlined into each back end's entry point.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

/// The methods that every hardware vector has under another name.
macro_rules! native {
    ($number:ty, $mask:ty) => {
        type Mask = $mask;

        inlined! {
            fn all(simd: S, value: $number) -> Self { Self::splat(simd, value) }
            fn load(simd: S, values: &[$number]) -> Self {
                Self::from_slice(simd, &values[..Self::LEN])
            }
            fn store(self, values: &mut [$number]) { self.store_slice(&mut values[..Self::LEN]) }
            fn lesser(self, other: Self) -> Self { self.min(other) }
            fn greater(self, other: Self) -> Self { self.max(other) }
            fn least(self) -> $number { self.reduce_min() }
            fn total(self) -> $number { self.reduce_sum() }
            fn below(self, other: Self) -> $mask { self.simd_lt(other) }
            fn at_most(self, other: Self) -> $mask { self.simd_le(other) }
            fn differs(self, other: Self) -> $mask { self.simd_ne(other) }
            fn pick(mask: $mask, if_set: Self, otherwise: Self) -> Self {
                mask.select(if_set, otherwise)
            }
            fn bits(mask: $mask) -> u64 { mask.to_bitmask() }
        }
    };
}

impl Number for i32 {
    const WIDTH: usize = 16;
    const MOST: Self = i32::MAX - 0xffff;
    /// Two `i16`, so that one instruction squares and adds both.
    type Point = i32;
    type Lanes<S: Simd> = i32x16<S>;

    inlined! {
        fn of(value: i32) -> Self { value }
        fn from_wide(value: I256) -> Self { value.as_i32() }
        fn low_bits(self) -> usize { self as usize }
        fn point([x, y]: [Self; 2]) -> i32 { x << 16 | y }
    }
}

impl<S: Simd> Lanes<S, i32> for i32x16<S> {
    type Points = i16x32<S>;

    native!(i32, mask32x16<S>);
    inlined! {
        fn load_counts(simd: S, counts: &[u32]) -> Self {
            u32x16::from_slice(simd, &counts[..16]).bitcast()
        }
        fn all_at(simd: S, point: i32) -> i16x32<S> { Self::all(simd, point).bitcast() }
        fn load_points(simd: S, points: &[i32]) -> i16x32<S> { Self::load(simd, points).bitcast() }
        fn store_counts(self, counts: &mut [u32]) { self.store(bytemuck::cast_slice_mut(counts)) }
        fn times_plus(self, factor: Self, term: Self) -> Self { self * factor + term }
        fn remainder(self, power_of_two: usize) -> Self { self & (power_of_two as i32 - 1) }
    }
}

impl<S: Simd> Points<i32x16<S>> for i16x32<S> {
    inlined! {
        fn minus(self, other: Self) -> Self { self - other }
        fn greater_by_axis(self, other: Self) -> Self { self.max(other) }
        fn norm(self) -> i32x16<S> { self.pairwise_dot_product(self) }
    }
}

impl Number for f64 {
    const WIDTH: usize = 8;
    const MOST: Self = ((1_u64 << 53) - (1 << 20)) as f64;
    type Point = [f64; 2];
    type Lanes<S: Simd> = f64x8<S>;

    inlined! {
        fn of(value: i32) -> Self { value.into() }
        fn from_wide(value: I256) -> Self { value.as_i64() as f64 }
        fn low_bits(self) -> usize { self as i64 as usize }
        fn tag(self) -> usize { self.to_bits() as usize }
        fn point(coordinates: [Self; 2]) -> [f64; 2] { coordinates }
    }
}

impl<S: Simd> Lanes<S, f64> for f64x8<S> {
    type Points = [Self; 2];

    native!(f64, mask64x8<S>);
    inlined! {
        fn load_counts(simd: S, counts: &[u32]) -> Self {
            let (low, high) = u32x8::from_slice(simd, &counts[..8]).widen();
            low.combine(high).to_float()
        }
        fn all_at(simd: S, [x, y]: [f64; 2]) -> [Self; 2] {
            [Self::all(simd, x), Self::all(simd, y)]
        }
        fn load_points(simd: S, points: &[[f64; 2]]) -> [Self; 2] {
            let values = points.as_flattened();
            Self::load(simd, values).deinterleave(Self::load(simd, &values[8..])).into()
        }
        fn store_counts(self, counts: &mut [u32]) {
            // Adding 2^52 leaves a small whole number in the low bits.
            let (low, high) = (self + (1_u64 << 52) as f64).to_bits().split();
            low.narrow(high).store_slice(&mut counts[..8]);
        }
        fn times_plus(self, factor: Self, term: Self) -> Self { self.mul_add(factor, term) }
        fn remainder(self, power_of_two: usize) -> Self {
            let divisor = power_of_two as f64;
            (self * divisor.recip()).floor().mul_add(-divisor, self)
        }
        fn tagged(self, simd: S, first: usize, tags: usize) -> Self {
            // The half keeps zero, whose bits cannot be lowered, out of the way.
            let bits = (self - 0.5).to_bits() & !(tags as u64 - 1);
            let numbers = u64x8::from_fn(simd, |lane| lane as u64);
            Self::from_bits(bits + (numbers + (first as u64).wrapping_sub(tags as u64)))
        }
    }
}

impl<S: Simd> Points<f64x8<S>> for [f64x8<S>; 2] {
    inlined! {
        fn minus(self, [x, y]: Self) -> Self { [self[0] - x, self[1] - y] }
        fn greater_by_axis(self, [x, y]: Self) -> Self { [self[0].max(x), self[1].max(y)] }
        // Always fused, so that every back end rounds fractional coordinates alike.
        fn norm(self) -> f64x8<S> {
            self[0].mul_add_precise(self[0], self[1] * self[1]).round_ties_even()
        }
    }
}
