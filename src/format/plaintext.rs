//! Cells drawn as rows of `.` and `O`: plaintext (`.cells`), and Life 1.05, which places blocks of such rows.

use std::io::Write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Anchor, PatternFile, Snapshot, fields, parse_coordinate};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Canvas, Tiles, bits};

struct Picture {
    tiles: Tiles,
    budget: Budget,
    /// The start of the next row.
    at: Point,
    has_dots: bool,
}

impl Picture {
    fn new(y: i64, budget: Budget) -> Self {
        Self {
            tiles: Tiles::default(),
            budget,
            at: Point::new(0, y),
            has_dots: false,
        }
    }

    /// Reads a row up to the end of its line, which stays unread.
    fn read_row(&mut self, text: &mut Text) -> Result<()> {
        let too_far = |text: &Text| {
            Error::limit("the place of a cell does not fit 64 bits").at(text.position())
        };
        let mut x = self.at.x;
        loop {
            let (mut word, mut length) = (0, 0);
            for &byte in text
                .unread()?
                .iter()
                .take(64)
                .take_while(|byte| matches!(byte, b'.' | b'O' | b'o' | b'*'))
            {
                word |= u64::from(byte != b'.') << length;
                length += 1;
            }
            if length == 0 {
                break;
            }
            let end = x.checked_add(length as i64).ok_or_else(|| too_far(text))?;
            self.has_dots |= word != bits::low_mask(length);
            self.tiles.reserve(1, self.budget)?;
            self.tiles.set_word(Point::new(x, self.at.y), word);
            text.skip(length);
            text.allow_for(self.tiles.bytes());
            x = end;
        }
        self.at.y = self.at.y.checked_add(1).ok_or_else(|| too_far(text))?;
        let (end, blanks) = (text.position(), text.skip_blanks()?);
        match text.peek()? {
            None | Some(b'\n') => Ok(()),
            Some(_) if blanks > 0 => {
                Err(end.error("expected . (dead) or O (alive), found a blank within the row"))
            }
            Some(_) => Err(text.expected(". (dead) or O (alive)")),
        }
    }
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    preamble
        .lines
        .iter()
        .try_for_each(|(_, line)| take_comment(line, &mut file))?;
    let mut picture = Picture::new(preamble.blank_lines, budget);
    let (mut indent, mut uneven) = (preamble.indent, None);
    while let Some(byte) = text.peek()? {
        if matches!(byte, b'!' | b'#') {
            take_comment(&text.rest_of_line()?, &mut file)?;
        } else {
            uneven =
                uneven.or((byte != b'\n' && indent != preamble.indent).then(|| text.position()));
            picture.read_row(text)?;
        }
        text.end_line()?;
        indent = text.skip_blanks()?;
    }
    if let Some(position) = uneven.filter(|_| !picture.has_dots) {
        return Err(position.error(
            "blanks before this row may be dead cells or an indent; write dead cells as .",
        ));
    }
    Ok(PatternFile {
        pattern: picture.tiles.into(),
        ..file
    })
}

fn take_comment(line: &str, file: &mut PatternFile) -> Result<()> {
    match line.strip_prefix('!') {
        Some(text) => file.notes.add_labelled(text),
        None => file.notes.add_tagged(line),
    }
}

pub(super) fn read_life_105(
    text: &mut Text,
    preamble: Preamble,
    budget: Budget,
) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    let mut picture = Picture::new(0, budget);
    let mut take_line = |line: &str, position: Position, picture: &mut Picture| {
        match tagged(line) {
            Some(('P', place)) => {
                picture.at = parse_place(place).map_err(|error| position.error(error))?
            }
            Some(('R', rule)) => file.set_rule(rule, position)?,
            Some(('N', name)) if name.trim().is_empty() => file.rule = Some(Ok(Rule::default())),
            _ if line.to_ascii_lowercase().starts_with("#life 1.05") => {}
            _ => take_comment(line, &mut file)?,
        }
        Ok::<_, Error>(())
    };
    preamble
        .lines
        .iter()
        .try_for_each(|(position, line)| take_line(line, *position, &mut picture))?;
    while let Some(byte) = text.peek()? {
        if matches!(byte, b'!' | b'#') {
            let position = text.position();
            take_line(&text.rest_of_line()?, position, &mut picture)?;
        } else {
            picture.read_row(text)?;
        }
        text.skip_whitespace()?;
    }
    Ok(PatternFile {
        pattern: picture.tiles.into(),
        ..file
    })
}

fn parse_place(text: &str) -> Result<Point> {
    match fields(text)
        .map(parse_coordinate)
        .collect::<Result<Vec<_>>>()?[..]
    {
        [] => Ok(Point::default()),
        [x, y] => Ok(Point::new(x, y)),
        _ => Err(Error::malformed(format!(
            "expected x and y after #P, found {}",
            quoted(text)
        ))),
    }
}

/// Writes the rectangle around the live cells.
pub(super) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    snapshot.notes.write(["!Name: ", "!Author: ", "!"], sink)?;
    let Some(bounds) = snapshot.pattern.bounds() else {
        return Ok(writeln!(sink, ".")?);
    };
    let width = bounds.width.at_most(i64::MAX as u64) as i64;
    let mut next = Point::default();
    let mut fill_to = |cell: Point, mark: &[u8]| {
        let mut dots = |mut count: i64, end: &[u8]| {
            while count > 0 {
                sink.write_all(&[b'.'; 64][..count.min(64) as usize])?;
                count -= 64;
            }
            sink.write_all(end)
        };
        while next.y < cell.y {
            dots(width - next.x, b"\n")?;
            next = Point::new(0, next.y + 1);
        }
        dots(cell.x - std::mem::replace(&mut next.x, cell.x + 1), mark)
    };
    snapshot
        .pattern
        .try_for_each_word(&bounds.corner(), |at, word| {
            Ok(bits::ones(word)
                .try_for_each(|bit| fill_to(Point::new(at.x + bit as i64, at.y), b"O"))?)
        })?;
    Ok(fill_to(
        Point::new(0, bounds.height.at_most(i64::MAX as u64) as i64),
        b"",
    )?)
}
