//! The tiles: where each is, who its neighbours are, and its two copies of cells.

use rustc_hash::FxHashMap;

use super::alarms::Alarms;
use super::{DEPTH, NOWHERE, TILE_HEIGHT, TILE_WIDTH, Tile};
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::base::states;
use crate::store::{Array, bits};
use crate::world::Board;

pub(super) const NAME: &str = "the sparse engine";

/// A tile's rows. Its cells start at bit `DEPTH`, where they are in its window, and the margins are zero.
pub(super) type Rows = [u64; TILE_HEIGHT];

/// The bits of a row that hold its cells.
pub(super) const OWN_BITS: u64 = !0 >> (2 * DEPTH) << DEPTH;

/// The steps to the neighbours, in reading order, so that opposite ones are as far from either end.
pub(super) const AROUND: [(i64, i64); 8] = [
    (-1, -1),
    (0, -1),
    (1, -1),
    (-1, 0),
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
];

/// The memory for one plane of a tile, with its share of the index and the lists.
pub(super) const TILE_BYTES: usize = 2 * size_of::<Rows>() + size_of::<Site>() + 72;

#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// The tile's column and row among tiles.
    pub(super) key: Point,
    pub(super) neighbours: [Tile; 8],
    /// Whether its window sticks out of the board.
    pub(super) is_rim: bool,
}

/// The key of the tile that holds a cell, and the cell's bit and row in it.
#[inline]
pub(super) fn place(Point { x, y, .. }: Point) -> (Point, usize, usize) {
    let (width, height) = (TILE_WIDTH as i64, TILE_HEIGHT as i64);
    let key = Point::new(x.div_euclid(width), y.div_euclid(height));
    (
        key,
        DEPTH + x.rem_euclid(width) as usize,
        y.rem_euclid(height) as usize,
    )
}

/// The cells of a tile, and `margin` more on each side.
pub(super) fn area(key: Point, margin: usize) -> Rect {
    let span = |key: i64, side: usize| {
        [
            key * side as i64 - margin as i64,
            (key + 1) * side as i64 - 1 + margin as i64,
        ]
    };
    Rect::new(span(key.x, TILE_WIDTH), span(key.y, TILE_HEIGHT))
}

pub(super) struct Grid {
    board: Option<Board>,
    pub(super) budget: Budget,
    planes: usize,
    /// The present cells, and the copy that the next round writes: each tile's planes, one after another.
    cells: [Array<Rows>; 2],
    sites: Vec<Site>,
    index: FxHashMap<Point, Tile>,
    /// Tiles that were freed. Both copies of their cells are empty.
    spare: Vec<Tile>,
    alarms: Alarms,
}

/// The grid as a round reads it.
#[derive(Clone, Copy)]
pub(super) struct Map<'a> {
    pub(super) board: Option<Board>,
    pub(super) planes: usize,
    pub(super) cells: &'a [Rows],
    pub(super) sites: &'a [Site],
    pub(super) index: &'a FxHashMap<Point, Tile>,
    pub(super) alarms: &'a Alarms,
}

impl Grid {
    pub(super) fn new(board: Option<Board>, planes: usize, budget: Budget) -> Result<Self> {
        let (cells, index, alarms) = Default::default();
        let mut grid = Self {
            board,
            budget,
            planes,
            cells,
            sites: vec![Site::default()],
            index,
            spare: Vec::new(),
            alarms,
        };
        grid.grow()?;
        Ok(grid)
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn alarms(&self) -> &Alarms {
        &self.alarms
    }

    pub(super) fn map(&self) -> Map<'_> {
        Map {
            board: self.board,
            planes: self.planes,
            cells: &self.cells[0],
            sites: &self.sites,
            index: &self.index,
            alarms: &self.alarms,
        }
    }

    /// Each tile's key and planes. Some are empty.
    pub(super) fn tiles(&self) -> impl Iterator<Item = (Point, &[Rows])> {
        self.sites
            .iter()
            .map(|site| site.key)
            .zip(self.cells[0].chunks_exact(self.planes))
    }

    pub(super) fn open_round(&mut self) -> (Map<'_>, &mut [Rows]) {
        let Self {
            board,
            planes,
            cells: [cells, next],
            sites,
            index,
            alarms,
            ..
        } = self;
        (
            Map {
                board: *board,
                planes: *planes,
                cells,
                sites,
                index,
                alarms,
            },
            next,
        )
    }

    pub(super) fn close_round(&mut self) {
        self.cells.swap(0, 1);
    }

    /// Lists the tiles whose alarms have rung, in the order of their numbers, and resets the alarms.
    pub(super) fn take_awake(&mut self, awake: &mut Vec<Tile>) {
        self.alarms.take(awake);
    }

    /// Adds up to 64 cells of a row, the first at `at`, from a word for each of their planes.
    pub(super) fn set_words(&mut self, at: Point, words: &[u64]) -> Result<()> {
        let mut left = words[0];
        while left != 0 {
            let first = left.trailing_zeros();
            let (key, bit, row) = place(Point::new(at.x + i64::from(first), at.y));
            let tile = self.tile_at(key)? as usize;
            for (plane, rows) in self.cells[0][tile * self.planes..][..self.planes]
                .iter_mut()
                .enumerate()
            {
                rows[row] |= states::widened(words, plane) >> first << bit & OWN_BITS;
            }
            left &= !bits::low_mask(first as usize + DEPTH + TILE_WIDTH - bit);
        }
        Ok(())
    }

    /// The tile with this key, made if need be. Outside the board it is `NOWHERE`.
    #[inline]
    pub(super) fn tile_at(&mut self, key: Point) -> Result<Tile> {
        self.index
            .get(&key)
            .copied()
            .map_or_else(|| self.make(key), Ok)
    }

    fn make(&mut self, key: Point) -> Result<Tile> {
        let on_board = self.board.map_or(Rect::EVERYWHERE, Board::rect);
        if !on_board.overlaps(area(key, 0)) {
            return Ok(NOWHERE);
        }
        if self.spare.is_empty() && self.sites.len() * self.planes == self.cells[1].len() {
            self.grow()?;
        }
        let tile = self.spare.pop().unwrap_or_else(|| {
            self.sites.push(Site::default());
            self.sites.len() as Tile - 1
        });
        let neighbour = |(dx, dy)| {
            self.index
                .get(&Point::new(key.x + dx, key.y + dy))
                .copied()
                .unwrap_or(NOWHERE)
        };
        let window = area(key, DEPTH);
        let is_rim = !(on_board.contains(window.low) && on_board.contains(window.high));
        self.sites[tile as usize] = Site {
            key,
            neighbours: AROUND.map(neighbour),
            is_rim,
        };
        self.show_to_neighbours(tile, tile);
        self.index.insert(key, tile);
        Ok(tile)
    }

    /// `tile` is empty in both copies.
    pub(super) fn free_if_asleep(&mut self, tile: Tile) {
        if !self.alarms.has_rung(tile) {
            self.show_to_neighbours(tile, NOWHERE);
            self.index.remove(&self.sites[tile as usize].key);
            self.spare.push(tile);
        }
    }

    fn show_to_neighbours(&mut self, tile: Tile, shown: Tile) {
        for (direction, neighbour) in self.sites[tile as usize].neighbours.into_iter().enumerate() {
            if neighbour != NOWHERE {
                self.sites[neighbour as usize].neighbours[7 - direction] = shown;
            }
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let used = self.sites.len();
        // One copy of the cells is held twice while it moves.
        let bytes = |room: usize| {
            (room * TILE_BYTES).max(used * (TILE_BYTES + size_of::<Rows>())) as u64
                * self.planes as u64
        };
        let rooms = [2 * used.max(16), used + used / 2 + 4, used + used / 8 + 4];
        let fits = |&room: &usize| room <= Tile::MAX as usize && self.budget.allows(bytes(room));
        let room = rooms
            .into_iter()
            .find(fits)
            .ok_or_else(|| self.budget.refusal(bytes(rooms[2]), NAME))?;
        if self.sites.try_reserve_exact(room - used).is_err()
            || self.index.try_reserve(room - used).is_err()
        {
            return Err(allocation_failed(room * TILE_BYTES));
        }
        self.alarms.resize(room);
        self.cells
            .iter_mut()
            .try_for_each(|cells| cells.resize(room * self.planes))
    }
}
