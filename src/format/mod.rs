//! Pattern files. A reader is chosen by the file's content, and a writer by name.

mod coordinates;
mod decode;
pub(crate) mod pbm;
mod settings;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::io::{BufWriter, Read, Write};
use std::str::FromStr;

use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Size;
use crate::memory::Budget;
use crate::names::{name_of, named};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{World, WorldKind};
pub(crate) use coordinates::{fields, parse_coordinate};
pub(crate) use text::Text;

/// What a source gives: cells, and whatever it says about how to run them.
#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) pattern: Pattern,
    pub(crate) placement: Placement,
    pub(crate) rule: Option<Rule>,
    pub(crate) world: Option<WorldKind>,
    /// The world's size, should it be bounded.
    pub(crate) size: Option<Size>,
    pub(crate) generation: Count,
    /// Things that the user should know, though they are no errors.
    pub(crate) warnings: Vec<String>,
}

/// How a pattern is put into a bounded world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Where it is.
    Exact,
    /// Where it is, if that is inside; otherwise in the centre.
    Loose,
    /// With its frame, which starts at the pattern's origin, in the centre.
    Framed(Size),
}

impl Document {
    /// Cells, and nothing else said.
    pub(crate) fn new(pattern: Pattern, placement: Placement) -> Self {
        Self { pattern, placement, rule: None, world: None, size: None, generation: 0.into(), warnings: Vec::new() }
    }
}

/// A run at one generation, as writers get it.
pub(crate) struct Snapshot<'a> {
    pub(crate) pattern: Pattern,
    pub(crate) rule: &'a Rule,
    pub(crate) world: &'a World,
    pub(crate) generation: &'a Count,
    pub(crate) budget: Budget,
}

pub(crate) fn read(source: impl Read, budget: Budget) -> Result<Document> {
    let mut text = Text::open(source)?;
    text.skip_whitespace()?;
    let document = match text.look_ahead()? {
        [] => Err(Error::malformed("the file is empty")),
        start if pbm::recognises(start) => pbm::read(&mut text, budget),
        _ => coordinates::read(&mut text, budget),
    }?;
    text.finish()?;
    Ok(document)
}

/// A file format to write. It displays as, and parses from, the name in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A raw (P4) portable bitmap, with the rule, world and generation in a comment (`pbm`).
    Pbm,
    /// The same as plain (P1) text (`pbm-plain`).
    PlainPbm,
    /// Life 1.06: the coordinates of the live cells, and nothing else (`lif`).
    Life106,
}

const NAMES: [(Format, &str); 3] = [(Format::Pbm, "pbm"), (Format::PlainPbm, "pbm-plain"), (Format::Life106, "lif")];

impl Format {
    pub(crate) fn write(self, snapshot: &Snapshot, sink: impl Write) -> Result<()> {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        match self {
            Self::Pbm => pbm::write(snapshot, pbm::Raster::Raw, &mut sink),
            Self::PlainPbm => pbm::write(snapshot, pbm::Raster::Plain, &mut sink),
            Self::Life106 => coordinates::write(&snapshot.pattern, &mut sink),
        }?;
        Ok(sink.flush()?)
    }

    /// Whether a file says enough for a run to go on from it with no options.
    pub(crate) fn keeps_settings(self) -> bool {
        self != Self::Life106
    }

    /// The fewest bytes that a file of this world takes, whatever lives in it.
    pub(crate) fn least_bytes(self, world: &World) -> u64 {
        match (self, world.size()) {
            (Self::Pbm, Some(size)) => pbm::Raster::Raw.bytes(size),
            (Self::PlainPbm, Some(size)) => pbm::Raster::Plain.bytes(size),
            _ => 0,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(&NAMES, self))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&NAMES, text, "a format")
    }
}
