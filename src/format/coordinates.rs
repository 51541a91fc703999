//! Life 1.06, and any other list that has the `x`, `y` and perhaps `z` of one live cell on each
//! line. The reader also takes lists from spreadsheets, with their titles and column names.

use std::io::Write;

use super::draft::Draft;
use super::notes::split_tag;
use super::numbers::{parse_coordinate, split_fields, starts_like_a_number};
use super::position::{Located, Position};
use super::preamble::Preamble;
use super::text::Text;
use super::{PatternFile, Snapshot};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{BigPoint, Point};
use crate::pattern::{Pattern, PatternBuilder};
use crate::store::bits;

pub(super) const HEADER: &str = "#Life 1.06";

/// A spreadsheet may put a title and column names before the numbers. A file with more lines of
/// text than this is taken to be no pattern at all. The number is an estimate.
const MAX_TITLE_LINES: usize = 8;

/// Text that is copied from Markdown may have this line before and after it.
const CODE_FENCE: &str = "```";

const GRID_ADVICE: &str =
    "a grid of 0 and 1 needs a first line such as P1 3 3, with its width and height";

/// Every file that is in no other format ends up in this reader, so its error lists them all.
const EXPECTED_A_PATTERN: &str = "expected a pattern (RLE, macrocell, plaintext, Life 1.05, \
                                  MCell, PBM, PNG, an apgcode, or x y pairs)";

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let has_header = preamble.has_line_starting(HEADER);
    let mut reader = Reader {
        draft: Draft::default(),
        cells: PatternBuilder::new(budget),
        columns: None,
        titles: Vec::new(),
        has_header,
        may_be_grid: !has_header,
    };
    for line in &preamble.lines {
        reader.parse_comment(line)?;
    }
    while reader.titles.len() <= MAX_TITLE_LINES && text.peek()?.is_some() {
        let line = text.read_line()?;
        text.skip_whitespace()?;
        reader.parse_line(&line)?;
        text.set_cell_bytes(reader.cells.bytes());
    }
    reader.finish()
}

struct Reader {
    draft: Draft,
    cells: PatternBuilder,
    /// This is set by a row of column names, or else by the first row of numbers.
    columns: Option<Columns>,
    /// The first field of each line of text that came before the numbers.
    titles: Vec<Located>,
    has_header: bool,
    /// Whether the file could be a grid of zeros and ones that was not meant as coordinates.
    may_be_grid: bool,
}

impl Reader {
    fn has_cells(&self) -> bool {
        self.cells.bytes() > 0
    }

    fn parse_comment(&mut self, line: &Located) -> Result<()> {
        if line.text.trim_end().eq_ignore_ascii_case(HEADER) {
            return Ok(());
        }
        match split_tag(&line.text) {
            Some(('R', rule)) if self.has_header => self.draft.set_rule(rule, line.position),
            _ => self.draft.file.notes.add_tagged(&line.text),
        }
    }

    fn parse_line(&mut self, line: &Located) -> Result<()> {
        let before_comment = line.text.split('#').next().unwrap_or_default();
        let Some(first_field) = split_fields(before_comment).next() else {
            return Ok(());
        };
        if first_field.starts_with(CODE_FENCE) {
            return Ok(());
        }
        if !self.has_cells() && self.columns.is_none() && !starts_like_a_number(first_field) {
            self.parse_title(before_comment, line.position);
            self.titles.push(Located {
                position: line.position,
                text: first_field.to_owned(),
            });
            return Ok(());
        }
        self.parse_cell(before_comment, line.position)
    }

    fn parse_title(&mut self, line: &str, position: Position) {
        self.columns = Columns::from_names(line);
        if self.columns.is_some() {
            self.may_be_grid = false;
        }
        // A title that ends in a number may really be a cell with a damaged first coordinate.
        if split_fields(line).last().is_some_and(starts_like_a_number) {
            let title = quoted(line.trim());
            let warning = format!("{position}: {title} is passed over as a title");
            self.draft.file.warnings.push(warning);
        }
    }

    fn parse_cell(&mut self, line: &str, position: Position) -> Result<()> {
        let columns = *self
            .columns
            .get_or_insert_with(|| Columns::from_numbers(line));
        if self.may_be_grid {
            let mut digits = split_fields(line).flat_map(str::bytes);
            self.may_be_grid = digits.all(|digit| matches!(digit, b'0' | b'1'));
        }
        match columns.parse_point(line, position) {
            Ok(cell) => self.cells.live_cells(cell, 1),
            Err(error) if self.may_be_grid => Err(error.with_advice(GRID_ADVICE)),
            Err(error) => Err(error),
        }
    }

    fn finish(mut self) -> Result<PatternFile> {
        let may_be_empty = self.has_header && self.titles.is_empty();
        if !self.has_cells() && !may_be_empty {
            return Err(not_a_pattern(self.titles.first()));
        }
        let mut pattern = Pattern::from(self.cells);
        if self.columns.is_some_and(|columns| columns.has_z) {
            if self.may_be_grid {
                self.draft.file.warnings.push(format!(
                    "each line is read as the x, y and z of a cell; {GRID_ADVICE}"
                ));
            }
            // The pattern has three dimensions even if all its cells are in layer 0.
            pattern = pattern.shifted_in_z(0).unwrap_or(pattern);
        }
        Ok(self.draft.finish(pattern))
    }
}

fn not_a_pattern(first_title: Option<&Located>) -> Error {
    let Some(Located { position, text }) = first_title else {
        return Error::malformed(format!("{EXPECTED_A_PATTERN}, found only comments"));
    };
    let looks_like_a_row =
        text.starts_with(['.', '-', '_']) || text.chars().all(|c| "Xx.".contains(c));
    if looks_like_a_row {
        position.error(format_args!(
            "{EXPECTED_A_PATTERN}; a row of plaintext has only . (dead) and O (alive)"
        ))
    } else {
        position.error(format_args!("{EXPECTED_A_PATTERN}, found {}", quoted(text)))
    }
}

/// What the numbers on each line mean.
#[derive(Clone, Copy)]
struct Columns {
    is_y_first: bool,
    has_z: bool,
    /// Whether other columns follow the coordinates, and are to be ignored.
    ignores_rest: bool,
}

impl Columns {
    /// Parses a row of column names, such as `x,y` or `Row,Column,Note`.
    fn from_names(line: &str) -> Option<Self> {
        let names: Vec<String> = split_fields(line).map(str::to_ascii_lowercase).collect();
        let [first, second, rest @ ..] = &names[..] else {
            return None;
        };
        let is_y_first = match (first.as_str(), second.as_str()) {
            ("x" | "column" | "col", "y" | "row") => false,
            ("y" | "row", "x" | "column" | "col") => true,
            _ => return None,
        };
        let has_z = rest.first().is_some_and(|name| name == "z");
        // A column of states must not be ignored, because some of the cells may be dead.
        let ignores_rest = rest
            .get(usize::from(has_z))
            .is_some_and(|name| !matches!(name.as_str(), "state" | "alive" | "value"));
        Some(Self {
            is_y_first,
            has_z,
            ignores_rest,
        })
    }

    /// Infers the columns from the first row of numbers.
    fn from_numbers(line: &str) -> Self {
        Self {
            is_y_first: false,
            has_z: split_fields(line).count() == 3,
            ignores_rest: false,
        }
    }

    fn parse_point(self, line: &str, start: Position) -> Result<Point> {
        let mut fields = split_fields(line);
        let mut next_number = |wanted: &str| {
            let Some(field) = fields.next() else {
                let end = start.right_by(line.len());
                return Err(end.error(format_args!("expected {wanted}, found the end of the line")));
            };
            parse_coordinate(field).map_err(|error| start.of_part(line, field).error(error))
        };
        let first = next_number("x")?;
        let second = next_number("y after x")?;
        let mut point = if self.is_y_first {
            Point::new(second, first)
        } else {
            Point::new(first, second)
        };
        if self.has_z {
            point.z = next_number("z after y")?;
        }

        if !self.ignores_rest
            && let Some(extra) = fields.next()
        {
            let names = if self.has_z { "x, y and z" } else { "x and y" };
            return Err(start.of_part(line, extra).error(format_args!(
                "expected only {names}, found also {}",
                quoted(extra)
            )));
        }
        Ok(point)
    }
}

pub(super) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    writeln!(sink, "{HEADER}")?;
    let is_3d = snapshot.rule.is_3d();
    let mut x_buffer = itoa::Buffer::new();
    let mut y_buffer = itoa::Buffer::new();
    let mut z_buffer = itoa::Buffer::new();
    let origin = BigPoint::default();
    snapshot.pattern.try_for_each_word(&origin, |start, word| {
        // The cells of a word share their y and z, so those are formatted only once.
        let y = y_buffer.format(start.y);
        let z = if is_3d { z_buffer.format(start.z) } else { "" };
        for bit in bits::ones(word) {
            sink.write_all(x_buffer.format(start.x + bit as i64).as_bytes())?;
            sink.write_all(b" ")?;
            sink.write_all(y.as_bytes())?;
            if is_3d {
                sink.write_all(b" ")?;
                sink.write_all(z.as_bytes())?;
            }
            sink.write_all(b"\n")?;
        }
        Ok(())
    })
}
