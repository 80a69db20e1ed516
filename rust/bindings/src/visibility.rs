//! Array conversions for `sightwalk.visibility`. Results are flat; Python gives them their shape.

use numpy::{Element, IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sightwalk_core::visibility::{self as core, Criterion, Histogram, Plane};
use sightwalk_core::{Job, Result, memory};

use crate::gateway;
use crate::images::{ImageArrays, estimate_ns, image, images};

type Flat<'py, T> = Bound<'py, PyArray1<T>>;

/// A kind of histogram, whether it is natural, and its number of degrees or its stride.
type Block = (char, bool, usize);

fn criterion(natural: bool) -> Criterion {
    if natural { Criterion::Natural } else { Criterion::Horizontal }
}

fn blocks(blocks: Vec<Block>) -> (Vec<(Histogram, Criterion)>, f64) {
    let mut ns_a_pixel = 0.0;
    let blocks = blocks.into_iter().map(|(kind, natural, number)| {
        let (histogram, cost) = match kind {
            'd' => (Histogram::Degrees { bins: number }, if natural { 8.0 } else { 3.0 }),
            'p' => (Histogram::Patches { stride: number.max(1) }, 0.5),
            _ => (Histogram::Motifs, 2.0),
        };
        ns_a_pixel += cost;
        (histogram, criterion(natural))
    });
    (blocks.collect(), ns_a_pixel)
}

/// Runs a function that writes a value for each pixel, on each channel.
fn pixel_map<'py, T: Element + bytemuck::Zeroable>(
    arrays: &ImageArrays<'py>,
    n_jobs: i64,
    ns_a_pixel: f64,
    write: impl Fn(&Plane, &mut [T], &Job) -> Result<()> + Sync,
) -> PyResult<Flat<'py, T>> {
    let (py, image) = (arrays.0.py(), image(arrays)?);
    let (height, width, channels) = image.shape();
    let map = gateway::run(py, n_jobs, estimate_ns(&image, ns_a_pixel), |job| {
        let mut map = memory::zeroed(height * width * channels)?;
        image.for_each_channel(&mut map, job, |plane, map| write(plane, map, job))?;
        Ok(map)
    })?;
    Ok(map.into_pyarray(py))
}

#[pyfunction]
fn degree_map<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<Flat<'py, i32>> {
    pixel_map(&arrays, n_jobs, if natural { 8.0 } else { 3.0 }, |plane, map, job| {
        core::degree_map(plane, criterion(natural), map, job)
    })
}

/// The codes, and whether each window is whole unless no channel has holes.
#[pyfunction]
fn patch_codes<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<(Flat<'py, u8>, Option<Flat<'py, u8>>)> {
    let (py, image) = (arrays.0.py(), image(&arrays)?);
    let (codes, whole) = gateway::run(py, n_jobs, estimate_ns(&image, 0.2), |job| {
        core::patch_codes(&image, criterion(natural), job)
    })?;
    Ok((codes.into_pyarray(py), whole.map(|whole| whole.into_pyarray(py))))
}

#[pyfunction]
fn image_histogram<'py>(
    arrays: ImageArrays<'py>,
    block: Block,
    n_jobs: i64,
) -> PyResult<Flat<'py, f64>> {
    let (py, image) = (arrays.0.py(), image(&arrays)?);
    let (blocks, ns_a_pixel) = blocks(vec![block]);
    let shares = gateway::run(py, n_jobs, estimate_ns(&image, ns_a_pixel), |job| {
        let mut shares = memory::zeroed(blocks[0].0.bins().saturating_mul(image.shape().2))?;
        core::image_histograms(&image, &blocks, &mut shares, job)?;
        Ok(shares)
    })?;
    Ok(shares.into_pyarray(py))
}

#[pyfunction]
fn batch_histograms<'py>(
    py: Python<'py>,
    batch: Vec<ImageArrays<'py>>,
    wanted: Vec<Block>,
    n_jobs: i64,
) -> PyResult<Flat<'py, f64>> {
    let images = images(&batch)?;
    let (blocks, ns_a_pixel) = blocks(wanted);
    let estimate =
        images.iter().fold(0, |sum, image| estimate_ns(image, ns_a_pixel).saturating_add(sum));
    let shares =
        gateway::run(py, n_jobs, estimate, |job| core::batch_histograms(&images, &blocks, job))?;
    Ok(shares.into_pyarray(py))
}

#[pyfunction]
fn clustering_map<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<Flat<'py, f64>> {
    pixel_map(&arrays, n_jobs, 100.0, |plane, map, job| {
        core::clustering_map(plane, criterion(natural), map, job)
    })
}

#[pyfunction]
fn neighbor_degree_map<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<Flat<'py, f64>> {
    pixel_map(&arrays, n_jobs, 30.0, |plane, map, job| {
        core::neighbor_degree_map(plane, criterion(natural), map, job)
    })
}

/// Runs a function on each channel, and lists the results.
fn by_channel<T: Send>(
    arrays: &ImageArrays,
    n_jobs: i64,
    work: impl Fn(&Plane, &Job) -> Result<T> + Sync,
) -> PyResult<impl Iterator<Item = T>> {
    let image = image(arrays)?;
    let results = gateway::run(arrays.0.py(), n_jobs, estimate_ns(&image, 60.0), |job| {
        job.map(0..image.shape().2, |channel| work(&image.plane(channel, job)?, job))
    })?;
    Ok(results.into_iter())
}

/// The values, column indices and row starts of a CSR matrix.
type Sparse<'py> = (Flat<'py, i32>, Flat<'py, i32>, Flat<'py, i32>);

#[pyfunction]
fn visibility_adjacency<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<Vec<Sparse<'py>>> {
    let py = arrays.0.py();
    let graphs = by_channel(&arrays, n_jobs, |plane, job| {
        let graph = core::adjacency(plane, criterion(natural), job)?;
        Ok((graph.ones(job)?, graph))
    })?;
    Ok(graphs
        .map(|(ones, graph)| {
            (ones.into_pyarray(py), graph.neighbors.into_pyarray(py), graph.starts.into_pyarray(py))
        })
        .collect())
}

type Patches<'py> = (Flat<'py, u8>, usize, Flat<'py, i64>);

/// For each channel, the bytes of the distinct patches, the bytes a motif, and the counts.
#[pyfunction]
fn patch_counts<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    order: usize,
    n_jobs: i64,
) -> PyResult<Vec<Patches<'py>>> {
    let py = arrays.0.py();
    let found = by_channel(&arrays, n_jobs, |plane, job| {
        core::patch_counts(plane, criterion(natural), order, job)
    })?;
    Ok(found
        .map(|found| {
            (found.motifs.into_pyarray(py), found.motif_bytes, found.counts.into_pyarray(py))
        })
        .collect())
}

/// The number of pairs linked in some layer, and the multiplex clustering of each pixel.
#[pyfunction]
fn multiplex<'py>(
    arrays: ImageArrays<'py>,
    natural: bool,
    n_jobs: i64,
) -> PyResult<(u64, Flat<'py, f64>)> {
    let (py, image) = (arrays.0.py(), image(&arrays)?);
    let found = gateway::run(py, n_jobs, estimate_ns(&image, 400.0), |job| {
        core::multiplex(&image, criterion(natural), job)
    })?;
    Ok((found.linked_pairs, found.clustering.into_pyarray(py)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(clustering_map, module)?)?;
    module.add_function(wrap_pyfunction!(neighbor_degree_map, module)?)?;
    module.add_function(wrap_pyfunction!(visibility_adjacency, module)?)?;
    module.add_function(wrap_pyfunction!(patch_counts, module)?)?;
    module.add_function(wrap_pyfunction!(multiplex, module)?)?;
    module.add_function(wrap_pyfunction!(degree_map, module)?)?;
    module.add_function(wrap_pyfunction!(patch_codes, module)?)?;
    module.add_function(wrap_pyfunction!(image_histogram, module)?)?;
    module.add_function(wrap_pyfunction!(batch_histograms, module)?)
}
