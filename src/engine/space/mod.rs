//! The two engines for three dimensions.
//!
//! A 3-torus or a flat box has all its cells stepped in every generation ([`bounded`]). Unbounded
//! space is stepped only where something has changed ([`unbounded`]).
//!
//! # Layout
//!
//! Both engines use the narrow layout. A word holds 62 cells of a row, which runs along x. Its
//! lowest and highest bit are copies of the cells beyond those, so a word contains the left and
//! right neighbours of all its own cells:
//!
//! ```text
//! bit    0     1    2         61   62    63
//!     +------+----+----+-   -+----+----+------+
//!     | copy |  0 |  1 | ... | 60 | 61 | copy |
//!     +------+----+----+-   -+----+----+------+
//! ```
//!
//! Consecutive vectors hold consecutive rows of a layer, along y. Each lane of a vector works on a
//! different part of space, so no cell has a neighbour in another lane.
//!
//! # Why it is fast
//!
//! The kernel reads three layers at once, and walks along y. It sums the 3x3x3 block around a cell
//! one axis at a time, so that neighbouring cells share most of the work:
//!
//! 1. Along z, it adds the words of the three layers.
//! 2. Along x, it adds that sum to itself shifted left and right.
//! 3. Along y, it adds the last three results of step 2.
//!
//! The 27 cells of a block then cost nine full adders, and each adder serves a whole vector.

mod bounded;
#[cfg(test)]
mod tests;
mod unbounded;

use super::cycles::Skipping;
use super::{Engine, Resources};
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::kernel::with_isa;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Edges, World};
use bounded::{BoundedSpace, Plan};
use unbounded::UnboundedSpace;

/// The number of cells in a word, not counting the two copies.
const CELLS_PER_WORD: usize = 62;

/// The memory that the engine takes for a bounded world of `depth` layers of this size.
pub(super) fn box_bytes(size: Size, depth: usize, resources: &Resources) -> Result<u64> {
    let lanes = resources.simd.backend()?.lanes();
    Ok(Plan::choose(size, depth, lanes, resources.threads).bytes())
}

/// Starts the engine that suits `world`.
pub(super) fn start(
    pattern: &Pattern,
    rule: &Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let backend = resources.simd.backend()?;
    let kernel = resources.kernel(rule, Layout::Narrow)?;
    let Some((board, depth)) = world.board.zip(world.depth) else {
        return Ok(Box::new(UnboundedSpace::new(pattern, kernel, resources)?));
    };
    let plan = Plan::choose(board.size, depth, backend.lanes(), resources.threads);
    let is_torus = board.edges() == Some(Edges::Torus);
    with_isa!(backend, |isa| {
        let engine = BoundedSpace::new(isa, plan, is_torus, pattern, kernel)?;
        Ok(Box::new(Skipping::new(engine, resources.budget)))
    })
}
