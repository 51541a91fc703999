//! One thread's work on the root's result.
//!
//! A node's result takes two *phases*. Each needs the results of some overlapping nodes of the
//! level below, which are called its *parts*, and each covers half of the generations.
//!
//! ```text
//!     the node          results of         results of
//!                       nine parts         four parts
//!   +--+--+--+--+
//!   |  |  |  |  |       +--+--+--+
//!   +--+--+--+--+       |  |  |  |          +--+--+
//!   |  |  |  |  |       +--+--+--+          |  |  |
//!   +--+--+--+--+  -->  |  |  |  |   -->    +--+--+
//!   |  |  |  |  |       +--+--+--+          |  |  |
//!   +--+--+--+--+       |  |  |  |          +--+--+
//!   |  |  |  |  |       +--+--+--+
//!   +--+--+--+--+
//! ```
//!
//! In each picture, every block of two by two is a part, and its result is one square of the next
//! picture. The last picture is the node's result. If the step is so short that the first phase
//! covers all of it, the second phase just takes the centres of its four parts.
//!
//! The evaluator does not recurse. It has a stack with a frame for each level, and a frame holds a
//! whole *batch* of nodes, so that their look-ups can wait for memory together. In each *turn* the
//! evaluator goes down to a batch of parts that have no result, or starts the second phase of its
//! batch, or finishes the batch and goes up. It can pause after any turn.

use super::base_case;
use super::byte_leaves::{self, ByteLeafKey};
use super::leaf_table::LeafFormat;
use super::node::{self, BranchKey, LeafKey, Stamp, branch_key};
use super::node_access::{Claim, NodeAccess};
use crate::kernel::{Isa, Lookup, Stepper, per_plane};
use crate::store::quadtree::{Id, Quarters};

/// The most nodes in a batch. A larger batch overlaps more waits for memory, but what it prefetches
/// must stay in the cache until it is used. The value is an estimate.
pub(super) const MAX_BATCH_NODES: usize = 48;

/// Counts of the nodes that were evaluated.
#[derive(Clone, Copy, Default)]
pub(super) struct WorkCounts {
    /// The nodes of the base level, which were stepped as plain cells.
    pub(super) base_nodes: u64,
    /// The nodes above the base level, whose results were put together from parts.
    pub(super) upper_nodes: u64,
    /// The nodes of either kind that had been claimed already, and so may have been done twice.
    pub(super) duplicated: u64,
}

impl WorkCounts {
    pub(super) fn total(self) -> u64 {
        self.base_nodes + self.upper_nodes
    }
}

/// The state of the work at one level.
#[derive(Default)]
struct Frame {
    /// The nodes whose results are being worked out.
    batch: Vec<Id>,
    /// Their parts: none at first, then nine for each node, and then four for each.
    parts: Vec<Id>,
    /// The parts that had no result, and that this thread has not yet tried to claim.
    to_claim: Vec<Id>,
    /// The parts that turned out to be claimed already.
    deferred: Vec<Id>,
}

/// The alignment keeps two threads from writing to the same cache line, or to a pair of lines that
/// the processor fetches together.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Evaluator {
    thread_index: u32,
    /// There is a frame for each level up to the root's. Those from `level` up are in use.
    frames: Vec<Frame>,
    /// The level of the batch that the next turn works on.
    level: usize,
    /// The step advances 2 to this power generations.
    step_exponent: u32,
    // These buffers carry nothing from one turn to the next. Keeping them saves allocations.
    branch_keys: Vec<BranchKey>,
    leaf_keys: Vec<LeafKey>,
    byte_leaf_keys: Vec<ByteLeafKey>,
    ids: Vec<Id>,
    /// The work in the present time slice.
    pub(super) work: WorkCounts,
}

impl Evaluator {
    pub(super) fn new(thread_index: usize, root: Id, root_level: u32, step_exponent: u32) -> Self {
        let mut frames: Vec<Frame> = (0..=root_level).map(|_| Frame::default()).collect();
        frames[root_level as usize].batch.push(root);
        Self {
            thread_index: thread_index as u32,
            frames,
            level: root_level as usize,
            step_exponent,
            ..Self::default()
        }
    }

    /// Whether the root has its result.
    pub(super) fn is_done(&self) -> bool {
        self.level == self.frames.len()
    }

    /// All the ids that the evaluator holds between turns, for the garbage collector.
    pub(super) fn held_ids(&mut self) -> impl Iterator<Item = &mut [Id]> {
        self.frames[self.level..].iter_mut().flat_map(|frame| {
            [
                frame.batch.as_mut_slice(),
                frame.parts.as_mut_slice(),
                frame.to_claim.as_mut_slice(),
                frame.deferred.as_mut_slice(),
            ]
        })
    }

    /// Whether the next turn is at the base level.
    #[inline(always)]
    pub(super) fn is_at_base(&self, format: LeafFormat) -> bool {
        self.level == format.base_level()
    }

    /// The results at a level lie 2 to this power generations in the future. That is the whole
    /// step, or as far as a node of that level can see if the step is longer.
    #[inline(always)]
    fn exponent_at(&self, level: usize) -> u32 {
        self.step_exponent.min(level as u32 - 2)
    }

    #[inline(always)]
    fn stamp_at(&self, level: usize) -> Stamp {
        Stamp::new(self.exponent_at(level))
    }

    /// Takes a turn above the base level.
    ///
    /// This needs neither vectors nor the rule. It is never inlined, so that it is compiled once
    /// and not for each kernel.
    #[inline(never)]
    pub(super) fn take_upper_turn(&mut self, nodes: &mut NodeAccess) {
        if self.frames[self.level].parts.is_empty() {
            self.work.upper_nodes += self.frames[self.level].batch.len() as u64;
            self.list_nine_parts(nodes);
            self.list_parts_to_claim(nodes);
        }
        if self.fill_batch_below(nodes) {
            self.level -= 1;
            return;
        }

        // Every part has its result, so the present phase is over.
        let frame = &self.frames[self.level];
        let is_second_phase = frame.parts.len() == 4 * frame.batch.len();
        if is_second_phase {
            self.end_second_phase(nodes);
        } else {
            self.end_first_phase(nodes);
        }
    }

    /// Starts the first phase, by listing the nine parts of each node in reading order.
    #[inline(always)]
    fn list_nine_parts(&mut self, nodes: &mut NodeAccess) {
        let Frame { batch, parts, .. } = &mut self.frames[self.level];
        for &node in &*batch {
            for quarter in nodes.quarters(node) {
                nodes.prefetch_branch(quarter);
            }
        }

        // The four parts in the corners are the node's own quarters. The other five straddle them,
        // and have to be looked up.
        self.branch_keys.clear();
        for &node in &*batch {
            let [nw, ne, sw, se] = nodes.quarters(node);
            let nw = nodes.quarters(nw);
            let ne = nodes.quarters(ne);
            let sw = nodes.quarters(sw);
            let se = nodes.quarters(se);
            let north = branch_key([nw[1], ne[0], nw[3], ne[2]]);
            let west = branch_key([nw[2], nw[3], sw[0], sw[1]]);
            let middle = branch_key([nw[3], ne[2], sw[1], se[0]]);
            let east = branch_key([ne[2], ne[3], se[0], se[1]]);
            let south = branch_key([sw[1], se[0], sw[3], se[2]]);
            self.branch_keys.extend([north, west, middle, east, south]);
        }
        self.ids.clear();
        nodes.intern_branches(&self.branch_keys, &mut self.ids);

        let (straddling_parts, _) = self.ids.as_chunks::<5>();
        for (&node, &[north, west, middle, east, south]) in batch.iter().zip(straddling_parts) {
            let [nw, ne, sw, se] = nodes.quarters(node);
            parts.extend([nw, north, ne, west, middle, east, sw, south, se]);
        }
    }

    /// Lists the parts that have no result yet, in the order that suits this thread.
    #[inline(always)]
    fn list_parts_to_claim(&mut self, nodes: &NodeAccess) {
        let stamp = self.stamp_at(self.level - 1);
        let frame = &mut self.frames[self.level];
        let to_claim = &mut frame.to_claim;

        // No processor could predict which parts have results. So every part is written to the
        // list, and the next one overwrites it unless it lacks a result.
        to_claim.resize(frame.parts.len(), 0);
        let mut count = 0;
        for &part in &frame.parts {
            to_claim[count] = part;
            count += usize::from(nodes.lacks_result(part, stamp));
        }
        to_claim.truncate(count);

        // Neighbouring parts have much work in common, so the threads should stay far apart. Each
        // pair of threads starts at its own position, and the two go in opposite directions.
        to_claim.rotate_left(starting_position(self.thread_index / 2, count));
        if self.thread_index % 2 == 1 {
            to_claim.reverse();
        }
    }

    /// Fills the batch of the level below with parts that have no result, and returns whether there
    /// were any.
    #[inline(always)]
    fn fill_batch_below(&mut self, nodes: &NodeAccess) -> bool {
        let stamp = self.stamp_at(self.level - 1);
        let [below, frame] = &mut self.frames[self.level - 1..=self.level] else {
            return false;
        };
        let batch = &mut below.batch;
        batch.clear();
        below.parts.clear();
        while batch.len() < MAX_BATCH_NODES
            && let Some(part) = frame.to_claim.pop()
        {
            match nodes.claim(part, stamp) {
                Claim::Granted => batch.push(part),
                Claim::InProgress => frame.deferred.push(part),
                Claim::AlreadyKnown => {}
            }
        }

        // If other threads have claimed all that is left, this thread does not wait for them. It
        // takes the same parts, and further down it finds work that they have not claimed yet.
        if batch.is_empty() {
            while batch.len() < MAX_BATCH_NODES
                && let Some(part) = frame.deferred.pop()
            {
                if nodes.lacks_result(part, stamp) && !batch.contains(&part) {
                    batch.push(part);
                }
            }
            self.work.duplicated += batch.len() as u64;
        }
        !batch.is_empty()
    }

    /// Makes the four parts of each node's second phase from the results of its nine parts.
    #[inline(always)]
    fn end_first_phase(&mut self, nodes: &mut NodeAccess) {
        let is_step_covered = self.exponent_at(self.level) == self.exponent_at(self.level - 1);
        let parts = &mut self.frames[self.level].parts;
        self.branch_keys.clear();
        for nine_parts in parts.as_chunks::<9>().0 {
            let mut results = *nine_parts;
            for id in &mut results {
                *id = nodes.result(*id);
            }
            self.branch_keys.extend(four_blocks(results));
        }

        if is_step_covered {
            self.join_centres(nodes);
            self.intern_and_store_results(nodes);
        } else {
            parts.clear();
            nodes.intern_branches(&self.branch_keys, parts);
            self.list_parts_to_claim(nodes);
        }
    }

    /// Makes each node's result from the results of its four parts.
    #[inline(always)]
    fn end_second_phase(&mut self, nodes: &mut NodeAccess) {
        let (four_parts, _) = self.frames[self.level].parts.as_chunks::<4>();
        let results = four_parts.iter().map(|&[nw, ne, sw, se]| {
            branch_key([
                nodes.result(nw),
                nodes.result(ne),
                nodes.result(sw),
                nodes.result(se),
            ])
        });
        self.branch_keys.clear();
        self.branch_keys.extend(results);
        self.intern_and_store_results(nodes);
    }

    /// Stands in for the second phase when no generations are left for it. It replaces each four
    /// parts in `branch_keys` with the one branch whose quarters are their centres.
    fn join_centres(&mut self, nodes: &mut NodeAccess) {
        self.ids.clear();
        let format = nodes.leaves.format();
        let are_centres_leaves = self.level - 1 == format.base_level();
        if are_centres_leaves && format == LeafFormat::Bytes {
            self.byte_leaf_keys.clear();
            for &part in &self.branch_keys {
                let leaves = node::quarters_of_key(part).map(|leaf| nodes.byte_leaf(leaf));
                let centre = byte_leaves::centre_of(leaves);
                self.byte_leaf_keys.push(bytemuck::cast(centre));
            }
            nodes.intern_byte_leaves(&self.byte_leaf_keys, &mut self.ids);
        } else if are_centres_leaves {
            self.leaf_keys.clear();
            for &part in &self.branch_keys {
                for plane in 0..nodes.planes {
                    let leaves = node::quarters_of_key(part)
                        .map(|leaf| nodes.leaf_plane(leaf, plane, nodes.planes));
                    let centre = base_case::centre_of(leaves.each_ref());
                    self.leaf_keys.push(bytemuck::cast(centre));
                }
            }
            nodes.intern_leaves(&self.leaf_keys, &mut self.ids);
        } else {
            for part in &mut self.branch_keys {
                *part = branch_key(nodes.central_quarters(node::quarters_of_key(*part)));
            }
            nodes.intern_branches(&self.branch_keys, &mut self.ids);
        }

        let centres: &[Quarters] = self.ids.as_chunks().0;
        self.branch_keys.clear();
        self.branch_keys
            .extend(centres.iter().copied().map(branch_key));
    }

    /// Finishes the batch, whose results are in `branch_keys`.
    #[inline(always)]
    fn intern_and_store_results(&mut self, nodes: &mut NodeAccess) {
        self.ids.clear();
        nodes.intern_branches(&self.branch_keys, &mut self.ids);
        self.store_results(nodes);
    }

    /// Finishes the batch, whose results are in `ids`, and goes up a level.
    fn store_results(&mut self, nodes: &NodeAccess) {
        let stamp = self.stamp_at(self.level);
        for (&node, &result) in self.frames[self.level].batch.iter().zip(&self.ids) {
            nodes.set_result(node, result, stamp);
        }
        self.level += 1;
    }

    /// Takes a turn at the base level, which steps the cells of the whole batch and finishes it.
    #[inline(always)]
    pub(super) fn take_base_turn<I: Isa>(
        &mut self,
        isa: I,
        stepper: &impl Stepper<I>,
        nodes: &mut NodeAccess,
    ) {
        let batch = &self.frames[self.level].batch;
        let planes = stepper.planes();
        let generations = 1 << self.exponent_at(self.level);
        for &node in batch {
            for leaf in nodes.quarters(node) {
                nodes.prefetch_leaf(leaf, planes);
            }
        }

        self.leaf_keys.clear();
        per_plane!(rows = [isa.splat(0); base_case::MAX_VECTORS]; planes);
        for &node in batch {
            let [nw, ne, sw, se] = nodes.quarters(node);
            for (plane, rows) in rows.iter_mut().enumerate() {
                let cells = |leaf| nodes.leaf_plane(leaf, plane, planes);
                base_case::into_lanes(isa, [&cells(nw), &cells(ne), &cells(sw), &cells(se)], rows);
            }
            base_case::advance(isa, stepper, rows, generations);
            for rows in &*rows {
                let centre = base_case::centre_out_of_lanes(isa, rows);
                self.leaf_keys.push(bytemuck::cast(centre));
            }
        }
        self.work.base_nodes += batch.len() as u64;

        self.ids.clear();
        nodes.intern_leaves(&self.leaf_keys, &mut self.ids);
        self.store_results(nodes);
    }

    /// As [`Self::take_base_turn`], for leaves of bytes.
    pub(super) fn take_byte_turn(&mut self, lookup: &mut Lookup, nodes: &mut NodeAccess) {
        let batch = &self.frames[self.level].batch;
        let generations = 1 << self.exponent_at(self.level);
        for &node in batch {
            for leaf in nodes.quarters(node) {
                nodes.prefetch_byte_leaf(leaf);
            }
        }

        self.byte_leaf_keys.clear();
        for &node in batch {
            let leaves = nodes.quarters(node).map(|leaf| nodes.byte_leaf(leaf));
            let centre = byte_leaves::advance(lookup, leaves, generations);
            self.byte_leaf_keys.push(bytemuck::cast(centre));
        }
        self.work.base_nodes += batch.len() as u64;

        self.ids.clear();
        nodes.intern_byte_leaves(&self.byte_leaf_keys, &mut self.ids);
        self.store_results(nodes);
    }
}

/// The four overlapping blocks of two by two in a square of three by three.
#[inline(always)]
fn four_blocks([nw, north, ne, west, middle, east, sw, south, se]: [Id; 9]) -> [BranchKey; 4] {
    [
        branch_key([nw, north, west, middle]),
        branch_key([north, ne, middle, east]),
        branch_key([west, middle, sw, south]),
        branch_key([middle, east, south, se]),
    ]
}

/// The position in a list of `len` items at which a pair of threads starts.
///
/// The reversed bits of 0, 1, 2, 3 and so on, read as fractions, are 0, 1/2, 1/4, 3/4 and so on.
/// Those are well spread however many pairs there are.
#[inline(always)]
fn starting_position(pair: u32, len: usize) -> usize {
    let fraction = u64::from(pair.reverse_bits());
    ((len as u64 * fraction) >> u32::BITS) as usize
}
