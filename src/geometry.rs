//! Points, sizes and rectangles. `x` grows to the right and `y` downwards.

use std::fmt;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::count::Count;

/// See [`Bounds::is_compact`].
pub(crate) const COMPACT_BITS: u64 = 62;

/// The place of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) z: i64,
}

impl Point {
    /// The cell in column `x` and row `y`. Rows count downwards.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y, z: 0 }
    }

    /// The same column and row in layer `z`, for three dimensions. The plane is layer 0.
    pub fn with_z(self, z: i64) -> Self {
        Self { z, ..self }
    }
}

impl fmt::Display for Point {
    /// As `(1, 2)`, or `(1, 2, 3)` outside layer 0.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { x, y, z: 0 } => write!(f, "({x}, {y})"),
            Self { x, y, z } => write!(f, "({x}, {y}, {z})"),
        }
    }
}

/// An exact position along one axis, of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinate(pub(crate) BigInt);

impl Coordinate {
    /// The position as a machine word, if it fits one.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A place or a shift on the plane, however far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offset {
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
}

impl Offset {
    pub(crate) fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self::new(&self.x + &other.x, &self.y + &other.y)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        Self::new(&self.x - &other.x, &self.y - &other.y)
    }

    pub(crate) fn to_point(&self) -> Option<Point> {
        Some(Point::new(self.x.to_i64()?, self.y.to_i64()?))
    }
}

impl From<Point> for Offset {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

/// The smallest rectangle, or in three dimensions box, around some live cells.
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

    pub(crate) fn union(self, other: Self) -> Self {
        let span = |a: BigInt, a_length: Count, b: BigInt, b_length: Count| {
            let last = (&a + BigInt::from(a_length.0)).max(&b + BigInt::from(b_length.0)) - 1u8;
            [a.min(b), last]
        };
        let layers = [self.layers[0].min(other.layers[0]), self.layers[1].max(other.layers[1])];
        let (columns, rows) =
            (span(self.x, self.width, other.x, other.width), span(self.y, self.height, other.y, other.height));
        Self { layers, ..Self::spanning(columns, rows) }
    }

    pub(crate) fn corner(&self) -> Offset {
        Offset::new(self.x.clone(), self.y.clone())
    }

    pub(crate) fn shifted(self, by: &Offset) -> Self {
        Self { x: self.x + &by.x, y: self.y + &by.y, ..self }
    }

    /// The same rectangle, if machine words hold its corners.
    pub(crate) fn to_extent(&self) -> Option<Extent> {
        let span = |start: &BigInt, length: &Count| {
            Some([start.to_i64()?, (start + BigInt::from(length.0.clone()) - 1u8).to_i64()?])
        };
        Some(Extent::new(span(&self.x, &self.width)?, span(&self.y, &self.height)?).in_layers(self.layers))
    }

    pub(crate) fn lies_inside(&self, area: Extent) -> bool {
        self.to_extent().is_some_and(|extent| area.contains(extent.low) && area.contains(extent.high))
    }

    /// Whether places that count from its corner fit machine words, with room to spare for any run.
    pub(crate) fn is_compact(&self) -> bool {
        self.width.0.bits().max(self.height.0.bits()) <= COMPACT_BITS
    }

    /// From the first and last column and row, each included.
    pub(crate) fn spanning([left, right]: [BigInt; 2], [top, bottom]: [BigInt; 2]) -> Self {
        let length = |low: &BigInt, high: BigInt| Count((high - low + 1u8).into_parts().1);
        Self { width: length(&left, right), height: length(&top, bottom), x: left, y: top, layers: [0; 2] }
    }
}

/// A rectangle in machine words, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) low: Point,
    pub(crate) high: Point,
}

impl Extent {
    pub(crate) const EVERYWHERE: Self =
        Self { low: Point::new(i64::MIN, i64::MIN), high: Point::new(i64::MAX, i64::MAX) };

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.low.x..=self.high.x).contains(&point.x) && (self.low.y..=self.high.y).contains(&point.y)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        let overlap = |axis: fn(Point) -> i64| axis(self.low) <= axis(other.high) && axis(other.low) <= axis(self.high);
        overlap(|point| point.x) && overlap(|point| point.y)
    }

    pub(crate) fn new([left, right]: [i64; 2], [top, bottom]: [i64; 2]) -> Self {
        Self { low: Point::new(left, top), high: Point::new(right, bottom) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(
            [self.low.x.min(other.low.x), self.high.x.max(other.high.x)],
            [self.low.y.min(other.low.y), self.high.y.max(other.high.y)],
        )
        .in_layers([self.low.z.min(other.low.z), self.high.z.max(other.high.z)])
    }

    /// Only [`Extent::union`] and the conversion to [`Bounds`] heed the layers.
    pub(crate) fn in_layers(self, [first, last]: [i64; 2]) -> Self {
        Self { low: self.low.with_z(first), high: self.high.with_z(last) }
    }
}

impl From<Extent> for Bounds {
    fn from(Extent { low, high }: Extent) -> Self {
        Self { layers: [low.z, high.z], ..Self::spanning([low.x.into(), high.x.into()], [low.y.into(), high.y.into()]) }
    }
}

/// Columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Size {
    pub(crate) const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    pub(crate) fn cells(self) -> u64 {
        (self.width as u64).saturating_mul(self.height as u64)
    }

    /// The rectangle of this size at (0, 0).
    pub(crate) fn extent(self) -> Extent {
        Extent::new([0, self.width as i64 - 1], [0, self.height as i64 - 1])
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        self.extent().contains(point)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// The size of a world or soup: a rectangle, and in three dimensions a number of layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Volume {
    pub(crate) size: Size,
    pub(crate) depth: Option<usize>,
}

impl Volume {
    pub(crate) fn layers(self) -> usize {
        self.depth.unwrap_or(1)
    }

    pub(crate) fn extent(self) -> Extent {
        self.size.extent().in_layers([0, self.layers() as i64 - 1])
    }
}

impl From<Size> for Volume {
    fn from(size: Size) -> Self {
        Self { size, depth: None }
    }
}

impl fmt::Display for Volume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.size)?;
        self.depth.iter().try_for_each(|depth| write!(f, "x{depth}"))
    }
}

/// One of the eight ways to turn or reflect the plane about (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion(u8);

impl Motion {
    pub(crate) const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const LEFT_RIGHT: Self = Self(1);
    pub(crate) const UP_DOWN: Self = Self(2);
    pub(crate) const HALF_TURN: Self = Self(3);
    pub(crate) const CLOCKWISE: Self = Self(5);
    pub(crate) const ANTICLOCKWISE: Self = Self(6);

    pub(crate) fn swaps_axes(self) -> bool {
        self.0 & 4 != 0
    }

    pub(crate) fn apply(self, Point { x, y, z }: Point) -> Point {
        let (x, y) = if self.swaps_axes() { (y, x) } else { (x, y) };
        Point { x: if self.0 & 1 != 0 { -x } else { x }, y: if self.0 & 2 != 0 { -y } else { y }, z }
    }
}
