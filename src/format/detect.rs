//! Recognises a file's format from its content. File names are too often wrong to go by.

use super::notes::split_tag;
use super::preamble::Preamble;
use super::{apgcode, coordinates, life105, mcell, pbm};
use crate::base::error::{Error, Result};

/// The formats that can be read. There are more of them than can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputFormat {
    Pbm,
    Png,
    Rle,
    Rle3,
    Plaintext,
    Life105,
    Coordinates,
    Macrocell,
    MCell,
    Apgcode,
}

/// Files that people may well try to open, by their first bytes, and what to say about each.
const UNSUPPORTED: [(&[u8], &str); 10] = [
    (
        b"PK\x03\x04",
        "a zip archive (or a workbook); unpack it, or save the sheet as CSV",
    ),
    (b"7z\xBC\xAF", "a 7z archive; unpack it first"),
    (b"Rar!", "a RAR archive; unpack it first"),
    (b"BZh", "compressed with bzip2; unpack it first"),
    (b"\xFD7zXZ", "compressed with xz; unpack it first"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"),
    (b"GIF8", "a GIF image; convert it to PBM or PNG"),
    (b"\xFF\xD8\xFF", "a JPEG image; convert it to PBM or PNG"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"@RULE", "a rule table, not a pattern"),
];

/// A tar archive has its signature in these bytes.
const TAR_SIGNATURE_RANGE: std::ops::Range<usize> = 257..262;

/// Chooses the reader for a file. `bytes` is a sample of what follows the preamble.
///
/// The order of the tests matters, because a short file can fit several formats.
pub(super) fn input_format(preamble: &Preamble, bytes: &[u8]) -> Result<InputFormat> {
    if let Some(description) = describe_unsupported(bytes) {
        return Err(Error::malformed(format!("the file is {description}")));
    }
    let sample = Sample::new(bytes);
    let is_empty_mcell = sample.first_line.is_empty() && preamble.has_line_starting("#MCell");
    if mcell::starts_with_cells(bytes) || is_empty_mcell {
        return Ok(InputFormat::MCell);
    }
    if sample.data.is_empty() && preamble.lines.is_empty() {
        return Err(Error::malformed("the file is empty"));
    }
    Ok(declared_format(preamble, &sample).unwrap_or_else(|| guess_format(preamble, &sample)))
}

fn describe_unsupported(bytes: &[u8]) -> Option<&'static str> {
    for (signature, description) in UNSUPPORTED {
        if bytes.starts_with(signature) {
            return Some(description);
        }
    }
    if bytes.get(TAR_SIGNATURE_RANGE) == Some(b"ustar") {
        return Some("a tar archive; unpack it first");
    }
    // Golly's scripts are in Lua, whose comments start with two dashes.
    let golly = b"golly";
    if bytes.starts_with(b"--") && bytes.windows(golly.len()).any(|window| window == golly) {
        return Some("a Golly script, not a pattern");
    }
    None
}

/// Recognises the formats that have a signature or a header.
fn declared_format(preamble: &Preamble, sample: &Sample) -> Option<InputFormat> {
    let format = if sample.bytes.starts_with(b"\x89PNG") {
        InputFormat::Png
    } else if sample.first_word() == b"3D" {
        InputFormat::Rle3
    } else if pbm::recognises(sample.bytes) {
        InputFormat::Pbm
    } else if sample.data.starts_with(b"[M2]") {
        InputFormat::Macrocell
    } else if matches!(sample.data[..], [b'x' | b'X', b'=', ..]) {
        InputFormat::Rle
    } else if apgcode::recognises(sample.first_line) {
        InputFormat::Apgcode
    } else if preamble.has_line_starting(coordinates::HEADER) {
        InputFormat::Coordinates
    } else if preamble.has_line_starting(life105::HEADER) {
        InputFormat::Life105
    } else {
        return None;
    };
    Some(format)
}

/// Guesses the format of a file without a header from the characters that it uses. A file that fits
/// nothing goes to the reader of coordinates, whose error message lists all the formats.
fn guess_format(preamble: &Preamble, sample: &Sample) -> InputFormat {
    let has_plaintext_comments = preamble.has_line_starting("!");
    let has_block_positions = preamble
        .lines
        .iter()
        .any(|line| matches!(split_tag(&line.text), Some(('P', _))));
    let is_all_rows = looks_like_rows(&sample.data);
    // Plaintext with a wrong character further on goes to its own reader, which points at it.
    let starts_like_rows = matches!(sample.data[..], [b'.' | b'O' | b'o' | b'*', ..])
        && (has_plaintext_comments || looks_like_rows(sample.first_line));

    if is_all_rows && has_block_positions {
        InputFormat::Life105
    } else if sample.data.is_empty() && !has_plaintext_comments {
        InputFormat::Coordinates
    } else if is_all_rows {
        InputFormat::Plaintext
    } else if sample.is_all_runs() || sample.starts_like_runs() {
        InputFormat::Rle
    } else if starts_like_rows {
        InputFormat::Plaintext
    } else {
        InputFormat::Coordinates
    }
}

/// Whether the bytes could be rows of cells in plaintext or Life 1.05.
fn looks_like_rows(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| b".Oo* \t".contains(byte))
}

/// The start of a file after its preamble, in the forms that the tests above need.
struct Sample<'a> {
    bytes: &'a [u8],
    /// The first line, without the whitespace around it.
    first_line: &'a [u8],
    /// The visible characters before the first line that starts with `!`, without `#` comments.
    data: Vec<u8>,
}

impl<'a> Sample<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let lines = bytes
            .split(|byte| b"\r\n\x1A".contains(byte))
            .map(<[u8]>::trim_ascii);
        let first_line = lines.clone().next().unwrap_or_default();
        let data = lines
            .filter(|line| !line.starts_with(b"#"))
            .take_while(|line| !line.starts_with(b"!"))
            .flatten()
            .copied()
            .filter(u8::is_ascii_graphic)
            .collect();
        Self {
            bytes,
            first_line,
            data,
        }
    }

    fn first_word(&self) -> &[u8] {
        let mut words = self.first_line.split(u8::is_ascii_whitespace);
        words.next().unwrap_or_default()
    }

    /// Whether everything before the first `!` is two-state RLE, and more than bare numbers.
    fn is_all_runs(&self) -> bool {
        let mut parts = self.data.split(|&byte| byte == b'!');
        let runs = parts.next().unwrap_or_default();
        runs.iter().all(|byte| b"0123456789bo.Axy$".contains(byte))
            && runs.iter().any(|byte| b"boA$".contains(byte))
    }

    /// Whether the first word starts as RLE does, and holds the end of a row.
    fn starts_like_runs(&self) -> bool {
        let word = self.first_word();
        let mut first_two = word.iter().take(2);
        word.contains(&b'$') && first_two.all(|byte| b"0123456789bo.A$".contains(byte))
    }
}
