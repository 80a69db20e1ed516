//! Array conversions for `sightwalk.evaluation.KernelSVM`.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use sightwalk_core::svm::{self, Kernel, Settings};

use crate::gateway;

/// A class's weights and intercept, and whether its solver converged.
type Machine<'py> = (Bound<'py, PyArray1<f64>>, f64, bool);

#[pyfunction]
fn one_vs_all<'py>(
    py: Python<'py>,
    columns: PyReadonlyArray1<'py, f32>,
    truth: PyReadonlyArray1<'py, u32>,
    classes: u32,
    kernel: (bool, f32, f32),
    cost: f64,
    most_steps: usize,
) -> PyResult<Vec<Machine<'py>>> {
    let (columns, truth) = (columns.as_slice()?, truth.as_slice()?);
    let (squared, gamma, coef0) = kernel;
    let settings = Settings { kernel: Kernel { squared, gamma, coef0 }, cost, most_steps };
    // One thread: cross-validation gives the others to other folds.
    let machines =
        gateway::run(py, 1, 0, |job| svm::one_vs_all(columns, truth, classes, &settings, job))?;
    let converted = machines.into_iter();
    Ok(converted
        .map(|each| (each.weights.into_pyarray(py), each.intercept, each.converged))
        .collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(one_vs_all, module)?)
}
