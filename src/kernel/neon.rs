//! NEON: 128 cells a vector. Every 64-bit Arm processor has it.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::intrinsics::{declare_isa, intrinsic};
use super::vector::{Isa, MAX_LANES, Vector};

declare_isa! {
    Neon, Quad(uint64x2_t), 2 lanes, detected by std::arch::is_aarch64_feature_detected, features ["neon"],
    operators [BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64],

    /// The only permutation that is chosen at run time moves bytes.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Quad {
        self.load(&[0, 1].map(|lane| 0x0706_0504_0302_0100 + 0x0808_0808_0808_0808 * sources[lane]))
    }
}

impl Vector for Quad {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(vbicq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(veorq_u64(self.0, vdupq_n_u64(!0)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(vshlq_u64(self.0, vdupq_n_s64(count.into())))
    }

    /// A negative count shifts the other way.
    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        intrinsic!(vshlq_u64(self.0, vdupq_n_s64(-i64::from(count))))
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        intrinsic!({
            let counts = vreinterpretq_s64_u64(counts.0);
            vorrq_u64(
                vshlq_u64(self.0, counts),
                vshlq_u64(self.0, vsubq_s64(counts, vdupq_n_s64(64))),
            )
        })
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(vreinterpretq_u64_u8(vqtbl1q_u8(
            vreinterpretq_u8_u64(self.0),
            vreinterpretq_u8_u64(permutation.0)
        )))
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [
            intrinsic!(vuzp1q_u64(self.0, other.0)),
            intrinsic!(vuzp2q_u64(self.0, other.0)),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        let [low, high] = bytemuck::cast(self.0);
        [low, high, 0, 0, 0, 0, 0, 0]
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        intrinsic!(vbslq_u64(self.0, ones.0, zeros.0))
    }
}
