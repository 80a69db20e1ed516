//! The whole graph, in compressed sparse rows.
//!
//! Degrees come first, so each row's place is known and nothing is allocated for a graph that is
//! too large. Strips then write their links straight into the rows, which are sorted last.

use std::sync::atomic::Ordering::Relaxed;

use super::MOST_HELD_LINKS;
use super::shared::Shared;
use crate::visibility::degrees::limited_degrees;
use crate::visibility::plane::{bands, bands_mut, ranges};
use crate::visibility::scan::{ALL_LINKS, for_each_strip};
use crate::visibility::{Criterion, Direction, Plane};
use crate::{Job, Result, memory, vectorized};

pub struct Adjacency {
    /// Where each pixel's neighbours start, and then their total.
    pub starts: Vec<i32>,
    /// In rising order for each pixel.
    pub neighbors: Vec<i32>,
}

impl Adjacency {
    /// The matrix's values: a 1 for each neighbour.
    pub fn ones(&self, job: &Job) -> Result<Vec<i32>> {
        let mut ones = memory::zeroed(self.neighbors.len())?;
        job.map(bands_mut(&mut ones), |(_, ones)| {
            ones.fill(1);
            Ok(())
        })?;
        Ok(ones)
    }

    pub fn row(&self, pixel: usize) -> &[i32] {
        &self.neighbors[self.starts[pixel] as usize..self.starts[pixel + 1] as usize]
    }
}

pub fn adjacency(plane: &Plane, criterion: Criterion, job: &Job) -> Result<Adjacency> {
    limited_adjacency(plane, criterion, MOST_HELD_LINKS, job)
}

pub(super) fn limited_adjacency(
    plane: &Plane,
    criterion: Criterion,
    most_links: u64,
    job: &Job,
) -> Result<Adjacency> {
    let (degrees, links) = limited_degrees(plane, criterion, most_links, job)?;
    let mut starts = memory::zeroed(plane.pixels() + 1)?;
    // Each start is first held one place late, and filling its row moves it on to the next start.
    write_starts(&degrees, &mut starts[1..], job)?;
    drop(degrees);
    let mut neighbors = memory::zeroed(2 * links as usize)?;
    let (cursors, cells) = (i32::share(&mut starts[1..]), i32::share(&mut neighbors));
    for direction in Direction::ALL {
        for_each_strip(plane, criterion, direction, ALL_LINKS, job, &|strip, links| {
            let pixel = strip.pixel_of_slot();
            let append = |row: usize, neighbor: usize| {
                let place = i32::update(&cursors[row], |place| place + 1);
                cells[place as usize].store(neighbor as i32, Relaxed);
            };
            for link in links {
                let (later, earlier) = (pixel(link.later), pixel(link.earlier));
                append(later, earlier);
                append(earlier, later);
            }
            Ok(())
        })?;
    }
    sort_rows(&starts, &mut neighbors, job)?;
    Ok(Adjacency { starts, neighbors })
}

fn write_starts(degrees: &[i32], starts: &mut [i32], job: &Job) -> Result<()> {
    let mut firsts = job.map(bands(degrees.len()), |band| Ok(degrees[band].iter().sum::<i32>()))?;
    firsts.iter_mut().fold(0, |first, sum| first + std::mem::replace(sum, first));
    job.map(bands_mut(starts).zip(firsts), |((band, starts), mut next)| {
        for (start, degree) in starts.iter_mut().zip(&degrees[band]) {
            *start = next;
            next += degree;
        }
        Ok(())
    })?;
    Ok(())
}

fn sort_rows(starts: &[i32], mut neighbors: &mut [i32], job: &Job) -> Result<()> {
    let parts = ranges(starts.len() - 1, 1 << 10).map(|rows| {
        let starts = &starts[rows.start..=rows.end];
        let size = (starts[rows.len()] - starts[0]) as usize;
        (starts, neighbors.split_off_mut(..size).expect("the rows fill the buffer"))
    });
    job.map(parts, |(starts, part)| {
        vectorized!(simd => for bounds in starts.windows(2) {
            let (start, len) = ((bounds[0] - starts[0]) as usize, (bounds[1] - bounds[0]) as usize);
            match len {
                0..=16 if part.len() - start >= 16 => rank_sort::<_, 1>(simd, &mut part[start..], len),
                0..=32 if part.len() - start >= 32 => rank_sort::<_, 2>(simd, &mut part[start..], len),
                0..=64 if part.len() - start >= 64 => rank_sort::<_, 4>(simd, &mut part[start..], len),
                _ => part[start..start + len].sort_unstable(),
            }
        });
        Ok(())
    })?;
    Ok(())
}

/// Sorts the first `len` numbers, which are distinct, by counting how many are below each.
#[inline(always)]
fn rank_sort<S: fearless_simd::Simd, const VECTORS: usize>(
    simd: S,
    numbers: &mut [i32],
    len: usize,
) {
    use fearless_simd::{i32x16, prelude::*};

    let mut values = [i32x16::splat(simd, 0); VECTORS];
    let mut ranks = values;
    for (vector, numbers) in values.iter_mut().zip(numbers.as_chunks::<16>().0) {
        *vector = i32x16::load_array_ref(simd, numbers);
    }
    for &number in &numbers[..len] {
        for (rank, vector) in ranks.iter_mut().zip(values) {
            *rank -= vector.simd_gt(number).to_vector();
        }
    }
    for index in 0..len {
        numbers[ranks[index / 16][index % 16] as usize] = values[index / 16][index % 16];
    }
}
