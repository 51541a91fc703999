//! Life in three dimensions.
//!
//! A word holds 62 cells of a row, between a copy of the cell at each end. The kernel walks along y, with
//! three layers as the rows of its strip. It adds those first, then the shifted sums, then three columns, so
//! that the 27 cells of a block cost nine full adders. A bounded world is stepped whole (`whole`), and unbounded
//! space only where something has changed (`bricks`).

mod bricks;
#[cfg(test)]
mod tests;
mod whole;

use super::cycles::Skipping;
use super::{Engine, Resources};
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::kernel::with_isa;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Edges, World};
use whole::{Cut, Whole};

/// The cells in a word, from its second bit on.
const WORD_CELLS: usize = 62;
const OWN_BITS: u64 = !0 >> 2 << 1;

/// The memory that the engine takes for a bounded world.
pub(super) fn box_bytes(size: Size, depth: usize, resources: &Resources) -> Result<u64> {
    Ok(Cut::choose(
        size,
        depth,
        resources.simd.backend()?.lanes(),
        resources.threads,
    )
    .bytes())
}

pub(super) fn start(
    pattern: &Pattern,
    rule: &Rule,
    world: &World,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let backend = resources.simd.backend()?;
    let kernel = resources.kernel(rule, Layout::Narrow)?;
    let Some((board, depth)) = world.board.zip(world.depth) else {
        return Ok(Box::new(bricks::Bricks::new(pattern, kernel, resources)?));
    };
    let (cut, wraps) = (
        Cut::choose(board.size, depth, backend.lanes(), resources.threads),
        board.edges() == Some(Edges::Torus),
    );
    with_isa!(backend, |isa| Ok(Box::new(Skipping::new(
        Whole::new(isa, cut, wraps, pattern, kernel)?,
        resources.budget
    ))))
}
