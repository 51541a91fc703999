//! Advancing tiles, one in each lane.

use std::cell::Cell;

use super::grid::{AROUND, Grid, Map, OWN_BITS, Rows, Site};
use super::rim::{self, Masks};
use super::{DEPTH, MARGIN, NOWHERE, TILE_HEIGHT, TILE_WIDTH, Tile, WINDOW_ROWS, Window};
use crate::base::geometry::Point;
use crate::base::states::live_plane;
use crate::kernel::{Isa, Job, MAX_LANES, Stepper, Strip, Vector, per_plane};

/// A tile's cells that its left and its right neighbour see.
const LEFT_EDGE: u64 = OWN_BITS & !(OWN_BITS << DEPTH);
const RIGHT_EDGE: u64 = OWN_BITS & !(OWN_BITS >> DEPTH);

/// What a round leaves to be done by one thread.
#[derive(Default)]
pub(super) struct Findings {
    /// The keys of tiles to wake, which may not exist yet.
    pub(super) wanted: Vec<Point>,
    /// Tiles that were empty before their visit and after it.
    pub(super) emptied: Vec<Tile>,
    /// Visits to tiles at a board's edge.
    pub(super) rims: u64,
}

/// The columns in which a tile has changed: in its top rows, anywhere, and in its bottom rows.
#[derive(Clone, Copy)]
struct Change {
    top: u64,
    anywhere: u64,
    bottom: u64,
}

impl Findings {
    pub(super) fn add(&mut self, other: Self) {
        self.wanted.extend(other.wanted);
        self.emptied.extend(other.emptied);
        self.rims += other.rims;
    }

    /// Wakes every tile and all that its cells can reach, as if the plane had been empty a round ago.
    pub(super) fn of_fresh_start(&mut self, grid: &Grid) {
        let (map, columns) = (grid.map(), |rows: &[u64]| {
            rows.iter().fold(0, |all, row| all | row)
        });
        for &tile in map.index.values() {
            let rows = &map.cells[tile as usize * map.planes];
            let (top, bottom) = (
                columns(&rows[..DEPTH]),
                columns(&rows[TILE_HEIGHT - DEPTH..]),
            );
            self.wake(
                map,
                tile,
                Change {
                    top,
                    anywhere: columns(rows),
                    bottom,
                },
            );
        }
    }

    /// Wakes a tile, and those that see its change.
    #[inline(always)]
    fn wake(
        &mut self,
        map: Map,
        tile: Tile,
        Change {
            top,
            anywhere,
            bottom,
        }: Change,
    ) {
        let Site {
            key,
            neighbours,
            is_rim,
        } = &map.sites[tile as usize];
        let [nw, w, sw] = [top & LEFT_EDGE, anywhere & LEFT_EDGE, bottom & LEFT_EDGE];
        let [ne, e, se] = [top & RIGHT_EDGE, anywhere & RIGHT_EDGE, bottom & RIGHT_EDGE];
        let seen = [nw, top, ne, w, e, sw, bottom, se];
        let mut lowest = tile;
        map.alarms.ring(tile);
        for direction in 0..8 {
            let woken =
                std::hint::select_unpredictable(seen[direction] != 0, neighbours[direction], tile);
            map.alarms.ring(woken);
            lowest = lowest.min(woken);
        }
        if lowest == NOWHERE {
            let missing = (0..8)
                .filter(|&direction| seen[direction] != 0 && neighbours[direction] == NOWHERE);
            self.wanted
                .extend(missing.map(|n| Point::new(key.x + AROUND[n].0, key.y + AROUND[n].1)));
        }
        if *is_rim && anywhere != 0 {
            rim::partners(map, *key, &mut self.wanted);
        }
    }
}

/// One thread's part of a round.
pub(super) struct Visits<'a> {
    pub(super) map: Map<'a>,
    /// In the order of their numbers.
    pub(super) tiles: &'a [Tile],
    /// Where their new cells go, from the first of them on.
    pub(super) next: &'a mut [Rows],
    pub(super) depth: usize,
    pub(super) findings: &'a mut Findings,
}

#[repr(align(64))]
struct Windows([Window; MAX_LANES]);

impl<I: Isa> Job<I> for Visits<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self {
            map,
            tiles,
            next,
            depth,
            findings,
        } = self;
        let (zero, planes) = (isa.splat(0), stepper.planes());
        let map = Map { planes, ..map };
        let mut windows = Windows([[0; WINDOW_ROWS]; MAX_LANES]);
        per_plane!(rows = [zero; WINDOW_ROWS]; planes);
        per_plane!(before = [zero; TILE_HEIGHT]; planes);
        for batch in tiles.chunks(I::LANES) {
            let mut masks = None::<Box<Masks>>;
            for (plane, (rows, before)) in rows.iter_mut().zip(&mut *before).enumerate() {
                for (lane, (&tile, window)) in batch.iter().zip(&mut windows.0).enumerate() {
                    assemble(isa, map, tile, plane, window);
                    if let Site {
                        is_rim: true, key, ..
                    } = map.sites[tile as usize]
                    {
                        rim::complete(map, key, plane, window, masks.get_or_insert_default(), lane);
                        findings.rims += 1;
                    }
                }
                into_lanes(isa, &windows, rows);
                before.copy_from_slice(&rows[MARGIN..][..TILE_HEIGHT]);
            }

            for reach in (1..depth + 1).rev() {
                let vectors = Cell::from_mut(rows.as_flattened_mut()).as_slice_of_cells();
                stepper.step(Strip {
                    vectors,
                    rows: &[MARGIN - reach],
                    length: TILE_HEIGHT + 2 * reach,
                    plane_size: WINDOW_ROWS,
                });
                if let Some(masks) = &masks {
                    keep(isa, &mut rows[live_plane(planes)], &masks.open);
                }
            }

            let mut changes = [zero; 4];
            for (plane, (rows, before)) in rows.iter_mut().zip(&mut *before).enumerate() {
                let after = &mut rows[MARGIN..][..TILE_HEIGHT];
                if let Some(masks) = &masks {
                    keep(isa, after, &masks.inside);
                    keep(isa, before, &masks.inside);
                }
                out_of_lanes(
                    isa,
                    after,
                    batch,
                    next,
                    #[inline(always)]
                    |tile| (tile - tiles[0]) as usize * planes + plane,
                );
                compare(before, after, &mut changes);
            }
            let ([top, middle, bottom, alive], own) = (changes, isa.splat(OWN_BITS));
            let (anywhere, alive) = (
                ((top | middle | bottom) & own).lanes(),
                (alive & own).lanes(),
            );
            let (top, bottom) = ((top & own).lanes(), (bottom & own).lanes());
            for (lane, &tile) in batch.iter().enumerate() {
                if anywhere[lane] != 0 {
                    findings.wake(
                        map,
                        tile,
                        Change {
                            top: top[lane],
                            anywhere: anywhere[lane],
                            bottom: bottom[lane],
                        },
                    );
                } else if alive[lane] == 0 {
                    findings.emptied.push(tile);
                }
            }
        }
    }
}

#[inline(always)]
fn into_lanes<I: Isa>(isa: I, windows: &Windows, rows: &mut [I::Vector; WINDOW_ROWS]) {
    for start in (spare_rows::<I>()..WINDOW_ROWS - spare_rows::<I>()).step_by(I::LANES) {
        let mut square = [isa.splat(0); MAX_LANES];
        for (vector, window) in square[..I::LANES].iter_mut().zip(&windows.0) {
            *vector = isa.load(&window[start..]);
        }
        rows[start..][..I::LANES].copy_from_slice(&isa.transposed(square)[..I::LANES]);
    }
}

/// Stores each lane's rows at the `index` for its tile.
#[inline(always)]
fn out_of_lanes<I: Isa>(
    isa: I,
    rows: &[I::Vector],
    batch: &[Tile],
    cells: &mut [Rows],
    index: impl Fn(Tile) -> usize,
) {
    let own = isa.splat(OWN_BITS);
    for start in (0..TILE_HEIGHT).step_by(I::LANES) {
        let mut square = [isa.splat(0); MAX_LANES];
        square[..I::LANES].copy_from_slice(&rows[start..][..I::LANES]);
        let square = isa.transposed(square);
        for (lane, &rows) in square[..I::LANES].iter().enumerate() {
            if let Some(&tile) = batch.get(lane) {
                cells[index(tile)][start..][..I::LANES]
                    .copy_from_slice(&(rows & own).lanes()[..I::LANES]);
            }
        }
    }
}

/// The rows at each end of a window that need not be moved.
#[inline(always)]
fn spare_rows<I: Isa>() -> usize {
    MARGIN - DEPTH.next_multiple_of(I::LANES)
}

/// Puts a tile's window together from the nine tiles that it covers.
#[inline(always)]
fn assemble<I: Isa>(isa: I, map: Map, tile: Tile, plane: usize, window: &mut Window) {
    let [nw, n, ne, w, e, sw, s, se] = map.sites[tile as usize].neighbours;
    let (above, rest) = window.split_at_mut(MARGIN);
    let (beside, below) = rest.split_at_mut(TILE_HEIGHT);
    let margin = MARGIN - spare_rows::<I>();
    join(
        isa,
        map,
        plane,
        [nw, n, ne],
        TILE_HEIGHT - margin,
        &mut above[MARGIN - margin..],
    );
    join(isa, map, plane, [w, tile, e], 0, beside);
    join(isa, map, plane, [sw, s, se], 0, &mut below[..margin]);
}

/// Fills `target` with the rows, from number `first`, of three tiles side by side.
#[inline(always)]
fn join<I: Isa>(
    isa: I,
    map: Map,
    plane: usize,
    [left, middle, right]: [Tile; 3],
    first: usize,
    target: &mut [u64],
) {
    let rows_of = |tile: Tile| &map.cells[tile as usize * map.planes + plane];
    let (left, middle, right) = (rows_of(left), rows_of(middle), rows_of(right));
    for (target, y) in target
        .chunks_exact_mut(I::LANES)
        .zip((first..).step_by(I::LANES))
    {
        let sides = isa.load(&left[y..]).shift_down(TILE_WIDTH as u32)
            | isa.load(&right[y..]).shift_up(TILE_WIDTH as u32);
        target.copy_from_slice(&(isa.load(&middle[y..]) | sides).lanes()[..I::LANES]);
    }
}

#[inline(always)]
fn keep<I: Isa>(isa: I, rows: &mut [I::Vector], masks: &[[u64; MAX_LANES]]) {
    for (row, mask) in rows.iter_mut().zip(masks) {
        *row = *row & isa.load(mask);
    }
}

/// Adds the columns that have changed in the top, middle and bottom rows, and those that hold a cell.
#[inline(always)]
fn compare<V: Vector>(before: &[V], after: &[V], [top, middle, bottom, alive]: &mut [V; 4]) {
    for (part, rows) in [
        (top, 0..DEPTH),
        (middle, DEPTH..TILE_HEIGHT - DEPTH),
        (bottom, TILE_HEIGHT - DEPTH..TILE_HEIGHT),
    ] {
        for y in rows {
            (*part, *alive) = (*part | (before[y] ^ after[y]), *alive | after[y]);
        }
    }
}
