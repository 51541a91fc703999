//! Engines: each holds cells in its own way and advances them. All give the same cells.

mod auto;
mod cycles;
pub(crate) mod dense;
mod hashlife;
mod reference;
mod reflect;
mod space;
mod sparse;
#[cfg(test)]
pub(crate) mod tests;
mod workers;

use std::fmt;
use std::str::FromStr;

use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::kernel::Simd;
use crate::memory::Budget;
use crate::names::{name_of, named};
use crate::pattern::{self, Pattern};
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges, World, WorldKind};
use auto::{OnBoard, OnPlane};
use cycles::Skipping;
pub(crate) use cycles::{Cycles, Traced};
use reference::Reference;
use reflect::Reflecting;
pub(crate) use workers::most_threads;

pub(crate) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Advances by at most `most` generations, which is not 0, and returns how many. It comes back
    /// within moments, with 0 if need be, so that the caller may show progress or stop. After an error
    /// the cells are as they were.
    fn stride(&mut self, most: &Count) -> Result<Count>;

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
    Reference,
}

const NAMES: [(EngineKind, &str); 5] = [
    (EngineKind::Auto, "auto"),
    (EngineKind::Dense, "dense"),
    (EngineKind::Sparse, "sparse"),
    (EngineKind::HashLife, "hashlife"),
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

/// Whether the cells beyond a board's edges can be stepped like any others, for many generations on end.
/// Where they are turned or reflected, that takes a rule that does not mind.
fn has_deep_surroundings(board: Board, rule: &Rule) -> bool {
    !board.turns_cells() || rule.is_isotropic()
}

/// Refuses a run that cannot be made, before any cell is allocated.
pub(crate) fn check(rule: &Rule, world: &World, tuning: Tuning) -> Result<()> {
    let (kind, refusal) = (world.kind(), |cause: String| Err(Error::invalid(cause)));
    if rule.fills_empty_space() && world.size().is_none() {
        return refusal(format!(
            "{rule} has birth on 0, which would fill the {kind} world at once; give one with --size"
        ));
    }
    if (rule.fills_empty_space() || rule.states() > 2) && kind == WorldKind::plain(Edges::Reflect) {
        let fault = if rule.states() > 2 { "more than two states" } else { "birth on 0" };
        return refusal(format!("the reflect world cannot run {rule}, which has {fault}; try flat"));
    }
    if rule.is_spatial()
        && ![WorldKind::Infinite, WorldKind::plain(Edges::Torus), WorldKind::plain(Edges::Flat)].contains(&kind)
    {
        return refusal(format!("in three dimensions the worlds are infinite, torus and flat, not {kind}"));
    }
    let engine = match (tuning.engine, world.board) {
        (EngineKind::HashLife, _) if rule.is_spatial() => {
            return refusal("the hashlife engine does not run three dimensions".into());
        }
        (EngineKind::Dense, None) | (EngineKind::Sparse | EngineKind::HashLife, Some(_)) => {
            return refusal(format!("the {} engine does not run the {kind} world", tuning.engine));
        }
        (_, Some(board)) if world.depth.is_some() => space::box_bytes(board.size, world.depth.unwrap_or(1), tuning)?,
        (EngineKind::Reference, Some(board)) => Bitmap::bytes(board.size),
        (_, Some(board)) if board.edges().is_some() => dense::bytes(board.size, tuning)?,
        (_, Some(board)) => (board.size.cells() as f64 / sparse::TILE_CELLS * sparse::TILE_BYTES) as u64,
        (_, None) => 0,
    };
    let Some(volume) = world.volume().filter(|_| world.size().is_some()) else { return Ok(()) };
    let bytes = engine.saturating_add(pattern::flat_bytes(volume)).saturating_mul(rule.planes() as u64);
    tuning.budget.check(bytes, format_args!("a {volume} board"))
}

/// The engine that `tuning` asks for. The pattern lies inside the world.
pub(crate) fn start(pattern: Pattern, rule: Rule, world: &World, tuning: Tuning) -> Result<Box<dyn Engine>> {
    check(&rule, world, tuning)?;
    let budget = tuning.budget;
    Ok(match world.board {
        _ if tuning.engine == EngineKind::Reference => {
            Box::new(Reference { pattern, rule, world: world.clone(), budget })
        }
        _ if rule.is_spatial() => space::start(&pattern, &rule, world, tuning)?,
        None => Box::new(OnPlane::new(pattern, rule, tuning)),
        Some(board) if board.edges() == Some(Edges::Reflect) => {
            Box::new(Skipping::new(Reflecting::new(pattern, rule, board.size, tuning), budget))
        }
        Some(board) => Box::new(Skipping::new(OnBoard::new(pattern, rule, board, tuning), budget)),
    })
}
