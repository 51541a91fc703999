//! Encodes cells as runs, for the body of an RLE or RLE3 file.

use std::io::Write;
use std::mem;

use super::{MAX_LINE_LENGTH, STATES_PER_PREFIX};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect};
use crate::base::states;
use crate::format::Snapshot;
use crate::store::bits;

/// The encoder's text is passed on once it has this many bytes. That is as large as the sink's own
/// buffer, so the text is not copied again.
const FLUSH_BYTES: usize = 1 << 16;

/// The encoder's buffer has this much room beyond `FLUSH_BYTES`, so that its fill has to be checked
/// only once for each word of cells. A word becomes at most 64 tags of two letters, a few long
/// counts and some line ends, which is well below this.
const MAX_BYTES_PER_WORD: usize = 512;

/// Writes the runs and the final `!`. The first run starts at `corner` in layer `z`.
pub(super) fn write_body(
    snapshot: &Snapshot,
    corner: &BigPoint,
    z: i64,
    sink: &mut impl Write,
) -> Result<()> {
    let mut encoder = Encoder::new(z);
    let is_two_state = snapshot.rule.states() == 2;
    let pattern = &snapshot.pattern;
    pattern.try_for_each_in(corner, Rect::EVERYWHERE, |start, words| {
        if is_two_state {
            encoder.add_live_cells(start, words[0]);
        } else {
            encoder.add_states(start, words);
        }
        if encoder.filled >= FLUSH_BYTES {
            sink.write_all(encoder.take_text())?;
        }
        Ok(())
    })?;
    if is_two_state {
        encoder.end_live_run();
    } else {
        encoder.end_state_run();
    }
    encoder.put(1, b'!');
    sink.write_all(encoder.take_text())?;
    writeln!(sink)?;
    Ok(())
}

/// Takes words of cells in reading order. A run may go on in the next word, so the last run is held
/// back until a gap, a new row or another state ends it.
struct Encoder {
    buffer: Vec<u8>,
    /// The number of bytes of text in the buffer.
    filled: usize,
    /// The number of characters on the current line.
    line_length: usize,
    /// The position just after the last cell that was added.
    cursor: Point,
    /// The length of the run that is held back, or 0 if there is none.
    run_length: u64,
    /// The state of that run. It is used only under a rule of more than two states.
    run_state: u8,
}

impl Encoder {
    fn new(z: i64) -> Self {
        Self {
            buffer: vec![0; FLUSH_BYTES + MAX_BYTES_PER_WORD],
            filled: 0,
            line_length: 0,
            cursor: Point::default().with_z(z),
            run_length: 0,
            run_state: 0,
        }
    }

    fn take_text(&mut self) -> &[u8] {
        &self.buffer[..mem::take(&mut self.filled)]
    }

    /// Adds a word of a two-state pattern, whose lowest bit is the cell at `start`.
    #[inline]
    fn add_live_cells(&mut self, start: Point, mut word: u64) {
        if start.z != self.cursor.z {
            self.end_live_run();
            self.put(start.z.abs_diff(self.cursor.z), b'/');
            self.cursor = Point::default().with_z(start.z);
        }
        if start.y != self.cursor.y {
            self.end_live_run();
            self.put((start.y - self.cursor.y) as u64, b'$');
            self.cursor = Point { x: 0, ..start };
        }
        while word != 0 {
            // Adding the lowest set bit carries through the lowest run of ones. That clears the
            // run, and sets the bit just beyond it.
            let lowest_bit = word & word.wrapping_neg();
            let carried = word.wrapping_add(lowest_bit);
            let run_start = start.x + i64::from(word.trailing_zeros());
            let run_end = start.x + i64::from(carried.trailing_zeros());
            if run_start != self.cursor.x {
                self.end_live_run();
                self.put((run_start - self.cursor.x) as u64, b'b');
            }
            self.run_length += (run_end - run_start) as u64;
            self.cursor.x = run_end;
            word &= carried;
        }
    }

    #[inline(always)]
    fn end_live_run(&mut self) {
        if self.run_length != 0 {
            let length = mem::take(&mut self.run_length);
            self.put(length, b'o');
        }
    }

    /// Adds cells of any state, given as one word from each bit plane.
    fn add_states(&mut self, start: Point, words: &[u64]) {
        // The first plane holds every cell that is not in state 0.
        for bit in bits::ones(words[0]) {
            let cell = Point::new(start.x + bit as i64, start.y);
            let state = states::decode(words, bit);
            if cell != self.cursor || state != self.run_state {
                self.end_state_run();
            }
            if cell.y != self.cursor.y {
                self.put((cell.y - self.cursor.y) as u64, b'$');
                self.cursor.x = 0;
            }
            if cell.x != self.cursor.x {
                self.put((cell.x - self.cursor.x) as u64, b'.');
            }
            self.cursor = Point::new(cell.x + 1, cell.y);
            self.run_length += 1;
            self.run_state = state;
        }
    }

    fn end_state_run(&mut self) {
        let length = mem::take(&mut self.run_length);
        if length == 0 {
            return;
        }
        let index = self.run_state.saturating_sub(1);
        let letter = b'A' + index % STATES_PER_PREFIX;
        match index / STATES_PER_PREFIX {
            0 => self.put_general(length, &[letter]),
            group => self.put_general(length, &[b'p' + group - 1, letter]),
        }
    }

    /// Appends a run whose tag is one byte.
    #[inline(always)]
    fn put(&mut self, count: u64, tag: u8) {
        if count > 9 {
            return self.put_general(count, &[tag]);
        }
        // A count of 1 is left out. A branch on that would be unpredictable, so the digit is always
        // stored, and the tag overwrites it if it is not wanted.
        let digits = usize::from(count > 1);
        let offset = self.reserve(digits + 1);
        self.buffer[offset] = b'0' + count as u8;
        self.buffer[offset + digits] = tag;
    }

    /// Appends a run with any count and any tag.
    fn put_general(&mut self, count: u64, tag: &[u8]) {
        let mut digit_buffer = itoa::Buffer::new();
        let digits = if count == 1 {
            b""
        } else {
            digit_buffer.format(count).as_bytes()
        };
        let offset = self.reserve(digits.len() + tag.len());
        self.buffer[offset..][..digits.len()].copy_from_slice(digits);
        self.buffer[offset + digits.len()..][..tag.len()].copy_from_slice(tag);
    }

    /// Makes room for a run of `length` bytes, on a new line if it does not fit on this one, and
    /// returns its offset in the buffer.
    #[inline(always)]
    fn reserve(&mut self, length: usize) -> usize {
        if self.line_length + length > MAX_LINE_LENGTH {
            self.buffer[self.filled] = b'\n';
            self.filled += 1;
            self.line_length = 0;
        }
        let offset = self.filled;
        self.filled += length;
        self.line_length += length;
        offset
    }
}
