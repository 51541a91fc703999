//! Life 1.06, and any other list with the `x`, `y` and perhaps `z` of one live cell on each line.

use std::io::Write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Anchor, PatternFile, Snapshot};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{BigPoint, Coordinate, Point};
use crate::pattern::{Pattern, PatternBuilder};
use crate::store::bits;

const HEADER: &str = "#Life 1.06";

/// A spreadsheet may put a title and column names before the numbers, but not pages of text.
const MAX_TITLE_LINES: usize = 8;

const AS_GRID: &str =
    "a grid of 0 and 1 needs a first line such as P1 3 3, with its width and height";

impl Coordinate {
    /// Reads whole numbers as people type or paste them, with spaces, commas, brackets or the like
    /// between them.
    ///
    /// ```
    /// assert_eq!(lifewarp::Coordinate::parse_list("(1, -2); 3.0 4e1")?, [1, -2, 3, 40]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a piece of the text is not a whole number that fits 64 bits.
    pub fn parse_list(text: &str) -> Result<Vec<i64>, Error> {
        fields(text).map(parse_coordinate).collect()
    }
}

/// The pieces of a line, between any of the marks that people put around numbers.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|()[]\"'".contains(c))
        .filter(|field| !field.is_empty())
}

/// A whole number, also as spreadsheets and typesetters spell one: `+2`, `2.0`, `2.5E+01`, `−2`.
pub(crate) fn parse_coordinate(field: &str) -> Result<i64> {
    field.parse().or_else(|_| {
        let plain = field.replace('−', "-");
        let (sign, digits) = plain
            .strip_prefix('-')
            .map_or((1, plain.trim_start_matches('+')), |digits| (-1, digits));
        let whole = digits
            .split_once('.')
            .filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        let count = whole.map_or(digits, |(whole, _)| whole).parse::<Count>();
        let count = count.map_err(|_| {
            Error::invalid(format!("expected a whole number, found {}", quoted(field)))
        })?;
        let number = count
            .to_u64()
            .and_then(|size| i64::try_from(sign * i128::from(size)).ok());
        number.ok_or_else(|| {
            Error::invalid(format!(
                "the coordinate {} does not fit 64 bits",
                quoted(field)
            ))
        })
    })
}

/// What a row of column names says of the rows below it.
#[derive(Clone, Copy)]
struct Columns {
    y_first: bool,
    has_z: bool,
    /// Whether it names further columns, which hold no coordinate.
    has_more: bool,
}

impl Columns {
    fn of(line: &str) -> Option<Self> {
        let names = Vec::from_iter(fields(line).map(str::to_ascii_lowercase));
        let axis = |name: &str| {
            ["x", "y", "column", "row", "col"]
                .iter()
                .position(|known| *known == name)
                .map(|n| n % 2)
        };
        let [first, second, more @ ..] = &names[..] else {
            return None;
        };
        let has_z = more.first().is_some_and(|name| name == "z");
        let has_more = more
            .get(usize::from(has_z))
            .is_some_and(|name| !["state", "alive", "value"].contains(&&**name));
        (axis(first)? != axis(second)?).then_some(Self {
            y_first: axis(first) == Some(1),
            has_z,
            has_more,
        })
    }
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    for (position, line) in preamble
        .lines
        .iter()
        .filter(|(_, line)| !line.trim_end().eq_ignore_ascii_case(HEADER))
    {
        match tagged(line) {
            Some(('R', rule)) if preamble.declares_life_106() => file.set_rule(rule, *position)?,
            _ => file.notes.add_tagged(line)?,
        }
    }
    let (mut cells, mut columns, mut titles) =
        (PatternBuilder::new(budget), None::<Columns>, Vec::new());
    let mut may_be_grid = !preamble.declares_life_106();
    while text.peek()?.is_some() {
        let position = text.position();
        let line = text.rest_of_line()?;
        text.skip_whitespace()?;
        let data = line.split('#').next().unwrap_or_default();
        let Some(first) = fields(data)
            .next()
            .filter(|first| !first.starts_with("```"))
        else {
            continue;
        };
        if cells.bytes() == 0 && columns.is_none() && !starts_like_a_number(first) {
            columns = Columns::of(data);
            may_be_grid &= columns.is_none();
            if fields(data).last().is_some_and(starts_like_a_number) {
                file.warnings.push(format!(
                    "{position}: {} is passed over as a title",
                    quoted(data.trim())
                ));
            }
            titles.push((position, first.to_owned()));
            if titles.len() > MAX_TITLE_LINES {
                break;
            }
            continue;
        }
        let columns = *columns.get_or_insert_with(|| Columns {
            y_first: false,
            has_z: fields(data).count() == 3,
            has_more: false,
        });
        may_be_grid = may_be_grid
            && fields(data)
                .flat_map(str::bytes)
                .all(|digit| b"01".contains(&digit));
        let at = point(data, position, columns).map_err(|error| {
            if may_be_grid {
                error.with_advice(AS_GRID)
            } else {
                error
            }
        })?;
        cells.live_cells(at, 1)?;
        text.allow_for(cells.bytes());
    }
    if cells.bytes() == 0 && !(preamble.declares_life_106() && titles.is_empty()) {
        let expected = "expected a pattern (RLE, macrocell, plaintext, Life 1.05, MCell, PBM, PNG, an apgcode, or x y pairs)";
        return Err(match titles.first() {
            Some((position, found))
                if found.starts_with(['.', '-', '_'])
                    || found.chars().all(|c| "Xx.".contains(c)) =>
            {
                position.error(format_args!(
                    "{expected}; a row of plaintext has only . (dead) and O (alive)"
                ))
            }
            Some((position, found)) => {
                position.error(format_args!("{expected}, found {}", quoted(found)))
            }
            None => Error::malformed(format!("{expected}, found only comments")),
        });
    }
    if may_be_grid && columns.is_some_and(|columns| columns.has_z) {
        file.warnings.push(format!(
            "each line is read as the x, y and z of a cell; {AS_GRID}"
        ));
    }
    let pattern = Pattern::from(cells);
    let spatial = columns
        .filter(|columns| columns.has_z)
        .and_then(|_| pattern.raised(0));
    Ok(PatternFile {
        pattern: spatial.unwrap_or(pattern),
        ..file
    })
}

fn starts_like_a_number(field: &str) -> bool {
    field
        .trim_start_matches(['+', '-', '−'])
        .starts_with(char::is_numeric)
}

fn point(
    line: &str,
    start: Position,
    Columns {
        y_first,
        has_z,
        has_more,
    }: Columns,
) -> Result<Point> {
    let position = |field: &str| start.within(line, field);
    let mut fields = fields(line);
    let mut next = |wanted: &str| match fields.next() {
        Some(field) => parse_coordinate(field).map_err(|error| position(field).error(error)),
        None => Err(start
            .further(line.len())
            .error(format_args!("expected {wanted}, found the end of the line"))),
    };
    let (a, b, z) = (
        next("x")?,
        next("y after x")?,
        if has_z { next("z after y")? } else { 0 },
    );
    let names = if has_z { "x, y and z" } else { "x and y" };
    match fields.next().filter(|_| !has_more) {
        Some(extra) => Err(position(extra).error(format_args!(
            "expected only {names}, found also {}",
            quoted(extra)
        ))),
        None => Ok(if y_first {
            Point::new(b, a)
        } else {
            Point::new(a, b)
        }
        .with_z(z)),
    }
}

pub(super) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    writeln!(sink, "{HEADER}")?;
    let (mut x_text, mut y_text, mut z_text) = (
        itoa::Buffer::new(),
        itoa::Buffer::new(),
        itoa::Buffer::new(),
    );
    let is_3d = snapshot.rule.is_3d();
    snapshot
        .pattern
        .try_for_each_word(&BigPoint::default(), |at, word| {
            let (y, [gap, z]) = (
                y_text.format(at.y),
                if is_3d {
                    [" ", z_text.format(at.z)]
                } else {
                    [""; 2]
                },
            );
            for bit in bits::ones(word) {
                let x = x_text.format(at.x + bit as i64);
                [x, " ", y, gap, z, "\n"]
                    .iter()
                    .try_for_each(|part| sink.write_all(part.as_bytes()))?;
            }
            Ok(())
        })
}
