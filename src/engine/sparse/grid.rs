//! The set of tiles: where each one is, who its neighbours are, and the two copies of its cells.

use rustc_hash::FxHashMap;

use super::ENGINE_NAME;
use super::tile::{self, CellAddress, MARGIN, MISSING_TILE, OWN_BITS, Rows, TILE_WIDTH, TileId};
use super::wake_flags::WakeFlags;
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::base::states;
use crate::store::{Array, bits};
use crate::world::Board;

/// An estimate of a tile's share of the hash map, the wake flags and the lists of tiles.
const BOOKKEEPING_BYTES: usize = 72;

/// The memory for one plane of a tile.
pub(super) const BYTES_PER_TILE: usize =
    2 * size_of::<Rows>() + size_of::<TileInfo>() + BOOKKEEPING_BYTES;

/// All that is known about a tile apart from its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct TileInfo {
    pub(super) key: Point,
    /// The neighbour in each direction, or [`MISSING_TILE`].
    pub(super) neighbours: [TileId; 8],
    /// Whether the tile's window sticks out of the board.
    pub(super) is_at_edge: bool,
}

pub(super) struct Grid {
    board: Option<Board>,
    budget: Budget,
    planes: usize,
    /// The present cells: all the planes of tile 0, then those of tile 1, and so on.
    cells: Array<Rows>,
    /// The copy that the next round writes.
    next_cells: Array<Rows>,
    infos: Vec<TileInfo>,
    ids_by_key: FxHashMap<Point, TileId>,
    /// The ids of freed tiles, for use by new ones. Both copies of their cells are empty.
    free_ids: Vec<TileId>,
    wake_flags: WakeFlags,
}

/// The parts of the grid that the threads of a round share.
#[derive(Clone, Copy)]
pub(super) struct GridView<'a> {
    pub(super) board: Option<Board>,
    pub(super) planes: usize,
    pub(super) cells: &'a [Rows],
    pub(super) infos: &'a [TileInfo],
    pub(super) ids_by_key: &'a FxHashMap<Point, TileId>,
    pub(super) wake_flags: &'a WakeFlags,
}

impl<'a> GridView<'a> {
    #[inline(always)]
    pub(super) fn rows(&self, tile: TileId, plane: usize) -> &'a Rows {
        &self.cells[tile as usize * self.planes + plane]
    }

    /// The tile with this key, or [`MISSING_TILE`].
    #[inline]
    pub(super) fn find(&self, key: Point) -> TileId {
        self.ids_by_key.get(&key).copied().unwrap_or(MISSING_TILE)
    }
}

impl Grid {
    pub(super) fn new(board: Option<Board>, planes: usize, budget: Budget) -> Result<Self> {
        let mut grid = Self {
            board,
            budget,
            planes,
            cells: Array::default(),
            next_cells: Array::default(),
            // This first entry belongs to `MISSING_TILE`.
            infos: vec![TileInfo::default()],
            ids_by_key: FxHashMap::default(),
            free_ids: Vec::new(),
            wake_flags: WakeFlags::default(),
        };
        grid.grow()?;
        Ok(grid)
    }

    /// The number of tiles that exist.
    pub(super) fn len(&self) -> usize {
        self.ids_by_key.len()
    }

    pub(super) fn budget(&self) -> Budget {
        self.budget
    }

    /// Each tile's key and planes. Freed tiles are included. They are empty, and their keys mean
    /// nothing.
    pub(super) fn tiles(&self) -> impl Iterator<Item = (Point, &[Rows])> {
        let keys = self.infos.iter().map(|info| info.key);
        keys.zip(self.cells.chunks_exact(self.planes))
    }

    pub(super) fn view(&self) -> GridView<'_> {
        GridView {
            board: self.board,
            planes: self.planes,
            cells: &self.cells,
            infos: &self.infos,
            ids_by_key: &self.ids_by_key,
            wake_flags: &self.wake_flags,
        }
    }

    /// Returns what a round reads, and the copy of the cells that it writes.
    pub(super) fn begin_round(&mut self) -> (GridView<'_>, &mut [Rows]) {
        // `Self::view` would borrow `next_cells` too.
        let view = GridView {
            board: self.board,
            planes: self.planes,
            cells: &self.cells,
            infos: &self.infos,
            ids_by_key: &self.ids_by_key,
            wake_flags: &self.wake_flags,
        };
        (view, &mut self.next_cells)
    }

    /// Makes the cells that the round wrote the present ones.
    pub(super) fn end_round(&mut self) {
        std::mem::swap(&mut self.cells, &mut self.next_cells);
    }

    pub(super) fn wake(&self, tile: TileId) {
        self.wake_flags.set_all([tile]);
    }

    /// Replaces `awake` with the tiles woken since the last call, in the order of their ids.
    pub(super) fn take_awake(&mut self, awake: &mut Vec<TileId>) {
        self.wake_flags.drain_into(awake);
    }

    /// Adds up to 64 cells of a row, from `start` on. `words` has a word for each of their planes.
    pub(super) fn add_words(&mut self, start: Point, words: &[u64]) -> Result<()> {
        // Each turn copies the cells that fall into one tile, and passes over empty space.
        let mut remaining = words[0];
        while remaining != 0 {
            let first = remaining.trailing_zeros();
            let address = CellAddress::of(Point::new(start.x + i64::from(first), start.y));
            let tile = self.get_or_insert(address.key)?;
            let planes = &mut self.cells[tile as usize * self.planes..][..self.planes];
            for (plane, rows) in planes.iter_mut().enumerate() {
                let from_first = states::widened(words, plane) >> first;
                rows[address.row] |= (from_first << address.bit) & OWN_BITS;
            }
            let copied = MARGIN + TILE_WIDTH - address.bit;
            remaining &= !bits::low_mask(first as usize + copied);
        }
        Ok(())
    }

    /// Flips one cell of a tile, under a rule of two states.
    pub(super) fn toggle(&mut self, tile: TileId, cell: &CellAddress) {
        self.cells[tile as usize][cell.row] ^= 1 << cell.bit;
    }

    /// Makes every tile of the board, if there is a board.
    pub(super) fn cover_board(&mut self) -> Result<()> {
        let Some(board) = self.board else {
            return Ok(());
        };
        let last = CellAddress::of(board.rect().high).key;
        for y in 0..=last.y {
            for x in 0..=last.x {
                self.get_or_insert(Point::new(x, y))?;
            }
        }
        Ok(())
    }

    /// The tile with this key, which is made if need be. Outside the board it is [`MISSING_TILE`].
    #[inline]
    pub(super) fn get_or_insert(&mut self, key: Point) -> Result<TileId> {
        match self.ids_by_key.get(&key) {
            Some(&tile) => Ok(tile),
            None => self.insert(key),
        }
    }

    fn insert(&mut self, key: Point) -> Result<TileId> {
        let board_rect = self.board.map_or(Rect::EVERYWHERE, Board::rect);
        if !board_rect.overlaps(tile::tile_rect(key)) {
            return Ok(MISSING_TILE);
        }
        let tile = self.allocate_id()?;
        let view = self.view();
        let neighbours =
            std::array::from_fn(|direction| view.find(tile::neighbour_key(key, direction)));
        let window = tile::window_rect(key);
        let is_window_inside = board_rect.contains(window.low) && board_rect.contains(window.high);
        self.infos[tile as usize] = TileInfo {
            key,
            neighbours,
            is_at_edge: !is_window_inside,
        };
        self.set_links_to(tile, tile);
        self.ids_by_key.insert(key, tile);
        Ok(tile)
    }

    fn allocate_id(&mut self) -> Result<TileId> {
        if let Some(tile) = self.free_ids.pop() {
            return Ok(tile);
        }
        // `next_cells` is the last to grow, so its length is right even after a failed attempt.
        if self.infos.len() * self.planes == self.next_cells.len() {
            self.grow()?;
        }
        self.infos.push(TileInfo::default());
        Ok(self.infos.len() as TileId - 1)
    }

    /// Frees a tile that is empty now, unless it has been woken or its other copy has cells.
    pub(super) fn free_if_asleep(&mut self, tile: TileId) {
        let other_copy = &self.next_cells[tile as usize * self.planes];
        if !self.wake_flags.is_set(tile) && *other_copy == Rows::default() {
            self.set_links_to(tile, MISSING_TILE);
            self.ids_by_key.remove(&self.infos[tile as usize].key);
            self.free_ids.push(tile);
        }
    }

    /// Stores `link` in each neighbour of `tile`, in the direction that leads back to `tile`.
    fn set_links_to(&mut self, tile: TileId, link: TileId) {
        let neighbours = self.infos[tile as usize].neighbours;
        for (direction, neighbour) in neighbours.into_iter().enumerate() {
            if neighbour != MISSING_TILE {
                self.infos[neighbour as usize].neighbours[tile::opposite(direction)] = link;
            }
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let capacity = self.next_capacity()?;
        let additional = capacity - self.infos.len();
        if self.infos.try_reserve_exact(additional).is_err()
            || self.ids_by_key.try_reserve(additional).is_err()
        {
            return Err(allocation_failed(capacity.saturating_mul(BYTES_PER_TILE)));
        }
        self.wake_flags.resize(capacity);
        self.cells.resize(capacity * self.planes)?;
        self.next_cells.resize(capacity * self.planes)
    }

    /// The number of tiles to grow to. The grid doubles if the budget allows it, and otherwise
    /// grows by a half or an eighth, so that a run can use nearly all of its budget.
    fn next_capacity(&self) -> Result<usize> {
        let len = self.infos.len();
        let doubled = 2 * len.max(16);
        let half_more = len + len / 2 + 4;
        let eighth_more = len + len / 8 + 4;
        for capacity in [doubled, half_more, eighth_more] {
            let has_enough_ids = TileId::try_from(capacity).is_ok();
            if has_enough_ids && self.budget.allows(self.peak_bytes(capacity)) {
                return Ok(capacity);
            }
        }
        let needed = self.peak_bytes(eighth_more);
        Err(self.budget.refusal(needed, ENGINE_NAME))
    }

    /// The most memory that the grid holds while it grows to `capacity` tiles, or afterwards.
    fn peak_bytes(&self, capacity: usize) -> u64 {
        // One copy of the cells is held twice while it moves.
        let while_moving = self.infos.len() as u64 * (BYTES_PER_TILE + size_of::<Rows>()) as u64;
        let afterwards = capacity as u64 * BYTES_PER_TILE as u64;
        afterwards.max(while_moving) * self.planes as u64
    }
}
