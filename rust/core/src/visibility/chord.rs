//! The natural criterion on three pixels: does the chord between two pass above the third?
//!
//! Fractions get a margin `u * |x|`, added to the pixel between and taken from both ends, so that
//! rounding does not break ties. The inequality is then decided exactly: by `f64` arithmetic
//! where its error cannot matter, and by integers otherwise.

/// Three pixels of a line: `middle` lies `steps.0` after `first` and `steps.1` before `last`.
#[derive(Clone, Copy)]
pub struct Triple<T> {
    pub first: T,
    pub middle: T,
    pub last: T,
    pub steps: (u32, u32),
}

impl<T: PartialOrd> Triple<T> {
    /// The horizontal criterion: the middle pixel is below both ends.
    #[inline(always)]
    pub fn is_dip(self) -> bool {
        (self.middle < self.first) & (self.middle < self.last)
    }
}

/// A quick answer, which holds unless it is `unsure`.
#[derive(Clone, Copy)]
pub struct Guess {
    pub clear: bool,
    pub unsure: bool,
}

pub trait Height: Copy + PartialOrd + Send + Sync {
    /// Branch-free, for loops that vectorise.
    fn guess(triple: Triple<Self>) -> Guess;

    /// Whether the chord passes above the middle pixel.
    fn clear(triple: Triple<Self>) -> bool {
        Self::guess(triple).clear
    }

    /// Like [`Height::clear`], but each pixel's margin is added or taken as `raised` says.
    fn clear_with(triple: Triple<Self>, _raised: [bool; 3]) -> bool {
        Self::clear(triple)
    }
}

macro_rules! whole_heights {
    ($($whole:ty: $wide:ty),+) => {$(
        impl Height for $whole {
            #[inline(always)]
            fn guess(Triple { first, middle, last, steps }: Triple<Self>) -> Guess {
                let clear = if steps == (1, 1) {
                    // The mean, rounded up, needs no wider type.
                    (first | last) - ((first ^ last) >> 1) > middle
                } else {
                    let (before, after) = (<$wide>::from(steps.0), <$wide>::from(steps.1));
                    let chord = <$wide>::from(first) * after + <$wide>::from(last) * before;
                    chord > <$wide>::from(middle) * (before + after)
                };
                Guess { clear, unsure: false }
            }
        }
    )+};
}
whole_heights!(u8: u64, u16: u64, u64: u128);

pub trait Fraction: Copy + Into<f64> {
    /// The margin `u` is 2 to the minus this.
    const MARGIN_BITS: i32;
    const MARGIN: f64 = 1.0 / (1_u64 << Self::MARGIN_BITS) as f64;
}

impl Fraction for f32 {
    const MARGIN_BITS: i32 = 23;
}

impl Fraction for f64 {
    const MARGIN_BITS: i32 = 46;
}

/// Magnitudes at which `f64` arithmetic on pixels neither underflows nor overflows.
pub const TAME: std::ops::Range<f64> = 1e-250..1e250;

const MIDDLE_RAISED: [bool; 3] = [false, true, false];

macro_rules! fraction_heights {
    ($($fraction:ty),+) => {$(
        impl Height for $fraction {
            #[inline(always)]
            fn guess(triple: Triple<Self>) -> Guess {
                rounded(triple, MIDDLE_RAISED)
            }

            fn clear(triple: Triple<Self>) -> bool {
                Self::clear_with(triple, MIDDLE_RAISED)
            }

            #[inline]
            fn clear_with(triple: Triple<Self>, raised: [bool; 3]) -> bool {
                let guess = rounded(triple, raised);
                if guess.unsure { exact(triple, raised) } else { guess.clear }
            }
        }
    )+};
}
fraction_heights!(f32, f64);

/// Each value with its weight in `chord - middle`, scaled to whole weights.
#[inline(always)]
fn weighted<T: Fraction>(triple: Triple<T>) -> [(f64, i64); 3] {
    let (before, after) = (i64::from(triple.steps.0), i64::from(triple.steps.1));
    [
        (triple.first.into(), after),
        (triple.middle.into(), -before - after),
        (triple.last.into(), before),
    ]
}

#[inline(always)]
fn rounded<T: Fraction>(triple: Triple<T>, raised: [bool; 3]) -> Guess {
    let [first, middle, last] = weighted(triple).map(|(value, weight)| value * weight as f64);
    let size = first.abs() + middle.abs() + last.abs();
    let signed = |term: f64, helps: bool| if helps { term.abs() } else { -term.abs() };
    let margins = if raised == MIDDLE_RAISED {
        -size
    } else {
        signed(first, raised[0]) + signed(middle, !raised[1]) + signed(last, raised[2])
    };
    let gap = first + last + middle + T::MARGIN * margins;
    // Four roundings, of at most half an epsilon of `size` each.
    let close = gap.abs() < 3.0 * f64::EPSILON * size;
    let wild = size_of::<T>() == 8 && ((size > 0.0) & (size < TAME.start)) | (size > TAME.end);
    Guess { clear: gap > 0.0, unsure: close | wild }
}

#[cold]
fn exact<T: Fraction>(triple: Triple<T>, raised: [bool; 3]) -> bool {
    let mut terms = [(0_i32, 0_i128); 6];
    for (index, (value, weight)) in weighted(triple).into_iter().enumerate() {
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(value);
        let size = i128::from(mantissa) * i128::from(weight);
        let exponent = i32::from(exponent);
        terms[index] = (exponent, size * i128::from(sign));
        terms[index + 3] = (exponent - T::MARGIN_BITS, if raised[index] { size } else { -size });
    }
    terms.sort_unstable_by_key(|&(exponent, _)| -exponent);
    // Terms are below 2^86, so once the sum would reach 2^90 the rest cannot change its sign.
    let (mut scale, mut sum) = (0, 0_i128);
    for (exponent, term) in terms {
        if sum != 0 {
            if sum.unsigned_abs().ilog2() as i32 + scale - exponent >= 90 {
                break;
            }
            sum <<= scale - exponent;
        }
        (scale, sum) = (exponent, sum + term);
    }
    sum > 0
}
