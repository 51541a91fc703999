//! Reading a part of a tree row by row.
//!
//! The walk works on *bands*. A band is the squares of one level that lie side by side, without the
//! empty ones. Each band is split into an upper and a lower band of the level below, until the
//! squares are leaves, whose rows can be read off.

use num_bigint::BigInt;

use super::{BigSquare, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Quadtree, power_of_two};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Rect};
use crate::base::states::MAX_PLANES;

/// Above this level the walk uses big integers. A square of this level that overlaps a [`Rect`] has
/// corners that fit an `i128`. It is also wider than any `Rect`, so at most four such squares do.
const MAX_I128_LEVEL: u32 = 66;

/// The position of a word. It is wider than a `Point`, because a word that overlaps a [`Rect`] can
/// start outside the range of an `i64`.
#[derive(Clone, Copy)]
pub(crate) struct WidePoint {
    pub(crate) x: i128,
    pub(crate) y: i128,
}

/// One square of a band.
struct BandSquare {
    left: i128,
    id: Id,
}

impl Quadtree {
    /// An upper estimate of the memory that [`Quadtree::try_for_each_word`] takes.
    pub(crate) fn visiting_bytes(&self) -> u64 {
        // The bands of the higher levels are held too, and a list may have twice the room it needs.
        const BYTES_PER_LEAF: usize = 2 * 2 * size_of::<BandSquare>();
        let max_leaves_in_band: f64 =
            self.fold(|_| 1.0, |[nw, ne, sw, se]| f64::max(nw + ne, sw + se));
        (max_leaves_in_band * BYTES_PER_LEAF as f64) as u64
    }

    /// Calls `visit`, in reading order, with each occupied row of each leaf that overlaps `area`.
    /// It is given the position of the row's first cell, and a word for each plane. That position
    /// and `area` both count from `corner`.
    pub(crate) fn try_for_each_word(
        &self,
        corner: &BigPoint,
        area: Rect,
        mut visit: impl FnMut(WidePoint, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let squares = self.starting_squares(corner, area);
        for row in squares.chunk_by(|a, b| a.corner.y == b.corner.y) {
            let narrow = |coordinate: &BigInt| {
                i128::try_from(coordinate).expect("the square overlaps the area")
            };
            let band: Vec<BandSquare> = row
                .iter()
                .map(|square| BandSquare {
                    left: narrow(&square.corner.x),
                    id: square.id,
                })
                .collect();
            let top = narrow(&row[0].corner.y);
            self.visit_band(row[0].level, top, &band, area, &mut visit)?;
        }
        Ok(())
    }

    /// The occupied squares that overlap `area`, in reading order, at the highest level that is not
    /// above [`MAX_I128_LEVEL`].
    fn starting_squares(&self, corner: &BigPoint, area: Rect) -> Vec<BigSquare> {
        let is_wanted = |square: &BigSquare| square.id != EMPTY && overlaps(square, area);
        let half = power_of_two(self.level() - 1);
        let mut squares = vec![BigSquare {
            corner: BigPoint::new(-&half - &corner.x, -&half - &corner.y),
            level: self.level(),
            id: self.root(),
        }];
        squares.retain(is_wanted);
        for quarter_level in (MAX_I128_LEVEL..self.level()).rev() {
            let half = power_of_two(quarter_level);
            squares = squares
                .iter()
                .flat_map(|square| self.split(square, &half))
                .filter(is_wanted)
                .collect();
        }
        squares.sort_unstable_by(|a, b| {
            let by_row = a.corner.y.cmp(&b.corner.y);
            by_row.then_with(|| a.corner.x.cmp(&b.corner.x))
        });
        squares
    }

    fn visit_band(
        &self,
        level: u32,
        top: i128,
        band: &[BandSquare],
        area: Rect,
        visit: &mut impl FnMut(WidePoint, &[u64]) -> Result<()>,
    ) -> Result<()> {
        if level == LEAF_LEVEL {
            return self.visit_leaves(top, band, visit);
        }
        let half: i128 = 1 << (level - 1);
        let quarter_overlaps =
            |start: i128, low: i64, high: i64| start <= high.into() && start + half > low.into();
        // The northern quarters make the first band, and the southern ones the second.
        for band_index in 0..2 {
            let band_top = top + half * band_index as i128;
            if !quarter_overlaps(band_top, area.low.y, area.high.y) {
                continue;
            }
            let mut quarters = Vec::new();
            for square in band {
                let ids = self.quarters(level, square.id);
                for column in 0..2 {
                    let left = square.left + half * column as i128;
                    let id = ids[2 * band_index + column];
                    if id != EMPTY && quarter_overlaps(left, area.low.x, area.high.x) {
                        quarters.push(BandSquare { left, id });
                    }
                }
            }
            if !quarters.is_empty() {
                self.visit_band(level - 1, band_top, &quarters, area, visit)?;
            }
        }
        Ok(())
    }

    fn visit_leaves(
        &self,
        top: i128,
        band: &[BandSquare],
        visit: &mut impl FnMut(WidePoint, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let mut words = [0; MAX_PLANES];
        for row in 0..LEAF_SIDE {
            for square in band {
                let planes = self.leaf(square.id);
                if planes[0][row] == 0 {
                    continue;
                }
                for (word, plane) in words.iter_mut().zip(planes) {
                    *word = plane[row].into();
                }
                let at = WidePoint {
                    x: square.left,
                    y: top + row as i128,
                };
                visit(at, &words[..planes.len()])?;
            }
        }
        Ok(())
    }
}

fn overlaps(square: &BigSquare, area: Rect) -> bool {
    let side = power_of_two(square.level);
    let overlaps_range =
        |start: &BigInt, low: i64, high: i64| *start <= high.into() && start + &side > low.into();
    overlaps_range(&square.corner.x, area.low.x, area.high.x)
        && overlaps_range(&square.corner.y, area.low.y, area.high.y)
}
