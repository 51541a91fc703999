//! Catagolue's canonical name for an object: the shortest spelling, then the least, of any phase and orientation.

use super::orbit::Orbit;
use super::shape::Shape;
use crate::base::geometry::{Orientation, Point};
use crate::rule::Rule;

/// An object that would take more characters than this, in all its phases, gets an `ov_` name with no cells in it.
const MAX_LENGTH: i64 = 20_000_000;

/// The motions under which the rule is the same.
pub(super) fn symmetries(rule: &Rule) -> Vec<Orientation> {
    let keeps = |motion: &Orientation| {
        (0..512).all(|block: u32| {
            let is_alive = |Point { x, y, .. }| block >> (3 * y + x + 4) & 1 == 1;
            let moved = rule.block(|[x, y, _]| is_alive(motion.apply(Point::new(x, y))));
            rule.next((block >> 4 & 1) as u8, block) == rule.next((block >> 4 & 1) as u8, moved)
        })
    };
    Orientation::ALL.into_iter().filter(keeps).collect()
}

/// What follows the `x` or `ov_`.
pub(super) fn class(period: u64, population: u64, is_ship: bool) -> String {
    match period {
        _ if is_ship => format!("q{period}"),
        1 => format!("s{population}"),
        _ => format!("p{period}"),
    }
}

pub(super) fn of(orbit: &Orbit, rule: &Rule, symmetries: &[Orientation]) -> String {
    let class = class(
        orbit.period() as u64,
        orbit.phases[0].len() as u64,
        orbit.is_ship(),
    );
    let (low, high) = (orbit.envelope.low, orbit.envelope.high);
    let (width, height) = (high.x - low.x + 1, high.y - low.y + 1);
    let length = (width / 20)
        .saturating_mul(height / 5)
        .saturating_add(width.max(height) / 5);
    if length.saturating_mul(orbit.period()) > MAX_LENGTH {
        return format!("ov_{class}");
    }
    let spellings = orbit.phases.iter().flat_map(|phase| {
        symmetries
            .iter()
            .map(|&motion| spelled(phase.moved(motion), rule))
    });
    format!(
        "x{class}_{}",
        spellings
            .min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
            .unwrap_or_default()
    )
}

/// With more than two states, each binary digit of the state is spelled in turn, from the lowest.
fn spelled(mut shape: Shape, rule: &Rule) -> String {
    shape.normalise();
    let digits = (0..(rule.states() - 1).ilog2() + 1).map(|digit| {
        let cells = shape.0.iter().filter(|cell| cell.state >> digit & 1 == 1);
        let mut cells = Vec::from_iter(cells.map(|cell| (cell.y / 5, cell.x, 1 << (cell.y % 5))));
        cells.sort_unstable();
        let (mut text, mut next) = (String::new(), (0, 0));
        for column in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (strip, x, _) = column[0];
            text.extend((next.0..strip).map(|_| 'z'));
            let mut blanks = if strip == next.0 { x - next.1 } else { x };
            while blanks > 0 {
                match blanks.min(39) {
                    few @ 1..4 => text.push(['0', 'w', 'x'][few as usize - 1]),
                    many => text.extend(
                        ['y']
                            .into_iter()
                            .chain(char::from_digit(many as u32 - 4, 36)),
                    ),
                }
                blanks -= blanks.min(39);
            }
            text.extend(char::from_digit(column.iter().map(|cell| cell.2).sum(), 32));
            next = (strip, x + 1);
        }
        if text.is_empty() { "0".into() } else { text }
    });
    Vec::from_iter(digits).join("_")
}
