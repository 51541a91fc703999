//! Frames redrawn in place on a terminal.
//!
//! Each frame is one write that moves the cursor to the rows that changed. Nothing is erased between
//! frames and no line feed is sent, so the screen neither flickers nor scrolls. The main screen is
//! used, not the alternate one, so that the last frame stays.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};

use super::{Ending, Glyphs, Screen, row_text};
use crate::base::geometry::BigPoint;
use crate::cli::INTERRUPTED;
use crate::cli::SUCCESS;
use crate::cli::args::SourceArgs;
use crate::cli::failure::Result;
use crate::cli::interrupt::Interrupt;
use crate::cli::source::SCREEN;
use crate::{Pattern, Size};

/// The longest that a signal goes unanswered.
const SIGNAL_CHECK: Duration = Duration::from_millis(50);

/// Given no time at all, crossterm does not look for keys.
const MIN_POLL: Duration = Duration::from_micros(100);

pub(super) struct Classic<'a> {
    interrupt: &'a Interrupt,
    has_keyboard: bool,
    /// Whether keys come to us. Then they are not echoed, which would spoil the board.
    has_keys: bool,
    /// The terminal's size and rows as last drawn.
    shown: Option<(Size, Vec<String>)>,
}

impl<'a> Classic<'a> {
    pub(super) fn enter(interrupt: &'a Interrupt, source: &SourceArgs) -> Result<Self> {
        interrupt.defer();
        let mut terminal = Self {
            interrupt,
            has_keyboard: has_keyboard(source),
            has_keys: false,
            shown: None,
        };
        terminal.take_over()?;
        Ok(terminal)
    }

    fn take_over(&mut self) -> io::Result<()> {
        self.has_keys = self.has_keyboard && is_foreground() && terminal::enable_raw_mode().is_ok();
        execute!(io::stdout(), Hide)
    }

    /// Leaves the cursor under the board, or on its last row if it fills the screen.
    fn hand_back(&mut self) {
        // There is no better way to leave, should any of this fail.
        if let Some((screen, rows)) = self.shown.take() {
            let _ = execute!(
                io::stdout(),
                MoveTo(0, rows.len().min(screen.height - 1) as u16)
            );
        }
        let _ = execute!(io::stdout(), Show);
        if self.has_keys {
            let _ = terminal::disable_raw_mode();
        }
    }

    fn on_event(&mut self, event: Event) -> Result<ControlFlow<Ending>> {
        let Some(key) = event.as_key_press_event() else {
            return Ok(ControlFlow::Continue(()));
        };
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('c'), true) => Ok(ControlFlow::Break(Ending::Exit(INTERRUPTED))),
            (KeyCode::Char('q'), false) => Ok(ControlFlow::Break(Ending::Exit(SUCCESS))),
            #[cfg(unix)]
            (KeyCode::Char('z'), true) => {
                self.hand_back();
                // The whole job stops, as it would if the terminal had handled the key.
                rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)
                    .map_err(io::Error::from)?;
                self.take_over()?;
                Ok(ControlFlow::Continue(()))
            }
            _ => Ok(ControlFlow::Break(Ending::Key(key))),
        }
    }
}

impl Screen for Classic<'_> {
    fn draw(&mut self, pattern: Pattern, size: Size, glyphs: Glyphs) -> Result<()> {
        let screen = match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => Size::new(columns.into(), rows.into()),
            _ => SCREEN,
        };
        let visible = Size::new(size.width.min(screen.width), size.height.min(screen.height));
        let cells = pattern.window(&BigPoint::default(), visible)?;
        let rows: Vec<String> = (0..visible.height)
            .map(|y| row_text(&cells, y, glyphs))
            .collect();

        let mut frame = Vec::new();
        let before = self
            .shown
            .take()
            .filter(|shown| shown.0 == screen)
            .map(|shown| shown.1);
        if before.is_none() {
            queue!(frame, Clear(ClearType::All))?;
        }
        for (y, row) in rows.iter().enumerate() {
            if before.as_ref().is_none_or(|before| before[y] != *row) {
                queue!(frame, MoveTo(0, y as u16))?;
                frame.extend(row.bytes());
            }
        }
        self.shown = Some((screen, rows));
        io::stdout().write_all(&frame)?;
        Ok(io::stdout().flush()?)
    }

    fn wait(&mut self, until: Instant) -> Result<ControlFlow<Ending>> {
        loop {
            let pause = until
                .saturating_duration_since(Instant::now())
                .min(SIGNAL_CHECK);
            if !self.has_keys {
                std::thread::sleep(pause);
            } else if event::poll(pause.max(MIN_POLL))?
                && let ControlFlow::Break(ending) = self.on_event(event::read()?)?
            {
                return Ok(ControlFlow::Break(ending));
            }
            if self.interrupt.is_pending() {
                return Ok(ControlFlow::Break(Ending::Exit(INTERRUPTED)));
            }
            if Instant::now() >= until {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }
}

impl Drop for Classic<'_> {
    fn drop(&mut self) {
        self.hand_back();
    }
}

/// After a pattern on standard input, keys come from the terminal's own device, which macOS cannot poll.
pub(super) fn has_keyboard(source: &SourceArgs) -> bool {
    io::stdin().is_terminal() || (source.words == ["-"] && !cfg!(target_os = "macos"))
}

/// A background job that changed the terminal's mode would be stopped.
#[cfg(unix)]
pub(super) fn is_foreground() -> bool {
    rustix::termios::tcgetpgrp(io::stdout()).is_ok_and(|group| group == rustix::process::getpgrp())
}

#[cfg(not(unix))]
pub(super) fn is_foreground() -> bool {
    true
}
