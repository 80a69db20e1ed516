//! The natural criterion on three pixels: does the chord between two pass above the third?
//!
//! Fractions get a margin `u * |x|`, added to the pixel between and taken from both ends, so that
//! rounding does not break ties. The inequality is then decided exactly: by float arithmetic
//! where its error cannot matter, and by integers otherwise.

use num_traits::{AsPrimitive, Float};

/// Three pixels of a line: `middle` lies `steps.0` after `first` and `steps.1` before `last`.
#[derive(Clone, Copy)]
pub struct Triple<T> {
    pub first: T,
    pub middle: T,
    pub last: T,
    pub steps: (u32, u32),
}

impl<T: Copy + PartialOrd> Triple<T> {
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

const MIDDLE_RAISED: [bool; 3] = [false, true, false];

macro_rules! fraction_heights {
    ($($fraction:ty),+) => {$(
        impl Height for $fraction {
            #[inline(always)]
            fn guess(triple: Triple<Self>) -> Guess {
                rounded::<Self, _>(triple, MIDDLE_RAISED)
            }

            fn clear(triple: Triple<Self>) -> bool {
                Self::clear_with(triple, MIDDLE_RAISED)
            }

            #[inline]
            fn clear_with(triple: Triple<Self>, raised: [bool; 3]) -> bool {
                let guess = rounded::<f64, _>(triple, raised);
                if guess.unsure { exact(triple, raised) } else { guess.clear }
            }
        }
    )+};
}
fraction_heights!(f32, f64);

/// Decides in the arithmetic of `F`, which must hold the pixels.
#[inline(always)]
fn rounded<F: Float + 'static, T: Fraction + AsPrimitive<F>>(
    triple: Triple<T>,
    raised: [bool; 3],
) -> Guess
where
    f64: AsPrimitive<F>,
{
    let number = |number: f64| -> F { number.as_() };
    let (before, after) = (number(triple.steps.0.into()), number(triple.steps.1.into()));
    let [first, middle, last]: [F; 3] =
        [triple.first.as_(), triple.middle.as_(), triple.last.as_()];
    let rises = [(first - middle) * after, (last - middle) * before];
    let sizes = [first.abs() * after, middle.abs() * (before + after), last.abs() * before];
    let size = sizes[0] + sizes[2] + sizes[1];
    let signed = |size: F, helps: bool| if helps { size } else { -size };
    let margins = match raised {
        MIDDLE_RAISED => -size,
        _ => {
            signed(sizes[0], raised[0]) + signed(sizes[1], !raised[1]) + signed(sizes[2], raised[2])
        }
    };
    let gap = rises[0] + rises[1] + margins * number(T::MARGIN);
    // A rise is rounded once, or twice unless its weight is 1 or 2. Margins add a far smaller error.
    let roundings = if triple.steps.0.max(triple.steps.1) <= 2 { 1.25 } else { 2.25 };
    let error = (rises[0].abs() + rises[1].abs()) * (F::epsilon() * number(roundings / 2.0))
        + size * (F::epsilon() * number(4.0 * T::MARGIN));
    let underflow = if size < F::min_positive_value() { size } else { F::min_positive_value() };
    let overflow = size > F::max_value() * number(0.5);
    Guess { clear: gap > F::zero(), unsure: (gap.abs() < error + underflow + underflow) | overflow }
}

#[cold]
fn exact<T: Fraction>(triple: Triple<T>, raised: [bool; 3]) -> bool {
    let mut terms = [(0_i32, 0_i128); 6];
    let (before, after) = (i64::from(triple.steps.0), i64::from(triple.steps.1));
    let weighted = [(triple.first, after), (triple.middle, -before - after), (triple.last, before)];
    for (index, (value, weight)) in weighted.into_iter().enumerate() {
        let (mantissa, exponent, sign) = Float::integer_decode(value.into());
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
