//! One process's rows of a board that several share.
//!
//! All the processes make the same plan, and each takes a run of its slabs. A pass steps first the slabs that
//! others read, and then the rest while those outboxes travel.

use std::ops::Range;
use std::sync::Arc;

use super::halo::Outbox;
use super::plan::Plan;
use super::slab::Slab;
use super::{Common, Dense};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::engine::{Engine, Summary, has_deep_surroundings};
use crate::kernel::{Backend, Isa, Kernel, with_isa};
use crate::platform::threads::Workers;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges};

/// Words for or from another process. Those between two processes arrive in the order of their sending.
pub(crate) struct Parcel<Words> {
    pub(crate) rank: usize,
    pub(crate) words: Words,
}

pub(crate) trait Link {
    /// Sends and receives, and calls `meanwhile` until that says that it has no more to do.
    fn exchange(
        &self,
        outgoing: Vec<Parcel<&[u64]>>,
        incoming: Vec<Parcel<&mut [u64]>>,
        meanwhile: &mut dyn FnMut() -> bool,
    );
}

/// All but the rank is the same in every process. The rule has two states.
pub(crate) struct Share {
    plan: Plan,
    own: Range<usize>,
    edges: Edges,
    rule: Rule,
    backend: Backend,
    threads: usize,
}

pub(crate) trait Band {
    /// As [`Engine::stride`], in all processes together.
    fn advance_some(&mut self, most: &Count, link: &dyn Link) -> u64;

    fn cells(&self) -> Result<Bitmap>;

    fn summary(&self) -> Summary;
}

impl Share {
    pub(crate) fn new(
        size: Size,
        edges: Edges,
        rule: &Rule,
        [rank, ranks]: [usize; 2],
        backend: Backend,
        threads: usize,
    ) -> Self {
        // Half of them can be stepped while the others' rows travel, with every thread busy.
        let (slabs, is_deep) = (
            2 * threads.max(2),
            has_deep_surroundings(Board::new(edges, size), rule),
        );
        let plan = Plan::cheapest(size, 1, backend.lanes(), is_deep, slabs * ranks);
        Self {
            plan,
            own: rank * slabs..(rank + 1) * slabs,
            edges,
            rule: rule.clone(),
            backend,
            threads,
        }
    }

    /// The rows that it answers for.
    pub(crate) fn rows(&self) -> Range<usize> {
        self.plan.slab_rows(self.own.start).start..self.plan.slab_rows(self.own.end - 1).end
    }

    /// The rows that it starts from, which may be one more.
    pub(crate) fn needed_rows(&self) -> Range<usize> {
        self.rows().start..self.plan.top(self.own.end * self.plan.down - 1) + self.plan.height
    }

    pub(crate) fn bytes(&self) -> u64 {
        let cells = Bitmap::bytes(Size {
            height: self.needed_rows().len(),
            ..self.plan.size
        });
        cells.saturating_add(self.plan.bytes() / (self.plan.slabs / self.own.len()) as u64)
    }

    pub(crate) fn start(&self, needed_rows: Arc<Bitmap>) -> Result<Box<dyn Band>> {
        let (kernel, workers) = (
            Kernel::new(&self.rule, Layout::Dealt, self.backend, &Default::default()),
            Workers::new(self.threads),
        );
        with_isa!(self.backend, |isa| {
            let dense = Dense::for_slabs(
                isa,
                self.plan,
                self.own.clone(),
                &[needed_rows],
                kernel,
                self.edges,
                workers,
            )?;
            Ok(Box::new(Linked::new(dense)))
        })
    }
}

struct Linked<I: Isa> {
    dense: Dense<I>,
    /// For each of its own slabs, the other processes that read it.
    readers: Vec<Vec<usize>>,
    has_begun: bool,
}

impl<I: Isa> Linked<I> {
    fn new(dense: Dense<I>) -> Self {
        let readers = dense.own.clone().map(|slab| {
            let ranks = dense
                .halos
                .chunks(dense.own.len())
                .enumerate()
                .filter(|(rank, _)| *rank != slab / dense.own.len());
            Vec::from_iter(
                ranks
                    .filter(|(_, halos)| halos.iter().any(|halo| halo.reads(slab)))
                    .map(|(rank, _)| rank),
            )
        });
        Self {
            readers: readers.collect(),
            dense,
            has_begun: false,
        }
    }
}

/// Exchanges the outboxes. With `common`, it first steps each slab: those that others read, and then meanwhile the rest.
fn pass<I: Isa>(
    common: Option<&Common<I>>,
    slabs: &mut [Slab],
    outboxes: &mut [Outbox],
    readers: &[Vec<usize>],
    workers: &Workers,
    link: &dyn Link,
) {
    let (first, count) = (slabs[0].index(), slabs.len());
    let (own, others): (Vec<_>, Vec<_>) = outboxes
        .iter_mut()
        .enumerate()
        .partition(|(slab, _)| (first..first + count).contains(slab));
    let mut work = Vec::from_iter(
        slabs
            .iter_mut()
            .zip(own.into_iter().map(|own| own.1))
            .zip(readers),
    );
    work.sort_by_key(|(_, readers)| readers.is_empty());
    let urgent = work
        .partition_point(|(_, readers)| !readers.is_empty())
        .next_multiple_of(workers.threads())
        .min(count);
    let step = |batch: &mut [((&mut Slab, &mut Outbox), &Vec<usize>)]| {
        common.inspect(|common| {
            drop(workers.map(batch.iter_mut(), |((slab, outbox), _)| {
                common.pass(slab, outbox)
            }))
        });
    };
    let (urgent, rest) = work.split_at_mut(urgent);
    step(urgent);
    let outgoing = urgent.iter().flat_map(|((_, outbox), readers)| {
        readers.iter().map(|&rank| Parcel {
            rank,
            words: &*outbox[0],
        })
    });
    let incoming = others.into_iter().filter_map(|(slab, outbox)| {
        Some(Parcel {
            rank: slab / count,
            words: &mut **outbox.first_mut()?,
        })
    });
    let mut batches = rest.chunks_mut(workers.threads());
    link.exchange(outgoing.collect(), incoming.collect(), &mut || {
        batches.next().map(step).is_some()
    });
}

impl<I: Isa> Band for Linked<I> {
    fn advance_some(&mut self, most: &Count, link: &dyn Link) -> u64 {
        let (
            workers,
            Self {
                dense,
                readers,
                has_begun,
            },
        ) = (self.dense.workers.clone(), self);
        if !std::mem::replace(has_begun, true) {
            pass::<I>(
                None,
                &mut dense.slabs,
                &mut dense.outboxes[0],
                readers,
                &workers,
                link,
            );
        }
        let generations = dense.begin_stride(most);
        dense.passes(generations, |common, slabs, next| {
            pass(Some(common), slabs, next, readers, &workers, link)
        });
        generations
    }

    fn cells(&self) -> Result<Bitmap> {
        self.dense.gather(0)
    }

    fn summary(&self) -> Summary {
        self.dense.summary()
    }
}
