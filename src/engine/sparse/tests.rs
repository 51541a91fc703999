//! The sparse engine against the reference engine, on the plane and in every bounded world.

use proptest::prelude::*;

use super::*;
use crate::base::geometry::Size;
use crate::engine::tests::*;
use crate::kernel::LONG_JOB;
use crate::world::{Edges, World};

fn strides() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..=7u64, 12..30u64], 1..=3)
}

/// Sides from less than a window's margin to several tiles.
fn any_board() -> impl Strategy<Value = Board> {
    let side = |tile: usize| {
        prop_oneof![
            1..9usize,
            tile - 7..tile + 8,
            2 * tile - 2..2 * tile + 3,
            1..3 * tile
        ]
    };
    (side(TILE_WIDTH), side(TILE_HEIGHT), 0..15usize, -70..70i64).prop_map(|(w, h, kind, shift)| {
        let suffix = match kind {
            0 | 1 => return Board::new([Edges::Cylinder, Edges::Mirror][kind], Size::new(w, h)),
            2 => format!("T{w},{h}"),
            3 => format!("P{w},{h}"),
            4 => format!("K{w}*,{h}"),
            5 => format!("K{w},{h}*"),
            6 => format!("K{w}*+1,{h}"),
            7 => format!("K{w},{h}*+1"),
            8 => format!("T{w}{shift:+},{h}"),
            9 => format!("T{w},{h}{shift:+}"),
            10 => format!("C{w},{h}"),
            11 => format!("S{w}"),
            12 => format!("T{w},0"),
            13 => format!("T0,{h}"),
            _ => format!("P0,{h}"),
        };
        World::from_golly_suffix(&suffix).unwrap().board.unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_plane_matches_the_reference(
        pattern in any_scatter(),
        rule in rule_without_birth_on_0(),
        simd in any_simd(),
        strides in strides(),
    ) {
        let pattern = aged(&pattern, rule.states());
        let mut engine = Sparse::new(&pattern, &rule, None, &Resources { simd, ..Resources::default() }).unwrap();
        engine.kernel.prepare(strides[0] % 2 * LONG_JOB);
        Twin::new(&pattern, &rule, None).check(&mut engine, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// The soup fills only a corner, so that cells cross the edges into tiles that do not exist yet.
    #[test]
    fn every_board_matches_the_reference(
        board in any_board(),
        rule in any_rule(),
        simd in any_simd(),
        strides in strides(),
        (width, height, seed) in (1..100usize, 1..60usize, any::<u64>()),
    ) {
        prop_assume!(board.is_finite() || !rule.fills_empty_space());
        let within = |length: usize, side: usize| if side == 0 { length } else { length.min(side) };
        let pattern = aged(&soup(within(width, board.size.width), within(height, board.size.height), seed).into(), rule.states());
        let mut engine = Sparse::new(&pattern, &rule, Some(board), &Resources { simd, ..Resources::default() }).unwrap();
        Twin::new(&pattern, &rule, Some(board)).check(&mut engine, &strides);
    }
}

#[test]
fn tiles_sleep_wake_and_are_freed() {
    let (pattern, rule) = (soup(40, 40, 1).into(), Rule::default());
    let mut engine = Sparse::new(&pattern, &rule, None, &Resources::default()).unwrap();
    Twin::new(&pattern, &rule, None).check(&mut engine, &[1500, 1, 601]);

    let glider = Pattern::from_points(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)),
    );
    let mut engine = Sparse::new(&glider, &rule, None, &Resources::default()).unwrap();
    advance(&mut engine, 60_000);
    assert!(
        engine.tiles() <= 9.0,
        "{} tiles for a glider",
        engine.tiles()
    );
}

#[test]
fn threads_change_nothing() {
    let (pattern, rule) = (Pattern::from(soup(1500, 900, 3)), Rule::default());
    let [alone, shared] = [1, 3].map(|threads| {
        let resources = Resources {
            threads: Some(threads),
            ..Resources::default()
        };
        let mut engine = Sparse::new(&pattern, &rule, None, &resources).unwrap();
        advance(&mut engine, 6);
        assert_eq!(engine.threads(), threads);
        Twin::new(&pattern, &rule, None).follow(&engine, 6);
        advance(&mut engine, 200);
        cells_of(&engine.pattern().unwrap())
    });
    assert!(alone == shared);
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let (pattern, rule) = (soup(9, 9, 0).into(), "B12/S".parse().unwrap());
    let resources = Resources {
        budget: Budget::capped(40_000),
        ..Resources::default()
    };
    let (mut engine, mut reached) = (Sparse::new(&pattern, &rule, None, &resources).unwrap(), 0);
    while let Ok(done) = engine.advance_some(&1000.into()) {
        reached += done.at_most(1000);
    }
    assert!((10..1000).contains(&reached));
    Twin::new(&pattern, &rule, None).follow(&engine, reached);
}
