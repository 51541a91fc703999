//! Runs a bounded world, either *whole* on the dense engine, or as *tiles* on the sparse engine.
//!
//! The dense engine is faster for each cell, but the sparse engine skips whatever is empty or
//! still. Tiles count their work, and are given up once they have lost more than a move costs. A
//! whole board gives no such sign, so now and then it is *reviewed*: two samples of its cells, a few
//! generations apart, show what share of the tiles would be awake.

use super::DENSE_UPDATES_PER_VISIT;
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point};
use crate::engine::dense::{self, ActivitySample, WholeBoard};
use crate::engine::sparse::{self, MAX_GENERATIONS_PER_VISIT, Sparse};
use crate::engine::{BoardEngine, CellAccess, Engine, EngineKind, Resources, Summary, Traced};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges};

/// The earliest age for a review. A shorter run could not repay a move.
const FIRST_REVIEW_AGE: u64 = 48;

/// The generations between the two samples of a review. It is a multiple of every period that can
/// sleep on tiles, and of the generations in most passes of the dense engine.
const REVIEW_GENERATIONS: u64 = 24;

/// The age stops growing here, so that it can always be doubled.
const MAX_AGE: u64 = u64::MAX / 2;

/// Tiles are chosen if they promise to be this many times faster. The margin pays for the move, and
/// keeps the cells from moving straight back.
const MIN_EXPECTED_SPEEDUP: f64 = 2.0;

/// An estimate of what a move between the engines costs: a fixed part, and a part for each tile. It
/// includes the first rounds, in which all tiles are awake.
const MOVE_FIXED_VISITS: f64 = 500.0;
const MOVE_VISITS_PER_TILE: f64 = 6.0;

/// Tiles may also lose this share of all their work so far, so that a busy spell does not end a
/// long stay on them. The detector of cycles causes such spells, by asking for single generations.
const TOLERATED_SHARE_OF_WORK: f64 = 0.25;

/// Under a rule table a visit skips the rows in which nothing moves, and is taken to cost this
/// share of a full one.
const VISIT_SHARE_UNDER_TABLE: f64 = 0.5;

/// Tiles may take one byte for this many cells of the board, and [`TILE_ALLOWANCE_BYTES`] more.
/// That keeps the run within the memory that the whole board is allowed.
const BOARD_CELLS_PER_TILE_BYTE: u64 = 32;
const TILE_ALLOWANCE_BYTES: u64 = 24 << 20;

/// Tiles are chosen only if their number can grow by this factor without reaching its limit.
const TILE_HEADROOM: f64 = 1.25;

enum Mode {
    /// No engine is running.
    Idle(Pattern),
    Whole(Box<dyn WholeBoard>),
    Tiles(Box<Sparse>),
}

/// A review that has taken its first sample.
struct Review {
    first_sample: ActivitySample,
    /// The age at which the second sample is due.
    end_age: u64,
}

/// The automatic engine for a bounded world of two dimensions.
pub(in crate::engine) struct AutoBoard {
    mode: Mode,
    board: Board,
    rule: Rule,
    resources: Resources,
    /// The threads that the whole board can keep busy.
    threads: usize,
    /// The number of generations that it has advanced.
    age: u64,
    /// The age up to which the run is expected to go on.
    expected_age: u64,
    next_review_age: u64,
    review: Option<Review>,
    /// The visits that tiles have lost against the whole board, less those that they have won
    /// back since.
    loss_on_tiles: f64,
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
            threads: dense::threads(board.size, resources),
            age: 0,
            expected_age: u64::MAX,
            next_review_age: FIRST_REVIEW_AGE,
            review: None,
            loss_on_tiles: 0.0,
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

    /// Access to single cells. It starts an engine if none is running.
    pub(in crate::engine) fn cells(&mut self) -> Result<&mut dyn CellAccess> {
        self.start_if_idle()?;
        match &mut self.mode {
            Mode::Idle(_) => unreachable!("an engine has just been started"),
            Mode::Whole(engine) => Ok(engine.as_mut()),
            Mode::Tiles(tiles) => Ok(tiles.as_mut()),
        }
    }

    /// As [`CellAccess::toggle_cells`], but it leaves tiles if they run out of memory.
    pub(in crate::engine) fn toggle_cells(&mut self, cells: &[Point]) -> Result<()> {
        if let Err(error) = self.cells()?.toggle_cells(cells) {
            self.move_to_whole(self.board.edges().ok_or(error)?)?;
            self.cells()?.toggle_cells(cells)?;
        }
        Ok(())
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

    fn start_if_idle(&mut self) -> Result<()> {
        let Mode::Idle(pattern) = &self.mode else {
            return Ok(());
        };
        let Some(edges) = self.board.edges() else {
            // Golly's other grids join rows to columns or to shifted rows, which only tiles can do.
            self.mode = Mode::Tiles(self.start_tiles(pattern)?);
            return Ok(());
        };
        if self.tiles_could_pay() {
            let tiles = pattern.occupied_area() / sparse::TILE_CELLS;
            if self.is_promising(self.tile_pace(tiles, u64::MAX))
                && self.can_hold(tiles)
                && let Ok(tiles) = self.start_tiles(pattern)
            {
                self.mode = Mode::Tiles(tiles);
                return Ok(());
            }
        }
        self.move_to_whole(edges)
    }

    /// Begins or ends a review of the whole board if that is due. `stride` is the number of
    /// generations that the caller is asking for.
    fn review_whole_board(&mut self, stride: u64) {
        let Mode::Whole(engine) = &self.mode else {
            return;
        };
        if let Some(review) = self.review.take_if(|review| self.age >= review.end_age) {
            let sample = engine.sample_activity();
            self.next_review_age = self.age + self.age / 2;
            self.consider_tiles(sample.share_changed_since(&review.first_sample), stride);
        } else if self.review.is_none()
            && self.age >= self.next_review_age
            && self.tiles_could_pay()
        {
            self.review = Some(Review {
                first_sample: engine.sample_activity(),
                end_age: self.age + REVIEW_GENERATIONS,
            });
        }
    }

    /// Moves a whole board to tiles if that pays while this share of them is awake. On any failure
    /// the board stays whole, or waits with no engine.
    fn consider_tiles(&mut self, awake_share: f64, stride: u64) {
        let all_tiles = self.all_tiles();
        let pace = self.tile_pace((awake_share * all_tiles).max(1.0), stride);
        let generations_left = self.expected_age.saturating_sub(self.age) as f64;
        let saving = (self.whole_pace() - pace) * generations_left;
        if !self.is_promising(pace) || saving < moving_cost(all_tiles) {
            return;
        }
        // Copying the board is costly, so a failed attempt is not repeated soon.
        self.next_review_age = 2 * self.age;
        let Ok(pattern) = self.pattern() else {
            return;
        };
        if self.can_hold(pattern.occupied_area() / sparse::TILE_CELLS) {
            // This frees the dense engine before the tiles take their memory.
            self.mode = Mode::Idle(pattern.clone());
            if let Ok(tiles) = self.start_tiles(&pattern) {
                self.mode = Mode::Tiles(tiles);
            }
        }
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
        self.review = None;
        self.loss_on_tiles = 0.0;
        Ok(())
    }

    /// Moves the cells off tiles, and keeps them off for a while.
    fn give_up_tiles(&mut self, edges: Edges) -> Result<()> {
        self.next_review_age = FIRST_REVIEW_AGE.max(2 * self.age);
        self.move_to_whole(edges)
    }

    /// Whether tiles could be worth using for any pattern on this board.
    fn tiles_could_pay(&self) -> bool {
        !self.rule.fills_empty_space() && self.is_promising(self.tile_pace(1.0, u64::MAX))
    }

    fn is_promising(&self, tile_pace: f64) -> bool {
        MIN_EXPECTED_SPEEDUP * tile_pace < self.whole_pace()
    }

    fn can_hold(&self, tiles: f64) -> bool {
        (TILE_HEADROOM * tiles).min(self.all_tiles()) < self.max_tiles()
    }

    /// How many tiles would cover the board.
    fn all_tiles(&self) -> f64 {
        Sparse::tiles_to_cover(self.board.size)
    }

    /// Whether the tiles have lost too much against the whole board, or have become too many.
    fn should_give_up(&self, tiles: &Sparse) -> bool {
        let tolerated = moving_cost(tiles.tiles())
            + TOLERATED_SHARE_OF_WORK * tiles.visits() / tiles.threads() as f64;
        self.loss_on_tiles > tolerated || tiles.tiles() > self.max_tiles()
    }

    /// An estimate of each thread's pace with this many awake tiles, if no stride is longer than
    /// `stride`.
    fn tile_pace(&self, awake_tiles: f64, stride: u64) -> f64 {
        let full_round = MAX_GENERATIONS_PER_VISIT as f64;
        let extra_rounds = full_round / full_round.min(stride as f64);
        let threads = Sparse::threads_for(awake_tiles as usize, self.threads) as f64;
        let pace = extra_rounds * Sparse::pace_for(awake_tiles * sparse::TILE_CELLS) / threads;
        match self.rule.as_table() {
            Some(_) => VISIT_SHARE_UNDER_TABLE * pace,
            None => pace,
        }
    }

    /// What one generation of the whole board costs each thread, in visits.
    fn whole_pace(&self) -> f64 {
        self.board.size.cells() as f64 / DENSE_UPDATES_PER_VISIT / self.threads as f64
    }

    fn max_tiles(&self) -> f64 {
        let bytes = self.board.size.cells() / BOARD_CELLS_PER_TILE_BYTE + TILE_ALLOWANCE_BYTES;
        bytes as f64 / sparse::TILE_BYTES
    }
}

/// What it costs to move this many tiles to the other engine, in visits.
fn moving_cost(tiles: f64) -> f64 {
    MOVE_FIXED_VISITS + MOVE_VISITS_PER_TILE * tiles
}

impl Engine for AutoBoard {
    /// A bounded run is reported as dense even while it is on tiles.
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        self.start_if_idle()?;
        self.review_whole_board(max_generations.at_most(u64::MAX));
        if let Mode::Tiles(tiles) = &self.mode
            && self.should_give_up(tiles)
            && let Some(edges) = self.board.edges()
        {
            self.give_up_tiles(edges)?;
        }

        let whole_pace = self.whole_pace();
        let done = match (&mut self.mode, &self.review) {
            (Mode::Idle(_), _) => 0.into(),
            (Mode::Whole(engine), None) => engine.advance_some(max_generations)?,
            (Mode::Whole(engine), Some(review)) => {
                let limit = max_generations.at_most(review.end_age - self.age);
                engine.advance_some(&limit.into())?
            }
            (Mode::Tiles(tiles), _) => {
                let visits_before = tiles.visits();
                let done = match (tiles.advance_some(max_generations), self.board.edges()) {
                    // Tiles can run out of memory, but the whole board is known to fit the budget.
                    (Err(_), Some(edges)) => {
                        self.give_up_tiles(edges)?;
                        return Ok(0.into());
                    }
                    (outcome, _) => outcome?,
                };
                let visits_per_thread = (tiles.visits() - visits_before) / tiles.threads() as f64;
                let loss = visits_per_thread - whole_pace * done.approximate();
                self.loss_on_tiles = (self.loss_on_tiles + loss).max(0.0);
                done
            }
        };
        self.age = self.age.saturating_add(done.at_most(u64::MAX)).min(MAX_AGE);
        Ok(done)
    }

    /// A run that comes in many calls, as a sampled one does, is expected to last at least as long
    /// again as it has.
    fn announce(&mut self, generations: &Count) {
        let generations_left = generations.at_most(MAX_AGE).max(self.age);
        self.expected_age = self.age + generations_left;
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

    fn population(&self) -> Count {
        match &self.mode {
            Mode::Idle(pattern) => pattern.population(),
            Mode::Whole(engine) => engine.population(),
            Mode::Tiles(tiles) => tiles.population(),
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

    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        match self.running_engine() {
            Some(engine) => engine.sketch(visit),
            None => self.trace(visit),
        }
    }

    fn trace_cost(&self) -> f64 {
        match self.running_engine() {
            Some(engine) => engine.trace_cost(),
            None => 1.0,
        }
    }
}
