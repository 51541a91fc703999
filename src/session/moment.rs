//! The cells of one generation, and the limit on how many such copies are kept.

use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::Bounds;
use crate::pattern::Pattern;
use crate::universe::Universe;

/// The most memory for the moments that stepping back needs. Undo has as much again. More would
/// let a large board step back further without running again. The value is an estimate.
const MAX_KEPT_BYTES: u64 = 256 << 20;

/// Kept moments take at most one part in this many of the run's memory budget.
const BUDGET_PARTS: u64 = 4;

/// One generation of a run, without an engine. Clones share their cells.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) pattern: Pattern,
    pub(super) generation: Count,
    pub(super) population: Count,
    pub(super) bounds: Option<Bounds>,
    /// About the memory that the pattern takes.
    pub(super) bytes: u64,
}

impl Moment {
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        let pattern = universe.pattern()?;
        let summary = universe.summary();
        Ok(Self {
            bytes: pattern.bytes(),
            pattern,
            generation: universe.generation(),
            population: summary.population,
            bounds: summary.bounds,
        })
    }

    /// A run that goes on from this moment, with the rule and the world of `like`.
    pub(super) fn resume(&self, like: &Universe) -> Result<Universe> {
        like.with_cells(self.pattern.clone(), self.generation.clone())
    }
}

/// Whether a list of moments that takes this much memory may be kept.
pub(super) fn may_keep(bytes: u64, budget: Budget) -> bool {
    bytes <= MAX_KEPT_BYTES && budget.allows(BUDGET_PARTS * bytes)
}
