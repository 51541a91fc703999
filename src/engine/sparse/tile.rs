//! The shape of a tile, and which cells lie in which tile.
//!
//! A tile's *key* is its column and row among the tiles. The tile with key (0, 0) has the cell
//! (0, 0) at its top left.

use crate::base::geometry::{Point, Rect};

/// How many cells a window reaches beyond its tile on each side.
///
/// A wider margin spreads the cost of copying a window over more generations, but leaves less of
/// each word for the tile. With 6, the common periods 1, 2 and 3 can all sleep.
pub(super) const MARGIN: usize = 6;

/// A row of the tile and its two margins fill one word.
pub(super) const TILE_WIDTH: usize = 64 - 2 * MARGIN;

/// A taller tile spends a smaller share of a visit on its margins, but keeps more still cells
/// awake. The height must be a multiple of every vector's lanes. The value is an estimate.
pub(super) const TILE_HEIGHT: usize = 32;

/// A tile's index in the grid's arrays.
pub(super) type TileId = u32;

/// The tile that stands in for every missing one, so that reading a neighbour takes no branch. It
/// is always empty, and is never visited.
pub(super) const MISSING_TILE: TileId = 0;

/// One plane of a tile. The cells start at bit [`MARGIN`], as they do in the tile's window, and the
/// bits on either side of them are zero.
pub(super) type Rows = [u64; TILE_HEIGHT];

/// The bits of a row that hold the tile's own cells.
pub(super) const OWN_BITS: u64 = ((1 << TILE_WIDTH) - 1) << MARGIN;

/// The offsets from a tile's key to those of its neighbours. A *direction* is an index into this
/// list, which is in reading order.
const NEIGHBOUR_OFFSETS: [Point; 8] = [
    Point::new(-1, -1),
    Point::new(0, -1),
    Point::new(1, -1),
    Point::new(-1, 0),
    Point::new(1, 0),
    Point::new(-1, 1),
    Point::new(0, 1),
    Point::new(1, 1),
];

#[inline]
pub(super) fn neighbour_key(key: Point, direction: usize) -> Point {
    let offset = NEIGHBOUR_OFFSETS[direction];
    Point::new(key.x + offset.x, key.y + offset.y)
}

#[inline]
pub(super) fn opposite(direction: usize) -> usize {
    NEIGHBOUR_OFFSETS.len() - 1 - direction
}

/// Where a cell is stored.
pub(super) struct CellAddress {
    /// The key of the cell's tile.
    pub(super) key: Point,
    pub(super) row: usize,
    pub(super) bit: usize,
}

impl CellAddress {
    #[inline]
    pub(super) fn of(cell: Point) -> Self {
        let width = TILE_WIDTH as i64;
        let height = TILE_HEIGHT as i64;
        Self {
            key: Point::new(cell.x.div_euclid(width), cell.y.div_euclid(height)),
            row: cell.y.rem_euclid(height) as usize,
            bit: MARGIN + cell.x.rem_euclid(width) as usize,
        }
    }
}

/// The position that bit 0 of a tile's first row stands for. It lies in the left margin.
#[inline]
pub(super) fn first_bit_position(key: Point) -> Point {
    Point::new(
        key.x * TILE_WIDTH as i64 - MARGIN as i64,
        key.y * TILE_HEIGHT as i64,
    )
}

/// The cells of a tile.
pub(super) fn tile_rect(key: Point) -> Rect {
    rect_with_margin(key, 0)
}

/// The cells of a tile's window.
pub(super) fn window_rect(key: Point) -> Rect {
    rect_with_margin(key, MARGIN as i64)
}

fn rect_with_margin(key: Point, margin: i64) -> Rect {
    let first_and_last = |index: i64, side: usize| {
        let first = index * side as i64;
        let last = first + side as i64 - 1;
        [first - margin, last + margin]
    };
    Rect::new(
        first_and_last(key.x, TILE_WIDTH),
        first_and_last(key.y, TILE_HEIGHT),
    )
}
