//! The mean degree of each node's neighbours.

use super::most_visited_links;
use super::shared::{Shared, add_to_pixels, finish_map};
use crate::visibility::degrees::limited_degrees;
use crate::visibility::scan::{ALL_LINKS, for_each_strip};
use crate::visibility::{Criterion, Direction, Plane};
use crate::{Job, Result, memory};

/// Fills `map`, which must hold zeros. A pixel without neighbours keeps its 0.
pub fn neighbor_degree_map(
    plane: &Plane,
    criterion: Criterion,
    map: &mut [f64],
    job: &Job,
) -> Result<()> {
    let (degrees, _) = limited_degrees(plane, criterion, most_visited_links(plane), job)?;
    let totals = u64::share(bytemuck::cast_slice_mut(map));
    for direction in Direction::ALL {
        for_each_strip(plane, criterion, direction, ALL_LINKS, job, &|strip, links| {
            let pixel = strip.pixel_of_slot();
            // Slots outside the image have no links, so what they read here is never used.
            let degree = |slot| degrees.get(pixel(slot)).map_or(0, |&degree| degree as u32);
            let degrees = memory::collect((0..strip.slots() as u32).map(degree))?;
            let mut sums = memory::zeroed::<u64>(strip.slots())?;
            for link in links {
                let (later, earlier) = (link.later as usize, link.earlier as usize);
                sums[later] += u64::from(degrees[earlier]);
                sums[earlier] += u64::from(degrees[later]);
            }
            add_to_pixels(strip, &sums, totals);
            Ok(())
        })?;
    }
    finish_map(map, &degrees, job, |total, degree| total / degree.max(1.0))
}
