//! The viewer and editor.
//!
//! One thread draws and answers keys, and sleeps until a message comes. Stepping, checking for a period and
//! saving are jobs on other threads, which hand back moments that cost nothing to hold (`timeline`).

mod ages;
mod canvas;
mod dialogs;
mod editing;
mod input;
mod key_list;
mod pace;
mod projection;
mod saving;
mod screen;
mod status;
mod terminal;
mod timeline;
mod view;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent};
use ratatui::layout::Rect;

use crate::base::geometry::BigPoint;
use crate::cli::SUCCESS;
use crate::cli::args::WatchArgs;
use crate::cli::failure::{Failure, Result};
use crate::cli::interrupt::Interrupt;
use crate::cli::source::SCREEN;
use crate::cli::{INTERRUPTED, tell};
use crate::{Analysis, Bounds, Size, Universe};
use canvas::Looks;
use dialogs::Dialog;
use editing::Editor;
use pace::Pace;
use projection::Turn;
use terminal::Terminal;
use timeline::{Advanced, Done, Moment, Timeline};
use view::View;

/// A step that takes longer than this is said to be under way.
const PATIENCE: Duration = Duration::from_millis(300);

enum Message {
    Input(Event),
    Advanced(Done<Advanced>),
    Checked(Done<Result<Analysis>>),
    /// What to tell the user, and the number of the last edit, if the file holds the cells.
    Saved(Result<String>, Option<u64>),
    Interrupt,
    #[cfg(unix)]
    Suspend,
}

struct Viewer {
    timeline: Timeline,
    view: View,
    looks: Looks,
    pace: Pace,
    is_playing: bool,
    /// When the last step was begun, or was due.
    stepped: Instant,
    follows: bool,
    /// If cells are coloured by age: for how many frames each dot has been set.
    ages: Option<ages::Ages>,
    /// In three dimensions, the layer that is shown alone, or else the direction of view.
    slice: Option<i64>,
    turn: Turn,
    editor: Editor,
    dialog: Option<Dialog>,
    /// It stays until the next key.
    notice: Option<String>,
    is_touched: bool,
    saves_under_way: u32,
    exit: Option<u8>,
    messages: Sender<Message>,
}

fn screen_area() -> Rect {
    let size = crossterm::terminal::size()
        .ok()
        .filter(|&(columns, rows)| columns > 0 && rows > 0);
    let (width, height) = size.unwrap_or((SCREEN.width as u16, SCREEN.height as u16));
    Rect::new(0, 0, width, height)
}

/// The board that fills the screen in half blocks.
pub(super) fn roomiest_board() -> Size {
    let Rect { width, height, .. } = screen_area();
    Size::new(width.max(16).into(), 2 * usize::from(height.max(9) - 1))
}

/// Goes on with `universe`, which began as `start`. `key` is the one that ended the classic animation, if that ran.
pub(super) fn view(
    start: &Universe,
    universe: Universe,
    key: Option<KeyEvent>,
    args: &WatchArgs,
    interrupt: &Interrupt,
) -> Result<u8> {
    let (messages, inbox) = mpsc::channel();
    let mut viewer = Viewer::new(start, universe, args, messages.clone())?;
    interrupt.defer();
    let mut terminal = Terminal::enter(&messages)?;
    if let Some(key) = key {
        viewer.take_classic_view();
        viewer.handle(Message::Input(Event::Key(key)));
    }
    let outcome = viewer.run(&mut terminal, &inbox);
    // This comes first, since handing back a terminal that has hung up may end the program.
    let is_quit = outcome.as_ref().is_ok_and(|&code| code == SUCCESS);
    let rescued = (!is_quit).then(|| viewer.rescue_edits()).flatten();
    drop(terminal);
    if is_quit && !viewer.is_touched {
        tell(format_args!(
            "life: no cell lives at generation {}",
            viewer.timeline.now.generation
        ));
    }
    rescued.inspect(|said| tell(format_args!("life: your edits: {said}")));
    outcome
}

impl Viewer {
    fn new(
        start: &Universe,
        universe: Universe,
        args: &WatchArgs,
        messages: Sender<Message>,
    ) -> Result<Self> {
        let (mut timeline, now) = (
            Timeline::new(Arc::new(start.try_clone()?), messages.clone())?,
            Moment::of(&universe)?,
        );
        let is_playing = !now.population.is_zero();
        timeline.arrive(universe, now);
        let mut viewer = Self {
            timeline,
            view: View::default(),
            looks: Looks::from_environment([args.dead, args.alive]),
            pace: Pace::new(args.frame_time),
            is_playing,
            stepped: Instant::now(),
            follows: false,
            ages: None,
            slice: None,
            turn: Turn::default(),
            editor: Editor::default(),
            dialog: None,
            notice: None,
            is_touched: !is_playing,
            saves_under_way: 0,
            exit: None,
            messages,
        };
        viewer.fit_afresh();
        if let Some(window) = args.window {
            viewer.view.fit(&window.rect().into(), 0);
        }
        Ok(viewer)
    }

    fn run(&mut self, terminal: &mut Terminal, inbox: &Receiver<Message>) -> Result<u8> {
        let mut is_drawn = false;
        loop {
            if let Some(code) = self
                .exit
                .filter(|&code| self.saves_under_way == 0 || code != SUCCESS)
            {
                return Ok(code);
            }
            // The next step is worked out while this frame is drawn.
            let next_step = self.play();
            if !(is_drawn && self.timeline.is_busy()) {
                terminal.draw(|frame| self.draw(frame))?;
            }
            let wake = next_step.or(self
                .timeline
                .is_busy()
                .then(|| self.stepped + PATIENCE)
                .filter(|&late| late > Instant::now()));
            let first = match wake {
                Some(wake) => inbox
                    .recv_timeout(wake.saturating_duration_since(Instant::now()))
                    .ok(),
                None => inbox.recv().ok(),
            };
            is_drawn = first.is_none() && next_step.is_some();
            for message in first.into_iter().chain(inbox.try_iter().take(1000)) {
                is_drawn = false;
                match message {
                    #[cfg(unix)]
                    Message::Suspend => terminal.suspend()?,
                    message => self.handle(message),
                }
            }
        }
    }

    fn universe(&self) -> &Universe {
        &self.timeline.start
    }

    /// A finite world, whole.
    fn world_bounds(&self) -> Option<Bounds> {
        let world = self.universe().world();
        world.finite_size().map(|volume| volume.rect().into())
    }

    /// Shows a new run: all of a bounded world, or the pattern with room to grow.
    fn fit_afresh(&mut self) {
        self.view.area = self.board_area(screen_area());
        let (whole, has_own_glyphs) = (self.world_bounds(), self.looks.glyphs != [' ', 'O']);
        if whole.as_ref().is_some_and(|whole| {
            whole.width <= u64::from(screen_area().width).into()
                && whole.height == u64::from(screen_area().height).into()
        }) {
            return self.take_classic_view();
        }
        if let Some(bounds) = whole.clone().or(self.timeline.now.bounds.clone()) {
            self.view.fit(&bounds, u32::from(has_own_glyphs));
            let is_crowded = whole.is_none()
                && !has_own_glyphs
                && 2 * bounds.width.at_most(1 << 20) > self.view.dots().width as u64;
            if is_crowded || (self.view.distance == 1 && !has_own_glyphs) {
                self.view.distance = (self.view.distance + 1).max(2);
            }
        }
    }

    /// A character a cell, from (0, 0).
    fn take_classic_view(&mut self) {
        self.view.distance = 1;
        self.view.area = self.board_area(screen_area());
        self.view.centre = BigPoint::new(self.view.area.width / 2, self.view.area.height / 2);
    }

    /// Begins the next step if it is due, or else says when it will be.
    fn play(&mut self) -> Option<Instant> {
        if !self.is_playing || self.timeline.is_busy() || self.dialog.is_some() {
            return None;
        }
        let due = self.stepped + self.pace.frame_time;
        if due > Instant::now() {
            return Some(due);
        }
        let begun = self.step(true).and_then(|()| self.timeline.check());
        // Counting from the last deadline keeps the pace; after a stall there is no hurry to catch up.
        self.stepped = if due.elapsed() < self.pace.frame_time {
            due
        } else {
            self.stepped
        };
        self.report(begun);
        None
    }

    fn step(&mut self, forwards: bool) -> Result<()> {
        let (now, first) = (&self.timeline.now.generation, self.universe().generation());
        let step = self.pace.step(&now.saturating_sub(&first));
        self.stepped = Instant::now();
        self.timeline.go_to(if forwards {
            now.plus(&step)
        } else {
            now.saturating_sub(&step)
        })
    }

    fn pause(&mut self) {
        self.is_playing = false;
        self.timeline.stop();
    }

    /// A failure pauses the run, and is shown.
    fn report(&mut self, outcome: Result<(), Failure>) {
        if let Err(error) = outcome {
            self.pause();
            (self.notice, self.is_touched) = (Some(error.to_string()), true);
        }
    }

    fn handle(&mut self, message: Message) {
        let outcome = match message {
            Message::Input(event) => self.on_event(event),
            Message::Advanced(done) => self
                .timeline
                .on_advanced(done)
                .map(|()| self.on_new_moment()),
            Message::Checked(done) => {
                self.timeline.on_checked(done);
                Ok(())
            }
            Message::Saved(outcome, edits) => self.on_saved(outcome, edits),
            _ => {
                self.exit = Some(INTERRUPTED);
                Ok(())
            }
        };
        self.report(outcome);
    }

    fn on_new_moment(&mut self) {
        if let Some(bounds) = self.timeline.now.bounds.as_ref().filter(|_| self.follows) {
            self.view.fit(bounds, self.view.distance);
        }
        if self.is_playing
            && self.timeline.now.population.is_zero()
            && !self.universe().rule().fills_empty_space()
        {
            self.pause();
            self.notice = Some(format!(
                "no cell lives at generation {}; 0 rewinds, e edits",
                self.timeline.now.generation
            ));
            self.exit = self.exit.or((!self.is_touched).then_some(SUCCESS));
        }
    }
}
