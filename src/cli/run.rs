//! `life run`: advance, save and report.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::args::RunArgs;
use super::destination::Destination;
use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::progress::Progress;
use super::report::Summary;
use super::resume::Goal;
use super::source::Start;
use super::{FAILURE, INTERRUPTED, analyze, report, resume, tell, warn};
use crate::analysis::USUAL_HORIZON;
use crate::cli::SUCCESS;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Bounds;
use crate::universe::Universe;

/// A run that took longer is not thrown away because its format cannot hold it.
const WORTH_KEEPING: Duration = Duration::from_secs(10);

pub(super) fn run(args: &RunArgs, interrupt: &Interrupt) -> Result<u8> {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return super::shared::run(args, interrupt);
        #[cfg(not(feature = "mpi"))]
        return Err(Error::invalid(
            "this build has no MPI; install an MPI library and libclang, and then: cargo install --path . --features mpi",
        ));
    }
    let mut outputs = Outputs::new(&args.results)?;
    let start = Start::load(&args.source, args.source.soup)?;
    let last = start.end(args.generations.as_ref(), args.to.as_ref())?;
    start.report_seed();
    let last = if args.until_stable {
        let most = last.unwrap_or_else(|| start.universe.generation().plus(&USUAL_HORIZON.into()));
        match end_state(&start.universe, &most, interrupt) {
            // The end state may have begun before the generation reached, so only the start is sure to lead to it.
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                return Stop::Interrupted.save(&mut outputs, &start.universe, args, Goal::Stable(&most));
            }
            end => end?,
        }
    } else {
        last.unwrap_or_default()
    };
    let Start { mut universe, seed, .. } = start;
    let interval =
        if outputs.samples() { args.results.every.clone().unwrap_or(1.into()) } else { last.plus(&1.into()) };
    let mut course = Course { last, interval, interrupt, stepping: Duration::ZERO };

    interrupt.defer();
    let samples = course.samples(&universe.generation());
    match outputs.begin(&universe, &samples, || course.clone().scout(&universe)) {
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            return Stop::Interrupted.save(&mut outputs, &universe, args, Goal::Generation(&course.last));
        }
        begun => begun?,
    }
    outputs.losses(&universe).for_each(warn);
    let mut stop = course.follow(&mut universe, |universe| outputs.sample(universe))?;
    if stop.is_none()
        && let Err(error) = save_result(&mut outputs, &universe, interrupt)
    {
        // A long run's result is kept in some form, though the call fails.
        stop = Some(match error.kind() {
            _ if interrupt.is_pending() => Stop::Interrupted,
            ErrorKind::Limit if course.stepping > WORTH_KEEPING => Stop::Failed(error),
            _ => return Err(error),
        });
    }
    if let Some(stop) = stop {
        return stop.save(&mut outputs, &universe, args, Goal::Generation(&course.last));
    }

    if args.results.json {
        writeln!(io::stdout(), "{}", report::json(&Summary::of(&universe, course.stepping), seed))?;
    } else if !outputs.destinations.iter().any(Destination::is_stream) {
        writeln!(io::stdout(), "{}", report::text(&Summary::of(&universe, course.stepping)))?;
    }
    Ok(SUCCESS)
}

/// The first generation of the end state, or `most` if that comes sooner.
fn end_state(universe: &Universe, most: &Count, interrupt: &Interrupt) -> Result<Count> {
    // An end state that begins in time may take longer than that to show itself.
    let horizon = most.minus(&universe.generation()).at_most(1 << 60).max(USUAL_HORIZON / 10);
    let lifespan = analyze::with_progress(universe, horizon, interrupt)?.lifespan();
    let end = lifespan.map(|lifespan| universe.generation().plus(&lifespan.into())).filter(|end| end <= most);
    Ok(end.unwrap_or_else(|| {
        warn(format_args!("it has not settled by generation {most}; -g allows more"));
        most.clone()
    }))
}

/// No file appears until all are written, so that a failure leaves the old ones as they were.
pub(super) fn save_result(outputs: &mut Outputs, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
    let files = outputs.singles().filter(|destination| !destination.is_stream());
    let files = outputs.write(files, universe, &|| interrupt.is_pending())?;
    files.and(outputs.finish_films(universe, false)?).commit()?;
    // A stream can block for ever, and nothing is left to save.
    interrupt.allow();
    outputs.write(outputs.singles().filter(|destination| destination.is_stream()), universe, &|| false)?.commit()
}

/// Why a run ended early.
enum Stop {
    Interrupted,
    Failed(Error),
}

impl Stop {
    fn save(self, outputs: &mut Outputs, universe: &Universe, args: &RunArgs, goal: Goal) -> Result<u8> {
        let generation = universe.generation();
        let (code, said) = match self {
            Self::Interrupted => (INTERRUPTED, format!("interrupted at generation {generation}")),
            Self::Failed(error) => (FAILURE, format!("stopped at generation {generation}: {error}")),
        };
        tell(format_args!("life: {said}"));
        resume::save_partial(outputs, universe, args, goal).map(|()| code)
    }
}

/// The generations that a run samples: the first, one after each interval, and the last.
#[derive(Clone)]
struct Course<'a> {
    last: Count,
    interval: Count,
    interrupt: &'a Interrupt,
    stepping: Duration,
}

impl Course<'_> {
    fn samples(&self, first: &Count) -> Count {
        Count((self.last.minus(first).0 + &self.interval.0 - 1u8) / &self.interval.0 + 1u8)
    }

    fn follow(
        &mut self,
        universe: &mut Universe,
        mut sample: impl FnMut(&Universe) -> Result<()>,
    ) -> Result<Option<Stop>> {
        let mut progress = Progress::new("generation", universe.generation(), self.last.clone());
        sample(universe)?;
        while universe.generation() < self.last {
            let (target, started) = (universe.generation().plus(&self.interval).min(self.last.clone()), Instant::now());
            let advanced = universe.advance_to(&target, |generation| {
                progress.show(generation);
                if self.interrupt.is_pending() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.stepping += started.elapsed();
            match advanced {
                Err(error) => return Ok(Some(Stop::Failed(error))),
                Ok(()) if universe.generation() < target => return Ok(Some(Stop::Interrupted)),
                Ok(()) => sample(universe)?,
            }
        }
        Ok(None)
    }

    /// The bounds of all the samples, found by running a copy.
    fn scout(mut self, universe: &Universe) -> Result<Option<Bounds>> {
        let mut all = None;
        let stop = self.follow(&mut universe.fork()?, |universe| {
            all = all.take().into_iter().chain(universe.bounds()).reduce(Bounds::union);
            Ok(())
        });
        match stop? {
            Some(Stop::Failed(error)) => Err(error),
            Some(Stop::Interrupted) => Err(Error::interrupted()),
            None => Ok(all),
        }
    }
}
