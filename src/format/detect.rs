//! Telling a file's format from its content.

use super::notes::{Quota, tagged};
use super::text::{Position, Text};
use super::{apgcode, pbm};
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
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

/// The comments that a file starts with. There may be any number, and most formats mark them alike.
#[derive(Default)]
pub(super) struct Preamble {
    /// Each with its mark, `#` or `!`.
    pub(super) lines: Vec<(Position, String)>,
    pub(super) blank_lines: i64,
    /// The blanks before the first line that is no comment.
    pub(super) indent: u64,
}

impl Preamble {
    pub(super) fn read(text: &mut Text) -> Result<Self> {
        let (mut preamble, mut quota, mut is_mcell) = (Self::default(), Quota::default(), false);
        loop {
            preamble.indent = text.skip_blanks()?;
            match text.peek()? {
                Some(b'\n') => preamble.blank_lines += 1,
                // MCell's cells look like comments.
                Some(b'#')
                    if (is_mcell || preamble.lines.is_empty()) && is_mcell_data(text.ahead(4)?) =>
                {
                    break;
                }
                Some(b'#' | b'!') => {
                    let (position, line) = (text.position(), text.rest_of_line()?);
                    quota.take(&line)?;
                    is_mcell |= ["#MCell", "#GAME ", "#RULE ", "#BOARD "]
                        .iter()
                        .any(|start| line.starts_with(start));
                    preamble.lines.push((position, line));
                    preamble.blank_lines = 0;
                }
                _ => break,
            }
            text.end_line()?;
        }
        Ok(preamble)
    }

    fn has(&self, start: &str) -> bool {
        self.lines.iter().any(|(_, line)| {
            line.get(..start.len())
                .is_some_and(|head| head.eq_ignore_ascii_case(start))
        })
    }

    pub(super) fn declares_life_106(&self) -> bool {
        self.has("#Life 1.06")
    }
}

fn is_mcell_data(start: &[u8]) -> bool {
    matches!(
        start,
        [
            b'#',
            b'L',
            b' ',
            b'.' | b'$' | b'A'..=b'X' | b'0'..=b'9',
            ..,
        ]
    )
}

/// Files that people may well bring, by their first bytes.
const FOREIGN: [(&[u8], &str); 10] = [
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

/// `start` is what follows the preamble.
pub(super) fn kind(preamble: &Preamble, start: &[u8]) -> Result<Kind> {
    let contains = |part: &[u8]| start.windows(part.len()).any(|window| window == part);
    let foreign = FOREIGN
        .iter()
        .find(|entry| start.starts_with(entry.0))
        .map(|entry| entry.1);
    let foreign = foreign
        .or((start.get(257..262) == Some(b"ustar")).then_some("a tar archive; unpack it first"));
    let foreign = foreign
        .or((start.starts_with(b"--") && contains(b"golly"))
            .then_some("a Golly script, not a pattern"));
    if let Some(foreign) = foreign {
        return Err(Error::malformed(format!("the file is {foreign}")));
    }

    let lines = start
        .split(|byte| b"\r\n\x1A".contains(byte))
        .map(<[u8]>::trim_ascii);
    let first_line = lines.clone().next().unwrap_or_default();
    let data = lines
        .filter(|line| !line.starts_with(b"#"))
        .take_while(|line| !line.starts_with(b"!"))
        .flatten();
    let data = Vec::from_iter(data.copied().filter(|byte| byte.is_ascii_graphic()));
    let is_picture = |bytes: &[u8]| bytes.iter().all(|byte| b".Oo* \t".contains(byte));
    let runs = data.split(|&byte| byte == b'!').next().unwrap_or_default();
    let is_runs = runs.iter().all(|byte| b"0123456789bo.Axy$".contains(byte))
        && runs.iter().any(|byte| b"boA$".contains(byte));
    let first_word = first_line
        .split(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default();
    let starts_with_runs = first_word.contains(&b'$')
        && first_word
            .iter()
            .take(2)
            .all(|byte| b"0123456789bo.A$".contains(byte));
    let has_blocks = preamble
        .lines
        .iter()
        .any(|(_, line)| tagged(line).is_some_and(|(tag, _)| tag == 'P'));

    Ok(match data[..] {
        _ if is_mcell_data(start) || (first_line.is_empty() && preamble.has("#MCell")) => {
            Kind::MCell
        }
        [] if preamble.lines.is_empty() => return Err(Error::malformed("the file is empty")),
        _ if start.starts_with(b"\x89PNG") => Kind::Png,
        _ if first_word == b"3D" => Kind::Rle3,
        _ if pbm::recognises(start) => Kind::Pbm,
        [b'[', b'M', b'2', b']', ..] => Kind::Macrocell,
        [b'x' | b'X', b'=', ..] => Kind::Rle,
        _ if apgcode::recognises(first_line) => Kind::Apgcode,
        _ if preamble.declares_life_106() => Kind::Coordinates,
        _ if preamble.has("#Life 1.05") || (has_blocks && is_picture(&data)) => Kind::Life105,
        [] if !preamble.has("!") => Kind::Coordinates,
        _ if is_picture(&data) => Kind::Plaintext,
        _ if is_runs || starts_with_runs => Kind::Rle,
        [b'.' | b'O' | b'o' | b'*', ..] if preamble.has("!") || is_picture(first_line) => {
            Kind::Plaintext
        }
        _ => Kind::Coordinates,
    })
}
