//! The viewer's own state around the session, and how it answers each message.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Instant;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent};

use super::appearance::Appearance;
use super::dialog::{Dialog, Response};
use super::keymap::{self, Action};
use super::message::Message;
use super::saving::{self, Saved};
use super::wording::{self, Trigger};
use super::{key_list, layout};
use crate::cli::args::WatchArgs;
use crate::cli::failure::{Failure, Result};
use crate::cli::watch::glyphs::Glyphs;
use crate::cli::watch::tty;
use crate::cli::{INTERRUPTED, SUCCESS};
use crate::session::{Command, Notice, Options, Reply, Session};
use crate::{Size, Universe};

pub(super) struct App {
    session: Session,
    /// The session's times count from here.
    epoch: Instant,
    appearance: Appearance,
    dialog: Option<Dialog>,
    /// A message that replaces the status line until the next key.
    notice: Option<String>,
    /// Whether the user has done anything, or has a message to read. Until then, the program ends
    /// when the run dies out, as the classic animation does.
    is_attended: bool,
    needs_redraw: bool,
    saves_under_way: u32,
    requested_exit: Option<u8>,
    sender: Sender<Message>,
}

impl App {
    pub(super) fn new(
        start: &Universe,
        present: Universe,
        args: &WatchArgs,
        sender: Sender<Message>,
    ) -> Result<Self> {
        let appearance = Appearance::from_environment(Glyphs::from_args(args));
        let wake_sender = sender.clone();
        let wake = move || {
            // Sending fails only when the viewer has ended.
            let _ = wake_sender.send(Message::SessionReady);
        };
        let options = Options {
            screen: layout::describe_screen(tty::screen_size(), appearance.glyphs),
            frame_time: args.frame_time,
            window: args.window,
            waker: Some(Arc::new(wake)),
        };
        let session = Session::new(start, present, options)?;
        Ok(Self {
            // Whoever opens an empty board means to draw on it.
            is_attended: !session.status().is_playing,
            session,
            epoch: Instant::now(),
            appearance,
            dialog: None,
            notice: None,
            needs_redraw: true,
            saves_under_way: 0,
            requested_exit: None,
            sender,
        })
    }

    /// Keeps the picture that the classic animation showed, and answers the key that ended it.
    pub(super) fn take_over_from_animation(&mut self, key: KeyEvent) {
        self.apply(Command::ShowClassicView, Trigger::Other);
        self.handle(Message::Input(Event::Key(key)));
    }

    /// The exit code, once it is time to end. Quitting waits for saves, and an interrupt does not.
    pub(super) fn exit_code(&self) -> Option<u8> {
        self.requested_exit
            .filter(|&code| code != SUCCESS || self.saves_under_way == 0)
    }

    /// Why the program has ended, if the user did not ask it to.
    pub(super) fn reason_for_ending(&self) -> Option<String> {
        if self.is_attended {
            return None;
        }
        Some(wording::died_out(&self.session.status().generation))
    }

    /// Saves any unsaved edits without asking, and returns what to tell the user.
    pub(super) fn rescue_edits(&self) -> Option<String> {
        if !self.session.status().has_unsaved_edits {
            return None;
        }
        let report = match saving::rescue(self.session.start()) {
            Ok(report) => report,
            Err(failure) => failure.to_string(),
        };
        Some(format!("your edits: {report}"))
    }

    /// Lets the session's time pass, and returns when to do so again.
    pub(super) fn tick(&mut self) -> Option<Instant> {
        let tick = self.session.tick(self.epoch.elapsed());
        self.needs_redraw |= tick.has_changed;
        self.on_reply(tick.reply, Trigger::Other);
        tick.wake_at.map(|time| self.epoch + time)
    }

    pub(super) fn needs_redraw(&self) -> bool {
        self.needs_redraw
    }

    pub(super) fn draw(&mut self, frame: &mut ratatui::Frame) {
        self.needs_redraw = false;
        let area = frame.area();
        let size = Size::new(area.width.into(), area.height.into());
        self.apply(Command::Resize(size), Trigger::Other);

        let dialog = self.dialog.as_ref();
        if let Err(failure) = layout::draw_body(frame, &mut self.session, dialog, self.appearance) {
            self.show_failure(&failure);
        }
        let footer = layout::Footer {
            status: self.session.status(),
            dialog: self.dialog.as_ref(),
            notice: self.notice.as_deref(),
            is_attended: self.is_attended,
        };
        footer.draw(frame, self.appearance);
    }

    pub(super) fn handle(&mut self, message: Message) {
        self.needs_redraw = true;
        match message {
            Message::Input(event) => self.on_input(event),
            Message::SessionReady => self.apply(Command::CollectResults, Trigger::Other),
            Message::SaveFinished(result) => self.on_save_finished(result),
            Message::Interrupt => self.requested_exit = Some(INTERRUPTED),
            // The event loop has interleaved with the terminal, so only the redraw is left.
            #[cfg(unix)]
            Message::Suspend => {}
        }
    }

    fn on_input(&mut self, event: Event) {
        match event {
            Event::Key(key) if !key.is_release() => self.on_key(key),
            Event::Mouse(mouse) if self.dialog.is_none() => self.on_mouse(mouse),
            Event::Paste(text) => self.on_paste(text),
            _ => {}
        }
    }

    /// Notes that the user has done something on purpose, and so has seen any notice.
    fn note_attention(&mut self) {
        self.is_attended = true;
        self.notice = None;
    }

    fn on_key(&mut self, key: KeyEvent) {
        self.note_attention();
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            self.on_control_key(key.code);
        } else if let Some(dialog) = self.dialog.take() {
            self.on_dialog_key(dialog, key.code);
        } else {
            self.on_board_key(key.code);
        }
    }

    fn on_control_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char('c') => self.requested_exit = Some(INTERRUPTED),
            // The signal comes back as a message. If it cannot be sent, the viewer just goes on.
            #[cfg(unix)]
            KeyCode::Char('z') => {
                let _ = tty::stop_job();
            }
            KeyCode::Char('u') => {
                if let Some(dialog) = &mut self.dialog {
                    dialog.clear_answer();
                }
            }
            _ => {}
        }
    }

    fn on_board_key(&mut self, key: KeyCode) {
        match keymap::action_for_key(key) {
            Some(Action::Apply(command)) => self.apply(command, Trigger::Key(key)),
            Some(Action::Open(dialog)) => self.open_dialog(dialog),
            Some(Action::Quit) => {
                if self.session.status().has_unsaved_edits && self.saves_under_way == 0 {
                    self.open_dialog(Dialog::ConfirmQuit);
                } else {
                    self.requested_exit = Some(SUCCESS);
                }
            }
            None => self.notice = Some("? lists the keys".into()),
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        if keymap::is_deliberate(mouse) {
            self.note_attention();
        }
        if let Some(command) = keymap::command_for_mouse(mouse) {
            self.apply(command, Trigger::Other);
        }
    }

    fn on_paste(&mut self, text: String) {
        if let Some(dialog) = &mut self.dialog {
            dialog.paste(&text);
        } else {
            self.note_attention();
            self.apply(Command::Paste(text), Trigger::Paste);
        }
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        // The answer must apply to the generation that the user saw when the question came.
        if matches!(dialog, Dialog::Prompt { .. }) {
            self.apply(Command::CancelStep, Trigger::Other);
        }
        self.apply(Command::Hold, Trigger::Other);
        self.dialog = Some(dialog);
    }

    fn on_dialog_key(&mut self, dialog: Dialog, key: KeyCode) {
        let key_pages = key_list::page_count(self.session.status().board_area);
        match dialog.on_key(key, key_pages) {
            Ok(Response::Show(dialog)) => self.dialog = Some(dialog),
            Ok(Response::Close) => {}
            Ok(Response::Apply(command)) => self.apply(command, Trigger::Other),
            Ok(Response::Save(path)) => {
                if let Err(failure) = self.begin_save(path) {
                    self.show_failure(&failure);
                }
            }
            Ok(Response::Quit) => self.requested_exit = Some(SUCCESS),
            Err(failure) => self.show_failure(&failure),
        }
        if self.dialog.is_none() {
            self.apply(Command::Release, Trigger::Other);
        }
    }

    fn begin_save(&mut self, path: PathBuf) -> Result<()> {
        let export = self.session.export()?;
        let sender = self.sender.clone();
        thread::Builder::new().spawn(move || {
            // Sending fails only when the viewer has ended.
            let _ = sender.send(Message::SaveFinished(saving::save(&path, &export)));
        })?;
        self.saves_under_way += 1;
        self.notice = Some("saving...".into());
        Ok(())
    }

    fn on_save_finished(&mut self, result: Result<Saved>) {
        self.saves_under_way -= 1;
        let has_failed = result.is_err();
        match result {
            Ok(Saved { report, revision }) => {
                if let Some(revision) = revision {
                    self.apply(Command::MarkSaved(revision), Trigger::Other);
                }
                self.notice = Some(report);
            }
            Err(failure) => self.show_failure(&failure),
        }
        // A quit that was waiting for this save is called off if it would lose anything.
        let would_lose_cells = has_failed || self.session.status().has_unsaved_edits;
        if would_lose_cells && self.requested_exit == Some(SUCCESS) {
            self.requested_exit = None;
        }
    }

    fn apply(&mut self, command: Command, trigger: Trigger) {
        let reply = self.session.apply(command);
        self.on_reply(reply, trigger);
    }

    fn on_reply(&mut self, reply: Reply, trigger: Trigger) {
        match reply {
            Ok(None) => {}
            Ok(Some(notice)) => {
                if matches!(notice, Notice::DiedOut(_)) && !self.is_attended {
                    self.requested_exit.get_or_insert(SUCCESS);
                }
                self.notice = Some(wording::notice(&notice, trigger));
            }
            Err(problem) => self.show_failure(&wording::failure(problem, trigger)),
        }
    }

    /// Pauses the run, so that the user has time to read what went wrong.
    fn show_failure(&mut self, failure: &Failure) {
        self.apply(Command::Pause, Trigger::Other);
        self.notice = Some(failure.to_string());
        self.is_attended = true;
    }
}
