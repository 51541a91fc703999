//! Runs a bounded world, either *whole* on the dense engine, or as *tiles* on the sparse engine.
//!
//! The dense engine is faster for each cell, but the sparse engine skips whatever is empty or
//! still. Tiles report their pace, so they are given up as soon as they are the slower. A whole
//! board gives no such sign, so it is *reviewed* each time that the run doubles its age.

use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::engine::sparse::{self, Sparse};
use crate::engine::{BoardEngine, Engine, EngineKind, Resources, Summary, Traced, dense};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges};

/// The dense engine updates this many cells in the time of one visit to a tile. That is, it is
/// taken to be twice as fast for each cell.
const DENSE_UPDATES_PER_VISIT: f64 = 2.0 * sparse::CELL_UPDATES_PER_VISIT;

/// The earliest age for a review. A review reads the whole board, which a short run cannot repay.
const FIRST_REVIEW_AGE: u64 = 960;

/// From this age on, a review tries tiles even if the board is full, in case most of it has become
/// still. By then, a failed attempt costs little beside the run so far.
const SETTLING_AGE: u64 = 7000;

/// The age stops growing here, so that it can always be doubled.
const MAX_AGE: u64 = u64::MAX / 2;

/// Tiles are considered only if they would be this many times faster on an empty board. A board
/// that is too small for that has little to gain from them.
const MIN_SPEEDUP_WHEN_EMPTY: f64 = 4.0;

/// Tiles are chosen if they promise to be this many times faster. The margin pays for the move, and
/// keeps the cells from moving straight back.
const MIN_EXPECTED_SPEEDUP: f64 = 2.0;

/// All tiles are awake at first, so their pace is not judged until there have been this many visits
/// for each tile.
const WARM_UP_VISITS_PER_TILE: f64 = 4.0;

/// Tiles may take one byte for this many cells of the board, and [`TILE_ALLOWANCE_BYTES`] more.
/// That keeps the run within the memory that the whole board is allowed.
const BOARD_CELLS_PER_TILE_BYTE: u64 = 32;
const TILE_ALLOWANCE_BYTES: u64 = 16 << 20;

/// Tiles are chosen only if their number can grow by this factor without reaching its limit.
const TILE_HEADROOM: f64 = 1.25;

enum Mode {
    /// No engine is running.
    Idle(Pattern),
    Whole(Box<dyn BoardEngine>),
    Tiles(Box<Sparse>),
}

/// The automatic engine for a bounded world of two dimensions.
pub(in crate::engine) struct AutoBoard {
    mode: Mode,
    board: Board,
    rule: Rule,
    resources: Resources,
    /// The number of generations that it has advanced.
    age: u64,
    next_review_age: u64,
}

impl AutoBoard {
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
            next_review_age: FIRST_REVIEW_AGE,
        }
    }

    pub(in crate::engine) fn budget(&self) -> Budget {
        self.resources.budget
    }

    /// Stops the running engine, so that the caller can change the cells. The next stride starts an
    /// engine again.
    pub(in crate::engine) fn pattern_mut(&mut self) -> Result<&mut Pattern> {
        if self.running_engine().is_some() {
            self.mode = Mode::Idle(self.pattern()?);
        }
        match &mut self.mode {
            Mode::Idle(pattern) => Ok(pattern),
            _ => unreachable!("the engine has just been stopped"),
        }
    }

    pub(super) fn is_on_tiles(&self) -> bool {
        matches!(self.mode, Mode::Tiles(_))
    }

    fn running_engine(&self) -> Option<&dyn BoardEngine> {
        match &self.mode {
            Mode::Idle(_) => None,
            Mode::Whole(engine) => Some(engine.as_ref()),
            Mode::Tiles(tiles) => Some(tiles.as_ref()),
        }
    }

    /// Starts an engine if none is running, or moves the cells if the other engine suits them more.
    fn choose_mode(&mut self) -> Result<()> {
        let Some(edges) = self.board.edges() else {
            // Golly's other grids join rows to columns or to shifted rows, which only tiles can do.
            if let Mode::Idle(pattern) = &self.mode {
                self.mode = Mode::Tiles(self.start_tiles(pattern)?);
            }
            return Ok(());
        };
        match &self.mode {
            Mode::Idle(pattern) => match self.try_tiles(pattern, MIN_EXPECTED_SPEEDUP) {
                Some(tiles) => self.mode = Mode::Tiles(tiles),
                None => self.move_to_whole(edges)?,
            },
            Mode::Whole(_) => {
                if self.age >= self.next_review_age && self.tiles_could_pay() {
                    self.review_whole_board();
                }
            }
            Mode::Tiles(tiles) => {
                if self.should_give_up(tiles) {
                    self.move_to_whole(edges)?;
                }
            }
        }
        Ok(())
    }

    /// Moves the cells to tiles if those look promising. On any failure the board stays whole.
    fn review_whole_board(&mut self) {
        self.next_review_age = 2 * self.age;
        let Ok(pattern) = self.pattern() else {
            return;
        };
        // The estimate counts every occupied tile as awake, which is far off once a board settles.
        let may_have_settled = self.age >= SETTLING_AGE;
        let min_speedup = if may_have_settled {
            0.0
        } else {
            MIN_EXPECTED_SPEEDUP
        };
        if let Some(tiles) = self.try_tiles(&pattern, min_speedup) {
            self.mode = Mode::Tiles(tiles);
        }
    }

    /// Puts the pattern on tiles, if they fit in memory and promise more than this speedup.
    fn try_tiles(&self, pattern: &Pattern, min_speedup: f64) -> Option<Box<Sparse>> {
        if !self.tiles_could_pay() {
            return None;
        }
        let area = pattern.occupied_area();
        let is_promising = min_speedup * Sparse::pace_for(area) < self.whole_pace();
        let fits = TILE_HEADROOM * area / sparse::TILE_CELLS < self.max_tiles();
        if !is_promising || !fits {
            return None;
        }
        self.start_tiles(pattern).ok()
    }

    fn start_tiles(&self, pattern: &Pattern) -> Result<Box<Sparse>> {
        let tiles = Sparse::new(pattern, &self.rule, Some(self.board), &self.resources)?;
        Ok(Box::new(tiles))
    }

    fn move_to_whole(&mut self, edges: Edges) -> Result<()> {
        let size = self.board.size;
        let plane_count = self.rule.planes();
        let pattern = self.pattern_mut()?;
        let planes = pattern.windows(&BigPoint::default(), size, plane_count)?;
        // This frees the old store before the dense engine takes its memory.
        *pattern = planes.clone().into();
        self.mode = Mode::Whole(dense::start(&planes, &self.rule, edges, &self.resources)?);
        self.next_review_age = FIRST_REVIEW_AGE.max(2 * self.age);
        Ok(())
    }

    /// Whether tiles could be worth using for any pattern on this board.
    fn tiles_could_pay(&self) -> bool {
        let empty_pace = Sparse::pace_for(0.0);
        !self.rule.fills_empty_space() && MIN_SPEEDUP_WHEN_EMPTY * empty_pace < self.whole_pace()
    }

    /// Whether the tiles have become slower than the whole board, or too many.
    fn should_give_up(&self, tiles: &Sparse) -> bool {
        let has_warmed_up = tiles.visits() > WARM_UP_VISITS_PER_TILE * tiles.tiles();
        let is_slower = has_warmed_up && tiles.pace() > self.whole_pace();
        is_slower || tiles.tiles() > self.max_tiles()
    }

    /// What one generation of the whole board costs, in visits.
    fn whole_pace(&self) -> f64 {
        self.board.size.cells() as f64 / DENSE_UPDATES_PER_VISIT
    }

    fn max_tiles(&self) -> f64 {
        let bytes = self.board.size.cells() / BOARD_CELLS_PER_TILE_BYTE + TILE_ALLOWANCE_BYTES;
        bytes as f64 / sparse::TILE_BYTES
    }
}

impl Engine for AutoBoard {
    /// A bounded run is reported as dense even while it is on tiles.
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        self.choose_mode()?;
        let done = match &mut self.mode {
            Mode::Idle(_) => 0.into(),
            Mode::Whole(engine) => engine.advance_some(max_generations)?,
            Mode::Tiles(tiles) => {
                let outcome = tiles.advance_some(max_generations);
                // Tiles can run out of memory, but the whole board is known to fit the budget.
                if outcome.is_err()
                    && let Some(edges) = self.board.edges()
                {
                    self.move_to_whole(edges)?;
                    return Ok(0.into());
                }
                outcome?
            }
        };
        self.age = self.age.saturating_add(done.at_most(u64::MAX)).min(MAX_AGE);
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

impl Traced for AutoBoard {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        // Each mode lays its cells out in its own way, so a trace starts with a word for the mode.
        const WHOLE: u64 = 0;
        const TILES: u64 = 1;
        const IDLE: u64 = 2;

        let Some(engine) = self.running_engine() else {
            // There are no words to compare. The age makes this trace differ from any other.
            visit(&[IDLE, self.age]);
            return;
        };
        let mode = if self.is_on_tiles() { TILES } else { WHOLE };
        visit(&[mode]);
        engine.trace(visit);
    }

    fn trace_cost(&self) -> f64 {
        match self.running_engine() {
            Some(engine) => engine.trace_cost(),
            None => 1.0,
        }
    }
}
