//! Golly's notation for a bounded world, which follows a colon after the rule: `B3/S23:T100,80`.
//!
//! The letter is `P` for a plane with dead cells around it, `T` for a torus, `K` for a Klein
//! bottle, `C` for a cross-surface or `S` for a sphere. The width and height come next. A `*` after
//! one of them twists the edges that have that length, and a signed number shifts them.

use super::golly::GollyGrid;
use super::{Board, Edges, Topology, World};
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{MAX_SIDE, Point, Size};

const MALFORMED: &str = "expected P, T, K, C or S and a size, as in T100,80, K100*,80 or S50";

/// The width or the height in a suffix: `20`, `20*`, `20+3` or `20*+1`.
#[derive(Clone, Copy)]
struct Side {
    /// It is 0 for an endless side.
    length: u64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let digits_end = text.find(|c: char| !c.is_ascii_digit());
        let (digits, rest) = text.split_at(digits_end.unwrap_or(text.len()));
        let length: u64 = digits.parse().ok()?;
        let twisted = rest.starts_with('*');
        let shift: i64 = match rest.strip_prefix('*').unwrap_or(rest) {
            "" => 0,
            number => number.parse().ok()?,
        };
        Some(Self {
            length,
            twisted,
            // A shift by the whole length of a side changes nothing.
            shift: shift.checked_rem(length as i64).unwrap_or(shift),
        })
    }
}

/// The parts of a suffix. They may still describe a grid that does not exist.
#[derive(Clone, Copy)]
struct Suffix {
    /// It is in upper case.
    letter: char,
    width: Side,
    height: Side,
}

impl Suffix {
    fn parse(text: &str) -> Option<Self> {
        let compact: String = text.split_whitespace().collect();
        let (letter, sides) = compact.split_at_checked(1)?;
        let letter = letter.chars().next()?.to_ascii_uppercase();
        let mut sides = sides.splitn(2, ',');
        let width = Side::parse(sides.next()?)?;
        let height = match sides.next() {
            Some(height) => Side::parse(height)?,
            // One side alone gives a square.
            None => Side {
                length: width.length,
                twisted: false,
                shift: 0,
            },
        };
        Some(Self {
            letter,
            width,
            height,
        })
    }

    /// The world that it describes, or the reason why there is none. Its sides must fit a `usize`.
    fn to_world(self) -> Result<World, &'static str> {
        let size = Size::new(self.width.length as usize, self.height.length as usize);
        let shift = Point::new(self.width.shift, self.height.shift);
        let is_twisted = self.width.twisted || self.height.twisted;
        let is_shifted = shift != Point::default();
        let is_endless = size.cells() == 0;

        let shape = match self.letter {
            'P' | 'T' | 'C' | 'S' if is_twisted => return Err("only K has a twist (*)"),
            'P' | 'C' | 'S' if is_shifted => return Err("only T and K have a shift"),

            'P' | 'T' if size == Size::new(0, 0) && !is_shifted => return Ok(World::infinite()),
            'P' if is_endless => Topology::Golly(GollyGrid::Strip),
            'T' if is_endless && !is_shifted => Topology::Golly(GollyGrid::Tube),
            'T' | 'K' | 'C' | 'S' if is_endless => {
                return Err("only P, and T with no shift, take a side of 0");
            }

            'P' => Topology::Plain(Edges::Flat),
            'T' if shift.x != 0 && shift.y != 0 => return Err("only one side can have a shift"),
            'T' if is_shifted => Topology::Golly(GollyGrid::ShiftedTorus(shift)),
            'T' => Topology::Plain(Edges::Torus),
            'K' => self.klein_shape()?,
            'C' => Topology::Golly(GollyGrid::CrossSurface),
            'S' if size.width != size.height => return Err("a sphere is square"),
            'S' => Topology::Golly(GollyGrid::Sphere),
            _ => return Err(MALFORMED),
        };
        Ok(Board { shape, size }.into())
    }

    fn klein_shape(self) -> Result<Topology, &'static str> {
        // If neither side has a `*`, the twist is on the height.
        let sideways = !self.width.twisted;
        let twisted = if sideways { self.height } else { self.width };
        let straight = if sideways { self.width } else { self.height };
        if straight.twisted {
            return Err("only one side can have a twist (*)");
        }
        if straight.shift != 0 {
            return Err("only the twisted side can have a shift");
        }
        // As in Golly, any shift counts as 1 on a side of even length, and as 0 on an odd one.
        let shifted = twisted.shift != 0 && twisted.length % 2 == 0;
        if sideways || shifted {
            Ok(Topology::Golly(GollyGrid::Klein { sideways, shifted }))
        } else {
            Ok(Topology::Plain(Edges::Klein))
        }
    }
}

/// Parses a suffix, without its colon.
pub(super) fn parse(text: &str) -> Result<World> {
    let bad_grid =
        |cause: &str| Error::invalid(format!("bad grid {}: {cause}", quoted(text.trim())));
    let Some(suffix) = Suffix::parse(text) else {
        return Err(bad_grid(MALFORMED));
    };
    if suffix.width.length.max(suffix.height.length) > MAX_SIDE {
        let cause = format!("a side is above the limit of {MAX_SIDE}");
        return Err(bad_grid(&cause));
    }
    suffix.to_world().map_err(bad_grid)
}

impl Board {
    /// The board's suffix, without the colon, if Golly has such a grid.
    pub(crate) fn suffix(self) -> Option<String> {
        let Size { width, height, .. } = self.size;
        let suffix = match self.shape {
            Topology::Plain(Edges::Cylinder | Edges::Mirror | Edges::Reflect) => return None,
            Topology::Plain(Edges::Flat) | Topology::Golly(GollyGrid::Strip) => {
                format!("P{width},{height}")
            }
            Topology::Plain(Edges::Torus) | Topology::Golly(GollyGrid::Tube) => {
                format!("T{width},{height}")
            }
            Topology::Plain(Edges::Klein) => format!("K{width}*,{height}"),
            Topology::Golly(GollyGrid::ShiftedTorus(shift)) => {
                let x_shift = spell_shift(shift.x);
                let y_shift = spell_shift(shift.y);
                format!("T{width}{x_shift},{height}{y_shift}")
            }
            Topology::Golly(GollyGrid::Klein { sideways, shifted }) => {
                let twist = if shifted { "*+1" } else { "*" };
                if sideways {
                    format!("K{width},{height}{twist}")
                } else {
                    format!("K{width}{twist},{height}")
                }
            }
            Topology::Golly(GollyGrid::CrossSurface) => format!("C{width},{height}"),
            Topology::Golly(GollyGrid::Sphere) => format!("S{width}"),
        };
        Some(suffix)
    }
}

fn spell_shift(shift: i64) -> String {
    match shift {
        0 => String::new(),
        _ => format!("{shift:+}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelt(suffix: &str) -> String {
        let world = World::from_golly_suffix(suffix).unwrap();
        world.golly_suffix().unwrap()
    }

    #[test]
    fn a_grid_has_one_spelling() {
        for (given, canonical) in [
            ("t 9", "T9,9"),
            ("T8+11,5", "T8+3,5"),
            ("T8,5+5", "T8,5"),
            ("K9*+1,4", "K9*,4"),
        ] {
            assert_eq!(respelt(given), canonical);
        }
        for canonical in [
            "P3,4", "P0,4", "T14,0", "T20,16-2", "K5*,4", "K5,4*", "K6*+1,4", "K5,4*+1", "C5,4",
            "S7",
        ] {
            assert_eq!(respelt(canonical), canonical);
        }
    }

    #[test]
    fn a_grid_with_two_endless_sides_is_the_infinite_plane() {
        assert_eq!(World::from_golly_suffix("T0,0").unwrap(), World::infinite());
    }

    #[test]
    fn a_bad_grid_is_refused() {
        for suffix in [
            "", "é", "Q5", "T", "T5,", "T5*,5", "P5+1,5", "T5+1,5+1", "T0,5+1", "K5*,5*", "K0,5*",
            "S4,5",
        ] {
            let message = World::from_golly_suffix(suffix).unwrap_err().to_string();
            assert!(message.starts_with("bad grid"), "{suffix}: {message}");
        }
    }
}
