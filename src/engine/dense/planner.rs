//! Chooses a board's plan: the fastest, by a simple model, that does not take too much memory.
//!
//! The numbers in this file are estimates, unless their comments say otherwise. They affect only
//! speed and memory, and `make bench GROUPS=dense` shows the effect of a change.

use super::plan::Plan;
use crate::base::geometry::Size;
use crate::platform::threads::thread_count;

/// The memory that a group of rows may fill. Larger groups spend less time on starting loops, but
/// a group should leave room for other data in a first-level cache of 32 KiB.
const GROUP_BYTES: u64 = 24 << 10;

/// A group has at least this many rows, even if they overflow the cache. The kernel reads two rows
/// more than it writes, which would be too large a share of a smaller group.
const MIN_GROUP_HEIGHT: usize = 8;

/// The memory that is assumed to stay in the second-level cache.
const L2_BYTES: u64 = 640 << 10;

/// A thread needs at least this many cells. With fewer, the wait for the other threads after each
/// pass costs more than the thread saves.
const MIN_CELLS_PER_THREAD: u64 = 1 << 19;

/// A thread needs at least this many rows. With fewer, it would mostly be stepping halos.
const MIN_ROWS_PER_THREAD: u64 = 64;

/// The most cell updates that a thread makes in one pass, which cannot be interrupted. It is about
/// a quarter of a second at the speed that docs/performance.md records.
const MAX_UPDATES_PER_PASS: u64 = 1 << 35;

/// Halos may be this deep even if a pass then exceeds [`MAX_UPDATES_PER_PASS`], because a huge
/// board would otherwise be limited by the speed of memory.
const ALWAYS_ALLOWED_DEPTH: u64 = 8;

/// The depths of halo that are tried. Deeper halos mean fewer trips to memory and fewer waits for
/// other threads, but more rows that are stepped twice. Each divides the gap at which the cycle
/// detector samples the board, so sampling does not cut a pass short.
const HALO_DEPTHS: [usize; 11] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];

/// A plan may take a quarter more than a bitmap of the board, and this much besides, so that small
/// boards are free to choose any plan.
const SPARE_BYTES: u64 = 4 << 20;

/// What a plan depends on.
pub(super) struct Planner {
    pub(super) size: Size,
    pub(super) planes: usize,
    pub(super) lanes: usize,
    /// Whether halos of more than one row give the right cells for this rule and world.
    pub(super) allows_deep_halos: bool,
}

impl Planner {
    /// The best plan with a slab for each thread that the board can keep busy.
    pub(super) fn for_threads(&self, max_threads: Option<usize>) -> Plan {
        self.for_slabs(useful_threads(self.size, max_threads))
    }

    /// The best plan with this many slabs.
    pub(super) fn for_slabs(&self, slabs: usize) -> Plan {
        let mut plans = Vec::new();
        for log_pieces in 0..=self.lanes.ilog2() {
            for halo_depth in HALO_DEPTHS {
                plans.push(self.plan(slabs, 1 << log_pieces, halo_depth));
            }
        }
        let smallest = plans.iter().copied().min_by_key(Plan::bytes);
        let smallest = smallest.expect("there is always a plan with one piece");

        let bitmap_bytes = self.size.cells() / 8;
        let max_bytes = bitmap_bytes
            .saturating_add(bitmap_bytes / 4 + SPARE_BYTES)
            .max(smallest.bytes());
        let max_depth = self.max_halo_depth(slabs);
        plans
            .into_iter()
            .filter(|plan| plan.bytes() <= max_bytes && plan.halo_depth as u64 <= max_depth)
            .min_by(|a, b| generation_cost(a).total_cmp(&generation_cost(b)))
            .unwrap_or(smallest)
    }

    /// The plan that follows from these three choices. `pieces_per_band` must divide the lanes.
    pub(super) fn plan(&self, slabs: usize, pieces_per_band: usize, halo_depth: usize) -> Plan {
        let bands_per_slab = self.lanes / pieces_per_band;
        let mut plan = Plan {
            size: self.size,
            planes: self.planes,
            pieces_per_band,
            bands_per_slab,
            slabs,
            span: self.size.width.div_ceil(64 * pieces_per_band),
            band_height: self.size.height.div_ceil(bands_per_slab * slabs),
            halo_depth,
            group_height: MIN_GROUP_HEIGHT,
        };
        let cached_rows = (GROUP_BYTES / (plan.row_bytes() * self.planes as u64)) as usize;
        // The rows above and below a group are read with it.
        plan.group_height = cached_rows.saturating_sub(2).max(MIN_GROUP_HEIGHT);
        plan
    }

    fn max_halo_depth(&self, slabs: usize) -> u64 {
        if !self.allows_deep_halos {
            return 1;
        }
        let cells_per_slab = (self.size.cells() / slabs as u64).max(1);
        // The time for a cell is taken to grow with the square of the number of planes.
        let cost_per_cell = self.planes.pow(2) as u64;
        (MAX_UPDATES_PER_PASS / cells_per_slab / cost_per_cell).max(ALWAYS_ALLOWED_DEPTH)
    }
}

/// The number of threads that a board of this size can keep busy.
pub(super) fn useful_threads(size: Size, max_threads: Option<usize>) -> usize {
    let by_cells = size.cells() / MIN_CELLS_PER_THREAD;
    let by_rows = size.height as u64 / MIN_ROWS_PER_THREAD;
    match by_cells.min(by_rows) as usize {
        // Asking the system for its cores takes time, which a small board need not spend.
        0 | 1 => 1,
        threads => threads.min(thread_count(max_threads)),
    }
}

/// Estimates the time for one generation. The unit is the time to step one vector that is in the
/// first-level cache.
pub(super) fn generation_cost(plan: &Plan) -> f64 {
    /// The extra time for each vector if a group does not fit the first-level cache.
    const L1_MISS: f64 = 0.04;
    /// The extra time for each vector if the rows that a group touches in the course of a pass do
    /// not fit the second-level cache.
    const L2_MISS: f64 = 1.0;
    /// The time to fetch a vector from main memory, once in a pass.
    const MEMORY_FETCH: f64 = 3.0;
    /// The time to fetch a vector into the first-level cache, once in a pass.
    const CACHE_FETCH: f64 = 0.3;
    /// The time for the pads and ends of a row that has one piece, and of one that has several.
    const ROW_ENDS_OF_ONE_PIECE: f64 = 3.5;
    const ROW_ENDS_OF_SEVERAL_PIECES: f64 = 4.5;
    /// The time between two passes on one thread, and on several that must wait for each other.
    const PASS_OVERHEAD_ALONE: f64 = 50.0;
    const PASS_OVERHEAD_WITH_THREADS: f64 = 3000.0;

    let depth = plan.halo_depth as f64;
    let row_bytes = plan.row_bytes() * plan.planes as u64;
    let exceeds = |rows: usize, bytes: u64| (rows as u64).saturating_mul(row_bytes) > bytes;

    let mut vector_cost = 1.0;
    if exceeds(plan.group_height + 2, GROUP_BYTES + GROUP_BYTES / 4) {
        vector_cost += L1_MISS;
    }
    if exceeds(plan.group_height + 2 * plan.halo_depth, L2_BYTES) {
        vector_cost += L2_MISS;
    }
    if exceeds(plan.band_height, L2_BYTES) {
        vector_cost += MEMORY_FETCH / depth;
    }
    vector_cost += CACHE_FETCH / depth;

    let row_ends_cost = match plan.pieces_per_band {
        1 => ROW_ENDS_OF_ONE_PIECE,
        _ => ROW_ENDS_OF_SEVERAL_PIECES,
    };
    let pass_overhead = match plan.slabs {
        1 => PASS_OVERHEAD_ALONE,
        _ => PASS_OVERHEAD_WITH_THREADS,
    };
    // The two halos shrink to nothing during a pass, so on average they count as one.
    let rows = plan.band_height as f64 + depth + 1.0;
    (plan.span as f64 * vector_cost + row_ends_cost) * rows + pass_overhead / depth
}
