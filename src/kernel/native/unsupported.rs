//! The stand-in for `native` on processors other than x86-64. No machine code is generated there,
//! so the interpreter runs every circuit.

use std::cell::Cell;

use super::vector::X86Extension;
use super::{Isa, Strip};
use crate::circuit::Circuit;

/// This type has no values, so its methods can never be called.
pub(super) enum MachineCode {}

impl MachineCode {
    pub(super) fn new(_: &Circuit, _: X86Extension) -> Option<Self> {
        None
    }

    pub(super) fn scratch_len(&self) -> usize {
        match *self {}
    }

    pub(super) fn run<I: Isa>(&self, _: I, _: Strip<I::Vector>, _: &[Cell<I::Vector>]) {
        match *self {}
    }
}
