//! The infinite plane: tiles for chaos, HashLife for order.
//!
//! What the sparse engine will cost can be read off its pace. What HashLife will cost cannot be told
//! without trying, and it is at its worst while it learns a pattern. So it is tried on *credit*: it
//! earns what the sparse engine would have spent on the generations that it advances, pays for its own
//! work, and is stopped when nothing is left. What it has learnt is kept for its next trial.
//!
//! All the trials together may lose only a small share of what the whole run would cost on tiles, so
//! a run that tiles do well is never slowed by much. All work is counted in visits to a tile.

use crate::base::count::Count;
use crate::base::error::Result;
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::{self, Sparse};
use crate::engine::{Engine, EngineKind, Resources, Summary};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Quadtree;

/// The share of the whole run's cost on tiles that trials may lose.
const SHARE_OF_RUN: f64 = 1.0 / 12.0;

/// What they may lose for each visit made so far: if the pattern repeats itself in space, if tiles have
/// `FAR` times their work so far still to do, and otherwise.
const SHARE_IF_ORDERLY: f64 = 6.0;
const SHARE_IF_FAR: f64 = 2.0;
const SHARE_OTHERWISE: f64 = 0.125;
const FAR: f64 = 1e5;

/// A trial's credit is at least this many times the cost of moving the cells there and back.
const MIN_TRIAL: f64 = 8.0;

enum Mode {
    Idle(Pattern),
    Tiles(Box<Sparse>),
    Tree(Box<HashLife>),
}

#[derive(Default)]
struct Ledger {
    /// The work done on tiles, and what trials have lost.
    on_tiles: f64,
    lost: f64,
    /// The cost of a generation on tiles, and the area that it was measured on.
    pace: f64,
    area: f64,
    is_orderly: bool,
    /// The last trial's credit, at its start and now.
    granted: f64,
    credit: f64,
    /// HashLife's work before which it is not weighed against tiles again.
    next_review: f64,
}

impl Ledger {
    fn moving_cost(&self) -> f64 {
        500.0 + 30.0 * self.area / sparse::TILE_CELLS
    }

    /// The credit for a trial now, with this many generations to go.
    fn offer(&self, left: f64) -> f64 {
        let by_run = SHARE_OF_RUN * (self.on_tiles + self.pace * left);
        let is_far = self.pace * left > FAR * self.on_tiles;
        let share = if self.is_orderly {
            SHARE_IF_ORDERLY
        } else if is_far {
            SHARE_IF_FAR
        } else {
            SHARE_OTHERWISE
        };
        by_run.min(share * self.on_tiles + 2.0 * MIN_TRIAL * self.moving_cost()) - self.lost
    }
}

pub(in crate::engine) struct OnPlane {
    mode: Mode,
    /// HashLife between its trials.
    resting: Option<Box<HashLife>>,
    rule: Rule,
    resources: Resources,
    ledger: Ledger,
    /// Whether the engine in use is the last that is left: the user chose it, or the other ran out of memory.
    is_settled: bool,
}

impl OnPlane {
    pub(in crate::engine) fn new(pattern: Pattern, rule: Rule, resources: &Resources) -> Self {
        let is_settled = resources.engine != EngineKind::Auto;
        Self {
            mode: Mode::Idle(pattern),
            resting: None,
            rule,
            resources: resources.clone(),
            ledger: Ledger::default(),
            is_settled,
        }
    }

    /// On failure the cells stay where they are.
    pub(super) fn move_to_tiles(&mut self, pattern: &Pattern) -> Result<()> {
        let is_worth_keeping =
            |tree: &HashLife| self.resources.budget.for_growth().allows(8 * tree.bytes());
        let kept = if let Mode::Tree(tree) = &self.mode {
            Some(tree).filter(|tree| is_worth_keeping(tree))
        } else {
            None
        };
        let (keeps, budget) = (
            kept.is_some(),
            self.resources
                .budget
                .less(kept.map_or(0, |tree| tree.bytes())),
        );
        if !keeps {
            self.mode = Mode::Idle(pattern.clone());
        }
        let tiles = Sparse::new(
            pattern,
            &self.rule,
            None,
            &Resources {
                budget,
                ..self.resources.clone()
            },
        )?;
        if let Mode::Tree(tree) = std::mem::replace(&mut self.mode, Mode::Tiles(Box::new(tiles))) {
            self.resting = Some(tree);
        }
        Ok(())
    }

    /// On failure the cells stay where they are, or wait with no engine.
    pub(super) fn move_to_tree(&mut self, credit: f64) -> Result<()> {
        self.mode = Mode::Idle(self.pattern()?);
        let cells = self
            .pattern()?
            .to_tree(self.resources.budget.for_growth())?;
        let mut tree = self.resting.take().map_or_else(
            || HashLife::new(&self.rule, &self.resources).map(Box::new),
            Ok,
        )?;
        tree.load(&cells)?;
        let ledger = &mut self.ledger;
        (ledger.granted, ledger.credit, ledger.next_review) =
            (credit, credit - ledger.moving_cost(), 0.0);
        ledger.is_orderly = is_orderly(&cells);
        self.mode = Mode::Tree(tree);
        Ok(())
    }

    fn start(&mut self, pattern: &Pattern, left: f64) -> Result<()> {
        self.ledger.area = pattern.occupied_area();
        self.ledger.pace = Sparse::pace_for(self.ledger.area);
        let credit = self.ledger.offer(left).max(0.0);
        match self.resources.engine {
            EngineKind::Sparse => self.move_to_tiles(pattern),
            EngineKind::HashLife => self.move_to_tree(credit),
            _ if pattern.as_tree().is_some() && !self.is_settled => self.move_to_tree(credit),
            _ => self
                .move_to_tiles(pattern)
                .or_else(|_| self.move_to_tree(f64::INFINITY)),
        }
    }

    fn stride_on_tiles(&mut self, most: &Count) -> Result<Count> {
        let Mode::Tiles(tiles) = &mut self.mode else {
            return Ok(0.into());
        };
        let (ledger, before) = (&mut self.ledger, tiles.visits());
        let outcome = tiles.advance_some(most);
        let threads = tiles.threads() as f64;
        ledger.on_tiles += (tiles.visits() - before) / threads;
        (ledger.pace, ledger.area) = (tiles.pace() / threads, tiles.tiles() * sparse::TILE_CELLS);
        match outcome {
            _ if self.is_settled => outcome,
            Ok(done) => {
                let offer = ledger.offer(most.saturating_sub(&done).approximate());
                if done < *most && offer >= ledger.granted.max(MIN_TRIAL * ledger.moving_cost()) {
                    self.is_settled = self.move_to_tree(offer).is_err();
                }
                Ok(done)
            }
            // Only order makes a tree much smaller than the tiles.
            Err(error) if self.move_to_tree(0.0).is_err() || !self.ledger.is_orderly => Err(error),
            Err(_) => {
                self.is_settled = true;
                Ok(0.into())
            }
        }
    }

    fn stride_on_tree(&mut self, most: &Count) -> Result<Count> {
        let Mode::Tree(tree) = &mut self.mode else {
            return Ok(0.into());
        };
        let (ledger, before) = (&mut self.ledger, tree.work());
        let done = match tree.advance_some(most) {
            outcome if self.is_settled => return outcome,
            Ok(done) => done,
            Err(error) => {
                self.is_settled = true;
                return self
                    .move_to_tiles(&self.pattern()?)
                    .map(|()| 0.into())
                    .map_err(|_| error);
            }
        };
        // Old gains count only so far: order can give way to chaos.
        ledger.credit += ledger.pace * done.approximate() - (tree.work() - before);
        ledger.credit = ledger.credit.min(ledger.granted + tree.work());
        let Some(pending) = tree.pending() else {
            return Ok(done);
        };
        let is_behind =
            |ledger: &Ledger| ledger.credit + ledger.pace * pending + ledger.moving_cost() < 0.0;
        if done < *most && tree.work() >= ledger.next_review && is_behind(ledger) {
            // The pattern may have grown so much that tiles are no longer what they were.
            let pattern = tree.pattern()?;
            let area = pattern.occupied_area().max(sparse::TILE_CELLS);
            (ledger.pace, ledger.area) = (
                ledger.pace * (area / ledger.area).clamp(1.0, f64::MAX),
                area,
            );
            ledger.is_orderly = pattern.as_tree().is_some_and(is_orderly);
            ledger.next_review = 1.25 * tree.work();
            if is_behind(ledger) && Sparse::could_hold(&pattern, &self.rule, self.resources.budget)
            {
                ledger.lost += ledger.granted - ledger.credit;
                // If tiles fail after all, the next stride starts whatever can.
                let _ = self.move_to_tiles(&pattern);
            }
        }
        Ok(done)
    }
}

fn is_orderly(tree: &Quadtree) -> bool {
    2.0 * (tree.leaves().len() as f64) < tree.leaf_places()
}

impl Engine for OnPlane {
    fn kind(&self) -> EngineKind {
        match &self.mode {
            Mode::Idle(_) if self.resources.engine != EngineKind::Auto => self.resources.engine,
            Mode::Idle(pattern) if pattern.as_tree().is_some() => EngineKind::HashLife,
            Mode::Idle(_) | Mode::Tiles(_) => EngineKind::Sparse,
            Mode::Tree(_) => EngineKind::HashLife,
        }
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        match &self.mode {
            Mode::Idle(pattern) => self
                .start(&pattern.clone(), most.approximate())
                .map(|()| 0.into()),
            Mode::Tiles(_) => self.stride_on_tiles(most),
            Mode::Tree(_) => self.stride_on_tree(most),
        }
    }

    fn pattern(&self) -> Result<Pattern> {
        match &self.mode {
            Mode::Idle(pattern) => Ok(pattern.clone()),
            Mode::Tiles(tiles) => tiles.pattern(),
            Mode::Tree(tree) => tree.pattern(),
        }
    }

    fn population(&self) -> Count {
        if let Mode::Tiles(tiles) = &self.mode {
            tiles.population()
        } else {
            self.summary().population
        }
    }

    fn summary(&self) -> Summary {
        match &self.mode {
            Mode::Idle(pattern) => Summary::of(pattern),
            Mode::Tiles(tiles) => tiles.summary(),
            Mode::Tree(tree) => tree.summary(),
        }
    }
}
