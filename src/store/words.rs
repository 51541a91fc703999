//! Zeroed words that start on a cache line, on huge pages when there are many.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use crate::error::{Error, Result};
use crate::memory::Bytes;

const HUGE_PAGE: usize = 2 << 20;

/// From here up, clearing one huge page costs less than faulting in the small ones.
const MAPPED_FROM: usize = HUGE_PAGE / 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

enum Backing {
    Heap(Vec<CacheLine>),
    Mapped { pages: MmapMut, start: usize },
}

pub(crate) struct Words {
    backing: Backing,
    len: usize,
}

impl Words {
    /// Fails, where a `Vec` would abort, if the system refuses the memory.
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(8);
        let refused = || Error::limit(format!("the system refused {} of memory", Bytes(bytes as u64)));
        let backing = if bytes < MAPPED_FROM {
            let mut lines = Vec::new();
            lines.try_reserve_exact(len.div_ceil(8)).map_err(|_| refused())?;
            lines.resize(len.div_ceil(8), CacheLine::zeroed());
            Backing::Heap(lines)
        } else {
            // Huge pages only back aligned ranges, so leave room to round both ends.
            let pages = MmapMut::map_anon(bytes.saturating_add(2 * HUGE_PAGE)).map_err(|_| refused())?;
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            Backing::Mapped { start: pages.as_ptr().align_offset(HUGE_PAGE), pages }
        };
        Ok(Self { backing, len })
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match &self.backing {
            Backing::Heap(lines) => &bytemuck::cast_slice(lines)[..self.len],
            Backing::Mapped { pages, start } => bytemuck::cast_slice(&pages[*start..][..self.len * 8]),
        }
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.backing {
            Backing::Heap(lines) => &mut bytemuck::cast_slice_mut(lines)[..self.len],
            Backing::Mapped { pages, start } => bytemuck::cast_slice_mut(&mut pages[*start..][..self.len * 8]),
        }
    }
}
