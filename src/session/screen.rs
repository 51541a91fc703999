//! How a front end describes its screen.
//!
//! A screen is a grid of *units*, such as characters or pixels. The board is drawn on it in *dots*.
//! A dot is one cell, or when zoomed far out a square of cells.

use crate::base::geometry::Size;

/// The shape of a front end's screen, and the ways in which it can draw dots.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// The size in units.
    pub size: Size,
    /// The rows at the bottom that a status line takes from the board.
    pub status_rows: usize,
    /// The ways to draw one dot for each cell, largest dots first. There must be at least one.
    /// Zooming out beyond the last one doubles the cells on a dot's side each time.
    pub zoom_levels: &'static [ZoomLevel],
    /// The classic view, if the front end has one.
    pub classic_view: Option<ClassicView>,
}

/// One way to draw dots: each block of `units` on the screen shows a block of `dots`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZoomLevel {
    /// The size of a block in dots.
    pub dots: Size,
    /// The size of a block in units.
    pub units: Size,
}

/// The look of the classic animation, which has one character for each cell.
///
/// A character is not square, so a session does not choose this zoom level by itself. The
/// exception is a world that is exactly as tall as the screen. It is shown in this way, and takes
/// the status line's rows too.
#[derive(Clone, Copy, Debug)]
pub struct ClassicView {
    /// The view's index in [`Screen::zoom_levels`].
    pub zoom_level: u32,
    /// Whether every new run that fits should be shown in this way.
    pub is_preferred: bool,
}

/// A position on the screen, in units from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}
