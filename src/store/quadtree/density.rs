//! How full a tree's squares are.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Id, LEAF_LEVEL, LEAF_SIDE, Quadtree};
use crate::base::geometry::{BigPoint, Size};

impl Quadtree {
    /// The share of cells in each square, by level from the leaves. It is worked out once.
    fn densities(&self) -> &[Vec<f64>] {
        self.densities.get_or_init(|| {
            let cells = self
                .leaves()
                .map(|leaf| leaf[0].iter().map(|row| row.count_ones()).sum::<u32>());
            let mut levels = vec![Vec::from_iter(
                cells.map(|cells| f64::from(cells) / LEAF_SIDE.pow(2) as f64),
            )];
            for (tier, below) in self.tiers.iter().zip(0..) {
                let mean = |quarters: &[Id; 4]| {
                    quarters
                        .iter()
                        .map(|&id| levels[below][id as usize])
                        .sum::<f64>()
                        / 4.0
                };
                levels.push(tier.iter().map(mean).collect());
            }
            levels
        })
    }

    /// Calls `visit` for the squares that hold cells, with the column and row, in `grid`, of the dot that
    /// holds their middle, and their share of it. The dots are of level `shift`, and start at `corner`.
    pub(crate) fn for_each_density(
        &self,
        corner: &BigPoint,
        shift: u32,
        grid: Size,
        visit: &mut impl FnMut(i64, i64, f64),
    ) {
        // Places count in squares of the level that is visited.
        let last = shift.min(self.level() - 1);
        let nearest = |place: &BigInt| (place + (BigInt::from(1) << (last - 1))) >> last;
        let half = BigInt::from(1) << (self.level() - 1 - last);
        let root = BigPoint::new(-&half - nearest(&corner.x), -&half - nearest(&corner.y));
        let reach = BigPoint::new(
            BigInt::from(grid.width) << (shift - last),
            BigInt::from(grid.height) << (shift - last),
        );
        let mut far = vec![(root, self.level(), self.root())];
        while let Some((at, level, id)) = far.pop() {
            let side = BigInt::from(1) << (level - last);
            if id == 0
                || at.x >= reach.x
                || at.y >= reach.y
                || &at.x + &side <= BigInt::ZERO
                || &at.y + &side <= BigInt::ZERO
            {
                continue;
            }
            let dot = |place: &BigInt| (place >> (shift - last)).to_i64().unwrap_or(-1);
            if level == last || (shift == last && level - last < 32) {
                let share = (-2.0 * f64::from(shift - last)).exp2();
                self.visit_near(
                    level,
                    id,
                    [dot(&at.x), dot(&at.y)],
                    last,
                    grid,
                    &mut |x, y, density| visit(x, y, density * share),
                );
            } else {
                let place = |n: u8| {
                    at.plus(&BigPoint::new(
                        (&side >> 1u8) * (n % 2),
                        (&side >> 1u8) * (n / 2),
                    ))
                };
                far.extend(
                    (0..4)
                        .zip(self.quarters(level, id))
                        .map(|(n, quarter)| (place(n), level - 1, quarter)),
                );
            }
        }
    }

    fn visit_near(
        &self,
        level: u32,
        id: Id,
        [x, y]: [i64; 2],
        last: u32,
        grid: Size,
        visit: &mut impl FnMut(i64, i64, f64),
    ) {
        let side = 1 << (level - last);
        if id == 0 || x >= grid.width as i64 || y >= grid.height as i64 || x.min(y) + side <= 0 {
            return;
        }
        if level == last {
            return visit(
                x,
                y,
                self.densities()[(level - LEAF_LEVEL) as usize][id as usize],
            );
        }
        for (n, quarter) in (0..).zip(self.quarters(level, id)) {
            self.visit_near(
                level - 1,
                quarter,
                [x + n % 2 * side / 2, y + n / 2 * side / 2],
                last,
                grid,
                visit,
            );
        }
    }
}
