//! What a wire must do, and finding a wire or one gate that does it.

use super::Truth;
use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

/// The cases in which a wire must be 1, and 0. The others cannot happen, or do not matter.
#[derive(Clone, Copy)]
pub(in crate::circuit) struct Goal<const N: usize> {
    pub(in crate::circuit) ones: Truth<N>,
    pub(in crate::circuit) zeros: Truth<N>,
}

impl<const N: usize> Goal<N> {
    pub(super) fn within(self, cases: Truth<N>) -> Self {
        Self {
            ones: self.ones & cases,
            zeros: self.zeros & cases,
        }
    }

    /// What is left to be put together with `truth` by an exclusive or.
    pub(super) fn less(self, truth: Truth<N>) -> Self {
        let turned = (self.ones | self.zeros) & truth;
        Self {
            ones: self.ones ^ turned,
            zeros: self.zeros ^ turned,
        }
    }

    #[inline]
    pub(super) fn is_met_by(self, truth: Truth<N>) -> bool {
        ((self.ones & !truth) | (self.zeros & truth)).is_empty()
    }

    pub(super) fn wire_among(self, wires: &[Truth<N>]) -> Option<usize> {
        wires.iter().position(|&truth| self.is_met_by(truth))
    }

    /// The two-input gates that do it.
    pub(super) fn pairs_among(self, wires: &[Truth<N>]) -> Vec<Gate<usize>> {
        let clear_of = |cases: Truth<N>, inverted: bool| {
            let is_clear = |&wire: &usize| {
                (cases & if inverted { !wires[wire] } else { wires[wire] }).is_empty()
            };
            Vec::from_iter((0..wires.len()).filter(is_clear))
        };
        let (covering, avoiding, inside) = (
            clear_of(self.ones, true),
            clear_of(self.ones, false),
            clear_of(self.zeros, false),
        );
        let mut gates = Vec::new();
        let mut try_gate = |gate: Gate<usize>| {
            gates.extend(
                self.is_met_by(Truth::of_gate(gate.map(|wire| wires[wire])))
                    .then_some(gate),
            );
        };
        for (table, firsts, seconds) in [
            (AND, &covering, &covering),
            (AND_NOT, &covering, &avoiding),
            (OR, &inside, &inside),
        ] {
            for &a in firsts {
                seconds
                    .iter()
                    .filter(|&&b| table == AND_NOT || b < a)
                    .for_each(|&b| try_gate(Gate::of_two(table, a, b)));
            }
        }
        let digests = Vec::from_iter(
            wires
                .iter()
                .map(|&truth| (truth & (self.ones | self.zeros)).digest()),
        );
        for (a, digest) in digests.iter().enumerate() {
            let wanted = digest ^ self.ones.digest();
            (0..a)
                .filter(|&b| digests[b] == wanted)
                .for_each(|b| try_gate(Gate::of_two(XOR, a, b)));
        }
        gates
    }

    /// The three-input gates on `chosen` wires that do it. Rows of a table that are left open come from `spare`.
    pub(super) fn triples_among(
        self,
        wires: &[Truth<N>],
        chosen: &[usize],
        spare: u8,
    ) -> Vec<Gate<usize>> {
        let halves =
            |goal: Self, wire: usize| [goal.within(!wires[wire]), goal.within(wires[wire])];
        let is_settled = |goal: &Self| goal.ones.is_empty() || goal.zeros.is_empty();
        let mut gates = Vec::new();
        for (first, &a) in chosen.iter().enumerate() {
            for (second, &b) in chosen[..first].iter().enumerate() {
                let quarters = halves(self, a).map(|half| halves(half, b));
                let quarters = quarters.as_flattened();
                // Few wires part even one quarter cleanly.
                let open = quarters
                    .iter()
                    .find(|quarter| !is_settled(quarter))
                    .unwrap_or(&quarters[0]);
                for &c in chosen[..second]
                    .iter()
                    .filter(|&&c| halves(*open, c).iter().all(is_settled))
                {
                    let mut rows = quarters
                        .iter()
                        .flat_map(|&quarter| halves(quarter, c))
                        .zip(0..);
                    let table = rows.try_fold(spare, |table, (row, bit)| {
                        match (row.ones.is_empty(), row.zeros.is_empty()) {
                            (true, true) => Some(table),
                            (true, false) => Some(table & !(1 << bit)),
                            (false, true) => Some(table | 1 << bit),
                            (false, false) => None,
                        }
                    });
                    gates.extend(table.map(|table| Gate {
                        inputs: [a, b, c],
                        table,
                    }));
                }
            }
        }
        gates
    }
}
