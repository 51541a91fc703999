//! Reads and writes the rules of three dimensions.
//!
//! Golly's notation lists the counts for survival and then those for birth, and may end with a
//! letter for the neighbourhood: `3D5..7/6` or `3D0,2/1F`. Carter Bays' notation is four digits,
//! which are the ends of the ranges for survival and for birth: `5766` or `Life 5766`.

use std::fmt;

use super::{CountSet, Neighbourhood, Totalistic, with_example};
use crate::base::error::{Error, Result, quoted};

/// Parses a rule of three dimensions, or returns `None` if the text is meant as neither notation.
/// `text` has no blanks.
pub(super) fn parse(text: &str) -> Option<Result<Totalistic>> {
    let text = text.to_ascii_uppercase();
    let parsed = match bays_to_lists(&text) {
        Some(lists) => parse_lists(&lists),
        None => parse_lists(text.strip_prefix("3D")?),
    };
    Some(parsed.map_err(|error| with_example(error, "3D5..7/6, which is survive/birth")))
}

/// Translates Bays' `5766` to Golly's `5..7/6..6`.
fn bays_to_lists(text: &str) -> Option<String> {
    let digits: Vec<char> = text.trim_start_matches("LIFE").chars().collect();
    if !digits.iter().all(char::is_ascii_digit) {
        return None;
    }
    let [min_survival, max_survival, min_birth, max_birth] = digits.try_into().ok()?;
    Some(format!(
        "{min_survival}..{max_survival}/{min_birth}..{max_birth}"
    ))
}

/// Parses what follows `3D`.
fn parse_lists(text: &str) -> Result<Totalistic> {
    let (lists, neighbourhood) = split_off_neighbourhood(text);
    let Some((survival, birth)) = lists.split_once('/') else {
        return Err(Error::invalid("expected a / between the counts"));
    };
    Ok(Totalistic {
        neighbourhood,
        survival: parse_list(survival, neighbourhood)?,
        birth: parse_list(birth, neighbourhood)?,
    })
}

fn split_off_neighbourhood(text: &str) -> (&str, Neighbourhood) {
    for neighbourhood in Neighbourhood::ALL_3D {
        let suffix = neighbourhood.suffix();
        if !suffix.is_empty()
            && let Some(lists) = text.strip_suffix(suffix)
        {
            return (lists, neighbourhood);
        }
    }
    (text, Neighbourhood::Cube)
}

/// Parses a list of counts and ranges, such as `1,4..6,9-11`.
fn parse_list(list: &str, neighbourhood: Neighbourhood) -> Result<CountSet> {
    let mut counts = CountSet::default();
    for item in list.split(',').filter(|item| !item.is_empty()) {
        let range = item.split_once("..").or(item.split_once('-'));
        let (first, last) = range.unwrap_or((item, item));
        let first = parse_count(first, neighbourhood)?;
        let last = parse_count(last, neighbourhood)?;
        if first > last {
            let item = quoted(item);
            return Err(Error::invalid(format!("the range {item} runs backwards")));
        }
        for count in first..=last {
            counts.insert(count);
        }
    }
    Ok(counts)
}

fn parse_count(digits: &str, neighbourhood: Neighbourhood) -> Result<u32> {
    let max = neighbourhood.size();
    match digits.parse() {
        Ok(count) if count <= max => Ok(count),
        _ => Err(Error::invalid(format!(
            "{} is not a neighbour count (0 to {max})",
            quoted(digits)
        ))),
    }
}

/// Writes a rule in Golly's notation.
pub(super) fn write(rule: Totalistic, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let survival = spell_list(rule.survival);
    let birth = spell_list(rule.birth);
    let suffix = rule.neighbourhood.suffix();
    write!(f, "3D{survival}/{birth}{suffix}")
}

/// Lists the counts. Three or more in a row become a range.
fn spell_list(counts: CountSet) -> String {
    let counts: Vec<u32> = counts.iter().collect();
    let mut items = Vec::new();
    for run in counts.chunk_by(|count, next| count + 1 == *next) {
        match run {
            [first, _, .., last] => items.push(format!("{first}..{last}")),
            _ => items.extend(run.iter().map(u32::to_string)),
        }
    }
    items.join(",")
}
