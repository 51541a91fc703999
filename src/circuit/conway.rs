//! Conway's rule, in fewer gates than the general search finds.
//!
//! A cell lives on if its 3x3 block holds 3 live cells, or 4 with the cell itself among them. Two
//! adjacent cells share two of their three columns, so what those add up to is worked out once for
//! the pair. Both circuits were found by simulated annealing. Their wires stand for no simple
//! quantity, so they are named by their order.

use super::{AND, AND_NOT, Basis, Circuit, MAJORITY, Node, OR, Sum, Tap, XOR, XOR_3};

/// The tables of the three-input gates that a pair of cells shares.
pub(crate) const SHARED: [u8; 3] = [0x4D, 0x17, 0x7E];

/// The tables of the three-input gates that finish each cell.
pub(crate) const OWN: [u8; 3] = [0x8B, 0x6D, 0x32];

/// How many columns ago each column of a cell's block went by.
struct Delays {
    /// The column of the pair's left cell.
    left: usize,
    /// The column of the pair's right cell.
    right: usize,
    /// The column that the other cell of the pair does not see.
    outer: usize,
}

/// The circuits for the left and the right cell of a pair, in the interleaved layout.
///
/// They compute the shared gates from the same columns, so whoever runs both needs those gates
/// only once. A cell then costs 7.5 gates of three inputs, or 17 of two.
pub(crate) fn pair(basis: Basis) -> [Circuit; 2] {
    let for_left_cell = Delays {
        outer: 2,
        left: 1,
        right: 0,
    };
    let for_right_cell = Delays {
        left: 2,
        right: 1,
        outer: 0,
    };
    [for_left_cell, for_right_cell].map(|delays| one_of_pair(basis, delays))
}

fn one_of_pair(basis: Basis, delays: Delays) -> Circuit {
    let mut circuit = Circuit::new(basis);
    let rows = [0, 1, 2].map(|row| circuit.push(Node::Load { row, plane: 0 }));
    let column_sum = match basis {
        Basis::TwoInputs => circuit.full_adder(rows),
        Basis::ThreeInputs => Sum {
            ones: circuit.ternary_gate(XOR_3, rows),
            twos: circuit.ternary_gate(MAJORITY, rows),
        },
    };
    let sums = [delays.left, delays.right, delays.outer].map(|delay| Sum {
        ones: column_sum.ones.with_delay(delay),
        twos: column_sum.twos.with_delay(delay),
    });
    let cell = rows[1].with_delay(1);
    let next = match basis {
        Basis::TwoInputs => decide_with_two_inputs(&mut circuit, sums, cell),
        Basis::ThreeInputs => decide_with_three_inputs(&mut circuit, sums, cell),
    };
    circuit.finish(&[next])
}

fn decide_with_three_inputs(
    circuit: &mut Circuit,
    [left, right, outer]: [Sum; 3],
    cell: Tap,
) -> Tap {
    let mut gate = |table, inputs| circuit.ternary_gate(table, inputs);
    let shared_1 = gate(SHARED[0], [left.twos, right.ones, right.twos]);
    let shared_2 = gate(SHARED[1], [left.twos, shared_1, right.twos]);
    let shared_3 = gate(SHARED[2], [left.ones, shared_1, right.ones]);

    let odd = gate(XOR_3, [outer.ones, right.ones, left.ones]);
    let own_1 = gate(OWN[0], [outer.ones, shared_3, shared_1]);
    let own_2 = gate(OWN[1], [shared_2, outer.twos, own_1]);
    gate(OWN[2], [odd, own_2, cell])
}

/// This circuit asks whether half the block's total, rounded up, is 2.
fn decide_with_two_inputs(circuit: &mut Circuit, [left, right, outer]: [Sum; 3], cell: Tap) -> Tap {
    let pair_odd = circuit.binary_gate(XOR, left.ones, right.ones);
    let any_one = circuit.binary_gate(OR, left.ones, right.ones);
    let right_partial = circuit.binary_gate(XOR, right.twos, any_one);
    let left_partial = circuit.binary_gate(XOR, left.twos, any_one);
    let pair_half_odd = circuit.binary_gate(XOR, left.twos, right_partial);
    let pair_from_1_to_4 = circuit.binary_gate(OR, right_partial, left_partial);

    let odd = circuit.binary_gate(XOR, outer.ones, pair_odd);
    let rounds_up = circuit.binary_gate(AND, outer.ones, odd);
    let outer_half_odd = circuit.binary_gate(XOR, outer.twos, rounds_up);
    let half_odd = circuit.binary_gate(XOR, outer_half_odd, pair_half_odd);
    let may_live = circuit.binary_gate(OR, cell, odd);
    let in_range = circuit.binary_gate(AND, pair_from_1_to_4, may_live);
    let outer_half_is_2 = circuit.binary_gate(AND, outer.twos, rounds_up);
    let lives_if_even = circuit.binary_gate(XOR, in_range, outer_half_is_2);
    circuit.binary_gate(AND_NOT, lives_if_even, half_odd)
}
