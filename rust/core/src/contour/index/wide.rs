//! Emulated lanes of 128-bit and 256-bit integers, which hold the keys of any whole coordinates.

use std::array::from_fn;
use std::ops::{Add, BitAnd, Mul, Sub};

use ethnum::I256;
use fearless_simd::Simd;

use super::lanes::{Lanes, Number, Points};

const WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Wide<T>([T; WIDTH]);

pub trait Integer: Number<Point = [Self; 2]> + Ord + BitAnd<Output = Self> {}

macro_rules! integer {
    ($type:ty, $most:expr, $narrow:expr) => {
        impl Integer for $type {}
        impl Number for $type {
            const WIDTH: usize = WIDTH;
            const MOST: Self = $most;
            type Point = [Self; 2];
            type Lanes<S: Simd> = Wide<Self>;

            fn of(value: i32) -> Self {
                value.into()
            }
            fn from_wide(value: I256) -> Self {
                $narrow(value)
            }
            fn low_bits(self) -> usize {
                I256::from(self).as_usize()
            }
            fn point(coordinates: [Self; 2]) -> [Self; 2] {
                coordinates
            }
        }
    };
}
// Boxes that are out of reach get a bound too, before it is dropped: it needs a few spare bits.
integer!(i128, 1 << 120, I256::as_i128);
integer!(I256, I256::from_words(1 << 64, 0), std::convert::identity);

impl<T: Integer> Wide<T> {
    // One copy serves all back ends, none of which could speed it up.
    #[inline(never)]
    fn zip(self, other: Self, operation: impl Fn(T, T) -> T) -> Self {
        Self(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }

    #[inline(never)]
    fn test(self, other: Self, holds: impl Fn(&T, &T) -> bool) -> u64 {
        (0..WIDTH).map(|lane| u64::from(holds(&self.0[lane], &other.0[lane])) << lane).sum()
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Integer> $operator for Wide<T> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip(other, T::$method)
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl<S: Simd, T: Integer> Lanes<S, T> for Wide<T> {
    type Mask = u64;
    type Points = [Self; 2];

    fn all(_: S, value: T) -> Self {
        Self([value; WIDTH])
    }
    fn load(_: S, values: &[T]) -> Self {
        Self(from_fn(|lane| values[lane]))
    }
    fn load_counts(_: S, counts: &[u32]) -> Self {
        Self(from_fn(|lane| T::of(counts[lane] as i32)))
    }
    fn all_at(_: S, [x, y]: [T; 2]) -> [Self; 2] {
        [Self([x; WIDTH]), Self([y; WIDTH])]
    }
    fn load_points(_: S, points: &[[T; 2]]) -> [Self; 2] {
        from_fn(|axis| Self(from_fn(|lane| points[lane][axis])))
    }
    fn store(self, values: &mut [T]) {
        values[..WIDTH].copy_from_slice(&self.0);
    }
    fn store_counts(self, counts: &mut [u32]) {
        counts[..WIDTH].copy_from_slice(&self.0.map(|count| count.low_bits() as u32));
    }
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    fn remainder(self, power_of_two: usize) -> Self {
        Self(self.0.map(|value| value & T::of(power_of_two as i32 - 1)))
    }
    fn lesser(self, other: Self) -> Self {
        self.zip(other, Ord::min)
    }
    fn greater(self, other: Self) -> Self {
        self.zip(other, Ord::max)
    }
    fn least(self) -> T {
        self.0.into_iter().fold(self.0[0], Ord::min)
    }
    fn total(self) -> T {
        self.0.into_iter().fold(T::of(0), T::add)
    }
    fn below(self, other: Self) -> u64 {
        self.test(other, T::lt)
    }
    fn at_most(self, other: Self) -> u64 {
        self.test(other, T::le)
    }
    fn differs(self, other: Self) -> u64 {
        self.test(other, T::ne)
    }
    fn pick(mask: u64, if_set: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| if mask >> lane & 1 == 1 { if_set.0[lane] } else { otherwise.0[lane] }))
    }
    fn bits(mask: u64) -> u64 {
        mask
    }
}

impl<T: Integer> Points<Wide<T>> for [Wide<T>; 2] {
    fn minus(self, [x, y]: Self) -> Self {
        [self[0] - x, self[1] - y]
    }
    fn greater_by_axis(self, [x, y]: Self) -> Self {
        [self[0].zip(x, Ord::max), self[1].zip(y, Ord::max)]
    }
    fn norm(self) -> Wide<T> {
        self[0] * self[0] + self[1] * self[1]
    }
}
