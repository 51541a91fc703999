//! The dialogs: what they ask, and what each key does in them.

use std::path::PathBuf;

use crossterm::event::KeyCode;

use crate::cli::failure::{Failure, Result};
use crate::cli::values;
use crate::gallery;
use crate::session::Command;

/// A prompt takes only this much of a paste, in case the clipboard holds a whole pattern.
const MAX_PASTED_CHARS: usize = 500;

/// The entries of the gallery that Page Up and Page Down move by.
const GALLERY_PAGE_LENGTH: usize = 10;

pub(super) enum Dialog {
    KeyList { page: usize },
    Gallery { selected: usize },
    Prompt { question: Question, answer: String },
    ConfirmReplace(PathBuf),
    ConfirmQuit,
}

/// What comes of a key in a dialog. All but `Show` close the dialog.
pub(super) enum Response {
    Show(Dialog),
    Close,
    Apply(Command),
    Save(PathBuf),
    Quit,
}

impl Dialog {
    pub(super) fn prompt(question: Question) -> Self {
        Self::Prompt {
            question,
            answer: String::new(),
        }
    }

    /// What the dialog says in place of the status line. `key_pages` is the number of pages that
    /// the list of keys has on this screen.
    pub(super) fn text(&self, key_pages: usize) -> String {
        match self {
            Self::KeyList { page } if page + 1 < key_pages => {
                "? shows more, any other key goes back".into()
            }
            Self::KeyList { .. } => "any key goes back".into(),
            Self::Gallery { .. } => {
                "arrows choose, enter stamps, o opens it alone, esc goes back".into()
            }
            Self::Prompt { question, answer } => format!("{}: {answer}", question.text()),
            Self::ConfirmReplace(path) => format!("replace {}? y or n", path.display()),
            Self::ConfirmQuit => "quit without saving the edits? y or n".into(),
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        if let Self::Prompt { answer, .. } = self {
            let pasted = text.chars().take(MAX_PASTED_CHARS);
            answer.extend(pasted.filter(|c| !c.is_control()));
        }
    }

    pub(super) fn clear_answer(&mut self) {
        if let Self::Prompt { answer, .. } = self {
            answer.clear();
        }
    }

    /// Fails if the key submits an answer that cannot be read.
    pub(super) fn on_key(self, key: KeyCode, key_pages: usize) -> Result<Response> {
        let is_yes = matches!(key, KeyCode::Char('y' | 'Y'));
        Ok(match self {
            Self::KeyList { page } => on_key_list_key(page, key_pages, key),
            Self::Gallery { selected } => on_gallery_key(selected, key),
            Self::Prompt { question, answer } => on_prompt_key(question, answer, key)?,
            Self::ConfirmReplace(path) if is_yes => Response::Save(path),
            Self::ConfirmQuit if is_yes => Response::Quit,
            Self::ConfirmReplace(_) | Self::ConfirmQuit => Response::Close,
        })
    }
}

fn on_key_list_key(page: usize, pages: usize, key: KeyCode) -> Response {
    let wants_more = matches!(
        key,
        KeyCode::Char('?') | KeyCode::F(1) | KeyCode::Down | KeyCode::PageDown
    );
    if wants_more && page + 1 < pages {
        Response::Show(Dialog::KeyList { page: page + 1 })
    } else {
        Response::Close
    }
}

fn on_gallery_key(selected: usize, key: KeyCode) -> Response {
    // The list wraps round, so moving up is moving most of the way down.
    let entries = gallery::entries().len();
    let steps_down = match key {
        KeyCode::Esc | KeyCode::Char('q') => return Response::Close,
        KeyCode::Enter => return Response::Apply(Command::StampFromGallery(selected)),
        KeyCode::Char('o') => return Response::Apply(Command::OpenFromGallery(selected)),
        KeyCode::Up | KeyCode::Char('k') => entries - 1,
        KeyCode::Down | KeyCode::Char('j') => 1,
        KeyCode::PageUp => entries - GALLERY_PAGE_LENGTH,
        KeyCode::PageDown => GALLERY_PAGE_LENGTH,
        _ => 0,
    };
    let selected = (selected + steps_down) % entries;
    Response::Show(Dialog::Gallery { selected })
}

fn on_prompt_key(question: Question, mut answer: String, key: KeyCode) -> Result<Response> {
    match key {
        KeyCode::Esc => return Ok(Response::Close),
        KeyCode::Enter if answer.trim().is_empty() => return Ok(Response::Close),
        KeyCode::Enter => return question.on_answer(answer.trim()),
        KeyCode::Char(c) => answer.push(c),
        KeyCode::Backspace => {
            answer.pop();
        }
        _ => {}
    }
    Ok(Response::Show(Dialog::Prompt { question, answer }))
}

/// What a prompt asks for.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Generation,
    Rule,
    World,
    FileName,
}

impl Question {
    fn text(self) -> &'static str {
        match self {
            Self::Generation => "go to generation (1000, 1e9, 2^60)",
            Self::Rule => "rule (B36/S23, B2-a/S12, StarWars)",
            Self::World => "world (infinite, torus 80x24, flat, klein)",
            Self::FileName => "save as (.rle .mc .pbm .png .gif .html)",
        }
    }

    fn on_answer(self, answer: &str) -> Result<Response> {
        Ok(match self {
            Self::Generation => Response::Apply(Command::GoTo(answer.parse()?)),
            Self::Rule => {
                let (rule, world) = values::rule(answer)?;
                Response::Apply(Command::SetRule(rule, world))
            }
            Self::World => Response::Apply(parse_world(answer)?),
            Self::FileName => {
                let path = expand_home(answer);
                if path.exists() {
                    Response::Show(Dialog::ConfirmReplace(path))
                } else {
                    Response::Save(path)
                }
            }
        })
    }
}

/// Reads a kind of world, a size, or both in either order.
fn parse_world(answer: &str) -> Result<Command> {
    let (sizes, kinds): (Vec<&str>, Vec<&str>) = answer
        .split_whitespace()
        .partition(|word| word.starts_with(char::is_numeric));
    if sizes.len() > 1 || kinds.len() > 1 {
        return Err(Failure::invalid(
            "expected a kind of world, a size, or both, as in: torus 80x24",
        ));
    }
    let kind = kinds.first().map(|kind| kind.parse()).transpose()?;
    let size = sizes.first().map(|size| size.parse()).transpose()?;
    Ok(Command::SetWorld(kind, size))
}

/// Replaces a leading `~/` with the home folder, as a shell would have done.
fn expand_home(name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}
