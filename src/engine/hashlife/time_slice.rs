//! One thread's turns for a few milliseconds, with the base case that suits the rule.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::byte_leaves::BLOCK_IN_SQUARE;
use super::evaluator::{Evaluator, WorkCounts};
use super::leaf_table::LeafFormat;
use super::node_access::NodeAccess;
use crate::kernel::{Isa, Kernel, Lookup, StepTask, Stepper, with_isa};
use crate::platform::stride_work;
use crate::rule::RuleTable;

/// A time slice ends when some thread has evaluated this many nodes. They take a few milliseconds,
/// which hides the cost of waking the threads and still lets the caller stop promptly.
const NODES_PER_TIME_SLICE: u64 = stride_work(1 << 14);

/// The same limit under a table without a diagram, each of whose cells takes a search of its lines.
const NODES_PER_TIME_SLICE_IF_SEARCHING: u64 = stride_work(1 << 9);

/// What steps the cells at the base level. It must suit the format of the leaves.
#[derive(Clone, Copy)]
pub(super) enum BaseRule<'a> {
    Kernel(&'a Kernel),
    Table(&'a RuleTable),
}

/// Takes turns until the step is done, the time slice is used up, or the tables are full. The first
/// thread to get there sets `should_stop`, which stops the others.
pub(super) fn run(
    evaluator: &mut Evaluator,
    rule: BaseRule,
    nodes: NodeAccess,
    should_stop: &AtomicBool,
) -> WorkCounts {
    let time_slice = TimeSlice {
        evaluator,
        nodes,
        should_stop,
    };
    match rule {
        BaseRule::Kernel(kernel) => with_isa!(kernel.backend(), |isa| isa.enable(
            #[inline(always)]
            || kernel.run(isa, time_slice),
        )),
        BaseRule::Table(table) => time_slice.run_with_table(table),
    }
    should_stop.store(true, Relaxed);
    std::mem::take(&mut evaluator.work)
}

/// A time slice, in the form that a kernel can run.
struct TimeSlice<'a, 'nodes> {
    evaluator: &'a mut Evaluator,
    nodes: NodeAccess<'nodes>,
    should_stop: &'a AtomicBool,
}

impl TimeSlice<'_, '_> {
    #[inline(always)]
    fn may_take_turn(&self, max_nodes: u64) -> bool {
        !self.evaluator.is_done()
            && self.evaluator.work.total() < max_nodes
            && self.nodes.has_room()
            && !self.should_stop.load(Relaxed)
    }

    fn run_with_table(mut self, table: &RuleTable) {
        let mut lookup = Lookup::new(table, BLOCK_IN_SQUARE);
        let max_nodes = match table.diagram() {
            Some(_) => NODES_PER_TIME_SLICE,
            None => NODES_PER_TIME_SLICE_IF_SEARCHING,
        };
        while self.may_take_turn(max_nodes) {
            if self.evaluator.is_at_base(LeafFormat::Bytes) {
                self.evaluator.take_byte_turn(&mut lookup, &mut self.nodes);
            } else {
                self.evaluator.take_upper_turn(&mut self.nodes);
            }
        }
    }
}

impl<I: Isa> StepTask<I> for TimeSlice<'_, '_> {
    #[inline(always)]
    fn run(mut self, isa: I, stepper: &impl Stepper<I>) {
        while self.may_take_turn(NODES_PER_TIME_SLICE) {
            if self.evaluator.is_at_base(LeafFormat::Planes) {
                self.evaluator.take_base_turn(isa, stepper, &mut self.nodes);
            } else {
                self.evaluator.take_upper_turn(&mut self.nodes);
            }
        }
    }
}
