//! Truth tables, stored as bit sets.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

/// The first six variables change within a word of 64 cases. These are their values in any word.
const VARIABLES_WITHIN_WORD: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// The value of a wire in each of `64 * WORDS` cases. It also serves as the set of the cases in
/// which that wire is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::circuit) struct TruthTable<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> TruthTable<WORDS> {
    pub(in crate::circuit) fn from_fn(value_in_case: impl Fn(u32) -> bool) -> Self {
        let mut words = [0; WORDS];
        for case in 0..64 * WORDS {
            words[case / 64] |= u64::from(value_in_case(case as u32)) << (case % 64);
        }
        Self(words)
    }

    /// The table of one variable. Its value in a case is bit `variable` of the case's number.
    pub(in crate::circuit) fn of_variable(variable: usize) -> Self {
        match variable.checked_sub(VARIABLES_WITHIN_WORD.len()) {
            None => Self([VARIABLES_WITHIN_WORD[variable]; WORDS]),
            Some(bit) => Self(std::array::from_fn(|word| repeated((word >> bit) & 1 == 1))),
        }
    }

    /// The output of a gate whose inputs have these tables.
    #[inline]
    pub(in crate::circuit) fn of_gate(gate: Gate<Self>) -> Self {
        let [a, b, c] = gate.inputs;
        match gate.table {
            AND => a & b,
            OR => a | b,
            XOR => a ^ b,
            AND_NOT => a & !b,
            table => {
                // Each input halves the rows of the gate's table that can apply.
                let row = |row: u8| Self::constant((table >> row) & 1 == 1);
                let two_rows = |first: u8| c.select(row(first + 1), row(first));
                let four_rows = |first: u8| b.select(two_rows(first + 2), two_rows(first));
                a.select(four_rows(4), four_rows(0))
            }
        }
    }

    #[inline]
    fn constant(value: bool) -> Self {
        Self([repeated(value); WORDS])
    }

    /// The value of `if_set` in the cases where `self` is 1, and that of `if_clear` elsewhere.
    #[inline]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_clear ^ (self & (if_clear ^ if_set))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        // Without an early exit, the loop compiles to a few vector instructions.
        let mut union = 0;
        for word in self.0 {
            union |= word;
        }
        union == 0
    }

    /// The number of cases in which the wire is 1.
    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A hash for which the hash of `a ^ b` is the exclusive or of the hashes of `a` and `b`.
    #[inline]
    pub(super) fn linear_hash(self) -> u64 {
        let mut hash = 0u64;
        for word in self.0 {
            // The rotation keeps equal words from cancelling each other.
            hash = hash.rotate_left(11) ^ word;
        }
        hash
    }
}

/// A word in which every bit has this value.
#[inline]
fn repeated(bit: bool) -> u64 {
    u64::from(bit).wrapping_neg()
}

macro_rules! impl_operator {
    ($operator:ident, $method:ident) => {
        impl<const WORDS: usize> $operator for TruthTable<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..WORDS {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
    };
}

impl_operator!(BitAnd, bitand);
impl_operator!(BitOr, bitor);
impl_operator!(BitXor, bitxor);

impl<const WORDS: usize> Not for TruthTable<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}
