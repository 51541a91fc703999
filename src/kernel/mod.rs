//! Rules as logic on vectors of cells.
//!
//! Everything is *bit-sliced*: each bit of a vector is one cell, a number such as a neighbour count
//! is spread over several vectors, and adding is done with gates. An engine hands over its cells as a
//! [`Strip`], in which every cell has all its neighbours. A kernel therefore never sees an edge, and
//! is written once, over [`Vector`], for every instruction set.
//!
//! Conway's rule is compiled in. Any other, of any family, becomes a circuit at run time.
//! The executor runs any circuit anywhere; for a long job on x86-64, machine code is made of it (`native`).

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod cache;
mod check;
mod conway;
mod executor;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod intrinsics;
#[cfg_attr(not(target_arch = "x86_64"), path = "native/absent.rs")]
mod native;
#[cfg(target_arch = "aarch64")]
pub(crate) mod neon;
pub(crate) mod portable;
mod simd;
mod strip;
mod sums;
#[cfg(test)]
mod tests;
mod vector;
mod walk;

use std::cell::Cell;
use std::sync::Arc;

use crate::circuit::{Basis, Layout, compile};
use crate::rule::Rule;
pub(crate) use cache::KernelCache;
use cache::Target;
use executor::Program;
use native::Code;
pub use simd::Simd;
pub(crate) use simd::{Backend, with_isa};
pub(crate) use strip::Strip;
use vector::Dialect;
pub(crate) use vector::{Isa, MAX_LANES, Vector};

/// Cell updates from which machine code pays for its making.
pub(crate) const LONG_JOB: u64 = 1 << 23;

/// The cell updates, for each lane, that earn a unit of effort in the search for gates, and the most effort.
const UPDATES_AN_EFFORT: u64 = 2 << 20;
const MAX_EFFORT: u64 = 1 << 17;

/// A job is prepared for again when it has grown this many times.
const GROWTH: u64 = 6;

/// A rule, ready to run.
#[derive(Clone)]
pub(crate) struct Kernel {
    target: Target,
    /// It is absent for Conway's rule, which is compiled in.
    compiled: Option<Compiled>,
    cache: KernelCache,
}

/// The code for a rule.
#[derive(Clone)]
struct Compiled {
    means: Arc<Means>,
    /// The time for each vector, in units of Conway's.
    cost: f64,
    /// The most cell updates that it has been prepared for.
    prepared_for: u64,
}

enum Means {
    Executor(Program),
    Native(Code),
}

impl Kernel {
    pub(crate) fn new(rule: &Rule, layout: Layout, backend: Backend, cache: &KernelCache) -> Self {
        let target = Target {
            rule: rule.clone(),
            layout,
            backend,
        };
        let mut kernel = Self {
            target,
            compiled: None,
            cache: cache.clone(),
        };
        if *rule != Rule::default() {
            kernel.become_fit_for(0);
        }
        kernel
    }

    /// Makes it faster, taking a time that is slight beside that many cell updates.
    pub(crate) fn prepare(&mut self, updates: u64) {
        let updates = updates.min(MAX_EFFORT * self.updates_an_effort());
        if self
            .compiled
            .as_ref()
            .is_some_and(|compiled| updates >= LONG_JOB.max(GROWTH * compiled.prepared_for))
        {
            self.become_fit_for(updates);
        }
    }

    fn updates_an_effort(&self) -> u64 {
        UPDATES_AN_EFFORT * self.backend().lanes() as u64
    }

    fn become_fit_for(&mut self, updates: u64) {
        if let Some(known) = self.cache.get(&self.target, updates) {
            self.compiled = Some(known);
            return;
        }
        let effort = updates / self.updates_an_effort();
        let native = (updates >= LONG_JOB)
            .then(|| with_isa!(self.backend(), |isa| self.native(isa, effort)));
        let (means, cost) = native.flatten().unwrap_or_else(|| {
            let circuit = compile(
                &self.target.rule,
                self.target.layout,
                Basis::ThreeInputs,
                effort,
            );
            let cost = circuit.cost() as f64 / 4.0;
            (Means::Executor(Program::new(circuit)), cost)
        });
        // More effort is not sure to find fewer gates.
        let compiled = match self.compiled.take() {
            Some(old) if old.cost < cost => Compiled {
                prepared_for: updates,
                ..old
            },
            _ => Compiled {
                means: Arc::new(means),
                cost,
                prepared_for: updates,
            },
        };
        self.cache.insert(self.target.clone(), compiled.clone());
        self.compiled = Some(compiled);
    }

    /// Machine code and its cost, unless the system forbids it.
    fn native<I: Isa>(&self, isa: I, effort: u64) -> Option<(Means, f64)> {
        let dialect = I::DIALECT?;
        let (basis, conways) = if I::Vector::HAS_TERNARY {
            (Basis::ThreeInputs, 9.5)
        } else {
            (Basis::TwoInputs, 19.0)
        };
        let circuit = compile(&self.target.rule, self.target.layout, basis, effort);
        let means = Means::Native(Code::new(&circuit, dialect)?);
        let is_right = check::follows(
            isa,
            &Runner::new(isa, &means, self.planes()),
            &self.target.rule,
            self.target.layout,
        );
        debug_assert!(is_right, "the code for {} is wrong", self.target.rule);
        is_right.then_some((means, circuit.cost() as f64 / conways))
    }

    pub(crate) fn planes(&self) -> usize {
        self.target.rule.planes()
    }

    pub(crate) fn backend(&self) -> Backend {
        self.target.backend
    }

    /// About how many times longer a cell takes than under Conway's rule with AVX-512.
    pub(crate) fn slowness(&self) -> f64 {
        (MAX_LANES / self.backend().lanes()) as f64
            * self
                .compiled
                .as_ref()
                .map_or(1.0, |compiled| compiled.cost.max(1.0))
    }

    /// Runs `job` with this rule's stepper. The job is compiled once for each kind, so that Conway's inlines.
    #[inline(always)]
    pub(crate) fn run<I: Isa>(&self, isa: I, job: impl Job<I>) {
        match &self.compiled {
            None => job.run(isa, &walk::Conway),
            Some(compiled) => job.run(isa, &Runner::new(isa, &compiled.means, self.planes())),
        }
    }
}

/// Work that steps cells, whatever the rule.
pub(crate) trait Job<I: Isa> {
    fn run(self, isa: I, stepper: &impl Stepper<I>);
}

/// One thread's means of applying a rule.
pub(crate) trait Stepper<I: Isa> {
    /// The rule's planes. For Conway's it is a constant, so loops over planes cost it nothing.
    fn planes(&self) -> usize;

    fn step(&self, strip: Strip<I::Vector>);
}

/// Declares a mutable slice with a copy of a value for each plane. One alone stays on the stack.
macro_rules! per_plane {
    ($name:ident = $value:expr; $planes:expr) => {
        let (mut one, mut many);
        let $name = if $planes == 1 {
            one = [$value];
            &mut one[..]
        } else {
            many = vec![$value; $planes];
            &mut many[..]
        };
    };
}
pub(crate) use per_plane;

/// The stepper for circuits.
struct Runner<'a, I: Isa> {
    isa: I,
    means: &'a Means,
    planes: usize,
    scratch: Vec<Cell<I::Vector>>,
}

impl<'a, I: Isa> Runner<'a, I> {
    #[inline(always)]
    fn new(isa: I, means: &'a Means, planes: usize) -> Self {
        let size = match means {
            Means::Executor(program) => program.scratch_size(),
            Means::Native(code) => code.scratch_size(),
        };
        Self {
            isa,
            means,
            planes,
            scratch: vec![Cell::new(isa.splat(0)); size],
        }
    }
}

impl<I: Isa> Stepper<I> for Runner<'_, I> {
    #[inline(always)]
    fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    fn step(&self, strip: Strip<I::Vector>) {
        match self.means {
            Means::Executor(program) => program.run(self.isa, strip, &self.scratch),
            Means::Native(code) => code.run(self.isa, strip, &self.scratch),
        }
    }
}
