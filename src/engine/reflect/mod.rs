//! The `reflect` world, in which spaceships bounce off the edges.
//!
//! A *cluster* is a group of live cells that are linked by short distances. Before each generation,
//! every cluster that would give birth to a cell beyond an edge is flipped within its bounding box,
//! so that it faces away from that edge. The generation itself is that of a flat world.
//!
//! The outermost rows and columns tell which cells are about to leave (`escaping`). Their clusters
//! are found and flipped in *blocks* of 8x8 cells (`clusters`). Usually they are small, so only
//! their blocks are read from the running engine, and only the changes are written back. A cluster
//! in a dense soup can span the board, and then all the cells are copied out at once (`blocks`).
//! On a board that is too large for such a copy, the search works on the rows themselves (`rows`).

mod blocks;
mod clusters;
mod escaping;
mod rows;

use super::auto::AutoBoard;
use super::{CellAccess, Engine, EngineKind, Resources, Summary, Traced};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Bitmap, Canvas, bits};
use crate::world::{Board, Edges};
use blocks::{AllBlocks, SomeBlocks};
use clusters::flip_clusters;
use escaping::{BirthsOutside, EscapingCells};

/// One block for this many cells of the board may be read from the running engine. Reading more
/// would take longer than copying the whole board. The value is an estimate.
const BOARD_CELLS_PER_BLOCK_READ: u64 = 64 * 32;

/// This many blocks may be read however small the board is. They take about as long as starting an
/// engine does.
const MIN_BLOCK_READS: usize = 64;

/// Runs a flat world, and stops it to bounce the cells whenever one may have reached an edge.
pub(super) struct Reflecting {
    flat: AutoBoard,
    size: Size,
    births: BirthsOutside,
    /// How many more generations can run before the edges have to be checked again.
    safe_generations: u64,
    /// The number of pieces that the latest bounce flipped, which foretells the size of the next.
    flipped_pieces: usize,
    /// How often the whole board has been copied for a bounce.
    #[cfg(test)]
    pub(super) whole_copies: usize,
}

impl Reflecting {
    pub(super) fn new(pattern: Pattern, rule: Rule, size: Size, resources: &Resources) -> Self {
        let board = Board::new(Edges::Flat, size);
        Self {
            births: BirthsOutside::of(&rule),
            flat: AutoBoard::new(pattern, rule, board, resources),
            size,
            safe_generations: 0,
            flipped_pieces: 0,
            #[cfg(test)]
            whole_copies: 0,
        }
    }

    /// Bounces the cells that are about to leave, and returns how many generations are then safe.
    fn check_edges(&mut self) -> Result<u64> {
        let size = self.size;
        let cells = self.flat.cells()?;
        let read = |area, visit: &mut dyn FnMut(Point)| cells.for_each_live_cell(area, visit);
        let Some(escaping) = EscapingCells::find(&read, size, &self.births) else {
            return Ok(self.distance_to_edge());
        };
        if !escaping.is_empty() && !self.try_bounce_in_place(&escaping)? {
            self.bounce_whole_board(&escaping)?;
        }
        Ok(1)
    }

    /// A pattern grows by at most one cell in each generation, so this many are safe.
    fn distance_to_edge(&self) -> u64 {
        let bounds = self.flat.summary().bounds;
        let Some(Rect { low, high }) = bounds.and_then(|bounds| bounds.to_rect()) else {
            return u64::MAX;
        };
        let last = self.size.rect().high;
        low.x.min(low.y).min(last.x - high.x).min(last.y - high.y) as u64
    }

    /// Flips the clusters in the running engine. If they are too large for that, it changes nothing
    /// and returns false.
    fn try_bounce_in_place(&mut self, escaping: &EscapingCells) -> Result<bool> {
        let max_reads = usize::try_from(self.size.cells() / BOARD_CELLS_PER_BLOCK_READ);
        let max_reads = max_reads.unwrap_or(usize::MAX).max(MIN_BLOCK_READS);
        if self.flipped_pieces > max_reads {
            return Ok(false);
        }
        let cells: &dyn CellAccess = self.flat.cells()?;
        let mut blocks = SomeBlocks::new(cells, self.size, max_reads);
        let flipped_pieces = flip_clusters(&mut blocks, escaping);
        let Some(changed_cells) = blocks.into_changed_cells() else {
            return Ok(false);
        };
        self.flat.toggle_cells(&changed_cells)?;
        self.flipped_pieces = flipped_pieces;
        Ok(true)
    }

    fn bounce_whole_board(&mut self, escaping: &EscapingCells) -> Result<()> {
        let budget = self.flat.budget();
        let bitmap = self.flat.pattern_mut()?.make_bitmap(self.size)?;
        self.flipped_pieces = flip_in_bitmap(bitmap, escaping, budget)?;
        #[cfg(test)]
        {
            self.whole_copies += 1;
        }
        Ok(())
    }
}

impl Engine for Reflecting {
    fn kind(&self) -> EngineKind {
        self.flat.kind()
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        if self.safe_generations == 0 {
            self.safe_generations = self.check_edges()?;
        }
        let limit = max_generations.at_most(self.safe_generations);
        let done = self.flat.advance_some(&limit.into())?;
        self.safe_generations -= done.at_most(self.safe_generations);
        Ok(done)
    }

    fn announce(&mut self, generations: &Count) {
        self.flat.announce(generations);
    }

    fn pattern(&self) -> Result<Pattern> {
        self.flat.pattern()
    }

    fn summary(&self) -> Summary {
        self.flat.summary()
    }

    fn population(&self) -> Count {
        self.flat.population()
    }
}

impl Traced for Reflecting {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        self.flat.trace(visit);
    }

    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        self.flat.sketch(visit);
    }

    fn trace_cost(&self) -> f64 {
        self.flat.trace_cost()
    }
}

/// Flips the clusters that are about to leave a board, which is the whole of `bitmap`.
pub(super) fn bounce(bitmap: &mut Bitmap, rule: &Rule, budget: Budget) -> Result<()> {
    let read = |area: Rect, visit: &mut dyn FnMut(Point)| {
        for y in area.low.y..=area.high.y {
            for x in (area.low.x..=area.high.x).step_by(64) {
                let start = Point::new(x, y);
                for bit in bits::ones(bitmap.unaligned_word(start) & bits::inside(area, start)) {
                    visit(Point::new(x + bit as i64, y));
                }
            }
        }
    };
    if let Some(escaping) = EscapingCells::find(&read, bitmap.size(), &BirthsOutside::of(rule)) {
        flip_in_bitmap(bitmap, &escaping, budget)?;
    }
    Ok(())
}

/// As [`flip_clusters`].
fn flip_in_bitmap(bitmap: &mut Bitmap, escaping: &EscapingCells, budget: Budget) -> Result<usize> {
    let Some(mut blocks) = AllBlocks::copy_of(bitmap, budget)? else {
        return rows::flip_clusters(bitmap, escaping);
    };
    let flipped_pieces = flip_clusters(&mut blocks, escaping);
    blocks.copy_to(bitmap);
    Ok(flipped_pieces)
}
