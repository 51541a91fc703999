//! A rectangle of cells, with one bit for each.

use std::fmt;

use super::tiles::TILE_ROWS;
use super::{Canvas, Words, bits};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, Size};

/// [`Bitmap::occupied_tiles`] handles at most this many words of a row at a time. Its scratch row
/// then takes 32 KiB, the size of a typical level-1 cache, however wide the bitmap is.
const MAX_SCRATCH_WORDS: usize = 1 << 12;

/// The `Debug` picture shows at most this much of a bitmap, so that it fits a terminal.
const MAX_DEBUG_SIZE: Size = Size::new(100, 40);

/// Rows of whole words, with the top row first. The lowest bit of a word is its leftmost cell, and
/// the bits beyond the width are always zero.
pub(crate) struct Bitmap {
    size: Size,
    words: Words,
}

impl Bitmap {
    pub(crate) fn empty(size: Size) -> Result<Self> {
        let word_count = size.width.div_ceil(64).saturating_mul(size.height);
        let words = Words::zeroed(word_count)?;
        Ok(Self { size, words })
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::empty(self.size)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    /// The memory that a bitmap of this size takes.
    pub(crate) fn bytes(size: Size) -> u64 {
        let row_bytes = size.width.div_ceil(64) as u64 * 8;
        row_bytes.saturating_mul(size.height as u64)
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn pitch(&self) -> usize {
        self.size.width.div_ceil(64)
    }

    /// All the rows, end to end. A caller that sets bits beyond the width must then call
    /// [`Bitmap::trim`].
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        let pitch = self.pitch();
        &self.words[y * pitch..][..pitch]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let pitch = self.pitch();
        &mut self.words[y * pitch..][..pitch]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[u64]> {
        self.words.chunks_exact(self.pitch())
    }

    #[inline]
    pub(crate) fn get(&self, x: usize, y: usize) -> bool {
        (self.row(y)[x / 64] >> (x % 64)) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, x: usize, y: usize) {
        self.row_mut(y)[x / 64] |= 1 << (x % 64);
    }

    /// Clears the bits beyond the width.
    pub(crate) fn trim(&mut self) {
        let cells_in_last_word = self.size.width % 64;
        if cells_in_last_word == 0 {
            return;
        }
        let pitch = self.pitch();
        for row in self.words.chunks_exact_mut(pitch) {
            row[pitch - 1] &= bits::low_mask(cells_in_last_word);
        }
    }

    pub(crate) fn population(&self) -> u64 {
        bits::count_ones(&self.words)
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub(crate) fn bounding_box(&self) -> Option<Rect> {
        self.rows()
            .zip(0..)
            .filter_map(|(row, y)| Some(Rect::new(bits::span(row)?, [y, y])))
            .reduce(Rect::union)
    }

    /// The number of tiles that [`Tiles`](super::Tiles) would need for these cells.
    pub(crate) fn occupied_tiles(&self) -> usize {
        let pitch = self.pitch();
        // Each word of the scratch row is the OR of all the rows of one tile.
        let mut scratch = vec![0; pitch.min(MAX_SCRATCH_WORDS)];
        let mut count = 0;
        for band in self.words.chunks(TILE_ROWS.saturating_mul(pitch)) {
            // In a soup the first row already has cells in every tile.
            if !band[..pitch].contains(&0) {
                count += pitch;
                continue;
            }
            for start in (0..pitch).step_by(scratch.len()) {
                scratch.fill(0);
                for row in band.chunks_exact(pitch) {
                    for (merged, word) in scratch.iter_mut().zip(&row[start..]) {
                        *merged |= word;
                    }
                }
                count += scratch.iter().filter(|&&merged| merged != 0).count();
            }
        }
        count
    }
}

impl Canvas for Bitmap {
    fn blank(&self) -> Result<Self> {
        Self::empty(self.size)
    }

    #[inline]
    fn word(&self, point: Point) -> u64 {
        let word_start = Point::new(point.x & !63, point.y);
        if !self.size.contains(word_start) {
            return 0;
        }
        self.row(point.y as usize)[point.x as usize / 64]
    }

    #[inline]
    fn word_mut(&mut self, point: Point) -> &mut u64 {
        &mut self.row_mut(point.y as usize)[point.x as usize / 64]
    }

    #[inline]
    fn add_word(&mut self, at: Point, word: u64) {
        let width = self.size.width as i64;
        let height = self.size.height as i64;
        // A word that starts up to 63 cells left of the bitmap still reaches into it.
        if (0..height).contains(&at.y) && (-63..width).contains(&at.x) {
            let cells_before_edge = (width - at.x).min(64) as usize;
            let clipped = word & bits::low_mask(cells_before_edge);
            bits::set_window(self.row_mut(at.y as usize), at.x, clipped);
        }
    }

    fn try_for_each_word(
        &self,
        area: Rect,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let first_index = area.low.x.max(0) / 64;
        let last_index = (area.high.x >> 6).min(self.pitch() as i64 - 1);
        let top = area.low.y.max(0);
        let bottom = area.high.y.min(self.size.height as i64 - 1);
        for y in top..bottom + 1 {
            let row = self.row(y as usize);
            for index in first_index..last_index + 1 {
                let word = row[index as usize];
                if word != 0 {
                    visit(Point::new(index * 64, y), word)?;
                }
            }
        }
        Ok(())
    }
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && *self.words == *other.words
    }
}

impl fmt::Debug for Bitmap {
    /// Writes the size, and a picture of the top left corner.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.size)?;
        for y in 0..self.size.height.min(MAX_DEBUG_SIZE.height) {
            for x in 0..self.size.width.min(MAX_DEBUG_SIZE.width) {
                f.write_str(if self.get(x, y) { "O" } else { "." })?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
