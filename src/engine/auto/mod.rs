//! Watches a run, and moves its cells to whichever of the processor's engines suits them.
//!
//! The engines count their work and no clock is read, so a run makes the same moves every time.
//! The unit of work is a *visit*, in which the sparse engine advances one tile by a few
//! generations. The *pace* of an engine is the number of visits that one generation costs on it.
//!
//! No engine is started until the first generation is asked for, because converting a file needs
//! none.
//!
//! The constants here are estimates, unless their comments say otherwise. The `auto` group in
//! docs/performance.md measures how well they do together on the plane.

mod board;
mod enclosure;
mod ledger;
mod plane;
#[cfg(test)]
mod tests;

use super::sparse::CELL_UPDATES_PER_VISIT;
pub(super) use board::AutoBoard;
pub(super) use plane::AutoPlane;

/// The dense engine updates this many cells in the time of one visit to a tile. That is, it is
/// taken to be twice as fast for each cell.
const DENSE_UPDATES_PER_VISIT: f64 = 2.0 * CELL_UPDATES_PER_VISIT;
