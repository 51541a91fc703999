//! Making a network smaller, by a random walk among networks that meet the same goal.
//!
//! Each step takes one gate, the *target*, and finds the cases in which its value affects the
//! network's output. It then replaces the target with something that agrees with it in those cases,
//! and drops the gates that nothing reads any more. In logic synthesis this is known as
//! resubstitution with observability don't-cares.
//!
//! A step that leaves the size unchanged is kept too, because it may open the way for a later one.

use super::network::PartialCopy;
use super::{Goal, Network, TruthTable};
use crate::base::random;
use crate::circuit::{Basis, Gate};

/// A walk ends after this many steps for each gate that it started with. It gets stuck once it has
/// no spare gate, and the effort is then better spent on a new attempt. The value is an estimate.
const STEPS_PER_GATE: usize = 6;

/// The inputs of a new three-input gate are chosen among this many wires. More wires give more
/// gates to choose from, but the time grows with the cube of their number. The value is an
/// estimate.
const MAX_CANDIDATE_INPUTS: usize = 12;

/// One step rebuilds at most this many gates. Rebuilding a larger part takes longer, and is less
/// likely to beat gates that have been shrunk already. The value is an estimate.
const MAX_REBUILT_GATES: usize = 6;

/// Shrinks a network that meets `goal`. Returns the effort spent, which is at most `max_effort`.
pub(super) fn shrink<const WORDS: usize>(
    network: &mut Network<WORDS>,
    goal: Goal<WORDS>,
    basis: Basis,
    max_effort: u64,
    seed: u64,
) -> u64 {
    let steps = STEPS_PER_GATE * network.gates.len();
    let mut spent = 0;
    for step in 0..steps {
        if spent >= max_effort {
            break;
        }
        spent += network.effort_per_gate();
        if network.gates.is_empty() {
            continue;
        }
        // The gates take turns, from the last to the first.
        let wire = network.wires.len() - 1 - step % network.gates.len();
        let target = Target::new(network, goal, wire);
        let changed = target.replace(basis, random::word(seed, step as u64));
        if changed.gates.len() <= network.gates.len() {
            *network = changed;
        }
    }
    spent.min(max_effort)
}

/// A gate that is to be replaced, and its part in the network.
struct Target<'a, const WORDS: usize> {
    network: &'a Network<WORDS>,
    /// The gate's output.
    wire: usize,
    /// What a replacement must compute.
    goal: Goal<WORDS>,
    /// For each wire, whether it is the target or depends on it. A replacement cannot read these.
    is_downstream: Vec<bool>,
    /// For each wire, whether it would still be used without the target. The others are the
    /// target's *private* wires, which go with it unless the replacement reads them.
    is_shared: Vec<bool>,
}

impl<'a, const WORDS: usize> Target<'a, WORDS> {
    fn new(network: &'a Network<WORDS>, network_goal: Goal<WORDS>, wire: usize) -> Self {
        // The target matters in just those cases in which inverting it changes the output.
        let value = network.wires[wire];
        let mut altered = network.wires.clone();
        altered[wire] = !value;
        let mut is_downstream = vec![false; altered.len()];
        is_downstream[wire] = true;
        for (output, gate) in network.numbered_gates() {
            if gate.inputs.iter().any(|&input| is_downstream[input]) {
                altered[output] = TruthTable::of_gate(gate.map(|input| altered[input]));
                is_downstream[output] = true;
            }
        }
        let output_changes = altered[network.output] ^ network.wires[network.output];
        let matters = output_changes & network_goal.cases();

        Self {
            network,
            wire,
            goal: Goal {
                ones: value & matters,
                zeros: !value & matters,
            },
            is_downstream,
            is_shared: network.used_wires(Some(wire)),
        }
    }

    /// Returns a copy of the network in which the target is replaced.
    ///
    /// The replacement is an existing wire if there is one that will do. Otherwise it is a single
    /// gate, or else the target and its private gates are built again from scratch.
    fn replace(&self, basis: Basis, seed: u64) -> Network<WORDS> {
        let rebuilds = basis == Basis::TwoInputs
            && (2..=MAX_REBUILT_GATES).contains(&self.private_gate_count())
            && seed >> 63 == 0;

        let mut copy = PartialCopy::of_inputs(self.network);
        copy.copy_gates(|wire| !self.is_downstream[wire] && (self.is_shared[wire] || !rebuilds));

        let replacement = if let Some(wire) = self.goal.find_wire(&copy.network.wires) {
            wire
        } else if rebuilds {
            super::build::add_wire_for(&mut copy.network, self.goal, seed)
        } else {
            let gate = self.choose_gate(&copy, basis, seed);
            copy.network.push(gate)
        };
        copy.new_wires[self.wire] = replacement;
        copy.copy_gates(|wire| self.is_downstream[wire] && wire != self.wire);

        let mut network = copy.finish();
        network.drop_unused_gates();
        network
    }

    /// The number of gates that would go with the target, itself included.
    fn private_gate_count(&self) -> usize {
        (self.network.input_count()..=self.wire)
            .filter(|&wire| !self.is_shared[wire])
            .count()
    }

    /// Chooses a gate on the wires of `copy` that can replace the target. It prefers those that
    /// read the fewest of the target's private inputs, because the rest can then be dropped.
    fn choose_gate(&self, copy: &PartialCopy<WORDS>, basis: Basis, seed: u64) -> Gate<usize> {
        let wires = &copy.network.wires;
        let gates = match basis {
            Basis::TwoInputs => self.goal.find_binary_gates(wires),
            Basis::ThreeInputs => {
                let mut candidates = self.candidate_inputs(seed);
                for wire in &mut candidates {
                    *wire = copy.new_wires[*wire];
                }
                let random_table = seed as u8;
                self.goal
                    .find_ternary_gates(wires, &candidates, random_table)
            }
        };

        let old_gate = self.gate();
        let private_inputs_read = |gate: &Gate<usize>| {
            let is_kept = |&&input: &&usize| {
                !self.is_shared[input] && gate.inputs.contains(&copy.new_wires[input])
            };
            old_gate.inputs.iter().filter(is_kept).count()
        };
        let best = (0..gates.len()).min_by_key(|&index| {
            let tie_breaker = random::word(seed, index as u64);
            (private_inputs_read(&gates[index]), tie_breaker)
        });
        match best {
            Some(index) => gates[index],
            None => old_gate.map(|input| copy.new_wires[input]),
        }
    }

    fn gate(&self) -> Gate<usize> {
        self.network
            .gate_of(self.wire)
            .expect("a target is the output of a gate")
    }

    /// The wires that a new three-input gate may read. They are the target's inputs, the inputs of
    /// those, and then other wires from a random starting point.
    fn candidate_inputs(&self, seed: u64) -> Vec<usize> {
        let mut candidates = Vec::new();
        let mut offer = |wire: usize| {
            if candidates.len() < MAX_CANDIDATE_INPUTS
                && !self.is_downstream[wire]
                && !candidates.contains(&wire)
            {
                candidates.push(wire);
            }
        };

        let inputs = self.gate().inputs;
        for input in inputs {
            offer(input);
        }
        for input in inputs {
            if let Some(gate) = self.network.gate_of(input) {
                for earlier_input in gate.inputs {
                    offer(earlier_input);
                }
            }
        }
        // The seed's low byte serves as the random table, so the start comes from its other bits.
        let wire_count = self.network.wires.len();
        let start = ((seed >> 8) % wire_count as u64) as usize;
        for wire in (start..wire_count).chain(0..start) {
            offer(wire);
        }
        candidates
    }
}
