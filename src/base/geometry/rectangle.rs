//! Rectangles of cells, which in three dimensions are boxes.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{BigPoint, Coordinate, Point, Size};
use crate::base::count::Count;

/// A pattern is *compact* if its width and height fit this many bits. Positions relative to its
/// corner then fit an `i64`, with room to spare for all the growth that a run can add.
pub(crate) const COMPACT_BITS: u64 = 62;

/// A rectangle of any size, or in three dimensions a box. It is usually the smallest one around
/// some live cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
    pub(crate) width: Count,
    pub(crate) height: Count,
    /// The first and last layer.
    pub(crate) layers: [i64; 2],
}

impl Bounds {
    /// The leftmost column.
    pub fn x(&self) -> Coordinate {
        Coordinate(self.x.clone())
    }

    /// The topmost row.
    pub fn y(&self) -> Coordinate {
        Coordinate(self.y.clone())
    }

    /// The number of columns.
    pub fn width(&self) -> Count {
        self.width.clone()
    }

    /// The number of rows.
    pub fn height(&self) -> Count {
        self.height.clone()
    }

    /// The first layer, which is 0 in the plane.
    pub fn z(&self) -> Coordinate {
        Coordinate(self.layers[0].into())
    }

    /// The number of layers, which is 1 in the plane.
    pub fn depth(&self) -> Count {
        Count::from(self.layers[1].abs_diff(self.layers[0])).plus(&1.into())
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let right = self.right().max(other.right());
        let bottom = self.bottom().max(other.bottom());
        let left = self.x.min(other.x);
        let top = self.y.min(other.y);
        let first_layer = self.layers[0].min(other.layers[0]);
        let last_layer = self.layers[1].max(other.layers[1]);
        Self {
            layers: [first_layer, last_layer],
            ..Self::spanning([left, right], [top, bottom])
        }
    }

    /// The rectangle from the first to the last column and row, all of which are included.
    pub(crate) fn spanning([left, right]: [BigInt; 2], [top, bottom]: [BigInt; 2]) -> Self {
        let length = |first: &BigInt, last: BigInt| Count((last - first + 1u8).into_parts().1);
        Self {
            width: length(&left, right),
            height: length(&top, bottom),
            x: left,
            y: top,
            layers: [0; 2],
        }
    }

    fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.0.clone()) - 1u8
    }

    fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.0.clone()) - 1u8
    }

    /// The top left cell.
    pub(crate) fn corner(&self) -> BigPoint {
        BigPoint::new(self.x.clone(), self.y.clone())
    }

    pub(crate) fn shifted(self, by: &BigPoint) -> Self {
        Self {
            x: self.x + &by.x,
            y: self.y + &by.y,
            ..self
        }
    }

    /// The same rectangle, if machine words can hold its corners.
    pub(crate) fn to_rect(&self) -> Option<Rect> {
        let columns = [self.x.to_i64()?, self.right().to_i64()?];
        let rows = [self.y.to_i64()?, self.bottom().to_i64()?];
        Some(Rect::new(columns, rows).in_layers(self.layers))
    }

    pub(crate) fn lies_inside(&self, area: Rect) -> bool {
        self.to_rect()
            .is_some_and(|rect| area.contains(rect.low) && area.contains(rect.high))
    }

    /// See [`COMPACT_BITS`].
    pub(crate) fn is_compact(&self) -> bool {
        self.width.0.bits().max(self.height.0.bits()) <= COMPACT_BITS
    }
}

impl From<Size> for Bounds {
    /// The rectangle of that size whose top left cell is (0, 0).
    fn from(size: Size) -> Self {
        size.rect().into()
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { low, high }: Rect) -> Self {
        let columns = [low.x.into(), high.x.into()];
        let rows = [low.y.into(), high.y.into()];
        Self {
            layers: [low.z, high.z],
            ..Self::spanning(columns, rows)
        }
    }
}

/// A rectangle in machine words. Both corners are included.
///
/// The corners' layers are kept by [`Rect::union`] and by the conversion to [`Bounds`]. The tests
/// for containment and overlap ignore them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(crate) low: Point,
    pub(crate) high: Point,
}

impl Rect {
    pub(crate) const EVERYWHERE: Self = Self {
        low: Point::new(i64::MIN, i64::MIN),
        high: Point::new(i64::MAX, i64::MAX),
    };

    pub(crate) fn new([left, right]: [i64; 2], [top, bottom]: [i64; 2]) -> Self {
        Self {
            low: Point::new(left, top),
            high: Point::new(right, bottom),
        }
    }

    pub(crate) fn in_layers(self, [first, last]: [i64; 2]) -> Self {
        Self {
            low: self.low.with_z(first),
            high: self.high.with_z(last),
        }
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.low.x..=self.high.x).contains(&point.x)
            && (self.low.y..=self.high.y).contains(&point.y)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let shares_columns = self.low.x <= other.high.x && other.low.x <= self.high.x;
        let shares_rows = self.low.y <= other.high.y && other.low.y <= self.high.y;
        shares_columns && shares_rows
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let columns = [self.low.x.min(other.low.x), self.high.x.max(other.high.x)];
        let rows = [self.low.y.min(other.low.y), self.high.y.max(other.high.y)];
        let layers = [self.low.z.min(other.low.z), self.high.z.max(other.high.z)];
        Self::new(columns, rows).in_layers(layers)
    }
}
