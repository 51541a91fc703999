//! Finding the smallest rectangle around a tree's cells.

use num_bigint::BigInt;

use super::{EMPTY, Id, LEAF_LEVEL, Leaf, Quadtree, Quarters, power_of_two};
use crate::base::geometry::Bounds;

#[derive(Clone, Copy)]
enum Side {
    West,
    East,
    North,
    South,
}

impl Side {
    fn opposite(self) -> Self {
        match self {
            Self::West => Self::East,
            Self::East => Self::West,
            Self::North => Self::South,
            Self::South => Self::North,
        }
    }

    /// The two quarters that lie along this side of a branch.
    fn quarters_of(self, [nw, ne, sw, se]: Quarters) -> [Id; 2] {
        match self {
            Self::West => [nw, sw],
            Self::East => [ne, se],
            Self::North => [nw, ne],
            Self::South => [sw, se],
        }
    }

    /// The number of empty columns or rows along this side of a leaf.
    fn margin_of(self, leaf: &Leaf) -> u32 {
        let occupied_columns = || leaf.iter().fold(0, |all, row| all | row);
        match self {
            Self::West => occupied_columns().trailing_zeros(),
            Self::East => occupied_columns().leading_zeros(),
            Self::North => leaf.iter().take_while(|&&row| row == 0).count() as u32,
            Self::South => leaf.iter().rev().take_while(|&&row| row == 0).count() as u32,
        }
    }
}

impl Quadtree {
    /// The smallest rectangle around the cells, if there are any.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let half = power_of_two(self.level() - 1);
        let left = self.margin(Side::West)? - &half;
        let right = &half - 1 - self.margin(Side::East)?;
        let top = self.margin(Side::North)? - &half;
        let bottom = &half - 1 - self.margin(Side::South)?;
        Some(Bounds::spanning([left, right], [top, bottom]))
    }

    /// The number of empty columns or rows along one side of the root, unless the root is empty.
    ///
    /// The search goes down a level at a time, and keeps the occupied squares that are nearest to
    /// that side. Each level decides one bit of the margin.
    fn margin(&self, side: Side) -> Option<BigInt> {
        let mut margin = BigInt::ZERO;
        let mut nearest = vec![self.root()];
        for level in (LEAF_LEVEL + 1..=self.level()).rev() {
            let mut quarters = self.occupied_quarters(level, &nearest, side);
            if quarters.is_empty() {
                // The near half of every square is empty, so all of it belongs to the margin.
                margin.set_bit((level - 1).into(), true);
                quarters = self.occupied_quarters(level, &nearest, side.opposite());
            }
            quarters.sort_unstable();
            quarters.dedup();
            nearest = quarters;
        }
        let leaf_margins = nearest.iter().map(|&id| side.margin_of(&self.leaf(id)[0]));
        Some(margin + leaf_margins.min()?)
    }

    /// The quarters that are not empty along one side of some branches of `level`.
    fn occupied_quarters(&self, level: u32, branches: &[Id], side: Side) -> Vec<Id> {
        branches
            .iter()
            .flat_map(|&id| side.quarters_of(self.quarters(level, id)))
            .filter(|&id| id != EMPTY)
            .collect()
    }
}
