//! Zeroed arrays that start on a cache line, on huge pages when they are large.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::base::budget::allocation_failed;
use crate::base::error::Result;

const HUGE_PAGE: usize = 2 << 20;

/// From here up, clearing one huge page costs less than faulting in the small ones.
const MAPPED_FROM: usize = HUGE_PAGE / 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

enum Backing {
    Heap(Vec<CacheLine>),
    Mapped { pages: MmapMut, start: usize },
}

/// Getting at the items costs a few instructions, so hot loops take the slice once.
pub(crate) struct Array<T> {
    backing: Backing,
    len: usize,
    items: PhantomData<T>,
}

pub(crate) type Words = Array<u64>;

impl<T: Pod> Array<T> {
    /// Fails, where a `Vec` would abort, if the system refuses the memory.
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let backing = if bytes < MAPPED_FROM {
            let mut lines = Vec::new();
            lines
                .try_reserve_exact(bytes.div_ceil(64))
                .map_err(|_| allocation_failed(bytes))?;
            lines.resize(bytes.div_ceil(64), CacheLine::zeroed());
            Backing::Heap(lines)
        } else {
            // Huge pages only back aligned ranges, so leave room to round both ends.
            let pages = MmapMut::map_anon(bytes.saturating_add(2 * HUGE_PAGE))
                .map_err(|_| allocation_failed(bytes))?;
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            Backing::Mapped {
                start: pages.as_ptr().align_offset(HUGE_PAGE),
                pages,
            }
        };
        Ok(Self {
            backing,
            len,
            items: PhantomData,
        })
    }

    /// Keeps the items that still fit, and adds zeros. On failure nothing changes.
    pub(crate) fn resize(&mut self, len: usize) -> Result<()> {
        #[cfg(target_os = "linux")]
        if len > self.len && self.extend_mapping(len.saturating_mul(size_of::<T>())) {
            self.len = len;
            return Ok(());
        }
        let (mut resized, kept) = (Self::zeroed(len)?, len.min(self.len));
        resized[..kept].copy_from_slice(&self[..kept]);
        *self = resized;
        Ok(())
    }

    /// Grows without copying, and says whether it could. A kernel that did not align the mapping by itself would
    /// split its huge pages in moving them.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    fn extend_mapping(&mut self, bytes: usize) -> bool {
        let Backing::Mapped { pages, start: 0 } = &mut self.backing else {
            return false;
        };
        let options = memmap2::RemapOptions::new().may_move(true);
        // SAFETY: no file is behind the mapping, so all of it can be used, and nothing borrows it.
        bytes.is_multiple_of(HUGE_PAGE)
            && unsafe { pages.remap(bytes.saturating_add(2 * HUGE_PAGE), options) }.is_ok()
    }
}

impl<T> Default for Array<T> {
    fn default() -> Self {
        Self {
            backing: Backing::Heap(Vec::new()),
            len: 0,
            items: PhantomData,
        }
    }
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let bytes: &[u8] = match &self.backing {
            Backing::Heap(lines) => bytemuck::cast_slice(lines),
            Backing::Mapped { pages, start } => &pages[*start..],
        };
        bytemuck::cast_slice(&bytes[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = match &mut self.backing {
            Backing::Heap(lines) => bytemuck::cast_slice_mut(lines),
            Backing::Mapped { pages, start } => &mut pages[*start..],
        };
        bytemuck::cast_slice_mut(&mut bytes[..self.len * size_of::<T>()])
    }
}
