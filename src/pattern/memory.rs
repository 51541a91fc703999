//! Estimates of how large a pattern is, for budgets and for the choice of an engine.

use super::{Pattern, Store};
use crate::base::geometry::Size;
use crate::store::quadtree::LEAF_CELLS;
use crate::store::{Bitmap, Quadtree, Tiles};

/// An estimate of the memory that a layer takes apart from its cells: its entry in the map of
/// layers, and its store's own allocations. It matters for patterns of many tiny layers.
pub(super) const LAYER_OVERHEAD_BYTES: u64 = 700;

/// The memory for one bit plane of a whole board, in two dimensions or three.
pub(crate) fn bitmap_bytes(size: Size) -> u64 {
    let layer_bytes = Bitmap::bytes(size.flat());
    match size.depth {
        Some(depth) => (layer_bytes + LAYER_OVERHEAD_BYTES).saturating_mul(depth as u64),
        None => layer_bytes,
    }
}

impl Pattern {
    /// An estimate of the memory that the pattern takes.
    pub(crate) fn bytes(&self) -> u64 {
        match &self.store {
            Store::Bitmap(planes) => planes.iter().map(|plane| Bitmap::bytes(plane.size())).sum(),
            Store::Tiles(planes) => planes.iter().map(Tiles::bytes).sum(),
            Store::Tree(tree) => tree.bytes(),
            Store::Layers(layers) => layers
                .values()
                .map(|layer| LAYER_OVERHEAD_BYTES + layer.bytes())
                .sum(),
        }
    }

    /// The number of cells, dead ones included, in the tiles or leaves that are not empty. This is
    /// about the area that an engine must hold if it skips empty space but shares nothing.
    pub(crate) fn occupied_area(&self) -> f64 {
        const TILE_CELLS: f64 = Tiles::CELLS_PER_TILE as f64;
        match &self.store {
            Store::Bitmap(planes) => planes[0].occupied_tiles() as f64 * TILE_CELLS,
            Store::Tiles(planes) => planes[0].len() as f64 * TILE_CELLS,
            Store::Tree(tree) => tree.leaf_occurrences() * LEAF_CELLS as f64,
            Store::Layers(layers) => layers.values().map(Self::occupied_area).sum(),
        }
    }

    /// The extra memory that visiting all the words takes. Only a tree needs enough to count.
    pub(super) fn visiting_bytes(&self) -> u64 {
        self.as_tree().map_or(0, Quadtree::visiting_bytes)
    }
}
