//! Engines: each holds cells in its own way and advances them. All give the same cells.

mod auto;
mod choice;
mod cycles;
pub(crate) mod dense;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
mod gpu;
mod hashlife;
mod reference;
mod reflect;
mod space;
mod sparse;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::str::FromStr;

use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::kernel::Simd;
use crate::memory::Budget;
use crate::names::{name_of, named};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::Board;
pub(crate) use choice::{check, start};
pub(crate) use cycles::{Cycles, Traced};
pub(crate) use gpu::{Gpu, list_gpus, time_designs};

pub(crate) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Advances by at most `most` generations, which is not 0, and returns how many. It comes back
    /// within moments, with 0 if need be, so that the caller may show progress or stop. After an error
    /// the cells are as they were.
    fn stride(&mut self, most: &Count) -> Result<Count>;

    /// Tells the engine that the caller is about to advance by this many generations, in however many strides.
    fn expect(&mut self, _generations: &Count) {}

    fn pattern(&self) -> Result<Pattern>;

    fn census(&self) -> Census;

    /// For an engine that has this more quickly than its census.
    fn population(&self) -> Count {
        self.census().population
    }
}

/// An engine for bounded worlds, whose cells can be compared from one time to another.
pub(crate) trait BoardEngine: Engine + Traced {}

impl<E: Engine + Traced> BoardEngine for E {}

/// How many cells live, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub(crate) population: Count,
    pub(crate) bounds: Option<Bounds>,
}

impl Census {
    fn of(pattern: &Pattern) -> Self {
        Self { population: pattern.population(), bounds: pattern.bounds() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EngineKind {
    #[default]
    Auto,
    Dense,
    Sparse,
    HashLife,
    Gpu,
    Reference,
}

const NAMES: [(EngineKind, &str); 6] = [
    (EngineKind::Auto, "auto"),
    (EngineKind::Dense, "dense"),
    (EngineKind::Sparse, "sparse"),
    (EngineKind::HashLife, "hashlife"),
    (EngineKind::Gpu, "gpu"),
    (EngineKind::Reference, "reference"),
];

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(name_of(&NAMES, self))
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&NAMES, text, "an engine")
    }
}

/// Choices that change the time and memory taken, and never the cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub(crate) engine: EngineKind,
    pub(crate) simd: Simd,
    /// The most threads to use; by default, one a core.
    pub(crate) threads: Option<usize>,
    pub(crate) budget: Budget,
}

/// A graphics adapter that a driver offers.
#[derive(Clone, Debug)]
pub(crate) struct GpuInfo {
    pub(crate) name: String,
    /// `discrete`, `integrated`, `virtual`, `other` or `software`.
    pub(crate) kind: &'static str,
    /// `vulkan`, `metal` or `dx12`.
    pub(crate) backend: String,
    pub(crate) driver: String,
    /// Whether it is the one that the GPU engine runs on, and whether runs take it without being asked to.
    pub(crate) is_used: bool,
    pub(crate) is_automatic: bool,
}

/// The speed of one of the GPU engine's designs.
pub(crate) struct DesignTiming {
    pub(crate) design: String,
    pub(crate) seconds_per_generation: f64,
}

/// Whether the cells beyond a board's edges can be stepped like any others, for many generations on end.
/// Where they are turned or reflected, that takes a rule that does not mind.
fn has_deep_surroundings(board: Board, rule: &Rule) -> bool {
    !board.turns_cells() || rule.is_isotropic()
}
