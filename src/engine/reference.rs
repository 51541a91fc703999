//! The reference engine: the definition of a generation, one cell at a time.
//!
//! It is slow and plainly right, and every fast path is tested against it.

use super::{Census, Engine, EngineKind, reflect};
use crate::count::Count;
use crate::error::Result;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges};

const AROUND: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) fn step(cells: &Bitmap, rule: &Rule, edges: Edges) -> Result<Bitmap> {
    let board = Board { edges, size: cells.size() };
    let mut next = Bitmap::empty(board.size)?;
    for y in 0..board.size.height {
        for x in 0..board.size.width {
            let around = AROUND.iter().filter_map(|(dx, dy)| board.locate(Point::new(x as i64 + dx, y as i64 + dy)));
            let neighbours = around.filter(|&(x, y)| cells.get(x, y)).count();
            if rule.next(cells.get(x, y), neighbours as u32) {
                next.set(x, y);
            }
        }
    }
    Ok(next)
}

pub(super) struct Reference {
    cells: Bitmap,
    rule: Rule,
    edges: Edges,
}

impl Reference {
    pub(super) fn new(cells: Bitmap, rule: Rule, edges: Edges) -> Self {
        Self { cells, rule, edges }
    }
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn stride(&mut self, _: &Count) -> Result<Count> {
        if self.edges == Edges::Reflect {
            reflect::bounce(&mut self.cells, &self.rule)?;
        }
        self.cells = step(&self.cells, &self.rule, self.edges)?;
        Ok(1.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.cells.try_clone()?.into())
    }

    fn census(&self) -> Census {
        Census::of(&self.cells)
    }
}
