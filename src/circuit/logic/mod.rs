//! Searching for few gates that give a truth table.
//!
//! A network is first *built* by splitting the cases until some gate on the wires so far settles each
//! part, and then *shrunk* by a random walk. Both depend on luck, so they are tried for as long as the
//! effort lasts. Every network on the way is right.

mod build;
mod goal;
mod shrink;
mod truth;

use crate::base::random;
use crate::circuit::{Basis, Circuit, Gate, Node, Tap};
pub(super) use goal::Goal;
pub(super) use truth::Truth;

/// Only the best of this many networks is shrunk, which costs more than building them.
const BUILDS: u64 = 4;

/// Wires are numbered: the inputs, and then each gate's output.
#[derive(Clone)]
pub(super) struct Network<const N: usize> {
    truths: Vec<Truth<N>>,
    gates: Vec<Gate<usize>>,
    output: usize,
}

impl<const N: usize> Network<N> {
    fn inputs(&self) -> usize {
        self.truths.len() - self.gates.len()
    }

    /// What it takes to build or rewire one gate.
    fn step_effort(&self) -> u64 {
        1 + (N * self.truths.len()) as u64 / 100
    }

    fn push(&mut self, gate: Gate<usize>) -> usize {
        self.truths
            .push(Truth::of_gate(gate.map(|wire| self.truths[wire])));
        self.gates.push(gate);
        self.truths.len() - 1
    }

    /// Adds the gates to a circuit in which the inputs are `taps`, and returns the output.
    pub(super) fn add_to(&self, circuit: &mut Circuit, taps: &[Tap]) -> Tap {
        let mut taps = taps.to_vec();
        for gate in &self.gates {
            taps.push(circuit.add(Node::Gate(gate.map(|wire| taps[wire]))));
        }
        taps[self.output]
    }
}

/// Networks that meet the goal: at least one. The inputs tell all the cases apart, and the goal is not 1
/// where they are all 0. A unit of effort is a few microseconds.
pub(super) fn search<const N: usize>(
    inputs: &[Truth<N>],
    goal: Goal<N>,
    basis: Basis,
    mut effort: u64,
) -> impl Iterator<Item = Network<N>> {
    (0..).map_while(move |attempt| {
        if attempt > 0 && effort == 0 {
            return None;
        }
        let (key, start) = (random::word(0, attempt), effort);
        let built = (0..BUILDS).map_while(|n| {
            let network = (n == 0 || effort > start / 2)
                .then(|| build::built(inputs, goal, random::word(key, n)))?;
            effort = effort.saturating_sub(1 + network.gates.len() as u64 * network.step_effort());
            Some(network)
        });
        let mut network = built.min_by_key(|network| network.gates.len())?;
        if basis == Basis::ThreeInputs {
            effort -= network.walk(goal, Basis::TwoInputs, effort / 3, !key);
        }
        effort -= network.walk(goal, basis, effort, key);
        Some(network)
    })
}
