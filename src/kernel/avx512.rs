//! AVX-512, which has 512 cells in a vector and any gate of three inputs as one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::intrinsics::{declare_isa, intrinsic, isa_methods};
use super::vector::{Isa, MAX_LANES, Vector, X86Extension};

declare_isa! {
    token: Avx512,
    vector: Zmm(__m512i),
    detect: is_x86_feature_detected,
    features: ["avx512f", "avx512bw", "avx512vl", "popcnt", "bmi1", "bmi2"],
    and: _mm512_and_si512,
    or: _mm512_or_si512,
    xor: _mm512_xor_si512,
}

// SAFETY: Both types come from `declare_isa`, and this file adds no way to make either without a
// token. The detected features include AVX-512F. `Zmm` is a transparent wrapper of a 512-bit
// register, for which every bit pattern is valid.
unsafe impl Isa for Avx512 {
    type Vector = Zmm;
    const LANES: usize = 8;
    const X86_EXTENSION: Option<X86Extension> = Some(X86Extension::Avx512);

    isa_methods!(Zmm(__m512i));
}

impl Vector for Zmm {
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(self, _mm512_andnot_si512(other.0, self.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(self, _mm512_xor_si512(self.0, _mm512_set1_epi64(-1)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(
            self,
            _mm512_sllv_epi64(self.0, _mm512_set1_epi64(count.into()))
        )
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        intrinsic!(
            self,
            _mm512_srlv_epi64(self.0, _mm512_set1_epi64(count.into()))
        )
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        intrinsic!(self, _mm512_rolv_epi64(self.0, counts.0))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(self, _mm512_permutexvar_epi64(permutation.0, self.0))
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        // The indices from 8 up are the lanes of `other`.
        let even = intrinsic!(self, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14));
        let odd = intrinsic!(self, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15));
        [
            intrinsic!(self, _mm512_permutex2var_epi64(self.0, even.0, other.0)),
            intrinsic!(self, _mm512_permutex2var_epi64(self.0, odd.0, other.0)),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        intrinsic!(a, _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
    }
}
