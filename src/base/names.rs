//! Tables that give each of a few choices a name.

use crate::base::error::{Error, Result, quoted};

pub(crate) fn name_of<T: PartialEq>(table: &[(T, &'static str)], choice: &T) -> &'static str {
    table
        .iter()
        .find(|entry| entry.0 == *choice)
        .map_or("", |entry| entry.1)
}

/// The choice called `text`, in either case. `what` is its kind, such as "an engine", for the error.
pub(crate) fn named<T: Copy>(table: &[(T, &str)], text: &str, what: &str) -> Result<T> {
    table
        .iter()
        .find(|entry| entry.1.eq_ignore_ascii_case(text.trim()))
        .map(|entry| entry.0)
        .ok_or_else(|| {
            let names: Vec<&str> = table.iter().map(|entry| entry.1).collect();
            Error::invalid(format!(
                "{} is not {what}; choose from {}",
                quoted(text),
                names.join(", ")
            ))
        })
}

/// The name that `text` is most likely a slip for.
pub(crate) fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text = String::from_iter(text.chars().take(40)).to_lowercase();
    let distances = names
        .into_iter()
        .map(|name| (strsim::osa_distance(&text, &name.to_lowercase()), name));
    distances
        .filter(|&(distance, name)| {
            distance <= name.len().div_ceil(4) || (text.len() > 3 && name.contains(&text))
        })
        .min_by_key(|&(distance, name)| {
            (distance, name.chars().next() != text.chars().next(), name)
        })
        .map(|best| best.1)
}
