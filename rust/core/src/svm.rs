//! One-vs-all support vector machines, which share the rows of one kernel matrix.
//!
//! Each class is solved by sequential minimal optimisation, choosing pairs as LIBSVM does (Fan,
//! Chen and Lin, 2005). A sample's weight is its multiplier times its side, ±1, and its residual
//! is its side less the machine's output. Moving weight from a sample of low residual to one of
//! high residual improves the fit; when no such move is left, all free residuals equal the
//! intercept. Every pass over the samples is branch-free, so the compiler vectorises it.

use std::rc::Rc;

use crate::{Job, Result, ensure, memory, vectorized};

/// The gap between residuals at which a class counts as solved; LIBSVM's default.
const TOLERANCE: f32 = 1e-3;
/// Stands in for the curvature between two samples that coincide.
const LEAST_CURVATURE: f32 = 1e-12;
/// The kernel's rows are kept until they hold this many values.
const MOST_CACHED: usize = 64 << 20;

/// `coef0 + gamma * x.y`, or its square.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub squared: bool,
    pub gamma: f32,
    pub coef0: f32,
}

pub struct Settings {
    pub kernel: Kernel,
    /// The largest weight that a sample may have.
    pub cost: f64,
    pub most_steps: usize,
}

/// One class against the rest.
pub struct Machine {
    pub weights: Vec<f64>,
    pub intercept: f64,
    pub converged: bool,
}

/// Fits a machine for each class. `columns` holds each feature's values for all samples in turn.
pub fn one_vs_all(
    columns: &[f32],
    truth: &[u32],
    classes: u32,
    settings: &Settings,
    job: &Job,
) -> Result<Vec<Machine>> {
    let count = truth.len();
    ensure!(
        (1..=u32::MAX as usize).contains(&count) && columns.len().is_multiple_of(count),
        "{} values cannot be the features of {count} samples",
        columns.len()
    );
    let mut matrix = KernelMatrix::new(columns, count, settings.kernel)?;
    let mut machines = Vec::new();
    for class in 0..classes {
        let sides =
            memory::collect(truth.iter().map(|&own| if own == class { 1.0 } else { -1.0 }))?;
        memory::reserve(&mut machines, 1)?;
        machines.push(vectorized!(_ => solve(&mut matrix, &sides, settings, job))?);
    }
    Ok(machines)
}

#[inline(always)]
fn solve(
    matrix: &mut KernelMatrix,
    sides: &[f32],
    settings: &Settings,
    job: &Job,
) -> Result<Machine> {
    let limits =
        |at: usize| if sides[at] > 0.0 { (0.0, settings.cost) } else { (-settings.cost, 0.0) };
    let mut weights = memory::zeroed::<f64>(sides.len())?;
    let mut residuals = memory::collect(sides.iter().copied())?;
    // Added to a residual, these take a sample that is at its limit out of the running.
    let barrier = |free: bool| if free { 0.0 } else { f32::INFINITY };
    let mut full = memory::collect(sides.iter().map(|&side| barrier(side > 0.0)))?;
    let mut empty = memory::collect(sides.iter().map(|&side| barrier(side < 0.0)))?;
    let mut steps = 0;
    loop {
        let (taker, high) = greatest(residuals.iter().zip(&full).map(|(value, bar)| value - bar));
        let low = -greatest(residuals.iter().zip(&empty).map(|(value, bar)| -value - bar)).1;
        let converged = high - low < TOLERANCE;
        if converged || steps == settings.most_steps {
            return Ok(Machine { weights, intercept: f64::from(high + low) / 2.0, converged });
        }
        job.check()?;
        steps += 1;

        let taker_row = matrix.row(taker)?;
        let own = matrix.diagonal[taker];
        let curvature =
            |other: f32, between: f32| (own + other - 2.0 * between).max(LEAST_CURVATURE);
        let pairs = residuals.iter().zip(&empty).zip(matrix.diagonal.iter().zip(taker_row.iter()));
        let (giver, _) = greatest(pairs.map(|((value, bar), (&other, &between))| {
            let gap = high - value - bar;
            gap * gap.abs() / curvature(other, between)
        }));
        let wanted =
            (high - residuals[giver]) / curvature(matrix.diagonal[giver], taker_row[giver]);
        let (ceiling, floor) = (limits(taker).1, limits(giver).0);
        let (room, stock) = (ceiling - weights[taker], weights[giver] - floor);
        let moved = f64::from(wanted).min(room).min(stock);
        weights[taker] = if moved == room { ceiling } else { weights[taker] + moved };
        weights[giver] = if moved == stock { floor } else { weights[giver] - moved };
        for at in [taker, giver] {
            full[at] = barrier(weights[at] < limits(at).1);
            empty[at] = barrier(weights[at] > limits(at).0);
        }
        let giver_row = matrix.row(giver)?;
        for (value, (to, from)) in residuals.iter_mut().zip(taker_row.iter().zip(giver_row.iter()))
        {
            *value -= moved as f32 * (to - from);
        }
    }
}

/// The place and value of the greatest. Both go into one integer, whose maximum vectorises.
#[inline(always)]
fn greatest(values: impl Iterator<Item = f32>) -> (usize, f32) {
    // Makes the order of a float's bits that of its value; it is its own inverse.
    let ordered = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
    let mut best = i64::MIN;
    for (place, value) in values.enumerate() {
        best = best.max(i64::from(ordered(value.to_bits() as i32)) << 32 | place as i64);
    }
    (best as u32 as usize, f32::from_bits(ordered((best >> 32) as i32) as u32))
}

/// The kernel between all samples. A row is computed when first needed, by whichever class.
struct KernelMatrix<'a> {
    columns: &'a [f32],
    kernel: Kernel,
    diagonal: Vec<f32>,
    rows: Vec<Option<Rc<Vec<f32>>>>,
    cached: usize,
}

impl<'a> KernelMatrix<'a> {
    fn new(columns: &'a [f32], count: usize, kernel: Kernel) -> Result<Self> {
        let mut diagonal = memory::zeroed::<f32>(count)?;
        for column in columns.chunks_exact(count) {
            diagonal.iter_mut().zip(column).for_each(|(sum, value)| *sum += value * value);
        }
        kernel.apply(&mut diagonal);
        // No entry exceeds the diagonal's largest, and sums of many must stay finite.
        ensure!(
            diagonal.iter().all(|&value| value < 1e24),
            "the features are too large for an SVM; standardise them first"
        );
        Ok(Self { columns, kernel, diagonal, rows: memory::filled(count, None)?, cached: 0 })
    }

    #[inline(always)]
    fn row(&mut self, sample: usize) -> Result<Rc<Vec<f32>>> {
        if let Some(row) = &self.rows[sample] {
            return Ok(Rc::clone(row));
        }
        let count = self.rows.len();
        if self.cached >= MOST_CACHED {
            self.rows.fill(None);
            self.cached = 0;
        }
        let mut row = memory::zeroed::<f32>(count)?;
        for column in self.columns.chunks_exact(count) {
            let own = column[sample];
            for (sum, value) in row.iter_mut().zip(column) {
                *sum += own * value;
            }
        }
        self.kernel.apply(&mut row);
        self.cached += count;
        Ok(Rc::clone(self.rows[sample].insert(Rc::new(row))))
    }
}

impl Kernel {
    /// Turns dot products into the kernel's values.
    #[inline(always)]
    fn apply(self, products: &mut [f32]) {
        for value in products {
            let base = self.coef0 + self.gamma * *value;
            *value = if self.squared { base * base } else { base };
        }
    }
}
