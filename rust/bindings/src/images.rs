//! Borrows NumPy images as the core's [`Image`].

use numpy::ndarray::{ArrayView3, Axis};
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyArray3, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use sightwalk_core::visibility::{Image, Pixels};
use sightwalk_core::{Result, memory};

use crate::gateway::exception;

/// Pixels and an optional `uint8` mask, each (H, W) or (H, W, C), aligned and in native order.
pub type ImageArrays<'py> = (Bound<'py, PyUntypedArray>, Option<Bound<'py, PyUntypedArray>>);

pub fn image<'a>(arrays: &'a ImageArrays) -> PyResult<Image<'a>> {
    unchecked(arrays)?.map_err(exception)
}

pub fn images<'a>(batch: &'a [ImageArrays]) -> PyResult<Vec<Image<'a>>> {
    let mut images = Vec::new();
    memory::reserve(&mut images, batch.len()).map_err(exception)?;
    for (index, arrays) in batch.iter().enumerate() {
        images.push(unchecked(arrays)?.map_err(|error| exception(error.in_item(index)))?);
    }
    Ok(images)
}

/// Roughly the time that one thread takes on an image, for the gateway.
pub fn estimate_ns(image: &Image, ns_a_pixel: f64) -> u64 {
    let (height, width, channels) = image.shape();
    ((height * width * channels) as f64 * ns_a_pixel) as u64
}

fn unchecked<'a>((pixels, mask): &'a ImageArrays) -> PyResult<Result<Image<'a>>> {
    let dtype = pixels.dtype();
    let pixels = match (dtype.kind(), dtype.itemsize()) {
        (b'u', 1) => Pixels::U8(view(pixels)?),
        (b'i', 1) => Pixels::I8(view(pixels)?),
        (b'u', 2) => Pixels::U16(view(pixels)?),
        (b'i', 2) => Pixels::I16(view(pixels)?),
        (b'u', 4) => Pixels::U32(view(pixels)?),
        (b'i', 4) => Pixels::I32(view(pixels)?),
        (b'u', 8) => Pixels::U64(view(pixels)?),
        (b'i', 8) => Pixels::I64(view(pixels)?),
        (b'f', 4) => Pixels::F32(view(pixels)?),
        _ => Pixels::F64(view(pixels)?),
    };
    Ok(Image::new(pixels, mask.as_ref().map(view).transpose()?))
}

fn view<'a, T: Element>(array: &'a Bound<PyUntypedArray>) -> PyResult<ArrayView3<'a, T>> {
    if !array.is_aligned() {
        return Err(PyTypeError::new_err("the array must be aligned"));
    }
    // rust-numpy's borrow tracking is quadratic in the views of one array, such as a stack's images.
    if let Ok(flat) = array.cast::<PyArray2<T>>() {
        // SAFETY: the array is aligned and outlives the view, and this extension never writes to it.
        // As with any call that releases the GIL, the caller's other threads must not either.
        return Ok(unsafe { flat.as_array() }.insert_axis(Axis(2)));
    }
    // SAFETY: as above.
    Ok(unsafe { array.cast::<PyArray3<T>>()?.as_array() })
}
