//! The comment line that lets a run go on from a file whose format has no room for its settings:
//!
//! ```text
//! lifewarp generation=9 rule=B36/S23 world=cylinder origin=0,0
//! ```
//!
//! Keys that are not known are passed over, so that later releases can add some.

use num_bigint::BigInt;

use super::{Anchor, MAX_PLACE_BITS, PatternFile, Snapshot};
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::BigPoint;
use crate::world::{Board, World};

const STARTS: [&str; 2] = ["lifewarp generation=", "lifewarp world="];

/// `origin` is where the file's top left cell lies.
pub(super) fn line(snapshot: &Snapshot, origin: &BigPoint) -> String {
    let Snapshot {
        generation,
        rule,
        world,
        ..
    } = snapshot;
    let grid = world
        .board
        .filter(|board| board.edges().is_none())
        .and_then(Board::suffix);
    let world = grid.map_or_else(
        || format!("world={}", world.kind()),
        |suffix| format!("grid={suffix}"),
    );
    format!(
        "{}{generation} rule={rule} {world} origin={},{}",
        STARTS[0], origin.x, origin.y
    )
}

/// For a format that has room for all but the kind of world.
pub(super) fn world_line(world: &World) -> String {
    format!("{}{}", STARTS[1], world.kind())
}

pub(super) fn recognises(comment: &str) -> bool {
    STARTS
        .iter()
        .any(|start| comment.trim_start().starts_with(start))
}

pub(super) fn apply(comment: &str, file: &mut PatternFile) -> Result<()> {
    for (key, value) in comment
        .split_whitespace()
        .filter_map(|field| field.split_once('='))
    {
        match key {
            "generation" => file.generation = value.parse()?,
            "rule" => file.rule = Some(Ok(value.parse()?)),
            "grid" => {
                file.set_world(&World::from_golly_suffix(value)?);
                file.anchor = Anchor::TopLeft;
            }
            "world" => file.world = Some(value.parse()?),
            "size" => file.size = Some(value.parse()?),
            "origin" => file.pattern = file.pattern.clone().shifted(&parse_offset(value)?),
            _ => {}
        }
    }
    Ok(())
}

/// Two whole numbers with a comma between them.
pub(super) fn parse_offset(text: &str) -> Result<BigPoint> {
    let short = |digits: &str| digits.len() as u64 <= MAX_PLACE_BITS;
    let number = |digits: &str| {
        short(digits)
            .then(|| digits.trim().parse::<BigInt>().ok())?
            .filter(|number| number.bits() <= MAX_PLACE_BITS)
    };
    let offset = text
        .split_once(',')
        .and_then(|(x, y)| Some(BigPoint::new(number(x)?, number(y)?)));
    offset
        .ok_or_else(|| Error::malformed(format!("{} is not a position such as -5,7", quoted(text))))
}
