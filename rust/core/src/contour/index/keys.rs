//! Turns a rule into one number a candidate, so that the preferred candidate has the least key.
//!
//! Sort the n vertices by degree, in the rule's direction, and then in tie order. Vertices of one
//! degree form a class: `before` vertices precede it, it has `peers` members, and `rank` counts
//! within it. Let `slack` be the gap under `min`, and the limit less the gap under `max`:
//!
//! - by weight: `slack * n + before + rank`
//! - by degree: `before * (limit + 1) + slack * peers + rank`
//!
//! Both stay below `n * (limit + 1)`, and both are a line in the gap, so one multiply-add gives a
//! key and one search serves all four rules. The candidate's lane is appended as the lowest digit.

use fearless_simd::Simd;

use super::lanes::{Lanes, Number};
use super::tree::{Boxes, Tree, Vector};
use crate::contour::{Criterion, Rule};
use crate::{Result, memory};

/// Each slot's class and its place there, by rising degree. Empty slots have no peers.
pub struct Classes {
    before: Vec<u32>,
    peers: Vec<u32>,
    rank: Vec<u32>,
    pub vertices: usize,
    pub most_degree: usize,
}

impl Classes {
    /// A counting sort of the `degrees` of the slots in `tie_order`.
    pub fn new(degrees: &[u32], tie_order: &[u32]) -> Result<Self> {
        let by_slot = || memory::zeroed::<u32>(degrees.len());
        let (mut before, mut peers, mut rank) = (by_slot()?, by_slot()?, by_slot()?);
        let mut classes = memory::zeroed::<[u32; 2]>(tie_order.len())?;
        let (mut least, mut most) = (usize::MAX, 0);
        for &slot in tie_order {
            let degree = degrees[slot as usize] as usize;
            (least, most) = (least.min(degree), most.max(degree));
            rank[slot as usize] = classes[degree][1];
            classes[degree][1] += 1;
        }
        classes[least..=most].iter_mut().fold(0, |total, [before, peers]| {
            *before = total;
            total + *peers
        });
        for &slot in tie_order {
            let slot = slot as usize;
            [before[slot], peers[slot]] = classes[degrees[slot] as usize];
        }
        Ok(Self { before, peers, rank, vertices: tie_order.len(), most_degree: most })
    }
}

/// For each item, a line: `slope * x + base`.
pub struct Lines<N> {
    pub slope: Vec<N>,
    pub base: Vec<N>,
}

impl<N: Number> Lines<N> {
    fn new(len: usize) -> Result<Self> {
        Ok(Self { slope: memory::filled(len, N::of(0))?, base: memory::filled(len, N::MOST)? })
    }

    fn for_boxes(boxes: &Boxes<N>) -> Result<Self> {
        Self::new(boxes.len())
    }
}

pub struct Keys<N> {
    pub greatest: bool,
    /// A slot's key, in the gap.
    pub slots: Lines<N>,
    /// A bound below the keys in a box, in the slack: the line of the member with the least base.
    pub leaves: Lines<N>,
    pub groups: Lines<N>,
}

impl<N: Number> Keys<N> {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        tree: &Tree<N>,
        classes: &Classes,
        limit: N,
        rule: Rule,
    ) -> Result<Self> {
        let mut slots = Lines::new(tree.points.len())?;
        let mut leaves = Lines::for_boxes(&tree.leaves)?;
        let mut groups = Lines::for_boxes(&tree.groups)?;
        let [zero, most, width, vertices, limit, gaps] = all(
            simd,
            [
                N::of(0),
                N::MOST,
                N::of(N::WIDTH as i32),
                N::of(classes.vertices as i32),
                limit,
                limit + N::of(1),
            ],
        );
        for leaf in 0..tree.points.len() / N::WIDTH {
            let first = leaf * N::WIDTH;
            let before = Vector::<S, N>::load_counts(simd, &classes.before[first..]);
            let peers = Vector::<S, N>::load_counts(simd, &classes.peers[first..]);
            let rank = Vector::<S, N>::load_counts(simd, &classes.rank[first..]);
            let before = if rule.greatest { vertices - before - peers } else { before };
            let (slope, base) = match rule.criterion {
                Criterion::Weight => (vertices, before + rank),
                Criterion::Degree => (peers, before.times_plus(gaps, rank)),
            };
            let (slope, base) = (slope * width, base.times_plus(width, Lanes::numbers(simd)));
            let least = Vector::<S, N>::pick(zero.below(peers), base, most).least();
            let steepness = match rule.criterion {
                Criterion::Weight => classes.vertices,
                Criterion::Degree => classes.peers[first + least.low_bits() % N::WIDTH] as usize,
            };
            let steepness = N::of((steepness * N::WIDTH) as i32);
            (leaves.slope[leaf], leaves.base[leaf]) = (steepness, least);
            let group = (leaf as u32 / tree.fan as u32) as usize;
            if least < groups.base[group] {
                (groups.slope[group], groups.base[group]) = (steepness, least);
            }
            let (slope, base) = if rule.greatest {
                (zero - slope, slope.times_plus(limit, base))
            } else {
                (slope, base)
            };
            slope.store(&mut slots.slope[first..]);
            base.store(&mut slots.base[first..]);
        }
        Ok(Self { greatest: rule.greatest, slots, leaves, groups })
    }
}

#[inline(always)]
fn all<S: Simd, N: Number, const LEN: usize>(simd: S, values: [N; LEN]) -> [Vector<S, N>; LEN] {
    let mut vectors = [Lanes::all(simd, values[0]); LEN];
    for (vector, value) in vectors.iter_mut().zip(values) {
        *vector = Lanes::all(simd, value);
    }
    vectors
}
