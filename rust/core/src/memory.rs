//! Allocation that fails with an error, where `Vec`'s own would abort the process.
//!
//! Every buffer whose size depends on the input comes from here.

use bytemuck::Zeroable;

use crate::{Error, Result};

fn refused<T>(len: usize) -> Error {
    let bytes = len as u128 * size_of::<T>() as u128;
    Error::OutOfMemory(format!("cannot allocate {bytes} bytes"))
}

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| refused::<T>(len))
}

pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    collect(std::iter::repeat_n(value, len))
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    reserve(&mut buffer, items.len())?;
    buffer.extend(items);
    Ok(buffer)
}

/// Makes room for `more` elements, so that pushing them cannot abort.
pub fn reserve<T>(buffer: &mut Vec<T>, more: usize) -> Result<()> {
    buffer.try_reserve(more).map_err(|_| refused::<T>(more))
}
