//! Fills the rows above and below each band, along the routes that [`super::routes`] has found.
//!
//! A halo is stepped like any other row. Beyond a mirror or the twist of a Klein bottle, that gives
//! the right cells only if the rule is symmetric. Under any other rule, a halo is one row deep and
//! a pass is one generation.

use std::cell::Cell;

use super::plan::Plan;
use super::routes::{Export, MovedLanes, Outbox, Route, Routes, Source};
use super::row_ends::RowEnds;
use super::slab::Slab;
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::store::bits;

/// One slab's [`Routes`], with their masks and permutations loaded into vectors.
pub(super) struct Halo<I: Isa> {
    isa: I,
    plan: Plan,
    incoming: Vec<(Route, LaneMove<I::Vector>)>,
    outgoing: Vec<(Export, LaneMove<I::Vector>)>,
    dead_rows: Vec<DeadRow<I>>,
}

/// [`MovedLanes`] as vectors.
#[derive(Clone, Copy)]
struct LaneMove<V> {
    permutation: V,
    /// All bits are set in the lanes that are filled.
    mask: V,
}

impl<V: Vector> LaneMove<V> {
    fn new(isa: impl Isa<Vector = V>, lanes: &MovedLanes) -> Self {
        Self {
            permutation: isa.permutation(&lanes.sources),
            mask: isa.load(&lanes.mask),
        }
    }

    /// Moves the lanes from each vector of one row to that of another.
    #[inline(always)]
    fn apply(self, source: impl Iterator<Item = V>, target: &[Cell<V>]) {
        for (to, from) in target.iter().zip(source) {
            to.set(self.mask.select(from.permute(self.permutation), to.get()));
        }
    }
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
        let incoming = routes.incoming.iter();
        let incoming = incoming.map(|(&route, lanes)| (route, LaneMove::new(isa, lanes)));
        let outgoing = routes.outgoing.iter();
        let outgoing = outgoing.map(|(&export, lanes)| (export, LaneMove::new(isa, lanes)));
        let dead_rows = routes.dead_rows.iter().map(|(row, mask)| DeadRow {
            row: *row,
            mask: isa.load(mask),
        });
        Self {
            isa,
            plan,
            incoming: incoming.collect(),
            outgoing: outgoing.collect(),
            dead_rows: dead_rows.collect(),
        }
    }

    pub(super) fn dead_rows(&self) -> &[DeadRow<I>] {
        &self.dead_rows
    }

    /// Copies the rows that other slabs need to the slab's outbox.
    #[inline(always)]
    pub(super) fn export(&self, slab: &mut Slab, outbox: &mut Outbox) {
        for (plane, words) in outbox.iter_mut().enumerate() {
            let ring = slab.ring(self.isa, plane);
            let vectors = Cell::from_mut(self.isa.vectors_mut(words)).as_slice_of_cells();
            for &(export, lanes) in &self.outgoing {
                let source = ring.row(export.own_row as isize).iter().map(Cell::get);
                lanes.apply(source, &vectors[export.outbox_row * ring.pitch..]);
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
        for &(route, lanes) in &self.incoming {
            if !needed_rows.contains(&route.halo_row) {
                continue;
            }
            let target = ring.row(route.halo_row);
            match route.source {
                Source::OwnRow(row) => {
                    let source = ring.row(row as isize).iter().map(Cell::get);
                    self.copy_row(source, route, lanes, target);
                }
                Source::Outbox { slab, row } => {
                    let outbox = self.isa.vectors(&outboxes[slab][plane]);
                    let source = outbox[row * pitch..][..pitch].iter().copied();
                    self.copy_row(source, route, lanes, target);
                }
            }
            if route.is_reversed {
                row_ends.fill(target);
            }
        }
        for dead_row in &self.dead_rows {
            dead_row.clear(ring.row(dead_row.row));
        }
    }

    #[inline(always)]
    fn copy_row(
        &self,
        source: impl Iterator<Item = I::Vector>,
        route: Route,
        lanes: LaneMove<I::Vector>,
        target: &[Cell<I::Vector>],
    ) {
        if route.is_reversed {
            self.copy_reversed(source, lanes, target);
        } else {
            lanes.apply(source, target);
        }
    }

    /// Copies a row from right to left, leaving the target's pads alone.
    ///
    /// The columns of one vector are `span` apart, and so are their mirror images. Each vector of
    /// the target is therefore one vector of the source with its columns in reverse order.
    #[inline(always)]
    fn copy_reversed(
        &self,
        source: impl Iterator<Item = I::Vector>,
        moved: LaneMove<I::Vector>,
        target: &[Cell<I::Vector>],
    ) {
        let span = self.plan.span;
        let pieces = self.plan.pieces_per_band;
        let last_column = self.plan.size.width - 1;
        // Few bands lie at the twist, and reversing is slow, so the others are left out.
        let mask = moved.mask.lanes();
        let mut first_lanes = [0; MAX_LANES];
        let mut band_count = 0;
        for lane in (0..I::LANES).step_by(pieces) {
            first_lanes[band_count] = lane;
            band_count += usize::from(mask[lane] != 0);
        }
        let first_lanes = &first_lanes[..band_count];

        let mut to = self.plan.position_of_column(last_column).vector;
        for (from, vector) in (1..=span).zip(source.skip(1)) {
            let lanes = vector.permute(moved.permutation).lanes();
            let columns = self.plan.columns_in(from);
            let mut reversed = [0; MAX_LANES];
            for &first_lane in first_lanes {
                let band = &lanes[first_lane..][..pieces];
                for (piece, word) in reversed[first_lane..][..pieces].iter_mut().enumerate() {
                    let first_bit = columns as i64 - 64 * (piece as i64 + 1);
                    *word = bits::window(band, first_bit).reverse_bits();
                }
            }
            let reversed = self.isa.load(&reversed);
            target[to].set(moved.mask.select(reversed, target[to].get()));
            to = if to == 1 { span } else { to - 1 };
        }
    }
}
