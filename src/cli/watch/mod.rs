//! `life watch`: the classic animation, an `O` for a live cell and a space for a dead one.

mod plain;
mod terminal;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::args::WatchArgs;
use super::interrupt::Interrupt;
use super::source::{SCREEN, Start};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::pattern::Pattern;
use crate::store::Bitmap;
use crate::universe::Universe;

/// Where frames go.
trait Screen {
    /// Shows the cells from (0, 0) to `size`, or as many as fit.
    fn draw(&mut self, pattern: Pattern, size: Size) -> Result<()>;

    /// Waits for the time of the next frame, unless the user ends the program.
    fn wait(&mut self, until: Instant) -> Result<ControlFlow<ExitCode>>;
}

pub(super) fn watch(args: &WatchArgs, interrupt: &Interrupt) -> Result<ExitCode> {
    // With no source at all, show something alive.
    let soup = args.source.soup.or(args.source.words.is_empty().then_some(0.5));
    let mut start = Start::load(&args.source, soup)?;
    let last = start.end(args.generations.as_ref(), args.to.as_ref())?;
    let size = match (start.universe.world().size(), args.window) {
        (Some(_), Some(_)) => return Err(Error::invalid("--window is for an unbounded world; add --world infinite")),
        (size, window) => size.or(window).unwrap_or(SCREEN),
    };
    if args.plain || !io::stdout().is_terminal() {
        args.source.tuning().budget.check(Bitmap::bytes(size), format_args!("a {size} frame"))?;
        start.report_seed();
        return animate(&mut start.universe, size, last, args.frame_time, plain::Plain);
    }
    let outcome = animate(&mut start.universe, size, last, args.frame_time, terminal::Terminal::enter(interrupt)?);
    start.report_seed();
    outcome
}

fn animate(
    universe: &mut Universe,
    size: Size,
    last: Option<Count>,
    frame_time: Duration,
    mut screen: impl Screen,
) -> Result<ExitCode> {
    let mut due = Instant::now();
    loop {
        screen.draw(universe.pattern()?, size)?;
        if last == Some(universe.generation()) || universe.population().is_zero() {
            return Ok(ExitCode::SUCCESS);
        }
        universe.advance(1)?;
        // Counting from the last deadline keeps the pace; after a stall there is no hurry to catch up.
        due = (due + frame_time).max(Instant::now());
        if let ControlFlow::Break(code) = screen.wait(due)? {
            return Ok(code);
        }
    }
}

fn row_text(cells: &Bitmap, y: usize) -> impl Iterator<Item = u8> {
    (0..cells.size().width).map(move |x| if cells.get(x, y) { b'O' } else { b' ' })
}
