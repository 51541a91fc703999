//! Recognises the families of rules that Lifewarp does not run, so that an error can name them.

/// The family of a rule that did not parse, as a phrase for an error message. It is `None` if the
/// text looks like a mistake in one of our own notations. `text` has no blanks.
pub(super) fn family(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_uppercase();
    if is_larger_than_life(&text) {
        Some("a Larger than Life rule")
    } else if is_wolfram(&text) {
        Some("a one-dimensional Wolfram rule")
    } else if is_name(&text) {
        Some("the name of a rule table or of some other rule")
    } else {
        None
    }
}

/// Golly writes these as `R5,C0,M1,S34..58,B34..45,NM`, and Kellie Evans as `5,34,45,34,58`.
fn is_larger_than_life(text: &str) -> bool {
    let commas = text.matches(',').count();
    let is_golly_form = starts_with_letter_and_digit(text, 'R') && commas > 0;
    let is_evans_form = commas == 4 && text.chars().all(|c| c.is_ascii_digit() || c == ',');
    is_golly_form || is_evans_form
}

/// Golly writes these as `W110`.
fn is_wolfram(text: &str) -> bool {
    starts_with_letter_and_digit(text, 'W') && text[1..].chars().all(|c| c.is_ascii_digit())
}

/// Whether the text is a word, such as `WIREWORLD`, rather than an attempt at a notation.
fn is_name(text: &str) -> bool {
    let looks_like_notation = text.contains('/')
        || text.starts_with("MAP")
        || text.starts_with("3D")
        || starts_with_letter_and_digit(text, 'B')
        || starts_with_letter_and_digit(text, 'G');
    let letters = text.chars().filter(char::is_ascii_alphabetic).count();
    !looks_like_notation && letters > 1
}

fn starts_with_letter_and_digit(text: &str, letter: char) -> bool {
    text.strip_prefix(letter)
        .is_some_and(|rest| rest.starts_with(char::is_numeric))
}
