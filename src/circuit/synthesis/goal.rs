//! What a wire must compute, and finding a wire or a single gate that computes it.

use super::TruthTable;
use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

/// A function that is only partly specified. The cases in neither set cannot occur or do not
/// matter, so a wire may have any value in them.
#[derive(Clone, Copy)]
pub(in crate::circuit) struct Goal<const WORDS: usize> {
    /// The cases in which the wire must be 1.
    pub(in crate::circuit) ones: TruthTable<WORDS>,
    /// The cases in which the wire must be 0.
    pub(in crate::circuit) zeros: TruthTable<WORDS>,
}

impl<const WORDS: usize> Goal<WORDS> {
    /// The cases that matter.
    #[inline]
    pub(super) fn cases(self) -> TruthTable<WORDS> {
        self.ones | self.zeros
    }

    /// The part of the goal where the wire is 0, and the part where it is 1.
    #[inline]
    pub(super) fn split_by(self, wire: TruthTable<WORDS>) -> [Self; 2] {
        [self.restricted_to(!wire), self.restricted_to(wire)]
    }

    #[inline]
    fn restricted_to(self, cases: TruthTable<WORDS>) -> Self {
        Self {
            ones: self.ones & cases,
            zeros: self.zeros & cases,
        }
    }

    /// The goal with its ones and zeros swapped wherever `wire` is 1. The exclusive or of `wire`
    /// and a wire that meets the new goal meets this one.
    pub(super) fn flipped_in(self, wire: TruthTable<WORDS>) -> Self {
        let flipped = self.cases() & wire;
        Self {
            ones: self.ones ^ flipped,
            zeros: self.zeros ^ flipped,
        }
    }

    /// Whether a constant would meet the goal.
    #[inline]
    fn is_constant(&self) -> bool {
        self.ones.is_empty() || self.zeros.is_empty()
    }

    #[inline]
    fn is_met_by(self, wire: TruthTable<WORDS>) -> bool {
        ((self.ones & !wire) | (self.zeros & wire)).is_empty()
    }

    /// The first of the wires that meets the goal.
    pub(super) fn find_wire(self, wires: &[TruthTable<WORDS>]) -> Option<usize> {
        wires.iter().position(|&wire| self.is_met_by(wire))
    }

    /// The two-input gates on these wires that meet the goal.
    pub(super) fn find_binary_gates(self, wires: &[TruthTable<WORDS>]) -> Vec<Gate<usize>> {
        // Each input of an AND, AND_NOT or OR gate has a condition of its own to meet. Few wires
        // do, which leaves few pairs to try.
        let set_in_all_ones = indices_where(wires, |wire| (self.ones & !wire).is_empty());
        let clear_in_all_ones = indices_where(wires, |wire| (self.ones & wire).is_empty());
        let clear_in_all_zeros = indices_where(wires, |wire| (self.zeros & wire).is_empty());

        let mut gates = Vec::new();
        let mut try_gate = |table: u8, a: usize, b: usize| {
            let gate = Gate::binary(table, a, b);
            if self.is_met_by(TruthTable::of_gate(gate.map(|wire| wires[wire]))) {
                gates.push(gate);
            }
        };
        for (index, &a) in set_in_all_ones.iter().enumerate() {
            for &b in &set_in_all_ones[..index] {
                try_gate(AND, a, b);
            }
        }
        for &a in &set_in_all_ones {
            for &b in &clear_in_all_ones {
                try_gate(AND_NOT, a, b);
            }
        }
        for (index, &a) in clear_in_all_zeros.iter().enumerate() {
            for &b in &clear_in_all_zeros[..index] {
                try_gate(OR, a, b);
            }
        }

        // Any wire can be an input of an XOR gate, so pairs are compared by their hashes first.
        let hashes: Vec<u64> = wires
            .iter()
            .map(|&wire| (wire & self.cases()).linear_hash())
            .collect();
        let goal_hash = self.ones.linear_hash();
        for (a, hash_of_a) in hashes.iter().enumerate() {
            let wanted_hash = hash_of_a ^ goal_hash;
            for (b, &hash_of_b) in hashes[..a].iter().enumerate() {
                if hash_of_b == wanted_hash {
                    try_gate(XOR, a, b);
                }
            }
        }
        gates
    }

    /// The three-input gates that meet the goal and read only the wires numbered in `candidates`.
    /// The rows of a gate's table that the goal leaves open are taken from `default_table`.
    pub(super) fn find_ternary_gates(
        self,
        wires: &[TruthTable<WORDS>],
        candidates: &[usize],
        default_table: u8,
    ) -> Vec<Gate<usize>> {
        let mut gates = Vec::new();
        for (index_of_a, &a) in candidates.iter().enumerate() {
            for (index_of_b, &b) in candidates[..index_of_a].iter().enumerate() {
                let quarters = self.split_by(wires[a]).map(|half| half.split_by(wires[b]));
                let quarters = quarters.as_flattened();
                // The third input must split every quarter into two constant parts. Trying that on
                // one quarter that is not yet constant rules out most wires.
                let test_quarter = quarters
                    .iter()
                    .find(|quarter| !quarter.is_constant())
                    .unwrap_or(&quarters[0]);
                for &c in &candidates[..index_of_b] {
                    let parts = test_quarter.split_by(wires[c]);
                    if parts.iter().all(Self::is_constant)
                        && let Some(table) = Self::table_for(quarters, wires[c], default_table)
                    {
                        gates.push(Gate {
                            inputs: [a, b, c],
                            table,
                        });
                    }
                }
            }
        }
        gates
    }

    /// The table of the gate whose first two inputs split a goal into `quarters`. It is `None` if
    /// some row of the table would have to be both 0 and 1.
    fn table_for(
        quarters: &[Self],
        third_input: TruthTable<WORDS>,
        default_table: u8,
    ) -> Option<u8> {
        let mut table = default_table;
        let rows = quarters
            .iter()
            .flat_map(|quarter| quarter.split_by(third_input));
        for (row, goal) in rows.enumerate() {
            let must_be_1 = !goal.ones.is_empty();
            let must_be_0 = !goal.zeros.is_empty();
            if must_be_1 && must_be_0 {
                return None;
            } else if must_be_1 {
                table |= 1 << row;
            } else if must_be_0 {
                table &= !(1 << row);
            }
        }
        Some(table)
    }
}

fn indices_where<const WORDS: usize>(
    wires: &[TruthTable<WORDS>],
    condition: impl Fn(TruthTable<WORDS>) -> bool,
) -> Vec<usize> {
    (0..wires.len())
        .filter(|&index| condition(wires[index]))
        .collect()
}
