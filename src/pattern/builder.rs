//! Making a pattern from runs of cells in any state.

use std::collections::BTreeMap;

use super::{LAYER_BYTES, Pattern};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::base::states;
use crate::store::{Canvas, Tiles, bits};

/// It adds planes as the states need them. No cell is painted in two states.
pub(crate) struct PatternBuilder {
    /// The layer that is being painted, and its z.
    planes: Vec<Tiles>,
    z: i64,
    /// The other layers, and their memory.
    resting: BTreeMap<i64, Vec<Tiles>>,
    resting_bytes: u64,
    budget: Budget,
}

impl PatternBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            planes: vec![Tiles::default()],
            z: 0,
            resting: BTreeMap::new(),
            resting_bytes: 0,
            budget,
        }
    }

    /// About the memory taken.
    pub(crate) fn bytes(&self) -> u64 {
        self.resting_bytes + bytes_of(&self.planes)
    }

    #[inline]
    fn enter(&mut self, z: i64) -> Result<()> {
        if z != self.z {
            let entered = self
                .resting
                .remove(&z)
                .inspect(|planes| self.resting_bytes -= LAYER_BYTES + bytes_of(planes));
            let is_new = entered.is_none();
            let mut left = std::mem::replace(
                &mut self.planes,
                entered.unwrap_or_else(|| vec![Tiles::default()]),
            );
            self.resting_bytes += LAYER_BYTES + bytes_of(&left);
            // Most files have their layers in order, and never come back to one.
            if is_new {
                left.iter_mut().for_each(Tiles::shrink);
            }
            self.resting.insert(std::mem::replace(&mut self.z, z), left);
            self.budget
                .for_growth()
                .check(self.resting_bytes, "the pattern")?;
        }
        Ok(())
    }

    /// Paints up to 64 cells of a row in state 1, the first at `at`.
    #[inline]
    pub(crate) fn live_cells(&mut self, at: Point, word: u64) -> Result<()> {
        self.enter(at.z)?;
        for plane in self.planes.iter_mut().take(2) {
            plane.reserve(1, self.budget)?;
            plane.set_word(at, word);
        }
        Ok(())
    }

    /// Paints the cells of `mask` from a word for each of their planes, the first at `at`.
    pub(super) fn cells(&mut self, at: Point, words: &[u64], mask: u64) -> Result<()> {
        self.enter(at.z)?;
        self.widen(words.len())?;
        for (index, plane) in self.planes.iter_mut().enumerate() {
            plane.reserve(2, self.budget)?;
            plane.set_word(at, states::widened(words, index) & mask);
        }
        Ok(())
    }

    fn widen(&mut self, planes: usize) -> Result<()> {
        while self.planes.len() < planes {
            self.budget
                .for_growth()
                .check(2 * self.bytes(), "the pattern")?;
            self.planes.push(if self.planes.len() == 1 {
                self.planes[0].clone()
            } else {
                Tiles::default()
            });
        }
        Ok(())
    }

    /// Paints `length` cells of a row from `at` on. The last one's place fits a machine word.
    pub(crate) fn run(&mut self, at: Point, length: u64, state: u8) -> Result<()> {
        self.enter(at.z)?;
        self.widen(states::planes_for(u16::from(state) + 1))?;
        let budget = self.budget.less(self.bytes() - self.planes[0].bytes());
        for (_, plane) in self
            .planes
            .iter_mut()
            .enumerate()
            .filter(|(plane, _)| states::encode(state) >> plane & 1 == 1)
        {
            plane.reserve_row(at, length, budget)?;
            for done in (0..length).step_by(64) {
                plane.set_word(
                    Point::new(at.x + done as i64, at.y),
                    bits::low_mask((length - done) as usize),
                );
            }
        }
        Ok(())
    }
}

fn bytes_of(planes: &[Tiles]) -> u64 {
    planes.iter().map(Tiles::bytes).sum()
}

impl From<PatternBuilder> for Pattern {
    fn from(
        PatternBuilder {
            planes, z, resting, ..
        }: PatternBuilder,
    ) -> Self {
        if resting.is_empty() {
            return planes.into();
        }
        Self::from_layers(
            resting
                .into_iter()
                .chain([(z, planes)])
                .map(|(z, planes)| (z, planes.into())),
        )
    }
}
