//! Finds the links along a plane's lines, a strip at a time, by the fastest exact means.

mod blocks;
mod count;
mod fractions;
mod horizontal;
mod lane;
mod list;
mod natural;
mod single;
mod sweep;
mod tiles;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;

pub use count::add_distant_degrees;
use fractions::Fractions;
use horizontal::Horizontal;
use lane::{Lane, Vector};
pub use list::{ALL_LINKS, DISTANT_LINKS, Link, for_each_strip};
use natural::Natural;
use sweep::{GROUP, Sight, Sink, Terrain};
use tiles::MOST_LANES;

use super::Criterion;
use super::chord::Fraction;
use super::lines::{Direction, Strip};
use super::plane::{BAND_PIXELS, Plane, Values, with_values};
use crate::{Job, Result, memory, vectorized};

/// Strips take some 300 bytes a position, however few lanes they fill. Lines that are longer than
/// this, and fewer than the lanes, go one at a time.
const LONG_LINE: usize = 1 << 15;

/// One thread's use for the links of its strips.
trait Collector {
    type Sink<S: Simd, L: Lane>: Sink<S, L>;

    /// A sink for terrains of this capacity.
    fn sink<S: Simd, L: Lane>(&self, simd: S, capacity: usize) -> Result<Self::Sink<S, L>>;
    /// Empties the sink, keeping all but the doubtful lanes.
    fn drain<S: Simd, L: Lane>(
        &mut self,
        simd: S,
        sink: &mut Self::Sink<S, L>,
        strip: &Strip,
        doubts: u64,
    ) -> Result<()>;
    /// Takes a link between two slots, from a line scanned alone.
    fn link(&mut self, strip: &Strip, link: Link) -> Result<()>;
    fn finish(&mut self, strip: &Strip) -> Result<()>;
}

/// One thread's part of the lines in one direction. It claims more until none is left.
struct Task<'a> {
    plane: &'a Plane<'a>,
    criterion: Criterion,
    direction: Direction,
    /// The first line that no task has claimed, and how many a claim takes.
    unclaimed: &'a AtomicUsize,
    claim: usize,
    /// Whether there is no other task.
    alone: bool,
    job: &'a Job<'a>,
}

/// Runs `work` on each task of one direction, in parallel. No two tasks share a pixel.
fn for_each_task(
    plane: &Plane,
    criterion: Criterion,
    direction: Direction,
    job: &Job,
    work: impl Fn(Task) -> Result<()> + Sync,
) -> Result<()> {
    let (lines, length) = direction.extent(plane.height, plane.width);
    let share = lines.div_ceil(16 * job.threads());
    let claim = if is_thin(lines, length) { 1 } else { share.next_multiple_of(MOST_LANES) };
    let tasks =
        if plane.pixels() <= BAND_PIXELS { 1 } else { job.threads().min(lines.div_ceil(claim)) };
    let (unclaimed, alone) = (&AtomicUsize::new(0), tasks == 1);
    if length > 1 {
        job.map(0..tasks, |_| {
            if unclaimed.load(Ordering::Relaxed) >= lines {
                return Ok(());
            }
            work(Task { plane, criterion, direction, unclaimed, claim, alone, job })
                .inspect_err(|_| unclaimed.store(lines, Ordering::Relaxed))
        })?;
    }
    Ok(())
}

fn is_thin(lines: usize, length: usize) -> bool {
    length > LONG_LINE && lines < MOST_LANES
}

impl Task<'_> {
    /// Scans with the narrowest lanes that are exact.
    fn scan(&self, collector: &mut impl Collector) -> Result<()> {
        let (lines, length) = self.direction.extent(self.plane.height, self.plane.width);
        let span = self.plane.span;
        macro_rules! with {
            ($sight:expr) => {
                vectorized!(simd => self.scan_strips(simd, $sight, collector))
            };
        }
        match (self.criterion, &self.plane.values) {
            _ if is_thin(lines, length) || span >> f64::MANTISSA_DIGITS > 0 => {
                self.scan_singly(collector)
            }
            (Criterion::Horizontal, Values::U8(_)) => with!(Horizontal::<i8>::default()),
            (Criterion::Horizontal, Values::U16(_)) => with!(Horizontal::<i16>::default()),
            (Criterion::Horizontal, Values::F32(_)) => with!(Horizontal::<f32>::default()),
            (Criterion::Horizontal, _) => with!(Horizontal::<f64>::default()),
            (Criterion::Natural, Values::F32(_)) => with!(Fractions { margin: f32::MARGIN }),
            (Criterion::Natural, Values::F64(_)) => with!(Fractions { margin: f64::MARGIN }),
            (Criterion::Natural, _) => {
                match (Natural::<f32>::new(length, span), Natural::<f64>::new(length, span)) {
                    (Some(narrow), _) => with!(narrow),
                    (None, Some(wide)) => with!(wide),
                    (None, None) => self.scan_singly(collector),
                }
            }
        }
    }

    /// The first line of each strip that this task gets.
    fn first_lines(&self, lanes: usize) -> impl Iterator<Item = usize> {
        let lines = self.direction.extent(self.plane.height, self.plane.width).0;
        std::iter::repeat_with(|| self.unclaimed.fetch_add(self.claim, Ordering::Relaxed))
            .take_while(move |&start| start < lines)
            .flat_map(move |start| (start..lines.min(start + self.claim)).step_by(lanes))
    }

    fn strip(&self, first_line: usize, lanes: usize) -> Strip {
        Strip::new(self.direction, first_line, lanes, (self.plane.height, self.plane.width))
    }

    fn scan_strips<S: Simd, K: Sight<S>, C: Collector>(
        &self,
        simd: S,
        sight: K,
        collector: &mut C,
    ) -> Result<()> {
        let lanes = Vector::<K::Lane, S>::LEN;
        let longest = self.direction.extent(self.plane.height, self.plane.width).1;
        let capacity = longest + lanes + 2 * GROUP;
        let mut terrain = Terrain::new(simd, capacity, self.plane.present.is_some())?;
        let mut sink = collector.sink(simd, capacity)?;
        for first_line in self.first_lines(lanes) {
            self.job.check()?;
            let strip = self.strip(first_line, lanes);
            tiles::load(simd, self.plane, &strip, &mut terrain);
            let doubts = terrain.sweep(simd, sight, strip.length, &mut sink, self.job)?;
            collector.drain(simd, &mut sink, &strip, doubts)?;
            for lane in set_bits(doubts) {
                self.scan_line(&strip, lane, &mut |link| collector.link(&strip, link))?;
            }
            collector.finish(&strip)?;
        }
        Ok(())
    }

    fn scan_singly(&self, collector: &mut impl Collector) -> Result<()> {
        self.first_lines(1).try_for_each(|line| {
            self.job.check()?;
            let strip = self.strip(line, 1);
            self.scan_line(&strip, 0, &mut |link| collector.link(&strip, link))?;
            collector.finish(&strip)
        })
    }

    /// Gives all links of one lane, those of each later pixel nearest first.
    fn scan_line(
        &self,
        strip: &Strip,
        lane: usize,
        link: &mut dyn FnMut(Link) -> Result<()>,
    ) -> Result<()> {
        let slot = |position: usize| (position * strip.lanes + lane) as u32;
        let pixel = |position: usize| strip.pixel_of_slot()(slot(position));
        let Range { mut start, end } = strip.positions(lane);
        while start < end {
            let hole =
                (start..end).find(|&position| !self.plane.is_node(pixel(position))).unwrap_or(end);
            for later in start + 1..hole {
                link(Link { later: slot(later), earlier: slot(later - 1) })?;
            }
            with_values!(self.plane, values => {
                let run = memory::collect((start..hole).map(|position| values[pixel(position)]))?;
                single::links(&run, self.criterion, self.job, &mut |later, earlier| {
                    link(Link { later: slot(start + later), earlier: slot(start + earlier) })
                })?;
            });
            start = hole + 1;
        }
        Ok(())
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
