//! Runs any circuit, a gate at a time over a block of vectors.
//!
//! A gate's table must be a constant in the machine code, so there is a loop for each of the 256
//! tables. Jumping to the right one is paid once a block, not once a vector.

use std::cell::Cell;

use seq_macro::seq;

use super::circuit::{CELL, Circuit, FOURS, INPUTS, MORE_TWOS, MOST_GATES, ONES, TWOS};
use super::sums::{Column, Sum};
use super::{Isa, Rows, Stepper, Vector};

/// Long enough to hide the jumps, and short enough for all wires to stay in the first-level cache.
const BLOCK: usize = 32;

type GateLoop<I> = fn(I, [&[Cell<<I as Isa>::Vector>]; 3], &[Cell<<I as Isa>::Vector>]);

pub(super) struct Executor<'a, I: Isa> {
    isa: I,
    circuit: &'a Circuit,
    wires: [[Cell<I::Vector>; BLOCK]; INPUTS + MOST_GATES],
}

impl<'a, I: Isa> Executor<'a, I> {
    const LOOPS: [GateLoop<I>; 256] = seq!(TABLE in 0..256 { [#(gate_loop::<I, TABLE>,)*] });

    #[inline(always)]
    pub(super) fn new(isa: I, circuit: &'a Circuit) -> Self {
        Self { isa, circuit, wires: [[isa.splat(0); BLOCK]; INPUTS + MOST_GATES].map(|wire| wire.map(Cell::new)) }
    }

    /// Runs the gates on the counts that are in the wires.
    #[inline(always)]
    fn run_gates(&self, cells: &[Cell<I::Vector>], next: &[Cell<I::Vector>]) {
        let wire = |wire: usize| if wire == CELL { cells } else { &self.wires[wire][..cells.len()] };
        for (index, gate) in self.circuit.gates.iter().enumerate() {
            let output = if index + 1 == self.circuit.gates.len() { next } else { wire(INPUTS + index) };
            let [a, b, c] = gate.inputs;
            Self::LOOPS[usize::from(gate.table)](self.isa, [wire(a), wire(b), wire(c)], output);
        }
    }
}

impl<I: Isa> Stepper<I> for Executor<'_, I> {
    #[inline(always)]
    fn step_row(&self, rows: Rows<'_, I::Vector>) {
        let end = rows[0].len() - 1;
        let (mut left, mut centre) = (Column::at(rows, 0).sum, Column::at(rows, 1).sum);
        for start in (1..end).step_by(BLOCK) {
            let length = BLOCK.min(end - start);
            let ahead =
                [&rows[0][start + 1..][..length], &rows[1][start + 1..][..length], &rows[2][start + 1..][..length]];
            for x in 0..length {
                let right = Column::at(ahead, x).sum;
                let low = Sum::of(left.ones, centre.ones, right.ones);
                let high = Sum::of(left.twos, centre.twos, right.twos);
                self.wires[ONES][x].set(low.ones);
                self.wires[TWOS][x].set(low.twos);
                self.wires[MORE_TWOS][x].set(high.ones);
                self.wires[FOURS][x].set(high.twos);
                (left, centre) = (centre, right);
            }
            self.run_gates(&rows[1][start..][..length], &rows[0][start..][..length]);
        }
    }
}

fn gate_loop<I: Isa, const TABLE: i32>(isa: I, [a, b, c]: [&[Cell<I::Vector>]; 3], output: &[Cell<I::Vector>]) {
    isa.enable(
        #[inline(always)]
        move || {
            for (((output, a), b), c) in output.iter().zip(a).zip(b).zip(c) {
                output.set(I::Vector::ternary::<TABLE>(a.get(), b.get(), c.get()));
            }
        },
    );
}
