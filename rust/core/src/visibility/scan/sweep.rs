//! The scan that finds every link of a strip of lines, one line a SIMD lane, for any criterion.
//!
//! Each pixel, a *viewer*, looks back along its line and keeps the horizon that it has met so far.
//! That costs a few branch-free instructions a pair, and two things keep the pairs few:
//!
//! - Every pixel has a *bound* on all that lies behind it. A viewer whose horizon has reached the
//!   least bound that it has passed, its *limit*, will see nothing more. A hole's bound is
//!   `BOTTOM`, so a scan ends at a mask's edge or a diagonal's end in the same way.
//! - A tree of block maxima lets viewers skip what lies under their horizons.
//!
//! `GROUP` consecutive viewers look at `GROUP` targets at a time, all held in registers.

use fearless_simd::prelude::*;

use super::blocks::{Block, Cursor};
use super::lane::{Lane, Mask, Vector};
use crate::{Job, Result, memory};

pub const GROUP: usize = 4;

/// A visibility criterion on vectors of pixels.
pub trait Sight<S: Simd>: Copy {
    type Lane: Lane;
    type Viewer: Copy;

    fn viewer(self, value: Vector<Self::Lane, S>) -> Self::Viewer;

    /// Makes the viewer see nothing more in the given lanes.
    fn blind(self, viewer: &mut Self::Viewer, lanes: Mask<Self::Lane, S>);

    /// A target's value, or `BOTTOM` where the limit says that it lies behind a hole.
    fn veil(
        self,
        value: Vector<Self::Lane, S>,
        limit: Vector<Self::Lane, S>,
    ) -> Vector<Self::Lane, S>;

    /// Whether the viewer sees the next target, which then joins its horizon.
    /// `nearness` is one over the distance.
    fn look(
        self,
        viewer: &mut Self::Viewer,
        target: Vector<Self::Lane, S>,
        nearness: Self::Lane,
    ) -> Mask<Self::Lane, S>;

    /// Whether anything within the limit could still be seen.
    fn is_open(self, viewer: &Self::Viewer, limit: Vector<Self::Lane, S>) -> Mask<Self::Lane, S>;

    /// Whether a block within `top` and the limit could matter; `nearness` is that of its two ends.
    fn may_see(
        self,
        viewer: &Self::Viewer,
        top: Vector<Self::Lane, S>,
        nearness: [Self::Lane; 2],
        limit: Vector<Self::Lane, S>,
    ) -> Mask<Self::Lane, S>;

    /// Notes a block that the viewer passes unseen.
    #[inline(always)]
    fn skip(
        self,
        _viewer: &mut Self::Viewer,
        _top: Vector<Self::Lane, S>,
        _nearness: [Self::Lane; 2],
        _limit: Vector<Self::Lane, S>,
    ) {
    }

    /// A node's bound as known before the scan, from the value and bound of the pixel before it.
    fn early_bound(
        self,
        value: Vector<Self::Lane, S>,
        bound: Vector<Self::Lane, S>,
    ) -> Vector<Self::Lane, S>;

    /// A viewer's bound as known once it has stopped, at `limit`. `TOP` if it is blind.
    fn late_bound(
        self,
        viewer: &Self::Viewer,
        limit: Vector<Self::Lane, S>,
    ) -> Vector<Self::Lane, S>;

    /// The lanes in which rounding may have decided a link, as bits.
    #[inline(always)]
    fn doubts(self, _viewer: &Self::Viewer) -> u64 {
        0
    }
}

/// What becomes of the links. Indices are those of [`Terrain::values`].
pub trait Sink<S: Simd, L: Lane> {
    /// What a pixel gathers while it is in registers.
    type Tally: Copy;

    fn tally(simd: S) -> Self::Tally;
    /// Links between index `viewer` and the one before it.
    fn adjacent(&mut self, viewer: usize, linked: Mask<L, S>) -> Result<()>;
    /// Links between a target and the viewer that is number `member` of its group.
    fn link(
        &self,
        member: usize,
        viewer: &mut Self::Tally,
        target: &mut Self::Tally,
        linked: Mask<L, S>,
    );
    fn finish_viewers(&mut self, first: usize, tallies: [Self::Tally; GROUP]);
    fn finish_targets(
        &mut self,
        first_viewer: usize,
        first: usize,
        tallies: [Self::Tally; GROUP],
    ) -> Result<()>;
    /// May refuse to go on, once so many viewers have been scanned.
    fn check(&self, _viewers: usize, _doubts: u64) -> Result<()> {
        Ok(())
    }
}

/// A strip's pixels, reused from strip to strip.
pub struct Terrain<S: Simd, L: Lane> {
    /// A hole, then the strip's positions, then holes. A hole's value is `BOTTOM`.
    pub values: Vec<Vector<L, S>>,
    /// On entry to the scan, `TOP` for a node and `BOTTOM` for a hole.
    pub bounds: Vec<Vector<L, S>>,
    blocks: Vec<Block<Vector<L, S>>>,
    /// One over each distance.
    nearness: Vec<L>,
    masked: bool,
}

impl<S: Simd, L: Lane> Terrain<S, L> {
    pub fn new(simd: S, capacity: usize, masked: bool) -> Result<Self> {
        let bottom = Vector::<L, S>::splat(simd, L::BOTTOM);
        Ok(Self {
            values: memory::filled(capacity, bottom)?,
            bounds: memory::filled(capacity, bottom)?,
            blocks: memory::filled(2 * capacity / GROUP, Block { top: bottom, bound: bottom })?,
            nearness: memory::collect((0..capacity).map(L::reciprocal))?,
            masked,
        })
    }

    /// Gives `sink` the links among the first `length` positions, and returns the doubtful lanes.
    pub fn sweep<K: Sight<S, Lane = L>, T: Sink<S, L>>(
        &mut self,
        simd: S,
        sight: K,
        length: usize,
        sink: &mut T,
        job: &Job,
    ) -> Result<u64> {
        simd.vectorize(
            #[inline(always)]
            || {
                let groups = length.div_ceil(GROUP);
                self.set_early_bounds(sight, groups * GROUP, sink)?;
                let mut doubts = 0;
                for group in 0..groups {
                    if group > 0 && group % 64 == 0 {
                        job.check()?;
                        sink.check(group * GROUP, doubts)?;
                    }
                    doubts |= self.sweep_group(simd, sight, group, sink)?;
                    self.plant(group);
                }
                Ok(doubts)
            },
        )
    }

    #[inline(always)]
    fn set_early_bounds<K: Sight<S, Lane = L>>(
        &mut self,
        sight: K,
        last: usize,
        sink: &mut impl Sink<S, L>,
    ) -> Result<()> {
        let (mut bound, mut before) = (self.bounds[0], self.bounds[0]);
        for (index, (here, &value)) in
            self.bounds[1..=last].iter_mut().zip(&self.values).enumerate()
        {
            sink.adjacent(index + 1, here.min(before).simd_eq(L::TOP))?;
            before = *here;
            bound = sight.early_bound(value, bound).min(before);
            *here = bound;
        }
        Ok(())
    }

    /// Scans for the viewers that follow the first pixel of leaf block `group`.
    #[inline(always)]
    fn sweep_group<K: Sight<S, Lane = L>, T: Sink<S, L>>(
        &mut self,
        simd: S,
        sight: K,
        group: usize,
        sink: &mut T,
    ) -> Result<u64> {
        let first = group * GROUP + 1;
        let top = Vector::<L, S>::splat(simd, L::TOP);
        let mut viewers = [sight.viewer(top); GROUP];
        let mut tallies = [T::tally(simd); GROUP];
        let mut final_bounds = [top; GROUP];

        // Within the group each viewer has passed other pixels, so each has a limit of its own.
        let values = window::<_, { GROUP + 1 }>(&self.values, first - 1);
        let bounds = window::<_, { GROUP + 1 }>(&self.bounds, first - 1);
        let nearness = window::<_, { GROUP + 1 }>(&self.nearness, 0);
        let mut targets = [T::tally(simd); GROUP];
        unrolled!(v => {
            let mut viewer = sight.viewer(values[v + 1]);
            let mut limit = bounds[v + 1];
            unrolled!(back => if back <= v {
                let t = v - back;
                let seen = sight.look(&mut viewer, sight.veil(values[t], limit), nearness[back + 1]);
                if back > 0 {
                    sink.link(v, &mut tallies[v], &mut targets[t], seen);
                }
                limit = limit.min(bounds[t]);
            });
            let cut_off = limit.simd_eq(L::BOTTOM);
            final_bounds[v] = cut_off.select(sight.late_bound(&viewer, limit), top).min(bounds[v + 1]);
            sight.blind(&mut viewer, cut_off);
            viewers[v] = viewer;
        });
        sink.finish_targets(first, first - 1, targets)?;

        let mut limit = top;
        let mut cursor = Cursor::before(group);
        while let Some(leaves) = cursor.leaves() {
            let block = self.blocks[cursor.block()];
            let near = window::<_, GROUP>(&self.nearness, first + 1 - leaves.end * GROUP);
            let far = window::<_, GROUP>(&self.nearness, first - leaves.start * GROUP);
            let mut any = Mask::<L, S>::splat(simd, false);
            unrolled!(v => any |= sight.may_see(&viewers[v], block.top, [near[v], far[v]], limit));
            if !any.any_true() {
                unrolled!(v => any |= sight.is_open(&viewers[v], limit));
                if !any.any_true() {
                    break;
                }
                unrolled!(v => sight.skip(&mut viewers[v], block.top, [near[v], far[v]], limit));
                limit = limit.min(block.bound);
                cursor.skip();
                continue;
            }
            for leaf in cursor.enter().rev() {
                let start = leaf * GROUP;
                let mut values = *window::<_, GROUP>(&self.values, start);
                // Without a mask, only holes lie behind a hole.
                if self.masked {
                    let (bounds, mut limit) = (window::<_, GROUP>(&self.bounds, start), limit);
                    for (value, &bound) in values.iter_mut().zip(bounds).rev() {
                        *value = sight.veil(*value, limit);
                        limit = limit.min(bound);
                    }
                }
                let nearness =
                    window::<_, { 2 * GROUP - 1 }>(&self.nearness, first + 1 - GROUP - start);
                let mut targets = [T::tally(simd); GROUP];
                unrolled!(back => unrolled!(v => {
                    let t = GROUP - 1 - back;
                    let seen = sight.look(&mut viewers[v], values[t], nearness[v + back]);
                    sink.link(v, &mut tallies[v], &mut targets[t], seen);
                }));
                sink.finish_targets(first, start, targets)?;
                limit = limit.min(self.blocks[2 * leaf].bound);
            }
        }

        sink.finish_viewers(first, tallies);
        let mut doubts = 0;
        unrolled!(v => {
            self.bounds[first + v] = final_bounds[v].min(sight.late_bound(&viewers[v], limit));
            doubts |= sight.doubts(&viewers[v]);
        });
        Ok(doubts)
    }

    /// Adds a leaf, whose bounds are now final, to the tree of blocks.
    #[inline(always)]
    fn plant(&mut self, leaf: usize) {
        let values = window::<_, GROUP>(&self.values, leaf * GROUP);
        let bounds = window::<_, GROUP>(&self.bounds, leaf * GROUP);
        let mut block = Block { top: values[0], bound: bounds[0] };
        for t in 1..GROUP {
            block = Block { top: block.top.max(values[t]), bound: block.bound.min(bounds[t]) };
        }
        super::blocks::plant(
            &mut self.blocks,
            leaf,
            block,
            #[inline(always)]
            |a, b| Block { top: a.top.max(b.top), bound: a.bound.min(b.bound) },
        );
    }
}

#[inline(always)]
fn window<T, const N: usize>(items: &[T], start: usize) -> &[T; N] {
    items[start..].first_chunk().expect("the terrain is padded")
}

/// Repeats a statement for each index below `GROUP`, so that arrays stay in registers.
macro_rules! unrolled {
    ($index:ident => $body:expr) => {
        unrolled!($index => $body, 0 1 2 3)
    };
    ($index:ident => $body:expr, $($value:literal)+) => {
        $({ let $index: usize = $value; $body; })+
    };
}
use unrolled;
