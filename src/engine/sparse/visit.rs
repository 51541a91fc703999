//! Visiting tiles in *batches*, with one tile in each lane of a vector.
//!
//! Everything that handles vectors is `#[inline(always)]`, because only inlined code is compiled
//! for the chosen instruction set.

use std::cell::Cell;
use std::ops::Range;

use super::changing_rows;
use super::edge::{self, EdgeMasks, Mask};
use super::grid::GridView;
use super::tile::{MARGIN, OWN_BITS, Rows, TILE_HEIGHT, TileId};
use super::wake::{ChangedColumns, PendingWork};
use super::window::{self, PADDED_MARGIN, WINDOW_ROWS, Windows};
use crate::kernel::{
    Isa, Kernel, MAX_LANES, StepTask, Stepper, Strip, Vector, per_plane, with_isa,
};
use crate::store::prefetch;

/// Tiles are prefetched if one copy of their cells takes more than this. Both copies of a smaller
/// grid stay in a typical second-level cache.
const MAX_CACHED_BYTES: usize = 512 << 10;

/// One thread's share of a round.
pub(super) struct Visits<'a> {
    pub(super) grid: GridView<'a>,
    /// The tiles to visit, in the order of their ids.
    pub(super) tiles: &'a [TileId],
    /// The part of the grid's next cells that starts with the first of `tiles`.
    pub(super) next_cells: &'a mut [Rows],
    pub(super) generations: usize,
    /// Whether a tile's new cells are compared with those of two rounds ago, which they replace.
    /// If not, they are compared with those of the round before.
    pub(super) looks_two_rounds_back: bool,
    pub(super) pending: &'a mut PendingWork,
}

impl Visits<'_> {
    pub(super) fn run_with(self, kernel: &Kernel) {
        with_isa!(kernel.backend(), |isa| isa.enable(
            #[inline(always)]
            || kernel.run(isa, self),
        ));
    }
}

impl<I: Isa> StepTask<I> for Visits<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self {
            grid,
            tiles,
            next_cells,
            generations,
            looks_two_rounds_back,
            pending,
        } = self;
        // The stepper has the same number of planes as the grid, but under Conway's rule its
        // number is a constant, which removes the loops over planes.
        let planes = stepper.planes();
        let grid = GridView { planes, ..grid };
        let zero = isa.splat(0);
        let mut windows = Windows([[0; WINDOW_ROWS]; MAX_LANES]);
        per_plane!(rows = [zero; WINDOW_ROWS]; planes);
        per_plane!(before = [zero; TILE_HEIGHT]; planes);
        let mut scratch_for_table = stepper.runs_table().then(|| rows.to_vec());

        let index_in_next_cells = |tile: TileId| (tile - tiles[0]) as usize * planes;
        let fits_cache = size_of_val(grid.cells) <= MAX_CACHED_BYTES;
        let prefetched_lanes = if fits_cache { 0 } else { I::LANES };
        let mut upcoming_batches = tiles.chunks(I::LANES).skip(1);
        for batch in tiles.chunks(I::LANES) {
            let mut masks = EdgeMasks::default();
            for (plane, (rows, before)) in rows.iter_mut().zip(&mut *before).enumerate() {
                fill_windows(isa, grid, batch, plane, &mut windows, &mut masks, pending);
                window::into_lanes(isa, &windows, rows);
                if looks_two_rounds_back {
                    window::tiles_into_lanes(
                        isa,
                        batch,
                        next_cells,
                        #[inline(always)]
                        |tile| index_in_next_cells(tile) + plane,
                        before,
                    );
                } else {
                    before.copy_from_slice(&rows[PADDED_MARGIN..][..TILE_HEIGHT]);
                }
            }

            let next_batch = upcoming_batches.next().unwrap_or_default();
            let can_live = masks.can_live.as_deref();
            if let Some(scratch) = &mut scratch_for_table {
                let lanes = batch.len();
                let skipped_rows = changing_rows::advance(
                    isa,
                    stepper,
                    rows,
                    scratch,
                    lanes,
                    generations,
                    can_live,
                );
                pending.skipped_rows += (skipped_rows * I::LANES) as u64;
            } else {
                // What is not in the cache yet is the batch's other copy, and the tiles below the
                // next batch, since tiles are mostly in reading order.
                let mut lanes = 0..prefetched_lanes;
                let prefetch_next_lane = || {
                    let Some(lane) = lanes.next() else { return };
                    if let Some(&tile) = batch.get(lane) {
                        prefetch_rows(&next_cells[index_in_next_cells(tile)]);
                    }
                    if let Some(&tile) = next_batch.get(lane) {
                        let [.., south, _] = grid.infos[tile as usize].neighbours;
                        prefetch_rows(grid.rows(south, 0));
                    }
                };
                step_windows(
                    isa,
                    stepper,
                    rows,
                    generations,
                    can_live,
                    prefetch_next_lane,
                );
            }

            let mut changes = BatchChanges::new(zero);
            for (plane, (rows, before)) in rows.iter_mut().zip(&mut *before).enumerate() {
                let after = &mut rows[PADDED_MARGIN..][..TILE_HEIGHT];
                if let Some(on_board) = masks.on_board.as_deref() {
                    edge::apply_mask(isa, after, on_board);
                    edge::apply_mask(isa, before, on_board);
                }
                window::out_of_lanes(
                    isa,
                    after,
                    batch,
                    next_cells,
                    #[inline(always)]
                    |tile| index_in_next_cells(tile) + plane,
                );
                changes.add_plane(before, after);
            }
            report_changes(isa, grid, batch, changes, pending);
        }
    }
}

#[inline(always)]
fn prefetch_rows(rows: &Rows) {
    const ROWS_PER_CACHE_LINE: usize = 8;
    for row in rows.iter().step_by(ROWS_PER_CACHE_LINE) {
        prefetch(row);
    }
}

/// Copies one plane of each tile's window. The tiles at a board's edge also set their `masks`.
#[inline(always)]
fn fill_windows<I: Isa>(
    isa: I,
    grid: GridView,
    batch: &[TileId],
    plane: usize,
    windows: &mut Windows,
    masks: &mut EdgeMasks,
    pending: &mut PendingWork,
) {
    for (lane, (&tile, window)) in batch.iter().zip(&mut windows.0).enumerate() {
        window::assemble(isa, grid, tile, plane, window);
        let info = &grid.infos[tile as usize];
        if info.is_at_edge {
            edge::fill_outside(grid, info.key, plane, window, masks, lane);
            pending.edge_windows += 1;
        }
    }
}

/// Advances the windows of a batch. `rows` has all their rows for each plane.
#[inline(always)]
fn step_windows<I: Isa>(
    isa: I,
    stepper: &impl Stepper<I>,
    rows: &mut [[I::Vector; WINDOW_ROWS]],
    generations: usize,
    can_live: Option<&Mask<WINDOW_ROWS>>,
    mut prefetch_next_lane: impl FnMut(),
) {
    // With `reach` generations to go, only that many rows above and below the tile can still
    // affect it, so each generation steps two rows fewer than the one before.
    for reach in (1..generations + 1).rev() {
        // The loads are spread over the generations, because many at once would stall the processor.
        for _ in 0..I::LANES.div_ceil(MARGIN) {
            prefetch_next_lane();
        }
        let vectors = Cell::from_mut(rows.as_flattened_mut()).as_slice_of_cells();
        stepper.step(Strip {
            vectors,
            rows: &[PADDED_MARGIN - reach],
            length: TILE_HEIGHT + 2 * reach,
            plane_size: WINDOW_ROWS,
        });
        if let Some(can_live) = can_live {
            for plane in stepper.visible_planes() {
                edge::apply_mask(isa, &mut rows[plane], can_live);
            }
        }
    }
}

/// What a visit did to the tiles of a batch. Each lane has a bit for each column of its window.
#[derive(Clone, Copy)]
struct BatchChanges<V> {
    /// The columns that changed in the tile's top [`MARGIN`] rows.
    top: V,
    /// The columns that changed between the top and the bottom rows.
    middle: V,
    /// The columns that changed in the tile's bottom [`MARGIN`] rows.
    bottom: V,
    /// The columns that hold a cell after the visit.
    occupied: V,
}

impl<V: Vector> BatchChanges<V> {
    #[inline(always)]
    fn new(zero: V) -> Self {
        Self {
            top: zero,
            middle: zero,
            bottom: zero,
            occupied: zero,
        }
    }

    /// Adds the differences in one plane of the tiles' rows.
    #[inline(always)]
    fn add_plane(&mut self, before: &[V], after: &[V]) {
        const TOP: Range<usize> = 0..MARGIN;
        const MIDDLE: Range<usize> = MARGIN..TILE_HEIGHT - MARGIN;
        const BOTTOM: Range<usize> = TILE_HEIGHT - MARGIN..TILE_HEIGHT;
        let parts = [
            (&mut self.top, TOP),
            (&mut self.middle, MIDDLE),
            (&mut self.bottom, BOTTOM),
        ];
        for (changed, rows) in parts {
            for y in rows {
                *changed = *changed | (before[y] ^ after[y]);
                self.occupied = self.occupied | after[y];
            }
        }
    }
}

/// Wakes the tiles that have changed and their neighbours, and lists the tiles that stayed empty.
#[inline(always)]
fn report_changes<I: Isa>(
    isa: I,
    grid: GridView,
    batch: &[TileId],
    changes: BatchChanges<I::Vector>,
    pending: &mut PendingWork,
) {
    let own_bits = isa.splat(OWN_BITS);
    let anywhere = ((changes.top | changes.middle | changes.bottom) & own_bits).lanes();
    let occupied = (changes.occupied & own_bits).lanes();
    let top = (changes.top & own_bits).lanes();
    let bottom = (changes.bottom & own_bits).lanes();
    for (lane, &tile) in batch.iter().enumerate() {
        if anywhere[lane] != 0 {
            let changed = ChangedColumns {
                top: top[lane],
                anywhere: anywhere[lane],
                bottom: bottom[lane],
            };
            pending.wake(grid, tile, changed);
        } else if occupied[lane] == 0 {
            pending.empty_tiles.push(tile);
        }
    }
}
