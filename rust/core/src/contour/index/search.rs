//! Finds the best few destinations of a leaf's vertices, by branch and bound.
//!
//! A walk with memory m never goes past a vertex's m best neighbours, so these are found two at a
//! time. Each box has a bound below its members' keys. Boxes are opened in the order of that bound,
//! until it passes the second-best key of every lane. On an outline, that takes a few leaves.

use std::ops::Range;

use fearless_simd::Simd;

use super::keys::{Keys, Lines};
use super::lanes::{Lanes, Number};
use super::tree::{Boxes, GROUP_VECTORS, Tree, Vector, View, lane_numbers};
use crate::{Job, Result, memory};

/// Fills, for a run of leaves, the planes of [`Choices`](crate::contour::choices::Choices).
pub struct Search<'a, N: Number> {
    pub tree: &'a Tree<N>,
    pub keys: &'a Keys<N>,
    pub limit: N,
}

impl<N: Number> Search<'_, N> {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        leaves: Range<usize>,
        planes: &mut [&mut [u32]],
        job: &Job,
    ) -> Result<()> {
        let (unrestricted, ranked) = planes.split_first_mut().expect("there are three planes");
        let most = Vector::<S, N>::all(simd, N::MOST);
        let nowhere = Vector::<S, N>::all(simd, N::of(self.tree.points.len() as i32));
        let mut group_bounds = memory::filled(self.tree.groups.len() / N::WIDTH, most)?;
        for (index, leaf) in leaves.enumerate() {
            let (first, written) = (leaf * N::WIDTH, index * N::WIDTH);
            let view = View::new(simd, self.tree, leaf, self.limit);
            let lanes = lane_numbers::<S, N>(simd);
            let occupied = lanes.below(view.all(self.tree.leaves.population[leaf]));
            let own = Lanes::load(simd, &self.keys.slots.base[first..]);
            let mut floor = Lanes::pick(occupied, view.all(N::of(-1)), most);
            for (round, pair) in ranked.chunks_exact_mut(2).enumerate() {
                if round > 0 && floor.least() == N::MOST {
                    break;
                }
                if round % 32 == 31 {
                    job.check()?;
                }
                let mut best = Best::new(&view, self.keys, own, floor, round > 0);
                best.search(&mut group_bounds);
                let [(key, slot), (second_key, second_slot)] = best.found(nowhere);
                slot.store_counts(&mut pair[0][written..]);
                second_slot.store_counts(&mut pair[1][written..]);
                if round == 0 {
                    let here = lanes + view.all(N::of(first as i32));
                    let stays = occupied & own.below(key);
                    Vector::<S, N>::pick(stays, here, slot)
                        .store_counts(&mut unrestricted[written..]);
                }
                floor = second_key;
            }
        }
        Ok(())
    }
}

/// Each lane's two least keys so far that are above its floor, and the leaves that they are from.
struct Best<'a, S: Simd, N: Number> {
    view: &'a View<'a, S, N>,
    keys: &'a Keys<N>,
    /// Each vertex's key for itself, which is left out.
    own: Vector<S, N>,
    floor: Vector<S, N>,
    has_floor: bool,
    least: [Vector<S, N>; 2],
    leaves: [Vector<S, N>; 2],
}

impl<'a, S: Simd, N: Number> Best<'a, S, N> {
    /// Lanes whose floor is `MOST` have nothing to find. Their keys start at -1, and so never
    /// hold the search up.
    #[inline(always)]
    fn new(
        view: &'a View<'a, S, N>,
        keys: &'a Keys<N>,
        own: Vector<S, N>,
        floor: Vector<S, N>,
        has_floor: bool,
    ) -> Self {
        let most = view.all(N::MOST);
        let start = Lanes::pick(floor.below(most), most, view.all(N::of(-1)));
        Self { view, keys, own, floor, has_floor, least: [start; 2], leaves: [start; 2] }
    }

    #[inline(always)]
    fn search(&mut self, group_bounds: &mut [Vector<S, N>]) {
        let tree = self.view.tree;
        let mut leaf_bounds = [self.floor; GROUP_VECTORS];
        let mut worst = N::MOST;
        let lone_group = tree.leaves.len() <= Tree::<N>::GROUP_LEAVES;
        let mut groups = (!lone_group).then_some(group_bounds).map(
            #[inline(always)]
            |bounds| self.queue(&tree.groups, &self.keys.groups, 0..tree.groups.len(), bounds),
        );
        loop {
            let group = match &mut groups {
                Some(groups) => groups.pop_below(worst),
                None => Some(0),
            };
            let Some(group) = group else { return };
            let range = tree.leaves_of(group);
            let mut leaves = self.queue(&tree.leaves, &self.keys.leaves, range, &mut leaf_bounds);
            while let Some(leaf) = leaves.pop_below(worst) {
                self.scan(leaf);
                worst = self.least[1].greatest();
            }
            if lone_group {
                return;
            }
        }
    }

    /// Works out the bounds of a range of boxes.
    #[inline(always)]
    fn queue<'b>(
        &self,
        boxes: &Boxes<N>,
        lines: &Lines<N>,
        range: Range<usize>,
        bounds: &'b mut [Vector<S, N>],
    ) -> Queue<'b, S, N> {
        let view = self.view;
        let tags = (bounds.len() * N::WIDTH).next_power_of_two();
        let bounds = &mut bounds[..range.len() / N::WIDTH];
        let mut tag = lane_numbers::<S, N>(view.simd);
        for (index, bound) in bounds.iter_mut().enumerate() {
            let first = range.start + index * N::WIDTH;
            let (near, far) = view.reach(boxes, first);
            let slack = if self.keys.greatest { view.limit - far.lesser(view.limit) } else { near };
            let slope = Lanes::load(view.simd, &lines.slope[first..]);
            let least = slack.times_plus(slope, Lanes::load(view.simd, &lines.base[first..]));
            let tagged = least - least.remainder(tags) + tag;
            *bound = Lanes::pick(near.at_most(view.limit), tagged, view.all(N::MOST));
            tag = tag + view.all(N::of(N::WIDTH as i32));
        }
        Queue { simd: view.simd, bounds, tags, first: range.start, last: N::of(-1) }
    }

    /// Offers the points of a leaf to every lane.
    #[inline(always)]
    fn scan(&mut self, leaf: usize) {
        let view = self.view;
        let slopes = &self.keys.slots.slope[leaf * N::WIDTH..][..N::WIDTH];
        let bases = &self.keys.slots.base[leaf * N::WIDTH..][..N::WIDTH];
        let [mut first, mut second] = self.least;
        for (lane, &point) in view.tree.points_of(leaf).iter().enumerate() {
            let gap = view.gaps(point);
            let key = gap.times_plus(view.all(slopes[lane]), view.all(bases[lane]));
            let mut wanted = gap.at_most(view.limit) & key.differs(self.own);
            if self.has_floor {
                wanted = wanted & self.floor.below(key);
            }
            second = Lanes::pick(wanted, second.lesser(first.greater(key)), second);
            first = Lanes::pick(wanted, first.lesser(key), first);
        }
        let here = view.all(N::of(leaf as i32));
        let [old_first, old_second] = self.least;
        let [first_leaf, second_leaf] = self.leaves;
        let displaced = Lanes::pick(second.differs(old_first), here, first_leaf);
        self.least = [first, second];
        self.leaves = [
            Lanes::pick(first.differs(old_first), here, first_leaf),
            Lanes::pick(second.differs(old_second), displaced, second_leaf),
        ];
    }

    /// The best key and its slot, then the second best: `MOST` and `nowhere` if there is none.
    #[inline(always)]
    fn found(&self, nowhere: Vector<S, N>) -> [(Vector<S, N>, Vector<S, N>); 2] {
        let (view, most) = (self.view, self.view.all(N::MOST));
        let mut found = [(most, nowhere); 2];
        for (place, found) in found.iter_mut().enumerate() {
            let key = self.least[place];
            let real = view.all(N::of(-1)).below(key) & key.below(most);
            let width = view.all(N::of(N::WIDTH as i32));
            let slot = self.leaves[place].times_plus(width, key.remainder(N::WIDTH));
            *found = (Lanes::pick(real, key, most), Lanes::pick(real, slot, nowhere));
        }
        found
    }
}

/// Boxes in the order of their bounds. A bound is rounded down, and tagged with its box's position
/// in the freed bits.
struct Queue<'a, S: Simd, N: Number> {
    simd: S,
    bounds: &'a [Vector<S, N>],
    /// A power of two above every tag.
    tags: usize,
    first: usize,
    last: N,
}

impl<S: Simd, N: Number> Queue<'_, S, N> {
    /// The next box, if it may hold a key below `worst`.
    #[inline(always)]
    fn pop_below(&mut self, worst: N) -> Option<usize> {
        let last = Vector::<S, N>::all(self.simd, self.last);
        let mut least = Vector::<S, N>::all(self.simd, N::MOST);
        for &bounds in self.bounds {
            least = Lanes::pick(last.below(bounds), least.lesser(bounds), least);
        }
        self.last = least.least();
        let tag = self.last.low_bits() & (self.tags - 1);
        (self.last - N::of(tag as i32) < worst).then_some(self.first + tag)
    }
}
