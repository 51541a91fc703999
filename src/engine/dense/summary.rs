//! Counts and bounds the live cells in the interleaved layout, without converting them to a bitmap.

use super::plan::Plan;
use super::slab::Slab;
use crate::base::geometry::Rect;
use crate::kernel::{Isa, Vector};
use crate::store::bits;

/// The population of the rows that a slab owns, and their bounding box.
pub(super) struct SlabSummary {
    pub(super) population: u64,
    pub(super) bounds: Option<Rect>,
}

impl SlabSummary {
    #[inline(always)]
    pub(super) fn of<I: Isa>(isa: I, plan: &Plan, slab: &Slab) -> Self {
        let rows_of_lanes: Vec<_> = (0..I::LANES)
            .map(|lane| plan.band_rows(slab.first_band() + lane / plan.pieces_per_band))
            .collect();
        let mut masks = cell_masks(plan);
        let mut union_of_rows = vec![isa.splat(0); plan.span];
        let mut population = 0;
        let mut top = usize::MAX;
        let mut bottom = 0;
        for y in 0..plan.band_height {
            let row = slab.row_words(0, y);
            // The last row of a band may repeat the first of the next, which owns it.
            if y == plan.band_height - 1 {
                for (mask, owned_rows) in masks.iter_mut().zip(rows_of_lanes.iter().cycle()) {
                    *mask = if y < owned_rows.len() { *mask } else { 0 };
                }
            }
            for (word, mask) in row.iter().zip(&masks) {
                population += u64::from((word & mask).count_ones());
            }

            let mut union_of_vectors = isa.splat(0);
            let vectors = isa.vectors(row).iter().zip(masks.chunks_exact(I::LANES));
            for ((&vector, mask), union) in vectors.zip(&mut union_of_rows) {
                let cells = vector & isa.load(mask);
                *union = *union | cells;
                union_of_vectors = union_of_vectors | cells;
            }
            for (cells, owned_rows) in union_of_vectors.lanes().into_iter().zip(&rows_of_lanes) {
                if cells != 0 {
                    top = top.min(owned_rows.start + y);
                    bottom = bottom.max(owned_rows.start + y);
                }
            }
        }

        let mut columns = Vec::new();
        for vector in union_of_rows {
            columns.extend_from_slice(&vector.lanes()[..I::LANES]);
        }
        Self {
            population,
            bounds: bounding_box(plan, &columns, top, bottom),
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
