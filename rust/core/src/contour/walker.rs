//! Whole walks, one at a time, with any memory.
//!
//! A run of `memory` consecutive vertices decides all that follows. Every run seen is kept in a
//! hash table. A walk has closed once it meets one of its own runs, and if it meets an earlier
//! walk's, it ends as that one did. So a long path that many walks join is followed only once.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Outcome;
use super::choices::Choices;
use crate::{Error, Job, Result, ensure, memory};

/// A longer walk is refused, before its path fills the memory.
const MOST_STEPS: usize = 10_000_000;
/// Earlier walks are forgotten when they have more steps than this between them.
const MOST_KEPT: usize = 1 << 21;
/// Roughly the candidates examined between two looks at the clock.
const WORK_A_CHECK: usize = 1 << 18;

pub struct Walker<'a> {
    choices: &'a Choices,
    memory: usize,
    /// The slots visited, walk after walk.
    pub paths: Vec<u32>,
    /// How each earlier walk ends, seen from each place in its path.
    outcomes: Vec<Outcome>,
    /// The places where the distinct runs begin, with their hashes.
    runs: HashTable<(u32, u32)>,
    /// The time until which each slot is remembered. The clock runs on from walk to walk.
    remembered_until: Vec<u64>,
    clock: u64,
    work: usize,
    job: &'a Job<'a>,
}

impl<'a> Walker<'a> {
    pub fn new(choices: &'a Choices, memory: usize, job: &'a Job<'a>) -> Result<Self> {
        Ok(Self {
            choices,
            // To remember more than every slot changes nothing.
            memory: memory.min(choices.stride),
            paths: Vec::new(),
            outcomes: Vec::new(),
            runs: HashTable::new(),
            remembered_until: memory::zeroed(choices.stride)?,
            clock: 0,
            work: 0,
            job,
        })
    }

    pub fn walk(&mut self, start: u32) -> Result<Outcome> {
        if self.paths.len() > MOST_KEPT {
            self.paths.clear();
            self.outcomes.clear();
            self.runs.clear();
        }
        self.clock += self.memory as u64;
        let (first, run) = (self.paths.len(), self.memory.max(1));
        let mut slot = start;
        // The place from which the outcome is known, and that outcome.
        let (known, end) = loop {
            if slot == self.choices.nowhere {
                break (self.paths.len(), Outcome { transient: 0, period: 0 });
            }
            self.visit(slot)?;
            if self.paths.len() >= first + run {
                let place = self.paths.len() - run;
                self.check_length(place - first)?;
                match self.earlier_place(place)? {
                    Some(earlier) if earlier < first => break (place, self.outcomes[earlier]),
                    Some(earlier) => {
                        break (
                            earlier,
                            Outcome { transient: 0, period: (place - earlier) as u32 },
                        );
                    }
                    None => {}
                }
            }
            slot = self.destination(slot);
        };
        let from = |place| Outcome {
            transient: end.transient + known.saturating_sub(place) as u32,
            period: end.period,
        };
        memory::reserve(&mut self.outcomes, self.paths.len() - first)?;
        self.outcomes.extend((first..self.paths.len()).map(from));
        // Again, so that a refusal does not depend on which walks this thread has seen.
        self.check_length(from(first).length()).map(|()| from(first))
    }

    fn destination(&self, here: u32) -> u32 {
        if self.memory == 0 {
            return self.choices.plane(0)[here as usize];
        }
        let forgotten = |&slot: &u32| self.remembered_until[slot as usize] <= self.clock;
        self.choices.neighbors(here).find(forgotten).unwrap_or(self.choices.nowhere)
    }

    fn visit(&mut self, slot: u32) -> Result<()> {
        self.work += self.memory + 1;
        if self.work > WORK_A_CHECK {
            self.work = 0;
            self.job.check()?;
        }
        self.clock += 1;
        self.remembered_until[slot as usize] = self.clock + self.memory as u64;
        memory::reserve(&mut self.paths, 1)?;
        self.paths.push(slot);
        Ok(())
    }

    /// Where the run from `place` to the end was first seen. If nowhere, it is recorded.
    fn earlier_place(&mut self, place: usize) -> Result<Option<usize>> {
        let run = &self.paths[place..];
        let hash = FxBuildHasher.hash_one(run) as u32;
        // The table reads both ends of a 64-bit hash.
        let widened = |&(_, hash): &(u32, u32)| u64::from(hash) << 32 | u64::from(hash);
        let entry = (place as u32, hash);
        let is_same = |&(earlier, _): &(u32, u32)| self.paths[earlier as usize..].starts_with(run);
        if let Some(&(earlier, _)) = self.runs.find(widened(&entry), is_same) {
            return Ok(Some(earlier as usize));
        }
        let refused = |_| Error::OutOfMemory(format!("cannot keep a walk of {place} steps"));
        self.runs.try_reserve(1, widened).map_err(refused)?;
        self.runs.insert_unique(widened(&entry), entry, widened);
        Ok(None)
    }

    fn check_length(&self, steps: usize) -> Result<()> {
        ensure!(
            steps <= MOST_STEPS,
            "a walk with memory {} has not closed after {MOST_STEPS} steps; use less memory",
            self.memory
        );
        Ok(())
    }
}
