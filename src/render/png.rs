//! One generation as a PNG image.

use std::io::{self, Write};

use png::{ColorType, Encoder, EncodingError, Filter};

use super::{Camera, Theme};
use crate::error::{Error, Result};
use crate::pattern::Pattern;

/// About the pixels on the longer side, unless the user chooses a scale.
pub(crate) const SIDE: u64 = 1000;

pub(crate) fn write(pattern: &Pattern, camera: &Camera, theme: Theme, sink: impl Write) -> Result<()> {
    let failed = |error: EncodingError| {
        Error::from(if let EncodingError::IoError(error) = error { error } else { io::Error::other(error) })
    };
    let mut encoder = Encoder::new(sink, camera.pixels().width as u32, camera.pixels().height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(theme.palette(camera.shading));
    encoder.set_filter(Filter::Up);
    let mut image = encoder.write_header().map_err(failed)?;
    let mut rows = image.stream_writer().map_err(failed)?;
    camera.try_for_each_row(pattern, |row| Ok(rows.write_all(row)?))?;
    rows.finish().and_then(|()| image.finish()).map_err(failed)
}
