//! What the keys and the mouse do.

use std::time::Instant;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::ages::Ages;
use super::dialogs::{Dialog, Question};
use super::{Viewer, terminal};
use crate::Count;
use crate::base::geometry::Orientation;
use crate::cli::INTERRUPTED;
use crate::cli::SUCCESS;
use crate::cli::failure::Result;

/// The keys and what they do, in groups. An entry with no key is a heading.
pub(super) const KEYS: &[(&str, &str)] = &[
    ("", "Run"),
    ("space", "play or pause"),
    ("n b", "step on, step back"),
    ("0 g", "rewind, go to a generation"),
    ("+ -", "faster, slower"),
    ("x", "exponential speed"),
    ("", "Look"),
    ("arrows", "pan; also h j k l, or drag"),
    ("i o", "zoom in, out; or the wheel"),
    ("f F", "fit the pattern, follow it"),
    ("c", "colour by age"),
    ("", "In three dimensions"),
    ("H J K L", "turn"),
    ("v", "slices or projection"),
    ("[ ]", "the slice before, after"),
    ("", "Edit"),
    ("e", "cursor on or off"),
    ("enter", "draw or erase; or click"),
    ("p", "pick a built-in pattern"),
    ("paste", "RLE from the clipboard"),
    ("r m", "rotate, mirror a stamp"),
    ("S C", "fill with soup, clear"),
    ("u", "undo"),
    ("R W", "change the rule, the world"),
    ("", "Other"),
    ("s", "save"),
    ("esc", "cancel"),
    ("? q", "these keys, quit"),
];

impl Viewer {
    pub(super) fn on_event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Key(key) if !key.is_release() => self.touched().on_key(key),
            Event::Mouse(mouse) if self.dialog.is_none() => self.on_mouse(mouse),
            Event::Paste(text) if self.dialog.is_some() => {
                text.chars()
                    .take(500)
                    .filter(|c| !c.is_control())
                    .for_each(|c| self.type_in(c));
                Ok(())
            }
            Event::Paste(text) => self.touched().paste(&text),
            _ => Ok(()),
        }
    }

    fn touched(&mut self) -> &mut Self {
        (self.is_touched, self.notice) = (true, None);
        self
    }

    fn on_key(&mut self, key: KeyEvent) -> Result<()> {
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            match key.code {
                KeyCode::Char('c') => self.exit = Some(INTERRUPTED),
                KeyCode::Char('z') => terminal::request_suspension(),
                KeyCode::Char('u') => self.clear_answer(),
                _ => {}
            }
            return Ok(());
        }
        if let Some(dialog) = self.dialog.take() {
            return self.on_dialog_key(dialog, key.code);
        }
        if let Some(steps) = direction(key.code) {
            self.follows = false;
            if self.editor.cursor.is_some() {
                self.move_cursor(steps)
            } else {
                self.view.pan(steps)
            }
            return Ok(());
        }
        match key.code {
            KeyCode::Char(' ') if self.is_playing || self.timeline.is_busy() => self.pause(),
            KeyCode::Char(' ') => self.is_playing = true,
            KeyCode::Char(key @ ('n' | '.' | 'b' | ',')) => {
                self.is_playing = false;
                self.step(matches!(key, 'n' | '.'))?;
            }
            KeyCode::Char('0') | KeyCode::Home => self.jump(0.into())?,
            KeyCode::Char(key @ ('+' | '=' | '-' | '_')) => {
                self.pace.change(matches!(key, '+' | '='))
            }
            KeyCode::Char('x') => self.pace.is_exponential ^= true,
            KeyCode::Char('i') => self.view.zoom(-1, None),
            KeyCode::Char('o') => self.view.zoom(1, None),
            KeyCode::Char(key @ ('f' | 'F')) => {
                self.follows = key == 'F' && !self.follows;
                self.timeline
                    .now
                    .bounds
                    .clone()
                    .or(self.world_bounds())
                    .iter()
                    .for_each(|bounds| self.view.fit(bounds, 0));
            }
            KeyCode::Char('c') => self.ages = self.ages.is_none().then(Ages::default),
            KeyCode::Char(key @ ('H' | 'J' | 'K' | 'L' | 'v' | '[' | ']')) => {
                self.on_spatial_key(key)?
            }
            KeyCode::Char('e') if self.editor.cursor.is_none() => self.begin_editing(),
            KeyCode::Esc if self.editor.stamp.is_some() => self.editor.stamp = None,
            KeyCode::Char('e') | KeyCode::Esc => {
                (self.editor.cursor, self.editor.stamp) = (None, None)
            }
            KeyCode::Enter => self.press()?,
            KeyCode::Char('r') => self.move_stamp(Orientation::CLOCKWISE),
            KeyCode::Char('m') => self.move_stamp(Orientation::LEFT_RIGHT),
            KeyCode::Char('S') => self.fill_with_soup()?,
            KeyCode::Char('C') => self.replace_cells(Default::default())?,
            KeyCode::Char('u') => self.undo()?,
            KeyCode::Char('p') => self.dialog = Some(Dialog::Gallery(0)),
            KeyCode::Char('g') => self.ask(Question::Generation),
            KeyCode::Char('R') => self.ask(Question::Rule),
            KeyCode::Char('W') => self.ask(Question::World),
            KeyCode::Char('s') => self.ask(Question::FileName),
            KeyCode::Char('q') if self.editor.is_unsaved() && self.saves_under_way == 0 => {
                self.dialog = Some(Dialog::Quit)
            }
            KeyCode::Char('q') => self.exit = Some(SUCCESS),
            KeyCode::Char('?') | KeyCode::F(1) => self.dialog = Some(Dialog::Keys(0)),
            _ => self.notice = Some("? lists the keys".into()),
        }
        Ok(())
    }

    /// Pauses, and goes to a generation, or the first if that is later.
    pub(super) fn jump(&mut self, generation: Count) -> Result<()> {
        self.pause();
        self.stepped = Instant::now();
        self.timeline.go_to(generation)
    }

    fn on_spatial_key(&mut self, key: char) -> Result<()> {
        if !self.universe().rule().is_3d() {
            self.notice = Some(format!(
                "{key} is for three dimensions; p has two such patterns"
            ));
            return Ok(());
        }
        let layers = self
            .universe()
            .world()
            .depth
            .map_or(i64::MIN..=i64::MAX, |depth| 0..=depth as i64 - 1);
        let middle = self
            .timeline
            .now
            .bounds
            .as_ref()
            .map_or(0, |bounds| bounds.layers[0].midpoint(bounds.layers[1]));
        self.slice = match (key, self.slice) {
            ('[' | ']', Some(z)) => Some(
                z.saturating_add(if key == '[' { -1 } else { 1 })
                    .clamp(*layers.start(), *layers.end()),
            ),
            ('v' | '[' | ']', None) => Some(middle),
            _ => None,
        };
        if let Some([right, down]) = direction(KeyCode::Char(key.to_ascii_lowercase())) {
            self.turn.by([right as i32, down as i32]);
        }
        if self.slice.is_none() {
            (self.editor.cursor, self.editor.stamp) = (None, None);
        }
        Ok(())
    }

    fn on_mouse(
        &mut self,
        MouseEvent {
            kind, column, row, ..
        }: MouseEvent,
    ) -> Result<()> {
        let at = Position::new(column, row);
        let (cell, is_editing) = (self.view.cell_at(at), self.editor.cursor.is_some());
        match kind {
            MouseEventKind::ScrollUp => self.touched().view.zoom(-1, Some(at)),
            MouseEventKind::ScrollDown => self.touched().view.zoom(1, Some(at)),
            MouseEventKind::Moved if self.editor.stamp.is_some() => self.editor.cursor = Some(cell),
            MouseEventKind::Down(button @ (MouseButton::Left | MouseButton::Right))
                if is_editing =>
            {
                self.touched()
                    .begin_stroke(cell, button == MouseButton::Right)?;
            }
            MouseEventKind::Drag(MouseButton::Left | MouseButton::Right) if is_editing => {
                self.continue_stroke(cell)?
            }
            MouseEventKind::Down(_) => self.touched().editor.grip = Some(cell),
            MouseEventKind::Drag(_) => {
                self.follows = false;
                self.view.centre = self
                    .view
                    .centre
                    .plus(&self.editor.grip.as_ref().unwrap_or(&cell).minus(&cell));
            }
            _ => {}
        }
        Ok(())
    }
}

fn direction(key: KeyCode) -> Option<[i64; 2]> {
    Some(match key {
        KeyCode::Left | KeyCode::Char('h') => [-1, 0],
        KeyCode::Right | KeyCode::Char('l') => [1, 0],
        KeyCode::Up | KeyCode::Char('k') => [0, -1],
        KeyCode::Down | KeyCode::Char('j') => [0, 1],
        _ => return None,
    })
}
