//! Where a walker may go from each slot, at one threshold and under one rule.

use std::slice::ChunksExactMut;

use crate::{Result, ensure, memory};

/// Planes are padded to a multiple of this, so that vectors can read them whole.
pub const PADDING: usize = 16;

/// The most that the vertices times the neighbours kept for each may come to.
const MOST_NEIGHBORS: usize = 100_000_000;

pub type Run = [u32; PADDING];

/// Planes of one slot for each slot: first the best candidate, which may be the vertex itself;
/// then its best neighbour, its second best, and so on.
pub struct Choices {
    planes: Vec<u32>,
    /// The length of a plane.
    pub stride: usize,
    /// A slot past the last. It stands where there is no candidate, and has none itself.
    pub nowhere: u32,
}

impl Choices {
    /// Room for `depth` neighbours a slot or more, with none filled in. They come in pairs.
    pub fn none(slots: usize, vertices: usize, depth: usize) -> Result<Self> {
        ensure!(
            vertices.saturating_mul(depth) <= MOST_NEIGHBORS,
            "memory times vertices may be {MOST_NEIGHBORS}, got a memory of {depth} or more on \
             {vertices} vertices; use less memory"
        );
        let stride = (slots + 1).next_multiple_of(PADDING);
        let planes = 1 + depth.max(1).next_multiple_of(2);
        let nowhere = slots as u32;
        Ok(Self {
            planes: memory::filled(planes.saturating_mul(stride), nowhere)?,
            stride,
            nowhere,
        })
    }

    pub fn planes_mut(&mut self) -> ChunksExactMut<'_, u32> {
        self.planes.chunks_exact_mut(self.stride)
    }

    /// The planes of neighbours.
    pub fn depth(&self) -> usize {
        self.planes.len() / self.stride - 1
    }

    #[inline]
    pub fn plane(&self, index: usize) -> &[u32] {
        &self.planes[index * self.stride..][..self.stride]
    }

    /// A slot's neighbours, best first, and perhaps `nowhere` after them.
    pub fn neighbors(&self, slot: u32) -> impl Iterator<Item = u32> {
        self.planes[self.stride + slot as usize..].iter().step_by(self.stride).copied()
    }
}

/// Looks each index up in the table. Plain loads beat the CPUs' gather instructions.
#[inline(never)]
pub fn look_up(table: &[u32], indices: &[Run], values: &mut [Run]) {
    for (indices, values) in indices.iter().zip(values) {
        for (&index, value) in indices.iter().zip(values) {
            *value = table[index as usize];
        }
    }
}
