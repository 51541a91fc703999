//! Recognises a file's format from its content. File names are too often wrong to go by.

use super::grid::{Fit, Survey};
use super::notes::split_tag;
use super::preamble::Preamble;
use super::text::Text;
use super::{InputFormat, ReadOptions, apgcode, coordinates, dblife, life105, mcell, pbm};
use crate::base::error::{Error, Result};

/// Files that people may well try to open, by their first bytes, and what to say about each.
const UNSUPPORTED: [(&[u8], &str); 10] = [
    (
        b"PK\x03\x04",
        "a zip archive, such as one of Golly's bundles or a workbook; unpack it, or save the \
         sheet as CSV",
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

/// Chooses the reader for a file whose preamble has been read.
///
/// The order of the tests matters, because a short file can fit several formats.
pub(super) fn input_format(
    preamble: &Preamble,
    text: &mut Text,
    options: &ReadOptions,
) -> Result<InputFormat> {
    let bytes = text.sample()?.to_vec();
    if let Some(description) = describe_unsupported(&bytes) {
        return Err(Error::malformed(format!("the file is {description}")));
    }
    let sample = Sample::new(&bytes);
    if bytes.trim_ascii().is_empty() && preamble.lines.is_empty() {
        // A frame of the animation in which nothing lives has only blanks.
        if options.format == Some(InputFormat::Grid) && preamble.last_blank_width > 0 {
            return Ok(InputFormat::Grid);
        }
        return Err(Error::malformed("the file is empty"));
    }
    let declared = declared_format(preamble, &sample);
    if let Some(chosen) = options.format {
        return check_choice(chosen, declared);
    }
    if let Some(declared) = declared {
        return Ok(declared);
    }

    let guess = guess_format(preamble, &sample);
    if guess == InputFormat::Life105 {
        return Ok(guess);
    }
    let survey = Survey::new(preamble, &text.long_sample()?, options.is_3d);
    if survey.fit == Fit::None && guess == InputFormat::Coordinates && sample.has_size_line() {
        return Err(text.position().error(
            "there is text above the line 'x = ...' at which the RLE starts; delete that text",
        ));
    }
    Ok(match (survey.fit, guess) {
        // Rows of x and o are valid runs, but nobody means them so.
        (Fit::Start, InputFormat::Rle) if sample.data.iter().all(|byte| b"xo".contains(byte)) => {
            InputFormat::Grid
        }
        // The last line of RLE may happen to look like a row.
        (_, InputFormat::Rle) if !survey.titles.is_empty() => guess,
        (Fit::Whole, _) | (Fit::Start, InputFormat::Coordinates) => InputFormat::Grid,
        _ => guess,
    })
}

/// Some readers rely on the signature by which their format is recognised.
fn check_choice(chosen: InputFormat, declared: Option<InputFormat>) -> Result<InputFormat> {
    let signature = match chosen {
        InputFormat::Life106 if declared == Some(InputFormat::Life105) => {
            return Ok(InputFormat::Life105);
        }
        _ if declared == Some(chosen) => return Ok(chosen),
        InputFormat::Macrocell => "[M2]",
        InputFormat::Rle3 => "3D",
        InputFormat::Apgcode => "xs, xp or xq, a number and _",
        InputFormat::Png => "the signature of PNG",
        _ => return Ok(chosen),
    };
    Err(Error::malformed(format!(
        "the file is not in the format {chosen}, which starts with {signature}"
    )))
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
    let format = if mcell::starts_with_cells(sample.bytes) {
        InputFormat::MCell
    } else if sample.bytes.starts_with(b"\x89PNG") {
        InputFormat::Png
    } else if sample.first_word() == b"3D" {
        InputFormat::Rle3
    } else if pbm::recognises(sample.bytes) {
        match sample.bytes[1] {
            b'2' | b'5' => InputFormat::Pgm,
            _ => InputFormat::Pbm,
        }
    } else if sample.data.starts_with(b"[M2]") {
        InputFormat::Macrocell
    } else if matches!(sample.data[..], [b'x' | b'X', b'=', ..]) {
        InputFormat::Rle
    } else if apgcode::recognises(sample.first_line) {
        InputFormat::Apgcode
    } else if preamble.has_line_starting(coordinates::HEADER) {
        InputFormat::Life106
    } else if preamble.has_line_starting(life105::HEADER) {
        InputFormat::Life105
    } else if preamble.has_line_starting("#MCell") {
        InputFormat::MCell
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
    } else if sample.is_all_runs() || sample.starts_like_runs() || sample.is_all_states() {
        InputFormat::Rle
    } else if has_plaintext_comments && dblife::recognises(sample.first_line, &sample.data) {
        InputFormat::DbLife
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

    /// Whether any line is RLE's line of sizes, as when a whole post has been copied from a forum.
    fn has_size_line(&self) -> bool {
        let mut lines = self.bytes.split(|byte| b"\r\n".contains(byte));
        lines.any(|line| line.trim_ascii_start().starts_with(b"x = "))
    }

    fn first_word(&self) -> &[u8] {
        let mut words = self.first_line.split(u8::is_ascii_whitespace);
        words.next().unwrap_or_default()
    }

    /// Whether everything before the first `!` is two-state RLE, and more than bare numbers.
    fn is_all_runs(&self) -> bool {
        let mut parts = self.data.split(|&byte| byte == b'!');
        let runs = parts.next().unwrap_or_default();
        runs.iter().all(|byte| b"0123456789bo.Axyz$".contains(byte))
            && runs.iter().any(|byte| b"boA$".contains(byte))
    }

    /// Whether it is RLE of more than two states, with its `!` at the very end.
    fn is_all_states(&self) -> bool {
        let is_tag =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'p'..=b'y' | b'.' | b'$');
        let runs = self.data.strip_suffix(b"!").unwrap_or_default();
        runs.iter().all(is_tag) && runs.iter().any(u8::is_ascii_uppercase)
    }

    /// Whether the first word starts as RLE does, and holds the end of a row.
    fn starts_like_runs(&self) -> bool {
        let word = self.first_word();
        let mut first_two = word.iter().take(2);
        word.contains(&b'$') && first_two.all(|byte| b"0123456789bo.A$".contains(byte))
    }
}
