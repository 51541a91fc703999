//! Adding three bits, the first step of Conway's kernel.

use super::Vector;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    pub(super) ones: V,
    pub(super) twos: V,
}

impl<V: Vector> Sum<V> {
    #[inline(always)]
    pub(super) fn of(a: V, b: V, c: V) -> Self {
        if V::HAS_TERNARY {
            // The instruction overwrites its first operand. Taking the carry from the sum, and not
            // from `a`, which the sum has overwritten, saves copying a register.
            let ones = V::ternary::<0x96>(a, b, c);
            Self {
                ones,
                twos: V::ternary::<0xD4>(c, b, ones),
            }
        } else {
            let odd = a ^ c;
            Self {
                ones: odd ^ b,
                twos: (a & c) | (odd & b),
            }
        }
    }
}

/// Three cells in a line. Each column is added once and serves three neighbourhoods.
#[derive(Clone, Copy)]
pub(super) struct Column<V> {
    pub(super) middle: V,
    pub(super) sum: Sum<V>,
}

impl<V: Vector> Column<V> {
    #[inline(always)]
    pub(super) fn of([before, middle, after]: [V; 3]) -> Self {
        Self {
            middle,
            sum: Sum::of(before, middle, after),
        }
    }
}
