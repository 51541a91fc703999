//! Working out the root's result, a batch of squares at a time.
//!
//! A square's result takes two rounds of smaller results. The first is on nine overlapping squares of
//! the level below, three by three. Their results, taken two by two, make four more squares, whose
//! results are the quarters of the answer. In a step that is too short for both rounds, the centres of
//! those four are taken as they are.

use super::forest::{BATCH, Branch, EMPTY, Forest, Holder};
use super::square;
use crate::error::Result;
use crate::kernel::{Isa, Job, Stepper, per_plane};
use crate::memory::Budget;
use crate::states;
use crate::store::quadtree::{Id, LEAF_LEVEL, Leaf, Quarters};
use crate::store::{Quadtree, prefetch};

/// The level whose squares are stepped as plain cells.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// Counts of the squares that were worked out.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) stepped: u64,
    pub(super) joined: u64,
}

impl Effort {
    pub(super) fn total(self) -> u64 {
        self.stepped + self.joined
    }
}

/// The batch that is being worked out at one level.
#[derive(Default)]
struct Frame {
    squares: Vec<Id>,
    /// The squares whose results are needed: none at first, then nine for each, then four.
    parts: Vec<Id>,
    /// How many of the parts have a result, or are in the batch below.
    settled: usize,
}

/// The cells, and the state of the step that is under way.
struct Stack {
    root: Id,
    /// The root's level.
    top: u32,
    /// One for each level. Those from `level` to `top` are in use.
    frames: Vec<Frame>,
    /// The level at work. Above `top`, no step is under way.
    level: u32,
    /// The step is 2 to this power.
    power: u32,
}

impl Holder for Stack {
    fn lists(&mut self) -> impl Iterator<Item = &mut [Id]> {
        let frames = self.frames.iter_mut().take(self.top as usize + 1).skip(self.level as usize);
        frames
            .flat_map(|frame| [&mut frame.squares[..], &mut frame.parts])
            .chain([std::slice::from_mut(&mut self.root)])
    }
}

impl Stack {
    /// As in a [`Branch`], for the results that this step needs at a level.
    #[inline]
    fn span(&self, level: u32) -> u32 {
        1 + self.power.min(level - 2)
    }
}

pub(super) struct Search {
    forest: Forest,
    stack: Stack,
    // Lists that every move fills afresh.
    branches: Vec<Branch>,
    leaves: Vec<Leaf>,
    ids: Vec<Id>,
}

/// The four blocks of two by two in a square of three by three.
#[inline(always)]
fn blocks([nw, n, ne, w, middle, e, sw, s, se]: [Id; 9]) -> [Quarters; 4] {
    [[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]
}

impl Search {
    pub(super) fn new(planes: usize, budget: Budget) -> Result<Self> {
        let stack = Stack { root: EMPTY, top: BASE_LEVEL, frames: Vec::new(), level: u32::MAX, power: 0 };
        Ok(Self {
            forest: Forest::new(planes, budget)?,
            stack,
            branches: Vec::new(),
            leaves: Vec::new(),
            ids: Vec::new(),
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.forest.bytes()
    }

    pub(super) fn has_room(&self) -> bool {
        self.forest.has_room()
    }

    pub(super) fn make_room(&mut self) -> Result<()> {
        self.forest.make_room(0, 0, &mut self.stack)
    }

    pub(super) fn pending_power(&self) -> Option<u32> {
        (self.stack.level <= self.stack.top).then_some(self.stack.power)
    }

    pub(super) fn tree(&self) -> Quadtree {
        let (forest, planes) = (&self.forest, self.forest.planes());
        let fill = |id, leaf: &mut [Leaf]| (0..planes).for_each(|plane| leaf[plane] = *forest.leaf(id, plane, planes));
        Quadtree::copy_of(self.stack.root, self.stack.top, planes, |id| forest.quarters(id), fill)
    }

    pub(super) fn load(&mut self, tree: &Quadtree) -> Result<()> {
        self.stack.level = u32::MAX;
        let (planes, leaves) = (self.forest.planes(), tree.leaves().len());
        let branches = tree.tiers().iter().map(Vec::len).sum::<usize>() + leaves * (planes / 2);
        self.forest.make_room(branches, leaves * planes, &mut self.stack)?;
        let (mut ids, mut leaves) = (Vec::new(), tree.leaves().peekable());
        while leaves.peek().is_some() {
            let widened =
                leaves.by_ref().take(4 * BATCH).flat_map(|leaf| (0..planes).map(|plane| states::widened(leaf, plane)));
            self.forest.number_leaves(&Vec::from_iter(widened), &mut ids);
        }
        for tier in tree.tiers() {
            let branches = Vec::from_iter(tier.iter().map(|quarters| Branch::of(quarters.map(|id| ids[id as usize]))));
            ids.clear();
            self.forest.branches.number_all(&branches, &mut ids);
        }
        (self.stack.root, self.stack.top) = (ids.pop().unwrap_or(EMPTY), tree.level());
        Ok(())
    }

    /// Starts a step of 2 to this power, in place of any that is under way.
    pub(super) fn begin(&mut self, power: u32) -> Result<()> {
        let Self { forest, stack, .. } = self;
        stack.level = u32::MAX;
        let new_branches = 5 * (stack.top + power + 3) as usize;
        if forest.branches.room() < new_branches {
            forest.make_room(new_branches, 0, stack)?;
        }
        while stack.top > BASE_LEVEL {
            let quarters = forest.quarters(stack.root).map(|quarter| forest.quarters(quarter));
            let inner = [0, 1, 2, 3].map(|n| quarters[n][3 - n]);
            if [0, 1, 2, 3].map(|n| in_corner(inner[n], 3 - n)) != quarters {
                break;
            }
            (stack.root, stack.top) = (forest.branch(inner), stack.top - 1);
        }
        // With the cells in the central quarter of its width, nothing that they reach is outside its result.
        for _ in stack.top..(stack.top + 2).max(power + 3) {
            let quarters = forest.quarters(stack.root);
            let grown = [0, 1, 2, 3].map(|n| forest.branch(in_corner(quarters[n], 3 - n)));
            (stack.root, stack.top) = (forest.branch(grown), stack.top + 1);
        }
        stack.frames.resize_with(stack.frames.len().max(stack.top as usize + 1), Frame::default);
        stack.frames[stack.top as usize] = Frame { squares: vec![stack.root], ..Frame::default() };
        (stack.level, stack.power) = (stack.top, power);
        Ok(())
    }

    /// Makes one move in the batch at work, which is above the base level.
    #[inline(never)]
    fn make_move(&mut self, effort: &mut Effort) {
        let level = self.stack.level as usize;
        if self.stack.frames[level].parts.is_empty() {
            effort.joined += self.stack.frames[level].squares.len() as u64;
            self.split();
        }
        if self.gather_unknown_parts() {
            self.stack.level -= 1;
            return;
        }
        let is_brief = self.stack.span(self.stack.level) == self.stack.span(self.stack.level - 1);
        let Frame { squares, parts, settled } = &mut self.stack.frames[level];
        let known = self.forest.branches.entries();
        let result = |id: Id| known[id as usize].result;
        self.branches.clear();
        if parts.len() == 4 * squares.len() {
            self.branches.extend(parts.as_chunks::<4>().0.iter().map(|parts| Branch::of(parts.map(result))));
            return self.join();
        }
        for parts in parts.as_chunks::<9>().0 {
            self.branches.extend(blocks(parts.map(result)).map(Branch::of));
        }
        if is_brief {
            self.take_centres();
            return self.join();
        }
        parts.clear();
        *settled = 0;
        self.forest.branches.number_all(&self.branches, parts);
    }

    /// Lists each square's nine parts.
    #[inline(always)]
    fn split(&mut self) {
        let Frame { squares, parts, settled } = &mut self.stack.frames[self.stack.level as usize];
        let known = self.forest.branches.entries();
        for &square in &*squares {
            known[square as usize].quarters.iter().for_each(|&quarter| prefetch(&known[quarter as usize]));
        }
        self.branches.clear();
        for &square in &*squares {
            let [nw, ne, sw, se] = known[square as usize].quarters.map(|quarter| known[quarter as usize].quarters);
            let between = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
            self.branches.extend(between.map(Branch::of));
        }
        self.ids.clear();
        self.forest.branches.number_all(&self.branches, &mut self.ids);
        let known = self.forest.branches.entries();
        for (&square, &[n, w, middle, e, s]) in squares.iter().zip(self.ids.as_chunks().0) {
            let [nw, ne, sw, se] = known[square as usize].quarters;
            parts.extend([nw, n, ne, w, middle, e, sw, s, se]);
        }
        *settled = 0;
    }

    /// Fills the batch below with parts that have no result, and says whether there are any.
    #[inline(always)]
    fn gather_unknown_parts(&mut self) -> bool {
        let (level, span) = (self.stack.level as usize, self.stack.span(self.stack.level - 1));
        let [below, frame] = &mut self.stack.frames[level - 1..=level] else { return false };
        let known = self.forest.branches.entries_mut();
        known[EMPTY as usize].span = span;
        below.squares.clear();
        below.parts.clear();
        for &part in &frame.parts[frame.settled..] {
            if known[part as usize].span != span && !below.squares.contains(&part) {
                if below.squares.len() == BATCH {
                    break;
                }
                below.squares.push(part);
            }
            frame.settled += 1;
        }
        !below.squares.is_empty()
    }

    /// Replaces each four of `branches` with the square of their four centres.
    fn take_centres(&mut self) {
        self.ids.clear();
        if self.stack.level - 1 == BASE_LEVEL {
            self.leaves.clear();
            let (forest, planes) = (&self.forest, self.forest.planes());
            for block in &self.branches {
                self.leaves.extend(
                    (0..planes).map(|plane| square::centre(block.quarters.map(|id| forest.leaf(id, plane, planes)))),
                );
            }
            self.forest.number_leaves(&self.leaves, &mut self.ids);
        } else {
            for block in &mut self.branches {
                block.quarters = [0, 1, 2, 3].map(|n| self.forest.quarters(block.quarters[n])[3 - n]);
            }
            self.forest.branches.number_all(&self.branches, &mut self.ids);
        }
        self.branches.clear();
        self.branches.extend(self.ids.as_chunks().0.iter().copied().map(Branch::of));
    }

    /// Ends the batch, whose results are `branches`.
    #[inline(always)]
    fn join(&mut self) {
        self.ids.clear();
        self.forest.branches.number_all(&self.branches, &mut self.ids);
        self.record_results();
    }

    /// Ends the batch, whose results are `ids`.
    fn record_results(&mut self) {
        let Self { forest, stack, ids, .. } = self;
        let (known, span) = (forest.branches.entries_mut(), stack.span(stack.level));
        for (&square, &result) in stack.frames[stack.level as usize].squares.iter().zip(&*ids) {
            (known[square as usize].result, known[square as usize].span) = (result, span);
        }
        if stack.level == stack.top {
            (stack.root, stack.top) = (ids[0], stack.top - 1);
        }
        stack.level += 1;
    }

    #[inline(always)]
    fn step_base<I: Isa>(&mut self, isa: I, stepper: &impl Stepper<I>, effort: &mut Effort) {
        let (forest, squares) = (&self.forest, &self.stack.frames[BASE_LEVEL as usize].squares);
        let (planes, generations) = (stepper.planes(), 1 << (self.stack.span(BASE_LEVEL) - 1));
        for id in squares.iter().flat_map(|&square| forest.quarters(square)) {
            (0..planes).for_each(|plane| forest.leaf(id, plane, planes).iter().step_by(16).for_each(prefetch));
        }
        self.leaves.clear();
        per_plane!(rows = [isa.splat(0); square::MOST_ROWS]; planes);
        for &square in squares {
            let [nw, ne, sw, se] = forest.quarters(square);
            for (plane, rows) in rows.iter_mut().enumerate() {
                let leaf = |id| forest.leaf(id, plane, planes);
                square::into_lanes(isa, [leaf(nw), leaf(ne), leaf(sw), leaf(se)], rows);
            }
            square::advance(isa, stepper, rows, generations);
            for rows in &*rows {
                self.leaves.push(square::central_leaf(isa, rows));
            }
        }
        effort.stepped += squares.len() as u64;
        self.ids.clear();
        self.forest.number_leaves(&self.leaves, &mut self.ids);
        self.record_results();
    }
}

/// A square that is empty but for one quarter.
fn in_corner(id: Id, corner: usize) -> Quarters {
    std::array::from_fn(|quarter| if quarter == corner { id } else { EMPTY })
}

/// Searching until the step is done, the effort is enough, or room must be made.
pub(super) struct Leg<'a> {
    pub(super) search: &'a mut Search,
    pub(super) effort: &'a mut Effort,
    pub(super) enough: u64,
}

impl<I: Isa> Job<I> for Leg<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self { search, effort, enough } = self;
        while search.pending_power().is_some() && effort.total() < enough && search.has_room() {
            if search.stack.level == BASE_LEVEL {
                search.step_base(isa, stepper, effort);
            } else {
                search.make_move(effort);
            }
        }
    }
}
