//! Tiles at a board's edge, whose windows stick out of the board.
//!
//! The part of the window that is outside is filled with the cells that the world puts there, and
//! is then stepped like the rest. Beyond a mirror or a twist those cells are reflected or turned,
//! so stepping them is right only if the rule is symmetric. Under any other rule, the engine keeps
//! each visit to one generation.

use super::grid::GridView;
use super::tile::{self, CellAddress, MARGIN, TILE_HEIGHT};
use super::window::{PADDED_MARGIN, WINDOW_ROWS, Window};
use crate::base::geometry::{Point, Rect};
use crate::kernel::MAX_LANES;
use crate::store::bits;
use crate::world::Board;

/// The masks for a batch that has a tile at an edge. Each has a word for every row and lane.
pub(super) struct EdgeMasks {
    /// The cells of the window that are not beyond a dead border. The others are cleared after
    /// every generation.
    pub(super) can_live: [[u64; MAX_LANES]; WINDOW_ROWS],
    /// The cells of the tile that are on the board. The others are cleared after the visit.
    pub(super) on_board: [[u64; MAX_LANES]; TILE_HEIGHT],
}

impl Default for EdgeMasks {
    /// These masks clear nothing, which suits the lanes whose tiles are not at an edge.
    fn default() -> Self {
        Self {
            can_live: [[!0; MAX_LANES]; WINDOW_ROWS],
            on_board: [[!0; MAX_LANES]; TILE_HEIGHT],
        }
    }
}

/// A cell of a window that is outside the board, but near enough to affect it during a visit.
struct OutsideCell {
    /// The cell's row in the [`Window`].
    row: usize,
    bit: usize,
    /// The cell of the board that it is a copy of. Beyond a dead border there is none.
    source: Option<Point>,
}

/// Fills in the part of a window that is outside the board, and sets the masks for its lane.
pub(super) fn fill_outside(
    grid: GridView,
    key: Point,
    plane: usize,
    window: &mut Window,
    masks: &mut EdgeMasks,
    lane: usize,
) {
    let Some(board) = grid.board else { return };

    // One source after another lies in the same tile, so the latest look-up is remembered.
    let mut source_key = key;
    let mut source_tile = grid.ids_by_key[&key];
    for_each_outside_cell(board, key, |cell| {
        let Some(source) = cell.source.map(CellAddress::of) else {
            masks.can_live[cell.row][lane] &= !(1 << cell.bit);
            return;
        };
        if source.key != source_key {
            source_key = source.key;
            source_tile = grid.find(source.key);
        }
        let value = (grid.rows(source_tile, plane)[source.row] >> source.bit) & 1;
        window[cell.row] |= value << cell.bit;
    });

    let start = tile::first_bit_position(key);
    for (mask, y) in masks.on_board.iter_mut().zip(start.y..) {
        mask[lane] = bits_near_board(board, Point::new(start.x, y), 0);
    }
}

/// Appends the keys of the tiles that this tile sees across an edge. They are also the tiles that
/// see it, and so must wake when it changes.
pub(super) fn list_tiles_across_edge(grid: GridView, key: Point, keys: &mut Vec<Point>) {
    let Some(board) = grid.board else { return };
    let first_new = keys.len();
    for_each_outside_cell(board, key, |cell| {
        let Some(source) = cell.source.map(CellAddress::of) else {
            return;
        };
        // The key that was listed last is the likeliest match.
        let mut listed = keys[first_new..].iter().rev();
        if !listed.any(|&listed_key| listed_key == source.key) {
            keys.push(source.key);
        }
    });
}

fn for_each_outside_cell(board: Board, key: Point, mut action: impl FnMut(OutsideCell)) {
    let window = tile::window_rect(key);
    let first_row = PADDED_MARGIN - MARGIN;
    for (row, y) in (first_row..).zip(window.low.y..=window.high.y) {
        let start = Point::new(window.low.x, y);
        let near_board = bits_near_board(board, start, MARGIN as i64);
        let on_board = bits_near_board(board, start, 0);
        for bit in bits::ones(near_board & !on_board) {
            let source = board.locate(Point::new(start.x + bit as i64, y));
            action(OutsideCell { row, bit, source });
        }
    }
}

/// Of the 64 cells of a row from `start` on, those that are at most `distance` cells off the board.
fn bits_near_board(board: Board, start: Point, distance: i64) -> u64 {
    let Rect { low, high } = board.rect();
    if !(low.y - distance..=high.y + distance).contains(&start.y) {
        return 0;
    }
    let bits_left_of = |x: i64| bits::low_mask((x - start.x).clamp(0, 64) as usize);
    bits_left_of(high.x + distance + 1) & !bits_left_of(low.x - distance)
}
