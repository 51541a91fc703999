//! Every design of shader gives the reference engine's cells, for every family and world.

use std::io::Write;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::base::geometry::{BigPoint, Size};
use crate::circuit::Basis;
use crate::engine::gpu::block::Partition;
use crate::engine::gpu::board::DeviceBoard;
use crate::engine::gpu::design::{Design, Shape, tile_shapes};
use crate::engine::gpu::device::Device;
use crate::engine::gpu::program::Program;
use crate::engine::gpu::shader::StreamShape;
use crate::engine::gpu::tuner::Tuner;
use crate::engine::gpu::{Gpu, time_designs};
use crate::engine::tests::{advance, any_rule, assert_same, seeded, soup, states_of, stepped};
use crate::engine::{Resources, Summary, dense};
use crate::rule::Rule;
use crate::world::{Board, Edges, PlainBoard};

use super::{shared_device, soup_for};

const WORLDS: [Edges; 5] = [
    Edges::Torus,
    Edges::Flat,
    Edges::Cylinder,
    Edges::Klein,
    Edges::Mirror,
];

/// Steps a soup on the device, and compares its cells and its summary with the reference engine's
/// after each stride.
fn check_board(
    device: &Arc<Device>,
    program: &Program,
    rule: &Rule,
    partition: Partition,
    strides: &[u64],
    seed: u64,
) {
    let PlainBoard { edges, size } = partition.board;
    let mut expected = soup_for(rule, size, seed);
    let mut board = DeviceBoard::new(device, rule, partition).unwrap();
    board
        .upload(
            &expected
                .windows(&BigPoint::default(), size, rule.planes())
                .unwrap(),
        )
        .unwrap();
    for &generations in strides {
        board.advance(program, generations).unwrap();
        expected = stepped(&expected, rule, Board::new(edges, size), generations);
        let case = format!(
            "{rule} {partition:?} {:?}, after a stride of {generations}",
            program.design
        );
        assert!(
            states_of(&board.download().unwrap().into()) == states_of(&expected),
            "{case}"
        );
        assert_eq!(
            board.summary().unwrap().summary,
            Summary::of(&expected),
            "{case}"
        );
    }
}

/// As [`check_board`], with the design that a run starts with.
fn check_run(
    device: &Arc<Device>,
    rule: &Rule,
    board: PlainBoard,
    max_block_bytes: u64,
    strides: &[u64],
    seed: u64,
) {
    let program = Program::get(device, rule, board, Design::first(device, rule)).unwrap();
    let partition = Partition::new(board, rule.planes(), max_block_bytes);
    check_board(device, &program, rule, partition, strides, seed);
}

/// Sides that are thinner than a halo, that lie around a whole number of words, or that are
/// neither.
fn any_side() -> impl Strategy<Value = usize> {
    prop_oneof![
        1..4usize,
        4..31usize,
        31..34usize,
        63..66usize,
        66..130usize
    ]
}

fn any_board() -> impl Strategy<Value = PlainBoard> {
    let board = |(edges, width, height)| PlainBoard {
        edges,
        size: Size::new(width, height),
    };
    (
        prop::sample::select(WORLDS.to_vec()),
        any_side(),
        any_side(),
    )
        .prop_map(board)
}

#[test]
fn small_boards_match_the_reference_in_every_world() {
    let device = or_skip!(shared_device());
    let cases = (any_board(), 1..70u64, any::<u64>());
    let outcome = TestRunner::new(seeded(80)).run(&cases, |(board, generations, seed)| {
        check_run(
            &device,
            &Rule::default(),
            board,
            u64::MAX,
            &[generations, 1],
            seed,
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_family_matches_the_reference() {
    let device = or_skip!(shared_device());
    let rules = [
        "B036/S125",
        "B2/S34H",
        "B13/S012V",
        "B2-a/S12",
        "345/2/4",
        "01/02/200",
    ];
    for (rule, edges) in rules.into_iter().zip(WORLDS.into_iter().cycle()) {
        let board = PlainBoard {
            edges,
            size: Size::new(101, 75),
        };
        check_run(
            &device,
            &rule.parse().unwrap(),
            board,
            u64::MAX,
            &[37, 2],
            0,
        );
    }
}

#[test]
fn random_rules_match_the_reference() {
    let device = or_skip!(shared_device());
    let cases = (any_rule(), any_board(), any::<u64>());
    let outcome = TestRunner::new(seeded(10)).run(&cases, |(rule, board, seed)| {
        check_run(&device, &rule, board, u64::MAX, &[1, 35], seed);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_rule_with_no_mirror_symmetry_is_right_where_the_world_turns_cells() {
    let device = or_skip!(shared_device());
    for edges in [Edges::Klein, Edges::Mirror] {
        let board = PlainBoard {
            edges,
            size: Size::new(45, 37),
        };
        check_run(
            &device,
            &"B2/S34H".parse().unwrap(),
            board,
            u64::MAX,
            &[9],
            0,
        );
    }
}

#[test]
fn boards_of_many_blocks_match_the_reference() {
    let device = or_skip!(shared_device());
    // The second limit makes blocks that are lower than a halo is deep, and the last column of
    // blocks is one cell wide.
    for (size, max_block_bytes) in [(Size::new(300, 170), 4000), (Size::new(129, 50), 1300)] {
        for (edges, rule) in WORLDS
            .into_iter()
            .zip(["B3/S23", "B3/S23", "B3/S23", "B3/S23", "345/2/4"])
        {
            let rule: Rule = rule.parse().unwrap();
            let board = PlainBoard { edges, size };
            let max_block_bytes = max_block_bytes * rule.planes() as u64;
            assert!(
                Partition::new(board, rule.planes(), max_block_bytes)
                    .blocks()
                    .count()
                    >= 4
            );
            check_run(&device, &rule, board, max_block_bytes, &[33], 0);
        }
    }
}

#[test]
fn every_tile_shape_is_right_across_its_seams() {
    let device = or_skip!(shared_device());
    let rule = Rule::default();
    let bases = [Basis::ThreeInputs, Basis::TwoInputs].into_iter().cycle();
    for (shape, basis) in tile_shapes(&device, &rule).zip(bases) {
        let design = Design {
            shape,
            basis,
            ..Design::first(&device, &rule)
        };
        let program = Program::compile(&device, &rule, true, design).unwrap();
        let Shape::Tile(shape) = shape else {
            unreachable!()
        };
        let kept = shape.kept();
        // Two thin boards cross the seams at a fraction of the cost of a square one.
        for size in [
            Size::new(kept.width + 45, 20),
            Size::new(20, kept.height + 45),
        ] {
            let edges = if size.width > size.height {
                Edges::Cylinder
            } else {
                Edges::Klein
            };
            let partition = Partition::new(PlainBoard { edges, size }, 1, u64::MAX);
            check_board(&device, &program, &rule, partition, &[33], 0);
        }
    }
}

/// Streaming with workgroups as teams, and with subgroups if the device has any that are wide
/// enough.
fn stream_designs(device: &Device, rule: &Rule, words: usize) -> Vec<Design> {
    let mut subgroup_sizes = vec![None];
    if let Some([(8..), greatest]) = device.subgroup_sizes {
        subgroup_sizes.push(Some(greatest));
    }
    let shape = |subgroup_size| {
        Shape::Stream(StreamShape {
            words,
            rows: 16,
            subgroup_size,
        })
    };
    subgroup_sizes
        .into_iter()
        .map(|size| Design {
            shape: shape(size),
            ..Design::first(device, rule)
        })
        .collect()
}

#[test]
fn streaming_matches_the_reference_in_every_world() {
    let device = or_skip!(shared_device());
    let rule = Rule::default();
    for design in stream_designs(&device, &rule, 8) {
        let program = Program::compile(&device, &rule, true, design).unwrap();
        let cases = (
            prop::sample::select(WORLDS.to_vec()),
            417..2100usize,
            1..40usize,
            any::<u64>(),
        );
        let outcome = TestRunner::new(seeded(15)).run(&cases, |(edges, width, height, seed)| {
            let partition = Partition::new(
                PlainBoard {
                    edges,
                    size: Size::new(width, height),
                },
                1,
                u64::MAX,
            );
            check_board(&device, &program, &rule, partition, &[16, 8], seed);
            Ok(())
        });
        outcome.unwrap();
        // The first width fills its interleaved rows to the last cell. The second is cut into two
        // blocks.
        for (edges, width) in [
            (Edges::Torus, 960),
            (Edges::Klein, 1900),
            (Edges::Flat, 1900),
        ] {
            let partition = Partition::new(
                PlainBoard {
                    edges,
                    size: Size::new(width, 21),
                },
                1,
                12_000,
            );
            assert_eq!(partition.blocks().count(), width.div_ceil(960));
            check_board(&device, &program, &rule, partition, &[16], 0);
        }
    }
}

#[test]
fn streaming_runs_other_rules_across_the_seams_of_its_strips() {
    let device = or_skip!(shared_device());
    for (rule, edges) in [("B036/S125", Edges::Flat), ("345/2/4", Edges::Torus)] {
        let rule: Rule = rule.parse().unwrap();
        for design in stream_designs(&device, &rule, 4) {
            // Getting a program checks it on a board that is wider than a strip.
            let board = PlainBoard {
                edges,
                size: Size::new(1000, 35),
            };
            let program = Program::get(&device, &rule, board, design).unwrap();
            check_board(
                &device,
                &program,
                &rule,
                Partition::new(board, rule.planes(), u64::MAX),
                &[16],
                0,
            );
        }
    }
}

#[test]
fn streaming_is_right_when_the_driver_chooses_another_subgroup_size() {
    let device = or_skip!(
        shared_device().filter(|device| matches!(device.subgroup_sizes, Some([(8..), _])))
    );
    let rule = Rule::default();
    let board = PlainBoard {
        edges: Edges::Torus,
        size: Size::new(4500, 70),
    };
    let mut program =
        Program::compile(&device, &rule, false, stream_designs(&device, &rule, 4)[1]).unwrap();
    // The expected size decides only how many workgroups are dispatched.
    for subgroup_size in [8, 16, 32, 64, 128].map(Some) {
        program.design.shape = Shape::Stream(StreamShape {
            words: 4,
            rows: 16,
            subgroup_size,
        });
        check_board(
            &device,
            &program,
            &rule,
            Partition::new(board, 1, u64::MAX),
            &[8],
            0,
        );
    }
}

#[test]
fn tuning_tries_every_design_and_changes_no_cell() {
    let device = or_skip!(shared_device());
    let rule = Rule::default();
    let torus = PlainBoard {
        edges: Edges::Torus,
        size: Size::new(500, 40),
    };
    let cells = Arc::new(soup(500, 40, 0));
    // This also leaves every program in the device's cache.
    let resources = Resources {
        gpu: Gpu::eager(device.clone()),
        ..Resources::default()
    };
    let timings = time_designs(&rule, cells.clone(), &resources).unwrap();
    assert!(
        timings
            .iter()
            .any(|timing| timing.design.starts_with("stream"))
    );

    let mut board = DeviceBoard::new(&device, &rule, Partition::new(torus, 1, u64::MAX)).unwrap();
    board.upload(std::slice::from_ref(&cells)).unwrap();
    let program = Program::get(&device, &rule, torus, Design::first(&device, &rule)).unwrap();
    let mut tuner = Tuner::new(program, &board);
    let gpu = Gpu::default();
    let mut generations = 0;
    while tuner.compile_next(&gpu, &board, &rule) {
        generations += tuner.advance_some(&mut board, 1_000_000).unwrap();
    }
    generations += tuner.advance_some(&mut board, 5).unwrap();

    let mut dense = dense::start(&[cells], &rule, Edges::Torus, &Resources::default()).unwrap();
    advance(&mut *dense, generations);
    assert_same(&*dense, &board.download().unwrap().into(), "after tuning");
}
