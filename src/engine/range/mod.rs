//! The engine for Larger than Life, on the plane and on every board.
//!
//! Cells are stored as bits, in *chunks* that exist only where there are cells. A cell can change
//! only if a cell within its range has just changed, so each chunk keeps a rectangle of *awake*
//! cells, and a generation steps only those. It works out the new cells of each such *patch* from
//! the old generation, on any number of threads, and only then stores them all.
//!
//! Within a patch, each cell's count is that of the cell above it plus a few running sums, so the
//! work for a square or a diamond does not depend on the range. The counts are ordinary integers of
//! the narrowest type that holds them, which is a byte up to range 7.
//!
//! | Module      | Job                                                        |
//! |-------------|------------------------------------------------------------|
//! | `chunks`    | Stores the cells, and copies out any area of the plane     |
//! | `copies`    | Says which cells an area beyond a board's edges stands for |
//! | `stepper`   | Steps one patch                                            |
//! | `taps`      | Finds the running sums for a neighbourhood                 |
//! | `counter`   | Orders those sums, and chooses the integer types           |
//! | `ring`      | Works out the running sums for the rows of a patch         |
//! | `occupancy` | Finds the empty parts of a patch                           |
//! | `sweep`     | Adds them up into counts                                   |
//! | `decision`  | Turns counts into births and survivals                     |

mod area;
mod block;
mod chunks;
mod copies;
mod counter;
mod decision;
mod lane;
mod occupancy;
mod ring;
mod stepper;
mod sweep;
mod taps;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::cycles::{Skipping, Traced};
use super::{Engine, EngineKind, Resources, Summary};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Rect};
use crate::pattern::Pattern;
use crate::platform::stride_work;
use crate::platform::threads::{Workers, thread_count};
use crate::rule::{Background, RangeRule, Rule};
use crate::world::Board;
use area::Area;
use block::Block;
use chunks::{Chunks, Grid};
use stepper::{Scratch, Stepper, Update};

/// What error messages call this engine.
const NAME: &str = "Larger than Life";

/// The work that each thread does in a stride, in the units of [`Stepper::work`]. It takes about
/// 3 ms.
const STRIDE_WORK: u64 = stride_work(1_500_000);

/// A thread must have this much work, or about 40 µs. With less, handing it out costs more than the
/// thread saves. It is an estimate.
const MIN_WORK_PER_THREAD: u64 = 20_000;

/// An estimate of the work that a patch costs apart from its counting.
const PATCH_OVERHEAD_WORK: u64 = 300;

/// With more passes than this the taps take most of the time, so a window's margin matters little.
/// Patches are then cut into strips, which are short jobs and keep their rings in the cache.
const MAX_PASSES_FOR_WIDE_PATCHES: usize = 32;

/// The width of those strips. It is an estimate.
const STRIP_WIDTH: usize = 256;

/// Starts the engine for a rule of this family. On the infinite plane the pattern holds the cells
/// that differ from the background, which depends on the generation.
pub(super) fn start(
    generation: &Count,
    pattern: Pattern,
    rule: &Rule,
    board: Option<Board>,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let grid = Grid::new(rule.range() as usize, board);
    let engine = RangeEngine::new(generation, &pattern, rule, board, grid, resources)?;
    Ok(Box::new(Skipping::new(engine, resources.budget)))
}

/// The memory for one bit plane of a board, when every cell of it changes.
pub(super) fn board_bytes(board: Board, range: u32) -> u64 {
    let grid = Grid::new(range as usize, Some(board));
    let old_and_new = 2 * grid.chunk_bytes(1);
    grid.chunks_for(board.size).saturating_mul(old_and_new)
}

/// The rules that the stored cells follow by turns, from this generation on.
fn rules_in_turn(generation: &Count, rule: &Rule, board: Option<Board>) -> Vec<Rule> {
    let Some(background) = rule.background().filter(|_| board.is_none()) else {
        return vec![rule.clone()];
    };
    let is_alive = background.is_alive_at(generation);
    let mut rules = vec![rule.for_differences(background, is_alive)];
    if background == Background::Alternating {
        rules.push(rule.for_differences(background, !is_alive));
    }
    rules
}

/// A generation that has been begun. The chunks are not touched until it is complete, so a large
/// one can be spread over many strides.
#[derive(Default)]
struct Pending {
    /// The patches that are still to be stepped.
    patches: Vec<Area>,
    updates: Vec<Update>,
    /// The work of all its patches.
    work: u64,
    /// The number of threads that it has work and memory for.
    threads: usize,
}

struct RangeEngine {
    /// The position of the chunks' (0, 0).
    origin: BigPoint,
    chunks: Chunks,
    stepper: Stepper,
    /// Which of the stepper's rules the next generation follows.
    phase: usize,
    /// The cells that may change in the next generation to be begun, by their chunk's corner.
    awake: FxHashMap<Point, Area>,
    pending: Pending,
    /// The limit on threads, once it has been needed.
    max_threads: Option<usize>,
    workers: Workers,
    scratches: Vec<Scratch>,
    /// The most memory that one of the scratches may have grown to.
    scratch_bytes: u64,
    budget: Budget,
    /// The most memory that the budget has allowed so far. Asking it again can be slow.
    allowed_bytes: u64,
}

impl RangeEngine {
    fn new(
        generation: &Count,
        pattern: &Pattern,
        rule: &Rule,
        board: Option<Board>,
        grid: Grid,
        resources: &Resources,
    ) -> Result<Self> {
        let rules = rules_in_turn(generation, rule, board);
        let range_rules: Vec<&RangeRule> = rules.iter().filter_map(Rule::as_range).collect();
        let backend = resources.simd.backend()?;
        let stepper = Stepper::new(&range_rules, rule.states(), backend);

        let budget = match board {
            Some(board) if board.is_finite() => resources.budget,
            _ => resources.budget.for_growth_and_copy(),
        };
        // The origin's coordinates are even, so that each triangle still points the same way.
        let origin = match board {
            Some(_) => BigPoint::default(),
            None => {
                let corner = pattern.compact_corner(NAME, budget)?;
                BigPoint::new(corner.x >> 1 << 1, corner.y >> 1 << 1)
            }
        };
        let mut engine = Self {
            chunks: Chunks::load(
                pattern,
                &origin,
                grid,
                rule.planes(),
                board,
                backend,
                budget,
            )?,
            origin,
            stepper,
            phase: 0,
            awake: FxHashMap::default(),
            pending: Pending::default(),
            max_threads: resources.threads,
            workers: Workers::new(1),
            scratches: Vec::new(),
            scratch_bytes: 0,
            budget,
            allowed_bytes: 0,
        };

        let starting_points: Vec<Rect> = match board {
            Some(board) if rule.fills_empty_space() => vec![board.rect()],
            _ => engine.chunks.bounding_boxes().collect(),
        };
        for rect in starting_points {
            engine.wake_around(rect);
        }
        Ok(engine)
    }

    /// Wakes the cells that can see into a rectangle. Seeing is mutual, across every kind of edge.
    fn wake_around(&mut self, changes: Rect) {
        let area = Area::from(changes).grown(self.stepper.range() as i64);
        let grid = self.chunks.grid;
        copies::for_each_piece(self.chunks.board, area, &mut |piece| {
            for part in grid.cut(piece.source) {
                let corner = grid.corner_of(part.corner());
                let awake = self.awake.entry(corner).or_insert(part);
                *awake = awake.union(part);
            }
        });
    }

    fn work_of(&self, patch: Area) -> u64 {
        self.stepper.work(patch) + PATCH_OVERHEAD_WORK
    }

    /// Lists the patches of the next generation, and makes sure that the budget allows it.
    fn begin_generation(&mut self) -> Result<()> {
        let has_many_passes = self.stepper.passes() > MAX_PASSES_FOR_WIDE_PATCHES;
        let strip_width = if has_many_passes { STRIP_WIDTH } else { 0 };
        let planes = self.chunks.planes;

        let mut patches = Vec::with_capacity(self.awake.len());
        let mut work = 0;
        let mut bytes = self.chunks.bytes();
        let mut scratch_bytes = self.scratch_bytes;
        for (&corner, area) in &self.awake {
            if !self.chunks.contains(corner) {
                bytes += self.chunks.grid.chunk_bytes(planes);
            }
            for patch in area.cut(strip_width, 0) {
                work += self.work_of(patch);
                bytes += Block::bytes(planes, patch.words(), patch.height());
                scratch_bytes = scratch_bytes.max(self.stepper.scratch_bytes(patch));
                patches.push(patch);
            }
        }

        let mut threads = self.useful_threads(work, patches.len());
        while let Err(error) = self.reserve(bytes + threads as u64 * scratch_bytes) {
            if threads == 1 {
                return Err(error);
            }
            threads /= 2;
        }
        self.scratch_bytes = scratch_bytes;
        self.scratches.resize_with(threads, Scratch::default);
        self.awake.clear();
        self.pending = Pending {
            updates: Vec::with_capacity(patches.len()),
            patches,
            work,
            threads,
        };
        Ok(())
    }

    /// The number of threads that are worth using for a generation. It starts them if need be.
    fn useful_threads(&mut self, work: u64, patches: usize) -> usize {
        let useful = (work / MIN_WORK_PER_THREAD).min(patches as u64) as usize;
        if useful <= 1 {
            return 1;
        }
        let max_threads = thread_count(self.max_threads);
        let wanted = useful.next_power_of_two().min(max_threads);
        self.max_threads = Some(max_threads);
        if wanted > self.workers.threads() {
            self.workers = Workers::new(wanted);
            // If the system refused the threads, it is not asked again.
            if self.workers.threads() < wanted {
                self.max_threads = Some(1);
            }
        }
        useful.min(self.workers.threads())
    }

    fn reserve(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.allowed_bytes {
            let what = format_args!("{NAME}, for this pattern,");
            self.budget.check(bytes, what)?;
            self.allowed_bytes = bytes;
        }
        Ok(())
    }

    /// Steps pending patches until each thread has done about `max_work`. It returns that work.
    fn step_patches(&mut self, max_work: u64) -> Result<u64> {
        let threads = self.pending.threads;
        let mut first = self.pending.patches.len();
        let mut work = 0;
        let mut count = 0;
        while first > 0 && (work < max_work * threads as u64 || count < threads) {
            first -= 1;
            count += 1;
            work += self.work_of(self.pending.patches[first]);
        }

        let batch = &self.pending.patches[first..];
        let next_index = AtomicUsize::new(0);
        let step_batch = |scratch: &mut Scratch| -> Result<Vec<Update>> {
            let mut updates = Vec::new();
            while let Some(&patch) = batch.get(next_index.fetch_add(1, Ordering::Relaxed)) {
                updates.extend(
                    self.stepper
                        .step(patch, self.phase, &self.chunks, scratch)?,
                );
            }
            Ok(updates)
        };
        let results = match &mut self.scratches[..] {
            [scratch] => vec![step_batch(scratch)],
            scratches => self.workers.map(scratches.iter_mut(), step_batch),
        };
        let updates = results.into_iter().collect::<Result<Vec<_>>>()?;
        self.pending.updates.extend(updates.into_iter().flatten());
        self.pending.patches.truncate(first);
        Ok(work / threads as u64)
    }

    fn finish_generation(&mut self) {
        for update in std::mem::take(&mut self.pending.updates) {
            self.chunks.write(update.patch, update.cells);
            self.wake_around(update.changes);
        }
        self.phase = (self.phase + 1) % self.stepper.phases();
    }

    fn is_still(&self) -> bool {
        self.awake.is_empty() && self.pending.patches.is_empty()
    }

    /// Works for one stride, and counts the generations that it completes in `done`.
    fn run_stride(&mut self, max_generations: u64, done: &mut u64) -> Result<()> {
        let mut work = 0;
        while *done < max_generations && work < STRIDE_WORK && !self.is_still() {
            if self.pending.patches.is_empty() {
                self.begin_generation()?;
            }
            work += self.step_patches(STRIDE_WORK - work)?;
            if self.pending.patches.is_empty() {
                self.finish_generation();
                *done += 1;
            }
        }
        Ok(())
    }
}

impl Engine for RangeEngine {
    fn kind(&self) -> EngineKind {
        match self.chunks.board {
            Some(_) => EngineKind::Dense,
            None => EngineKind::Sparse,
        }
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        if self.is_still() {
            return Ok(max_generations.clone());
        }
        let max_generations = max_generations.at_most(u64::MAX);
        let mut done = 0;
        let result = self.run_stride(max_generations, &mut done);
        // An error that follows some progress comes again in the next call.
        match result {
            Err(error) if done == 0 => Err(error),
            _ => Ok(done.into()),
        }
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.chunks.to_pattern(self.budget)?.shifted(&self.origin))
    }

    fn summary(&self) -> Summary {
        let rect = self.chunks.bounding_boxes().reduce(Rect::union);
        Summary {
            population: self.population(),
            bounds: rect.map(|rect| Bounds::from(rect).shifted(&self.origin)),
        }
    }

    fn population(&self) -> Count {
        self.chunks.population().into()
    }
}

impl Traced for RangeEngine {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        for (corner, block) in self.chunks.sorted() {
            visit(&[self.phase as u64, corner.x as u64, corner.y as u64]);
            visit(block.words());
        }
    }

    /// Hashing 64 bytes takes about as long as one unit of work.
    fn trace_cost(&self) -> f64 {
        (self.chunks.bytes() / 64) as f64 / self.pending.work.max(1) as f64
    }
}
