//! The mean degree of each node's neighbours.

use super::most_visited_links;
use super::shared::{Shared, add_to_pixels, finish_map};
use crate::visibility::degrees::limited_degrees;
use crate::visibility::plane::band_height;
use crate::visibility::scan::{DISTANT_LINKS, for_each_strip};
use crate::visibility::{Criterion, Direction, Plane};
use crate::{Job, Result, memory, vectorized};

/// Writes each pixel's value; that of one without neighbours is 0.
pub fn neighbor_degree_map(
    plane: &Plane,
    criterion: Criterion,
    map: &mut [f64],
    job: &Job,
) -> Result<()> {
    let (degrees, _) = limited_degrees(plane, criterion, most_visited_links(plane), job)?;
    sum_adjacent(&degrees, plane.width, bytemuck::cast_slice_mut(map), job)?;
    let totals = u64::share(bytemuck::cast_slice_mut(map));
    for direction in Direction::ALL {
        for_each_strip(plane, criterion, direction, DISTANT_LINKS, job, &|strip, links| {
            // Copies in the strip's order are kinder to the cache.
            let mut weights = memory::zeroed::<u32>(strip.slots())?;
            let mut sums = memory::zeroed::<u64>(strip.slots())?;
            strip.for_each_slot(&degrees, |slot, &degree| weights[slot] = degree as u32);
            job.for_each(links, |link| {
                let (later, earlier) = (link.later as usize, link.earlier as usize);
                sums[later] += u64::from(weights[earlier]);
                sums[earlier] += u64::from(weights[later]);
            })?;
            add_to_pixels(strip, &sums, totals);
            Ok(())
        })?;
    }
    finish_map(map, &degrees, job, |total, degree| if degree > 0.0 { total / degree } else { 0.0 })
}

/// Writes the sum of the degrees around each pixel, to which holes add nothing.
fn sum_adjacent(degrees: &[i32], width: usize, totals: &mut [u64], job: &Job) -> Result<()> {
    let rows = band_height(width);
    job.map(totals.chunks_mut(rows * width).enumerate(), |(band, totals)| {
        let mut columns = memory::zeroed::<u64>(width + 2)?;
        vectorized!(_ => for (row, totals) in (band * rows..).zip(totals.chunks_mut(width)) {
            columns.fill(0);
            let around = row.saturating_sub(1) * width..degrees.len().min((row + 2) * width);
            for degrees in degrees[around].chunks(width) {
                columns[1..].iter_mut().zip(degrees).for_each(|(sum, &degree)| *sum += degree as u64);
            }
            let own = totals.iter_mut().zip(&degrees[row * width..]);
            for ((total, &own), three) in own.zip(columns.windows(3)) {
                *total = three[0] + three[1] + three[2] - own as u64;
            }
        });
        Ok(())
    })?;
    Ok(())
}
