//! The ways to step a board on a device, and which of them suit a device and a rule.

use std::fmt;

use super::block::{BlockLayout, STREAM_GENERATIONS};
use super::device::Device;
use super::shader::{StreamShape, TileShape};
use crate::circuit::{Basis, Circuit, Layout, compile, conway};
use crate::rule::Rule;

/// The effort of the search for gates: about 30 ms before a run starts, and half a second once it
/// has proved long.
const FIRST_EFFORT: u64 = 1 << 13;
const TUNING_EFFORT: u64 = 1 << 17;

const fn tile(words: usize, rows: usize, threads: usize, edge_sets: usize) -> TileShape {
    TileShape {
        words,
        rows,
        threads,
        edge_sets,
    }
}

/// The tile shapes, in order of preference. The last needs only what every device has.
const TILES: [TileShape; 6] = [
    tile(16, 4, 128, 2),
    tile(16, 4, 256, 1),
    tile(8, 4, 256, 2),
    tile(8, 4, 128, 2),
    tile(8, 2, 256, 2),
    tile(8, 1, 256, 1),
];

/// The words for each thread and the rows of a band, for streaming. Short bands repeat more work at
/// their ends, and give a device more teams to keep it full.
const STREAMS: [(usize, usize); 4] = [(4, 256), (8, 256), (4, 64), (8, 64)];

/// A thread has at most 255 registers on common devices. These limits on the words that it carries,
/// in all planes together, leave room for its sums. A tile needs more room, because the rows around
/// its own come on top.
const MAX_TILE_WORDS: usize = 100;
const MAX_STREAM_WORDS: usize = 128;

/// A streaming shader repeats the circuit up to 192 times. A larger circuit would overflow the
/// instruction cache.
const MAX_STREAM_GATES: usize = 32;

/// How the threads share a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Tile(TileShape),
    Stream(StreamShape),
}

impl Shape {
    pub(super) fn layout(self) -> BlockLayout {
        match self {
            Self::Tile(_) => BlockLayout::Plain,
            Self::Stream(_) => BlockLayout::Interleaved,
        }
    }
}

/// The tile shapes that suit a device and a rule, in order of preference.
pub(super) fn tile_shapes(device: &Device, rule: &Rule) -> impl Iterator<Item = Shape> {
    let limits = device.raw.limits();
    let fits = move |shape: &TileShape| {
        shape.words * shape.rows * rule.planes() <= MAX_TILE_WORDS
            && shape.workgroup_bytes() <= limits.max_compute_workgroup_storage_size as usize
            && shape.threads <= limits.max_compute_invocations_per_workgroup as usize
    };
    TILES.into_iter().filter(fits).map(Shape::Tile)
}

/// The streaming shapes that suit a rule, on a device with these least and greatest sizes of a
/// subgroup.
fn stream_shapes(subgroup_sizes: Option<[usize; 2]>, rule: &Rule) -> impl Iterator<Item = Shape> {
    let shape = move |(words, rows)| {
        let shape = StreamShape {
            words,
            rows,
            subgroup_size: None,
        };
        // Subgroups are worth using only if their margins leave at least half of their threads.
        let usable_sizes = subgroup_sizes.filter(|[least, _]| *least >= 4 * shape.margin());
        StreamShape {
            subgroup_size: usable_sizes.map(|[_, greatest]| greatest),
            ..shape
        }
    };
    // Each stage carries one row of every plane and one more of the live plane.
    let fits = |shape: &StreamShape| {
        STREAM_GENERATIONS * shape.words * (rule.planes() + 1) <= MAX_STREAM_WORDS
    };
    STREAMS
        .into_iter()
        .map(shape)
        .filter(fits)
        .map(Shape::Stream)
}

/// The choices that change a shader's speed and never its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Design {
    pub(super) shape: Shape,
    pub(super) basis: Basis,
    pub(super) effort: u64,
}

impl Design {
    /// The design that a run starts with. It steps tiles, which suit every board and any number of
    /// generations.
    pub(super) fn first(device: &Device, rule: &Rule) -> Self {
        Self {
            shape: tile_shapes(device, rule)
                .next()
                .unwrap_or(Shape::Tile(TILES[TILES.len() - 1])),
            basis: if device.has_ternary_logic {
                Basis::ThreeInputs
            } else {
                Basis::TwoInputs
            },
            effort: FIRST_EFFORT,
        }
    }

    /// The designs that a long run tries as well: every shape, and the first shape with the other
    /// kind of gates.
    pub(super) fn alternatives(device: &Device, rule: &Rule, may_stream: bool) -> Vec<Self> {
        let first = Self::first(device, rule);
        let mut shapes = Vec::new();
        if may_stream && first.circuits(rule)[0].cost() <= MAX_STREAM_GATES {
            shapes.extend(stream_shapes(device.subgroup_sizes, rule));
        }
        shapes.extend(tile_shapes(device, rule));

        // Conway's circuits are fixed, so more effort would give the first design again.
        let effort = if *rule == Rule::default() {
            first.effort
        } else {
            TUNING_EFFORT
        };
        let mut designs: Vec<_> = shapes
            .into_iter()
            .map(|shape| Self {
                shape,
                effort,
                ..first
            })
            .collect();
        let other_basis = if first.basis == Basis::TwoInputs {
            Basis::ThreeInputs
        } else {
            Basis::TwoInputs
        };
        designs.push(Self {
            basis: other_basis,
            effort,
            ..first
        });
        designs.retain(|design| *design != first);
        designs
    }

    pub(super) fn circuits(&self, rule: &Rule) -> Vec<Circuit> {
        if *rule == Rule::default() {
            conway::pair(self.basis).to_vec()
        } else {
            vec![compile(rule, Layout::Interleaved, self.basis, self.effort)]
        }
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::Tile(TileShape {
                words,
                rows,
                threads,
                ..
            }) => write!(f, "tile {words}x{rows}x{threads}")?,
            Shape::Stream(shape) => {
                write!(f, "stream {}x{}x{}", shape.words, shape.rows, shape.lanes())?
            }
        }
        if self.basis == Basis::TwoInputs {
            write!(f, " binary")
        } else {
            Ok(())
        }
    }
}
