//! Symmetric soups, under Catagolue's names.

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

const NAMES: [(Symmetry, &str); 6] = [
    (Symmetry(&[Orientation::NONE]), "C1"),
    (
        Symmetry(&[Orientation::NONE, Orientation::HALF_TURN]),
        "C2_4",
    ),
    (
        Symmetry(&[
            Orientation::NONE,
            Orientation::HALF_TURN,
            Orientation::CLOCKWISE,
            Orientation::ANTICLOCKWISE,
        ]),
        "C4_4",
    ),
    (
        Symmetry(&[Orientation::NONE, Orientation::UP_DOWN]),
        "D2_+2",
    ),
    (
        Symmetry(&[
            Orientation::NONE,
            Orientation::HALF_TURN,
            Orientation::UP_DOWN,
            Orientation::LEFT_RIGHT,
        ]),
        "D4_+4",
    ),
    (Symmetry(&Orientation::ALL), "D8_4"),
];

impl Symmetry {
    /// The names promise a middle that lies between cells.
    pub(crate) fn check(self, volume: Size) -> Result<()> {
        let Size { width, height, .. } = volume.flat();
        let need = match self.0 {
            [_] => return Ok(()),
            _ if volume.depth.is_some() => "two dimensions",
            motions if width != height && motions.iter().any(|motion| motion.swaps_axes()) => {
                "a square"
            }
            motions
                if height % 2 == 1
                    || (width % 2 == 1 && motions.contains(&Orientation::HALF_TURN)) =>
            {
                "even sides"
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!(
            "the symmetry {self} needs {need}, but the soup is {volume}"
        ))
        .with_reason(Reason::SoupShape))
    }

    /// Gives each cell the state of the first, in reading order, of those that it is moved to.
    pub(super) fn impose(self, cells: Bitmap) -> Result<Bitmap> {
        if self == Self::default() {
            return Ok(cells);
        }
        let (mut result, far) = (Bitmap::empty(cells.size())?, cells.size().rect().high);
        for (x, y) in (0..=far.y).flat_map(|y| (0..=far.x).map(move |x| (x, y))) {
            let images = self
                .0
                .iter()
                .map(|motion| motion.apply(Point::new(2 * x - far.x, 2 * y - far.y)));
            let (first_y, first_x) = images
                .map(|at| ((at.y + far.y) / 2, (at.x + far.x) / 2))
                .min()
                .unwrap_or((y, x));
            if cells.get(first_x as usize, first_y as usize) {
                result.set(x as usize, y as usize);
            }
        }
        Ok(result)
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        NAMES[0].0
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
