//! The layers that describe a channel: itself, the next channel, and their difference.
//!
//! Each is centred and divided by its spread, the mean absolute deviation, so that neither the
//! pixel type nor the exposure matters.

use std::ops::Range;

use num_traits::AsPrimitive;

use crate::visibility::plane::{bands, ranges, with_values};
use crate::visibility::{Image, Plane};
use crate::{Job, Result, vectorized};

/// Scales every value, so that no sum over an image can overflow.
const HEADROOM: f64 = 1.0 / (1_u64 << 34) as f64;
/// A difference of channels this much fainter than they are is rounding, not texture.
const FAINTEST_DIFFERENCE: f64 = 1e-3;
/// Pixels read at a time.
const RUN: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Own,
    Next,
    Difference,
}

pub struct Tones {
    /// The brightness of the channel and the next; the spread is added so that signed data have one.
    pub levels: [f64; 2],
    pub spreads: [f64; 3],
}

pub struct Layers<'a> {
    /// The channel, then the next one unless the image is grey.
    planes: &'a [&'a Plane<'a>],
    /// A node's values. Subtracting them first leaves a constant channel exactly 0.
    origins: [f64; 2],
    /// That node's row and column.
    origin_at: (usize, usize),
    means: [f64; 2],
    spreads: [f64; 3],
}

impl<'a> Layers<'a> {
    /// Measures the pixels that are nodes of every plane; `None` if there are none.
    pub fn survey(planes: &'a [&'a Plane<'a>], job: &Job) -> Result<Option<Self>> {
        let is_node = |&pixel: &usize| planes.iter().all(|plane| plane.is_node(pixel));
        let Some(first) = (0..planes[0].pixels()).find(is_node) else {
            return Ok(None);
        };
        let origin_at = (first / planes[0].width, first % planes[0].width);
        let mut layers =
            Self { planes, origin_at, origins: [0.0; 2], means: [0.0; 2], spreads: [0.0; 3] };
        let mut values = EMPTY_RUNS;
        layers.read(first..first + 1, &mut values);
        layers.origins = [values[0][0], values[1][0]];
        let [own, next, _] = layers.averages(false, job)?;
        layers.means = [own, next];
        layers.spreads = layers.averages(true, job)?;
        Ok(Some(layers))
    }

    fn count(&self) -> usize {
        2 * self.planes.len() - 1
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.planes[0].height, self.planes[0].width)
    }

    /// Planes lose their offset, so levels need the `image` and the `channels` they came from.
    pub fn tones(&self, image: &Image, channels: [usize; 2]) -> Tones {
        let (row, column) = self.origin_at;
        let levels = [0, 1].map(|index| {
            let origin = image.value(row, column, channels[index]) * HEADROOM;
            (origin + self.means[index]).abs() + self.spreads[index]
        });
        Tones { levels, spreads: self.spreads }
    }

    /// Writes the standardised layers at `pixels`, NaN outside the region, each from its start in `out`.
    #[inline(always)]
    pub fn write(
        &self,
        pixels: Range<usize>,
        values: &mut Runs,
        out: &mut [f32],
        starts: [usize; 3],
    ) {
        let [own, next, difference] = self.spreads;
        let units = [own, next, difference + FAINTEST_DIFFERENCE * (own + next)];
        for run in ranges(pixels.len(), RUN) {
            self.read(pixels.start + run.start..pixels.start + run.end, values);
            for layer in 0..self.count() {
                let unit = if units[layer] > 0.0 { units[layer] } else { 1.0 };
                for (out, value) in out[starts[layer]..][run.clone()].iter_mut().zip(&values[layer])
                {
                    *out = (value / unit) as f32;
                }
            }
        }
    }

    /// Reads up to [`RUN`] pixels of each layer, less its mean so far; NaN outside the region.
    #[inline(always)]
    fn read(&self, pixels: Range<usize>, [own, next, difference]: &mut Runs) {
        for (index, (plane, out)) in self.planes.iter().zip([&mut *own, &mut *next]).enumerate() {
            let (origin, mean) = (self.origins[index], self.means[index]);
            with_values!(plane, values => {
                for (out, value) in out.iter_mut().zip(&values[pixels.clone()]) {
                    *out = AsPrimitive::<f64>::as_(*value) * HEADROOM - origin - mean;
                }
            });
            for present in self.planes.iter().filter_map(|plane| plane.present.as_deref()) {
                for (out, &node) in out.iter_mut().zip(&present[pixels.clone()]) {
                    *out = if node == 0 { f64::NAN } else { *out };
                }
            }
        }
        if self.planes.len() > 1 {
            for ((out, own), next) in difference[..pixels.len()].iter_mut().zip(own).zip(next) {
                *out = *own - *next;
            }
        }
    }

    /// Each layer's mean, or mean absolute value, over the nodes.
    fn averages(&self, absolute: bool, job: &Job) -> Result<[f64; 3]> {
        let parts = job.map(bands(self.planes[0].pixels()), |band| {
            // A sum for each place in a run vectorises, and rounds alike on every back end.
            let (mut values, mut sums, mut nodes) = (EMPTY_RUNS, EMPTY_RUNS, 0);
            vectorized!(_ => for run in ranges(band.len(), RUN) {
                self.read(band.start + run.start..band.start + run.end, &mut values);
                nodes += values[0][..run.len()].iter().filter(|value| !value.is_nan()).count();
                for (sums, values) in sums.iter_mut().zip(&values).take(self.count()) {
                    for (sum, &value) in sums.iter_mut().zip(&values[..run.len()]) {
                        let term = if absolute { value.abs() } else { value };
                        *sum += if term.is_nan() { 0.0 } else { term };
                    }
                }
            });
            Ok((sums.map(|sums| sums.iter().sum::<f64>()), nodes))
        })?;
        let nodes = parts.iter().map(|part| part.1).sum::<usize>() as f64;
        Ok([0, 1, 2].map(|layer| parts.iter().map(|part| part.0[layer]).sum::<f64>() / nodes))
    }
}

/// Room for one run of each layer.
pub type Runs = [[f64; RUN]; 3];
pub const EMPTY_RUNS: Runs = [[0.0; RUN]; 3];
