//! Plain words, lent to several threads at once.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, AtomicU64};

pub(crate) fn words(words: &mut [u32]) -> &[AtomicU32] {
    // SAFETY: the types have the same size and values, `whole` checks the alignment, and the borrow is exclusive.
    whole(unsafe { words.align_to_mut() })
}

pub(crate) fn longs(longs: &mut [u64]) -> &[AtomicU64] {
    // SAFETY: as in `words`.
    whole(unsafe { longs.align_to_mut() })
}

fn whole<'a, T, Atomic>(
    (before, atomics, after): (&mut [T], &'a mut [Atomic], &mut [T]),
) -> &'a [Atomic] {
    assert!(
        before.is_empty() && after.is_empty(),
        "arrays start on a cache line"
    );
    atomics
}
