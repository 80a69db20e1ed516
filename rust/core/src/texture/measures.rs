//! What the visibility graph's links over a pixel say about it, for a vector of pixels at a time.
//!
//! Four lines cross at a pixel. On each, its two neighbours a step away are linked naturally if
//! the chord between them clears the pixel, and horizontally if both are higher. A chord that fails
//! to clear it is a link of the negative image. A link's weight is the square root of its
//! clearance, which keeps a few strong edges from drowning the rest.

use fearless_simd::prelude::*;

/// A horizontal link counts in full once it clears by this share of the layer's spread.
/// The short ramp keeps rounding from turning a tie into a link.
const FULL_LINK: f32 = 1.0 / 256.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Height,
    /// The total weight of the natural links.
    Natural,
    NaturalNeg,
    /// The chords' total steepness, each under a square root.
    Slope,
    /// The number of horizontal links.
    Horizontal,
    HorizontalNeg,
    /// The least weight: small where some line runs along an edge or a ridge.
    Graze,
    /// Row less column, then diagonal less anti-diagonal: a vector that turns with the texture.
    NaturalAxial,
    NaturalDiagonal,
    NaturalNegAxial,
    NaturalNegDiagonal,
    SlopeAxial,
    SlopeDiagonal,
}

pub const MEASURES: usize = Measure::SlopeDiagonal as usize + 1;

/// A pixel's neighbours on each line, as heights above it. One outside the region is level with it.
pub struct Lines<S: Simd> {
    simd: S,
    pub height: S::f32s,
    ahead: [S::f32s; 4],
    behind: [S::f32s; 4],
}

impl<S: Simd> Lines<S> {
    /// Reads around `at` in a row-major layer, where NaN is outside the region.
    #[inline(always)]
    pub fn around(simd: S, layer: &[f32], stride: usize, at: usize, step: usize) -> Self {
        let height = S::f32s::from_slice(simd, &layer[at..at + S::f32s::LEN]);
        let zero = S::f32s::splat(simd, 0.0);
        let mut lines = Self { simd, height, ahead: [zero; 4], behind: [zero; 4] };
        for (line, along) in [1, stride, stride + 1, stride - 1].into_iter().enumerate() {
            lines.ahead[line] = lines.rise(&layer[at + along * step..]);
            lines.behind[line] = lines.rise(&layer[at - along * step..]);
        }
        lines
    }

    #[inline(always)]
    fn rise(&self, neighbours: &[f32]) -> S::f32s {
        or_zero(
            self.simd,
            S::f32s::from_slice(self.simd, &neighbours[..S::f32s::LEN]) - self.height,
        )
    }

    /// The height after a 3x3 binomial blur.
    #[inline(always)]
    pub fn smoothed(&self) -> S::f32s {
        let (a, b) = (self.ahead, self.behind);
        let sides = (a[0] + b[0]) + (a[1] + b[1]);
        let corners = (a[2] + b[2]) + (a[3] + b[3]);
        self.height + (sides * 0.125 + corners * 0.0625)
    }

    /// Every [`Measure`], in order; all are 0 outside the region.
    #[inline(always)]
    pub fn measures(&self) -> [S::f32s; MEASURES] {
        let zero = S::f32s::splat(self.simd, 0.0);
        let [mut weight, mut natural, mut negative, mut slope] = [[zero; 4]; 4];
        let [mut horizontal, mut horizontal_neg] = [zero; 2];
        for line in 0..4 {
            let (ahead, behind) = (self.ahead[line], self.behind[line]);
            let clearance = (ahead + behind) * 0.5;
            weight[line] = clearance.abs().sqrt();
            natural[line] = clearance.simd_gt(zero).select(weight[line], zero);
            negative[line] = weight[line] - natural[line];
            slope[line] = ((ahead - behind) * 0.5).abs().sqrt();
            horizontal += (ahead.min(behind) * (1.0 / FULL_LINK)).max(zero).min(1.0);
            horizontal_neg += (ahead.max(behind) * (-1.0 / FULL_LINK)).max(zero).min(1.0);
        }
        [
            or_zero(self.simd, self.height),
            total::<S>(natural),
            total::<S>(negative),
            total::<S>(slope),
            horizontal,
            horizontal_neg,
            weight[0].min(weight[1]).min(weight[2].min(weight[3])),
            natural[0] - natural[1],
            natural[2] - natural[3],
            negative[0] - negative[1],
            negative[2] - negative[3],
            slope[0] - slope[1],
            slope[2] - slope[3],
        ]
    }
}

#[inline(always)]
fn or_zero<S: Simd>(simd: S, values: S::f32s) -> S::f32s {
    values.simd_eq(values).select(values, S::f32s::splat(simd, 0.0))
}

#[inline(always)]
fn total<S: Simd>([a, b, c, d]: [S::f32s; 4]) -> S::f32s {
    (a + b) + (c + d)
}
