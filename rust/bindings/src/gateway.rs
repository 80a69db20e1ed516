//! The gateway that every long call passes: it releases the GIL and answers Ctrl-C.

use std::sync::OnceLock;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use sightwalk_core::threads::Workers;
use sightwalk_core::{Error, Job, Result};

/// Runs `work`, which would take one thread roughly `estimate_ns`, on up to `n_jobs` threads.
pub fn run<T: Send>(
    py: Python<'_>,
    n_jobs: i64,
    estimate_ns: u64,
    work: impl FnOnce(&Job) -> Result<T> + Send,
) -> PyResult<T> {
    let workers = Workers::new(n_jobs, estimate_ns).map_err(exception)?;
    let raised = OnceLock::new();
    let should_stop = || {
        if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            raised.get_or_init(|| error);
        }
        raised.get().is_some()
    };
    let result = py.detach(|| workers.run(&should_stop, work));
    match raised.into_inner() {
        Some(error) => Err(error),
        None => result.map_err(exception),
    }
}

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Invalid(message) => PyValueError::new_err(message),
        Error::OutOfMemory(message) => PyMemoryError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}
