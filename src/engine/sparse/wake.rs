//! Waking the tiles whose windows have changed.

use std::hint::select_unpredictable;

use super::edge;
use super::grid::GridView;
use super::tile::{self, CellAddress, MARGIN, MISSING_TILE, OWN_BITS, TILE_HEIGHT, TileId};
use crate::base::geometry::Point;

/// The columns of a tile that lie in the windows of its western neighbours.
const WEST_COLUMNS: u64 = OWN_BITS & !(OWN_BITS << MARGIN);

/// The columns of a tile that lie in the windows of its eastern neighbours.
const EAST_COLUMNS: u64 = OWN_BITS & !(OWN_BITS >> MARGIN);

/// The columns in which a tile has changed, as the bits of a row.
#[derive(Clone, Copy)]
pub(super) struct ChangedColumns {
    /// The changes in the top [`MARGIN`] rows, which the northern neighbours see.
    pub(super) top: u64,
    pub(super) anywhere: u64,
    /// The changes in the bottom [`MARGIN`] rows, which the southern neighbours see.
    pub(super) bottom: u64,
}

impl ChangedColumns {
    /// The change of a single cell.
    pub(super) fn of_cell(cell: &CellAddress) -> Self {
        let column = 1 << cell.bit;
        let column_if = |is_seen: bool| if is_seen { column } else { 0 };
        Self {
            top: column_if(cell.row < MARGIN),
            anywhere: column,
            bottom: column_if(cell.row >= TILE_HEIGHT - MARGIN),
        }
    }

    /// The changes that the neighbour in each direction sees.
    #[inline(always)]
    fn seen_by_neighbours(self) -> [u64; 8] {
        [
            self.top & WEST_COLUMNS,
            self.top,
            self.top & EAST_COLUMNS,
            self.anywhere & WEST_COLUMNS,
            self.anywhere & EAST_COLUMNS,
            self.bottom & WEST_COLUMNS,
            self.bottom,
            self.bottom & EAST_COLUMNS,
        ]
    }
}

/// What a round leaves for one thread to do afterwards, because no tile can be made or freed while
/// several threads read the grid.
#[derive(Default)]
pub(super) struct PendingWork {
    /// The keys of tiles to wake, which may not exist yet.
    pub(super) keys_to_wake: Vec<Point>,
    /// The tiles that their visit left empty and unchanged, and that may therefore be freed.
    pub(super) empty_tiles: Vec<TileId>,
    /// How many windows were filled in at a board's edge, with each plane counted. This goes into
    /// the round's cost.
    pub(super) edge_windows: u64,
    /// How many rows of a window were spared a generation. This is taken off the round's cost.
    pub(super) skipped_rows: u64,
    /// How many tiles were visited by a look-up, which only a round on one thread does.
    pub(super) looked_up_tiles: u64,
}

impl PendingWork {
    pub(super) fn merge(&mut self, other: Self) {
        self.keys_to_wake.extend(other.keys_to_wake);
        self.empty_tiles.extend(other.empty_tiles);
        self.edge_windows += other.edge_windows;
        self.skipped_rows += other.skipped_rows;
    }

    /// Wakes every tile and all that its cells can reach, as if every cell had just been born.
    pub(super) fn wake_all(&mut self, grid: GridView) {
        for &tile in grid.ids_by_key.values() {
            let rows = grid.rows(tile, 0);
            let changed = ChangedColumns {
                top: occupied_columns(&rows[..MARGIN]),
                anywhere: occupied_columns(rows),
                bottom: occupied_columns(&rows[TILE_HEIGHT - MARGIN..]),
            };
            self.wake(grid, tile, changed);
        }
    }

    /// Wakes a tile, and each tile whose window holds some of its changes.
    #[inline(always)]
    pub(super) fn wake(&mut self, grid: GridView, tile: TileId, changed: ChangedColumns) {
        let info = &grid.infos[tile as usize];
        let seen = changed.seen_by_neighbours();

        // Which neighbours see a change cannot be predicted, so the loop has no branch. In place
        // of a neighbour that sees none, it wakes this tile once more.
        let mut woken = [tile; 9];
        let mut lowest_woken = tile;
        for direction in 0..seen.len() {
            let neighbour = info.neighbours[direction];
            woken[direction] = select_unpredictable(seen[direction] != 0, neighbour, tile);
            lowest_woken = lowest_woken.min(woken[direction]);
        }
        grid.wake_flags.set_all(woken);

        // The missing tile has the lowest id of all, so this one test covers every neighbour.
        if lowest_woken == MISSING_TILE {
            let missing_keys = (0..seen.len())
                .filter(|&direction| {
                    seen[direction] != 0 && info.neighbours[direction] == MISSING_TILE
                })
                .map(|direction| tile::neighbour_key(info.key, direction));
            self.keys_to_wake.extend(missing_keys);
        }
        if info.is_at_edge && changed.anywhere != 0 {
            edge::list_tiles_across_edge(grid, info.key, changed, &mut self.keys_to_wake);
        }
    }
}

fn occupied_columns(rows: &[u64]) -> u64 {
    rows.iter().fold(0, |columns, row| columns | row)
}
