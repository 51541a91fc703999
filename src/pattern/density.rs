//! How full the parts of a pattern are, for drawing it small.

use super::{Pattern, Store};
use crate::error::Result;
use crate::geometry::{Extent, Offset, Size};
use crate::store::bits;
use crate::store::quadtree::LEAF_LEVEL;

/// Up to squares of 2 to this power, machine words reach across any picture.
const MOST_FLAT_SHIFT: u32 = 40;

impl Pattern {
    /// The share of cells that are not in state 0, in squares of 2 to the power `shift` cells a side that start at
    /// `corner`. It is above 0 if there is any.
    pub(crate) fn densities(&self, corner: &Offset, shift: u32, squares: Size) -> Result<Vec<f32>> {
        let mut densities = vec![0.0; squares.width * squares.height];
        let mut add = |x: i64, y: i64, density: f64| {
            if (x as usize) < squares.width && (y as usize) < squares.height {
                densities[y as usize * squares.width + x as usize] += (density as f32).max(f32::MIN_POSITIVE);
            }
        };
        match &self.store {
            Store::Tree(tree) if shift >= LEAF_LEVEL => {
                tree.for_each_density(&corner.minus(&self.origin), shift, squares, &mut add)
            }
            _ if shift > MOST_FLAT_SHIFT => {
                let tree = Self::from(self.to_tree(Default::default())?);
                return tree.densities(corner, shift, squares);
            }
            _ => {
                let (reach, share) =
                    (|squares: usize| [0, ((squares as i64) << shift) - 1], (-2.0 * f64::from(shift)).exp2());
                self.try_for_each_in(corner, Extent::new(reach(squares.width), reach(squares.height)), |at, words| {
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
                })?;
            }
        }
        Ok(densities)
    }
}
