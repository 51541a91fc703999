//! Cells scattered over the plane, held in small tiles that exist only where a cell has been set.

use rustc_hash::FxHashMap;

use super::{Canvas, bits};
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};

/// A tile is one word wide and this many rows high. Taller tiles need fewer look-ups, but waste
/// more memory around a lone object. The value is an estimate.
pub(super) const TILE_ROWS: usize = 32;

/// An estimate of a tile's share of the index. An entry takes 33 bytes: a 24-byte `Point`, an
/// 8-byte position in the list and a control byte. A hash map is usually between half and seven
/// eighths full.
const INDEX_BYTES_PER_TILE: u64 = 56;

const BYTES_PER_TILE: u64 = size_of::<Tile>() as u64 + INDEX_BYTES_PER_TILE;

#[derive(Clone)]
struct Tile {
    /// The top left cell.
    corner: Point,
    rows: [u64; TILE_ROWS],
}

/// A canvas that covers every position that a [`Point`] can name, in one layer.
///
/// Setting a cell may allocate. To get an error instead of an abort when memory runs out, call
/// [`Tiles::reserve`] first.
#[derive(Clone, Default)]
pub(crate) struct Tiles {
    /// The tiles, in the order in which they were made.
    tiles: Vec<Tile>,
    /// The index in `tiles` of the tile with each corner.
    indices: FxHashMap<Point, usize>,
    /// The index of the tile that was written last.
    last_written: usize,
}

/// The top left cell of the tile that holds `point`.
fn corner_of(point: Point) -> Point {
    Point::new(point.x & !63, point.y & !(TILE_ROWS as i64 - 1))
}

/// The row of its tile that `point` lies in.
#[inline]
fn row_of(point: Point) -> usize {
    point.y as usize % TILE_ROWS
}

impl Tiles {
    /// The number of cells that one tile covers.
    pub(crate) const CELLS_PER_TILE: usize = 64 * TILE_ROWS;

    /// The number of tiles, which is 0 until a cell is set.
    pub(crate) fn len(&self) -> usize {
        self.tiles.len()
    }

    /// An estimate of the memory in use.
    #[inline]
    pub(crate) fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * BYTES_PER_TILE
    }

    /// Makes room to set `cells` cells of a row from `at` on, as [`Tiles::reserve`] does.
    pub(crate) fn reserve_row(&mut self, at: Point, cells: u64, budget: Budget) -> Result<()> {
        let words = usize::try_from(cells / 64 + 1).unwrap_or(usize::MAX);
        if words > self.len() {
            return self.reserve(words, budget);
        }
        // Most rows of a solid block fall into tiles that exist already, and those need no room.
        let missing_tiles = (0..words)
            .map(|word| corner_of(Point::new(at.x + 64 * word as i64, at.y)))
            .filter(|corner| !self.indices.contains_key(corner))
            .count();
        self.reserve(missing_tiles, budget)
    }

    /// Makes room to set `words` adjacent words of a row. It fails if that would exceed the budget,
    /// or if the system refuses the memory.
    #[inline]
    pub(crate) fn reserve(&mut self, words: usize, budget: Budget) -> Result<()> {
        // Words that do not start at a multiple of 64 reach into one more tile.
        let needed = self.tiles.len().saturating_add(words).saturating_add(1);
        if needed <= self.tiles.capacity() {
            return Ok(());
        }
        self.grow(needed, budget)
    }

    #[cold]
    fn grow(&mut self, needed: usize, budget: Budget) -> Result<()> {
        // Growing by a quarter, where a `Vec` would double, leaves less of the budget unused.
        let capacity = needed.saturating_add(self.tiles.len() / 4);
        let bytes = (capacity as u64).saturating_mul(BYTES_PER_TILE);
        budget.for_growth().check(bytes, "the pattern")?;

        let additional = capacity - self.tiles.len();
        let refused = |_| allocation_failed(usize::try_from(bytes).unwrap_or(usize::MAX));
        self.tiles.try_reserve_exact(additional).map_err(refused)?;
        self.indices.try_reserve(additional).map_err(refused)
    }

    /// Frees the room that was reserved for more tiles.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.tiles.shrink_to_fit();
    }

    pub(crate) fn population(&self) -> u64 {
        self.tiles
            .iter()
            .map(|tile| bits::count_ones(&tile.rows))
            .sum()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub(crate) fn bounding_box(&self) -> Option<Rect> {
        self.tiles
            .iter()
            .filter_map(|tile| bits::bounding_box(tile.corner, &tile.rows))
            .reduce(Rect::union)
    }

    /// The tiles that overlap `area`, in reading order.
    fn sorted_tiles_in(&self, area: Rect) -> Vec<&Tile> {
        let corners = Rect {
            low: corner_of(area.low),
            high: area.high,
        };
        let mut tiles: Vec<&Tile> = self
            .tiles
            .iter()
            .filter(|tile| corners.contains(tile.corner))
            .collect();
        tiles.sort_unstable_by_key(|tile| (tile.corner.y, tile.corner.x));
        tiles
    }

    /// The index of the tile with this corner. The tile is made if it does not exist.
    #[inline]
    fn find_or_insert(&mut self, corner: Point) -> usize {
        // Cells usually come in reading order, so a write most often hits the same tile as the last
        // one, or the tile that was made after it. Trying those two saves a hash look-up.
        for index in [self.last_written, self.last_written + 1] {
            if let Some(tile) = self.tiles.get(index)
                && tile.corner == corner
            {
                return index;
            }
        }
        *self.indices.entry(corner).or_insert_with(|| {
            self.tiles.push(Tile {
                corner,
                rows: [0; TILE_ROWS],
            });
            self.tiles.len() - 1
        })
    }
}

impl Canvas for Tiles {
    fn blank(&self) -> Result<Self> {
        Ok(Self::default())
    }

    fn word(&self, point: Point) -> u64 {
        match self.indices.get(&corner_of(point)) {
            Some(&index) => self.tiles[index].rows[row_of(point)],
            None => 0,
        }
    }

    #[inline]
    fn word_mut(&mut self, point: Point) -> &mut u64 {
        self.last_written = self.find_or_insert(corner_of(point));
        &mut self.tiles[self.last_written].rows[row_of(point)]
    }

    #[inline]
    fn add_word(&mut self, at: Point, word: u64) {
        let shifted = u128::from(word) << (at.x & 63);
        let left_part = shifted as u64;
        let right_part = (shifted >> 64) as u64;
        if left_part != 0 {
            *self.word_mut(at) |= left_part;
        }
        if right_part != 0 {
            *self.word_mut(Point::new(at.x.wrapping_add(64), at.y)) |= right_part;
        }
    }

    fn try_for_each_word(
        &self,
        area: Rect,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let tiles = self.sorted_tiles_in(area);
        for band in tiles.chunk_by(|a, b| a.corner.y == b.corner.y) {
            for row in 0..TILE_ROWS {
                for Tile { corner, rows } in band {
                    if rows[row] != 0 {
                        visit(Point::new(corner.x, corner.y + row as i64), rows[row])?;
                    }
                }
            }
        }
        Ok(())
    }
}
