//! Array conversions for `sightwalk.contour`.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sightwalk_core::contour::{Criterion, Network, Points, Rule, Signature, Threshold, Walk};
use sightwalk_core::{Job, Result, memory};

use crate::gateway::{self, exception};

/// Roughly what one point costs at one threshold.
const NS_A_POINT: u64 = 30;
/// Building a network costs about as much as this many thresholds.
const SETUP_THRESHOLDS: u64 = 4;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Fraction = (u32, u32);
/// The threshold, the memory, whether the criterion is the degree, and whether the rule is `max`.
type WalkOptions = (Fraction, usize, bool, bool);

/// Not an enum: PyO3 describes each variant that fails by running Python, which can swallow Ctrl-C.
#[derive(FromPyObject)]
pub struct Contour<'py>(Bound<'py, PyUntypedArray>);

impl Contour<'_> {
    pub fn points(&self) -> PyResult<Points<'_>> {
        match self.0.dtype().kind() {
            b'i' => self.pairs().map(Points::Integer),
            _ => self.pairs().map(Points::Float),
        }
    }

    fn pairs<T: Element>(&self) -> PyResult<&[[T; 2]]> {
        let array = self.0.cast::<PyArray2<T>>()?;
        if array.shape()[1] != 2 || !array.is_c_contiguous() || !array.is_aligned() {
            return Err(PyValueError::new_err(
                "points must be an aligned, C-contiguous (N, 2) array",
            ));
        }
        // SAFETY: as for images, the array outlives the slice and nobody may write to it meanwhile.
        Ok(unsafe { array.as_slice() }?.as_chunks().0)
    }
}

fn threshold((numerator, denominator): Fraction) -> PyResult<Threshold> {
    Threshold::new(numerator, denominator).map_err(exception)
}

fn thresholds(fractions: Vec<Fraction>) -> PyResult<Vec<Threshold>> {
    fractions.into_iter().map(threshold).collect()
}

fn walk((fraction, memory, by_degree, greatest): WalkOptions) -> PyResult<Walk> {
    let criterion = if by_degree { Criterion::Degree } else { Criterion::Weight };
    Ok(Walk { threshold: threshold(fraction)?, memory, rule: Rule { criterion, greatest } })
}

fn estimate_ns(points: usize, thresholds: usize) -> u64 {
    (points as u64 * NS_A_POINT).saturating_mul(SETUP_THRESHOLDS.saturating_add(thresholds as u64))
}

/// Builds a contour's network and runs `work`, which costs about as much as `thresholds` do.
fn on_network<T: Send>(
    py: Python<'_>,
    contour: &Contour,
    thresholds: usize,
    n_jobs: i64,
    work: impl FnOnce(Network, &Job) -> Result<T> + Send,
) -> PyResult<T> {
    let points = contour.points()?;
    let estimate = estimate_ns(points.count(), thresholds);
    gateway::run(py, n_jobs, estimate, |job| work(Network::new(points, job)?, job))
}

#[pyfunction]
fn contour_degrees<'py>(
    py: Python<'py>,
    contour: Contour,
    fractions: Vec<Fraction>,
    n_jobs: i64,
) -> PyResult<(Array<'py, i64>, usize)> {
    let thresholds = thresholds(fractions)?;
    let (degrees, vertices) =
        on_network(py, &contour, thresholds.len() / 4, n_jobs, |network, job| {
            Ok((network.degrees(&thresholds, job)?, network.vertex_count()))
        })?;
    Ok((degrees.into_pyarray(py), vertices))
}

#[pyfunction]
fn contour_adjacency<'py>(
    py: Python<'py>,
    contour: Contour,
    fraction: Fraction,
    n_jobs: i64,
) -> PyResult<(Array<'py, i32>, Array<'py, i32>)> {
    let threshold = threshold(fraction)?;
    let cost = contour.points()?.count() / 100;
    let (offsets, columns) =
        on_network(py, &contour, cost, n_jobs, |network, job| network.adjacency(threshold, job))?;
    Ok((offsets.into_pyarray(py), columns.into_pyarray(py)))
}

#[pyfunction]
fn contour_walks<'py>(
    py: Python<'py>,
    contour: Contour,
    options: WalkOptions,
    n_jobs: i64,
) -> PyResult<(Array<'py, i64>, Array<'py, i64>)> {
    let walk = walk(options)?;
    let (transients, periods) = on_network(py, &contour, walk.memory, n_jobs, |network, job| {
        let outcomes = network.walks(walk, job)?;
        let transients = memory::collect(outcomes.iter().map(|end| i64::from(end.transient)))?;
        Ok((transients, memory::collect(outcomes.iter().map(|end| i64::from(end.period)))?))
    })?;
    Ok((transients.into_pyarray(py), periods.into_pyarray(py)))
}

#[pyfunction]
fn contour_trajectory<'py>(
    py: Python<'py>,
    contour: Contour,
    options: WalkOptions,
    start: usize,
    n_jobs: i64,
) -> PyResult<(Array<'py, i64>, u32)> {
    let walk = walk(options)?;
    let (path, outcome) = on_network(py, &contour, walk.memory / 4, n_jobs, |network, job| {
        network.trajectory(walk, start, job)
    })?;
    Ok((path.into_pyarray(py), outcome.transient))
}

#[pyfunction]
fn dpsw_signature<'py>(
    py: Python<'py>,
    contour: Contour,
    fractions: Vec<Fraction>,
    max_memory: usize,
    bins: usize,
    n_jobs: i64,
) -> PyResult<Array<'py, f64>> {
    let (points, thresholds) = (contour.points()?, thresholds(fractions)?);
    let signature = Signature::new(&thresholds, max_memory, bins).map_err(exception)?;
    let estimate = estimate_ns(points.count(), thresholds.len() * max_memory.max(2) / 2);
    Ok(gateway::run(py, n_jobs, estimate, |job| signature.of(points, job))?.into_pyarray(py))
}

#[pyfunction]
fn dpsw_signatures<'py>(
    py: Python<'py>,
    contours: Vec<Contour>,
    fractions: Vec<Fraction>,
    max_memory: usize,
    bins: usize,
    n_jobs: i64,
) -> PyResult<Array<'py, f64>> {
    let batch = contours.iter().map(Contour::points).collect::<PyResult<Vec<_>>>()?;
    let thresholds = thresholds(fractions)?;
    let signature = Signature::new(&thresholds, max_memory, bins).map_err(exception)?;
    let points = batch.iter().map(|points| points.count()).sum();
    let estimate = estimate_ns(points, thresholds.len() * max_memory.max(2) / 2);
    Ok(gateway::run(py, n_jobs, estimate, |job| signature.of_each(&batch, job))?.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(contour_degrees, module)?)?;
    module.add_function(wrap_pyfunction!(contour_adjacency, module)?)?;
    module.add_function(wrap_pyfunction!(contour_walks, module)?)?;
    module.add_function(wrap_pyfunction!(contour_trajectory, module)?)?;
    module.add_function(wrap_pyfunction!(dpsw_signature, module)?)?;
    module.add_function(wrap_pyfunction!(dpsw_signatures, module)?)
}
