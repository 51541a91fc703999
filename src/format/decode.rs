//! Undoing gzip, byte-order marks and UTF-16, which are told by their first bytes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;

pub(super) struct Decoded<'a> {
    pub(super) bytes: Box<dyn Read + 'a>,
    /// Whether a checksum waits at the end.
    pub(super) compressed: bool,
}

pub(super) fn decoded<'a>(source: impl Read + 'a) -> io::Result<Decoded<'a>> {
    let mut source: Box<dyn Read + 'a> = Box::new(source);
    let mut start = first_bytes(&mut source)?;
    let compressed = start.starts_with(&[0x1F, 0x8B]);
    if compressed {
        source = Box::new(Gzip(MultiGzDecoder::new(Cursor::new(start).chain(source))));
        start = first_bytes(&mut source)?;
    }
    // Without a mark, UTF-16 shows in the zero halves of the ASCII that every format starts with.
    let (mark, unit): (usize, Option<Unit>) = match start[..] {
        [0xEF, 0xBB, 0xBF, ..] => (3, None),
        [0xFF, 0xFE, ..] => (2, Some(u16::from_le_bytes)),
        [0xFE, 0xFF, ..] => (2, Some(u16::from_be_bytes)),
        [1..=255, 0, 1..=255, 0] => (0, Some(u16::from_le_bytes)),
        [0, 1..=255, 0, 1..=255] => (0, Some(u16::from_be_bytes)),
        _ => (0, None),
    };
    let rest = Cursor::new(start.split_off(mark)).chain(source);
    let bytes: Box<dyn Read + 'a> = match unit {
        Some(unit) => Box::new(Utf16 {
            source: BufReader::new(rest),
            unit,
            ready: Cursor::default(),
        }),
        None => Box::new(rest),
    };
    Ok(Decoded { bytes, compressed })
}

fn first_bytes(source: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(4).read_to_end(&mut start)?;
    Ok(start)
}

/// Words the decoder's errors for people.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => io::Error::new(
                io::ErrorKind::InvalidData,
                "the gzip data is cut off or damaged",
            ),
            _ => error,
        })
    }
}

type Unit = fn([u8; 2]) -> u16;

/// UTF-16 read as UTF-8.
struct Utf16<R> {
    source: BufReader<R>,
    unit: Unit,
    ready: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.fill_buf()?.is_empty() {
            let mut units = Vec::new();
            while !self.source.fill_buf()?.is_empty() {
                let mut pair = [0; 2];
                self.source
                    .read_exact(&mut pair)
                    .map_err(|error| match error.kind() {
                        io::ErrorKind::UnexpectedEof => {
                            io::Error::new(io::ErrorKind::InvalidData, "the UTF-16 is cut off")
                        }
                        _ => error,
                    })?;
                let unit = (self.unit)(pair);
                units.push(unit);
                // A batch may not end between the halves of a surrogate pair.
                if units.len() > 4096 || (units.len() == 4096 && !(0xD800..0xDC00).contains(&unit))
                {
                    break;
                }
            }
            self.ready = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.ready.read(buffer)
    }
}
