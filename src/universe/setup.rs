//! Settling the world between a source and the user, and putting the pattern in it.

use crate::error::{Error, ErrorKind, Result};
use crate::format::Placement;
use crate::geometry::{Bounds, Offset, Point, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::bits;
use crate::world::{Board, Edges, World, WorldKind};

/// What the user asks for. It wins over what a source says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    pub(crate) rule: Option<Rule>,
    pub(crate) world: Option<WorldKind>,
    pub(crate) size: Option<Size>,
}

impl Choices {
    /// The world to run in, given the kind and size that the source gives.
    pub(crate) fn world(&self, kind: Option<WorldKind>, size: Option<Size>) -> Result<World> {
        let edges = match (self.world, kind, self.size) {
            (Some(WorldKind::Infinite), _, Some(size)) => {
                return Err(Error::invalid(format!("the infinite world has no size, but --size is {size}")));
            }
            (Some(WorldKind::Bounded(edges)), ..) | (None, Some(WorldKind::Bounded(edges)), _) => edges,
            (None, _, Some(_)) => Edges::Torus,
            _ => return Ok(World::infinite()),
        };
        let no_size =
            || Error::invalid(format!("the {} world needs a size: add --size WxH", WorldKind::Bounded(edges)));
        Ok(World { board: Some(Board { edges, size: self.size.or(size).ok_or_else(no_size)? }) })
    }
}

pub(super) fn placed(pattern: Pattern, placement: Placement, world: &World) -> Result<Pattern> {
    let Some(board) = world.board else {
        return Ok(pattern);
    };
    let frame = match placement {
        Placement::Framed(size) => {
            let Offset { x, y } = pattern.origin().clone();
            Bounds { x, y, width: (size.width as u64).into(), height: (size.height as u64).into() }
        }
        Placement::Exact | Placement::Loose => match pattern.bounds() {
            Some(bounds) if !bounds.lies_inside(board.size) => bounds,
            _ => return Ok(pattern),
        },
    };
    if placement == Placement::Exact {
        return Err(outside(&pattern, board));
    }
    let margin = |room: usize, length: Option<u64>| Some((room as u64).checked_sub(length?)? / 2);
    match (margin(board.size.width, frame.width.to_u64()), margin(board.size.height, frame.height.to_u64())) {
        (Some(left), Some(top)) => Ok(pattern.shifted(&frame.corner().negated().plus(&Offset::new(left, top)))),
        _ => Err(Error::invalid(format!(
            "the pattern is {}x{}, too large for the {board} world",
            frame.width, frame.height
        ))),
    }
}

/// Names the first live cell that is not on the board.
fn outside(pattern: &Pattern, board: Board) -> Error {
    let (right, bottom) = (board.size.width - 1, board.size.height - 1);
    let error =
        |cell: &str| Error::invalid(format!("{cell} is outside the {board} world, (0, 0) to ({right}, {bottom})"));
    let found = pattern.try_for_each_word(|at, word| {
        let mut cells = bits::ones(word).map(|bit| pattern.origin().plus(&Point::new(at.x + bit as i64, at.y).into()));
        match cells.find(|cell| !cell.to_point().is_some_and(|point| board.size.contains(point))) {
            Some(cell) => Err(error(&format!("the cell ({}, {})", cell.x, cell.y))),
            None => Ok(()),
        }
    });
    found.err().filter(|found| found.kind() == ErrorKind::Invalid).unwrap_or_else(|| error("a cell"))
}
