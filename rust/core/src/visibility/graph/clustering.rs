//! The local clustering coefficient, without ever holding the whole graph.

use super::corners::Corners;
use super::shared::{Shared, add_to_pixels, finish_map};
use super::{collinear, most_visited_links};
use crate::visibility::degrees::limited_degrees;
use crate::visibility::scan::{ALL_LINKS, for_each_strip};
use crate::visibility::{Criterion, Direction, Plane};
use crate::{Job, Result};

/// Fills `map`, which must hold zeros. A pixel with fewer than two neighbours keeps its 0.
pub fn clustering_map(
    plane: &Plane,
    criterion: Criterion,
    map: &mut [f64],
    job: &Job,
) -> Result<()> {
    let (degrees, _) = limited_degrees(plane, criterion, most_visited_links(plane), job)?;
    let triangles = bytemuck::cast_slice_mut(map);
    let mut corners = Corners::new(plane)?;
    for direction in Direction::ALL {
        let (totals, record) = (u64::share(triangles), corners.recorder(direction, job));
        for_each_strip(plane, criterion, direction, ALL_LINKS, job, &|strip, links| {
            add_to_pixels(strip, &collinear::triangles(strip.slots(), links, job)?, totals);
            record(strip, links)
        })?;
    }
    corners.count(criterion, triangles, job)?;
    finish_map(map, &degrees, job, |triangles, degree| {
        triangles / (degree * (degree - 1.0) / 2.0).max(1.0)
    })
}
