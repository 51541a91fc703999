//! How a board is divided among lanes and threads, and where each cell then is.

use std::ops::Range;

use crate::base::geometry::Size;

/// The division of a board into slabs, bands and pieces. The parent module has a diagram.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The size of the whole board.
    pub(super) size: Size,
    /// The number of bit planes that the rule's states take.
    pub(super) planes: usize,
    pub(super) pieces_per_band: usize,
    pub(super) bands_per_slab: usize,
    pub(super) slabs: usize,
    /// The number of vectors in a row, without its pads.
    pub(super) span: usize,
    /// The number of rows that each band stores. If the board's rows do not divide evenly, some
    /// bands *own* one row fewer, and their last stored row repeats the next band's first.
    pub(super) band_height: usize,
    /// The number of rows in a halo, which is also the most generations in a pass.
    pub(super) halo_depth: usize,
    /// The number of rows that go through a pass together.
    pub(super) group_height: usize,
}

/// Where the cell of one column of the board is stored in each row of a band.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) piece: usize,
    /// The vector's index in the row. The left pad has index 0.
    pub(super) vector: usize,
    pub(super) bit: usize,
}

impl Plan {
    #[inline(always)]
    pub(super) fn lanes(&self) -> usize {
        self.pieces_per_band * self.bands_per_slab
    }

    /// The lane that holds a piece of a band. Here `band` counts from the first band of its slab.
    #[inline(always)]
    pub(super) fn lane(&self, band: usize, piece: usize) -> usize {
        band * self.pieces_per_band + piece
    }

    /// The number of vectors in a row, with its pads.
    #[inline(always)]
    pub(super) fn pitch(&self) -> usize {
        self.span + 2
    }

    /// The memory for one plane of one row of a slab.
    pub(super) fn row_bytes(&self) -> u64 {
        self.pitch() as u64 * (self.lanes() * size_of::<u64>()) as u64
    }

    /// The number of rows that a slab stores: those of its bands, and a halo on each side.
    #[inline(always)]
    pub(super) fn rows_with_halos(&self) -> usize {
        // With 32 bits this can overflow, in the plan for a board that is about to be refused.
        self.band_height.saturating_add(2 * self.halo_depth)
    }

    /// The memory for one plane of all the slabs, with their halos and outboxes.
    pub(super) fn bytes(&self) -> u64 {
        // An outbox has a halo's worth of rows from each end of the slab, and up to two more
        // because the bands do not all own the same number. Each slab has two outboxes.
        let exported_rows = 2 * self.halo_depth + 2;
        let outbox_rows = self
            .band_height
            .min(exported_rows.div_ceil(self.bands_per_slab));
        let rows = self.rows_with_halos() as u64 + 2 * outbox_rows as u64;
        rows.saturating_mul(self.row_bytes())
            .saturating_mul(self.slabs as u64)
    }

    /// The number of bands in the whole board.
    fn bands(&self) -> u64 {
        (self.bands_per_slab * self.slabs) as u64
    }

    /// The number of a slab's first band. Bands are numbered from the top of the whole board.
    pub(super) fn first_band(&self, slab: usize) -> usize {
        slab * self.bands_per_slab
    }

    /// The row of the board at which a band starts.
    pub(super) fn band_top(&self, band: usize) -> usize {
        (band as u64 * self.size.height as u64 / self.bands()) as usize
    }

    /// The rows of the board that a band owns.
    pub(super) fn band_rows(&self, band: usize) -> Range<usize> {
        self.band_top(band)..self.band_top(band + 1)
    }

    /// The rows of the board that these slabs own.
    pub(super) fn rows_of_slabs(&self, slabs: Range<usize>) -> Range<usize> {
        self.band_top(self.first_band(slabs.start))..self.band_top(self.first_band(slabs.end))
    }

    /// The band that owns a row of the board.
    pub(super) fn band_of(&self, y: usize) -> usize {
        (((y as u64 + 1) * self.bands() - 1) / self.size.height as u64) as usize
    }

    pub(super) fn position_of_column(&self, x: usize) -> Position {
        Position {
            piece: x / self.span / 64,
            vector: 1 + x % self.span,
            bit: x / self.span % 64,
        }
    }

    /// How many columns of the board the vector at this index in a row holds, in all its pieces.
    /// They take its first bits. The bits after them are stepped too, but they mean nothing.
    #[inline(always)]
    pub(super) fn columns_in(&self, vector: usize) -> usize {
        self.size.width / self.span + usize::from(vector <= self.size.width % self.span)
    }
}
