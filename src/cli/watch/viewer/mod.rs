//! The viewer and editor: the terminal's front end to a [`Session`](crate::session::Session).
//!
//! One thread draws and answers input, and otherwise sleeps until a [`Message`] comes or the
//! session's next tick is due. Other threads read the terminal, wait for signals and save files.

mod app;
mod appearance;
mod canvas;
mod dialog;
mod gallery_page;
mod key_list;
mod keymap;
mod layout;
mod message;
mod saving;
mod status_line;
mod terminal;
mod wording;

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use crossterm::event::KeyEvent;

use super::tty;
use crate::cli::args::WatchArgs;
use crate::cli::failure::Result;
use crate::cli::interrupt::Interrupt;
use crate::cli::{SUCCESS, tell};
use crate::{Size, Universe};
use app::App;
use message::Message;
use terminal::Terminal;

/// Waiting messages are handled together, so that a burst of them costs one frame. The limit keeps
/// an endless stream from freezing the screen.
const MAX_MESSAGES_PER_FRAME: usize = 1000;

/// The shortest side of the default soup, however small the terminal is.
const MIN_BOARD_SIDE: usize = 16;

/// The size of a board that fills the screen when it is drawn in half blocks.
pub(super) fn screen_filling_board() -> Size {
    let screen = tty::screen_size();
    let rows = screen.height() - layout::STATUS_ROWS;
    Size::new(
        screen.width().max(MIN_BOARD_SIDE),
        (2 * rows).max(MIN_BOARD_SIDE),
    )
}

/// Shows `present`, which began as `start`, and returns the exit code. If the classic animation ran
/// first, `first_key` is the key that ended it.
pub(super) fn run(
    start: &Universe,
    present: Universe,
    first_key: Option<KeyEvent>,
    args: &WatchArgs,
    interrupt: &Interrupt,
) -> Result<u8> {
    let (sender, inbox) = mpsc::channel();
    let mut app = App::new(start, present, args, sender.clone())?;
    interrupt.defer();
    let mut terminal = Terminal::enter(&sender)?;
    if let Some(key) = first_key {
        app.take_over_from_animation(key);
    }
    let outcome = event_loop(&mut app, &mut terminal, &inbox);

    // Edits are rescued first, because restoring a terminal that has hung up may end the program.
    let last_words = match outcome {
        Ok(SUCCESS) => app.reason_for_ending(),
        _ => app.rescue_edits(),
    };
    drop(terminal);
    if let Some(words) = last_words {
        tell(format_args!("life: {words}"));
    }
    outcome
}

fn event_loop(app: &mut App, terminal: &mut Terminal, inbox: &Receiver<Message>) -> Result<u8> {
    loop {
        if let Some(code) = app.exit_code() {
            return Ok(code);
        }
        let next_tick = app.tick();
        // The run may have died out during the tick.
        if let Some(code) = app.exit_code() {
            return Ok(code);
        }
        if app.needs_redraw() {
            terminal.draw(|frame| app.draw(frame))?;
        }
        let Some(first) = wait_for_message(inbox, next_tick) else {
            continue;
        };
        let waiting = inbox.try_iter().take(MAX_MESSAGES_PER_FRAME);
        for message in std::iter::once(first).chain(waiting) {
            #[cfg(unix)]
            if matches!(message, Message::Suspend) {
                terminal.suspend()?;
            }
            app.handle(message);
        }
    }
}

/// The next message, unless the deadline comes first.
fn wait_for_message(inbox: &Receiver<Message>, deadline: Option<Instant>) -> Option<Message> {
    match deadline {
        Some(deadline) => {
            let time_left = deadline.saturating_duration_since(Instant::now());
            inbox.recv_timeout(time_left).ok()
        }
        None => inbox.recv().ok(),
    }
}
