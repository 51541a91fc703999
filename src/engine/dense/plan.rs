//! How a board is cut up among lanes and threads, and where each cell then is.

use std::ops::Range;

use crate::base::geometry::Size;

/// The share of the first-level cache that a group of rows may fill.
const GROUP_BYTES: usize = 24 << 10;

/// The share of the second-level cache that the rows of all generations of a pass may fill.
const PASS_BYTES: usize = 640 << 10;

/// Below this many cells each, more threads lose more in meeting than they gain.
const CELLS_A_THREAD: u64 = 1 << 19;

/// Most cell updates a thread in one pass, which cannot be interrupted.
const PASS_UPDATES: u64 = 1 << 35;

const DEPTHS: [usize; 11] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) size: Size,
    pub(super) planes: usize,
    /// Lanes side by side. Lane number `band * across + piece` holds that piece of that band's rows.
    pub(super) across: usize,
    /// Bands in a slab.
    pub(super) down: usize,
    pub(super) slabs: usize,
    /// Vectors in a row, without its pads.
    pub(super) span: usize,
    /// Rows in a band. Where they do not come out even, a band's last row repeats the next band's first.
    pub(super) height: usize,
    /// Rows in a halo, and so the most generations in a pass.
    pub(super) depth: usize,
    /// Rows that go through a pass together.
    pub(super) group: usize,
}

/// Where a column's cell is in each of a band's rows.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) piece: usize,
    /// The vector's index in the row, counting the left pad.
    pub(super) vector: usize,
    pub(super) bit: usize,
}

impl Plan {
    pub(super) fn new(
        size: Size,
        planes: usize,
        lanes: usize,
        across: usize,
        slabs: usize,
        depth: usize,
    ) -> Self {
        let (down, span) = (lanes / across, size.width.div_ceil(64 * across));
        let height = size.height.div_ceil(down * slabs);
        let group = (GROUP_BYTES / ((span + 2) * lanes * 8 * planes))
            .saturating_sub(2)
            .max(8);
        Self {
            size,
            planes,
            across,
            down,
            slabs,
            span,
            height,
            depth,
            group,
        }
    }

    /// The cheapest plan, with halos of one row unless `is_deep`. The number of threads is only asked for when there is work for several.
    pub(super) fn choose(
        size: Size,
        planes: usize,
        lanes: usize,
        is_deep: bool,
        threads: impl FnOnce() -> usize,
    ) -> Self {
        let useful = (size.cells() / CELLS_A_THREAD).min(size.height as u64 / 64) as usize;
        Self::cheapest(
            size,
            planes,
            lanes,
            is_deep,
            if useful > 1 { useful.min(threads()) } else { 1 },
        )
    }

    pub(super) fn cheapest(
        size: Size,
        planes: usize,
        lanes: usize,
        is_deep: bool,
        slabs: usize,
    ) -> Self {
        let plans = (0..=lanes.ilog2()).flat_map(|log| {
            DEPTHS.map(|depth| Self::new(size, planes, lanes, 1 << log, slabs, depth))
        });
        let leanest = plans
            .clone()
            .min_by_key(Self::bytes)
            .unwrap_or(Self::new(size, planes, lanes, 1, 1, 1));
        let most_bytes = leanest
            .bytes()
            .max((size.cells() / 8).saturating_add(size.cells() / 32 + (4 << 20)));
        let most_depth = if is_deep {
            (PASS_UPDATES / (size.cells() / slabs as u64) / planes.pow(2) as u64).max(8)
        } else {
            1
        };
        let allowed =
            plans.filter(|plan| plan.bytes() <= most_bytes && plan.depth as u64 <= most_depth);
        allowed
            .min_by(|a, b| a.cost().total_cmp(&b.cost()))
            .unwrap_or(leanest)
    }

    /// A model of a generation's time, in units of the time to step one vector in the first-level cache.
    fn cost(&self) -> f64 {
        let (span, height, depth) = (self.span as f64, self.height as f64, self.depth as f64);
        let row_bytes = self.pitch() * self.lanes() * 8 * self.planes;
        let spill = |rows: usize, room: usize, penalty: f64| {
            if rows * row_bytes > room {
                penalty
            } else {
                0.0
            }
        };
        let vector = 1.0
            + spill(self.group + 2, GROUP_BYTES + GROUP_BYTES / 4, 0.04)
            + spill(self.group + 2 * self.depth, PASS_BYTES, 1.0)
            + spill(self.height, PASS_BYTES, 3.0) / depth
            + 0.3 / depth;
        let row_ends = if self.across == 1 { 3.5 } else { 4.5 };
        let meeting = if self.slabs > 1 { 3000.0 } else { 50.0 };
        (span * vector + row_ends) * (height + depth + 1.0) + meeting / depth
    }

    /// The memory for one plane of the slabs, with their halos and outboxes.
    pub(super) fn bytes(&self) -> u64 {
        let rows = (self.height + 2 * self.depth + 2 * self.height.min(2 * self.depth + 2)) as u64;
        rows.saturating_mul((self.pitch() * self.lanes() * 8) as u64)
            .saturating_mul(self.slabs as u64)
    }

    #[inline(always)]
    pub(super) fn lanes(&self) -> usize {
        self.across * self.down
    }

    /// Vectors in a row, with its pads.
    #[inline(always)]
    pub(super) fn pitch(&self) -> usize {
        self.span + 2
    }

    /// The board's row at the top of a band. Bands are numbered through all the slabs.
    pub(super) fn top(&self, band: usize) -> usize {
        (band as u64 * self.size.height as u64 / (self.down * self.slabs) as u64) as usize
    }

    /// The rows for which a band answers: its own, less any that the next band repeats.
    pub(super) fn band_rows(&self, band: usize) -> Range<usize> {
        self.top(band)..self.top(band + 1)
    }

    pub(super) fn slab_rows(&self, slab: usize) -> Range<usize> {
        self.top(slab * self.down)..self.top((slab + 1) * self.down)
    }

    /// The band that answers for a row of the board.
    pub(super) fn band_of(&self, y: usize) -> usize {
        (((y as u64 + 1) * (self.down * self.slabs) as u64 - 1) / self.size.height as u64) as usize
    }

    pub(super) fn place(&self, x: usize) -> Place {
        Place {
            piece: x / self.span / 64,
            vector: 1 + x % self.span,
            bit: x / self.span % 64,
        }
    }

    /// How many of the board's columns the vector at this index in a row holds, in all its pieces.
    /// They come first. The bits after them are stepped too, but hold nothing of meaning.
    #[inline(always)]
    pub(super) fn columns_in(&self, vector: usize) -> usize {
        self.size.width / self.span + usize::from(vector <= self.size.width % self.span)
    }
}
