//! The storage of a box's cells, and the conversions to and from a pattern.
//!
//! Nothing here uses vectors, so it is compiled once for all instruction sets.

use super::plan::Plan;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Rect};
use crate::engine::Summary;
use crate::engine::space::CELLS_PER_WORD;
use crate::pattern::Pattern;
use crate::store::{Bitmap, Words, bits};

/// All the cells of a box.
pub(super) struct Slabs {
    plan: Plan,
    /// One ring of slots for each slab.
    pub(super) rings: Vec<Words>,
    /// The slot of the halo layer that comes before the bands' first layer.
    pub(super) first_slot: usize,
}

/// Where one layer of the box is stored.
pub(super) struct StoredLayer<'a> {
    /// The words of a slot, in all lanes.
    pub(super) slot: &'a [u64],
    /// The lane that holds this layer.
    pub(super) lane: usize,
}

impl Slabs {
    /// Stores the cells of `pattern`. The copies around them are not valid yet.
    pub(super) fn new(plan: Plan, pattern: &Pattern) -> Result<Self> {
        let mut slabs = Self {
            plan,
            rings: zeroed_slots(plan, plan.slots())?,
            first_slot: 0,
        };
        for (z, layer) in pattern.layers() {
            let Ok(z) = usize::try_from(z) else {
                continue;
            };
            let cells = layer.window(&BigPoint::default(), plan.size)?;
            // Besides the band that owns a layer, others may repeat it.
            for band in 0..plan.bands() {
                let first = plan.first_layer(band);
                if (first..first + plan.band_depth()).contains(&z) {
                    slabs.load_layer(band, 1 + z - first, &cells);
                }
            }
        }
        Ok(slabs)
    }

    /// Copies a bitmap to one band's lane of a slot.
    fn load_layer(&mut self, band: usize, slot: usize, cells: &Bitmap) {
        let plan = self.plan;
        let lane = band % plan.lanes;
        let ring = &mut self.rings[band / plan.lanes];
        let words = &mut ring[slot * plan.slot_words()..][..plan.slot_words()];
        let columns = words.chunks_exact_mut(plan.column_height() * plan.lanes);
        for (column, words) in columns.enumerate() {
            let x = (column * CELLS_PER_WORD) as i64;
            let rows = words.chunks_exact_mut(plan.lanes).skip(1);
            for (y, lanes) in rows.take(plan.size.height).enumerate() {
                lanes[lane] = bits::window(cells.row(y), x) << 1;
            }
        }
    }

    /// Records that a generation has moved every layer back by one slot.
    pub(super) fn rotate(&mut self) {
        let slots = self.plan.slots();
        self.first_slot = (self.first_slot + slots - 1) % slots;
    }

    /// Finds layer `z` in the band that owns it.
    pub(super) fn layer(&self, z: usize) -> StoredLayer<'_> {
        let plan = self.plan;
        let band = plan.band_of(z);
        let slot = (self.first_slot + 1 + z - plan.first_layer(band)) % plan.slots();
        let ring = &self.rings[band / plan.lanes];
        StoredLayer {
            slot: &ring[slot * plan.slot_words()..][..plan.slot_words()],
            lane: band % plan.lanes,
        }
    }

    /// Calls `visit` for each word of layer `z`, with the position of its first cell in the layer
    /// and with its cells from bit 0 up.
    fn for_each_word(&self, z: usize, mut visit: impl FnMut(Point, u64)) {
        let plan = self.plan;
        let layer = self.layer(z);
        let columns = layer.slot.chunks_exact(plan.column_height() * plan.lanes);
        for (column, words) in columns.enumerate() {
            let x = (column * CELLS_PER_WORD) as i64;
            let mask = bits::low_mask(plan.column_width(column));
            let rows = words.chunks_exact(plan.lanes).skip(1);
            for (y, lanes) in rows.take(plan.size.height).enumerate() {
                visit(Point::new(x, y as i64), (lanes[layer.lane] >> 1) & mask);
            }
        }
    }

    pub(super) fn pattern(&self) -> Result<Pattern> {
        let mut layers = Vec::new();
        for z in 0..self.plan.depth {
            let mut cells = Bitmap::empty(self.plan.size)?;
            self.for_each_word(z, |start, word| {
                bits::set_window(cells.row_mut(start.y as usize), start.x, word);
            });
            layers.push((z as i64, Pattern::from(cells)));
        }
        Ok(Pattern::from_layers(layers))
    }

    pub(super) fn summary(&self) -> Summary {
        let mut population = 0;
        let mut bounds: Option<Rect> = None;
        for z in 0..self.plan.depth {
            self.for_each_word(z, |start, word| {
                population += u64::from(word.count_ones());
                if let Some(rect) = bits::bounding_box(start, &[word]) {
                    let rect = rect.in_layers([z as i64; 2]);
                    bounds = Some(bounds.map_or(rect, |bounds| bounds.union(rect)));
                }
            });
        }
        Summary {
            population: population.into(),
            bounds: bounds.map(Bounds::from),
        }
    }

    /// Calls `visit` with the words of each layer in turn.
    pub(super) fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        for z in 0..self.plan.depth {
            let layer = self.layer(z);
            let vectors = layer.slot.chunks_exact(self.plan.lanes);
            let words: Vec<u64> = vectors.map(|lanes| lanes[layer.lane]).collect();
            visit(&words);
        }
    }
}

/// An array of `slots` dead slots for each slab.
pub(super) fn zeroed_slots(plan: Plan, slots: usize) -> Result<Vec<Words>> {
    (0..plan.slabs)
        .map(|_| Words::zeroed(slots * plan.slot_words()))
        .collect()
}
