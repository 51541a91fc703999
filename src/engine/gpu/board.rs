//! A board in a device's memory, and stepping it.

use std::sync::Arc;
use std::time::Duration;

use crate::platform::clock::Instant;

use wgpu::{Buffer, BufferUsages};

use super::block::{Block, BlockLayout, HALO, Partition, STREAM_GENERATIONS, WORD_BITS};
use super::design::Shape;
use super::device::{Device, Dispatch};
use super::halo;
use super::program::Program;
use crate::base::error::Result;
use crate::engine::allows_deep_halo;
use crate::rule::Rule;
use crate::world::{Board, PlainBoard};

/// Work is submitted in portions, so that the device is busy with one while the next is being
/// encoded. A portion is also small enough in cell updates that a desktop does not take a slow
/// device for a hung one.
const MAX_DISPATCHES_PER_SUBMISSION: usize = 32;
const MAX_UPDATES_PER_SUBMISSION: u64 = 1 << 34;

/// The threads in a workgroup of `shader/transpose.wgsl`.
const TRANSPOSE_THREADS: usize = 64;

/// The part of one block's halo that is copied from one block.
struct HaloPart {
    target: usize,
    source: usize,
    rectangles: Buffer,
}

/// A block with its buffers. Between calls, its cells are in the plain layout.
pub(super) struct StoredBlock {
    pub(super) block: Block,
    pub(super) uniform: Buffer,
    /// A pass reads one of these and writes the other.
    cells: [Buffer; 2],
}

pub(super) struct DeviceBoard {
    pub(super) device: Arc<Device>,
    pub(super) board: PlainBoard,
    pub(super) planes: usize,
    pub(super) blocks: Vec<StoredBlock>,
    /// Which of each block's two buffers holds the present generation.
    side: usize,
    halo_parts: Vec<HaloPart>,
    /// The generations of a full pass over tiles.
    pub(super) pass_generations: u64,
    /// The generations of the passes that are being submitted.
    generations_uniform: Buffer,
}

impl DeviceBoard {
    /// The device memory that a board takes.
    pub(super) fn bytes(partition: Partition, planes: usize) -> u64 {
        partition
            .blocks()
            .map(|block| 2 * block.bytes(planes))
            .sum()
    }

    /// An empty board.
    pub(super) fn new(device: &Arc<Device>, rule: &Rule, partition: Partition) -> Result<Self> {
        let board = partition.board;
        let planes = rule.planes();
        let store = |block: Block| {
            let cells = || device.buffer(block.bytes(planes), BufferUsages::STORAGE);
            let cells = [cells()?, cells()?];
            let uniform = device.filled_buffer(
                bytemuck::bytes_of(&block.uniform(board)),
                BufferUsages::UNIFORM,
            )?;
            Ok(StoredBlock {
                block,
                uniform,
                cells,
            })
        };
        let blocks = partition.blocks().map(store).collect::<Result<Vec<_>>>()?;
        let mut halo_parts = Vec::new();
        for (target, stored) in blocks.iter().enumerate() {
            for (source, rectangles) in halo::rectangles(partition, &stored.block) {
                let rectangles = device
                    .filled_buffer(bytemuck::cast_slice(&rectangles), BufferUsages::STORAGE)?;
                halo_parts.push(HaloPart {
                    target,
                    source,
                    rectangles,
                });
            }
        }
        let is_deep = allows_deep_halo(Board::new(board.edges, board.size), rule);
        Ok(Self {
            device: device.clone(),
            board,
            planes,
            halo_parts,
            blocks,
            side: 0,
            pass_generations: if is_deep { HALO as u64 } else { 1 },
            generations_uniform: device.filled_buffer(&[0; 4], BufferUsages::UNIFORM)?,
        })
    }

    /// The buffer that holds a block's present generation.
    pub(super) fn cells<'a>(&self, block: &'a StoredBlock) -> &'a Buffer {
        &block.cells[self.side]
    }

    /// Whether streaming shaders can step this board.
    pub(super) fn can_stream(&self) -> bool {
        self.pass_generations >= STREAM_GENERATIONS as u64
            && self
                .blocks
                .iter()
                .all(|stored| stored.block.can_be_interleaved())
    }

    /// Advances, waits for the device, and returns how long that took. A streaming program needs a
    /// board that [can stream](Self::can_stream), and a multiple of [`STREAM_GENERATIONS`]
    /// generations.
    pub(super) fn advance(&mut self, program: &Program, generations: u64) -> Result<Duration> {
        let started = Instant::now();
        match program.design.shape {
            Shape::Tile(_) => {
                self.submit_passes(
                    program,
                    generations / self.pass_generations,
                    self.pass_generations,
                );
                let rest = generations % self.pass_generations;
                self.submit_passes(program, u64::from(rest > 0), rest);
            }
            Shape::Stream(_) => {
                let per_pass = STREAM_GENERATIONS as u64;
                assert!(self.can_stream() && generations.is_multiple_of(per_pass));
                self.submit_change_of_layout(BlockLayout::Interleaved);
                self.submit_passes(program, generations / per_pass, per_pass);
                self.submit_change_of_layout(BlockLayout::Plain);
            }
        }
        self.device.wait()?;
        Ok(started.elapsed())
    }

    fn submit_change_of_layout(&mut self, layout: BlockLayout) {
        let device = &self.device;
        let pipeline = match layout {
            BlockLayout::Plain => &device.interleaved_pipelines().to_plain,
            BlockLayout::Interleaved => &device.interleaved_pipelines().to_interleaved,
        };
        for StoredBlock {
            block,
            uniform,
            cells,
        } in &self.blocks
        {
            let buffers = [uniform, &cells[self.side], &cells[1 - self.side]];
            let workgroups = [
                block.rows.len().div_ceil(TRANSPOSE_THREADS),
                block.interleaved_words() / WORD_BITS * self.planes,
            ];
            device.submit(device.encode([&device.dispatch(pipeline, &buffers, workgroups)]));
        }
        self.side = 1 - self.side;
    }

    /// One dispatch for every pair of a block and a block that its halo copies from.
    fn halo_dispatches(&self, layout: BlockLayout, side: usize) -> Vec<Dispatch> {
        let [from_same, from_other] = match layout {
            BlockLayout::Plain => &self.device.fixed_pipelines().halo,
            BlockLayout::Interleaved => &self.device.interleaved_pipelines().halo,
        };
        let dispatch = |part: &HaloPart| {
            let target = &self.blocks[part.target];
            let source = &self.blocks[part.source];
            let buffers = [
                &target.uniform,
                &target.cells[side],
                &part.rectangles,
                &source.uniform,
                &source.cells[side],
            ];
            let workgroups = [halo::workgroups(&target.block, layout), self.planes];
            // A buffer that is being written may not be bound a second time.
            if part.source == part.target {
                self.device.dispatch(from_same, &buffers[..3], workgroups)
            } else {
                self.device.dispatch(from_other, &buffers, workgroups)
            }
        };
        self.halo_parts.iter().map(dispatch).collect()
    }

    /// One dispatch for each block.
    fn step_dispatches(&self, program: &Program, side: usize) -> Vec<Dispatch> {
        let dispatch = |StoredBlock {
                            block,
                            uniform,
                            cells,
                        }: &StoredBlock| {
            let buffers = [
                uniform,
                &cells[side],
                &cells[1 - side],
                &self.generations_uniform,
            ];
            match program.design.shape {
                Shape::Tile(shape) => {
                    self.device
                        .dispatch(&program.pipeline, &buffers, shape.workgroups(block))
                }
                Shape::Stream(shape) => {
                    self.device
                        .dispatch(&program.pipeline, &buffers[..3], shape.workgroups(block))
                }
            }
        };
        self.blocks.iter().map(dispatch).collect()
    }

    fn submit_passes(&mut self, program: &Program, passes: u64, generations: u64) {
        if passes == 0 {
            return;
        }
        let halo_dispatches =
            [0, 1].map(|side| self.halo_dispatches(program.design.shape.layout(), side));
        let step_dispatches = [0, 1].map(|side| self.step_dispatches(program, side));
        let device = &self.device;
        device.queue.write_buffer(
            &self.generations_uniform,
            0,
            &(generations as u32).to_le_bytes(),
        );
        let updates_per_block = self.board.size.cells() / self.blocks.len() as u64 * generations;
        let mut portion = Vec::new();
        let mut updates = 0;
        for _ in 0..passes {
            portion.extend(&halo_dispatches[self.side]);
            for dispatch in &step_dispatches[self.side] {
                portion.push(dispatch);
                updates += updates_per_block;
                if portion.len() >= MAX_DISPATCHES_PER_SUBMISSION
                    || updates >= MAX_UPDATES_PER_SUBMISSION
                {
                    device.submit(device.encode(portion.drain(..)));
                    updates = 0;
                }
            }
            self.side = 1 - self.side;
        }
        if !portion.is_empty() {
            device.submit(device.encode(portion));
        }
    }
}
