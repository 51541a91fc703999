//! Counting, bounding and hashing the cells where they lie on the device.

use std::hash::Hasher;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHasher;
use wgpu::BufferUsages;

use super::block::Block;
use super::board::DeviceBoard;
use crate::base::error::Result;
use crate::base::geometry::{Bounds, Rect};
use crate::engine::Summary;

/// A workgroup of `shader/summary.wgsl` has 256 threads, and each should read several words.
const MIN_WORDS_PER_WORKGROUP: usize = 256 * 8;

/// This many fill the largest devices. One of them then counts at most 2²³ cells of a block, which
/// fits its `u32`.
const MAX_WORKGROUPS: usize = 1024;

/// What one workgroup found in one plane. The coordinates count from the block's first cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Report {
    population: u32,
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
    hashes: [u32; 2],
}

impl Report {
    fn rect(&self, block: &Block) -> Rect {
        let columns = [self.left, self.right].map(|x| block.columns.start as i64 + i64::from(x));
        let rows = [self.top, self.bottom].map(|y| block.rows.start as i64 + i64::from(y));
        Rect::new(columns, rows)
    }
}

pub(super) struct HashedSummary {
    pub(super) summary: Summary,
    /// It is the same whenever this board holds the same cells.
    pub(super) hash: u64,
}

impl DeviceBoard {
    pub(super) fn summary(&self) -> Result<HashedSummary> {
        let device = &self.device;
        let mut population = 0;
        let mut rect: Option<Rect> = None;
        let mut hasher = FxHasher::default();
        for stored in &self.blocks {
            let block = &stored.block;
            let workgroups = (block.words() * block.rows.len())
                .div_ceil(MIN_WORDS_PER_WORKGROUP)
                .min(MAX_WORKGROUPS);
            let bytes = (workgroups * self.planes * size_of::<Report>()) as u64;
            let reports = device.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
            let readable = device.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;

            let buffers = [&stored.uniform, self.cells(stored), &reports];
            let dispatch = device.dispatch(
                &device.fixed_pipelines().summary,
                &buffers,
                [workgroups, self.planes],
            );
            let mut encoder = device.encode([&dispatch]);
            encoder.copy_buffer_to_buffer(&reports, 0, &readable, 0, bytes);
            device.submit(encoder);

            device.read(&readable, |bytes| {
                hasher.write(bytes);
                // Plane 0 has the cells in any state but 0, and its reports come first.
                let reports = &bytemuck::cast_slice::<u8, Report>(bytes)[..workgroups];
                for report in reports.iter().filter(|report| report.population > 0) {
                    population += u64::from(report.population);
                    let part = report.rect(block);
                    rect = Some(rect.map_or(part, |all| all.union(part)));
                }
            })?;
        }
        let summary = Summary {
            population: population.into(),
            bounds: rect.map(Bounds::from),
        };
        Ok(HashedSummary {
            summary,
            hash: hasher.finish(),
        })
    }
}
