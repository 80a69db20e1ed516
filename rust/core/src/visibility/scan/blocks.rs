//! A binary tree over the leaves of a line, and a walk through it towards the line's start.
//!
//! Blocks are stored in order: the one over `size` leaves from `start` is at `2 * start + size - 1`.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Block<V> {
    /// The greatest value.
    pub top: V,
    /// The least bound.
    pub bound: V,
}

/// Stores the newest leaf, and every block that it completes.
#[inline(always)]
pub fn plant<B: Copy>(blocks: &mut [B], leaf: usize, mut block: B, join: impl Fn(B, B) -> B) {
    let mut index = 2 * leaf;
    blocks[index] = block;
    for level in 0..leaf.trailing_ones() {
        block = join(blocks[index - (2 << level)], block);
        index -= 1 << level;
        blocks[index] = block;
    }
}

/// Blocks of up to this level cost less to scan than to halve and test again.
const SCANNED_LEVEL: u32 = 1;

/// The block of `2^level` leaves that ends at `end`.
pub struct Cursor {
    end: usize,
    level: u32,
}

impl Cursor {
    #[inline(always)]
    pub fn before(leaf: usize) -> Self {
        Self { end: leaf, level: SCANNED_LEVEL.min(leaf.trailing_zeros()) }
    }

    /// The leaves of the current block; `None` at the start of the line.
    #[inline(always)]
    pub fn leaves(&self) -> Option<Range<usize>> {
        (self.end > 0).then(|| self.end - (1 << self.level)..self.end)
    }

    #[inline(always)]
    pub fn block(&self) -> usize {
        2 * self.end - (1 << self.level) - 1
    }

    /// Passes the current block, and tries a larger one.
    #[inline(always)]
    pub fn skip(&mut self) {
        self.end -= 1 << self.level;
        self.level = (self.level + 1).min(self.end.trailing_zeros());
    }

    /// Halves a large block, or passes a small one and returns its leaves to be scanned.
    #[inline(always)]
    pub fn enter(&mut self) -> Range<usize> {
        let end = self.end;
        if self.level > SCANNED_LEVEL {
            self.level -= 1;
        } else {
            self.end -= 1 << self.level;
            self.level = SCANNED_LEVEL;
        }
        self.end..end
    }
}
