//! A bounded world: stepped whole, or as tiles while little of it is awake.

use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::engine::sparse::{self, Sparse};
use crate::engine::{BoardEngine, Engine, EngineKind, Resources, Summary, Traced, dense};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges};

/// The dense engine steps this many cells in the time of one visit to a tile.
const CELLS_A_VISIT: f64 = 2.0 * sparse::VISIT_UPDATES;

/// The age at which a board that is stepped whole is first looked at for empty space. The age doubles each time.
const FIRST_REVIEW: u64 = 960;

/// From this age on, it costs little to find out whether a full board has gone to sleep.
const SETTLING_AGE: u64 = 7000;

enum Mode {
    Idle(Pattern),
    Whole(Box<dyn BoardEngine>),
    Tiles(Box<Sparse>),
}

pub(in crate::engine) struct OnBoard {
    mode: Mode,
    board: Board,
    rule: Rule,
    resources: Resources,
    age: u64,
    next_review: u64,
}

impl OnBoard {
    pub(in crate::engine) fn new(
        pattern: Pattern,
        rule: Rule,
        board: Board,
        resources: &Resources,
    ) -> Self {
        Self {
            mode: Mode::Idle(pattern),
            board,
            rule,
            resources: resources.clone(),
            age: 0,
            next_review: FIRST_REVIEW,
        }
    }

    pub(in crate::engine) fn budget(&self) -> Budget {
        self.resources.budget
    }

    /// Stops the engine, and gives the cells to be changed.
    pub(in crate::engine) fn pattern_mut(&mut self) -> Result<&mut Pattern> {
        loop {
            match self.mode {
                Mode::Idle(ref mut pattern) => return Ok(pattern),
                _ => self.mode = Mode::Idle(self.pattern()?),
            }
        }
    }

    /// What a generation of the whole board costs, in visits.
    fn whole_pace(&self) -> f64 {
        self.board.size.cells() as f64 / CELLS_A_VISIT
    }

    /// As many as keep the run within the memory that the whole board is allowed.
    fn most_tiles(&self) -> f64 {
        (self.board.size.cells() / 32 + (16 << 20)) as f64 / sparse::TILE_BYTES
    }

    fn tiles_could_pay(&self) -> bool {
        !self.rule.fills_empty_space() && 4.0 * Sparse::pace_for(0.0) < self.whole_pace()
    }

    /// With `may_sleep`, tiles are tried even on a board that they fill.
    fn tiles_for(&self, pattern: &Pattern, may_sleep: bool) -> Option<Mode> {
        let area = self.tiles_could_pay().then(|| pattern.occupied_area())?;
        let is_promising = may_sleep || 2.0 * Sparse::pace_for(area) < self.whole_pace();
        let fits = 1.25 * area / sparse::TILE_CELLS < self.most_tiles();
        let tiles = (is_promising && fits)
            .then(|| Sparse::new(pattern, &self.rule, Some(self.board), &self.resources));
        Some(Mode::Tiles(Box::new(tiles?.ok()?)))
    }

    fn step_whole(&mut self, edges: Edges) -> Result<()> {
        let board = self.board;
        let rule = self.rule.clone();
        let pattern = self.pattern_mut()?;
        let cells = pattern.windows(&BigPoint::default(), board.size, rule.planes())?;
        // The old store is freed before the engine takes its memory.
        *pattern = cells.clone().into();
        self.mode = Mode::Whole(dense::start(&cells, &rule, edges, &self.resources)?);
        self.next_review = FIRST_REVIEW.max(2 * self.age);
        Ok(())
    }

    fn choose_mode(&mut self) -> Result<()> {
        let Some(edges) = self.board.edges() else {
            // Golly's other grids join rows to columns or to other rows, which only tiles can follow.
            if let Mode::Idle(pattern) = &self.mode {
                self.mode = Mode::Tiles(Box::new(Sparse::new(
                    pattern,
                    &self.rule,
                    Some(self.board),
                    &self.resources,
                )?));
            }
            return Ok(());
        };
        match &self.mode {
            Mode::Idle(pattern) => match self.tiles_for(pattern, false) {
                Some(tiles) => self.mode = tiles,
                None => self.step_whole(edges)?,
            },
            Mode::Whole(engine) if self.age >= self.next_review && self.tiles_could_pay() => {
                self.next_review = 2 * self.age;
                if let Some(tiles) = engine
                    .pattern()
                    .ok()
                    .and_then(|pattern| self.tiles_for(&pattern, self.age >= SETTLING_AGE))
                {
                    self.mode = tiles;
                }
            }
            Mode::Tiles(tiles) => {
                // At first all tiles are awake, which says nothing.
                let is_slower =
                    tiles.visits() > 4.0 * tiles.tiles() && tiles.pace() > self.whole_pace();
                if is_slower || tiles.tiles() > self.most_tiles() {
                    self.step_whole(edges)?;
                }
            }
            Mode::Whole(_) => {}
        }
        Ok(())
    }

    fn engine(&self) -> Option<&dyn BoardEngine> {
        match &self.mode {
            Mode::Idle(_) => None,
            Mode::Whole(engine) => Some(&**engine),
            Mode::Tiles(tiles) => Some(&**tiles),
        }
    }
}

impl Engine for OnBoard {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        self.choose_mode()?;
        let done = match &mut self.mode {
            Mode::Whole(engine) => engine.advance_some(most)?,
            Mode::Tiles(tiles) => match (tiles.advance_some(most), self.board.edges()) {
                // The whole board is known to fit the budget.
                (Err(_), Some(edges)) => self.step_whole(edges).map(|()| 0.into())?,
                (outcome, _) => outcome?,
            },
            Mode::Idle(_) => 0.into(),
        };
        self.age = self
            .age
            .saturating_add(done.at_most(u64::MAX))
            .min(u64::MAX / 2);
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        match &self.mode {
            Mode::Idle(pattern) => Ok(pattern.clone()),
            Mode::Whole(engine) => engine.pattern(),
            Mode::Tiles(tiles) => tiles.pattern(),
        }
    }

    fn summary(&self) -> Summary {
        match &self.mode {
            Mode::Idle(pattern) => Summary::of(pattern),
            Mode::Whole(engine) => engine.summary(),
            Mode::Tiles(tiles) => tiles.summary(),
        }
    }
}

impl Traced for OnBoard {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        match self.engine() {
            Some(engine) => {
                visit(&[matches!(self.mode, Mode::Tiles(_)).into()]);
                engine.trace(visit);
            }
            // With no engine there are no words to compare, so it equals no other moment.
            None => visit(&[2, self.age]),
        }
    }

    fn trace_cost(&self) -> f64 {
        self.engine().map_or(1.0, |engine| engine.trace_cost())
    }
}
