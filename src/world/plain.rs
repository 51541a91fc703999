//! The boards that have one of the [`Edges`].
//!
//! On these boards, a row of the plane always stands for one row of the board, perhaps reversed.
//! The engines that step a board whole rely on that to copy the rows beyond an edge in bulk.

use super::Edges;
use crate::base::geometry::{Point, Size};

/// A board that is known not to be one of Golly's other grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlainBoard {
    pub(crate) edges: Edges,
    pub(crate) size: Size,
}

/// The row of the board that a row of the plane stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) y: usize,
    /// Whether left and right are swapped.
    pub(crate) reversed: bool,
}

impl PlainBoard {
    /// See [`Board::locate`](super::Board::locate).
    #[inline]
    pub(super) fn locate(self, point: Point) -> Option<Point> {
        let mut x = self.column(point.x)?;
        let row = self.row(point.y)?;
        if row.reversed {
            x = self.size.width - 1 - x;
        }
        Some(Point::new(x as i64, row.y as i64))
    }

    /// The column that column `x` of the plane stands for, or `None` if it is always dead.
    pub(crate) fn column(self, x: i64) -> Option<usize> {
        let width = self.size.width as i64;
        if (0..width).contains(&x) {
            return Some(x as usize);
        }
        match self.edges {
            Edges::Torus | Edges::Cylinder | Edges::Klein => Some(x.rem_euclid(width) as usize),
            Edges::Mirror => Some(mirrored(x, width)),
            Edges::Flat | Edges::Reflect => None,
        }
    }

    /// The row that row `y` of the plane stands for, or `None` if it is always dead.
    pub(crate) fn row(self, y: i64) -> Option<Row> {
        let height = self.size.height as i64;
        let unreversed = |y: usize| Row { y, reversed: false };
        if (0..height).contains(&y) {
            return Some(unreversed(y as usize));
        }
        match self.edges {
            Edges::Torus => Some(unreversed(y.rem_euclid(height) as usize)),
            Edges::Klein => Some(Row {
                y: y.rem_euclid(height) as usize,
                reversed: y.div_euclid(height) % 2 != 0,
            }),
            Edges::Mirror => Some(unreversed(mirrored(y, height))),
            Edges::Flat | Edges::Cylinder | Edges::Reflect => None,
        }
    }
}

/// The position in `0..length` whose image appears at `position`, with a mirror at each end. The
/// images are reversed and upright by turns, so they repeat after twice the length.
fn mirrored(position: i64, length: i64) -> usize {
    let position = position.rem_euclid(2 * length);
    position.min(2 * length - 1 - position) as usize
}
