//! Detects that a run has become periodic, and then skips whole periods.
//!
//! The detector samples the cells only now and then, and remembers a hash of each sample. A hash
//! that comes again is only a hint. The cells are then copied, and the period is proven by
//! comparing them after the same number of generations has passed once more.
//!
//! Samples that are a fixed *interval* apart find a period only after its least common multiple
//! with the interval. So each time that a long run doubles its age, the detector makes a *sweep*:
//! it samples every generation of one interval. The later samples then cannot step over the period.
//! This is Shanks's method of baby steps and giant steps.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{BoardEngine, Engine, EngineKind, Summary};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::pattern::Pattern;
use crate::store::Words;

/// The shortest interval between samples for [`Skipping`]. It is a multiple of the generations in
/// every engine's pass, so sampling cuts no pass short, and also of the common periods.
const MIN_SKIPPING_INTERVAL: u64 = 480;

/// A run spends at least about this many times as long on stepping as on sampling. A higher ratio
/// finds periods later. This one is an estimate, which keeps the cost of sampling below 2%.
const STEPPING_TO_SAMPLING_RATIO: f64 = 60.0;

/// The most hashes that are remembered. It is a round number that keeps the table to about 2 MiB.
const MAX_HASHES: usize = 1 << 16;

/// Cells that can be compared from one generation to another.
///
/// Their *trace* is a sequence of words that identifies them, in whatever layout the engine has.
pub(crate) trait Traced {
    /// Passes the trace to `visit`, part by part. Equal traces must mean equal cells. Equal cells
    /// should nearly always give equal traces, or periods will be missed.
    fn trace(&self, visit: &mut dyn FnMut(&[u64]));

    /// As [`Traced::trace`], but different cells may give the same words, if that is much quicker.
    /// These words are only hashed, and never taken as proof.
    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        self.trace(visit);
    }

    /// About how many generations can be stepped in the time that one sketch takes.
    fn trace_cost(&self) -> f64;
}

/// A period that the hashes suggest, and that is not yet proven.
struct Candidate {
    period: u64,
    /// The trace that must come again after `period` generations.
    trace: Words,
}

/// The detector of cycles. Its owner advances the cells by no more than
/// [`CycleDetector::generations_until_sample`] at a time, and calls [`CycleDetector::observe`]
/// after each advance.
pub(crate) struct CycleDetector {
    budget: Budget,
    /// The number of generations that have been reported.
    age: u64,
    next_sample_age: u64,
    /// The generations between samples, outside a sweep. It is a multiple of `min_interval`.
    interval: u64,
    min_interval: u64,
    /// The age at which the interval is next chosen.
    next_review_age: u64,
    /// Until this age, every generation is sampled.
    sweep_end_age: u64,
    age_by_hash: FxHashMap<u64, u64>,
    candidate: Option<Candidate>,
    period: Option<u64>,
    /// Why the latest hint could not be followed up.
    failure: Option<Error>,
}

impl CycleDetector {
    pub(crate) fn new(min_interval: u64, budget: Budget) -> Self {
        Self {
            budget,
            age: 0,
            next_sample_age: min_interval,
            interval: min_interval,
            min_interval,
            next_review_age: 0,
            sweep_end_age: 0,
            age_by_hash: FxHashMap::default(),
            candidate: None,
            period: None,
            failure: None,
        }
    }

    /// A number of generations after which the cells are proven to repeat. It may be a multiple of
    /// the shortest period.
    pub(crate) fn period(&self) -> Option<u64> {
        self.period
    }

    /// Fails if a period may have been missed for lack of memory. A run only loses time by that,
    /// but an analysis would give a wrong answer.
    pub(crate) fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The most generations that may pass before the next call of [`CycleDetector::observe`].
    pub(crate) fn generations_until_sample(&self) -> u64 {
        self.next_sample_age - self.age
    }

    /// Starts a sweep at the next sample, unless it would last more than `max_generations`. The
    /// sweep finds any period that has already come round once.
    pub(crate) fn sweep(&mut self, max_generations: u64) {
        if self.interval <= max_generations {
            self.sweep_end_age = self.next_sample_age + self.interval;
        }
    }

    /// Whether it is in a sweep, or is waiting to prove a period.
    pub(crate) fn is_busy(&self) -> bool {
        self.candidate.is_some() || self.is_sweeping()
    }

    fn is_sweeping(&self) -> bool {
        self.age < self.sweep_end_age
    }

    /// Records that the cells have advanced by `generations`, and samples them if that is due. Work
    /// that could not pay for itself within `generations_left` is left out.
    pub(crate) fn observe(&mut self, cells: &impl Traced, generations: u64, generations_left: u64) {
        self.age += generations;
        if self.age < self.next_sample_age {
            return;
        }

        if let Some(candidate) = self.candidate.take() {
            let is_proven = has_trace(cells, &candidate.trace);
            self.period = is_proven.then_some(candidate.period);
        } else if generations_left >= 2 * self.interval {
            self.sample(cells, generations_left);
        }

        let wait = match &self.candidate {
            Some(candidate) => candidate.period,
            None if self.is_sweeping() => 1,
            None => self.interval,
        };
        self.next_sample_age = self.age + wait;
    }

    fn sample(&mut self, cells: &dyn Traced, generations_left: u64) {
        let hash = hash_of(cells);
        if let Some(earlier_age) = self.age_by_hash.remove(&hash) {
            let period = self.age - earlier_age;
            // The proof takes one period, and there must be another left to skip.
            if period <= generations_left / 2 {
                match copy_trace(cells, self.budget) {
                    Ok(trace) => self.candidate = trace.map(|trace| Candidate { period, trace }),
                    Err(error) => self.failure = Some(error),
                }
            }
        }
        if self.age >= self.next_review_age {
            self.review(cells.trace_cost());
        }
        if self.age_by_hash.len() < MAX_HASHES {
            self.age_by_hash.insert(hash, self.age);
        }
    }

    /// Fits the interval to what a sketch costs now, and starts a sweep if the run can afford one.
    fn review(&mut self, trace_cost: f64) {
        self.next_review_age = 2 * self.age;

        let generations_per_sample = trace_cost * STEPPING_TO_SAMPLING_RATIO;
        self.interval = (generations_per_sample as u64)
            .next_multiple_of(self.min_interval)
            .max(self.min_interval);

        // A sweep takes `interval` samples. The run so far must have paid for them twice over.
        if self.age as f64 >= 2.0 * generations_per_sample * self.interval as f64 {
            self.sweep_end_age = self.age + self.interval;
        }

        // This leaves room for the samples up to the next review.
        if self.age_by_hash.len() > MAX_HASHES / 2 {
            self.age_by_hash.clear();
        }
    }
}

fn hash_of(cells: &dyn Traced) -> u64 {
    let mut hasher = FxHasher::default();
    cells.sketch(&mut |part| hasher.write(bytemuck::cast_slice(part)));
    hasher.finish()
}

/// Whether two traces are equal.
pub(crate) fn have_same_trace(a: &dyn Traced, b: &dyn Traced, budget: Budget) -> Result<bool> {
    Ok(copy_trace(a, budget)?.is_some_and(|trace| has_trace(b, &trace)))
}

/// A copy of the cells' trace, or `None` if it changed while it was being copied.
fn copy_trace(cells: &dyn Traced, budget: Budget) -> Result<Option<Words>> {
    let mut length = 0;
    cells.trace(&mut |part| length += part.len());

    // The engine itself holds about as much as the copy.
    let copy_bytes = length as u64 * size_of::<u64>() as u64;
    budget.check(2 * copy_bytes, "proving a period")?;
    let mut copy = Words::zeroed(length)?;

    // If a GPU fails after the length was measured, the second trace has a different length.
    let mut unfilled = &mut *copy;
    let mut has_overflowed = false;
    cells.trace(&mut |part| match unfilled.split_off_mut(..part.len()) {
        Some(destination) => destination.copy_from_slice(part),
        None => has_overflowed = true,
    });
    let is_complete = !has_overflowed && unfilled.is_empty();
    Ok(is_complete.then_some(copy))
}

fn has_trace(cells: &dyn Traced, expected: &[u64]) -> bool {
    let mut unmatched = expected;
    let mut is_same = true;
    cells.trace(&mut |part| {
        if unmatched.split_off(..part.len()) != Some(part) {
            is_same = false;
        }
    });
    is_same && unmatched.is_empty()
}

/// Wraps the engine of a bounded world, and skips whole periods once its cells repeat.
pub(super) struct Skipping<E> {
    engine: E,
    detector: CycleDetector,
}

impl<E> Skipping<E> {
    pub(super) fn new(engine: E, budget: Budget) -> Self {
        Self {
            engine,
            detector: CycleDetector::new(MIN_SKIPPING_INTERVAL, budget),
        }
    }
}

impl<E: BoardEngine> Skipping<E> {
    /// Advances no farther than the detector's next sample.
    fn advance_and_observe(&mut self, max_generations: &Count) -> Result<Count> {
        let limit = max_generations.at_most(self.detector.generations_until_sample());
        let done = self.engine.advance_some(&limit.into())?;
        let generations = done.at_most(u64::MAX);
        let left = max_generations.saturating_sub(&done).at_most(u64::MAX);
        self.detector.observe(&self.engine, generations, left);
        Ok(done)
    }
}

impl<E: BoardEngine> Engine for Skipping<E> {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        let Some(period) = self.detector.period() else {
            return self.advance_and_observe(max_generations);
        };
        if *max_generations < period.into() {
            return self.engine.advance_some(max_generations);
        }
        // Whole periods leave the cells as they are, so they pass without any work.
        let remainder = &max_generations.0 % period;
        Ok(Count(&max_generations.0 - remainder))
    }

    fn announce(&mut self, generations: &Count) {
        self.engine.announce(generations);
    }

    fn pattern(&self) -> Result<Pattern> {
        self.engine.pattern()
    }

    fn summary(&self) -> Summary {
        self.engine.summary()
    }

    fn population(&self) -> Count {
        self.engine.population()
    }
}
