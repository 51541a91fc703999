//! Life 1.06, and any other list with the `x` and `y` of one live cell on each line.

use std::io::Write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Document, Placement};
use crate::count::Count;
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

/// A whole number, also as spreadsheets and typesetters spell one: `+2`, `2.0`, `2.5E+01`, `−2`.
pub(crate) fn parse_coordinate(field: &str) -> Result<i64> {
    field.parse().or_else(|_| {
        let plain = field.replace('−', "-");
        let (sign, digits) = plain.strip_prefix('-').map_or((1, plain.trim_start_matches('+')), |digits| (-1, digits));
        let whole = digits.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        let count = whole.map_or(digits, |(whole, _)| whole).parse::<Count>();
        let count = count.map_err(|_| Error::invalid(format!("expected a whole number, found {}", quoted(field))))?;
        let number = count.to_u64().and_then(|size| i64::try_from(sign * i128::from(size)).ok());
        number.ok_or_else(|| Error::invalid(format!("the coordinate {} does not fit 64 bits", quoted(field))))
    })
}

/// What a row of column names says of the rows below it.
#[derive(Clone, Copy)]
struct Columns {
    y_first: bool,
    /// Whether it names further columns, which hold no coordinate.
    has_more: bool,
}

impl Columns {
    fn of(line: &str) -> Option<Self> {
        let names = Vec::from_iter(fields(line).map(str::to_ascii_lowercase));
        let axis =
            |name: &str| ["x", "y", "column", "row", "col"].iter().position(|known| *known == name).map(|n| n % 2);
        let [first, second, more @ ..] = &names[..] else { return None };
        let has_more = more.first().is_some_and(|name| !["z", "state", "alive", "value"].contains(&&**name));
        (axis(first)? != axis(second)?).then_some(Self { y_first: axis(first) == Some(1), has_more })
    }
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<Document> {
    let mut document = Document::new(Pattern::default(), Placement::Loose);
    for (position, line) in preamble.lines.iter().filter(|(_, line)| !line.trim_end().eq_ignore_ascii_case(HEADER)) {
        match tagged(line) {
            Some(('R', rule)) if preamble.declares_life_106() => document.set_rule(rule, *position)?,
            _ => document.notes.add_tagged(line)?,
        }
    }
    let (mut tiles, mut columns, mut titles) = (Tiles::default(), None::<Columns>, Vec::new());
    while text.peek()?.is_some() {
        let position = text.position();
        let line = text.rest_of_line()?;
        text.skip_whitespace()?;
        let data = line.split('#').next().unwrap_or_default();
        let Some(first) = fields(data).next().filter(|first| !first.starts_with("```")) else { continue };
        if tiles.bytes() == 0 && columns.is_none() && !starts_like_a_number(first) {
            columns = Columns::of(data);
            if fields(data).last().is_some_and(starts_like_a_number) {
                document.warnings.push(format!("{position}: {} is passed over as a title", quoted(data.trim())));
            }
            titles.push((position, first.to_owned()));
            if titles.len() > MOST_TITLE_LINES {
                break;
            }
            continue;
        }
        let Columns { y_first, has_more } = columns.unwrap_or(Columns { y_first: false, has_more: false });
        let [a, b] = pair(data, position, has_more)?;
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
    field.trim_start_matches(['+', '-', '−']).starts_with(char::is_numeric)
}

fn pair(line: &str, start: Position, has_more: bool) -> Result<[i64; 2]> {
    let position = |field: &str| start.within(line, field);
    let mut fields = fields(line);
    let mut next = || match fields.next() {
        Some(field) => parse_coordinate(field).map_err(|error| position(field).error(error)),
        None => Err(start.further(line.len()).error("expected y after x, found the end of the line")),
    };
    let pair = [next()?, next()?];
    match fields.next().filter(|_| !has_more) {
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
