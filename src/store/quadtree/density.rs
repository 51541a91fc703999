//! How full a tree's squares are, for drawing it with many cells to a dot.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{
    BigSquare, EMPTY, Id, LEAF_CELLS, LEAF_LEVEL, Quadtree, Quarters, leaf_population, power_of_two,
};
use crate::base::geometry::{BigPoint, Point, Size};

/// A square that is fewer than this many levels above a dot is walked in machine words. The only
/// requirement is that the square's side, counted in dots, fits an `i64` with room to spare.
const MACHINE_WORD_LEVELS: u32 = 32;

impl Quadtree {
    /// Reports how full each dot of a picture is. The picture has `dots` columns and rows, its top
    /// left cell is `corner`, and each dot is a square of `dot_level`, which is a leaf's or above.
    ///
    /// `visit` is given a dot's column and row, and a fraction of its cells that are occupied. It
    /// may be given several fractions for one dot, which add up. A square of the tree is never
    /// divided between dots: all of it counts for the dot that holds its middle.
    pub(crate) fn for_each_density(
        &self,
        corner: &BigPoint,
        dot_level: u32,
        dots: Size,
        visit: &mut impl FnMut(Point, f64),
    ) {
        // The walk ends at *units*, which are squares as large as a dot. If the whole tree is no
        // larger than a dot, they are the root's quarters. Positions are counted in units.
        let unit_level = dot_level.min(self.level() - 1);
        let levels_to_dot = dot_level - unit_level;
        let unit_share_of_dot = (-2.0 * f64::from(levels_to_dot)).exp2();
        let mut walk = DotWalk {
            tree: self,
            unit_level,
            dots,
            visit: |dot, density| visit(dot, density * unit_share_of_dot),
        };

        let width = BigInt::from(dots.width) << levels_to_dot;
        let height = BigInt::from(dots.height) << levels_to_dot;
        let to_dots = |units: &BigInt| (units >> levels_to_dot).to_i64().unwrap_or(-1);
        let mut pending = vec![self.root_in_units(corner, unit_level)];
        while let Some(square) = pending.pop() {
            let BigPoint { x, y } = &square.corner;
            let levels_above_unit = square.level - unit_level;
            let side = power_of_two(levels_above_unit);
            let is_outside = *x >= width
                || *y >= height
                || x + &side <= BigInt::ZERO
                || y + &side <= BigInt::ZERO;
            if square.id == EMPTY || is_outside {
                continue;
            }
            let fits_machine_words = levels_to_dot == 0 && levels_above_unit < MACHINE_WORD_LEVELS;
            if levels_above_unit == 0 || fits_machine_words {
                walk.descend(square.level, square.id, to_dots(x), to_dots(y));
            } else {
                pending.extend(self.split(&square, &(side >> 1u8)));
            }
        }
    }

    /// The root, with its position counted from `corner` and rounded to squares of `unit_level`.
    fn root_in_units(&self, corner: &BigPoint, unit_level: u32) -> BigSquare {
        let rounded = |cells: &BigInt| (cells + power_of_two(unit_level - 1)) >> unit_level;
        let half = power_of_two(self.level() - 1 - unit_level);
        BigSquare {
            corner: BigPoint::new(-&half - rounded(&corner.x), -&half - rounded(&corner.y)),
            level: self.level(),
            id: self.root(),
        }
    }

    /// The fraction of a square's cells that are occupied.
    fn density(&self, level: u32, id: Id) -> f64 {
        let densities = self.densities.get_or_init(|| self.compute_densities());
        densities[(level - LEAF_LEVEL) as usize][id as usize]
    }

    fn compute_densities(&self) -> Vec<Vec<f64>> {
        let of_leaves = self
            .leaves()
            .map(|planes| f64::from(leaf_population(&planes[0])) / LEAF_CELLS as f64);
        let mut levels: Vec<Vec<f64>> = vec![of_leaves.collect()];
        for (index, branches) in self.branches.iter().enumerate() {
            let below = &levels[index];
            let mean = |quarters: &Quarters| {
                let total: f64 = quarters.iter().map(|&id| below[id as usize]).sum();
                total / 4.0
            };
            levels.push(branches.iter().map(mean).collect());
        }
        levels
    }
}

/// The lower part of [`Quadtree::for_each_density`]'s walk, in which positions fit machine words.
struct DotWalk<'a, Visit> {
    tree: &'a Quadtree,
    unit_level: u32,
    dots: Size,
    visit: Visit,
}

impl<Visit: FnMut(Point, f64)> DotWalk<'_, Visit> {
    /// Visits the units of a square whose top left corner lies in the dot at (`x`, `y`).
    fn descend(&mut self, level: u32, id: Id, x: i64, y: i64) {
        let side: i64 = 1 << (level - self.unit_level);
        let is_outside =
            x >= self.dots.width as i64 || y >= self.dots.height as i64 || x.min(y) + side <= 0;
        if id == EMPTY || is_outside {
            return;
        }
        if level == self.unit_level {
            (self.visit)(Point::new(x, y), self.tree.density(level, id));
            return;
        }
        let half = side / 2;
        let [nw, ne, sw, se] = self.tree.quarters(level, id);
        self.descend(level - 1, nw, x, y);
        self.descend(level - 1, ne, x + half, y);
        self.descend(level - 1, sw, x, y + half);
        self.descend(level - 1, se, x + half, y + half);
    }
}
