//! What the engines' tests share, and the tests that go through `start`.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::reference::Reference;
use super::*;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::pattern::{PatternBuilder, Seed};
use crate::rule::tests::{any_states, rules};
use crate::store::Bitmap;
use crate::world::{Edges, World};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

pub(super) fn any_rule() -> impl Strategy<Value = Rule> {
    rules(any_states(), true)
}

pub(super) fn rule_without_birth_on_0() -> impl Strategy<Value = Rule> {
    rules(any_states(), false)
}

pub(crate) fn soup(width: usize, height: usize, seed: u64) -> Bitmap {
    let density = [0.5, 0.35, 0.2, 0.02][seed as usize % 4];
    crate::pattern::soup(
        Size::new(width, height),
        density,
        Seed {
            series: seed,
            number: 0,
        },
    )
    .unwrap()
}

pub(super) fn assert_same(engine: &dyn Engine, expected: &Pattern, case: impl fmt::Display) {
    let (found, corner) = (engine.pattern().unwrap(), BigPoint::default());
    let far = expected
        .bounds()
        .map_or(Point::default(), |bounds| bounds.to_rect().unwrap().high);
    let planes = |cells: &Pattern| {
        cells.windows(
            &corner,
            Size::new(far.x as usize + 1, far.y as usize + 1),
            expected.planes(),
        )
    };
    assert_eq!(planes(&found).unwrap(), planes(expected).unwrap(), "{case}");
    assert_eq!(
        [engine.summary(), Summary::of(&found)],
        [Summary::of(expected), Summary::of(expected)],
        "{case}"
    );
}

pub(super) fn advance(engine: &mut dyn Engine, generations: u64) {
    let mut left = Count::from(generations);
    while !left.is_zero() {
        left = left.saturating_sub(&engine.advance_some(&left).unwrap());
    }
}

pub(super) fn stepped(cells: &Pattern, rule: &Rule, board: Board, generations: u64) -> Pattern {
    (0..generations).fold(cells.clone(), |cells, _| {
        reference::step(&cells, rule, board).unwrap()
    })
}

pub(crate) fn states_of(pattern: &Pattern) -> Vec<(Point, u8)> {
    pattern.cells(&BigPoint::default()).unwrap()
}

pub(crate) fn cells_of(pattern: &Pattern) -> Vec<(i64, i64)> {
    states_of(pattern)
        .into_iter()
        .map(|(at, _)| (at.x, at.y))
        .collect()
}

/// The same cells, half of them in any state that is below `states`.
pub(crate) fn aged(pattern: &Pattern, states: u16) -> Pattern {
    let mut builder = PatternBuilder::new(Budget::default());
    for ((at, _), n) in states_of(pattern).into_iter().zip(0..) {
        let chance = crate::base::random::word(0, n);
        builder
            .run(
                at,
                1,
                1 + (chance % 2 * (chance >> 8) % u64::from(states - 1)) as u8,
            )
            .unwrap();
    }
    builder.into()
}

/// Some small soups with empty space between them, around and across the axes.
pub(super) fn any_scatter() -> impl Strategy<Value = Pattern> {
    let patch = (
        -150..150i64,
        -100..100i64,
        1..40usize,
        1..40usize,
        any::<u64>(),
    );
    prop::collection::vec(patch, 0..4).prop_map(|patches| {
        let cells = patches
            .into_iter()
            .flat_map(|(left, top, width, height, seed)| {
                cells_of(&soup(width, height, seed).into())
                    .into_iter()
                    .map(move |(x, y)| Point::new(left + x, top + y))
            });
        Pattern::from_points(cells)
    })
}

pub(super) fn any_simd() -> impl Strategy<Value = Simd> {
    prop::sample::select(Vec::from_iter(Simd::available()))
}

/// The reference engine, run beside another.
pub(super) struct Twin(Reference);

impl Twin {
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

    /// Catches up with an engine that has advanced, and compares.
    pub(super) fn follow(&mut self, engine: &dyn Engine, generations: u64) {
        advance(&mut self.0, generations);
        assert_eq!(
            states_of(&engine.pattern().unwrap()),
            states_of(&self.0.pattern)
        );
        assert_eq!(engine.summary(), self.0.summary());
    }

    pub(super) fn check(&mut self, engine: &mut dyn Engine, strides: &[u64]) {
        for &generations in strides {
            advance(engine, generations);
            self.follow(engine, generations);
        }
    }
}

fn started(cells: &Bitmap, rule: &Rule, edges: Edges, resources: &Resources) -> Box<dyn Engine> {
    let world = World::from(Board::new(edges, cells.size()));
    start(
        cells.try_clone().unwrap().into(),
        rule.clone(),
        &world,
        resources,
    )
    .unwrap()
}

#[test]
fn chosen_plans_match_the_reference_on_every_thread_count() {
    let worlds = [
        Edges::Torus,
        Edges::Flat,
        Edges::Cylinder,
        Edges::Klein,
        Edges::Mirror,
    ];
    for (edges, rule) in
        worlds
            .into_iter()
            .zip(["B3/S23", "B036/S125", "345/2/4", "B3/S23", "B2/S34H"])
    {
        let (rule, cells) = (rule.parse().unwrap(), soup(4099, 401, 1));
        let expected = stepped(
            &soup(4099, 401, 1).into(),
            &rule,
            Board::new(edges, cells.size()),
            19,
        );
        for (simd, threads) in
            Simd::available().flat_map(|simd| [1, 2, 3].map(|threads| (simd, threads)))
        {
            let mut engine = started(
                &cells,
                &rule,
                edges,
                &Resources {
                    simd,
                    threads: Some(threads),
                    ..Resources::default()
                },
            );
            advance(&mut *engine, 19);
            assert_same(
                &*engine,
                &expected,
                format_args!("{edges:?} {simd} {threads}"),
            );
        }
    }
}

type Cells = BTreeSet<(i64, i64)>;

fn near(&(x, y): &(i64, i64), reach: i64) -> impl Iterator<Item = (i64, i64)> + use<> {
    (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| (x + dx, y + dy)))
}

/// The `reflect` world's flips as the manual words them, on sets of cells.
fn bounced(cells: &Pattern, size: Size, rule: &Rule) -> Pattern {
    let cells = cells.window(&BigPoint::default(), size).unwrap();
    let (width, height) = (cells.size().width as i64, cells.size().height as i64);
    let everywhere = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut left: Cells = everywhere
        .filter(|&(x, y)| cells.get(x as usize, y as usize))
        .collect();
    let mut result = Bitmap::empty(cells.size()).unwrap();
    while let Some(first) = left.pop_first() {
        let (mut cluster, mut pending) = (Cells::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            cluster.insert(cell);
            pending.extend(near(&cell, 2).filter(|other| left.remove(other)));
        }
        let outside = cluster.iter().flat_map(|cell| near(cell, 1));
        let outside = outside.filter(|&(x, y)| !cells.size().contains(Point::new(x, y)));
        let is_born = |&(x, y): &(i64, i64)| {
            rule.next(
                0,
                rule.block(|[dx, dy, _]| cluster.contains(&(x + dx, y + dy))),
            ) == 1
        };
        let born: Cells = outside.filter(is_born).collect();
        let flip = |axis: fn(&(i64, i64)) -> i64, length: i64| {
            let span =
                cluster.iter().map(axis).min().unwrap() + cluster.iter().map(axis).max().unwrap();
            born.iter()
                .any(|cell| !(0..length).contains(&axis(cell)))
                .then_some(span)
        };
        let (flip_x, flip_y) = (flip(|cell| cell.0, width), flip(|cell| cell.1, height));
        for &(x, y) in &cluster {
            result.set(
                flip_x.map_or(x, |span| span - x) as usize,
                flip_y.map_or(y, |span| span - y) as usize,
            );
        }
    }
    result.into()
}

fn reflected(cells: &Bitmap, rule: &Rule, generations: u64) -> Pattern {
    let (board, start) = (
        Board::new(Edges::Flat, cells.size()),
        cells.try_clone().unwrap().into(),
    );
    (0..generations).fold(start, |cells, _| {
        stepped(&bounced(&cells, board.size, rule), rule, board, 1)
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn reflect_follows_its_definition(
        (width, height) in (prop_oneof![1..20usize, 60..140usize], 1..24usize),
        rule in rules(Just(2), false),
        generations in 1..12u64,
        seed: u64,
    ) {
        let cells = soup(width, height, seed);
        let expected = reflected(&cells, &rule, generations);
        for engine in [EngineKind::Auto, EngineKind::Reference] {
            let mut engine = started(&cells, &rule, Edges::Reflect, &Resources { engine, ..Resources::default() });
            advance(&mut *engine, generations);
            assert_same(&*engine, &expected, engine.kind());
        }
    }
}

#[test]
fn a_glider_keeps_bouncing() {
    let mut expected = Bitmap::empty(Size::new(70, 31)).unwrap();
    [(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)]
        .into_iter()
        .for_each(|(x, y)| expected.set(x, y));
    let mut engine = started(
        &expected,
        &Rule::default(),
        Edges::Reflect,
        &Resources::default(),
    );
    let expected = reflected(&expected, &Rule::default(), 1000);
    advance(&mut *engine, 1000);
    assert_same(&*engine, &expected, "glider");
    assert_eq!(expected.population(), 5.into());
}
