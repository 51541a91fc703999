//! Worlds: where a point beyond an edge lands.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geometry::{Point, Size};
use crate::names::{name_of, named};

/// The longest side of a bounded world.
pub(crate) const MOST_SIDE: u64 = u32::MAX as u64;

/// What lies beyond the edges of a bounded [`World`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Both axes wrap.
    Torus,
    /// Everything outside is dead.
    Flat,
    /// Left and right wrap; above and below is dead.
    Cylinder,
    /// Both axes wrap, and crossing the top or bottom swaps left and right.
    Klein,
    /// Each outside neighbour is a copy of the edge cell beside it.
    Mirror,
    /// Like `Flat`, but a cluster of cells that is about to leave is first turned round, so that ships bounce.
    Reflect,
}

/// A world apart from its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorldKind {
    Infinite,
    Bounded(Edges),
}

const NAMES: [(WorldKind, &str); 7] = [
    (WorldKind::Infinite, "infinite"),
    (WorldKind::Bounded(Edges::Torus), "torus"),
    (WorldKind::Bounded(Edges::Flat), "flat"),
    (WorldKind::Bounded(Edges::Cylinder), "cylinder"),
    (WorldKind::Bounded(Edges::Klein), "klein"),
    (WorldKind::Bounded(Edges::Mirror), "mirror"),
    (WorldKind::Bounded(Edges::Reflect), "reflect"),
];

impl fmt::Display for WorldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(&NAMES, self))
    }
}

impl FromStr for WorldKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&NAMES, text, "a world")
    }
}

/// The space that cells live in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    /// Absent on the infinite plane.
    pub(crate) board: Option<Board>,
}

impl World {
    /// The infinite plane.
    pub fn infinite() -> Self {
        Self { board: None }
    }

    /// A board with (0, 0) at its top left. Each side is from 1 to 2³² − 1 cells.
    pub fn bounded(edges: Edges, width: u64, height: u64) -> Result<Self, Error> {
        Ok(Self { board: Some(Board { edges, size: checked_size(width, height)? }) })
    }

    pub(crate) fn kind(&self) -> WorldKind {
        self.board.map_or(WorldKind::Infinite, |board| WorldKind::Bounded(board.edges))
    }

    pub(crate) fn size(&self) -> Option<Size> {
        self.board.map(|board| board.size)
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.board {
            Some(board) => board.fmt(f),
            None => f.write_str("infinite"),
        }
    }
}

pub(crate) fn checked_size(width: u64, height: u64) -> Result<Size> {
    if [width, height].iter().all(|side| (1..=MOST_SIDE).contains(side)) {
        Ok(Size::new(width as usize, height as usize))
    } else {
        Err(Error::invalid(format!("the size is {width}x{height}, but each side must be from 1 to {MOST_SIDE}")))
    }
}

/// A bounded world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) edges: Edges,
    pub(crate) size: Size,
}

/// The row of the board that a row of the plane stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) y: usize,
    pub(crate) reversed: bool,
}

impl Board {
    /// The cell that any point of the plane stands for, or `None` if it is always dead.
    pub(crate) fn locate(self, point: Point) -> Option<(usize, usize)> {
        let (x, row) = (self.column(point.x)?, self.row(point.y)?);
        Some((if row.reversed { self.size.width - 1 - x } else { x }, row.y))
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

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.size, WorldKind::Bounded(self.edges))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_points_land_as_documented() {
        let points = [Point::new(-1, 1), Point::new(1, 3), Point::new(5, -1)];
        for (edges, landings) in [
            (Edges::Torus, [Some((4, 1)), Some((1, 0)), Some((0, 2))]),
            (Edges::Flat, [None, None, None]),
            (Edges::Cylinder, [Some((4, 1)), None, None]),
            (Edges::Klein, [Some((4, 1)), Some((3, 0)), Some((4, 2))]),
            (Edges::Mirror, [Some((0, 1)), Some((1, 2)), Some((4, 0))]),
        ] {
            let board = Board { edges, size: Size::new(5, 3) };
            assert_eq!(points.map(|point| board.locate(point)), landings, "{edges:?}");
        }
    }
}
