//! One generation as a PNG image.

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
    let failed = |error: EncodingError| {
        Error::from(if let EncodingError::IoError(error) = error {
            error
        } else {
            io::Error::other(error)
        })
    };
    let mut encoder = Encoder::new(
        sink,
        viewport.pixels().width as u32,
        viewport.pixels().height as u32,
    );
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(theme.palette(viewport.shading));
    encoder.set_filter(Filter::Up);
    let mut image = encoder.write_header().map_err(failed)?;
    let mut rows = image.stream_writer().map_err(failed)?;
    viewport.try_for_each_row(pattern, |row| Ok(rows.write_all(row)?))?;
    rows.finish().and_then(|()| image.finish()).map_err(failed)
}
