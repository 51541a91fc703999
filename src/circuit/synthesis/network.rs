//! A network of gates, together with the truth table of each of its wires.

use super::TruthTable;
use crate::circuit::{Circuit, Gate, Node, Tap};

/// Finding a gate takes one more unit of effort for each this many words in the network's truth
/// tables. The value is an estimate, meant to make a unit take the same time in any network.
const WORDS_PER_EFFORT: u64 = 100;

/// Gates that compute one output from some inputs.
///
/// Wires are numbered: first the inputs, and then the output of each gate. A gate reads only wires
/// that come before its own.
#[derive(Clone)]
pub(in crate::circuit) struct Network<const WORDS: usize> {
    pub(super) wires: Vec<TruthTable<WORDS>>,
    pub(super) gates: Vec<Gate<usize>>,
    pub(super) output: usize,
}

impl<const WORDS: usize> Network<WORDS> {
    /// A network without gates. The caller has yet to choose its output.
    pub(super) fn new(inputs: &[TruthTable<WORDS>]) -> Self {
        Self {
            wires: inputs.to_vec(),
            gates: Vec::new(),
            output: 0,
        }
    }

    pub(super) fn input_count(&self) -> usize {
        self.wires.len() - self.gates.len()
    }

    /// The gate whose output is this wire, or `None` if the wire is an input.
    pub(super) fn gate_of(&self, wire: usize) -> Option<Gate<usize>> {
        let index = wire.checked_sub(self.input_count())?;
        Some(self.gates[index])
    }

    /// Each gate, after the number of its output wire.
    pub(super) fn numbered_gates(&self) -> impl DoubleEndedIterator<Item = (usize, &Gate<usize>)> {
        (self.input_count()..self.wires.len()).zip(&self.gates)
    }

    /// The effort that it takes to add or replace one gate.
    pub(super) fn effort_per_gate(&self) -> u64 {
        1 + (WORDS * self.wires.len()) as u64 / WORDS_PER_EFFORT
    }

    /// Appends a gate, and returns its output wire.
    pub(super) fn push(&mut self, gate: Gate<usize>) -> usize {
        let output = TruthTable::of_gate(gate.map(|wire| self.wires[wire]));
        self.wires.push(output);
        self.gates.push(gate);
        self.wires.len() - 1
    }

    /// For each wire, whether it is an input or the output depends on it. If a wire is named as
    /// `removed`, the answer is for the network without that wire's gate.
    pub(super) fn used_wires(&self, removed: Option<usize>) -> Vec<bool> {
        let mut is_used = vec![false; self.wires.len()];
        is_used[..self.input_count()].fill(true);
        is_used[self.output] = true;
        for (wire, gate) in self.numbered_gates().rev() {
            if removed == Some(wire) {
                is_used[wire] = false;
            }
            if is_used[wire] {
                for input in gate.inputs {
                    is_used[input] = true;
                }
            }
        }
        is_used
    }

    pub(super) fn drop_unused_gates(&mut self) {
        let is_used = self.used_wires(None);
        if is_used.contains(&false) {
            let mut copy = PartialCopy::of_inputs(self);
            copy.copy_gates(|wire| is_used[wire]);
            *self = copy.finish();
        }
    }

    /// Appends the gates to a circuit in which the network's inputs are `inputs`, and returns the
    /// network's output.
    pub(in crate::circuit) fn append_to(&self, circuit: &mut Circuit, inputs: &[Tap]) -> Tap {
        let mut taps = inputs.to_vec();
        for gate in &self.gates {
            let gate = gate.map(|wire| taps[wire]);
            taps.push(circuit.push(Node::Gate(gate)));
        }
        taps[self.output]
    }
}

/// A new network that is being made from some of the gates of another.
pub(super) struct PartialCopy<'a, const WORDS: usize> {
    original: &'a Network<WORDS>,
    pub(super) network: Network<WORDS>,
    /// For each wire of the original that has been copied, its number in the new network.
    pub(super) new_wires: Vec<usize>,
}

impl<'a, const WORDS: usize> PartialCopy<'a, WORDS> {
    pub(super) fn of_inputs(original: &'a Network<WORDS>) -> Self {
        Self {
            original,
            network: Network::new(&original.wires[..original.input_count()]),
            new_wires: (0..original.wires.len()).collect(),
        }
    }

    /// Copies the gates whose output wires are chosen. All that they read must be copied too.
    pub(super) fn copy_gates(&mut self, is_chosen: impl Fn(usize) -> bool) {
        for (wire, gate) in self.original.numbered_gates() {
            if is_chosen(wire) {
                let gate = gate.map(|input| self.new_wires[input]);
                self.new_wires[wire] = self.network.push(gate);
            }
        }
    }

    pub(super) fn finish(mut self) -> Network<WORDS> {
        self.network.output = self.new_wires[self.original.output];
        self.network
    }
}
