//! Totalistic conditions, which depend only on whether a cell is alive and on how many of its
//! neighbours are. (The literature's full name for them is *outer* totalistic.)

use std::ops::RangeInclusive;

use super::CellBlock;

/// The cells that count as a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    /// All eight cells around it.
    Moore,
    /// All but north-east and south-west, which is how Golly lays hexagons on a square grid.
    Hexagonal,
    /// North, east, south and west.
    VonNeumann,
    /// In three dimensions, all 26 cells that touch it.
    Cube,
    /// In three dimensions, the 6 cells that share a face with it.
    Faces,
    /// In three dimensions, the 12 cells that share only an edge with it.
    Edges,
    /// In three dimensions, the 8 cells that share only a corner with it.
    Corners,
}

impl Neighbourhood {
    pub(super) const ALL_2D: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];
    pub(super) const ALL_3D: [Self; 4] = [Self::Cube, Self::Faces, Self::Edges, Self::Corners];

    pub(super) fn is_3d(self) -> bool {
        matches!(self, Self::Cube | Self::Faces | Self::Edges | Self::Corners)
    }

    /// Its cells, as the bits of a [`CellBlock`].
    pub(crate) fn mask(self) -> CellBlock {
        match self {
            // Each group of three bits is a row.
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
            // Each octal digit is a row, and each group of three digits is a layer.
            Self::Cube => 0o777_757_777,
            Self::Faces => 0o020_252_020,
            Self::Edges => 0o252_505_252,
            Self::Corners => 0o505_000_505,
        }
    }

    /// The number of neighbours that a cell has.
    pub(super) fn size(self) -> u32 {
        self.mask().count_ones()
    }

    /// The number of live neighbours of the block's centre.
    pub(super) fn count_in(self, block: CellBlock) -> u32 {
        (block & self.mask()).count_ones()
    }

    /// The letter that ends a rule with this neighbourhood. The two usual ones have none.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore | Self::Cube => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
            Self::Faces => "F",
            Self::Edges => "E",
            Self::Corners => "C",
        }
    }
}

/// A set of neighbour counts. Bit `n` is set if the set holds the count `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CountSet(pub(super) u32);

impl CountSet {
    pub(super) fn from_range(counts: RangeInclusive<u32>) -> Self {
        let mut set = Self::default();
        for count in counts {
            set.insert(count);
        }
        set
    }

    pub(super) fn insert(&mut self, count: u32) {
        self.0 |= 1 << count;
    }

    pub(crate) fn contains(self, count: u32) -> bool {
        self.0.unbounded_shr(count) & 1 == 1
    }

    /// The counts, in ascending order.
    pub(super) fn iter(self) -> impl Iterator<Item = u32> {
        (0..u32::BITS).filter(move |&count| self.contains(count))
    }
}

/// A condition that depends only on the number of live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub(crate) neighbourhood: Neighbourhood,
    /// The counts at which a dead cell is born.
    pub(crate) birth: CountSet,
    /// The counts at which a live cell survives.
    pub(crate) survival: CountSet,
}

impl Totalistic {
    /// A condition on the Moore neighbourhood. Bit `n` of each argument stands for `n` neighbours,
    /// and the bits above 8 are ignored.
    pub(crate) fn life_like(birth: u32, survival: u32) -> Self {
        let possible = CountSet::from_range(0..=8);
        Self {
            neighbourhood: Neighbourhood::Moore,
            birth: CountSet(birth & possible.0),
            survival: CountSet(survival & possible.0),
        }
    }

    /// Whether a cell with this many live neighbours is alive in the next generation.
    pub(crate) fn holds(self, is_alive: bool, neighbours: u32) -> bool {
        let counts = if is_alive { self.survival } else { self.birth };
        counts.contains(neighbours)
    }
}
