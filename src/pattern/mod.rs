//! Cells as a value, apart from any rule or world.

mod builder;
mod bulk;
mod density;
mod soup;
mod symmetry;
mod words;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::base::budget::{Budget, FreeMemory};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::geometry::{BigPoint, Bounds, COMPACT_BITS, Point, Size};
use crate::base::states;
use crate::platform;
use crate::store::{Bitmap, Canvas, Quadtree, Tiles};
pub(crate) use builder::PatternBuilder;
#[cfg(test)]
pub(crate) use soup::soup;
pub(crate) use soup::soup_of;
#[cfg(feature = "mpi")]
pub(crate) use soup::soup_rows;
pub use soup::{Seed, Soup};
pub use symmetry::Symmetry;

/// Where the (0, 0) of every tree lies. It is Golly's choice, so that a macrocell file is never cut up anew.
pub(crate) const TREE_CENTRE: Point = Point::new(0, 1);

/// About the memory that a layer takes, apart from its cells.
const LAYER_BYTES: u64 = 700;

/// The memory for one plane of a whole board.
pub(crate) fn bitmap_bytes(volume: Size) -> u64 {
    (Bitmap::bytes(volume.flat()) + LAYER_BYTES * u64::from(volume.depth.is_some()))
        .saturating_mul(volume.layers() as u64)
}

/// Some live cells, each at its own place. Clones share their memory.
#[derive(Clone)]
pub struct Pattern {
    /// Where the store's (0, 0) is, so that stores can count in machine words wherever they lie.
    origin: BigPoint,
    store: Store,
}

/// A flat store has one item for each of the [`states`]' planes.
#[derive(Clone)]
enum Store {
    Bitmap(Vec<Arc<Bitmap>>),
    Tiles(Arc<[Tiles]>),
    Tree(Arc<Quadtree>),
    /// Three dimensions: patterns of the plane, by their z.
    Layers(Arc<BTreeMap<i64, Pattern>>),
}

impl Pattern {
    /// The pattern with these cells alive. Repeats do no harm.
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Self {
        let mut layers = BTreeMap::<i64, Tiles>::new();
        points
            .into_iter()
            .for_each(|point| layers.entry(point.z).or_default().set_word(point, 1));
        if layers.keys().all(|&z| z == 0) {
            return layers.remove(&0).unwrap_or_default().into();
        }
        Self::from_layers(layers.into_iter().map(|(z, tiles)| (z, tiles.into())))
    }

    pub(crate) fn from_layers(layers: impl IntoIterator<Item = (i64, Self)>) -> Self {
        Self {
            origin: BigPoint::default(),
            store: Store::Layers(Arc::new(layers.into_iter().collect())),
        }
    }

    /// Whether it is stored in layers, however many.
    pub(crate) fn is_3d(&self) -> bool {
        matches!(self.store, Store::Layers(_))
    }

    /// One layer of a pattern that has them.
    pub(crate) fn layer(&self, z: i64) -> Self {
        let layer = if let Store::Layers(layers) = &self.store {
            layers.get(&z)
        } else {
            None
        };
        layer.map_or_else(Self::default, |layer| layer.clone().shifted(&self.origin))
    }

    /// Each layer that may hold cells, with its z, in order.
    pub(crate) fn layers(&self) -> Vec<(i64, Self)> {
        match &self.store {
            Store::Layers(layers) => layers
                .iter()
                .map(|(&z, layer)| (z, layer.clone().shifted(&self.origin)))
                .collect(),
            _ => vec![(0, self.clone())],
        }
    }

    /// The state of one cell: 0 for dead, 1 for alive, and from 2 up for dying under a Generations rule.
    pub fn state(&self, point: Point) -> u8 {
        fn of_flat<'a>(planes: impl Iterator<Item = &'a (impl Canvas + 'a)>, at: Point) -> u8 {
            states::decode(
                &Vec::from_iter(planes.map(|plane| plane.word(at))),
                at.x as usize % 64,
            )
        }
        let within = BigPoint::from(point).minus(&self.origin).to_point();
        match &self.store {
            Store::Layers(layers) => within
                .zip(layers.get(&point.z))
                .map_or(0, |(at, layer)| layer.state(at)),
            _ if point.z != 0 => 0,
            Store::Bitmap(planes) => {
                within.map_or(0, |at| of_flat(planes.iter().map(|plane| &**plane), at))
            }
            Store::Tiles(planes) => within.map_or(0, |at| of_flat(planes.iter(), at)),
            Store::Tree(_) => {
                let cell = self.windows(&point.into(), Size::new(1, 1), self.planes());
                cell.map_or(0, |planes| {
                    of_flat(planes.iter().map(|plane| &**plane), Point::default())
                })
            }
        }
    }

    /// Each cell that is not in state 0, with its state: row by row, and in three dimensions layer by layer.
    ///
    /// ```
    /// use lifewarp::{Point, Universe};
    ///
    /// let mut blinker = Universe::read("3o!".as_bytes())?;
    /// blinker.advance(1)?;
    /// assert_eq!(blinker.pattern()?.live_cells()?, [-1, 0, 1].map(|y| (Point::new(1, y), 1)));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the list would not fit in memory, or a cell's place in 64 bits.
    pub fn live_cells(&self) -> Result<Vec<(Point, u8)>, Error> {
        if self
            .bounds()
            .is_some_and(|bounds| bounds.to_rect().is_none())
        {
            return Err(Error::limit(
                "a list of cells takes only places that fit 64 bits",
            ));
        }
        let list_bytes = self
            .population()
            .at_most(u64::MAX)
            .saturating_mul(size_of::<(Point, u8)>() as u64);
        let needed = list_bytes.saturating_add(self.as_tree().map_or(0, Quadtree::visiting_bytes));
        // A list that grows may hold twice its length.
        // A pattern belongs to no run, so only the system's free memory limits its list.
        let budget = Budget::new(None, FreeMemory::Unmeasured(platform::free_memory));
        budget.for_growth().check(needed, "a list of these cells")?;
        self.cells(&BigPoint::default())
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        match &self.store {
            Store::Bitmap(cells) => cells[0].population().into(),
            Store::Tiles(tiles) => tiles[0].population().into(),
            Store::Tree(tree) => tree.population(),
            Store::Layers(layers) => Count(layers.values().map(|layer| layer.population().0).sum()),
        }
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        let within: Bounds = match &self.store {
            Store::Bitmap(cells) => cells[0].rect()?.into(),
            Store::Tiles(tiles) => tiles[0].rect()?.into(),
            Store::Tree(tree) => tree.bounds()?,
            Store::Layers(layers) => layers
                .iter()
                .filter_map(|(&z, layer)| {
                    Some(Bounds {
                        layers: [z; 2],
                        ..layer.bounds()?
                    })
                })
                .reduce(Bounds::union)?,
        };
        Some(within.shifted(&self.origin))
    }

    pub(crate) fn origin(&self) -> &BigPoint {
        &self.origin
    }

    pub(crate) fn shifted(self, by: &BigPoint) -> Self {
        Self {
            origin: self.origin.plus(by),
            ..self
        }
    }

    /// The same cells in three dimensions, moved along z. `None` if that leaves machine words.
    pub(crate) fn raised(&self, by: i64) -> Option<Self> {
        let layers = self
            .layers()
            .into_iter()
            .map(|(z, layer)| Some((z.checked_add(by)?, layer)));
        let unshifted = BigPoint::default().minus(&self.origin);
        let layers = layers
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .map(|(z, layer)| (z, layer.shifted(&unshifted)));
        Some(Self::from_layers(layers).shifted(&self.origin))
    }

    /// About how many cells lie in small blocks that are not empty: the size of the job for whatever holds them flat.
    pub(crate) fn occupied_area(&self) -> f64 {
        match &self.store {
            Store::Bitmap(cells) => cells[0].occupied_blocks() as f64 * 2048.0,
            Store::Tiles(tiles) => tiles[0].len() as f64 * 2048.0,
            Store::Tree(tree) => tree.leaf_places() * 1024.0,
            Store::Layers(layers) => layers.values().map(Self::occupied_area).sum(),
        }
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        match &self.store {
            Store::Bitmap(planes) => planes.iter().map(|plane| Bitmap::bytes(plane.size())).sum(),
            Store::Tiles(planes) => planes.iter().map(Tiles::bytes).sum(),
            Store::Tree(tree) => {
                (136 * tree.planes() * tree.leaves().len()
                    + 24 * tree.tiers().iter().map(Vec::len).sum::<usize>()) as u64
            }
            Store::Layers(layers) => layers
                .values()
                .map(|layer| LAYER_BYTES + layer.bytes())
                .sum(),
        }
    }

    /// It may have fewer than its rule, if its states need no more.
    pub(crate) fn planes(&self) -> usize {
        match &self.store {
            Store::Bitmap(planes) => planes.len(),
            Store::Tiles(planes) => planes.len(),
            Store::Tree(tree) => tree.planes(),
            Store::Layers(_) => 1,
        }
    }

    pub(crate) fn is_bitmap(&self) -> bool {
        matches!(self.store, Store::Bitmap(_))
    }

    /// The tree that it is stored as, if any.
    pub(crate) fn as_tree(&self) -> Option<&Quadtree> {
        if let Store::Tree(tree) = &self.store {
            Some(tree)
        } else {
            None
        }
    }

    /// The top left of its bounds, from which `who` can count all the cells in machine words.
    pub(crate) fn corner_for(&self, who: &str, budget: Budget) -> Result<BigPoint> {
        let Some(bounds) = self.bounds() else {
            return Ok(BigPoint::default());
        };
        if !bounds.is_compact() {
            return Err(Error::limit(format!(
                "{who} takes patterns less than 2^{COMPACT_BITS} cells across"
            )));
        }
        budget.check(
            self.as_tree().map_or(0, Quadtree::visiting_bytes),
            format_args!("{who}, for this pattern,"),
        )?;
        Ok(bounds.corner())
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
        vec![cells].into()
    }
}

impl From<Vec<Bitmap>> for Pattern {
    fn from(planes: Vec<Bitmap>) -> Self {
        Vec::from_iter(planes.into_iter().map(Arc::new)).into()
    }
}

impl From<Vec<Arc<Bitmap>>> for Pattern {
    fn from(planes: Vec<Arc<Bitmap>>) -> Self {
        Self {
            origin: BigPoint::default(),
            store: Store::Bitmap(planes),
        }
    }
}

impl From<Tiles> for Pattern {
    fn from(tiles: Tiles) -> Self {
        vec![tiles].into()
    }
}

impl From<Vec<Tiles>> for Pattern {
    fn from(planes: Vec<Tiles>) -> Self {
        Self {
            origin: BigPoint::default(),
            store: Store::Tiles(planes.into()),
        }
    }
}

impl From<Quadtree> for Pattern {
    fn from(tree: Quadtree) -> Self {
        Arc::new(tree).into()
    }
}

impl From<Arc<Quadtree>> for Pattern {
    fn from(tree: Arc<Quadtree>) -> Self {
        Self {
            origin: TREE_CENTRE.into(),
            store: Store::Tree(tree),
        }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("population", &self.population())
            .field("bounds", &self.bounds())
            .finish()
    }
}
