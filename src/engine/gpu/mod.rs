//! The GPU engine: every cell of a bounded world, on any device that Vulkan, Metal or DirectX 12
//! can drive.
//!
//! # Layout
//!
//! The board is cut into *blocks* that each fit one storage buffer (`block`). A block is a plain
//! bitmap of 32-bit words, stored column by column so that neighbouring threads read neighbouring
//! addresses. Around it lies a *halo* of 32 cells: a copy of whatever the world or the next block
//! puts there (`halo`).
//!
//! # Blocking in time
//!
//! A *pass* fills the halos and then advances several generations in registers. Memory is read and
//! written once a pass, so the speed is set by the logic units. Rows are *interleaved* across
//! words, as in the dense engine, so that a word's left and right neighbours are the words beside
//! it and only the two ends need a shift. There are two kinds of pass:
//!
//! - **Tiles.** Each workgroup loads a tile, interleaves its rows, steps it up to 32 generations,
//!   and stores all but the outer 32 cells, which have gone wrong by then. A thread holds a few
//!   whole rows of the tile, and passes the first and last to its neighbours through workgroup
//!   memory. This suits any board, so every run starts with it.
//! - **Streaming.** The whole block is interleaved first. Threads stand side by side on a few words
//!   each and stream down the rows, with a pipeline of 8 generations. They pass their ends to each
//!   other by subgroup shuffles, or through workgroup memory on a device without those. Less work
//!   is repeated than with tiles, but it takes a large board to fill a device.
//!
//! The code is generated from the rule's circuit (`shader`), and is checked against the reference
//! engine before it is used (`program`). A long run times several shapes of both kinds (`design`)
//! and keeps the fastest (`tuner`).
//!
//! # Working with the processor
//!
//! Opening a device takes over a second. So an automatic run starts on the processor, measures
//! itself (`forecast`), opens the device on another thread if the job is long enough, and moves
//! over when the device is ready (`hybrid`). It keeps a recent copy of the cells in main memory,
//! from which the processor goes on if the device fails (`resident`).

mod block;
mod board;
mod design;
mod device;
mod forecast;
mod halo;
mod handle;
mod hybrid;
mod program;
mod resident;
mod setup;
mod shader;
mod summary;
#[cfg(test)]
mod tests;
mod timing;
mod transfer;
mod tuner;

pub use handle::Gpu;
pub(super) use hybrid::start;
pub(crate) use timing::time_designs;
