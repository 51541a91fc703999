//! A table of each sampled generation's population.

use std::io::Write;

use super::Recorder;
use crate::base::error::Result;
use crate::universe::Universe;

#[derive(Default)]
pub(super) struct PopulationTable {
    has_header: bool,
}

impl Recorder for PopulationTable {
    fn record(&mut self, universe: &Universe, sink: &mut dyn Write) -> Result<()> {
        if !self.has_header {
            writeln!(sink, "generation,population")?;
            self.has_header = true;
        }
        Ok(writeln!(
            sink,
            "{},{}",
            universe.generation(),
            universe.population()
        )?)
    }
}
