//! Writing RLE as Golly does, with the position and generation in a `#CXRLE` line.

use std::io::{self, Write};

use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect};
use crate::base::states;
use crate::format::golly::InGolly;
use crate::format::{Snapshot, settings};
use crate::store::bits;

const LINE_LENGTH: usize = 70;
const BUFFER_BYTES: usize = 1 << 16;

/// The most that one word of cells becomes, with room for whole-word stores.
const WORD_BYTES: usize = 512;

pub(in crate::format) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    let (golly, bounds) = (InGolly::of(snapshot), snapshot.pattern.bounds());
    let corner = bounds
        .as_ref()
        .map_or_else(|| golly.centre.clone(), |bounds| bounds.corner());
    let (width, height) = bounds
        .map(|bounds| (bounds.width, bounds.height))
        .unwrap_or_default();
    let position = corner.minus(&golly.centre);
    // Golly only heeds this line if it is the first.
    write!(sink, "#CXRLE Pos={},{}", position.x, position.y)?;
    if !snapshot.generation.is_zero() {
        write!(sink, " Gen={}", snapshot.generation)?;
    }
    writeln!(sink)?;
    for (mark, text) in snapshot
        .notes
        .lines(["#N ", "#O ", "#C "])
        .chain(golly.own_world.as_deref().map(|text| ("#C ", text)))
    {
        write_wrapped(mark, text, sink)?;
    }
    writeln!(
        sink,
        "x = {width}, y = {height}, rule = {}",
        golly.rule_field
    )?;

    write_runs(snapshot, &corner, 0, sink)
}

/// The cells, counted from `corner` in layer `z`.
pub(super) fn write_runs(
    snapshot: &Snapshot,
    corner: &BigPoint,
    z: i64,
    sink: &mut impl Write,
) -> Result<()> {
    let mut encoder = Encoder {
        end: Point::default().with_z(z),
        bytes: vec![0; BUFFER_BYTES + WORD_BYTES],
        ..Encoder::default()
    };
    let has_letters = snapshot.rule.states() > 2;
    snapshot
        .pattern
        .try_for_each_in(corner, Rect::EVERYWHERE, |at, words| {
            if has_letters {
                encoder.add_states(at, words)
            } else {
                encoder.add(at, words[0])
            }
            if encoder.length >= BUFFER_BYTES {
                sink.write_all(&encoder.bytes[..std::mem::take(&mut encoder.length)])?;
            }
            Ok(())
        })?;
    if has_letters {
        encoder.end_lettered_run()
    } else {
        encoder.end_run()
    }
    encoder.put(1, b'!');
    sink.write_all(&encoder.bytes[..encoder.length])?;
    Ok(writeln!(sink)?)
}

/// Breaks a long line at spaces. A word that is longer than a line, such as an address, stays whole.
pub(super) fn write_wrapped(
    mut mark: &str,
    mut text: &str,
    sink: &mut impl Write,
) -> io::Result<()> {
    let is_settings = |mark: &str, line: &str| mark == "#C " && settings::recognises(line);
    let is_prose = !is_settings(mark, text);
    let mut write = |mark: &str, line: &str| match line.trim().split_once(' ') {
        // A break must not make a line that would be read as settings.
        Some((word, rest)) if is_prose && is_settings(mark, line) => {
            writeln!(sink, "{mark}{word}\n{mark}{rest}")
        }
        _ => writeln!(sink, "{}", format!("{mark}{line}").trim_end()),
    };
    while let Some((limit, _)) = text.char_indices().nth(LINE_LENGTH - mark.len()) {
        let is_break = |&(at, _): &(usize, &str)| at > 0;
        let before = text
            .match_indices(' ')
            .take_while(|&(at, _)| at <= limit)
            .filter(is_break)
            .last();
        let Some((end, _)) = before.or_else(|| text.match_indices(' ').find(is_break)) else {
            break;
        };
        write(mark, &text[..end])?;
        (mark, text) = ("#C ", &text[end + 1..]);
    }
    write(mark, text)
}

#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
    length: usize,
    column: usize,
    /// The end of the live run that has not been written yet, and its length.
    end: Point,
    run: u64,
    /// Its state, under a rule of more than two.
    state: u8,
}

impl Encoder {
    #[inline]
    fn add(&mut self, at: Point, mut word: u64) {
        if at.z != self.end.z {
            self.end_run();
            self.put(at.z.abs_diff(self.end.z), b'/');
            self.end = Point::default().with_z(at.z);
        }
        if at.y != self.end.y {
            self.end_run();
            self.put((at.y - self.end.y) as u64, b'$');
            self.end = Point { x: 0, ..at };
        }
        while word != 0 {
            // Adding its lowest bit carries through the lowest run, and leaves one bit just beyond it.
            let carried = word.wrapping_add(word & word.wrapping_neg());
            let (start, end) = (
                at.x + i64::from(word.trailing_zeros()),
                at.x + i64::from(carried.trailing_zeros()),
            );
            if start != self.end.x {
                self.end_run();
                self.put((start - self.end.x) as u64, b'b');
            }
            (self.end.x, self.run) = (end, self.run + (end - start) as u64);
            word &= carried;
        }
    }

    fn add_states(&mut self, at: Point, words: &[u64]) {
        for bit in bits::ones(words[0]) {
            let (cell, state) = (
                Point::new(at.x + bit as i64, at.y),
                states::decode(words, bit),
            );
            if cell != self.end || state != self.state {
                self.end_lettered_run();
            }
            if cell.y != self.end.y {
                self.put((cell.y - self.end.y) as u64, b'$');
                self.end.x = 0;
            }
            if cell.x != self.end.x {
                self.put((cell.x - self.end.x) as u64, b'.');
            }
            (self.end, self.run, self.state) =
                (Point::new(cell.x + 1, cell.y), self.run + 1, state);
        }
    }

    fn end_lettered_run(&mut self) {
        let (run, index) = (std::mem::take(&mut self.run), self.state.saturating_sub(1));
        let letters = [b'o' + index / 24, b'A' + index % 24];
        if run != 0 {
            self.put_long(run, &letters[usize::from(index < 24)..]);
        }
    }

    #[inline(always)]
    fn end_run(&mut self) {
        if self.run != 0 {
            let run = std::mem::take(&mut self.run);
            self.put(run, b'o');
        }
    }

    #[inline(always)]
    fn put(&mut self, count: u64, tag: u8) {
        if count > 9 {
            return self.put_long(count, &[tag]);
        }
        // Whether there is a digit is a toss-up, so it is not a branch.
        let digits = usize::from(count > 1);
        let place = self.make_place(digits + 1);
        self.bytes[place] = b'0' + count as u8;
        self.bytes[place + digits] = tag;
    }

    fn put_long(&mut self, count: u64, tag: &[u8]) {
        let mut buffer = itoa::Buffer::new();
        let digits = if count == 1 {
            b""
        } else {
            buffer.format(count).as_bytes()
        };
        let place = self.make_place(digits.len() + tag.len());
        self.bytes[place..][..digits.len()].copy_from_slice(digits);
        self.bytes[place + digits.len()..][..tag.len()].copy_from_slice(tag);
    }

    /// Where the next item of this length goes, on a new line if need be.
    #[inline(always)]
    fn make_place(&mut self, length: usize) -> usize {
        if self.column + length > LINE_LENGTH {
            self.bytes[self.length] = b'\n';
            (self.length, self.column) = (self.length + 1, 0);
        }
        (self.length, self.column) = (self.length + length, self.column + length);
        self.length - length
    }
}
