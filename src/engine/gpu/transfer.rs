//! Copying cells between bitmaps in main memory and a board on the device.
//!
//! The processor only copies whole rows. The device turns them into columns and back.

use std::ops::Range;
use std::sync::Arc;

use wgpu::{Buffer, BufferUsages, CommandEncoder};

use super::board::{DeviceBoard, StoredBlock};
use crate::base::error::Result;
use crate::store::Bitmap;

/// The most that is copied at a time. It bounds the extra memory on both sides.
const MAX_CHUNK_BYTES: usize = 16 << 20;

/// A workgroup of `shader/transfer.wgsl` copies a square of this many words on a side.
const WORKGROUP_SIDE: usize = 16;

/// Some rows of one plane of a block.
struct Chunk<'a> {
    stored: &'a StoredBlock,
    plane: usize,
    /// The rows of the board, and the words of each row of a bitmap.
    rows: Range<usize>,
    words: Range<usize>,
}

impl Chunk<'_> {
    fn row_bytes(&self) -> usize {
        8 * self.words.len()
    }

    fn bytes(&self) -> u64 {
        (self.rows.len() * self.row_bytes()) as u64
    }
}

impl DeviceBoard {
    /// The chunks that make up the board, and the size of the largest.
    fn chunks(&self) -> (Vec<Chunk<'_>>, u64) {
        let mut chunks = Vec::new();
        for stored in &self.blocks {
            let block = &stored.block;
            let words = block.columns.start / 64..block.columns.end.div_ceil(64);
            let rows_per_chunk = MAX_CHUNK_BYTES / (8 * words.len());
            for plane in 0..self.planes {
                for top in block.rows.clone().step_by(rows_per_chunk) {
                    let rows = top..block.rows.end.min(top + rows_per_chunk);
                    chunks.push(Chunk {
                        stored,
                        plane,
                        rows,
                        words: words.clone(),
                    });
                }
            }
        }
        let max_bytes = chunks.iter().map(Chunk::bytes).max().unwrap_or(0);
        (chunks, max_bytes)
    }

    /// Commands that copy a chunk between its block and `bitmap`, which is on the device and holds
    /// it row by row.
    fn encode_transfer(
        &self,
        chunk: &Chunk,
        bitmap: &Buffer,
        is_upload: bool,
    ) -> Result<CommandEncoder> {
        let StoredBlock { block, uniform, .. } = chunk.stored;
        // These are the fields of `Transfer` in the shader.
        let first_row = chunk.rows.start - block.rows.start;
        let fields = [
            chunk.plane,
            first_row,
            chunk.rows.len(),
            2 * chunk.words.len(),
            usize::from(is_upload),
        ];
        let fields = fields.map(|field| field as u32);
        let transfer = self
            .device
            .filled_buffer(bytemuck::bytes_of(&fields), BufferUsages::STORAGE)?;

        let buffers = [uniform, self.cells(chunk.stored), &transfer, bitmap];
        let workgroups =
            [block.words(), chunk.rows.len()].map(|side| side.div_ceil(WORKGROUP_SIDE));
        let dispatch = self.device.dispatch(
            &self.device.fixed_pipelines().transfer,
            &buffers,
            workgroups,
        );
        Ok(self.device.encode([&dispatch]))
    }

    /// Replaces the cells. There is one bitmap of the board's size for each plane.
    pub(super) fn upload(&mut self, planes: &[Arc<Bitmap>]) -> Result<()> {
        let device = &self.device;
        let (chunks, max_bytes) = self.chunks();
        let bitmap = device.buffer(max_bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST)?;
        for chunk in chunks {
            let staging = wgpu::BufferSize::new(chunk.bytes())
                .and_then(|size| device.queue.write_buffer_with(&bitmap, 0, size));
            let mut staging =
                staging.ok_or_else(|| device.fail("the GPU's memory could not be written"))?;
            for (y, start) in chunk.rows.clone().zip((0..).step_by(chunk.row_bytes())) {
                let row = &planes[chunk.plane].row(y)[chunk.words.clone()];
                staging
                    .slice(start..start + chunk.row_bytes())
                    .copy_from_slice(bytemuck::cast_slice(row));
            }
            drop(staging);
            device.submit(self.encode_transfer(&chunk, &bitmap, true)?);
            // Waiting frees the staging memory for the next chunk.
            device.wait()?;
        }
        Ok(())
    }

    /// One bitmap for each plane.
    pub(super) fn download(&self) -> Result<Vec<Bitmap>> {
        let device = &self.device;
        let mut planes = (0..self.planes)
            .map(|_| Bitmap::empty(self.board.size))
            .collect::<Result<Vec<_>>>()?;
        let (chunks, max_bytes) = self.chunks();
        let bitmap = device.buffer(max_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
        let readable = device.buffer(max_bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        for chunk in chunks {
            let mut encoder = self.encode_transfer(&chunk, &bitmap, false)?;
            encoder.copy_buffer_to_buffer(&bitmap, 0, &readable, 0, chunk.bytes());
            device.submit(encoder);
            device.read(&readable, |bytes| {
                for (y, source) in chunk
                    .rows
                    .clone()
                    .zip(bytes.chunks_exact(chunk.row_bytes()))
                {
                    let row = &mut planes[chunk.plane].row_mut(y)[chunk.words.clone()];
                    bytemuck::cast_slice_mut(row).copy_from_slice(source);
                }
            })?;
        }
        planes.iter_mut().for_each(Bitmap::trim);
        Ok(planes)
    }
}
