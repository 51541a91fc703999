//! Conditions that depend only on the number of live neighbours.

use std::fmt;

use crate::base::error::{Error, Result};

/// The cells that count as a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Moore,
    /// All but north-east and south-west, as in Golly.
    Hexagonal,
    VonNeumann,
    /// In three dimensions: all 26 that touch the cell, or those that share a face, only an edge or only a corner.
    Cube,
    Faces,
    Edges,
    Corners,
}

impl Neighbourhood {
    pub(super) const PLANAR: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];
    pub(super) const SPATIAL: [Self; 4] = [Self::Cube, Self::Faces, Self::Edges, Self::Corners];

    /// Its cells, as the bits of a [`super::Block`].
    pub(crate) fn mask(self) -> u32 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
            Self::Cube => 0o777_757_777,
            Self::Faces => 0o020_252_020,
            Self::Edges => 0o252_505_252,
            Self::Corners => 0o505_000_505,
        }
    }

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore | Self::Cube => "",
            Self::Faces => "F",
            Self::Edges => "E",
            Self::Corners => "C",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }

    pub(super) fn count(self, digit: char) -> Result<u32> {
        let most = self.mask().count_ones();
        let wrong = || Error::invalid(format!("'{digit}' is not a neighbour count (0 to {most})"));
        digit.to_digit(most + 1).ok_or_else(wrong)
    }
}

/// A set of neighbour counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counts(pub(crate) u32);

impl Counts {
    pub(crate) fn contains(self, count: u32) -> bool {
        self.0.unbounded_shr(count) & 1 == 1
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..=8)
            .filter(|&count| self.contains(count))
            .try_for_each(|count| write!(f, "{count}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counted {
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) birth: Counts,
    pub(crate) survival: Counts,
}

impl Counted {
    /// From a bit for each count of birth and of survival. Bits above 8 are ignored.
    pub(crate) fn life_like(birth: u32, survival: u32) -> Self {
        Self {
            neighbourhood: Neighbourhood::Moore,
            birth: Counts(birth & 0x1FF),
            survival: Counts(survival & 0x1FF),
        }
    }

    pub(crate) fn holds(self, alive: bool, neighbours: u32) -> bool {
        if alive { self.survival } else { self.birth }.contains(neighbours)
    }
}
