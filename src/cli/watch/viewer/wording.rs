//! The session's notices and problems in words, with advice about this front end's keys.

use crossterm::event::KeyCode;

use crate::Count;
use crate::cli::failure::Failure;
use crate::session::{Notice, Problem};

/// What the user did to get a reply, in so far as a message mentions it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trigger {
    Key(KeyCode),
    Paste,
    Other,
}

pub(super) fn died_out(generation: &Count) -> String {
    format!("no cell lives at generation {generation}")
}

pub(super) fn notice(notice: &Notice, trigger: Trigger) -> String {
    match notice {
        Notice::DiedOut(generation) => format!("{}; 0 rewinds, e edits", died_out(generation)),
        Notice::StampHasOtherRule(rule) => {
            format!("the stamp is meant for the rule {rule}; R changes it")
        }
        Notice::NoStamp => "there is no stamp: p picks one, or paste one".into(),
        Notice::Needs3d => {
            let subject = match trigger {
                Trigger::Key(key) => key.to_string(),
                Trigger::Paste | Trigger::Other => "that".into(),
            };
            format!("{subject} is for three dimensions; p has two such patterns")
        }
    }
}

pub(super) fn failure(problem: Problem, trigger: Trigger) -> Failure {
    let failure = match problem {
        Problem::NoCursor => Failure::invalid("e gives a cursor to draw with"),
        Problem::TooLargeToEdit => {
            Failure::limit("this pattern is too large to edit here; 0 rewinds, C clears")
        }
        Problem::StampIs3d => Failure::invalid(
            "that pattern has three dimensions, and this world two; in the list, o opens it",
        ),
        Problem::WorldNeedsSize(kind) => Failure::invalid(format!(
            "the {kind} world needs a size, as in: {kind} 80x24"
        )),
        Problem::Other(error) => error.into(),
    };
    if trigger == Trigger::Paste {
        failure.at("the paste")
    } else {
        failure
    }
}
