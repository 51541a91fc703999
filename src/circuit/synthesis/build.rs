//! Building a first network that meets a goal, out of two-input gates.
//!
//! If no wire and no single gate meets the goal, its cases are split in two by the value of some
//! wire, as in a decision tree. Each half is a simpler goal, and is met in the same way.

use super::{Goal, Network};
use crate::base::random;
use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

/// The score of each possible split is raised at random by less than this many thousandths. More
/// noise makes builds differ more, but also picks worse splits. The value is an estimate.
const SPLIT_NOISE_PER_MILLE: u64 = 40;

/// Adds gates to the network until a wire meets the goal, and returns that wire.
pub(super) fn add_wire_for<const WORDS: usize>(
    network: &mut Network<WORDS>,
    goal: Goal<WORDS>,
    seed: u64,
) -> usize {
    let mut builder = Builder {
        network,
        seed,
        words_drawn: 0,
    };
    builder.wire_for(goal)
}

struct Builder<'a, const WORDS: usize> {
    network: &'a mut Network<WORDS>,
    seed: u64,
    words_drawn: u64,
}

impl<const WORDS: usize> Builder<'_, WORDS> {
    fn random_word(&mut self) -> u64 {
        self.words_drawn += 1;
        random::word(self.seed, self.words_drawn)
    }

    fn wire_for(&mut self, goal: Goal<WORDS>) -> usize {
        if let Some(wire) = goal.find_wire(&self.network.wires) {
            return wire;
        }
        let choice = self.random_word();
        let gates = goal.find_binary_gates(&self.network.wires);
        let gate = if gates.is_empty() {
            self.gate_by_splitting(goal, choice)
        } else {
            gates[(choice % gates.len() as u64) as usize]
        };
        self.network.push(gate)
    }

    /// Splits the goal in two, adds the gates for the halves, and returns the gate that joins them.
    /// `choice` is a random word.
    fn gate_by_splitting(&mut self, goal: Goal<WORDS>, choice: u64) -> Gate<usize> {
        let splitter = self.choose_splitter(goal);
        let [where_clear, where_set] = goal.split_by(self.network.wires[splitter]);

        // If the goal is constant in one half, the splitter itself can provide that half.
        if where_set.ones.is_empty() {
            return Gate::binary(AND_NOT, self.wire_for(where_clear), splitter);
        }
        if where_set.zeros.is_empty() {
            return Gate::binary(OR, self.wire_for(where_clear), splitter);
        }
        if where_clear.ones.is_empty() {
            return Gate::binary(AND, self.wire_for(where_set), splitter);
        }

        if choice >> 63 == 0 {
            self.gate_with_correction(where_clear, where_set, AND, splitter)
        } else {
            self.gate_with_correction(where_set, where_clear, AND_NOT, splitter)
        }
    }

    /// Meets the first half of a goal, and then flips the cases that this gets wrong in the second.
    /// A gate with `mask_table` and the splitter confines that correction to the second half.
    fn gate_with_correction(
        &mut self,
        first_half: Goal<WORDS>,
        second_half: Goal<WORDS>,
        mask_table: u8,
        splitter: usize,
    ) -> Gate<usize> {
        let guess = self.wire_for(first_half);
        let correction = self.wire_for(second_half.flipped_in(self.network.wires[guess]));
        let masked = Gate::binary(mask_table, correction, splitter);
        Gate::binary(XOR, guess, self.network.push(masked))
    }

    /// Chooses a wire that splits the goal's cases into two halves that are about as simple as can
    /// be had.
    fn choose_splitter(&mut self, goal: Goal<WORDS>) -> usize {
        let noise_seed = self.random_word();
        let wires = &self.network.wires;
        let cases = goal.cases();
        let ones = goal.ones.len();
        let zeros = goal.zeros.len();

        let splits_cases =
            |&wire: &usize| !(cases & wires[wire]).is_empty() && !(cases & !wires[wire]).is_empty();
        let score = |&wire: &usize| {
            let ones_where_set = (goal.ones & wires[wire]).len();
            let zeros_where_set = (goal.zeros & wires[wire]).len();
            let bits = entropy(ones_where_set, zeros_where_set)
                + entropy(ones - ones_where_set, zeros - zeros_where_set);
            let noise = random::word(noise_seed, wire as u64) % SPLIT_NOISE_PER_MILLE;
            (bits * (1000 + noise) as f32) as u64
        };
        (0..wires.len())
            .filter(splits_cases)
            .min_by_key(score)
            .expect("the inputs tell all cases apart")
    }
}

/// Roughly how many bits it takes to say which cases are the ones and which are the zeros.
fn entropy(ones: u32, zeros: u32) -> f32 {
    2.0 * ((ones * zeros) as f32).sqrt()
}
