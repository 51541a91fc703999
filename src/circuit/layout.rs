//! Where a cell's neighbours are in a strip of words.

use crate::rule::Rule;

/// How an engine lays its cells out in a strip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Every neighbour of a bit is the same bit of another word, so no shifts are needed. The
    /// strip's columns go along x and its rows along y. In 3D there are three rows for each z.
    Interleaved,
    /// The bits of a 64-bit lane go along x, and the strip's columns along y. There is one row, or
    /// in 3D one for each z. The first and last bit of a lane lack a neighbour, and come out wrong.
    Narrow,
}

/// Where in a strip one of a cell's neighbours is.
#[derive(Clone, Copy)]
pub(crate) struct NeighbourPosition {
    /// The row of the strip. The cell itself is in the middle row.
    pub(crate) row: usize,
    /// The distance from the cell's column: -1, 0 or 1.
    pub(crate) column_offset: i64,
    /// The distance from the cell's bit: -1, 0 or 1.
    pub(crate) bit_offset: i64,
}

impl Layout {
    /// The number of rows that a strip needs to hold the rule's neighbourhood.
    pub(crate) fn rows(self, rule: &Rule) -> usize {
        let cells_per_row = match self {
            Self::Interleaved => 3,
            Self::Narrow => 3 * 3,
        };
        rule.offsets().count() / cells_per_row
    }

    /// The position of the neighbour at this offset from a cell.
    pub(crate) fn locate(self, rule: &Rule, [x, y, z]: [i64; 3]) -> NeighbourPosition {
        let middle_row = self.rows(rule) as i64 / 2;
        match self {
            Self::Interleaved => NeighbourPosition {
                row: (middle_row + 3 * z + y) as usize,
                column_offset: x,
                bit_offset: 0,
            },
            Self::Narrow => NeighbourPosition {
                row: (middle_row + z) as usize,
                column_offset: y,
                bit_offset: x,
            },
        }
    }
}
