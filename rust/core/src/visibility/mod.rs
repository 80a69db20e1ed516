//! Image visibility graphs.
