//! One walk at a time, with any memory.
//!
//! The last `memory` vertices decide all that follows, so the walk has closed once such a run
//! recurs. As in Brent's method, one run is kept as a mark, and the mark moves on at doubling
//! intervals.

use super::Outcome;
use super::choices::Choices;
use crate::{Job, Result, ensure, memory};

/// A walk that has not closed by then is refused, before its path fills the memory.
pub const MOST_STEPS: usize = 1 << 26;
/// Roughly the candidates examined between two looks at the clock.
const WORK_A_CHECK: usize = 1 << 20;

pub struct Walker<'a> {
    choices: &'a Choices,
    memory: usize,
    /// The slots visited, in order.
    pub path: Vec<u32>,
    /// The time until which each slot is remembered. The clock runs on from walk to walk.
    remembered_until: Vec<u64>,
    clock: u64,
    work: usize,
    job: &'a Job<'a>,
}

impl<'a> Walker<'a> {
    pub fn new(choices: &'a Choices, memory: usize, job: &'a Job<'a>) -> Result<Self> {
        let remembered_until = memory::zeroed(choices.stride)?;
        // To remember more than every slot changes nothing.
        let memory = memory.min(choices.stride);
        Ok(Self { choices, memory, path: Vec::new(), remembered_until, clock: 0, work: 0, job })
    }

    /// Walks from a slot. It may give up, with no period, if transient and period add up to more
    /// than the memory plus `patience`.
    pub fn walk(&mut self, start: u32, patience: usize) -> Result<Outcome> {
        self.path.clear();
        self.clock += self.memory as u64;
        self.visit(start)?;
        let run = self.memory.max(1);
        let (mut mark, mut interval) = (patience.min(4) - 1, self.memory + patience.min(4));
        loop {
            for period in 1..=interval {
                while self.path.len() < mark + period + run {
                    let to = self.destination();
                    if to == self.choices.nowhere {
                        return Ok(Outcome { transient: self.path.len() as u32, period: 0 });
                    }
                    self.visit(to)?;
                }
                let recurs = |index: usize| self.path[index] == self.path[index + period];
                if (mark..mark + run).all(recurs) {
                    let transient =
                        (0..mark).rposition(|index| !recurs(index)).map_or(0, |i| i + 1);
                    return Ok(Outcome { transient: transient as u32, period: period as u32 });
                }
            }
            if mark + 1 >= patience && interval - self.memory >= patience {
                return Ok(Outcome { transient: self.path.len() as u32, period: 0 });
            }
            (mark, interval) = (mark + interval, 2 * interval);
        }
    }

    #[inline]
    fn destination(&self) -> u32 {
        let here = self.path[self.path.len() - 1];
        if self.memory == 0 {
            return self.choices.plane(0)[here as usize];
        }
        let forgotten = |&slot: &u32| self.remembered_until[slot as usize] <= self.clock;
        self.choices.neighbors(here).find(forgotten).unwrap_or(self.choices.nowhere)
    }

    #[inline]
    fn visit(&mut self, slot: u32) -> Result<()> {
        self.work += self.memory + 1;
        if self.work > WORK_A_CHECK {
            self.work = 0;
            self.job.check()?;
            ensure!(
                self.path.len() < MOST_STEPS,
                "a walk with memory {} has not closed after {MOST_STEPS} steps; use less memory",
                self.memory
            );
        }
        self.clock += 1;
        self.remembered_until[slot as usize] = self.clock + self.memory as u64;
        memory::reserve(&mut self.path, 1)?;
        self.path.push(slot);
        Ok(())
    }
}
