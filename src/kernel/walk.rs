//! The walk along a strip that Conway's kernel makes, two columns at a time.

use std::cell::Cell;

use super::conway::decide;
use super::sums::Column;
use super::{Isa, Stepper, Strip, Vector};

pub(super) struct Conway;

impl<I: Isa> Stepper<I> for Conway {
    #[inline(always)]
    fn planes(&self) -> usize {
        1
    }

    #[inline(always)]
    fn step(&self, strip: Strip<I::Vector>) {
        let first = strip.row(0, 0);
        if strip.rows.len() == 1 {
            walk(first, first)
        } else {
            walk([first, strip.row(1, 0), strip.row(2, 0)], first)
        }
    }
}

/// A line of columns of three cells.
trait Columns<V: Vector>: Copy {
    fn column(self, x: usize) -> [V; 3];

    fn part(self, start: usize, length: usize) -> Self;
}

/// The dealt layout.
impl<V: Vector> Columns<V> for [&[Cell<V>]; 3] {
    #[inline(always)]
    fn column(self, x: usize) -> [V; 3] {
        [self[0][x].get(), self[1][x].get(), self[2][x].get()]
    }

    #[inline(always)]
    fn part(self, start: usize, length: usize) -> Self {
        let [top, middle, bottom] = self;
        [
            &top[start..][..length],
            &middle[start..][..length],
            &bottom[start..][..length],
        ]
    }
}

/// The narrow layout.
impl<V: Vector> Columns<V> for &[Cell<V>] {
    #[inline(always)]
    fn column(self, x: usize) -> [V; 3] {
        let row = self[x].get();
        [row.shift_up(1), row, row.shift_down(1)]
    }

    #[inline(always)]
    fn part(self, start: usize, length: usize) -> Self {
        &self[start..][..length]
    }
}

/// Steps all but the first and last column. Each is read before its place in `outputs` is written.
#[inline(always)]
fn walk<V: Vector>(columns: impl Columns<V>, outputs: &[Cell<V>]) {
    // The two columns read last stay in registers, so that each is read and added once.
    let mut held = [Column::of(columns.column(0)), Column::of(columns.column(1))];
    let length = outputs.len() - 2;
    let (ahead, outputs) = (columns.part(2, length), &outputs[1..][..length]);
    // Long turns spare the moves between registers that shifting the two columns would cost.
    let done = turns::<V, 8>(&mut held, ahead, outputs, 0);
    let done = turns::<V, 2>(&mut held, ahead, outputs, done);
    if done < length {
        let last = Column::of(ahead.column(done));
        outputs[done].set(decide([held[0], held[1], last, last])[0]);
    }
}

/// Steps `N` columns a turn, from `x` for as long as whole turns are left, and returns where it stopped.
#[inline(always)]
fn turns<V: Vector, const N: usize>(
    held: &mut [Column<V>; 2],
    ahead: impl Columns<V>,
    outputs: &[Cell<V>],
    mut x: usize,
) -> usize {
    // With one length for all, the compiler drops the bounds checks from the loop.
    let length = outputs.len();
    let ahead = ahead.part(0, length);
    while x <= length && N <= length - x {
        let (turn, outputs) = (ahead.part(x, N), &outputs[x..][..N]);
        for at in (0..N / 2).map(|pair| 2 * pair) {
            let [left, first] = *held;
            *held = [Column::of(turn.column(at)), Column::of(turn.column(at + 1))];
            let next = decide([left, first, held[0], held[1]]);
            outputs[at].set(next[0]);
            outputs[at + 1].set(next[1]);
        }
        x += N;
    }
    x
}
