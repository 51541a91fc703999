//! Tiles whose windows stick out of a board.
//!
//! The part outside is filled with the cells that the world puts there, and stepped like the rest.
//! Beyond a mirror or a twist that gives the right cells if the rule is symmetric; under any other, a
//! visit is one generation.

use super::grid::{self, Map};
use super::{DEPTH, MARGIN, NOWHERE, TILE_HEIGHT, WINDOW_ROWS, Window};
use crate::base::geometry::Point;
use crate::kernel::MAX_LANES;
use crate::store::bits;
use crate::world::Board;

/// A word for each row and lane of a batch.
pub(super) struct Masks {
    /// The cells of the window that can live.
    pub(super) open: [[u64; MAX_LANES]; WINDOW_ROWS],
    /// The cells of the tile that are on the board.
    pub(super) inside: [[u64; MAX_LANES]; TILE_HEIGHT],
}

impl Default for Masks {
    fn default() -> Self {
        Self {
            open: [[!0; MAX_LANES]; WINDOW_ROWS],
            inside: [[!0; MAX_LANES]; TILE_HEIGHT],
        }
    }
}

/// The bits of the window's row that starts at `start` which lie within `margin` cells of the board.
fn near_board(board: Board, start: Point, margin: i64) -> u64 {
    let (low, high) = (board.rect().low, board.rect().high);
    let below = |x: i64| bits::low_mask((x - start.x).clamp(0, 64) as usize);
    let is_near = (low.y - margin..=high.y + margin).contains(&start.y);
    if is_near {
        below(high.x + margin + 1) & !below(low.x - margin)
    } else {
        0
    }
}

/// Calls `visit` with the row and bit of each cell of a window that is outside the board and can reach
/// it, and the cell that it stands for.
fn for_each_outside(board: Board, key: Point, mut visit: impl FnMut(usize, usize, Option<Point>)) {
    let window = grid::area(key, DEPTH);
    for (row, y) in (MARGIN - DEPTH..).zip(window.low.y..=window.high.y) {
        let start = Point::new(window.low.x, y);
        for bit in bits::ones(near_board(board, start, DEPTH as i64) & !near_board(board, start, 0))
        {
            visit(row, bit, board.locate(Point::new(start.x + bit as i64, y)));
        }
    }
}

/// Fills in the part of a window that is outside the board, and sets that lane of the masks.
pub(super) fn complete(
    map: Map,
    key: Point,
    plane: usize,
    window: &mut Window,
    masks: &mut Masks,
    lane: usize,
) {
    let Some(board) = map.board else { return };
    let mut recent = (key, map.index[&key]);
    for_each_outside(board, key, |row, bit, source| {
        match source.map(grid::place) {
            Some((key, source_bit, source_row)) => {
                if key != recent.0 {
                    recent = (key, map.index.get(&key).copied().unwrap_or(NOWHERE));
                }
                window[row] |= (map.cells[recent.1 as usize * map.planes + plane][source_row]
                    >> source_bit
                    & 1)
                    << bit;
            }
            None => masks.open[row][lane] &= !(1 << bit),
        }
    });
    let corner = super::word_corner(key);
    for (inside, y) in masks.inside.iter_mut().zip(corner.y..) {
        inside[lane] = near_board(board, Point::new(corner.x, y), 0);
    }
}

/// Adds the keys of the tiles that see this one across an edge. They are those that it sees.
pub(super) fn partners(map: Map, key: Point, keys: &mut Vec<Point>) {
    let Some(board) = map.board else { return };
    let start = keys.len();
    for_each_outside(board, key, |_, _, source| {
        if let Some((key, ..)) = source.map(grid::place)
            && !keys[start..].iter().rev().any(|&listed| listed == key)
        {
            keys.push(key);
        }
    });
}
