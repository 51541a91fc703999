//! Still pictures, and the choices that pictures and films share.

use std::io::Write;

use super::{Scale, Theme, Viewport, png};
use crate::base::error::{Error, Result};
use crate::base::geometry::Bounds;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// About the pixels on a picture's longer side, unless the caller chooses a scale.
const DEFAULT_SIDE: u64 = 1000;

/// How pictures and films look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub(super) scale: Option<Scale>,
    pub(super) theme: Theme,
    pub(super) hides_rule: bool,
}

impl Style {
    /// The light theme, at a scale that gives a picture of a handy size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The pixels for each cell.
    #[must_use]
    pub fn scale(self, scale: Scale) -> Self {
        Self {
            scale: Some(scale),
            ..self
        }
    }

    /// The colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Leaves the rule out of any caption. This is for frames whose rule is not known.
    #[must_use]
    pub fn hide_rule(self) -> Self {
        Self {
            hides_rule: true,
            ..self
        }
    }
}

/// A fixed view of a world. Pictures of different generations that one camera takes line up.
#[derive(Clone, Debug)]
pub struct Camera {
    viewport: Viewport,
    theme: Theme,
}

impl Camera {
    /// A camera that shows the whole of the universe's world if that is finite, and otherwise
    /// `bounds` with a margin.
    ///
    /// # Errors
    ///
    /// If a picture would have too many pixels at the style's scale.
    pub fn new(universe: &Universe, bounds: Option<Bounds>, style: Style) -> Result<Self, Error> {
        let viewport = Viewport::framing(universe, bounds, style.scale, DEFAULT_SIDE)?;
        Ok(Self {
            viewport,
            theme: style.theme,
        })
    }

    /// Writes a picture of some cells as a PNG image.
    ///
    /// # Errors
    ///
    /// If the sink fails.
    pub fn write_png(&self, pattern: &Pattern, mut sink: impl Write) -> Result<(), Error> {
        png::write(pattern, &self.viewport, self.theme, &mut sink)
    }
}
