//! Where a cell's neighbours are in a strip of words.

use crate::rule::Rule;

/// How an engine lays its cells out in a strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Every neighbour of a bit is the same bit of another vector. The columns go along x, and the rows along y.
    Dealt,
    /// The bits of a lane go along x, and the columns along y. A lane's first and last bit come out wrong.
    Narrow,
}

/// Where a neighbour is: its row, and the steps to its column and bit.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) column: i64,
    pub(crate) bit: i64,
}

impl Layout {
    pub(crate) fn rows(self, rule: &Rule) -> usize {
        rule.offsets().count() / if self == Self::Dealt { 3 } else { 9 }
    }

    /// In three dimensions, the rows go along z too, and most slowly.
    pub(crate) fn place(self, rule: &Rule, [x, y, z]: [i64; 3]) -> Place {
        let row = |step: i64| (self.rows(rule) as i64 / 2 + step) as usize;
        match self {
            Self::Dealt => Place {
                row: row(3 * z + y),
                column: x,
                bit: 0,
            },
            Self::Narrow => Place {
                row: row(z),
                column: y,
                bit: x,
            },
        }
    }
}
