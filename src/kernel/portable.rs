//! Plain Rust on pairs of words, which the compiler turns into the 128-bit vectors that every 64-bit target has.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable};

use super::vector::{Isa, MOST_LANES, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Pair([u64; 2]);

impl Isa for Portable {
    type Vector = Pair;
    const LANES: usize = 2;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> Pair {
        Pair([words[0], words[1]])
    }

    #[inline(always)]
    fn vectors(self, words: &[u64]) -> &[Pair] {
        bytemuck::cast_slice(words)
    }

    #[inline(always)]
    fn vectors_mut(self, words: &mut [u64]) -> &mut [Pair] {
        bytemuck::cast_slice_mut(words)
    }
}

impl Pair {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self([combine(self.0[0], other.0[0]), combine(self.0[1], other.0[1])])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Pair {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )+};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Vector for Pair {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        self.zip(self, |a, _| !a)
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        self.zip(self, |a, _| a.unbounded_shl(count))
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        self.zip(self, |a, _| a.unbounded_shr(count))
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        self.zip(counts, |a, count| a.rotate_left(count as u32))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        self.zip(permutation, |_, source| if source == 0 { self.0[0] } else { self.0[1] })
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [Self([self.0[0], other.0[0]]), Self([self.0[1], other.0[1]])]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MOST_LANES] {
        [self.0[0], self.0[1], 0, 0, 0, 0, 0, 0]
    }
}
