//! Life 1.06, and any other list with the `x` and `y` of one live cell on each line.

use std::io::Write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Document, Placement};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Offset, Point};
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::store::{Canvas, Tiles, bits};

const HEADER: &str = "#Life 1.06";

/// A spreadsheet may put a title and column names before the numbers, but not pages of text.
const MOST_TITLE_LINES: usize = 8;

/// The pieces of a line, between any of the marks that people put around numbers.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|()[]\"'".contains(c)).filter(|field| !field.is_empty())
}

/// A whole number, also as spreadsheets and typesetters spell one: `+2`, `2.0`, `−2`.
pub(crate) fn parse_coordinate(field: &str) -> Result<i64> {
    field.parse().or_else(|_| {
        let whole = field.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        whole.map_or(field, |(whole, _)| whole).replace('−', "-").parse::<i64>().map_err(|error| {
            use std::num::IntErrorKind::{NegOverflow, PosOverflow};
            Error::invalid(match error.kind() {
                PosOverflow | NegOverflow => format!("the coordinate {} does not fit 64 bits", quoted(field)),
                _ => format!("expected a whole number, found {}", quoted(field)),
            })
        })
    })
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<Document> {
    let mut document = Document::new(Pattern::default(), Placement::Loose);
    for (position, line) in preamble.lines.iter().filter(|(_, line)| !line.trim_end().eq_ignore_ascii_case(HEADER)) {
        match tagged(line) {
            Some(('R', rule)) if preamble.declares_life_106() => document.set_rule(rule, *position)?,
            _ => document.notes.add_tagged(line)?,
        }
    }
    let (mut tiles, mut y_first, mut titles) = (Tiles::default(), false, Vec::new());
    while text.peek()?.is_some() {
        let position = text.position();
        let line = text.rest_of_line()?;
        text.skip_whitespace()?;
        let data = line.split('#').next().unwrap_or_default();
        let Some(first) = fields(data).next() else { continue };
        if tiles.bytes() == 0 && !starts_like_a_number(first) {
            y_first = ["y", "row"].iter().any(|name| first.eq_ignore_ascii_case(name));
            titles.push((position, first.to_owned()));
            if titles.len() > MOST_TITLE_LINES {
                break;
            }
            continue;
        }
        let [a, b] = pair(data, position)?;
        tiles.reserve(1, budget)?;
        tiles.set_word(if y_first { Point::new(b, a) } else { Point::new(a, b) }, 1);
        text.allow_for(tiles.bytes());
    }
    if tiles.bytes() == 0 && !(preamble.declares_life_106() && titles.is_empty()) {
        let expected =
            "expected a pattern (RLE, macrocell, plaintext, Life 1.05, MCell, PBM, an apgcode, or x y pairs)";
        return Err(match titles.first() {
            Some((position, found)) => position.error(format_args!("{expected}, found {}", quoted(found))),
            None => Error::malformed(format!("{expected}, found only comments")),
        });
    }
    Ok(Document { pattern: tiles.into(), ..document })
}

fn starts_like_a_number(field: &str) -> bool {
    field.trim_start_matches(['+', '-', '−']).starts_with(|c: char| c.is_ascii_digit())
}

fn pair(line: &str, start: Position) -> Result<[i64; 2]> {
    let position = |field: &str| start.within(line, field);
    let mut fields = fields(line);
    let mut next = || match fields.next() {
        Some(field) => parse_coordinate(field).map_err(|error| position(field).error(error)),
        None => Err(start.further(line.len()).error("expected y after x, found the end of the line")),
    };
    let pair = [next()?, next()?];
    match fields.next() {
        Some(extra) => Err(position(extra).error(format_args!("expected only x and y, found also {}", quoted(extra)))),
        None => Ok(pair),
    }
}

pub(super) fn write(pattern: &Pattern, sink: &mut impl Write) -> Result<()> {
    writeln!(sink, "{HEADER}")?;
    let (mut x_text, mut y_text) = (itoa::Buffer::new(), itoa::Buffer::new());
    pattern.try_for_each_word(&Offset::default(), |at, word| {
        let y = y_text.format(at.y);
        for bit in bits::ones(word) {
            let x = x_text.format(at.x + bit as i64);
            [x, " ", y, "\n"].iter().try_for_each(|part| sink.write_all(part.as_bytes()))?;
        }
        Ok(())
    })
}
