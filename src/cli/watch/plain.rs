//! Frames as lines of text, one after another.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use super::{Ending, Glyphs, Screen, row_text};
use crate::base::geometry::BigPoint;
use crate::cli::failure::Result;
use crate::{Pattern, Size};

pub(super) struct Plain;

impl Screen for Plain {
    fn draw(&mut self, pattern: Pattern, size: Size, glyphs: Glyphs) -> Result<()> {
        let cells = pattern.window(&BigPoint::default(), size)?;
        let mut sink = BufWriter::new(io::stdout().lock());
        for y in 0..size.height {
            writeln!(sink, "{}", row_text(&cells, y, glyphs))?;
        }
        Ok(sink.flush()?)
    }

    fn wait(&mut self, until: Instant) -> Result<ControlFlow<Ending>> {
        std::thread::sleep(until.saturating_duration_since(Instant::now()));
        Ok(ControlFlow::Continue(()))
    }
}
