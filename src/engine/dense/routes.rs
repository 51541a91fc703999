//! Works out where each row of each halo comes from.
//!
//! Most lanes of a halo come from other bands of the same slab. The rest come through *outboxes*,
//! so that no thread reads rows that another is stepping. A slab ends a pass by copying to its
//! outbox the rows that other slabs need. Those are rows of its first and last band only, so several
//! of them are packed into each row of the outbox, and few cache lines move between the cores.
//!
//! The routes are found once, from the world's point mapping, and do not depend on the instruction
//! set.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::base::error::Result;
use crate::kernel::MAX_LANES;
use crate::store::Words;
use crate::world::PlainBoard;

/// The rows that a slab exports, pads and all, with one array for each plane.
pub(super) type Outbox = Vec<Words>;

/// A row that a halo is filled from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// A row of the same slab's bands.
    OwnRow(usize),
    Outbox {
        slab: usize,
        row: usize,
    },
}

/// Leads to a row of a halo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route {
    /// The row that is filled, counted from the top of the bands.
    pub(super) halo_row: isize,
    pub(super) source: Source,
    /// Whether left and right change sides, as they do across the twist of a Klein bottle.
    pub(super) is_reversed: bool,
}

/// Leads from a row of a slab's bands to a row of its outbox.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Export {
    pub(super) outbox_row: usize,
    pub(super) own_row: usize,
}

/// The lanes that move from one row to another.
#[derive(Default)]
pub(super) struct MovedLanes {
    /// For each lane of the target, the lane of the source that fills it.
    pub(super) sources: [u64; MAX_LANES],
    /// All bits are set in the lanes that are filled.
    pub(super) mask: [u64; MAX_LANES],
}

impl MovedLanes {
    /// Adds the lanes of one band. Both numbers count from the first band of a slab.
    fn add_band(&mut self, plan: &Plan, from_band: usize, to_band: usize) {
        for piece in 0..plan.pieces_per_band {
            let lane = plan.lane(to_band, piece);
            self.sources[lane] = plan.lane(from_band, piece) as u64;
            self.mask[lane] = !0;
        }
    }
}

/// The routes into one slab, and out of it.
#[derive(Default)]
pub(super) struct Routes {
    pub(super) incoming: BTreeMap<Route, MovedLanes>,
    pub(super) outgoing: BTreeMap<Export, MovedLanes>,
    /// The halo rows that lie just beyond a dead edge, each with a mask of the lanes where it does.
    pub(super) dead_rows: Vec<(isize, [u64; MAX_LANES])>,
    /// The rows of the board that go into the slab's outbox, in their order there.
    exported_rows: Vec<usize>,
}

impl Routes {
    /// The routes of every slab of the board.
    pub(super) fn for_slabs(plan: &Plan, board: PlainBoard) -> Vec<Self> {
        let mut routes: Vec<Self> = (0..plan.slabs).map(|_| Self::default()).collect();
        let height = plan.band_height as isize;
        let depth = plan.halo_depth as isize;
        for band in 0..plan.first_band(plan.slabs) {
            for halo_row in (-depth..0).chain(height..height + depth) {
                add_halo_row(&mut routes, plan, board, band, halo_row);
            }
        }
        routes
    }

    /// Whether any of this slab's halo rows comes from the outbox of `slab`.
    pub(super) fn reads_from(&self, slab: usize) -> bool {
        self.incoming.keys().any(
            |route| matches!(route.source, Source::Outbox { slab: source, .. } if source == slab),
        )
    }

    /// An outbox with room for this slab's exported rows.
    pub(super) fn new_outbox(&self, plan: &Plan) -> Result<Outbox> {
        let rows = self.exported_rows.len().div_ceil(plan.bands_per_slab);
        let words = rows * plan.pitch() * plan.lanes();
        (0..plan.planes).map(|_| Words::zeroed(words)).collect()
    }

    /// Makes sure that row `y` of the board, which this slab owns, is exported. It returns the row
    /// of the outbox that has it, and the band in whose lanes it lies there.
    fn export(&mut self, plan: &Plan, y: usize) -> (usize, usize) {
        let known_index = self.exported_rows.iter().position(|&known| known == y);
        let index = known_index.unwrap_or_else(|| {
            self.exported_rows.push(y);
            self.exported_rows.len() - 1
        });
        let own_band = plan.band_of(y);
        let outbox_band = index % plan.bands_per_slab;
        let export = Export {
            outbox_row: index / plan.bands_per_slab,
            own_row: y - plan.band_top(own_band),
        };
        let lanes = self.outgoing.entry(export).or_default();
        lanes.add_band(plan, own_band % plan.bands_per_slab, outbox_band);
        (export.outbox_row, outbox_band)
    }
}

/// Records where one halo row of one band comes from. `routes` has an entry for every slab.
fn add_halo_row(
    routes: &mut [Routes],
    plan: &Plan,
    board: PlainBoard,
    band: usize,
    halo_row: isize,
) {
    let slab = band / plan.bands_per_slab;
    let band_in_slab = band % plan.bands_per_slab;
    let y = plan.band_top(band) as i64 + halo_row as i64;

    let Some(board_row) = board.row(y) else {
        // Rows further out need nothing, because no influence gets past the first dead row.
        if y == -1 || y == plan.size.height as i64 {
            let mut mask = [0; MAX_LANES];
            mask[plan.lane(band_in_slab, 0)..][..plan.pieces_per_band].fill(!0);
            routes[slab].dead_rows.push((halo_row, mask));
        }
        return;
    };

    let owning_band = plan.band_of(board_row.y);
    let owning_slab = owning_band / plan.bands_per_slab;
    let (source, source_band) = if owning_slab == slab {
        let row = board_row.y - plan.band_top(owning_band);
        (Source::OwnRow(row), owning_band % plan.bands_per_slab)
    } else {
        let (row, outbox_band) = routes[owning_slab].export(plan, board_row.y);
        let slab = owning_slab;
        (Source::Outbox { slab, row }, outbox_band)
    };
    let route = Route {
        halo_row,
        source,
        is_reversed: board_row.reversed,
    };
    let lanes = routes[slab].incoming.entry(route).or_default();
    lanes.add_band(plan, source_band, band_in_slab);
}
