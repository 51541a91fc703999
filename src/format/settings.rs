//! The comment line that lets a run go on from a file whose format has no room for its settings:
//!
//! ```text
//! lifewarp generation=9 rule=B36/S23 world=cylinder origin=0,0
//! ```
//!
//! Keys that are not known are passed over, so that later releases can add some.

use num_bigint::BigInt;

use super::{Document, Snapshot};
use crate::count::MOST_BITS;
use crate::error::{Error, Result, quoted};
use crate::geometry::Offset;

const START: &str = "lifewarp generation=";

/// `origin` is where the file's top left cell lies.
pub(super) fn line(snapshot: &Snapshot, origin: &Offset) -> String {
    let Snapshot { generation, rule, world, .. } = snapshot;
    format!("{START}{generation} rule={rule} world={} origin={},{}", world.kind(), origin.x, origin.y)
}

pub(super) fn recognises(comment: &str) -> bool {
    comment.trim_start().starts_with(START)
}

pub(super) fn apply(comment: &str, document: &mut Document) -> Result<()> {
    for (key, value) in comment.split_whitespace().filter_map(|field| field.split_once('=')) {
        match key {
            "generation" => document.generation = value.parse()?,
            "rule" => document.rule = Some(value.parse()?),
            "world" => document.world = Some(value.parse()?),
            "origin" => document.pattern = document.pattern.clone().shifted(&parse_offset(value)?),
            _ => {}
        }
    }
    Ok(())
}

/// Two whole numbers with a comma between them.
pub(super) fn parse_offset(text: &str) -> Result<Offset> {
    let number = |digits: &str| digits.trim().parse::<BigInt>().ok().filter(|number| number.bits() <= 2 * MOST_BITS);
    let offset = text.split_once(',').and_then(|(x, y)| Some(Offset::new(number(x)?, number(y)?)));
    offset.ok_or_else(|| Error::malformed(format!("{} is not a position such as -5,7", quoted(text))))
}
