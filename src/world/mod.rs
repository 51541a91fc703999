//! Worlds: where a point beyond an edge lands.

mod golly;
mod plain;

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::geometry::{COMPACT_BITS, Point, Rect, Size};
use crate::base::names::{name_of, named};
pub(crate) use golly::Grid;
pub(crate) use plain::PlainBoard;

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

/// A world apart from its size: the infinite plane, some [`Edges`], or one of Golly's other grids.
///
/// It displays as its name, such as `infinite` or `torus`, and parses from all but Golly's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldKind(Option<Shape>);

/// What lies beyond a board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Plain(Edges),
    /// These come only from a rule's suffix, together with their size.
    Golly(Grid),
}

impl WorldKind {
    /// The infinite plane, or under a 3D rule, infinite space.
    pub const INFINITE: Self = Self(None);

    pub(crate) const fn plain(edges: Edges) -> Self {
        Self(Some(Shape::Plain(edges)))
    }

    /// The edges, unless the world is infinite or is one of Golly's other grids.
    pub fn edges(self) -> Option<Edges> {
        match self.0? {
            Shape::Plain(edges) => Some(edges),
            Shape::Golly(_) => None,
        }
    }

    /// It is absent for the infinite world.
    pub(crate) fn shape(self) -> Option<Shape> {
        self.0
    }
}

impl From<Edges> for WorldKind {
    fn from(edges: Edges) -> Self {
        Self::plain(edges)
    }
}

impl From<Shape> for WorldKind {
    fn from(shape: Shape) -> Self {
        Self(Some(shape))
    }
}

const NAMES: [(WorldKind, &str); 7] = [
    (WorldKind::INFINITE, "infinite"),
    (WorldKind::plain(Edges::Torus), "torus"),
    (WorldKind::plain(Edges::Flat), "flat"),
    (WorldKind::plain(Edges::Cylinder), "cylinder"),
    (WorldKind::plain(Edges::Klein), "klein"),
    (WorldKind::plain(Edges::Mirror), "mirror"),
    (WorldKind::plain(Edges::Reflect), "reflect"),
];

impl fmt::Display for WorldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Some(Shape::Golly(grid)) = self.0 {
            grid.name()
        } else {
            name_of(&NAMES, self)
        })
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
    /// The layers of a bounded world of three dimensions, each of which is the board.
    pub(crate) depth: Option<usize>,
}

impl From<Board> for World {
    fn from(board: Board) -> Self {
        Self {
            board: Some(board),
            depth: None,
        }
    }
}

impl World {
    /// The infinite plane, or under a 3D rule, infinite space.
    pub fn infinite() -> Self {
        Self {
            board: None,
            depth: None,
        }
    }

    /// A board with (0, 0) at its top left. Each side is from 1 to 2³² − 1 cells.
    pub fn bounded(edges: Edges, width: u64, height: u64) -> Result<Self, Error> {
        Ok(Board::new(edges, Size::from_sides(&[width, height])?).into())
    }

    /// As [`World::bounded`], in three dimensions. Only `Torus` and `Flat` run.
    pub fn bounded_3d(edges: Edges, width: u64, height: u64, depth: u64) -> Result<Self, Error> {
        let size = Size::from_sides(&[width, height, depth])?;
        Ok(Self {
            board: Some(Board::new(edges, size.flat())),
            depth: size.depth,
        })
    }

    /// As [`Board::locate`], in any world.
    pub(crate) fn locate(&self, point: Point) -> Option<Point> {
        let (Some(board), depth) = (self.board, self.depth.unwrap_or(1) as i64) else {
            return Some(point);
        };
        let is_open = board.edges() == Some(Edges::Torus) || (0..depth).contains(&point.z);
        board
            .locate(point)
            .filter(|_| is_open)
            .map(|at| at.with_z(point.z.rem_euclid(depth)))
    }

    /// The size, unless the world is infinite. The endless side of a tube or a strip is 0.
    pub fn size(&self) -> Option<Size> {
        self.board.map(|board| Size {
            depth: self.depth,
            ..board.size
        })
    }

    /// What lies beyond its edges.
    pub fn kind(&self) -> WorldKind {
        self.board
            .map_or(WorldKind::INFINITE, |board| WorldKind::from(board.shape))
    }

    /// The size, if every side has an end.
    pub fn finite_size(&self) -> Option<Size> {
        self.size().filter(|size| size.cells() != 0)
    }

    /// What follows the colon after a rule in Golly, such as `T80,24`, if Golly has such a grid.
    pub fn golly_suffix(&self) -> Option<String> {
        self.board.filter(|_| self.depth.is_none())?.suffix()
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.board {
            Some(board) if self.depth.is_some() => {
                write!(
                    f,
                    "{} {}",
                    Size {
                        depth: self.depth,
                        ..board.size
                    },
                    self.kind()
                )
            }
            Some(board) => board.fmt(f),
            None => f.write_str("infinite"),
        }
    }
}

/// A world with edges. Each side is at least 1, except the endless one of a tube or strip, which is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) shape: Shape,
    pub(crate) size: Size,
}

impl Board {
    pub(crate) fn new(edges: Edges, size: Size) -> Self {
        Self {
            shape: Shape::Plain(edges),
            size,
        }
    }

    /// The cell that any point of the plane stands for, or `None` if it is always dead.
    #[inline]
    pub(crate) fn locate(self, point: Point) -> Option<Point> {
        match self.shape {
            Shape::Plain(edges) => PlainBoard {
                edges,
                size: self.size,
            }
            .locate(point),
            Shape::Golly(grid) => grid.locate(self.size, point),
        }
    }

    pub(crate) fn edges(self) -> Option<Edges> {
        if let Shape::Plain(edges) = self.shape {
            Some(edges)
        } else {
            None
        }
    }

    /// Whether what lies beyond some edge is turned or reflected.
    pub(crate) fn turns_cells(self) -> bool {
        match self.shape {
            Shape::Plain(edges) => matches!(edges, Edges::Klein | Edges::Mirror),
            Shape::Golly(grid) => {
                matches!(grid, Grid::Klein { .. } | Grid::CrossSurface | Grid::Sphere)
            }
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.size.cells() != 0
    }

    /// The cells on the board. An endless axis goes farther than any run.
    pub(crate) fn rect(self) -> Rect {
        let span = |side: usize| {
            if side == 0 {
                [-1 << (COMPACT_BITS - 1), 1 << (COMPACT_BITS - 1)]
            } else {
                [0, side as i64 - 1]
            }
        };
        Rect::new(span(self.size.width), span(self.size.height))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = WorldKind::from(self.shape);
        match self.suffix().filter(|_| self.edges().is_none()) {
            Some(suffix) => write!(f, "{kind} ({suffix})"),
            None => write!(f, "{} {kind}", self.size),
        }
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
            let board = Board::new(edges, Size::new(5, 3));
            assert_eq!(
                points.map(|point| board.locate(point).map(|at| (at.x, at.y))),
                landings,
                "{edges:?}"
            );
        }
    }
}
