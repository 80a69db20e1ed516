//! Image visibility graphs: pixels on one row, column or diagonal are linked if they see each other.
//!
//! An [`Image`] yields a [`Plane`] for each channel, and every measure is a function of a plane.

mod chord;
mod degrees;
mod graph;
mod histograms;
mod image;
mod lines;
mod motifs;
mod patch_counts;
mod patches;
pub(crate) mod plane;
mod sample;
mod scan;
mod windows;

pub use degrees::{degree_distribution, degree_map};
pub use graph::{Adjacency, Multiplex, adjacency, clustering_map, multiplex, neighbor_degree_map};
pub use histograms::{Histogram, batch_histograms, image_histograms};
pub use image::{Image, Pixels};
pub use lines::Direction;
pub use motifs::{MOTIF_CODES, motif_profile};
pub use patch_counts::{PatchCounts, patch_counts};
pub use patches::{PATCH_CODES, patch_codes, patch_profile};
pub use plane::{Plane, Values};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Criterion {
    /// Every pixel between lies below the chord.
    Natural,
    /// Every pixel between lies below both ends.
    Horizontal,
}
