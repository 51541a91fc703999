//! The bottom of the tree: four leaves as plain cells.

use std::cell::Cell;

use crate::kernel::{Isa, MOST_LANES, NarrowRows, Stepper, Vector};
use crate::store::quadtree::{LEAF_SIDE, Leaf};

const SIDE: usize = 2 * LEAF_SIDE;

/// The cells that lie outside the central leaf on each side.
const BORDER: usize = LEAF_SIDE / 2;

/// The central leaf after at most `BORDER` generations.
///
/// Each lane holds a band of consecutive rows, one in each vector. A row's neighbours are then the
/// vectors beside it, and only those of a band's first and last row come from another lane.
#[inline(always)]
pub(super) fn advanced<I: Isa>(
    isa: I,
    stepper: &impl Stepper<I>,
    [nw, ne, sw, se]: [&Leaf; 4],
    generations: u32,
) -> Leaf {
    let (band, zero) = (SIDE / I::LANES, isa.splat(0));
    let mut plain = [0; SIDE];
    for y in 0..LEAF_SIDE {
        plain[y] = u64::from(nw[y]) | u64::from(ne[y]) << LEAF_SIDE;
        plain[y + LEAF_SIDE] = u64::from(sw[y]) | u64::from(se[y]) << LEAF_SIDE;
    }
    let mut vectors = [zero; SIDE / 2 + 2];
    let rows = Cell::from_mut(&mut vectors[..band + 2]).as_slice_of_cells();
    for start in (0..band).step_by(I::LANES) {
        let mut square = [zero; MOST_LANES];
        for lane in 0..I::LANES {
            square[lane] = isa.load(&plain[lane * band + start..]);
        }
        let square = isa.transposed(square);
        for y in 0..I::LANES {
            rows[1 + start + y].set(square[y]);
        }
    }

    let turned = |by: usize| std::array::from_fn::<_, MOST_LANES, _>(|lane| ((lane + by) % I::LANES) as u64);
    let (from_above, from_below) = (isa.permutation(&turned(I::LANES - 1)), isa.permutation(&turned(1)));
    for _ in 0..generations {
        rows[0].set(rows[band].get().permute(from_above));
        rows[band + 1].set(rows[1].get().permute(from_below));
        stepper.step(NarrowRows(rows));
    }

    for start in (0..band).step_by(I::LANES) {
        let mut square = [zero; MOST_LANES];
        for y in 0..I::LANES {
            square[y] = rows[1 + start + y].get();
        }
        let square = isa.transposed(square);
        for lane in 0..I::LANES {
            plain[lane * band + start..][..I::LANES].copy_from_slice(&square[lane].lanes()[..I::LANES]);
        }
    }
    let mut centre = Leaf::default();
    for y in 0..LEAF_SIDE {
        centre[y] = (plain[BORDER + y] >> BORDER) as u32;
    }
    centre
}

/// The central leaf as it is.
pub(super) fn centre([nw, ne, sw, se]: [&Leaf; 4]) -> Leaf {
    let mut centre = Leaf::default();
    for y in 0..BORDER {
        centre[y] = nw[BORDER + y] >> BORDER | ne[BORDER + y] << BORDER;
        centre[BORDER + y] = sw[y] >> BORDER | se[y] << BORDER;
    }
    centre
}
