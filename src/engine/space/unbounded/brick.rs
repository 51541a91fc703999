//! A brick of cells, and its 26 neighbours.
//!
//! A brick's *key* is its position in the grid of bricks. A *direction* is a number below 27 that
//! picks one of the 3x3x3 bricks around a key, the middle one included: it is `x + 3y + 9z`, where
//! each coordinate is 0, 1 or 2.

use rustc_hash::FxHashMap;

use crate::base::geometry::Point;
use crate::engine::space::CELLS_PER_WORD;
use crate::store::bits;

/// The number of rows in a brick, and of layers. A larger brick spends less of a visit on the
/// border around it, but steps more cells that have not changed. The value is an estimate.
pub(super) const SIDE: usize = 12;

/// The words of a brick, indexed by layer and then by row. The two bits of a word that are meant
/// for copies are 0.
pub(super) type Brick = [[u64; SIDE]; SIDE];

pub(super) const EMPTY: Brick = [[0; SIDE]; SIDE];

/// The bits of a word that hold its own cells.
pub(super) const CELL_BITS: u64 = ((1 << CELLS_PER_WORD) - 1) << 1;

/// Bricks by their keys.
pub(super) type BrickMap = FxHashMap<Point, Box<Brick>>;

pub(super) const DIRECTIONS: usize = 27;

/// How much a direction grows with one step along y, and with one along z.
pub(super) const Y_STEP: usize = 3;
pub(super) const Z_STEP: usize = 9;

/// The key of the brick that lies in this direction from `key`.
#[inline]
pub(super) fn neighbour(key: Point, direction: usize) -> Point {
    let offset = |step: usize| (direction / step % 3) as i64 - 1;
    Point {
        x: key.x + offset(1),
        y: key.y + offset(Y_STEP),
        z: key.z + offset(Z_STEP),
    }
}

/// The keys of the bricks around `key` whose directions are set in `directions`.
#[inline]
pub(super) fn neighbours(key: Point, directions: u32) -> impl Iterator<Item = Point> {
    bits::ones(directions.into()).map(move |direction| neighbour(key, direction))
}

/// A bit for each direction whose brick must be visited after a brick has changed from `before` to
/// `after`. Those are the brick itself, and each neighbour that touches a changed cell.
pub(super) fn affected_directions(before: &Brick, after: &Brick) -> u32 {
    // A row or layer always affects the middle brick along its axis. The first and last also affect
    // the brick on their side.
    let along_axis = |index: usize, step: usize| {
        let is_first = u32::from(index == 0);
        let is_last = u32::from(index == SIDE - 1);
        is_first | (1 << step) | (is_last << (2 * step))
    };
    let mut directions = 0;
    for z in 0..SIDE {
        for y in 0..SIDE {
            let changed = before[z][y] ^ after[z][y];
            let first_changed = ((changed >> 1) & 1) as u32;
            let any_changed = u32::from(changed != 0);
            let last_changed = (changed >> CELLS_PER_WORD) as u32;
            let along_x = first_changed | (any_changed << 1) | (last_changed << 2);
            // Multiplying two masks adds the positions of their bits, so the product has a bit for
            // every combination of an x, a y and a z.
            directions |= along_x * along_axis(y, Y_STEP) * along_axis(z, Z_STEP);
        }
    }
    directions
}

/// The position of bit 0 of the first word in layer `z` of a brick. That bit is one cell to the
/// left of the brick.
pub(super) fn layer_corner(key: Point, z: usize) -> Point {
    Point {
        x: key.x * CELLS_PER_WORD as i64 - 1,
        y: key.y * SIDE as i64,
        z: key.z * SIDE as i64 + z as i64,
    }
}

/// Adds the live cells of `word`, whose bit 0 is at `start`, to the bricks that they fall in.
#[inline]
pub(super) fn insert_word(bricks: &mut BrickMap, start: Point, mut word: u64) {
    let side = SIDE as i64;
    let width = CELLS_PER_WORD as i64;
    while word != 0 {
        let first_bit = word.trailing_zeros() as usize;
        let x = start.x + first_bit as i64;
        let key = Point {
            x: x.div_euclid(width),
            y: start.y.div_euclid(side),
            z: start.z.div_euclid(side),
        };
        let column = x.rem_euclid(width) as usize;
        let row = start.y.rem_euclid(side) as usize;
        let layer = start.z.rem_euclid(side) as usize;
        let brick = bricks.entry(key).or_insert_with(|| Box::new(EMPTY));
        brick[layer][row] |= ((word >> first_bit) << (1 + column)) & CELL_BITS;
        // The cells that did not fit go to the next brick.
        word &= !bits::low_mask(first_bit + CELLS_PER_WORD - column);
    }
}
