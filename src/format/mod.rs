//! Pattern files. A reader is chosen by the file's content, and a writer by name.

pub(crate) mod apgcode;
mod coordinates;
mod decode;
mod detect;
mod golly;
mod macrocell;
mod mcell;
mod notes;
pub(crate) mod pbm;
mod plaintext;
mod png;
mod rle;
mod settings;
mod size;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::io::{BufWriter, Read, Write};
use std::str::FromStr;

use crate::count::{Count, MOST_BITS};
use crate::error::{Error, Result};
use crate::geometry::{Size, Volume};
use crate::memory::Budget;
use crate::names::{name_of, named};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Edges, World, WorldKind};
pub(crate) use coordinates::{fields, parse_coordinate};
use detect::{Kind, Preamble};
use golly::States;
pub(crate) use notes::Notes;
use text::Position;
pub(crate) use text::Text;

/// Places in files are below 2 to this power.
const MOST_PLACE_BITS: u64 = 2 * MOST_BITS;

/// What a source gives: cells, and whatever it says about how to run them.
#[derive(Debug)]
pub(crate) struct Document {
    pub(crate) pattern: Pattern,
    pub(crate) placement: Placement,
    /// An error if it names a rule that does not run.
    pub(crate) rule: Option<Result<Rule>>,
    states: States,
    /// If it is above 1, and where it first is.
    highest_state: Option<(u8, Position)>,
    pub(crate) world: Option<WorldKind>,
    /// The world's size, should it be bounded.
    pub(crate) size: Option<Volume>,
    pub(crate) generation: Count,
    pub(crate) notes: Notes,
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
    Framed(Volume),
    /// Where it is, with (0, 0) at the centre, as in Golly.
    Golly,
}

impl Document {
    /// Cells, and nothing else said.
    pub(crate) fn new(pattern: Pattern, placement: Placement) -> Self {
        let (rule, states, highest_state, world, size, generation, notes, warnings) = Default::default();
        Self { pattern, placement, rule, states, highest_state, world, size, generation, notes, warnings }
    }

    /// An image is a torus of its size.
    pub(crate) fn of_image(cells: Pattern, size: Size) -> Self {
        Self::new(cells, Placement::Framed(size.into()))
            .in_world(Some(WorldKind::plain(Edges::Torus)), Some(size.into()))
    }

    /// The same, with the world that it is in unless the user chooses another.
    pub(crate) fn in_world(self, world: Option<WorldKind>, size: Option<Volume>) -> Self {
        Self { world, size, ..self }
    }
}

/// A run at one generation, as writers get it.
pub(crate) struct Snapshot<'a> {
    pub(crate) pattern: Pattern,
    pub(crate) rule: &'a Rule,
    pub(crate) world: &'a World,
    pub(crate) generation: &'a Count,
    pub(crate) notes: &'a Notes,
    pub(crate) budget: Budget,
}

pub(crate) fn read(source: impl Read, budget: Budget) -> Result<Document> {
    let mut text = Text::open(source)?;
    let preamble = Preamble::read(&mut text)?;
    let document = match detect::kind(&preamble, text.look_ahead()?)? {
        Kind::Pbm => pbm::read(&mut text, budget),
        Kind::Png => png::read(&mut text, budget),
        Kind::Rle3 => rle::space::read(&mut text, preamble, budget),
        Kind::Rle => rle::read(&mut text, preamble, budget),
        Kind::Plaintext => plaintext::read(&mut text, preamble, budget),
        Kind::Life105 => plaintext::read_life_105(&mut text, preamble, budget),
        Kind::Coordinates => coordinates::read(&mut text, preamble, budget),
        Kind::Macrocell => macrocell::read(&mut text, preamble, budget),
        Kind::MCell => mcell::read(&mut text, preamble, budget),
        Kind::Apgcode => apgcode::read(&mut text, budget),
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
    /// Life 1.06: the two or three coordinates of each live cell, and nothing else (`lif`).
    Life106,
    /// Run-length encoding as Golly writes it, with the rule, world, position and generation (`rle`).
    Rle,
    /// Golly's quadtree, which keeps as much as RLE and holds patterns of any size (`mc`).
    Macrocell,
    /// Rows of `.` and `O` (`cells`).
    Plaintext,
    /// Golly's run-length encoding for three dimensions, which keeps as much as RLE (`rle3`).
    Rle3,
}

pub(crate) const NAMES: [(Format, &str); 7] = [
    (Format::Rle, "rle"),
    (Format::Macrocell, "mc"),
    (Format::Plaintext, "cells"),
    (Format::Life106, "lif"),
    (Format::Rle3, "rle3"),
    (Format::Pbm, "pbm"),
    (Format::PlainPbm, "pbm-plain"),
];

impl Format {
    /// The snapshot has passed [`Format::checked_bytes`].
    pub(crate) fn write(self, snapshot: &Snapshot, sink: impl Write) -> Result<()> {
        self.write_to(snapshot, &mut BufWriter::with_capacity(1 << 16, Box::new(sink)))
    }

    /// One copy of the writers serves all sinks.
    fn write_to(self, snapshot: &Snapshot, sink: &mut BufWriter<Box<dyn Write + '_>>) -> Result<()> {
        match self {
            Self::Pbm => pbm::write(snapshot, pbm::Raster::Raw, sink),
            Self::PlainPbm => pbm::write(snapshot, pbm::Raster::Plain, sink),
            Self::Life106 => coordinates::write(snapshot, sink),
            Self::Rle3 => rle::space::write(snapshot, sink),
            Self::Rle => rle::write(snapshot, sink),
            Self::Macrocell => macrocell::write(snapshot, sink),
            Self::Plaintext => plaintext::write(snapshot, sink),
        }?;
        Ok(sink.flush()?)
    }

    /// Refuses a run of the wrong number of dimensions.
    pub(crate) fn check_dimensions(self, rule: &Rule) -> Result<()> {
        match (self, rule.is_spatial()) {
            (Self::Life106, _) | (Self::Rle3, true) => Ok(()),
            (Self::Rle3, false) => Err(Error::invalid("rle3 is for three dimensions; save it as .rle")),
            (_, true) => Err(Error::invalid(format!("{self} has only two dimensions; save it as .rle3 or .lif"))),
            (_, false) => Ok(()),
        }
    }

    /// Whether it holds the cells of a rule as they are. Otherwise all but state 0 become state 1.
    pub(crate) fn keeps_states(self, rule: &Rule) -> bool {
        rule.states() == 2 || matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Whether a file says enough for a run to go on from it with no options.
    pub(crate) fn keeps_settings(self) -> bool {
        !matches!(self, Self::Life106 | Self::Plaintext)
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
