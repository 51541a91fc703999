//! Rules as logic gates, which the processor's kernels and the GPU's shaders both run.
//!
//! A circuit is *bit-sliced*: each wire carries a word in which every bit belongs to another cell.
//! The columns of a strip of words stream through the gates one after another, and a gate may read
//! the value that a wire had one or two columns ago. Nothing here knows an instruction set.

mod compile;
pub(crate) mod conway;
mod layout;
mod logic;

pub(crate) use compile::compile;
pub(crate) use layout::Layout;

/// The tables of the gates that every instruction set has, on the first two inputs.
pub(crate) const AND: u8 = 0xC0;
pub(crate) const OR: u8 = 0xFC;
pub(crate) const XOR: u8 = 0x3C;
pub(crate) const AND_NOT: u8 = 0x30;
pub(crate) const ONES: u8 = 0xFF;

/// The tables of the two gates of a full adder: the ones of the sum, and the twos.
pub(crate) const XOR_3: u8 = 0x96;
pub(crate) const MAJORITY: u8 = 0xE8;

/// The gates that a circuit may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Only those named above.
    TwoInputs,
    ThreeInputs,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate<Wire> {
    pub(crate) inputs: [Wire; 3],
    /// Bit `4 * a + 2 * b + c` is the output for the inputs `a`, `b` and `c`.
    pub(crate) table: u8,
}

impl<Wire: Copy> Gate<Wire> {
    pub(crate) fn of_two(table: u8, a: Wire, b: Wire) -> Self {
        Self {
            inputs: [a, b, b],
            table,
        }
    }

    pub(crate) fn map<Other>(self, change: impl FnMut(Wire) -> Other) -> Gate<Other> {
        Gate {
            inputs: self.inputs.map(change),
            table: self.table,
        }
    }

    /// The same function, with the input that was number `order[n]` as number `n`.
    pub(crate) fn reordered(self, order: [usize; 3]) -> Self {
        Self {
            inputs: order.map(|n| self.inputs[n]),
            table: reordered_table(self.table, order),
        }
    }
}

pub(crate) const fn reordered_table(table: u8, [first, second, third]: [usize; 3]) -> u8 {
    let (mut result, mut row) = (0, 0u8);
    while row < 8 {
        let old_row =
            (row >> 2) << (2 - first) | (row >> 1 & 1) << (2 - second) | (row & 1) << (2 - third);
        result |= (table >> old_row & 1) << row;
        row += 1;
    }
    result
}

/// A node's value, as it was `delay` columns ago. What a column adds up to thus serves three cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tap {
    pub(crate) node: usize,
    pub(crate) delay: usize,
}

pub(crate) const MAX_DELAY: usize = 2;

impl Tap {
    /// The node depends on one column alone.
    pub(crate) fn delayed(self, delay: usize) -> Self {
        Self { delay, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    /// The newest column's vector in one of the strip's rows.
    Load {
        row: usize,
        plane: usize,
    },
    /// Each lane moved by one bit, towards its high end or its low one.
    Shift {
        input: Tap,
        up: bool,
    },
    Gate(Gate<Tap>),
}

impl Node {
    pub(crate) fn inputs(&self) -> &[Tap] {
        match self {
            Self::Load { .. } => &[],
            Self::Shift { input, .. } => std::slice::from_ref(input),
            Self::Gate(gate) => &gate.inputs,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    pub(crate) basis: Basis,
    /// Each reads only earlier ones.
    pub(crate) nodes: Vec<Node>,
    /// For each plane, the gate that gives the next state of the column before the newest.
    pub(crate) outputs: Vec<usize>,
}

impl Circuit {
    pub(crate) fn new(basis: Basis) -> Self {
        Self {
            basis,
            nodes: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, node: Node) -> Tap {
        self.nodes.push(node);
        Tap {
            node: self.nodes.len() - 1,
            delay: 0,
        }
    }

    pub(crate) fn gate(&mut self, table: u8, a: Tap, b: Tap) -> Tap {
        self.add(Node::Gate(Gate::of_two(table, a, b)))
    }

    /// The ones and the twos of the sum.
    pub(crate) fn full_adder(&mut self, [a, b, c]: [Tap; 3]) -> [Tap; 2] {
        if self.basis == Basis::ThreeInputs {
            // On x86-64 a gate overwrites its first input, so the second gate avoids reading that one.
            let ones = self.add(Node::Gate(Gate {
                inputs: [a, b, c],
                table: XOR_3,
            }));
            return [
                ones,
                self.add(Node::Gate(Gate {
                    inputs: [c, b, ones],
                    table: 0xD4,
                })),
            ];
        }
        let (both, odd) = (self.gate(AND, a, c), self.gate(XOR, a, c));
        let carried = self.gate(AND, odd, b);
        [self.gate(XOR, odd, b), self.gate(OR, both, carried)]
    }

    /// Sets the outputs, and drops all that they do not depend on.
    pub(crate) fn finished(mut self, outputs: &[Tap]) -> Self {
        let outputs = Vec::from_iter(outputs.iter().map(|&tap| match self.nodes[tap.node] {
            Node::Gate(_) if tap.delay == 0 => tap.node,
            _ => self.gate(OR, tap, tap).node,
        }));
        let mut is_read = vec![false; self.nodes.len()];
        outputs.iter().for_each(|&node| is_read[node] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_read[index] {
                node.inputs()
                    .iter()
                    .for_each(|tap| is_read[tap.node] = true);
            }
        }
        let (mut kept, mut numbers) = (Self::new(self.basis), Vec::new());
        for (node, is_read) in self.nodes.into_iter().zip(is_read) {
            let renumbered = |tap: Tap| Tap {
                node: numbers[tap.node],
                ..tap
            };
            let node = match node {
                Node::Load { .. } => node,
                Node::Shift { input, up } => Node::Shift {
                    input: renumbered(input),
                    up,
                },
                Node::Gate(gate) => Node::Gate(gate.map(renumbered)),
            };
            numbers.push(kept.nodes.len());
            kept.nodes.extend(is_read.then_some(node));
        }
        Self {
            outputs: outputs.into_iter().map(|node| numbers[node]).collect(),
            ..kept
        }
    }

    /// For each node, the longest delay with which it is read.
    pub(crate) fn delays(&self) -> Vec<usize> {
        let mut delays = vec![0; self.nodes.len()];
        self.nodes
            .iter()
            .flat_map(Node::inputs)
            .for_each(|tap| delays[tap.node] = tap.delay.max(delays[tap.node]));
        delays
    }

    /// Whether a node depends on the newest column alone.
    pub(crate) fn reads_one_column(&self, node: usize) -> bool {
        self.nodes[node]
            .inputs()
            .iter()
            .all(|tap| tap.delay == 0 && self.reads_one_column(tap.node))
    }

    /// The operations for each vector of cells.
    pub(crate) fn cost(&self) -> usize {
        self.nodes
            .iter()
            .filter(|node| !matches!(node, Node::Load { .. }))
            .count()
    }
}
