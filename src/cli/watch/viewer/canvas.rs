//! Painting a frame's dots as characters.

use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use super::appearance::Appearance;
use crate::Size;
use crate::cli::watch::glyphs::Glyphs;
use crate::render::Theme;
use crate::session::{Dot, Frame, ZoomLevel};

/// The most dots that one character shows.
const MAX_BLOCK_DOTS: usize = 8;

/// The braille character with no dots. Each dot adds one bit to it.
const BLANK_BRAILLE: u32 = 0x2800;

/// The bit for each dot of a braille character, in reading order.
const BRAILLE_BITS: [u32; MAX_BLOCK_DOTS] = [0, 3, 1, 4, 2, 5, 6, 7];

/// Without Unicode, these stand for braille characters with 0 to 8 dots.
const ASCII_RAMP: [char; MAX_BLOCK_DOTS + 1] = [' ', '.', ':', '+', 'o', '*', 'O', '#', '@'];

/// Higher densities are nearly white in the dark theme, and would vanish on a light terminal.
const MAX_DENSITY_SHADE: u8 = 160;

/// A way to draw dots with characters. All but `Single` make the dots look square.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Two characters for each dot.
    Double,
    /// One character for each dot.
    Single,
    HalfBlocks,
    Braille,
}

impl Style {
    const fn zoom_level(self) -> ZoomLevel {
        let (dots, units) = match self {
            Self::Double => (Size::new(1, 1), Size::new(2, 1)),
            Self::Single => (Size::new(1, 1), Size::new(1, 1)),
            Self::HalfBlocks => (Size::new(1, 2), Size::new(1, 1)),
            Self::Braille => (Size::new(2, 4), Size::new(1, 1)),
        };
        ZoomLevel { dots, units }
    }
}

/// The style of each zoom level, in the order of the declaration.
const STYLES: [Style; 4] = [
    Style::Double,
    Style::Single,
    Style::HalfBlocks,
    Style::Braille,
];

pub(super) const ZOOM_LEVELS: [ZoomLevel; 4] = [
    STYLES[0].zoom_level(),
    STYLES[1].zoom_level(),
    STYLES[2].zoom_level(),
    STYLES[3].zoom_level(),
];

/// The zoom level that looks like the classic animation.
pub(super) const CLASSIC_ZOOM_LEVEL: u32 = Style::Single as u32;

/// Paints a frame with its top left corner at `corner`. The frame must fit the buffer.
pub(super) fn paint(buffer: &mut Buffer, corner: Position, frame: &Frame, appearance: Appearance) {
    let painter = Painter {
        frame,
        style: STYLES[frame.zoom_level],
        appearance,
    };
    let ZoomLevel { dots, units } = painter.style.zoom_level();
    for row in 0..frame.size.height() / dots.height() {
        for column in 0..frame.size.width() / dots.width() {
            let symbol = painter.symbol(&Block::read(frame, dots, column, row));
            let is_cursor = frame.cursor.is_some_and(|cursor| {
                cursor.x().div_euclid(dots.width() as i64) == column as i64
                    && cursor.y().div_euclid(dots.height() as i64) == row as i64
            });
            for x in column * units.width()..(column + 1) * units.width() {
                let cell = &mut buffer[(corner.x + x as u16, corner.y + row as u16)];
                cell.set_char(symbol.glyph);
                cell.set_fg(symbol.foreground);
                cell.set_bg(symbol.background);
                if is_cursor {
                    cell.modifier = Modifier::REVERSED;
                    // A full block would vanish in reverse.
                    if symbol.glyph == '█' {
                        cell.set_char('▒');
                    }
                }
            }
        }
    }
}

/// The dots that one character shows.
struct Block {
    /// They are in reading order. Those that the style does not use are empty.
    dots: [Dot; MAX_BLOCK_DOTS],
    /// The dot that decides the character's colour.
    greatest: Dot,
}

impl Block {
    /// The block in this column and row, when a frame is cut into blocks of this size.
    fn read(frame: &Frame, size: Size, column: usize, row: usize) -> Self {
        let mut dots = [Dot::Empty; MAX_BLOCK_DOTS];
        for y in 0..size.height() {
            let start = (row * size.height() + y) * frame.size.width() + column * size.width();
            for x in 0..size.width() {
                dots[y * size.width() + x] = frame.dots[start + x];
            }
        }
        let greatest = dots.into_iter().max().unwrap_or(Dot::Empty);
        Self { dots, greatest }
    }

    /// Whether a dot is drawn. An edge that shares a character with cells is not, because it would
    /// take their colour and look like one of them.
    fn is_set(&self, index: usize) -> bool {
        match self.dots[index] {
            Dot::Empty => false,
            Dot::Edge => self.greatest == Dot::Edge,
            _ => true,
        }
    }
}

/// A character with its colours.
struct Symbol {
    glyph: char,
    foreground: Color,
    background: Color,
}

struct Painter<'a> {
    frame: &'a Frame,
    style: Style,
    appearance: Appearance,
}

impl Painter<'_> {
    fn symbol(&self, block: &Block) -> Symbol {
        let mut background = Color::Reset;
        let glyph = match self.style {
            Style::Double | Style::Single => self.whole_glyph(block.greatest),
            Style::HalfBlocks if self.has_two_colours(block) => {
                let [upper, lower, ..] = block.dots;
                background = self.colour(upper.min(lower));
                if upper > lower { '▀' } else { '▄' }
            }
            Style::HalfBlocks => self.half_block_glyph(block),
            Style::Braille => self.braille_glyph(block),
        };
        Symbol {
            glyph,
            foreground: self.appearance.colour(self.colour(block.greatest)),
            background,
        }
    }

    /// The character for a dot that shares it with no other.
    fn whole_glyph(&self, dot: Dot) -> char {
        let glyphs = self.appearance.glyphs;
        match dot {
            Dot::Empty => glyphs.dead,
            Dot::Edge => self.appearance.unicode_or('·', '.'),
            Dot::Dying(_) if !self.appearance.has_colour => '+',
            _ if self.style == Style::Double && glyphs.alive == Glyphs::DEFAULT.alive => {
                self.appearance.unicode_or('█', '#')
            }
            _ => glyphs.alive,
        }
    }

    /// Whether the two halves of a character are both drawn, and can differ in colour.
    fn has_two_colours(&self, block: &Block) -> bool {
        let differ = block.is_set(0) && block.is_set(1) && block.dots[0] != block.dots[1];
        differ && self.appearance.has_colour && self.appearance.has_unicode
    }

    fn half_block_glyph(&self, block: &Block) -> char {
        match (block.is_set(0), block.is_set(1)) {
            (false, false) => ' ',
            (true, false) => self.appearance.unicode_or('▀', '\''),
            (false, true) => self.appearance.unicode_or('▄', '.'),
            (true, true) => self.appearance.unicode_or('█', ':'),
        }
    }

    fn braille_glyph(&self, block: &Block) -> char {
        if block.greatest == Dot::Empty {
            return ' ';
        }
        let mut bits = 0;
        for (index, bit) in BRAILLE_BITS.into_iter().enumerate() {
            bits |= u32::from(block.is_set(index)) << bit;
        }
        let braille = char::from_u32(BLANK_BRAILLE + bits).unwrap_or('?');
        let ascii = ASCII_RAMP[bits.count_ones() as usize];
        self.appearance.unicode_or(braille, ascii)
    }

    fn colour(&self, dot: Dot) -> Color {
        let dot = match dot {
            // Live cells have the terminal's own colour, which suits any background.
            Dot::Empty | Dot::Live => return Color::Reset,
            Dot::Edge => return Color::DarkGray,
            Dot::Stamp => return Color::Magenta,
            Dot::Density(shade) => Dot::Density(shade.min(MAX_DENSITY_SHADE)),
            Dot::Dying(_) | Dot::Gradient(_) => dot,
        };
        let rgb = self.frame.colour(dot, Theme::Dark);
        rgb.map_or(Color::Reset, indexed_colour)
    }
}

/// A near colour in the 6x6x6 cube that a 256-colour terminal has from index 16. The cube's levels
/// are 0, and then 95 to 255 in steps of 40.
fn indexed_colour(rgb: [u8; 3]) -> Color {
    let [red, green, blue] = rgb.map(|level| (level.saturating_sub(35) / 40).min(5));
    Color::Indexed(16 + 36 * red + 6 * green + blue)
}
