//! AVX2, which has 256 cells in a vector and gates of two inputs.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::intrinsics::{declare_isa, intrinsic, isa_methods};
use super::vector::{Isa, MAX_LANES, Vector, X86Extension};

declare_isa! {
    token: Avx2,
    vector: Ymm(__m256i),
    detect: is_x86_feature_detected,
    features: ["avx2", "popcnt", "bmi1", "bmi2"],
    and: _mm256_and_si256,
    or: _mm256_or_si256,
    xor: _mm256_xor_si256,
}

// SAFETY: Both types come from `declare_isa`, and this file adds no way to make either without a
// token. The detected features include AVX2. `Ymm` is a transparent wrapper of a 256-bit register,
// for which every bit pattern is valid.
unsafe impl Isa for Avx2 {
    type Vector = Ymm;
    const LANES: usize = 4;
    const X86_EXTENSION: Option<X86Extension> = Some(X86Extension::Avx2);

    isa_methods!(Ymm(__m256i));

    /// AVX2 can permute by a run-time index only in 32-bit halves, so each lane names two of those.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Ymm {
        self.load(&[0, 1, 2, 3].map(|lane| {
            let low_half = 2 * sources[lane];
            let high_half = low_half + 1;
            low_half | (high_half << 32)
        }))
    }
}

impl Vector for Ymm {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(self, _mm256_andnot_si256(other.0, self.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(self, _mm256_xor_si256(self.0, _mm256_set1_epi64x(-1)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(
            self,
            _mm256_sllv_epi64(self.0, _mm256_set1_epi64x(count.into()))
        )
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        intrinsic!(
            self,
            _mm256_srlv_epi64(self.0, _mm256_set1_epi64x(count.into()))
        )
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        // AVX2 has no rotation, so two shifts make one.
        intrinsic!(self, {
            let opposite_counts = _mm256_sub_epi64(_mm256_set1_epi64x(64), counts.0);
            let high = _mm256_sllv_epi64(self.0, counts.0);
            let low = _mm256_srlv_epi64(self.0, opposite_counts);
            _mm256_or_si256(high, low)
        })
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(self, _mm256_permutevar8x32_epi32(self.0, permutation.0))
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        // Unpacking alternates between the two vectors, so the middle two lanes must then swap.
        const SWAP_MIDDLE: i32 = 0b11_01_10_00;
        let even = intrinsic!(self, _mm256_unpacklo_epi64(self.0, other.0));
        let odd = intrinsic!(self, _mm256_unpackhi_epi64(self.0, other.0));
        [
            intrinsic!(self, _mm256_permute4x64_epi64::<SWAP_MIDDLE>(even.0)),
            intrinsic!(self, _mm256_permute4x64_epi64::<SWAP_MIDDLE>(odd.0)),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        bytemuck::cast([self.0, bytemuck::Zeroable::zeroed()])
    }
}
