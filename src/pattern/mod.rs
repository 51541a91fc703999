//! Cells as a value, apart from any rule or world.

mod soup;

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, COMPACT_BITS, Extent, Offset, Point, Size};
use crate::memory::Budget;
use crate::store::quadtree::Leaves;
use crate::store::{Bitmap, Canvas, Quadtree, Tiles};
pub(crate) use soup::{Seed, soup};

/// Where the (0, 0) of every tree lies. It is Golly's choice, so that a macrocell file is never cut up anew.
pub(crate) const TREE_CENTRE: Point = Point { x: 0, y: 1 };

/// Some live cells, each at its own place. Clones share their memory.
#[derive(Clone)]
pub struct Pattern {
    /// Where the store's (0, 0) is, so that stores can count in machine words wherever they lie.
    origin: Offset,
    store: Store,
}

#[derive(Clone)]
enum Store {
    Bitmap(Arc<Bitmap>),
    Tiles(Arc<Tiles>),
    Tree(Arc<Quadtree>),
}

impl Pattern {
    /// The pattern with these cells alive. Repeats do no harm.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Self {
        let mut tiles = Tiles::default();
        points.into_iter().for_each(|point| tiles.set_word(point, 1));
        tiles.into()
    }

    /// The state of one cell: 0 for dead and 1 for alive.
    pub fn state(&self, point: Point) -> u8 {
        let within = Offset::from(point).minus(&self.origin).to_point();
        (match &self.store {
            Store::Bitmap(cells) => within.map_or(0, |at| cells.word(at) >> (at.x & 63)),
            Store::Tiles(tiles) => within.map_or(0, |at| tiles.word(at) >> (at.x & 63)),
            Store::Tree(_) => self.window(&point.into(), Size::new(1, 1)).map_or(0, |cell| cell.row(0)[0]),
        }) as u8
            & 1
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        match &self.store {
            Store::Bitmap(cells) => cells.population().into(),
            Store::Tiles(tiles) => tiles.population().into(),
            Store::Tree(tree) => tree.population(),
        }
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        let within: Bounds = match &self.store {
            Store::Bitmap(cells) => cells.extent()?.into(),
            Store::Tiles(tiles) => tiles.extent()?.into(),
            Store::Tree(tree) => tree.bounds()?,
        };
        Some(within.shifted(&self.origin))
    }

    pub(crate) fn origin(&self) -> &Offset {
        &self.origin
    }

    pub(crate) fn shifted(self, by: &Offset) -> Self {
        Self { origin: self.origin.plus(by), ..self }
    }

    /// About how many cells lie in small blocks that are not empty: the size of the job for whatever holds them flat.
    pub(crate) fn occupied_area(&self) -> f64 {
        match &self.store {
            Store::Bitmap(cells) => cells.occupied_blocks() as f64 * 2048.0,
            Store::Tiles(tiles) => tiles.len() as f64 * 2048.0,
            Store::Tree(tree) => tree.leaf_places() * 1024.0,
        }
    }

    pub(crate) fn is_bitmap(&self) -> bool {
        matches!(self.store, Store::Bitmap(_))
    }

    /// The tree that it is stored as, if any.
    pub(crate) fn as_tree(&self) -> Option<&Quadtree> {
        if let Store::Tree(tree) = &self.store { Some(tree) } else { None }
    }

    /// The top left of its bounds, from which `who` can count all the cells in machine words.
    pub(crate) fn corner_for(&self, who: &str, budget: Budget) -> Result<Offset> {
        let Some(bounds) = self.bounds() else {
            return Ok(Offset::default());
        };
        if !bounds.is_compact() {
            return Err(Error::limit(format!("{who} takes patterns less than 2^{COMPACT_BITS} cells across")));
        }
        budget.check(self.as_tree().map_or(0, Quadtree::visiting_bytes), format_args!("{who}, for this pattern,"))?;
        Ok(bounds.corner())
    }

    /// Calls `visit`, in reading order, with words that hold live cells and the place of each one's
    /// lowest bit, counted from `corner`. It leaves out only the cells whose place no machine word holds.
    pub(crate) fn try_for_each_word(&self, corner: &Offset, visit: impl FnMut(Point, u64) -> Result<()>) -> Result<()> {
        self.try_for_each_word_in(corner, Extent::EVERYWHERE, visit)
    }

    /// As [`Pattern::try_for_each_word`], but it may leave out cells that are not in `area`.
    fn try_for_each_word_in(
        &self,
        corner: &Offset,
        area: Extent,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        let mut visit = |[mut x, y]: [i128; 2], mut word: u64| {
            if x < i64::MIN.into() {
                (x, word) = (x + i128::from(word.trailing_zeros()), word >> word.trailing_zeros());
            }
            match (x.try_into(), y.try_into()) {
                (Ok(x), Ok(y)) => visit(Point::new(x, y), word),
                _ => Ok(()),
            }
        };
        let corner = corner.minus(&self.origin);
        // A flat store has no cell that far out, so the clamping loses none.
        let clamped = |far: &BigInt| match i128::try_from(far) {
            Ok(near) => near.clamp(-1 << 100, 1 << 100),
            Err(_) if far.sign() == Sign::Minus => -1 << 100,
            Err(_) => 1 << 100,
        };
        let (left, top) = (clamped(&corner.x), clamped(&corner.y));
        let within =
            |start: i128, place: i64| (start + i128::from(place)).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let flat_area = Extent::new(
            [area.low.x, area.high.x].map(|x| within(left, x)),
            [area.low.y, area.high.y].map(|y| within(top, y)),
        );
        let visit_flat = |at: Point, word| visit([i128::from(at.x) - left, i128::from(at.y) - top], word);
        match &self.store {
            Store::Bitmap(cells) => cells.try_for_each_word(flat_area, visit_flat),
            Store::Tiles(tiles) => tiles.try_for_each_word(flat_area, visit_flat),
            Store::Tree(tree) => tree.try_for_each_word(&corner, area, visit),
        }
    }

    /// The cells in the rectangle of this size whose top left is `corner`.
    pub(crate) fn window(&self, corner: &Offset, size: Size) -> Result<Arc<Bitmap>> {
        match &self.store {
            Store::Bitmap(cells) if cells.size() == size && self.origin == *corner => return Ok(cells.clone()),
            _ => {}
        }
        let mut window = Bitmap::empty(size)?;
        self.try_for_each_word_in(corner, size.extent(), |at, word| {
            window.set_word(at, word);
            Ok(())
        })?;
        Ok(Arc::new(window))
    }

    /// The cells as a tree whose (0, 0) is at [`TREE_CENTRE`].
    pub(crate) fn to_tree(&self, budget: Budget) -> Result<Arc<Quadtree>> {
        let centre = Offset::from(TREE_CENTRE);
        let corner = match &self.store {
            Store::Tree(tree) if self.origin == centre => return Ok(tree.clone()),
            Store::Tree(_) => self.corner_for("moving a tree", budget)?,
            _ => self.origin.clone(),
        };
        let mut leaves = Leaves::new(&corner.minus(&centre), budget);
        self.try_for_each_word(&corner, |at, word| leaves.add(at, word))?;
        Ok(Arc::new(leaves.into_tree()?))
    }

    /// The cells whose places machine words hold.
    pub(crate) fn to_tiles(&self, budget: Budget) -> Result<Tiles> {
        let mut tiles = Tiles::default();
        self.try_for_each_word(&Offset::default(), |at, word| {
            tiles.reserve(1, budget).map(|()| tiles.set_word(at, word))
        })?;
        Ok(tiles)
    }

    /// Stores the cells as a board of this size that no clone shares, without a copy if they already are.
    pub(crate) fn make_bitmap(&mut self, size: Size) -> Result<&mut Bitmap> {
        let mut cells = self.window(&Offset::default(), size)?;
        let own_copies = 1 + usize::from(matches!(&self.store, Store::Bitmap(own) if Arc::ptr_eq(own, &cells)));
        if Arc::strong_count(&cells) > own_copies {
            cells = Arc::new(cells.try_clone()?);
        }
        *self = Self { origin: Offset::default(), store: Store::Bitmap(cells) };
        let cells = if let Store::Bitmap(cells) = &mut self.store { Arc::get_mut(cells) } else { None };
        Ok(cells.expect("the bitmap was just made the pattern's own"))
    }
}

impl Default for Pattern {
    /// No live cells.
    fn default() -> Self {
        Tiles::default().into()
    }
}

impl From<Bitmap> for Pattern {
    fn from(cells: Bitmap) -> Self {
        Self { origin: Offset::default(), store: Store::Bitmap(Arc::new(cells)) }
    }
}

impl From<Tiles> for Pattern {
    fn from(tiles: Tiles) -> Self {
        Self { origin: Offset::default(), store: Store::Tiles(Arc::new(tiles)) }
    }
}

impl From<Quadtree> for Pattern {
    fn from(tree: Quadtree) -> Self {
        Self { origin: TREE_CENTRE.into(), store: Store::Tree(Arc::new(tree)) }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
