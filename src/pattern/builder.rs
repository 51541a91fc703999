//! Making a pattern from runs of cells in any state.

use std::collections::BTreeMap;

use super::Pattern;
use super::memory::LAYER_OVERHEAD_BYTES;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::base::states;
use crate::store::{Canvas, Tiles, bits};

/// Collects cells into tiles, within a budget. It adds bit planes as the states need them.
///
/// The cells may come in any order, but no cell may be given two different states.
pub(crate) struct PatternBuilder {
    /// The layer that was written last.
    z: i64,
    /// The bit planes of that layer.
    planes: Vec<Tiles>,
    /// The bit planes of each other layer, by its z.
    other_layers: BTreeMap<i64, Vec<Tiles>>,
    other_layers_bytes: u64,
    budget: Budget,
}

impl PatternBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            z: 0,
            planes: vec![Tiles::default()],
            other_layers: BTreeMap::new(),
            other_layers_bytes: 0,
            budget,
        }
    }

    /// An estimate of the memory in use.
    pub(crate) fn bytes(&self) -> u64 {
        self.other_layers_bytes + bytes_of(&self.planes)
    }

    /// Adds a cell in state 1 for each set bit of `word`. The lowest bit is the cell at `at`.
    #[inline]
    pub(crate) fn live_cells(&mut self, at: Point, word: u64) -> Result<()> {
        self.select_layer(at.z)?;
        // A live cell is in plane 0, and also in plane 1 if there is one.
        for plane in self.planes.iter_mut().take(2) {
            plane.reserve(1, self.budget)?;
            plane.add_word(at, word);
        }
        Ok(())
    }

    /// Adds those of 64 cells that `mask` selects. `words` has their word of each plane, and the
    /// lowest bit is the cell at `at`.
    pub(super) fn masked_cells(&mut self, at: Point, words: &[u64], mask: u64) -> Result<()> {
        self.select_layer(at.z)?;
        self.ensure_planes(words.len())?;
        for (index, plane) in self.planes.iter_mut().enumerate() {
            plane.reserve(2, self.budget)?;
            plane.add_word(at, states::widened(words, index) & mask);
        }
        Ok(())
    }

    /// Adds `length` cells of a row from `at` on, all in one state. The last one's column must fit
    /// an `i64`.
    pub(crate) fn run(&mut self, at: Point, length: u64, state: u8) -> Result<()> {
        self.select_layer(at.z)?;
        self.ensure_planes(states::planes_for(u16::from(state) + 1))?;
        // A plane checks only its own size against the budget, so the rest is deducted first. Plane
        // 0 stands in for whichever plane grows.
        let budget = self.budget.less(self.bytes() - self.planes[0].bytes());
        let code = states::encode(state);
        for (index, plane) in self.planes.iter_mut().enumerate() {
            if (code >> index) & 1 == 0 {
                continue;
            }
            plane.reserve_row(at, length, budget)?;
            for offset in (0..length).step_by(64) {
                let word = bits::low_mask((length - offset).min(64) as usize);
                plane.add_word(Point::new(at.x + offset as i64, at.y), word);
            }
        }
        Ok(())
    }

    #[inline]
    fn select_layer(&mut self, z: i64) -> Result<()> {
        if z == self.z {
            return Ok(());
        }
        self.switch_layer(z)
    }

    /// Puts the current layer with the others, and takes out layer `z` in its stead.
    fn switch_layer(&mut self, z: i64) -> Result<()> {
        let mut previous = std::mem::take(&mut self.planes);
        if let Some(planes) = self.other_layers.remove(&z) {
            self.other_layers_bytes -= LAYER_OVERHEAD_BYTES + bytes_of(&planes);
            self.planes = planes;
        } else {
            self.planes = vec![Tiles::default()];
            // Most files have their layers in order, so the previous one is probably complete.
            for plane in &mut previous {
                plane.shrink_to_fit();
            }
        }
        self.other_layers_bytes += LAYER_OVERHEAD_BYTES + bytes_of(&previous);
        self.other_layers.insert(self.z, previous);
        self.z = z;
        let budget = self.budget.for_growth();
        budget.check(self.other_layers_bytes, "the pattern")
    }

    /// Adds planes to the current layer until it has at least `count`.
    fn ensure_planes(&mut self, count: usize) -> Result<()> {
        while self.planes.len() < count {
            let budget = self.budget.for_growth();
            budget.check(2 * self.bytes(), "the pattern")?;
            // While there is one plane, every cell in it is alive, and so belongs in plane 1 too.
            let plane = match &self.planes[..] {
                [only_plane] => only_plane.clone(),
                _ => Tiles::default(),
            };
            self.planes.push(plane);
        }
        Ok(())
    }
}

fn bytes_of(planes: &[Tiles]) -> u64 {
    planes.iter().map(Tiles::bytes).sum()
}

impl From<PatternBuilder> for Pattern {
    /// The pattern has three dimensions if anything was written outside layer 0.
    fn from(builder: PatternBuilder) -> Self {
        if builder.other_layers.is_empty() {
            return builder.planes.into();
        }
        let mut layers = builder.other_layers;
        layers.insert(builder.z, builder.planes);
        Self::from_layers(layers.into_iter().map(|(z, planes)| (z, planes.into())))
    }
}
