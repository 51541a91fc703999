//! Views of plain integers as atomic ones, so that several threads can share them for a while.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, AtomicU64};

/// Views 32-bit integers as atomic ones.
pub(crate) fn as_atomic_u32s(integers: &mut [u32]) -> &[AtomicU32] {
    // SAFETY: The two types have the same size and the same valid values. The borrow is exclusive,
    // so nothing accesses the integers non-atomically while the view is alive.
    expect_aligned(unsafe { integers.align_to_mut() })
}

/// Views 64-bit integers as atomic ones. It panics unless they are aligned to 8 bytes, which on
/// some 32-bit systems is more than a `u64` guarantees. An [`Array`](super::Array) always is.
pub(crate) fn as_atomic_u64s(integers: &mut [u64]) -> &[AtomicU64] {
    // SAFETY: The reasons given in `as_atomic_u32s` hold for these two types as well.
    expect_aligned(unsafe { integers.align_to_mut() })
}

/// Takes the result of `align_to_mut`, and checks that its aligned part is the whole slice.
fn expect_aligned<'a, T, Atomic>(
    (before, atomics, after): (&mut [T], &'a mut [Atomic], &mut [T]),
) -> &'a [Atomic] {
    assert!(
        before.is_empty() && after.is_empty(),
        "arrays start on a cache line"
    );
    atomics
}
