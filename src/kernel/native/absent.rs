//! Where no machine code is generated, the executor runs every circuit.

use std::cell::Cell;

use super::{Dialect, Isa, Strip};
use crate::circuit::Circuit;

pub(super) enum Code {}

impl Code {
    pub(super) fn new(_: &Circuit, _: Dialect) -> Option<Self> {
        None
    }

    pub(super) fn scratch_size(&self) -> usize {
        match *self {}
    }

    pub(super) fn run<I: Isa>(&self, _: I, _: Strip<I::Vector>, _: &[Cell<I::Vector>]) {
        match *self {}
    }
}
