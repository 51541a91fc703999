//! The kinds of world, and their names.

use std::fmt;
use std::str::FromStr;

use super::golly::GollyGrid;
use crate::base::error::{Error, Result};
use crate::base::names::{name_of, named};

/// What lies beyond the edges of a bounded [`World`](super::World).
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
    /// Like `Flat`, but a cluster of cells that is about to leave is first turned round, so that
    /// ships bounce.
    Reflect,
}

/// A world apart from its size: the infinite plane, some [`Edges`], or one of Golly's other grids.
///
/// It displays as its name, such as `infinite` or `torus`. It parses from those names too, except
/// for those of Golly's other grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldKind(Option<Topology>);

/// How a board's edges are joined to each other, if they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    /// One of the kinds that a user can choose by name.
    Plain(Edges),
    /// One of the kinds that come only from a rule's suffix, together with their size.
    Golly(GollyGrid),
}

impl WorldKind {
    /// The infinite plane, or under a 3D rule, infinite space.
    pub const INFINITE: Self = Self(None);

    pub(crate) const fn plain(edges: Edges) -> Self {
        Self(Some(Topology::Plain(edges)))
    }

    /// The edges, unless the world is infinite or is one of Golly's other grids.
    pub fn edges(self) -> Option<Edges> {
        match self.0? {
            Topology::Plain(edges) => Some(edges),
            Topology::Golly(_) => None,
        }
    }

    /// The shape of the board, or `None` for the infinite world.
    pub(crate) fn shape(self) -> Option<Topology> {
        self.0
    }
}

impl From<Edges> for WorldKind {
    fn from(edges: Edges) -> Self {
        Self::plain(edges)
    }
}

impl From<Topology> for WorldKind {
    fn from(shape: Topology) -> Self {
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
        let name = match self.0 {
            Some(Topology::Golly(grid)) => grid.name(),
            _ => name_of(&NAMES, self),
        };
        f.write_str(name)
    }
}

impl FromStr for WorldKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&NAMES, text, "a world")
    }
}
