//! AVX2: 256 cells a vector, with two-input logic.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::intrinsics::{declare_isa, intrinsic};
use super::vector::{Dialect, Isa, MAX_LANES, Vector};

declare_isa! {
    Avx2, Ymm(__m256i), 4 lanes, detected by std::arch::is_x86_feature_detected, features ["avx2", "popcnt", "bmi1", "bmi2"],
    operators [BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256],

    const DIALECT: Option<Dialect> = Some(Dialect::Avx2);

    /// The only permutation that is chosen at run time moves half lanes.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Ymm {
        self.load(&[0, 1, 2, 3].map(|lane| (2 * sources[lane]) | (2 * sources[lane] + 1) << 32))
    }
}

impl Vector for Ymm {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(_mm256_andnot_si256(other.0, self.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(_mm256_xor_si256(self.0, _mm256_set1_epi64x(-1)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(count.into())))
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        intrinsic!(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(count.into())))
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        intrinsic!(_mm256_or_si256(
            _mm256_sllv_epi64(self.0, counts.0),
            _mm256_srlv_epi64(self.0, _mm256_sub_epi64(_mm256_set1_epi64x(64), counts.0)),
        ))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(_mm256_permutevar8x32_epi32(self.0, permutation.0))
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [
            intrinsic!(_mm256_permute4x64_epi64::<0xD8>(_mm256_unpacklo_epi64(
                self.0, other.0
            ))),
            intrinsic!(_mm256_permute4x64_epi64::<0xD8>(_mm256_unpackhi_epi64(
                self.0, other.0
            ))),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        bytemuck::cast([self.0, bytemuck::Zeroable::zeroed()])
    }
}
