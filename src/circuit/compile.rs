//! From a rule to its circuit: adders count the neighbours, searched gates decide, and a counter ages dying cells.

use super::logic::{self, Network, Truth};
use super::{AND, AND_NOT, Basis, Circuit, Layout, MAX_DELAY, Node, ONES, OR, Tap, XOR};
use crate::base::states::live_plane;
use crate::rule::{Condition, Counted, Rule, Table};

/// Bits to be added up, each with its weight.
type Addends = Vec<(Tap, u32)>;

/// The smallest circuit that is found with this much effort. The same arguments give the same circuit.
pub(crate) fn compile(rule: &Rule, layout: Layout, basis: Basis, effort: u64) -> Circuit {
    let draft = Draft::new(rule, layout, basis);
    match rule.condition() {
        Condition::Counted(counted) => draft.counted(*counted, effort),
        Condition::Table(table) => draft.tabled(table, effort),
    }
}

struct Draft<'a> {
    rule: &'a Rule,
    circuit: Circuit,
    /// The live cells of the block, in reading order.
    cells: Vec<Tap>,
    /// The cell itself, in each plane.
    own: Vec<Tap>,
    /// The newest column's live cells in each row, not shifted.
    rows: Vec<Tap>,
    /// Each of the rows, between its two shifts.
    shifted: Vec<[Tap; 3]>,
    layout: Layout,
}

impl<'a> Draft<'a> {
    fn new(rule: &'a Rule, layout: Layout, basis: Basis) -> Self {
        let (mut circuit, live) = (Circuit::new(basis), live_plane(rule.planes()));
        let rows = Vec::from_iter(
            (0..layout.rows(rule)).map(|row| circuit.add(Node::Load { row, plane: live })),
        );
        let shifted = Vec::from_iter(rows.iter().map(|&input| shifts(&mut circuit, input)));
        let places = rule.offsets().map(|offset| layout.place(rule, offset));
        let cells = places
            .map(|at| shifted[at.row][(at.bit + 1) as usize].delayed((1 - at.column) as usize))
            .collect();
        let row = rows.len() / 2;
        let own = (0..rule.planes())
            .map(|plane| {
                if plane == live {
                    rows[row]
                } else {
                    circuit.add(Node::Load { row, plane })
                }
                .delayed(1)
            })
            .collect();
        Self {
            rule,
            circuit,
            cells,
            own,
            rows,
            shifted,
            layout,
        }
    }

    /// Adds until no weight has more than two bits. What is left over is cheaper to decide on than to add.
    fn add(&mut self, mut addends: Addends) -> Addends {
        let mut sum = Vec::new();
        while let Some(weight) = addends.iter().map(|addend| addend.1).min() {
            let mut bits = Vec::from_iter(
                addends
                    .extract_if(.., |addend| addend.1 == weight)
                    .map(|addend| addend.0),
            );
            while let [a, b, c, ..] = bits[..] {
                let [ones, twos] = self.circuit.full_adder([a, b, c]);
                bits.drain(..3);
                bits.push(ones);
                addends.push((twos, 2 * weight));
            }
            sum.extend(bits.into_iter().map(|bit| (bit, weight)));
        }
        sum
    }

    /// The live cells of the whole block, added one axis at a time so that neighbours share the work. It
    /// gives the sums of the three columns too.
    fn add_block(&mut self) -> [Addends; 2] {
        let mut column = self.add(self.rows.iter().map(|&row| (row, 1)).collect());
        if self.layout == Layout::Narrow {
            let across = column.iter().flat_map(|&(bit, weight)| {
                let known = self
                    .shifted
                    .iter()
                    .copied()
                    .find(|shifted| shifted[1] == bit);
                known
                    .unwrap_or_else(|| shifts(&mut self.circuit, bit))
                    .map(|bit| (bit, weight))
            });
            let across = across.collect();
            column = self.add(across);
        }
        let delayed = |delay| {
            column
                .iter()
                .map(move |&(bit, weight)| (bit.delayed(delay), weight))
        };
        let columns = Vec::from_iter((0..=MAX_DELAY).rev().flat_map(delayed));
        [self.add(columns.clone()), columns]
    }

    fn counted(mut self, counted: Counted, effort: u64) -> Circuit {
        let (mask, cell) = (
            counted.neighbourhood.mask(),
            self.cells[self.cells.len() / 2],
        );
        let is_whole_block = mask.count_ones() as usize + 1 == self.cells.len();
        let sum = if is_whole_block {
            let [sum, _] = self.add_block();
            sum
        } else {
            let neighbours = self
                .cells
                .iter()
                .zip(0..)
                .filter(|(_, bit)| mask >> bit & 1 == 1);
            self.add(neighbours.map(|(&cell, _)| (cell, 1)).collect())
        };
        // In case `n`, the cell is bit 0 of `n`, and the sum's bits follow.
        let neighbours = |case: u32| {
            let total: u32 = sum
                .iter()
                .zip(1..)
                .map(|(&(_, weight), bit)| weight * (case >> bit & 1))
                .sum();
            let count = total.checked_sub(case & u32::from(is_whole_block));
            count.filter(|&count| count <= mask.count_ones() && case >> sum.len() < 2)
        };
        let outcome = |case| neighbours(case).map(|count| counted.holds(case & 1 == 1, count));
        let taps = Vec::from_iter([cell].into_iter().chain(sum.iter().map(|addend| addend.0)));
        let inputs = Vec::from_iter((0..taps.len()).map(Truth::<2>::of_bit));
        self.decide(&taps, &inputs, outcome, effort)
    }

    /// The search may use sums, and the two ends of a column, as well as the cells: many such rules are a count with a few exceptions.
    fn tabled(mut self, table: &Table, effort: u64) -> Circuit {
        let [sum, columns] = self.add_block();
        let mut taps = Vec::from_iter(
            self.cells
                .iter()
                .copied()
                .chain(columns.iter().chain(&sum).map(|addend| addend.0)),
        );
        if let [_, (twos, _), (more_twos, _), (fours, _)] = sum[..] {
            let carry = self.circuit.gate(AND, twos, more_twos);
            taps.extend([
                self.circuit.gate(XOR, twos, more_twos),
                self.circuit.gate(XOR, carry, fours),
            ]);
        }
        let ends =
            [if self.layout == Layout::Dealt { 2 } else { 6 }, 8].map(|cell| self.cells[cell]);
        for table in [XOR, AND] {
            let gate = self.circuit.gate(table, ends[0], ends[1]);
            taps.extend((0..=MAX_DELAY).map(|delay| gate.delayed(delay)));
        }
        let truths = Vec::from_iter(taps.iter().map(|&tap| self.truth_of(tap)));
        self.decide(&taps, &truths, |block| Some(table.holds(block)), effort)
    }

    /// A tap's value for each block.
    fn truth_of(&self, tap: Tap) -> Truth<8> {
        match (
            self.cells.iter().position(|&cell| cell == tap),
            self.circuit.nodes[tap.node],
        ) {
            (Some(bit), _) => Truth::of_bit(bit),
            (None, Node::Gate(gate)) => Truth::of_gate(
                gate.map(|input| self.truth_of(input.delayed(input.delay + tap.delay))),
            ),
            _ => unreachable!("in the plane, every load and shift is a cell of the block"),
        }
    }

    /// `inputs` has the truths of `taps`. Case 0 has them all clear.
    fn decide<const N: usize>(
        self,
        taps: &[Tap],
        inputs: &[Truth<N>],
        outcome: impl Fn(u32) -> Option<bool>,
        effort: u64,
    ) -> Circuit {
        // No two-input gate makes a one out of zeros, so birth on 0 is inverted at the end.
        let inverts = outcome(0) == Some(true);
        let [zeros, ones] =
            [inverts, !inverts].map(|value| Truth::from_fn(|case| outcome(case) == Some(value)));
        let finish = |network: &Network<N>| {
            let mut circuit = self.circuit.clone();
            let mut holds = network.add_to(&mut circuit, taps);
            if inverts {
                let ones = circuit.gate(ONES, holds, holds);
                holds = circuit.gate(XOR, holds, ones);
            }
            let next = age(&mut circuit, holds, &self.own, self.rule.states());
            circuit.finished(&next)
        };
        let networks = logic::search(
            inputs,
            logic::Goal { ones, zeros },
            self.circuit.basis,
            effort,
        );
        networks
            .map(|network| finish(&network))
            .min_by_key(Circuit::cost)
            .expect("a search finds at least one network")
    }
}

/// For each bit: the bit below it, itself, and the bit above.
fn shifts(circuit: &mut Circuit, input: Tap) -> [Tap; 3] {
    [
        circuit.add(Node::Shift { input, up: true }),
        input,
        circuit.add(Node::Shift { input, up: false }),
    ]
}

/// The planes of the next state, from the present ones and whether the condition holds.
fn age(circuit: &mut Circuit, holds: Tap, own: &[Tap], states: u16) -> Vec<Tap> {
    let &[occupied, alive, ref age @ ..] = own else {
        return vec![holds];
    };
    let dying = circuit.gate(XOR, occupied, alive);
    let lives = circuit.gate(AND_NOT, holds, dying);
    let digits_of_last = age
        .iter()
        .zip(0..)
        .filter(|(_, bit)| (states - 3) >> bit & 1 == 1);
    let is_last = digits_of_last.fold(dying, |all, (&digit, _)| circuit.gate(AND, all, digit));
    let stays = if age.is_empty() {
        alive
    } else {
        circuit.gate(XOR, occupied, is_last)
    };
    let mut next = vec![circuit.gate(OR, stays, lives), lives];
    let mut carry = circuit.gate(XOR, dying, is_last);
    for &digit in age {
        let kept = circuit.gate(AND_NOT, digit, is_last);
        next.push(if next.len() == 2 {
            circuit.gate(AND_NOT, carry, digit)
        } else {
            circuit.gate(XOR, kept, carry)
        });
        carry = circuit.gate(AND, carry, digit);
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random;

    #[test]
    fn life_like_rules_take_few_gates() {
        for (basis, most) in [(Basis::ThreeInputs, 12), (Basis::TwoInputs, 26)] {
            let rules = (0..100)
                .map(|n| Counted::life_like(random::word(1, n) as u32, random::word(2, n) as u32));
            let gates: usize = rules
                .map(|rule| compile(&rule.into(), Layout::Dealt, basis, 1000).cost())
                .sum();
            assert!(
                gates <= 100 * most,
                "{gates} gates of {basis:?} in 100 rules"
            );
        }
    }
}
