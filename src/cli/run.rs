//! `life run`: advance, save and report.

use std::io::{self, Write};
use std::iter::Peekable;
use std::time::{Duration, Instant};

use super::args::{DEFAULT_MAX_GENERATIONS, RunArgs};
use super::checkpoint::{self, Interval};
use super::failure::{Failure, Result};
use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::progress::ProgressLine;
use super::report::Report;
use super::resume::{Goal, PartialSaver};
use super::source::{Start, last_generation};
use super::{FAILURE, INTERRUPTED, tell, warn};
use crate::{Count, ErrorKind, Schedule, Seed, Universe};

/// If a run has taken longer than this when an output fails, its cells are saved in a partial file.
const WORTH_KEEPING: Duration = Duration::from_secs(10);

pub(super) fn run(args: &RunArgs, interrupt: &Interrupt) -> Result<u8> {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return super::mpi::run(args, interrupt);
        #[cfg(not(feature = "mpi"))]
        return Err(Failure::invalid(
            "this build has no MPI; install an MPI library and libclang, and then: \
             cargo install --path . --features mpi",
        ));
    }
    let mut outputs = Outputs::new(&args.results)?;
    outputs.window = args.source.compose.window().cloned();
    checkpoint::check(args.checkpoint.as_ref(), &outputs.destinations)?;
    let start = Start::load_whole(&args.source)?;
    let first = start.universe.generation();
    let last = last_generation(&first, args.generations.as_ref(), args.to.as_ref())?;
    start.report_seed();

    let goal = if args.until_stable {
        Goal::Stable(last.unwrap_or_else(|| first.plus(&DEFAULT_MAX_GENERATIONS.into())))
    } else {
        Goal::Generation(last.unwrap_or_default())
    };
    let mut run = Run {
        args,
        interrupt,
        outputs,
        partial: PartialSaver::new(args),
        universe: start.universe,
        seed: start.seed,
        first,
        goal,
        stepping: Duration::ZERO,
    };
    match run.complete() {
        Ok(code) => Ok(code),
        Err(Stop::Interrupted) => run.stop(None),
        Err(Stop::WorthSaving(failure)) => run.stop(Some(failure)),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

/// Why a run ended early.
enum Stop {
    Interrupted,
    /// The generation that it has reached should not be lost.
    WorthSaving(Failure),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        match failure.kind() {
            ErrorKind::Interrupted => Self::Interrupted,
            _ => Self::Failed(failure),
        }
    }
}

/// Why a stretch of stepping has ended, if nothing has gone wrong.
enum Pause {
    Finished,
    CheckpointDue,
    /// Every output was a stream and is gone, and no report is due.
    NobodyListens,
}

struct Run<'a> {
    args: &'a RunArgs,
    interrupt: &'a Interrupt,
    outputs: Outputs,
    partial: PartialSaver<'a>,
    universe: Universe,
    /// The seed, if the source is a soup.
    seed: Option<Seed>,
    first: Count,
    goal: Goal,
    /// The time spent advancing, without the time for the outputs.
    stepping: Duration,
}

impl Run<'_> {
    /// Runs to the goal, saves the result and reports it. Returns the exit code.
    fn complete(&mut self) -> Result<u8, Stop> {
        // While the run only looks ahead, it has nothing that starting again would not bring back.
        self.interrupt.defer_briefly();
        self.partial
            .warn_of_earlier_progress(&self.outputs, &self.universe);
        if let Goal::Stable(limit) = &self.goal {
            // If this is interrupted, the end state may have begun before the generation that the
            // search has reached. So only the start is sure to lead to it.
            self.goal = Goal::Generation(self.find_end_state(limit)?);
        }
        let schedule = self.schedule()?;
        self.begin_outputs(&schedule)?;
        if self.outputs.files().next().is_some() {
            self.interrupt.defer();
        }

        let mut generations = schedule.generations().peekable();
        loop {
            match self.advance(&mut generations)? {
                Pause::Finished => return self.finish(),
                Pause::CheckpointDue => self.save_checkpoint(),
                Pause::NobodyListens => return Ok(self.outputs.exit_code()),
            }
        }
    }

    /// The first generation of the end state, or the one at which the search for it was given up.
    fn find_end_state(&self, limit: &Count) -> Result<Count> {
        warn_of_look_ahead(self.args, "its end state");
        let mut monitor = self.progress_line().into_monitor(self.interrupt);
        let has_own_limit = self.args.generations.is_some() || self.args.to.is_some();
        let (last, problem) = if has_own_limit {
            match self.universe.find_end_state(limit, &mut monitor)? {
                Some(end) => return Ok(end),
                None => (limit.clone(), "it has not settled by"),
            }
        } else {
            let analysis = self.universe.analyze_with_default_limits(&mut monitor)?;
            let last = self.first.plus(&analysis.age().into());
            match analysis.lifespan() {
                Some(_) => return Ok(last),
                None if analysis.is_exploding() => (last, "it is exploding into chaos at"),
                None => (last, "it has not settled by"),
            }
        };
        // This takes the progress bar off the screen.
        drop(monitor);
        warn(format_args!(
            "{problem} generation {last}; give a larger -g to run for longer"
        ));
        Ok(last)
    }

    fn progress_line(&self) -> ProgressLine {
        ProgressLine::new("generation", self.first.clone(), self.goal.last().clone())
    }

    fn schedule(&self) -> Result<Schedule> {
        let schedule = Schedule::new(self.first.clone(), self.goal.last().clone())?;
        if !self.outputs.takes_samples() {
            return Ok(schedule);
        }
        Ok(schedule.every(self.args.results.every.clone().unwrap_or(1.into()))?)
    }

    fn begin_outputs(&mut self, schedule: &Schedule) -> Result<()> {
        let mut monitor = self.progress_line().into_monitor(self.interrupt);
        let (args, universe) = (self.args, &self.universe);
        let find_bounds = move || {
            warn_of_look_ahead(args, "the camera's window");
            Ok(universe.bounds_over(schedule, &mut monitor)?)
        };
        self.outputs
            .begin(universe, &schedule.samples(), find_bounds)?;
        self.outputs.warnings.print();
        Ok(())
    }

    /// Advances to each of the generations and samples it, until there is a reason to pause.
    fn advance(
        &mut self,
        generations: &mut Peekable<impl Iterator<Item = Count>>,
    ) -> Result<Pause, Stop> {
        let interval = self.args.checkpoint.as_ref();
        let progress = self.progress_line();
        let mut monitor = match interval.and_then(Interval::next_deadline) {
            Some(deadline) => progress.into_monitor_until(deadline, self.interrupt),
            None => progress.into_monitor(self.interrupt),
        };
        while let Some(generation) = generations.peek() {
            let started = Instant::now();
            let outcome = self.universe.advance_to(generation, &mut monitor);
            self.stepping += started.elapsed();
            match outcome {
                Ok(()) => generations.next(),
                Err(error) if error.kind() != ErrorKind::Interrupted => {
                    return Err(Stop::WorthSaving(error.into()));
                }
                Err(_) if self.interrupt.is_pending() => return Err(Stop::Interrupted),
                Err(_) => return Ok(Pause::CheckpointDue),
            };
            self.sample()
                .map_err(|failure| self.stop_for_output(failure))?;

            let is_unheard = self.outputs.are_all_dropped() && !self.args.results.json;
            if is_unheard && !self.interrupt.is_pending() {
                return Ok(Pause::NobodyListens);
            }
        }
        Ok(Pause::Finished)
    }

    fn sample(&mut self) -> Result<()> {
        if !self.outputs.takes_samples() {
            return Ok(());
        }
        let cropped = self.cropped()?;
        let shown = cropped.as_ref().unwrap_or(&self.universe);
        self.outputs.sample(shown)
    }

    /// What `--crop` keeps of the present generation, if that option is given. Partial files hold
    /// all the cells instead, since the run could not go on without them.
    fn cropped(&self) -> Result<Option<Universe>> {
        match self.args.source.compose.window() {
            Some(window) => Ok(Some(self.universe.cropped(window)?)),
            None => Ok(None),
        }
    }

    fn stop_for_output(&self, failure: Failure) -> Stop {
        if self.interrupt.is_pending() {
            Stop::Interrupted
        } else if self.stepping > WORTH_KEEPING {
            Stop::WorthSaving(failure)
        } else {
            Stop::Failed(failure)
        }
    }

    /// A checkpoint that fails is no reason to give up the run, and the next one may succeed.
    fn save_checkpoint(&mut self) {
        let saved = self
            .partial
            .save_checkpoint(&mut self.outputs, &self.universe, &self.goal);
        if let Err(failure) = saved {
            let generation = self.universe.generation();
            warn(format_args!(
                "no checkpoint at generation {generation}: {failure}"
            ));
        }
    }

    /// Saves the result, prints the report, and returns the exit code.
    fn finish(&mut self) -> Result<u8, Stop> {
        let cropped = self.cropped();
        let cropped = cropped.map_err(|failure| self.stop_for_output(failure))?;
        let result = cropped.as_ref().unwrap_or(&self.universe);

        let is_interrupted = || self.interrupt.is_pending();
        let files = self.outputs.write_files(result, &is_interrupted);
        let files = files.map_err(|failure| self.stop_for_output(failure))?;
        let committed = self.partial.replace_with(files);

        // Nothing is left to save, and a stream can block for ever.
        self.interrupt.defer_briefly();
        self.outputs.write_streams(result);
        self.outputs.warnings.print();
        committed?;
        match self.print_report(result) {
            // A reader who has gone must not hide the failure of another stream.
            Err(failure) if failure.kind() != ErrorKind::ClosedPipe => Err(failure.into()),
            _ => Ok(self.outputs.exit_code()),
        }
    }

    fn print_report(&self, result: &Universe) -> Result<()> {
        let is_json = self.args.results.json;
        if self.outputs.has_streams() && !is_json {
            return Ok(());
        }
        let report = Report {
            engine: self.universe.engine(),
            ..Report::of(result, self.stepping)
        };
        let text = if is_json {
            report.json(self.seed)
        } else {
            report.text()
        };
        writeln!(io::stdout(), "{text}")
            .map_err(|error| Failure::from(error).at("cannot write standard output"))
    }

    /// Says why the run ended early, saves the generation that it reached, and returns the exit
    /// code. If there is no failure, the cause is a signal.
    fn stop(&mut self, failure: Option<Failure>) -> Result<u8> {
        self.interrupt.defer();
        let generation = self.universe.generation();
        let code = match failure {
            None => {
                tell(format_args!("life: interrupted at generation {generation}"));
                INTERRUPTED
            }
            Some(failure) => {
                tell(format_args!(
                    "life: stopped at generation {generation}: {failure}"
                ));
                FAILURE
            }
        };
        let saved = self
            .partial
            .save_and_end(&mut self.outputs, &self.universe, &self.goal);
        self.interrupt.defer_briefly();
        self.outputs.end_streamed_films(&self.universe);
        saved.map(|()| code)
    }
}

/// Looking ahead takes as long as the run itself, and leaves nothing that a file could hold.
fn warn_of_look_ahead(args: &RunArgs, sought: &str) {
    if args.checkpoint.is_some() {
        warn(format_args!(
            "the run first looks ahead for {sought}, and saves no checkpoint until it knows that"
        ));
    }
}
