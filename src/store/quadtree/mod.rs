//! Cells as a tree of squares in which equal squares are stored once.
//!
//! A square of *level* `n` is 2ⁿ cells a side, and is made of four of the level below. A hundred
//! squares can so hold 4¹⁰⁰ cells. Each level has its own list, which lets every question be
//! answered a level at a time, with no recursion however deep the tree is.

mod build;
mod density;
mod words;

use std::ops::Add;
use std::slice::ChunksExact;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};

use crate::base::count::Count;
use crate::base::geometry::Bounds;
pub(crate) use build::Leaves;

/// The level of the squares that are stored as bits.
pub(crate) const LEAF_LEVEL: u32 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// Rows, top first, each with its leftmost cell in the lowest bit.
pub(crate) type Leaf = [u32; LEAF_SIDE];

/// A square's number among those of its level. 0 is the empty square, and no other is empty.
pub(crate) type Id = u32;

/// North-west, north-east, south-west and south-east.
pub(crate) type Quarters = [Id; 4];

/// The root's south-east quarter starts at (0, 0).
pub(crate) struct Quadtree {
    planes: usize,
    /// Each plane of the first leaf, then each of the second, and so on.
    leaves: Vec<Leaf>,
    /// The levels above the leaves, from the lowest. There is at least one, and the last square of all is the root.
    tiers: Vec<Vec<Quarters>>,
    densities: OnceLock<Vec<Vec<f64>>>,
}

impl Quadtree {
    /// The root's level.
    pub(crate) fn level(&self) -> u32 {
        LEAF_LEVEL + self.tiers.len() as u32
    }

    fn root(&self) -> Id {
        self.tiers.last().map_or(0, |tier| tier.len() as Id - 1)
    }

    fn quarters(&self, level: u32, id: Id) -> Quarters {
        self.tiers[(level - LEAF_LEVEL - 1) as usize][id as usize]
    }

    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    /// Each leaf's planes, in the order of their numbers.
    pub(crate) fn leaves(&self) -> ChunksExact<'_, Leaf> {
        self.leaves.chunks_exact(self.planes)
    }

    fn leaf(&self, id: Id) -> &[Leaf] {
        &self.leaves[id as usize * self.planes..][..self.planes]
    }

    pub(crate) fn tiers(&self) -> &[Vec<Quarters>] {
        &self.tiers
    }

    /// Works out a value for each different square that is not empty, from the leaves up, and returns
    /// the root's. `join` gets a square's level and its quarters' values. An empty square has the default.
    pub(crate) fn try_fold<T: Default, E>(
        &self,
        of_leaf: impl FnMut(&[Leaf]) -> Result<T, E>,
        mut join: impl FnMut(u32, [&T; 4]) -> Result<T, E>,
    ) -> Result<T, E> {
        fn with_empty<T: Default, E>(
            values: impl Iterator<Item = Result<T, E>>,
        ) -> Result<Vec<T>, E> {
            std::iter::once(Ok(T::default())).chain(values).collect()
        }
        let mut values = with_empty(self.leaves().skip(1).map(of_leaf))?;
        for (tier, level) in self.tiers.iter().zip(LEAF_LEVEL + 1..) {
            values = with_empty(
                tier[1..]
                    .iter()
                    .map(|quarters| join(level, quarters.map(|id| &values[id as usize]))),
            )?;
        }
        Ok(values.pop().unwrap_or_default())
    }

    fn fold<T: Default>(&self, of_leaf: impl Fn(&Leaf) -> T, join: impl Fn([&T; 4]) -> T) -> T {
        let Ok(value) = self.try_fold::<T, std::convert::Infallible>(
            |leaf| Ok(of_leaf(&leaf[0])),
            |_, values| Ok(join(values)),
        );
        value
    }

    fn total<T: Default + Clone + for<'a> Add<&'a T, Output = T>>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
    ) -> T {
        self.fold(of_leaf, |[a, b, c, d]| a.clone() + b + c + d)
    }

    pub(crate) fn population(&self) -> Count {
        let of_leaf = |leaf: &Leaf| leaf.iter().map(|row| row.count_ones()).sum::<u32>();
        Count(match self.level() {
            ..64 => self.total(|leaf| u128::from(of_leaf(leaf))).into(),
            _ => self.total(|leaf| BigUint::from(of_leaf(leaf))),
        })
    }

    /// About how many places on the plane hold a leaf that is not empty.
    pub(crate) fn leaf_places(&self) -> f64 {
        self.total(|_| 1.0f64).min(256f64.exp2())
    }

    /// No fewer than the most leaves that are not empty in any one row of leaves.
    fn widest_row(&self) -> f64 {
        self.fold(|_| 1.0, |[nw, ne, sw, se]| f64::max(nw + ne, sw + se))
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let columns = |leaf: &Leaf| leaf.iter().fold(0, |all, row| all | row);
        let rows = |leaf: &Leaf| {
            leaf.iter()
                .rev()
                .fold(0, |all, &row| all << 1 | u32::from(row != 0))
        };
        let half = BigInt::from(1) << (self.level() - 1);
        let span = |[low, high]: [[usize; 2]; 2], occupied: &dyn Fn(&Leaf) -> u32| {
            let first = self.margin(low, high, |leaf| occupied(leaf).trailing_zeros())? - &half;
            Some([
                first,
                &half - 1 - self.margin(high, low, |leaf| occupied(leaf).leading_zeros())?,
            ])
        };
        Some(Bounds::spanning(
            span([[0, 2], [1, 3]], &columns)?,
            span([[0, 1], [2, 3]], &rows)?,
        ))
    }

    /// How far the live cells are from the root's side along which the `near` quarters lie.
    fn margin(
        &self,
        near: [usize; 2],
        far: [usize; 2],
        of_leaf: impl Fn(&Leaf) -> u32,
    ) -> Option<BigInt> {
        let (mut nearest, mut margin) = (vec![self.root()], BigInt::ZERO);
        for level in (LEAF_LEVEL + 1..=self.level()).rev() {
            let halves = |side: [usize; 2]| {
                let quarters = nearest
                    .iter()
                    .flat_map(|&id| side.map(|quarter| self.quarters(level, id)[quarter]));
                Vec::from_iter(quarters.filter(|&id| id != 0))
            };
            let near = halves(near);
            margin.set_bit((level - 1).into(), near.is_empty());
            nearest = if near.is_empty() { halves(far) } else { near };
            nearest.sort_unstable();
            nearest.dedup();
        }
        Some(margin + nearest.iter().map(|&id| of_leaf(&self.leaf(id)[0])).min()?)
    }
}
