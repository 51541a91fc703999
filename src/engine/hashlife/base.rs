//! The bottom of the tree: four leaves as plain cells.

use std::cell::Cell;

use crate::base::states::live_plane;
use crate::kernel::{Isa, MAX_LANES, Stepper, Strip, Vector};
use crate::store::quadtree::{LEAF_SIDE, Leaf};

const SIDE: usize = 2 * LEAF_SIDE;

/// The cells that lie outside the central leaf on each side.
const BORDER: usize = LEAF_SIDE / 2;

pub(super) const MAX_ROWS: usize = SIDE / 2 + 2;

/// One plane of the square. Each lane holds a band of consecutive rows, one in each vector from the second
/// on. A row's neighbours are then the vectors beside it, and only those of a band's first and last row
/// come from another lane.
type Rows<V> = [V; MAX_ROWS];

#[inline(always)]
pub(super) fn into_lanes<I: Isa>(isa: I, [nw, ne, sw, se]: [&Leaf; 4], rows: &mut Rows<I::Vector>) {
    let (band, mut plain) = (SIDE / I::LANES, [0; SIDE]);
    for y in 0..LEAF_SIDE {
        plain[y] = u64::from(nw[y]) | u64::from(ne[y]) << LEAF_SIDE;
        plain[y + LEAF_SIDE] = u64::from(sw[y]) | u64::from(se[y]) << LEAF_SIDE;
    }
    for start in (0..band).step_by(I::LANES) {
        let mut square = [isa.splat(0); MAX_LANES];
        for lane in 0..I::LANES {
            square[lane] = isa.load(&plain[lane * band + start..]);
        }
        rows[1 + start..][..I::LANES].copy_from_slice(&isa.transposed(square)[..I::LANES]);
    }
}

/// The central leaf stays right for `BORDER` generations.
#[inline(always)]
pub(super) fn advance<I: Isa>(
    isa: I,
    stepper: &impl Stepper<I>,
    planes: &mut [Rows<I::Vector>],
    generations: u32,
) {
    let (band, vectors) = (
        SIDE / I::LANES,
        Cell::from_mut(planes.as_flattened_mut()).as_slice_of_cells(),
    );
    let live = &vectors[live_plane(stepper.planes()) * MAX_ROWS..];
    let turned =
        |by: usize| std::array::from_fn::<_, MAX_LANES, _>(|lane| ((lane + by) % I::LANES) as u64);
    let (from_above, from_below) = (
        isa.permutation(&turned(I::LANES - 1)),
        isa.permutation(&turned(1)),
    );
    for _ in 0..generations {
        live[0].set(live[band].get().permute(from_above));
        live[band + 1].set(live[1].get().permute(from_below));
        stepper.step(Strip {
            vectors,
            rows: &[0],
            length: band + 2,
            plane_size: MAX_ROWS,
        });
    }
}

#[inline(always)]
pub(super) fn central_leaf<I: Isa>(isa: I, rows: &Rows<I::Vector>) -> Leaf {
    let (band, mut plain) = (SIDE / I::LANES, [0; SIDE]);
    for start in (0..band).step_by(I::LANES) {
        let mut square = [isa.splat(0); MAX_LANES];
        square[..I::LANES].copy_from_slice(&rows[1 + start..][..I::LANES]);
        let square = isa.transposed(square);
        for lane in 0..I::LANES {
            plain[lane * band + start..][..I::LANES]
                .copy_from_slice(&square[lane].lanes()[..I::LANES]);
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
