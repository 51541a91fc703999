//! What other threads send to the viewer's thread.

use crossterm::event::Event;

use super::saving::Saved;
use crate::cli::failure::Result;

pub(super) enum Message {
    Input(Event),
    /// The session's background work has a result.
    SessionReady,
    SaveFinished(Result<Saved>),
    /// A signal has asked the program to end, or the terminal has closed.
    Interrupt,
    /// A signal has asked the program to stop until its job is resumed.
    #[cfg(unix)]
    Suspend,
}
