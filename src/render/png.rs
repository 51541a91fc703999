//! Writing one generation as a PNG image.

use std::io::{self, Write};

use png::{ColorType, Encoder, EncodingError, Filter};

use super::{Theme, Viewport};
use crate::base::error::{Error, Result};
use crate::pattern::Pattern;

pub(super) fn write(
    pattern: &Pattern,
    viewport: &Viewport,
    theme: Theme,
    sink: &mut dyn Write,
) -> Result<()> {
    let size = viewport.pixels();
    let mut encoder = Encoder::new(sink, size.width as u32, size.height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(theme.palette(viewport.shading));
    // A row of pixels often repeats the row above, and this filter turns such a row into zeros.
    encoder.set_filter(Filter::Up);

    let mut image = encoder.write_header().map_err(to_error)?;
    let mut rows = image.stream_writer().map_err(to_error)?;
    viewport.try_for_each_row(pattern, &mut |row| Ok(rows.write_all(row)?))?;
    rows.finish().map_err(to_error)?;
    image.finish().map_err(to_error)
}

/// The sink's own errors are unwrapped, so that a closed pipe is still recognised as one.
fn to_error(error: EncodingError) -> Error {
    match error {
        EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
