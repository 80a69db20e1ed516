//! Counts links as the scan finds them, without ever listing them.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::prelude::*;

use super::lane::{Counts, Lane, Mask};
use super::sweep::{GROUP, Sink};
use super::tiles::transpose_rows;
use super::{Collector, Link, for_each_task};
use crate::visibility::Criterion;
use crate::visibility::degrees::too_many_links;
use crate::visibility::lines::{Direction, Strip};
use crate::visibility::plane::Plane;
use crate::{Job, Result, memory};

/// Adds to each pixel's degree its links to pixels that are not adjacent.
///
/// With `most_links`, it stops with an error as soon as it has met more such links.
pub fn add_distant_degrees(
    plane: &Plane,
    criterion: Criterion,
    most_links: Option<u64>,
    degrees: &mut [i32],
    job: &Job,
) -> Result<()> {
    assert_eq!(degrees.len(), plane.pixels());
    let shared =
        SharedDegrees { start: degrees.as_mut_ptr(), len: degrees.len(), _borrow: PhantomData };
    let total = AtomicU64::new(0);
    Direction::ALL.into_iter().try_for_each(|direction| {
        for_each_task(plane, criterion, direction, job, |task| {
            task.scan(&mut Counter {
                degrees: &shared,
                alone: task.alone,
                most_links,
                links: 0,
                total: &total,
            })
        })
    })
}

/// A degree map that the strips of one direction write at once, each to its own pixels.
struct SharedDegrees<'a> {
    start: *mut i32,
    len: usize,
    _borrow: PhantomData<&'a mut [i32]>,
}

// SAFETY: all access goes through `add`, whose callers keep to disjoint pixels.
unsafe impl Sync for SharedDegrees<'_> {}

impl SharedDegrees<'_> {
    /// # Safety
    /// No other thread may be using these pixels.
    #[inline(always)]
    unsafe fn add(&self, first: usize, counts: impl ExactSizeIterator<Item = i32>) {
        assert!(first <= self.len && counts.len() <= self.len - first);
        // SAFETY: the range lies in the borrowed map, and the caller has it to itself.
        let degrees =
            unsafe { std::slice::from_raw_parts_mut(self.start.add(first), counts.len()) };
        for (degree, count) in degrees.iter_mut().zip(counts) {
            *degree += count;
        }
    }
}

struct Counter<'a> {
    degrees: &'a SharedDegrees<'a>,
    /// Whether this task has all the lines, and so the whole map.
    alone: bool,
    most_links: Option<u64>,
    /// Links not yet added to `total`.
    links: u64,
    total: &'a AtomicU64,
}

impl Counter<'_> {
    fn check_limit(&mut self) -> Result<()> {
        let links = std::mem::take(&mut self.links);
        match self.most_links {
            Some(most) if self.total.fetch_add(links, Ordering::Relaxed) + links > most => {
                Err(too_many_links(most))
            }
            _ => Ok(()),
        }
    }
}

/// Links to earlier and to later pixels. Kept apart, each fits its lane: no two distant pixels
/// that one sees horizontally on one side have the same value.
struct Tallies<S: Simd, L: Lane> {
    behind: Vec<Counts<L, S>>,
    ahead: Vec<Counts<L, S>>,
    /// Hidden from the compiler, which would otherwise undo the masked addition.
    minus_one: Counts<L, S>,
    most_links: Option<u64>,
}

#[inline(always)]
fn select<S: Simd, V: SimdBase<S>>(mask: V::Mask, yes: V, no: V) -> V {
    mask.select(yes, no)
}

impl<S: Simd, L: Lane> Sink<S, L> for Tallies<S, L> {
    type Tally = Counts<L, S>;

    #[inline(always)]
    fn tally(simd: S) -> Self::Tally {
        Mask::<L, S>::splat(simd, false).to_vector()
    }

    #[inline(always)]
    fn adjacent(&mut self, _: usize, _: Mask<L, S>) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn link(
        &self,
        _: usize,
        viewer: &mut Self::Tally,
        target: &mut Self::Tally,
        linked: Mask<L, S>,
    ) {
        for tally in [viewer, target] {
            // AVX-512 adds under a mask in one instruction; elsewhere a mask is a vector of -1.
            *tally = match size_of::<Self::Tally>() {
                64 => select::<S, Counts<L, S>>(linked, *tally - self.minus_one, *tally),
                _ => *tally - linked.to_vector(),
            };
        }
    }

    #[inline(always)]
    fn finish_viewers(&mut self, first: usize, tallies: [Self::Tally; GROUP]) {
        self.behind[first..first + GROUP].copy_from_slice(&tallies);
    }

    #[inline(always)]
    fn finish_targets(
        &mut self,
        _: usize,
        first: usize,
        tallies: [Self::Tally; GROUP],
    ) -> Result<()> {
        for (ahead, tally) in self.ahead[first..first + GROUP].iter_mut().zip(tallies) {
            *ahead += tally;
        }
        Ok(())
    }

    /// A long strip can have many times the limit by itself. Recounting as it doubles costs little.
    fn check(&self, viewers: usize, doubts: u64) -> Result<()> {
        let Some(most) =
            self.most_links.filter(|_| viewers >= 1 << 13 && viewers.is_power_of_two())
        else {
            return Ok(());
        };
        let lanes =
            self.behind[1..=viewers].iter().flat_map(|counts| counts.as_slice().iter().enumerate());
        let sure = lanes.filter(|(lane, _)| doubts >> lane & 1 == 0);
        let links: u64 = sure.map(|(_, &count)| L::count(count) as u64).sum();
        if links > most { Err(too_many_links(most)) } else { Ok(()) }
    }
}

impl Collector for Counter<'_> {
    type Sink<S: Simd, L: Lane> = Tallies<S, L>;

    fn sink<S: Simd, L: Lane>(&self, simd: S, capacity: usize) -> Result<Tallies<S, L>> {
        let zeros = || memory::filled(capacity, Tallies::<S, L>::tally(simd));
        Ok(Tallies {
            behind: zeros()?,
            ahead: zeros()?,
            minus_one: std::hint::black_box(Mask::<L, S>::splat(simd, true).to_vector()),
            most_links: self.most_links,
        })
    }

    fn drain<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        tallies: &mut Tallies<S, L>,
        strip: &Strip,
        doubts: u64,
    ) -> Result<()> {
        simd.vectorize(
            #[inline(always)]
            || {
                let behind = &mut tallies.behind[1..=strip.runs()];
                let ahead = &mut tallies.ahead[1..=strip.runs()];
                behind[strip.length..].fill(Tallies::<S, L>::tally(simd));
                if doubts != 0 {
                    let sure = Mask::<L, S>::from_bitmask(simd, !doubts).to_vector();
                    behind.iter_mut().chain(&mut *ahead).for_each(|counts| *counts &= sure);
                }
                if self.most_links.is_some() {
                    for counts in &behind[..strip.length] {
                        self.links += counts
                            .as_slice()
                            .iter()
                            .map(|&count| L::count(count) as u64)
                            .sum::<u64>();
                    }
                }
                // Wider lanes have room for the sum.
                let apart = size_of::<L>() <= 2;
                if apart {
                    transpose_rows(strip, ahead);
                } else {
                    behind.iter_mut().zip(&*ahead).for_each(|(behind, &ahead)| *behind += ahead);
                }
                transpose_rows(strip, behind);
                for (index, (behind, ahead)) in behind.iter().zip(ahead).enumerate() {
                    let (first, inside) = strip.run(index);
                    let soon = self.degrees.start.wrapping_offset(first + strip.lookahead());
                    memory::prefetch(soon, Counts::<L, S>::LEN);
                    let counts = behind.as_slice().iter().zip(ahead.as_slice());
                    let counts = counts.map(|(&behind, &ahead)| {
                        L::count(behind) + if apart { L::count(ahead) } else { 0 }
                    });
                    // Lanes outside the image count 0, and a whole vector is quicker than a part.
                    let fits = first >= 0 && first as usize + strip.lanes <= self.degrees.len;
                    if inside.len() == strip.lanes || self.alone && fits {
                        // SAFETY: the pixels are on this task's lines, or there is no other task.
                        unsafe { self.degrees.add(first as usize, counts) }
                    } else if !inside.is_empty() {
                        let counts = counts.take(inside.end).skip(inside.start);
                        // SAFETY: the pixels are on this task's lines.
                        unsafe {
                            self.degrees.add((first + inside.start as isize) as usize, counts)
                        }
                    }
                    *ahead = Tallies::<S, L>::tally(simd);
                }
                Ok(())
            },
        )
    }

    fn link(&mut self, strip: &Strip, link: Link) -> Result<()> {
        if link.distance(strip) > 1 {
            for slot in [link.later, link.earlier] {
                // SAFETY: the pixel lies on this strip's lines, which no other task has.
                unsafe { self.degrees.add(strip.pixel_of_slot()(slot), std::iter::once(1)) }
            }
            self.links += 1;
        }
        if self.links >= 1 << 20 { self.check_limit() } else { Ok(()) }
    }

    fn finish(&mut self, _: &Strip) -> Result<()> {
        self.check_limit()
    }
}
