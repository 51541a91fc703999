//! How full the parts of a pattern are, for drawing it with many cells to a dot.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Pattern, Store};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect, Size};
use crate::store::quadtree::LEAF_LEVEL;
use crate::store::{Bitmap, bits};

/// The largest dots that are counted in machine words have a side of 2 to this power. A picture is
/// at most 2²⁰ dots wide, so it then spans no more than 2⁶⁰ cells. Larger dots need a tree.
const MAX_COUNTED_SHIFT: u32 = 40;

/// Where sampling is allowed, a bitmap of more cells than this is sampled. Counting is exact, but
/// its time grows with the board, and the viewer does it for every frame. The value is an estimate.
const MAX_COUNTED_CELLS: u64 = 1 << 22;

/// Sampling reads one word from each of about 2 to this power rows of a dot. More rows would give a
/// smoother but slower picture. The value is an estimate.
const SAMPLED_ROWS_LOG2: u32 = 2;

/// No bitmap has a side of 2 to this power, so sampling treats any larger dot as being this large.
const MAX_SAMPLED_SHIFT: u32 = 33;

impl Pattern {
    /// The fraction of the cells that are not in state 0, for each dot of a picture in reading
    /// order. A dot is 2 to the power `shift` cells on a side, and the first starts at `corner`.
    ///
    /// A dot that holds any such cell gets a value above 0, however large the dot is. But if
    /// `allows_sampling` is set, a large bitmap is only sampled, and lone cells may be missed.
    pub(crate) fn densities(
        &self,
        corner: &BigPoint,
        shift: u32,
        dots: Size,
        allows_sampling: bool,
        budget: Budget,
    ) -> Result<Vec<f32>> {
        let mut grid = DensityGrid::new(dots, shift);
        let corner_in_store = corner.minus(&self.origin);
        match &self.store {
            Store::Tree(tree) if shift >= LEAF_LEVEL => {
                let mut add = |dot, density| grid.add(dot, density);
                tree.for_each_density(&corner_in_store, shift, dots, &mut add);
            }
            Store::Bitmap(planes) if allows_sampling && is_worth_sampling(&planes[0], shift) => {
                grid.sample(&planes[0], &corner_in_store);
            }
            _ if shift > MAX_COUNTED_SHIFT => {
                let as_tree = Self::from(self.to_tree(budget)?);
                return as_tree.densities(corner, shift, dots, allows_sampling, budget);
            }
            _ => grid.count(self, corner)?,
        }
        Ok(grid.densities)
    }
}

fn is_worth_sampling(bitmap: &Bitmap, shift: u32) -> bool {
    shift > SAMPLED_ROWS_LOG2 && bitmap.size().cells() > MAX_COUNTED_CELLS
}

/// The densities of a picture's dots, while they are being added up.
struct DensityGrid {
    dots: Size,
    /// A dot is 2 to this power cells on a side.
    shift: u32,
    densities: Vec<f32>,
}

impl DensityGrid {
    fn new(dots: Size, shift: u32) -> Self {
        Self {
            dots,
            shift,
            densities: vec![0.0; dots.width * dots.height],
        }
    }

    /// Adds to a dot's density, unless the dot is outside the picture.
    #[inline]
    fn add(&mut self, dot: Point, density: f64) {
        if self.dots.contains(dot) {
            let index = dot.y as usize * self.dots.width + dot.x as usize;
            // One cell's share of a vast dot would otherwise round to 0.
            self.densities[index] += (density as f32).max(f32::MIN_POSITIVE);
        }
    }

    /// Counts every cell of the pattern that lies in the picture.
    fn count(&mut self, pattern: &Pattern, corner: &BigPoint) -> Result<()> {
        let shift = self.shift;
        let dot_side: i64 = 1 << shift;
        let cell_share_of_dot = (-2.0 * f64::from(shift)).exp2();
        let right = ((self.dots.width as i64) << shift) - 1;
        let bottom = ((self.dots.height as i64) << shift) - 1;
        pattern.try_for_each_in(corner, Rect::new([0, right], [0, bottom]), |at, words| {
            // A word can span several dots. Each pass takes the cells that lie in one of them.
            let mut x = at.x;
            let mut word = words[0];
            while word != 0 && x < i64::MAX - 64 {
                let x_in_dot = x & (dot_side - 1);
                let length = (dot_side - x_in_dot).min(64);
                let population = (word & bits::low_mask(length as usize)).count_ones();
                if population > 0 {
                    let dot = Point::new(x >> shift, at.y >> shift);
                    self.add(dot, f64::from(population) * cell_share_of_dot);
                }
                x += length;
                word = word.unbounded_shr(length as u32);
            }
            Ok(())
        })
    }

    /// Estimates each dot's density from the first 64 cells of a few evenly spaced rows. `corner`
    /// is a position in the bitmap.
    fn sample(&mut self, bitmap: &Bitmap, corner: &BigPoint) {
        let dot_side: i64 = 1 << self.shift.min(MAX_SAMPLED_SHIFT);
        let sampled_cells = (dot_side.min(64) << SAMPLED_ROWS_LOG2) as f64;
        let lefts = self.dot_starts(&corner.x, self.dots.width);
        let tops = self.dot_starts(&corner.y, self.dots.height);
        for (dot_y, top) in (0..).zip(tops) {
            let Some(top) = top else { continue };
            let bitmap_height = bitmap.size().height as i64;
            let rows = top.max(0)..top.saturating_add(dot_side).min(bitmap_height);
            let spacing = (rows.clone().count() >> SAMPLED_ROWS_LOG2).max(1);
            for y in rows.step_by(spacing) {
                let row = bitmap.row(y as usize);
                for (dot_x, &left) in (0..).zip(&lefts) {
                    let Some(left) = left else { continue };
                    // A dot that starts left of the bitmap is sampled from the bitmap's edge on.
                    let length = (dot_side + left.min(0)).clamp(0, 64);
                    let word = bits::window(row, left.max(0)) & bits::low_mask(length as usize);
                    if word != 0 {
                        let density = f64::from(word.count_ones()) / sampled_cells;
                        self.add(Point::new(dot_x, dot_y), density);
                    }
                }
            }
        }
    }

    /// The coordinate at which each of `count` dots starts along one axis, if it fits an `i64`.
    fn dot_starts(&self, first: &BigInt, count: usize) -> Vec<Option<i64>> {
        (0..count)
            .map(|dot| (first + (BigInt::from(dot) << self.shift)).to_i64())
            .collect()
    }
}
