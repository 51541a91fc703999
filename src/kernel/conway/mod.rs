//! The stepper for Conway's rule. It goes along a strip two columns at a time, because two adjacent
//! cells share some of their gates.

mod gates;

use std::cell::Cell;

use super::{Isa, Stepper, Strip, Vector};
use gates::{Column, next_pair};

/// The columns that the main loop steps in each iteration. An iteration ends by moving its last two
/// columns to other registers, so a longer one has fewer moves for each column, but more code.
const UNROLLED_COLUMNS: usize = 8;

pub(super) struct ConwayStepper;

impl<I: Isa> Stepper<I> for ConwayStepper {
    #[inline(always)]
    fn planes(&self) -> usize {
        1
    }

    #[inline(always)]
    fn step(&self, strip: Strip<I::Vector>) {
        let first_row = strip.row(0, 0);
        if strip.rows.len() == 1 {
            step_columns(NarrowRow(first_row), first_row);
        } else {
            let rows = InterleavedRows {
                above: first_row,
                middle: strip.row(1, 0),
                below: strip.row(2, 0),
            };
            step_columns(rows, first_row);
        }
    }
}

/// A strip in either layout, seen as a line of columns of three cells.
trait Columns<V: Vector>: Copy {
    /// Reads a column and adds it up.
    fn column(self, index: usize) -> Column<V>;

    fn slice(self, start: usize, length: usize) -> Self;
}

/// A strip in the interleaved layout. A column is the same bit of three vectors.
#[derive(Clone, Copy)]
struct InterleavedRows<'a, V: Vector> {
    above: &'a [Cell<V>],
    middle: &'a [Cell<V>],
    below: &'a [Cell<V>],
}

impl<V: Vector> Columns<V> for InterleavedRows<'_, V> {
    #[inline(always)]
    fn column(self, index: usize) -> Column<V> {
        Column::new(
            self.above[index].get(),
            self.middle[index].get(),
            self.below[index].get(),
        )
    }

    #[inline(always)]
    fn slice(self, start: usize, length: usize) -> Self {
        Self {
            above: &self.above[start..][..length],
            middle: &self.middle[start..][..length],
            below: &self.below[start..][..length],
        }
    }
}

/// A strip in the narrow layout. A column is three adjacent bits of one vector.
#[derive(Clone, Copy)]
struct NarrowRow<'a, V: Vector>(&'a [Cell<V>]);

impl<V: Vector> Columns<V> for NarrowRow<'_, V> {
    #[inline(always)]
    fn column(self, index: usize) -> Column<V> {
        let cells = self.0[index].get();
        Column::new(cells.shift_up(1), cells, cells.shift_down(1))
    }

    #[inline(always)]
    fn slice(self, start: usize, length: usize) -> Self {
        Self(&self.0[start..][..length])
    }
}

/// Steps every column but the first and the last.
///
/// `outputs` may be one of the rows of `columns`, because each column is read before its result is
/// written.
#[inline(always)]
fn step_columns<V: Vector>(columns: impl Columns<V>, outputs: &[Cell<V>]) {
    // The two columns that were read last stay in registers, so each is read and added only once.
    let mut previous = [columns.column(0), columns.column(1)];

    // From here on, `ahead` has at each index the column that follows the one in `outputs`.
    let length = outputs.len() - 2;
    let ahead = columns.slice(2, length);
    let outputs = &outputs[1..][..length];

    let done = step_groups::<V, UNROLLED_COLUMNS>(&mut previous, ahead, outputs, 0);
    let done = step_groups::<V, 2>(&mut previous, ahead, outputs, done);
    if done < length {
        // One column is left. It is stepped as half of a pair, and the other half is ignored.
        let last = ahead.column(done);
        let [next, _] = next_pair([previous[0], previous[1], last, last]);
        outputs[done].set(next);
    }
}

/// Steps groups of `N` columns from `start` on, for as long as a whole group is left. Returns the
/// index of the first column that it did not step. `N` must be even.
#[inline(always)]
fn step_groups<V: Vector, const N: usize>(
    previous: &mut [Column<V>; 2],
    ahead: impl Columns<V>,
    outputs: &[Cell<V>],
    mut start: usize,
) -> usize {
    // When all the slices have one length, the compiler drops the bounds checks from the loop.
    let length = outputs.len();
    let ahead = ahead.slice(0, length);
    while start <= length && N <= length - start {
        let group = ahead.slice(start, N);
        let group_outputs = &outputs[start..][..N];
        for pair in 0..N / 2 {
            let index = 2 * pair;
            let [before, left] = *previous;
            let right = group.column(index);
            let after = group.column(index + 1);
            *previous = [right, after];

            let [next_left, next_right] = next_pair([before, left, right, after]);
            group_outputs[index].set(next_left);
            group_outputs[index + 1].set(next_right);
        }
        start += N;
    }
    start
}
