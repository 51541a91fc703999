//! A rectangle of cells, one bit each.

use super::{Canvas, Words, bits};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, Size};

/// Rows of whole words, top row first. The lowest bit of a word is its leftmost cell, and the bits
/// beyond the width are always zero.
pub(crate) struct Bitmap {
    size: Size,
    words: Words,
}

impl Bitmap {
    pub(crate) fn empty(size: Size) -> Result<Self> {
        Ok(Self {
            size,
            words: Words::zeroed(size.width.div_ceil(64).saturating_mul(size.height))?,
        })
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::empty(self.size)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    /// The memory that a bitmap of this size takes.
    pub(crate) fn bytes(size: Size) -> u64 {
        (size.width.div_ceil(64) as u64 * 8).saturating_mul(size.height as u64)
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn pitch(&self) -> usize {
        self.size.width.div_ceil(64)
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.pitch()..][..self.pitch()]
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
        self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, x: usize, y: usize) {
        self.row_mut(y)[x / 64] |= 1 << (x % 64);
    }

    /// Clears the bits beyond the width, after whole words were written.
    pub(crate) fn trim(&mut self) {
        let (pitch, spare) = (self.pitch(), self.size.width % 64);
        if spare != 0 {
            self.words
                .chunks_exact_mut(pitch)
                .for_each(|row| row[pitch - 1] &= bits::low_mask(spare));
        }
    }

    pub(crate) fn population(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    pub(crate) fn rect(&self) -> Option<Rect> {
        let rows = self
            .rows()
            .zip(0..)
            .filter_map(|(row, y)| Some(Rect::new(bits::span(row)?, [y, y])));
        rows.reduce(Rect::union)
    }

    /// How many blocks of 64x32 cells hold a live cell.
    pub(crate) fn occupied_blocks(&self) -> usize {
        let mut merged = vec![0; self.pitch().min(1 << 12)];
        let mut count = 0;
        for band in self.words.chunks(32 * self.pitch()) {
            for start in (0..self.pitch()).step_by(merged.len()) {
                merged.fill(0);
                for row in band.chunks_exact(self.pitch()) {
                    merged
                        .iter_mut()
                        .zip(&row[start..])
                        .for_each(|(merged, word)| *merged |= word);
                }
                count += merged.iter().filter(|&&word| word != 0).count();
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
        let is_held = self.size.contains(Point::new(point.x & !63, point.y));
        if is_held {
            self.row(point.y as usize)[point.x as usize / 64]
        } else {
            0
        }
    }

    #[inline]
    fn word_mut(&mut self, point: Point) -> &mut u64 {
        &mut self.row_mut(point.y as usize)[point.x as usize / 64]
    }

    #[inline]
    fn set_word(&mut self, at: Point, word: u64) {
        if (0..self.size.height as i64).contains(&at.y)
            && (-63..self.size.width as i64).contains(&at.x)
        {
            let inside = word & bits::low_mask((self.size.width as i64 - at.x) as usize);
            bits::set_window(self.row_mut(at.y as usize), at.x, inside);
        }
    }

    fn try_for_each_word(
        &self,
        area: Rect,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let indices = area.low.x.max(0) / 64..=(area.high.x >> 6).min(self.pitch() as i64 - 1);
        for y in area.low.y.max(0)..=area.high.y.min(self.size.height as i64 - 1) {
            let row = self.row(y as usize);
            for index in indices.clone().filter(|&index| row[index as usize] != 0) {
                visit(Point::new(index * 64, y), row[index as usize])?;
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

impl std::fmt::Debug for Bitmap {
    /// A picture of the top left corner.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{}", self.size)?;
        (0..self.size.height.min(40)).try_for_each(|y| {
            let cell = |x| if self.get(x, y) { 'O' } else { '.' };
            writeln!(
                f,
                "{}",
                (0..self.size.width.min(100)).map(cell).collect::<String>()
            )
        })
    }
}
