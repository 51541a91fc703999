//! The size of a board, a soup or a picture.

use std::fmt;
use std::str::FromStr;

use super::{Point, Rect};
use crate::base::count::Count;
use crate::base::error::{Error, Result, quoted};

/// The longest side of a bounded world.
pub(crate) const MAX_SIDE: u64 = u32::MAX as u64;

/// A number of columns and rows, and in three dimensions a number of layers.
///
/// It parses from, and displays as, `80x24` or `9x8x7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) depth: Option<usize>,
}

impl Size {
    /// A size in two dimensions.
    pub const fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            depth: None,
        }
    }

    /// The same columns and rows, in three dimensions.
    #[must_use]
    pub const fn with_depth(self, depth: usize) -> Self {
        Self {
            depth: Some(depth),
            ..self
        }
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height
    }

    /// The number of layers, if the size has three dimensions.
    pub const fn depth(self) -> Option<usize> {
        self.depth
    }

    /// The size with these two or three sides. Fails unless each is from 1 to [`MAX_SIDE`].
    pub(crate) fn from_sides(sides: &[u64]) -> Result<Self> {
        if !sides.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            let sides: Vec<String> = sides.iter().map(u64::to_string).collect();
            let size = sides.join("x");
            return Err(Error::invalid(format!(
                "the size is {size}, but each side must be from 1 to {MAX_SIDE}"
            )));
        }
        Ok(Self {
            width: sides[0] as usize,
            height: sides[1] as usize,
            depth: sides.get(2).map(|&depth| depth as usize),
        })
    }

    /// Checks a size that a caller has made, as [`Size::from_sides`] does.
    pub(crate) fn checked(self) -> Result<Self> {
        let sides = [self.width, self.height].into_iter().chain(self.depth);
        Self::from_sides(&sides.map(|side| side as u64).collect::<Vec<_>>())
    }

    /// The size of one layer.
    pub(crate) fn flat(self) -> Self {
        Self::new(self.width, self.height)
    }

    /// The number of layers, which is 1 in two dimensions.
    pub(crate) fn layers(self) -> usize {
        self.depth.unwrap_or(1)
    }

    /// The number of cells in one layer.
    pub(crate) fn cells(self) -> u64 {
        (self.width as u64).saturating_mul(self.height as u64)
    }

    /// The rectangle of this size whose top left cell is (0, 0).
    pub(crate) fn rect(self) -> Rect {
        let from_zero = |side: usize| [0, side as i64 - 1];
        Rect::new(from_zero(self.width), from_zero(self.height)).in_layers(from_zero(self.layers()))
    }

    /// Whether the point's column and row lie inside [`Size::rect`].
    pub(crate) fn contains(self, point: Point) -> bool {
        self.rect().contains(point)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        if let Some(depth) = self.depth {
            write!(f, "x{depth}")?;
        }
        Ok(())
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse_side = |side: &str| Some(side.parse::<Count>().ok()?.at_most(u64::MAX));
        let sides: Option<Vec<u64>> = text.split(['x', 'X', '×']).map(parse_side).collect();
        match sides {
            Some(sides) if (2..=3).contains(&sides.len()) => Self::from_sides(&sides),
            _ => Err(Error::invalid(format!(
                "{} is not a size such as 80x24 or 32x32x32",
                quoted(text)
            ))),
        }
    }
}
