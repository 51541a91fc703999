//! Settling the world between a source and the user, and putting the pattern in it.

use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::{Document, Placement};
use crate::geometry::{Bounds, COMPACT_BITS, Extent, Offset, Point, Volume};
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::bits;
use crate::world::{Board, Edges, Shape, World, WorldKind};

/// What the user asks for. It wins over what a source says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    pub(crate) rule: Option<Rule>,
    pub(crate) world: Option<WorldKind>,
    pub(crate) size: Option<Volume>,
    /// Three dimensions, though nothing else may say so.
    pub(crate) wants_space: bool,
}

impl Choices {
    pub(crate) fn is_spatial(&self) -> bool {
        self.wants_space
            || self.size.is_some_and(|size| size.depth.is_some())
            || self.rule.as_ref().is_some_and(Rule::is_spatial)
    }

    /// The rule and world to run a source in, with its pattern placed there.
    pub(crate) fn settle(&self, document: &mut Document) -> Result<(Rule, World)> {
        let own_rule = document.rule.as_ref().and_then(|rule| rule.as_ref().ok()).filter(|_| self.rule.is_none());
        let is_spatial = self.is_spatial() || document.pattern.is_spatial() || own_rule.is_some_and(Rule::is_spatial);
        if is_spatial && own_rule == Some(&Rule::default()) {
            document.rule = None;
        }
        let rule = document.take_rule(self.rule.clone())?;
        let rule = rule.unwrap_or_else(if is_spatial { Rule::default_in_space } else { Rule::default });
        if is_spatial && !rule.is_spatial() {
            return Err(Error::invalid(format!(
                "{rule} is a rule of two dimensions; in three, give one such as 3D5..7/6"
            )));
        }
        let world = self.world(document.world, document.size)?;
        let mut pattern = std::mem::take(&mut document.pattern);
        if is_spatial {
            pattern.corner_for("a run in three dimensions", Budget::default())?;
            pattern = pattern.raised(0).unwrap_or_default();
        }
        document.pattern = placed(pattern, document.placement, document.size, &world)?;
        Ok((rule, world))
    }

    /// The world to run in, given the kind and size that the source gives.
    pub(crate) fn world(&self, kind: Option<WorldKind>, size: Option<Volume>) -> Result<World> {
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
        let Volume { size, depth } = self.size.or(size).ok_or_else(no_size)?;
        let board = Some(Board { shape, size }).filter(|board| board.is_finite() || board.edges().is_none());
        Ok(World { board: Some(board.ok_or_else(no_size)?), depth })
    }
}

/// `own_size` is the size of the world that the source gives.
fn placed(mut pattern: Pattern, placement: Placement, own_size: Option<Volume>, world: &World) -> Result<Pattern> {
    let (Some(board), Some(volume)) = (world.board, world.volume()) else {
        return Ok(pattern);
    };
    if pattern.is_spatial() && volume.depth.is_none() {
        return Err(Error::invalid(format!(
            "the {world} world has two dimensions, and the run three: add --size WxHxD"
        )));
    }
    if placement == Placement::Golly {
        pattern = pattern.shifted(&board.golly_centre().into());
    }
    let is_inside = |bounds: &Bounds| {
        bounds.lies_inside(board.extent()) && bounds.layers.iter().all(|z| (0..volume.layers() as i64).contains(z))
    };
    let frame = match placement {
        Placement::Framed(size) => Bounds::from(size.extent()).shifted(pattern.origin()),
        _ => match pattern.bounds() {
            Some(bounds) if !is_inside(&bounds) => bounds,
            _ => return Ok(pattern),
        },
    };
    let margin = |room: usize, length: &Count| match room {
        0 => (length.0.bits() < COMPACT_BITS - 1).then_some(0),
        _ => Some((room as u64).checked_sub(length.to_u64()?)? / 2),
    };
    let centred = || {
        let corner = Offset::new(margin(board.size.width, &frame.width)?, margin(board.size.height, &frame.height)?);
        let rise = (margin(volume.layers(), &frame.depth())? as i64).checked_sub(frame.layers[0])?;
        let moved = pattern.clone().shifted(&corner.minus(&frame.corner()));
        if moved.is_spatial() { moved.raised(rise) } else { Some(moved) }
    };
    let is_files_own = placement == Placement::Golly && own_size == Some(volume);
    let cause = match centred() {
        _ if placement == Placement::Exact => outside(&pattern, world),
        Some(_) if is_files_own => format!("at the position that the file gives, {}", outside(&pattern, world)),
        Some(centred) => return Ok(centred),
        None => {
            let depth = if pattern.is_spatial() { format!("x{}", frame.depth()) } else { String::new() };
            format!("the pattern is {}x{}{depth}, too large for the {world} world", frame.width, frame.height)
        }
    };
    Err(if is_files_own { Error::malformed(cause) } else { Error::invalid(cause) })
}

/// Names the first live cell that is not in the world.
fn outside(pattern: &Pattern, world: &World) -> String {
    let show =
        |at: Point| if pattern.is_spatial() { format!("({}, {}, {})", at.x, at.y, at.z) } else { at.to_string() };
    let (mut cell, extent) = (None, world.board.map_or(Extent::EVERYWHERE, Board::extent));
    let layers = 0..world.depth.unwrap_or(1) as i64;
    // The error only stops the search. A tree may hold too many cells to search at all.
    let _ = pattern.as_tree().is_none().then(|| {
        pattern.try_for_each_word(&Offset::default(), |at, word| {
            let mut cells = bits::ones(word).filter_map(|bit| Some(Point { x: at.x.checked_add(bit as i64)?, ..at }));
            cell = cells.find(|cell| !extent.contains(*cell) || !layers.contains(&cell.z));
            cell.map_or(Ok(()), |_| Err(Error::invalid("found")))
        })
    });
    let cell = cell.map_or("a cell".into(), |cell| format!("the cell {}", show(cell)));
    let range =
        world.size().map(|_| format!(", {} to {}", show(Point::default()), show(extent.high.with_z(layers.end - 1))));
    format!("{cell} is outside the {world} world{}", range.unwrap_or_default())
}
