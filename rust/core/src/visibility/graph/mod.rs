//! Measures that need the links themselves, not just their number.

mod adjacency;
mod clustering;
mod collinear;
mod corners;
mod multiplex;
mod neighbor_degree;
mod shared;

pub use adjacency::{Adjacency, adjacency};
pub use clustering::clustering_map;
pub use multiplex::{Multiplex, multiplex};
pub use neighbor_degree::neighbor_degree_map;

use super::Plane;

/// The most links of a graph that is held whole. Twice this must fit an `i32`.
const MOST_HELD_LINKS: u64 = 500_000_000;

/// The most links of a graph that is visited a strip at a time.
fn most_visited_links(plane: &Plane) -> u64 {
    MOST_HELD_LINKS.max(256 * plane.pixels() as u64)
}
