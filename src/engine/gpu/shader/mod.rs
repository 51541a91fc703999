//! The WGSL of every shader: those that step, which are generated from the rule, and the fixed
//! ones.

mod code;
mod gates;
mod interleave;
mod spelling;
mod stream;
mod tile;

pub(super) use interleave::transpose_source;
pub(super) use stream::{StreamShape, stream_source};
pub(super) use tile::{TileShape, tile_source};

/// A shader's files, after the declarations that all shaders share.
macro_rules! source {
    ($($file:literal),+) => {
        concat!(include_str!("block.wgsl"), $(include_str!($file)),+)
    };
}

/// The shaders that fill a halo from its own block and from another, for each layout.
pub(super) const PLAIN_HALO: [&str; 2] = [
    source!("halo.wgsl", "halo_plain.wgsl", "halo_from_same.wgsl"),
    source!("halo.wgsl", "halo_plain.wgsl", "halo_from_other.wgsl"),
];
pub(super) const INTERLEAVED_HALO: [&str; 2] = [
    source!("halo.wgsl", "halo_interleaved.wgsl", "halo_from_same.wgsl"),
    source!("halo.wgsl", "halo_interleaved.wgsl", "halo_from_other.wgsl"),
];

pub(super) const TRANSFER: &str = source!("transfer.wgsl");
pub(super) const SUMMARY: &str = source!("summary.wgsl");
const STREAM_TEMPLATE: &str = source!("stream.wgsl");
const TILE_TEMPLATE: &str = source!("tile.wgsl");
const TRANSPOSE_TEMPLATE: &str = source!("transpose.wgsl");
