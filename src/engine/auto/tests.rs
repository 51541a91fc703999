//! Tests of moves between engines, both forced and chosen, and of skipping whole periods.

use proptest::prelude::*;

use super::enclosure::Area;
use super::{AutoBoard, AutoPlane};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::engine::tests::{
    Twin, advance, aged, any_scattered_soups, assert_same, cells_of, pattern_of,
    rule_without_birth_on_0, seeded, soup, states_of, stepped,
};
use crate::engine::{self, Engine, EngineKind, Resources, dense};
use crate::kernel::tests::random_tree;
use crate::pattern::{Pattern, PatternBuilder};
use crate::rule::Rule;
use crate::world::{Board, Edges, World};

fn start_automatic(pattern: &Pattern, rule: &Rule, world: &World) -> Box<dyn Engine> {
    engine::start(pattern.clone(), rule.clone(), world, &Resources::default()).unwrap()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn forced_moves_match_the_reference(
        pattern in any_scattered_soups(),
        rule in rule_without_birth_on_0(),
        moves in prop::collection::vec((any::<bool>(), 1..20u64), 1..5),
        bytes_per_plane in prop::option::of(300_000..2_000_000u64),
    ) {
        let pattern = aged(&pattern, rule.states());
        let mut resources = Resources::default();
        if let Some(bytes) = bytes_per_plane {
            resources.budget = Budget::capped(bytes * rule.planes() as u64);
        }
        let mut engine = AutoPlane::new(pattern.clone(), rule.clone(), &resources);
        let mut twin = Twin::new(&pattern, &rule, None);
        for (to_tree, generations) in moves {
            if to_tree {
                engine.move_to_tree(f64::INFINITY).unwrap();
            } else {
                engine.move_to_tiles(&engine.pattern().unwrap()).unwrap();
            }
            prop_assert_eq!(engine.kind() == EngineKind::HashLife, to_tree);
            twin.check(&mut engine, &[generations]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Many of these rules spread at the speed of light, and so use up the whole margin.
    #[test]
    fn an_enclosure_matches_the_reference_until_it_is_left(
        (width, height, seed) in (1..30usize, 1..30usize, any::<u64>()),
        (x, y) in (-1000..1000i64, -1000..1000i64),
        rule in rule_without_birth_on_0(),
        first_stride in 1..60u64,
    ) {
        let pattern = aged(&soup(width, height, seed).into(), rule.states());
        let pattern = pattern.shifted(&BigPoint::new(x, y));
        let area = pattern.bounds().as_ref().and_then(Area::around);
        prop_assume!(area.is_some());
        let mut engine = AutoPlane::new(pattern.clone(), rule.clone(), &Resources::default());
        engine.move_to_enclosure(&pattern, area.unwrap()).unwrap();
        Twin::new(&pattern, &rule, None).check(&mut engine, &[first_stride, 110 - first_stride]);
    }
}

/// The reference engine is too slow for these runs, so tiles alone give the expected cells.
#[test]
fn a_large_soup_is_enclosed_while_it_is_busy() {
    // The second rule spreads fast enough to outgrow its first enclosure.
    for (rule, ends_enclosed) in [("B368/S245", false), ("B23/S3", true)] {
        let [mut automatic, mut on_tiles] = [EngineKind::Auto, EngineKind::Sparse].map(|engine| {
            let resources = Resources {
                engine,
                ..Resources::default()
            };
            AutoPlane::new(
                soup(3000, 2000, 0).into(),
                rule.parse().unwrap(),
                &resources,
            )
        });
        let mut left = 10_000;
        let mut was_enclosed = false;
        while left > 9500 {
            let done = automatic.advance_some(&left.into()).unwrap().at_most(left);
            advance(&mut on_tiles, done);
            left -= done;
            was_enclosed |= automatic.is_enclosed();
        }
        assert!(was_enclosed && !on_tiles.is_enclosed(), "{rule}");
        assert_eq!(automatic.is_enclosed(), ends_enclosed, "{rule}");
        assert_eq!(automatic.summary(), on_tiles.summary(), "{rule}");
        // `assert_eq!` would print millions of cells.
        assert!(automatic.pattern().unwrap() == on_tiles.pattern().unwrap());
    }
}

/// The budget holds the board of an enclosure several times over, but not tiles beside it.
#[test]
fn a_soup_is_not_enclosed_if_it_might_not_get_back_to_tiles() {
    for (mebibytes, is_enclosed) in [(6, false), (60, true)] {
        let resources = Resources {
            budget: Budget::capped(mebibytes << 20),
            ..Resources::default()
        };
        let mut engine = AutoPlane::new(soup(3000, 2000, 0).into(), Rule::default(), &resources);
        engine.advance_some(&1000.into()).unwrap();
        assert_eq!(engine.is_enclosed(), is_enclosed);
    }
}

#[test]
fn a_soup_runs_on_tiles_and_moves_to_a_tree_for_a_long_run() {
    let start = |engine| {
        let resources = Resources {
            engine,
            ..Resources::default()
        };
        AutoPlane::new(soup(200, 200, 0).into(), Rule::default(), &resources)
    };
    let mut automatic = start(EngineKind::Auto);
    let mut hashlife = start(EngineKind::HashLife);
    for (generations, kind) in [(1000, EngineKind::Sparse), (1 << 40, EngineKind::HashLife)] {
        advance(&mut automatic, generations);
        advance(&mut hashlife, generations);
        assert_eq!(automatic.kind(), kind);
        // `assert_eq!` would print thousands of cells.
        assert!(cells_of(&automatic.pattern().unwrap()) == cells_of(&hashlife.pattern().unwrap()));
    }
}

/// Runs a rule table with the automatic choice, and checks that it ends on the `expected` engine
/// with the cells that this engine gives on its own.
fn assert_table_ends_on(expected: EngineKind, pattern: &Pattern, rule: &Rule, generations: u64) {
    let [automatic, forced] = [EngineKind::Auto, expected].map(|kind| {
        let resources = Resources {
            engine: kind,
            ..Resources::default()
        };
        let mut engine = AutoPlane::new(pattern.clone(), rule.clone(), &resources);
        advance(&mut engine, generations);
        assert_eq!(engine.kind(), expected);
        states_of(&engine.pattern().unwrap())
    });
    assert!(!automatic.is_empty() && automatic == forced);
}

#[test]
fn a_table_in_chaos_leaves_the_tree_for_tiles() {
    let rule = random_tree(4, 6, 2);
    let pattern = aged(&soup(100, 100, 0).into(), rule.states());
    assert_table_ends_on(EngineKind::Sparse, &pattern, &rule, 256);
}

/// The ant wanders for about 10,000 generations, and then builds a straight highway.
#[test]
fn an_ant_on_its_highway_runs_on_the_tree() {
    const ANT: u8 = 2;
    let mut builder = PatternBuilder::new(Budget::default());
    builder.run(Point::default(), 1, ANT).unwrap();
    let rule = "Langtons-Ant".parse().unwrap();
    assert_table_ends_on(EngineKind::HashLife, &builder.into(), &rule, 200_000);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum BoardMode {
    Tiles,
    Whole,
}

/// Runs a soup in the corner of a board, and returns the modes that the board passed through.
///
/// The reference engine is too slow for the whole run, so the dense engine runs beside the board,
/// and the two are compared at the ages in `checkpoints`. Each stride in which the board has moved
/// is repeated by the reference engine, starting from the dense engine's cells.
fn modes_of_checked_run(
    board: Board,
    rule: &str,
    soup_size: Size,
    checkpoints: &[u64],
) -> Vec<BoardMode> {
    /// A move happens at the start of a stride, so short strides keep the reference's work small.
    const MAX_STRIDE: u64 = 6;

    let rule: Rule = rule.parse().unwrap();
    let resources = Resources::default();
    let pattern = Pattern::from(soup(soup_size.width, soup_size.height, 0));
    let planes = pattern
        .windows(&BigPoint::default(), board.size, 1)
        .unwrap();
    let edges = board.edges().unwrap();
    let mut always_whole = dense::start(&planes, &rule, edges, &resources).unwrap();
    let mut automatic = AutoBoard::new(pattern, rule.clone(), board, &resources);

    let mut modes = Vec::new();
    let mut age = 0;
    for &checkpoint in checkpoints {
        while age < checkpoint {
            let limit = MAX_STRIDE.min(checkpoint - age);
            let done = automatic.advance_some(&limit.into()).unwrap();
            let generations = done.to_u64().unwrap();
            let mode = if automatic.is_on_tiles() {
                BoardMode::Tiles
            } else {
                BoardMode::Whole
            };
            if modes.last() != Some(&mode) {
                modes.push(mode);
                let before_move = always_whole.pattern().unwrap();
                let expected = stepped(&before_move, &rule, board, generations);
                assert!(
                    !expected.population().is_zero(),
                    "there were no cells to move"
                );
                let case = format!("{rule} after moving to {mode:?} at age {age}");
                assert_same(&automatic, &expected, case);
            }
            advance(&mut *always_whole, generations);
            age += generations;
        }
        let case = format!("{rule} at age {age}");
        assert_same(&automatic, &always_whole.pattern().unwrap(), case);
    }
    modes
}

/// A small soup starts on tiles, and under this rule it soon fills the board.
#[test]
fn a_board_leaves_tiles_when_it_fills() {
    let board = Board::new(Edges::Klein, Size::new(700, 500));
    let modes = modes_of_checked_run(board, "B234/S", Size::new(30, 30), &[100, 900]);
    assert_eq!(modes, [BoardMode::Tiles, BoardMode::Whole]);
}

#[test]
fn a_full_board_moves_to_tiles_only_if_it_goes_still() {
    use BoardMode::{Tiles, Whole};
    let size = Size::new(900, 700);
    for (edges, rule, expected) in [
        (Edges::Torus, "B368/S245", [Whole, Tiles].as_slice()),
        (Edges::Flat, "B3/S12345", &[Whole, Tiles]),
        (Edges::Mirror, "B37/S238", &[Whole]),
    ] {
        let modes = modes_of_checked_run(Board::new(edges, size), rule, size, &[100, 600]);
        assert_eq!(modes, expected, "{rule}");
    }
}

fn glider() -> Pattern {
    let cells = [(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)];
    Pattern::from_points(cells.map(|(x, y)| Point::new(x, y)))
}

/// The glider crosses the corner of the board, and now and then advances by single generations, as
/// it does for the detector of cycles.
#[test]
fn a_glider_on_a_torus_stays_on_tiles() {
    let board = Board::new(Edges::Torus, Size::new(400, 401));
    let mut engine = AutoBoard::new(glider(), Rule::default(), board, &Resources::default());
    for _ in 0..3 {
        advance(&mut engine, 6000);
        for _ in 0..100 {
            advance(&mut engine, 1);
            assert!(engine.is_on_tiles());
        }
    }
}

const GOSPER_GUN: [&str; 9] = [
    "........................O...........",
    "......................O.O...........",
    "............OO......OO............OO",
    "...........O...O....OO............OO",
    "OO........O.....O...OO..............",
    "OO........O...O.OO....O.O...........",
    "..........O.....O.......O...........",
    "...........O...O....................",
    "............OO......................",
];

#[test]
fn a_gun_that_is_sampled_in_every_generation_moves_to_the_tree() {
    let gun = pattern_of(&GOSPER_GUN);
    let start = |engine| {
        let resources = Resources {
            engine,
            ..Resources::default()
        };
        AutoPlane::new(gun.clone(), Rule::default(), &resources)
    };
    let mut sampled = start(EngineKind::Auto);
    let mut generation = 0;
    let mut generations_on_tree = 0;
    while generations_on_tree < 2000 {
        advance(&mut sampled, 1);
        generation += 1;
        generations_on_tree = match sampled.kind() {
            EngineKind::HashLife => generations_on_tree + 1,
            _ => 0,
        };
        assert!(generation < 20_000, "the run is still on tiles");
    }
    let mut on_tiles = start(EngineKind::Sparse);
    advance(&mut on_tiles, generation);
    assert_eq!(sampled.summary(), on_tiles.summary());
}

/// The block grows into a diamond that is filled with regular rows of ships.
#[test]
fn orderly_growth_moves_to_the_tree() {
    let block = pattern_of(&["OO", "OO"]);
    let rule = "345/2/4".parse().unwrap();
    let resources = Resources {
        threads: Some(1),
        ..Resources::default()
    };
    let mut engine = AutoPlane::new(block, rule, &resources);
    let mut generations_on_tiles = 0;
    let mut left = 4000;
    while left > 0 {
        let done = engine.advance_some(&left.into()).unwrap().at_most(left);
        left -= done;
        if engine.kind() == EngineKind::Sparse {
            generations_on_tiles += done;
        }
        // The work grows with the cube of the generations, so this is a twentieth of it.
        assert!(generations_on_tiles < 1500, "{left} generations are left");
    }
}

/// The run is far too long to be stepped, so it ends only if whole periods are skipped.
#[test]
fn a_glider_laps_any_board_without_being_stepped() {
    const EXTRA_GENERATIONS: u64 = 6;
    let laps: Count = "1e40".parse().unwrap();
    let conway = Rule::default();
    let glider = glider();

    for (edges, width, height, period) in [
        (Edges::Torus, 80, 24, 960u32),
        (Edges::Torus, 5000, 5000, 20_000),
        (Edges::Klein, 37, 41, 8 * 37 * 41),
    ] {
        let world = World::bounded(edges, width, height).unwrap();
        let mut engine = start_automatic(&glider, &conway, &world);
        let mut left = Count(&laps.0 * period + EXTRA_GENERATIONS);
        while !left.is_zero() {
            let done = engine.advance_some(&left).unwrap();
            left = left.saturating_sub(&done);
        }
        Twin::new(&glider, &conway, None).follow(&*engine, EXTRA_GENERATIONS);
    }
}

fn any_edges() -> impl Strategy<Value = Edges> {
    prop::sample::select(vec![
        Edges::Torus,
        Edges::Flat,
        Edges::Klein,
        Edges::Mirror,
        Edges::Reflect,
    ])
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Boards this small usually repeat long before the run ends.
    #[test]
    fn skipping_ends_where_stepping_does(
        (width, height) in (1..14usize, 1..14usize),
        edges in any_edges(),
        rule in rule_without_birth_on_0(),
        generations in 2000..6000u64,
        seed: u64,
    ) {
        prop_assume!(edges != Edges::Reflect || rule.states() == 2);
        let pattern = Pattern::from(soup(width, height, seed));
        let world = World::bounded(edges, width as u64, height as u64).unwrap();
        let mut engine = start_automatic(&pattern, &rule, &world);
        Twin::in_world(&pattern, &rule, world).check(&mut *engine, &[generations, 1]);
    }
}
