//! The engine itself: a board's slabs, and the threads that take them from pass to pass.

use std::hash::Hasher;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::ops::{self, PassInput, SlabOps};
use super::plan::Plan;
use super::routes::{Outbox, Routes};
use super::slab::Slab;
use super::{ActivitySample, WholeBoard, summary};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Bounds, Point, Rect, Size};
use crate::engine::{CellAccess, Engine, EngineKind, Summary, Traced};
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::platform::stride_work;
use crate::platform::threads::Workers;
use crate::store::Bitmap;
use crate::world::{Edges, PlainBoard};

/// The cell updates in a *stride*, which is one call of `advance_some`. Longer strides wake the
/// threads less often, but delay progress reports and cancellation. This is about 8 ms at the speed
/// that docs/performance.md records for one thread.
const UPDATES_PER_STRIDE: u64 = stride_work(1 << 30);

/// A stride is rounded up to whole passes, unless the kernel's relative cost is above this. So slow
/// a kernel never waits for memory, and one pass of it could take seconds. It is an estimate. In a
/// browser, even a pass of Conway's rule would keep the user waiting.
const MAX_COST_FOR_WHOLE_PASSES: u64 = if cfg!(target_arch = "wasm32") { 1 } else { 32 };

/// However small the board, a generation takes about as long as this many cell updates. It is an
/// estimate.
const MIN_UPDATES_PER_GENERATION: u64 = 1 << 14;

/// A sketch takes about as long as this many generations. It is an estimate.
const SKETCH_COST: f64 = 4.0;

/// Advances one slab by one pass, and exports its rows to the given outbox.
pub(super) type StepSlab<'a> = dyn Fn(&mut Slab, &mut Outbox) + Sync + 'a;

/// A bounded board, or the part of it that this process holds.
pub(super) struct Dense {
    plan: Plan,
    kernel: Kernel,
    ops: Box<dyn SlabOps>,
    /// The *local* slabs, which are all of them unless the board is shared among processes.
    slabs: Vec<Slab>,
    /// The outboxes that the next pass reads. There is one for every slab of the board, but it is
    /// empty unless that slab is local or a local slab reads it.
    pub(super) outboxes: Vec<Outbox>,
    /// The outboxes that the next pass writes.
    next_outboxes: Vec<Outbox>,
    workers: Workers,
    /// The cell updates so far, which tell the kernel how much optimising the rule is worth.
    updates: u64,
}

impl Dense {
    /// A whole board, with one thread for each slab. `cells` has a bitmap for each plane.
    pub(super) fn new(
        plan: Plan,
        edges: Edges,
        cells: &[Arc<Bitmap>],
        kernel: Kernel,
    ) -> Result<Self> {
        let board = PlainBoard {
            edges,
            size: plan.size,
        };
        let routes = Routes::for_slabs(&plan, board);
        let workers = Workers::new(plan.slabs);
        Self::with_slabs(plan, board, &routes, 0..plan.slabs, cells, kernel, workers)
    }

    /// The `local` slabs of a board. The bitmaps in `cells` start at the first row of those slabs.
    pub(super) fn with_slabs(
        plan: Plan,
        board: PlainBoard,
        routes: &[Routes],
        local: Range<usize>,
        cells: &[Arc<Bitmap>],
        kernel: Kernel,
        workers: Workers,
    ) -> Result<Self> {
        let ops = ops::for_backend(kernel.backend(), plan, board, routes);
        let mut outboxes = new_outboxes(&plan, routes, &local)?;
        let next_outboxes = new_outboxes(&plan, routes, &local)?;
        let first_row = plan.rows_of_slabs(local.clone()).start;
        let tasks = local.clone().zip(&mut outboxes[local]);
        let slabs = workers.map(tasks, |(index, outbox)| {
            let mut slab = Slab::new(plan, index)?;
            ops.load(&mut slab, outbox, cells, first_row);
            Ok(slab)
        });
        Ok(Self {
            plan,
            kernel,
            ops,
            slabs: slabs.into_iter().collect::<Result<_>>()?,
            outboxes,
            next_outboxes,
            workers,
            updates: 0,
        })
    }

    /// Prepares the kernel for a stride, and returns the stride's length in generations.
    ///
    /// Processes that share a board all get the same length, as they must.
    pub(super) fn begin_stride(&mut self, max_generations: &Count) -> u64 {
        let processes = self.plan.slabs / self.slabs.len();
        let local_cells = self.plan.size.cells() / processes as u64;
        let updates_per_generation = local_cells.max(MIN_UPDATES_PER_GENERATION);

        let expected_updates = max_generations
            .at_most(u64::MAX)
            .saturating_mul(updates_per_generation)
            .saturating_add(self.updates);
        self.kernel.prepare(expected_updates);

        // The kernel's speed may differ from one process to another.
        let relative_cost = if processes == 1 {
            self.kernel.relative_cost() as u64
        } else {
            1
        };
        let mut full_stride = (UPDATES_PER_STRIDE / updates_per_generation / relative_cost).max(1);
        if relative_cost <= MAX_COST_FOR_WHOLE_PASSES {
            full_stride = full_stride.next_multiple_of(self.plan.halo_depth as u64);
        }
        let generations = max_generations.at_most(full_stride);
        let stride_updates = generations * updates_per_generation;
        self.updates = self.updates.saturating_add(stride_updates);
        generations
    }

    /// Advances by `generations`, in as many passes as that takes.
    ///
    /// For each pass, `schedule` receives the local slabs, the outboxes of all slabs, and a
    /// function to call with each local slab and its outbox. It must also fill any outbox that
    /// comes from another process.
    pub(super) fn run_passes(
        &mut self,
        generations: u64,
        mut schedule: impl FnMut(&mut [Slab], &mut [Outbox], &StepSlab),
    ) {
        let depth = self.plan.halo_depth;
        for done in (0..generations).step_by(depth) {
            let input = PassInput {
                generations: (generations - done).min(depth as u64) as usize,
                kernel: &self.kernel,
                outboxes: &self.outboxes,
            };
            let step = |slab: &mut Slab, outbox: &mut Outbox| self.ops.pass(slab, outbox, &input);
            schedule(&mut self.slabs, &mut self.next_outboxes, &step);
            mem::swap(&mut self.outboxes, &mut self.next_outboxes);
        }
    }

    /// One plane of the rows that the local slabs own.
    pub(super) fn bitmap(&self, plane: usize) -> Result<Bitmap> {
        let height_of = |slab: &Slab| {
            let index = slab.index();
            self.plan.rows_of_slabs(index..index + 1).len()
        };
        let mut bitmap = Bitmap::empty(Size {
            height: self.slabs.iter().map(height_of).sum(),
            ..self.plan.size
        })?;
        let pitch = bitmap.pitch();
        let mut rest = bitmap.words_mut();
        let tasks = self.slabs.iter().map(|slab| {
            let rows = rest.split_off_mut(..height_of(slab) * pitch);
            (slab, rows.unwrap_or_default())
        });
        self.workers
            .map(tasks, |(slab, rows)| self.ops.store(slab, plane, rows));
        bitmap.trim();
        Ok(bitmap)
    }
}

/// An outbox for every slab. Those that the `local` slabs neither read nor write are empty.
fn new_outboxes(plan: &Plan, routes: &[Routes], local: &Range<usize>) -> Result<Vec<Outbox>> {
    let local_routes = &routes[local.clone()];
    let new_outbox = |slab: usize| {
        if local.contains(&slab) || local_routes.iter().any(|routes| routes.reads_from(slab)) {
            routes[slab].new_outbox(plan)
        } else {
            Ok(Outbox::new())
        }
    };
    (0..plan.slabs).map(new_outbox).collect()
}

impl Engine for Dense {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        let generations = self.begin_stride(max_generations);
        let workers = self.workers.clone();
        self.run_passes(generations, |slabs, outboxes, step| {
            let tasks = slabs.iter_mut().zip(outboxes);
            workers.map(tasks, |(slab, outbox)| step(slab, outbox));
        });
        Ok(generations.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        let planes = (0..self.plan.planes).map(|plane| self.bitmap(plane));
        Ok(planes.collect::<Result<Vec<_>>>()?.into())
    }

    fn summary(&self) -> Summary {
        let parts = self
            .workers
            .map(self.slabs.iter(), |slab| self.ops.summary(slab));
        let population: u64 = parts.iter().map(|part| part.population).sum();
        let bounds = parts.iter().filter_map(|part| part.bounds);
        Summary {
            population: population.into(),
            bounds: bounds.reduce(Rect::union).map(Bounds::from),
        }
    }
}

impl Traced for Dense {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        for slab in &self.slabs {
            trace_slab(&self.plan, slab, visit);
        }
    }

    /// Each thread hashes its own slab, which also leaves the cells in that thread's cache.
    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        let hash_slab = |slab| {
            let mut hasher = FxHasher::default();
            let mut hash_row = |row: &[u64]| hasher.write(bytemuck::cast_slice(row));
            trace_slab(&self.plan, slab, &mut hash_row);
            hasher.finish()
        };
        visit(&self.workers.map(self.slabs.iter(), hash_slab));
    }

    fn trace_cost(&self) -> f64 {
        SKETCH_COST
    }
}

fn trace_slab(plan: &Plan, slab: &Slab, visit: &mut dyn FnMut(&[u64])) {
    // The bits beyond the board's width may differ between two times when the cells do not.
    let masks = summary::cell_masks(plan);
    let mut row = vec![0; masks.len()];
    for plane in 0..plan.planes {
        for y in 0..plan.band_height {
            let words = slab.row_words(plane, y);
            for ((cells, word), mask) in row.iter_mut().zip(words).zip(&masks) {
                *cells = word & mask;
            }
            visit(&row);
        }
    }
}

/// All the slabs must be local.
impl CellAccess for Dense {
    fn for_each_live_cell(&self, area: Rect, visit: &mut dyn FnMut(Point)) {
        let plan = &self.plan;
        let columns = area.low.x..=area.high.x;
        let positions: Vec<_> = columns
            .map(|x| plan.position_of_column(x as usize))
            .collect();
        let top = area.low.y as usize;
        let bottom = area.high.y as usize;
        for band in plan.band_of(top)..=plan.band_of(bottom) {
            let slab = &self.slabs[band / plan.bands_per_slab];
            let first_lane = plan.lane(band % plan.bands_per_slab, 0);
            let rows = plan.band_rows(band);
            for y in top.max(rows.start)..rows.end.min(bottom + 1) {
                let words = &slab.row_words(0, y - rows.start)[first_lane..];
                for (position, x) in positions.iter().zip(area.low.x..) {
                    let word = words[(position.vector - 1) * plan.lanes() + position.piece];
                    if word >> position.bit & 1 == 1 {
                        visit(Point::new(x, y as i64));
                    }
                }
            }
        }
    }

    fn toggle_cells(&mut self, cells: &[Point]) -> Result<()> {
        let plan = &self.plan;
        let mut edited_rows = vec![Vec::new(); plan.slabs];
        for cell in cells {
            let position = plan.position_of_column(cell.x as usize);
            let y = cell.y as usize;
            // The bands above the owner may repeat the row.
            let holds_row = |&band: &usize| y < plan.band_top(band) + plan.band_height;
            for band in (0..=plan.band_of(y)).rev().take_while(holds_row) {
                let slab = band / plan.bands_per_slab;
                let row = y - plan.band_top(band);
                self.slabs[slab].toggle(band % plan.bands_per_slab, row, position);
                edited_rows[slab].push(row);
            }
        }
        let slabs = self.slabs.iter_mut().zip(&mut self.outboxes);
        for ((slab, outbox), rows) in slabs.zip(&edited_rows) {
            if !rows.is_empty() {
                self.ops.finish_edit(slab, outbox, rows);
            }
        }
        Ok(())
    }
}

impl WholeBoard for Dense {
    fn sample_activity(&self) -> ActivitySample {
        ActivitySample::of(self.plan, &self.slabs, &self.workers)
    }
}
