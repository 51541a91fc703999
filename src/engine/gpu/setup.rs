//! What a run on the GPU is made of, and the steps of getting a device ready for it.

use std::sync::Arc;

use wgpu::DeviceType;

use super::block::Partition;
use super::board::DeviceBoard;
use super::design::Design;
use super::device::Device;
use super::program::Program;
use super::tuner::Tuner;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::engine::auto::AutoBoard;
use crate::engine::{EngineKind, Resources};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, PlainBoard};

/// The parts of a run that never change.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) rule: Rule,
    pub(super) board: PlainBoard,
    pub(super) resources: Resources,
}

impl Setup {
    /// Whether the user has asked for the GPU by name.
    pub(super) fn is_forced(&self) -> bool {
        self.resources.engine == EngineKind::Gpu
    }

    /// The size of one copy of the cells.
    pub(super) fn bytes(&self) -> u64 {
        Bitmap::bytes(self.board.size) * self.rule.planes() as u64
    }

    /// What is left of the budget beside the two copies of the cells that main memory may hold at
    /// once.
    pub(super) fn spare_budget(&self) -> Budget {
        self.resources.budget.less(2 * self.bytes())
    }

    /// The cells as one bitmap of the whole board for each plane.
    pub(super) fn bitmaps(&self, pattern: &Pattern) -> Result<Vec<Arc<Bitmap>>> {
        pattern.windows(&BigPoint::default(), self.board.size, self.rule.planes())
    }

    pub(super) fn processor_engine(&self, pattern: Pattern) -> AutoBoard {
        AutoBoard::new(
            pattern,
            self.rule.clone(),
            Board::new(self.board.edges, self.board.size),
            &self.resources,
        )
    }

    /// Fails if the device's memory is main memory, and the budget has no room for the board there.
    pub(super) fn partition(&self, device: &Device) -> Result<Partition> {
        let partition = Partition::new(self.board, self.rule.planes(), device.max_block_bytes);
        if device.kind != DeviceType::DiscreteGpu {
            let bytes = DeviceBoard::bytes(partition, self.rule.planes());
            self.spare_budget().check(
                bytes,
                format_args!("a {} board on this GPU", self.board.size),
            )?;
        }
        Ok(partition)
    }

    pub(super) fn program(&self, device: &Arc<Device>) -> Result<Arc<Program>> {
        Program::get(
            device,
            &self.rule,
            self.board,
            Design::first(device, &self.rule),
        )
    }

    /// An empty board on the device, and the means to step it.
    pub(super) fn allocate(&self, device: &Arc<Device>) -> Result<(DeviceBoard, Tuner)> {
        let program = self.program(device)?;
        let board = DeviceBoard::new(device, &self.rule, self.partition(device)?)?;
        let tuner = Tuner::new(program, &board);
        Ok((board, tuner))
    }

    /// The device's seconds for a generation. The logic takes the same time whatever the cells are,
    /// so they are empty.
    pub(super) fn measure(&self, device: &Arc<Device>) -> Result<f64> {
        let (mut board, mut tuner) = self.allocate(device)?;
        // Each stride is sized by the one before it, and the first also pays for clearing the
        // buffers.
        for passes in [1, 1, 4] {
            let max_generations = passes * board.pass_generations;
            tuner.advance_some(&mut board, max_generations)?;
        }
        Ok(tuner.pace())
    }
}
