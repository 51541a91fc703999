//! A PNG image as a board: dark pixels are alive, and what shows through is white.

use std::io::Cursor;

use png::{Decoder, DecodingError, Limits, Transformations};

use super::text::Text;
use super::{PatternFile, pbm};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Size;
use crate::store::Bitmap;

/// Deflate packs nothing by more than this, so a header that claims more pixels is false.
const BEST_PACKING: u64 = 1032;

pub(super) fn read(text: &mut Text, budget: Budget) -> Result<PatternFile> {
    let mut bytes = Vec::new();
    while let piece @ [_, ..] = text.unread()? {
        budget
            .for_growth()
            .check(2 * bytes.len() as u64, "the image")?;
        bytes.extend_from_slice(piece);
        let length = piece.len();
        text.skip(length);
    }
    let damaged = |error: DecodingError| {
        Error::malformed(format!("the PNG image is damaged or cut off: {error}"))
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(&bytes), Limits { bytes: 256 << 20 });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = Size::new(reader.info().width as usize, reader.info().height as usize);
    if size.cells() / 8 > BEST_PACKING * bytes.len() as u64 {
        return Err(Error::malformed(format!(
            "the file is too short for a {size} image: it is cut off"
        )));
    }
    // Interlaced rows do not come in order, so such an image is decoded whole.
    let samples = reader.output_color_type().0.samples();
    let whole_bytes = if reader.info().interlaced {
        size.cells().saturating_mul(samples as u64)
    } else {
        0
    };
    budget.check(
        whole_bytes.saturating_add(2 * Bitmap::bytes(size)),
        format_args!("a {size} image"),
    )?;
    let mut whole = vec![0; whole_bytes as usize];
    if !whole.is_empty() {
        reader.next_frame(&mut whole).map_err(damaged)?;
    }

    let mut has_greys = false;
    let cells = pbm::read_rows(size, |y, row| {
        let pixels = match whole.chunks(size.width * samples).nth(y) {
            Some(pixels) => pixels,
            None => reader
                .next_row()
                .map_err(damaged)?
                .map_or(&[][..], |row| row.data()),
        };
        for (x, darkness) in pixels
            .chunks_exact(samples)
            .map(darkness)
            .enumerate()
            .take(size.width)
        {
            row[x / 64] |= u64::from(darkness >= 128) << (x % 64);
            has_greys |= (64..192).contains(&darkness);
        }
        Ok(())
    })?;
    let mut file = PatternFile::from_image(cells.into(), size);
    file.warnings.extend(
        has_greys.then(|| "the image is not black and white; its darker pixels are alive".into()),
    );
    Ok(file)
}

/// From 0 for white to 255 for black.
fn darkness(pixel: &[u8]) -> u32 {
    let sample = |index: usize| u32::from(pixel[index]);
    let light = if pixel.len() < 3 {
        sample(0)
    } else {
        (2 * sample(0) + 7 * sample(1) + sample(2)) / 10
    };
    (255 - light)
        * if pixel.len().is_multiple_of(2) {
            sample(pixel.len() - 1)
        } else {
            255
        }
        / 255
}
