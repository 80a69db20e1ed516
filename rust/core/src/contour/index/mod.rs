//! The spatial index that answers all questions about links, without a table of all pairs.
//!
//! It keeps the vertices in *slots*: leaves of nearby points, one vector wide.

mod frontier;
mod keys;
mod lanes;
mod leaves;
mod search;
mod tree;
mod wide;

use std::ops::Range;

use ethnum::I256;

pub use self::keys::Classes;
use self::keys::Keys;
pub use self::lanes::Arithmetic;
use self::lanes::{Lanes, Number};
pub use self::leaves::EMPTY;
use self::search::Search;
use self::tree::{Tree, View};
use super::Rule;
use super::choices::Choices;
use super::vertices::Vertices;
use crate::{Job, Result, memory, vectorized};

/// The leaves that one thread takes at a time.
const TASK_LEAVES: usize = 128;

/// Work on a run of leaves, given their part of each plane.
type Task<'a> = dyn Fn(Range<usize>, &mut [&mut [u32]]) -> Result<()> + Sync + 'a;

/// Throughout, `limit` is the longest gap that is a link.
pub trait Index: Send + Sync {
    /// The slots of a leaf.
    fn width(&self) -> usize;

    /// The degree in each slot. That of an empty slot means nothing.
    fn degrees(&self, limit: I256, job: &Job) -> Result<Vec<u32>>;

    /// Each slot's `depth` best neighbours, or more.
    fn choices(
        &self,
        limit: I256,
        classes: &Classes,
        rule: Rule,
        depth: usize,
        job: &Job,
    ) -> Result<Choices>;

    /// Appends the slots that are linked to a leaf, each with a bit for the lanes it is linked to.
    fn list_links(&self, limit: I256, leaf: usize, links: &mut Vec<(u32, u16)>) -> Result<()>;
}

/// Indexes the vertices with the narrowest numbers that hold their keys. Also returns the vertex
/// in each slot.
pub fn build(vertices: &Vertices, job: &Job) -> Result<(Box<dyn Index>, Vec<u32>)> {
    fn with<N: Number>(
        grid: &[[u64; 2]],
        convert: &dyn Fn(u64) -> N,
        job: &Job,
    ) -> Result<(Box<dyn Index>, Vec<u32>)> {
        let slots = leaves::arrange(grid, N::WIDTH, job)?;
        Ok((Box::new(Tree::new(grid, &slots, convert)?), slots))
    }
    let keys = (vertices.longest + 1) * vertices.grid.len() as i128;
    let scale = vertices.scale.unwrap_or(1.0);
    if keys * i32::WIDTH as i128 <= i32::MOST as i128 {
        with(&vertices.grid, &|x| x as i32, job)
    } else if keys * f64::WIDTH as i128 <= f64::MOST as i128 {
        with(&vertices.grid, &|x| x as i64 as f64 * scale, job)
    } else if keys * i128::WIDTH as i128 <= i128::MOST {
        with(&vertices.grid, &i128::from, job)
    } else {
        with(&vertices.grid, &I256::from, job)
    }
}

impl<N: Number> Tree<N> {
    /// Runs `step` on runs of leaves in parallel, each with its part of every plane.
    fn spread(
        &self,
        planes: std::slice::ChunksExactMut<u32>,
        job: &Job,
        step: &Task,
    ) -> Result<()> {
        let leaves = self.points.len() / N::WIDTH;
        if leaves <= TASK_LEAVES {
            return step(0..leaves, &mut memory::collect(planes)?);
        }
        let mut parts =
            memory::collect(planes.map(|plane| plane.chunks_mut(TASK_LEAVES * N::WIDTH)))?;
        let mut tasks = Vec::new();
        memory::reserve(&mut tasks, leaves.div_ceil(TASK_LEAVES))?;
        for first in (0..leaves).step_by(TASK_LEAVES) {
            let planes = parts.iter_mut().map(|part| part.next().expect("a plane spans all slots"));
            tasks.push((first..leaves.min(first + TASK_LEAVES), memory::collect(planes)?));
        }
        job.map(tasks, |(leaves, mut planes)| step(leaves, &mut planes)).map(drop)
    }
}

impl<N: Number> Index for Tree<N> {
    fn width(&self) -> usize {
        N::WIDTH
    }

    fn degrees(&self, limit: I256, job: &Job) -> Result<Vec<u32>> {
        let limit = N::from_wide(limit);
        let mut degrees = memory::zeroed(self.points.len())?;
        self.spread(degrees.chunks_exact_mut(self.points.len()), job, &|leaves, planes| {
            vectorized!(simd => {
                for (leaf, degrees) in leaves.zip(planes[0].chunks_exact_mut(N::WIDTH)) {
                    View::new(simd, self, leaf, limit).degrees().store_counts(degrees);
                }
            });
            Ok(())
        })?;
        Ok(degrees)
    }

    fn choices(
        &self,
        limit: I256,
        classes: &Classes,
        rule: Rule,
        depth: usize,
        job: &Job,
    ) -> Result<Choices> {
        let limit = N::from_wide(limit);
        let keys = vectorized!(simd => Keys::new(simd, self, classes, limit, rule))?;
        let search = Search { tree: self, keys: &keys, limit };
        let mut choices =
            Choices::none(self.points.len(), classes.vertices, depth.min(classes.most_degree))?;
        self.spread(
            choices.planes_mut(),
            job,
            &|leaves, planes| vectorized!(simd => search.fill(simd, leaves, planes, job)),
        )?;
        Ok(choices)
    }

    fn list_links(&self, limit: I256, leaf: usize, links: &mut Vec<(u32, u16)>) -> Result<()> {
        vectorized!(simd => View::new(simd, self, leaf, N::from_wide(limit)).list_links(links))
    }
}
