//! Counting and bounding the live cells where they lie, without a bitmap.

use super::plan::Plan;
use super::slab::Slab;
use crate::base::geometry::Rect;
use crate::kernel::MAX_LANES;
use crate::store::bits;

/// For each word of a row, the bits that stand for cells of the board.
pub(super) fn on_board(plan: &Plan) -> Vec<u64> {
    let columns = |index: usize| {
        plan.columns_in(1 + index / plan.lanes())
            .saturating_sub(index % plan.across * 64)
    };
    (0..plan.span * plan.lanes())
        .map(|index| bits::low_mask(columns(index)))
        .collect()
}

/// The population and rect of the rows for which a slab answers.
#[inline(always)]
pub(super) fn of_slab(plan: &Plan, slab: &Slab) -> (u64, Option<Rect>) {
    let lanes = plan.lanes();
    let first_column = |index: usize| index % plan.across * 64;
    let on_board = on_board(plan);
    let bands: Vec<_> = (0..lanes)
        .map(|lane| plan.band_rows(slab.first_band() + lane / plan.across))
        .collect();

    let (mut population, mut rows) = (0, None::<[usize; 2]>);
    let mut ever_alive = vec![0; on_board.len()];
    for y in 0..plan.height {
        let mut counts = [0; MAX_LANES];
        let vectors = slab
            .row_words(0, y)
            .chunks_exact(lanes)
            .zip(on_board.chunks_exact(lanes));
        for ((words, masks), seen) in vectors.zip(ever_alive.chunks_exact_mut(lanes)) {
            for (((word, mask), seen), count) in words.iter().zip(masks).zip(seen).zip(&mut counts)
            {
                *seen |= word & mask;
                *count += u64::from((word & mask).count_ones());
            }
        }
        for (count, own) in counts.into_iter().zip(&bands) {
            if count > 0 {
                // A repeated row counts for the rect, which it cannot spoil, but not for the population.
                population += if y < own.len() { count } else { 0 };
                let y = own.start + y;
                rows = Some(rows.map_or([y, y], |[top, bottom]| [top.min(y), bottom.max(y)]));
            }
        }
    }

    let columns = ever_alive.iter().enumerate().filter_map(|(index, &word)| {
        let column = |bit: i64| {
            (first_column(index) as i64 + bit) * plan.span as i64 + (index / lanes) as i64
        };
        Some(Rect::new(
            bits::span(&[word])?.map(column),
            rows?.map(|y| y as i64),
        ))
    });
    (population, columns.reduce(Rect::union))
}
