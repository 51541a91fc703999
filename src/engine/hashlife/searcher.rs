//! One thread's work on the root's result, a batch of squares at a time.
//!
//! A square's result takes two rounds of smaller results. The first is on nine overlapping squares of
//! the level below, three by three. Their results, taken two by two, make four more squares, whose
//! results are the quarters of the answer. In a step that is too short for both rounds, the centres of
//! those four are taken as they are.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::base;
use super::forest::BATCH;
use super::squares::{Claim, PackedLeaf, PackedQuarters, Squares, packed};
use crate::kernel::{Isa, Job, Stepper, per_plane};
use crate::store::quadtree::{Id, LEAF_LEVEL, Quarters};

/// The level whose squares are stepped as plain cells.
pub(super) const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// Counts of the squares that were worked out.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub(super) stepped: u64,
    pub(super) joined: u64,
    /// Those of either kind that another thread had claimed.
    pub(super) repeated: u64,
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
    /// The parts that had no result, and that it has not yet tried to claim.
    unasked: Vec<Id>,
    /// The parts that were claimed already.
    awaited: Vec<Id>,
}

/// Aligned so that no two threads write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Searcher {
    /// Its number among the threads.
    number: u32,
    /// One for each level up to the root's. Those from `level` on are in use.
    frames: Vec<Frame>,
    level: usize,
    /// The step is 2 to this power.
    power: u32,
    // Lists that every move fills afresh.
    branches: Vec<PackedQuarters>,
    leaves: Vec<PackedLeaf>,
    ids: Vec<Id>,
    effort: Effort,
}

/// The four blocks of two by two in a square of three by three.
#[inline(always)]
fn blocks([nw, n, ne, w, middle, e, sw, s, se]: [Id; 9]) -> [Quarters; 4] {
    [
        [nw, n, w, middle],
        [n, ne, middle, e],
        [w, middle, sw, s],
        [middle, e, s, se],
    ]
}

impl Searcher {
    pub(super) fn new(number: usize, root: Id, level: u32, power: u32) -> Self {
        let mut frames = Vec::from_iter((0..=level).map(|_| Frame::default()));
        frames[level as usize].squares.push(root);
        Self {
            number: number as u32,
            frames,
            level: level as usize,
            power,
            ..Self::default()
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.level == self.frames.len()
    }

    /// The effort since it was last asked.
    pub(super) fn take_effort(&mut self) -> Effort {
        std::mem::take(&mut self.effort)
    }

    /// All the ids that it holds.
    pub(super) fn lists(&mut self) -> impl Iterator<Item = &mut [Id]> {
        let frames = self.frames[self.level..].iter_mut();
        frames.flat_map(|frame| {
            [
                &mut frame.squares[..],
                &mut frame.parts,
                &mut frame.unasked,
                &mut frame.awaited,
            ]
        })
    }

    /// The span of the results that this step needs at a level.
    #[inline(always)]
    fn span(&self, level: usize) -> u32 {
        1 + self.power.min(level as u32 - 2)
    }

    /// Makes one move in the batch at work, which is above the base level.
    #[inline(never)]
    fn make_move(&mut self, known: &mut Squares) {
        if self.frames[self.level].parts.is_empty() {
            self.effort.joined += self.frames[self.level].squares.len() as u64;
            self.split(known);
            self.list_unknown_parts(known);
        }
        if self.fill_batch_below(known) {
            self.level -= 1;
            return;
        }
        let is_brief = self.span(self.level) == self.span(self.level - 1);
        let Frame { squares, parts, .. } = &mut self.frames[self.level];
        self.branches.clear();
        if parts.len() == 4 * squares.len() {
            let results = |&[nw, ne, sw, se]: &Quarters| {
                [
                    known.result(nw),
                    known.result(ne),
                    known.result(sw),
                    known.result(se),
                ]
            };
            self.branches
                .extend(parts.as_chunks().0.iter().map(results).map(packed));
            return self.join(known);
        }
        for parts in parts.as_chunks::<9>().0 {
            let mut results = *parts;
            results
                .iter_mut()
                .for_each(|part| *part = known.result(*part));
            self.branches.extend(blocks(results).map(packed));
        }
        if is_brief {
            self.take_centres(known);
            return self.join(known);
        }
        parts.clear();
        known.branches.number_all(&self.branches, parts);
        self.list_unknown_parts(known);
    }

    /// Lists each square's nine parts.
    #[inline(always)]
    fn split(&mut self, known: &mut Squares) {
        let Frame { squares, parts, .. } = &mut self.frames[self.level];
        for &square in &*squares {
            known
                .quarters(square)
                .into_iter()
                .for_each(|quarter| known.branches.view.prefetch(quarter));
        }
        self.branches.clear();
        for &square in &*squares {
            let [nw, ne, sw, se] = known.quarters(square);
            let [nw, ne, sw, se] = [
                known.quarters(nw),
                known.quarters(ne),
                known.quarters(sw),
                known.quarters(se),
            ];
            self.branches.extend([
                packed([nw[1], ne[0], nw[3], ne[2]]),
                packed([nw[2], nw[3], sw[0], sw[1]]),
                packed([nw[3], ne[2], sw[1], se[0]]),
                packed([ne[2], ne[3], se[0], se[1]]),
                packed([sw[1], se[0], sw[3], se[2]]),
            ]);
        }
        self.ids.clear();
        known.branches.number_all(&self.branches, &mut self.ids);
        for (&square, &[n, w, middle, e, s]) in squares.iter().zip(self.ids.as_chunks().0) {
            let [nw, ne, sw, se] = known.quarters(square);
            parts.extend([nw, n, ne, w, middle, e, sw, s, se]);
        }
    }

    #[inline(always)]
    fn list_unknown_parts(&mut self, known: &Squares) {
        let span = self.span(self.level - 1);
        let Frame { parts, unasked, .. } = &mut self.frames[self.level];
        // Which are known cannot be foreseen, so there is no branch on it.
        unasked.resize(parts.len(), 0);
        let mut count = 0;
        for &part in &*parts {
            unasked[count] = part;
            count += usize::from(known.lacks_result(part, span));
        }
        unasked.truncate(count);
        // Neighbours have much in common, so the threads start far apart, and each pair goes opposite ways.
        unasked.rotate_left(
            ((count as u64 * u64::from((self.number / 2).reverse_bits())) >> 32) as usize,
        );
        if self.number % 2 == 1 {
            unasked.reverse();
        }
    }

    /// Fills the batch below with parts that have no result, and says whether there are any. When other threads have
    /// claimed all that are left, it takes those too: further down there is work that they have not yet claimed.
    #[inline(always)]
    fn fill_batch_below(&mut self, known: &Squares) -> bool {
        let span = self.span(self.level - 1);
        let [below, frame] = &mut self.frames[self.level - 1..=self.level] else {
            return false;
        };
        let batch = &mut below.squares;
        batch.clear();
        below.parts.clear();
        while batch.len() < BATCH
            && let Some(part) = frame.unasked.pop()
        {
            match known.claim(part, span) {
                Claim::Granted => batch.push(part),
                Claim::Taken => frame.awaited.push(part),
                Claim::Needless => {}
            }
        }
        if batch.is_empty() {
            while batch.len() < BATCH
                && let Some(part) = frame.awaited.pop()
            {
                if known.lacks_result(part, span) && !batch.contains(&part) {
                    batch.push(part);
                }
            }
            self.effort.repeated += batch.len() as u64;
        }
        !batch.is_empty()
    }

    /// Replaces each four of `branches` with the square of their four centres.
    fn take_centres(&mut self, known: &mut Squares) {
        self.ids.clear();
        if self.level - 1 == BASE_LEVEL as usize {
            self.leaves.clear();
            for &block in &self.branches {
                let leaves = |plane| {
                    bytemuck::cast::<_, Quarters>(block)
                        .map(|id| known.leaf(id, plane, known.planes))
                };
                let centre =
                    |plane| bytemuck::cast::<_, PackedLeaf>(base::centre(leaves(plane).each_ref()));
                self.leaves.extend((0..known.planes).map(centre));
            }
            known.number_leaves(&self.leaves, &mut self.ids);
        } else {
            for block in &mut self.branches {
                let quarters: Quarters = bytemuck::cast(*block);
                *block = packed([0, 1, 2, 3].map(|n| known.quarters(quarters[n])[3 - n]));
            }
            known.branches.number_all(&self.branches, &mut self.ids);
        }
        self.branches.clear();
        self.branches
            .extend(self.ids.as_chunks().0.iter().copied().map(packed));
    }

    /// Ends the batch, whose results are `branches`.
    #[inline(always)]
    fn join(&mut self, known: &mut Squares) {
        self.ids.clear();
        known.branches.number_all(&self.branches, &mut self.ids);
        self.record_results(known);
    }

    /// Ends the batch, whose results are `ids`.
    fn record_results(&mut self, known: &Squares) {
        for (&square, &result) in self.frames[self.level].squares.iter().zip(&self.ids) {
            known.set_result(square, result, self.span(self.level));
        }
        self.level += 1;
    }

    #[inline(always)]
    fn step_base<I: Isa>(&mut self, isa: I, stepper: &impl Stepper<I>, known: &mut Squares) {
        let squares = &self.frames[self.level].squares;
        let (planes, generations) = (stepper.planes(), 1 << (self.span(self.level) - 1));
        squares
            .iter()
            .flat_map(|&square| known.quarters(square))
            .for_each(|id| known.prefetch_leaf(id, planes));
        self.leaves.clear();
        per_plane!(rows = [isa.splat(0); base::MAX_ROWS]; planes);
        for &square in squares {
            let [nw, ne, sw, se] = known.quarters(square);
            for (plane, rows) in rows.iter_mut().enumerate() {
                let leaf = |id| known.leaf(id, plane, planes);
                base::into_lanes(isa, [&leaf(nw), &leaf(ne), &leaf(sw), &leaf(se)], rows);
            }
            base::advance(isa, stepper, rows, generations);
            for rows in &*rows {
                self.leaves
                    .push(bytemuck::cast(base::central_leaf(isa, rows)));
            }
        }
        self.effort.stepped += squares.len() as u64;
        self.ids.clear();
        known.number_leaves(&self.leaves, &mut self.ids);
        self.record_results(known);
    }
}

/// Searching until, in any thread, the step is done, the effort is enough, or room must be made.
pub(super) struct Leg<'a> {
    pub(super) searcher: &'a mut Searcher,
    pub(super) known: Squares<'a>,
    pub(super) enough: u64,
    pub(super) is_over: &'a AtomicBool,
}

impl<I: Isa> Job<I> for Leg<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self {
            searcher,
            mut known,
            enough,
            is_over,
        } = self;
        while !searcher.is_done()
            && searcher.effort.total() < enough
            && known.has_room()
            && !is_over.load(Relaxed)
        {
            if searcher.level == BASE_LEVEL as usize {
                searcher.step_base(isa, stepper, &mut known);
            } else {
                searcher.make_move(&mut known);
            }
        }
        is_over.store(true, Relaxed);
    }
}
