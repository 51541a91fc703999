//! When to try to prove that a run has settled.

use super::ash::{Effort, Group, Sorter};
use super::shape::Shape;
use crate::error::Result;
use crate::geometry::Offset;
use crate::universe::Universe;

/// Ash of more cells than this is not taken apart.
pub(super) const MOST_CELLS: u64 = 10_000_000;

/// Enough for nearly all the ash of a soup.
const QUICK: Effort = Effort { period: 32, failures: 12, tries_loops: false };

/// Separate objects, whose places count from `origin`.
pub(super) struct Ash {
    pub(super) groups: Vec<Group>,
    pub(super) origin: Offset,
}

/// A quick try is made when the population has stood still, and a thorough one each time that the age has doubled.
pub(super) struct Watch {
    populations: [u64; 3],
    next_quick: u64,
    next_thorough: u64,
}

impl Watch {
    pub(super) fn new(first_thorough: u64) -> Self {
        Self { populations: [0; 3], next_quick: 0, next_thorough: first_thorough }
    }

    /// With `is_last`, it tries in any case.
    pub(super) fn look(
        &mut self,
        universe: &Universe,
        population: u64,
        age: u64,
        is_last: bool,
        sorter: &mut Sorter,
    ) -> Result<Option<Ash>> {
        self.populations = [self.populations[1], self.populations[2], population];
        let is_thorough = is_last || age >= self.next_thorough;
        let is_still = self.populations == [population; 3] && age >= self.next_quick;
        if population > MOST_CELLS || !(is_thorough || is_still) {
            return Ok(None);
        }
        self.next_quick = age + age / 32;
        let effort = if is_thorough {
            self.next_thorough = 2 * age;
            Effort {
                period: (age / 32).clamp(QUICK.period, 4096),
                failures: 24 + population as u32 / 500,
                tries_loops: true,
            }
        } else {
            Effort { failures: QUICK.failures + population as u32 / 500, ..QUICK }
        };
        let pattern = universe.pattern()?;
        let Ok(origin) = pattern.corner_for("", universe.budget()) else { return Ok(None) };
        Ok(sorter.separate(&Shape::of(&pattern, &origin)?, effort).map(|groups| Ash { groups, origin }))
    }
}
