//! Gives the cells at the left and right end of each piece of a row their outer neighbours.
//!
//! The kernel looks for a cell's neighbours in the same bit of the vectors before and after it.
//! Shifting the first and last vector into the pads puts all of them there but two in each piece.
//! Those two come from the next piece or from across an edge of the board, and are copied singly.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::plan::{Plan, Position};
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::world::PlainBoard;

/// The moves that complete a row after it has been stepped.
pub(super) struct RowEnds<I: Isa> {
    pitch: usize,
    /// If a row of the board exactly fills one lane and wraps around, a pad is just a rotation of
    /// the far vector. These are the counts for the left and the right pad then.
    rotations: Option<[I::Vector; 2]>,
    copies: Vec<BitCopy<I::Vector>>,
    dead_column: Option<DeadColumn<I::Vector>>,
}

/// Copies one bit in each of some lanes from one vector of a row to another.
#[derive(Clone, Copy, Default)]
struct BitCopy<V> {
    from: usize,
    to: usize,
    /// For each lane of `to`, the lane of `from` that has its bit.
    permutation: V,
    /// For each lane, how far the bit has to be rotated upwards.
    rotation: V,
    /// The bits of `to` that are replaced.
    mask: V,
}

/// The bits that stand for the column to the right of the board, in a world where that is dead.
#[derive(Clone, Copy)]
struct DeadColumn<V> {
    vector: usize,
    mask: V,
}

impl<I: Isa> RowEnds<I> {
    pub(super) fn new(isa: I, plan: &Plan, board: PlainBoard) -> Self {
        let moves = Moves::find(plan, board);
        let copies = moves.copies.values().map(|copy| BitCopy {
            from: copy.from,
            to: copy.to,
            permutation: isa.permutation(&copy.permutation),
            rotation: isa.load(&copy.rotation),
            mask: isa.load(&copy.mask),
        });
        let dead_column = moves.dead_column.map(|column| DeadColumn {
            vector: column.vector,
            mask: isa.load(&column.mask),
        });
        let width = plan.size.width;
        let are_pads_rotations = width == 64 * plan.span
            && board.column(-1) == Some(width - 1)
            && board.column(width as i64) == Some(0);
        Self {
            pitch: plan.pitch(),
            rotations: are_pads_rotations.then(|| [isa.splat(1), isa.splat(63)]),
            copies: copies.collect(),
            dead_column,
        }
    }

    /// Fills the pads and ends of some consecutive rows, whose own cells are right.
    #[inline(always)]
    pub(super) fn fill(&self, rows: &[Cell<I::Vector>]) {
        // The assertions let the compiler drop the bounds checks from the loops. The loops use
        // `split_off` because `chunks_exact` would start with a division.
        let pitch = self.pitch;
        assert!(pitch >= 3);
        let mut rest = rows;
        if let Some([left, right]) = self.rotations {
            while let Some(row) = rest.split_off(..pitch) {
                row[0].set(row[pitch - 2].get().rotate_up(left));
                row[pitch - 1].set(row[1].get().rotate_up(right));
            }
            return;
        }
        while let Some(row) = rest.split_off(..pitch) {
            row[0].set(row[pitch - 2].get().shift_up(1));
            row[pitch - 1].set(row[1].get().shift_down(1));
        }
        for &copy in &self.copies {
            assert!(copy.from < pitch && copy.to < pitch);
            let mut rest = rows;
            while let Some(row) = rest.split_off(..pitch) {
                let source = row[copy.from].get();
                let moved = source.permute(copy.permutation).rotate_up(copy.rotation);
                row[copy.to].set(copy.mask.select(moved, row[copy.to].get()));
            }
        }
        if let Some(DeadColumn { vector, mask }) = self.dead_column {
            let mut rest = rows;
            while let Some(row) = rest.split_off(..pitch) {
                row[vector].set(row[vector].get().and_not(mask));
            }
        }
    }
}

/// The moves of [`RowEnds`] as plain words, which do not depend on the instruction set.
#[derive(Default)]
struct Moves {
    /// The key is `(from, to)`, so that all the bits between two vectors move together.
    copies: BTreeMap<(usize, usize), BitCopy<[u64; MAX_LANES]>>,
    dead_column: Option<DeadColumn<[u64; MAX_LANES]>>,
}

impl Moves {
    fn find(plan: &Plan, board: PlainBoard) -> Self {
        let width = plan.size.width;
        let piece_width = 64 * plan.span;
        let mut moves = Self::default();
        for left in (0..width).step_by(piece_width) {
            let right = (left + piece_width).min(width) - 1;
            for (x, direction) in [(left, -1), (right, 1)] {
                let mut target = plan.position_of_column(x);
                target.vector = target.vector.wrapping_add_signed(direction);
                match board.column(x as i64 + direction as i64) {
                    Some(column) => moves.add_copy(plan, plan.position_of_column(column), target),
                    None if direction > 0 => moves.set_dead_column(plan, target),
                    // The shift that makes the left pad already brings in a dead cell.
                    None => {}
                }
            }
        }
        moves
    }

    fn add_copy(&mut self, plan: &Plan, from: Position, to: Position) {
        let copy = self.copies.entry((from.vector, to.vector)).or_default();
        copy.from = from.vector;
        copy.to = to.vector;
        for band in 0..plan.bands_per_slab {
            let lane = plan.lane(band, to.piece);
            copy.permutation[lane] = plan.lane(band, from.piece) as u64;
            copy.rotation[lane] = ((to.bit + 64 - from.bit) % 64) as u64;
            copy.mask[lane] = 1 << to.bit;
        }
    }

    fn set_dead_column(&mut self, plan: &Plan, position: Position) {
        let mut mask = [0; MAX_LANES];
        for band in 0..plan.bands_per_slab {
            mask[plan.lane(band, position.piece)] = 1 << position.bit;
        }
        self.dead_column = Some(DeadColumn {
            vector: position.vector,
            mask,
        });
    }
}
