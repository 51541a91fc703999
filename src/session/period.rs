//! Finding out, while a run plays, whether it has begun to repeat.

use std::sync::Arc;

use super::job::{Job, Waker};
use crate::analysis::{Analysis, Outcome};
use crate::base::count::Count;
use crate::universe::Universe;

/// A check runs everything again from the start. These limits are estimates of where that starts
/// to take too much processor time from playing.
const MAX_CHECKED_AGE: u64 = 1_000_000;
const MAX_CHECKED_POPULATION: u64 = 1_000_000;

/// A run with fewer cells than this is cheap to check, and so is checked more often.
const SMALL_POPULATION: u64 = 10_000;

/// The fewest generations between two checks. It is one second at the usual pace.
const MIN_CHECK_INTERVAL: u64 = 12;

/// A check cannot be resumed, so without a thread it is done in one go. It is skipped if the age
/// times the population is above this, which is an estimate of what takes about a frame's time.
const MAX_INLINE_WORK: u64 = 1_000_000;

/// How a run repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repetition {
    /// The generation from which it repeats.
    pub since: Count,
    /// The generations in each repeat.
    pub period: u64,
}

/// Analyses a run in the background, at intervals that grow with its age.
#[derive(Default)]
pub(super) struct PeriodFinder {
    job: Option<Job<Analysis>>,
    /// The age at which the next check is due.
    next_check: u64,
    found: Option<Repetition>,
}

impl PeriodFinder {
    pub(super) fn found(&self) -> Option<&Repetition> {
        self.found.as_ref()
    }

    pub(super) fn cancel(&mut self) {
        self.job = None;
    }

    /// Begins a check if one is due for a run that is `age` generations past `start`.
    pub(super) fn check_if_due(
        &mut self,
        start: &Arc<Universe>,
        age: &Count,
        population: &Count,
        waker: Option<&Waker>,
    ) {
        let age = age.at_most(u64::MAX);
        let population = population.at_most(u64::MAX);
        let is_due = self.found.is_none() && self.job.is_none() && age >= self.next_check;
        if !is_due || age > MAX_CHECKED_AGE || population > MAX_CHECKED_POPULATION {
            return;
        }
        let growth = if population < SMALL_POPULATION {
            age / 8
        } else {
            2 * age
        };
        self.next_check = age + MIN_CHECK_INTERVAL + growth;

        let start = start.clone();
        let mut job = Job::start(
            waker,
            Box::new(move |monitor| start.analyze_with(age, monitor)),
        );
        if job.is_inline() {
            if age * population > MAX_INLINE_WORK {
                return;
            }
            job.run_slice(u64::MAX);
        }
        self.job = Some(job);
    }

    /// Takes in the result of a check that has finished, and returns whether there was one.
    pub(super) fn collect(&mut self, start: &Universe) -> bool {
        let Some(result) = self.job.as_ref().and_then(Job::take_result) else {
            return false;
        };
        self.job = None;
        // The user did not ask for the check, so its failure is not worth a message.
        if let Ok(analysis) = result {
            if let (Some(lifespan), Some(period)) = (analysis.lifespan(), analysis.period()) {
                let since = start.generation().plus(&lifespan.into());
                self.found = Some(Repetition { since, period });
            }
            if analysis.outcome() != Outcome::Unsettled {
                self.next_check = u64::MAX;
            }
        }
        true
    }
}
