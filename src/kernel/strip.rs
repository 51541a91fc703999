//! A line of vectors to step, and where a cell's neighbours are in it.

use std::cell::Cell;

use crate::rule::Rule;

/// Some rows of equal length, seen as a line of columns. The first and last column are only neighbours.
///
/// The next state of each other column of the middle row overwrites the first row. The rows may overlap,
/// if the first comes first.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a, V> {
    pub(crate) vectors: &'a [Cell<V>],
    /// Where each row starts, in plane 0.
    pub(crate) rows: &'a [usize],
    /// At least 2.
    pub(crate) length: usize,
    /// The distance from each plane to the next.
    pub(crate) plane_size: usize,
}

impl<'a, V> Strip<'a, V> {
    #[inline(always)]
    pub(super) fn row(&self, row: usize, plane: usize) -> &'a [Cell<V>] {
        &self.vectors[plane * self.plane_size + self.rows[row]..][..self.length]
    }
}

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
pub(super) struct Place {
    pub(super) row: usize,
    pub(super) column: i64,
    pub(super) bit: i64,
}

impl Layout {
    pub(super) fn rows(self, rule: &Rule) -> usize {
        rule.offsets().count() / if self == Self::Dealt { 3 } else { 9 }
    }

    /// In three dimensions, the rows go along z too, and most slowly.
    pub(super) fn place(self, rule: &Rule, [x, y, z]: [i64; 3]) -> Place {
        let row = |step: i64| (self.rows(rule) as i64 / 2 + step) as usize;
        match self {
            Self::Dealt => Place { row: row(3 * z + y), column: x, bit: 0 },
            Self::Narrow => Place { row: row(z), column: y, bit: x },
        }
    }
}
