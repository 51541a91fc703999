//! The operations that bitmaps and tiles have in common.

use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};

/// Cells that can be read and changed a word at a time. A stored word starts at a column that is a
/// multiple of 64.
pub(crate) trait Canvas: Sized {
    /// An empty canvas that covers the same area.
    fn blank(&self) -> Result<Self>;

    /// The word that holds the cell at `point`. It is 0 outside the canvas.
    fn word(&self, point: Point) -> u64;

    /// The word that holds the cell at `point`, which must be inside the canvas.
    fn word_mut(&mut self, point: Point) -> &mut u64;

    /// Makes a cell alive for each set bit of `word`, and leaves the other cells as they are.
    ///
    /// The lowest bit is the cell at `at`, which may be in any column. Cells outside the canvas are
    /// dropped.
    fn add_word(&mut self, at: Point, word: u64);

    /// Calls `visit`, in reading order, with each word that is not 0 and the position of its lowest
    /// bit. It visits every such word that overlaps `area`, and may visit some others.
    fn try_for_each_word(
        &self,
        area: Rect,
        visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()>;
}
