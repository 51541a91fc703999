//! Cells scattered over the plane, in small tiles that exist only where something has lived.

use rustc_hash::FxHashMap;

use super::{Canvas, bits};
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};

/// A tile is one word wide and this many rows high.
const TILE_ROWS: usize = 32;

/// About the memory that a tile takes, with its share of the index.
const TILE_BYTES: u64 = size_of::<(Point, Tile)>() as u64 + 56;

type Tile = [u64; TILE_ROWS];

#[derive(Clone, Default)]
pub(crate) struct Tiles {
    /// Each tile's top left cell, and its rows.
    tiles: Vec<(Point, Tile)>,
    indices: FxHashMap<Point, usize>,
    /// The tile written last. The next write most often hits it or the one made after it.
    recent: usize,
}

fn corner_of(point: Point) -> Point {
    Point::new(point.x & !63, point.y & !(TILE_ROWS as i64 - 1))
}

impl Tiles {
    /// The number of tiles, which is 0 until a cell is set.
    pub(crate) fn len(&self) -> usize {
        self.tiles.len()
    }

    /// About the memory taken.
    #[inline]
    pub(crate) fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * TILE_BYTES
    }

    /// As [`Tiles::reserve`], for `cells` cells of a row from `at` on.
    pub(crate) fn reserve_row(&mut self, at: Point, cells: u64, budget: Budget) -> Result<()> {
        let words = (cells / 64) as usize + 1;
        // Most rows of a solid block fall into tiles that are there already.
        let is_missing = |&word: &usize| {
            !self
                .indices
                .contains_key(&corner_of(Point::new(at.x + 64 * word as i64, at.y)))
        };
        self.reserve(
            if words <= self.len() {
                (0..words).filter(is_missing).count()
            } else {
                words
            },
            budget,
        )
    }

    /// Makes sure that `words` more words can be set without passing the budget or aborting.
    #[inline]
    pub(crate) fn reserve(&mut self, words: usize, budget: Budget) -> Result<()> {
        let needed = self.tiles.len().saturating_add(words).saturating_add(1);
        if needed <= self.tiles.capacity() {
            Ok(())
        } else {
            self.grow(needed, budget)
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize, budget: Budget) -> Result<()> {
        let capacity = needed.saturating_add(self.tiles.len() / 4);
        let (bytes, more) = (
            (capacity as u64).saturating_mul(TILE_BYTES),
            capacity - self.tiles.len(),
        );
        budget.for_growth().check(bytes, "the pattern")?;
        let granted =
            self.tiles.try_reserve_exact(more).is_ok() && self.indices.try_reserve(more).is_ok();
        if granted {
            Ok(())
        } else {
            Err(allocation_failed(bytes as usize))
        }
    }

    /// Gives back the room for growth.
    pub(crate) fn shrink(&mut self) {
        self.tiles.shrink_to_fit();
    }

    pub(crate) fn population(&self) -> u64 {
        self.tiles
            .iter()
            .flat_map(|tile| &tile.1)
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    pub(crate) fn rect(&self) -> Option<Rect> {
        self.tiles
            .iter()
            .filter_map(|(corner, rows)| bits::rect(*corner, rows))
            .reduce(Rect::union)
    }
}

impl Canvas for Tiles {
    fn blank(&self) -> Result<Self> {
        Ok(Self::default())
    }

    fn word(&self, point: Point) -> u64 {
        self.indices.get(&corner_of(point)).map_or(0, |&index| {
            self.tiles[index].1[point.y as usize % TILE_ROWS]
        })
    }

    #[inline]
    fn word_mut(&mut self, point: Point) -> &mut u64 {
        let corner = corner_of(point);
        let is_at = |index: &usize| self.tiles.get(*index).is_some_and(|tile| tile.0 == corner);
        self.recent = [self.recent, self.recent + 1]
            .into_iter()
            .find(is_at)
            .unwrap_or_else(|| {
                *self.indices.entry(corner).or_insert_with(|| {
                    self.tiles.push((corner, [0; TILE_ROWS]));
                    self.tiles.len() - 1
                })
            });
        &mut self.tiles[self.recent].1[point.y as usize % TILE_ROWS]
    }

    #[inline]
    fn set_word(&mut self, at: Point, word: u64) {
        let spread = u128::from(word) << (at.x & 63);
        for (x, part) in [
            (at.x, spread as u64),
            (at.x.wrapping_add(64), (spread >> 64) as u64),
        ] {
            if part != 0 {
                *self.word_mut(Point::new(x, at.y)) |= part;
            }
        }
    }

    fn try_for_each_word(
        &self,
        area: Rect,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let corners = Rect {
            low: corner_of(area.low),
            ..area
        };
        let mut tiles = Vec::from_iter(self.tiles.iter().filter(|tile| corners.contains(tile.0)));
        tiles.sort_unstable_by_key(|(corner, _)| (corner.y, corner.x));
        for strip in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in 0..TILE_ROWS {
                for (corner, rows) in strip.iter().filter(|tile| tile.1[row] != 0) {
                    visit(Point::new(corner.x, corner.y + row as i64), rows[row])?;
                }
            }
        }
        Ok(())
    }
}
