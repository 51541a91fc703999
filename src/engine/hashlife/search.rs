//! The cells, and the step that is under way.

use std::sync::atomic::AtomicBool;

use super::forest::{BATCH, Forest, Holder};
use super::searcher::{BASE_LEVEL, Effort, Leg, Searcher};
use super::squares::{EMPTY, packed};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::states;
use crate::kernel::{Isa, Kernel, with_isa};
use crate::platform::threads::Workers;
use crate::store::Quadtree;
use crate::store::quadtree::{Id, Quarters};

/// The squares that each thread works out in a leg: a few milliseconds.
const LEG_SQUARES: u64 = 1 << 13;

struct Step {
    root: Id,
    /// The root's level.
    top: u32,
    /// The step that is under way is 2 to this power.
    power: Option<u32>,
    /// Those that have begun on it.
    searchers: Vec<Searcher>,
}

impl Step {
    fn give_up(&mut self) {
        self.power = None;
        self.searchers.clear();
    }
}

impl Holder for Step {
    fn lists(&mut self) -> impl Iterator<Item = &mut [Id]> {
        self.searchers
            .iter_mut()
            .flat_map(Searcher::lists)
            .chain([std::slice::from_mut(&mut self.root)])
    }
}

pub(super) struct Search {
    forest: Forest,
    step: Step,
}

impl Search {
    pub(super) fn new(planes: usize, budget: Budget) -> Result<Self> {
        let step = Step {
            root: EMPTY,
            top: BASE_LEVEL,
            power: None,
            searchers: Vec::new(),
        };
        Ok(Self {
            forest: Forest::new(planes, budget)?,
            step,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.forest.bytes()
    }

    pub(super) fn has_room(&self) -> bool {
        self.forest.has_room(0)
    }

    pub(super) fn make_room(&mut self) -> Result<()> {
        self.forest.make_room(0, 0, &mut self.step)
    }

    pub(super) fn pending_power(&self) -> Option<u32> {
        self.step.power
    }

    pub(super) fn tree(&self) -> Quadtree {
        self.forest.tree(self.step.root, self.step.top)
    }

    pub(super) fn load(&mut self, tree: &Quadtree) -> Result<()> {
        self.step.give_up();
        let (planes, leaves) = (self.forest.planes(), tree.leaves().len());
        let branches = tree.tiers().iter().map(Vec::len).sum::<usize>() + leaves * (planes / 2);
        self.forest
            .make_room(branches, leaves * planes, &mut self.step)?;
        let (mut known, mut ids, mut leaves) =
            (self.forest.squares(), Vec::new(), tree.leaves().peekable());
        while leaves.peek().is_some() {
            let widened = leaves
                .by_ref()
                .take(4 * BATCH)
                .flat_map(|leaf| (0..planes).map(|plane| states::widened(leaf, plane)));
            known.number_leaves(&Vec::from_iter(widened.map(bytemuck::cast)), &mut ids);
        }
        for tier in tree.tiers() {
            let branches = Vec::from_iter(
                tier.iter()
                    .map(|quarters| packed(quarters.map(|id| ids[id as usize]))),
            );
            ids.clear();
            known.branches.number_all(&branches, &mut ids);
        }
        (self.step.root, self.step.top) = (ids.pop().unwrap_or(EMPTY), tree.level());
        Ok(())
    }

    /// Starts a step of 2 to this power, in place of any that is under way.
    pub(super) fn begin(&mut self, power: u32) -> Result<()> {
        let Self { forest, step } = self;
        step.give_up();
        let new_branches = 5 * (step.top + power + 3) as usize;
        if !forest.has_room(new_branches) {
            forest.make_room(new_branches, 0, step)?;
        }
        let mut known = forest.squares();
        while step.top > BASE_LEVEL {
            let quarters = known
                .quarters(step.root)
                .map(|quarter| known.quarters(quarter));
            let inner = [0, 1, 2, 3].map(|n| quarters[n][3 - n]);
            if [0, 1, 2, 3].map(|n| in_corner(inner[n], 3 - n)) != quarters {
                break;
            }
            (step.root, step.top) = (known.branch(inner), step.top - 1);
        }
        // With the cells in the central quarter of its width, nothing that they reach is outside its result.
        for _ in step.top..(step.top + 2).max(power + 3) {
            let quarters = known.quarters(step.root);
            let grown = [0, 1, 2, 3].map(|n| known.branch(in_corner(quarters[n], 3 - n)));
            (step.root, step.top) = (known.branch(grown), step.top + 1);
        }
        step.power = Some(power);
        Ok(())
    }

    /// Goes on with the step for a moment, and returns the effort of each thread. There may be fewer than asked for.
    pub(super) fn run_leg(&mut self, kernel: &Kernel, threads: usize) -> Vec<Effort> {
        let Self { forest, step } = self;
        let Some(power) = step.power else {
            return Vec::new();
        };
        if threads > forest.workers.threads() {
            forest.workers = Workers::new(threads);
        }
        if !forest.has_room(0) {
            return Vec::new();
        }
        let workers = if threads > 1 {
            forest.workers.clone()
        } else {
            Workers::new(1)
        };
        let (threads, begun) = (threads.min(workers.threads()), step.searchers.len());
        step.searchers.extend(
            (begun..threads).map(|number| Searcher::new(number, step.root, step.top, power)),
        );
        let (known, is_over) = (forest.squares(), AtomicBool::new(false));
        let efforts = workers.map(step.searchers[..threads].iter_mut(), |searcher| {
            let leg = Leg {
                searcher,
                known: known.clone(),
                enough: LEG_SQUARES,
                is_over: &is_over,
            };
            with_isa!(kernel.backend(), |isa| isa.enable(
                #[inline(always)]
                || kernel.run(isa, leg),
            ));
            searcher.take_effort()
        });
        if step.searchers.iter().any(Searcher::is_done) {
            (step.root, step.top) = (known.result(step.root), step.top - 1);
            step.give_up();
        }
        efforts
    }
}

/// A square that is empty but for one quarter.
fn in_corner(id: Id, corner: usize) -> Quarters {
    std::array::from_fn(|quarter| if quarter == corner { id } else { EMPTY })
}
