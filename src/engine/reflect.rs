//! The `reflect` world, in which ships bounce.
//!
//! Before each step, every cluster of live cells that would give birth beyond an edge is flipped
//! within its bounding box, away from that edge. The step itself is a flat world's.

use std::collections::VecDeque;

use super::{Census, Engine, EngineKind, Tuning, dense};
use crate::count::Count;
use crate::error::Result;
use crate::geometry::{Extent, Point};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Bitmap, bits};
use crate::world::Edges;

/// Cells belong to one cluster when they are at most this far apart on both axes.
const LINK: i64 = 2;

/// Bounces a bitmap, and hands it to the dense engine for as long as no cell can reach an edge.
pub(super) struct Reflecting {
    cells: Bitmap,
    rule: Rule,
    tuning: Tuning,
}

impl Reflecting {
    pub(super) fn new(cells: Bitmap, rule: Rule, tuning: Tuning) -> Self {
        Self { cells, rule, tuning }
    }
}

impl Engine for Reflecting {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn stride(&mut self, most: &Count) -> Result<Count> {
        let Some(Extent { low, high }) = self.cells.extent() else {
            return Ok(most.clone());
        };
        let size = self.cells.size();
        let margin = low.x.min(low.y).min(size.width as i64 - 1 - high.x).min(size.height as i64 - 1 - high.y);
        bounce(&mut self.cells, &self.rule)?;
        let generations = most.at_most(margin.max(1) as u64);
        dense::stride_in_place(&mut self.cells, &self.rule, Edges::Flat, self.tuning, generations)
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.cells.try_clone()?.into())
    }

    fn census(&self) -> Census {
        Census::of(&self.cells)
    }
}

/// Flips the clusters that are about to leave the board.
pub(super) fn bounce(cells: &mut Bitmap, rule: &Rule) -> Result<()> {
    let leavers = leavers(cells, rule);
    if leavers.iter().all(Vec::is_empty) {
        return Ok(());
    }
    // All are lifted off before any is put back, because a flipped cluster may touch another.
    let mut lifted = Bitmap::empty(cells.size())?;
    let mut clusters = Vec::new();
    for &seed in leavers.iter().flatten() {
        let mut extent = Extent { low: seed, high: seed };
        let mut crosses = [false; 2];
        let found = take_cluster(cells, seed, |y, index, word| {
            lifted.row_mut(y)[index] |= word;
            let left = index as i64 * 64;
            let columns = [left + i64::from(word.trailing_zeros()), left + i64::from(word.ilog2())];
            extent = extent.union(Extent::new(columns, [y as i64; 2]));
            for (crosses, leavers) in crosses.iter_mut().zip(&leavers) {
                *crosses |= any_among(leavers, y, index, word);
            }
        });
        if found {
            clusters.push((seed, extent, crosses));
        }
    }
    for (seed, Extent { low, high }, [flips_x, flips_y]) in clusters {
        take_cluster(&mut lifted, seed, |y, index, word| {
            let row = cells.row_mut(if flips_y { (low.y + high.y) as usize - y } else { y });
            if flips_x {
                bits::set_window(row, low.x + high.x - (index as i64 * 64 + 63), word.reverse_bits());
            } else {
                row[index] |= word;
            }
        });
    }
    Ok(())
}

/// For each axis, in reading order, a live neighbour of each cell that would be born beyond its
/// edges. All the live neighbours of one cell are linked, so one stands for the cluster.
fn leavers(cells: &Bitmap, rule: &Rule) -> [Vec<Point>; 2] {
    let size = cells.size();
    let (width, height) = (size.width as i64, size.height as i64);
    let parent = |outside: Point| {
        let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| Point::new(outside.x + dx, outside.y + dy)));
        let mut alive = around.filter(|&point| size.contains(point) && cells.get(point.x as usize, point.y as usize));
        let first = alive.next()?;
        rule.next(false, 1 + alive.count() as u32).then_some(first)
    };
    let sides = (-1..=height).flat_map(|y| [Point::new(-1, y), Point::new(width, y)]);
    let ends = (-1..=width).flat_map(|x| [Point::new(x, -1), Point::new(x, height)]);
    [sides.filter_map(parent).collect::<Vec<_>>(), ends.filter_map(parent).collect()].map(|mut points| {
        points.sort_unstable_by_key(|point| (point.y, point.x));
        points
    })
}

/// Whether any of `points`, which are in reading order, is among the cells of a row's word.
fn any_among(points: &[Point], y: usize, index: usize, word: u64) -> bool {
    let key = |point: &Point| (point.y as usize, point.x as usize / 64);
    let from = points.partition_point(|point| key(point) < (y, index));
    points[from..].iter().take_while(|point| key(point) == (y, index)).any(|point| word >> (point.x % 64) & 1 == 1)
}

/// Removes the cluster of `seed`, passing its cells to `visit` as a row, a word's index and its bits.
/// Returns whether `seed` was alive.
fn take_cluster(cells: &mut Bitmap, seed: Point, mut visit: impl FnMut(usize, usize, u64)) -> bool {
    let (pitch, height) = (cells.pitch(), cells.size().height);
    let mut take = |y: usize, index: usize, near: u64| {
        let word = &mut cells.row_mut(y)[index];
        let (mut taken, mut reached) = (0, *word & near);
        while reached != taken {
            taken = reached;
            reached = *word & linked_to(taken)[1];
        }
        *word &= !taken;
        (taken != 0).then_some((y, index, taken))
    };
    let mut pending = VecDeque::from_iter(take(seed.y as usize, seed.x as usize / 64, 1 << (seed.x % 64)));
    let found = !pending.is_empty();
    while let Some((y, index, word)) = pending.pop_front() {
        visit(y, index, word);
        for (near, index) in linked_to(word).into_iter().zip([index.wrapping_sub(1), index, index + 1]) {
            if near != 0 && index < pitch {
                let rows = y.saturating_sub(LINK as usize)..height.min(y + LINK as usize + 1);
                pending.extend(rows.filter_map(|y| take(y, index, near)));
            }
        }
    }
    found
}

/// The columns near enough to a word's cells to link: in the word before, the same word, and the word after.
fn linked_to(word: u64) -> [u64; 3] {
    (1..=LINK).fold([0, word, 0], |[before, same, after], step| {
        [before | word << (64 - step), same | word << step | word >> step, after | word >> (64 - step)]
    })
}
