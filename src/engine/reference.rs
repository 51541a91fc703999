//! The reference engine: the definition of a generation, one cell at a time.
//!
//! It is slow and plainly right, and every fast path is tested against it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Census, Engine, EngineKind, reflect};
use crate::count::Count;
use crate::error::Result;
use crate::geometry::{Offset, Point};
use crate::memory::Budget;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Bitmap, bits};
use crate::world::{Board, Edges};

const NAME: &str = "the reference engine";

/// About the memory for a live cell and the counts of its neighbours.
const CELL_BYTES: u64 = 400;

const AROUND: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

fn around(Point { x, y }: Point) -> [Point; 8] {
    AROUND.map(|(dx, dy)| Point::new(x + dx, y + dy))
}

pub(super) fn step(cells: &Bitmap, rule: &Rule, board: Board) -> Result<Bitmap> {
    let mut next = Bitmap::empty(board.size)?;
    for y in 0..board.size.height {
        for x in 0..board.size.width {
            let around = around(Point::new(x as i64, y as i64)).into_iter().filter_map(|point| board.locate(point));
            let neighbours = around.filter(|point| cells.get(point.x as usize, point.y as usize)).count();
            if rule.next(cells.get(x, y), neighbours as u32) {
                next.set(x, y);
            }
        }
    }
    Ok(next)
}

/// For the plane, or a board with an endless axis. The rule has no birth on 0.
pub(super) fn step_unbounded(alive: &FxHashSet<Point>, rule: &Rule, board: Option<Board>) -> FxHashSet<Point> {
    let mut counts = FxHashMap::from_iter(alive.iter().map(|&cell| (cell, 0)));
    let neighbours = alive.iter().flat_map(|&cell| around(cell));
    for cell in neighbours.filter_map(|cell| board.map_or(Some(cell), |board| board.locate(cell))) {
        *counts.entry(cell).or_default() += 1;
    }
    counts.into_iter().filter(|(cell, count)| rule.next(alive.contains(cell), *count)).map(|(cell, _)| cell).collect()
}

pub(super) fn live_cells(pattern: &Pattern, corner: &Offset) -> Result<FxHashSet<Point>> {
    let mut alive = FxHashSet::default();
    pattern.try_for_each_word(corner, |at, word| {
        alive.extend(bits::ones(word).map(|bit| Point::new(at.x + bit as i64, at.y)));
        Ok(())
    })?;
    Ok(alive)
}

pub(super) struct Reference {
    pub(super) pattern: Pattern,
    pub(super) rule: Rule,
    pub(super) board: Option<Board>,
    pub(super) budget: Budget,
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn stride(&mut self, _: &Count) -> Result<Count> {
        let Self { pattern, rule, board, budget } = self;
        *pattern = if let Some(board) = board.filter(|board| board.is_finite()) {
            let cells = pattern.make_bitmap(board.size)?;
            if board.edges() == Some(Edges::Reflect) {
                reflect::bounce(cells, board.size, rule)?;
            }
            step(cells, rule, board)?.into()
        } else {
            budget.share().check(pattern.population().at_most(u64::MAX).saturating_mul(CELL_BYTES), NAME)?;
            let corner = if board.is_some() { Offset::default() } else { pattern.corner_for(NAME, *budget)? };
            Pattern::from_points(step_unbounded(&live_cells(pattern, &corner)?, rule, *board)).shifted(&corner)
        };
        Ok(1.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.pattern.clone())
    }

    fn census(&self) -> Census {
        Census::of(&self.pattern)
    }
}
