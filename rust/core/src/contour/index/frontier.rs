//! The leaves that a search has yet to read, in the order of the bounds below their keys.
//!
//! Groups are opened best first, and so are the leaves within a group. There is no heap: a bound
//! carries its box's position in its low bits, and a vector minimum finds the next one.

use std::ops::Range;

use fearless_simd::Simd;

use super::keys::{Keys, Lines};
use super::lanes::{Lanes, Number};
use super::tree::{Boxes, Tree, Vector, View};
use crate::{Result, memory};

pub struct Frontier<N> {
    /// Empty if there is only one group.
    groups: Queue<N>,
    /// Those of the group opened last.
    leaves: Queue<N>,
}

impl<N: Number> Frontier<N> {
    pub fn new(tree: &Tree<N>) -> Result<Self> {
        let groups = if tree.leaves.len() <= tree.fan { 0 } else { tree.groups.len() };
        Ok(Self { groups: Queue::new(groups)?, leaves: Queue::new(tree.leaves_of(0).len())? })
    }

    /// Begins a search, with the most promising group.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, view: &View<S, N>, keys: &Keys<N>) {
        let (tree, mut group) = (view.tree, 0);
        if !self.groups.bounds.is_empty() {
            self.groups.fill(view, keys.greatest, &tree.groups, &keys.groups, 0..tree.groups.len());
            group = self.groups.pop(view.simd);
        }
        self.open(view, keys, group);
    }

    /// The next leaf that may hold a key below any of `wanted`.
    #[inline(always)]
    pub fn next<S: Simd>(
        &mut self,
        view: &View<S, N>,
        keys: &Keys<N>,
        wanted: Vector<S, N>,
    ) -> Option<usize> {
        while !self.leaves.promises(view, wanted) {
            if !self.groups.promises(view, wanted) {
                return None;
            }
            let group = self.groups.pop(view.simd);
            self.open(view, keys, group);
        }
        Some(self.leaves.pop(view.simd))
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, view: &View<S, N>, keys: &Keys<N>, group: usize) {
        let tree = view.tree;
        self.leaves.fill(view, keys.greatest, &tree.leaves, &keys.leaves, tree.leaves_of(group));
    }
}

struct Queue<N> {
    /// The tagged bounds of `boxes`; `MOST` for those out of reach.
    bounds: Vec<N>,
    boxes: Range<usize>,
    /// A power of two above every tag.
    tags: usize,
    /// The least bound not yet taken.
    head: N,
}

impl<N: Number> Queue<N> {
    fn new(capacity: usize) -> Result<Self> {
        let bounds = memory::filled(capacity, N::MOST)?;
        Ok(Self { bounds, boxes: 0..0, tags: capacity.next_power_of_two(), head: N::MOST })
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        view: &View<S, N>,
        greatest: bool,
        boxes: &Boxes<N>,
        lines: &Lines<N>,
        range: Range<usize>,
    ) {
        let (simd, most) = (view.simd, view.all(N::MOST));
        let mut head = most;
        for (index, bounds) in self.bounds[..range.len()].chunks_exact_mut(N::WIDTH).enumerate() {
            let first = range.start + index * N::WIDTH;
            let (near, far) = view.reach(boxes, first);
            let slack = if greatest { view.limit - far.lesser(view.limit) } else { near };
            let slope = Lanes::load(simd, &lines.slope[first..]);
            let bound = slack.times_plus(slope, Lanes::load(simd, &lines.base[first..]));
            let tagged = bound.tagged(simd, index * N::WIDTH, self.tags);
            let bound = Vector::<S, N>::pick(near.at_most(view.limit), tagged, most);
            bound.store(bounds);
            head = head.lesser(bound);
        }
        (self.boxes, self.head) = (range, head.least());
    }

    #[inline(always)]
    fn promises<S: Simd>(&self, view: &View<S, N>, wanted: Vector<S, N>) -> bool {
        Vector::<S, N>::bits(view.all(self.head).below(wanted)) != 0
    }

    /// Takes the best box. Finding the next one now lets the CPU do so while this one is read.
    #[inline(always)]
    fn pop<S: Simd>(&mut self, simd: S) -> usize {
        let best = self.boxes.start + (self.head.tag() & (self.tags - 1));
        let taken = Vector::<S, N>::all(simd, self.head);
        let mut head = Vector::<S, N>::all(simd, N::MOST);
        for bounds in self.bounds[..self.boxes.len()].chunks_exact(N::WIDTH) {
            let bounds = Lanes::load(simd, bounds);
            head = Lanes::pick(taken.below(bounds), head.lesser(bounds), head);
        }
        self.head = head.least();
        best
    }
}
