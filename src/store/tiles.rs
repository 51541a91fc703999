//! Cells scattered over the plane, in small tiles that exist only where something lives.

use rustc_hash::FxHashMap;

use super::bits;
use crate::geometry::{Extent, Point};

/// A tile is one word wide and this many rows high.
pub(crate) const TILE_ROWS: usize = 16;

type Tile = [u64; TILE_ROWS];

#[derive(Default)]
pub(crate) struct Tiles {
    /// Each tile's top left cell, and its rows. None is empty.
    tiles: Vec<(Point, Tile)>,
    indices: FxHashMap<Point, usize>,
    /// The tile written last, which the next write most often hits too.
    recent: usize,
}

fn corner_of(point: Point) -> Point {
    Point::new(point.x & !63, point.y & !(TILE_ROWS as i64 - 1))
}

impl Tiles {
    /// About the memory taken, with the index.
    pub(crate) fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * (size_of::<(Point, Tile)>() as u64 + 48)
    }

    pub(crate) fn get(&self, point: Point) -> bool {
        let row = |&index: &usize| self.tiles[index].1[point.y as usize % TILE_ROWS];
        self.indices.get(&corner_of(point)).is_some_and(|index| row(index) >> (point.x & 63) & 1 == 1)
    }

    /// Adds up to 64 live cells of a row, the first at `at`.
    #[inline]
    pub(crate) fn set_word(&mut self, at: Point, word: u64) {
        let spread = u128::from(word) << (at.x & 63);
        for (x, part) in [(at.x, spread as u64), (at.x.wrapping_add(64), (spread >> 64) as u64)] {
            if part != 0 {
                self.tile_at(corner_of(Point::new(x, at.y)))[at.y as usize % TILE_ROWS] |= part;
            }
        }
    }

    #[inline]
    fn tile_at(&mut self, corner: Point) -> &mut Tile {
        if self.tiles.get(self.recent).is_none_or(|tile| tile.0 != corner) {
            self.recent = *self.indices.entry(corner).or_insert_with(|| {
                self.tiles.push((corner, [0; TILE_ROWS]));
                self.tiles.len() - 1
            });
        }
        &mut self.tiles[self.recent].1
    }

    pub(crate) fn population(&self) -> u64 {
        self.tiles.iter().flat_map(|tile| tile.1).map(|word| u64::from(word.count_ones())).sum()
    }

    pub(crate) fn extent(&self) -> Option<Extent> {
        self.tiles.iter().filter_map(|(corner, rows)| bits::extent(*corner, rows)).reduce(Extent::union)
    }

    /// Calls `visit` with each word that holds a live cell, and the place of its lowest bit, in reading order.
    pub(crate) fn try_for_each_word<E>(&self, mut visit: impl FnMut(Point, u64) -> Result<(), E>) -> Result<(), E> {
        let mut tiles = Vec::from_iter(&self.tiles);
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
