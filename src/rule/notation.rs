//! Reading and writing the rules of the plane: birth and survival, or a MAP, and perhaps a number of states.

use std::fmt;

use super::table::{CENTRE, Table};
use super::{Condition, Neighbourhood, Rule, hensel};
use crate::base::error::{Error, Result, quoted};
use crate::base::states::MAX_STATES;

const SEPARATORS: [char; 2] = ['/', '_'];

/// `text` has no blanks.
pub(super) fn parse(text: &str) -> Result<Rule> {
    if let Some((_, map)) = text
        .split_at_checked(3)
        .filter(|(start, _)| start.eq_ignore_ascii_case("MAP"))
    {
        // A slash is also a base-64 character.
        let is_states = |(map, states): &(&str, &str)| {
            (1..6).contains(&states.len()) && Table::from_map(map).is_ok()
        };
        let (map, states) = map.rsplit_once('/').filter(is_states).unwrap_or((map, "2"));
        let table = Table::from_map(map).map_err(example("MAPARYBFg, which is von Neumann"))?;
        return Ok(Rule::from_table(table, parse_states(states)?));
    }
    let (text, neighbourhood) = without_suffix(text.to_ascii_lowercase());
    let (text, states) = without_states(&text);
    let is_counts = |half: &&str| !half.contains(['b', 's', '/']);
    let [birth, survival] = halves(text)
        .filter(|halves| halves.iter().all(is_counts))
        .ok_or_else(|| {
            Error::invalid(
                "expected birth and survival counts, as in B3/S23, or a name such as HighLife",
            )
        })?;
    let sample = match neighbourhood {
        Neighbourhood::Hexagonal => "B2/S34H",
        Neighbourhood::VonNeumann => "B13/S012V",
        _ => "B36/S23 or B2-a/S12",
    };
    let [birth, survival] =
        [birth, survival].map(|half| hensel::parse(half, neighbourhood).map_err(example(sample)));
    let halves = [birth?, survival?];
    let table = Table::from_fn(|block| halves[usize::from(block & CENTRE != 0)].holds(block));
    Ok(Rule::from_table(table, parse_states(states)?))
}

pub(super) fn example(rule: &str) -> impl Fn(Error) -> Error {
    move |error| error.with_advice(format_args!("a correct rule is {rule}"))
}

/// The letter may end the text or any part of it.
fn without_suffix(mut text: String) -> (String, Neighbourhood) {
    for (letter, neighbourhood) in [
        ('h', Neighbourhood::Hexagonal),
        ('v', Neighbourhood::VonNeumann),
    ] {
        if let Some(at) = text
            .find(letter)
            .filter(|at| text[at + 1..].chars().next().is_none_or(|next| next == '/'))
        {
            text.remove(at);
            return (text, neighbourhood);
        }
    }
    (text, Neighbourhood::Moore)
}

/// Splits off the number of states, as in `345/2/4`, `b2/s/c3` or `g3b2s`.
fn without_states(text: &str) -> (&str, &str) {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, rest) = rest.split_at(rest.find(['b', 's', '/']).unwrap_or(0));
        return (rest.trim_start_matches('/'), states);
    }
    let has_halves = |(start, _): &(&str, &str)| {
        start.contains(SEPARATORS) || (start.contains('b') && start.contains('s'))
    };
    let parts = text
        .rsplit_once(SEPARATORS)
        .filter(has_halves)
        .or(text.rsplit_once('g'));
    parts.map_or((text, "2"), |(start, states)| {
        (start, states.strip_prefix(['c', 'g']).unwrap_or(states))
    })
}

fn parse_states(digits: &str) -> Result<u16> {
    let wrong = || {
        Error::invalid(format!(
            "{} is not a number of states (2 to {MAX_STATES})",
            quoted(digits)
        ))
    };
    let states = digits
        .parse()
        .ok()
        .filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(wrong).map_err(example("345/2/4"))
}

/// The text for birth and the text for survival.
fn halves(text: &str) -> Option<[&str; 2]> {
    fn split(rest: &str, letter: char) -> (&str, &str) {
        let (first, second) = rest.split_once(letter).unwrap_or((rest, ""));
        (first.strip_suffix(SEPARATORS).unwrap_or(first), second)
    }
    if let Some(rest) = text.strip_prefix('b') {
        return Some(split(rest, 's').into());
    }
    let (survival, birth) = match text.strip_prefix('s') {
        Some(rest) => split(rest, 'b'),
        None => text.split_once('/')?,
    };
    Some([birth, survival])
}

/// The spelling that Golly itself writes.
pub(super) fn write(Rule { condition, states }: &Rule, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let ([birth, survival], suffix) = match condition {
        Condition::Counted(counted) => (
            [counted.birth, counted.survival].map(|counts| counts.to_string()),
            counted.neighbourhood.suffix(),
        ),
        Condition::Table(table) => match hensel::spell(table) {
            Some(halves) => (halves, ""),
            None if *states == 2 => return write!(f, "MAP{}", table.to_map()),
            None => return write!(f, "MAP{}/{states}", table.to_map()),
        },
    };
    match states {
        2 => write!(f, "B{birth}/S{survival}{suffix}"),
        _ => write!(f, "{survival}/{birth}/{states}{suffix}"),
    }
}
