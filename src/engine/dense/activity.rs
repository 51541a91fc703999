//! Estimates how much of a board is changing, at a fraction of the cost of one generation.
//!
//! A sample takes a few *strips* of rows from each band, and keeps only the parity of each column
//! of a strip. Nearly any change to a piece of a strip alters one of those parities.

use super::plan::Plan;
use super::slab::Slab;
use super::summary::cell_masks;
use crate::platform::threads::Workers;
use crate::store::bits;

/// A strip is judged in *areas* of about this size, which is that of a window of the sparse engine.
const AREA_WIDTH: usize = 64;
const AREA_HEIGHT: usize = 44;

/// More strips are less likely to miss the activity, but take longer. The value is an estimate.
const MAX_STRIPS_PER_BAND: usize = 6;

pub(in crate::engine) struct ActivitySample {
    plan: Plan,
    /// The parities of each strip, as a row without its pads.
    strips: Vec<Vec<u64>>,
}

impl ActivitySample {
    pub(super) fn of(plan: Plan, slabs: &[Slab], workers: &Workers) -> Self {
        let height = plan.band_height;
        let spacing = height.div_ceil(MAX_STRIPS_PER_BAND).max(AREA_HEIGHT);
        let strips_of_slabs = workers.map(slabs.iter(), |slab| {
            let tops = (0..height).step_by(spacing);
            Vec::from_iter(tops.map(|top| parities_of_strip(&plan, slab, top)))
        });
        Self {
            plan,
            strips: strips_of_slabs.into_iter().flatten().collect(),
        }
    }

    /// The share of the areas that differ from those in an earlier sample of the same engine.
    pub(in crate::engine) fn share_changed_since(&self, earlier: &Self) -> f64 {
        let masks = cell_masks(&self.plan);
        let mut changed_areas = 0;
        for (now, before) in self.strips.iter().zip(&earlier.strips) {
            let differences = now.iter().zip(before).map(|(now, before)| now ^ before);
            let on_board = differences.zip(&masks).map(|(word, mask)| word & mask);
            changed_areas += self.count_areas(&on_board.collect::<Vec<_>>());
        }
        changed_areas as f64 / (self.count_areas(&masks) * self.strips.len()) as f64
    }

    /// The number of areas in which a row has some bit set.
    ///
    /// Neighbouring columns are the same bit of neighbouring vectors. If a row has too few vectors
    /// for an area, the area takes in several bits.
    fn count_areas(&self, row: &[u64]) -> usize {
        let lanes = self.plan.lanes();
        let bits_per_area = (AREA_WIDTH / self.plan.span).max(1);
        let mut count = 0;
        for vectors in row.chunks(AREA_WIDTH * lanes) {
            for lane in 0..lanes {
                let words = vectors[lane..].iter().step_by(lanes);
                let merged = words.fold(0, |merged, word| merged | word);
                count += (0..64)
                    .step_by(bits_per_area)
                    .filter(|first_bit| merged >> first_bit & bits::low_mask(bits_per_area) != 0)
                    .count();
            }
        }
        count
    }
}

fn parities_of_strip(plan: &Plan, slab: &Slab, top: usize) -> Vec<u64> {
    let mut parities = vec![0; plan.span * plan.lanes()];
    for plane in 0..plan.planes {
        for y in top..plan.band_height.min(top + AREA_HEIGHT) {
            for (parity, word) in parities.iter_mut().zip(slab.row_words(plane, y)) {
                *parity ^= word;
            }
        }
    }
    parities
}
