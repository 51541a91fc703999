//! Tests of the sparse engine against the reference engine, on the plane and on all boards.

use proptest::prelude::*;

use super::*;
use crate::base::geometry::Size;
use crate::engine::tests::*;
use crate::kernel::tests::random_tree;
use crate::kernel::{MIN_UPDATES_FOR_MACHINE_CODE, Simd};
use crate::pattern::PatternBuilder;
use crate::rule::tests::{marked_rules, tables};
use crate::world::{Edges, World};

fn on_plane(pattern: &Pattern, rule: &Rule, resources: &Resources) -> Sparse {
    Sparse::new(pattern, rule, None, resources).unwrap()
}

/// An engine that runs Conway's rule on the cells at these positions.
fn with_cells(cells: &[(i64, i64)]) -> Sparse {
    let pattern = Pattern::from_points(cells.iter().map(|&(x, y)| Point::new(x, y)));
    on_plane(&pattern, &Rule::default(), &Resources::default())
}

/// The generations between one comparison and the next: about one round or less, or several rounds.
fn any_strides() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..=7u64, 12..30u64], 1..=3)
}

/// The length of a board's side, from less than a margin to three tiles. Lengths that end near the
/// end of a tile are favoured.
fn any_side(tile_side: usize) -> impl Strategy<Value = usize> {
    prop_oneof![
        1..9usize,
        tile_side - 7..tile_side + 8,
        2 * tile_side - 2..2 * tile_side + 3,
        1..3 * tile_side
    ]
}

/// A board in any world. Most are written in Golly's notation, where a side of 0 is infinite.
fn any_board() -> impl Strategy<Value = Board> {
    let widths = any_side(TILE_WIDTH);
    let heights = any_side(TILE_HEIGHT);
    (widths, heights, 0..15usize, -70..70i64).prop_map(|(width, height, kind, shift)| {
        let suffix = match kind {
            0 => return Board::new(Edges::Cylinder, Size::new(width, height)),
            1 => return Board::new(Edges::Mirror, Size::new(width, height)),
            2 => format!("T{width},{height}"),
            3 => format!("P{width},{height}"),
            4 => format!("K{width}*,{height}"),
            5 => format!("K{width},{height}*"),
            6 => format!("K{width}*+1,{height}"),
            7 => format!("K{width},{height}*+1"),
            8 => format!("T{width}{shift:+},{height}"),
            9 => format!("T{width},{height}{shift:+}"),
            10 => format!("C{width},{height}"),
            11 => format!("S{width}"),
            12 => format!("T{width},0"),
            13 => format!("T0,{height}"),
            _ => format!("P0,{height}"),
        };
        World::from_golly_suffix(&suffix).unwrap().board.unwrap()
    })
}

/// Shortens a length to fit a board's side, which is 0 if it is infinite.
fn fit_to_side(length: usize, side: usize) -> usize {
    if side == 0 { length } else { length.min(side) }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_plane_matches_the_reference(
        pattern in any_scattered_soups(),
        rule in rule_without_birth_on_0(),
        simd in any_simd(),
        strides in any_strides(),
    ) {
        let pattern = aged(&pattern, rule.states());
        let resources = Resources { simd, ..Resources::default() };
        let mut engine = on_plane(&pattern, &rule, &resources);
        // About half of the cases run the rule as machine code.
        if strides[0] % 2 == 1 {
            engine.kernel.prepare(MIN_UPDATES_FOR_MACHINE_CODE);
        }
        Twin::new(&pattern, &rule, None).check(&mut engine, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    /// The objects lie so far apart that most are alone in their windows, and on all sides of the
    /// tiles' edges. The portable kernel is slow enough for them to be looked up.
    #[test]
    fn small_objects_match_the_reference(
        objects in prop::collection::vec((0..64i64, 0..44i64, 1..17usize, 1..5usize, any::<u64>()), 1..5),
        rule in prop_oneof![
            Just(Rule::default()),
            Just("B36/S125".parse().unwrap()),
            rule_without_birth_on_0(),
        ],
        is_on_board: bool,
    ) {
        let mut cells = Vec::new();
        for ((x, y, width, height, seed), place) in objects.into_iter().zip(0..) {
            let object = cells_of(&soup(width, height, seed).into());
            cells.extend(object.iter().map(|(dx, dy)| Point::new(104 * place + x + dx, y + dy)));
        }
        let pattern = aged(&Pattern::from_points(cells), rule.states());
        let board = is_on_board.then(|| Board::new(Edges::Torus, Size::new(420, 110)));
        let resources = Resources { simd: Simd::Portable, ..Resources::default() };
        let mut engine = Sparse::new(&pattern, &rule, board, &resources).unwrap();
        Twin::new(&pattern, &rule, board).check(&mut engine, &[24, 7]);
    }
}

#[test]
fn gliders_in_every_direction_are_looked_up() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let mut cells = Vec::new();
    for (x_sign, y_sign) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        cells.extend(glider.map(|(x, y)| Point::new(x_sign * (x + 50), y_sign * (y + 40))));
    }
    let pattern = Pattern::from_points(cells);
    let [visits, visits_with_look_ups] = [Simd::Wide, Simd::Portable].map(|simd| {
        let resources = Resources {
            simd,
            ..Resources::default()
        };
        let mut engine = on_plane(&pattern, &Rule::default(), &resources);
        Twin::new(&pattern, &Rule::default(), None).check(&mut engine, &[600, 1200]);
        engine.visits()
    });
    assert!(visits_with_look_ups < 0.85 * visits);
}

proptest! {
    #![proptest_config(seeded(600))]

    /// The soup fills only a corner, so that cells cross the edges into tiles that do not exist.
    #[test]
    fn every_board_matches_the_reference(
        board in any_board(),
        rule in any_rule(),
        simd in any_simd(),
        strides in any_strides(),
        (width, height, seed) in (1..100usize, 1..60usize, any::<u64>()),
    ) {
        prop_assume!(board.is_finite() || !rule.fills_empty_space());
        let width = fit_to_side(width, board.size.width);
        let height = fit_to_side(height, board.size.height);
        let pattern = aged(&soup(width, height, seed).into(), rule.states());
        let resources = Resources { simd, ..Resources::default() };
        let mut engine = Sparse::new(&pattern, &rule, Some(board), &resources).unwrap();
        Twin::new(&pattern, &rule, Some(board)).check(&mut engine, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rules_that_see_all_states_match_the_reference_in_every_world(
        board in prop::option::weighted(0.85, any_board()),
        rule in prop_oneof![
            4 => any::<bool>().prop_flat_map(tables),
            4 => any::<bool>().prop_flat_map(marked_rules),
            1 => any::<u64>().prop_map(|seed| random_tree(70, 60, seed)),
        ],
        simd in any_simd(),
        strides in prop::collection::vec(1..15u64, 1..=2),
        (width, height, seed) in (1..70usize, 1..40usize, any::<u64>()),
    ) {
        prop_assume!(board.is_some_and(Board::is_finite) || !rule.fills_empty_space());
        let width = board.map_or(width, |board| fit_to_side(width, board.size.width));
        let height = board.map_or(height, |board| fit_to_side(height, board.size.height));
        let pattern = aged(&soup(width, height, seed).into(), rule.states());
        let resources = Resources { simd, ..Resources::default() };
        let mut engine = Sparse::new(&pattern, &rule, board, &resources).unwrap();
        if strides[0] % 2 == 1 {
            engine.kernel.prepare(MIN_UPDATES_FOR_MACHINE_CODE);
        }
        Twin::new(&pattern, &rule, board).check(&mut engine, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    /// The ants start near a corner of four tiles, so that they walk through all the margins. Most
    /// rows are still, and are skipped.
    #[test]
    fn a_few_ants_match_the_reference(
        ants in prop::collection::btree_map((-9..9i64, -9..9i64), 2..10u8, 1..=3),
        simd in any_simd(),
        strides in prop::collection::vec(1..60u64, 2),
    ) {
        let rule: Rule = "Langtons-Ant".parse().unwrap();
        let mut builder = PatternBuilder::new(Budget::default());
        // The tiles start at the pattern's top left, which this cell fixes.
        builder.run(Point::default(), 1, 1).unwrap();
        for ((x, y), state) in ants {
            let position = Point::new(TILE_WIDTH as i64 + x, TILE_HEIGHT as i64 + y);
            builder.run(position, 1, state).unwrap();
        }
        let pattern = Pattern::from(builder);
        let mut engine = on_plane(&pattern, &rule, &Resources { simd, ..Resources::default() });
        if strides[0] % 2 == 1 {
            engine.kernel.prepare(MIN_UPDATES_FOR_MACHINE_CODE);
        }
        Twin::new(&pattern, &rule, None).check(&mut engine, &strides);
    }
}

/// A board that is a few tiles large, with a small soup somewhere on it.
fn small_soup_on(board: Board, corner: (i64, i64), seed: u64) -> Pattern {
    let cells = cells_of(&soup(14, 14, seed).into());
    let points = cells
        .into_iter()
        .map(|(x, y)| Point::new(corner.0 + x, corner.1 + y));
    Pattern::from_points(points.filter_map(|point| board.locate(point)))
}

proptest! {
    #![proptest_config(seeded(120))]

    /// Under these rules small soups soon leave oscillators of periods 2 and 4, so tiles sleep, and
    /// must be woken across edges and by rounds of another length.
    #[test]
    fn settling_soups_match_the_reference_at_any_interval(
        board in any_board(),
        rule in prop::sample::select(vec!["B3/S23", "B368/S245", "B36/S125"]),
        simd in any_simd(),
        corner in (-12..60i64, -12..40i64),
        intervals in prop::collection::vec((1..14u64, 1..6usize), 3),
        seed: u64,
    ) {
        let rule: Rule = rule.parse().unwrap();
        let pattern = small_soup_on(board, corner, seed);
        let resources = Resources { simd, ..Resources::default() };
        let mut engine = Sparse::new(&pattern, &rule, Some(board), &resources).unwrap();
        let mut twin = Twin::new(&pattern, &rule, Some(board));
        for (interval, count) in intervals {
            twin.check(&mut engine, &vec![interval; count]);
        }
    }
}

/// The mold has period 4, under this rule as under Conway's.
#[test]
fn an_oscillator_of_period_4_sleeps() {
    let rule: Rule = "B38/S23".parse().unwrap();
    let mold = pattern_of(&["...OO.", "..O..O", "O..O.O", "....O.", "O.OO..", ".O...."]);
    let mut engine = on_plane(&mold, &rule, &Resources::default());
    let mut twin = Twin::new(&mold, &rule, None);
    twin.check(&mut engine, &[24]);
    let visits_when_asleep = engine.visits();
    twin.check(&mut engine, &[6, 6, 18, 60]);
    assert_eq!(engine.visits(), visits_when_asleep);
}

#[test]
fn a_stride_keeps_to_the_longest_rounds_until_its_remainder() {
    let lengths = RoundLengths::new(&Rule::default(), None);
    let (awake, tiles) = (10, 10_000);
    for generations in [1040, 80, 10] {
        assert_eq!(lengths.choose(generations, 6, awake, tiles), 6);
    }
    assert_eq!(lengths.choose(4, 6, awake, tiles), 4);
    assert_eq!(lengths.choose(100, 4, awake, tiles), 4);
}

#[test]
fn blinkers_sleep_through_a_run_that_is_sampled_often() {
    let blinkers: Vec<(i64, i64)> = (0..300).map(|cell| (cell / 3 * 60 + cell % 3, 0)).collect();
    for interval in [1, 7, 10, 100] {
        let mut engine = with_cells(&blinkers);
        for _ in 0..3 {
            advance(&mut engine, interval);
        }
        let visits_when_asleep = engine.visits();
        for _ in 0..10 {
            advance(&mut engine, interval);
        }
        assert_eq!(engine.visits(), visits_when_asleep, "every {interval}");
    }
}

/// Tiles fall asleep as the soup settles, and the round of one generation must wake them all.
#[test]
fn a_settling_soup_matches_the_reference() {
    let pattern = soup(40, 40, 1).into();
    let rule = Rule::default();
    let mut engine = on_plane(&pattern, &rule, &Resources::default());
    Twin::new(&pattern, &rule, None).check(&mut engine, &[1500, 1, 601]);
}

#[test]
fn a_blinker_sleeps_until_the_length_of_a_round_changes() {
    let mut engine = with_cells(&[(0, 1), (1, 1), (2, 1)]);
    advance(&mut engine, 12);
    let visits_when_asleep = engine.visits();
    advance(&mut engine, 6000);
    assert_eq!(engine.visits(), visits_when_asleep);

    advance(&mut engine, 1);
    let cells = cells_of(&engine.pattern().unwrap());
    assert_eq!(cells, [(1, 0), (1, 1), (1, 2)]);
}

#[test]
fn the_tiles_behind_a_glider_are_freed() {
    let mut engine = with_cells(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    advance(&mut engine, 60_000);
    let tiles = engine.tiles();
    assert!(tiles <= 9.0, "{tiles} tiles for a glider");
}

#[test]
fn threads_change_nothing() {
    let pattern = Pattern::from(soup(1500, 900, 3));
    let rule = Rule::default();
    let run_on = |threads| {
        let resources = Resources {
            threads: Some(threads),
            ..Resources::default()
        };
        let mut engine = on_plane(&pattern, &rule, &resources);
        advance(&mut engine, 6);
        assert_eq!(engine.threads(), threads);
        Twin::new(&pattern, &rule, None).follow(&engine, 6);
        advance(&mut engine, 200);
        cells_of(&engine.pattern().unwrap())
    };
    // `assert_eq!` would print thousands of cells.
    assert!(run_on(1) == run_on(3));
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let pattern = soup(9, 9, 0).into();
    let explosive_rule = "B12/S".parse().unwrap();
    let resources = Resources {
        budget: Budget::capped(40_000),
        ..Resources::default()
    };
    let mut engine = on_plane(&pattern, &explosive_rule, &resources);
    let mut generation = 0;
    while let Ok(done) = engine.advance_some(&1000.into()) {
        generation += done.at_most(1000);
    }
    assert!((10..1000).contains(&generation));
    Twin::new(&pattern, &explosive_rule, None).follow(&engine, generation);
}
