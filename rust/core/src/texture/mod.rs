//! The texture descriptor: statistics of a weighted visibility graph at several scales.
//!
//! Each channel is blurred and measured at a few steps ([`measures`]). The features are the
//! measures' means, and above all their correlations: with each other, across scales
//! and across channels ([`columns`]).

mod columns;
mod layers;
mod measures;
mod products;

use columns::Column;
use layers::{Layers, Tones};
use products::{NODES, View};

use crate::visibility::Image;
use crate::{Job, Result, ensure, memory};

/// A tile's margin grows with the step.
const LONGEST_STEP: usize = 32;

pub struct Descriptor {
    views: Vec<View>,
    channels: usize,
    columns: Vec<Column>,
    /// The pairs of maps whose products the columns need, sorted.
    pairs: Vec<[usize; 2]>,
    /// For each product that the columns ask for, in the order of asking, its place in `pairs`.
    asked: Vec<usize>,
}

impl Descriptor {
    pub fn new(steps: Vec<usize>, oriented: bool, channels: usize) -> Result<Self> {
        let allowed = |step: &usize| step.is_power_of_two() && *step <= LONGEST_STEP;
        ensure!(
            !steps.is_empty() && steps.iter().all(allowed) && steps.is_sorted_by(|a, b| a < b),
            "steps must be increasing powers of two from 1 to {LONGEST_STEP}, got {steps:?}"
        );
        let columns = columns::columns(&steps, oriented, channels > 1);
        let mut asked = vec![[NODES, NODES]];
        for column in &columns {
            column.of_maps(|a, b| {
                asked.push([a, b]);
                0.0
            });
        }
        let mut pairs = asked.clone();
        pairs.sort_unstable();
        pairs.dedup();
        let asked =
            asked[1..].iter().map(|pair| pairs.partition_point(|other| other < pair)).collect();
        Ok(Self { views: columns::views(&steps, channels > 1), channels, columns, pairs, asked })
    }

    /// The names of one channel's features.
    pub fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name()).collect()
    }

    /// The features of a batch, as (image, channel, column). A region without nodes gets zeros.
    pub fn describe(&self, images: &[Image], job: &Job) -> Result<Vec<f64>> {
        let size = self.channels.saturating_mul(self.columns.len());
        let mut features = memory::zeroed(size.saturating_mul(images.len()))?;
        job.map(
            images.iter().zip(features.chunks_mut(size.max(1))).enumerate(),
            |(index, (image, row))| {
                self.describe_image(image, row, job).map_err(|error| error.in_item(index))
            },
        )?;
        Ok(features)
    }

    fn describe_image(&self, image: &Image, row: &mut [f64], job: &Job) -> Result<()> {
        let channels = image.shape().2;
        ensure!(channels == self.channels, "image has {channels} channels, not {}", self.channels);
        let planes = job.map(0..channels, |channel| image.plane(channel, job))?;
        job.map(row.chunks_mut(self.columns.len()).enumerate(), |(channel, features)| {
            let next = (channel + 1) % channels;
            let pair = [&planes[channel], &planes[next]];
            if let Some(layers) = Layers::survey(&pair[..channels.min(2)], job)? {
                let sums = products::sums(&layers, &self.views, &self.pairs, job)?;
                self.write(&sums, &layers.tones(image, [channel, next]), features);
            }
            Ok(())
        })?;
        Ok(())
    }

    fn write(&self, sums: &[f64], tones: &Tones, features: &mut [f64]) {
        let per_node = 1.0 / sums[0];
        let mut means = self.asked.iter().map(|&pair| sums[pair] * per_node);
        for (feature, column) in features.iter_mut().zip(&self.columns) {
            let of_maps = column.of_maps(|_, _| means.next().unwrap_or_default());
            *feature = of_maps.unwrap_or_else(|| column.of_tones(tones));
        }
    }
}
