//! Undoes a file's compression and text encoding, which are recognised by its first bytes.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const UTF16_LE_BOM: &[u8] = b"\xFF\xFE";
const UTF16_BE_BOM: &[u8] = b"\xFE\xFF";

/// Two characters of UTF-16 are enough to recognise it, and gzip needs fewer bytes than that.
const SIGNATURE_BYTES: u64 = 4;

/// A file's content, unpacked and without a byte-order mark.
pub(super) struct Decoded<'a> {
    /// UTF-16 arrives here as UTF-8. Any other bytes arrive unchanged, because they may be Latin-1
    /// or a binary image.
    pub(super) bytes: Box<dyn Read + 'a>,
    pub(super) is_compressed: bool,
}

pub(super) fn decode<'a>(mut source: Box<dyn Read + 'a>) -> io::Result<Decoded<'a>> {
    let mut signature = read_signature(&mut source)?;
    let is_compressed = signature.starts_with(GZIP_MAGIC);
    if is_compressed {
        let compressed = Cursor::new(signature).chain(source);
        source = Box::new(Gunzip(MultiGzDecoder::new(compressed)));
        signature = read_signature(&mut source)?;
    }

    let start = [missing_bom(&signature), &signature].concat();
    let transcoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(start).chain(source));
    Ok(Decoded {
        bytes: Box::new(transcoded),
        is_compressed,
    })
}

fn read_signature(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut signature = Vec::new();
    source.take(SIGNATURE_BYTES).read_to_end(&mut signature)?;
    Ok(signature)
}

/// Returns the byte-order mark to put in front of UTF-16 that has none, because the transcoder
/// recognises UTF-16 only by its mark. Every text format starts with ASCII characters, and in
/// UTF-16 one of the two bytes of each is zero.
fn missing_bom(signature: &[u8]) -> &'static [u8] {
    match signature {
        [1..=255, 0, 1..=255, 0] => UTF16_LE_BOM,
        [0, 1..=255, 0, 1..=255] => UTF16_BE_BOM,
        _ => &[],
    }
}

/// A gzip decoder that reports bad data as a malformed file, in words that a user understands.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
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
