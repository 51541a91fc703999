//! Working out, from the world's point mapping, which rectangles of cells make up a block's halo.
//!
//! A halo is stepped like the cells inside it. Beyond a mirror or a Klein bottle's twist that gives
//! the right cells if the rule is symmetric. Under any other rule, a pass there is one generation.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::block::{Block, BlockLayout, HALO, Partition, STREAM_GENERATIONS};

/// The threads in a workgroup of the shaders that fill a halo.
const THREADS: usize = 256;

/// A rectangle to copy, as `shader/halo.wgsl` describes it. Each pair is x and y.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rectangle {
    to: [i32; 2],
    size: [i32; 2],
    origin: [i32; 2],
    step: [i32; 2],
}

/// Consecutive places on one axis whose cells are consecutive in one source block.
#[derive(Clone, Copy)]
struct Run {
    /// The first place, counted from the start of the halo.
    start: usize,
    length: usize,
    /// The coordinate on the board of the first place's cell.
    source: usize,
    /// 1, or -1 if the source is read backwards.
    step: isize,
    /// Whether these rows have left and right swapped.
    is_reversed: bool,
    is_halo: bool,
}

/// Cuts one axis of a block and its halo into runs. `locate` gives the coordinate on the board that
/// a coordinate of the plane stands for and whether it is reversed, or nothing beyond a dead edge.
fn runs(
    own: &Range<usize>,
    block_side: usize,
    locate: impl Fn(i64) -> Option<(usize, bool)>,
) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for place in 0..own.len() + 2 * HALO {
        let Some((source, is_reversed)) = locate((own.start + place) as i64 - HALO as i64) else {
            continue;
        };
        let is_halo = !(HALO..HALO + own.len()).contains(&place);
        if let Some(run) = runs.last_mut() {
            let previous = run.source as isize + run.step * (run.length as isize - 1);
            let step = source as isize - previous;
            let follows_on = run.start + run.length == place
                && (step == run.step || (run.length == 1 && step == -1));
            let is_alike = run.is_reversed == is_reversed && run.is_halo == is_halo;
            if follows_on && is_alike && run.source / block_side == source / block_side {
                run.step = step;
                run.length += 1;
                continue;
            }
        }
        runs.push(Run {
            start: place,
            length: 1,
            source,
            step: 1,
            is_reversed,
            is_halo,
        });
    }
    runs
}

/// The rectangles that fill a block's halo, by the index of the block that they come from.
pub(super) fn rectangles(partition: Partition, block: &Block) -> BTreeMap<usize, Vec<Rectangle>> {
    let Partition { board, block_size } = partition;
    let row_runs = runs(&block.rows, block_size.height, |y| {
        board.row(y).map(|row| (row.y, row.reversed))
    });
    let [plain_runs, reversed_runs] = [false, true].map(|is_reversed| {
        let reverse = |x: usize| {
            if is_reversed {
                board.size.width - 1 - x
            } else {
                x
            }
        };
        runs(&block.columns, block_size.width, |x| {
            board.column(x).map(|x| (reverse(x), false))
        })
    });

    let mut by_source = BTreeMap::<usize, Vec<Rectangle>>::new();
    for rows in &row_runs {
        let column_runs = if rows.is_reversed {
            &reversed_runs
        } else {
            &plain_runs
        };
        for columns in column_runs
            .iter()
            .filter(|columns| columns.is_halo || rows.is_halo)
        {
            let origin = [
                columns.source % block_size.width,
                rows.source % block_size.height,
            ];
            by_source
                .entry(partition.index_of(columns.source, rows.source))
                .or_default()
                .push(Rectangle {
                    to: [columns.start as i32, rows.start as i32],
                    size: [columns.length as i32, rows.length as i32],
                    origin: origin.map(|coordinate| (HALO + coordinate) as i32),
                    step: [columns.step as i32, rows.step as i32],
                });
        }
    }
    by_source
}

/// The workgroups that fill one plane of a block's halo: a thread for each plain word, or for each
/// interleaved cell.
pub(super) fn workgroups(block: &Block, layout: BlockLayout) -> usize {
    let threads = match layout {
        BlockLayout::Plain => 3 * (block.rows.len() + 2 * HALO) + (block.words() - 1) * 2 * HALO,
        BlockLayout::Interleaved => {
            2 * STREAM_GENERATIONS
                * (block.rows.len() + block.columns.len() + 2 * STREAM_GENERATIONS)
        }
    };
    threads.div_ceil(THREADS)
}
