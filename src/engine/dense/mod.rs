//! The dense engine: every cell of a bounded world, a vector at a time.
//!
//! # Layout
//!
//! A row is dealt out like cards to `span` words: bit `j` of word `k` is cell `j * span + k`. The
//! left and right neighbours of a word's 64 cells are then simply the words beside it, and the
//! kernel needs no shifts. One extra word at each end of the row, its *pads*, holds the neighbours
//! of the first and last word.
//!
//! Each 64-bit lane of a vector works on its own part of the board. The lanes stand `across` side
//! by side and `down` one above another, in *bands* of rows. Narrow boards stack them all, so that
//! a width is only ever rounded up to 64; wide boards put them side by side, so that rows stay
//! short enough for the cache. The bands that share vectors form a *slab*, one thread's work.
//!
//! # Edges
//!
//! The kernel sees none. After each row is stepped, a few masked moves copy in the cell beyond each
//! lane's left and right end (`seams`). Above and below each band lies a *halo*, a copy of the
//! `depth` rows that the world puts there (`halo`). Both follow from the world's point mapping.
//!
//! # Blocking in time
//!
//! A *pass* advances up to `depth` generations between two exchanges of halos, which shrink by a
//! row a generation. Each new row overwrites the row above it, which nothing needs any more, so one
//! copy of the board is enough. It also lets a *group* of a few rows go through all the generations
//! of the pass while it is in the first-level cache, moving up two rows each time (`slab`). Memory
//! is read once a pass, and threads meet once a pass.

#[cfg(any(test, feature = "mpi"))]
pub(crate) mod band;
mod halo;
mod plan;
mod seams;
mod slab;
mod summary;
#[cfg(test)]
mod tests;
mod transpose;

use std::ops::Range;
use std::sync::Arc;

use super::{BoardEngine, Engine, EngineKind, Resources, Summary, Traced, has_deep_surroundings};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Bounds, Size};
use crate::circuit::Layout;
use crate::kernel::{Isa, Kernel, with_isa};
use crate::pattern::Pattern;
use crate::platform::threads::{Workers, thread_count};
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges, PlainBoard};
use halo::{Halo, Outbox};
use plan::Plan;
use seams::Seams;
use slab::Slab;

/// Cell updates in a stride: some milliseconds' worth.
const STRIDE_UPDATES: u64 = 1 << 30;

/// The memory that the engine takes for each plane of a board of this size.
pub(super) fn bytes(size: Size, resources: &Resources) -> Result<u64> {
    Ok(
        Plan::choose(size, 1, resources.simd.backend()?.lanes(), true, || {
            thread_count(resources.threads)
        })
        .bytes(),
    )
}

/// `cells` has the rule's planes.
pub(super) fn start(
    cells: &[Arc<Bitmap>],
    rule: &Rule,
    edges: Edges,
    resources: &Resources,
) -> Result<Box<dyn BoardEngine>> {
    let (size, backend) = (cells[0].size(), resources.simd.backend()?);
    let is_deep = has_deep_surroundings(Board::new(edges, size), rule);
    let plan = Plan::choose(size, cells.len(), backend.lanes(), is_deep, || {
        thread_count(resources.threads)
    });
    let kernel = resources.kernel(rule, Layout::Dealt)?;
    with_isa!(backend, |isa| Ok(Box::new(Dense::new(
        isa, plan, cells, kernel, edges
    )?)))
}

struct Dense<I: Isa> {
    isa: I,
    plan: Plan,
    kernel: Kernel,
    seams: Seams<I>,
    /// The slabs that are here: all of them, unless the board is shared among processes.
    own: Range<usize>,
    slabs: Vec<Slab>,
    /// These are for all slabs.
    halos: Vec<Halo<I>>,
    /// Each slab's copy of the rows that halos are made from: as the next pass reads them, and as it writes them.
    outboxes: [Vec<Outbox>; 2],
    workers: Workers,
    /// Cell updates so far.
    updates: u64,
}

/// What all the slabs of a pass read.
struct Common<'a, I: Isa> {
    isa: I,
    depth: usize,
    kernel: &'a Kernel,
    seams: &'a Seams<I>,
    halos: &'a [Halo<I>],
    posted: &'a [Outbox],
}

impl<I: Isa> Common<'_, I> {
    fn pass(&self, slab: &mut Slab, outbox: &mut Outbox) {
        let Self {
            isa,
            depth,
            kernel,
            seams,
            halos,
            posted,
        } = *self;
        let halo = &halos[slab.index()];
        isa.enable(
            #[inline(always)]
            || {
                for plane in 0..outbox.len() {
                    halo.fill(slab, plane, depth, posted, seams);
                }
                slab.pass(isa, depth, kernel, seams, halo.walls());
                halo.post(slab, outbox);
            },
        );
    }
}

impl<I: Isa> Dense<I> {
    fn new(
        isa: I,
        plan: Plan,
        cells: &[Arc<Bitmap>],
        kernel: Kernel,
        edges: Edges,
    ) -> Result<Self> {
        Self::for_slabs(
            isa,
            plan,
            0..plan.slabs,
            cells,
            kernel,
            edges,
            Workers::new(plan.slabs),
        )
    }

    /// `cells` start at the first row of the `own` slabs.
    fn for_slabs(
        isa: I,
        plan: Plan,
        own: Range<usize>,
        cells: &[Arc<Bitmap>],
        kernel: Kernel,
        edges: Edges,
        workers: Workers,
    ) -> Result<Self> {
        let board = PlainBoard {
            edges,
            size: plan.size,
        };
        let (seams, halos) = (
            Seams::new(isa, &plan, board),
            Halo::for_slabs(isa, &plan, board),
        );
        let is_read = |slab: usize| {
            own.contains(&slab) || halos[own.clone()].iter().any(|halo| halo.reads(slab))
        };
        let outbox = |slab: usize| {
            if is_read(slab) {
                halos[slab].new_outbox()
            } else {
                Ok(Outbox::new())
            }
        };
        let outboxes = || (0..plan.slabs).map(outbox).collect::<Result<Vec<_>>>();
        let (mut outboxes, first_row) =
            ([outboxes()?, outboxes()?], plan.slab_rows(own.start).start);
        let slabs = workers.map(
            own.clone().zip(&mut outboxes[0][own.clone()]),
            |(index, outbox)| {
                let mut slab = Slab::new(plan, index)?;
                isa.enable(
                    #[inline(always)]
                    || {
                        for (plane, cells) in cells.iter().enumerate() {
                            let ring = slab.ring(isa, plane);
                            transpose::deal(isa, &plan, index, cells, first_row, ring);
                            for y in 0..plan.height {
                                seams.mend(ring.row(y as isize));
                            }
                        }
                        halos[index].post(&mut slab, outbox);
                    },
                );
                Ok(slab)
            },
        );
        let slabs = slabs.into_iter().collect::<Result<_>>()?;
        Ok(Self {
            isa,
            plan,
            kernel,
            seams,
            own,
            slabs,
            halos,
            outboxes,
            workers,
            updates: 0,
        })
    }

    /// Makes the kernel ready, and returns the generations for a stride. They do not depend on which slabs are here.
    fn begin_stride(&mut self, most: &Count) -> u64 {
        // However small the board, a generation takes about as long as this many cells.
        let cost =
            (self.plan.size.cells() / (self.plan.slabs / self.own.len()) as u64).max(1 << 14);
        self.kernel.prepare(
            most.at_most(u64::MAX)
                .saturating_mul(cost)
                .saturating_add(self.updates),
        );
        let slowness = if self.own.len() == self.plan.slabs {
            self.kernel.slowness() as u64
        } else {
            1
        };
        let generations = most.at_most(
            (STRIDE_UPDATES / cost / slowness)
                .max(1)
                .next_multiple_of(self.plan.depth as u64),
        );
        self.updates = self.updates.saturating_add(generations * cost);
        generations
    }

    /// Has `pass` take the slabs through each pass, and fill the outboxes.
    fn passes(
        &mut self,
        generations: u64,
        mut pass: impl FnMut(&Common<I>, &mut [Slab], &mut [Outbox]),
    ) {
        for done in (0..generations).step_by(self.plan.depth) {
            let Self {
                isa,
                plan,
                kernel,
                seams,
                slabs,
                halos,
                outboxes: [posted, next],
                ..
            } = self;
            let depth = (generations - done).min(plan.depth as u64) as usize;
            pass(
                &Common {
                    isa: *isa,
                    depth,
                    kernel,
                    seams,
                    halos,
                    posted,
                },
                slabs,
                next,
            );
            self.outboxes.swap(0, 1);
        }
    }

    fn gather(&self, plane: usize) -> Result<Bitmap> {
        let height = self
            .own
            .clone()
            .map(|slab| self.plan.slab_rows(slab).len())
            .sum();
        let mut cells = Bitmap::empty(Size {
            height,
            ..self.plan.size
        })?;
        let pitch = cells.pitch();
        let mut rest = cells.words_mut();
        let shares = self.slabs.iter().map(|slab| {
            (
                slab,
                rest.split_off_mut(..self.plan.slab_rows(slab.index()).len() * pitch)
                    .unwrap_or_default(),
            )
        });
        self.workers.map(shares, |(slab, share)| {
            self.isa.enable(
                #[inline(always)]
                || transpose::gather(self.isa, &self.plan, slab, plane, share),
            );
        });
        cells.trim();
        Ok(cells)
    }
}

impl<I: Isa> Engine for Dense<I> {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        let (generations, workers) = (self.begin_stride(most), self.workers.clone());
        workers.enter(|| {
            self.passes(generations, |common, slabs, next| {
                workers.map(slabs.iter_mut().zip(next), |(slab, outbox)| {
                    common.pass(slab, outbox)
                });
            });
        });
        Ok(generations.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok((0..self.plan.planes)
            .map(|plane| self.gather(plane))
            .collect::<Result<Vec<_>>>()?
            .into())
    }

    fn summary(&self) -> Summary {
        let parts = self.workers.map(self.slabs.iter(), |slab| {
            self.isa.enable(
                #[inline(always)]
                || summary::of_slab(&self.plan, slab),
            )
        });
        Summary {
            population: parts.iter().map(|part| part.0).sum::<u64>().into(),
            bounds: parts
                .iter()
                .filter_map(|part| part.1)
                .reduce(|all, part| all.union(part))
                .map(Bounds::from),
        }
    }
}

impl<I: Isa> Traced for Dense<I> {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        let on_board = summary::on_board(&self.plan);
        let mut row = on_board.clone();
        let Plan { planes, height, .. } = self.plan;
        for words in self.slabs.iter().flat_map(|slab| {
            (0..planes * height).map(move |n| slab.row_words(n / height, n % height))
        }) {
            row.iter_mut()
                .zip(words)
                .zip(&on_board)
                .for_each(|((kept, word), mask)| *kept = word & mask);
            visit(&row);
        }
    }

    fn trace_cost(&self) -> f64 {
        4.0 * self.plan.slabs as f64
    }
}
