//! Smooths the boundary, and spaces a fixed number of vertices evenly along it.

use num_complex::Complex64 as Point;

use super::boundary::Boundary;
use super::{centroid, length, magnitude, sides};

pub const VERTICES: usize = 256;
/// Smoothing works on this many samples, and its widths are in samples.
const SAMPLES: usize = 2 * VERTICES;
const WIDEST: f64 = 16.0;
/// Jaggedness is the share by which the path is longer than when smoothed over this many steps.
const PROBE_STEPS: f64 = 2.4;
/// The first smoothing removes pixels and scatter: this many steps, and more for a jagged path.
const PIXEL_STEPS: f64 = 0.8;
const JAGGED_STEPS: f64 = 4.5;
/// The second is the same for every outline, so that large and small ones show equal detail.
const COMMON_WIDTH: f64 = 2.5;

/// Centred on the origin, with a root-mean-square radius of 1.
#[inline(always)]
pub fn of(Boundary { path, step }: &Boundary) -> Vec<Point> {
    let (samples, rough_length) = (resampled(path, SAMPLES), length(path));
    let step = step / rough_length * SAMPLES as f64;
    let jaggedness = rough_length / length(&smoothed(&samples, PROBE_STEPS * step)) - 1.0;
    let clean = smoothed(&samples, step * (PIXEL_STEPS + JAGGED_STEPS * jaggedness));
    let mut ring = resampled(&smoothed(&resampled(&clean, SAMPLES), COMMON_WIDTH), VERTICES);

    let centre = centroid(&ring);
    let spread = ring.iter().map(|point| (point - centre).norm_sqr()).sum::<f64>();
    let radius = (spread / VERTICES as f64).sqrt();
    ring.iter_mut().for_each(|point| *point = (*point - centre) / radius);
    ring
}

fn resampled(path: &[Point], count: usize) -> Vec<Point> {
    let spacing = length(path) / count as f64;
    let (mut samples, mut passed) = (Vec::with_capacity(count), 0.0);
    for (from, to) in sides(path) {
        let side = magnitude(to - from);
        while samples.len() < count && samples.len() as f64 * spacing < passed + side {
            samples.push(from + (to - from) * ((samples.len() as f64 * spacing - passed) / side));
        }
        passed += side;
    }
    samples
}

/// A circular Gaussian filter, cut where its weights no longer matter.
#[inline(always)]
fn smoothed(samples: &[Point], width: f64) -> Vec<Point> {
    let width = width.min(WIDEST);
    let reach = (6.0 * width) as usize + 1;
    let wrapped = [&samples[SAMPLES - reach..], samples, &samples[..reach]].concat();
    let (mut sums, mut total) = (vec![Point::ZERO; SAMPLES], 0.0);
    for (shift, shifted) in wrapped.windows(SAMPLES).enumerate() {
        let weight = (-0.5 * ((shift as f64 - reach as f64) / width).powi(2)).exp();
        total += weight;
        for (sum, sample) in sums.iter_mut().zip(shifted) {
            *sum += sample * weight;
        }
    }
    sums.iter_mut().for_each(|sum| *sum /= total);
    sums
}
