//! Visiting a tile by a look-up, if all that its window holds is one small object.
//!
//! Once a pattern has nearly settled, most of the tiles that are awake have a glider in their
//! window and nothing else. What a visit makes of such an object does not depend on where it is. So
//! each shape is stepped only once, and its *successor* is remembered.
//!
//! This serves rules of two states that leave empty space empty, in rounds of full length.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::grid::GridView;
use super::tile::{MARGIN, OWN_BITS, Rows, TILE_HEIGHT, TileId};
use super::wake::{ChangedColumns, PendingWork};
use super::window::{self, PADDED_MARGIN, WINDOW_ROWS, Window};
use crate::kernel::{Isa, Kernel, StepTask, Stepper, Strip, Vector, with_isa};
use crate::store::bits;

/// A small object fits in this many rows and columns, so that its cells fit in one word.
const OBJECT_HEIGHT: usize = 4;
const OBJECT_WIDTH: usize = 64 / OBJECT_HEIGHT;

/// No more shapes than this are remembered. A glider has a few hundred, counting those that the
/// edge of a window cuts.
const MAX_SHAPES: usize = 1 << 12;

/// Windows are looked up only if the kernel's relative cost is at least this. On one processor, a
/// look-up took as long as stepping with AVX-512, and half as long as stepping with AVX2.
const MIN_KERNEL_COST: f64 = 1.5;

/// Looking at a tile in vain costs a few percent of a visit. So after a round in which fewer than
/// one tile in this many had a small object, some rounds go without looking. Both are estimates.
const MAX_TILES_PER_OBJECT: usize = 8;
const ROUNDS_WITHOUT_LOOKING: u32 = 15;

/// A small object, and the column and row of its top left corner.
#[derive(Clone, Copy, Default)]
struct Object {
    /// The rows, with the top one in the lowest bits.
    shape: u64,
    column: i32,
    row: i32,
}

impl Object {
    /// The cells of a window as a small object, if they fit in one.
    #[inline(always)]
    fn alone_in(window: &Window) -> Option<Self> {
        let top = top_of_few_rows(window)?.min(WINDOW_ROWS - OBJECT_HEIGHT);
        let rows = &window[top..][..OBJECT_HEIGHT];
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = columns.trailing_zeros() % u64::BITS;
        if columns >> left >> OBJECT_WIDTH != 0 {
            return None;
        }
        let mut shape = 0;
        for (y, row) in rows.iter().enumerate() {
            shape |= row >> left << (y * OBJECT_WIDTH);
        }
        Some(Self {
            shape,
            column: left as i32,
            row: top as i32,
        })
    }

    /// The object's rows as those of a window, each with its number.
    #[inline(always)]
    fn rows(self) -> impl Iterator<Item = (i32, u64)> {
        (0..OBJECT_HEIGHT).map(move |y| {
            let cells = self.shape >> (y * OBJECT_WIDTH) & bits::low_mask(OBJECT_WIDTH);
            // A successor may stick out of the window, by up to a margin on the left.
            let placed = u128::from(cells) << (self.column + MARGIN as i32);
            (self.row + y as i32, (placed >> MARGIN) as u64)
        })
    }

    #[inline(always)]
    fn shifted(self, columns: i32, rows: i32) -> Self {
        Self {
            column: self.column + columns,
            row: self.row + rows,
            ..self
        }
    }
}

/// The first row that has cells, unless those rows span more than a small object does. It is 0 if
/// there are none.
#[inline(always)]
fn top_of_few_rows<const ROWS: usize>(rows: &[u64; ROWS]) -> Option<usize> {
    let mut occupied = 0u64;
    for (y, &row) in rows.iter().enumerate() {
        occupied |= u64::from(row != 0) << y;
    }
    let top = occupied.trailing_zeros() % u64::BITS;
    (occupied >> top >> OBJECT_HEIGHT == 0).then_some(top as usize)
}

#[derive(Default)]
pub(super) struct SmallObjects {
    /// The successor of each shape whose corner is at (0, 0), or `None` if that is not small.
    successors: FxHashMap<u64, Option<Object>>,
    rounds_until_next_look: u32,
    /// The tiles that the latest call has left to be stepped.
    other_tiles: Vec<TileId>,
}

/// What the visits of one round read and write.
pub(super) struct Round<'a> {
    pub(super) grid: GridView<'a>,
    pub(super) next_cells: &'a mut [Rows],
    /// See the field of [`Visits`](super::visit::Visits).
    pub(super) looks_two_rounds_back: bool,
    pub(super) pending: &'a mut PendingWork,
}

impl SmallObjects {
    /// Visits those of the tiles that it can, and returns the others in their order.
    pub(super) fn visit<'a>(
        &'a mut self,
        tiles: &'a [TileId],
        kernel: &Kernel,
        mut round: Round,
    ) -> &'a [TileId] {
        if kernel.relative_cost() < MIN_KERNEL_COST {
            return tiles;
        }
        if self.rounds_until_next_look > 0 {
            self.rounds_until_next_look -= 1;
            return tiles;
        }
        self.other_tiles.clear();
        with_isa!(kernel.backend(), |isa| isa.enable(
            #[inline(always)]
            || {
                let mut window = [0; WINDOW_ROWS];
                for &tile in tiles {
                    match self.successor_in(isa, round.grid, tile, &mut window, kernel) {
                        Some(successor) => round.finish_visit(tile, successor),
                        None => self.other_tiles.push(tile),
                    }
                }
            },
        ));
        let object_count = tiles.len() - self.other_tiles.len();
        if MAX_TILES_PER_OBJECT * object_count < tiles.len() {
            self.rounds_until_next_look = ROUNDS_WITHOUT_LOOKING;
        }
        &self.other_tiles
    }

    /// What a visit leaves in a tile's window, if that is a small object both before and after.
    #[inline(always)]
    fn successor_in<I: Isa>(
        &mut self,
        isa: I,
        grid: GridView,
        tile: TileId,
        window: &mut Window,
        kernel: &Kernel,
    ) -> Option<Object> {
        if grid.infos[tile as usize].is_at_edge {
            return None;
        }
        // The tile's own rows rule out most windows, and need no putting together.
        top_of_few_rows(grid.rows(tile, 0))?;
        window::assemble(isa, grid, tile, 0, window);
        let object = Object::alone_in(window)?;
        let successor = match self.successors.get(&object.shape) {
            Some(&known) => known,
            None => self.learn(object.shape, kernel),
        };
        Some(successor?.shifted(object.column, object.row))
    }

    #[cold]
    #[inline(never)]
    fn learn(&mut self, shape: u64, kernel: &Kernel) -> Option<Object> {
        if self.successors.len() == MAX_SHAPES {
            self.successors.clear();
        }
        // In the middle of a window the object cannot reach an edge.
        let column = (64 - OBJECT_WIDTH) as i32 / 2;
        let row = (WINDOW_ROWS - OBJECT_HEIGHT) as i32 / 2;
        let object = Object { shape, column, row };
        let mut window = [0; WINDOW_ROWS];
        for (y, cells) in object.rows() {
            window[y as usize] = cells;
        }
        with_isa!(kernel.backend(), |isa| isa.enable(
            #[inline(always)]
            || kernel.run(isa, StepWindow(&mut window)),
        ));
        let successor = Object::alone_in(&window).map(|successor| match successor.shape {
            0 => Object::default(),
            _ => successor.shifted(-column, -row),
        });
        self.successors.insert(shape, successor);
        successor
    }
}

impl Round<'_> {
    /// Stores the part of an object that lies in a tile, and reports what has changed.
    #[inline(always)]
    fn finish_visit(&mut self, tile: TileId, successor: Object) {
        let mut after = Rows::default();
        let mut occupied = 0;
        for (y, cells) in successor.rows() {
            if let Some(row) = after.get_mut((y - PADDED_MARGIN as i32) as usize) {
                *row = cells & OWN_BITS;
                occupied |= *row;
            }
        }

        let next_cells = &mut self.next_cells[tile as usize];
        let before = if self.looks_two_rounds_back {
            &*next_cells
        } else {
            self.grid.rows(tile, 0)
        };
        let changes_in =
            |rows: Range<usize>| rows.fold(0, |changes, y| changes | (before[y] ^ after[y]));
        let changed = ChangedColumns {
            top: changes_in(0..MARGIN),
            anywhere: changes_in(0..TILE_HEIGHT),
            bottom: changes_in(TILE_HEIGHT - MARGIN..TILE_HEIGHT),
        };
        *next_cells = after;

        if changed.anywhere != 0 {
            self.pending.wake(self.grid, tile, changed);
        } else if occupied == 0 {
            self.pending.empty_tiles.push(tile);
        }
    }
}

/// Advances one window by the generations of a full round.
struct StepWindow<'a>(&'a mut Window);

impl<I: Isa> StepTask<I> for StepWindow<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let mut rows = [isa.splat(0); WINDOW_ROWS];
        for (vector, &row) in rows.iter_mut().zip(&*self.0) {
            *vector = isa.splat(row);
        }
        for _ in 0..MARGIN {
            stepper.step(Strip {
                vectors: Cell::from_mut(&mut rows[..]).as_slice_of_cells(),
                rows: &[0],
                length: WINDOW_ROWS,
                plane_size: WINDOW_ROWS,
            });
        }
        for (row, vector) in self.0.iter_mut().zip(rows) {
            *row = vector.lanes()[0];
        }
    }
}
