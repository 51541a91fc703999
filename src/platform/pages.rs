//! Zeroed blocks of memory that start on a cache line.
//!
//! A small block comes from the heap. A large one is mapped from the operating system, which
//! supplies it already zeroed and can back it with huge pages. On a system without mapped memory,
//! every block comes from the heap.

use bytemuck::{Pod, Zeroable};

/// Zeroed bytes that start on a cache line. There may be more of them than were asked for.
pub(crate) struct Pages(Backing);

enum Backing {
    Heap(Vec<CacheLine>),
    #[cfg(any(unix, windows))]
    Mapped(mapped::Mapping),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

impl Pages {
    /// A block of at least `len` bytes, or `None` if the system refuses the memory.
    pub(crate) fn zeroed(len: usize) -> Option<Self> {
        #[cfg(any(unix, windows))]
        if len >= mapped::MIN_MAPPED_BYTES {
            let mapping = mapped::Mapping::zeroed(len)?;
            return Some(Self(Backing::Mapped(mapping)));
        }
        let line_count = len.div_ceil(size_of::<CacheLine>());
        let mut lines = Vec::new();
        lines.try_reserve_exact(line_count).ok()?;
        lines.resize(line_count, CacheLine::zeroed());
        Some(Self(Backing::Heap(lines)))
    }

    /// Tries to grow to at least `len` bytes without copying, and returns whether it could. The
    /// added bytes are zero. Only some large blocks can grow, and only on Linux.
    pub(crate) fn try_grow(&mut self, len: usize) -> bool {
        #[cfg(target_os = "linux")]
        if let Backing::Mapped(mapping) = &mut self.0 {
            return mapping.try_grow(len);
        }
        let _ = len;
        false
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.0 {
            Backing::Heap(lines) => bytemuck::cast_slice(lines),
            #[cfg(any(unix, windows))]
            Backing::Mapped(mapping) => mapping.bytes(),
        }
    }

    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Backing::Heap(lines) => bytemuck::cast_slice_mut(lines),
            #[cfg(any(unix, windows))]
            Backing::Mapped(mapping) => mapping.bytes_mut(),
        }
    }
}

impl Default for Pages {
    /// An empty block, which allocates nothing.
    fn default() -> Self {
        Self(Backing::Heap(Vec::new()))
    }
}

#[cfg(any(unix, windows))]
mod mapped {
    use memmap2::MmapMut;

    /// The size of a huge page on x86-64, and on AArch64 with the usual 4 KiB pages.
    const HUGE_PAGE_BYTES: usize = 2 << 20;

    /// A block of at least this size is mapped. Clearing one whole huge page then costs less than
    /// taking a fault for each small page. The break-even point is an estimate.
    pub(super) const MIN_MAPPED_BYTES: usize = HUGE_PAGE_BYTES / 4;

    /// Memory that is mapped with no file behind it.
    pub(super) struct Mapping {
        pages: MmapMut,
        /// The offset of the first huge page in `pages`. The bytes before it are not used.
        start: usize,
    }

    /// Huge pages back only aligned ranges, so a mapping has room to round both of its ends.
    fn padded(len: usize) -> usize {
        len.saturating_add(2 * HUGE_PAGE_BYTES)
    }

    impl Mapping {
        pub(super) fn zeroed(len: usize) -> Option<Self> {
            let pages = MmapMut::map_anon(padded(len)).ok()?;
            // If the kernel declines, small pages work too.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            let start = pages.as_ptr().align_offset(HUGE_PAGE_BYTES);
            Some(Self { pages, start })
        }

        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        pub(super) fn try_grow(&mut self, len: usize) -> bool {
            // Growing may move the mapping. Unless the kernel aligns it unasked, which it does only
            // for a whole number of huge pages, the move would split them into small ones.
            if self.start != 0 || !len.is_multiple_of(HUGE_PAGE_BYTES) {
                return false;
            }
            let options = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: No file is behind the mapping, so all of the new length can be used. The
            // borrow is exclusive, so no reference to the old address is alive.
            unsafe { self.pages.remap(padded(len), options) }.is_ok()
        }

        #[inline]
        pub(super) fn bytes(&self) -> &[u8] {
            &self.pages[self.start..]
        }

        #[inline]
        pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
            &mut self.pages[self.start..]
        }
    }
}
