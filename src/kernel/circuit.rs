//! A rule as a value: a short list of three-input gates.

use crate::rule::Rule;

/// A circuit's inputs are the cell itself and four bits that give the number of live cells in its
/// 3x3 block, itself included, as `ONES + 2 * (TWOS + MORE_TWOS) + 4 * FOURS`.
pub(super) const INPUTS: usize = 5;
pub(super) const ONES: Wire = 0;
pub(super) const TWOS: Wire = 1;
pub(super) const MORE_TWOS: Wire = 2;
pub(super) const FOURS: Wire = 3;
pub(super) const CELL: Wire = 4;

/// No rule needs more gates than the template has.
pub(super) const MOST_GATES: usize = 7;

/// An input, or from `INPUTS` up, the output of a gate.
pub(super) type Wire = usize;

/// A wire's value in every case: in case `n`, input `i` is bit `i` of `n`.
pub(super) type Truth = u32;

const INPUT_TRUTHS: [Truth; INPUTS] = [0xAAAA_AAAA, 0xCCCC_CCCC, 0xF0F0_F0F0, 0xFF00_FF00, 0xFFFF_0000];

/// All cases but two: a live cell in an empty block, and a dead one in a full block.
pub(super) const POSSIBLE: Truth = !(1 << 16 | 1 << 15);

#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub(super) inputs: [Wire; 3],
    /// As for `Vector::ternary`.
    pub(super) table: u8,
}

impl Gate {
    /// The cases in which the inputs spell each of the table's eight rows.
    pub(super) fn rows(inputs: [Wire; 3], truths: &[Truth]) -> [Truth; 8] {
        let [a, b, c] = inputs.map(|wire| [!truths[wire], truths[wire]]);
        std::array::from_fn(|row| a[row >> 2] & b[row >> 1 & 1] & c[row & 1])
    }

    /// The same gate with `wire` as its first input, if it reads that wire.
    pub(super) fn starting_with(self, wire: Wire) -> Self {
        let turns = self.inputs.iter().position(|&input| input == wire).unwrap_or(0);
        (0..turns).fold(self, |Self { inputs: [a, b, c], table }, _| Self {
            inputs: [b, c, a],
            table: (0..8).map(|row| (table >> (row >> 1 | (row & 1) << 2) & 1) << row).sum(),
        })
    }

    pub(super) fn output(self, truths: &[Truth]) -> Truth {
        let rows = Self::rows(self.inputs, truths);
        (0..8).filter(|row| self.table >> row & 1 == 1).fold(0, |truth, row| truth | rows[row])
    }
}

/// Each gate reads three different earlier wires, and the last one gives the cell's next state.
#[derive(Clone, Debug)]
pub(super) struct Circuit {
    pub(super) gates: Vec<Gate>,
}

impl Circuit {
    /// A template that suits every rule. Once `CELL` and `ONES` are known, the rule is a function of
    /// the other three inputs, so four gates give the four answers and three more pick among them.
    pub(super) fn for_rule(rule: &Rule) -> Self {
        let answer = |alive: bool, ones: u32| {
            let next = |row: u32| {
                let block = ones + 2 * (row >> 2) + (row & 2) + 4 * (row & 1);
                block.checked_sub(alive.into()).is_some_and(|neighbours| rule.next(alive, neighbours))
            };
            Gate { inputs: [TWOS, MORE_TWOS, FOURS], table: (0..8).map(|row| u8::from(next(row)) << row).sum() }
        };
        let pick =
            |by: Wire, set: usize, clear: usize| Gate { inputs: [by, INPUTS + set, INPUTS + clear], table: 0xCA };
        let (dead, live) = ([answer(false, 0), answer(false, 1)], [answer(true, 0), answer(true, 1)]);
        Self { gates: vec![dead[0], dead[1], pick(ONES, 1, 0), live[0], live[1], pick(ONES, 4, 3), pick(CELL, 5, 2)] }
    }

    /// The truth table of every wire, and zeros after the last.
    pub(super) fn truths(&self) -> [Truth; INPUTS + MOST_GATES] {
        let mut truths = [0; INPUTS + MOST_GATES];
        truths[..INPUTS].copy_from_slice(&INPUT_TRUTHS);
        self.propagate(&mut truths, 0);
        truths
    }

    /// Works out the gates from number `first` on, and returns the circuit's output.
    pub(super) fn propagate(&self, truths: &mut [Truth], first: usize) -> Truth {
        for (index, gate) in self.gates.iter().enumerate().skip(first) {
            truths[INPUTS + index] = gate.output(truths);
        }
        truths[INPUTS + self.gates.len() - 1]
    }
}
