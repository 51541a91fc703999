//! Rules as logic on vectors of cells.
//!
//! Everything is *bit-sliced*: each bit of a vector is one cell, a number such as a neighbour count
//! is spread over several vectors, and adding is done with gates. An engine lays its cells out so
//! that the eight neighbours of a bit are the same bit of other vectors. A kernel therefore never
//! shifts, never sees an edge, and is written once, over [`Vector`], for every instruction set.
//!
//! A rule is a [`Kernel`]: Conway's is compiled in, and any other is a circuit that is built at run
//! time and run by one executor.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod circuit;
mod conway;
mod executor;
pub(crate) mod portable;
mod shrink;
mod simd;
mod sums;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::cell::Cell;

use crate::rule::Rule;
use circuit::Circuit;
use executor::Executor;
pub(crate) use simd::{Backend, Simd, with_isa};
pub(crate) use vector::{Isa, MOST_LANES, Vector};

/// Three adjacent rows of equal length, top first. Their first and last vectors are neighbours only.
pub(crate) type Rows<'a, V> = [&'a [Cell<V>]; 3];

/// A rule, ready to run.
pub(crate) struct Kernel {
    circuit: Option<Circuit>,
    /// The most cell updates that the circuit has been prepared for.
    prepared_for: u64,
}

impl Kernel {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { circuit: (*rule != Rule::default()).then(|| Circuit::for_rule(rule)), prepared_for: 0 }
    }

    /// Searches for a smaller circuit, for a time that is slight beside that many cell updates.
    pub(crate) fn prepare(&mut self, updates: u64) {
        const UPDATES_A_TRIAL: u64 = 4 << 20;
        const MOST_TRIALS: u64 = 20_000;
        let updates = updates.min(MOST_TRIALS * UPDATES_A_TRIAL);
        if let Some(circuit) = &mut self.circuit
            && updates >= 2 * self.prepared_for.max(UPDATES_A_TRIAL)
        {
            *circuit = shrink::shrunk(circuit, updates / UPDATES_A_TRIAL);
            self.prepared_for = updates;
        }
    }

    /// Runs `job` with this rule's stepper. The job is compiled once for each kind, so that Conway's inlines.
    #[inline(always)]
    pub(crate) fn run<I: Isa>(&self, isa: I, job: impl Job<I>) {
        match &self.circuit {
            None => job.run(isa, &conway::Conway),
            Some(circuit) => job.run(isa, &Executor::new(isa, circuit)),
        }
    }
}

/// Work that steps cells, whatever the rule.
pub(crate) trait Job<I: Isa> {
    fn run(self, isa: I, stepper: &impl Stepper<I>);
}

/// One thread's means of applying a rule.
pub(crate) trait Stepper<I: Isa> {
    /// Overwrites the top row, apart from its two ends, with the next generation of the middle one.
    fn step_row(&self, rows: Rows<'_, I::Vector>);
}
