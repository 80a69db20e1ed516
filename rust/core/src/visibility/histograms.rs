//! Several histograms of every channel of many images, in one parallel call.

use super::{Criterion, Direction, Image, MOTIF_CODES, PATCH_CODES, Plane};
use super::{degree_distribution, motif_profile, patch_profile};
use crate::{Job, Result, ensure, memory};

#[derive(Clone, Copy)]
pub enum Histogram {
    Degrees { bins: usize },
    Patches { stride: usize },
    Motifs,
}

impl Histogram {
    pub fn bins(self) -> usize {
        match self {
            Self::Degrees { bins } => bins,
            Self::Patches { .. } => PATCH_CODES,
            Self::Motifs => Direction::ALL.len() * MOTIF_CODES,
        }
    }

    pub fn write(
        self,
        plane: &Plane,
        criterion: Criterion,
        shares: &mut [f64],
        job: &Job,
    ) -> Result<()> {
        match self {
            Self::Degrees { .. } => degree_distribution(plane, criterion, shares, job),
            Self::Patches { stride } => patch_profile(plane, criterion, stride, shares, job),
            Self::Motifs => motif_profile(plane, criterion, shares, job),
        }
    }
}

/// The shares of one image, as (channel, bins of each block in turn).
pub fn image_histograms(
    image: &Image,
    blocks: &[(Histogram, Criterion)],
    shares: &mut [f64],
    job: &Job,
) -> Result<()> {
    image.for_each_channel(shares, job, |plane, mut rest| {
        for &(histogram, criterion) in blocks {
            let shares;
            (shares, rest) = rest.split_at_mut(histogram.bins());
            histogram.write(plane, criterion, shares, job)?;
        }
        Ok(())
    })
}

/// The shares of images with equal numbers of channels, one after another.
pub fn batch_histograms(
    images: &[Image],
    blocks: &[(Histogram, Criterion)],
    job: &Job,
) -> Result<Vec<f64>> {
    let channels = images.first().map_or(0, |image| image.shape().2);
    for (index, image) in images.iter().enumerate() {
        let found = image.shape().2;
        ensure!(
            found == channels,
            "item {index}: image has {found} channels, but item 0 has {channels}"
        );
    }
    let size = channels.saturating_mul(blocks.iter().map(|(histogram, _)| histogram.bins()).sum());
    let mut shares = memory::zeroed(size.saturating_mul(images.len()))?;
    job.map(
        images.iter().zip(shares.chunks_mut(size.max(1))).enumerate(),
        |(index, (image, shares))| {
            image_histograms(image, blocks, shares, job).map_err(|error| error.in_item(index))
        },
    )?;
    Ok(shares)
}
