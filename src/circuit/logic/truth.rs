//! Truth tables.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::circuit::{AND, AND_NOT, Gate, OR, XOR};

/// A set of cases, numbered below `64 * N`: those in which a wire is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::circuit) struct Truth<const N: usize>([u64; N]);

impl<const N: usize> Truth<N> {
    pub(in crate::circuit) fn from_fn(holds: impl Fn(u32) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64)
                .map(|bit| u64::from(holds(64 * word as u32 + bit)) << bit)
                .sum()
        }))
    }

    /// The cases whose number has this bit set.
    pub(in crate::circuit) fn of_bit(bit: usize) -> Self {
        Self(std::array::from_fn(|word| match bit.checked_sub(6) {
            Some(bit) => 0u64.wrapping_sub((word >> bit & 1) as u64),
            None => !(u64::MAX / ((1 << (1 << bit)) + 1)),
        }))
    }

    #[inline]
    pub(in crate::circuit) fn of_gate(
        Gate {
            inputs: [a, b, c],
            table,
        }: Gate<Self>,
    ) -> Self {
        let answer = |row: u8| Self([0u64.wrapping_sub(u64::from(table >> row & 1)); N]);
        let pick = |by: Self, clear: Self, set: Self| clear ^ (by & (clear ^ set));
        let half = |row| {
            pick(
                b,
                pick(c, answer(row), answer(row + 1)),
                pick(c, answer(row + 2), answer(row + 3)),
            )
        };
        match table {
            AND => a & b,
            OR => a | b,
            XOR => a ^ b,
            AND_NOT => a & !b,
            _ => pick(a, half(0), half(4)),
        }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A digest that commutes with `^`.
    #[inline]
    pub(super) fn digest(self) -> u64 {
        self.0
            .iter()
            .fold(0, |digest, word| digest.rotate_left(11) ^ word)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<const N: usize> $operator for Truth<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word = word.$method(other));
                self
            }
        }
    )+};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Truth<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([!0; N])
    }
}
