//! Counts and bounds the live cells in the interleaved layout, without converting them to a bitmap.

use super::plan::Plan;
use super::slab::Slab;
use crate::base::geometry::Rect;
use crate::kernel::MAX_LANES;
use crate::store::bits;

/// The population of the rows that a slab owns, and a bounding box for them.
pub(super) struct SlabSummary {
    pub(super) population: u64,
    /// It may take in a row that repeats the next slab's first. That row is on the board too, so
    /// the union over all slabs is exact.
    pub(super) bounds: Option<Rect>,
}

impl SlabSummary {
    #[inline(always)]
    pub(super) fn of(plan: &Plan, slab: &Slab) -> Self {
        let lanes = plan.lanes();
        let masks = cell_masks(plan);
        let rows_of_lanes: Vec<_> = (0..lanes)
            .map(|lane| plan.band_rows(slab.first_band() + lane / plan.pieces_per_band))
            .collect();

        let mut population = 0;
        let mut top = usize::MAX;
        let mut bottom = 0;
        let mut union_of_rows = vec![0; masks.len()];
        for y in 0..plan.band_height {
            let counts = count_row(slab.row_words(0, y), &masks, &mut union_of_rows, lanes);
            for (count, owned_rows) in counts.into_iter().zip(&rows_of_lanes) {
                if count == 0 {
                    continue;
                }
                // A repeated row is counted by the band that owns it.
                if y < owned_rows.len() {
                    population += count;
                }
                top = top.min(owned_rows.start + y);
                bottom = bottom.max(owned_rows.start + y);
            }
        }
        Self {
            population,
            bounds: bounding_box(plan, &union_of_rows, top, bottom),
        }
    }
}

/// For each word of a row without its pads, the bits that stand for cells of the board.
pub(super) fn cell_masks(plan: &Plan) -> Vec<u64> {
    let mask_of_word = |index: usize| {
        let vector = 1 + index / plan.lanes();
        let piece = index % plan.pieces_per_band;
        bits::low_mask(plan.columns_in(vector).saturating_sub(64 * piece))
    };
    (0..plan.span * plan.lanes()).map(mask_of_word).collect()
}

/// Returns the number of live cells in each lane of a row, and adds them to `union_of_rows`.
#[inline(always)]
fn count_row(
    row: &[u64],
    masks: &[u64],
    union_of_rows: &mut [u64],
    lanes: usize,
) -> [u64; MAX_LANES] {
    let mut counts = [0; MAX_LANES];
    let vectors = row.chunks_exact(lanes).zip(masks.chunks_exact(lanes));
    for ((words, masks), unions) in vectors.zip(union_of_rows.chunks_exact_mut(lanes)) {
        let cells = words.iter().zip(masks).map(|(word, mask)| word & mask);
        for ((cells, union), count) in cells.zip(unions).zip(&mut counts) {
            *union |= cells;
            *count += u64::from(cells.count_ones());
        }
    }
    counts
}

/// The box from row `top` to row `bottom` around the columns that are set in `row`, if any are.
fn bounding_box(plan: &Plan, row: &[u64], top: usize, bottom: usize) -> Option<Rect> {
    let box_of_word = |(index, &word): (usize, &u64)| {
        let end_bits = bits::span(&[word])?;
        let vector = (index / plan.lanes()) as i64;
        let piece = (index % plan.pieces_per_band) as i64;
        let columns = end_bits.map(|bit| (64 * piece + bit) * plan.span as i64 + vector);
        Some(Rect::new(columns, [top as i64, bottom as i64]))
    };
    let boxes = row.iter().enumerate().filter_map(box_of_word);
    boxes.reduce(Rect::union)
}
