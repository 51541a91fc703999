//! Writing a run as a looping GIF animation.
//!
//! Each frame is written as it comes, so memory does not grow with the number of frames.

use std::io::{self, Write};

use gif::{Encoder, Frame, Repeat};

use super::{Recorder, Theme, Viewport};
use crate::base::error::{Error, Reason, Result};
use crate::universe::Universe;

/// How long each frame shows, in hundredths of a second. That is about 12 frames a second.
const FRAME_DELAY: u16 = 8;

pub(super) struct Animation {
    viewport: Viewport,
    width: u16,
    height: u16,
    /// The encoder cannot keep the sink, so it writes to a buffer that is emptied into the sink
    /// after each frame. It is `None` once the animation is finished.
    encoder: Option<Encoder<Vec<u8>>>,
}

impl Animation {
    pub(super) fn new(viewport: Viewport, theme: Theme) -> Result<Self> {
        let size = viewport.pixels();
        let too_large = |_| {
            let limit = u16::MAX;
            let message = format!("a GIF of {size} pixels is above its limit of {limit} a side");
            Error::limit(message).with_reason(Reason::PictureTooLarge)
        };
        let width = u16::try_from(size.width).map_err(too_large)?;
        let height = u16::try_from(size.height).map_err(too_large)?;

        let palette = theme.palette(viewport.shading);
        let mut encoder =
            Encoder::new(Vec::new(), width, height, &palette).map_err(io::Error::other)?;
        encoder
            .set_repeat(Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(Self {
            viewport,
            width,
            height,
            encoder: Some(encoder),
        })
    }
}

impl Recorder for Animation {
    fn record(&mut self, universe: &Universe, sink: &mut dyn Write) -> Result<()> {
        let Some(encoder) = &mut self.encoder else {
            return Ok(());
        };
        let pattern = universe.pattern()?;
        let mut pixels = Vec::new();
        self.viewport.try_for_each_row(&pattern, &mut |row| {
            pixels.extend_from_slice(row);
            Ok(())
        })?;
        let frame = Frame {
            width: self.width,
            height: self.height,
            delay: FRAME_DELAY,
            buffer: pixels.into(),
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        let encoded = std::mem::take(encoder.get_mut());
        Ok(sink.write_all(&encoded)?)
    }

    fn finish(&mut self, _: &Universe, sink: &mut dyn Write) -> Result<()> {
        if let Some(encoder) = self.encoder.take() {
            let trailer = encoder.into_inner().map_err(io::Error::other)?;
            sink.write_all(&trailer)?;
        }
        Ok(())
    }
}
