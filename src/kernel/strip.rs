//! A line of vectors to step.

use std::cell::Cell;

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
