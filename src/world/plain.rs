//! The bounded worlds in which a row of the plane always stands for a row of the board.

use super::Edges;
use crate::base::geometry::{Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlainBoard {
    pub(crate) edges: Edges,
    pub(crate) size: Size,
}

/// The row of the board that a row of the plane stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) y: usize,
    pub(crate) reversed: bool,
}

impl PlainBoard {
    #[inline]
    pub(super) fn locate(self, point: Point) -> Option<Point> {
        let (x, row) = (self.column(point.x)?, self.row(point.y)?);
        Some(Point::new(
            (if row.reversed {
                self.size.width - 1 - x
            } else {
                x
            }) as i64,
            row.y as i64,
        ))
    }

    pub(crate) fn column(self, x: i64) -> Option<usize> {
        let width = self.size.width as i64;
        match self.edges {
            _ if (0..width).contains(&x) => Some(x as usize),
            Edges::Torus | Edges::Cylinder | Edges::Klein => Some(x.rem_euclid(width) as usize),
            Edges::Mirror => Some(folded(x, width)),
            Edges::Flat | Edges::Reflect => None,
        }
    }

    pub(crate) fn row(self, y: i64) -> Option<Row> {
        let height = self.size.height as i64;
        let (y, reversed) = match self.edges {
            _ if (0..height).contains(&y) => (y as usize, false),
            Edges::Torus => (y.rem_euclid(height) as usize, false),
            Edges::Klein => (y.rem_euclid(height) as usize, y.div_euclid(height) % 2 != 0),
            Edges::Mirror => (folded(y, height), false),
            Edges::Flat | Edges::Cylinder | Edges::Reflect => return None,
        };
        Some(Row { y, reversed })
    }
}

/// The position seen between two facing mirrors.
fn folded(position: i64, length: i64) -> usize {
    let position = position.rem_euclid(2 * length);
    position.min(2 * length - 1 - position) as usize
}
