//! NEON, which has 128 cells in a vector. Every 64-bit Arm processor has it.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::intrinsics::{declare_isa, intrinsic, isa_methods};
use super::vector::{Isa, MAX_LANES, Vector};

declare_isa! {
    token: Neon,
    vector: Quad(uint64x2_t),
    detect: is_aarch64_feature_detected,
    features: ["neon"],
    and: vandq_u64,
    or: vorrq_u64,
    xor: veorq_u64,
}

// SAFETY: Both types come from `declare_isa`, and this file adds no way to make either without a
// token. No machine code is generated for NEON.
unsafe impl Isa for Neon {
    type Vector = Quad;
    const LANES: usize = 2;

    isa_methods!(Quad(uint64x2_t));

    /// NEON can permute by a run-time index only in bytes, so each lane names eight of those.
    #[inline(always)]
    fn permutation(self, sources: &[u64]) -> Quad {
        const BYTES_OF_LANE_0: u64 = 0x0706_0504_0302_0100;
        const STEP_TO_NEXT_LANE: u64 = 0x0808_0808_0808_0808;
        self.load(&[0, 1].map(|lane| BYTES_OF_LANE_0 + STEP_TO_NEXT_LANE * sources[lane]))
    }
}

impl Vector for Quad {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(self, vbicq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn inverted(self) -> Self {
        intrinsic!(self, veorq_u64(self.0, vdupq_n_u64(!0)))
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        intrinsic!(self, vshlq_u64(self.0, vdupq_n_s64(count.into())))
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        // A negative count shifts the other way.
        intrinsic!(self, vshlq_u64(self.0, vdupq_n_s64(-i64::from(count))))
    }

    #[inline(always)]
    fn rotate_up(self, counts: Self) -> Self {
        // NEON has no rotation, so two shifts make one.
        intrinsic!(self, {
            let counts = vreinterpretq_s64_u64(counts.0);
            let high = vshlq_u64(self.0, counts);
            let low = vshlq_u64(self.0, vsubq_s64(counts, vdupq_n_s64(64)));
            vorrq_u64(high, low)
        })
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        intrinsic!(self, {
            let bytes = vreinterpretq_u8_u64(self.0);
            let indices = vreinterpretq_u8_u64(permutation.0);
            vreinterpretq_u64_u8(vqtbl1q_u8(bytes, indices))
        })
    }

    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        [
            intrinsic!(self, vuzp1q_u64(self.0, other.0)),
            intrinsic!(self, vuzp2q_u64(self.0, other.0)),
        ]
    }

    #[inline(always)]
    fn lanes(self) -> [u64; MAX_LANES] {
        let [low, high] = bytemuck::cast(self.0);
        [low, high, 0, 0, 0, 0, 0, 0]
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        intrinsic!(self, vbslq_u64(self.0, if_set.0, if_clear.0))
    }
}
