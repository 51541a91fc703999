//! Telling the kinds of rule that do not run here, so that a refusal can name them.

/// The family of a rule that did not parse, with its article. `None` if it looks like a slip of the pen.
pub(super) fn family(text: &str) -> Option<&'static str> {
    let upper = text.to_ascii_uppercase();
    let then_digit = |prefix: &str| {
        upper
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let only = |allowed: &str, text: &str| {
        text.chars()
            .all(|c| c.is_ascii_digit() || allowed.contains(c))
    };
    let is_notation = upper.contains('/')
        || upper.starts_with("MAP")
        || upper.starts_with("3D")
        || then_digit("B")
        || then_digit("G");
    Some(
        if (then_digit("R") && upper.contains(','))
            || (upper.matches(',').count() == 4 && only(",", &upper))
        {
            "a Larger than Life rule"
        } else if then_digit("W") && only("", &upper[1..]) {
            "a one-dimensional Wolfram rule"
        } else if !is_notation && upper.chars().filter(char::is_ascii_alphabetic).count() > 1 {
            "the name of a rule table or of some other rule"
        } else {
            return None;
        },
    )
}
