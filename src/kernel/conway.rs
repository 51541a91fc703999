//! Conway's rule, compiled in.
//!
//! These are the two circuits of [`crate::circuit::conway`], written out as Rust so that the compiler can
//! inline them into each engine's loop.

use super::Vector;
use super::sums::{Column, Sum};
use crate::circuit::XOR_3;
use crate::circuit::conway::{OWN, SHARED};

/// The next state of the middle two of four columns.
#[inline(always)]
pub(super) fn decide<V: Vector>([left, first, second, right]: [Column<V>; 4]) -> [V; 2] {
    let (a, b, cells) = (
        first.sum,
        second.sum,
        [(left.sum, first.middle), (right.sum, second.middle)],
    );
    if V::HAS_TERNARY {
        by_three_inputs(a, b, cells)
    } else {
        by_two_inputs(a, b, cells)
    }
}

/// 7.5 gates a vector: 2 for a column's sum, half of the 3 that are shared, and 4 to finish. The
/// search's wires stand for no simple quantity, so they are named by their order.
#[inline(always)]
fn by_three_inputs<V: Vector>(a: Sum<V>, b: Sum<V>, mut cells: [(Sum<V>, V); 2]) -> [V; 2] {
    let shared_1 = V::ternary::<{ SHARED[0] as i32 }>(a.twos, b.ones, b.twos);
    let shared_2 = V::ternary::<{ SHARED[1] as i32 }>(a.twos, shared_1, b.twos);
    let shared_3 = V::ternary::<{ SHARED[2] as i32 }>(a.ones, shared_1, b.ones);
    for (outer, cell) in &mut cells {
        let odd = V::ternary::<{ XOR_3 as i32 }>(outer.ones, b.ones, a.ones);
        let own_1 = V::ternary::<{ OWN[0] as i32 }>(outer.ones, shared_3, shared_1);
        let own_2 = V::ternary::<{ OWN[1] as i32 }>(shared_2, outer.twos, own_1);
        *cell = V::ternary::<{ OWN[2] as i32 }>(odd, own_2, *cell);
    }
    [cells[0].1, cells[1].1]
}

/// 17 gates a vector: 5 for a column's sum, half of the 6 that are shared, and 9 to finish. It asks
/// whether half the total, rounded up, is 2.
#[inline(always)]
fn by_two_inputs<V: Vector>(a: Sum<V>, b: Sum<V>, mut cells: [(Sum<V>, V); 2]) -> [V; 2] {
    let (pair_odd, any_one) = (a.ones ^ b.ones, a.ones | b.ones);
    let partial = b.twos ^ any_one;
    let (pair_half_odd, pair_from_1_to_4) = (a.twos ^ partial, partial | (a.twos ^ any_one));
    for (outer, cell) in &mut cells {
        let odd = outer.ones ^ pair_odd;
        let rounds_up = outer.ones & odd;
        let half_odd = outer.twos ^ rounds_up ^ pair_half_odd;
        *cell = ((pair_from_1_to_4 & (*cell | odd)) ^ (outer.twos & rounds_up)).and_not(half_odd);
    }
    [cells[0].1, cells[1].1]
}
