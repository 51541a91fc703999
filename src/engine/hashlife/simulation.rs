//! The present cells as a tree of nodes, and the step that is under way on them.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use super::base_case::BASE_LEVEL;
use super::byte_leaves::{self, LEVELS_IN_PLANE_LEAF};
use super::evaluator::{Evaluator, MAX_BATCH_NODES, WorkCounts};
use super::leaf_table::LeafFormat;
use super::node::{self, BranchKey, EMPTY, LeafKey, NodeCounts};
use super::node_access::NodeAccess;
use super::node_store::NodeStore;
use super::summaries::Summaries;
use super::time_slice::{self, BaseRule};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::states;
use crate::engine::Summary;
use crate::platform::threads::Workers;
use crate::store::Quadtree;
use crate::store::quadtree::{Id, Quarters};

/// A tree is loaded this many leaves at a time. That is enough for their look-ups to overlap, and
/// saves making a copy of them all.
const LEAVES_PER_LOAD_BATCH: usize = 4 * MAX_BATCH_NODES;

/// Tables that took this many steps to fill hold mostly nodes of past generations, which a run of
/// such short steps seldom needs again. They are collected in preference to growing.
const MIN_STEPS_FOR_EARLY_COLLECTION: u64 = 2048;

/// Tables below this size simply grow, so that they can hold all the phases of a long period.
const MIN_BYTES_FOR_EARLY_COLLECTION: u64 = if cfg!(test) { 1 << 18 } else { 32 << 20 };

/// The node that holds all the cells. Its centre stays at the origin of the plane.
#[derive(Clone, Copy)]
struct Root {
    id: Id,
    level: u32,
}

struct Step {
    /// The step advances 2 to this power generations.
    exponent: u32,
    /// There is one for each thread that has taken part so far.
    evaluators: Vec<Evaluator>,
}

pub(super) struct Simulation {
    store: NodeStore,
    root: Root,
    step: Option<Step>,
    steps_since_making_room: u64,
    /// The most threads that the system has been asked for. If it refused, it is not asked again.
    requested_threads: usize,
    summaries: Mutex<Summaries>,
}

impl Simulation {
    pub(super) fn new(format: LeafFormat, planes: usize, budget: Budget) -> Result<Self> {
        Ok(Self {
            store: NodeStore::new(format, planes, budget)?,
            root: Root {
                id: EMPTY,
                level: BASE_LEVEL,
            },
            step: None,
            steps_since_making_room: 0,
            requested_threads: 1,
            summaries: Mutex::default(),
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    /// Whether the tables have the room that a time slice needs in order to start.
    pub(super) fn has_room(&self) -> bool {
        self.store.has_room(NodeCounts::ZERO)
    }

    pub(super) fn make_room(&mut self) -> Result<()> {
        self.make_room_for(NodeCounts::ZERO)
    }

    fn make_room_for(&mut self, additional: NodeCounts) -> Result<()> {
        // Making room may change the ids, and needs the memory.
        self.summaries = Mutex::default();
        let mut roots = Vec::new();
        if let Some(step) = &mut self.step {
            roots.extend(step.evaluators.iter_mut().flat_map(Evaluator::held_ids));
        }
        roots.push(std::slice::from_mut(&mut self.root.id));
        let steps = std::mem::take(&mut self.steps_since_making_room);
        if steps >= MIN_STEPS_FOR_EARLY_COLLECTION
            && self.store.bytes() >= MIN_BYTES_FOR_EARLY_COLLECTION
        {
            self.store.collect_garbage(&mut roots);
        }
        self.store.make_room(additional, &mut roots)
    }

    /// The exponent of the step that is under way, if there is one.
    pub(super) fn step_exponent(&self) -> Option<u32> {
        self.step.as_ref().map(|step| step.exponent)
    }

    /// Copies the present cells. During a step they are those from before it.
    pub(super) fn to_quadtree(&self) -> Quadtree {
        self.store.to_quadtree(self.root.id, self.root.level)
    }

    /// The summary of the present cells, unless they are too far apart for machine words.
    pub(super) fn summary(&self) -> Option<Summary> {
        let mut summaries = self.summaries.lock().ok()?;
        summaries.of_root(&self.store, self.root.id, self.root.level)
    }

    /// Replaces the cells, and abandons any step that is under way.
    pub(super) fn load(&mut self, tree: &Quadtree) -> Result<()> {
        self.step = None;
        self.make_room_for(self.store.entries_for(tree))?;
        self.root = intern_tree(&mut self.store.access(), tree);
        Ok(())
    }

    /// Starts a step of 2 to the power `exponent` generations, in place of any that is under way.
    pub(super) fn begin_step(&mut self, exponent: u32) -> Result<()> {
        self.step = None;
        // The root's result is its central half. The cells must not grow out of that, so they are
        // put in the central quarter of the root's width, with an eighth of it to grow into on each
        // side. That eighth must be at least as many cells as the step has generations.
        let min_level = exponent + 3;

        // Trimming a level adds one branch, and padding a level adds five.
        let additional = NodeCounts {
            branches: 5 * (self.root.level + min_level) as usize,
            leaves: 0,
        };
        if !self.store.has_room(additional) {
            self.make_room_for(additional)?;
        }

        let mut nodes = self.store.access();
        self.root.trim(&mut nodes);
        let level = min_level.max(self.root.level + 2);
        while self.root.level < level {
            self.root.pad(&mut nodes);
        }
        self.step = Some(Step {
            exponent,
            evaluators: Vec::new(),
        });
        Ok(())
    }

    /// Goes on with the step for a few milliseconds, and returns the work of each thread.
    ///
    /// There may be fewer threads than `wanted_threads`. There are none if room must be made first.
    pub(super) fn run_time_slice(
        &mut self,
        rule: BaseRule,
        wanted_threads: usize,
    ) -> Vec<WorkCounts> {
        let Some(step) = &mut self.step else {
            return Vec::new();
        };
        if wanted_threads > self.requested_threads {
            self.requested_threads = wanted_threads;
            self.store.workers = Workers::new(wanted_threads);
        }
        if !self.store.has_room(NodeCounts::ZERO) {
            return Vec::new();
        }
        let workers = if wanted_threads > 1 {
            self.store.workers.clone()
        } else {
            Workers::new(1)
        };
        let threads = wanted_threads.min(workers.threads());
        for thread in step.evaluators.len()..threads {
            let evaluator = Evaluator::new(thread, self.root.id, self.root.level, step.exponent);
            step.evaluators.push(evaluator);
        }

        let nodes = self.store.access();
        let should_stop = AtomicBool::new(false);
        let work_by_thread = workers.map(step.evaluators[..threads].iter_mut(), |evaluator| {
            time_slice::run(evaluator, rule, nodes.clone(), &should_stop)
        });

        // All evaluators work on the same root, so the first to finish ends the step.
        if step.evaluators.iter().any(Evaluator::is_done) {
            self.root.id = nodes.result(self.root.id);
            self.root.level -= 1;
            self.step = None;
            self.steps_since_making_room += 1;
        }
        work_by_thread
    }
}

impl Root {
    /// Replaces the root with its centre, for as long as there are no cells outside that.
    fn trim(&mut self, nodes: &mut NodeAccess) {
        while self.level > BASE_LEVEL {
            let quarters = nodes.quarters(self.id);
            let centre = nodes.central_quarters(quarters);
            let is_border_empty = (0..4).all(|quarter| {
                nodes.quarters(quarters[quarter]) == padded_quarter(centre, quarter)
            });
            if !is_border_empty {
                return;
            }
            self.id = nodes.intern_branch(centre);
            self.level -= 1;
        }
    }

    /// Surrounds the root with empty space, so that it becomes the centre of one twice as wide.
    fn pad(&mut self, nodes: &mut NodeAccess) {
        let centre = nodes.quarters(self.id);
        let quarters =
            std::array::from_fn(|quarter| nodes.intern_branch(padded_quarter(centre, quarter)));
        self.id = nodes.intern_branch(quarters);
        self.level += 1;
    }
}

/// One quarter of a square that has this centre and is otherwise empty.
fn padded_quarter(centre: Quarters, quarter: usize) -> Quarters {
    let mut padded = [EMPTY; 4];
    padded[node::opposite(quarter)] = centre[quarter];
    padded
}

/// Adds all the nodes of a tree, one level at a time. The tables must have room for them.
fn intern_tree(nodes: &mut NodeAccess, tree: &Quadtree) -> Root {
    // This maps the tree's own ids, on the level that was added last, to ids in the tables.
    let mut ids = match nodes.leaves.format() {
        LeafFormat::Planes => intern_as_plane_leaves(nodes, tree),
        LeafFormat::Bytes => intern_as_byte_leaves(nodes, tree),
    };
    for tier in tree.branches_by_level() {
        let branch_keys: Vec<BranchKey> = tier
            .iter()
            .map(|quarters| node::branch_key(quarters.map(|id| ids[id as usize])))
            .collect();
        ids.clear();
        nodes.intern_branches(&branch_keys, &mut ids);
    }
    Root {
        id: ids.pop().unwrap_or(EMPTY),
        level: tree.level(),
    }
}

/// Adds the leaves of a tree as they are, and returns their ids.
fn intern_as_plane_leaves(nodes: &mut NodeAccess, tree: &Quadtree) -> Vec<Id> {
    let mut ids = Vec::new();
    let mut leaves = tree.leaves();
    let mut leaf_keys: Vec<LeafKey> = Vec::new();
    while leaves.len() > 0 {
        leaf_keys.clear();
        for leaf in leaves.by_ref().take(LEAVES_PER_LOAD_BATCH) {
            for plane in 0..nodes.planes {
                leaf_keys.push(bytemuck::cast(states::widened(leaf, plane)));
            }
        }
        nodes.intern_leaves(&leaf_keys, &mut ids);
    }
    ids
}

/// Adds each leaf of a tree as a small tree of byte leaves, and returns the ids of their roots.
fn intern_as_byte_leaves(nodes: &mut NodeAccess, tree: &Quadtree) -> Vec<Id> {
    let mut roots = Vec::new();
    let mut leaf_keys = Vec::new();
    let mut ids = Vec::new();
    for leaf in tree.leaves() {
        leaf_keys.clear();
        byte_leaves::split(leaf, &mut leaf_keys);
        nodes.intern_byte_leaves(&leaf_keys, &mut ids);
        for _ in 0..LEVELS_IN_PLANE_LEAF {
            let quarters: &[Quarters] = ids.as_chunks().0;
            let keys: Vec<BranchKey> = quarters.iter().copied().map(node::branch_key).collect();
            ids.clear();
            nodes.intern_branches(&keys, &mut ids);
        }
        roots.append(&mut ids);
    }
    roots
}
