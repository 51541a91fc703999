//! The sparse engine, which steps only the parts of the plane where something is happening.
//!
//! # Tiles and windows
//!
//! The plane is cut into *tiles* of 52x32 cells. A tile is made when the pattern reaches it, and
//! freed when the pattern has left (`grid`). A tile together with a *margin* of 6 cells from its
//! eight neighbours is a *window*, and each row of a window fills one 64-bit word (`tile`).
//!
//! ```text
//!      6        52         6
//!    +----+--------------+----+
//!    | NW |      N       | NE |  6
//!    +----+--------------+----+
//!    | W  |   the tile   | E  |  32
//!    +----+--------------+----+
//!    | SW |      S       | SE |  6
//!    +----+--------------+----+
//!    <-- one word per row --->
//! ```
//!
//! A cell's influence spreads by at most one cell per generation, so the window holds everything
//! that can affect the tile in the next 6 generations. A *visit* copies the window (`window`),
//! steps it that many times without looking at any other tile, and stores the tile's new cells.
//! Each lane of a vector visits a different tile, with the dense engine's kernels (`visit`). A
//! window that holds nothing but a glider or the like is looked up instead (`small_objects`).
//!
//! # Sleep
//!
//! If a window is the same as at the last visit, the outcome will be the same too. So a tile
//! *sleeps* until it, or the part of a neighbour that lies in its window, has changed (`wake`).
//! Anything whose period divides 6, such as a block, a blinker or a pulsar, costs nothing. Under a
//! rule table, a visit also skips the rows in which nothing moves (`changing_rows`).
//!
//! # Rounds
//!
//! A *round* visits every tile that is awake. There are two copies of all cells. A round reads one
//! and writes the other, and then they swap, so threads can divide the tiles among them with no
//! locks. The swaps make a sleeping tile show its two copies by turns.
//!
//! So a tile can also sleep if its window is the same as *two* rounds ago, which lets any period
//! that divides 12 sleep. Looking that far back costs a little more, and keeps a tile awake for one
//! more round. It is done unless the rule is Conway's and the rounds are of full length, where
//! next to nothing has such a period.
//!
//! Every tile must wake when the number of generations in a round changes, so a run that is
//! sampled often takes rounds that divide its interval (`round_length`).
//!
//! # Bounded worlds
//!
//! The same tiles can run a board that is mostly empty or still. Where a window sticks out of the
//! board, it is filled with the cells that the world puts beyond the edge (`edge`).

mod cell_access;
mod changing_rows;
mod edge;
mod grid;
mod read;
mod round_length;
mod small_objects;
#[cfg(test)]
mod tests;
mod tile;
mod visit;
mod wake;
mod wake_flags;
mod window;

use super::{Engine, EngineKind, Resources, Summary};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect, Size};
use crate::circuit::Layout;
use crate::kernel::{Kernel, MAX_LANES};
use crate::pattern::Pattern;
use crate::platform::stride_work;
use crate::platform::threads::{Workers, thread_count};
use crate::rule::Rule;
use crate::world::Board;
use grid::Grid;
use round_length::RoundLengths;
use small_objects::{Round, SmallObjects};
use tile::{MARGIN, Rows, TILE_HEIGHT, TILE_WIDTH, TileId};
use visit::Visits;
use wake::PendingWork;

/// How error messages refer to this engine.
const ENGINE_NAME: &str = "the sparse engine";

/// Each generation uses up one cell of a window's margin. The number is even, which a kernel that
/// takes two rules in turn relies on.
pub(super) const MAX_GENERATIONS_PER_VISIT: usize = MARGIN;

/// The cells in a tile. This and the next two are for estimates of cost.
pub(super) const TILE_CELLS: f64 = (TILE_WIDTH * TILE_HEIGHT) as f64;

/// The cell updates in a visit of full length.
pub(super) const CELL_UPDATES_PER_VISIT: f64 = TILE_CELLS * MAX_GENERATIONS_PER_VISIT as f64;

/// The memory that one plane of a tile takes.
pub(super) const TILE_BYTES: f64 = grid::BYTES_PER_TILE as f64;

/// `advance_some` returns after about this many visits by each thread. They take a millisecond or
/// two, which hides the cost of the call and still lets the caller stop promptly.
const VISITS_PER_CALL: u64 = stride_work(20_000);

/// Under a slow kernel a call makes fewer visits, so that it takes no longer than this many do under
/// Conway's rule.
const MAX_CONWAY_VISITS_PER_CALL: f64 = stride_work(200_000) as f64;

/// An estimate of what a round costs however few tiles are awake, in visits under Conway's rule.
const ROUND_OVERHEAD_VISITS: u64 = 8;

/// An estimate of what it costs to fill in a window at a board's edge, in visits under Conway's
/// rule.
const EDGE_OVERHEAD_VISITS: u64 = 3;

/// This many visits by a look-up cost as much as one that steps its window. It is an estimate.
const LOOK_UPS_PER_VISIT: u64 = 2;

/// Skipping this many rows saves as much as a visit costs. A visit steps 222 rows in all, and about
/// a fifth of its time goes into copying.
const SKIPPED_ROWS_PER_VISIT: u64 = 280;

/// A thread needs at least this many awake tiles. With fewer, the barrier after each round costs
/// more than the thread saves. The value is an estimate.
const MIN_TILES_PER_THREAD: usize = 160;

/// A round is cut into this many shares for each thread, so that one that is done early can take
/// over from one that is not. On two cores, four shares were about a tenth faster than one.
const SHARES_PER_THREAD: usize = 4;

pub(super) struct Sparse {
    /// The position of the grid's (0, 0) on the plane.
    origin: BigPoint,
    grid: Grid,
    /// Under birth on 0 a missing tile would not stay empty, so the whole board has tiles.
    keeps_empty_tiles: bool,
    kernel: Kernel,
    /// The caller's limit. Once the threads have been started, it is their number.
    thread_limit: Option<usize>,
    /// No thread is started until there is work for several.
    workers: Workers,
    round_lengths: RoundLengths,
    is_conway: bool,
    /// It is present if the rule allows visits by a look-up.
    small_objects: Option<SmallObjects>,
    /// The generations in the latest round, or 0 before the first.
    round_generations: usize,
    /// The tiles that the latest round visits, in the order of their ids.
    awake: Vec<TileId>,
    /// Whether the latest round compares its results with those of two rounds ago.
    looks_two_rounds_back: bool,
    /// The keys of the tiles whose cells have been edited since the latest round.
    edited_keys: Vec<Point>,
    /// What the latest round left to be done before the next.
    pending: PendingWork,
    /// The work so far, with overheads counted as visits too.
    visits: u64,
    /// The visits per generation in the latest call of `advance_some`.
    pace: f64,
}

impl Sparse {
    /// Copies a pattern onto tiles. If there is a board, the pattern must lie inside it.
    pub(super) fn new(
        pattern: &Pattern,
        rule: &Rule,
        board: Option<Board>,
        resources: &Resources,
    ) -> Result<Self> {
        let budget = resources.budget.for_growth_and_copy();
        // A vast pattern is refused before any of it is copied. Only a quarter of the estimate is
        // asked for, so that a pattern that might fit gets its chance.
        budget.check(estimate_bytes(pattern, rule) / 4, ENGINE_NAME)?;

        let origin = match board {
            Some(_) => BigPoint::default(),
            None => pattern.compact_corner(ENGINE_NAME, budget)?,
        };
        let mut grid = Grid::new(board, rule.planes(), budget)?;
        pattern.try_for_each_in(&origin, Rect::EVERYWHERE, |start, words| {
            grid.add_words(start, words)
        })?;
        let keeps_empty_tiles = board.is_some() && rule.fills_empty_space();
        if keeps_empty_tiles {
            grid.cover_board()?;
        }

        let kernel = match board {
            Some(_) => resources.kernel(rule, Layout::Narrow)?,
            None => resources.plane_kernel(rule)?,
        };
        let pace = Self::pace_for(grid.len() as f64 * TILE_CELLS);
        Ok(Self {
            origin,
            grid,
            keeps_empty_tiles,
            kernel,
            thread_limit: resources.threads,
            workers: Workers::new(1),
            round_lengths: RoundLengths::new(rule, board),
            is_conway: *rule == Rule::default(),
            small_objects: (rule.planes() == 1 && !rule.fills_empty_space())
                .then(SmallObjects::default),
            round_generations: 0,
            awake: Vec::new(),
            looks_two_rounds_back: false,
            edited_keys: Vec::new(),
            pending: PendingWork::default(),
            visits: 0,
            pace,
        })
    }

    /// Whether the engine would have room for a pattern, even if it grew to three times its area.
    pub(super) fn could_hold(pattern: &Pattern, rule: &Rule, budget: Budget) -> bool {
        let grown_bytes = estimate_bytes(pattern, rule).saturating_mul(3);
        budget.for_growth_and_copy().allows(grown_bytes)
            && pattern.compact_corner(ENGINE_NAME, budget).is_ok()
    }

    /// The number of tiles that exist, awake or asleep.
    pub(super) fn tiles(&self) -> f64 {
        self.grid.len() as f64
    }

    /// The number of tiles that cover a board of this size.
    pub(super) fn tiles_to_cover(size: Size) -> f64 {
        size.width.div_ceil(TILE_WIDTH) as f64 * size.height.div_ceil(TILE_HEIGHT) as f64
    }

    /// The work so far, in visits.
    pub(super) fn visits(&self) -> f64 {
        self.visits as f64
    }

    /// What a visit costs at present. See [`Kernel::relative_cost`].
    pub(super) fn relative_cost(&self) -> f64 {
        self.kernel.relative_cost()
    }

    /// The *pace* is the number of visits that a generation costs at present.
    pub(super) fn pace(&self) -> f64 {
        self.pace
    }

    /// What the pace would be if an area of this many cells were awake.
    pub(super) fn pace_for(area: f64) -> f64 {
        (area / TILE_CELLS + ROUND_OVERHEAD_VISITS as f64) / MAX_GENERATIONS_PER_VISIT as f64
    }

    /// The number of threads that a round uses at present.
    pub(super) fn threads(&self) -> usize {
        self.threads_of(&self.workers)
    }

    /// How many of `workers` the awake tiles can keep busy.
    fn threads_of(&self, workers: &Workers) -> usize {
        Self::threads_for(self.awake.len(), workers.threads())
    }

    /// How many threads this many awake tiles can keep busy.
    pub(super) fn threads_for(awake_tiles: usize, max_threads: usize) -> usize {
        (awake_tiles / MIN_TILES_PER_THREAD).clamp(1, max_threads)
    }

    /// The threads for the next few rounds. They are started when they are first needed.
    fn choose_workers(&mut self) -> Workers {
        let visits_per_round = self.pace * MAX_GENERATIONS_PER_VISIT as f64;
        let has_work_for_two = visits_per_round >= 2.0 * MIN_TILES_PER_THREAD as f64;
        if !has_work_for_two {
            return Workers::new(1);
        }
        if self.thread_limit != Some(self.workers.threads()) {
            self.workers = Workers::new(thread_count(self.thread_limit));
            self.thread_limit = Some(self.workers.threads());
        }
        self.workers.clone()
    }

    fn visits_per_call(&self) -> u64 {
        let affordable = MAX_CONWAY_VISITS_PER_CALL / self.kernel.relative_cost();
        (affordable as u64).clamp(1, VISITS_PER_CALL)
    }

    /// Runs rounds for a moment, and returns the number of generations that they advanced.
    fn run_rounds(&mut self, max_generations: &Count, workers: &Workers) -> Result<Count> {
        let generation_limit = max_generations.at_most(u64::MAX);
        let visit_limit = self.visits + self.visits_per_call() * workers.threads() as u64;
        let round_length = self.round_lengths.choose(
            generation_limit,
            self.round_generations as u64,
            self.awake.len(),
            self.grid.len(),
        );
        let mut done = 0;
        while done < generation_limit && self.visits < visit_limit {
            let generations = (generation_limit - done).min(round_length);
            match self.prepare_round(generations as usize) {
                Ok(()) => {}
                Err(error) if done == 0 => return Err(error),
                // The caller must learn how far the cells have come. Its next call gets the error.
                Err(_) => break,
            }
            if self.awake.is_empty() {
                // No round of this length will ever wake a tile, so all of them are skipped.
                let rounds = (&max_generations.0 - done) / generations;
                if rounds.bit(0) {
                    self.grid.end_round();
                }
                return Ok(Count(rounds * generations + done));
            }
            self.run_round(workers);
            done += generations;
        }
        Ok(done.into())
    }

    /// Makes and frees tiles, and lists those to visit. If memory runs out, it can be called again.
    fn prepare_round(&mut self, generations: usize) -> Result<()> {
        // A tile that one number of generations leaves unchanged may be changed by another.
        let is_new_length = generations != self.round_generations;
        if is_new_length {
            self.pending.wake_all(self.grid.view());
        }
        // A key leaves the list only once its tile exists, so that an error loses nothing.
        while let Some(&key) = self.pending.keys_to_wake.last() {
            let tile = self.grid.get_or_insert(key)?;
            self.grid.wake(tile);
            self.pending.keys_to_wake.pop();
        }
        for tile in self.pending.empty_tiles.drain(..) {
            if !self.keeps_empty_tiles {
                self.grid.free_if_asleep(tile);
            }
        }
        self.grid.take_awake(&mut self.awake);
        self.round_generations = generations;

        // The cells of two rounds ago say nothing unless the rounds since had the same length.
        let gains_from_looking_back = !self.is_conway || generations < MAX_GENERATIONS_PER_VISIT;
        self.looks_two_rounds_back = gains_from_looking_back && !is_new_length;
        Ok(())
    }

    /// Visits the awake tiles, of which there is at least one.
    fn run_round(&mut self, workers: &Workers) {
        let threads = self.threads_of(workers);
        let (grid, mut next_cells) = self.grid.begin_round();
        let start_of = |tiles: &[TileId]| tiles[0] as usize * grid.planes;
        let visit = |tiles: &[TileId], next_cells: &mut [Rows], pending: &mut PendingWork| {
            let visits = Visits {
                grid,
                tiles,
                next_cells,
                generations: self.round_generations,
                looks_two_rounds_back: self.looks_two_rounds_back,
                pending,
            };
            visits.run_with(&self.kernel);
        };

        if threads == 1 {
            let mut tiles = &self.awake[..];
            if let Some(small_objects) = &mut self.small_objects
                && self.round_generations == MAX_GENERATIONS_PER_VISIT
            {
                let round = Round {
                    grid,
                    next_cells,
                    looks_two_rounds_back: self.looks_two_rounds_back,
                    pending: &mut self.pending,
                };
                tiles = small_objects.visit(tiles, &self.kernel, round);
                self.pending.looked_up_tiles += (self.awake.len() - tiles.len()) as u64;
            }
            if !tiles.is_empty() {
                visit(tiles, &mut next_cells[start_of(tiles)..], &mut self.pending);
            }
        } else {
            // The ids are in order, so each share's tiles lie in a range of the array that no
            // other share writes. Those ranges are split off from the end.
            let tiles_per_share = self
                .awake
                .len()
                .div_ceil(threads * SHARES_PER_THREAD)
                .next_multiple_of(MAX_LANES);
            let shares = self.awake.chunks(tiles_per_share).rev().map(|tiles| {
                let own_cells = next_cells.split_off_mut(start_of(tiles)..);
                (tiles, own_cells.unwrap_or_default())
            });
            let pending_per_share = workers.map_on(threads, shares, |(tiles, own_cells)| {
                let mut pending = PendingWork::default();
                visit(tiles, own_cells, &mut pending);
                pending
            });
            for pending in pending_per_share {
                self.pending.merge(pending);
            }
        }
        self.grid.end_round();
        // The copy that holds an edit is not the outcome of any round, so it must be overwritten.
        self.pending.keys_to_wake.append(&mut self.edited_keys);

        self.visits += self.take_cost_of_round();
    }

    /// What the latest round cost, in visits.
    fn take_cost_of_round(&mut self) -> u64 {
        let edge_windows = std::mem::take(&mut self.pending.edge_windows);
        let skipped_rows = std::mem::take(&mut self.pending.skipped_rows);
        let looked_up_tiles = std::mem::take(&mut self.pending.looked_up_tiles);
        let overhead = ROUND_OVERHEAD_VISITS + EDGE_OVERHEAD_VISITS * edge_windows;
        if !self.kernel.runs_table() {
            let stepped_tiles = self.awake.len() as u64 - looked_up_tiles;
            return stepped_tiles + looked_up_tiles / LOOK_UPS_PER_VISIT + overhead;
        }
        // Beside a slow kernel the overheads shrink, but the unused lanes of a batch do not.
        let lanes = self
            .awake
            .len()
            .next_multiple_of(self.kernel.backend().lanes());
        let overhead = (overhead as f64 / self.kernel.cost_of_rule()).ceil() as u64;
        lanes as u64 + overhead - skipped_rows / SKIPPED_ROWS_PER_VISIT
    }
}

/// About how much memory the tiles for a pattern would take.
fn estimate_bytes(pattern: &Pattern, rule: &Rule) -> u64 {
    (pattern.occupied_area() / TILE_CELLS * TILE_BYTES * rule.planes() as f64) as u64
}

impl Engine for Sparse {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        // The cells may soon move to another engine, so only the work of the near future is a
        // reason to compile a better kernel.
        let visits_before = self.visits();
        let visits_ahead = (self.pace * max_generations.approximate()).min(VISITS_PER_CALL as f64);
        let cell_updates = (visits_before + visits_ahead) * CELL_UPDATES_PER_VISIT;
        self.kernel.prepare(cell_updates as u64);

        let workers = self.choose_workers();
        let done = self.run_rounds(max_generations, &workers)?;
        self.pace = (self.visits() - visits_before) / done.approximate();
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        self.copy_cells()
    }

    fn population(&self) -> Count {
        self.count_cells().into()
    }

    fn summary(&self) -> Summary {
        Summary {
            population: self.population(),
            bounds: self.find_bounds(),
        }
    }
}
