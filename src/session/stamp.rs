//! A stamp: a pattern that follows the cursor until the user places it.

use super::reply::Problem;
use crate::base::error::Error;
use crate::base::geometry::{BigPoint, Orientation, Point};
use crate::format::PatternFile;
use crate::rule::Rule;

/// A stamp is a list of cells that is walked for every frame. The limit is an estimate of what
/// still follows the pointer smoothly.
const MAX_CELLS: u64 = 1_000_000;

pub(super) struct Stamp {
    /// Each cell's offset from the cursor, and its state.
    cells: Vec<(Point, u8)>,
}

impl Stamp {
    /// A file's pattern as a stamp for a run under `rule`. Its middle is at the cursor, and in
    /// three dimensions its first layer is in the cursor's layer.
    pub(super) fn new(mut file: PatternFile, rule: &Rule) -> Result<Self, Problem> {
        if file.pattern.is_3d() && !rule.is_3d() {
            return Err(Problem::StampIs3d);
        }
        // This fails if a cell is in a state that the rule lacks.
        file.take_rule(Some(rule.clone()))?;

        let pattern = file.pattern();
        let bounds = pattern
            .bounds()
            .filter(|bounds| bounds.is_compact() && pattern.population() <= MAX_CELLS.into())
            .ok_or_else(|| Error::limit(format!("a stamp has from 1 to {MAX_CELLS} cells")))?;
        let half_size = BigPoint::new(&bounds.width.0 / 2u8, &bounds.height.0 / 2u8);
        let mut cells = pattern.cells(&bounds.corner().plus(&half_size))?;
        let [first_layer, _] = bounds.layers;
        for (offset, _) in &mut cells {
            offset.z = offset.z.wrapping_sub(first_layer);
        }
        Ok(Self { cells })
    }

    pub(super) fn cells(&self) -> &[(Point, u8)] {
        &self.cells
    }

    pub(super) fn reorient(&mut self, orientation: Orientation) {
        for (offset, _) in &mut self.cells {
            *offset = orientation.apply(*offset);
        }
    }
}
