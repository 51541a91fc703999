//! Worlds: where a point beyond an edge lands.

mod golly;
mod plain;

use std::fmt;
use std::str::FromStr;

use crate::count::Count;
use crate::error::{Error, Result, quoted};
use crate::geometry::{COMPACT_BITS, Extent, Point, Size, Volume};
use crate::names::{name_of, named};
pub(crate) use golly::Grid;
pub(crate) use plain::PlainBoard;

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
    Bounded(Shape),
}

/// What lies beyond a board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Plain(Edges),
    /// These come only from a rule's suffix, together with their size.
    Golly(Grid),
}

impl WorldKind {
    pub(crate) const fn plain(edges: Edges) -> Self {
        Self::Bounded(Shape::Plain(edges))
    }
}

const NAMES: [(WorldKind, &str); 7] = [
    (WorldKind::Infinite, "infinite"),
    (WorldKind::plain(Edges::Torus), "torus"),
    (WorldKind::plain(Edges::Flat), "flat"),
    (WorldKind::plain(Edges::Cylinder), "cylinder"),
    (WorldKind::plain(Edges::Klein), "klein"),
    (WorldKind::plain(Edges::Mirror), "mirror"),
    (WorldKind::plain(Edges::Reflect), "reflect"),
];

impl fmt::Display for WorldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Bounded(Shape::Golly(grid)) = self { grid.name() } else { name_of(&NAMES, self) })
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
        Self { board: Some(board), depth: None }
    }
}

impl World {
    /// The infinite plane, or under a 3D rule, infinite space.
    pub fn infinite() -> Self {
        Self { board: None, depth: None }
    }

    /// A board with (0, 0) at its top left. Each side is from 1 to 2³² − 1 cells.
    pub fn bounded(edges: Edges, width: u64, height: u64) -> Result<Self, Error> {
        Ok(Board::new(edges, checked_size(width, height)?).into())
    }

    /// As [`World::bounded`], in three dimensions. Only `Torus` and `Flat` run.
    pub fn bounded_3d(edges: Edges, width: u64, height: u64, depth: u64) -> Result<Self, Error> {
        let Volume { size, depth } = checked_volume(&[width, height, depth])?;
        Ok(Self { board: Some(Board::new(edges, size)), depth })
    }

    /// As [`Board::locate`], in any world.
    pub(crate) fn locate(&self, point: Point) -> Option<Point> {
        let (Some(board), depth) = (self.board, self.depth.unwrap_or(1) as i64) else { return Some(point) };
        let is_open = board.edges() == Some(Edges::Torus) || (0..depth).contains(&point.z);
        board.locate(point).filter(|_| is_open).map(|at| at.with_z(point.z.rem_euclid(depth)))
    }

    /// A side with no end is 0.
    pub(crate) fn volume(&self) -> Option<Volume> {
        self.board.map(|board| Volume { size: board.size, depth: self.depth })
    }

    pub(crate) fn kind(&self) -> WorldKind {
        self.board.map_or(WorldKind::Infinite, |board| WorldKind::Bounded(board.shape))
    }

    /// Absent unless both axes end.
    pub(crate) fn size(&self) -> Option<Size> {
        self.board.filter(|board| board.is_finite()).map(|board| board.size)
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.board {
            Some(board) if self.depth.is_some() => {
                write!(f, "{} {}", Volume { size: board.size, depth: self.depth }, self.kind())
            }
            Some(board) => board.fmt(f),
            None => f.write_str("infinite"),
        }
    }
}

pub(crate) fn checked_size(width: u64, height: u64) -> Result<Size> {
    checked_volume(&[width, height]).map(|volume| volume.size)
}

/// From two sides or three.
fn checked_volume(sides: &[u64]) -> Result<Volume> {
    if !sides.iter().all(|side| (1..=MOST_SIDE).contains(side)) {
        let size = Vec::from_iter(sides.iter().map(u64::to_string)).join("x");
        return Err(Error::invalid(format!("the size is {size}, but each side must be from 1 to {MOST_SIDE}")));
    }
    Ok(Volume {
        size: Size::new(sides[0] as usize, sides[1] as usize),
        depth: sides.get(2).map(|&depth| depth as usize),
    })
}

/// Takes `80x24` or `9x8x7`.
pub(crate) fn parse_volume(text: &str) -> Result<Volume> {
    let sides = text.split(['x', 'X', '×']).map(|side| Some(side.parse::<Count>().ok()?.at_most(u64::MAX)));
    let sides = sides.collect::<Option<Vec<_>>>().filter(|sides| (2..=3).contains(&sides.len()));
    checked_volume(
        &sides.ok_or_else(|| Error::invalid(format!("{} is not a size such as 80x24 or 32x32x32", quoted(text))))?,
    )
}

/// A world with edges. Each side is at least 1, except the endless one of a tube or strip, which is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(crate) shape: Shape,
    pub(crate) size: Size,
}

impl Board {
    pub(crate) fn new(edges: Edges, size: Size) -> Self {
        Self { shape: Shape::Plain(edges), size }
    }

    /// The cell that any point of the plane stands for, or `None` if it is always dead.
    #[inline]
    pub(crate) fn locate(self, point: Point) -> Option<Point> {
        match self.shape {
            Shape::Plain(edges) => PlainBoard { edges, size: self.size }.locate(point),
            Shape::Golly(grid) => grid.locate(self.size, point),
        }
    }

    pub(crate) fn edges(self) -> Option<Edges> {
        if let Shape::Plain(edges) = self.shape { Some(edges) } else { None }
    }

    /// Whether what lies beyond some edge is turned or reflected.
    pub(crate) fn turns_cells(self) -> bool {
        match self.shape {
            Shape::Plain(edges) => matches!(edges, Edges::Klein | Edges::Mirror),
            Shape::Golly(grid) => matches!(grid, Grid::Klein { .. } | Grid::CrossSurface | Grid::Sphere),
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.size.cells() != 0
    }

    /// The cells on the board. An endless axis goes farther than any run.
    pub(crate) fn extent(self) -> Extent {
        let span = |side: usize| {
            if side == 0 { [-1 << (COMPACT_BITS - 1), 1 << (COMPACT_BITS - 1)] } else { [0, side as i64 - 1] }
        };
        Extent::new(span(self.size.width), span(self.size.height))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = WorldKind::Bounded(self.shape);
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
            assert_eq!(points.map(|point| board.locate(point).map(|at| (at.x, at.y))), landings, "{edges:?}");
        }
    }
}
