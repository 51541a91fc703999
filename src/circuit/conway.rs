//! Conway's rule, in fewer gates than the general search finds.
//!
//! A cell lives on if its 3x3 block holds 3 live cells, or 4 with the cell itself among them. Two
//! adjacent cells share two of their three columns, so what those add up to is worked out once for
//! the pair. Both circuits were found by simulated annealing. Their wires stand for no simple
//! quantity, so they are named by their order.

use super::{AND, AND_NOT, Basis, Circuit, Gate, MAJORITY, Node, OR, Tap, XOR, XOR_3};

/// The tables of the three-input gates that a pair of cells shares.
pub(crate) const SHARED: [u8; 3] = [0x4D, 0x17, 0x7E];

/// The tables of the three-input gates that finish each cell.
pub(crate) const OWN: [u8; 3] = [0x8B, 0x6D, 0x32];

/// The number of live cells in a column of three.
#[derive(Clone, Copy)]
struct Sum {
    ones: Tap,
    twos: Tap,
}

/// The circuits for the left and the right cell of a pair, in the dealt layout.
///
/// They compute the shared gates from the same columns, so whoever runs both needs those gates
/// only once. A cell then costs 7.5 gates of three inputs, or 17 of two.
pub(crate) fn pair(basis: Basis) -> [Circuit; 2] {
    [one_of_pair(basis, [1, 0, 2]), one_of_pair(basis, [2, 1, 0])]
}

/// `delays` says how many columns ago the pair's left column, its right column and the cell's
/// third column went by.
fn one_of_pair(basis: Basis, delays: [usize; 3]) -> Circuit {
    let mut circuit = Circuit::new(basis);
    let rows = [0, 1, 2].map(|row| circuit.add(Node::Load { row, plane: 0 }));
    let [ones, twos] = match basis {
        Basis::TwoInputs => circuit.full_adder(rows),
        Basis::ThreeInputs => {
            [XOR_3, MAJORITY].map(|table| gate_of_three(&mut circuit, table, rows))
        }
    };
    let sums = delays.map(|delay| Sum {
        ones: ones.delayed(delay),
        twos: twos.delayed(delay),
    });
    let cell = rows[1].delayed(1);
    let next = match basis {
        Basis::TwoInputs => decide_with_two_inputs(&mut circuit, sums, cell),
        Basis::ThreeInputs => decide_with_three_inputs(&mut circuit, sums, cell),
    };
    circuit.finished(&[next])
}

fn gate_of_three(circuit: &mut Circuit, table: u8, inputs: [Tap; 3]) -> Tap {
    circuit.add(Node::Gate(Gate { inputs, table }))
}

fn decide_with_three_inputs(
    circuit: &mut Circuit,
    [left, right, outer]: [Sum; 3],
    cell: Tap,
) -> Tap {
    let mut gate = |table, inputs| gate_of_three(circuit, table, inputs);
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
    let pair_odd = circuit.gate(XOR, left.ones, right.ones);
    let any_one = circuit.gate(OR, left.ones, right.ones);
    let right_partial = circuit.gate(XOR, right.twos, any_one);
    let left_partial = circuit.gate(XOR, left.twos, any_one);
    let pair_half_odd = circuit.gate(XOR, left.twos, right_partial);
    let pair_from_1_to_4 = circuit.gate(OR, right_partial, left_partial);

    let odd = circuit.gate(XOR, outer.ones, pair_odd);
    let rounds_up = circuit.gate(AND, outer.ones, odd);
    let outer_half_odd = circuit.gate(XOR, outer.twos, rounds_up);
    let half_odd = circuit.gate(XOR, outer_half_odd, pair_half_odd);
    let may_live = circuit.gate(OR, cell, odd);
    let in_range = circuit.gate(AND, pair_from_1_to_4, may_live);
    let outer_half_is_2 = circuit.gate(AND, outer.twos, rounds_up);
    let lives_if_even = circuit.gate(XOR, in_range, outer_half_is_2);
    circuit.gate(AND_NOT, lives_if_even, half_odd)
}
