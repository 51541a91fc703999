//! Making a tree, from cells or from another tree.

use std::hash::Hash;
use std::sync::OnceLock;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, Quarters};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point};

/// Numbers values in the order in which they first come.
struct Numbering<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, Id>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new(empty: T) -> Self {
        Self {
            values: vec![empty.clone()],
            numbers: FxHashMap::from_iter([(empty, 0)]),
        }
    }

    fn number(&mut self, value: T) -> Id {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as Id - 1
        })
    }
}

impl Quadtree {
    /// Copies the square `root` out of a tree that numbers its squares in some other way, with 0 for
    /// the empty ones. `level` is above [`LEAF_LEVEL`], and `fill` gets a leaf's empty planes.
    pub(crate) fn copy_of(
        root: Id,
        level: u32,
        planes: usize,
        quarters: impl Fn(Id) -> Quarters,
        fill: impl Fn(Id, &mut [Leaf]),
    ) -> Self {
        let mut squares = Numbering::new(0);
        squares.number(root);
        let mut tiers = Vec::new();
        for _ in LEAF_LEVEL..level {
            let mut below = Numbering::new(0);
            let tier = squares.values[1..]
                .iter()
                .map(|&id| quarters(id).map(|quarter| below.number(quarter)));
            tiers.push(Vec::from_iter(std::iter::once([0; 4]).chain(tier)));
            squares = below;
        }
        tiers.reverse();
        let mut leaves = vec![Leaf::default(); squares.values.len() * planes];
        squares
            .values
            .iter()
            .zip(leaves.chunks_exact_mut(planes))
            .skip(1)
            .for_each(|(&id, leaf)| fill(id, leaf));
        Self {
            planes,
            leaves,
            tiers,
            densities: OnceLock::new(),
        }
    }
}

/// Gathers words that come in reading order into leaves, and then the leaves into a tree.
pub(crate) struct Leaves {
    /// Where the words' (0, 0) is in the tree: in whole leaves, and the cells left over.
    start: BigPoint,
    spare: [i128; 2],
    /// The leaves of the row of leaves that is being filled, by column.
    open: FxHashMap<i64, Vec<Leaf>>,
    open_row: i64,
    planes: usize,
    leaves: Numbering<Vec<Leaf>>,
    places: Vec<(Point, Id)>,
    budget: Budget,
}

impl Leaves {
    pub(crate) fn new(origin: &BigPoint, planes: usize, budget: Budget) -> Self {
        let spare = |start: &BigInt| {
            (0..LEAF_LEVEL)
                .map(|bit| i128::from(start.bit(bit.into())) << bit)
                .sum()
        };
        Self {
            start: BigPoint::new(&origin.x >> LEAF_LEVEL, &origin.y >> LEAF_LEVEL),
            spare: [spare(&origin.x), spare(&origin.y)],
            open: FxHashMap::default(),
            open_row: 0,
            planes,
            leaves: Numbering::new(vec![Leaf::default(); planes]),
            places: Vec::new(),
            budget,
        }
    }

    pub(crate) fn add(&mut self, at: Point, words: &[u64]) -> Result<()> {
        let (x, y) = (
            i128::from(at.x) + self.spare[0],
            i128::from(at.y) + self.spare[1],
        );
        let (column, row) = ((x >> LEAF_LEVEL) as i64, (y >> LEAF_LEVEL) as i64);
        if row != self.open_row {
            self.close_row()?;
            self.open_row = row;
        }
        let part_of = |word: u64, part: usize| {
            (u128::from(word) << (x as usize % LEAF_SIDE) >> (part * LEAF_SIDE)) as u32
        };
        for part in (0..3).filter(|&part| part_of(words[0], part) != 0) {
            let leaf = self
                .open
                .entry(column + part as i64)
                .or_insert_with(|| vec![Leaf::default(); self.planes]);
            leaf.iter_mut()
                .zip(words)
                .for_each(|(plane, &word)| plane[y as usize % LEAF_SIDE] |= part_of(word, part));
        }
        Ok(())
    }

    fn close_row(&mut self) -> Result<()> {
        // Lists and maps that have just doubled take this much.
        let bytes =
            5 * size_of::<Leaf>() * self.planes * (self.leaves.values.len() + self.open.len())
                + 128 * self.places.len();
        self.budget.check(bytes as u64, "the pattern's tree")?;
        // Draining would cost each later row as much as the widest so far.
        for (column, leaf) in std::mem::take(&mut self.open) {
            self.places
                .push((Point::new(column, self.open_row), self.leaves.number(leaf)));
        }
        Ok(())
    }

    pub(crate) fn into_tree(mut self) -> Result<Quadtree> {
        self.close_row()?;
        let (mut start, mut places, mut tiers) = (self.start, self.places, Vec::new());
        loop {
            // The root is the one square that straddles the axes.
            let around_centre = |start: &Point| {
                let is_beside =
                    |start: i64, place: i64| matches!(start.checked_add(place), Some(-1 | 0));
                places
                    .iter()
                    .all(|(at, _)| is_beside(start.x, at.x) && is_beside(start.y, at.y))
            };
            let root_start = start.to_point().filter(around_centre);
            let odd = Point::new(start.x.bit(0).into(), start.y.bit(0).into());
            let shift = root_start.map_or(odd, |start| Point::new(start.x + 1, start.y + 1));
            let mut parents = FxHashMap::<Point, Quarters>::default();
            for (at, id) in places {
                let (x, y) = (at.x + shift.x, at.y + shift.y);
                parents.entry(Point::new(x >> 1, y >> 1)).or_default()
                    [(2 * (y & 1) + (x & 1)) as usize] = id;
            }
            let mut tier = Numbering::new([0; 4]);
            places = parents
                .into_iter()
                .map(|(at, quarters)| (at, tier.number(quarters)))
                .collect();
            tiers.push(tier.values);
            if root_start.is_some() || places.is_empty() {
                return Ok(Quadtree {
                    planes: self.planes,
                    leaves: self.leaves.values.concat(),
                    tiers,
                    densities: OnceLock::new(),
                });
            }
            start = BigPoint::new(start.x >> 1, start.y >> 1);
        }
    }
}
