//! The multiplex measures that need the links of all layers at once.
//!
//! The layers are merged into one graph in which each link carries the set of layers that have it.
//! One pass over that graph's triangles then serves every pair of layers.

use std::ops::Range;

use super::MOST_HELD_LINKS;
use super::adjacency::{Adjacency, limited_adjacency};
use crate::visibility::plane::ranges;
use crate::visibility::{Criterion, Image};
use crate::{Job, Result, ensure, memory};

pub struct Multiplex {
    /// The number of pairs that are linked in some layer.
    pub linked_pairs: u64,
    /// For each pixel, of its pairs of neighbours within a layer, the share that another links.
    pub clustering: Vec<f64>,
}

/// Pixels in each [`Part`].
const PART: usize = 1 << 10;

/// Consecutive rows of the merged graph.
struct Part {
    starts: Vec<usize>,
    neighbors: Vec<u32>,
    /// A bit a layer, in as many words a link as that takes.
    layers: Vec<u64>,
    /// The pairs of neighbours within a layer, summed over the layers.
    pairs: Vec<u64>,
}

pub fn multiplex(image: &Image, criterion: Criterion, job: &Job) -> Result<Multiplex> {
    let (height, width, channels) = image.shape();
    ensure!(channels >= 2, "a multiplex graph needs at least 2 channels, got {channels}");
    let most_links = MOST_HELD_LINKS / channels as u64;
    let layers = job.map(0..channels, |channel| {
        limited_adjacency(&image.plane(channel, job)?, criterion, most_links, job)
    })?;
    let parts = job.map(ranges(height * width, PART), |pixels| merge(&layers, pixels, job))?;
    drop(layers);

    let mut clustering = memory::zeroed(height * width)?;
    let share = clustering.len().div_ceil(4 * job.threads());
    job.map(clustering.chunks_mut(share).enumerate(), |(task, clustering)| {
        let mut marks = memory::zeroed(height * width)?;
        for (pixel, value) in (task * share..).zip(clustering) {
            job.check()?;
            let closed = closed_pairs(&parts, channels.div_ceil(64), pixel, &mut marks, job)?;
            let pairs = parts[pixel / PART].pairs[pixel % PART];
            *value = closed as f64 / (pairs.max(1) as f64 * (channels - 1) as f64);
        }
        Ok(())
    })?;
    let linked_pairs = parts.iter().map(|part| part.neighbors.len() as u64).sum::<u64>() / 2;
    Ok(Multiplex { linked_pairs, clustering })
}

fn merge(layers: &[Adjacency], pixels: Range<usize>, job: &Job) -> Result<Part> {
    let words = layers.len().div_ceil(64);
    let mut part = Part { starts: vec![0], neighbors: vec![], layers: vec![], pairs: vec![] };
    let mut links: Vec<u64> = Vec::new();
    for pixel in pixels {
        job.check()?;
        links.clear();
        let mut pairs = 0;
        for (layer, graph) in (0..).zip(layers) {
            let row = graph.row(pixel);
            memory::reserve(&mut links, row.len())?;
            links.extend(row.iter().map(|&neighbor| (neighbor as u64) << 32 | layer));
            pairs += (row.len() * row.len().saturating_sub(1) / 2) as u64;
        }
        links.sort_unstable();
        memory::reserve(&mut part.neighbors, links.len())?;
        memory::reserve(&mut part.layers, links.len() * words)?;
        for same in links.chunk_by(|a, b| a >> 32 == b >> 32) {
            let set = part.layers.len();
            part.neighbors.push((same[0] >> 32) as u32);
            part.layers.resize(set + words, 0);
            for layer in same.iter().map(|&link| link as u32 as usize) {
                part.layers[set + layer / 64] |= 1 << (layer % 64);
            }
        }
        part.starts.push(part.neighbors.len());
        part.pairs.push(pairs);
    }
    Ok(part)
}

/// Counts, over the pixel's pairs of neighbours in each layer, the other layers that link them.
/// `marks` is all zeros before and after.
fn closed_pairs(
    parts: &[Part],
    words: usize,
    pixel: usize,
    marks: &mut [u32],
    job: &Job,
) -> Result<u64> {
    let row = |pixel: usize| {
        let part = &parts[pixel / PART];
        let (start, end) = (part.starts[pixel % PART], part.starts[pixel % PART + 1]);
        (&part.neighbors[start..end], &part.layers[start * words..end * words])
    };
    let (neighbors, sets) = row(pixel);
    let mut closed = 0;
    // Only earlier neighbours are marked yet, so each pair is met once.
    for (mark, (&second, second_set)) in (1..).zip(neighbors.iter().zip(sets.chunks(words))) {
        if mark % 256 == 0 {
            job.check()?;
        }
        let (others, closing_sets) = row(second as usize);
        for (index, &first) in others.iter().take_while(|&&first| first < second).enumerate() {
            let Some(place) = (marks[first as usize] as usize).checked_sub(1) else { continue };
            let (mut both, mut closing, mut all) = (0, 0, 0);
            for (word, second_layers) in second_set.iter().enumerate() {
                let shared = sets[place * words + word] & second_layers;
                let linking = closing_sets[index * words + word];
                both += u64::from(shared.count_ones());
                closing += u64::from(linking.count_ones());
                all += u64::from((shared & linking).count_ones());
            }
            closed += both * closing - all;
        }
        marks[second as usize] = mark;
    }
    neighbors.iter().for_each(|&neighbor| marks[neighbor as usize] = 0);
    Ok(closed)
}
