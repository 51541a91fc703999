//! Runs the infinite plane: on the sparse engine's *tiles* while the pattern is chaotic, and on
//! HashLife's *tree* while it is orderly. While chaos fills most of the pattern's bounding box, an
//! *enclosure* on the dense engine takes the place of tiles.
//!
//! This module moves the cells, and falls back on the other engine if one runs out of memory. The
//! [`Ledger`] decides when HashLife gets a trial, and when that trial has failed.

use super::enclosure::{Area, Enclosure, Verdict};
use super::ledger::{Ledger, ROUNDS_PER_PROBE};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::{MAX_GENERATIONS_PER_VISIT, Sparse};
use crate::engine::{Engine, EngineKind, Resources, Summary};
use crate::kernel::MIN_UPDATES_FOR_MACHINE_CODE;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// HashLife keeps what it has learnt from one trial to the next, but only if the budget is at least
/// this many times its memory. The tiles must have the rest.
const MIN_BUDGET_TO_KEPT_TREE_RATIO: u64 = 8;

/// Finding the bounds of tiles takes a while. So an enclosure is considered only each time that the
/// run's age has grown by this factor, and by this many generations.
const AGE_GROWTH_BETWEEN_ENCLOSURE_CHECKS: f64 = 1.25;
const MIN_GENERATIONS_BETWEEN_ENCLOSURE_CHECKS: f64 = 96.0;

enum Mode {
    /// No engine is running.
    Idle(Pattern),
    Tiles(Box<Sparse>),
    Enclosed(Box<Enclosure>),
    Tree(Box<HashLife>),
}

/// The automatic engine for the infinite plane. It also runs an engine that the user has chosen.
pub(in crate::engine) struct AutoPlane {
    mode: Mode,
    /// HashLife, with all that it has learnt, between its trials.
    kept_tree: Option<Box<HashLife>>,
    rule: Rule,
    resources: Resources,
    ledger: Ledger,
    /// Whether the cells must stay on their engine, because the user chose it or because the other
    /// one has run out of memory.
    is_engine_fixed: bool,
    /// The number of generations that it has advanced.
    age: f64,
    /// The age at which the caller last got all the generations that it had asked for.
    age_at_goal: f64,
    next_enclosure_check_age: f64,
    /// Whether there has been a stride since a move was last considered.
    has_advanced_since_review: bool,
}

impl AutoPlane {
    pub(in crate::engine) fn new(pattern: Pattern, rule: Rule, resources: &Resources) -> Self {
        Self {
            mode: Mode::Idle(pattern),
            kept_tree: None,
            ledger: Ledger::new(&rule),
            rule,
            resources: resources.clone(),
            is_engine_fixed: resources.engine != EngineKind::Auto,
            age: 0.0,
            age_at_goal: 0.0,
            next_enclosure_check_age: MIN_GENERATIONS_BETWEEN_ENCLOSURE_CHECKS,
            has_advanced_since_review: false,
        }
    }

    /// Starts the sparse engine on `pattern`, which must be the current cells. On failure the cells
    /// stay where they are, or wait with no engine.
    pub(super) fn move_to_tiles(&mut self, pattern: &Pattern) -> Result<()> {
        let mut resources = self.resources_beside_kept_tree();
        match &self.mode {
            Mode::Tree(tree) if self.can_keep(tree) => {
                resources.budget = resources.budget.less(tree.bytes());
            }
            // This frees the old engine before the tiles take their memory.
            _ => self.mode = Mode::Idle(pattern.clone()),
        }
        let tiles = Sparse::new(pattern, &self.rule, None, &resources)?;
        let old_mode = std::mem::replace(&mut self.mode, Mode::Tiles(Box::new(tiles)));
        if let Mode::Tree(tree) = old_mode {
            self.kept_tree = Some(tree);
        }
        Ok(())
    }

    /// Moves `pattern`, which must be the current cells, to the area that was made for its bounds.
    /// On failure the cells stay where they are.
    pub(super) fn move_to_enclosure(&mut self, pattern: &Pattern, area: Area) -> Result<()> {
        let enclosure = Enclosure::new(pattern, &self.rule, area, &self.resources)?;
        self.mode = Mode::Enclosed(Box::new(enclosure));
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn is_enclosed(&self) -> bool {
        matches!(self.mode, Mode::Enclosed(_))
    }

    /// Moves the cells to a new enclosure if that beats tiles of this pace, and returns whether it
    /// did.
    fn try_enclosure(&mut self, tile_pace: f64, generations_left: f64) -> bool {
        // Tiles that repeat each other are soon left for HashLife.
        if self.is_engine_fixed
            || !Enclosure::could_pay(&self.rule, tile_pace)
            || self.ledger.do_tiles_repeat()
        {
            return false;
        }
        let bounds = match &self.mode {
            Mode::Idle(pattern) => pattern.bounds(),
            _ => self.summary().bounds,
        };
        let area = bounds.as_ref().and_then(Area::around);
        let is_suitable = |area: &Area| {
            area.beats_tiles(tile_pace, generations_left)
                && area.fits(&self.rule, &self.resources_beside_kept_tree())
        };
        let Some(area) = area.filter(is_suitable) else {
            return false;
        };
        self.pattern()
            .and_then(|pattern| self.move_to_enclosure(&pattern, area))
            .is_ok()
    }

    /// Called between strides in an enclosure. It moves the cells if they cannot go on there.
    fn follow_verdict(&mut self, verdict: Verdict, generations_left: f64) -> Result<()> {
        let tile_pace = match verdict {
            Verdict::Keep => return Ok(()),
            Verdict::Outgrown { tile_pace } => tile_pace,
            Verdict::TilesAreFaster => 0.0,
        };
        // This frees the old board before the next engine takes its memory.
        let pattern = self.pattern()?;
        self.mode = Mode::Idle(pattern.clone());
        if self.try_enclosure(tile_pace, generations_left) {
            return Ok(());
        }
        self.next_enclosure_check_age = 2.0 * self.age;
        self.move_to_tiles(&pattern)
            .or_else(|_| self.move_to_tree(f64::INFINITY))
    }

    fn resources_beside_kept_tree(&self) -> Resources {
        let tree_bytes = self.kept_tree.as_ref().map_or(0, |tree| tree.bytes());
        Resources {
            budget: self.resources.budget.less(tree_bytes),
            ..self.resources.clone()
        }
    }

    fn can_keep(&self, tree: &HashLife) -> bool {
        let budget = self.resources.budget.for_growth();
        budget.allows(MIN_BUDGET_TO_KEPT_TREE_RATIO * tree.bytes())
    }

    /// Starts a trial of HashLife with this much credit. On failure the cells stay where they are,
    /// or wait with no engine.
    pub(super) fn move_to_tree(&mut self, credit: f64) -> Result<()> {
        let pattern = self.pattern()?;
        // This frees the old engine before the tree takes its memory.
        self.mode = Mode::Idle(pattern.clone());
        let cells = pattern.to_tree(self.resources.budget.for_growth())?;
        let mut tree = match self.kept_tree.take() {
            Some(tree) => tree,
            None => Box::new(HashLife::new(&self.rule, &self.resources)?),
        };
        tree.load(&cells)?;
        self.ledger.begin_trial(credit, &cells);
        self.mode = Mode::Tree(tree);
        Ok(())
    }

    fn start_engine(&mut self, pattern: &Pattern, generations_left: f64) -> Result<()> {
        self.ledger.estimate_tiles(pattern);
        let may_start_table_on_tree = self.ledger.is_for_table() && !self.is_engine_fixed;
        if may_start_table_on_tree {
            let cost = self.table_cost(self.ledger.is_trial_large())?;
            self.ledger.record_kernel_cost(cost);
        }
        let credit = self.ledger.available_credit(generations_left).max(0.0);
        // A pattern that is already a tree, as one from a macrocell file is, starts on HashLife. So
        // does any long run of a rule table, since most of those are machines.
        let starts_on_tree = pattern.as_tree().is_some() && !self.is_engine_fixed;
        if !starts_on_tree && self.try_enclosure(self.ledger.tile_pace(), generations_left) {
            return Ok(());
        }
        match self.resources.engine {
            EngineKind::Sparse => self.move_to_tiles(pattern),
            EngineKind::HashLife => self.move_to_tree(credit),
            _ if starts_on_tree => self.move_to_tree(credit),
            _ if may_start_table_on_tree && self.ledger.is_enough_for_trial(credit) => self
                .move_to_tree(credit)
                .or_else(|error| self.fall_back_on_tiles(error)),
            // If tiles cannot hold the pattern, there is no point in limiting HashLife's credit.
            _ => self
                .move_to_tiles(pattern)
                .or_else(|_| self.move_to_tree(f64::INFINITY)),
        }
    }

    /// The relative cost of a visit under the rule table. Unless the table has been compiled, now
    /// or before, that is the cost of looking it up.
    fn table_cost(&self, should_compile: bool) -> Result<f64> {
        let mut kernel = self.resources.plane_kernel(&self.rule)?;
        if should_compile {
            kernel.prepare(MIN_UPDATES_FOR_MACHINE_CODE);
        }
        Ok(kernel.relative_cost())
    }

    /// Runs a copy of the cells on tiles for a few rounds, so that their pace can be read.
    fn probe_tiles(&self, pattern: &Pattern, tree_bytes: u64) -> Result<Sparse> {
        let mut resources = self.resources.clone();
        resources.budget = resources.budget.less(tree_bytes);
        let mut tiles = Sparse::new(pattern, &self.rule, None, &resources)?;
        // The first round visits every tile, so the pace is taken from a second stride.
        for rounds in [1, ROUNDS_PER_PROBE - 1] {
            tiles.advance_some(&(rounds * MAX_GENERATIONS_PER_VISIT as u64).into())?;
        }
        Ok(tiles)
    }

    /// The generations that the run is expected to last, if the caller wants this many more. A run
    /// that comes in many calls, as a sampled one does, is expected to last as long again as it has.
    fn generations_left(&self, generations_wanted: &Count) -> f64 {
        generations_wanted.approximate().max(self.age_at_goal)
    }

    /// Moves the cells if another engine is due.
    fn consider_moving(&mut self, generations_left: f64) -> Result<()> {
        match &self.mode {
            Mode::Idle(_) => {}
            Mode::Tiles(tiles) => {
                self.ledger.look_for_repeats(tiles);
                self.consider_enclosure(tiles.pace(), generations_left);
                self.consider_trial(generations_left);
            }
            Mode::Enclosed(_) => self.consider_trial(generations_left),
            Mode::Tree(_) => self.consider_giving_up_trial()?,
        }
        Ok(())
    }

    /// Called between strides on tiles of this pace.
    fn consider_enclosure(&mut self, tile_pace: f64, generations_left: f64) {
        if self.age >= self.next_enclosure_check_age {
            self.next_enclosure_check_age = AGE_GROWTH_BETWEEN_ENCLOSURE_CHECKS * self.age
                + MIN_GENERATIONS_BETWEEN_ENCLOSURE_CHECKS;
            self.try_enclosure(tile_pace, generations_left);
        }
    }

    /// Called between strides off the tree. It starts a trial of HashLife if there is credit for one.
    fn consider_trial(&mut self, generations_left: f64) {
        let credit = self.ledger.available_credit(generations_left);
        if self.ledger.is_enough_for_trial(credit) && self.move_to_tree(credit).is_err() {
            self.is_engine_fixed = true;
        }
    }

    /// Called between strides on the tree. It moves the cells to tiles if the trial has failed.
    fn consider_giving_up_trial(&mut self) -> Result<()> {
        let Mode::Tree(tree) = &self.mode else {
            return Ok(());
        };
        // HashLife cannot be stopped while it is collecting its garbage.
        let Some(pending_generations) = tree.pending() else {
            return Ok(());
        };
        let work = tree.work();
        if !self.ledger.is_review_due(work) {
            return Ok(());
        }
        if self.ledger.is_for_table() {
            self.ledger.record_kernel_cost(self.table_cost(true)?);
        }
        if !self.ledger.is_trial_failing(pending_generations) && !self.ledger.is_probe_due(work) {
            return Ok(());
        }

        // The pattern may have grown so much that tiles would do no better.
        let pattern = tree.pattern()?;
        self.ledger.review_trial(&pattern, tree);
        if self.ledger.is_probe_due(work) {
            let tiles = self.probe_tiles(&pattern, tree.bytes());
            self.ledger.record_probe(tiles.as_ref().ok(), work);
        }
        if self.ledger.is_trial_failing(pending_generations)
            && Sparse::could_hold(&pattern, &self.rule, self.resources.budget)
        {
            self.ledger.give_up_trial();
            // If tiles fail after all, the next stride goes on with whichever engine can.
            let _ = self.move_to_tiles(&pattern);
        }
        Ok(())
    }

    /// Moves to HashLife for good after tiles have failed, or else returns their error.
    fn fall_back_on_tree(&mut self, tiles_error: Error) -> Result<()> {
        // Only an orderly pattern takes much less memory as a tree than as tiles.
        if self.move_to_tree(0.0).is_err() || !self.ledger.is_orderly() {
            return Err(tiles_error);
        }
        self.is_engine_fixed = true;
        Ok(())
    }

    /// Moves to tiles for good after HashLife has failed, or else returns its error.
    fn fall_back_on_tiles(&mut self, tree_error: Error) -> Result<()> {
        self.is_engine_fixed = true;
        let pattern = self.pattern()?;
        self.move_to_tiles(&pattern).map_err(|_| tree_error)
    }

    /// Advances the running engine, and enters its work in the ledger.
    fn advance_running_engine(&mut self, max_generations: &Count) -> Result<Count> {
        match &mut self.mode {
            Mode::Idle(_) => Ok(0.into()),
            Mode::Tiles(tiles) => {
                let visits_before = tiles.visits();
                let done = tiles.advance_some(max_generations)?;
                let visits = tiles.visits() - visits_before;
                self.ledger
                    .record_tile_stride(tiles, visits, done.approximate());
                if self.age > 0.0 && self.age == self.age_at_goal && done >= *max_generations {
                    self.ledger
                        .record_sample_of_tiles(tiles, done.approximate());
                }
                Ok(done)
            }
            Mode::Enclosed(enclosure) => {
                let done = enclosure.advance_some(max_generations)?;
                self.ledger
                    .record_enclosed_stride(enclosure, done.approximate());
                Ok(done)
            }
            Mode::Tree(tree) => {
                let work_before = tree.work();
                let done = tree.advance_some(max_generations)?;
                if !self.is_engine_fixed {
                    self.ledger
                        .record_trial_stride(done.approximate(), work_before, tree.work());
                }
                Ok(done)
            }
        }
    }
}

impl Engine for AutoPlane {
    fn kind(&self) -> EngineKind {
        match &self.mode {
            Mode::Tiles(_) | Mode::Enclosed(_) => EngineKind::Sparse,
            Mode::Tree(_) => EngineKind::HashLife,
            // Before an engine has started, this is the one that is likely to.
            Mode::Idle(pattern) => match self.resources.engine {
                EngineKind::Auto if pattern.as_tree().is_some() => EngineKind::HashLife,
                EngineKind::Auto => EngineKind::Sparse,
                chosen => chosen,
            },
        }
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        // A move is left until more generations are asked for, since it would not help a run that
        // has reached its end.
        if !self.is_engine_fixed && self.has_advanced_since_review {
            self.has_advanced_since_review = false;
            self.consider_moving(self.generations_left(max_generations))?;
        }
        if let Mode::Enclosed(enclosure) = &self.mode {
            self.follow_verdict(enclosure.verdict(), self.generations_left(max_generations))?;
        }
        if let Mode::Idle(pattern) = &self.mode {
            self.start_engine(&pattern.clone(), max_generations.approximate())?;
            return Ok(0.into());
        }

        let is_on_tree = matches!(self.mode, Mode::Tree(_));
        match self.advance_running_engine(max_generations) {
            Ok(done) => {
                self.has_advanced_since_review = true;
                self.age += done.approximate();
                if done >= *max_generations {
                    self.age_at_goal = self.age;
                }
                Ok(done)
            }
            Err(error) if self.is_engine_fixed => Err(error),
            Err(error) if !is_on_tree => {
                self.fall_back_on_tree(error)?;
                Ok(0.into())
            }
            Err(error) => {
                self.fall_back_on_tiles(error)?;
                Ok(0.into())
            }
        }
    }

    fn pattern(&self) -> Result<Pattern> {
        match &self.mode {
            Mode::Idle(pattern) => Ok(pattern.clone()),
            Mode::Tiles(tiles) => tiles.pattern(),
            Mode::Enclosed(enclosure) => enclosure.pattern(),
            Mode::Tree(tree) => tree.pattern(),
        }
    }

    fn population(&self) -> Count {
        match &self.mode {
            Mode::Tiles(tiles) => tiles.population(),
            _ => self.summary().population,
        }
    }

    fn summary(&self) -> Summary {
        match &self.mode {
            Mode::Idle(pattern) => Summary::of(pattern),
            Mode::Tiles(tiles) => tiles.summary(),
            Mode::Enclosed(enclosure) => enclosure.summary(),
            Mode::Tree(tree) => tree.summary(),
        }
    }
}
