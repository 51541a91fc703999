//! What the terminal can show, and which characters the user has chosen.

use ratatui::style::Color;

use crate::cli::watch::glyphs::Glyphs;

/// The variables that name the locale. The first one that is set wins.
const LOCALE_VARIABLES: [&str; 3] = ["LC_ALL", "LC_CTYPE", "LANG"];

#[derive(Clone, Copy)]
pub(super) struct Appearance {
    pub(super) has_unicode: bool,
    pub(super) has_colour: bool,
    pub(super) glyphs: Glyphs,
}

impl Appearance {
    pub(super) fn from_environment(glyphs: Glyphs) -> Self {
        let has_unicode = match LOCALE_VARIABLES.into_iter().find_map(variable) {
            Some(locale) => {
                let normalized = locale.to_ascii_lowercase().replace('-', "");
                normalized.contains("utf8")
            }
            // A Windows console shows Unicode without any of these variables.
            None => cfg!(windows),
        };
        Self {
            has_unicode,
            has_colour: variable("NO_COLOR").is_none(),
            glyphs,
        }
    }

    pub(super) fn unicode_or<T>(self, unicode: T, ascii: T) -> T {
        if self.has_unicode { unicode } else { ascii }
    }

    /// The colour, or the terminal's own if colours are switched off.
    pub(super) fn colour(self, colour: Color) -> Color {
        if self.has_colour {
            colour
        } else {
            Color::Reset
        }
    }
}

/// The value of an environment variable, unless it is unset or empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
