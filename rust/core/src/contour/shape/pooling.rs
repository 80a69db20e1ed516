//! Sums up each series of measures along the ring, in ways that do not depend on where it starts.
//!
//! Every statistic is a [`Row`], one value a series, so the loops run across the series.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use num_complex::Complex64 as Point;

use super::measures::{Row, SERIES};
use super::ring::VERTICES;
use super::{direction, magnitude};

const QUANTILES: usize = 9;
/// The first harmonic of each band, and the end of the last.
const BANDS: [usize; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 31, 41, 65];
const HARMONICS: usize = BANDS[BANDS.len() - 1] - 1;
const ALIGNED_HARMONICS: usize = 12;
const STATISTICS: usize = 2 + QUANTILES + (BANDS.len() - 1) + 2 * ALIGNED_HARMONICS;
pub const FEATURES: usize = STATISTICS * SERIES + SERIES * (SERIES - 1) / 2;

// Floors keep a flat series, as on a circle, from turning rounding errors into features.
const LEAST_DEVIATION: f64 = 1e-3;
const LEAST_POWER: f64 = 1e-6;
const LEAST_AMPLITUDE: f64 = 1e-6;
/// Keeps Fisher's z finite.
const MOST_CORRELATION: f64 = 0.98;
/// A shape rounder than this has no long axis, and one more balanced has no blunt end.
const AXIS_SOFTNESS: f64 = 0.01;
const END_SOFTNESS: f64 = 0.03;

/// The Fourier weights of the first harmonic.
static WAVE: LazyLock<[Point; VERTICES]> = LazyLock::new(|| {
    let count = VERTICES as f64;
    std::array::from_fn(|index| Point::from_polar(1.0 / count, -TAU * index as f64 / count))
});

#[inline(always)]
pub fn pool(ring: &[Point], mut rows: Vec<Row>) -> Vec<f64> {
    let share = 1.0 / VERTICES as f64;
    let mean = weighted_sum(&rows, |_| share);
    let mut variance = [0.0; SERIES];
    for row in &mut rows {
        for series in 0..SERIES {
            row[series] -= mean[series];
            variance[series] += row[series] * row[series] * share;
        }
    }
    let deviation = variance.map(|variance| variance.sqrt() + LEAST_DEVIATION);

    let mut features = Vec::with_capacity(FEATURES);
    features.extend(mean.into_iter().chain(deviation.map(f64::ln)));
    let spectrum = spectrum(&rows);
    for row in &mut rows {
        row.iter_mut().zip(deviation).for_each(|(value, deviation)| *value /= deviation);
    }
    features.extend(quantiles(&rows).as_flattened());
    for band in BANDS.windows(2) {
        let harmonics = &spectrum[band[0] - 1..band[1] - 1];
        let power = |series| harmonics.iter().map(move |row: &[Point; SERIES]| row[series]);
        features.extend((0..SERIES).map(|series: usize| {
            (power(series).map(|wave: Point| wave.norm_sqr()).sum::<f64>() + LEAST_POWER).ln()
        }));
    }
    for (harmonic, phase) in spectrum.iter().zip(alignment(ring)) {
        let aligned =
            harmonic.map(|wave| wave * phase / (magnitude(wave) + LEAST_AMPLITUDE).sqrt());
        features.extend(aligned.map(|wave| wave.re).into_iter().chain(aligned.map(|wave| wave.im)));
    }
    for series in 0..SERIES {
        let correlations = weighted_sum(&rows, |vertex| rows[vertex][series] * share);
        // A mirror flips the sign of some correlations, but not their strength.
        let strength = |correlation: &f64| (correlation.abs() * MOST_CORRELATION).atanh();
        features.extend(correlations[series + 1..].iter().map(strength));
    }
    features
}

#[inline(always)]
fn weighted_sum(rows: &[Row], weight: impl Fn(usize) -> f64) -> Row {
    let mut sums = [0.0; SERIES];
    for (vertex, row) in rows.iter().enumerate() {
        let weight = weight(vertex);
        for series in 0..SERIES {
            sums[series] += weight * row[series];
        }
    }
    sums
}

/// The Fourier coefficients from the first harmonic on.
#[inline(always)]
fn spectrum(rows: &[Row]) -> Vec<[Point; SERIES]> {
    let (wave, mut spectrum) = (&*WAVE, Vec::with_capacity(HARMONICS));
    for harmonic in 1..=HARMONICS {
        let real = weighted_sum(rows, |vertex| wave[vertex * harmonic % VERTICES].re);
        let imaginary = weighted_sum(rows, |vertex| wave[vertex * harmonic % VERTICES].im);
        spectrum.push(std::array::from_fn(|series| Point::new(real[series], imaginary[series])));
    }
    spectrum
}

fn quantiles(rows: &[Row]) -> [Row; QUANTILES] {
    let mut quantiles = [[0.0; SERIES]; QUANTILES];
    for series in 0..SERIES {
        let mut values: [f64; VERTICES] = std::array::from_fn(|vertex| rows[vertex][series]);
        values.sort_unstable_by(f64::total_cmp);
        for (index, quantile) in quantiles.iter_mut().enumerate() {
            quantile[series] = values[(index * VERTICES / (QUANTILES - 1)).min(VERTICES - 1)];
        }
    }
    quantiles
}

/// The factors that restart each harmonic at the blunt end of the ring's long axis.
///
/// The axis is that of the first harmonic's ellipse. Its two ends differ only in the sign of the
/// odd harmonics, so those fade for a balanced shape, and all fade for a round one.
fn alignment(ring: &[Point]) -> impl Iterator<Item = Point> {
    let forward: Point = ring.iter().zip(&*WAVE).map(|(point, wave)| point * wave).sum();
    let backward: Point = ring.iter().zip(&*WAVE).map(|(point, wave)| point * wave.conj()).sum();
    let doubled = direction(forward.conj() * backward, AXIS_SOFTNESS);
    let shift = Point::cis(doubled.arg() / 2.0);
    let across_axis = Point::cis(-(forward * shift).arg());

    let (mut moment, mut width) = (0.0, LEAST_POWER * VERTICES as f64);
    for point in ring.iter().map(|point| point * across_axis) {
        moment += point.re * point.im * point.im;
        width += point.im * point.im;
    }
    let bluntness = (moment / width / END_SOFTNESS).tanh();
    (1..=ALIGNED_HARMONICS as u32).map(move |harmonic| {
        shift.powu(harmonic) * magnitude(doubled) * if harmonic % 2 == 1 { bluntness } else { 1.0 }
    })
}
