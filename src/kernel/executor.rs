//! Runs any circuit, a gate at a time over a block of vectors.
//!
//! A gate's table must be a constant in the machine code, so there is a piece of code for each of
//! the 80 tables that differ by more than the order of their inputs, and the jump to the right one is paid once a block.

use std::cell::Cell;

use seq_macro::seq;

use super::{Isa, Strip, Vector};
use crate::circuit::{Circuit, MAX_DELAY, Node, Tap, reordered_table};

/// Vectors that a gate's loop takes at a turn.
const BATCH: usize = 4;

/// Columns that go through the gates together. All their wires stay in the first-level cache.
const BLOCK: usize = 6 * BATCH;

/// A wire holds its node's values for a block, after the last few of the block before.
const WIRE: usize = MAX_DELAY + BLOCK;

const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// The first of the orders that gives the least table.
const fn least_order(table: u8) -> usize {
    let (mut best, mut order) = (0, 1);
    while order < ORDERS.len() {
        if reordered_table(table, ORDERS[order]) < reordered_table(table, ORDERS[best]) {
            best = order;
        }
        order += 1;
    }
    best
}

/// A circuit, arranged for the executor.
pub(super) struct Program {
    circuit: Circuit,
    /// Where each node's wire starts. Nodes that are not needed at the same time share one.
    wires: Vec<usize>,
    /// The wires that are read with a delay.
    carried: Vec<usize>,
    scratch_size: usize,
}

impl Program {
    pub(super) fn new(mut circuit: Circuit) -> Self {
        for node in &mut circuit.nodes {
            if let Node::Gate(gate) = node {
                *gate = gate.reordered(ORDERS[least_order(gate.table)]);
            }
        }
        let (delays, mut last_reader) = (circuit.delays(), vec![0; circuit.nodes.len()]);
        for (index, node) in circuit.nodes.iter().enumerate() {
            node.inputs()
                .iter()
                .for_each(|tap| last_reader[tap.node] = index);
        }
        // For each wire, the last node that needs what it holds.
        let (mut wires, mut carried, mut busy_until) = (Vec::new(), Vec::new(), Vec::new());
        for (index, delay) in delays.into_iter().enumerate() {
            let wire = busy_until
                .iter()
                .position(|&reader| reader < index)
                .unwrap_or(busy_until.len());
            busy_until.resize(busy_until.len().max(wire + 1), 0);
            busy_until[wire] = if delay > 0 || circuit.outputs.contains(&index) {
                usize::MAX
            } else {
                last_reader[index]
            };
            wires.push(wire * WIRE);
            carried.extend((delay > 0).then_some(wire * WIRE));
        }
        Self {
            circuit,
            wires,
            carried,
            scratch_size: busy_until.len() * WIRE,
        }
    }

    pub(super) fn scratch_size(&self) -> usize {
        self.scratch_size
    }

    /// All engines share this one copy of the gates.
    #[inline(never)]
    pub(super) fn run<I: Isa>(&self, isa: I, strip: Strip<I::Vector>, scratch: &[Cell<I::Vector>]) {
        isa.enable(
            #[inline(always)]
            || {
                for start in (0..strip.length).step_by(BLOCK) {
                    self.run_block(isa, strip, start, scratch);
                }
            },
        );
    }

    #[inline(always)]
    fn run_block<I: Isa>(
        &self,
        isa: I,
        strip: Strip<I::Vector>,
        start: usize,
        scratch: &[Cell<I::Vector>],
    ) {
        let length = BLOCK.min(strip.length - start);
        let wire = |tap: Tap| {
            &scratch[self.wires[tap.node] + MAX_DELAY - tap.delay..]
                [..length.next_multiple_of(BATCH)]
        };
        for (index, node) in self.circuit.nodes.iter().enumerate() {
            let target = wire(Tap {
                node: index,
                delay: 0,
            });
            match *node {
                Node::Load { row, plane } => copy(&strip.row(row, plane)[start..], target),
                Node::Shift { input, up } => {
                    for (target, source) in target.iter().zip(wire(input)) {
                        target.set(if up {
                            source.get().shift_up(1)
                        } else {
                            source.get().shift_down(1)
                        });
                    }
                }
                Node::Gate(gate) => {
                    let batches = |tap: Tap| wire(tap).as_chunks().0;
                    let (a, b, c) = (
                        batches(gate.inputs[0]),
                        batches(gate.inputs[1]),
                        batches(gate.inputs[2]),
                    );
                    #[allow(
                        clippy::if_same_then_else,
                        reason = "they are the same for table 0 alone"
                    )]
                    let gates: &[Apply<I>; 256] = &const {
                        seq!(TABLE in 0..=255 { [#(if least_order(TABLE) == 0 { apply::<I, TABLE> } else { apply::<I, 0> },)*] })
                    };
                    gates[usize::from(gate.table)](isa, [a, b, c, target.as_chunks().0]);
                }
            }
        }
        let unready = MAX_DELAY.saturating_sub(start);
        for (plane, &node) in self.circuit.outputs.iter().enumerate() {
            copy(
                &wire(Tap { node, delay: 0 })[unready..length],
                &strip.row(0, plane)[start + unready - 1..],
            );
        }
        for &wire in &self.carried {
            copy(&scratch[wire + BLOCK..], &scratch[wire..][..MAX_DELAY]);
        }
    }
}

/// As many as both have.
#[inline(always)]
fn copy<V: Vector>(source: &[Cell<V>], target: &[Cell<V>]) {
    for (target, source) in target.iter().zip(source) {
        target.set(source.get());
    }
}

/// A gate's three inputs and its output.
type Operands<'a, V> = [&'a [[Cell<V>; BATCH]]; 4];

type Apply<I> = fn(I, Operands<<I as Isa>::Vector>);

fn apply<I: Isa, const TABLE: i32>(isa: I, [a, b, c, target]: Operands<I::Vector>) {
    isa.enable(
        #[inline(always)]
        move || {
            let (a, b, c) = (&a[..target.len()], &b[..target.len()], &c[..target.len()]);
            for n in 0..target.len() {
                for x in 0..BATCH {
                    target[n][x].set(Vector::ternary::<TABLE>(
                        a[n][x].get(),
                        b[n][x].get(),
                        c[n][x].get(),
                    ));
                }
            }
        },
    );
}
