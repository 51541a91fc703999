//! Whole runs: when they move to the device and back, and how they survive its failure.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::count::Count;
use crate::base::geometry::{Point, Size};
use crate::engine::gpu::device::Device;
use crate::engine::gpu::hybrid::{Hybrid, Location};
use crate::engine::gpu::setup::Setup;
use crate::engine::gpu::{Gpu, start};
use crate::engine::tests::{Twin, advance, assert_same, soup, stepped};
use crate::engine::{Engine, EngineKind, Resources};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Board, Edges, PlainBoard};

use super::{own_device, shared_device, soup_for};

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
