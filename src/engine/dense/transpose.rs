//! Moving cells between a bitmap's rows and the dealt-out rows of a slab.
//!
//! A lane's piece of a row is 64 runs of `span` cells, and run `j` becomes bit `j` of its words. That
//! is a transposition, done 64 words at a time and in all lanes at once.

use super::plan::Plan;
use super::slab::{Ring, Slab};
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::store::{Bitmap, bits};

/// For each stage of a transposition: the bit positions whose binary digit of that rank is 0.
const LOW_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

/// Fills slab number `slab` from the board's rows from `first_row` on, leaving its pads and halos alone.
#[inline(always)]
pub(super) fn deal<I: Isa>(
    isa: I,
    plan: &Plan,
    slab: usize,
    cells: &Bitmap,
    first_row: usize,
    ring: Ring<'_, I::Vector>,
) {
    let span = plan.span;
    let tops: Vec<usize> = (0..plan.down)
        .map(|band| plan.top(slab * plan.down + band) - first_row)
        .collect();
    let mut plain = vec![0; (span + 1) * I::LANES];
    let mut square = [isa.splat(0); 64];
    for y in 0..plan.height {
        for (band, top) in tops.iter().enumerate() {
            for (piece, words) in cells.row(top + y).chunks(span).enumerate() {
                let lane = (band * plan.across + piece) % I::LANES;
                for (vector, &word) in plain.chunks_exact_mut(I::LANES).zip(words) {
                    vector[lane] = word;
                }
            }
        }
        for (block, vectors) in ring.row(y as isize)[1..=span].chunks(64).enumerate() {
            for (run, vector) in square.iter_mut().enumerate() {
                let (index, shift) = (block + run * span / 64, (run * span % 64) as u32);
                let pair = &plain[index * I::LANES..][..2 * I::LANES];
                *vector = isa.load(pair).shift_down(shift)
                    | isa.load(&pair[I::LANES..]).shift_up(64 - shift);
            }
            transpose_to_fewer(isa, &mut square, vectors.len());
            for (vector, &dealt) in vectors.iter().zip(&square) {
                vector.set(dealt);
            }
        }
    }
}

/// Writes the rows for which a slab answers into `rows`, their part of a bitmap. The bits beyond
/// the board's width are left with junk.
#[inline(always)]
pub(super) fn gather<I: Isa>(isa: I, plan: &Plan, slab: &Slab, plane: usize, rows: &mut [u64]) {
    let (span, pitch) = (plan.span, plan.size.width.div_ceil(64));
    let bands: Vec<_> = (0..plan.down)
        .map(|band| plan.band_rows(slab.first_band() + band))
        .collect();
    let mut plain = vec![isa.splat(0); span + 1];
    let mut lanes = vec![[0; MAX_LANES]; span];
    let mut square = [isa.splat(0); 64];
    for y in 0..plan.height {
        plain.fill(isa.splat(0));
        for (block, vectors) in isa.vectors(slab.row_words(plane, y)).chunks(64).enumerate() {
            square[..vectors.len()].copy_from_slice(vectors);
            transpose_from_fewer(isa, &mut square, vectors.len());
            let mask = isa.splat(bits::low_mask(vectors.len()));
            for (run, &vector) in square.iter().enumerate() {
                let (index, shift) = (block + run * span / 64, (run * span % 64) as u32);
                plain[index] = plain[index] | (vector & mask).shift_up(shift);
                plain[index + 1] = plain[index + 1] | (vector & mask).shift_down(64 - shift);
            }
        }
        for (lanes, vector) in lanes.iter_mut().zip(&plain) {
            *lanes = vector.lanes();
        }
        for (band, own) in bands.iter().enumerate().filter(|(_, own)| y < own.len()) {
            let row = &mut rows[(own.start - bands[0].start + y) * pitch..][..pitch];
            for (piece, words) in row.chunks_mut(span).enumerate() {
                let lane = (band * plan.across + piece) % MAX_LANES;
                for (word, lanes) in words.iter_mut().zip(&lanes) {
                    *word = lanes[lane];
                }
            }
        }
    }
}

/// Transposes each lane's 64x64 bits, working out only the first `wanted` words.
#[inline(always)]
fn transpose_to_fewer<I: Isa>(isa: I, square: &mut [I::Vector; 64], wanted: usize) {
    for stage in (0..6).rev() {
        exchange(
            isa,
            &mut square[..wanted.next_multiple_of(2 << stage)],
            stage,
        );
    }
}

/// Transposes each lane's 64x64 bits, given only the first `given` words. The other bits come out as junk.
#[inline(always)]
fn transpose_from_fewer<I: Isa>(isa: I, square: &mut [I::Vector; 64], given: usize) {
    for stage in 0..6 {
        exchange(
            isa,
            &mut square[..given.next_multiple_of(2 << stage)],
            stage,
        );
    }
}

/// Swaps binary digit number `stage` of each bit's position with that of its word's index.
#[inline(always)]
fn exchange<I: Isa>(isa: I, vectors: &mut [I::Vector], stage: usize) {
    let (distance, low_half) = (1 << stage, isa.splat(LOW_HALVES[stage]));
    for pairs in vectors.chunks_exact_mut(2 * distance) {
        let (firsts, seconds) = pairs.split_at_mut(distance);
        for (a, b) in firsts.iter_mut().zip(seconds) {
            (*a, *b) = (
                low_half.select(*a, b.shift_up(distance as u32)),
                low_half.select(a.shift_down(distance as u32), *b),
            );
        }
    }
}
