//! A run: cells, rule, world and generation, on an engine that suits them.

mod setup;

use std::fmt;
use std::io::{Read, Write};
use std::ops::ControlFlow;

use crate::count::Count;
use crate::engine::{self, Census, Engine, EngineKind, Gpu, Tuning};
use crate::error::{Error, Result};
use crate::format::{self, Document, Format, Notes, Placement, Snapshot};
use crate::geometry::Bounds;
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::World;
pub(crate) use setup::Choices;

/// Cells in a world, under a rule, at some generation.
///
/// ```
/// use lifewarp::{Edges, Pattern, Point, Rule, Universe, World};
///
/// let blinker = Pattern::from_points([1, 2, 3].map(|x| Point::new(x, 2)));
/// let mut universe = Universe::new(blinker, Rule::default(), World::bounded(Edges::Torus, 5, 5)?)?;
/// universe.advance(101)?;
/// assert_eq!(universe.pattern()?.state(Point::new(2, 1)), 1);
/// # Ok::<(), lifewarp::Error>(())
/// ```
pub struct Universe {
    rule: Rule,
    world: World,
    generation: Count,
    notes: Notes,
    tuning: Tuning,
    gpu: Gpu,
    engine: Box<dyn Engine>,
}

impl Universe {
    /// Generation 0, with the pattern where it is. Fails if a live cell is outside the world, the
    /// world cannot run the rule, the rule lacks a cell's state, or memory cannot hold it.
    pub fn new(pattern: Pattern, rule: Rule, world: World) -> Result<Self, Error> {
        check_states(&pattern, &rule)?;
        let document = Document::new(pattern, Placement::Exact).in_world(Some(world.kind()), world.volume());
        Self::open(document, &Choices { rule: Some(rule), ..Choices::default() }, Tuning::default(), Gpu::default())
    }

    /// Reads a pattern file, whose format is told by its content, with the rule, world and generation
    /// that it gives.
    pub fn read(source: impl Read) -> Result<Self, Error> {
        Self::open(format::read(source, Budget::default())?, &Choices::default(), Tuning::default(), Gpu::default())
    }

    /// Starts a source, with the user's choices in place of its own.
    pub(crate) fn open(mut document: Document, choices: &Choices, tuning: Tuning, gpu: Gpu) -> Result<Self> {
        let (rule, world) = choices.settle(&mut document)?;
        let engine = engine::start(document.pattern, rule.clone(), &world, tuning, &gpu)?;
        Ok(Self { rule, world, generation: document.generation, notes: document.notes, tuning, gpu, engine })
    }

    /// The same run, with other cells at another generation. They lie inside the world.
    pub(crate) fn with_cells(&self, pattern: Pattern, generation: Count) -> Result<Self> {
        let (rule, world, tuning) = (self.rule.clone(), self.world.clone(), self.tuning);
        let gpu = self.gpu.clone();
        let engine = engine::start(pattern, rule.clone(), &world, tuning, &gpu)?;
        Ok(Self { rule, world, generation, notes: self.notes.clone(), tuning, gpu, engine })
    }

    /// These cells and this run's notes, as a source that another rule or world can be chosen for.
    pub(crate) fn reopened(&self, pattern: Pattern, generation: Count, choices: &Choices) -> Result<Self> {
        check_states(&pattern, choices.rule.as_ref().unwrap_or(&self.rule))?;
        let mut document =
            Document::new(pattern, Placement::Loose).in_world(Some(self.world.kind()), self.world.volume());
        (document.rule, document.generation, document.notes) =
            (Some(Ok(self.rule.clone())), generation, self.notes.clone());
        Self::open(document, choices, self.tuning, self.gpu.clone())
    }

    /// A copy that runs on by itself.
    pub(crate) fn fork(&self) -> Result<Self> {
        self.with_cells(self.pattern()?, self.generation())
    }

    /// Advances by this many generations. If memory runs out on the way, the universe stays whole
    /// at the generation that it reached.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.advance_by(&generations.into())
    }

    /// As [`Universe::advance`], for a count of any size. The last generation is 2⁴⁰⁹⁶.
    pub fn advance_by(&mut self, generations: &Count) -> Result<(), Error> {
        self.advance_to(&self.generation.plus(generations), |_| ControlFlow::Continue(()))
    }

    /// Advances towards `target`, telling `watch` the generation every few moments, until it breaks.
    pub(crate) fn advance_to(
        &mut self,
        target: &Count,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        target.check_as_generation()?;
        if self.generation < *target {
            self.engine.expect(&target.minus(&self.generation));
        }
        while self.generation < *target && watch(&self.generation).is_continue() {
            let done = self.engine.stride(&target.minus(&self.generation))?;
            self.generation = self.generation.plus(&done);
        }
        Ok(())
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> Count {
        self.generation.clone()
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        self.engine.population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.census().bounds
    }

    /// The rule that it runs.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The world that it runs in.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// A copy of the cells. Fails only if there is no memory for it.
    pub fn pattern(&self) -> Result<Pattern, Error> {
        self.engine.pattern()
    }

    /// Writes the cells as a file, with the rule, world and generation if the format has room for them.
    /// A pattern that is beyond the format's limits is refused before anything is written. Only RLE and
    /// macrocell files tell dying cells from live ones.
    pub fn write(&self, format: Format, sink: impl Write) -> Result<(), Error> {
        let snapshot = self.snapshot()?;
        format.checked_bytes(&snapshot)?;
        format.write(&snapshot, sink)
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot<'_>> {
        let Self { rule, world, generation, notes, tuning, .. } = self;
        Ok(Snapshot { pattern: self.pattern()?, rule, world, generation, notes, budget: tuning.budget })
    }

    pub(crate) fn tuning(&self) -> Tuning {
        self.tuning
    }

    pub(crate) fn budget(&self) -> Budget {
        self.tuning.budget
    }

    pub(crate) fn notes(&self) -> &Notes {
        &self.notes
    }

    pub(crate) fn census(&self) -> Census {
        self.engine.census()
    }

    pub(crate) fn engine(&self) -> EngineKind {
        self.engine.kind()
    }
}

fn check_states(pattern: &Pattern, rule: &Rule) -> Result<()> {
    match pattern.highest_state().filter(|&state| u16::from(state) >= rule.states()) {
        Some(state) => Err(Error::invalid(format!("the pattern has cells in state {state}, which {rule} lacks"))),
        None => Ok(()),
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Universe({}, {}, generation {})", self.rule, self.world, self.generation)
    }
}
