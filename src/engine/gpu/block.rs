//! Cutting a board into blocks that each fit one storage buffer.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::base::geometry::Size;
use crate::world::PlainBoard;

/// The cells in a word on the GPU. A `Bitmap` in main memory has words of 64.
pub(super) const WORD_BITS: usize = 32;

/// The width of the halo in cells, which is one word. A wrong cell beyond it spreads inwards by one
/// cell in each generation, so this is also the most generations in a pass over tiles.
pub(super) const HALO: usize = WORD_BITS;

/// The generations of a streaming pass, which the parent module describes.
pub(super) const STREAM_GENERATIONS: usize = 8;

/// An interleaved row is padded to a multiple of 32 words. This many words and the two of the halo
/// are half of 32, so padding would more than double a narrower block. Those are never interleaved.
const MIN_WORDS_TO_INTERLEAVE: usize = 14;

/// With sides no longer than this, no dispatch needs more than the 65,535 workgroups that an axis
/// may have.
const MAX_SIDE: usize = 1 << 19;

/// Word columns start on a multiple of this many words, so that whole vectors and whole cache
/// sectors are accessed.
const PITCH_ALIGNMENT: usize = 8;

/// A coordinate that is farther from a block than any of its tiles reaches, and that still fits an
/// `i32`.
const FAR: i64 = 1 << 30;

/// How a block's cells are arranged in its buffer. `shader/block.wgsl` describes both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BlockLayout {
    Plain,
    Interleaved,
}

/// One block's part of the board. Its first column is a multiple of 64, so it starts on a 64-bit
/// word of a bitmap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Block {
    /// The columns and rows of cells.
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
}

/// A block as the shaders see it. `shader/block.wgsl` describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BlockUniform {
    width: u32,
    height: u32,
    words: u32,
    pitch: u32,
    open_columns: [i32; 2],
    open_rows: [i32; 2],
    interleaved_words: u32,
    padding: [u32; 3],
}

impl Block {
    /// The words across the block, without its halo.
    pub(super) fn words(&self) -> usize {
        self.columns.len().div_ceil(WORD_BITS)
    }

    /// The words across the block and its halo in the interleaved layout.
    pub(super) fn interleaved_words(&self) -> usize {
        (self.words() + 2).next_multiple_of(WORD_BITS)
    }

    pub(super) fn can_be_interleaved(&self) -> bool {
        self.words() >= MIN_WORDS_TO_INTERLEAVE
    }

    /// The size of the buffer that holds the block and its halo.
    pub(super) fn bytes(&self, planes: usize) -> u64 {
        let words_across = if self.can_be_interleaved() {
            self.interleaved_words()
        } else {
            self.words() + 2
        };
        4 * words_across as u64 * pitch(self.rows.len()) as u64 * planes as u64
    }

    pub(super) fn uniform(&self, board: PlainBoard) -> BlockUniform {
        let open_range = |is_walled: bool, start: usize, side: usize| {
            let ends = if is_walled {
                [0, side as i64].map(|end| end + HALO as i64 - start as i64)
            } else {
                [-FAR, FAR]
            };
            ends.map(|end| end.clamp(-FAR, FAR) as i32)
        };
        BlockUniform {
            width: self.columns.len() as u32,
            height: self.rows.len() as u32,
            words: self.words() as u32,
            pitch: pitch(self.rows.len()) as u32,
            open_columns: open_range(has_dead_sides(board), self.columns.start, board.size.width),
            open_rows: open_range(
                has_dead_top_and_bottom(board),
                self.rows.start,
                board.size.height,
            ),
            interleaved_words: self.interleaved_words() as u32,
            padding: [0; 3],
        }
    }
}

/// Whether the cells to the left and the right of the board are always dead.
pub(super) fn has_dead_sides(board: PlainBoard) -> bool {
    board.column(-1).is_none()
}

pub(super) fn has_dead_top_and_bottom(board: PlainBoard) -> bool {
    board.row(-1).is_none()
}

/// The words from the start of one word column to the start of the next.
fn pitch(height: usize) -> usize {
    (height + 2 * HALO).next_multiple_of(PITCH_ALIGNMENT)
}

/// A board cut into blocks of one size, apart from smaller ones at the right and the bottom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partition {
    pub(super) board: PlainBoard,
    pub(super) block_size: Size,
}

impl Partition {
    /// Halves the longer side of the blocks until one of them fits `max_bytes`.
    pub(super) fn new(board: PlainBoard, planes: usize, max_bytes: u64) -> Self {
        let Size {
            mut width,
            mut height,
            ..
        } = board.size;
        loop {
            let bytes = Block {
                columns: 0..width,
                rows: 0..height,
            }
            .bytes(planes);
            if width.max(height) <= MAX_SIDE && bytes <= max_bytes {
                return Self {
                    board,
                    block_size: Size::new(width, height),
                };
            }
            if width > height.max(64) {
                width = width.div_ceil(2).next_multiple_of(64);
            } else {
                assert!(
                    height > 1,
                    "every device's buffers can hold a row of 64 cells"
                );
                height = height.div_ceil(2);
            }
        }
    }

    /// The blocks in reading order.
    pub(super) fn blocks(self) -> impl Iterator<Item = Block> {
        let ranges = |side: usize, step: usize| {
            (0..side)
                .step_by(step)
                .map(move |start| start..side.min(start + step))
        };
        ranges(self.board.size.height, self.block_size.height).flat_map(move |rows| {
            ranges(self.board.size.width, self.block_size.width).map(move |columns| Block {
                columns,
                rows: rows.clone(),
            })
        })
    }

    /// The place in [`Partition::blocks`] of the block that holds a cell.
    pub(super) fn index_of(self, x: usize, y: usize) -> usize {
        let blocks_across = self.board.size.width.div_ceil(self.block_size.width);
        y / self.block_size.height * blocks_across + x / self.block_size.width
    }
}
