//! The facts that a front end shows beside the board.

use super::pace::Pace;
use super::period::Repetition;
use super::projection::ViewAngle;
use crate::base::count::Count;
use crate::base::geometry::{Point, Size};
use crate::rule::Rule;
use crate::world::World;

/// A count of more digits than this is abbreviated.
const MAX_EXACT_DIGITS: usize = 10;

/// The state of a session, apart from its cells.
#[derive(Clone, Debug)]
pub struct Status {
    /// The pattern's name, if its file gave one.
    pub name: Option<String>,
    /// Who found or made the pattern.
    pub author: Option<String>,
    /// The rule.
    pub rule: Rule,
    /// The world.
    pub world: World,
    /// The generation that is shown.
    pub generation: Count,
    /// The number of cells that are not in state 0.
    pub population: Count,
    /// A few samples of the population for a small chart. The last one is the present.
    pub recent_populations: Vec<f64>,
    /// How the run repeats, once it is known to.
    pub repetition: Option<Repetition>,
    /// Whether the run goes on by itself.
    pub is_playing: bool,
    /// How fast it plays, or would play.
    pub pace: Pace,
    /// Whether a step has been under way for so long that the user should be told.
    pub is_step_slow: bool,
    /// The part of the screen that the board takes, in units from the top left.
    pub board_area: Size,
    /// The cells on the side of one dot.
    pub cells_per_dot: Count,
    /// Whether the camera follows the pattern.
    pub is_following: bool,
    /// How three dimensions are shown. It is absent if the run has two.
    pub view_3d: Option<View3d>,
    /// The cursor, while it is shown.
    pub cursor: Option<Cursor>,
    /// Whether there are edits that no file holds.
    pub has_unsaved_edits: bool,
}

/// A way to show three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View3d {
    /// Only the layer with this z is shown.
    Slice(i64),
    /// All the layers are shown, from this direction.
    Projection(ViewAngle),
}

/// Where the cursor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// Its cell, unless that is too far away for 64 bits.
    pub cell: Option<Point>,
    /// Its dot, which may lie outside the frame.
    pub dot: Point,
    /// Whether it carries a stamp.
    pub has_stamp: bool,
}

/// A count in few characters: `1234`, `2^60` or `1.000e30`.
pub fn abbreviate(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() <= MAX_EXACT_DIGITS {
        digits
    } else if count.0.count_ones() == 1 {
        format!("2^{}", count.0.bits() - 1)
    } else {
        format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
    }
}
