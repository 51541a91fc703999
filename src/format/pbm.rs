//! Netpbm's portable bitmap, plain (P1) and raw (P4). Black, which is 1, is alive.

use std::io::{self, Write};

use super::text::{Position, Text, is_whitespace};
use super::{Notes, PatternFile, Snapshot, settings};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::MAX_SIDE;
use crate::base::geometry::{BigPoint, Size};
use crate::pattern::Pattern;
use crate::store::Bitmap;

/// A header can claim any size. Beyond this many bytes, memory is only taken as the rows arrive.
const TRUSTED_BYTES: u64 = 256 << 20;

/// Rasters are written in pieces of about this many words of cells.
const PIECE_WORDS: usize = 1 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Raster {
    Plain,
    Raw,
}

/// All that comes before the cells.
pub(crate) struct Header {
    raster: Raster,
    pub(crate) size: Size,
    settings: Option<(Position, String)>,
    notes: Notes,
}

/// Any Netpbm file, so that a grey or colour one is named as such.
pub(super) fn recognises(start: &[u8]) -> bool {
    matches!(start, [b'P', b'1'..=b'7', rest @ ..] if rest.first().is_none_or(|&next| next == b'#' || is_whitespace(next)))
}

pub(super) fn read(text: &mut Text, budget: Budget) -> Result<PatternFile> {
    let header = Header::read(text)?;
    let (cells, size) = (header.read_cells(text, budget)?, header.size);
    let mut file = header.into_file(cells.into())?;
    skip_blanks(text, &mut |_, _| Ok(()))?;
    if text.peek()?.is_some() {
        file.warnings.push(format!(
            "the file goes on after the {size} cells that it declares; the rest is ignored"
        ));
    }
    Ok(file)
}

impl Header {
    /// Reads up to the first cell.
    pub(crate) fn read(text: &mut Text) -> Result<Self> {
        let raster = read_magic(text)?;
        let (mut settings, mut notes) = (None, Notes::default());
        let mut keep = |position, comment: String| {
            notes.add_labelled(&comment)?;
            if settings::recognises(&comment) {
                settings = Some((position, comment));
            }
            Ok(())
        };
        let size = Size::new(
            read_side(text, "width", &mut keep)?,
            read_side(text, "height", &mut keep)?,
        );
        if text.peek()? == Some(b'#') {
            text.rest_of_line()?;
        }
        match text.peek()? {
            Some(byte) if is_whitespace(byte) && raster == Raster::Raw => text.start_binary()?,
            Some(byte) if is_whitespace(byte) => {}
            _ => return Err(text.expected(format_args!("a line break and the {size} cells"))),
        }
        Ok(Self {
            raster,
            size,
            settings,
            notes,
        })
    }

    pub(crate) fn read_cells(&self, text: &mut Text, budget: Budget) -> Result<Bitmap> {
        let size = self.size;
        // Whatever runs the board needs a second copy of it.
        budget.check(
            Bitmap::bytes(size).saturating_mul(2),
            format_args!("a {size} board"),
        )?;
        text.allow_for(Bitmap::bytes(size));
        read_rows(size, |y, row| match self.raster {
            Raster::Plain => read_plain_row(text, size, y, row),
            Raster::Raw => read_raw_row(size, y, row, |bytes| text.read_binary(bytes)),
        })
    }

    /// Some rows of a raw image, from a file in which the first row is at `start`.
    #[cfg(feature = "mpi")]
    pub(crate) fn read_band(
        size: Size,
        file: std::fs::File,
        start: u64,
        rows: std::ops::Range<usize>,
    ) -> Result<Bitmap> {
        use std::io::{Read, Seek};
        let mut file = io::BufReader::with_capacity(1 << 20, file);
        file.seek(io::SeekFrom::Start(
            start
                + Raster::Raw.bytes(Size {
                    height: rows.start,
                    ..size
                }),
        ))?;
        let mut read = |bytes: &mut [u8]| {
            Ok(io::copy(
                &mut file.by_ref().take(bytes.len() as u64),
                &mut &mut *bytes,
            )? as usize)
        };
        read_rows(
            Size {
                height: rows.len(),
                ..size
            },
            |y, row| read_raw_row(size, rows.start + y, row, &mut read),
        )
    }

    /// `cells` lie where the image does.
    pub(crate) fn into_file(self, cells: Pattern) -> Result<PatternFile> {
        let mut file = PatternFile {
            notes: self.notes,
            ..PatternFile::from_image(cells, self.size)
        };
        if let Some((position, comment)) = self.settings {
            settings::apply(&comment, &mut file).map_err(|error| position.error(error))?;
        }
        Ok(file)
    }
}

fn read_magic(text: &mut Text) -> Result<Raster> {
    skip_blanks(text, &mut |_, _| Ok(()))?;
    let raster = match text.look_ahead()? {
        [b'P', b'1', ..] => Raster::Plain,
        [b'P', b'4', ..] => Raster::Raw,
        [b'P', b'2'..=b'7', ..] => {
            return Err(Error::malformed(
                "this is a grey or colour image, not a black-and-white PBM (P1 or P4)",
            ));
        }
        _ => return Err(text.expected("a PBM image, which starts with P1 or P4")),
    };
    text.skip(2);
    Ok(raster)
}

fn skip_blanks(
    text: &mut Text,
    on_comment: &mut impl FnMut(Position, String) -> Result<()>,
) -> Result<()> {
    text.skip_whitespace()?;
    while text.peek()? == Some(b'#') {
        text.bump()?;
        on_comment(text.position(), text.rest_of_line()?)?;
        text.skip_whitespace()?;
    }
    Ok(())
}

fn read_side(
    text: &mut Text,
    name: &str,
    on_comment: &mut impl FnMut(Position, String) -> Result<()>,
) -> Result<usize> {
    skip_blanks(text, on_comment)?;
    let (position, mut side) = (text.position(), None::<u64>);
    while let Some(digit @ b'0'..=b'9') = text.peek()? {
        side = Some(
            side.unwrap_or(0)
                .saturating_mul(10)
                .saturating_add((digit - b'0').into()),
        );
        text.bump()?;
    }
    match side {
        None => Err(text.expected(format_args!("the image's {name}"))),
        Some(side @ 1..=MAX_SIDE) => Ok(side as usize),
        Some(0) => Err(position.error(format_args!("the {name} is 0"))),
        Some(_) => Err(position.error(format_args!("the {name} is above the limit of {MAX_SIDE}"))),
    }
}

pub(super) fn read_rows(
    size: Size,
    mut read_row: impl FnMut(usize, &mut [u64]) -> Result<()>,
) -> Result<Bitmap> {
    let trusted = (TRUSTED_BYTES / Bitmap::bytes(Size { height: 1, ..size })).max(1) as usize;
    let mut cells = Bitmap::empty(Size {
        height: size.height.min(trusted),
        ..size
    })?;
    for y in 0..size.height {
        if y == cells.size().height {
            let mut taller = Bitmap::empty(Size {
                height: size.height.min(y.saturating_mul(4)),
                ..size
            })?;
            taller.words_mut()[..y * cells.pitch()].copy_from_slice(cells.words_mut());
            cells = taller;
        }
        read_row(y, cells.row_mut(y))?;
    }
    cells.trim();
    Ok(cells)
}

fn read_plain_row(text: &mut Text, size: Size, y: usize, row: &mut [u64]) -> Result<()> {
    let mut x = 0;
    while x < size.width {
        skip_blanks(text, &mut |_, _| Ok(()))?;
        let mut used = 0;
        for &byte in text.unread()? {
            match byte {
                b'0' | b'1' if x < size.width => {
                    row[x / 64] |= u64::from(byte & 1) << (x % 64);
                    x += 1;
                }
                b' ' => {}
                _ => break,
            }
            used += 1;
        }
        if used == 0 {
            return Err(text.expected(format_args!(
                "0 or 1 for cell {} of row {} in a {size} image",
                x + 1,
                y + 1
            )));
        }
        text.skip(used);
    }
    Ok(())
}

fn read_raw_row(
    size: Size,
    y: usize,
    row: &mut [u64],
    read: impl FnOnce(&mut [u8]) -> Result<usize>,
) -> Result<()> {
    let bytes = &mut bytemuck::cast_slice_mut(row)[..size.width.div_ceil(8)];
    if read(bytes)? < bytes.len() {
        return Err(Error::malformed(format!(
            "the file is cut off in row {} of a {size} image",
            y + 1
        )));
    }
    row.iter_mut()
        .for_each(|word| *word = mirror_bytes(u64::from_le(*word)));
    Ok(())
}

/// Reverses the bits of each byte: a raw PBM has its leftmost cell in the highest.
#[inline]
fn mirror_bytes(word: u64) -> u64 {
    [
        (4, 0x0F0F_0F0F_0F0F_0F0F),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ]
    .into_iter()
    .fold(word, |word, (shift, mask)| {
        (word & mask) << shift | (word >> shift) & mask
    })
}

pub(super) fn write(snapshot: &Snapshot, raster: Raster, sink: &mut impl Write) -> Result<()> {
    let (corner, size) = frame(snapshot)?;
    let cells = snapshot.pattern.window(&corner, size)?;
    raster.write_header(snapshot, &corner, size, sink)?;
    Ok(raster.write(&cells, sink)?)
}

/// The whole of a bounded world, or else the rectangle around the live cells.
fn frame(snapshot: &Snapshot) -> Result<(BigPoint, Size)> {
    if let Some(size) = snapshot.world.finite_size() {
        return Ok((BigPoint::default(), size));
    }
    let Some(bounds) = snapshot.pattern.bounds() else {
        return Ok((BigPoint::default(), Size::new(1, 1)));
    };
    let [width, height] = [&bounds.width, &bounds.height].map(|side| side.at_most(u64::MAX));
    let fits = |size: &Size| snapshot.budget.check(Bitmap::bytes(*size), "").is_ok();
    let size = Size::from_sides(&[width, height])
        .ok()
        .filter(fits)
        .ok_or_else(|| {
            Error::limit(format!(
                "the pattern spans {}x{} cells, too many for a PBM; save it as .mc",
                bounds.width, bounds.height
            ))
        })?;
    Ok((bounds.corner(), size))
}

/// The eight cells of each byte as text, each followed by a space.
static PLAIN_TEXT: [[u8; 16]; 256] = {
    let mut table = [*b"0 0 0 0 0 0 0 0 "; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        table[cell / 8][cell % 8 * 2] += ((cell / 8) >> (cell % 8) & 1) as u8;
        cell += 1;
    }
    table
};

impl Raster {
    fn row_bytes(self, width: u64) -> u64 {
        match self {
            Self::Plain => 2 * width,
            Self::Raw => width.div_ceil(8),
        }
    }

    pub(crate) fn bytes(self, size: Size) -> u64 {
        self.row_bytes(size.width as u64)
            .saturating_mul(size.height as u64)
    }

    pub(crate) fn write_header(
        self,
        snapshot: &Snapshot,
        corner: &BigPoint,
        size: Size,
        sink: &mut impl Write,
    ) -> io::Result<()> {
        let magic = if self == Self::Plain { "P1" } else { "P4" };
        writeln!(sink, "{magic}\n# {}", settings::line(snapshot, corner))?;
        snapshot
            .notes
            .write(["# Name: ", "# Author: ", "# "], sink)?;
        writeln!(sink, "{} {}", size.width, size.height)
    }

    /// Writes the rows alone, with no header.
    pub(crate) fn write(self, cells: &Bitmap, sink: &mut impl Write) -> io::Result<()> {
        let word_bytes = self.row_bytes(64) as usize;
        let mut buffer = vec![0; cells.pitch().min(PIECE_WORDS) * word_bytes];
        for row in cells.rows() {
            let mut cells_left = cells.size().width;
            for piece in row.chunks(PIECE_WORDS) {
                self.encode(piece, &mut buffer);
                let count = cells_left.min(64 * PIECE_WORDS);
                let encoded = &mut buffer[..self.row_bytes(count as u64) as usize];
                cells_left -= count;
                if let (Self::Plain, 0, Some(last)) = (self, cells_left, encoded.last_mut()) {
                    *last = b'\n';
                }
                sink.write_all(encoded)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn encode(self, words: &[u64], buffer: &mut [u8]) {
        match self {
            Self::Plain => {
                for (word, text) in words.iter().zip(buffer.chunks_exact_mut(128)) {
                    for (byte, text) in word
                        .to_le_bytes()
                        .into_iter()
                        .zip(text.chunks_exact_mut(16))
                    {
                        text.copy_from_slice(&PLAIN_TEXT[usize::from(byte)]);
                    }
                }
            }
            Self::Raw => {
                for (&word, bytes) in words.iter().zip(buffer.chunks_exact_mut(8)) {
                    bytes.copy_from_slice(&mirror_bytes(word).to_le_bytes());
                }
            }
        }
    }
}
