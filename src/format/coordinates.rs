//! Life 1.06, and any other list with the `x` and `y` of one live cell on each line.

use std::io::Write;

use super::text::{MOST_LINE_BYTES, Position, Text};
use super::{Document, Placement};
use crate::error::{Error, Result, quoted};
use crate::geometry::Point;
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::store::{Tiles, bits};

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

pub(super) fn read(text: &mut Text, budget: Budget) -> Result<Document> {
    let mut tiles = Tiles::default();
    let (mut declared, mut y_first, mut titles) = (false, false, Vec::new());
    while text.peek()?.is_some() {
        let position = text.position();
        let line = text.rest_of_line()?;
        text.skip_whitespace()?;
        let data = line.split('#').next().unwrap_or_default();
        let Some(first) = fields(data).next() else {
            declared |= line.trim_end().eq_ignore_ascii_case(HEADER);
            continue;
        };
        if tiles.bytes() == 0 && !starts_like_a_number(first) {
            y_first = ["y", "row"].iter().any(|name| first.eq_ignore_ascii_case(name));
            titles.push((position, first.to_owned()));
            if titles.len() > MOST_TITLE_LINES {
                break;
            }
            continue;
        }
        let [a, b] = pair(data, position)?;
        tiles.set_word(if y_first { Point::new(b, a) } else { Point::new(a, b) }, 1);
        budget.check(tiles.bytes(), "the list of cells")?;
    }
    if tiles.bytes() == 0 && !(declared && titles.is_empty()) {
        let expected = "expected a PBM image or the x and y of a cell on each line";
        return Err(match titles.first() {
            Some((position, found)) => position.error(format_args!("{expected}, found {}", quoted(found))),
            None => Error::malformed(format!("{expected}, found only comments")),
        });
    }
    Ok(Document::new(tiles.into(), Placement::Loose))
}

fn starts_like_a_number(field: &str) -> bool {
    field.trim_start_matches(['+', '-', '−']).starts_with(|c: char| c.is_ascii_digit())
}

fn pair(line: &str, start: Position) -> Result<[i64; 2]> {
    if line.len() >= MOST_LINE_BYTES {
        return Err(start.error(format_args!("expected x and y, found a line of over {MOST_LINE_BYTES} bytes")));
    }
    let position = |field: &str| start.further(field.as_ptr().addr() - line.as_ptr().addr());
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
    let too_far = || Error::limit("Life 1.06 is for coordinates that fit 64 bits");
    let origin = [&pattern.origin().x, &pattern.origin().y].map(|start| i128::try_from(start).ok());
    let coordinate = |axis: usize, within: i64| i64::try_from(origin[axis]?.checked_add(within.into())?).ok();
    let (mut x_text, mut y_text) = (itoa::Buffer::new(), itoa::Buffer::new());
    pattern.try_for_each_word(|at, word| {
        let y = y_text.format(coordinate(1, at.y).ok_or_else(too_far)?);
        for bit in bits::ones(word) {
            let x = x_text.format(coordinate(0, at.x + bit as i64).ok_or_else(too_far)?);
            [x, " ", y, "\n"].iter().try_for_each(|part| sink.write_all(part.as_bytes()))?;
        }
        Ok(())
    })
}
