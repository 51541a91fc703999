//! How a cell's state is spread over bit *planes*, each of which has one bit for every cell. All
//! stores, kernels and engines use this one encoding.
//!
//! | State              | Plane 0 | Plane 1 | Planes 2 and up              |
//! |--------------------|---------|---------|------------------------------|
//! | 0 (dead)           | 0       | 0       | 0                            |
//! | 1 (alive)          | 1       | 1       | 0                            |
//! | 2 and up (dying)   | 1       | 0       | The state minus 2, in binary |
//!
//! Plane 0 has the *occupied* cells, which are those in any state but 0. Code that only counts
//! cells or finds their bounds looks no further. Plane 1 has the live cells, which are the ones
//! that count as neighbours. With two states it would equal plane 0, so plane 0 is the only plane.

/// The most states that a rule can have, so that a state fits a byte.
pub(crate) const MAX_STATES: u16 = 256;
pub(crate) const MAX_PLANES: usize = planes_for(MAX_STATES);

/// The bits of planes 0 and 1 in a state's code.
const OCCUPIED: u64 = 0b01;
const ALIVE: u64 = 0b10;

const FIRST_DYING_STATE: u8 = 2;

/// The planes from this one up hold a dying cell's *age*, which is 0 in the first dying state.
const FIRST_AGE_PLANE: usize = 2;

/// The number of planes that a rule with this many states needs.
pub(crate) const fn planes_for(states: u16) -> usize {
    if states <= 2 {
        return 1;
    }
    let max_age = states - 1 - FIRST_DYING_STATE as u16;
    let age_bits = u16::BITS - max_age.leading_zeros();
    FIRST_AGE_PLANE + age_bits as usize
}

/// The index of the plane that has the cells in state 1, when there are this many planes.
#[inline(always)]
pub(crate) fn live_plane(planes: usize) -> usize {
    usize::from(planes > 1)
}

/// A state's code, in which bit `n` is the cell's bit in plane `n`.
#[inline]
pub(crate) fn encode(state: u8) -> u64 {
    match state {
        0 => 0,
        1 => OCCUPIED | ALIVE,
        _ => OCCUPIED | u64::from(state - FIRST_DYING_STATE) << FIRST_AGE_PLANE,
    }
}

/// The state of the cell at position `bit` of these words, which are one from each plane.
#[inline]
pub(crate) fn decode(words: &[u64], bit: usize) -> u8 {
    let mut code = 0;
    for word in words.iter().rev() {
        code = (code << 1) | ((word >> bit) & 1);
    }
    let is_dying = words.len() > 1 && code & (OCCUPIED | ALIVE) == OCCUPIED;
    if is_dying {
        (code >> FIRST_AGE_PLANE) as u8 + FIRST_DYING_STATE
    } else {
        (code & OCCUPIED) as u8
    }
}

/// Plane number `plane` of some cells, even if they came with fewer planes than that. A missing
/// plane 1 is a copy of plane 0, and any other missing plane is empty.
#[inline]
pub(crate) fn widened<T: Copy + Default>(planes: &[T], plane: usize) -> T {
    match planes.get(plane) {
        Some(&present) => present,
        None if plane == 1 => planes[0],
        None => T::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_state_fits_its_planes() {
        const BIT: usize = 7;
        for states in 2..=MAX_STATES {
            for state in 0..=(states - 1) as u8 {
                let words: Vec<u64> = (0..planes_for(states))
                    .map(|plane| ((encode(state) >> plane) & 1) << BIT)
                    .collect();
                assert_eq!(decode(&words, BIT), state, "of {states} states");
            }
        }
    }
}
