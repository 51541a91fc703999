//! Works out where each row of each halo comes from.
//!
//! A slab ends a pass by copying the rows that any halo needs to its *outbox*, and starts the next
//! pass by filling its own halos from the outboxes. So no thread reads rows that another is
//! stepping. The routes between them are found once, from the world's point mapping, and do not
//! depend on the instruction set.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::base::error::Result;
use crate::kernel::MAX_LANES;
use crate::store::Words;
use crate::world::PlainBoard;

/// A copy of a slab's exported rows, pads and all, with one array for each plane.
pub(super) type Outbox = Vec<Words>;

/// Leads from a row in an outbox to a row of a halo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route {
    /// The row that is filled, counted from the top of the bands.
    pub(super) halo_row: isize,
    pub(super) source_slab: usize,
    /// The index of the source row in that slab's outbox.
    pub(super) outbox_row: usize,
    /// Whether left and right change sides, as they do across the twist of a Klein bottle.
    pub(super) is_reversed: bool,
}

/// The lanes that take one route.
#[derive(Default)]
pub(super) struct RouteLanes {
    /// For each lane of the halo row, the lane of the source row that fills it.
    pub(super) sources: [u64; MAX_LANES],
    /// All bits are set in the lanes that are filled.
    pub(super) mask: [u64; MAX_LANES],
}

/// The routes into one slab, and the rows that it exports.
#[derive(Default)]
pub(super) struct Routes {
    pub(super) incoming: BTreeMap<Route, RouteLanes>,
    /// The halo rows that lie just beyond a dead edge, each with a mask of the lanes where it does.
    pub(super) dead_rows: Vec<(isize, [u64; MAX_LANES])>,
    /// The rows that go into the slab's outbox, in their order there.
    pub(super) exported_rows: Vec<usize>,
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
        self.incoming.keys().any(|route| route.source_slab == slab)
    }

    /// An outbox with room for this slab's exported rows.
    pub(super) fn new_outbox(&self, plan: &Plan) -> Result<Outbox> {
        let words = self.exported_rows.len() * plan.pitch() * plan.lanes();
        (0..plan.planes).map(|_| Words::zeroed(words)).collect()
    }

    /// Makes sure that `row` is exported, and returns its index in the outbox.
    fn export(&mut self, row: usize) -> usize {
        if let Some(index) = self.exported_rows.iter().position(|&known| known == row) {
            return index;
        }
        self.exported_rows.push(row);
        self.exported_rows.len() - 1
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
    let lane_of = |band: usize, piece: usize| plan.lane(band % plan.bands_per_slab, piece);
    let y = plan.band_top(band) as i64 + halo_row as i64;

    let Some(source) = board.row(y) else {
        // Rows further out need nothing, because no influence gets past the first dead row.
        if y == -1 || y == plan.size.height as i64 {
            let mut mask = [0; MAX_LANES];
            mask[lane_of(band, 0)..][..plan.pieces_per_band].fill(!0);
            routes[slab].dead_rows.push((halo_row, mask));
        }
        return;
    };

    let source_band = plan.band_of(source.y);
    let source_slab = source_band / plan.bands_per_slab;
    let route = Route {
        halo_row,
        source_slab,
        outbox_row: routes[source_slab].export(source.y - plan.band_top(source_band)),
        is_reversed: source.reversed,
    };
    let lanes = routes[slab].incoming.entry(route).or_default();
    for piece in 0..plan.pieces_per_band {
        let lane = lane_of(band, piece);
        lanes.sources[lane] = lane_of(source_band, piece) as u64;
        lanes.mask[lane] = !0;
    }
}
