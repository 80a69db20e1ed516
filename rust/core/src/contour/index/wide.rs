//! Emulated lanes of 256-bit integers, which hold the keys of any 64-bit coordinates.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use ethnum::I256;
use fearless_simd::Simd;

use super::lanes::{Lanes, Number, Points};

const WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Wide([I256; WIDTH]);

impl Wide {
    /// Not inlined: no back end can speed it up, so one copy serves all.
    #[inline(never)]
    fn zip(self, other: Self, operation: impl Fn(I256, I256) -> I256) -> Self {
        Self(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }

    #[inline(never)]
    fn test(self, other: Self, holds: impl Fn(&I256, &I256) -> bool) -> u64 {
        (0..WIDTH).map(|lane| u64::from(holds(&self.0[lane], &other.0[lane])) << lane).sum()
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip(other, I256::$method)
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl Number for I256 {
    const WIDTH: usize = WIDTH;
    const MOST: Self = I256::from_words(1 << 64, 0);
    type Point = [I256; 2];
    type Lanes<S: Simd> = Wide;

    fn of(value: i32) -> Self {
        value.into()
    }
    fn from_wide(value: I256) -> Self {
        value
    }
    fn low_bits(self) -> usize {
        self.as_usize()
    }
    fn point(coordinates: [Self; 2]) -> [I256; 2] {
        coordinates
    }
}

impl<S: Simd> Lanes<S, I256> for Wide {
    type Mask = u64;
    type Points = [Self; 2];

    fn all(_: S, value: I256) -> Self {
        Self([value; WIDTH])
    }
    fn load(_: S, values: &[I256]) -> Self {
        Self(from_fn(|lane| values[lane]))
    }
    fn load_counts(_: S, counts: &[u32]) -> Self {
        Self(from_fn(|lane| counts[lane].into()))
    }
    fn all_at(_: S, point: [I256; 2]) -> [Self; 2] {
        point.map(|coordinate| Self([coordinate; WIDTH]))
    }
    fn load_points(_: S, points: &[[I256; 2]]) -> [Self; 2] {
        from_fn(|axis| Self(from_fn(|lane| points[lane][axis])))
    }
    fn store(self, values: &mut [I256]) {
        values[..WIDTH].copy_from_slice(&self.0);
    }
    fn store_counts(self, counts: &mut [u32]) {
        counts[..WIDTH].copy_from_slice(&self.0.map(I256::as_u32));
    }
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn remainder(self, power_of_two: usize) -> Self {
        Self(self.0.map(|value| value & (power_of_two as i128 - 1)))
    }
    fn lesser(self, other: Self) -> Self {
        self.zip(other, Ord::min)
    }
    fn greater(self, other: Self) -> Self {
        self.zip(other, Ord::max)
    }
    fn least(self) -> I256 {
        self.0.into_iter().fold(I256::MAX, Ord::min)
    }
    fn total(self) -> I256 {
        self.0.into_iter().sum()
    }
    fn below(self, other: Self) -> u64 {
        self.test(other, I256::lt)
    }
    fn at_most(self, other: Self) -> u64 {
        self.test(other, I256::le)
    }
    fn differs(self, other: Self) -> u64 {
        self.test(other, I256::ne)
    }
    fn pick(mask: u64, if_set: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| if mask >> lane & 1 == 1 { if_set.0[lane] } else { otherwise.0[lane] }))
    }
    fn bits(mask: u64) -> u64 {
        mask
    }
}

impl Points<Wide> for [Wide; 2] {
    fn minus(self, [x, y]: Self) -> Self {
        [self[0] - x, self[1] - y]
    }
    fn greater_by_axis(self, [x, y]: Self) -> Self {
        [self[0].zip(x, Ord::max), self[1].zip(y, Ord::max)]
    }
    fn norm(self) -> Wide {
        self[0] * self[0] + self[1] * self[1]
    }
}
