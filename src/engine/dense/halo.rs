//! Fills the rows above and below each band, along the routes that [`super::routes`] has found.
//!
//! A halo is stepped like any other row. Beyond a mirror or the twist of a Klein bottle, that gives
//! the right cells only if the rule is symmetric. Under any other rule, a halo is one row deep and
//! a pass is one generation.

use std::cell::Cell;

use super::plan::Plan;
use super::routes::{Outbox, Route, Routes};
use super::row_ends::RowEnds;
use super::slab::Slab;
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::store::bits;

/// One slab's [`Routes`], with their masks and permutations loaded into vectors.
pub(super) struct Halo<I: Isa> {
    isa: I,
    plan: Plan,
    copies: Vec<RowCopy<I::Vector>>,
    dead_rows: Vec<DeadRow<I>>,
    exported_rows: Vec<usize>,
}

/// Copies some lanes of a row in an outbox to a row of the halo.
#[derive(Clone, Copy)]
struct RowCopy<V> {
    route: Route,
    permutation: V,
    /// All bits are set in the lanes that are filled.
    mask: V,
}

/// A row just beyond a dead edge of the board. It is cleared in every generation, so that nothing
/// in the rows beyond it can reach the board.
pub(super) struct DeadRow<I: Isa> {
    pub(super) row: isize,
    /// All bits are set in the lanes whose band has the edge at this row.
    mask: I::Vector,
}

impl<I: Isa> DeadRow<I> {
    /// Clears the dead lanes of `vectors`, the slot that holds this row.
    #[inline(always)]
    pub(super) fn clear(&self, vectors: &[Cell<I::Vector>]) {
        for vector in vectors {
            vector.set(vector.get().and_not(self.mask));
        }
    }
}

impl<I: Isa> Halo<I> {
    pub(super) fn new(isa: I, plan: Plan, routes: &Routes) -> Self {
        let copies = routes.incoming.iter().map(|(&route, lanes)| RowCopy {
            route,
            permutation: isa.permutation(&lanes.sources),
            mask: isa.load(&lanes.mask),
        });
        let dead_rows = routes.dead_rows.iter().map(|(row, mask)| DeadRow {
            row: *row,
            mask: isa.load(mask),
        });
        Self {
            isa,
            plan,
            copies: copies.collect(),
            dead_rows: dead_rows.collect(),
            exported_rows: routes.exported_rows.clone(),
        }
    }

    pub(super) fn dead_rows(&self) -> &[DeadRow<I>] {
        &self.dead_rows
    }

    /// Copies the rows that halos are made from to the slab's outbox.
    #[inline(always)]
    pub(super) fn export(&self, slab: &mut Slab, outbox: &mut Outbox) {
        for (plane, words) in outbox.iter_mut().enumerate() {
            let ring = slab.ring(self.isa, plane);
            let vectors = self.isa.vectors_mut(words);
            let outbox_rows = vectors.chunks_exact_mut(self.plan.pitch());
            for (outbox_row, &y) in outbox_rows.zip(&self.exported_rows) {
                for (copy, vector) in outbox_row.iter_mut().zip(ring.row(y as isize)) {
                    *copy = vector.get();
                }
            }
        }
    }

    /// Fills the `depth` rows above and below each band, in one plane.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        slab: &mut Slab,
        plane: usize,
        depth: usize,
        outboxes: &[Outbox],
        row_ends: &RowEnds<I>,
    ) {
        let ring = slab.ring(self.isa, plane);
        let pitch = self.plan.pitch();
        let needed_rows = -(depth as isize)..(self.plan.band_height + depth) as isize;
        for &copy in &self.copies {
            let route = copy.route;
            if !needed_rows.contains(&route.halo_row) {
                continue;
            }
            let outbox = self.isa.vectors(&outboxes[route.source_slab][plane]);
            let source = &outbox[route.outbox_row * pitch..][..pitch];
            let target = ring.row(route.halo_row);
            if route.is_reversed {
                self.copy_reversed(&copy, source, target);
                row_ends.fill(target);
            } else {
                for (to, from) in target.iter().zip(source) {
                    to.set(copy.mask.select(from.permute(copy.permutation), to.get()));
                }
            }
        }
        for dead_row in &self.dead_rows {
            dead_row.clear(ring.row(dead_row.row));
        }
    }

    /// Copies a row from right to left, leaving the target's pads alone.
    ///
    /// The columns of one vector are `span` apart, and so are their mirror images. Each vector of
    /// the target is therefore one vector of the source with its columns in reverse order.
    #[inline(always)]
    fn copy_reversed(
        &self,
        copy: &RowCopy<I::Vector>,
        source: &[I::Vector],
        target: &[Cell<I::Vector>],
    ) {
        let span = self.plan.span;
        let pieces = self.plan.pieces_per_band;
        let last_column = self.plan.size.width - 1;
        let mut from = self.plan.position_of_column(last_column).vector;
        for to in &target[1..=span] {
            let lanes = source[from].permute(copy.permutation).lanes();
            let columns = self.plan.columns_in(from);
            let mut reversed = [0; MAX_LANES];
            let reversed_bands = reversed[..I::LANES].chunks_exact_mut(pieces);
            for (reversed_band, band) in reversed_bands.zip(lanes.chunks_exact(pieces)) {
                for (piece, word) in reversed_band.iter_mut().enumerate() {
                    let first_bit = columns as i64 - 64 * (piece as i64 + 1);
                    *word = bits::window(band, first_bit).reverse_bits();
                }
            }
            to.set(copy.mask.select(self.isa.load(&reversed), to.get()));
            from = if from == 1 { span } else { from - 1 };
        }
    }
}
