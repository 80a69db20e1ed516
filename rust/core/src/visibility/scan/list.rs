//! Lists the links of one strip at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lane::{Lane, Mask};
use super::sweep::{GROUP, Sink};
use super::{Collector, for_each_task};
use crate::visibility::Criterion;
use crate::visibility::lines::{Direction, Strip};
use crate::visibility::plane::Plane;
use crate::{Job, Result, memory};

/// Two linked slots of a strip.
#[derive(Clone, Copy)]
pub struct Link {
    pub later: u32,
    pub earlier: u32,
}

impl Link {
    /// The number of steps between the two.
    #[inline(always)]
    pub fn distance(self, strip: &Strip) -> usize {
        (self.later - self.earlier) as usize >> strip.lanes.trailing_zeros()
    }
}

pub const ALL_LINKS: Range<usize> = 1..usize::MAX;
pub const DISTANT_LINKS: Range<usize> = 2..usize::MAX;

/// Calls `visit` with each strip in one direction and its links of the given lengths, in parallel.
///
/// Each slot's links to earlier ones come nearest first. No two strips share a pixel.
pub fn for_each_strip(
    plane: &Plane,
    criterion: Criterion,
    direction: Direction,
    distances: Range<usize>,
    job: &Job,
    visit: &(dyn Fn(&Strip, &[Link]) -> Result<()> + Sync),
) -> Result<()> {
    for_each_task(plane, criterion, direction, job, |task| {
        task.scan(&mut Lister {
            links: Vec::new(),
            count: 0,
            distances: distances.clone(),
            visit,
            job,
        })
    })
}

struct Lister<'a> {
    /// The first `count` are the strip's links; the rest is room to write ahead.
    links: Vec<Link>,
    count: usize,
    distances: Range<usize>,
    visit: &'a (dyn Fn(&Strip, &[Link]) -> Result<()> + Sync),
    job: &'a Job<'a>,
}

/// Two terrain indices, and the lanes in which they are linked.
#[derive(Clone, Copy, Default)]
struct Pair {
    later: u32,
    earlier: u32,
    lanes: u64,
}

#[derive(Default)]
struct Pairs {
    pairs: Vec<Pair>,
    count: usize,
}

/// Lengthens `buffer` to at least `len`.
#[inline(always)]
fn make_room<T: Clone>(buffer: &mut Vec<T>, len: usize, filler: T) -> Result<()> {
    #[cold]
    fn grow<T: Clone>(buffer: &mut Vec<T>, len: usize, filler: T) -> Result<()> {
        let len = len + 1024;
        memory::reserve(buffer, len - buffer.len())?;
        buffer.resize(len, filler);
        Ok(())
    }
    if buffer.len() < len { grow(buffer, len, filler) } else { Ok(()) }
}

impl<S: Simd, L: Lane> Sink<S, L> for Pairs {
    /// The lanes in which a target is linked to each viewer of the group.
    type Tally = [u64; GROUP];

    #[inline(always)]
    fn tally(_: S) -> Self::Tally {
        [0; GROUP]
    }

    #[inline(always)]
    fn adjacent(&mut self, viewer: usize, linked: Mask<L, S>) -> Result<()> {
        make_room(&mut self.pairs, self.count + 1, Pair::default())?;
        let later = viewer as u32;
        self.pairs[self.count] = Pair { later, earlier: later - 1, lanes: linked.to_bitmask() };
        self.count += usize::from(linked.any_true());
        Ok(())
    }

    #[inline(always)]
    fn link(
        &self,
        member: usize,
        _: &mut Self::Tally,
        target: &mut Self::Tally,
        linked: Mask<L, S>,
    ) {
        target[member] = linked.to_bitmask();
    }

    #[inline(always)]
    fn finish_viewers(&mut self, _: usize, _: [Self::Tally; GROUP]) {}

    #[inline(always)]
    fn finish_targets(
        &mut self,
        first_viewer: usize,
        first: usize,
        tallies: [Self::Tally; GROUP],
    ) -> Result<()> {
        make_room(&mut self.pairs, self.count + GROUP * GROUP, Pair::default())?;
        let (room, mut kept) = (&mut self.pairs[self.count..][..GROUP * GROUP], 0);
        for (target, tally) in tallies.iter().enumerate().rev() {
            for (member, &lanes) in tally.iter().enumerate() {
                // Written in any case and kept if it has links, which needs no branch.
                room[kept] = Pair {
                    later: (first_viewer + member) as u32,
                    earlier: (first + target) as u32,
                    lanes,
                };
                kept += usize::from(lanes != 0);
            }
        }
        self.count += kept;
        Ok(())
    }
}

impl Collector for Lister<'_> {
    type Sink<S: Simd, L: Lane> = Pairs;

    fn sink<S: Simd, L: Lane>(&self, _: S, _: usize) -> Result<Pairs> {
        Ok(Pairs::default())
    }

    fn drain<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        sink: &mut Pairs,
        strip: &Strip,
        doubts: u64,
    ) -> Result<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let lanes = strip.lanes as u32;
                let lane_numbers = S::u8s::from_fn(simd, |lane| lane as u8);
                let mut count = self.count;
                for (index, pair) in
                    sink.pairs[..std::mem::take(&mut sink.count)].iter().enumerate()
                {
                    if index % (1 << 18) == (1 << 18) - 1 {
                        self.job.check()?;
                    }
                    let wanted = self.distances.contains(&((pair.later - pair.earlier) as usize));
                    let linked = if wanted { pair.lanes & !doubts } else { 0 };
                    let numbers = lane_numbers.compress(S::mask8s::from_bitmask(simd, linked));
                    let (later, earlier) = ((pair.later - 1) * lanes, (pair.earlier - 1) * lanes);
                    let end = count + linked.count_ones() as usize;
                    make_room(&mut self.links, end + 16, Link { later, earlier })?;
                    // Sixteen at a time, writing past the end, so that the loop seldom repeats.
                    for sixteen in numbers.as_slice().as_chunks::<16>().0 {
                        for (link, &lane) in self.links[count..count + 16].iter_mut().zip(sixteen) {
                            *link = Link {
                                later: later + u32::from(lane),
                                earlier: earlier + u32::from(lane),
                            };
                        }
                        count += 16;
                        if count >= end {
                            break;
                        }
                    }
                    count = end;
                }
                self.count = count;
                Ok(())
            },
        )
    }

    fn link(&mut self, strip: &Strip, link: Link) -> Result<()> {
        make_room(&mut self.links, self.count + 1, link)?;
        self.links[self.count] = link;
        self.count += usize::from(self.distances.contains(&link.distance(strip)));
        Ok(())
    }

    fn finish(&mut self, strip: &Strip) -> Result<()> {
        (self.visit)(strip, &self.links[..std::mem::take(&mut self.count)])
    }
}
