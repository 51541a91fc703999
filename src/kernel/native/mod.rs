//! Machine code for a circuit, on x86-64.
//!
//! The circuit is written out for a few columns in a row (`unroll`), its values are given registers
//! (`registers`), and that is put in a loop (`encode`). The pages are first only writable, and then only
//! executable.
#![allow(unsafe_code)]

mod encode;
mod registers;
#[cfg(test)]
mod tests;
mod unroll;

use std::cell::Cell;

use memmap2::{Mmap, MmapMut};

use super::{Dialect, Isa, Strip};
use crate::base::states::MAX_PLANES;
use crate::circuit::{Circuit, MAX_DELAY};
use encode::Routine;

/// Nine rows, and of each other plane the middle row and the first.
const MAX_STREAMS: usize = 9 + 2 * MAX_PLANES;

pub(super) struct Code {
    pages: Mmap,
    dialect: Dialect,
    routine: Routine,
}

impl Code {
    pub(super) fn new(circuit: &Circuit, dialect: Dialect) -> Option<Self> {
        let routine = Routine::new(circuit, dialect)?;
        let mut pages = MmapMut::map_anon(routine.bytes.len()).ok()?;
        pages.copy_from_slice(&routine.bytes);
        Some(Self {
            pages: pages.make_exec().ok()?,
            dialect,
            routine,
        })
    }

    pub(super) fn scratch_size(&self) -> usize {
        self.routine.slots
    }

    #[inline(always)]
    pub(super) fn run<I: Isa>(&self, _: I, strip: Strip<I::Vector>, scratch: &[Cell<I::Vector>]) {
        assert!(
            I::DIALECT == Some(self.dialect)
                && strip.length >= MAX_DELAY
                && scratch.len() >= self.routine.slots
        );
        let mut ends = [const { std::mem::MaybeUninit::uninit() }; MAX_STREAMS];
        for (index, stream) in self.routine.streams.iter().enumerate() {
            ends[index].write(strip.row(stream.row, stream.plane).as_ptr_range().end);
        }
        let start = -((strip.length * size_of::<I::Vector>()) as isize);
        // SAFETY: the pages hold a function with these arguments, in instructions that `I` proves the
        // processor to have. It reads one pointer for each stream, and touches only the `length` vectors
        // before each and `slots` vectors of the scratch, all of which are cells. `unroll` refuses a
        // circuit that would reach further.
        unsafe {
            let routine: extern "sysv64" fn(*const (), isize, *const ()) =
                std::mem::transmute(self.pages.as_ptr());
            routine(ends.as_ptr().cast(), start, scratch.as_ptr().cast());
        }
    }
}
