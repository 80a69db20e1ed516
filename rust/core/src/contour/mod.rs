//! Contour networks and the walks on them.

pub mod angles;
mod choices;
mod index;
mod lockstep;
mod network;
pub mod shape;
mod signature;
mod states;
mod vertices;
mod walker;

pub use network::{Criterion, Network, Outcome, Rule, Threshold, Walk};
pub use signature::Signature;
pub use vertices::Points;
