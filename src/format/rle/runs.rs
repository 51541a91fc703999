//! Reading runs of cells, as in `24bo$22bobo`.

use std::ops::RangeInclusive;

use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::MAX_SIDE;
use crate::base::geometry::Point;
use crate::format::PatternFile;
use crate::format::text::Text;
use crate::pattern::{Pattern, PatternBuilder};

/// What a byte does in the fast loop, in fields that spare it a branch between digits and cells.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Action {
    /// The count so far is multiplied by this, and the digit is added: 10 for a digit, 0 for a cell.
    base: u8,
    digit: u8,
    /// -1 for a live cell.
    alive: i8,
    /// -1 for a cell, 0 for a digit, and 1 for anything else.
    kind: i8,
}

static ACTIONS: [Action; 256] = {
    let mut actions = [Action {
        base: 0,
        digit: 0,
        alive: 0,
        kind: 1,
    }; 256];
    let mut byte = 0;
    while byte < 256 {
        match byte as u8 {
            digit @ b'0'..=b'9' => {
                actions[byte] = Action {
                    base: 10,
                    digit: digit - b'0',
                    alive: 0,
                    kind: 0,
                }
            }
            b'b' | b'.' => {
                actions[byte] = Action {
                    base: 0,
                    digit: 0,
                    alive: 0,
                    kind: -1,
                }
            }
            b'o' | b'A' => {
                actions[byte] = Action {
                    base: 0,
                    digit: 0,
                    alive: -1,
                    kind: -1,
                }
            }
            _ => {}
        }
        byte += 1;
    }
    actions
};

/// Counts below this are run in the fast loop.
const SHORT_RUN: u64 = 64;

/// Beyond this column, the fast loop's sums could overflow.
const FAR: i64 = i64::MAX - (1 << 32);

pub(in crate::format) struct Runs {
    cells: PatternBuilder,
    /// The letters that start the states from 25 up.
    prefixes: RangeInclusive<u8>,
    /// Whether `/` starts the next layer.
    has_layers: bool,
    /// The next cell.
    at: Point,
    /// The live cells before it in its word, which are not yet painted.
    word: u64,
    /// The count that is being read, or 0.
    count: u64,
}

impl Runs {
    pub(in crate::format) fn new(
        prefixes: RangeInclusive<u8>,
        has_layers: bool,
        budget: Budget,
    ) -> Self {
        Self {
            cells: PatternBuilder::new(budget),
            prefixes,
            has_layers,
            at: Point::default(),
            word: 0,
            count: 0,
        }
    }

    /// The rows that have been begun.
    pub(super) fn rows(&self) -> u64 {
        self.at.y as u64 + u64::from(self.at.x > 0)
    }

    pub(super) fn layers(&self) -> u64 {
        self.at.z as u64 + 1
    }

    /// Reads through the end of the line, a `!` or a `#`, and returns that byte, or `None` at the file's end.
    pub(in crate::format) fn read_line(
        &mut self,
        text: &mut Text,
        file: &mut PatternFile,
    ) -> Result<Option<u8>> {
        // The fast loop would take one of MCell's prefixes for a dead cell.
        let takes_letters = !self.prefixes.contains(&b'b');
        loop {
            if takes_letters && self.at.x < FAR {
                let used = self.read_quickly(text.unread()?)?;
                text.skip(used);
                text.allow_for(self.cells.bytes());
            }
            let (position, Some(byte)) = (text.position(), text.peek()?) else {
                return Ok(None);
            };
            let state = match byte {
                b'\n' | b'!' | b'#' => return text.bump().map(|()| Some(byte)),
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .checked_mul(10)
                        .and_then(|count| count.checked_add((byte - b'0').into()));
                    self.count = count.ok_or_else(|| {
                        Error::limit("the count does not fit 64 bits").at(position)
                    })?;
                    text.skip(1);
                    continue;
                }
                b'$' => None,
                b'/' if self.has_layers => None,
                _ if text.skip_blanks()? > 0 => continue,
                _ => Some(read_state(text, &self.prefixes, file.is_two_state())?),
            };
            text.skip(1);
            let count = std::mem::take(&mut self.count).max(1);
            match state {
                Some(state) => self.run(count, file.state(state, position)?),
                None => self.end_rows(count, byte == b'/'),
            }
            .map_err(|error| error.at(position))?;
            text.allow_for(self.cells.bytes());
        }
    }

    /// Takes short runs of plain cells from the start of `bytes`, and returns how many bytes.
    #[inline]
    fn read_quickly(&mut self, bytes: &[u8]) -> Result<usize> {
        let (mut count, mut word, mut offset) = (self.count, self.word, self.at.x as u64 % 64);
        let mut used = 0;
        self.at.x &= !63;
        while let Some(action) = bytes.get(used).map(|&byte| ACTIONS[usize::from(byte)]) {
            if action.kind > 0 || count >= SHORT_RUN {
                break;
            }
            let length = count.max(1) & action.kind as u64;
            let run = !(!0 << length) & action.alive as u64;
            count = count * u64::from(action.base) + u64::from(action.digit);
            word |= run << offset;
            offset += length;
            if offset >= 64 {
                self.word = word;
                self.flush()?;
                offset -= 64;
                (self.at.x, word) = (self.at.x + 64, run >> (length - offset));
            }
            used += 1;
        }
        (self.count, self.word, self.at.x) = (count, word, self.at.x + offset as i64);
        Ok(used)
    }

    #[inline]
    fn flush(&mut self) -> Result<()> {
        if self.word != 0 {
            self.cells.live_cells(
                Point {
                    x: self.at.x & !63,
                    ..self.at
                },
                std::mem::take(&mut self.word),
            )?;
        }
        Ok(())
    }

    fn run(&mut self, count: u64, state: u8) -> Result<()> {
        let end = self.at.x.checked_add_unsigned(count).ok_or_else(too_far)?;
        self.flush()?;
        if state != 0 {
            if count > MAX_SIDE {
                return Err(Error::limit(format!(
                    "a run of {count} live cells is above the limit of {MAX_SIDE}"
                )));
            }
            self.cells.run(self.at, count, state)?;
        }
        self.at.x = end;
        Ok(())
    }

    fn end_rows(&mut self, count: u64, are_layers: bool) -> Result<()> {
        self.flush()?;
        let further = |place: i64| place.checked_add_unsigned(count).ok_or_else(too_far);
        self.at = if are_layers {
            Point::default().with_z(further(self.at.z)?)
        } else {
            Point {
                x: 0,
                y: further(self.at.y)?,
                ..self.at
            }
        };
        Ok(())
    }

    pub(in crate::format) fn finish(mut self, text: &Text) -> Result<Pattern> {
        if self.count != 0 {
            return Err(text.position().error(format_args!(
                "expected cells after the count {}, found the end",
                self.count
            )));
        }
        self.flush()?;
        Ok(self.cells.into())
    }
}

fn too_far() -> Error {
    Error::limit("the pattern is 2^63 or more cells across, which only a macrocell file can hold")
}

/// Reads a cell's letters, and leaves the last of them unread.
fn read_state(text: &mut Text, prefixes: &RangeInclusive<u8>, is_two_state: bool) -> Result<u64> {
    Ok(match *text.ahead(2)? {
        // Old two-state files mark some live cells with these.
        [b'x' | b'y', ..] if is_two_state => 1,
        [prefix, letter @ b'A'..=b'X', ..] if prefixes.contains(&prefix) => {
            text.skip(1);
            24 * u64::from(prefix - prefixes.start() + 1) + u64::from(letter - b'A' + 1)
        }
        [b'b' | b'.', ..] => 0,
        [b'o', ..] => 1,
        [letter @ b'A'..=b'X', ..] => (letter - b'A' + 1).into(),
        _ => return Err(text.expected("a count, b (dead), o (alive), $ (next row) or ! (end)")),
    })
}
