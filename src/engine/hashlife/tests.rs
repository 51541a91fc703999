//! HashLife against the reference engine, and over longer times against the sparse engine.

use proptest::prelude::*;

use super::*;
use crate::base::budget::Budget;
use crate::base::geometry::{BigPoint, Point};
use crate::engine::sparse::Sparse;
use crate::engine::tests::*;
use crate::kernel::LONG_JOB;

fn started(pattern: &Pattern, rule: &Rule, resources: &Resources) -> HashLife {
    let mut engine = HashLife::new(rule, resources).unwrap();
    engine
        .load(&pattern.to_tree(Budget::default()).unwrap())
        .unwrap();
    engine
}

fn within(bytes: u64) -> Resources {
    Resources {
        budget: Budget::capped(bytes),
        ..Resources::default()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Results that were kept for one length of step must not serve another.
    #[test]
    fn any_steps_match_the_reference(
        pattern in any_scatter(),
        rule in rule_without_birth_on_0(),
        simd in any_simd(),
        strides in prop::collection::vec(prop_oneof![1..=9u64, 15..=33u64], 1..=3),
        threads in 1..=3usize,
    ) {
        let pattern = aged(&pattern, rule.states());
        let mut engine = started(&pattern, &rule, &Resources { simd, ..Resources::default() });
        engine.team.fixed = Some(threads);
        engine.kernel.prepare(strides[0] % 2 * LONG_JOB);
        Twin::new(&pattern, &rule, None).check(&mut engine, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_tiny_budget_changes_nothing(pattern in any_scatter(), generations in 1..20_000u64) {
        let rule = Rule::default();
        let mut tiles = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
        let mut tree = started(&pattern, &rule, &within(450_000));
        advance(&mut tiles, generations);
        advance(&mut tree, generations);
        prop_assert!(tree.bytes() <= 450_000);
        prop_assert_eq!(cells_of(&tree.pattern().unwrap()), cells_of(&tiles.pattern().unwrap()));
    }
}

/// Long runs make the threads meet in the tables, and a tight budget makes them stop for the collector.
#[test]
fn threads_change_nothing() {
    for (seed, threads, bytes) in [
        (0, 2, 1 << 30),
        (1, 3, 5 << 20),
        (2, 7, 5 << 20),
        (3, 64, 1 << 30),
    ] {
        let (pattern, rule) = (Pattern::from(soup(300, 300, seed)), Rule::default());
        let mut tiles = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
        let mut tree = started(&pattern, &rule, &within(bytes));
        tree.team.fixed = Some(threads);
        advance(&mut tiles, 6001);
        advance(&mut tree, 6001);
        assert!(
            cells_of(&tree.pattern().unwrap()) == cells_of(&tiles.pattern().unwrap()),
            "{threads} threads"
        );
    }
}

#[test]
fn bundles_of_planes_survive_the_collector() {
    for rule in ["345/2/4", "345/2/9"].map(|rule| rule.parse::<Rule>().unwrap()) {
        let pattern = aged(&soup(30, 30, 0).into(), rule.states());
        let mut tiles = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
        let mut tree = started(&pattern, &rule, &within(900_000));
        advance(&mut tiles, 700);
        advance(&mut tree, 700);
        assert!(states_of(&tree.pattern().unwrap()) == states_of(&tiles.pattern().unwrap()));
    }
}

#[test]
fn a_glider_flies_beyond_64_bits() {
    let glider = Pattern::from_points(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)),
    );
    let mut engine = started(&glider, &Rule::default(), &Resources::default());
    let distance: BigUint = (BigUint::from(1u8) << 200) + 12_345u32;
    let mut left = Count(&distance * 4u8);
    while !left.is_zero() {
        left = left.saturating_sub(&engine.advance_some(&left).unwrap());
    }
    let back = BigPoint::default().minus(&BigPoint::new(distance.clone(), distance));
    assert_eq!(
        cells_of(&engine.pattern().unwrap().shifted(&back)),
        cells_of(&glider)
    );
}

#[test]
fn a_step_can_be_given_up_halfway() {
    let (pattern, rule) = (Pattern::from(soup(700, 700, 0)), Rule::default());
    let (mut tree, mut reached) = (started(&pattern, &rule, &Resources::default()), 0);
    while tree.pending() == Some(0.0) {
        reached += tree
            .advance_some(&(1 << 20).into())
            .unwrap()
            .at_most(1 << 20);
    }
    let mut tiles = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
    for generations in [0, 3] {
        advance(&mut tree, generations);
        advance(&mut tiles, std::mem::take(&mut reached) + generations);
        assert!(cells_of(&tree.pattern().unwrap()) == cells_of(&tiles.pattern().unwrap()));
    }
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let (pattern, rule) = (soup(20, 20, 0).into(), "B2/S".parse().unwrap());
    let (mut tree, mut reached) = (started(&pattern, &rule, &within(200_000)), 0);
    while let Ok(done) = tree.advance_some(&(1 << 20).into()) {
        reached += done.at_most(1 << 20);
    }
    let mut tiles = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
    advance(&mut tiles, reached);
    assert!(
        reached > 50 && cells_of(&tree.pattern().unwrap()) == cells_of(&tiles.pattern().unwrap())
    );
}
