//! `sightwalk._core`: converts arrays and errors between Python and the core, nothing else.

mod contour;
mod gateway;
mod images;
mod shape;
mod svm;
mod texture;
mod visibility;

use pyo3::prelude::*;
use sightwalk_core::{cushion, simd, threads};

#[global_allocator]
static ALLOCATOR: cushion::Cushioned = cushion::Cushioned;

#[pyfunction]
fn available_backends() -> Vec<&'static str> {
    simd::available()
}

#[pyfunction]
fn choose_backend(name: &str) -> PyResult<&'static str> {
    simd::choose(name).map_err(gateway::exception)
}

#[pyfunction]
fn thread_count(n_jobs: i64) -> PyResult<usize> {
    threads::thread_count(n_jobs).map_err(gateway::exception)
}

#[pymodule(gil_used = true)]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(available_backends, module)?)?;
    module.add_function(wrap_pyfunction!(choose_backend, module)?)?;
    module.add_function(wrap_pyfunction!(thread_count, module)?)?;
    contour::register(module)?;
    shape::register(module)?;
    svm::register(module)?;
    texture::register(module)?;
    visibility::register(module)
}
