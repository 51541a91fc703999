//! `life run`: advance, save and report.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::args::RunArgs;
use super::destination::{self, Destination};
use super::interrupt::Interrupt;
use super::progress::Progress;
use super::source::Start;
use super::{FAILURE, INTERRUPTED, report, tell, warn};
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result, printable};
use crate::format::Format;
use crate::universe::Universe;

/// The most files that one `{gen}` name may stand for.
const MOST_FRAMES: u64 = 1_000_000;

/// A run that took longer is not thrown away because its format cannot hold it.
const WORTH_KEEPING: Duration = Duration::from_secs(10);

/// A tree that would take more bytes than this in the format asked for is not quick to save.
const QUICK_BYTES: u64 = 32 << 20;

pub(super) fn run(args: &RunArgs, interrupt: &Interrupt) -> Result<ExitCode> {
    let destinations = destinations(args)?;
    let start = Start::load(&args.source, args.source.soup)?;
    let last = start.end(args.generations.as_ref(), args.to.as_ref())?.unwrap_or_default();
    let seed = start.seed;
    start.report_seed();
    let mut run = Run { args, destinations, universe: start.universe, last, stepping: Duration::ZERO };

    interrupt.defer();
    run.check_outputs()?;
    let outcome = run.advance(interrupt)?;
    if let Some(stop) = outcome.break_value() {
        return run.save_partial(stop);
    }
    if let Err(error) = run.save_result(interrupt) {
        // A long run's result is kept in some form, though the call fails.
        return match error.kind() {
            _ if interrupt.is_pending() => run.save_partial(Stop::Interrupted),
            ErrorKind::Limit if run.stepping > WORTH_KEEPING => run.save_partial(Stop::Failed(error)),
            _ => Err(error),
        };
    }

    if args.results.json {
        writeln!(io::stdout(), "{}", report::json(&run.universe, run.stepping, seed))?;
    } else if !run.destinations.iter().any(Destination::is_stream) {
        writeln!(io::stdout(), "{}", report::text(&run.universe, run.stepping))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn destinations(args: &RunArgs) -> Result<Vec<Destination>> {
    if args.results.format.is_some() && args.results.output.len() != 1 {
        return Err(Error::invalid("--format goes with a single -o; with several, each needs its extension"));
    }
    let destinations = args.results.output.iter().map(|name| Destination::new(name, args.results.format.as_deref()));
    let destinations = destinations.collect::<Result<Vec<_>>>()?;
    if args.results.json && destinations.iter().any(Destination::is_stdout) {
        return Err(Error::invalid("--json and -o - cannot share standard output"));
    }
    if args.results.every.is_some() && !destinations.iter().any(|destination| destination.is_series) {
        return Err(Error::invalid("--every needs an output with {gen} in its name, such as -o 'frame{gen}.pbm'"));
    }
    Ok(destinations)
}

/// Why a run ended early.
enum Stop {
    Interrupted,
    Failed(Error),
}

struct Run<'a> {
    args: &'a RunArgs,
    destinations: Vec<Destination>,
    universe: Universe,
    last: Count,
    stepping: Duration,
}

impl Run<'_> {
    fn interval(&self) -> Count {
        self.args.results.every.clone().unwrap_or(1.into())
    }

    fn check_outputs(&self) -> Result<()> {
        let (distance, interval) = (self.last.minus(&self.universe.generation()), self.interval());
        let frames = Count((distance.0 + &interval.0 - 1u8) / interval.0 + 1u8);
        for destination in &self.destinations {
            if destination.is_series && frames > MOST_FRAMES.into() {
                let message = format!("{frames} files are above the limit of {MOST_FRAMES}; save fewer with --every");
                return Err(Error::limit(message).at(destination.name.display()));
            }
            destination.check(&self.universe, if destination.is_series { frames.at_most(MOST_FRAMES) } else { 1 })?;
        }
        self.destinations.iter().filter_map(|destination| destination.loss(&self.universe)).for_each(warn);
        Ok(())
    }

    /// Runs to the last generation, saving the sampled ones before it.
    fn advance(&mut self, interrupt: &Interrupt) -> Result<ControlFlow<Stop>> {
        let series = Vec::from_iter(self.destinations.iter().filter(|destination| destination.is_series));
        let mut progress = Progress::new(self.universe.generation(), self.last.clone());
        while self.universe.generation() < self.last {
            let mut target = self.last.clone();
            if !series.is_empty() {
                destination::save(&series, &self.universe.snapshot()?, &|| false)?;
                target = target.min(self.universe.generation().plus(&self.interval()));
            }
            let started = Instant::now();
            let advanced = self.universe.advance_to(&target, |generation| {
                progress.show(generation);
                if interrupt.is_pending() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.stepping += started.elapsed();
            match advanced {
                Err(error) => return Ok(ControlFlow::Break(Stop::Failed(error))),
                Ok(()) if self.universe.generation() < target => return Ok(ControlFlow::Break(Stop::Interrupted)),
                Ok(()) => {}
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn save_result(&self, interrupt: &Interrupt) -> Result<()> {
        let (streams, files): (Vec<_>, Vec<_>) =
            self.destinations.iter().partition(|destination| destination.is_stream());
        if self.destinations.is_empty() {
            return Ok(());
        }
        let snapshot = self.universe.snapshot()?;
        // Only a tree has a quicker way to be saved, and so a reason to stop.
        let is_tree = snapshot.pattern.as_tree().is_some();
        destination::save(&files, &snapshot, &|| is_tree && interrupt.is_pending())?;
        // A stream can block for ever, and nothing is left to save.
        interrupt.allow();
        streams.iter().try_for_each(|destination| destination.stream(&snapshot))
    }

    fn save_partial(&self, stop: Stop) -> Result<ExitCode> {
        let generation = self.universe.generation();
        let code = match stop {
            Stop::Interrupted => {
                tell(format_args!("life: interrupted at generation {generation}"));
                INTERRUPTED
            }
            Stop::Failed(error) => {
                tell(format_args!("life: stopped at generation {generation}: {error}"));
                FAILURE
            }
        };
        let files = self.destinations.iter().filter(|destination| !destination.is_stream());
        let mut partials = Vec::from_iter(files.map(|destination| destination.partial(&generation)));
        if partials.is_empty() {
            return Ok(code.into());
        }
        let snapshot = self.universe.snapshot()?;
        for partial in &mut partials {
            let most = if snapshot.pattern.as_tree().is_some() { QUICK_BYTES } else { u64::MAX };
            if !partial.format.checked_bytes(&snapshot).is_ok_and(|bytes| bytes <= most) {
                *partial = partial.as_macrocell();
            }
        }
        // Plaintext keeps not even the position.
        let is_whole =
            |partial: &&Destination| partial.format != Format::Plaintext && partial.format.keeps_states(snapshot.rule);
        if !partials.iter().any(|partial| is_whole(&partial)) {
            partials.push(partials[0].as_macrocell());
        }
        if let Some(best) = partials.iter().filter(is_whole).min_by_key(|partial| !partial.format.keeps_settings()) {
            destination::save(&Vec::from_iter(&partials), &snapshot, &|| false)?;
            tell(printable(&format!("life: saved {}; go on with:", best.name.display())));
            tell(format_args!("  {}", printable(&self.resume_command(best))));
        }
        Ok(code.into())
    }

    fn resume_command(&self, partial: &Destination) -> String {
        let mut command = format!("life run {}", shell_word(partial.name.as_os_str()));
        if partial.format.keeps_settings() {
            command += &format!(" --to {}", self.last);
        } else {
            let (left, world) = (self.last.minus(&self.universe.generation()), self.universe.world());
            command += &format!(" -g {left} -r {}", shell_word(self.universe.rule().to_string().as_ref()));
            command += &match world.board {
                Some(board) if board.edges().is_none() => format!(":'{}'", board.suffix().unwrap_or_default()),
                Some(board) => format!(" --world {} --size {}", world.kind(), board.size),
                None => String::new(),
            };
        }
        command.extend(self.args.results.every.iter().map(|every| format!(" --every {every}")));
        command.extend(self.args.results.output.iter().map(|name| format!(" -o {}", shell_word(name.as_os_str()))));
        command
            .extend(self.args.results.format.iter().map(|format| format!(" --format {}", shell_word(format.as_ref()))));
        command.extend(self.args.results.json.then_some(" --json"));
        command
    }
}

/// A file's name as one word for a POSIX shell, and one that is not taken for an option.
fn shell_word(name: &OsStr) -> String {
    let name = name.to_string_lossy();
    let name = if name.starts_with('-') && name != "-" { format!("./{name}") } else { name.into_owned() };
    if name.chars().all(|c| c.is_alphanumeric() || "-_./+,:@".contains(c)) {
        name
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
