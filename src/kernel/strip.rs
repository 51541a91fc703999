//! The cells that an engine hands to a kernel.

use std::cell::Cell;

/// Some rows of vectors, all of one length, that a kernel steps from the first column to the last.
///
/// The kernel computes the next generation of the middle row, and writes it over the *first* row.
/// The first and last column serve only as neighbours, and are not written.
///
/// The vectors are `Cell`s because that first row is both read and written. The rows may even
/// overlap, as long as the first row starts before the others.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a, V> {
    /// The memory that holds all the rows of all the bit planes.
    pub(crate) vectors: &'a [Cell<V>],
    /// The index in `vectors` at which each row of plane 0 starts.
    pub(crate) rows: &'a [usize],
    /// The number of columns, which is at least 2.
    pub(crate) length: usize,
    /// The distance in `vectors` from each plane to the next.
    pub(crate) plane_size: usize,
}

impl<'a, V> Strip<'a, V> {
    /// One plane of one row. The slice has exactly `length` vectors, which machine code relies on.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, plane: usize) -> &'a [Cell<V>] {
        &self.vectors[plane * self.plane_size + self.rows[row]..][..self.length]
    }
}
