//! Putting users' text and amounts into messages.

use indicatif::HumanBytes;

/// A message quotes at most this many characters of a user's text.
const MAX_QUOTED_CHARS: usize = 40;

/// Spells out control characters, so that a user's text can neither break a line nor steer a
/// terminal.
pub(super) fn printable(text: &str) -> String {
    let show = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(show).collect()
}

/// A user's text in quotes, cut short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("'{start}{ellipsis}'")
}

/// An amount of bytes as people read it.
pub(super) fn bytes(amount: u64) -> String {
    HumanBytes(amount).to_string()
}

/// The name that `typed` is most likely a slip for, if any is close. The names are in lower case.
pub(super) fn likely_meant<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed
        .chars()
        .take(MAX_QUOTED_CHARS)
        .collect::<String>()
        .to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&typed, name);
    let is_close = |name: &&str| {
        let is_misspelt = distance(name) <= name.len().div_ceil(4);
        let is_abbreviated = typed.len() > 3 && name.contains(&typed);
        is_misspelt || is_abbreviated
    };
    // People seldom get the first letter wrong, so that breaks a tie.
    let starts_differently = |name: &str| name.chars().next() != typed.chars().next();
    names
        .into_iter()
        .filter(is_close)
        .min_by_key(|&name| (distance(name), starts_differently(name), name))
}
