//! The one text layer under all readers.
//!
//! A reader sees UTF-8 bytes in which every line ends in `\n`, however the file was compressed,
//! encoded or broken into lines, and can name the line and column it is at. The file streams
//! through a fixed buffer, so memory does not depend on its length or on that of its lines.

use std::fmt;
use std::io::{self, Read};

use super::decode::{Decoded, decoded};
use crate::error::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// What [`Text::look_ahead`] shows at least, unless the file ends first.
const LOOK_AHEAD: usize = 1 << 12;

/// What [`Text::rest_of_line`] keeps at most.
pub(super) const MOST_LINE_BYTES: usize = 1 << 16;

/// Some Windows programs end a text file with this.
const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    line: u64,
    column: u64,
}

impl Position {
    pub(super) fn error(self, message: impl fmt::Display) -> Error {
        Error::malformed(message.to_string()).at(self)
    }

    pub(super) fn further(self, columns: usize) -> Self {
        Self { column: self.column + columns as u64, ..self }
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
}

impl<'a> Text<'a> {
    pub(crate) fn open(source: impl Read + 'a) -> Result<Self> {
        let (source, position) = (decoded(source)?, Position { line: 1, column: 1 });
        Ok(Self { source, buffer: vec![0; BUFFER_BYTES], start: 0, end: 0, position, seen_crlf: false })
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
            self.position = Position { line: self.position.line + 1, column: 1 };
        }
        Ok(())
    }

    /// Some unread bytes as they are in the file, for a fast loop that stops at any it does not know.
    #[inline]
    pub(super) fn unread(&mut self) -> Result<&[u8]> {
        if self.start == self.end {
            self.refill(1)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// Moves past bytes of [`Text::unread`], none of which ends a line.
    #[inline]
    pub(super) fn skip(&mut self, count: usize) {
        self.start += count;
        self.position = self.position.further(count);
    }

    /// The start of what is unread, to tell formats apart by.
    pub(super) fn look_ahead(&mut self) -> Result<&[u8]> {
        self.refill(LOOK_AHEAD)?;
        Ok(&self.buffer[self.start..self.end])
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
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Moves past blanks and line ends.
    pub(super) fn skip_whitespace(&mut self) -> Result<()> {
        while self.peek()?.is_some_and(is_whitespace) {
            self.bump()?;
        }
        Ok(())
    }

    /// Reads up to the end of the line, which stays unread. What is not UTF-8 is taken as Latin-1.
    pub(super) fn rest_of_line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        while self.peek()?.is_some_and(|byte| byte != b'\n') {
            let bytes = self.unread()?;
            let count = bytes.iter().position(|byte| matches!(*byte, b'\r' | b'\n' | CONTROL_Z)).unwrap_or(bytes.len());
            line.extend(&bytes[..count.min(MOST_LINE_BYTES - line.len())]);
            self.skip(count);
        }
        Ok(String::from_utf8(line).unwrap_or_else(|error| error.as_bytes().iter().map(|&b| char::from(b)).collect()))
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
        self.position.error(format_args!("expected {wanted}, found {found}"))
    }

    /// Reads a compressed file to its end, where the checksum is.
    pub(crate) fn finish(mut self) -> Result<()> {
        if self.source.compressed {
            io::copy(&mut self.source.bytes, &mut io::sink())?;
        }
        Ok(())
    }
}

pub(super) fn is_whitespace(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
