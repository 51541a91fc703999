//! Zeroed arrays that start on a cache line, and whose allocation can fail without aborting.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::base::budget::allocation_failed;
use crate::base::error::Result;
use crate::platform::pages::Pages;

/// An array of plain data. A large one lies on huge pages where the system has them.
///
/// Dereferencing it costs a few instructions, so a hot loop should take the slice once.
pub(crate) struct Array<T> {
    block: Pages,
    len: usize,
    items: PhantomData<T>,
}

pub(crate) type Words = Array<u64>;

impl<T: Pod> Array<T> {
    /// An array of `len` zeros. It fails if the system refuses the memory.
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let bytes = Self::bytes_for(len);
        let block = Pages::zeroed(bytes).ok_or_else(|| allocation_failed(bytes))?;
        Ok(Self {
            block,
            len,
            items: PhantomData,
        })
    }

    /// Keeps the items that still fit, and fills the rest with zeros. On failure nothing changes.
    pub(crate) fn resize(&mut self, len: usize) -> Result<()> {
        if len > self.len && self.block.try_grow(Self::bytes_for(len)) {
            self.len = len;
            return Ok(());
        }
        let mut resized = Self::zeroed(len)?;
        let kept = len.min(self.len);
        resized[..kept].copy_from_slice(&self[..kept]);
        *self = resized;
        Ok(())
    }

    fn bytes_for(len: usize) -> usize {
        len.saturating_mul(size_of::<T>())
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self {
            block: Pages::default(),
            len: 0,
            items: PhantomData,
        }
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.block.bytes()[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.block.bytes_mut()[..self.len * size_of::<T>()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resizing_keeps_items_and_adds_zeros() {
        // The lengths go from the heap to mapped memory, grow there by whole and by partial huge
        // pages, and come back.
        let mut array = Words::default();
        for len in [3, 1000, 1 << 18, 1 << 19, (1 << 19) + 1, 1 << 17, 5, 9, 0] {
            let kept = len.min(array.len());
            array.resize(len).unwrap();
            assert_eq!(array.len(), len);
            assert_eq!(array.as_ptr().addr() % 64, 0, "{len} words");
            assert!(array[..kept].iter().all(|&word| word == 7), "{len} words");
            assert!(array[kept..].iter().all(|&word| word == 0), "{len} words");
            array.fill(7);
        }
    }

    #[test]
    fn a_refused_resize_changes_nothing() {
        let mut array = Words::zeroed(2).unwrap();
        array.fill(7);
        assert!(array.resize(usize::MAX).is_err());
        assert_eq!(*array, [7, 7]);
    }
}
