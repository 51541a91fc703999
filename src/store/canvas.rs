//! What the flat stores have in common.

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};

/// Cells that can be read and changed a word at a time. Words start at the multiples of 64.
pub(crate) trait Canvas: Sized {
    /// An empty one that can hold the same cells.
    fn blank(&self) -> Result<Self>;

    /// The word that holds the cell at `point`, which may be anywhere.
    fn word(&self, point: Point) -> u64;

    /// As [`Canvas::word`], for a cell that it can hold.
    fn word_mut(&mut self, point: Point) -> &mut u64;

    /// Adds up to 64 live cells of a row, the first at `at`. Those that it cannot hold are dropped.
    fn set_word(&mut self, at: Point, word: u64);

    /// Calls `visit`, in reading order, with each word that holds a live cell and the place of its
    /// lowest bit. It passes over most of those outside `area`.
    fn try_for_each_word(
        &self,
        area: Rect,
        visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()>;
}
