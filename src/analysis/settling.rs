//! When to try to prove that a run has settled.

use std::collections::VecDeque;

use super::ash::{Effort, Group, Sorter};
use super::shape::Shape;
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::universe::Universe;

/// Ash of more cells than this is not taken apart.
pub(super) const MAX_CELLS: u64 = 10_000_000;

/// Enough for nearly all the ash of a soup.
const QUICK: Effort = Effort {
    period: 32,
    failures: 5,
    tries_loops: false,
};

/// The looks whose populations are remembered, and those in a row that must find one of them.
const REMEMBERED: usize = 48;
const FAMILIAR: usize = 12;

/// Separate objects, whose places count from `origin`.
pub(super) struct Ash {
    pub(super) groups: Vec<Group>,
    pub(super) origin: BigPoint,
}

/// A quick try is made when the population has stood still. A thorough one, which on live chaos would cost far more
/// than the run, waits until the population has long taken no new value, and the age has doubled.
pub(super) struct Watch {
    /// At the latest looks, the last one first.
    populations: VecDeque<u64>,
    /// The looks since it took a value that is not among those.
    familiar: usize,
    next_quick: u64,
    next_thorough: u64,
}

impl Watch {
    pub(super) fn new() -> Self {
        Self {
            populations: VecDeque::with_capacity(REMEMBERED),
            familiar: 0,
            next_quick: 0,
            next_thorough: 0,
        }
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
        let is_still =
            self.populations.iter().take(2).eq([&population; 2]) && age >= self.next_quick;
        self.familiar = if self.populations.contains(&population) {
            self.familiar + 1
        } else {
            0
        };
        self.populations.truncate(REMEMBERED - 1);
        self.populations.push_front(population);
        let is_thorough = is_last || (self.familiar >= FAMILIAR && age >= self.next_thorough);
        if population > MAX_CELLS || !(is_thorough || is_still) {
            return Ok(None);
        }
        self.next_quick = age + age / 32;
        let effort = if is_thorough {
            self.next_thorough = 2 * age;
            let (period, failures) = if self.familiar >= FAMILIAR {
                ((age / 8).clamp(QUICK.period, 4096), 40)
            } else {
                (QUICK.period, 16)
            };
            Effort {
                period,
                failures: failures + population as u32 / 500,
                tries_loops: true,
            }
        } else {
            Effort {
                failures: QUICK.failures + population as u32 / 500,
                ..QUICK
            }
        };
        let pattern = universe.pattern()?;
        let Ok(origin) = pattern.corner_for("", universe.budget()) else {
            return Ok(None);
        };
        Ok(sorter
            .separate(&Shape::of(&pattern, &origin)?, effort)
            .map(|groups| Ash { groups, origin }))
    }
}
