//! Making a network smaller, by a random walk among networks that do the same.
//!
//! Each step takes a gate, finds the cases in which its output reaches the network's, and puts something
//! else that agrees in those cases in its place. Gates that nothing reads any more are dropped.

use super::{Goal, Network, Truth};
use crate::base::random;
use crate::circuit::{Basis, Gate};

/// A walk gets stuck once it has no spare gate, so it ends after this many steps for each gate.
const STEPS_A_GATE: usize = 6;

/// The wires among which three new inputs are looked for.
const CHOSEN_WIRES: usize = 12;

/// The most gates that are built anew in one step.
const MAX_REBUILT: usize = 6;

impl<const N: usize> Network<N> {
    /// Returns the effort spent, which is at most `effort`.
    pub(super) fn walk(&mut self, goal: Goal<N>, basis: Basis, effort: u64, key: u64) -> u64 {
        let (mut spent, steps) = (0, STEPS_A_GATE * self.gates.len());
        for step in 0..steps {
            if spent >= effort {
                break;
            }
            spent += self.step_effort();
            self.rewire(goal, basis, step, random::word(key, step as u64));
        }
        spent.min(effort)
    }

    /// The gates take turns, from the last.
    fn rewire(&mut self, goal: Goal<N>, basis: Basis, turn: usize, key: u64) {
        let Some(back) = turn.checked_rem(self.gates.len()) else {
            return;
        };
        let wire = self.truths.len() - 1 - back;
        let mut turned = self.clone();
        turned.truths[wire] = !self.truths[wire];
        let dependent = turned.propagate_from(wire);
        let matters =
            (turned.truths[self.output] ^ self.truths[self.output]) & (goal.ones | goal.zeros);
        let goal = Goal {
            ones: self.truths[wire] & matters,
            zeros: !self.truths[wire] & matters,
        };

        // What serves this gate alone goes with it, unless the new gate reads it.
        let is_shared = self.read_wires(wire);
        let own = (self.inputs()..=wire)
            .filter(|&other| !is_shared[other])
            .count();
        let rebuilds =
            basis == Basis::TwoInputs && (2..=MAX_REBUILT).contains(&own) && key >> 63 == 0;
        let is_offered = |other: usize| !dependent[other] && (is_shared[other] || !rebuilds);
        let mut numbers = Vec::from_iter(0..self.truths.len());
        let mut next = Self {
            truths: self.truths[..self.inputs()].to_vec(),
            gates: Vec::new(),
            output: 0,
        };
        self.copy_gates(&mut next, &mut numbers, is_offered);

        numbers[wire] = goal.wire_among(&next.truths).unwrap_or_else(|| {
            if rebuilds {
                return next.extend_to(goal, key);
            }
            let gates = match basis {
                Basis::TwoInputs => goal.pairs_among(&next.truths),
                Basis::ThreeInputs => {
                    let chosen = Vec::from_iter(
                        self.chosen_for(wire, &dependent, key)
                            .into_iter()
                            .map(|wire| numbers[wire]),
                    );
                    goal.triples_among(&next.truths, &chosen, key as u8)
                }
            };
            let present = self.gates[wire - self.inputs()];
            let alone = Vec::from_iter(
                present
                    .inputs
                    .iter()
                    .filter(|&&input| !is_shared[input])
                    .map(|&input| numbers[input]),
            );
            let kept = |gate: &Gate<usize>| {
                alone
                    .iter()
                    .filter(|input| gate.inputs.contains(input))
                    .count()
            };
            let best = gates
                .into_iter()
                .zip(0..)
                .min_by_key(|(gate, n)| (kept(gate), random::word(key, *n)));
            next.push(best.map_or_else(|| present.map(|input| numbers[input]), |best| best.0))
        });
        self.copy_gates(&mut next, &mut numbers, |other| {
            dependent[other] && other != wire
        });
        next.output = numbers[self.output];
        next.drop_unread();
        if next.gates.len() <= self.gates.len() {
            *self = next;
        }
    }

    /// The wires that lead most directly to `wire`, and some others that do not depend on it.
    fn chosen_for(&self, wire: usize, dependent: &[bool], key: u64) -> Vec<usize> {
        let sources = |wire: usize| {
            wire.checked_sub(self.inputs())
                .into_iter()
                .flat_map(|gate| self.gates[gate].inputs)
        };
        let near = sources(wire).chain(sources(wire).flat_map(sources));
        let (count, mut chosen) = (self.truths.len(), Vec::new());
        for candidate in near.chain((0..count).map(|n| (n + (key >> 8) as usize) % count)) {
            if chosen.len() < CHOSEN_WIRES && !dependent[candidate] && !chosen.contains(&candidate)
            {
                chosen.push(candidate);
            }
        }
        chosen
    }

    /// Works out the gates that depend on `wire`, and returns which wires those are, with itself.
    fn propagate_from(&mut self, wire: usize) -> Vec<bool> {
        let mut dependent = Vec::from_iter((0..self.truths.len()).map(|other| other == wire));
        for (gate, other) in self.gates.iter().zip(self.inputs()..) {
            if gate.inputs.iter().any(|&input| dependent[input]) {
                (self.truths[other], dependent[other]) =
                    (Truth::of_gate(gate.map(|input| self.truths[input])), true);
            }
        }
        dependent
    }

    /// The inputs, and the wires that the output depends on other than through `cut`.
    fn read_wires(&self, cut: usize) -> Vec<bool> {
        let mut is_read = Vec::from_iter(
            (0..self.truths.len()).map(|wire| wire < self.inputs() || wire == self.output),
        );
        for (gate, wire) in self
            .gates
            .iter()
            .zip(self.inputs()..self.truths.len())
            .rev()
        {
            is_read[wire] &= wire != cut;
            if is_read[wire] {
                gate.inputs.iter().for_each(|&input| is_read[input] = true);
            }
        }
        is_read
    }

    /// Adds the chosen gates to `other`, and notes their numbers there.
    fn copy_gates(
        &self,
        other: &mut Self,
        numbers: &mut [usize],
        is_chosen: impl Fn(usize) -> bool,
    ) {
        for (gate, wire) in self
            .gates
            .iter()
            .zip(self.inputs()..)
            .filter(|&(_, wire)| is_chosen(wire))
        {
            numbers[wire] = other.push(gate.map(|input| numbers[input]));
        }
    }

    pub(super) fn drop_unread(&mut self) {
        let is_read = self.read_wires(usize::MAX);
        if is_read.contains(&false) {
            let mut numbers = Vec::from_iter(0..self.truths.len());
            let mut kept = Self {
                truths: self.truths[..self.inputs()].to_vec(),
                gates: Vec::new(),
                output: 0,
            };
            self.copy_gates(&mut kept, &mut numbers, |wire| is_read[wire]);
            *self = Self {
                output: numbers[self.output],
                ..kept
            };
        }
    }
}
