//! A looping animation. Each frame is written as it comes, so memory does not grow with their number.

use std::io::{self, Write};

use gif::{Encoder, Frame, Repeat};

use super::{Recorder, Theme, Viewport};
use crate::base::error::{Error, Reason, Result};
use crate::universe::Universe;

/// In hundredths of a second: about 12 frames a second.
const DELAY: u16 = 8;

pub(super) struct Animation {
    viewport: Viewport,
    sides: [u16; 2],
    encoder: Option<Encoder<Vec<u8>>>,
}

impl Animation {
    pub(super) fn new(viewport: Viewport, theme: Theme) -> Result<Self> {
        let size = viewport.pixels();
        let (Ok(width), Ok(height)) = (size.width.try_into(), size.height.try_into()) else {
            return Err(Error::limit(format!(
                "a GIF of {size} pixels is above its limit of 65535 a side"
            ))
            .with_reason(Reason::PictureTooLarge));
        };
        let mut encoder = Encoder::new(Vec::new(), width, height, &theme.palette(viewport.shading))
            .map_err(io::Error::other)?;
        encoder
            .set_repeat(Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(Self {
            viewport,
            sides: [width, height],
            encoder: Some(encoder),
        })
    }
}

impl Recorder for Animation {
    fn record(&mut self, universe: &Universe, sink: &mut dyn Write) -> Result<()> {
        let (Some(encoder), [width, height]) = (&mut self.encoder, self.sides) else {
            return Ok(());
        };
        let mut pixels = Vec::new();
        self.viewport
            .try_for_each_row(&universe.pattern()?, |row| Ok(pixels.write_all(row)?))?;
        let frame = Frame {
            width,
            height,
            delay: DELAY,
            buffer: pixels.into(),
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        Ok(sink.write_all(&std::mem::take(encoder.get_mut()))?)
    }

    fn finish(&mut self, _: &Universe, sink: &mut dyn Write) -> Result<()> {
        let trailer = self
            .encoder
            .take()
            .map(Encoder::into_inner)
            .transpose()
            .map_err(io::Error::other)?;
        Ok(sink.write_all(&trailer.unwrap_or_default())?)
    }
}
