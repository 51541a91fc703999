//! The one text layer under all readers.
//!
//! A reader sees UTF-8 bytes in which every line ends in `\n`, however the file was compressed,
//! encoded or broken into lines, and can name the line and column it is at. The file streams
//! through a fixed buffer, so memory does not depend on its length or on that of its lines.

use std::fmt;
use std::io::{self, Read};

use super::decode::{Decoded, decoded};
use crate::base::budget::Bytes;
use crate::base::error::{Error, Reason, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// What [`Text::look_ahead`] shows at least, unless the file ends first.
const LOOK_AHEAD: usize = 1 << 12;

/// The longest line that is read whole: a comment or a header. Lines of cells may have any length.
const MAX_LINE_BYTES: usize = 16 << 20;

/// A compressed file may unpack to this many bytes, and `UNPACKED_A_BYTE` more for each byte of memory
/// that its cells take. No file that says anything comes near that, and one that does not is soon refused.
const UNPACKED_BYTES: u64 = 256 << 20;
const UNPACKED_A_BYTE: u64 = 400;

/// Blanks that come with text copied from a web page: no-break and zero-width spaces, and a byte-order mark.
const WIDE_BLANKS: [&[u8]; 4] = [b"\xC2\xA0", b"\xA0", b"\xE2\x80\x8B", b"\xEF\xBB\xBF"];

/// Some Windows programs end a text file with this.
const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    line: u64,
    column: u64,
}

impl Position {
    pub(super) fn error(self, message: impl fmt::Display) -> Error {
        let reason = Reason::FileContent {
            line: self.line,
            column: self.column,
        };
        Error::malformed(message.to_string())
            .with_reason(reason)
            .at(self)
    }

    pub(super) fn further(self, columns: usize) -> Self {
        Self {
            column: self.column + columns as u64,
            ..self
        }
    }

    /// The position of `part`, a slice of the `line` that starts here.
    pub(super) fn within(self, line: &str, part: &str) -> Self {
        self.further(part.as_ptr().addr().saturating_sub(line.as_ptr().addr()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

pub(crate) struct Text<'a> {
    source: Decoded<'a>,
    buffer: Vec<u8>,
    /// The unread part of the buffer.
    start: usize,
    end: usize,
    position: Position,
    seen_crlf: bool,
    /// The bytes read, and the memory for the cells in them.
    unpacked: u64,
    content: u64,
}

impl<'a> Text<'a> {
    pub(crate) fn open(source: impl Read + 'a) -> Result<Self> {
        let (source, position) = (decoded(source)?, Position { line: 1, column: 1 });
        Ok(Self {
            source,
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            position,
            seen_crlf: false,
            unpacked: 0,
            content: 0,
        })
    }

    /// The bytes that have been read, once unpacked and in UTF-8.
    #[cfg(feature = "mpi")]
    pub(crate) fn offset(&self) -> u64 {
        self.unpacked - (self.end - self.start) as u64
    }

    pub(super) fn position(&self) -> Position {
        self.position
    }

    /// The next byte, left unread.
    #[inline]
    pub(super) fn peek(&mut self) -> Result<Option<u8>> {
        Ok(match self.unread()?.first() {
            None | Some(&CONTROL_Z) => None,
            Some(b'\r') => Some(b'\n'),
            Some(&byte) => Some(byte),
        })
    }

    /// Moves past the byte that [`Text::peek`] gave.
    #[inline]
    pub(super) fn bump(&mut self) -> Result<()> {
        let byte = self.buffer[self.start];
        self.skip(1);
        if byte == b'\r' && self.unread()?.first() == Some(&b'\n') {
            self.skip(1);
            self.seen_crlf = true;
        }
        if matches!(byte, b'\r' | b'\n') {
            self.position = Position {
                line: self.position.line + 1,
                column: 1,
            };
        }
        Ok(())
    }

    /// Some unread bytes as they are in the file, for a fast loop that stops at any it does not know.
    #[inline]
    pub(super) fn unread(&mut self) -> Result<&[u8]> {
        self.ahead(1)
    }

    /// Moves past bytes of [`Text::unread`], none of which ends a line.
    #[inline]
    pub(super) fn skip(&mut self, count: usize) {
        self.start += count;
        self.position = self.position.further(count);
    }

    /// The start of what is unread, to tell formats apart by.
    pub(super) fn look_ahead(&mut self) -> Result<&[u8]> {
        self.ahead(LOOK_AHEAD)
            .map(|bytes| &bytes[..bytes.len().min(LOOK_AHEAD)])
    }

    /// At least `wanted` unread bytes as they are in the file, unless it ends first.
    #[inline]
    pub(super) fn ahead(&mut self, wanted: usize) -> Result<&[u8]> {
        if self.end - self.start < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Tells it the memory that the file's cells take so far, which lets a compressed file unpack further.
    #[inline]
    pub(super) fn allow_for(&mut self, content: u64) {
        self.content = content;
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < wanted {
            match self.source.bytes.read(&mut self.buffer[self.end..]) {
                Ok(0) => {
                    // A terminal would wait for more input if it were asked again.
                    self.source.bytes = Box::new(io::empty());
                    break;
                }
                Ok(count) => {
                    (self.end, self.unpacked) = (self.end + count, self.unpacked + count as u64)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        if self.source.compressed
            && self.unpacked
                > self
                    .content
                    .saturating_mul(UNPACKED_A_BYTE)
                    .saturating_add(UNPACKED_BYTES)
        {
            let cause = format!(
                "it unpacks to over {} with next to no cells in it, which is the limit",
                Bytes(UNPACKED_BYTES)
            );
            return Err(Error::limit(cause).at(self.position));
        }
        Ok(())
    }

    /// Moves past blanks within a line, and returns how many bytes they took.
    #[inline]
    pub(super) fn skip_blanks(&mut self) -> Result<u64> {
        let start = self.position.column;
        loop {
            let bytes = self.unread()?;
            let count = match bytes.first() {
                Some(0x80..) => {
                    let bytes = self.ahead(3)?;
                    WIDE_BLANKS
                        .iter()
                        .find(|blank| bytes.starts_with(blank))
                        .map_or(0, |blank| blank.len())
                }
                _ => bytes
                    .iter()
                    .take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0B | 0x0C))
                    .count(),
            };
            if count == 0 {
                return Ok(self.position.column - start);
            }
            self.skip(count);
        }
    }

    /// Moves past the end of a line, if it is at one, and says whether it was.
    #[inline]
    pub(super) fn end_line(&mut self) -> Result<bool> {
        let is_at_end = self.peek()? == Some(b'\n');
        if is_at_end {
            self.bump().map(|()| true)
        } else {
            Ok(false)
        }
    }

    /// Moves past blanks and line ends.
    pub(super) fn skip_whitespace(&mut self) -> Result<()> {
        while self.skip_blanks().and_then(|_| self.end_line())? {}
        Ok(())
    }

    /// Reads up to the end of the line, which stays unread. What is not UTF-8 is taken as Latin-1.
    pub(super) fn rest_of_line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        while self.peek()?.is_some_and(|byte| byte != b'\n') {
            let bytes = self.unread()?;
            let count = bytes
                .iter()
                .position(|byte| matches!(*byte, b'\r' | b'\n' | CONTROL_Z))
                .unwrap_or(bytes.len());
            line.extend(&bytes[..count]);
            if line.len() > MAX_LINE_BYTES {
                let cause = format!(
                    "a line that holds no cells is above the limit of {}",
                    Bytes(MAX_LINE_BYTES as u64)
                );
                return Err(Error::limit(cause).at(self.position));
            }
            self.skip(count);
        }
        Ok(String::from_utf8(line)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&b| char::from(b)).collect()))
    }

    /// Moves past the one whitespace byte before binary data. The data may start with `\n`, so after
    /// `\r` that only counts as part of the line's end if the lines before ended so too.
    pub(super) fn start_binary(&mut self) -> Result<()> {
        if self.seen_crlf {
            return self.bump();
        }
        self.skip(1);
        Ok(())
    }

    /// Fills `target` with binary data, and returns the count, which is less only at the file's end.
    pub(super) fn read_binary(&mut self, target: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        while filled < target.len() {
            let bytes = self.unread()?;
            let count = bytes.len().min(target.len() - filled);
            if count == 0 {
                break;
            }
            target[filled..][..count].copy_from_slice(&bytes[..count]);
            self.skip(count);
            filled += count;
        }
        Ok(filled)
    }

    /// An error at the next byte, which is not what the reader wanted.
    pub(super) fn expected(&mut self, wanted: impl fmt::Display) -> Error {
        let found = match self.peek() {
            Ok(None) => "the end of the file".into(),
            Ok(Some(b'\n')) => "the end of the line".into(),
            Ok(Some(byte @ b' '..=b'~')) => format!("'{}'", char::from(byte)),
            Ok(Some(byte)) => format!("the byte 0x{byte:02X}"),
            Err(error) => return error,
        };
        self.position
            .error(format_args!("expected {wanted}, found {found}"))
    }

    /// Reads a compressed file to its end, where the checksum is.
    pub(crate) fn finish(mut self) -> Result<()> {
        while self.source.compressed && !self.unread()?.is_empty() {
            self.start = self.end;
        }
        Ok(())
    }
}

/// The bytes as they are once unpacked and in UTF-8, for a parser that is not ours.
impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_binary(buffer).map_err(io::Error::other)
    }
}

pub(super) fn is_whitespace(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
