//! Watching a run, and moving its cells to whichever engine suits them.
//!
//! The engines count their work, and no clock is read, so a run makes the same moves every time. No
//! engine is started before the first generation is asked for: converting a file needs none.

mod board;
mod plane;
#[cfg(test)]
mod tests;

pub(super) use board::OnBoard;
pub(super) use plane::OnPlane;
