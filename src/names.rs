//! Tables that give each of a few choices a name.

use crate::error::{Error, Result, quoted};

pub(crate) fn name_of<T: PartialEq>(table: &[(T, &'static str)], choice: &T) -> &'static str {
    table.iter().find(|entry| entry.0 == *choice).map_or("", |entry| entry.1)
}

/// The choice called `text`, in either case. `what` is its kind, such as "an engine", for the error.
pub(crate) fn named<T: Copy>(table: &[(T, &str)], text: &str, what: &str) -> Result<T> {
    table.iter().find(|entry| entry.1.eq_ignore_ascii_case(text.trim())).map(|entry| entry.0).ok_or_else(|| {
        let names: Vec<&str> = table.iter().map(|entry| entry.1).collect();
        Error::invalid(format!("{} is not {what}; choose from {}", quoted(text), names.join(", ")))
    })
}
