//! The contour network: degrees, links and whole walks.

use ethnum::I256;

use super::choices::Choices;
use super::index::{self, Classes, EMPTY, Index};
use super::states::{self, States};
use super::vertices::{Points, Vertices};
use super::walker::Walker;
use crate::{Job, Result, ensure, memory};

/// The most entries that an adjacency matrix may store: two a link.
const MOST_ENTRIES: usize = 250_000_000;

/// A fraction of the longest distance.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    numerator: u32,
    denominator: u32,
}

impl Threshold {
    pub fn new(numerator: u32, denominator: u32) -> Result<Self> {
        let valid = denominator > 0 && numerator <= denominator;
        ensure!(valid, "a threshold must be between 0 and 1, got {numerator}/{denominator}");
        Ok(Self { numerator, denominator })
    }
}

/// What a walker compares first.
#[derive(Clone, Copy, Debug)]
pub enum Criterion {
    Degree,
    Weight,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub criterion: Criterion,
    /// Whether the walker takes the greatest candidate, not the least.
    pub greatest: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Walk {
    pub threshold: Threshold,
    pub memory: usize,
    pub rule: Rule,
}

/// How a walk ends. One that runs out of candidates has period 0, and its length as transient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub transient: u32,
    pub period: u32,
}

impl Outcome {
    /// The transient and one period.
    pub fn length(self) -> usize {
        self.transient as usize + self.period as usize
    }
}

/// The network on a contour's distinct points, numbered in the order of their first appearance.
pub struct Network {
    pub(super) index: Box<dyn Index>,
    /// The occupied slots, in the order that settles ties.
    tie_order: Vec<u32>,
    slot_of: Vec<u32>,
    vertex_in: Vec<u32>,
    longest: I256,
    rounded: bool,
}

impl Network {
    pub fn new(points: Points, job: &Job) -> Result<Self> {
        let vertices = Vertices::new(points, job)?;
        let mut tie_order = vertices.tie_order(job)?;
        let (index, mut vertex_in) = index::build(&vertices, job)?;

        let mut slot_of = memory::filled(points.count(), EMPTY)?;
        for (slot, &sorted) in (0..).zip(&vertex_in).filter(|&(_, &sorted)| sorted != EMPTY) {
            slot_of[vertices.given[sorted as usize] as usize] = slot;
        }
        for entry in &mut tie_order {
            *entry = slot_of[vertices.given[*entry as usize] as usize];
        }
        slot_of.retain(|&slot| slot != EMPTY);
        (0..).zip(&slot_of).for_each(|(vertex, &slot)| vertex_in[slot as usize] = vertex);
        let (longest, rounded) = (vertices.longest, vertices.scale.is_some());
        Ok(Self { index, tie_order, slot_of, vertex_in, longest, rounded })
    }

    pub fn vertex_count(&self) -> usize {
        self.slot_of.len()
    }

    /// The longest gap that is a link.
    pub(super) fn limit(&self, threshold: Threshold) -> I256 {
        let [above, below] =
            [threshold.numerator, threshold.denominator].map(|x| i128::from(x).pow(2));
        (self.longest * above + if self.rounded { below / 2 } else { 0 }) / below
    }

    /// The vertices' degrees, one row a threshold.
    pub fn degrees(&self, thresholds: &[Threshold], job: &Job) -> Result<Vec<i64>> {
        let mut degrees = memory::zeroed(thresholds.len().saturating_mul(self.vertex_count()))?;
        job.map(degrees.chunks_mut(self.vertex_count()).zip(thresholds), |(row, &threshold)| {
            let by_slot = self.index.degrees(self.limit(threshold), job)?;
            for (degree, &slot) in row.iter_mut().zip(&self.slot_of) {
                *degree = by_slot[slot as usize].into();
            }
            Ok(())
        })?;
        Ok(degrees)
    }

    /// The adjacency matrix as sorted CSR: the offsets of the rows, and the columns.
    pub fn adjacency(&self, threshold: Threshold, job: &Job) -> Result<(Vec<i32>, Vec<i32>)> {
        let degrees = self.degrees(&[threshold], job)?;
        let entries = degrees.iter().sum::<i64>();
        ensure!(
            entries <= MOST_ENTRIES as i64,
            "an adjacency matrix may have {} links, got {}; lower the threshold",
            MOST_ENTRIES / 2,
            entries / 2
        );
        let mut offsets = memory::zeroed(degrees.len() + 1)?;
        let mut columns = memory::zeroed(entries as usize)?;
        let mut rows = memory::collect(self.vertex_in.iter().map(|_| Default::default()))?;
        let mut rest = &mut columns[..];
        for (vertex, &degree) in degrees.iter().enumerate() {
            offsets[vertex + 1] = offsets[vertex] + degree as i32;
            (rows[self.slot_of[vertex] as usize], rest) = rest.split_at_mut(degree as usize);
        }
        let (limit, width) = (self.limit(threshold), self.index.width());
        job.map(rows.chunks_mut(width).enumerate(), |(leaf, rows): (_, &mut [&mut [i32]])| {
            // Sorting the links of a whole leaf puts each of its rows in order.
            let mut links = Vec::new();
            self.index.list_links(limit, leaf, &mut links)?;
            for (slot, lanes) in &mut links {
                if *slot as usize / width == leaf {
                    *lanes &= !(1 << (*slot as usize % width));
                }
                *slot = self.vertex_in[*slot as usize];
            }
            links.sort_unstable_by_key(|link| link.0);
            for (lane, row) in rows.iter_mut().enumerate() {
                let linked = links.iter().filter(|link| link.1 >> lane & 1 == 1);
                row.iter_mut().zip(linked).for_each(|(column, link)| *column = link.0 as i32);
            }
            Ok(())
        })?;
        drop(rows);
        Ok((offsets, columns))
    }

    /// The outcome of the walk from each vertex.
    pub fn walks(&self, walk: Walk, job: &Job) -> Result<Vec<Outcome>> {
        self.outcomes(&self.choices(walk, job)?, walk.memory, job)
    }

    pub(super) fn outcomes(
        &self,
        choices: &Choices,
        memory: usize,
        job: &Job,
    ) -> Result<Vec<Outcome>> {
        if memory <= states::MOST_MEMORY {
            let by_slot = States::new(choices, memory)?.outcomes()?;
            return memory::collect(self.slot_of.iter().map(|&slot| by_slot[slot as usize]));
        }
        let mut outcomes =
            memory::filled(self.vertex_count(), Outcome { transient: 0, period: 0 })?;
        // One walker a thread, since a walker saves work by what it has seen.
        let share = self.vertex_count().div_ceil(job.threads());
        job.map(
            outcomes.chunks_mut(share).zip(self.slot_of.chunks(share)),
            |(outcomes, starts)| {
                let mut walker = Walker::new(choices, memory, job)?;
                for (outcome, &start) in outcomes.iter_mut().zip(starts) {
                    *outcome = walker.walk(start)?;
                }
                Ok(())
            },
        )?;
        Ok(outcomes)
    }

    /// The vertices that the walk from `start` visits in its transient and first period.
    pub fn trajectory(&self, walk: Walk, start: usize, job: &Job) -> Result<(Vec<i64>, Outcome)> {
        let count = self.vertex_count();
        ensure!(start < count, "start must be below the {count} vertices, got {start}");
        let choices = self.choices(walk, job)?;
        let mut walker = Walker::new(&choices, walk.memory, job)?;
        let outcome = walker.walk(self.slot_of[start])?;
        let path = &walker.paths[..outcome.length()];
        let vertices = path.iter().map(|&slot| self.vertex_in[slot as usize].into());
        Ok((memory::collect(vertices)?, outcome))
    }

    fn choices(&self, walk: Walk, job: &Job) -> Result<Choices> {
        let limit = self.limit(walk.threshold);
        self.index.choices(limit, &self.classes(limit, job)?, walk.rule, walk.memory, job)
    }

    pub(super) fn classes(&self, limit: I256, job: &Job) -> Result<Classes> {
        Classes::new(&self.index.degrees(limit, job)?, &self.tie_order)
    }
}
