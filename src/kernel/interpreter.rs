//! Running any circuit on any processor, without generating code.
//!
//! The strip is cut into *chunks* of columns. Each node of the circuit is applied to a whole chunk
//! before the next node is, and leaves its values in a *buffer* in the scratch memory. The cost of
//! deciding what a node does is thus paid once for each chunk, and not for each vector.
//!
//! A gate's table must be a constant in the instruction that applies it, so each table needs a
//! function of its own. Reordering the inputs of gates reduces the 256 tables to 80.

use std::cell::Cell;

use seq_macro::seq;

use super::{Isa, Strip, Vector};
use crate::circuit::{Circuit, Direction, Gate, MAX_DELAY, Node, Tap, reordered_table};

/// The vectors that a gate's loop handles in each iteration. More of them spread the loop's
/// overhead further, but waste more work on a short strip. The value is an estimate.
const BATCH: usize = 4;

/// The columns in a chunk. A longer chunk needs fewer calls, but the buffers of all the nodes
/// should stay in the first-level cache. The value is an estimate.
const CHUNK: usize = 6 * BATCH;

/// A buffer holds a node's values for one chunk. In front of those are its last values for the
/// chunk before, so that a delayed tap only has to start earlier in the buffer.
const BUFFER_LEN: usize = MAX_DELAY + CHUNK;

/// Every order of a gate's three inputs. The first leaves them as they are.
const INPUT_ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// The order of inputs that gives a gate its *canonical* table, which is the lowest that it can
/// have.
const fn canonical_order(table: u8) -> [usize; 3] {
    let mut best = INPUT_ORDERS[0];
    let mut index = 1;
    while index < INPUT_ORDERS.len() {
        let order = INPUT_ORDERS[index];
        if reordered_table(table, order) < reordered_table(table, best) {
            best = order;
        }
        index += 1;
    }
    best
}

const fn is_canonical(table: u8) -> bool {
    reordered_table(table, canonical_order(table)) == table
}

/// A circuit with a buffer for each node.
pub(super) struct Interpreter {
    /// All of its gates have canonical tables.
    circuit: Circuit,
    /// For each node, where its buffer starts in the scratch memory.
    buffer_starts: Vec<usize>,
    /// The starts of the buffers that are read with a delay.
    delayed_buffer_starts: Vec<usize>,
    scratch_len: usize,
}

impl Interpreter {
    pub(super) fn new(mut circuit: Circuit) -> Self {
        for node in &mut circuit.nodes {
            if let Node::Gate(gate) = node {
                *gate = gate.reordered(canonical_order(gate.table));
            }
        }

        // Nodes whose values are not needed at the same time share a buffer.
        let mut buffer_starts = Vec::new();
        let mut busy_until: Vec<usize> = Vec::new();
        for (index, last_use) in last_uses(&circuit).into_iter().enumerate() {
            let buffer = match busy_until.iter().position(|&reader| reader < index) {
                Some(free_buffer) => free_buffer,
                None => {
                    busy_until.push(0);
                    busy_until.len() - 1
                }
            };
            busy_until[buffer] = last_use;
            buffer_starts.push(buffer * BUFFER_LEN);
        }

        let mut delayed_buffer_starts = Vec::new();
        for (&start, delay) in buffer_starts.iter().zip(circuit.max_delays()) {
            if delay > 0 {
                delayed_buffer_starts.push(start);
            }
        }

        Self {
            circuit,
            buffer_starts,
            delayed_buffer_starts,
            scratch_len: busy_until.len() * BUFFER_LEN,
        }
    }

    /// The number of vectors of scratch memory that [`Interpreter::run`] needs.
    pub(super) fn scratch_len(&self) -> usize {
        self.scratch_len
    }

    /// Steps a strip. This is never inlined, so that all the engines share one copy of it.
    #[inline(never)]
    pub(super) fn run<I: Isa>(&self, isa: I, strip: Strip<I::Vector>, scratch: &[Cell<I::Vector>]) {
        isa.enable(
            #[inline(always)]
            || {
                for start in (0..strip.length).step_by(CHUNK) {
                    self.run_chunk(isa, strip, start, scratch);
                }
            },
        );
    }

    #[inline(always)]
    fn run_chunk<I: Isa>(
        &self,
        isa: I,
        strip: Strip<I::Vector>,
        start: usize,
        scratch: &[Cell<I::Vector>],
    ) {
        let length = CHUNK.min(strip.length - start);
        // A short chunk is padded to whole batches. The values in the padding are never stored.
        let values = |tap: Tap| {
            let first = self.buffer_starts[tap.node] + MAX_DELAY - tap.delay;
            &scratch[first..][..length.next_multiple_of(BATCH)]
        };

        for (node, &operation) in self.circuit.nodes.iter().enumerate() {
            let output = values(Tap { node, delay: 0 });
            match operation {
                Node::Load { row, plane } => copy(&strip.row(row, plane)[start..], output),
                Node::Shift { input, direction } => shift(values(input), direction, output),
                Node::Gate(Gate { inputs, table }) => {
                    let operands = Operands {
                        a: values(inputs[0]).as_chunks().0,
                        b: values(inputs[1]).as_chunks().0,
                        c: values(inputs[2]).as_chunks().0,
                        output: output.as_chunks().0,
                    };
                    gate_function::<I>(table)(isa, operands);
                }
            }
        }

        // An output belongs to the column before the newest. The strip's first two columns give
        // none, because they do not complete a neighbourhood.
        let skipped = MAX_DELAY.saturating_sub(start);
        for (plane, &node) in self.circuit.outputs.iter().enumerate() {
            let results = &values(Tap { node, delay: 0 })[skipped..length];
            copy(results, &strip.row(0, plane)[start + skipped - 1..]);
        }

        for &buffer in &self.delayed_buffer_starts {
            copy(&scratch[buffer + CHUNK..], &scratch[buffer..][..MAX_DELAY]);
        }
    }
}

/// For each node, the index of the last node that reads it. That is `usize::MAX` for the nodes
/// whose values are needed after all the nodes have run: the outputs, and those read with a delay.
fn last_uses(circuit: &Circuit) -> Vec<usize> {
    let mut last_uses = vec![0; circuit.nodes.len()];
    for (index, node) in circuit.nodes.iter().enumerate() {
        for tap in node.inputs() {
            let needed_until = if tap.delay > 0 { usize::MAX } else { index };
            last_uses[tap.node] = last_uses[tap.node].max(needed_until);
        }
    }
    for &node in &circuit.outputs {
        last_uses[node] = usize::MAX;
    }
    last_uses
}

/// Copies as many vectors as the shorter of the two slices has.
#[inline(always)]
fn copy<V: Vector>(source: &[Cell<V>], target: &[Cell<V>]) {
    for (target, source) in target.iter().zip(source) {
        target.set(source.get());
    }
}

#[inline(always)]
fn shift<V: Vector>(source: &[Cell<V>], direction: Direction, target: &[Cell<V>]) {
    for (target, source) in target.iter().zip(source) {
        target.set(match direction {
            Direction::Up => source.get().shift_up(1),
            Direction::Down => source.get().shift_down(1),
        });
    }
}

/// A gate's three inputs and its output for one chunk, in batches.
struct Operands<'a, V> {
    a: &'a [[Cell<V>; BATCH]],
    b: &'a [[Cell<V>; BATCH]],
    c: &'a [[Cell<V>; BATCH]],
    output: &'a [[Cell<V>; BATCH]],
}

type GateFunction<I> = fn(I, Operands<<I as Isa>::Vector>);

/// The function that applies a gate with this canonical table.
#[inline(always)]
#[allow(
    clippy::if_same_then_else,
    reason = "the branches are the same only for table 0"
)]
fn gate_function<I: Isa>(table: u8) -> GateFunction<I> {
    // The entries for the other tables are never used. They repeat one function, so that no code is
    // generated for them.
    let functions: &[GateFunction<I>; 256] = &const {
        seq!(TABLE in 0..=255 {
            [#(
                if is_canonical(TABLE) { apply_gate::<I, TABLE> } else { apply_gate::<I, 0> },
            )*]
        })
    };
    functions[usize::from(table)]
}

fn apply_gate<I: Isa, const TABLE: i32>(isa: I, operands: Operands<I::Vector>) {
    isa.enable(
        #[inline(always)]
        move || {
            // When all the slices have one length, the loop needs no bounds checks.
            let output = operands.output;
            let a = &operands.a[..output.len()];
            let b = &operands.b[..output.len()];
            let c = &operands.c[..output.len()];
            for batch in 0..output.len() {
                for index in 0..BATCH {
                    output[batch][index].set(Vector::ternary::<TABLE>(
                        a[batch][index].get(),
                        b[batch][index].get(),
                        c[batch][index].get(),
                    ));
                }
            }
        },
    );
}
