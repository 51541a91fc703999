//! Golly's grids: their notation in a rule's suffix, and those that are none of our own worlds.

use super::{Board, Edges, Shape, World};
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::MAX_SIDE;
use crate::base::geometry::{Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grid {
    /// One axis wraps, and the other, whose side is 0, has no end.
    Tube,
    /// Likewise, with dead cells beyond the edges.
    Strip,
    /// Crossing the bottom adds `x` to the column, or crossing the right adds `y` to the row.
    ShiftedTorus(Point),
    /// The twist is at the left and right if `sideways`, and moves cells by one more if `shifted`.
    Klein {
        sideways: bool,
        shifted: bool,
    },
    CrossSurface,
    Sphere,
}

impl Grid {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Tube => "tube",
            Self::Strip => "strip",
            Self::ShiftedTorus(_) => "torus",
            Self::Klein { .. } => "klein",
            Self::CrossSurface => "cross-surface",
            Self::Sphere => "sphere",
        }
    }

    /// Each grid is the plane folded by a group of motions, so this holds at any distance from the board.
    pub(super) fn locate(self, size: Size, Point { x, y, .. }: Point) -> Option<Point> {
        let (width, height) = (size.width as i64, size.height as i64);
        // How often a position has crossed an edge, and where it then is.
        let wrap = |at: i64, side: i64| {
            if side == 0 {
                (0, at)
            } else {
                (at.div_euclid(side), at.rem_euclid(side))
            }
        };
        let ((across, column), (down, row)) = (wrap(x, width), wrap(y, height));
        let twist = |at: i64, side: i64, crossings: i64, shifted: bool| match crossings % 2 {
            0 => at,
            _ => (side - 1 - i64::from(shifted) - at).rem_euclid(side),
        };
        let (x, y) = match self {
            Self::Strip if across != 0 || down != 0 => return None,
            Self::Tube | Self::Strip => (column, row),
            Self::ShiftedTorus(shift) => (
                wrap(x + down * shift.x, width).1,
                wrap(y + across * shift.y, height).1,
            ),
            Self::Klein {
                sideways: false,
                shifted,
            } => (twist(column, width, down, shifted), row),
            Self::Klein {
                sideways: true,
                shifted,
            } => (column, twist(row, height, across, shifted)),
            Self::CrossSurface => (
                twist(column, width, down, false),
                twist(row, height, across, false),
            ),
            Self::Sphere => match (across % 2 != 0, down % 2 != 0) {
                (false, false) => (column, row),
                (true, false) => (row, width - 1 - column),
                (false, true) => (width - 1 - row, column),
                (true, true) => (width - 1 - column, width - 1 - row),
            },
        };
        Some(Point::new(x, y))
    }
}

/// One side in a suffix: `20`, `20*`, `20+3` or `20*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, rest) = text.split_at(
            text.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(text.len()),
        );
        let (twisted, shift) = rest
            .strip_prefix('*')
            .map_or((false, rest), |shift| (true, shift));
        let shift: i64 = if shift.is_empty() {
            0
        } else {
            shift.parse().ok()?
        };
        let length: u64 = length.parse().ok()?;
        Some(Self {
            length,
            twisted,
            shift: shift.checked_rem(length as i64).unwrap_or(shift),
        })
    }
}

impl World {
    /// Parses what follows the colon in `B3/S23:T100,80`.
    pub fn from_golly_suffix(text: &str) -> Result<Self, Error> {
        let wrong =
            |cause: &str| Error::invalid(format!("bad grid {}: {cause}", quoted(text.trim())));
        let malformed =
            || wrong("expected P, T, K, C or S and a size, as in T100,80, K100*,80 or S50");
        let plain: String = text.chars().filter(|c| !c.is_whitespace()).collect();
        let (letter, sides) = plain.split_at_checked(1).ok_or_else(malformed)?;
        let (first, second) = sides
            .split_once(',')
            .map_or((sides, None), |(first, second)| (first, Some(second)));
        let across = Side::parse(first).ok_or_else(malformed)?;
        let square = Side {
            twisted: false,
            shift: 0,
            ..across
        };
        let down = second
            .map_or(Some(square), Side::parse)
            .ok_or_else(malformed)?;
        if across.length.max(down.length) > MAX_SIDE {
            return Err(wrong(&format!("a side is above the limit of {MAX_SIDE}")));
        }
        let size = Size::new(across.length as usize, down.length as usize);
        let (letter, shift) = (
            letter.to_ascii_uppercase(),
            Point::new(across.shift, down.shift),
        );
        let (is_endless, is_shifted) = (size.cells() == 0, shift != Point::default());
        let shape = match &*letter {
            "P" | "T" | "C" | "S" if across.twisted || down.twisted => {
                return Err(wrong("only K has a twist (*)"));
            }
            "P" | "C" | "S" if is_shifted => return Err(wrong("only T and K have a shift")),
            "P" | "T" if size == Size::new(0, 0) && !is_shifted => return Ok(Self::infinite()),
            "P" if is_endless => Shape::Golly(Grid::Strip),
            "T" if is_endless && !is_shifted => Shape::Golly(Grid::Tube),
            "T" | "K" | "C" | "S" if is_endless => {
                return Err(wrong("only P, and T with no shift, take a side of 0"));
            }
            "P" => Shape::Plain(Edges::Flat),
            "T" if shift.x != 0 && shift.y != 0 => {
                return Err(wrong("only one side can have a shift"));
            }
            "T" if is_shifted => Shape::Golly(Grid::ShiftedTorus(shift)),
            "T" => Shape::Plain(Edges::Torus),
            "K" => klein(across, down).map_err(wrong)?,
            "C" => Shape::Golly(Grid::CrossSurface),
            "S" if size.width != size.height => return Err(wrong("a sphere is square")),
            "S" => Shape::Golly(Grid::Sphere),
            _ => return Err(malformed()),
        };
        Ok(Board { shape, size }.into())
    }
}

fn klein(across: Side, down: Side) -> Result<Shape, &'static str> {
    let (twisted, straight) = if across.twisted {
        (across, down)
    } else {
        (down, across)
    };
    if straight.twisted {
        return Err("only one side can have a twist (*)");
    }
    if straight.shift != 0 {
        return Err("only the twisted side can have a shift");
    }
    // Any shift is a shift of one or none, from some other starting column.
    Ok(
        match (
            !across.twisted,
            twisted.shift != 0 && twisted.length % 2 == 0,
        ) {
            (false, false) => Shape::Plain(Edges::Klein),
            (sideways, shifted) => Shape::Golly(Grid::Klein { sideways, shifted }),
        },
    )
}

impl Board {
    /// The suffix for it, without the colon, if Golly has such a grid.
    pub(crate) fn suffix(self) -> Option<String> {
        let Size { width, height, .. } = self.size;
        let shift = |shift: i64| {
            if shift == 0 {
                String::new()
            } else {
                format!("{shift:+}")
            }
        };
        Some(match self.shape {
            Shape::Plain(Edges::Cylinder | Edges::Mirror | Edges::Reflect) => return None,
            Shape::Plain(Edges::Flat) | Shape::Golly(Grid::Strip) => format!("P{width},{height}"),
            Shape::Plain(Edges::Torus) | Shape::Golly(Grid::Tube) => format!("T{width},{height}"),
            Shape::Plain(Edges::Klein) => format!("K{width}*,{height}"),
            Shape::Golly(Grid::ShiftedTorus(by)) => {
                format!("T{width}{},{height}{}", shift(by.x), shift(by.y))
            }
            Shape::Golly(Grid::Klein {
                sideways: true,
                shifted,
            }) => {
                format!("K{width},{height}*{}", shift(shifted.into()))
            }
            Shape::Golly(Grid::Klein { shifted, .. }) => {
                format!("K{width}*{},{height}", shift(shifted.into()))
            }
            Shape::Golly(Grid::CrossSurface) => format!("C{width},{height}"),
            Shape::Golly(Grid::Sphere) => format!("S{width}"),
        })
    }

    /// The cell that Golly calls (0, 0).
    pub(crate) fn golly_centre(self) -> Point {
        Point::new(self.size.width as i64 / 2, self.size.height as i64 / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(suffix: &str) -> Board {
        World::from_golly_suffix(suffix).unwrap().board.unwrap()
    }

    #[test]
    fn a_grid_has_one_spelling() {
        for (given, written) in [
            ("t 9", "T9,9"),
            ("T8+11,5", "T8+3,5"),
            ("T8,5+5", "T8,5"),
            ("K9*+1,4", "K9*,4"),
        ] {
            assert_eq!(board(given).suffix().unwrap(), written);
        }
        for suffix in [
            "P3,4", "P0,4", "T14,0", "T20,16-2", "K5*,4", "K5,4*", "K6*+1,4", "K5,4*+1", "C5,4",
            "S7",
        ] {
            assert_eq!(board(suffix).suffix().unwrap(), suffix);
        }
        assert_eq!(World::from_golly_suffix("T0,0").unwrap(), World::infinite());
    }

    #[test]
    fn a_bad_grid_is_named() {
        for suffix in [
            "", "é", "Q5", "T", "T5,", "T5*,5", "P5+1,5", "T5+1,5+1", "T0,5+1", "K5*,5*", "K0,5*",
            "S4,5",
        ] {
            assert!(
                World::from_golly_suffix(suffix)
                    .unwrap_err()
                    .to_string()
                    .starts_with("bad grid"),
                "{suffix}"
            );
        }
    }

    #[test]
    fn outside_points_land_as_in_golly() {
        for (suffix, landings) in [
            ("T6+2,4", [(5, 3), (5, 1), (3, 3)]),
            ("T6,4+1", [(1, 3), (5, 0), (5, 2)]),
            ("K6*+1,4", [(3, 3), (5, 1), (5, 3)]),
            ("K6,4*", [(1, 3), (5, 2), (5, 0)]),
            ("C6,4", [(4, 3), (5, 2), (0, 0)]),
            ("S6", [(0, 1), (1, 0), (0, 0)]),
        ] {
            let located = [(1, -1), (-1, 1), (-1, -1)]
                .map(|(x, y)| board(suffix).locate(Point::new(x, y)).unwrap());
            assert_eq!(located.map(|at| (at.x, at.y)), landings, "{suffix}");
        }
    }
}
