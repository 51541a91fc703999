//! Giving the cells at each lane's left and right end their outer neighbours.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::plan::{Place, Plan};
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::world::PlainBoard;

/// Copies one bit of some lanes from one vector of a row to another.
struct Stitch<V> {
    from: usize,
    to: usize,
    permutation: V,
    rotation: V,
    /// The bits of `to` that are replaced.
    mask: V,
}

pub(super) struct Seams<I: Isa> {
    pitch: usize,
    stitches: Vec<Stitch<I::Vector>>,
    /// A vector of the row and its bits that stand for the dead column right of the board.
    dead: Option<(usize, I::Vector)>,
}

impl<I: Isa> Seams<I> {
    pub(super) fn new(isa: I, plan: &Plan, board: PlainBoard) -> Self {
        let (width, piece_width) = (plan.size.width, 64 * plan.span);
        let mut grouped = BTreeMap::<_, [[u64; MAX_LANES]; 3]>::new();
        let mut dead = None;
        for left in (0..width).step_by(piece_width) {
            for (x, side) in [(left, -1), ((left + piece_width).min(width) - 1, 1)] {
                // The kernel looks for a cell's neighbour in the same bit of the vector beside it.
                let end = plan.place(x);
                let to = Place {
                    vector: end.vector.wrapping_add_signed(side),
                    ..end
                };
                let lanes = (0..plan.down).map(|band| band * plan.across + to.piece);
                if let Some(from) = board.column(x as i64 + side as i64).map(|x| plan.place(x)) {
                    let [sources, rotation, mask] =
                        grouped.entry((from.vector, to.vector)).or_default();
                    for lane in lanes {
                        sources[lane] = (lane - to.piece + from.piece) as u64;
                        rotation[lane] = ((to.bit + 64 - from.bit) % 64) as u64;
                        mask[lane] = 1 << to.bit;
                    }
                } else if side > 0 {
                    // On the left, the shift that makes the pad already brings in a dead cell.
                    let mut mask = [0; MAX_LANES];
                    lanes.for_each(|lane| mask[lane] = 1 << to.bit);
                    dead = Some((to.vector, isa.load(&mask)));
                }
            }
        }
        let stitch = |((from, to), [sources, rotation, mask]): (_, [[u64; MAX_LANES]; 3])| Stitch {
            from,
            to,
            permutation: isa.permutation(&sources),
            rotation: isa.load(&rotation),
            mask: isa.load(&mask),
        };
        Self {
            pitch: plan.pitch(),
            stitches: grouped.into_iter().map(stitch).collect(),
            dead,
        }
    }

    /// Makes rows whose cells are right fit for the kernel.
    #[inline(always)]
    pub(super) fn mend(&self, rows: &[Cell<I::Vector>]) {
        let pitch = self.pitch;
        assert!(pitch >= 3);
        let mut rest = rows;
        while let Some(row) = rest.split_off(..pitch) {
            row[0].set(row[pitch - 2].get().shift_up(1));
            row[pitch - 1].set(row[1].get().shift_down(1));
        }
        for &Stitch {
            from,
            to,
            permutation,
            rotation,
            mask,
        } in &self.stitches
        {
            assert!(from < pitch && to < pitch);
            let mut rest = rows;
            while let Some(row) = rest.split_off(..pitch) {
                row[to].set(mask.select(
                    row[from].get().permute(permutation).rotate_up(rotation),
                    row[to].get(),
                ));
            }
        }
        if let Some((to, mask)) = self.dead {
            let mut rest = rows;
            while let Some(row) = rest.split_off(..pitch) {
                row[to].set(row[to].get().and_not(mask));
            }
        }
    }
}
