//! Memory that holds machine code.

use std::io;

use memmap2::{Mmap, MmapMut};

/// A copy of some bytes, in pages that the processor may execute.
///
/// The pages are never writable and executable at once, and their contents never change. Making
/// them is safe. Whoever jumps into them must know that the bytes are sound code.
pub(crate) struct ExecutablePages(Mmap);

impl ExecutablePages {
    /// Fails if there is no memory, or if the system forbids code that is generated at run time.
    pub(crate) fn new(code: &[u8]) -> io::Result<Self> {
        let mut pages = MmapMut::map_anon(code.len())?;
        pages.copy_from_slice(code);
        Ok(Self(pages.make_exec()?))
    }

    /// The address of the first byte. It is valid for as long as `self` lives.
    #[inline]
    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}
