//! Writing a gate of three inputs with WGSL's operators, which take two.
//!
//! A GPU that has a three-input logic instruction relies on its driver to fuse the operators into
//! it again. Drivers do that best when the formula is short.

use super::code::Name;
use crate::circuit::Gate;

/// The truth tables of the inputs `a`, `b` and `c`.
const INPUTS: [(u8, &str); 3] = [(0xF0, "a"), (0xCC, "b"), (0xAA, "c")];

/// Many instruction sets invert an operand for nothing, so `~` counts for less than the other
/// operators.
const NOT_COST: u32 = 1;
const OPERATOR_COST: u32 = 3;

#[derive(Clone)]
struct Formula {
    text: String,
    cost: u32,
}

/// A formula in `a`, `b` and `c` for each of the 256 truth tables.
pub(super) struct Spellings(Vec<Formula>);

impl Spellings {
    /// Combines the best formulas so far in every way, until none gets cheaper.
    pub(super) fn new() -> Self {
        let unknown = Formula {
            text: String::new(),
            cost: u32::MAX / 4,
        };
        let mut spellings = Self(vec![unknown; 256]);
        for (table, text) in INPUTS.into_iter().chain([(0x00, "0u"), (0xFF, "~0u")]) {
            spellings.offer(table, 0, || text.into());
        }
        let mut has_improved = true;
        while has_improved {
            has_improved = false;
            let known = spellings.0.clone();
            for (x, left) in (0..=u8::MAX).zip(&known) {
                has_improved |=
                    spellings.offer(!x, left.cost + NOT_COST, || format!("~{}", left.text));
                for (y, right) in (0..x).zip(&known) {
                    let cost = left.cost + right.cost + OPERATOR_COST;
                    for (table, operator) in [(x & y, '&'), (x | y, '|'), (x ^ y, '^')] {
                        has_improved |= spellings.offer(table, cost, || {
                            format!("({} {operator} {})", left.text, right.text)
                        });
                    }
                }
            }
        }
        spellings
    }

    /// Keeps a formula if it is the cheapest so far, and says whether it was.
    fn offer(&mut self, table: u8, cost: u32, text: impl FnOnce() -> String) -> bool {
        let best = &mut self.0[usize::from(table)];
        let is_cheaper = cost < best.cost;
        if is_cheaper {
            *best = Formula { text: text(), cost };
        }
        is_cheaper
    }

    pub(super) fn expression(&self, gate: Gate<Name>) -> String {
        let mut expression = String::new();
        for symbol in self.0[usize::from(gate.table)].text.chars() {
            match "abc".find(symbol) {
                Some(input) => expression += &gate.inputs[input].to_string(),
                None => expression.push(symbol),
            }
        }
        expression
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads one operand from the front of `text`, and returns its truth table.
    fn evaluate(text: &mut impl Iterator<Item = char>) -> u8 {
        match text.next().unwrap() {
            '0' => 0,
            '~' => !evaluate(text),
            '(' => {
                let left = evaluate(text);
                let operator = text.next().unwrap();
                let right = evaluate(text);
                assert_eq!(text.next(), Some(')'));
                match operator {
                    '&' => left & right,
                    '|' => left | right,
                    _ => left ^ right,
                }
            }
            input => INPUTS["abc".find(input).unwrap()].0,
        }
    }

    #[test]
    fn every_formula_has_its_truth_table() {
        for (table, formula) in (0..=u8::MAX).zip(Spellings::new().0) {
            let mut symbols = formula
                .text
                .chars()
                .filter(|symbol| !" u".contains(*symbol));
            assert_eq!(evaluate(&mut symbols), table, "{}", formula.text);
            assert_eq!(symbols.next(), None);
        }
    }
}
