//! Reading a part of a tree row by row.

use num_bigint::BigInt;

use super::{Id, LEAF_LEVEL, LEAF_SIDE, Quadtree};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Rect};
use crate::base::states::MAX_PLANES;

/// Squares up to this level that meet an area have corners that fit an `i128`.
const NEAR_LEVEL: u32 = 66;

/// A square that is not empty, and its left column.
type Placed = (i128, Id);

impl Quadtree {
    /// The most memory that visiting all the words takes.
    pub(crate) fn visiting_bytes(&self) -> u64 {
        (self.widest_row() * 4.0 * size_of::<Placed>() as f64) as u64
    }

    /// Calls `visit`, in reading order, with each word that holds a cell, in every plane, and the place of
    /// its lowest bit. It passes over the squares outside `area`. All places count from `corner`.
    pub(crate) fn try_for_each_word(
        &self,
        corner: &BigPoint,
        area: Rect,
        mut visit: impl FnMut([i128; 2], &[u64]) -> Result<()>,
    ) -> Result<()> {
        let side = |level: u32| BigInt::from(1) << level;
        let meets = |at: &BigPoint, level: u32| {
            let meets = |start: &BigInt, low: i64, high: i64| {
                *start <= high.into() && start + side(level) > low.into()
            };
            meets(&at.x, area.low.x, area.high.x) && meets(&at.y, area.low.y, area.high.y)
        };
        let mut level = self.level();
        let half = side(level - 1);
        let mut squares = vec![(
            BigPoint::new(-&half - &corner.x, -&half - &corner.y),
            self.root(),
        )];
        squares.retain(|(at, id)| *id != 0 && meets(at, level));
        while level > NEAR_LEVEL {
            let quarters = squares.iter().flat_map(|(at, id)| {
                let place = move |n: u8| {
                    at.plus(&BigPoint::new(
                        side(level - 1) * (n % 2),
                        side(level - 1) * (n / 2),
                    ))
                };
                (0..4).map(place).zip(self.quarters(level, *id))
            });
            squares = quarters
                .filter(|(at, id)| *id != 0 && meets(at, level - 1))
                .collect();
            level -= 1;
        }
        let near = |(at, id): (BigPoint, Id)| {
            Some((i128::try_from(at.y).ok()?, (i128::try_from(at.x).ok()?, id)))
        };
        let mut squares = Vec::from_iter(squares.into_iter().filter_map(near));
        squares.sort_unstable();
        squares.chunk_by(|a, b| a.0 == b.0).try_for_each(|row| {
            self.visit_row(
                level,
                row[0].0,
                &Vec::from_iter(row.iter().map(|square| square.1)),
                area,
                &mut visit,
            )
        })
    }

    /// `row` holds, from the left, the squares of one level whose top is at `top`.
    fn visit_row(
        &self,
        level: u32,
        top: i128,
        row: &[Placed],
        area: Rect,
        visit: &mut impl FnMut([i128; 2], &[u64]) -> Result<()>,
    ) -> Result<()> {
        if level == LEAF_LEVEL {
            let mut words = [0; MAX_PLANES];
            for y in 0..LEAF_SIDE {
                for (x, leaf) in row
                    .iter()
                    .map(|&(x, id)| (x, self.leaf(id)))
                    .filter(|(_, leaf)| leaf[0][y] != 0)
                {
                    words
                        .iter_mut()
                        .zip(leaf)
                        .for_each(|(word, plane)| *word = plane[y].into());
                    visit([x, top + y as i128], &words[..leaf.len()])?;
                }
            }
            return Ok(());
        }
        let half = 1 << (level - 1);
        let meets =
            |start: i128, low: i64, high: i64| start <= high.into() && start + half > low.into();
        for (top, west) in [(top, 0), (top + half, 2)] {
            if meets(top, area.low.y, area.high.y) {
                let halves = row.iter().flat_map(|&(x, id)| {
                    let quarters = self.quarters(level, id);
                    [(x, quarters[west]), (x + half, quarters[west + 1])]
                });
                let halves = Vec::from_iter(
                    halves.filter(|&(x, id)| id != 0 && meets(x, area.low.x, area.high.x)),
                );
                if !halves.is_empty() {
                    self.visit_row(level - 1, top, &halves, area, visit)?;
                }
            }
        }
        Ok(())
    }
}
