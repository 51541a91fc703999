//! The characters that stand for cells.

use crate::cli::args::WatchArgs;

/// The characters that `--dead` and `--alive` choose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Glyphs {
    pub(super) dead: char,
    pub(super) alive: char,
}

impl Glyphs {
    pub(super) const DEFAULT: Self = Self {
        dead: ' ',
        alive: 'O',
    };

    pub(super) fn from_args(args: &WatchArgs) -> Self {
        Self {
            dead: args.dead,
            alive: args.alive,
        }
    }

    /// The text for a row, given whether each of its cells is occupied.
    pub(super) fn row_text(self, row: impl Iterator<Item = bool>) -> String {
        row.map(|is_occupied| if is_occupied { self.alive } else { self.dead })
            .collect()
    }
}
