//! Computes the next generation of some bricks, one in each lane.
//!
//! A brick is copied to a *window* together with the cells that touch it, the kernel steps the
//! window, and the result is compared with the brick.

use std::array;
use std::cell::Cell;

use super::brick::{self, Brick, BrickMap, CELL_BITS, DIRECTIONS, EMPTY, SIDE, Y_STEP, Z_STEP};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::engine::space::CELLS_PER_WORD;
use crate::kernel::{Isa, Kernel, StepTask, Stepper, Strip, with_isa};
use crate::store::Words;

/// The number of rows in a window, and of layers: a brick's, and one more at each end.
const WINDOW_SIDE: usize = SIDE + 2;

/// A brick that is different in the next generation.
pub(super) struct Change {
    pub(super) key: Point,
    /// The new cells.
    pub(super) brick: Box<Brick>,
    /// See [`brick::affected_directions`].
    pub(super) affected_directions: u32,
}

/// Visits the bricks at `keys`, and returns those that change.
pub(super) fn visit(bricks: &BrickMap, keys: &[Point], kernel: &Kernel) -> Result<Vec<Change>> {
    let backend = kernel.backend();
    let mut windows = Words::zeroed(WINDOW_SIDE * WINDOW_SIDE * backend.lanes())?;
    let mut changes = Vec::new();
    let visits = Visits {
        bricks,
        keys,
        windows: &mut windows,
        changes: &mut changes,
    };
    with_isa!(backend, |isa| kernel.run(isa, visits));
    Ok(changes)
}

struct Visits<'a> {
    bricks: &'a BrickMap,
    keys: &'a [Point],
    /// One window in each lane, layer after layer.
    windows: &'a mut [u64],
    changes: &'a mut Vec<Change>,
}

impl<I: Isa> StepTask<I> for Visits<'_> {
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        for batch in self.keys.chunks(I::LANES) {
            for (lane, &key) in batch.iter().enumerate() {
                fill_window::<I>(self.windows, lane, self.bricks, key);
            }
            // The layers lie end to end, so one strip steps them all.
            stepper.step(Strip {
                vectors: Cell::from_mut(isa.vectors_mut(self.windows)).as_slice_of_cells(),
                rows: &[0, WINDOW_SIDE, 2 * WINDOW_SIDE],
                length: SIDE * WINDOW_SIDE,
                plane_size: 0,
            });
            for (lane, &key) in batch.iter().enumerate() {
                let old = brick_at(self.bricks, key);
                let new = stepped_brick::<I>(self.windows, lane);
                let affected_directions = brick::affected_directions(old, &new);
                if affected_directions != 0 {
                    self.changes.push(Change {
                        key,
                        brick: Box::new(new),
                        affected_directions,
                    });
                }
            }
        }
    }
}

#[inline]
fn brick_at(bricks: &BrickMap, key: Point) -> &Brick {
    bricks.get(&key).map_or(&EMPTY, |brick| brick)
}

/// Copies the brick at `key`, and the cells that touch it, to the window in one lane.
#[inline(always)]
fn fill_window<I: Isa>(windows: &mut [u64], lane: usize, bricks: &BrickMap, key: Point) {
    let around: [&Brick; DIRECTIONS] =
        array::from_fn(|direction| brick_at(bricks, brick::neighbour(key, direction)));
    let sources = || (0..WINDOW_SIDE).map(source_of);
    let layers = windows.chunks_exact_mut(WINDOW_SIDE * I::LANES);
    for (layer, (brick_z, z)) in layers.zip(sources()) {
        for (lanes, (brick_y, y)) in layer.chunks_exact_mut(I::LANES).zip(sources()) {
            let direction = Z_STEP * brick_z + Y_STEP * brick_y;
            let left = around[direction][z][y];
            let middle = around[direction + 1][z][y];
            let right = around[direction + 2][z][y];
            lanes[lane] = (left >> CELLS_PER_WORD) | middle | (right << CELLS_PER_WORD);
        }
    }
}

/// For a row or layer of a window: which of the three bricks along that axis holds it, and its
/// index in that brick.
#[inline(always)]
fn source_of(index: usize) -> (usize, usize) {
    (index.div_ceil(SIDE), (index + SIDE - 1) % SIDE)
}

/// Reads the new brick from the window in one lane. The kernel has written each layer over the one
/// before it, so the brick starts at layer 0 and row 1.
#[inline(always)]
fn stepped_brick<I: Isa>(windows: &[u64], lane: usize) -> Brick {
    let word = |z: usize, y: usize| windows[(z * WINDOW_SIDE + y + 1) * I::LANES + lane];
    array::from_fn(|z| array::from_fn(|y| word(z, y) & CELL_BITS))
}
