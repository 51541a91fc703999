//! Making a pattern from runs of cells in any state.

use super::Pattern;
use crate::error::Result;
use crate::geometry::Point;
use crate::memory::Budget;
use crate::states;
use crate::store::{Canvas, Tiles, bits};

/// It adds planes as the states need them. No cell is painted twice.
pub(crate) struct Painter {
    planes: Vec<Tiles>,
    budget: Budget,
}

impl Painter {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { planes: vec![Tiles::default()], budget }
    }

    /// About the memory taken.
    pub(crate) fn bytes(&self) -> u64 {
        self.planes.iter().map(Tiles::bytes).sum()
    }

    /// Paints the cells of `word`, in the word that holds `at`, in state 1.
    #[inline]
    pub(crate) fn live_word(&mut self, at: Point, word: u64) -> Result<()> {
        for plane in self.planes.iter_mut().take(2) {
            plane.reserve(1, self.budget)?;
            *plane.word_mut(at) |= word;
        }
        Ok(())
    }

    /// Paints `length` cells of a row from `at` on. The last one's place fits a machine word.
    pub(crate) fn run(&mut self, at: Point, length: u64, state: u8) -> Result<()> {
        while self.planes.len() < states::planes_for(u16::from(state) + 1) {
            self.budget.share().check(2 * self.bytes(), "the pattern")?;
            self.planes.push(if self.planes.len() == 1 { self.planes[0].clone() } else { Tiles::default() });
        }
        let budget = self.budget.less(self.bytes() - self.planes[0].bytes());
        for (_, plane) in
            self.planes.iter_mut().enumerate().filter(|(plane, _)| states::encode(state) >> plane & 1 == 1)
        {
            plane.reserve_row(at, length, budget)?;
            for done in (0..length).step_by(64) {
                plane.set_word(Point::new(at.x + done as i64, at.y), bits::low_mask((length - done) as usize));
            }
        }
        Ok(())
    }
}

impl From<Painter> for Pattern {
    fn from(painter: Painter) -> Self {
        painter.planes.into()
    }
}
