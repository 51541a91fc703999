//! The SplitMix64 random number generator of Steele, Lea and Flood.
//!
//! It is written out here because a soup must have the same cells in every release, and generator
//! crates do not promise to keep their output. All the constants are the published ones.

/// The step between successive states: 2⁶⁴ divided by the golden ratio.
const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// Output number `index`, counted from 0, of the generator that is seeded with `key`.
///
/// No output depends on those before it, so threads can make the parts of a soup in any order.
#[inline]
pub(crate) fn word(key: u64, index: u64) -> u64 {
    let steps = index.wrapping_add(1);
    let mut z = key.wrapping_add(steps.wrapping_mul(GOLDEN_GAMMA));
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
