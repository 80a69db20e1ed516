//! Allocation that fails with an error, where `Vec`'s own would abort the process.
//!
//! Every buffer whose size depends on the input comes from here.

use bytemuck::Zeroable;

use crate::{Error, Result, cushion};

fn refused<T>(len: usize) -> Error {
    let bytes = len as u128 * size_of::<T>() as u128;
    Error::OutOfMemory(format!("cannot allocate {bytes} bytes"))
}

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    cushion::check()?;
    let buffer = bytemuck::allocation::try_zeroed_vec(len).map_err(|()| refused::<T>(len))?;
    #[cfg(target_os = "linux")]
    prefer_huge_pages(&buffer);
    Ok(buffer)
}

/// As NumPy does: faulting a large buffer in by small pages can cost more than filling it.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(buffer: &[T]) {
    const PAGE: usize = 4096;
    if size_of_val(buffer) >= 4 << 20 {
        let start = buffer.as_ptr().cast::<libc::c_void>().map_addr(|at| at.next_multiple_of(PAGE));
        // SAFETY: the advice changes no contents, even of the pages that the buffer shares.
        unsafe { libc::madvise(start.cast_mut(), size_of_val(buffer) - PAGE, libc::MADV_HUGEPAGE) };
    }
}

/// Hints that `len` elements from `start` will soon be used. They need not exist.
#[inline(always)]
pub fn prefetch<T>(start: *const T, len: usize) {
    for line in 0..=size_of::<T>() * len / 64 {
        let _address = start.cast::<i8>().wrapping_add(64 * line);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address)
        };
    }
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
    cushion::check()?;
    buffer.try_reserve(more).map_err(|_| refused::<T>(more))
}
