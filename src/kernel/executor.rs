//! Runs any circuit, a gate at a time over a batch of vectors.
//!
//! A gate's table must be a constant in the machine code, so there is a piece of code for each of
//! the 256 tables, and the jump to the right one is paid once a batch. The batch stays in registers
//! from one gate to the next; only the other inputs come from memory.

use std::cell::Cell;

use seq_macro::seq;

use super::circuit::{CELL, Circuit, FOURS, Gate, INPUTS, MORE_TWOS, MOST_GATES, ONES, TWOS, Wire};
use super::strip::{Decide, Pair, Walk};
use super::sums::Sum;
use super::{Isa, Stepper, Strip, Vector};

/// Vectors in a batch: half the registers of the smallest instruction set.
const BATCH: usize = 8;

/// Vectors whose inputs are worked out together. All their wires stay in the first-level cache.
const BLOCK: usize = 4 * BATCH;

/// A circuit, arranged for the executor.
pub(super) struct Program(Vec<Step>);

struct Step {
    gate: Gate,
    /// Whether the gate's first input is the gate before, and so already in the registers.
    chained: bool,
    /// The wire to store the output in, if a gate other than the next one reads it.
    store: Option<Wire>,
}

impl Program {
    pub(super) fn new(circuit: &Circuit) -> Self {
        let steps = circuit.gates.iter().zip(INPUTS..).map(|(&gate, wire)| {
            let gate = gate.starting_with(wire - 1);
            let is_read_later = circuit.gates.iter().skip(wire - INPUTS + 2).any(|later| later.inputs.contains(&wire));
            Step { gate, chained: wire > INPUTS && gate.inputs[0] == wire - 1, store: is_read_later.then_some(wire) }
        });
        Self(steps.collect())
    }
}

pub(super) struct Executor<'a, I: Isa> {
    isa: I,
    program: &'a Program,
    wires: [[Cell<I::Vector>; BLOCK]; INPUTS + MOST_GATES],
}

impl<'a, I: Isa> Executor<'a, I> {
    #[inline(always)]
    pub(super) fn new(isa: I, program: &'a Program) -> Self {
        Self { isa, program, wires: [[isa.splat(0); BLOCK]; INPUTS + MOST_GATES].map(|wire| wire.map(Cell::new)) }
    }

    /// Runs the gates on the inputs that are in the wires. All engines share this one copy of the 256 gates.
    #[inline(never)]
    fn run_gates(&self, outputs: &[Cell<I::Vector>]) {
        self.isa.enable(
            #[inline(always)]
            move || {
                for (batch, outputs) in (0..BLOCK / BATCH).zip(outputs.chunks(BATCH)) {
                    let wire = |wire: Wire| &self.wires[wire].as_chunks::<BATCH>().0[batch];
                    let mut held = [self.isa.splat(0); BATCH];
                    for Step { gate, chained, store } in &self.program.0 {
                        if !chained {
                            held = load(wire(gate.inputs[0]));
                        }
                        let (b, c) = (wire(gate.inputs[1]), wire(gate.inputs[2]));
                        held =
                            seq!(TABLE in 0..=255 { match gate.table { #(TABLE => apply::<_, TABLE>(held, b, c),)* } });
                        if let Some(target) = *store {
                            save(held, wire(target));
                        }
                    }
                    if let Ok(outputs) = outputs.try_into() {
                        save(held, outputs);
                    } else {
                        save(held, wire(CELL));
                        for (output, result) in outputs.iter().zip(wire(CELL)) {
                            output.set(result.get());
                        }
                    }
                }
            },
        );
    }
}

// These are written out so that a batch is never indexed at run time, which would put it in memory.

#[inline(always)]
fn load<V: Vector>(wire: &[Cell<V>; BATCH]) -> [V; BATCH] {
    seq!(X in 0..8 { [#(wire[X].get(),)*] })
}

#[inline(always)]
fn save<V: Vector>(held: [V; BATCH], wire: &[Cell<V>; BATCH]) {
    seq!(X in 0..8 { wire[X].set(held[X]); });
}

#[inline(always)]
fn apply<V: Vector, const TABLE: i32>(a: [V; BATCH], b: &[Cell<V>; BATCH], c: &[Cell<V>; BATCH]) -> [V; BATCH] {
    seq!(X in 0..8 { [#(V::ternary::<TABLE>(a[X], b[X].get(), c[X].get()),)*] })
}

impl<I: Isa> Stepper<I> for Executor<'_, I> {
    #[inline(always)]
    fn step<'a>(&self, strip: impl Strip<'a, I::Vector>) {
        let (mut walk, end) = (Walk::start(strip), strip.len() - 1);
        let wires = &self.wires;
        for start in (1..end).step_by(BLOCK) {
            let length = BLOCK.min(end - start);
            let inputs = [&wires[ONES][..], &wires[TWOS], &wires[MORE_TWOS], &wires[FOURS], &wires[CELL]];
            walk.over(strip.part(start + 1, length), inputs, Inputs);
            self.run_gates(&strip.outputs()[start..][..length]);
        }
    }
}

/// Works out a circuit's inputs.
#[derive(Clone, Copy)]
struct Inputs;

impl<V: Vector> Decide<V, INPUTS> for Inputs {
    #[inline(always)]
    fn decide(self, Pair { left, first, second, right }: Pair<V>) -> [[V; INPUTS]; 2] {
        [inputs([left, first.sum, second.sum], first.middle), inputs([first.sum, second.sum, right], second.middle)]
    }
}

#[inline(always)]
fn inputs<V: Vector>([a, b, c]: [Sum<V>; 3], cell: V) -> [V; INPUTS] {
    let (low, high) = (Sum::of(a.ones, b.ones, c.ones), Sum::of(a.twos, b.twos, c.twos));
    [low.ones, low.twos, high.ones, high.twos, cell]
}
