//! Plain Rust on pairs of words, which the compiler turns into the 128-bit vectors that every 64-bit target has.
//!
//! Tests also run it with eight words, so that what AVX-512 does is checked on any processor.

use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable};

use super::vector::{Isa, MAX_LANES, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable<const N: usize>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Lanes<const N: usize>([u64; N]);

impl<const N: usize> Isa for Portable<N> {
    type Vector = Lanes<N>;
    const LANES: usize = N;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> Lanes<N> {
        Lanes(std::array::from_fn(|lane| words[lane]))
    }

    #[inline(always)]
    fn vectors(self, words: &[u64]) -> &[Lanes<N>] {
        bytemuck::cast_slice(words)
    }

    #[inline(always)]
    fn vectors_mut(self, words: &mut [u64]) -> &mut [Lanes<N>] {
        bytemuck::cast_slice_mut(words)
    }
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..N {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<const N: usize> $operator for Lanes<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )+};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Vector for Lanes<N> {
    const HAS_TERNARY: bool = N == MAX_LANES;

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
        self.zip(permutation, |_, source| self.0[source as usize % N])
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [0, 1].map(|odd| {
            Self(std::array::from_fn(|lane| {
                [self, other][2 * lane / N].0[(2 * lane + odd) % N]
            }))
        })
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        std::array::from_fn(|lane| if lane < N { self.0[lane] } else { 0 })
    }
}
