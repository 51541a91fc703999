//! Cells as a value, apart from any rule or world.

mod soup;

use std::fmt;
use std::sync::Arc;

use crate::count::Count;
use crate::error::Result;
use crate::geometry::{Bounds, Offset, Point, Size};
use crate::store::{Bitmap, Tiles};
pub(crate) use soup::{Seed, soup};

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
        let within = Offset::from(point).plus(&self.origin.negated()).to_point();
        u8::from(within.is_some_and(|point| match &self.store {
            Store::Bitmap(cells) => cells.size().contains(point) && cells.get(point.x as usize, point.y as usize),
            Store::Tiles(tiles) => tiles.get(point),
        }))
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        match &self.store {
            Store::Bitmap(cells) => cells.population().into(),
            Store::Tiles(tiles) => tiles.population().into(),
        }
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        let within: Bounds = match &self.store {
            Store::Bitmap(cells) => cells.extent()?.into(),
            Store::Tiles(tiles) => tiles.extent()?.into(),
        };
        Some(within.shifted(&self.origin))
    }

    pub(crate) fn origin(&self) -> &Offset {
        &self.origin
    }

    pub(crate) fn shifted(self, by: &Offset) -> Self {
        Self { origin: self.origin.plus(by), ..self }
    }

    /// Calls `visit`, in reading order, with each word that holds a live cell and the place of its
    /// lowest bit, counted from [`Pattern::origin`].
    pub(crate) fn try_for_each_word(&self, visit: impl FnMut(Point, u64) -> Result<()>) -> Result<()> {
        match &self.store {
            Store::Bitmap(cells) => cells.try_for_each_word(visit),
            Store::Tiles(tiles) => tiles.try_for_each_word(visit),
        }
    }

    /// The cells in the rectangle of this size whose top left is `corner`.
    pub(crate) fn window(&self, corner: &Offset, size: Size) -> Result<Arc<Bitmap>> {
        match &self.store {
            Store::Bitmap(cells) if cells.size() == size && self.origin == *corner => return Ok(cells.clone()),
            _ => {}
        }
        let mut window = Bitmap::empty(size)?;
        let shift = self.origin.plus(&corner.negated());
        // A shift that no machine word holds leaves no cell of these stores in the window.
        if let (Ok(dx), Ok(dy)) = (i128::try_from(&shift.x), i128::try_from(&shift.y)) {
            self.try_for_each_word(|at, word| {
                if let (Ok(x), Ok(y)) =
                    (dx.saturating_add(at.x.into()).try_into(), dy.saturating_add(at.y.into()).try_into())
                {
                    window.set_word(Point::new(x, y), word);
                }
                Ok(())
            })?;
        }
        Ok(Arc::new(window))
    }

    /// The cells on a board of this size, without a copy if the pattern already is that board.
    pub(crate) fn into_bitmap(self, size: Size) -> Result<Bitmap> {
        let cells = self.window(&Offset::default(), size)?;
        drop(self);
        Arc::try_unwrap(cells).or_else(|shared| shared.try_clone())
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

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
