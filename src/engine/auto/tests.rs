//! Moves between engines, forced and chosen, and skipping whole periods.

use proptest::prelude::*;

use super::*;
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::engine::tests::*;
use crate::engine::{self, Engine, EngineKind, Resources, dense};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges, World};

fn drawn(cells: &[(i64, i64)]) -> Pattern {
    Pattern::from_points(cells.iter().map(|&(x, y)| Point::new(x, y)))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn forced_moves_match_the_reference(
        pattern in any_scatter(),
        rule in rule_without_birth_on_0(),
        moves in prop::collection::vec((any::<bool>(), 1..20u64), 1..5),
        budget in prop::option::of(300_000..2_000_000u64),
    ) {
        let (pattern, budget) = (aged(&pattern, rule.states()), budget.map(|bytes| bytes * rule.planes() as u64));
        let mut engine = OnPlane::new(pattern.clone(), rule.clone(), &Resources { budget: budget.map_or_else(Budget::default, Budget::capped), ..Resources::default() });
        let mut twin = Twin::new(&pattern, &rule, None);
        for (to_tree, generations) in moves {
            if to_tree { engine.move_to_tree(f64::INFINITY) } else { engine.move_to_tiles(&engine.pattern().unwrap()) }.unwrap();
            prop_assert_eq!(engine.kind() == EngineKind::HashLife, to_tree);
            twin.check(&mut engine, &[generations]);
        }
    }
}

#[test]
fn chaos_runs_on_tiles_and_its_ash_on_a_tree() {
    let start = |engine| {
        OnPlane::new(
            soup(200, 200, 0).into(),
            Rule::default(),
            &Resources {
                engine,
                ..Resources::default()
            },
        )
    };
    let (mut auto, mut tree) = (start(EngineKind::Auto), start(EngineKind::HashLife));
    for (generations, kind) in [(1000, EngineKind::Sparse), (1 << 40, EngineKind::HashLife)] {
        advance(&mut auto, generations);
        advance(&mut tree, generations);
        assert_eq!(auto.kind(), kind);
        assert!(cells_of(&auto.pattern().unwrap()) == cells_of(&tree.pattern().unwrap()));
    }
}

/// The first board starts on tiles and fills up; the second starts whole and empties.
#[test]
fn a_board_moves_between_tiles_and_whole() {
    let size = Size::new(1400, 1100);
    for (edges, rule, patch) in [
        (Edges::Klein, "B234/S", Size::new(30, 30)),
        (Edges::Mirror, "B37/S238", size),
        (Edges::Torus, "B36/S125", size),
    ] {
        let (rule, pattern) = (
            rule.parse().unwrap(),
            Pattern::from(soup(patch.width, patch.height, 0)),
        );
        let mut whole = dense::start(
            &pattern.windows(&BigPoint::default(), size, 1).unwrap(),
            &rule,
            edges,
            &Resources::default(),
        )
        .unwrap();
        let mut auto = OnBoard::new(
            pattern,
            rule,
            Board::new(edges, size),
            &Resources::default(),
        );
        for generations in [100, 1000, 7000] {
            advance(&mut *whole, generations);
            advance(&mut auto, generations);
            assert_same(&auto, &whole.pattern().unwrap(), generations);
        }
    }
}

#[test]
fn a_glider_laps_any_board_without_being_stepped() {
    let glider = drawn(&[(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)]);
    for (edges, width, height, period) in [
        (Edges::Torus, 80, 24, 960u32),
        (Edges::Torus, 5000, 5000, 20_000),
        (Edges::Klein, 37, 41, 8 * 37 * 41),
    ] {
        let world = World::bounded(edges, width, height).unwrap();
        let mut engine = engine::start(
            glider.clone(),
            Rule::default(),
            &world,
            &Resources::default(),
        )
        .unwrap();
        let mut left = Count("1e40".parse::<Count>().unwrap().0 * period + 6u8);
        while !left.is_zero() {
            left = left.saturating_sub(&engine.advance_some(&left).unwrap());
        }
        Twin::new(&glider, &Rule::default(), None).follow(&*engine, 6);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn skipping_ends_where_stepping_does(
        (width, height) in (1..14usize, 1..14usize),
        edges in prop::sample::select(vec![Edges::Torus, Edges::Flat, Edges::Klein, Edges::Mirror, Edges::Reflect]),
        rule in rule_without_birth_on_0(),
        generations in 2000..6000u64,
        seed: u64,
    ) {
        prop_assume!(edges != Edges::Reflect || rule.states() == 2);
        let (pattern, world) = (Pattern::from(soup(width, height, seed)), World::bounded(edges, width as u64, height as u64).unwrap());
        let mut engine = engine::start(pattern.clone(), rule.clone(), &world, &Resources::default()).unwrap();
        Twin::new(&pattern, &rule, world.board).check(&mut *engine, &[generations, 1]);
    }
}
