//! The one detector of cycles, and skipping ahead once it has found one.
//!
//! It looks at the cells only now and then, and remembers a hash of each look. A hash that comes again
//! is a hint: the cells are then copied, and compared after the same number of generations once more.
//!
//! Looks that are a *gap* apart find a period only after its least common multiple with the gap. So
//! each time that a long run doubles its age, it is looked at in every generation of one gap, after
//! which the looks cannot step over the period (Shanks's baby steps and giant steps).

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{BoardEngine, Engine, EngineKind, Summary};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::store::Words;

/// The least gap when skipping. Every engine's passes divide it, and so do the common periods.
const GAP: u64 = 480;

/// Looking takes at most about one part in this many of the time.
const THRIFT: f64 = 60.0;

const MAX_HASHES: usize = 1 << 16;

/// Cells that can be compared from one time to another.
pub(crate) trait Traced {
    /// Passes words to `visit` that are the same at two times only if the cells are, and then nearly always.
    fn trace(&self, visit: &mut dyn FnMut(&[u64]));

    /// As [`Traced::trace`], but the words may also be the same for other cells, if that is much quicker.
    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        self.trace(visit);
    }

    /// About how many generations take as long as a trace.
    fn trace_cost(&self) -> f64;
}

/// Cells that may come again.
struct Suspect {
    trace: Words,
    lag: u64,
}

pub(crate) struct Cycles {
    budget: Budget,
    /// The generations that it has been told of, and the age of its next look.
    age: u64,
    due: u64,
    gap: u64,
    least_gap: u64,
    /// The age at which the gap is next chosen, and the end of the looks at every generation.
    epoch_end: u64,
    baby_steps_end: u64,
    /// The age at which each hash was seen.
    seen: FxHashMap<u64, u64>,
    suspect: Option<Suspect>,
    period: Option<u64>,
}

impl Cycles {
    pub(crate) fn new(least_gap: u64, budget: Budget) -> Self {
        let (seen, suspect, period) = Default::default();
        Self {
            budget,
            age: 0,
            due: least_gap,
            gap: least_gap,
            least_gap,
            epoch_end: 0,
            baby_steps_end: 0,
            seen,
            suspect,
            period,
        }
    }

    /// A number of generations after which the cells are proven to repeat. It need not be the least.
    pub(crate) fn period(&self) -> Option<u64> {
        self.period
    }

    /// The most generations that may pass before it is told of them.
    pub(crate) fn patience(&self) -> u64 {
        self.due - self.age
    }

    /// Has it look at every generation of one gap, if that is no more than `most`. Any period that has
    /// already come round once is then found.
    pub(crate) fn sweep(&mut self, most: u64) {
        if self.gap <= most {
            self.baby_steps_end = self.due + self.gap;
        }
    }

    /// Whether it is in a sweep, or waiting to confirm a hint.
    pub(crate) fn is_busy(&self) -> bool {
        self.suspect.is_some() || self.age < self.baby_steps_end
    }

    /// Takes note that `engine` has advanced. It spares the work that could not pay within `left` more generations.
    pub(crate) fn observe(&mut self, engine: &impl Traced, generations: u64, left: u64) {
        self.age += generations;
        if self.age < self.due {
            return;
        }
        if let Some(suspect) = self.suspect.take() {
            self.period = has_trace(engine, &suspect.trace).then_some(suspect.lag);
        } else if left >= 2 * self.gap {
            self.look(engine, left);
        }
        let stride = if self.age < self.baby_steps_end {
            1
        } else {
            self.gap
        };
        self.due = self.age + self.suspect.as_ref().map_or(stride, |suspect| suspect.lag);
    }

    fn look(&mut self, engine: &impl Traced, left: u64) {
        let mut hasher = FxHasher::default();
        engine.sketch(&mut |part| hasher.write(bytemuck::cast_slice(part)));
        let length = || {
            let mut words = 0;
            engine.trace(&mut |part| words += part.len());
            words
        };
        if let Some(earlier) = self.seen.remove(&hasher.finish())
            && self.age - earlier <= left / 2
            && let words = length()
            && self.budget.allows(2 * 8 * words as u64)
            && let Ok(mut trace) = Words::zeroed(words)
        {
            let mut rest = &mut *trace;
            // A device that fails between the two traces gives them different lengths.
            let mut fits = true;
            engine.trace(&mut |part| match rest.split_off_mut(..part.len()) {
                Some(place) => place.copy_from_slice(part),
                None => fits = false,
            });
            if fits && rest.is_empty() {
                self.suspect = Some(Suspect {
                    trace,
                    lag: self.age - earlier,
                });
            }
        }
        if self.age >= self.epoch_end {
            let affordable = engine.trace_cost() * THRIFT;
            (self.epoch_end, self.gap) = (
                2 * self.age,
                (affordable as u64)
                    .next_multiple_of(self.least_gap)
                    .max(self.least_gap),
            );
            if self.age as f64 >= 2.0 * affordable * self.gap as f64 {
                self.baby_steps_end = self.age + self.gap;
            }
            if self.seen.len() > MAX_HASHES / 2 {
                self.seen.clear();
            }
        }
        if self.seen.len() < MAX_HASHES {
            self.seen.insert(hasher.finish(), self.age);
        }
    }
}

fn has_trace(engine: &impl Traced, mut expected: &[u64]) -> bool {
    let mut same = true;
    engine.trace(&mut |part| same &= expected.split_off(..part.len()) == Some(part));
    same && expected.is_empty()
}

/// Runs a board, and once it repeats, leaves out whole periods.
pub(super) struct Skipping<E> {
    engine: E,
    cycles: Cycles,
}

impl<E> Skipping<E> {
    pub(super) fn new(engine: E, budget: Budget) -> Self {
        Self {
            engine,
            cycles: Cycles::new(GAP, budget),
        }
    }
}

impl<E: BoardEngine> Engine for Skipping<E> {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        match self.cycles.period() {
            Some(period) if *most >= period.into() => Ok(Count(&most.0 - &most.0 % period)),
            Some(_) => self.engine.advance_some(most),
            None => {
                let done = self
                    .engine
                    .advance_some(&most.at_most(self.cycles.patience()).into())?;
                self.cycles.observe(
                    &self.engine,
                    done.at_most(u64::MAX),
                    most.saturating_sub(&done).at_most(u64::MAX),
                );
                Ok(done)
            }
        }
    }

    fn expect(&mut self, generations: &Count) {
        self.engine.expect(generations);
    }

    fn pattern(&self) -> Result<Pattern> {
        self.engine.pattern()
    }

    fn summary(&self) -> Summary {
        self.engine.summary()
    }
}
