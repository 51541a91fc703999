//! One process's rows of a board that several processes share.
//!
//! All the processes make the same plan, and each takes the same number of consecutive slabs, in
//! the order of their *ranks*, which number them from 0. Only outboxes travel between them. A pass
//! first steps the slabs that other processes read, and then steps the rest while those outboxes
//! are on their way.

use std::ops::Range;
use std::sync::Arc;

use super::board::{Dense, StepSlab};
use super::plan::Plan;
use super::planner::Planner;
use super::routes::{Outbox, Routes};
use super::slab::Slab;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::engine::{Engine, Summary, allows_deep_halo};
use crate::kernel::{Backend, Kernel, KernelCache};
use crate::platform::threads::Workers;
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Board, Edges, PlainBoard};

/// Words to send to another process, or room for words to receive from it.
pub(crate) struct RowMessage<Words> {
    /// The rank of the other process.
    pub(crate) rank: usize,
    pub(crate) words: Words,
}

/// Carries words between the processes.
pub(crate) trait Transport {
    /// Sends `outgoing` and fills `incoming`. The messages from one process to another must arrive
    /// in the order in which they were sent. While they travel, this calls `other_work` again and
    /// again until that returns false.
    fn exchange(
        &self,
        outgoing: Vec<RowMessage<&[u64]>>,
        incoming: Vec<RowMessage<&mut [u64]>>,
        other_work: &mut dyn FnMut() -> bool,
    );
}

/// The running engine of one process.
pub(crate) trait RankEngine {
    /// Does what [`Engine::advance_some`] does. All the processes must call it together.
    fn advance_some(&mut self, max_generations: &Count, link: &dyn Transport) -> u64;

    /// The rows that this process owns.
    fn cells(&self) -> Result<Bitmap>;

    /// This process's part of the board's population and bounds.
    fn summary(&self) -> Summary;
}

/// Which part of the board one process takes. It is known before any cells are loaded.
pub(crate) struct Share {
    plan: Plan,
    local_slabs: Range<usize>,
    edges: Edges,
    rule: Rule,
    backend: Backend,
    threads: usize,
}

impl Share {
    /// Every argument but `rank` must be the same in all the processes, and the rule must have two
    /// states.
    pub(crate) fn new(
        size: Size,
        edges: Edges,
        rule: &Rule,
        [rank, ranks]: [usize; 2],
        backend: Backend,
        threads: usize,
    ) -> Self {
        // With two slabs for each thread, all threads are busy both before and during an exchange.
        // Other processes read the first and last slab, so one thread needs more than two as well.
        let slabs_per_rank = 2 * threads.max(2);
        let planner = Planner {
            size,
            planes: 1,
            lanes: backend.lanes(),
            allows_deep_halos: allows_deep_halo(Board::new(edges, size), rule),
        };
        Self {
            plan: planner.for_slabs(slabs_per_rank * ranks),
            local_slabs: rank * slabs_per_rank..(rank + 1) * slabs_per_rank,
            edges,
            rule: rule.clone(),
            backend,
            threads,
        }
    }

    /// The rows of the board that this process owns.
    pub(crate) fn rows(&self) -> Range<usize> {
        self.plan.rows_of_slabs(self.local_slabs.clone())
    }

    /// The rows that [`Share::start`] needs. They may include the first row of the next process.
    pub(crate) fn needed_rows(&self) -> Range<usize> {
        let last_band = self.plan.first_band(self.local_slabs.end) - 1;
        self.rows().start..self.plan.band_top(last_band) + self.plan.band_height
    }

    /// The memory that this process takes for its slabs and for a bitmap of its rows.
    pub(crate) fn bytes(&self) -> u64 {
        let bitmap_bytes = Bitmap::bytes(Size {
            height: self.needed_rows().len(),
            ..self.plan.size
        });
        let ranks = self.plan.slabs / self.local_slabs.len();
        bitmap_bytes.saturating_add(self.plan.bytes() / ranks as u64)
    }

    /// Starts the engine on a bitmap of [`Share::needed_rows`].
    pub(crate) fn start(&self, needed_rows: Arc<Bitmap>) -> Result<Box<dyn RankEngine>> {
        let cache = KernelCache::default();
        let kernel = Kernel::new(&self.rule, Layout::Interleaved, self.backend, &cache);
        let workers = Workers::new(self.threads);
        let board = PlainBoard {
            edges: self.edges,
            size: self.plan.size,
        };
        let routes = Routes::for_slabs(&self.plan, board);
        let dense = Dense::with_slabs(
            self.plan,
            board,
            &routes,
            self.local_slabs.clone(),
            &[needed_rows],
            kernel,
            workers.clone(),
        )?;
        Ok(Box::new(Process {
            dense,
            exchanger: Exchanger::new(self.local_slabs.clone(), &routes, workers),
            has_exchanged: false,
        }))
    }
}

struct Process {
    dense: Dense,
    exchanger: Exchanger,
    /// Whether the outboxes of the starting cells have been exchanged, as the first pass needs.
    has_exchanged: bool,
}

impl RankEngine for Process {
    fn advance_some(&mut self, max_generations: &Count, link: &dyn Transport) -> u64 {
        let exchanger = &self.exchanger;
        if !self.has_exchanged {
            self.has_exchanged = true;
            exchanger.exchange(&mut self.dense.outboxes, link);
        }
        let generations = self.dense.begin_stride(max_generations);
        self.dense.run_passes(generations, |slabs, outboxes, step| {
            exchanger.step_and_exchange(slabs, outboxes, step, link);
        });
        generations
    }

    fn cells(&self) -> Result<Bitmap> {
        self.dense.bitmap(0)
    }

    fn summary(&self) -> Summary {
        self.dense.summary()
    }
}

/// Sends the local slabs' outboxes to the processes that read them, and receives theirs.
struct Exchanger {
    local_slabs: Range<usize>,
    /// For each local slab, the ranks of the other processes that read its outbox.
    readers: Vec<Vec<usize>>,
    workers: Workers,
}

/// A local slab that is to be stepped.
struct Task<'a> {
    slab: &'a mut Slab,
    outbox: &'a mut Outbox,
    readers: &'a [usize],
}

impl Exchanger {
    fn new(local_slabs: Range<usize>, routes: &[Routes], workers: Workers) -> Self {
        let slabs_per_rank = local_slabs.len();
        let own_rank = local_slabs.start / slabs_per_rank;
        let readers_of = |slab: usize| {
            let mut readers = Vec::new();
            for (rank, routes) in routes.chunks(slabs_per_rank).enumerate() {
                if rank != own_rank && routes.iter().any(|routes| routes.reads_from(slab)) {
                    readers.push(rank);
                }
            }
            readers
        };
        Self {
            readers: local_slabs.clone().map(readers_of).collect(),
            local_slabs,
            workers,
        }
    }

    /// Exchanges the outboxes as they are.
    fn exchange(&self, outboxes: &mut [Outbox], link: &dyn Transport) {
        let (local_outboxes, incoming) = self.split(outboxes);
        let outgoing = local_outboxes
            .into_iter()
            .zip(&self.readers)
            .flat_map(|(outbox, readers)| messages(outbox, readers));
        link.exchange(outgoing.collect(), incoming, &mut || false);
    }

    /// Takes the local slabs through one pass, and exchanges the outboxes that it fills.
    fn step_and_exchange(
        &self,
        slabs: &mut [Slab],
        outboxes: &mut [Outbox],
        step: &StepSlab,
        link: &dyn Transport,
    ) {
        let (local_outboxes, incoming) = self.split(outboxes);
        let mut tasks = Vec::with_capacity(slabs.len());
        for ((slab, outbox), readers) in slabs.iter_mut().zip(local_outboxes).zip(&self.readers) {
            tasks.push(Task {
                slab,
                outbox,
                readers,
            });
        }
        // The sort must be stable, because a receiver expects outboxes in the order of their slabs.
        tasks.sort_by_key(|task| task.readers.is_empty());

        // The first batch has every slab that has readers, and enough others to leave no thread
        // idle.
        let threads = self.workers.threads();
        let with_readers = tasks.partition_point(|task| !task.readers.is_empty());
        let first_batch_len = with_readers.next_multiple_of(threads).min(tasks.len());
        let (first_batch, rest) = tasks.split_at_mut(first_batch_len);
        self.step_batch(first_batch, step);

        let outgoing = first_batch
            .iter()
            .flat_map(|task| messages(task.outbox, task.readers));
        let mut batches = rest.chunks_mut(threads);
        let mut step_next_batch = || {
            let Some(batch) = batches.next() else {
                return false;
            };
            self.step_batch(batch, step);
            true
        };
        link.exchange(outgoing.collect(), incoming, &mut step_next_batch);
    }

    fn step_batch(&self, batch: &mut [Task], step: &StepSlab) {
        self.workers
            .map(batch.iter_mut(), |task| step(task.slab, task.outbox));
    }

    /// Separates the outboxes of the local slabs from those that other processes have to fill.
    fn split<'a>(
        &self,
        outboxes: &'a mut [Outbox],
    ) -> (Vec<&'a mut Outbox>, Vec<RowMessage<&'a mut [u64]>>) {
        let mut local = Vec::new();
        let mut incoming = Vec::new();
        for (slab, outbox) in outboxes.iter_mut().enumerate() {
            if self.local_slabs.contains(&slab) {
                local.push(outbox);
            } else if let Some(only_plane) = outbox.first_mut() {
                // The outboxes that no local slab reads have no planes, and are skipped.
                incoming.push(RowMessage {
                    rank: slab / self.local_slabs.len(),
                    words: &mut only_plane[..],
                });
            }
        }
        (local, incoming)
    }
}

/// The messages that take the only plane of an outbox to each of its readers.
fn messages<'a>(
    outbox: &'a Outbox,
    readers: &'a [usize],
) -> impl Iterator<Item = RowMessage<&'a [u64]>> {
    readers.iter().map(|&rank| RowMessage {
        rank,
        words: &outbox[0][..],
    })
}
