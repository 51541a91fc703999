//! Catagolue's names for still lifes, oscillators and ships, such as `xq4_153`, which spell out their cells.

use super::text::Text;
use super::{Anchor, PatternFile};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::pattern::Pattern;
use crate::store::{Canvas, Tiles, bits};

const STRIP_ROWS: i64 = 5;

pub(crate) fn recognises(start: &[u8]) -> bool {
    let [b'x', b's' | b'p' | b'q', rest @ ..] = start else {
        return false;
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && rest.get(digits) == Some(&b'_')
}

pub(super) fn read(text: &mut Text, budget: Budget) -> Result<PatternFile> {
    let (start, line) = (text.position(), text.rest_of_line()?);
    let (prefix, strips) = line.trim_end().split_once('_').unwrap_or_default();
    let (mut tiles, mut at) = (Tiles::default(), Point::default());
    let mut letters = strips.char_indices().map(|(index, letter)| {
        let value = letter.to_digit(36).filter(|_| !letter.is_ascii_uppercase());
        let position = start.within(&line, &strips[index..]);
        value.ok_or_else(|| {
            position.error(format_args!(
                "expected 0-9 or a-z in the apgcode, found '{letter}'"
            ))
        })
    });
    let cut_off = || {
        Err(start
            .further(line.trim_end().len())
            .error("expected more of the apgcode, found its end"))
    };
    while let Some(value) = letters.next().or_else(|| strips.is_empty().then(cut_off)) {
        match char::from_digit(value?, 36).unwrap_or_default() {
            'w' => at.x += 2,
            'x' => at.x += 3,
            'y' => at.x += 4 + i64::from(letters.next().unwrap_or_else(cut_off)?),
            'z' => at = Point::new(0, at.y + STRIP_ROWS),
            column => {
                tiles.reserve(2, budget)?;
                let rows = bits::ones(column.to_digit(32).unwrap_or(0).into());
                rows.for_each(|row| tiles.set_word(Point::new(at.x, at.y + row as i64), 1));
                at.x += 1;
            }
        }
    }
    let population = tiles.population();
    if prefix
        .strip_prefix("xs")
        .is_some_and(|declared| declared.parse() != Ok(population))
    {
        return Err(start.error(format_args!(
            "the apgcode has {population} cells, so it should start with xs{population}_"
        )));
    }
    text.skip_whitespace()?;
    if text.peek()?.is_some() {
        return Err(text.expected("only one apgcode"));
    }
    Ok(PatternFile::new(Pattern::from(tiles), Anchor::TopLeft))
}
