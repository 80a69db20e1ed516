//! Array conversions for `sightwalk.features.TextureFeatures`.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sightwalk_core::texture::Descriptor;

use crate::gateway;
use crate::images::{ImageArrays, estimate_ns, images};

/// The descriptor for images with one number of channels.
#[pyclass(frozen, module = "sightwalk._core")]
struct TextureDescriptor(Descriptor);

#[pymethods]
impl TextureDescriptor {
    #[new]
    fn new(steps: Vec<usize>, oriented: bool, channels: usize) -> PyResult<Self> {
        Descriptor::new(steps, oriented, channels).map(Self).map_err(gateway::exception)
    }

    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    fn describe<'py>(
        &self,
        py: Python<'py>,
        batch: Vec<ImageArrays<'py>>,
        n_jobs: i64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let images = images(&batch)?;
        let estimate =
            images.iter().map(|image| estimate_ns(image, 15.0)).fold(0, u64::saturating_add);
        let features = gateway::run(py, n_jobs, estimate, |job| self.0.describe(&images, job))?;
        Ok(features.into_pyarray(py))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<TextureDescriptor>()
}
