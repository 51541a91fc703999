//! The accounts that decide when HashLife is tried, and when it is given up.
//!
//! The cost of the sparse engine can be read from its pace. The cost of HashLife cannot be known
//! without trying it, and HashLife is at its slowest while it learns a pattern. So it gets *trials*
//! on *credit*. In a trial it earns what the sparse engine would have spent on the generations that
//! it advances, and it pays for its own work. The trial ends if the credit runs out.
//!
//! All the trials together may lose only a small share of what the whole run would cost on tiles,
//! so a run that suits tiles is never slowed by much. All amounts are in visits to a tile.
//!
//! Under a rule table, HashLife does not use the kernel that tiles do, and a visit can cost from a
//! few times to hundreds of times what it does under Conway's rule. So there the amounts are in
//! visits of a relative cost of 1, and each real visit is entered at its own cost.

use super::enclosure::Enclosure;
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::{self, Sparse};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Quadtree;

/// The share of the whole run's cost on tiles that trials may lose. A larger share finds order
/// sooner, and slows chaotic runs more.
const MAX_LOSS_SHARE_OF_RUN: f64 = 1.0 / 12.0;

/// The same share if the awake tiles repeat each other, or HashLife has found order under a rule
/// table. Tiles can be a hundred times slower on such a pattern, so more is risked.
const MAX_LOSS_SHARE_IF_PROMISING: f64 = 1.0 / 4.0;

/// What trials may lose for each visit that tiles have made so far. This second limit keeps a very
/// long run from spending its whole allowance at the start, when its pattern is often still chaos.
const MAX_LOSS_PER_VISIT: f64 = 0.125;

/// The same limit for an orderly pattern, on which HashLife is likely to win. See [`is_orderly`].
const MAX_LOSS_PER_VISIT_IF_ORDERLY: f64 = 6.0;

/// The same limit when the goal is so far off that only HashLife is likely to reach it.
const MAX_LOSS_PER_VISIT_IF_FAR: f64 = 2.0;

/// The goal is far off if tiles have this many times their work so far still to do.
const FAR_GOAL_RATIO: f64 = 1e5;

/// A trial's credit is at least this many times the cost of moving the cells there and back. A
/// shorter trial would spend too much of its credit on moving.
const MIN_CREDIT_IN_MOVES: f64 = 8.0;

/// The same if the awake tiles repeat each other, so that HashLife has little to learn.
const MIN_CREDIT_IN_MOVES_IF_REPEATING: f64 = 3.0;

/// The cost of moving the cells to HashLife and back: a fixed part, and a part for each tile.
const MOVE_FIXED_VISITS: f64 = 500.0;
const MOVE_VISITS_PER_TILE: f64 = 30.0;

/// Under a rule table a tile is cut into many small leaves, and so costs more to move.
const MOVE_VISITS_PER_TILE_OF_TABLE: f64 = 100.0;

/// Under a rule table, HashLife does this much work before it is judged. Judging it needs the
/// table's circuit, and making that can take as long, which is about ten milliseconds.
const HEAD_START_OF_TABLE: f64 = 200_000.0;

/// A *probe* measures the pace of tiles by running a copy of the cells for this many rounds.
pub(super) const ROUNDS_PER_PROBE: u64 = 5;

/// Probes may take this share of HashLife's work.
const MAX_SHARE_OF_PROBES: f64 = 1.0 / 16.0;

/// After a review, HashLife's work must grow by this factor before the next. A review reads the
/// whole tree, so it must not come after every stride.
const WORK_GROWTH_BETWEEN_REVIEWS: f64 = 1.25;

/// A pattern is orderly if its distinct leaves occur more than this many times each, on average.
const MIN_ORDERLY_REPEATS: f64 = 2.0;

/// The same for the awake tiles. In chaos hardly any two of them are alike, so fewer repeats will do.
const MIN_REPEATS_OF_AWAKE_TILES: f64 = 1.5;

/// Tiles are searched for repeats each time that their work has grown by this factor, and by this
/// many visits for each tile. That keeps the search to about a hundredth of the work.
const WORK_GROWTH_BETWEEN_SEARCHES: f64 = 1.25;
const MIN_VISITS_PER_TILE_BETWEEN_SEARCHES: f64 = 16.0;

/// An estimate of what it costs to count the cells of a tile, asleep or awake.
const VISITS_PER_TILE_COUNTED: f64 = 0.15;

#[derive(Default)]
pub(super) struct Ledger {
    is_for_table: bool,
    /// The amount that is entered for one visit. It is 1 except under a rule table.
    visit_cost: f64,
    /// The work that tiles have done, divided among their threads.
    work_on_tiles: f64,
    /// The generations that tiles have advanced.
    generations_on_tiles: f64,
    /// Whether the awake tiles repeated each other when they were last searched.
    do_tiles_repeat: bool,
    /// The work that tiles had done at that search.
    work_at_search: f64,
    /// What the trials that were given up have lost in all.
    lost_in_trials: f64,
    /// The visits that one generation takes on tiles, as that was last measured or estimated.
    tile_pace: f64,
    /// The number of cells that tiles covered at that time.
    tile_area: f64,
    /// The number of cells that tiles covered, or would have, when the run began.
    first_tile_area: f64,
    /// Whether the pattern was orderly when it was last seen as a tree.
    is_orderly: bool,
    /// The credit that the latest trial was granted.
    granted_credit: f64,
    /// The credit that the latest trial has left.
    credit: f64,
    /// The trial is not reviewed again until HashLife has done this much work.
    next_review_work: f64,
    /// The work that HashLife had done at the latest probe.
    work_at_probe: f64,
}

impl Ledger {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            is_for_table: rule.as_table().is_some(),
            visit_cost: 1.0,
            ..Self::default()
        }
    }

    pub(super) fn is_for_table(&self) -> bool {
        self.is_for_table
    }

    /// Takes note of the relative cost of the kernel that tiles run.
    pub(super) fn record_kernel_cost(&mut self, relative_cost: f64) {
        if self.is_for_table {
            self.visit_cost = relative_cost;
        }
    }

    /// Whether a trial would soon outlast a rule table's head start.
    pub(super) fn is_trial_large(&self) -> bool {
        self.min_credit() > HEAD_START_OF_TABLE
    }

    pub(super) fn is_orderly(&self) -> bool {
        self.is_orderly
    }

    pub(super) fn do_tiles_repeat(&self) -> bool {
        self.do_tiles_repeat
    }

    /// The pace of tiles, as that was last measured or estimated.
    pub(super) fn tile_pace(&self) -> f64 {
        self.tile_pace
    }

    /// Estimates the pace of tiles for a pattern that is not running on them.
    pub(super) fn estimate_tiles(&mut self, pattern: &Pattern) {
        self.tile_area = pattern.occupied_area();
        self.first_tile_area = self.tile_area;
        self.tile_pace = Sparse::pace_for(self.tile_area);
    }

    /// Records a stride in which `tiles` made this many visits, and advanced this many generations.
    pub(super) fn record_tile_stride(&mut self, tiles: &Sparse, visits: f64, generations: f64) {
        self.generations_on_tiles += generations;
        let threads = tiles.threads() as f64;
        self.record_kernel_cost(tiles.relative_cost());
        self.work_on_tiles += self.visit_cost * visits / threads;
        self.tile_pace = tiles.pace() / threads;
        self.tile_area = tiles.tiles() * sparse::TILE_CELLS;
    }

    /// Records a stride of this many generations in an enclosure, whose work counts as that of tiles.
    pub(super) fn record_enclosed_stride(&mut self, enclosure: &Enclosure, generations: f64) {
        self.generations_on_tiles += generations;
        self.tile_pace = enclosure.pace_per_thread();
        self.work_on_tiles += self.cost_on_tiles(generations);
        self.tile_area = enclosure.cells();
    }

    /// Records that a stride of this many generations was all that the caller asked for. Such a
    /// caller goes on to count the cells, for which tiles must all be read and HashLife's need not.
    pub(super) fn record_sample_of_tiles(&mut self, tiles: &Sparse, generations: f64) {
        let cost = VISITS_PER_TILE_COUNTED * tiles.tiles();
        self.work_on_tiles += cost;
        self.tile_pace += cost / self.visit_cost / generations;
    }

    /// Searches the tiles for repeats, if that is due. A pattern that is still small when it has
    /// its first trial may show its order only later.
    pub(super) fn look_for_repeats(&mut self, tiles: &Sparse) {
        let min_work = MIN_VISITS_PER_TILE_BETWEEN_SEARCHES * tiles.tiles();
        let is_due = self.work_on_tiles >= WORK_GROWTH_BETWEEN_SEARCHES * self.work_at_search
            && self.work_on_tiles >= self.work_at_search + min_work;
        if is_due {
            self.work_at_search = self.work_on_tiles;
            self.do_tiles_repeat = tiles.awake_tiles_repeat(MIN_REPEATS_OF_AWAKE_TILES);
        }
    }

    /// Whether to measure the pace of tiles during a trial.
    ///
    /// That is done only under a rule table, where a pattern's area says little about its pace. One
    /// ant can cover any area, and so can a colony of loops that are all at work.
    pub(super) fn is_probe_due(&self, hashlife_work: f64) -> bool {
        let generations = ROUNDS_PER_PROBE as f64 * sparse::MAX_GENERATIONS_PER_VISIT as f64;
        let visits = Sparse::pace_for(self.tile_area) * generations;
        let cost = self.moving_cost() + self.visit_cost * visits;
        self.is_for_table && cost < MAX_SHARE_OF_PROBES * (hashlife_work - self.work_at_probe)
    }

    /// Records a probe, which has left these tiles unless it failed.
    pub(super) fn record_probe(&mut self, tiles: Option<&Sparse>, hashlife_work: f64) {
        self.work_at_probe = hashlife_work;
        if let Some(tiles) = tiles {
            self.tile_pace = tiles.pace() / tiles.threads() as f64;
        }
    }

    /// The credit that a trial could have now. It is negative if trials have lost too much already.
    pub(super) fn available_credit(&self, generations_left: f64) -> f64 {
        let growth = self.expected_growth(generations_left);
        let work_left = growth * self.cost_on_tiles(generations_left);
        let share_of_run = if self.do_tiles_repeat || (self.is_for_table && self.is_orderly) {
            MAX_LOSS_SHARE_IF_PROMISING
        } else {
            MAX_LOSS_SHARE_OF_RUN
        };
        let limit_for_run = share_of_run * (self.work_on_tiles + work_left);

        let loss_per_visit = if self.is_orderly || self.do_tiles_repeat {
            MAX_LOSS_PER_VISIT_IF_ORDERLY
        } else if work_left > FAR_GOAL_RATIO * self.work_on_tiles {
            MAX_LOSS_PER_VISIT_IF_FAR
        } else {
            MAX_LOSS_PER_VISIT
        };
        // The second term lets a long run have its first trial at once.
        let limit_so_far = loss_per_visit * self.work_on_tiles + 2.0 * self.min_credit();

        limit_for_run.min(limit_so_far) - self.lost_in_trials
    }

    /// Whether a trial with this credit is worth starting. It must have no less than the last had.
    pub(super) fn is_enough_for_trial(&self, credit: f64) -> bool {
        credit >= self.granted_credit.max(self.min_credit())
    }

    /// Records that `cells` have moved to HashLife.
    pub(super) fn begin_trial(&mut self, credit: f64, cells: &Quadtree) {
        self.granted_credit = credit;
        self.credit = credit - self.moving_cost();
        self.next_review_work = 0.0;
        self.is_orderly = is_orderly(cells);
    }

    /// Records a stride of HashLife, given its total work before and after.
    pub(super) fn record_trial_stride(&mut self, generations: f64, before: f64, after: f64) {
        let earned = self.cost_on_tiles(generations);
        let spent = after - before;
        self.credit += earned - spent;
        // Order can give way to chaos, so old gains must not keep a trial going for ever.
        self.credit = self.credit.min(self.granted_credit + after);
    }

    /// Whether the trial would be in debt even after it earned the generations of the step that
    /// HashLife is in the middle of, and was spared the cost of moving.
    pub(super) fn is_trial_failing(&self, pending_generations: f64) -> bool {
        self.credit + self.cost_on_tiles(pending_generations) + self.moving_cost() < 0.0
    }

    pub(super) fn is_review_due(&self, hashlife_work: f64) -> bool {
        let has_head_start = self.is_for_table && hashlife_work < HEAD_START_OF_TABLE;
        !has_head_start && hashlife_work >= self.next_review_work
    }

    /// Updates the estimates for tiles, because the pattern may have grown since it left them.
    pub(super) fn review_trial(&mut self, pattern: &Pattern, tree: &HashLife) {
        let area = pattern.occupied_area().max(sparse::TILE_CELLS);
        // The old area may be 0, and the growth must stay finite.
        let growth = (area / self.tile_area).clamp(1.0, f64::MAX);
        self.tile_pace *= growth;
        self.tile_area = area;
        self.is_orderly = if self.is_for_table {
            tree.has_found_order_in_table()
        } else {
            pattern.as_tree().is_some_and(is_orderly)
        };
        self.next_review_work = WORK_GROWTH_BETWEEN_REVIEWS * tree.work();
    }

    /// Records the loss of a trial that is given up.
    pub(super) fn give_up_trial(&mut self) {
        self.lost_in_trials += self.granted_credit - self.credit;
    }

    fn cost_on_tiles(&self, generations: f64) -> f64 {
        self.visit_cost * self.tile_pace * generations
    }

    /// How many times its present pace the pattern is expected to need on tiles, on average over
    /// these generations. Chaos may die down at any time, but a pattern that repeats itself is taken
    /// to go on spreading in both directions as fast as it has so far.
    fn expected_growth(&self, generations: f64) -> f64 {
        if !self.do_tiles_repeat {
            return 1.0;
        }
        let share_of_side_gained = (1.0 - (self.first_tile_area / self.tile_area).sqrt()).max(0.0);
        let gain = share_of_side_gained * generations / self.generations_on_tiles;
        // This is the mean of the square of a side that grows steadily from 1 to `1 + gain`.
        1.0 + gain + gain * gain / 3.0
    }

    fn moving_cost(&self) -> f64 {
        let per_tile = if self.is_for_table {
            MOVE_VISITS_PER_TILE_OF_TABLE
        } else {
            MOVE_VISITS_PER_TILE
        };
        MOVE_FIXED_VISITS + per_tile * self.tile_area / sparse::TILE_CELLS
    }

    fn min_credit(&self) -> f64 {
        let moves = if self.do_tiles_repeat {
            MIN_CREDIT_IN_MOVES_IF_REPEATING
        } else {
            MIN_CREDIT_IN_MOVES
        };
        moves * self.moving_cost()
    }
}

/// Whether a pattern repeats itself in space, which is what HashLife gains from.
fn is_orderly(tree: &Quadtree) -> bool {
    let distinct_leaves = tree.leaves().len() as f64;
    MIN_ORDERLY_REPEATS * distinct_leaves < tree.leaf_occurrences()
}
