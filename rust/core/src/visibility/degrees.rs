//! Degree maps and their histograms.

use super::plane::{Plane, band_height, bands};
use super::{Criterion, scan};
use crate::{Error, Job, Result, memory, vectorized};

/// Writes each pixel's degree; a hole's is 0.
pub fn degree_map(
    plane: &Plane,
    criterion: Criterion,
    degrees: &mut [i32],
    job: &Job,
) -> Result<()> {
    count_adjacent(plane, degrees, job)?;
    scan::add_distant_degrees(plane, criterion, None, degrees, job)
}

/// The degrees of a graph that is to be listed, and its number of links.
/// Counting stops with an error soon after `most_links`.
pub(super) fn limited_degrees(
    plane: &Plane,
    criterion: Criterion,
    most_links: u64,
    job: &Job,
) -> Result<(Vec<i32>, u64)> {
    let mut degrees = memory::zeroed(plane.pixels())?;
    count_adjacent(plane, &mut degrees, job)?;
    scan::add_distant_degrees(plane, criterion, Some(most_links), &mut degrees, job)?;
    let sums = job.map(bands(degrees.len()), |band| {
        Ok(degrees[band].iter().map(|&degree| degree as u64).sum::<u64>())
    })?;
    let links = sums.iter().sum::<u64>() / 2;
    if links > most_links { Err(too_many_links(most_links)) } else { Ok((degrees, links)) }
}

pub(super) fn too_many_links(most_links: u64) -> Error {
    Error::Invalid(format!(
        "the graph has more than the limit of {most_links} links; \
         use a smaller image or the horizontal criterion"
    ))
}

/// Writes the number of nodes among each node's eight neighbours.
fn count_adjacent(plane: &Plane, degrees: &mut [i32], job: &Job) -> Result<()> {
    let (height, width) = (plane.height, plane.width);
    let rows = band_height(width);
    job.map(degrees.chunks_mut(rows * width).enumerate(), |(band, degrees)| {
        // Nodes in each column of three rows, with an empty column on either side.
        let mut columns = memory::zeroed::<u8>(if plane.present.is_some() { width + 2 } else { 0 })?;
        vectorized!(_ => for (row, degrees) in (band * rows..).zip(degrees.chunks_mut(width)) {
            let around = row.saturating_sub(1)..height.min(row + 2);
            let Some(present) = &plane.present else {
                let tall = around.len() as i32;
                degrees.fill(3 * tall - 1);
                degrees[0] -= tall;
                degrees[width - 1] -= tall;
                continue;
            };
            columns.fill(0);
            for nodes in present[around.start * width..around.end * width].chunks(width) {
                for (column, node) in columns[1..].iter_mut().zip(nodes) {
                    *column += node;
                }
            }
            let nodes = &present[row * width..][..width];
            let (left, middle, right) = (&columns[..width], &columns[1..=width], &columns[2..width + 2]);
            for (x, degree) in degrees[..width].iter_mut().enumerate() {
                let others = (left[x] + middle[x] + right[x]).wrapping_sub(1);
                *degree = i32::from(others & nodes[x].wrapping_neg());
            }
        });
        Ok(())
    })?;
    Ok(())
}

/// Writes the share of nodes with each degree below `shares.len()`; zeros if there are no nodes.
pub fn degree_distribution(
    plane: &Plane,
    criterion: Criterion,
    shares: &mut [f64],
    job: &Job,
) -> Result<()> {
    let mut degrees = memory::zeroed(plane.pixels())?;
    degree_map(plane, criterion, &mut degrees, job)?;
    // No degree reaches this, so a huge cut-off costs nothing.
    let bins = shares.len().min(3 * (plane.height + plane.width));
    let size = (1 << 15).max(16 * bins);
    let parts = job.map(super::plane::ranges(degrees.len(), size), |band| {
        // Interleaved tables keep equal neighbours from waiting on one counter.
        let mut counts = memory::zeroed::<[u32; 4]>(bins + 1)?;
        let (fours, rest) = degrees[band.clone()].as_chunks::<4>();
        let mut count = |degrees: &[i32]| {
            for (table, &degree) in degrees.iter().enumerate() {
                counts[(degree as usize).min(bins)][table] += 1;
            }
        };
        fours.iter().for_each(|four| count(four));
        count(rest);
        let nodes = plane.present.as_ref().map_or(band.len(), |present| {
            present[band.clone()].iter().map(|&node| u32::from(node)).sum::<u32>() as usize
        });
        Ok((counts, nodes))
    })?;
    let nodes: usize = parts.iter().map(|(_, nodes)| nodes).sum();
    shares.fill(0.0);
    for (degree, share) in shares[..bins].iter_mut().enumerate() {
        let pixels: u32 = parts.iter().flat_map(|(counts, _)| counts[degree]).sum();
        let holes = if degree == 0 { plane.pixels() - nodes } else { 0 };
        *share = (pixels as usize - holes) as f64 / nodes.max(1) as f64;
    }
    Ok(())
}
