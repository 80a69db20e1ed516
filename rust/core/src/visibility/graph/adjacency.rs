//! The whole graph, in compressed sparse rows.
//!
//! Degrees come first, so each row's place is known and nothing is allocated for a graph that is
//! too large. Strips then write their distant links straight into the rows. A last pass adds each
//! pixel's adjacent neighbours and sorts its row.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{i32x16, prelude::*};

use super::MOST_HELD_LINKS;
use super::shared::Shared;
use crate::visibility::degrees::limited_degrees;
use crate::visibility::plane::{bands, bands_mut, ranges};
use crate::visibility::scan::{DISTANT_LINKS, for_each_strip};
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
    write_starts(&degrees, &mut starts[..plane.pixels()], job)?;
    starts[plane.pixels()] = 2 * links as i32;
    let mut cursors = degrees;
    cursors.copy_from_slice(&starts[..plane.pixels()]);
    let mut neighbors = memory::zeroed(2 * links as usize)?;
    let (cursors, cells) = (i32::share(&mut cursors), i32::share(&mut neighbors));
    for direction in Direction::ALL {
        for_each_strip(plane, criterion, direction, DISTANT_LINKS, job, &|strip, links| {
            let pixel = strip.pixel_of_slot();
            let append = |row: usize, neighbor: usize| {
                let place = i32::update(&cursors[row], |place| place + 1);
                cells[place as usize].store(neighbor as i32, Relaxed);
            };
            job.for_each(links, |link| {
                let (later, earlier) = (pixel(link.later), pixel(link.earlier));
                append(later, earlier);
                append(earlier, later);
            })
        })?;
    }
    finish_rows(plane, &starts, &mut neighbors, job)?;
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

fn finish_rows(plane: &Plane, starts: &[i32], mut neighbors: &mut [i32], job: &Job) -> Result<()> {
    let (height, width) = (plane.height, plane.width);
    let parts = ranges(plane.pixels(), 1 << 10).map(|pixels| {
        let size = (starts[pixels.end] - starts[pixels.start]) as usize;
        (pixels, neighbors.split_off_mut(..size).expect("the rows fill the buffer"))
    });
    job.map(parts, |(pixels, mut rest)| {
        vectorized!(simd => {
            let (mut row, mut column) = (pixels.start / width, pixels.start % width);
            let mut scratch = [0; RANKED + 16];
            for pixel in pixels {
                let len = (starts[pixel + 1] - starts[pixel]) as usize;
                let (mut adjacent, mut count) = ([0; 9], 0);
                for (down, right) in AROUND {
                    let (y, x) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                    adjacent[count] = y.wrapping_mul(width).wrapping_add(x) as i32;
                    count += usize::from(y < height && x < width && plane.is_node(y * width + x));
                }
                if len > RANKED {
                    job.check()?;
                }
                if len > 0 {
                    finish_row(simd, rest, len, &adjacent[..count], &mut scratch);
                }
                rest = &mut rest[len..];
                (row, column) = if column + 1 == width { (row + 1, 0) } else { (row, column + 1) };
            }
            Ok(())
        })
    })?;
    Ok(())
}

const AROUND: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Rows up to this long are sorted fastest by counting, a vector at a time, what is below each entry.
const RANKED: usize = 256;

/// Sorts the first `len` of `rest`, of which the last are yet to be filled with `adjacent`.
#[inline(always)]
fn finish_row<S: Simd>(
    simd: S,
    rest: &mut [i32],
    len: usize,
    adjacent: &[i32],
    scratch: &mut [i32; RANKED + 16],
) {
    let distant = len - adjacent.len();
    if len > RANKED {
        rest[distant..len].copy_from_slice(adjacent);
        return rest[..len].sort_unstable();
    }
    match rest.first_chunk::<16>() {
        Some(sixteen) if distant <= 16 => scratch[..16].copy_from_slice(sixteen),
        _ => scratch[..distant].copy_from_slice(&rest[..distant]),
    }
    match <&[i32; 8]>::try_from(adjacent) {
        Ok(eight) => scratch[distant..distant + 8].copy_from_slice(eight),
        Err(_) => scratch[distant..len].copy_from_slice(adjacent),
    }
    for first in (0..len).step_by(16) {
        let values = i32x16::from_slice(simd, &scratch[first..first + 16]);
        let mut ranks = i32x16::splat(simd, 0);
        for &other in &scratch[..len] {
            ranks -= values.simd_gt(other).to_vector();
        }
        for (&rank, &value) in ranks.iter().zip(&scratch[first..len]) {
            rest[rank as usize] = value;
        }
    }
}
