//! The symmetries that a soup can have. Their names are those of Catagolue, the online census of
//! soups.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Reason, Result};
use crate::base::geometry::{Orientation, Point, Size};
use crate::base::names::{name_of, named};
use crate::store::Bitmap;

/// The turns and reflections about its middle that leave a soup as it is.
///
/// It parses from, and displays as, Catagolue's name: `C1` (none, which is the default), `C2_4`,
/// `C4_4`, `D2_+2`, `D4_+4` or `D8_4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(&'static [Orientation]);

const ASYMMETRIC: Symmetry = Symmetry(&[Orientation::NONE]);
const HALF_TURNS: Symmetry = Symmetry(&[Orientation::NONE, Orientation::HALF_TURN]);
const QUARTER_TURNS: Symmetry = Symmetry(&[
    Orientation::NONE,
    Orientation::HALF_TURN,
    Orientation::CLOCKWISE,
    Orientation::ANTICLOCKWISE,
]);
const ONE_MIRROR: Symmetry = Symmetry(&[Orientation::NONE, Orientation::UP_DOWN]);
const TWO_MIRRORS: Symmetry = Symmetry(&[
    Orientation::NONE,
    Orientation::HALF_TURN,
    Orientation::UP_DOWN,
    Orientation::LEFT_RIGHT,
]);
const FOUR_MIRRORS: Symmetry = Symmetry(&Orientation::ALL);

const NAMES: [(Symmetry, &str); 6] = [
    (ASYMMETRIC, "C1"),
    (HALF_TURNS, "C2_4"),
    (QUARTER_TURNS, "C4_4"),
    (ONE_MIRROR, "D2_+2"),
    (TWO_MIRRORS, "D4_+4"),
    (FOUR_MIRRORS, "D8_4"),
];

impl Symmetry {
    /// Refuses a size at which a soup cannot have this symmetry.
    pub(crate) fn check(self, size: Size) -> Result<()> {
        let Some(requirement) = self.unmet_requirement(size) else {
            return Ok(());
        };
        let message = format!("the symmetry {self} needs {requirement}, but the soup is {size}");
        Err(Error::invalid(message).with_reason(Reason::SoupShape))
    }

    fn unmet_requirement(self, size: Size) -> Option<&'static str> {
        if self == ASYMMETRIC {
            return None;
        }
        if size.depth.is_some() {
            return Some("two dimensions");
        }
        let swaps_axes = self.0.iter().any(|orientation| orientation.swaps_axes());
        if swaps_axes && size.width != size.height {
            return Some("a square");
        }
        // The last digit of each name says that the middle lies between cells, and not on one. All
        // the symmetries reverse the rows, but only those with a half turn reverse the columns.
        let reverses_columns = self.0.contains(&Orientation::HALF_TURN);
        if size.height % 2 == 1 || (reverses_columns && size.width % 2 == 1) {
            return Some("even sides");
        }
        None
    }

    /// Makes some cells symmetric. Each cell copies the first of its images, in reading order.
    pub(super) fn impose(self, cells: Bitmap) -> Result<Bitmap> {
        if self == ASYMMETRIC {
            return Ok(cells);
        }
        let mut symmetric = Bitmap::empty(cells.size())?;
        let last_cell = cells.size().rect().high;
        for y in 0..=last_cell.y {
            for x in 0..=last_cell.x {
                let source = self.first_image(Point::new(x, y), last_cell);
                if cells.get(source.x as usize, source.y as usize) {
                    symmetric.set(x as usize, y as usize);
                }
            }
        }
        Ok(symmetric)
    }

    /// The first, in reading order, of the cells that the symmetry maps `cell` to. The soup reaches
    /// from (0, 0) to `last_cell`.
    fn first_image(self, cell: Point, last_cell: Point) -> Point {
        // The middle lies between cells, so distances from it are counted in half cells.
        let from_middle = Point::new(2 * cell.x - last_cell.x, 2 * cell.y - last_cell.y);
        let first = self
            .0
            .iter()
            .map(|orientation| orientation.apply(from_middle))
            .min_by_key(|image| (image.y, image.x))
            .unwrap_or(from_middle);
        Point::new((first.x + last_cell.x) / 2, (first.y + last_cell.y) / 2)
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        ASYMMETRIC
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(&NAMES, self))
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&NAMES, text, "a symmetry")
    }
}
