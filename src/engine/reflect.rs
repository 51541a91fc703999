//! The `reflect` world, in which ships bounce.
//!
//! Before each step, every cluster of live cells that would give birth beyond an edge is flipped
//! within its bounding box, away from that edge. The step itself is a flat world's.

use std::collections::VecDeque;

use super::auto::OnBoard;
use super::{Engine, EngineKind, Resources, Summary, Traced};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Canvas, bits};
use crate::world::{Board, Edges};

/// Cells belong to one cluster when they are at most this far apart on both axes.
const LINK: i64 = 2;

/// Runs a flat world, and stops it to bounce the cells whenever one may be at an edge.
pub(super) struct Reflecting {
    flat: OnBoard,
    size: Size,
    rule: Rule,
    /// The generations that are sure to need no bounce.
    clear: u64,
}

impl Reflecting {
    pub(super) fn new(pattern: Pattern, rule: Rule, size: Size, resources: &Resources) -> Self {
        let flat = OnBoard::new(
            pattern,
            rule.clone(),
            Board::new(Edges::Flat, size),
            resources,
        );
        Self {
            flat,
            size,
            rule,
            clear: 0,
        }
    }

    /// Bounces the cells if need be, and returns the generations that are then clear.
    fn clear_the_way(&mut self) -> Result<u64> {
        let Some(Rect { low, high }) = self
            .flat
            .summary()
            .bounds
            .and_then(|bounds| bounds.to_rect())
        else {
            return Ok(u64::MAX);
        };
        let far = self.size.rect().high;
        let margin = low.x.min(low.y).min(far.x - high.x).min(far.y - high.y);
        if margin == 0 {
            let budget = self.flat.budget();
            let pattern = self.flat.pattern_mut()?;
            if !pattern.is_bitmap() {
                let mut tiles = pattern.to_tiles(budget)?;
                bounce(&mut tiles, self.size, &self.rule)?;
                *pattern = tiles.into();
            } else {
                bounce(pattern.make_bitmap(self.size)?, self.size, &self.rule)?;
            }
        }
        Ok(margin.max(1) as u64)
    }
}

impl Engine for Reflecting {
    fn kind(&self) -> EngineKind {
        self.flat.kind()
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        if self.clear == 0 {
            self.clear = self.clear_the_way()?;
        }
        let done = self.flat.advance_some(&most.at_most(self.clear).into())?;
        self.clear -= done.at_most(self.clear);
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        self.flat.pattern()
    }

    fn summary(&self) -> Summary {
        self.flat.summary()
    }
}

impl Traced for Reflecting {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        self.flat.trace(visit);
    }

    fn trace_cost(&self) -> f64 {
        self.flat.trace_cost()
    }
}

/// Flips the clusters that are about to leave the board.
pub(super) fn bounce(cells: &mut impl Canvas, size: Size, rule: &Rule) -> Result<()> {
    let leavers = leavers(cells, size, rule)?;
    if leavers.iter().all(Vec::is_empty) {
        return Ok(());
    }
    // All are lifted off before any is put back, because a flipped cluster may touch another.
    let mut lifted = cells.blank()?;
    let mut clusters = Vec::new();
    for &seed in leavers.iter().flatten() {
        let mut rect = Rect {
            low: seed,
            high: seed,
        };
        let mut crosses = [false; 2];
        let found = take_cluster(cells, seed, |at, word| {
            lifted.set_word(at, word);
            let columns = [
                at.x + i64::from(word.trailing_zeros()),
                at.x + i64::from(word.ilog2()),
            ];
            rect = rect.union(Rect::new(columns, [at.y; 2]));
            for (crosses, leavers) in crosses.iter_mut().zip(&leavers) {
                *crosses |= any_among(leavers, at, word);
            }
        });
        if found {
            clusters.push((seed, rect, crosses));
        }
    }
    for (seed, Rect { low, high }, [flips_x, flips_y]) in clusters {
        take_cluster(&mut lifted, seed, |at, word| {
            let y = if flips_y { low.y + high.y - at.y } else { at.y };
            let (x, word) = if flips_x {
                (low.x + high.x - (at.x + 63), word.reverse_bits())
            } else {
                (at.x, word)
            };
            cells.set_word(Point::new(x, y), word);
        });
    }
    Ok(())
}

/// For each axis, in reading order, the live cells beside a place beyond its edges where one would be born.
fn leavers(cells: &impl Canvas, size: Size, rule: &Rule) -> Result<[Vec<Point>; 2]> {
    let far = size.rect().high;
    let is_born = |x: i64, y: i64| {
        let is_alive =
            |point: Point| size.contains(point) && cells.word(point) >> (point.x % 64) & 1 == 1;
        rule.next(
            0,
            rule.block(|[dx, dy, _]| is_alive(Point::new(x + dx, y + dy))),
        ) == 1
    };
    let mut leavers = [Vec::new(), Vec::new()];
    for (edge, outside) in [(0, -1), (far.x, far.x + 1)] {
        cells.try_for_each_word(Rect::new([edge; 2], [0, far.y]), |at, word| {
            if at.x == edge & !63
                && word >> (edge % 64) & 1 == 1
                && (-1..=1).any(|dy| is_born(outside, at.y + dy))
            {
                leavers[0].push(Point::new(edge, at.y));
            }
            Ok(())
        })?;
    }
    for (edge, outside) in [(0, -1), (far.y, far.y + 1)] {
        cells.try_for_each_word(Rect::new([0, far.x], [edge; 2]), |at, word| {
            let columns =
                bits::ones(if at.y == edge { word } else { 0 }).map(|bit| at.x + bit as i64);
            let columns = columns.filter(|x| (-1..=1).any(|dx| is_born(x + dx, outside)));
            leavers[1].extend(columns.map(|x| Point::new(x, edge)));
            Ok(())
        })?;
    }
    leavers
        .iter_mut()
        .for_each(|points| points.sort_unstable_by_key(|point| (point.y, point.x)));
    Ok(leavers)
}

/// Whether any of `points`, which are in reading order, is among the cells of a word.
fn any_among(points: &[Point], at: Point, word: u64) -> bool {
    let key = |point: &Point| (point.y, point.x & !63);
    let from = points.partition_point(|point| key(point) < key(&at));
    points[from..]
        .iter()
        .take_while(|point| key(point) == key(&at))
        .any(|point| word >> (point.x % 64) & 1 == 1)
}

/// Removes the cluster of `seed`, passing its cells to `visit` a word at a time. Returns whether `seed` was alive.
fn take_cluster(cells: &mut impl Canvas, seed: Point, mut visit: impl FnMut(Point, u64)) -> bool {
    let mut take = |at: Point, near: u64| {
        let word = cells.word(at);
        let (mut taken, mut reached) = (0, word & near);
        while reached != taken {
            taken = reached;
            reached = word & linked_to(taken)[1];
        }
        (taken != 0)
            .then(|| *cells.word_mut(at) &= !taken)
            .map(|()| (at, taken))
    };
    let mut pending =
        VecDeque::from_iter(take(Point::new(seed.x & !63, seed.y), 1 << (seed.x % 64)));
    let found = !pending.is_empty();
    while let Some((at, word)) = pending.pop_front() {
        visit(at, word);
        for (near, x) in linked_to(word)
            .into_iter()
            .zip([at.x - 64, at.x, at.x + 64])
            .filter(|near| near.0 != 0)
        {
            pending
                .extend((at.y - LINK..=at.y + LINK).filter_map(|y| take(Point::new(x, y), near)));
        }
    }
    found
}

/// The columns near enough to a word's cells to link: in the word before, the same word, and the word after.
fn linked_to(word: u64) -> [u64; 3] {
    (1..=LINK).fold([0, word, 0], |[before, same, after], step| {
        [
            before | word << (64 - step),
            same | word << step | word >> step,
            after | word >> (64 - step),
        ]
    })
}
