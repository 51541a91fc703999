//! AVX-512: 512 cells a vector, and any function of three inputs in one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::intrinsics::{declare_isa, intrinsic};
use super::vector::{Dialect, Isa, MAX_LANES, Vector};

declare_isa! {
    Avx512, Zmm(__m512i), 8 lanes, detected by std::arch::is_x86_feature_detected,
    features ["avx512f", "avx512bw", "avx512vl", "popcnt", "bmi1", "bmi2"],
    operators [BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512],

    const DIALECT: Option<Dialect> = Some(Dialect::Avx512);
}

impl Vector for Zmm {
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(_mm512_andnot_si512(other.0, self.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(_mm512_xor_si512(self.0, _mm512_set1_epi64(-1)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(count.into())))
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        intrinsic!(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(count.into())))
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        intrinsic!(_mm512_rolv_epi64(self.0, counts.0))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(_mm512_permutexvar_epi64(permutation.0, self.0))
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [
            intrinsic!(_mm512_permutex2var_epi64(
                self.0,
                _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14),
                other.0
            )),
            intrinsic!(_mm512_permutex2var_epi64(
                self.0,
                _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15),
                other.0
            )),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        intrinsic!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
    }
}
