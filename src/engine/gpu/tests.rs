//! The GPU engine against the reference engine, on whatever driver the machine has. A software
//! driver is enough.

use std::io::Write;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::block::Partition;
use super::board::DeviceBoard;
use super::design::{Design, Shape, tile_shapes};
use super::device::{Device, OpenError};
use super::hybrid::{Hybrid, Location};
use super::program::Program;
use super::setup::Setup;
use super::shader::StreamShape;
use super::tuner::Tuner;
use super::{Gpu, start, time_designs};
use crate::base::count::Count;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::circuit::Basis;
use crate::engine::tests::{
    Twin, advance, aged, any_rule, assert_same, seeded, soup, states_of, stepped,
};
use crate::engine::{Engine, EngineKind, Resources, Summary, dense};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges, PlainBoard};

const WORLDS: [Edges; 5] = [
    Edges::Torus,
    Edges::Flat,
    Edges::Cylinder,
    Edges::Klein,
    Edges::Mirror,
];

/// A device for one test alone, or nothing if there is no driver.
fn own_device() -> Option<Device> {
    match Device::open(true) {
        Ok(device) => Some(device),
        Err(OpenError::NoDevice) if std::env::var_os("LIFEWARP_TESTS_NEED_GPU").is_none() => None,
        Err(error) => panic!("{error:?}"),
    }
}

/// The device of the tests that do not break it. Sharing it saves compiling the same shaders again.
fn shared_device() -> Option<Arc<Device>> {
    static DEVICE: LazyLock<Option<Arc<Device>>> = LazyLock::new(|| own_device().map(Arc::new));
    DEVICE.clone()
}

/// Unwraps a device, or ends the test and says so. The test harness would swallow `eprintln!`.
macro_rules! or_skip {
    ($device:expr) => {{
        let Some(device) = $device else {
            let test = std::thread::current()
                .name()
                .unwrap_or("a GPU test")
                .to_owned();
            let _ = writeln!(std::io::stderr(), "skipped {test}: there is no GPU driver");
            return;
        };
        device
    }};
}

fn soup_for(rule: &Rule, size: Size, seed: u64) -> Pattern {
    aged(&soup(size.width, size.height, seed).into(), rule.states())
}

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

#[test]
fn a_periodic_board_is_not_stepped_to_the_end() {
    let device = or_skip!(shared_device());
    let glider = Pattern::from_points(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)),
    );
    let board = Board::new(Edges::Torus, Size::new(10, 10));
    let resources = Resources {
        engine: EngineKind::Gpu,
        gpu: Gpu::eager(device),
        ..Resources::default()
    };
    let mut engine = start(glider.clone(), Rule::default(), board, &resources).unwrap();
    // The glider is back after 40 generations.
    advance(&mut *engine, 40_000_000_000_000 + 7);
    assert_eq!(engine.kind(), EngineKind::Gpu);
    assert_same(
        &*engine,
        &stepped(&glider, &Rule::default(), board, 7),
        "glider",
    );
}

/// A run on a soup, with the reference engine beside it.
struct Run {
    hybrid: Hybrid,
    twin: Twin,
    gpu: Gpu,
}

impl Run {
    fn new(device: &Arc<Device>, engine: EngineKind) -> Self {
        let size = Size::new(90, 70);
        Self::of(soup_for(&Rule::default(), size, 0), size, device, engine)
    }

    fn of(pattern: Pattern, size: Size, device: &Arc<Device>, engine: EngineKind) -> Self {
        let rule = Rule::default();
        let twin = Twin::new(&pattern, &rule, Some(Board::new(Edges::Torus, size)));
        let board = PlainBoard {
            edges: Edges::Torus,
            size,
        };
        let setup = Setup {
            rule,
            board,
            resources: Resources {
                engine,
                ..Resources::default()
            },
        };
        let gpu = Gpu::eager(device.clone());
        Self {
            hybrid: Hybrid::new(pattern, setup, &gpu).unwrap(),
            twin,
            gpu,
        }
    }

    fn check(&mut self, generations: u64) {
        self.twin.check(&mut self.hybrid, &[generations]);
    }

    /// Advances slowly, so that the board is still busy when the other thread has done its part.
    fn advance_until(&mut self, is_done: impl Fn(&Hybrid) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(200);
        while !is_done(&self.hybrid) {
            assert!(Instant::now() < deadline, "the run never got there");
            self.check(1);
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn on_device(device: &Arc<Device>) -> Self {
        let mut run = Self::new(device, EngineKind::Auto);
        assert_eq!(run.hybrid.kind(), EngineKind::Dense);
        run.advance_until(|hybrid| hybrid.kind() == EngineKind::Gpu);
        run.check(40);
        run
    }

    /// The run must go on with the right cells on the processor, and warn once.
    fn check_fallback(&mut self, cause: &str) {
        self.check(50);
        assert!(matches!(self.hybrid.location, Location::Processor(_)));
        let warning = self.gpu.take_warning().unwrap();
        assert!(
            warning.contains(cause) && warning.contains("processor"),
            "{warning}"
        );
        self.check(50);
        assert_eq!(self.gpu.take_warning(), None);
    }
}

fn run_out_of_memory(device: &Device) {
    device.failure.record_error(wgpu::Error::OutOfMemory {
        source: "injected".into(),
    });
}

#[test]
fn an_automatic_run_moves_to_the_device_without_a_warning() {
    let run = Run::on_device(&or_skip!(shared_device()));
    assert_eq!(run.hybrid.kind(), EngineKind::Gpu);
    assert_eq!(run.gpu.take_warning(), None);
}

#[test]
fn a_run_survives_a_lost_device() {
    let device = Arc::new(or_skip!(own_device()));
    let mut run = Run::on_device(&device);
    // The processor must start from a later copy than the first, and still has some way to go from
    // it.
    let Location::Device(resident) = &mut run.hybrid.location else {
        unreachable!()
    };
    resident.next_backup = Instant::now();
    run.check(20);
    device.raw.destroy();
    run.check_fallback("lost");
}

#[test]
fn a_run_survives_a_device_with_no_memory_left() {
    let device = Arc::new(or_skip!(own_device()));
    let mut run = Run::on_device(&device);
    run_out_of_memory(&device);
    // The result can be had even if the failure comes after the last stride.
    run.check(0);
    run.check_fallback("out of memory");
}

#[test]
fn a_wrong_shader_is_never_given_the_cells() {
    let mut device = or_skip!(own_device());
    device.miscompiles = true;
    let device = Arc::new(device);
    let mut run = Run::new(&device, EngineKind::Auto);
    run.advance_until(|hybrid| {
        assert_eq!(hybrid.kind(), EngineKind::Dense);
        device.failure.check().is_err()
    });
    std::thread::sleep(Duration::from_millis(200));
    run.check_fallback("wrong cells");
}

#[test]
fn a_run_that_insists_on_a_lost_device_fails_and_keeps_its_cells() {
    let device = Arc::new(or_skip!(own_device()));
    let mut run = Run::new(&device, EngineKind::Gpu);
    run.check(45);
    device.raw.destroy();
    let error = run.hybrid.advance_some(&Count::from(10)).unwrap_err();
    assert!(error.to_string().contains("lost"), "{error}");
    run.check(0);
}

#[test]
fn a_nearly_empty_board_leaves_the_device() {
    let device = or_skip!(shared_device());
    let blinker = Pattern::from_points([0, 1, 2].map(|x| Point::new(x, 5)));
    let mut run = Run::of(blinker, Size::new(300, 300), &device, EngineKind::Auto);
    run.advance_until(|hybrid| hybrid.kind() == EngineKind::Gpu);
    run.hybrid.announce(&Count::from(1_000_000));
    run.advance_until(|hybrid| hybrid.kind() == EngineKind::Dense);
    run.check(3);
    assert_eq!(run.gpu.take_warning(), None);
}

#[test]
fn a_short_job_never_opens_the_device() {
    let size = Size::new(2048, 2048);
    let resources = Resources::default();
    let board = Board::new(Edges::Torus, size);
    assert!(resources.gpu.could_pay(board));
    let mut engine = start(
        soup(2048, 2048, 0).into(),
        Rule::default(),
        board,
        &resources,
    )
    .unwrap();
    engine.announce(&Count::from(100));
    advance(&mut *engine, 100);
    assert!(!resources.gpu.was_used());
}

#[test]
fn an_automatic_run_never_opens_a_software_driver() {
    or_skip!(shared_device());
    assert!(Device::open(false).map_or(true, |device| device.kind != wgpu::DeviceType::Cpu));
}
