//! How RLE and macrocell files, which are Golly's formats, describe a world.
//!
//! Golly calls a bounded world a grid, names it in a suffix of the rule, and counts coordinates
//! from its centre. A world that Golly lacks is written as a flat grid of the same size, with a
//! settings comment that gives its true kind.

use super::notes::Prefixes;
use super::position::Located;
use super::{PatternFile, Snapshot, settings};
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::world::{Edges, WorldKind};

pub(super) const NOTE_PREFIXES: Prefixes = Prefixes {
    name: "#N ",
    author: "#O ",
    comment: "#C ",
};

/// A snapshot's rule and world in Golly's terms.
pub(super) struct GollyHeader {
    /// The rule, with the grid's suffix if the world is bounded.
    pub(super) rule_field: String,
    /// The cell that Golly calls (0, 0).
    pub(super) centre: BigPoint,
    /// The settings comment, if Golly lacks the world.
    pub(super) world_comment: Option<String>,
}

impl GollyHeader {
    pub(super) fn new(snapshot: &Snapshot) -> Self {
        let rule = snapshot.rule;
        let Some(board) = snapshot.world.board else {
            return Self {
                rule_field: rule.to_string(),
                centre: BigPoint::default(),
                world_comment: None,
            };
        };
        let centre = board.golly_centre().into();
        match board.suffix() {
            Some(suffix) => Self {
                rule_field: format!("{rule}:{suffix}"),
                centre,
                world_comment: None,
            },
            None => Self {
                rule_field: format!("{rule}:P{},{}", board.size.width, board.size.height),
                centre,
                world_comment: Some(settings::short_comment(snapshot.world)),
            },
        }
    }
}

/// Applies the comment that names a world that Golly lacks. If the file's grid is not flat, someone
/// has changed it since the comment was written, and so the grid wins.
pub(super) fn apply_world_comment(comment: &Located, file: &mut PatternFile) -> Result<()> {
    if file.world == Some(WorldKind::plain(Edges::Flat)) {
        settings::apply(comment, file)?;
    }
    Ok(())
}
