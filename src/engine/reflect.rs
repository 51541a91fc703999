//! The `reflect` world, in which spaceships bounce off the edges.
//!
//! A *cluster* is a group of live cells that are linked by short distances. Before each generation,
//! every cluster that would give birth to a cell beyond an edge is flipped within its bounding box,
//! so that it faces away from that edge. The generation itself is that of a flat world.
//!
//! Cells are handled a word at a time. A word's *start* is the position of its lowest bit, whose
//! column is a multiple of 64.

use std::collections::VecDeque;

use super::auto::AutoBoard;
use super::{Engine, EngineKind, Resources, Summary, Traced};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::{Canvas, bits};
use crate::world::{Board, Edges};

/// Two cells are in the same cluster if they are at most this far apart on both axes. That is the
/// greatest distance at which they have a neighbour in common.
const LINK_DISTANCE: i64 = 2;

/// Runs a flat world, and stops it to bounce the cells whenever one may have reached an edge.
pub(super) struct Reflecting {
    flat: AutoBoard,
    size: Size,
    rule: Rule,
    /// How many more generations can run before the edges have to be checked again.
    safe_generations: u64,
}

impl Reflecting {
    pub(super) fn new(pattern: Pattern, rule: Rule, size: Size, resources: &Resources) -> Self {
        let board = Board::new(Edges::Flat, size);
        Self {
            flat: AutoBoard::new(pattern, rule.clone(), board, resources),
            size,
            rule,
            safe_generations: 0,
        }
    }

    /// Bounces the cells if any is at an edge, and returns how many generations are then safe.
    fn check_edges(&mut self) -> Result<u64> {
        let bounds = self.flat.summary().bounds;
        let Some(Rect { low, high }) = bounds.and_then(|bounds| bounds.to_rect()) else {
            return Ok(u64::MAX);
        };
        let last = self.size.rect().high;
        let margin = low.x.min(low.y).min(last.x - high.x).min(last.y - high.y);
        if margin == 0 {
            self.bounce_cells()?;
        }
        // A pattern grows by at most one cell in each generation.
        Ok(margin.max(1) as u64)
    }

    fn bounce_cells(&mut self) -> Result<()> {
        let budget = self.flat.budget();
        let pattern = self.flat.pattern_mut()?;
        if pattern.is_bitmap() {
            return bounce(pattern.make_bitmap(self.size)?, self.size, &self.rule);
        }
        let mut tiles = pattern.to_tiles(budget)?;
        bounce(&mut tiles, self.size, &self.rule)?;
        *pattern = tiles.into();
        Ok(())
    }
}

impl Engine for Reflecting {
    fn kind(&self) -> EngineKind {
        self.flat.kind()
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        if self.safe_generations == 0 {
            self.safe_generations = self.check_edges()?;
        }
        let limit = max_generations.at_most(self.safe_generations);
        let done = self.flat.advance_some(&limit.into())?;
        self.safe_generations -= done.at_most(self.safe_generations);
        Ok(done)
    }

    fn pattern(&self) -> Result<Pattern> {
        self.flat.pattern()
    }

    fn summary(&self) -> Summary {
        self.flat.summary()
    }
}

impl Traced for Reflecting {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        self.flat.trace(visit);
    }

    fn trace_cost(&self) -> f64 {
        self.flat.trace_cost()
    }
}

/// Flips the clusters that are about to leave the board.
pub(super) fn bounce(cells: &mut impl Canvas, size: Size, rule: &Rule) -> Result<()> {
    let escaping = EscapingCells::find(cells, size, rule)?;
    if escaping.left_or_right.is_empty() && escaping.top_or_bottom.is_empty() {
        return Ok(());
    }
    // All the clusters are removed before any is put back, because a flipped cluster may touch
    // another.
    let mut removed = cells.blank()?;
    let mut clusters = Vec::new();
    for &seed in escaping.left_or_right.iter().chain(&escaping.top_or_bottom) {
        let mut cluster = Cluster::new(seed);
        let is_new = take_cluster(cells, seed, |start, word| {
            removed.add_word(start, word);
            cluster.include(start, word, &escaping);
        });
        if is_new {
            clusters.push(cluster);
        }
    }
    for cluster in clusters {
        take_cluster(&mut removed, cluster.seed, |start, word| {
            cluster.put_flipped(cells, start, word);
        });
    }
    Ok(())
}

/// The live cells that are next to a birth beyond an edge. Each list is in reading order.
struct EscapingCells {
    left_or_right: Vec<Point>,
    top_or_bottom: Vec<Point>,
}

impl EscapingCells {
    fn find(cells: &impl Canvas, size: Size, rule: &Rule) -> Result<Self> {
        let last = size.rect().high;
        let is_alive = |point: Point| size.contains(point) && has_cell(cells.word(point), point.x);
        let is_born = |x: i64, y: i64| {
            let block = rule.block(|[dx, dy, _]| is_alive(Point::new(x + dx, y + dy)));
            rule.next(0, block) == 1
        };

        // A canvas may also visit words outside the area that is asked for, so both loops check
        // that a word is on the edge.
        let mut left_or_right = Vec::new();
        for (x, outside_x) in [(0, -1), (last.x, last.x + 1)] {
            cells.try_for_each_word(Rect::new([x, x], [0, last.y]), |start, word| {
                let is_on_edge = start.x == word_start(x) && has_cell(word, x);
                if is_on_edge && (-1..=1).any(|dy| is_born(outside_x, start.y + dy)) {
                    left_or_right.push(Point::new(x, start.y));
                }
                Ok(())
            })?;
        }
        let mut top_or_bottom = Vec::new();
        for (y, outside_y) in [(0, -1), (last.y, last.y + 1)] {
            cells.try_for_each_word(Rect::new([0, last.x], [y, y]), |start, word| {
                if start.y != y {
                    return Ok(());
                }
                for bit in bits::ones(word) {
                    let x = start.x + bit as i64;
                    if (-1..=1).any(|dx| is_born(x + dx, outside_y)) {
                        top_or_bottom.push(Point::new(x, y));
                    }
                }
                Ok(())
            })?;
        }

        sort_in_reading_order(&mut left_or_right);
        sort_in_reading_order(&mut top_or_bottom);
        Ok(Self {
            left_or_right,
            top_or_bottom,
        })
    }
}

fn sort_in_reading_order(points: &mut [Point]) {
    points.sort_unstable_by_key(|point| (point.y, point.x));
}

/// A cluster that is to be flipped.
struct Cluster {
    /// One of its cells, from which the others can be found.
    seed: Point,
    bounds: Rect,
    flips_x: bool,
    flips_y: bool,
}

impl Cluster {
    fn new(seed: Point) -> Self {
        Self {
            seed,
            bounds: Rect {
                low: seed,
                high: seed,
            },
            flips_x: false,
            flips_y: false,
        }
    }

    /// Takes account of some of the cluster's cells. `word` must not be 0.
    #[inline]
    fn include(&mut self, start: Point, word: u64, escaping: &EscapingCells) {
        let left = start.x + i64::from(word.trailing_zeros());
        let right = start.x + i64::from(word.ilog2());
        self.bounds = self.bounds.union(Rect::new([left, right], [start.y; 2]));
        self.flips_x |= has_any_of(&escaping.left_or_right, start, word);
        self.flips_y |= has_any_of(&escaping.top_or_bottom, start, word);
    }

    /// Adds the mirror image of some of the cluster's cells to `cells`.
    #[inline]
    fn put_flipped(&self, cells: &mut impl Canvas, mut start: Point, mut word: u64) {
        let Rect { low, high } = self.bounds;
        if self.flips_x {
            // The word's last column becomes its first.
            start.x = low.x + high.x - (start.x + 63);
            word = word.reverse_bits();
        }
        if self.flips_y {
            start.y = low.y + high.y - start.y;
        }
        cells.add_word(start, word);
    }
}

/// Removes the cluster that contains `seed`, and passes its cells to `visit` a word at a time.
/// Returns false if `seed` is dead, as it is when its cluster has already been removed.
fn take_cluster(cells: &mut impl Canvas, seed: Point, mut visit: impl FnMut(Point, u64)) -> bool {
    let seed_start = Point::new(word_start(seed.x), seed.y);
    let seed_word = take_from_word(cells, seed_start, 1 << (seed.x % 64));
    if seed_word == 0 {
        return false;
    }
    // This is a breadth-first flood fill. The queue holds cells that have been removed, and whose
    // surroundings have not been searched yet.
    let mut queue = VecDeque::new();
    queue.push_back((seed_start, seed_word));
    while let Some((start, word)) = queue.pop_front() {
        visit(start, word);
        let linked = LinkedColumns::of(word);
        for (x, columns) in [
            (start.x - 64, linked.in_previous_word),
            (start.x, linked.in_same_word),
            (start.x + 64, linked.in_next_word),
        ] {
            if columns == 0 {
                continue;
            }
            for y in start.y - LINK_DISTANCE..=start.y + LINK_DISTANCE {
                let nearby = Point::new(x, y);
                let taken = take_from_word(cells, nearby, columns);
                if taken != 0 {
                    queue.push_back((nearby, taken));
                }
            }
        }
    }
    true
}

/// Removes and returns the live cells in these columns of one word, together with all the cells
/// that are linked to them within that word.
#[inline]
fn take_from_word(cells: &mut impl Canvas, start: Point, columns: u64) -> u64 {
    let word = cells.word(start);
    let mut taken = 0;
    let mut reached = word & columns;
    while reached != taken {
        taken = reached;
        reached = word & LinkedColumns::of(taken).in_same_word;
    }
    // A word without live cells may be outside the canvas, where it cannot be written.
    if taken != 0 {
        *cells.word_mut(start) &= !taken;
    }
    taken
}

/// The columns that are within [`LINK_DISTANCE`] of any cell of a word.
struct LinkedColumns {
    in_previous_word: u64,
    in_same_word: u64,
    in_next_word: u64,
}

impl LinkedColumns {
    #[inline]
    fn of(word: u64) -> Self {
        let mut linked = Self {
            in_previous_word: 0,
            in_same_word: word,
            in_next_word: 0,
        };
        for distance in 1..LINK_DISTANCE + 1 {
            linked.in_previous_word |= word << (64 - distance);
            linked.in_same_word |= (word << distance) | (word >> distance);
            linked.in_next_word |= word >> (64 - distance);
        }
        linked
    }
}

/// Whether the word at `start` has a live cell at any of `points`, which are in reading order.
fn has_any_of(points: &[Point], start: Point, word: u64) -> bool {
    let word_of = |point: &Point| (point.y, word_start(point.x));
    let first = points.partition_point(|point| word_of(point) < word_of(&start));
    points[first..]
        .iter()
        .take_while(|point| word_of(point) == word_of(&start))
        .any(|point| has_cell(word, point.x))
}

/// The first column of the word that holds column `x`.
#[inline]
fn word_start(x: i64) -> i64 {
    x & !63
}

/// Whether the cell in column `x`, which is not negative, is alive in the word that holds it.
#[inline]
fn has_cell(word: u64, x: i64) -> bool {
    (word >> (x % 64)) & 1 == 1
}
