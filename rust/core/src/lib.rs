//! The algorithms of sightwalk, free of Python.
//!
//! Every long function takes a [`Job`], which spreads its work over threads and says when to stop.

pub mod contour;
pub mod cushion;
mod error;
pub mod memory;
pub mod simd;
pub mod svm;
pub mod texture;
pub mod threads;
pub mod visibility;

pub use error::{Error, Result};
pub use threads::Job;
