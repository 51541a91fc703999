//! The operations on a slab that use vectors.
//!
//! They are compiled once for each instruction set. The rest of the engine calls them through a
//! trait object, so it is compiled only once. Each call handles a whole slab, which makes the cost
//! of the indirection negligible.

use std::sync::Arc;

use super::halo::Halo;
use super::pass::Pass;
use super::plan::Plan;
use super::routes::{Outbox, Routes};
use super::row_ends::RowEnds;
use super::slab::Slab;
use super::summary::SlabSummary;
use super::transpose;
use crate::kernel::{Backend, Isa, Kernel, with_isa};
use crate::store::Bitmap;
use crate::world::PlainBoard;

/// What all the slabs read during one pass.
pub(super) struct PassInput<'a> {
    /// The length of the pass, which is at most the plan's halo depth.
    pub(super) generations: usize,
    pub(super) kernel: &'a Kernel,
    /// The outbox of every slab, as the previous pass left it.
    pub(super) outboxes: &'a [Outbox],
}

pub(super) trait SlabOps: Send + Sync {
    /// Fills a slab and its outbox from `cells`, which has a bitmap for each plane. The bitmaps
    /// start at row `first_row` of the board.
    fn load(&self, slab: &mut Slab, outbox: &mut Outbox, cells: &[Arc<Bitmap>], first_row: usize);

    /// Renews the ends of these rows of the first plane, and the outbox, after cells have changed.
    fn finish_edit(&self, slab: &mut Slab, outbox: &mut Outbox, rows: &[usize]);

    /// Fills a slab's halos, advances it by one pass, and exports its rows to `outbox`.
    fn pass(&self, slab: &mut Slab, outbox: &mut Outbox, input: &PassInput);

    /// Writes one plane of the rows that a slab owns to `rows`, their part of a bitmap. The bits
    /// beyond the board's width are left with arbitrary values.
    fn store(&self, slab: &Slab, plane: usize, rows: &mut [u64]);

    fn summary(&self, slab: &Slab) -> SlabSummary;
}

/// The operations for one instruction set. `routes` has an entry for every slab.
pub(super) fn for_backend(
    backend: Backend,
    plan: Plan,
    board: PlainBoard,
    routes: &[Routes],
) -> Box<dyn SlabOps> {
    with_isa!(backend, |isa| VectorOps::boxed(isa, plan, board, routes))
}

struct VectorOps<I: Isa> {
    isa: I,
    plan: Plan,
    row_ends: RowEnds<I>,
    /// The halo of every slab.
    halos: Vec<Halo<I>>,
}

impl<I: Isa> VectorOps<I> {
    fn boxed(isa: I, plan: Plan, board: PlainBoard, routes: &[Routes]) -> Box<dyn SlabOps> {
        let halos = routes.iter().map(|routes| Halo::new(isa, plan, routes));
        Box::new(Self {
            isa,
            plan,
            row_ends: RowEnds::new(isa, &plan, board),
            halos: halos.collect(),
        })
    }
}

impl<I: Isa> SlabOps for VectorOps<I> {
    fn load(&self, slab: &mut Slab, outbox: &mut Outbox, cells: &[Arc<Bitmap>], first_row: usize) {
        let index = slab.index();
        self.isa.enable(
            #[inline(always)]
            || {
                for (plane, bitmap) in cells.iter().enumerate() {
                    let ring = slab.ring(self.isa, plane);
                    transpose::load(self.isa, &self.plan, index, bitmap, first_row, ring);
                    for y in 0..self.plan.band_height {
                        self.row_ends.fill(ring.row(y as isize));
                    }
                }
                self.halos[index].export(slab, outbox);
            },
        );
    }

    fn finish_edit(&self, slab: &mut Slab, outbox: &mut Outbox, rows: &[usize]) {
        let halo = &self.halos[slab.index()];
        self.isa.enable(
            #[inline(always)]
            || {
                let ring = slab.ring(self.isa, 0);
                for &y in rows {
                    self.row_ends.fill(ring.row(y as isize));
                }
                halo.export(slab, outbox);
            },
        );
    }

    fn pass(&self, slab: &mut Slab, outbox: &mut Outbox, input: &PassInput) {
        let isa = self.isa;
        let plan = &self.plan;
        let row_ends = &self.row_ends;
        let halo = &self.halos[slab.index()];
        let generations = input.generations;
        isa.enable(
            #[inline(always)]
            || {
                for plane in 0..plan.planes {
                    halo.fill(slab, plane, generations, input.outboxes, row_ends);
                }
                let (all_planes, ring) = slab.all_planes_and_ring(isa, 0);
                let pass = Pass {
                    all_planes,
                    ring,
                    band_height: plan.band_height as isize,
                    group_height: plan.group_height as isize,
                    generations: generations as isize,
                    row_ends,
                    dead_rows: halo.dead_rows(),
                };
                input.kernel.run(isa, pass);
                slab.rotate(generations);
                halo.export(slab, outbox);
            },
        );
    }

    fn store(&self, slab: &Slab, plane: usize, rows: &mut [u64]) {
        self.isa.enable(
            #[inline(always)]
            || transpose::store(self.isa, &self.plan, slab, plane, rows),
        );
    }

    fn summary(&self, slab: &Slab) -> SlabSummary {
        self.isa.enable(
            #[inline(always)]
            || SlabSummary::of(self.isa, &self.plan, slab),
        )
    }
}
