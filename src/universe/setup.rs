//! Settling the world between a source and the user, and putting the pattern in it.

use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::Placement;
use crate::geometry::{Bounds, COMPACT_BITS, Offset, Point, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::bits;
use crate::world::{Board, Edges, Shape, World, WorldKind};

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
        let shape = match (self.world, kind, self.size) {
            (Some(WorldKind::Infinite), _, Some(size)) => {
                return Err(Error::invalid(format!("the infinite world has no size, but --size is {size}")));
            }
            (Some(WorldKind::Bounded(shape)), ..) | (None, Some(WorldKind::Bounded(shape)), None) => shape,
            // Golly's other grids go with their own size.
            (None, Some(WorldKind::Bounded(shape)), Some(_))
                if self.size == size || matches!(shape, Shape::Plain(_)) =>
            {
                shape
            }
            (None, _, Some(_)) => Shape::Plain(Edges::Torus),
            _ => return Ok(World::infinite()),
        };
        let no_size =
            || Error::invalid(format!("the {} world needs a size: add --size WxH", WorldKind::Bounded(shape)));
        let board = self.size.or(size).map(|size| Board { shape, size });
        Ok(World {
            board: Some(board.filter(|board| board.is_finite() || board.edges().is_none()).ok_or_else(no_size)?),
        })
    }
}

/// `own_size` is the size of the world that the source gives.
pub(super) fn placed(
    mut pattern: Pattern,
    placement: Placement,
    own_size: Option<Size>,
    world: &World,
) -> Result<Pattern> {
    let Some(board) = world.board else {
        return Ok(pattern);
    };
    if placement == Placement::Golly {
        pattern = pattern.shifted(&board.golly_centre().into());
    }
    let frame = match placement {
        Placement::Framed(size) => {
            let Offset { x, y } = pattern.origin().clone();
            Bounds { x, y, width: (size.width as u64).into(), height: (size.height as u64).into() }
        }
        _ => match pattern.bounds() {
            Some(bounds) if !bounds.lies_inside(board.extent()) => bounds,
            _ => return Ok(pattern),
        },
    };
    let margin = |room: usize, length: &Count| match room {
        0 => (length.0.bits() < COMPACT_BITS - 1).then_some(0),
        _ => Some((room as u64).checked_sub(length.to_u64()?)? / 2),
    };
    let margins = margin(board.size.width, &frame.width).zip(margin(board.size.height, &frame.height));
    let is_files_own = placement == Placement::Golly && own_size == Some(board.size);
    let cause = match margins {
        _ if placement == Placement::Exact => outside(&pattern, board),
        Some(_) if is_files_own => format!("at the position that the file gives, {}", outside(&pattern, board)),
        Some((left, top)) => return Ok(pattern.shifted(&Offset::new(left, top).minus(&frame.corner()))),
        None => format!("the pattern is {}x{}, too large for the {board} world", frame.width, frame.height),
    };
    Err(if is_files_own { Error::malformed(cause) } else { Error::invalid(cause) })
}

/// Names the first live cell that is not on the board.
fn outside(pattern: &Pattern, board: Board) -> String {
    let (mut cell, extent) = (None, board.extent());
    let is_flat = pattern.as_tree().is_none();
    // The error only stops the search. A tree may hold too many cells to search at all.
    let _ = is_flat.then(|| {
        pattern.try_for_each_word(&Offset::default(), |at, word| {
            let cells = bits::ones(word).filter_map(|bit| Some(Point::new(at.x.checked_add(bit as i64)?, at.y)));
            cell = cells.into_iter().find(|&cell| !extent.contains(cell));
            cell.map_or(Ok(()), |_| Err(Error::invalid("found")))
        })
    });
    let cell = cell.map_or("a cell".into(), |Point { x, y }| format!("the cell ({x}, {y})"));
    let range =
        if board.is_finite() { format!(", (0, 0) to ({}, {})", extent.high.x, extent.high.y) } else { String::new() };
    format!("{cell} is outside the {board} world{range}")
}
