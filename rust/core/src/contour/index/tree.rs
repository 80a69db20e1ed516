//! Leaves and groups of leaves with their bounding boxes, and the neighbours of a leaf's vertices.
//!
//! The vertices of one leaf are handled together, one a lane. From that leaf's box, most other
//! boxes are wholly within the threshold or wholly beyond it. Only the leaves that straddle it are
//! read point by point; on an outline they are a handful, whatever its length.

use fearless_simd::Simd;

use super::lanes::{Lanes, Number, Points};
use super::leaves::EMPTY;
use crate::contour::vertices::corners;
use crate::{Result, memory};

/// The boxes of a group's leaves fill at most this many vectors.
const GROUP_VECTORS: usize = 8;

pub type Vector<S, N> = <N as Number>::Lanes<S>;
pub type PointVector<S, N> = <Vector<S, N> as Lanes<S, N>>::Points;

/// Bounding boxes, padded to whole vectors with empty ones that are out of every vertex's reach.
pub struct Boxes<N: Number> {
    low: Vec<N::Point>,
    high: Vec<N::Point>,
    pub population: Vec<N>,
}

impl<N: Number> Boxes<N> {
    pub fn len(&self) -> usize {
        self.population.len()
    }
}

pub struct Tree<N: Number> {
    /// The point in each slot. Empty slots are out of reach too.
    pub points: Vec<N::Point>,
    pub leaves: Boxes<N>,
    pub groups: Boxes<N>,
    /// The leaves of a group.
    pub fan: usize,
}

impl<N: Number> Tree<N> {
    /// `convert` turns a coordinate of the grid into an `N`, and keeps their order.
    pub fn new(grid: &[[u64; 2]], slots: &[u32], convert: impl Fn(u64) -> N) -> Result<Self> {
        let [_, [x, y]] = corners(grid);
        let nowhere = N::point([convert(x.max(y)) * N::of(2) + N::of(2); 2]);
        let point = |at: [u64; 2]| N::point(at.map(&convert));
        let boxes = |slots_a_box: usize| {
            let len = slots.len().div_ceil(slots_a_box).next_multiple_of(N::WIDTH);
            let (mut low, mut high) =
                (memory::filled(len, nowhere)?, memory::filled(len, nowhere)?);
            let mut population = memory::filled(len, N::of(0))?;
            for (index, slots) in slots.chunks(slots_a_box).enumerate() {
                let members = || slots.iter().filter_map(|&vertex| grid.get(vertex as usize));
                [low[index], high[index]] = corners(members()).map(point);
                population[index] = N::of(members().count() as i32);
            }
            Result::Ok(Boxes { low, high, population })
        };
        let in_slot =
            |&vertex| if vertex == EMPTY { nowhere } else { point(grid[vertex as usize]) };
        // A search reads the boxes of all groups, and those of the leaves in a few.
        let (leaves, most) = (slots.len() / N::WIDTH, GROUP_VECTORS * N::WIDTH);
        let fan = if leaves <= most { most } else { leaves.isqrt().next_multiple_of(N::WIDTH) };
        let fan = fan.min(most);
        Ok(Self {
            fan,
            points: memory::collect(slots.iter().map(in_slot))?,
            leaves: boxes(N::WIDTH)?,
            groups: boxes(N::WIDTH * fan)?,
        })
    }

    /// The leaves of a group, with the padding.
    #[inline(always)]
    pub fn leaves_of(&self, group: usize) -> std::ops::Range<usize> {
        let first = group * self.fan;
        first..self.leaves.len().min(first + self.fan)
    }

    #[inline(always)]
    pub fn points_of(&self, leaf: usize) -> &[N::Point] {
        &self.points[leaf * N::WIDTH..][..N::WIDTH]
    }
}

/// The vertices of one leaf, looking at the rest of the tree.
pub struct View<'a, S: Simd, N: Number> {
    pub simd: S,
    pub tree: &'a Tree<N>,
    /// The longest gap that is a link.
    pub limit: Vector<S, N>,
    points: PointVector<S, N>,
    low: PointVector<S, N>,
    high: PointVector<S, N>,
}

impl<'a, S: Simd, N: Number> View<'a, S, N> {
    #[inline(always)]
    pub fn new(simd: S, tree: &'a Tree<N>, leaf: usize, limit: N) -> Self {
        Self {
            simd,
            tree,
            limit: Lanes::all(simd, limit),
            points: Vector::<S, N>::load_points(simd, tree.points_of(leaf)),
            low: Vector::<S, N>::all_at(simd, tree.leaves.low[leaf]),
            high: Vector::<S, N>::all_at(simd, tree.leaves.high[leaf]),
        }
    }

    #[inline(always)]
    pub fn all(&self, value: N) -> Vector<S, N> {
        Lanes::all(self.simd, value)
    }

    /// The gap from each vertex to a point.
    #[inline(always)]
    pub fn gaps(&self, point: N::Point) -> Vector<S, N> {
        self.points.minus(Vector::<S, N>::all_at(self.simd, point)).norm()
    }

    /// The least and the greatest gap to each of a vector of boxes.
    #[inline(always)]
    pub fn reach(&self, boxes: &Boxes<N>, first: usize) -> (Vector<S, N>, Vector<S, N>) {
        let low = Vector::<S, N>::load_points(self.simd, &boxes.low[first..]);
        let high = Vector::<S, N>::load_points(self.simd, &boxes.high[first..]);
        let origin = Vector::<S, N>::all_at(self.simd, N::point([N::of(0); 2]));
        let near = low.minus(self.high).greater_by_axis(self.low.minus(high));
        let far = high.minus(self.low).greater_by_axis(self.high.minus(low));
        (near.greater_by_axis(origin).norm(), far.norm())
    }

    /// Adds the population of the boxes within reach to `inside`, and gives a bit for each box
    /// that straddles the limit.
    #[inline(always)]
    fn sift(&self, boxes: &Boxes<N>, first: usize, inside: &mut Vector<S, N>) -> u64 {
        let (near, far) = self.reach(boxes, first);
        let more = *inside + Lanes::load(self.simd, &boxes.population[first..]);
        *inside = Lanes::pick(far.at_most(self.limit), more, *inside);
        Vector::<S, N>::bits(near.at_most(self.limit) & self.limit.below(far))
    }

    /// The degree of each vertex.
    #[inline(always)]
    pub fn degrees(&self) -> Vector<S, N> {
        let Tree { groups, leaves, .. } = self.tree;
        let (mut inside, mut counts) = (self.all(N::of(0)), self.all(N::of(0)));
        for first_group in (0..groups.len()).step_by(N::WIDTH) {
            for group in ones(self.sift(groups, first_group, &mut inside).into()) {
                let range = self.tree.leaves_of(first_group + group);
                let mut straddling = 0;
                for first in range.clone().step_by(N::WIDTH) {
                    let bits = self.sift(leaves, first, &mut inside);
                    straddling |= u128::from(bits) << (first - range.start);
                }
                for leaf in ones(straddling) {
                    // Counting each leaf from zero lets consecutive leaves overlap in the CPU.
                    let mut count = self.all(N::of(0));
                    for &point in self.tree.points_of(range.start + leaf) {
                        let linked = self.gaps(point).at_most(self.limit);
                        count = Lanes::pick(linked, count + self.all(N::of(1)), count);
                    }
                    counts = counts + count;
                }
            }
        }
        counts + self.all(inside.total() - N::of(1))
    }

    /// Lists the slots that are linked to any vertex, each with a bit for the lanes that it is
    /// linked to. A vertex counts as linked to itself.
    #[inline(always)]
    pub fn list_links(&self, links: &mut Vec<(u32, u16)>) -> Result<()> {
        let Tree { groups, leaves, .. } = self.tree;
        for first_group in (0..groups.len()).step_by(N::WIDTH) {
            for group in ones(self.in_reach(groups, first_group)) {
                for first in self.tree.leaves_of(first_group + group).step_by(N::WIDTH) {
                    memory::reserve(links, N::WIDTH * N::WIDTH)?;
                    for leaf in ones(self.in_reach(leaves, first)).map(|leaf| first + leaf) {
                        for (lane, &point) in self.tree.points_of(leaf).iter().enumerate() {
                            let lanes = Vector::<S, N>::bits(self.gaps(point).at_most(self.limit));
                            if lanes != 0 {
                                links.push(((leaf * N::WIDTH + lane) as u32, lanes as u16));
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn in_reach(&self, boxes: &Boxes<N>, first: usize) -> u128 {
        Vector::<S, N>::bits(self.reach(boxes, first).0.at_most(self.limit)).into()
    }
}

/// The positions of the set bits.
#[inline(always)]
fn ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
