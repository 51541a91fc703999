//! The dense engine, which steps every cell of a bounded world, a vector at a time.
//!
//! It is fast for three reasons. Its inner loop has no shifts and no tests for edges, only logic
//! gates. Boards of any width fill the vectors. And a row goes through many generations each time
//! that it is fetched from memory.
//!
//! # The interleaved layout
//!
//! In a plain bitmap, a cell's left and right neighbours are other bits of the same word, so every
//! word has to be shifted twice. Here the cells of a row go to its `span` words in turn, as cards
//! are interleaved to players: bit `j` of word `k` is cell `j * span + k`. The neighbours of all
//! the cells of a word are then the same bits of the words before and after it.
//!
//! One extra word at each end of the row, called a *pad*, makes that true for the first and last
//! word too. This is the row `abcdefghijkl` with a span of 3, in words of 4 bits instead of 64:
//!
//! ```text
//!         bit  0 1 2 3
//! left pad     ? c f i    the last word, shifted up by one bit
//! word 0       a d g j
//! word 1       b e h k
//! word 2       c f i l
//! right pad    d g j ?    the first word, shifted down by one bit
//! ```
//!
//! # Lanes, bands and slabs
//!
//! Each 64-bit lane of a vector works on its own part of the board. The board is cut into *bands*
//! of rows, and each band from left to right into *pieces*, one for each lane. The bands that share
//! vectors form a *slab*, which is one thread's work. With four lanes and two threads, for example:
//!
//! ```text
//!            piece 0   piece 1
//!          +---------+---------+
//! band 0   | lane 0  | lane 1  |
//!          +---------+---------+   slab 0
//! band 1   | lane 2  | lane 3  |
//!          +=========+=========+
//! band 2   | lane 0  | lane 1  |
//!          +---------+---------+   slab 1
//! band 3   | lane 2  | lane 3  |
//!          +---------+---------+
//! ```
//!
//! A narrow board has one piece in each band, so that its width is only rounded up to a multiple of
//! 64. A wide board has several, so that its rows stay short enough for the cache. [`plan`]
//! describes such a division, and [`planner`] chooses one.
//!
//! # Edges
//!
//! The kernel never sees an edge, because every part is surrounded by copies of its neighbours.
//! After a row is stepped, a few masked moves fill in the cell beyond the left and right end of
//! each piece, which is `?` in the first diagram ([`row_ends`]). Above and below each band lies a
//! *halo*, a copy of the rows that the world puts there ([`halo`]). Both are derived from the
//! world's point mapping, so the engine has no code for any particular world.
//!
//! # Several generations at a time
//!
//! With halos that are `n` rows deep, a slab can advance `n` generations without hearing from the
//! others: each generation spoils one more row from the outside. That much work is a *pass*. During
//! a pass, a few rows at a time go through all its generations while they are in the first-level
//! cache ([`pass`]). Memory is therefore read once in a pass, and the threads wait for each other
//! once in a pass. Rows are stepped in place, so one copy of the board is enough ([`slab`]).
//!
//! # Narrow boards
//!
//! A row takes at least one word and two pads, so a tall and narrow board is stepped with its rows
//! and columns swapped ([`sideways`]).

mod activity;
mod board;
#[cfg(any(test, feature = "mpi"))]
pub(crate) mod distributed;
mod halo;
mod ops;
mod pass;
mod plan;
mod planner;
mod routes;
mod row_ends;
mod sideways;
mod slab;
mod summary;
#[cfg(test)]
mod tests;
mod transpose;

use std::sync::Arc;

use super::{BoardEngine, CellAccess, Resources, allows_deep_halo};
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges};
pub(super) use activity::ActivitySample;
use board::Dense;
use plan::Plan;
use planner::Planner;
use sideways::Sideways;

/// A board is stepped sideways if that promises to be this many times faster. The margin pays for
/// swapping rows and columns whenever the cells are copied.
const MIN_SPEEDUP_SIDEWAYS: f64 = 2.0;

/// The engine as its owner sees it, whichever way round it holds the board.
pub(super) trait WholeBoard: BoardEngine + CellAccess {
    /// A sample of the cells, to be compared with a later one.
    fn sample_activity(&self) -> ActivitySample;
}

/// The memory that the engine takes for each plane of a board of this size.
pub(super) fn bytes(size: Size, resources: &Resources) -> Result<u64> {
    let planner = Planner {
        size,
        planes: 1,
        lanes: resources.simd.backend()?.lanes(),
        allows_deep_halos: true,
    };
    Ok(planner.for_threads(resources.threads).bytes())
}

/// The number of threads that the engine uses for a board of this size.
pub(super) fn threads(size: Size, resources: &Resources) -> usize {
    planner::useful_threads(size, resources.threads)
}

/// Starts the engine on `cells`, which holds one bitmap for each of the rule's planes.
pub(super) fn start(
    cells: &[Arc<Bitmap>],
    rule: &Rule,
    edges: Edges,
    resources: &Resources,
) -> Result<Box<dyn WholeBoard>> {
    let size = cells[0].size();
    let lanes = resources.simd.backend()?.lanes();
    let allows_deep_halos = allows_deep_halo(Board::new(edges, size), rule);
    let plan_for = |size: Size| -> Plan {
        let planner = Planner {
            size,
            planes: cells.len(),
            lanes,
            allows_deep_halos,
        };
        planner.for_threads(resources.threads)
    };

    let plan = plan_for(size);
    if size.width < size.height
        && let Some(sideways_edges) = sideways::transposed_edges(edges)
    {
        let sideways_plan = plan_for(Size::new(size.height, size.width));
        let speedup = planner::generation_cost(&plan) / planner::generation_cost(&sideways_plan);
        if speedup >= MIN_SPEEDUP_SIDEWAYS
            && let Some(rule) = rule.transposed()
        {
            let kernel = resources.kernel(&rule, Layout::Interleaved)?;
            let engine = Sideways::new(sideways_plan, sideways_edges, cells, kernel)?;
            return Ok(Box::new(engine));
        }
    }
    let kernel = resources.kernel(rule, Layout::Interleaved)?;
    Ok(Box::new(Dense::new(plan, edges, cells, kernel)?))
}
