//! Array conversions for the shape descriptors.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sightwalk_core::contour::angles::Angles;
use sightwalk_core::contour::shape;

use crate::contour::Contour;
use crate::gateway;

/// Roughly what one outline costs.
const NS_A_SHAPE: u64 = 700_000;
const NS_AN_ANGLE: u64 = 25;

#[pyfunction]
fn contour_boundary<'py>(
    py: Python<'py>,
    contour: Contour,
    restored: bool,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let points = contour.points()?;
    let path = gateway::run(py, 1, NS_A_SHAPE, |job| shape::boundary(points, restored, job))?;
    Ok(path.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn shape_features<'py>(
    py: Python<'py>,
    contours: Vec<Contour>,
    n_jobs: i64,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let batch = contours.iter().map(Contour::points).collect::<PyResult<Vec<_>>>()?;
    // The first outline does not count: alone, it is never split between threads.
    let estimate = NS_A_SHAPE * batch.len().saturating_sub(1) as u64;
    Ok(gateway::run(py, n_jobs, estimate, |job| shape::describe_each(&batch, job))?
        .into_pyarray(py))
}

#[pyfunction]
fn contour_angles<'py>(
    py: Python<'py>,
    contour: Contour,
    n_jobs: i64,
) -> PyResult<(Bound<'py, PyArray1<u64>>, [f64; 3])> {
    let points = contour.points()?;
    let estimate = (points.count() as u64).saturating_pow(2).saturating_mul(NS_AN_ANGLE);
    let angles = gateway::run(py, n_jobs, estimate, |job| Angles::of(points, job))?;
    Ok((angles.counts.into_pyarray(py), angles.weights))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(contour_angles, module)?)?;
    module.add_function(wrap_pyfunction!(contour_boundary, module)?)?;
    module.add_function(wrap_pyfunction!(shape_features, module)?)
}
