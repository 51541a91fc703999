//! The run that is on view: its present, its past, and the work on other threads that moves it.

use crate::Monitor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::thread;

use super::Message;
use crate::cli::failure::Result;
use crate::{Analysis, Bounds, Count, Outcome, Pattern, Universe};

/// The most past moments that are kept, and their most memory where the budget has four times as much.
const MAX_MOMENTS: usize = 256;
pub(super) const MAX_BYTES: u64 = 256 << 20;

/// A run that is older or larger than this is no longer checked for repeating.
const MAX_CHECKED: u64 = 1_000_000;

#[derive(Clone)]
pub(super) struct Moment {
    pub(super) pattern: Pattern,
    pub(super) generation: Count,
    pub(super) population: Count,
    pub(super) bounds: Option<Bounds>,
    pub(super) bytes: u64,
}

impl Moment {
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        let (pattern, census) = (universe.pattern()?, universe.summary());
        Ok(Self {
            bytes: pattern.bytes(),
            pattern,
            generation: universe.generation(),
            population: census.population,
            bounds: census.bounds,
        })
    }
}

/// Work on another thread. Dropping it stops the work, and its result is then ignored.
pub(super) struct Job(Arc<AtomicBool>);

/// The result of a job.
pub(super) struct Done<T>(Arc<AtomicBool>, Box<T>);

impl Job {
    fn start<T: 'static>(
        messages: &Sender<Message>,
        wrap: fn(Done<T>) -> Message,
        work: impl FnOnce(&mut Monitor) -> T + Send + 'static,
    ) -> Result<Self> {
        let (job, messages) = (Self(Arc::default()), messages.clone());
        let is_dropped = job.0.clone();
        thread::Builder::new().spawn(move || {
            let result = work(&mut Monitor::new().cancel_with(&is_dropped.clone().into()));
            if !is_dropped.load(Relaxed) {
                let _ = messages.send(wrap(Done(is_dropped, Box::new(result))));
            }
        })?;
        Ok(job)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<T> Done<T> {
    fn wanted(self) -> Option<T> {
        (!self.0.load(Relaxed)).then_some(*self.1)
    }
}

pub(super) type Advanced = Result<(Universe, Moment)>;

pub(super) struct Timeline {
    /// The rule, world and notes, at the first moment. It is never advanced.
    pub(super) start: Arc<Universe>,
    pub(super) now: Moment,
    /// Some moments from the first to before the present, in order.
    past: Vec<Moment>,
    /// The engine at the present moment, unless a job has it.
    engine: Option<Universe>,
    advance: Option<Job>,
    check: Option<Job>,
    next_check: u64,
    /// The generation since which the whole repeats, and its period.
    repeat: Option<(Count, u64)>,
    messages: Sender<Message>,
}

impl Timeline {
    pub(super) fn new(start: Arc<Universe>, messages: Sender<Message>) -> Result<Self> {
        let now = Moment::of(&start)?;
        Ok(Self {
            start,
            now,
            past: Vec::new(),
            engine: None,
            advance: None,
            check: None,
            next_check: 0,
            repeat: None,
            messages,
        })
    }

    /// The present moment as a run of its own.
    pub(super) fn present(&self) -> Result<Universe> {
        Ok(self
            .start
            .with_cells(self.now.pattern.clone(), self.now.generation.clone())?)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.advance.is_some()
    }

    pub(super) fn stop(&mut self) {
        (self.advance, self.check) = (None, None);
    }

    pub(super) fn repeat(&self) -> Option<&(Count, u64)> {
        self.repeat
            .as_ref()
            .filter(|(since, _)| *since <= self.now.generation)
    }

    pub(super) fn populations(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.past
            .iter()
            .chain([&self.now])
            .map(|moment| moment.population.approximate())
    }

    /// Sets out for a generation, from the last moment before it that is kept.
    pub(super) fn go_to(&mut self, target: Count) -> Result<()> {
        target.check_as_generation()?;
        self.advance = None;
        let mut universe = match self.engine.take().filter(|_| target >= self.now.generation) {
            Some(universe) => universe,
            None => match self
                .past
                .iter()
                .chain([&self.now])
                .rfind(|moment| moment.generation <= target)
            {
                Some(moment) => self
                    .start
                    .with_cells(moment.pattern.clone(), moment.generation.clone())?,
                None => self.start.try_clone()?,
            },
        };
        self.advance = Some(Job::start(
            &self.messages,
            Message::Advanced,
            move |watch| {
                universe.advance_to(&target, watch)?;
                Moment::of(&universe).map(|moment| (universe, moment))
            },
        )?);
        Ok(())
    }

    pub(super) fn on_advanced(&mut self, done: Done<Advanced>) -> Result<()> {
        let Some(advanced) = done.wanted() else {
            return Ok(());
        };
        self.advance = None;
        advanced.map(|(universe, moment)| self.arrive(universe, moment))
    }

    pub(super) fn arrive(&mut self, universe: Universe, moment: Moment) {
        self.engine = Some(universe);
        self.past.push(std::mem::replace(&mut self.now, moment));
        self.past.truncate(
            self.past
                .partition_point(|moment| moment.generation < self.now.generation),
        );
        let is_too_much = |past: &[Moment]| {
            let bytes: u64 = past.iter().map(|moment| moment.bytes).sum();
            past.len() > MAX_MOMENTS || bytes > MAX_BYTES || !self.start.budget().allows(4 * bytes)
        };
        // The older half is thinned, so that the latest moments are all there.
        while !self.past.is_empty() && is_too_much(&self.past) {
            let (half, mut index) = (self.past.len().div_ceil(2), 0);
            self.past.retain(|_| {
                index += 1;
                index > half || index % 2 == 0
            });
        }
    }

    /// Now and then, has the run so far checked for repeating.
    pub(super) fn check(&mut self) -> Result<()> {
        let age = self
            .now
            .generation
            .saturating_sub(&self.start.generation())
            .at_most(u64::MAX);
        let is_due = self.repeat.is_none()
            && self.check.is_none()
            && (self.next_check..=MAX_CHECKED).contains(&age);
        if is_due && self.now.population <= MAX_CHECKED.into() {
            self.next_check = 12
                + age
                + if self.now.population < 10_000.into() {
                    age / 8
                } else {
                    2 * age
                };
            let start = self.start.clone();
            self.check = Some(Job::start(
                &self.messages,
                Message::Checked,
                move |watch| Ok(start.analyze_with(age, watch)?),
            )?);
        }
        Ok(())
    }

    pub(super) fn on_checked(&mut self, done: Done<Result<Analysis>>) {
        let Some(analysis) = done.wanted() else {
            return;
        };
        self.check = None;
        let Ok(analysis) = analysis else { return };
        self.repeat = analysis
            .lifespan()
            .zip(analysis.period())
            .map(|(lifespan, period)| (self.start.generation().plus(&lifespan.into()), period));
        if analysis.outcome() != Outcome::Unsettled {
            self.next_check = u64::MAX;
        }
    }
}
