//! Writing a circuit out for several consecutive columns, as operations on numbered values.
//!
//! Within such a *group* of columns, a delayed tap is simply a value from an earlier column, which
//! can stay in a register. Values that the next group needs are *carried* to it in scratch memory.

use crate::circuit::{Circuit, Direction, Gate, MAX_DELAY, Node, Tap};

/// One plane of one row of the strip, which the code reads or writes from left to right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stream {
    pub(super) row: usize,
    pub(super) plane: usize,
}

/// Where a vector is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    Register(usize),
    Stream {
        /// An index into [`Unroller::streams`].
        index: usize,
        /// This counts from the first column of the group, and is at least `-MAX_DELAY`.
        column: isize,
    },
    /// The vector of the scratch memory that has this index.
    Scratch(usize),
}

/// The number of one node's result for one column.
pub(super) type Value = usize;

/// An operation on values that have no registers yet. Each value is the result of at most one.
#[derive(Clone, Copy)]
pub(super) enum ValueOp {
    Load {
        result: Value,
        from: Location,
    },
    Shift {
        result: Value,
        input: Value,
        direction: Direction,
    },
    Gate {
        result: Value,
        gate: Gate<Value>,
    },
    Store {
        input: Value,
        to: Location,
    },
}

impl ValueOp {
    pub(super) fn inputs(&self) -> &[Value] {
        match self {
            Self::Load { .. } => &[],
            Self::Shift { input, .. } | Self::Store { input, .. } => std::slice::from_ref(input),
            Self::Gate { gate, .. } => &gate.inputs,
        }
    }

    fn result(&self) -> Option<Value> {
        match *self {
            Self::Load { result, .. } | Self::Shift { result, .. } | Self::Gate { result, .. } => {
                Some(result)
            }
            Self::Store { .. } => None,
        }
    }
}

/// The operations for a group of columns.
pub(super) struct Group {
    pub(super) columns: usize,
    pub(super) ops: Vec<ValueOp>,
    /// For each value that no operation computes, where it is in memory when the group starts.
    pub(super) in_memory: Vec<Option<Location>>,
    /// The number of vectors at the start of the scratch memory that hold carried values.
    pub(super) carried_count: usize,
}

/// Whether a group writes its results to the strip.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outputs {
    Store,
    Discard,
}

/// Makes groups of any length from one circuit.
pub(super) struct Unroller<'a> {
    circuit: &'a Circuit,
    /// Every stream that the circuit reads or writes.
    pub(super) streams: Vec<Stream>,
    /// The values that are carried from one group to the next, as taps from the next group's first
    /// column. Each one's index here is also its index in the scratch memory.
    carried: Vec<Tap>,
}

impl<'a> Unroller<'a> {
    pub(super) fn new(circuit: &'a Circuit) -> Self {
        Self {
            circuit,
            streams: streams(circuit),
            carried: carried_taps(circuit),
        }
    }

    /// The group for a strip's first `MAX_DELAY` columns, which only computes the carried values.
    /// Returns `None` if that would need a value from before the start of the strip.
    pub(super) fn prologue(&self) -> Option<Group> {
        let group = self.unroll(MAX_DELAY, Outputs::Discard);
        let first_value_in_strip = self.value(0, 0);
        let mut inputs = group.ops.iter().flat_map(ValueOp::inputs);
        if inputs.any(|&value| value < first_value_in_strip) {
            return None;
        }
        Some(group)
    }

    /// A group of this many columns, for any part of a strip after the prologue.
    pub(super) fn loop_body(&self, columns: usize) -> Group {
        self.unroll(columns, Outputs::Store)
    }

    fn unroll(&self, columns: usize, outputs: Outputs) -> Group {
        let node_count = self.circuit.nodes.len();
        let end = columns as isize;
        let mut in_memory = vec![None; (MAX_DELAY + columns) * node_count];
        let mut ops = Vec::new();

        for column in -(MAX_DELAY as isize)..end {
            for node in 0..node_count {
                if let Some(location) = self.initial_location(node, column) {
                    in_memory[self.value(node, column)] = Some(location);
                } else if column >= 0 {
                    ops.push(self.compute(node, column));
                }
            }
            if column >= 0 && outputs == Outputs::Store {
                // An output belongs to the column before the newest.
                for (plane, &node) in self.circuit.outputs.iter().enumerate() {
                    ops.push(ValueOp::Store {
                        input: self.value(node, column),
                        to: self.stream_location(Stream { row: 0, plane }, column - 1),
                    });
                }
            }
        }

        for (index, &tap) in self.carried.iter().enumerate() {
            ops.push(ValueOp::Store {
                input: self.tapped_value(tap, end),
                to: Location::Scratch(index),
            });
        }

        Group {
            columns,
            ops: without_unused(ops, in_memory.len()),
            in_memory,
            carried_count: self.carried.len(),
        }
    }

    /// Values are numbered column by column, starting `MAX_DELAY` columns before the group.
    fn value(&self, node: usize, column: isize) -> Value {
        (MAX_DELAY as isize + column) as usize * self.circuit.nodes.len() + node
    }

    /// The value that a tap reads when `column` is the newest column.
    fn tapped_value(&self, tap: Tap, column: isize) -> Value {
        self.value(tap.node, column - tap.delay as isize)
    }

    /// Where a node's value for a column can be read from memory, if it needs no computing.
    fn initial_location(&self, node: usize, column: isize) -> Option<Location> {
        let is_carried = self.carried.iter().any(|tap| tap.node == node);
        if !is_carried {
            let stream = stream_read_by(self.circuit.nodes[node])?;
            return Some(self.stream_location(stream, column));
        }
        let is_wanted = |tap: &Tap| tap.node == node && column == -(tap.delay as isize);
        let index = self.carried.iter().position(is_wanted)?;
        Some(Location::Scratch(index))
    }

    /// The operation that computes a node's value for a column of the group.
    fn compute(&self, node: usize, column: isize) -> ValueOp {
        let result = self.value(node, column);
        match self.circuit.nodes[node] {
            Node::Load { row, plane } => ValueOp::Load {
                result,
                from: self.stream_location(Stream { row, plane }, column),
            },
            Node::Shift { input, direction } => ValueOp::Shift {
                result,
                input: self.tapped_value(input, column),
                direction,
            },
            Node::Gate(gate) => ValueOp::Gate {
                result,
                gate: gate.map(|tap| self.tapped_value(tap, column)),
            },
        }
    }

    fn stream_location(&self, stream: Stream, column: isize) -> Location {
        let index = self
            .streams
            .iter()
            .position(|&other| other == stream)
            .expect("every stream of the circuit is listed");
        Location::Stream { index, column }
    }
}

fn stream_read_by(node: Node) -> Option<Stream> {
    match node {
        Node::Load { row, plane } => Some(Stream { row, plane }),
        Node::Shift { .. } | Node::Gate(_) => None,
    }
}

/// The streams that a circuit reads, followed by those that it only writes.
fn streams(circuit: &Circuit) -> Vec<Stream> {
    let read = circuit.nodes.iter().copied().filter_map(stream_read_by);
    let written = (0..circuit.outputs.len()).map(|plane| Stream { row: 0, plane });
    let mut streams = Vec::new();
    for stream in read.chain(written) {
        if !streams.contains(&stream) {
            streams.push(stream);
        }
    }
    streams
}

fn carried_taps(circuit: &Circuit) -> Vec<Tap> {
    let mut carried = Vec::new();
    for (node, max_delay) in circuit.max_delays().into_iter().enumerate() {
        // A row can simply be read again, unless an output has overwritten it by then.
        let can_be_read_again = stream_read_by(circuit.nodes[node])
            .is_some_and(|stream| stream.row != 0 || max_delay != MAX_DELAY);
        if !can_be_read_again {
            // The oldest value comes first. A group of one column moves each carried value on to
            // the next longer delay, and must do so before that value is overwritten.
            carried.extend((1..=max_delay).rev().map(|delay| Tap { node, delay }));
        }
    }
    carried
}

/// Drops the operations that no store depends on.
fn without_unused(ops: Vec<ValueOp>, value_count: usize) -> Vec<ValueOp> {
    let mut is_used = vec![false; value_count];
    let mut kept = Vec::new();
    for op in ops.into_iter().rev() {
        if op.result().is_none_or(|result| is_used[result]) {
            for &input in op.inputs() {
                is_used[input] = true;
            }
            kept.push(op);
        }
    }
    kept.reverse();
    kept
}
