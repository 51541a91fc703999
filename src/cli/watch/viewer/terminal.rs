//! Taking over the terminal, and handing it back whatever happens.

use std::io::{self, BufWriter, Stdout};
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::cursor::Show;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;

use super::Message;

/// What a program that panics exits with.
const PANICKED: i32 = 101;

pub(super) struct Terminal(ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>);

fn take_over() -> io::Result<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )?;
    // An old Windows console has no bracketed paste, and does without.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    // A frame goes out in one write, so that it does not flicker.
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 20,
        io::stdout(),
    )))
}

/// There is no better way to leave, should any of this fail.
fn hand_back() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        LeaveAlternateScreen,
        Show
    );
    let _ = terminal::disable_raw_mode();
}

impl Terminal {
    /// Keys and signals then come as messages, so that nothing need be polled.
    pub(super) fn enter(messages: &Sender<Message>) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            hand_back();
            report(panic);
            std::process::exit(PANICKED);
        }));
        forward_signals(messages.clone())?;
        let terminal = take_over().map(Self).inspect_err(|_| hand_back())?;
        let messages = messages.clone();
        thread::Builder::new().spawn(move || {
            while event::read().is_ok_and(|event| messages.send(Message::Input(event)).is_ok()) {}
            messages.send(Message::Interrupt)
        })?;
        Ok(terminal)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.0.draw(draw).map(drop)
    }

    /// Returns when the job is resumed.
    #[cfg(unix)]
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        hand_back();
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        take_over().map(|terminal| drop(std::mem::replace(&mut self.0, terminal)))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        hand_back();
    }
}

/// Stops the whole job, as the terminal would on Ctrl-Z. The signal comes back as a message.
pub(super) fn request_suspension() {
    #[cfg(unix)]
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
}

#[cfg(unix)]
fn forward_signals(messages: Sender<Message>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM, SIGTSTP])?;
    let message = |signal| {
        if signal == SIGTSTP {
            Message::Suspend
        } else {
            Message::Interrupt
        }
    };
    thread::Builder::new()
        .spawn(move || {
            signals
                .forever()
                .try_for_each(|signal| messages.send(message(signal)))
        })
        .map(drop)
}

#[cfg(not(unix))]
fn forward_signals(_: Sender<Message>) -> io::Result<()> {
    Ok(())
}
