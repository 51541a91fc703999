//! Engines: each holds cells in its own way and advances them. All give the same cells.

mod dense;
mod reference;
mod reflect;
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
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges, World};

pub(crate) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Advances by at least one generation and at most `most`, and returns how many. It comes back
    /// within moments if it can, so that the caller may show progress or stop.
    fn stride(&mut self, most: &Count) -> Result<Count>;

    fn pattern(&self) -> Result<Pattern>;

    fn census(&self) -> Census;
}

/// How many cells live, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub(crate) population: Count,
    pub(crate) bounds: Option<Bounds>,
}

impl Census {
    fn of(cells: &Bitmap) -> Self {
        Self { population: cells.population().into(), bounds: cells.extent().map(Bounds::from) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EngineKind {
    #[default]
    Auto,
    Dense,
    Reference,
}

const NAMES: [(EngineKind, &str); 3] =
    [(EngineKind::Auto, "auto"), (EngineKind::Dense, "dense"), (EngineKind::Reference, "reference")];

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

/// Refuses a run that cannot be made, before any cell is allocated.
pub(crate) fn check(rule: &Rule, world: &World, tuning: Tuning) -> Result<()> {
    let Some(board) = world.board else {
        return Err(Error::invalid("only bounded worlds run; give one with --size WxH"));
    };
    if board.edges == Edges::Reflect && rule.fills_empty_space() {
        return Err(Error::invalid(format!("the reflect world cannot run {rule}, which has birth on 0; try flat")));
    }
    let engine = match tuning.engine {
        EngineKind::Reference => Bitmap::bytes(board.size),
        EngineKind::Auto | EngineKind::Dense => dense::bytes(board.size, tuning)?,
    };
    tuning.budget.check(engine.saturating_add(Bitmap::bytes(board.size)), format_args!("a {} board", board.size))
}

/// Starts the engine that `tuning` asks for. The pattern lies inside the world.
pub(crate) fn start(pattern: Pattern, rule: &Rule, world: &World, tuning: Tuning) -> Result<Box<dyn Engine>> {
    check(rule, world, tuning)?;
    let Board { edges, size } = world.board.ok_or(Error::invalid("only bounded worlds run"))?;
    let cells = pattern.into_bitmap(size)?;
    match tuning.engine {
        EngineKind::Reference => Ok(Box::new(reference::Reference::new(cells, rule.clone(), edges))),
        _ if edges == Edges::Reflect => Ok(Box::new(reflect::Reflecting::new(cells, rule.clone(), tuning))),
        _ => dense::start(&cells, rule, edges, tuning),
    }
}
