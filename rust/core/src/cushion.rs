//! An allocator that survives running out of memory.
//!
//! Large buffers come from [`crate::memory`], which can fail. Small ones, ours and those of
//! libraries, abort the process if refused. So some memory is held back and never touched. When a
//! small request is refused, that cushion is given up to serve it, and jobs stop with an error.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::SeqCst};

use crate::{Error, Result};

const LAYOUT: Layout = Layout::new::<[u8; 32 << 20]>();
/// A request above this would leave too little of the cushion for others.
const SMALL: usize = LAYOUT.size() / 8;

static CUSHION: AtomicPtr<u8> = AtomicPtr::new(null_mut());
/// The number of threads that may be giving up the cushion just now.
static SPENDING: AtomicUsize = AtomicUsize::new(0);

/// Fails unless the cushion is held, or can be taken again.
#[inline]
pub(crate) fn check() -> Result<()> {
    if CUSHION.load(SeqCst).is_null() {
        // SAFETY: the layout is not empty.
        let cushion = unsafe { System.alloc(LAYOUT) };
        if cushion.is_null() {
            // An empty message needs no memory.
            return Err(Error::OutOfMemory(String::new()));
        }
        replace(cushion);
    }
    Ok(())
}

fn replace(cushion: *mut u8) {
    let previous = CUSHION.swap(cushion, SeqCst);
    if !previous.is_null() {
        // SAFETY: `check` allocated it with this layout, and the swap gave it to this thread alone.
        unsafe { System.dealloc(previous, LAYOUT) }
    }
}

#[inline(always)]
fn cushioned(size: usize, request: impl Fn() -> *mut u8) -> *mut u8 {
    let block = request();
    if block.is_null() && size <= SMALL { retry(&request) } else { block }
}

#[cold]
fn retry(request: &dyn Fn() -> *mut u8) -> *mut u8 {
    SPENDING.fetch_add(1, SeqCst);
    replace(null_mut());
    SPENDING.fetch_sub(1, SeqCst);
    while SPENDING.load(SeqCst) > 0 {
        std::thread::yield_now();
    }
    let block = request();
    // Another thread may have taken the cushion again in between.
    if block.is_null() && !CUSHION.load(SeqCst).is_null() { retry(request) } else { block }
}

/// The system's allocator, with the cushion.
pub struct Cushioned;

// SAFETY: every block comes from `System` and goes back to it, and nothing here can unwind.
unsafe impl GlobalAlloc for Cushioned {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        cushioned(layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        cushioned(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`; a refusal leaves the block as it was, so it can be asked again.
        cushioned(size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
