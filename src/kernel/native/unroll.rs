//! Writing a circuit out for some columns in a row, as steps on numbered values.

use crate::circuit::{Circuit, Gate, MAX_DELAY, Node, Tap};

/// One plane of one row of the strip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stream {
    pub(super) row: usize,
    pub(super) plane: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Register(usize),
    /// The column counts from the first of those that are written out.
    Stream {
        number: usize,
        column: isize,
    },
    /// A vector of the scratch.
    Slot(usize),
}

pub(super) type Value = usize;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Load {
        value: Value,
        from: Place,
    },
    Shift {
        value: Value,
        input: Value,
        up: bool,
    },
    Gate {
        value: Value,
        gate: Gate<Value>,
    },
    Store {
        input: Value,
        to: Place,
    },
}

impl Step {
    pub(super) fn inputs(&self) -> &[Value] {
        match self {
            Self::Load { .. } => &[],
            Self::Shift { input, .. } | Self::Store { input, .. } => std::slice::from_ref(input),
            Self::Gate { gate, .. } => &gate.inputs,
        }
    }
}

pub(super) struct Unrolled {
    pub(super) steps: Vec<Step>,
    /// For each value, where in memory it is from the start.
    pub(super) homes: Vec<Option<Place>>,
}

pub(super) struct Unroller<'a> {
    circuit: &'a Circuit,
    pub(super) streams: Vec<Stream>,
    /// Each node and delay whose value is kept in a slot, from one run of columns to the next.
    pub(super) carried: Vec<Tap>,
}

impl<'a> Unroller<'a> {
    pub(super) fn new(circuit: &'a Circuit) -> Self {
        let outputs = (0..circuit.outputs.len()).map(|plane| Stream { row: 0, plane });
        let mut unroller = Self {
            circuit,
            streams: Vec::new(),
            carried: Vec::new(),
        };
        for stream in (0..circuit.nodes.len())
            .filter_map(|node| stream_of(circuit, node))
            .chain(outputs)
        {
            if !unroller.streams.contains(&stream) {
                unroller.streams.push(stream);
            }
        }
        for (node, delay) in circuit.delays().into_iter().enumerate() {
            // A row can simply be read again, unless an output has overwritten it by then.
            if stream_of(circuit, node).is_none_or(|stream| stream.row == 0 && delay == MAX_DELAY) {
                unroller
                    .carried
                    .extend((1..=delay).rev().map(|delay| Tap { node, delay }));
            }
        }
        unroller
    }

    fn place(&self, stream: Stream, column: isize) -> Place {
        Place::Stream {
            number: self
                .streams
                .iter()
                .take_while(|&&other| other != stream)
                .count(),
            column,
        }
    }

    /// The steps for the first columns of a strip, which only fill the slots. `None` if they would read before it.
    pub(super) fn opening(&self) -> Option<Unrolled> {
        let unrolled = self.unrolled(MAX_DELAY, false);
        let first = MAX_DELAY * self.circuit.nodes.len();
        unrolled
            .steps
            .iter()
            .flat_map(Step::inputs)
            .all(|&value| value >= first)
            .then_some(unrolled)
    }

    /// The steps for this many later columns.
    pub(super) fn body(&self, columns: usize) -> Unrolled {
        self.unrolled(columns, true)
    }

    fn unrolled(&self, columns: usize, has_outputs: bool) -> Unrolled {
        let nodes = &self.circuit.nodes;
        let value_of =
            |tap: Tap, column: usize| (MAX_DELAY + column - tap.delay) * nodes.len() + tap.node;
        let mut homes = vec![None; (MAX_DELAY + columns) * nodes.len()];
        let mut steps = Vec::new();
        for (value, home) in homes.iter_mut().enumerate() {
            let (node, column) = (
                value % nodes.len(),
                (value / nodes.len()) as isize - MAX_DELAY as isize,
            );
            let place = stream_of(self.circuit, node).map(|stream| self.place(stream, column));
            let is_carried = self.carried.iter().any(|tap| tap.node == node);
            let input = |tap: Tap| value_of(tap, column as usize);
            match (nodes[node], place) {
                (_, Some(_)) if !is_carried => *home = place,
                _ if column < 0 => {
                    *home = self
                        .carried
                        .iter()
                        .position(|&tap| value_of(tap, 0) == value)
                        .map(Place::Slot);
                }
                (Node::Shift { input: tap, up }, _) => steps.push(Step::Shift {
                    value,
                    input: input(tap),
                    up,
                }),
                (Node::Gate(gate), _) => steps.push(Step::Gate {
                    value,
                    gate: gate.map(input),
                }),
                (Node::Load { .. }, _) => {
                    steps.extend(place.map(|from| Step::Load { value, from }))
                }
            }
            if has_outputs && column >= 0 && node == nodes.len() - 1 {
                steps.extend(
                    self.circuit
                        .outputs
                        .iter()
                        .enumerate()
                        .map(|(plane, &node)| Step::Store {
                            input: input(Tap { node, delay: 0 }),
                            to: self.place(Stream { row: 0, plane }, column - 1),
                        }),
                );
            }
        }
        let carries = self.carried.iter().enumerate();
        steps.extend(carries.map(|(slot, &tap)| Step::Store {
            input: value_of(tap, columns),
            to: Place::Slot(slot),
        }));
        Unrolled {
            steps: without_unread(steps, homes.len()),
            homes,
        }
    }
}

fn stream_of(circuit: &Circuit, node: usize) -> Option<Stream> {
    if let Node::Load { row, plane } = circuit.nodes[node] {
        Some(Stream { row, plane })
    } else {
        None
    }
}

fn without_unread(mut steps: Vec<Step>, values: usize) -> Vec<Step> {
    let mut is_read = vec![false; values];
    steps.reverse();
    steps.retain(|step| {
        let is_needed = match *step {
            Step::Load { value, .. } | Step::Shift { value, .. } | Step::Gate { value, .. } => {
                is_read[value]
            }
            Step::Store { .. } => true,
        };
        step.inputs()
            .iter()
            .for_each(|&input| is_read[input] |= is_needed);
        is_needed
    });
    steps.reverse();
    steps
}
