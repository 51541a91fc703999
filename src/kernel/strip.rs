//! A line of vectors to step, and the walk along it that every rule shares.

use std::cell::Cell;

use super::Vector;
use super::sums::{Column, Sum};

/// A line of columns of three cells. The first and last are only neighbours; the others are stepped.
pub(crate) trait Strip<'a, V: Vector>: Copy {
    /// Where each column's next state goes. A column is read before its place is written.
    fn outputs(self) -> &'a [Cell<V>];

    #[inline(always)]
    fn len(self) -> usize {
        self.outputs().len()
    }

    fn column(self, x: usize) -> [V; 3];

    fn part(self, start: usize, length: usize) -> Self;
}

/// Three adjacent rows of equal length, top first. The middle one's next state overwrites the top one.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, V>(pub(crate) [&'a [Cell<V>]; 3]);

impl<'a, V: Vector> Strip<'a, V> for Rows<'a, V> {
    #[inline(always)]
    fn outputs(self) -> &'a [Cell<V>] {
        self.0[0]
    }

    #[inline(always)]
    fn column(self, x: usize) -> [V; 3] {
        [self.0[0][x].get(), self.0[1][x].get(), self.0[2][x].get()]
    }

    #[inline(always)]
    fn part(self, start: usize, length: usize) -> Self {
        let [top, middle, bottom] = self.0;
        Self([&top[start..][..length], &middle[start..][..length], &bottom[start..][..length]])
    }
}

/// Consecutive rows that are each one lane wide, stepped in place. The walk goes down them, and its
/// three cells lie side by side. The first and last cell of each lane come out wrong.
#[derive(Clone, Copy)]
pub(crate) struct NarrowRows<'a, V>(pub(crate) &'a [Cell<V>]);

impl<'a, V: Vector> Strip<'a, V> for NarrowRows<'a, V> {
    #[inline(always)]
    fn outputs(self) -> &'a [Cell<V>] {
        self.0
    }

    #[inline(always)]
    fn column(self, x: usize) -> [V; 3] {
        let row = self.0[x].get();
        [row.shift_up(1), row, row.shift_down(1)]
    }

    #[inline(always)]
    fn part(self, start: usize, length: usize) -> Self {
        Self(&self.0[start..][..length])
    }
}

/// Two adjacent columns to step, and the sums of the columns on either side.
#[derive(Clone, Copy)]
pub(super) struct Pair<V> {
    pub(super) left: Sum<V>,
    pub(super) first: Column<V>,
    pub(super) second: Column<V>,
    pub(super) right: Sum<V>,
}

/// The two columns read last. They stay in registers, so that each column is read and added once.
pub(super) struct Walk<V>([Column<V>; 2]);

impl<V: Vector> Walk<V> {
    #[inline(always)]
    pub(super) fn start<'a>(strip: impl Strip<'a, V>) -> Self {
        Self([Column::of(strip.column(0)), Column::of(strip.column(1))])
    }

    /// Steps as many columns as `ahead` has, where `ahead` starts with the first that is unread.
    /// `decide` turns each pair into `K` results for each of its columns, which go to the `K` outputs.
    #[inline(always)]
    pub(super) fn over<'a, const K: usize>(
        &mut self,
        ahead: impl Strip<'a, V>,
        outputs: [&[Cell<V>]; K],
        decide: impl Decide<V, K>,
    ) {
        let length = ahead.len();
        // Long turns spare the moves between registers that shifting the two columns would cost.
        let done = self.turns::<8, K>(ahead, outputs, decide, 0);
        let done = self.turns::<2, K>(ahead, outputs, decide, done);
        if done < length {
            let ([left, first], second) = (self.0, Column::of(ahead.column(done)));
            let results = decide.decide(Pair { left: left.sum, first, second, right: second.sum });
            for k in 0..K {
                outputs[k][done].set(results[0][k]);
            }
            self.0 = [first, second];
        }
    }

    /// Steps `N` columns a turn, from `x` for as long as whole turns are left, and returns where it stopped.
    #[inline(always)]
    fn turns<'a, const N: usize, const K: usize>(
        &mut self,
        ahead: impl Strip<'a, V>,
        mut outputs: [&[Cell<V>]; K],
        decide: impl Decide<V, K>,
        mut x: usize,
    ) -> usize {
        // With one length for all, the compiler drops the bounds checks from the loop.
        let length = ahead.len();
        let ahead = ahead.part(0, length);
        for output in &mut outputs {
            *output = &output[..length];
        }
        while x <= length && N <= length - x {
            let turn = ahead.part(x, N);
            for at in (0..N / 2).map(|pair| 2 * pair) {
                let [left, first] = self.0;
                self.0 = [Column::of(turn.column(at)), Column::of(turn.column(at + 1))];
                let results = decide.decide(Pair { left: left.sum, first, second: self.0[0], right: self.0[1].sum });
                for k in 0..K {
                    let output = &outputs[k][x..][..N];
                    output[at].set(results[0][k]);
                    output[at + 1].set(results[1][k]);
                }
            }
            x += N;
        }
        x
    }
}

/// What a walk works out for each pair of columns.
pub(super) trait Decide<V, const K: usize>: Copy {
    fn decide(self, pair: Pair<V>) -> [[V; K]; 2];
}
