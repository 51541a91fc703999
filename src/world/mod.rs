//! Worlds: the space that cells live in, and where a point beyond an edge lands.
//!
//! A bounded world is defined by one function, [`Board::locate`], which maps any point of the plane
//! to the cell of the board that it stands for. Engines fill the space around a board through that
//! function, so kernels never see an edge.

mod board;
mod golly;
mod kind;
mod plain;
mod suffix;

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Size};
pub(crate) use board::Board;
pub(crate) use kind::Topology;
pub use kind::{Edges, WorldKind};
pub(crate) use plain::PlainBoard;

/// The space that cells live in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    /// It is `None` in the infinite world.
    pub(crate) board: Option<Board>,
    /// The number of layers in a bounded world of three dimensions. Each layer is like `board`.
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
        let size = Size::from_sides(&[width, height])?;
        Ok(Board::new(edges, size).into())
    }

    /// As [`World::bounded`], in three dimensions. Only `Torus` and `Flat` edges can be run.
    pub fn bounded_3d(edges: Edges, width: u64, height: u64, depth: u64) -> Result<Self, Error> {
        let size = Size::from_sides(&[width, height, depth])?;
        Ok(Self {
            board: Some(Board::new(edges, size.flat())),
            depth: size.depth,
        })
    }

    /// The cell that a point stands for, or `None` if the point is always dead.
    pub(crate) fn locate(&self, point: Point) -> Option<Point> {
        let Some(board) = self.board else {
            return Some(point);
        };
        let depth = self.depth.unwrap_or(1) as i64;
        let layers_wrap = board.edges() == Some(Edges::Torus);
        if !layers_wrap && !(0..depth).contains(&point.z) {
            return None;
        }
        let cell = board.locate(point)?;
        Some(cell.with_z(point.z.rem_euclid(depth)))
    }

    /// The size, unless the world is infinite. The endless side of a tube or a strip is 0.
    pub fn size(&self) -> Option<Size> {
        Some(Size {
            depth: self.depth,
            ..self.board?.size
        })
    }

    /// What lies beyond its edges.
    pub fn kind(&self) -> WorldKind {
        match self.board {
            Some(board) => board.shape.into(),
            None => WorldKind::INFINITE,
        }
    }

    /// The size, if every side has an end.
    pub fn finite_size(&self) -> Option<Size> {
        self.size().filter(|size| size.cells() != 0)
    }

    /// Parses what follows the colon in `B3/S23:T100,80`.
    pub fn from_golly_suffix(text: &str) -> Result<Self, Error> {
        suffix::parse(text)
    }

    /// What follows the colon after a rule in Golly, such as `T80,24`, if Golly has such a grid.
    pub fn golly_suffix(&self) -> Option<String> {
        if self.depth.is_some() {
            return None;
        }
        self.board?.suffix()
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.board, self.depth) {
            (None, _) => f.write_str("infinite"),
            (Some(board), None) => board.fmt(f),
            (Some(board), Some(depth)) => {
                write!(f, "{} {}", board.size.with_depth(depth), self.kind())
            }
        }
    }
}
