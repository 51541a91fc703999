//! SplitMix64 (Steele, Lea and Flood). Soups must repeat in every release, which no generator crate promises.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// Word number `index` of the stream that `key` starts. Any word can be had without those before it.
#[inline]
pub(crate) fn word(key: u64, index: u64) -> u64 {
    let mut z = key.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_GAMMA));
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}
