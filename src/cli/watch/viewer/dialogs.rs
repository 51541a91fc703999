//! Questions, the list of built-in patterns, and the list of keys.

use std::path::{Path, PathBuf};

use crossterm::event::KeyCode;
use ratatui::layout::Rect;

use super::{Viewer, key_list};
use crate::UniverseBuilder;
use crate::cli::SUCCESS;
use crate::cli::failure::{Failure, Result};
use crate::cli::values;
use crate::gallery;
use crate::{Universe, WorldKind};

#[derive(Clone, Copy)]
pub(super) enum Question {
    Generation,
    Rule,
    World,
    FileName,
}

pub(super) enum Dialog {
    /// With the number of the page.
    Keys(usize),
    /// With the index of the pattern that is chosen.
    Gallery(usize),
    /// With the answer so far.
    Prompt(Question, String),
    Replace(PathBuf),
    Quit,
}

impl Dialog {
    /// What it says in the status line, below the board's `area`.
    pub(super) fn line(&self, area: Rect) -> String {
        match self {
            Self::Keys(page) if page + 1 < key_list::pages(area).len() => {
                "? shows more, any other key goes back".into()
            }
            Self::Keys(_) => "any key goes back".into(),
            Self::Gallery(_) => {
                "arrows choose, enter stamps, o opens it alone, esc goes back".into()
            }
            Self::Prompt(Question::Generation, answer) => {
                format!("go to generation (1000, 1e9, 2^60): {answer}")
            }
            Self::Prompt(Question::Rule, answer) => {
                format!("rule (B36/S23, B2-a/S12, StarWars): {answer}")
            }
            Self::Prompt(Question::World, answer) => {
                format!("world (infinite, torus 80x24, flat, klein): {answer}")
            }
            Self::Prompt(Question::FileName, answer) => {
                format!("save as (.rle .mc .pbm .png .gif .html): {answer}")
            }
            Self::Replace(name) => format!("replace {}? y or n", name.display()),
            Self::Quit => "quit without saving the edits? y or n".into(),
        }
    }
}

impl Viewer {
    pub(super) fn ask(&mut self, question: Question) {
        self.timeline.stop();
        self.dialog = Some(Dialog::Prompt(question, String::new()));
    }

    pub(super) fn type_in(&mut self, c: char) {
        if let Some(Dialog::Prompt(_, answer)) = &mut self.dialog {
            answer.push(c);
        }
    }

    pub(super) fn clear_answer(&mut self) {
        if let Some(Dialog::Prompt(_, answer)) = &mut self.dialog {
            answer.clear();
        }
    }

    /// The dialog is closed unless this opens it again.
    pub(super) fn on_dialog_key(&mut self, dialog: Dialog, key: KeyCode) -> Result<()> {
        match (dialog, key) {
            (Dialog::Quit, KeyCode::Char('y' | 'Y')) => self.exit = Some(SUCCESS),
            (Dialog::Replace(name), KeyCode::Char('y' | 'Y')) => self.save(name)?,
            (
                Dialog::Keys(page),
                KeyCode::Char('?') | KeyCode::F(1) | KeyCode::Down | KeyCode::PageDown,
            ) => {
                self.dialog = (page + 1 < key_list::pages(self.view.area).len())
                    .then_some(Dialog::Keys(page + 1));
            }
            (Dialog::Keys(_) | Dialog::Quit | Dialog::Replace(_), _)
            | (Dialog::Gallery(_), KeyCode::Char('q'))
            | (_, KeyCode::Esc) => {}
            (Dialog::Gallery(index), KeyCode::Enter) => {
                self.take_stamp(gallery::entries()[index].read(&crate::Universe::builder())?)?
            }
            (Dialog::Gallery(index), KeyCode::Char('o')) => {
                let had_edits = self.editor.is_unsaved();
                self.commit(
                    self.universe()
                        .with_file(gallery::entries()[index].read(&Universe::builder())?)?,
                )?;
                (
                    self.slice,
                    self.editor.cursor,
                    self.editor.stamp,
                    self.is_playing,
                ) = (None, None, None, true);
                // It can be opened again, so only the edits before it could be lost.
                if !had_edits {
                    self.editor.saved = self.editor.current;
                }
                self.fit_afresh();
            }
            (Dialog::Gallery(index), key) => {
                let step = match key {
                    KeyCode::Up | KeyCode::Char('k') => gallery::entries().len() - 1,
                    KeyCode::Down | KeyCode::Char('j') => 1,
                    KeyCode::PageUp => gallery::entries().len() - 10,
                    KeyCode::PageDown => 10,
                    _ => 0,
                };
                self.dialog = Some(Dialog::Gallery((index + step) % gallery::entries().len()));
            }
            (Dialog::Prompt(_, answer), KeyCode::Enter) if answer.trim().is_empty() => {}
            (Dialog::Prompt(question, answer), KeyCode::Enter) => {
                self.on_answer(question, answer.trim())?
            }
            (Dialog::Prompt(question, mut answer), key) => {
                answer.extend(key.as_char());
                if key == KeyCode::Backspace {
                    answer.pop();
                }
                self.dialog = Some(Dialog::Prompt(question, answer));
            }
        }
        Ok(())
    }

    fn on_answer(&mut self, question: Question, answer: &str) -> Result<()> {
        match question {
            Question::Generation => self.jump(answer.parse()?),
            Question::Rule => {
                let (rule, grid) = values::rule(answer)?;
                self.reopen(
                    &grid
                        .into_iter()
                        .fold(Universe::builder().rule(rule), UniverseBuilder::world),
                )
            }
            Question::World => {
                let (sizes, kinds): (Vec<_>, Vec<_>) = answer
                    .split_whitespace()
                    .partition(|word| word.starts_with(char::is_numeric));
                if sizes.len().max(kinds.len()) > 1 {
                    return Err(Failure::invalid(
                        "expected a kind of world, a size, or both, as in: torus 80x24",
                    ));
                }
                let world: Option<WorldKind> =
                    kinds.first().map(|kind| kind.parse()).transpose()?;
                let size = sizes.first().map(|size| size.parse()).transpose()?;
                if let (Some(kind), None) = (
                    world.filter(|&kind| kind != WorldKind::INFINITE),
                    size.or(self.universe().world().size()),
                ) {
                    return Err(Failure::invalid(format!(
                        "the {kind} world needs a size, as in: {kind} 80x24"
                    )));
                }
                let choices = world
                    .into_iter()
                    .fold(Universe::builder(), UniverseBuilder::world_kind);
                self.reopen(&size.into_iter().fold(choices, UniverseBuilder::size))
            }
            Question::FileName => {
                let at_home = answer
                    .strip_prefix("~/")
                    .zip(std::env::home_dir())
                    .map(|(name, home)| home.join(name));
                let name = at_home.unwrap_or_else(|| Path::new(answer).to_owned());
                if name.exists() {
                    self.dialog = Some(Dialog::Replace(name));
                    return Ok(());
                }
                self.save(name)
            }
        }
    }
}
