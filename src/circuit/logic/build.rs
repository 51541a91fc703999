//! Making a first network, of two-input gates.

use super::{Goal, Network, Truth};
use crate::base::random;
use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

pub(super) fn built<const N: usize>(inputs: &[Truth<N>], goal: Goal<N>, key: u64) -> Network<N> {
    let mut network = Network {
        truths: inputs.to_vec(),
        gates: Vec::new(),
        output: 0,
    };
    network.output = network.extend_to(goal, key);
    network.drop_unread();
    network
}

impl<const N: usize> Network<N> {
    /// Adds gates until a wire meets the goal, and returns that wire.
    pub(super) fn extend_to(&mut self, goal: Goal<N>, key: u64) -> usize {
        Builder {
            network: self,
            key,
            draws: 0,
        }
        .wire_for(goal)
    }
}

struct Builder<'a, const N: usize> {
    network: &'a mut Network<N>,
    key: u64,
    draws: u64,
}

impl<const N: usize> Builder<'_, N> {
    fn draw(&mut self) -> u64 {
        self.draws += 1;
        random::word(self.key, self.draws)
    }

    fn wire_for(&mut self, goal: Goal<N>) -> usize {
        if let Some(wire) = goal.wire_among(&self.network.truths) {
            return wire;
        }
        let key = self.draw();
        let gates = goal.pairs_among(&self.network.truths);
        if !gates.is_empty() {
            return self.network.push(gates[key as usize % gates.len()]);
        }
        let split = self.splitter(goal);
        let truth = self.network.truths[split];
        let (set, clear) = (goal.within(truth), goal.within(!truth));
        let gate = if set.ones.is_empty() {
            Gate::of_two(AND_NOT, self.wire_for(clear), split)
        } else if set.zeros.is_empty() {
            Gate::of_two(OR, self.wire_for(clear), split)
        } else if clear.ones.is_empty() {
            Gate::of_two(AND, self.wire_for(set), split)
        } else {
            // One half is met first, and then put right in the other half.
            let (first, second, table) = if key >> 63 == 0 {
                (clear, set, AND)
            } else {
                (set, clear, AND_NOT)
            };
            let guess = self.wire_for(first);
            let correction = self.wire_for(second.less(self.network.truths[guess]));
            Gate::of_two(
                XOR,
                guess,
                self.network.push(Gate::of_two(table, correction, split)),
            )
        };
        self.network.push(gate)
    }

    /// A wire that parts the goal's cases, and leaves about the least to be told.
    fn splitter(&mut self, goal: Goal<N>) -> usize {
        let (cases, key) = (goal.ones | goal.zeros, self.draw());
        let wires = self.network.truths.iter().copied().enumerate();
        let wires =
            wires.filter(|&(_, truth)| !(cases & truth).is_empty() && !(cases & !truth).is_empty());
        let (ones, zeros) = (goal.ones.len(), goal.zeros.len());
        let score = |&(wire, truth): &(usize, Truth<N>)| {
            let (set_ones, set_zeros) = ((goal.ones & truth).len(), (goal.zeros & truth).len());
            let bits =
                information(set_ones, set_zeros) + information(ones - set_ones, zeros - set_zeros);
            (bits * (1000 + random::word(key, wire as u64) % 40) as f32) as u64
        };
        wires
            .min_by_key(score)
            .expect("the inputs tell all cases apart")
            .0
    }
}

/// About the bits that it takes to tell this many ones from this many zeros.
fn information(ones: u32, zeros: u32) -> f32 {
    2.0 * ((ones * zeros) as f32).sqrt()
}
