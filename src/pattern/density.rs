//! How full the parts of a pattern are, for drawing it small.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Pattern, Store};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Rect, Size};
use crate::store::bits;
use crate::store::quadtree::LEAF_LEVEL;

/// Up to squares of 2 to this power, machine words reach across any picture.
const MAX_FLAT_SHIFT: u32 = 40;

/// A hasty look at a bitmap of more cells than this takes 2 to the power `SAMPLED_LEVEL` words of each square.
const MAX_COUNTED: u64 = 1 << 22;
const SAMPLED_LEVEL: u32 = 2;

impl Pattern {
    /// The share of cells that are not in state 0, in squares of 2 to the power `shift` cells a side that start at
    /// `corner`. It is above 0 if there is any, except that a hasty look only samples a large bitmap.
    pub(crate) fn densities(
        &self,
        corner: &BigPoint,
        shift: u32,
        squares: Size,
        is_hasty: bool,
        budget: Budget,
    ) -> Result<Vec<f32>> {
        let mut densities = vec![0.0; squares.width * squares.height];
        let mut add = |x: i64, y: i64, density: f64| {
            if (x as usize) < squares.width && (y as usize) < squares.height {
                densities[y as usize * squares.width + x as usize] +=
                    (density as f32).max(f32::MIN_POSITIVE);
            }
        };
        match &self.store {
            Store::Tree(tree) if shift >= LEAF_LEVEL => {
                tree.for_each_density(&corner.minus(&self.origin), shift, squares, &mut add)
            }
            Store::Bitmap(planes)
                if is_hasty && shift > SAMPLED_LEVEL && planes[0].size().cells() > MAX_COUNTED =>
            {
                let (cells, start) = (&planes[0], corner.minus(&self.origin));
                let first = |start: &BigInt, index: usize| {
                    (start + (BigInt::from(index) << shift)).to_i64()
                };
                let lefts = Vec::from_iter((0..squares.width).map(|x| first(&start.x, x)));
                let side = 1i64 << shift.min(33);
                for (y, top) in (0..squares.height).filter_map(|y| Some((y, first(&start.y, y)?))) {
                    let rows = top.max(0)..top.saturating_add(side).min(cells.size().height as i64);
                    let rows = rows.clone().step_by((rows.count() >> SAMPLED_LEVEL).max(1));
                    for (row, (x, left)) in rows.flat_map(|row| {
                        lefts
                            .iter()
                            .zip(0..)
                            .filter_map(move |(left, x)| Some((row, (x, (*left)?))))
                    }) {
                        let word = bits::window(cells.row(row as usize), left.max(0))
                            & bits::low_mask((side + left.min(0)).max(0) as usize);
                        if word != 0 {
                            add(
                                x,
                                y as i64,
                                f64::from(word.count_ones())
                                    / (side.min(64) << SAMPLED_LEVEL) as f64,
                            );
                        }
                    }
                }
            }
            _ if shift > MAX_FLAT_SHIFT => {
                let tree = Self::from(self.to_tree(budget)?);
                return tree.densities(corner, shift, squares, is_hasty, budget);
            }
            _ => {
                let (reach, share) = (
                    |squares: usize| [0, ((squares as i64) << shift) - 1],
                    (-2.0 * f64::from(shift)).exp2(),
                );
                self.try_for_each_in(
                    corner,
                    Rect::new(reach(squares.width), reach(squares.height)),
                    |at, words| {
                        let (mut x, mut word) = (at.x, words[0]);
                        while word != 0 && x < i64::MAX - 64 {
                            let length = ((1 << shift) - (x & ((1 << shift) - 1))).min(64);
                            let cells = (word & bits::low_mask(length as usize)).count_ones();
                            if cells > 0 {
                                add(x >> shift, at.y >> shift, f64::from(cells) * share);
                            }
                            (x, word) = (x + length, word.unbounded_shr(length as u32));
                        }
                        Ok(())
                    },
                )?;
            }
        }
        Ok(densities)
    }
}
