//! Strings of bits held in words, the lowest bit first.

use crate::base::geometry::{Point, Rect};

/// A word with its lowest `count` bits set: all of them from 64 up.
#[inline]
pub(crate) fn low_mask(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The 64 bits from position `start` on. Bits outside the string are zero.
#[inline]
pub(crate) fn window(words: &[u64], start: i64) -> u64 {
    let word = |index: i64| {
        u128::from(
            usize::try_from(index)
                .ok()
                .and_then(|index| words.get(index))
                .map_or(0, |w| *w),
        )
    };
    ((word(start >> 6) | word((start >> 6) + 1) << 64) >> (start & 63)) as u64
}

/// Sets the bits of `bits` from position `start` on. Those that fall outside the string are dropped.
#[inline]
pub(crate) fn set_window(words: &mut [u64], start: i64, bits: u64) {
    let spread = u128::from(bits) << (start & 63);
    for (index, part) in [
        (start >> 6, spread as u64),
        ((start >> 6) + 1, (spread >> 64) as u64),
    ] {
        if let Some(word) = usize::try_from(index)
            .ok()
            .and_then(|index| words.get_mut(index))
        {
            *word |= part;
        }
    }
}

/// The positions of a word's set bits, in order.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// The positions of the first and last set bit.
pub(crate) fn span(words: &[u64]) -> Option<[i64; 2]> {
    let first = words.iter().position(|&word| word != 0)?;
    let last = words.iter().rposition(|&word| word != 0)?;
    Some([
        first as i64 * 64 + i64::from(words[first].trailing_zeros()),
        last as i64 * 64 + i64::from(words[last].ilog2()),
    ])
}

/// The rectangle around the set bits of `rows`, one word each, whose top left is at `corner`.
pub(crate) fn rect(corner: Point, rows: &[u64]) -> Option<Rect> {
    let columns = span(&[rows.iter().fold(0, |all, row| all | row)])?;
    let ends = [
        rows.iter().position(|&row| row != 0)?,
        rows.iter().rposition(|&row| row != 0)?,
    ];
    Some(Rect::new(
        columns.map(|x| corner.x + x),
        ends.map(|y| corner.y + y as i64),
    ))
}
