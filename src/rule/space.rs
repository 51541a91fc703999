//! The rules of three dimensions: Golly's `3D5..7/6`, which is survive/birth, and Carter Bays' `5766`.

use std::fmt;

use super::notation::example;
use super::{Counted, Counts, Neighbourhood};
use crate::base::error::{Error, Result, quoted};

/// `None` if the text, which has no blanks, is in neither notation.
pub(super) fn parse(text: &str) -> Option<Result<Counted>> {
    let text = text.to_ascii_uppercase();
    let notation = match text.trim_start_matches("LIFE").as_bytes() {
        bays @ &[a, b, c, d] if bays.iter().all(u8::is_ascii_digit) => {
            let [a, b, c, d] = [a, b, c, d].map(char::from);
            format!("{a}..{b}/{c}..{d}")
        }
        _ => text.strip_prefix("3D")?.into(),
    };
    Some(parse_lists(&notation).map_err(example("3D5..7/6, which is survive/birth")))
}

fn parse_lists(text: &str) -> Result<Counted> {
    let mut suffixed = Neighbourhood::SPATIAL
        .into_iter()
        .filter_map(|each| Some((text.strip_suffix(each.suffix())?, each)));
    let (lists, neighbourhood) = suffixed.next_back().unwrap_or((text, Neighbourhood::Cube));
    let most = neighbourhood.mask().count_ones();
    let count = |digits: &str| {
        let wrong = || {
            Error::invalid(format!(
                "{} is not a neighbour count (0 to {most})",
                quoted(digits)
            ))
        };
        digits
            .parse::<u32>()
            .ok()
            .filter(|&count| count <= most)
            .ok_or_else(wrong)
    };
    let counts = |list: &str| {
        list.split(',')
            .filter(|item| !item.is_empty())
            .try_fold(Counts(0), |counts, item| {
                let (first, last) = item
                    .split_once("..")
                    .or(item.split_once('-'))
                    .unwrap_or((item, item));
                match (count(first)?, count(last)?) {
                    (first, last) if first <= last => {
                        Ok(Counts(counts.0 | ((2 << last) - (1 << first))))
                    }
                    _ => Err(Error::invalid(format!(
                        "the range {} runs backwards",
                        quoted(item)
                    ))),
                }
            })
    };
    let (survival, birth) = lists
        .split_once('/')
        .ok_or_else(|| Error::invalid("expected a / between the counts"))?;
    Ok(Counted {
        neighbourhood,
        survival: counts(survival)?,
        birth: counts(birth)?,
    })
}

pub(super) fn write(rule: Counted, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let list = |counts: Counts| {
        let counts = Vec::from_iter((0..u32::BITS).filter(|&count| counts.contains(count)));
        let runs = counts
            .chunk_by(|a, b| a + 1 == *b)
            .flat_map(|run| match run {
                [first, _, .., last] => vec![format!("{first}..{last}")],
                _ => run.iter().map(u32::to_string).collect(),
            });
        Vec::from_iter(runs).join(",")
    };
    write!(
        f,
        "3D{}/{}{}",
        list(rule.survival),
        list(rule.birth),
        rule.neighbourhood.suffix()
    )
}
