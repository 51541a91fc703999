//! Turning and reflecting the plane.

use super::Point;

/// The three steps that make up an orientation. The axes are swapped first.
const NEGATE_X: u8 = 1;
const NEGATE_Y: u8 = 2;
const SWAP_AXES: u8 = 4;

/// One of the eight ways to turn or reflect the plane about (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub(crate) const ALL: [Self; 8] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const LEFT_RIGHT: Self = Self(NEGATE_X);
    pub(crate) const UP_DOWN: Self = Self(NEGATE_Y);
    pub(crate) const HALF_TURN: Self = Self(NEGATE_X | NEGATE_Y);
    pub(crate) const CLOCKWISE: Self = Self(SWAP_AXES | NEGATE_X);
    pub(crate) const ANTICLOCKWISE: Self = Self(SWAP_AXES | NEGATE_Y);

    pub(crate) fn swaps_axes(self) -> bool {
        self.0 & SWAP_AXES != 0
    }

    pub(crate) fn apply(self, mut point: Point) -> Point {
        if self.swaps_axes() {
            std::mem::swap(&mut point.x, &mut point.y);
        }
        if self.0 & NEGATE_X != 0 {
            point.x = -point.x;
        }
        if self.0 & NEGATE_Y != 0 {
            point.y = -point.y;
        }
        point
    }
}
