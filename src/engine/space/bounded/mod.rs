//! The engine for a 3-torus or a flat box, which steps every cell in every generation.
//!
//! # Layout
//!
//! Each lane holds a *band* of consecutive layers. The bands that share vectors form a *slab*,
//! which is one thread's work. Before and after each band lies a *halo* layer: a copy of the layer
//! that the world puts there, which is renewed in every generation.
//!
//! A layer is cut into *word columns*, each one word wide and with a copied row above and below.
//! The word columns lie end to end in memory, so the kernel steps a whole layer in one loop:
//!
//! ```text
//! |<---------- x from 0 to 61 ---------->|<--------- x from 62 to 123 --------->|
//! | copy | y = 0 | y = 1 |  ...   | copy | copy | y = 0 | y = 1 |  ...   | copy | ...
//! ```
//!
//! # Stepping in place
//!
//! The room for one layer of each of a slab's bands is a *slot*. The next generation of a layer
//! overwrites the slot before it, which nothing needs any longer. The slots form a ring buffer, so
//! the layers never have to be moved back, and one copy of the box is enough.

mod plan;
mod slabs;

use std::cell::Cell;

use crate::base::count::Count;
use crate::base::error::Result;
use crate::engine::{Engine, EngineKind, Summary, Traced};
use crate::kernel::{Isa, Kernel, StepTask, Stepper, Strip, Vector};
use crate::pattern::Pattern;
use crate::platform::stride_work;
use crate::platform::threads::Workers;
use crate::store::{Words, bits};
pub(super) use plan::Plan;
use slabs::{Slabs, zeroed_slots};

/// The cell updates in a *stride*, which is one call of `advance_some`. Longer strides wake the
/// threads less often, but delay progress reports and cancellation. This is an estimate of some
/// milliseconds' work.
const UPDATES_PER_STRIDE: u64 = stride_work(1 << 28);

/// A trace takes about as long as this many generations on one thread. It is an estimate.
const TRACE_COST: f64 = 2.0;

pub(super) struct BoundedSpace<I> {
    isa: I,
    plan: Plan,
    /// Whether opposite faces of the box are joined. If not, the cells beyond them are dead.
    is_torus: bool,
    kernel: Kernel,
    slabs: Slabs,
    /// For each slab, a slot for the halo layers before its bands and a slot for those after them.
    /// The layers are copied here first, so that no thread reads a slab that another is stepping.
    halos: Vec<Words>,
    workers: Workers,
    /// The cell updates so far, which tell the kernel how much optimising the rule is worth.
    updates: u64,
}

impl<I: Isa> BoundedSpace<I> {
    pub(super) fn new(
        isa: I,
        plan: Plan,
        is_torus: bool,
        pattern: &Pattern,
        kernel: Kernel,
    ) -> Result<Self> {
        let halos = zeroed_slots(plan, 2)?;
        let mut slabs = Slabs::new(plan, pattern)?;
        for ring in &mut slabs.rings {
            isa.enable(
                #[inline(always)]
                || {
                    let vectors = Cell::from_mut(isa.vectors_mut(ring)).as_slice_of_cells();
                    for slot in vectors.chunks_exact(plan.slot_vectors()) {
                        fill_borders(isa, plan, is_torus, slot);
                    }
                },
            );
        }
        Ok(Self {
            isa,
            plan,
            is_torus,
            kernel,
            slabs,
            halos,
            workers: Workers::new(plan.slabs),
            updates: 0,
        })
    }

    /// Copies the layers before and after every band to `halos`.
    fn copy_halos(&mut self) {
        let plan = self.plan;
        let depth = plan.depth as i64;
        let tasks = self.halos.iter_mut().enumerate();
        self.workers.map(tasks, |(slab, halo)| {
            let (before, after) = halo.split_at_mut(plan.slot_words());
            for lane in 0..I::LANES {
                let first = plan.first_layer(slab * I::LANES + lane) as i64;
                let end = first + plan.band_depth() as i64;
                for (z, slot) in [(first - 1, &mut *before), (end, &mut *after)] {
                    // A layer outside a flat box is never written, so it stays dead.
                    if self.is_torus || (0..depth).contains(&z) {
                        let source = self.slabs.layer(z.rem_euclid(depth) as usize);
                        copy_lane::<I>(source.slot, source.lane, slot, lane);
                    }
                }
            }
        });
    }

    /// Advances by one generation.
    fn step(&mut self) {
        self.copy_halos();
        let isa = self.isa;
        let first_slot = self.slabs.first_slot;
        let tasks = self.slabs.rings.iter_mut().zip(&self.halos);
        self.workers.map(tasks, |(ring, halo)| {
            let job = SlabStep {
                plan: self.plan,
                is_torus: self.is_torus,
                first_slot,
                ring,
                halo,
            };
            isa.enable(
                #[inline(always)]
                || self.kernel.run(isa, job),
            );
        });
        self.slabs.rotate();
    }
}

/// Copies one lane of a slot to one lane of another.
#[inline(always)]
fn copy_lane<I: Isa>(source: &[u64], source_lane: usize, target: &mut [u64], target_lane: usize) {
    let targets = target.chunks_exact_mut(I::LANES);
    for (to, from) in targets.zip(source.chunks_exact(I::LANES)) {
        // The remainders change nothing, but they remove the bounds checks.
        to[target_lane % I::LANES] = from[source_lane % I::LANES];
    }
}

/// One generation of one slab.
struct SlabStep<'a> {
    plan: Plan,
    is_torus: bool,
    first_slot: usize,
    ring: &'a mut [u64],
    halo: &'a [u64],
}

impl<I: Isa> StepTask<I> for SlabStep<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let plan = self.plan;
        let first_slot = self.first_slot;
        let length = plan.slot_vectors();
        // Slot 0 has the halo before the bands, so layer `n` of the bands is in slot `n + 1`.
        let offset = |slot: usize| (first_slot + slot) % plan.slots() * length;

        let vectors = isa.vectors_mut(self.ring);
        let (before, after) = isa.vectors(self.halo).split_at(length);
        vectors[offset(0)..][..length].copy_from_slice(before);
        vectors[offset(plan.band_depth() + 1)..][..length].copy_from_slice(after);

        let vectors = Cell::from_mut(vectors).as_slice_of_cells();
        for slot in 0..plan.band_depth() {
            stepper.step(Strip {
                vectors,
                rows: &[offset(slot), offset(slot + 1), offset(slot + 2)],
                length,
                plane_size: 0,
            });
            fill_borders(isa, plan, self.is_torus, &vectors[offset(slot)..][..length]);
        }
    }
}

/// Renews the copies in a slot whose own cells are right: the bit on each side of a word's cells,
/// and the rows above and below each word column.
#[inline(always)]
fn fill_borders<I: Isa>(isa: I, plan: Plan, is_torus: bool, slot: &[Cell<I::Vector>]) {
    let height = plan.column_height();
    let last = plan.word_columns() - 1;
    for (column, words) in slot.chunks_exact(height).enumerate() {
        let left_column = if column == 0 { last } else { column - 1 };
        let right_column = if column == last { 0 } else { column + 1 };
        let left_width = plan.column_width(left_column) as u32;
        let width = plan.column_width(column) as u32;

        // The mask for a copy is empty where it would come from beyond the side of a flat box.
        let left_mask = isa.splat(u64::from(is_torus || column > 0));
        let right_mask = isa.splat(u64::from(is_torus || column < last) << (width + 1));
        let cell_mask = isa.splat(bits::low_mask(width as usize) << 1);
        let left_words = &slot[left_column * height..];
        let right_words = &slot[right_column * height..];
        for ((word, left), right) in words.iter().zip(left_words).zip(right_words) {
            let left_copy = left.get().shift_down(left_width) & left_mask;
            let right_copy = right.get().shift_up(width) & right_mask;
            word.set((word.get() & cell_mask) | (left_copy | right_copy));
        }

        let row_mask = isa.splat(if is_torus { !0 } else { 0 });
        words[0].set(words[height - 2].get() & row_mask);
        words[height - 1].set(words[1].get() & row_mask);
    }
}

impl<I: Isa> Engine for BoundedSpace<I> {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        // Every stored bit counts as an update, because copies and halos take time too.
        let updates_per_generation = 8 * self.plan.bytes();
        let expected_updates = max_generations
            .at_most(u64::MAX)
            .saturating_mul(updates_per_generation)
            .saturating_add(self.updates);
        self.kernel.prepare(expected_updates);

        let full_stride = (UPDATES_PER_STRIDE / updates_per_generation).max(1);
        let generations = max_generations.at_most(full_stride);
        for _ in 0..generations {
            self.step();
        }
        let stride_updates = generations * updates_per_generation;
        self.updates = self.updates.saturating_add(stride_updates);
        Ok(generations.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        self.slabs.pattern()
    }

    fn summary(&self) -> Summary {
        self.slabs.summary()
    }
}

impl<I: Isa> Traced for BoundedSpace<I> {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        self.slabs.trace(visit);
    }

    fn trace_cost(&self) -> f64 {
        // A trace runs on one thread, while a generation has a thread for each slab.
        TRACE_COST * self.plan.slabs as f64
    }
}
