//! The DPSW signature: the share of walks of each short length, for each memory, threshold and rule.

use super::choices::Choices;
use super::lockstep;
use super::network::{Criterion, Network, Rule, Threshold};
use super::states::{self, States};
use super::vertices::Points;
use crate::{Job, Result, ensure, memory, vectorized};

/// The most values that one signature may have.
const MOST_VALUES: usize = 10_000_000;

const RULES: [Rule; 4] = [
    Rule { criterion: Criterion::Degree, greatest: false },
    Rule { criterion: Criterion::Degree, greatest: true },
    Rule { criterion: Criterion::Weight, greatest: false },
    Rule { criterion: Criterion::Weight, greatest: true },
];

/// The settings of a signature, whose axes are memory, threshold, rule and bin.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    thresholds: &'a [Threshold],
    max_memory: usize,
    bins: usize,
}

impl<'a> Signature<'a> {
    pub fn new(thresholds: &'a [Threshold], max_memory: usize, bins: usize) -> Result<Self> {
        let axes = [max_memory.saturating_add(1), thresholds.len(), RULES.len(), bins];
        let values = axes.into_iter().fold(1, usize::saturating_mul);
        let valid = (1..=MOST_VALUES).contains(&values);
        ensure!(valid, "a signature must have 1 to {MOST_VALUES} values, got shape {axes:?}");
        Ok(Self { thresholds, max_memory, bins })
    }

    pub fn values(self) -> usize {
        (self.max_memory + 1) * self.thresholds.len() * RULES.len() * self.bins
    }

    pub fn of(self, points: Points, job: &Job) -> Result<Vec<f64>> {
        let mut shares = memory::zeroed(self.values())?;
        self.fill(points, &mut shares, job)?;
        Ok(shares)
    }

    /// The signatures of a batch, one after another.
    pub fn of_each(self, contours: &[Points], job: &Job) -> Result<Vec<f64>> {
        let mut shares = memory::zeroed(contours.len().saturating_mul(self.values()))?;
        job.map(shares.chunks_mut(self.values()).enumerate(), |(item, shares)| {
            self.fill(contours[item], shares, job).map_err(|error| error.in_item(item))
        })?;
        Ok(shares)
    }

    fn fill(self, points: Points, shares: &mut [f64], job: &Job) -> Result<()> {
        let network = Network::new(points, job)?;
        let counts = job.map(self.thresholds, |&threshold| self.count(&network, threshold, job))?;
        let run = RULES.len() * self.bins;
        for (memory, shares) in shares.chunks_mut(self.thresholds.len() * run).enumerate() {
            let counts = counts.iter().flat_map(|counts| &counts[memory * run..][..run]);
            for (share, &count) in shares.iter_mut().zip(counts) {
                *share = f64::from(count) / network.vertex_count() as f64;
            }
        }
        Ok(())
    }

    /// The walks at one threshold, by memory, rule and bin.
    fn count(self, network: &Network, threshold: Threshold, job: &Job) -> Result<Vec<u32>> {
        let mut counts = memory::zeroed(self.values() / self.thresholds.len())?;
        let limit = network.limit(threshold);
        let classes = network.classes(limit, job)?;
        // A cycle has more vertices than the memory holds.
        let max_memory = self.max_memory.min(network.vertex_count() - 1);
        for (index, rule) in RULES.into_iter().enumerate() {
            let choices = network.index.choices(limit, &classes, rule, max_memory, job)?;
            for memory in 0..=max_memory {
                let counts = &mut counts[(memory * RULES.len() + index) * self.bins..][..self.bins];
                count_lengths(network, &choices, memory, counts, job)?;
            }
        }
        Ok(counts)
    }
}

/// Counts the walks whose transient and period add up to `memory + 1`, `memory + 2`, and so on.
fn count_lengths(
    network: &Network,
    choices: &Choices,
    memory: usize,
    counts: &mut [u32],
    job: &Job,
) -> Result<()> {
    if memory <= states::MOST_MEMORY && counts.len() <= states::MOST_BINS {
        States::new(choices, memory)?.count_closed(counts);
    } else if memory > states::MOST_MEMORY && counts.len() <= lockstep::MOST_BINS {
        vectorized!(simd => lockstep::count_closed(simd, choices, memory, counts, job))?;
    } else {
        for outcome in network.outcomes(choices, memory, job)? {
            if outcome.period > 0
                && let Some(count) = counts.get_mut(outcome.length() - memory - 1)
            {
                *count += 1;
            }
        }
        return Ok(());
    }
    // A walk that has closed at one step is closed at all later ones.
    (1..counts.len()).rev().for_each(|bin| counts[bin] -= counts[bin - 1]);
    Ok(())
}
