//! The two traits that an instruction set has to implement.
//!
//! # Why their methods are safe
//!
//! Running an instruction that the processor lacks is undefined behaviour, yet engines use vectors
//! from safe code. That is sound because of a chain of three proofs:
//!
//! 1. A value of an [`Isa`] type is a *token*. Only run-time detection makes one, so holding it
//!    proves that the processor has the instruction set.
//! 2. A [`Vector`] comes only from a token or from other vectors, so holding one proves the same.
//! 3. Every method that uses the instruction set takes a token or a vector as an argument.
//!
//! The safety contract of [`Isa`] demands the first two, and `intrinsics` shows how they are kept.

use std::ops::{BitAnd, BitOr, BitXor};

/// The most 64-bit lanes in any vector.
pub(crate) const MAX_LANES: usize = 8;

/// The table of the gate `if a { b } else { c }`.
const SELECT: i32 = 0xCA;

/// An extension of x86-64 for which machine code can be generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum X86Extension {
    Avx2,
    /// The foundation of AVX-512, which is the feature `avx512f`.
    Avx512,
}

/// An instruction set architecture. A value of the type proves that the processor has it.
///
/// # Safety
///
/// - If the type or its vector type uses instructions that a processor may lack, safe code must be
///   unable to get a value of either type on such a processor. Their fields must be private, and
///   they must have no constructor that skips detection, such as `Default` or bytemuck's casts.
/// - If [`Isa::X86_EXTENSION`] names an extension, a value of the type must prove that the
///   processor has that extension. [`Isa::Vector`] must then have the size of one of its registers,
///   and every bit pattern must be a valid vector, because generated code writes vectors as raw
///   bytes.
#[allow(unsafe_code)]
pub(crate) unsafe trait Isa: Copy + Send + Sync + 'static {
    type Vector: Vector;

    /// The number of 64-bit lanes in a vector. It is a power of two, and at most [`MAX_LANES`].
    const LANES: usize;

    /// The extension for which circuits may be turned into machine code, if there is one.
    const X86_EXTENSION: Option<X86Extension> = None;

    /// Calls `work` from a function that is compiled for this instruction set.
    ///
    /// Only code that is inlined into that function is compiled so. The closure, and every function
    /// that it passes vectors to, must therefore be `#[inline(always)]` in order to be fast.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    /// The vector of the first `LANES` words.
    fn load(self, words: &[u64]) -> Self::Vector;

    /// Views words as vectors. Panics unless they are a whole number of vectors and are aligned for
    /// them, as those of a `Words` are.
    fn vectors(self, words: &[u64]) -> &[Self::Vector];

    /// The mutable form of [`Isa::vectors`].
    fn vectors_mut(self, words: &mut [u64]) -> &mut [Self::Vector];

    /// The vector with this word in every lane.
    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        self.load(&[word; MAX_LANES])
    }

    /// Transposes the first `LANES` vectors: lane `j` of vector `i` becomes lane `i` of vector `j`.
    #[inline(always)]
    fn transposed(self, mut square: [Self::Vector; MAX_LANES]) -> [Self::Vector; MAX_LANES] {
        // Write a word's position as its vector's number followed by its lane's. Each round rotates
        // those binary digits by one, so the rounds together swap the two numbers.
        for _ in 0..Self::LANES.ilog2() {
            let before = square;
            for pair in 0..Self::LANES / 2 {
                let [even, odd] = before[2 * pair].unzip(before[2 * pair + 1]);
                square[pair] = even;
                square[pair + Self::LANES / 2] = odd;
            }
        }
        square
    }

    /// The argument for [`Vector::permute`] that fills each lane `n` from lane `sources[n]`.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Self::Vector {
        self.load(sources)
    }
}

/// A vector of 64-bit lanes.
///
/// Every method takes a vector, which proves that the processor can run it. A function that makes
/// a vector out of anything else belongs in [`Isa`].
pub(crate) trait Vector:
    Copy + Send + Sync + 'static + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// Whether [`Vector::ternary`] is one instruction. That decides which circuits are fastest.
    const HAS_TERNARY: bool = false;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// `!self`.
    fn inverted(self) -> Self;

    /// Shifts each lane towards its high bit. A count of 64 gives zero.
    fn shift_up(self, count: u32) -> Self;

    /// Shifts each lane towards its low bit. A count of 64 gives zero.
    fn shift_down(self, count: u32) -> Self;

    /// Rotates each lane towards its high bit, by the same lane of `counts`. A count is below 64.
    fn rotate_up(self, counts: Self) -> Self;

    /// Rearranges the lanes by an [`Isa::permutation`].
    fn permute(self, permutation: Self) -> Self;

    /// Returns two vectors. The first has the even lanes of `self` followed by those of `other`,
    /// and the second has their odd lanes.
    fn unzip(self, other: Self) -> [Self; 2];

    /// The lanes, followed by zeros.
    fn lanes(self) -> [u64; MAX_LANES];

    /// Applies any function of three bits: the result is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let where_a_is_clear = TABLE & 0b1111;
        let changed_by_a = where_a_is_clear ^ (TABLE >> 4);
        binary(where_a_is_clear, b, c) ^ (a & binary(changed_by_a, b, c))
    }

    /// The bits of `if_set` where `self` is set, and those of `if_clear` elsewhere.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::ternary::<SELECT>(self, if_set, if_clear)
    }
}

/// Applies any function of two bits: the result is bit `2b + c` of `table`. Once this is inlined
/// the table is a constant, and the branches disappear.
#[inline(always)]
fn binary<V: Vector>(table: i32, b: V, c: V) -> V {
    // A function that gives 1 for two zeros is the inverse of one that does not.
    let is_inverted = table & 1 == 1;
    let plain_table = if is_inverted { !table & 0b1111 } else { table };
    let plain = match plain_table {
        0b0000 => b.and_not(b),
        0b0010 => c.and_not(b),
        0b0100 => b.and_not(c),
        0b0110 => b ^ c,
        0b1000 => b & c,
        0b1010 => c,
        0b1100 => b,
        _ => b | c,
    };
    if is_inverted { plain.inverted() } else { plain }
}
