//! Dots as characters.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};

use super::view::{Style, View};
use crate::cli::watch::Glyphs;
use crate::render::{Shading, Theme};

/// Without Unicode, a character shows how many of its dots are set.
const ASCII_RAMP: [char; 9] = [' ', '.', ':', '+', 'o', '*', 'O', '#', '@'];

/// Each dot of a braille character, in reading order, as its bit.
const BRAILLE_BITS: [u32; 8] = [0, 3, 1, 4, 2, 5, 6, 7];

/// What the terminal can show, and what the user has chosen.
#[derive(Clone, Copy)]
pub(super) struct Looks {
    pub(super) has_unicode: bool,
    pub(super) has_colour: bool,
    pub(super) glyphs: Glyphs,
}

impl Looks {
    pub(super) fn from_environment(glyphs: Glyphs) -> Self {
        let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
        let has_unicode = locale.map_or(cfg!(windows), |locale| {
            locale
                .to_ascii_lowercase()
                .replace('-', "")
                .contains("utf8")
        });
        Self {
            has_unicode,
            has_colour: set("NO_COLOR").is_none(),
            glyphs,
        }
    }

    pub(super) fn pick<T>(self, unicode: T, ascii: T) -> T {
        if self.has_unicode { unicode } else { ascii }
    }

    pub(super) fn colour(self, colour: Color) -> Color {
        if self.has_colour {
            colour
        } else {
            Color::Reset
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dot {
    #[default]
    Empty,
    /// Just outside a bounded world.
    Edge,
    Shade(u8),
    /// Part of a pattern that is about to be placed.
    Ghost,
}

impl From<u8> for Dot {
    fn from(shade: u8) -> Self {
        if shade == 0 {
            Self::Empty
        } else {
            Self::Shade(shade)
        }
    }
}

impl Dot {
    /// Live cells have the terminal's own colour, which suits any background.
    fn colour(self, shading: Shading) -> Color {
        match (self, shading) {
            (Self::Empty, _) | (Self::Shade(1), Shading::States(_)) => Color::Reset,
            (Self::Edge, _) => Color::DarkGray,
            (Self::Ghost, _) => Color::Magenta,
            (Self::Shade(shade), _) => {
                let shade = if shading == Shading::Density {
                    shade.min(160)
                } else {
                    shade
                };
                let [red, green, blue] = Theme::Dark
                    .colour(shading, shade)
                    .map(|level| (level.saturating_sub(35) / 40).min(5));
                Color::Indexed(16 + 36 * red + 6 * green + blue)
            }
        }
    }
}

/// `dots` are those of the view, in reading order. `cursor` is a dot's column and row.
pub(super) fn paint(
    buffer: &mut Buffer,
    view: &View,
    dots: &[Dot],
    shading: Shading,
    cursor: Option<[i64; 2]>,
    looks: Looks,
) {
    let (size, style, (across, down, columns)) = (view.dots(), view.style(), view.style().glyph());
    for (column, row) in (0..size.height / down)
        .flat_map(|row| (0..size.width / across).map(move |column| (column, row)))
    {
        let mut own = [Dot::Empty; 8];
        (0..across * down).for_each(|n| {
            own[n] = dots[(row * down + n / across) * size.width + column * across + n % across]
        });
        // A character has one colour: that of its live cells, if it has any.
        let is_live = |dot: &Dot| matches!((dot, shading), (Dot::Shade(1), Shading::States(_)));
        let top = own
            .into_iter()
            .max_by_key(|dot| (*dot == Dot::Ghost, is_live(dot), *dot))
            .unwrap_or_default();
        let is_set = |n: usize| own[n] != Dot::Empty && (own[n] != Dot::Edge || top == Dot::Edge);
        let (mut foreground, mut background) = (top.colour(shading), Color::Reset);
        let glyph = match (style, top) {
            (Style::Double | Style::Single, Dot::Empty) => looks.glyphs[0],
            (Style::Double | Style::Single, Dot::Edge) => looks.pick('·', '.'),
            (Style::Double | Style::Single, Dot::Shade(2..))
                if !looks.has_colour && matches!(shading, Shading::States(_)) =>
            {
                '+'
            }
            (Style::Double, _) if looks.glyphs[1] == 'O' => looks.pick('█', '#'),
            (Style::Double | Style::Single, _) => looks.glyphs[1],
            (Style::HalfBlocks, _)
                if is_set(0)
                    && is_set(1)
                    && own[0] != own[1]
                    && looks.has_colour
                    && looks.has_unicode =>
            {
                background = own[usize::from(own[0] == top)].colour(shading);
                if own[0] == top { '▀' } else { '▄' }
            }
            (Style::HalfBlocks, _) => looks.pick([' ', '▀', '▄', '█'], [' ', '\'', '.', ':'])
                [usize::from(is_set(0)) + 2 * usize::from(is_set(1))],
            (Style::Braille, Dot::Empty) => ' ',
            (Style::Braille, _) => {
                let bits: u32 = (0..8)
                    .filter(|&n| is_set(n))
                    .map(|n| 1 << BRAILLE_BITS[n])
                    .sum();
                looks.pick(
                    char::from_u32(0x2800 + bits).unwrap_or('?'),
                    ASCII_RAMP[bits.count_ones() as usize],
                )
            }
        };
        foreground = looks.colour(foreground);
        let is_cursor = cursor.is_some_and(|[x, y]| {
            [x.div_euclid(across as i64), y.div_euclid(down as i64)] == [column as i64, row as i64]
        });
        for x in column * columns..(column + 1) * columns {
            let cell = buffer[(view.area.x + x as u16, view.area.y + row as u16)]
                .set_char(glyph)
                .set_fg(foreground)
                .set_bg(background);
            if is_cursor {
                // A full block would vanish in reverse.
                cell.modifier = Modifier::REVERSED;
                cell.set_char(if glyph == '█' { '▒' } else { glyph });
            }
        }
    }
}
