//! How a cell's state is spread over bit *planes*. Stores, kernels and engines all use this one code.
//!
//! Plane 0 has the cells in any state but 0, so whatever only counts or bounds cells looks no further.
//! With two states it is the only one. Otherwise plane 1 has the cells in state 1, which are the ones
//! that their neighbours see, and the rest hold the binary digits of a higher state less 2.

pub(crate) const MAX_STATES: u16 = 256;
pub(crate) const MAX_PLANES: usize = planes_for(MAX_STATES);

pub(crate) const fn planes_for(states: u16) -> usize {
    match states {
        ..=2 => 1,
        _ => 2 + (u16::BITS - (states - 3).leading_zeros()) as usize,
    }
}

/// The plane of the cells in state 1.
#[inline(always)]
pub(crate) fn live_plane(planes: usize) -> usize {
    usize::from(planes > 1)
}

/// A bit for each plane that a cell in this state is on.
#[inline]
pub(crate) fn encode(state: u8) -> u64 {
    match state {
        0 => 0,
        1 => 0b11,
        _ => u64::from(state - 2) << 2 | 1,
    }
}

/// The state of the cell at `bit` in these words, one from each plane.
#[inline]
pub(crate) fn decode(words: &[u64], bit: usize) -> u8 {
    match words
        .iter()
        .rev()
        .fold(0, |code, word| code << 1 | (word >> bit & 1))
    {
        code if words.len() == 1 || code & 0b11 != 1 => code as u8 & 1,
        code => (code >> 2) as u8 + 2,
    }
}

/// Plane number `plane` of the same cells, where there may be more planes than they came with.
#[inline]
pub(crate) fn widened<T: Copy + Default>(planes: &[T], plane: usize) -> T {
    planes
        .get(plane)
        .copied()
        .unwrap_or_else(|| if plane == 1 { planes[0] } else { T::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_fits_its_planes() {
        for (states, state) in
            (2..=MAX_STATES).flat_map(|states| (0..states).map(move |state| (states, state as u8)))
        {
            let words = Vec::from_iter(
                (0..planes_for(states)).map(|plane| (encode(state) >> plane & 1) << 7),
            );
            assert_eq!(decode(&words, 7), state);
        }
    }
}
