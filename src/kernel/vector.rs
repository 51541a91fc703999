//! All that an instruction set has to provide.

use std::ops::{BitAnd, BitOr, BitXor};

/// The most 64-bit lanes in any vector.
pub(crate) const MAX_LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Dialect {
    Avx2,
    Avx512,
}

/// An instruction set. Holding a value of the type proves that the processor has it, and vectors
/// come only from such a value, so their methods are safe.
pub(crate) trait Isa: Copy + Send + Sync + 'static {
    type Vector: Vector;

    /// The number of 64-bit lanes in a vector: a power of two.
    const LANES: usize;

    /// The machine code that may be generated for it. Its vectors are then plain registers.
    const DIALECT: Option<Dialect> = None;

    /// Calls `work` with the instruction set switched on. Only inlined code gains from that, so the
    /// closure and all that it calls with vectors are marked `#[inline(always)]`.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    /// The vector of the first `LANES` words.
    fn load(self, words: &[u64]) -> Self::Vector;

    /// Views words as vectors. Panics unless they are aligned, as a `Words` is, and a whole number of vectors.
    fn vectors(self, words: &[u64]) -> &[Self::Vector];

    /// As [`Isa::vectors`].
    fn vectors_mut(self, words: &mut [u64]) -> &mut [Self::Vector];

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        self.load(&[word; MAX_LANES])
    }

    /// Swaps lanes and vectors among the first `LANES` vectors.
    #[inline(always)]
    fn transposed(self, mut square: [Self::Vector; MAX_LANES]) -> [Self::Vector; MAX_LANES] {
        for _ in 0..Self::LANES.ilog2() {
            let before = square;
            for pair in 0..Self::LANES / 2 {
                [square[pair], square[pair + Self::LANES / 2]] =
                    before[2 * pair].unzip(before[2 * pair + 1]);
            }
        }
        square
    }

    /// The argument of [`Vector::permute`] that fills lane `n` from lane `sources[n]`.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Self::Vector {
        self.load(sources)
    }
}

/// Some 64-bit lanes.
pub(crate) trait Vector:
    Copy + Send + Sync + 'static + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Whether [`Vector::ternary`] is one instruction. That decides which circuits are smallest.
    const HAS_TERNARY: bool = false;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    fn inverted(self) -> Self;

    /// Shifts each lane towards its high bit. A count of 64 gives zero.
    fn shift_up(self, count: u32) -> Self;

    /// Shifts each lane towards its low bit. A count of 64 gives zero.
    fn shift_down(self, count: u32) -> Self;

    /// Rotates each lane towards its high bit by the count, below 64, in that lane of `counts`.
    fn rotate_up(self, counts: Self) -> Self;

    /// Rearranges the lanes by an [`Isa::permutation`].
    fn permute(self, permutation: Self) -> Self;

    /// The even lanes of `self` and then of `other`, and likewise the odd ones.
    fn unzip(self, other: Self) -> [Self; 2];

    /// The lanes, followed by zeros.
    fn lanes(self) -> [u64; MAX_LANES];

    /// Any function of three bits: the result is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        binary(TABLE & 15, b, c) ^ (a & binary((TABLE ^ TABLE >> 4) & 15, b, c))
    }

    /// The bits of `ones` where `self` is set, and of `zeros` elsewhere.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        Self::ternary::<0xCA>(self, ones, zeros)
    }
}

/// Any function of two bits: the result is bit `2b + c` of `table`, which is a constant once inlined.
#[inline(always)]
fn binary<V: Vector>(table: i32, b: V, c: V) -> V {
    let inverts = table & 1 == 1;
    let plain = match if inverts { !table & 15 } else { table } {
        0b0000 => b.and_not(b),
        0b0010 => c.and_not(b),
        0b0100 => b.and_not(c),
        0b0110 => b ^ c,
        0b1000 => b & c,
        0b1010 => c,
        0b1100 => b,
        _ => b | c,
    };
    if inverts { plain.inverted() } else { plain }
}
