//! Trying a stepper against the rule's one-cell definition.

use std::cell::Cell;

use super::{Isa, MAX_LANES, Stepper, Strip, Vector};
use crate::base::{random, states};
use crate::circuit::Layout;
use crate::rule::Rule;

/// With two states, enough random cells to hold each of the 512 blocks about ten times over.
const COLUMNS: usize = 23;

pub(super) fn follows<I: Isa>(
    isa: I,
    stepper: &impl Stepper<I>,
    rule: &Rule,
    layout: Layout,
) -> bool {
    let rows = Vec::from_iter((0..layout.rows(rule)).map(|row| row * COLUMNS));
    let (plane_size, bits) = (rows.len() * COLUMNS, 64 * I::LANES);
    let before = Vec::from_iter((0..plane_size * bits).map(|cell| {
        // Each lane has its own density, for the rules that count to 26.
        let (chance, live_eighths) = (
            random::word(0, cell as u64),
            [4, 3, 5, 2, 6, 1, 7, 4][cell / 64 % I::LANES],
        );
        let other = ((chance >> 8) % u64::from(rule.states())) as u8;
        if chance % 8 < live_eighths {
            1
        } else if other == 1 || chance & 8 == 0 {
            0
        } else {
            other
        }
    }));
    let vectors = Vec::from_iter((0..rule.planes()).flat_map(|plane| {
        before.chunks(bits).map(move |cells| {
            let mut words = [0; MAX_LANES];
            (0..bits).for_each(|bit| {
                words[bit / 64] |= (states::encode(cells[bit]) >> plane & 1) << (bit % 64)
            });
            Cell::new(isa.load(&words))
        })
    }));
    stepper.step(Strip {
        vectors: &vectors,
        rows: &rows,
        length: COLUMNS,
        plane_size,
    });

    let places = rule.offsets().map(|offset| layout.place(rule, offset));
    let steps = Vec::from_iter(
        places.map(|at| ((at.row * COLUMNS) as i64 + at.column) * bits as i64 + at.bit),
    );
    (1..COLUMNS - 1)
        .flat_map(|column| (0..I::LANES).map(move |lane| (column, lane)))
        .all(|(column, lane)| {
            let after = Vec::from_iter(
                vectors[column..]
                    .iter()
                    .step_by(plane_size)
                    .map(|vector| vector.get().lanes()[lane]),
            );
            (1..63).all(|bit| {
                let state =
                    |step: i64| before[((column * bits + 64 * lane + bit) as i64 + step) as usize];
                let block = steps
                    .iter()
                    .rev()
                    .fold(0, |block, &step| block << 1 | u32::from(state(step) == 1));
                let code = states::encode(rule.next(state(steps[steps.len() / 2]), block));
                after
                    .iter()
                    .zip(0..)
                    .all(|(word, plane)| word >> bit & 1 == code >> plane & 1)
            })
        })
}
