//! Finds the best few destinations of a leaf's vertices, by branch and bound.
//!
//! A walk with memory m never goes past a vertex's m best neighbours, so these are found two at a
//! time. Each box has a bound below its members' keys. Boxes are opened in the order of that bound,
//! until it passes the second-best key of every lane. On an outline, that takes a few leaves.

use std::ops::Range;

use fearless_simd::Simd;

use super::frontier::Frontier;
use super::keys::Keys;
use super::lanes::{Lanes, Number};
use super::tree::{Tree, Vector, View};
use crate::{Job, Result};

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
        // Each leaf's frontier is started a turn early, which hides that long chain of latencies.
        let (mut even, mut odd) = (Frontier::new(self.tree)?, Frontier::new(self.tree)?);
        let (mut frontier, mut coming) = (&mut even, &mut odd);
        coming.start(&View::new(simd, self.tree, leaves.start, self.limit), self.keys);
        for (index, leaf) in leaves.clone().enumerate() {
            std::mem::swap(&mut frontier, &mut coming);
            if leaf + 1 < leaves.end {
                coming.start(&View::new(simd, self.tree, leaf + 1, self.limit), self.keys);
            }
            let (first, written) = (leaf * N::WIDTH, index * N::WIDTH);
            let view = View::new(simd, self.tree, leaf, self.limit);
            let lanes = Vector::<S, N>::numbers(simd);
            let occupied = lanes.below(view.all(self.tree.leaves.population[leaf]));
            let own = Lanes::load(simd, &self.keys.slots.base[first..]);
            let mut floor = Lanes::pick(occupied, view.all(N::of(-1)), most);
            for (round, pair) in ranked.chunks_exact_mut(2).enumerate() {
                if round > 0 {
                    if floor.least() == N::MOST {
                        break;
                    }
                    job.check()?;
                    frontier.start(&view, self.keys);
                }
                let mut best = Best::new(&view, self.keys, own, floor);
                while let Some(other) = frontier.next(&view, self.keys, best.least[1]) {
                    if round > 0 { best.scan::<true>(other) } else { best.scan::<false>(other) }
                }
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
    ) -> Self {
        let most = view.all(N::MOST);
        let start = Lanes::pick(floor.below(most), most, view.all(N::of(-1)));
        Self { view, keys, own, floor, least: [start; 2], leaves: [start; 2] }
    }

    /// Offers the points of a leaf to every lane. The first round need not look at the floor.
    #[inline(always)]
    fn scan<const FLOORED: bool>(&mut self, leaf: usize) {
        let view = self.view;
        let slopes = &self.keys.slots.slope[leaf * N::WIDTH..][..N::WIDTH];
        let bases = &self.keys.slots.base[leaf * N::WIDTH..][..N::WIDTH];
        let [mut first, mut second] = self.least;
        let points = view.tree.points_of(leaf);
        for lane in 0..N::WIDTH {
            let gap = view.gaps(points[lane]);
            let key = gap.times_plus(view.all(slopes[lane]), view.all(bases[lane]));
            let mut wanted = gap.at_most(view.limit) & key.differs(self.own);
            if FLOORED {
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
