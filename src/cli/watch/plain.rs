//! Frames as lines of text, one after another.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

use super::{Screen, row_text};
use crate::error::Result;
use crate::geometry::{Offset, Size};
use crate::pattern::Pattern;

pub(super) struct Plain;

impl Screen for Plain {
    fn draw(&mut self, pattern: Pattern, size: Size) -> Result<()> {
        let cells = pattern.window(&Offset::default(), size)?;
        let mut sink = BufWriter::new(io::stdout().lock());
        for y in 0..size.height {
            row_text(&cells, y).chain([b'\n']).try_for_each(|byte| sink.write_all(&[byte]))?;
        }
        Ok(sink.flush()?)
    }

    fn wait(&mut self, until: Instant) -> Result<ControlFlow<ExitCode>> {
        std::thread::sleep(until.saturating_duration_since(Instant::now()));
        Ok(ControlFlow::Continue(()))
    }
}
