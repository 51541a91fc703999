//! Helpers that the tests of all engines share, and tests of engines as [`start`] makes them.

use std::collections::BTreeSet;
use std::fmt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::reference::{self, Reference};
use super::{Engine, EngineKind, Resources, Summary, start};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::base::random;
use crate::kernel::Simd;
use crate::pattern::{Pattern, PatternBuilder, Seed};
use crate::rule::Rule;
use crate::rule::tests::{any_states, rules};
use crate::store::Bitmap;
use crate::world::{Board, Edges, World};

/// Settings for a property test that tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// Any rule of the plane.
pub(super) fn any_rule() -> impl Strategy<Value = Rule> {
    let may_fill = true;
    rules(any_states(), may_fill)
}

/// Any rule that can run on the infinite plane.
pub(super) fn rule_without_birth_on_0() -> impl Strategy<Value = Rule> {
    let may_fill = false;
    rules(any_states(), may_fill)
}

/// Any instruction set that this processor has.
pub(super) fn any_simd() -> impl Strategy<Value = Simd> {
    let available: Vec<Simd> = Simd::available().collect();
    prop::sample::select(available)
}

/// Up to three small soups with empty space between them, around and across the axes.
pub(super) fn any_scattered_soups() -> impl Strategy<Value = Pattern> {
    let left = -150..150i64;
    let top = -100..100i64;
    let side = 1..40usize;
    let placed_soup = (left, top, side.clone(), side, any::<u64>());
    prop::collection::vec(placed_soup, 0..4).prop_map(|soups| {
        let mut points = Vec::new();
        for (left, top, width, height, seed) in soups {
            for (x, y) in cells_of(&soup(width, height, seed).into()) {
                points.push(Point::new(left + x, top + y));
            }
        }
        Pattern::from_points(points)
    })
}

/// Random cells. The seed also chooses their density, which is a half for seed 0.
pub(crate) fn soup(width: usize, height: usize, seed: u64) -> Bitmap {
    const DENSITIES: [f64; 4] = [0.5, 0.35, 0.2, 0.02];
    let density = DENSITIES[seed as usize % DENSITIES.len()];
    let seed = Seed {
        series: seed,
        number: 0,
    };
    crate::pattern::soup(Size::new(width, height), density, seed).unwrap()
}

/// The same cells, with about half of them in a random state from 1 to `states - 1`.
pub(crate) fn aged(pattern: &Pattern, states: u16) -> Pattern {
    let mut builder = PatternBuilder::new(Budget::default());
    for (index, (cell, _)) in states_of(pattern).into_iter().enumerate() {
        let bits = random::word(0, index as u64);
        let mut state = 1;
        if bits & 1 == 1 {
            state += (bits >> 8) % u64::from(states - 1);
        }
        builder.run(cell, 1, state as u8).unwrap();
    }
    builder.into()
}

/// Each cell that is not in state 0, with its state, in reading order.
pub(crate) fn states_of(pattern: &Pattern) -> Vec<(Point, u8)> {
    pattern.cells(&BigPoint::default()).unwrap()
}

/// The column and row of each cell that is not in state 0, in reading order.
pub(crate) fn cells_of(pattern: &Pattern) -> Vec<(i64, i64)> {
    states_of(pattern)
        .into_iter()
        .map(|(cell, _)| (cell.x, cell.y))
        .collect()
}

/// Advances by exactly this many generations, in as many strides as that takes.
pub(super) fn advance(engine: &mut dyn Engine, generations: u64) {
    let mut left = Count::from(generations);
    while !left.is_zero() {
        let done = engine.advance_some(&left).unwrap();
        left = left.saturating_sub(&done);
    }
}

/// What the reference engine makes of a finite board after this many generations.
pub(super) fn stepped(cells: &Pattern, rule: &Rule, board: Board, generations: u64) -> Pattern {
    let mut cells = cells.clone();
    for _ in 0..generations {
        cells = reference::step(&cells, rule, board).unwrap();
    }
    cells
}

/// Asserts that an engine on a board holds the expected cells, and summarises them correctly.
pub(super) fn assert_same(engine: &dyn Engine, expected: &Pattern, case: impl fmt::Display) {
    let found = engine.pattern().unwrap();

    // Bitmaps compare much faster than lists of cells. The summaries catch any cell outside them.
    let bottom_right = match expected.bounds() {
        Some(bounds) => bounds.to_rect().unwrap().high,
        None => Point::default(),
    };
    let size = Size::new(bottom_right.x as usize + 1, bottom_right.y as usize + 1);
    let bitmaps = |cells: &Pattern| {
        let planes = cells.windows(&BigPoint::default(), size, expected.planes());
        planes.unwrap()
    };
    assert_eq!(bitmaps(&found), bitmaps(expected), "{case}");

    let expected_summary = Summary::of(expected);
    assert_eq!(Summary::of(&found), expected_summary, "{case}");
    assert_eq!(engine.summary(), expected_summary, "{case}");
}

/// The reference engine, run beside another engine in order to check it.
pub(super) struct Twin(Reference);

impl Twin {
    /// Starts on a board, or on the infinite plane if there is none.
    pub(super) fn new(pattern: &Pattern, rule: &Rule, board: Option<Board>) -> Self {
        Self::in_world(pattern, rule, World { board, depth: None })
    }

    pub(super) fn in_world(pattern: &Pattern, rule: &Rule, world: World) -> Self {
        Self(Reference {
            pattern: pattern.clone(),
            rule: rule.clone(),
            world,
            budget: Budget::default(),
        })
    }

    /// Catches up with an engine that has advanced by `generations`, and asserts that they agree.
    pub(super) fn follow(&mut self, engine: &dyn Engine, generations: u64) {
        let reference = &mut self.0;
        advance(reference, generations);
        let found = engine.pattern().unwrap();
        assert_eq!(states_of(&found), states_of(&reference.pattern));
        assert_eq!(engine.summary(), reference.summary());
    }

    /// Advances both engines by each number of generations in turn, and compares them after each.
    pub(super) fn check(&mut self, engine: &mut dyn Engine, strides: &[u64]) {
        for &generations in strides {
            advance(engine, generations);
            self.follow(engine, generations);
        }
    }
}

fn start_on(board: Board, cells: &Pattern, rule: &Rule, resources: &Resources) -> Box<dyn Engine> {
    start(cells.clone(), rule.clone(), &board.into(), resources).unwrap()
}

/// The dense engine's own tests force odd plans on small boards. This board is large enough for it
/// to choose a plan with several threads.
#[test]
fn chosen_plans_match_the_reference_on_every_thread_count() {
    const GENERATIONS: u64 = 19;
    let size = Size::new(4099, 401);
    let cells = Pattern::from(soup(size.width, size.height, 1));
    for (edges, rule) in [
        (Edges::Torus, "B3/S23"),
        (Edges::Flat, "B036/S125"),
        (Edges::Cylinder, "345/2/4"),
        (Edges::Klein, "B3/S23"),
        (Edges::Mirror, "B2/S34H"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let board = Board::new(edges, size);
        let expected = stepped(&cells, &rule, board, GENERATIONS);
        for simd in Simd::available() {
            for threads in 1..=3 {
                let resources = Resources {
                    simd,
                    threads: Some(threads),
                    ..Resources::default()
                };
                let mut engine = start_on(board, &cells, &rule, &resources);
                advance(&mut *engine, GENERATIONS);
                assert_same(&*engine, &expected, format!("{edges:?} {simd} {threads}"));
            }
        }
    }
}

// The reference engine shares its code for the reflect world's flips with the fast engine. So the
// functions below define that world a second time, as the manual words it, on sets of cells.

/// A column and a row.
type Cell = (i64, i64);

/// The cells that are no more than `distance` away along each axis, including the cell itself.
fn cells_near((x, y): Cell, distance: i64) -> Vec<Cell> {
    let mut cells = Vec::new();
    for dy in -distance..=distance {
        for dx in -distance..=distance {
            cells.push((x + dx, y + dy));
        }
    }
    cells
}

/// Splits cells into clusters. Two cells that are at most 2 apart are in the same cluster.
fn clusters_of(mut cells: BTreeSet<Cell>) -> Vec<BTreeSet<Cell>> {
    let mut clusters = Vec::new();
    while let Some(first) = cells.pop_first() {
        let mut cluster = BTreeSet::new();
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            cluster.insert(cell);
            for other in cells_near(cell, 2) {
                if cells.remove(&other) {
                    pending.push(other);
                }
            }
        }
        clusters.push(cluster);
    }
    clusters
}

/// The cells outside the board that this cluster, on its own, would give birth to.
fn births_outside(cluster: &BTreeSet<Cell>, size: Size, rule: &Rule) -> Vec<Cell> {
    let mut births = Vec::new();
    for &cell in cluster {
        for (x, y) in cells_near(cell, 1) {
            if size.contains(Point::new(x, y)) {
                continue;
            }
            let block = rule.block(|[dx, dy, _]| cluster.contains(&(x + dx, y + dy)));
            if rule.next(0, block) == 1 {
                births.push((x, y));
            }
        }
    }
    births
}

/// Flips each cluster within its bounding box, along each axis on which it is about to leave.
fn bounced(cells: &Pattern, size: Size, rule: &Rule) -> Pattern {
    let columns = 0..size.width as i64;
    let rows = 0..size.height as i64;
    let mut result = Bitmap::empty(size).unwrap();
    for cluster in clusters_of(cells_of(cells).into_iter().collect()) {
        let births = births_outside(&cluster, size, rule);
        let flips_x = births.iter().any(|(x, _)| !columns.contains(x));
        let flips_y = births.iter().any(|(_, y)| !rows.contains(y));
        let left = cluster.iter().map(|&(x, _)| x).min().unwrap();
        let right = cluster.iter().map(|&(x, _)| x).max().unwrap();
        let top = cluster.iter().map(|&(_, y)| y).min().unwrap();
        let bottom = cluster.iter().map(|&(_, y)| y).max().unwrap();
        for (x, y) in cluster {
            let new_x = if flips_x { left + right - x } else { x };
            let new_y = if flips_y { top + bottom - y } else { y };
            result.set(new_x as usize, new_y as usize);
        }
    }
    result.into()
}

/// In each generation of the reflect world the clusters bounce, and then step as on a flat board.
fn stepped_with_bounces(cells: &Pattern, size: Size, rule: &Rule, generations: u64) -> Pattern {
    let flat_board = Board::new(Edges::Flat, size);
    let mut cells = cells.clone();
    for _ in 0..generations {
        cells = stepped(&bounced(&cells, size, rule), rule, flat_board, 1);
    }
    cells
}

/// Any rule that the reflect world accepts.
fn any_reflect_rule() -> impl Strategy<Value = Rule> {
    let may_fill = false;
    rules(Just(2), may_fill)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn reflect_follows_its_definition(
        (width, height) in (prop_oneof![1..20usize, 60..140usize], 1..24usize),
        rule in any_reflect_rule(),
        generations in 1..12u64,
        seed: u64,
    ) {
        let board = Board::new(Edges::Reflect, Size::new(width, height));
        let cells = Pattern::from(soup(width, height, seed));
        let expected = stepped_with_bounces(&cells, board.size, &rule, generations);
        for kind in [EngineKind::Auto, EngineKind::Reference] {
            let resources = Resources { engine: kind, ..Resources::default() };
            let mut engine = start_on(board, &cells, &rule, &resources);
            advance(&mut *engine, generations);
            assert_same(&*engine, &expected, kind);
        }
    }
}

#[test]
fn a_glider_keeps_bouncing() {
    const GENERATIONS: u64 = 1000;
    let conway = Rule::default();
    let board = Board::new(Edges::Reflect, Size::new(70, 31));
    let mut glider = Bitmap::empty(board.size).unwrap();
    for (x, y) in [(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)] {
        glider.set(x, y);
    }
    let glider = Pattern::from(glider);

    let expected = stepped_with_bounces(&glider, board.size, &conway, GENERATIONS);
    assert_eq!(expected.population(), 5.into());

    let mut engine = start_on(board, &glider, &conway, &Resources::default());
    advance(&mut *engine, GENERATIONS);
    assert_same(&*engine, &expected, "glider");
}
