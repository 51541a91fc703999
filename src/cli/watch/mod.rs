//! `life watch`: the classic animation, a character for each cell, and the viewer that a key turns it into.

mod classic;
mod plain;
mod viewer;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use crossterm::event::KeyEvent;

use super::args::{SourceArgs, WatchArgs};
use super::interrupt::Interrupt;
use super::source::{SCREEN, Start, is_coordinates, last_generation};
use crate::cli::SUCCESS;
use crate::cli::failure::{Failure, Result};
use crate::store::Bitmap;
use crate::{Count, Pattern, Size, Universe};

/// The characters for a dead cell and a live one.
type Glyphs = [char; 2];

/// Why the animation ended.
enum Ending {
    Exit(u8),
    Key(KeyEvent),
}

/// Where frames go.
trait Screen {
    /// Shows the cells from (0, 0) to `size`, or as many as fit.
    fn draw(&mut self, pattern: Pattern, size: Size, glyphs: Glyphs) -> Result<()>;

    /// Waits for the time of the next frame, unless the user ends the animation.
    fn wait(&mut self, until: Instant) -> Result<ControlFlow<Ending>>;
}

pub(super) fn watch(args: &WatchArgs, interrupt: &Interrupt) -> Result<u8> {
    let is_plain = args.plain || !io::stdout().is_terminal();
    let is_listed = args
        .source
        .words
        .first()
        .is_some_and(|word| is_coordinates(word) && !Path::new(word).exists());
    let has_keys = classic::has_keyboard(&args.source) && classic::is_foreground();
    let is_classic =
        is_plain || is_listed || args.generations.is_some() || args.to.is_some() || !has_keys;
    let start = load(&args.source, is_classic)?;
    let last = last_generation(
        &start.universe.generation(),
        args.generations.as_ref(),
        args.to.as_ref(),
    )?;
    let size = match (start.universe.world().finite_size(), args.window) {
        (Some(_), Some(_)) => {
            return Err(Failure::invalid(
                "--window is for an unbounded world; add --world infinite",
            ));
        }
        (size, window) => size.or(window).unwrap_or(SCREEN),
    };
    let mut universe = start.universe.try_clone()?;
    if is_plain {
        universe
            .budget()
            .check(Bitmap::bytes(size), format_args!("a {size} frame"))?;
        start.report_seed();
        drop(start);
        return animate(&mut universe, size, last, args, plain::Plain).map(|_| SUCCESS);
    }
    let ending = is_classic.then(|| {
        animate(
            &mut universe,
            size,
            last,
            args,
            classic::Classic::enter(interrupt, &args.source)?,
        )
    });
    let outcome = match ending.transpose() {
        Ok(Some(Ending::Exit(code))) => Ok(code),
        Ok(Some(Ending::Key(key))) => {
            viewer::view(&start.universe, universe, Some(key), args, interrupt)
        }
        Ok(None) => viewer::view(&start.universe, universe, None, args, interrupt),
        Err(error) => Err(error),
    };
    start.report_seed();
    outcome
}

/// With no source at all it is a soup, which in the viewer fills the screen.
fn load(source: &SourceArgs, is_classic: bool) -> Result<Start> {
    if !source.words.is_empty() || source.soup.is_some() {
        return Start::load(source);
    }
    let mut source = source.clone();
    source.soup = Some(0.5);
    if !is_classic && !source.chooses_world() && !source.builder()?.is_3d() {
        source.size = Some(viewer::roomiest_board());
    }
    Start::load(&source)
}

fn animate(
    universe: &mut Universe,
    size: Size,
    last: Option<Count>,
    args: &WatchArgs,
    mut screen: impl Screen,
) -> Result<Ending> {
    let mut due = Instant::now();
    loop {
        screen.draw(universe.pattern()?, size, [args.dead, args.alive])?;
        if last == Some(universe.generation()) || universe.population().is_zero() {
            return Ok(Ending::Exit(SUCCESS));
        }
        // Counting from the last deadline keeps the pace; after a stall there is no hurry to catch up.
        due = (due + args.frame_time).max(Instant::now());
        if let ControlFlow::Break(ending) = screen.wait(due)? {
            return Ok(ending);
        }
        universe.advance(1)?;
    }
}

fn row_text(cells: &Bitmap, y: usize, glyphs: Glyphs) -> String {
    (0..cells.size().width)
        .map(|x| glyphs[usize::from(cells.get(x, y))])
        .collect()
}
