//! Logic synthesis: searching for a small network of gates that computes a given function.
//!
//! A *case* is one combination of values of the function's variables. Every wire of a network
//! carries a [`TruthTable`], which is its value in each case, so a gate is tried on all cases at
//! once. The [`Goal`] says what the output must be.
//!
//! An attempt first builds a network by splitting the cases (`build`), and then shrinks it by a
//! random walk (`shrink`). Every network on the way meets the goal. Both stages depend on luck, so
//! attempts are repeated for as long as the *effort* lasts. The effort is a budget of counted work,
//! in units of a few microseconds.
//!
//! All random choices come from fixed seeds, so a search always gives the same networks.

mod build;
mod goal;
mod network;
mod shrink;
mod truth_table;

use crate::base::random;
use crate::circuit::Basis;
pub(super) use goal::Goal;
pub(super) use network::Network;
pub(super) use truth_table::TruthTable;

/// An attempt builds up to this many networks, and shrinks only the smallest, because shrinking
/// costs more than building. More builds give a better start but leave less effort for shrinking.
/// The value is an estimate.
const MAX_BUILDS_PER_ATTEMPT: u64 = 4;

/// An iterator that yields one network for each attempt. It yields at least one.
pub(super) struct Search<'a, const WORDS: usize> {
    inputs: &'a [TruthTable<WORDS>],
    goal: Goal<WORDS>,
    basis: Basis,
    effort_left: u64,
    attempts: u64,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    /// The inputs must distinguish all the goal's cases. The goal must not ask for a 1 where all
    /// the inputs are 0, because none of the two-input gates that are used can give that.
    pub(super) fn new(
        inputs: &'a [TruthTable<WORDS>],
        goal: Goal<WORDS>,
        basis: Basis,
        effort: u64,
    ) -> Self {
        Self {
            inputs,
            goal,
            basis,
            effort_left: effort,
            attempts: 0,
        }
    }

    /// Builds a few networks and returns the smallest. It stops once half of the effort is spent.
    fn build_smallest(&mut self, seed: u64) -> Network<WORDS> {
        let reserved_effort = self.effort_left / 2;
        let mut smallest = self.build(random::word(seed, 0));
        for index in 1..MAX_BUILDS_PER_ATTEMPT {
            if self.effort_left <= reserved_effort {
                break;
            }
            let network = self.build(random::word(seed, index));
            if network.gates.len() < smallest.gates.len() {
                smallest = network;
            }
        }
        smallest
    }

    fn build(&mut self, seed: u64) -> Network<WORDS> {
        let mut network = Network::new(self.inputs);
        network.output = build::add_wire_for(&mut network, self.goal, seed);
        network.drop_unused_gates();

        // Even a network without gates has a cost, so that the search always ends.
        let spent = 1 + network.gates.len() as u64 * network.effort_per_gate();
        self.effort_left = self.effort_left.saturating_sub(spent);
        network
    }
}

impl<const WORDS: usize> Iterator for Search<'_, WORDS> {
    type Item = Network<WORDS>;

    fn next(&mut self) -> Option<Network<WORDS>> {
        if self.attempts > 0 && self.effort_left == 0 {
            return None;
        }
        let seed = random::word(0, self.attempts);
        self.attempts += 1;

        let mut network = self.build_smallest(seed);
        if self.basis == Basis::ThreeInputs {
            // Only a two-input walk can rebuild several gates at once, so it gets a share first.
            let effort = self.effort_left / 3;
            self.effort_left -=
                shrink::shrink(&mut network, self.goal, Basis::TwoInputs, effort, !seed);
        }
        let effort = self.effort_left;
        self.effort_left -= shrink::shrink(&mut network, self.goal, self.basis, effort, seed);
        Some(network)
    }
}
