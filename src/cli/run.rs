//! `life run`: advance, save and report.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::args::{DEFAULT_MAX_GENERATIONS, RunArgs};
use super::destination::Destination;
use super::failure::{Failure, Result};
use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::progress::ProgressLine;
use super::report::Report;
use super::resume::{self, Goal};
use super::source::{Start, last_generation};
use super::{FAILURE, INTERRUPTED, SUCCESS, tell, warn};
use crate::{Count, ErrorKind, Schedule, Universe};

/// If a run took longer than this and its format cannot hold the result, another format is used.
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
    let outputs = Outputs::new(&args.results)?;
    let start = Start::load(&args.source)?;
    let first = start.universe.generation();
    let last = last_generation(&first, args.generations.as_ref(), args.to.as_ref())?;
    start.report_seed();

    interrupt.defer();
    let mut run = Run {
        args,
        interrupt,
        outputs,
        universe: start.universe,
        stepping: Duration::ZERO,
    };
    let last = if args.until_stable {
        let limit = last.unwrap_or_else(|| first.plus(&DEFAULT_MAX_GENERATIONS.into()));
        match run.find_end_state(&limit) {
            Err(failure) if failure.kind() == ErrorKind::Interrupted => {
                // The end state may have begun before the generation that the search reached, so
                // only the start is sure to lead to it.
                return run.stop(Stop::Interrupted, Goal::Stable(&limit));
            }
            outcome => outcome?,
        }
    } else {
        last.unwrap_or_default()
    };

    let mut schedule = Schedule::new(first, last)?;
    if run.outputs.takes_samples() {
        schedule = schedule.every(args.results.every.clone().unwrap_or(1.into()))?;
    }
    if let Some(stop) = run.complete(&schedule)? {
        return run.stop(stop, Goal::Generation(schedule.last()));
    }

    let report = Report::of(&run.universe, run.stepping);
    if args.results.json {
        writeln!(io::stdout(), "{}", report.json(start.seed))?;
    } else if !run.outputs.destinations.iter().any(Destination::is_stream) {
        writeln!(io::stdout(), "{}", report.text())?;
    }
    Ok(SUCCESS)
}

/// Why a run ended early, with cells that are worth saving.
enum Stop {
    Interrupted,
    Failed(Failure),
}

struct Run<'a> {
    args: &'a RunArgs,
    interrupt: &'a Interrupt,
    outputs: Outputs,
    universe: Universe,
    /// The time spent advancing, without the time for the outputs.
    stepping: Duration,
}

impl Run<'_> {
    /// The first generation of the end state, or `limit` if that comes sooner.
    fn find_end_state(&self, limit: &Count) -> Result<Count> {
        let progress = ProgressLine::new("generation", self.universe.generation(), limit.clone());
        let end = self
            .universe
            .find_end_state(limit, &mut progress.into_monitor(self.interrupt))?;
        if end.is_none() {
            warn(format_args!(
                "it has not settled by generation {limit}; -g allows more"
            ));
        }
        Ok(end.unwrap_or_else(|| limit.clone()))
    }

    /// Runs to the end of the schedule and saves the result, unless something stops it.
    fn complete(&mut self, schedule: &Schedule) -> Result<Option<Stop>> {
        let progress = || {
            ProgressLine::new(
                "generation",
                self.universe.generation(),
                schedule.last().clone(),
            )
        };
        let find_bounds = || {
            Ok(self
                .universe
                .bounds_over(schedule, &mut progress().into_monitor(self.interrupt))?)
        };
        match self
            .outputs
            .begin(&self.universe, &schedule.samples(), find_bounds)
        {
            Err(failure) if failure.kind() == ErrorKind::Interrupted => {
                return Ok(Some(Stop::Interrupted));
            }
            outcome => outcome?,
        }
        for loss in self.outputs.losses(&self.universe) {
            warn(loss);
        }

        let mut monitor = progress().into_monitor(self.interrupt);
        for generation in schedule.generations() {
            let started = Instant::now();
            let outcome = self.universe.advance_to(&generation, &mut monitor);
            self.stepping += started.elapsed();
            match outcome {
                Ok(()) => self.outputs.sample(&self.universe)?,
                Err(error) if error.kind() == ErrorKind::Interrupted => {
                    return Ok(Some(Stop::Interrupted));
                }
                Err(error) => return Ok(Some(Stop::Failed(error.into()))),
            }
        }
        // This takes the progress bar off the screen.
        drop(monitor);

        match save_result(&mut self.outputs, &self.universe, self.interrupt) {
            Ok(()) => Ok(None),
            Err(_) if self.interrupt.is_pending() => Ok(Some(Stop::Interrupted)),
            Err(failure) if failure.kind() == ErrorKind::Limit && self.stepping > WORTH_KEEPING => {
                Ok(Some(Stop::Failed(failure)))
            }
            Err(failure) => Err(failure),
        }
    }

    /// Says why the run ended early, saves the generation that it reached, and returns the exit
    /// code.
    fn stop(&mut self, stop: Stop, goal: Goal) -> Result<u8> {
        let generation = self.universe.generation();
        let code = match stop {
            Stop::Interrupted => {
                tell(format_args!("life: interrupted at generation {generation}"));
                INTERRUPTED
            }
            Stop::Failed(failure) => {
                tell(format_args!(
                    "life: stopped at generation {generation}: {failure}"
                ));
                FAILURE
            }
        };
        resume::save_partial(&mut self.outputs, &self.universe, self.args, goal)?;
        Ok(code)
    }
}

/// No file appears until all are written, so that a failure leaves the old ones as they were.
pub(super) fn save_result(
    outputs: &mut Outputs,
    universe: &Universe,
    interrupt: &Interrupt,
) -> Result<()> {
    let files = outputs
        .singles()
        .filter(|destination| !destination.is_stream());
    let files = outputs.write(files, universe, &|| interrupt.is_pending())?;
    let films = outputs.finish_films(universe, false)?;
    files.and(films).commit()?;

    // A stream can block for ever, and nothing is left to save, so an interrupt may end the
    // program.
    interrupt.allow();
    let streams = outputs
        .singles()
        .filter(|destination| destination.is_stream());
    outputs.write(streams, universe, &|| false)?.commit()
}
