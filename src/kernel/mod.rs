//! Rules as logic on vectors of cells.
//!
//! Everything is *bit-sliced*: each bit of a vector is one cell, a number such as a neighbour count
//! is spread over several vectors, and adding is done with gates. An engine hands over its cells
//! as a [`Strip`], in which the eight neighbours of a bit are the same bit of other vectors. A kernel
//! therefore never sees an edge, and is written once, over [`Vector`], for every instruction set.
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
mod strip;
mod sums;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::rule::Rule;
use circuit::Circuit;
use executor::{Executor, Program};
pub(crate) use simd::{Backend, Simd, with_isa};
pub(crate) use strip::{NarrowRows, Rows, Strip};
pub(crate) use vector::{Isa, MOST_LANES, Vector};

/// A rule, ready to run.
pub(crate) struct Kernel {
    /// Absent for Conway's rule.
    circuit: Option<(Circuit, Program)>,
    /// The most cell updates that the circuit has been prepared for.
    prepared_for: u64,
}

impl Kernel {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { circuit: (*rule != Rule::default()).then(|| with_program(Circuit::for_rule(rule))), prepared_for: 0 }
    }

    /// Searches for a smaller circuit, for a time that is slight beside that many cell updates.
    pub(crate) fn prepare(&mut self, updates: u64) {
        const UPDATES_A_TRIAL: u64 = 4 << 20;
        const MOST_TRIALS: u64 = 20_000;
        let updates = updates.min(MOST_TRIALS * UPDATES_A_TRIAL);
        if let Some(circuit) = &mut self.circuit
            && updates >= 2 * self.prepared_for.max(UPDATES_A_TRIAL)
        {
            *circuit = with_program(shrink::shrunk(&circuit.0, updates / UPDATES_A_TRIAL));
            self.prepared_for = updates;
        }
    }

    /// About how many times longer a cell takes than under Conway's rule with AVX-512.
    pub(crate) fn slowness(&self, backend: Backend) -> f64 {
        fn of_isa<I: Isa>(_: I) -> f64 {
            (MOST_LANES / I::LANES) as f64
        }
        with_isa!(backend, |isa| of_isa(isa)) * if self.circuit.is_some() { 3.0 } else { 1.0 }
    }

    /// Runs `job` with this rule's stepper. The job is compiled once for each kind, so that Conway's inlines.
    #[inline(always)]
    pub(crate) fn run<I: Isa>(&self, isa: I, job: impl Job<I>) {
        match &self.circuit {
            None => job.run(isa, &conway::Conway),
            Some((_, program)) => job.run(isa, &Executor::new(isa, program)),
        }
    }
}

fn with_program(circuit: Circuit) -> (Circuit, Program) {
    let program = Program::new(&circuit);
    (circuit, program)
}

/// Work that steps cells, whatever the rule.
pub(crate) trait Job<I: Isa> {
    fn run(self, isa: I, stepper: &impl Stepper<I>);
}

/// One thread's means of applying a rule.
pub(crate) trait Stepper<I: Isa> {
    fn step<'a>(&self, strip: impl Strip<'a, I::Vector>);
}
