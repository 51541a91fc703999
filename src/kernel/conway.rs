//! Conway's rule, compiled in.
//!
//! A cell lives on if its 3x3 block holds 3 live cells, or 4 with the cell itself among them. Two
//! adjacent cells share two columns, so what those add up to is worked out once for both. The two
//! circuits were found by simulated annealing, and are tested on every neighbourhood of a pair.

use super::Vector;
use super::sums::{Column, Sum};

/// The next state of the middle two of four columns.
#[inline(always)]
pub(super) fn decide<V: Vector>([left, first, second, right]: [Column<V>; 4]) -> [V; 2] {
    let (a, b, cells) = (first.sum, second.sum, [(left.sum, first.middle), (right.sum, second.middle)]);
    if V::HAS_TERNARY { by_three_inputs(a, b, cells) } else { by_two_inputs(a, b, cells) }
}

/// 7.5 gates a vector: 2 for a column's sum, half of the 3 that are shared, and 4 to finish. The
/// search's wires stand for no simple quantity, so they are named by their order.
#[inline(always)]
fn by_three_inputs<V: Vector>(a: Sum<V>, b: Sum<V>, mut cells: [(Sum<V>, V); 2]) -> [V; 2] {
    let shared_1 = V::ternary::<0x4D>(a.twos, b.ones, b.twos);
    let shared_2 = V::ternary::<0x17>(a.twos, shared_1, b.twos);
    let shared_3 = V::ternary::<0x7E>(a.ones, shared_1, b.ones);
    for (outer, cell) in &mut cells {
        let odd = V::ternary::<0x96>(outer.ones, b.ones, a.ones);
        let own_1 = V::ternary::<0x8B>(outer.ones, shared_3, shared_1);
        let own_2 = V::ternary::<0x6D>(shared_2, outer.twos, own_1);
        *cell = V::ternary::<0x32>(odd, own_2, *cell);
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
