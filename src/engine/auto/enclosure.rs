//! Runs the infinite plane on the dense engine, while a pattern is busy all over its bounding box.
//!
//! An *enclosure* is a flat board with a wide, empty margin around the pattern. A cell's influence
//! spreads by at most one cell per generation. So the board's dead edges change nothing for as many
//! generations as there are empty cells between them and the pattern.
//!
//! Before that many have passed, the enclosure is *reviewed*. A review measures the gap again, and
//! estimates from two samples of the cells how many tiles would be awake.

use super::DENSE_UPDATES_PER_VISIT;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Size};
use crate::engine::dense::{self, ActivitySample, WholeBoard};
use crate::engine::sparse::{self, Sparse};
use crate::engine::{Engine, EngineKind, Resources, Summary};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::Edges;

/// The generations between the two samples of a review. Reviews come at multiples of this number,
/// which is a multiple of every period that can sleep on tiles, and of most dense passes.
const REVIEW_GENERATIONS: u64 = 48;

/// The margin is [`REVIEW_GENERATIONS`], and this many times the square root of the pattern's side.
/// A wider margin is outgrown less often, but has more empty cells to step. The square root balances
/// the two costs.
const MARGIN_PER_ROOT_OF_SIDE: u64 = 3;

/// An enclosure is chosen if it promises to be this many times faster than tiles. The excess pays
/// for its reviews, and keeps the cells from moving straight back.
const MIN_EXPECTED_SPEEDUP: f64 = 1.4;

/// Moving the cells into an enclosure and out again costs as much as this many of its generations.
const MOVE_GENERATIONS: f64 = 100.0;

/// With fewer awake cells than this, the margin and the fixed costs leave nothing to gain.
const MIN_AWAKE_CELLS: f64 = 512.0 * 512.0;

/// The longest side of a pattern in an enclosure. It keeps the arithmetic far from overflow.
const MAX_PATTERN_SIDE: u64 = 1 << 24;

/// Where an enclosure lies on the plane.
pub(super) struct Area {
    corner: BigPoint,
    size: Size,
}

impl Area {
    /// The area for a pattern with these bounds, unless that is too large.
    pub(super) fn around(bounds: &Bounds) -> Option<Self> {
        let width = bounds.width().to_u64()?;
        let height = bounds.height().to_u64()?;
        if width.max(height) > MAX_PATTERN_SIDE {
            return None;
        }
        let margin = REVIEW_GENERATIONS + MARGIN_PER_ROOT_OF_SIDE * width.min(height).isqrt();
        let offset = Point::new(margin as i64, margin as i64);
        Some(Self {
            corner: bounds.corner().minus(&offset.into()),
            size: Size::new(
                (width + 2 * margin).next_multiple_of(64) as usize,
                (height + 2 * margin) as usize,
            ),
        })
    }

    /// What one generation costs, in visits.
    pub(super) fn pace(&self) -> f64 {
        self.size.cells() as f64 / DENSE_UPDATES_PER_VISIT
    }

    /// Whether the budget holds an enclosure together with tiles all over it, and a copy or two of
    /// the cells on their way from one to the other. The cells can then always move back.
    pub(super) fn fits(&self, rule: &Rule, resources: &Resources) -> bool {
        let tile_bytes = Sparse::tiles_to_cover(self.size) * sparse::TILE_BYTES;
        dense::bytes(self.size, resources).is_ok_and(|board_bytes| {
            let bytes = (3.0 * board_bytes as f64 + 2.0 * tile_bytes) * rule.planes() as f64;
            resources.budget.for_growth_and_copy().allows(bytes as u64)
        })
    }

    /// Whether an enclosure here would pay within this many generations, given the pace of tiles.
    pub(super) fn beats_tiles(&self, tile_pace: f64, generations: f64) -> bool {
        MIN_EXPECTED_SPEEDUP * self.pace() < tile_pace
            && (tile_pace - self.pace()) * generations > MOVE_GENERATIONS * self.pace()
    }
}

/// What the latest review has found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Keep,
    /// The pattern has come too near an edge. Tiles would have this pace.
    Outgrown {
        tile_pace: f64,
    },
    TilesAreFaster,
}

pub(super) struct Enclosure {
    board: Box<dyn WholeBoard>,
    area: Area,
    threads: usize,
    /// The number of generations that it has advanced.
    age: u64,
    next_review_age: u64,
    /// The sample from [`REVIEW_GENERATIONS`] generations before the next review, once that is past.
    first_sample: Option<ActivitySample>,
    verdict: Verdict,
}

impl Enclosure {
    /// Whether any enclosure could beat tiles of this pace. Under a rule table none does, because
    /// tiles skip the rows in which nothing moves.
    pub(super) fn could_pay(rule: &Rule, tile_pace: f64) -> bool {
        tile_pace >= Sparse::pace_for(MIN_AWAKE_CELLS)
            && !rule.fills_empty_space()
            && rule.as_table().is_none()
    }

    /// Copies a pattern into the area that was made for its bounds.
    pub(super) fn new(
        pattern: &Pattern,
        rule: &Rule,
        area: Area,
        resources: &Resources,
    ) -> Result<Self> {
        let planes = pattern.windows(&area.corner, area.size, rule.planes())?;
        Ok(Self {
            board: dense::start(&planes, rule, Edges::Flat, resources)?,
            threads: dense::threads(area.size, resources),
            area,
            age: 0,
            next_review_age: REVIEW_GENERATIONS,
            first_sample: None,
            verdict: Verdict::Keep,
        })
    }

    /// It advances only while this is [`Verdict::Keep`].
    pub(super) fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What one generation costs each thread, in visits.
    pub(super) fn pace_per_thread(&self) -> f64 {
        self.area.pace() / self.threads as f64
    }

    pub(super) fn cells(&self) -> f64 {
        self.area.size.cells() as f64
    }

    /// The fewest empty cells between the pattern and an edge. It is 0 if there is no pattern.
    fn gap(&self) -> u64 {
        let bounds = self.board.summary().bounds;
        let Some(pattern) = bounds.and_then(|bounds| bounds.to_rect()) else {
            return 0;
        };
        let far_corner = self.area.size.rect().high;
        let left_and_top = pattern.low.x.min(pattern.low.y);
        let right_and_bottom = (far_corner.x - pattern.high.x).min(far_corner.y - pattern.high.y);
        left_and_top.min(right_and_bottom) as u64
    }

    fn review(&mut self, first_sample: &ActivitySample) {
        let sample = self.board.sample_activity();
        let tile_pace = Sparse::pace_for(sample.share_changed_since(first_sample) * self.cells());
        // A young run is reviewed often, so that a pattern which soon goes still soon leaves.
        let wait = self.gap().min(self.age) / REVIEW_GENERATIONS * REVIEW_GENERATIONS;
        self.next_review_age = self.age + wait;
        if tile_pace < self.area.pace() {
            self.verdict = Verdict::TilesAreFaster;
        } else if wait == 0 {
            self.verdict = Verdict::Outgrown { tile_pace };
        }
    }
}

impl Engine for Enclosure {
    /// It stands in for tiles, and is reported as they are.
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        if self.verdict != Verdict::Keep {
            return Ok(0.into());
        }
        let mut limit = self.next_review_age - self.age;
        if limit > REVIEW_GENERATIONS {
            limit -= REVIEW_GENERATIONS;
        } else if self.first_sample.is_none() {
            self.first_sample = Some(self.board.sample_activity());
        }
        let limit = max_generations.at_most(limit);
        let done = self.board.advance_some(&limit.into())?;
        self.age += done.at_most(limit);
        if let Some(first_sample) = self
            .first_sample
            .take_if(|_| self.age == self.next_review_age)
        {
            self.review(&first_sample);
        }
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.board.pattern()?.shifted(&self.area.corner))
    }

    fn summary(&self) -> Summary {
        let Summary { population, bounds } = self.board.summary();
        Summary {
            population,
            bounds: bounds.map(|bounds| bounds.shifted(&self.area.corner)),
        }
    }
}
