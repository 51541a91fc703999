//! Pattern files. A reader is chosen by the file's content, and a writer by name.

pub(crate) mod apgcode;
mod coordinates;
mod decode;
mod detect;
mod file;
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
mod snapshot;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use crate::base::budget::Budget;
use crate::base::count::MAX_COUNT_BITS;
use crate::base::error::{Error, Result};
use crate::base::names::{name_of, named};
use crate::rule::Rule;
use coordinates::{fields, parse_coordinate};
use detect::{Kind, Preamble};
pub(crate) use file::Anchor;
pub use file::PatternFile;
pub(crate) use notes::Notes;
pub use snapshot::Snapshot;
pub(crate) use text::Text;

/// Places in files are below 2 to this power.
const MAX_PLACE_BITS: u64 = 2 * MAX_COUNT_BITS;

pub(crate) fn read(source: impl Read, budget: Budget) -> Result<PatternFile> {
    read_text(Text::open(source)?, budget)
}

/// Reads only the cells of a PBM image, and ignores whatever its comments say.
pub(crate) fn read_pbm_cells(source: impl Read, budget: Budget) -> Result<PatternFile> {
    let mut text = Text::open(source)?;
    let header = pbm::Header::read(&mut text)?;
    let cells = header.read_cells(&mut text, budget)?;
    text.finish()?;
    Ok(PatternFile::from_image(cells.into(), header.size))
}

fn read_text(mut text: Text, budget: Budget) -> Result<PatternFile> {
    let preamble = Preamble::read(&mut text)?;
    let file = match detect::kind(&preamble, text.look_ahead()?)? {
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
    Ok(file)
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

const NAMES: [(Format, &str); 7] = [
    (Format::Rle, "rle"),
    (Format::Macrocell, "mc"),
    (Format::Plaintext, "cells"),
    (Format::Life106, "lif"),
    (Format::Rle3, "rle3"),
    (Format::Pbm, "pbm"),
    (Format::PlainPbm, "pbm-plain"),
];

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(format, _)| format)
    }

    /// Refuses a rule with a number of dimensions that the format cannot hold.
    pub fn check_dimensions(self, rule: &Rule) -> Result<(), Error> {
        match (self, rule.is_3d()) {
            (Self::Life106, _) | (Self::Rle3, true) => Ok(()),
            (Self::Rle3, false) => Err(Error::invalid(
                "rle3 is for three dimensions; save it as .rle",
            )),
            (_, true) => Err(Error::invalid(format!(
                "{self} has only two dimensions; save it as .rle3 or .lif"
            ))),
            (_, false) => Ok(()),
        }
    }

    /// Whether it holds the cells of a rule as they are. Otherwise all but state 0 become state 1.
    pub fn keeps_states(self, rule: &Rule) -> bool {
        rule.states() == 2 || matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Whether a file says enough for a run to go on from it: the rule, world and generation.
    pub fn keeps_settings(self) -> bool {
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
