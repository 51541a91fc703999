//! Golly's other grids: those that none of our own [`Edges`](super::Edges) describes.

use crate::base::geometry::{Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GollyGrid {
    /// One axis wraps. The other has no end, and its side is given as 0.
    Tube,
    /// One axis has dead cells beyond its ends. The other has no end, and its side is given as 0.
    Strip,
    /// A torus on which crossing the bottom edge adds `x` to the column, or crossing the right edge
    /// adds `y` to the row.
    ShiftedTorus(Point),
    /// A Klein bottle: both axes wrap, and one pair of edges is joined with a *twist*, which
    /// reverses the order of the cells along them.
    Klein {
        /// Whether the twist joins the left and right edges, rather than the top and bottom.
        sideways: bool,
        /// Whether the twist also moves cells by one position.
        shifted: bool,
    },
    /// Both pairs of edges are joined with a twist.
    CrossSurface,
    /// A square whose top edge is joined to its left edge, and its bottom edge to its right edge.
    Sphere,
}

impl GollyGrid {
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

    /// See [`Board::locate`](super::Board::locate).
    ///
    /// Each grid covers the plane with copies of the board that are moved, turned or reflected, so
    /// this is right at any distance from the board.
    pub(super) fn locate(self, size: Size, point: Point) -> Option<Point> {
        let width = size.width as i64;
        let height = size.height as i64;
        let x = Wrapped::new(point.x, width);
        let y = Wrapped::new(point.y, height);
        let column = x.position;
        let row = y.position;

        let cell = match self {
            Self::Strip if x.crossings != 0 || y.crossings != 0 => return None,
            Self::Tube | Self::Strip => Point::new(column, row),
            Self::ShiftedTorus(shift) => {
                let shifted_x = Wrapped::new(point.x + y.crossings * shift.x, width);
                let shifted_y = Wrapped::new(point.y + x.crossings * shift.y, height);
                Point::new(shifted_x.position, shifted_y.position)
            }
            Self::Klein { sideways, shifted } => {
                let shift = i64::from(shifted);
                if sideways && x.has_odd_crossings() {
                    Point::new(column, reversed(row + shift, height))
                } else if !sideways && y.has_odd_crossings() {
                    Point::new(reversed(column + shift, width), row)
                } else {
                    Point::new(column, row)
                }
            }
            Self::CrossSurface => match (x.has_odd_crossings(), y.has_odd_crossings()) {
                (false, false) => Point::new(column, row),
                (true, false) => Point::new(column, reversed(row, height)),
                (false, true) => Point::new(reversed(column, width), row),
                (true, true) => Point::new(reversed(column, width), reversed(row, height)),
            },
            // The copy across each edge is turned by a quarter, and that across a corner by a half.
            Self::Sphere => match (x.has_odd_crossings(), y.has_odd_crossings()) {
                (false, false) => Point::new(column, row),
                (true, false) => Point::new(row, reversed(column, width)),
                (false, true) => Point::new(reversed(row, width), column),
                (true, true) => Point::new(reversed(column, width), reversed(row, width)),
            },
        };
        Some(cell)
    }
}

/// A coordinate of the plane, brought back onto the board along one axis.
#[derive(Clone, Copy)]
struct Wrapped {
    /// How many edges lie between the board and the coordinate. It is negative before the board.
    crossings: i64,
    position: i64,
}

impl Wrapped {
    fn new(coordinate: i64, side: i64) -> Self {
        // An endless axis has no edge to cross.
        if side == 0 {
            return Self {
                crossings: 0,
                position: coordinate,
            };
        }
        Self {
            crossings: coordinate.div_euclid(side),
            position: coordinate.rem_euclid(side),
        }
    }

    /// Two twists undo each other, so only an odd number of crossings has an effect.
    fn has_odd_crossings(self) -> bool {
        self.crossings % 2 != 0
    }
}

/// The same position, counted from the other end of a side that wraps.
fn reversed(position: i64, side: i64) -> i64 {
    (side - 1 - position).rem_euclid(side)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::World;

    #[test]
    fn outside_points_land_as_in_golly() {
        let above_board = Point::new(1, -1);
        let left_of_board = Point::new(-1, 1);
        let beyond_top_left = Point::new(-1, -1);
        for (suffix, expected) in [
            ("T6+2,4", [(5, 3), (5, 1), (3, 3)]),
            ("T6,4+1", [(1, 3), (5, 0), (5, 2)]),
            ("K6*+1,4", [(3, 3), (5, 1), (5, 3)]),
            ("K6,4*", [(1, 3), (5, 2), (5, 0)]),
            ("C6,4", [(4, 3), (5, 2), (0, 0)]),
            ("S6", [(0, 1), (1, 0), (0, 0)]),
        ] {
            let board = World::from_golly_suffix(suffix).unwrap().board.unwrap();
            let points = [above_board, left_of_board, beyond_top_left];
            let located = points.map(|point| board.locate(point).unwrap());
            assert_eq!(located, expected.map(|(x, y)| Point::new(x, y)), "{suffix}");
        }
    }
}
