//! The sparse engine: only the parts of the plane where something is happening.
//!
//! # Tiles
//!
//! The plane is cut into tiles that are made as the pattern reaches them and freed when it has left
//! (`grid`). A tile is a little narrower than a word, so that with a margin of `DEPTH` cells from its
//! eight neighbours each row fills one. That *window* holds all that can reach the tile in `DEPTH`
//! generations, so one *visit* advances it that far without looking up. Each lane of a vector visits
//! another tile, and the kernels are the dense engine's (`visit`).
//!
//! # Sleep
//!
//! If a window is the same as at the last visit, so is the outcome. A tile is therefore only visited
//! after it, or the near edge of a neighbour, has changed (`alarms`). Whatever has a period that
//! divides `DEPTH` costs nothing. A *round* visits all the tiles that are awake.
//!
//! There are two copies of all cells: a round reads one and writes the other, so threads share
//! nothing that changes. A tile only falls asleep after a visit that left its two copies equal.
//!
//! # Bounded worlds
//!
//! The same tiles run a board that is mostly empty or still. A window that sticks out of the board
//! is completed through the world's point mapping (`rim`).

mod alarms;
mod grid;
mod rim;
#[cfg(test)]
mod tests;
mod visit;

use super::{Engine, EngineKind, Resources, Summary, Traced, has_deep_surroundings};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Rect};
use crate::circuit::Layout;
use crate::kernel::{Isa, Kernel, MAX_LANES, with_isa};
use crate::pattern::Pattern;
use crate::platform::threads::{Workers, thread_count};
use crate::rule::Rule;
use crate::store::{Canvas, Tiles, bits};
use crate::world::Board;
use grid::{Grid, Rows};
use visit::{Findings, Visits};

/// The most generations in a visit.
const DEPTH: usize = 6;
const TILE_WIDTH: usize = 64 - 2 * DEPTH;
const TILE_HEIGHT: usize = 32;
pub(super) const TILE_CELLS: f64 = (TILE_WIDTH * TILE_HEIGHT) as f64;
pub(super) const VISIT_UPDATES: f64 = TILE_CELLS * DEPTH as f64;
pub(super) const TILE_BYTES: f64 = grid::TILE_BYTES as f64;

/// A tile's number.
type Tile = u32;

/// The tile that stands in for every missing one. It is always empty, and never visited.
const NOWHERE: Tile = 0;

/// Rows are moved in whole vectors, so a window has this many above and below its tile, of which `DEPTH` count.
const MARGIN: usize = MAX_LANES;
const WINDOW_ROWS: usize = TILE_HEIGHT + 2 * MARGIN;

type Window = [u64; WINDOW_ROWS];

/// Visits in a stride: a millisecond or two.
const STRIDE_VISITS: u64 = 20_000;

/// What a round costs however few tiles are awake, and what a tile at a board's edge costs, in visits.
const ROUND_VISITS: u64 = 8;
const RIM_VISITS: u64 = 30;

/// With fewer tiles each, more threads lose more in meeting than they gain.
const TILES_A_THREAD: usize = 160;

pub(super) struct Sparse {
    /// Where the grid's (0, 0) is on the plane.
    origin: BigPoint,
    grid: Grid,
    /// Under birth on 0 a missing tile would not stay empty, so the whole board has tiles.
    keeps_empty_tiles: bool,
    kernel: Kernel,
    /// The user's limit, until there is work for several threads.
    threads: Option<usize>,
    workers: Workers,
    /// The generations in the last round. Sleep is only sound from one round to another of the same depth.
    depth: usize,
    most_depth: u64,
    awake: Vec<Tile>,
    /// What the last round left to do before the next.
    findings: Findings,
    visits: u64,
    /// Visits a generation in the last stride.
    pace: f64,
}

impl Sparse {
    /// On a board, the pattern lies inside it.
    pub(super) fn new(
        pattern: &Pattern,
        rule: &Rule,
        board: Option<Board>,
        resources: &Resources,
    ) -> Result<Self> {
        let budget = resources.budget.for_growth();
        // A vast pattern is refused at once, by an estimate that errs low.
        budget.check(bytes_for(pattern, rule) / 4, grid::NAME)?;
        let origin = if board.is_some() {
            BigPoint::default()
        } else {
            pattern.corner_for(grid::NAME, budget)?
        };
        let mut grid = Grid::new(board, rule.planes(), budget)?;
        pattern.try_for_each_in(&origin, Rect::EVERYWHERE, |at, words| {
            grid.set_words(at, words)
        })?;
        let keeps_empty_tiles = rule.fills_empty_space();
        if let Some(board) = board.filter(|_| keeps_empty_tiles) {
            let (last, ..) = grid::place(board.rect().high);
            (0..=last.y)
                .flat_map(|y| (0..=last.x).map(move |x| Point::new(x, y)))
                .try_for_each(|key| grid.tile_at(key).map(drop))?;
        }
        Ok(Self {
            keeps_empty_tiles,
            origin,
            pace: Self::pace_for(grid.len() as f64 * TILE_CELLS),
            grid,
            kernel: resources.kernel(rule, Layout::Narrow)?,
            threads: resources.threads,
            workers: Workers::new(1),
            depth: 0,
            most_depth: if board.is_none_or(|board| has_deep_surroundings(board, rule)) {
                DEPTH as u64
            } else {
                1
            },
            awake: Vec::new(),
            findings: Findings::default(),
            visits: 0,
        })
    }

    /// Whether it would have room for a pattern, and for some growth.
    pub(super) fn could_hold(pattern: &Pattern, rule: &Rule, budget: Budget) -> bool {
        budget
            .for_growth()
            .allows(bytes_for(pattern, rule).saturating_mul(3))
            && pattern.corner_for(grid::NAME, budget).is_ok()
    }

    /// The tiles that exist.
    pub(super) fn tiles(&self) -> f64 {
        self.grid.len() as f64
    }

    /// Visits so far.
    pub(super) fn visits(&self) -> f64 {
        self.visits as f64
    }

    /// Visits a generation, at present.
    pub(super) fn pace(&self) -> f64 {
        self.pace
    }

    /// The pace when all of this area is awake.
    pub(super) fn pace_for(area: f64) -> f64 {
        (area / TILE_CELLS + ROUND_VISITS as f64) / DEPTH as f64
    }

    /// The threads that a round has at present.
    pub(super) fn threads(&self) -> usize {
        (self.awake.len() / TILES_A_THREAD).clamp(1, self.workers.threads())
    }

    /// Makes and frees tiles, and lists those to visit. If memory runs out, it can be called again.
    fn prepare_round(&mut self, depth: usize) -> Result<()> {
        if depth != self.depth {
            self.findings.of_fresh_start(&self.grid);
        }
        while let Some(&key) = self.findings.wanted.last() {
            let tile = self.grid.tile_at(key)?;
            self.grid.alarms().ring(tile);
            self.findings.wanted.pop();
        }
        self.findings
            .emptied
            .drain(..)
            .filter(|_| !self.keeps_empty_tiles)
            .for_each(|tile| self.grid.free_if_asleep(tile));
        self.grid.take_awake(&mut self.awake);
        self.depth = depth;
        Ok(())
    }

    fn round(&mut self, workers: &Workers) {
        let threads = (self.awake.len() / TILES_A_THREAD).clamp(1, workers.threads());
        let (map, mut next) = self.grid.open_round();
        let (kernel, depth) = (&self.kernel, self.depth);
        let visit = |tiles: &[Tile], next: &mut [_], findings: &mut Findings| {
            with_isa!(kernel.backend(), |isa| isa.enable(
                #[inline(always)]
                || kernel.run(
                    isa,
                    Visits {
                        map,
                        tiles,
                        next,
                        depth,
                        findings
                    }
                ),
            ));
        };
        if threads == 1 {
            visit(
                &self.awake,
                &mut next[self.awake[0] as usize * map.planes..],
                &mut self.findings,
            );
        } else {
            let shares = self.awake.chunks(self.awake.len().div_ceil(threads)).rev();
            let shares = shares.map(|tiles| {
                (
                    tiles,
                    next.split_off_mut(tiles[0] as usize * map.planes..)
                        .unwrap_or_default(),
                )
            });
            let found = workers.map(shares, |(tiles, next)| {
                let mut findings = Findings::default();
                visit(tiles, next, &mut findings);
                findings
            });
            found
                .into_iter()
                .for_each(|findings| self.findings.add(findings));
        }
        self.grid.close_round();
        self.visits += self.awake.len() as u64
            + ROUND_VISITS
            + RIM_VISITS * std::mem::take(&mut self.findings.rims);
    }

    fn rounds(&mut self, most: &Count, workers: &Workers) -> Result<Count> {
        let (limit, enough) = (
            most.at_most(u64::MAX),
            self.visits + STRIDE_VISITS * workers.threads() as u64,
        );
        let mut done = 0;
        while done < limit && self.visits < enough {
            let depth = (limit - done).min(self.most_depth);
            match self.prepare_round(depth as usize) {
                Err(error) if done == 0 => return Err(error),
                Err(_) => break,
                Ok(()) if self.awake.is_empty() => {
                    return Ok(Count(&most.0 - (&most.0 - done) % depth));
                }
                Ok(()) => self.round(workers),
            }
            done += depth;
        }
        Ok(done.into())
    }

    fn live_tiles(&self) -> impl Iterator<Item = (Point, &[Rows])> {
        self.grid
            .tiles()
            .filter(|(_, planes)| planes[0].iter().any(|&row| row != 0))
    }
}

fn bytes_for(pattern: &Pattern, rule: &Rule) -> u64 {
    (pattern.occupied_area() / TILE_CELLS * TILE_BYTES * rule.planes() as f64) as u64
}

/// The place of the lowest bit of a tile's first row, which is in its left margin.
fn word_corner(key: Point) -> Point {
    Point::new(
        key.x * TILE_WIDTH as i64 - DEPTH as i64,
        key.y * TILE_HEIGHT as i64,
    )
}

impl Engine for Sparse {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        // The run may soon leave these tiles, so only the near future counts.
        let ahead = (self.pace * most.approximate()).min(STRIDE_VISITS as f64);
        self.kernel
            .prepare(((self.visits() + ahead) * VISIT_UPDATES) as u64);
        let (before, is_busy) = (
            self.visits(),
            self.pace * DEPTH as f64 >= 2.0 * TILES_A_THREAD as f64,
        );
        if is_busy && self.threads != Some(self.workers.threads()) {
            self.workers = Workers::new(thread_count(self.threads));
            self.threads = Some(self.workers.threads());
        }
        let workers = if is_busy {
            self.workers.clone()
        } else {
            Workers::new(1)
        };
        let done = workers.enter(|| self.rounds(most, &workers))?;
        self.pace = (self.visits() - before) / done.approximate();
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        let mut tiles = vec![Tiles::default(); self.kernel.planes()];
        for (key, planes) in self.live_tiles() {
            let Point { x, y, .. } = word_corner(key);
            // Half by half, so that one word after another goes to the same tile of the store.
            let first_half = bits::low_mask(64 - (x & 63) as usize);
            for (tiles, rows) in tiles.iter_mut().zip(planes) {
                tiles.reserve(4, self.grid.budget)?;
                for half in [first_half, !first_half] {
                    rows.iter()
                        .zip(y..)
                        .for_each(|(row, y)| tiles.set_word(Point::new(x, y), row & half));
                }
            }
        }
        Ok(Pattern::from(tiles).shifted(&self.origin))
    }

    fn population(&self) -> Count {
        let count = with_isa!(self.kernel.backend(), |isa| isa.enable(
            #[inline(always)]
            || {
                let mut count = 0;
                for (_, planes) in self.grid.tiles() {
                    for row in planes[0] {
                        count += u64::from(row.count_ones());
                    }
                }
                count
            },
        ));
        count.into()
    }

    fn summary(&self) -> Summary {
        let extents = self
            .grid
            .tiles()
            .filter_map(|(key, planes)| bits::rect(word_corner(key), &planes[0]));
        Summary {
            population: self.population(),
            bounds: extents
                .reduce(Rect::union)
                .map(|rect| Bounds::from(rect).shifted(&self.origin)),
        }
    }
}

impl Traced for Sparse {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        let mut tiles = Vec::from_iter(self.live_tiles());
        tiles.sort_unstable_by_key(|(key, _)| (key.y, key.x));
        for (key, planes) in tiles {
            visit(&[key.x as u64, key.y as u64]);
            visit(planes.as_flattened());
        }
    }

    fn trace_cost(&self) -> f64 {
        self.tiles() * self.threads() as f64 / self.pace().max(1.0)
    }
}
