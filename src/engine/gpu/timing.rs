//! Timing every design on one board, for the benchmark.

use crate::platform::clock::Instant;
use std::sync::Arc;

use super::block::Partition;
use super::board::DeviceBoard;
use super::design::Design;
use super::program::Program;
use crate::base::error::Result;
use crate::engine::{DesignTiming, Resources, dense};
use crate::platform::threads::{Workers, thread_count};
use crate::rule::Rule;
use crate::store::Bitmap;
use crate::world::{Edges, PlainBoard};

/// The generations that are compared with the dense engine. They make one whole pass over tiles and
/// part of another.
const CHECKED_GENERATIONS: u64 = 40;

/// A figure is the median of this many stretches, each about as long as a stride of a run.
const ROUNDS: usize = 3;
const STRETCH_SECONDS: f64 = 0.1;

/// The speed of each design under a two-state rule, on a torus that starts with `cells`. The first
/// design is the one that a run starts with. Each must first give the cells of the dense engine.
pub(crate) fn time_designs(
    rule: &Rule,
    cells: Arc<Bitmap>,
    resources: &Resources,
) -> Result<Vec<DesignTiming>> {
    let device = resources.gpu.open(true)?;
    let torus = PlainBoard {
        edges: Edges::Torus,
        size: cells.size(),
    };
    // The soup, the dense engine's cells, a copy of them and a copy of the device's are alive at
    // once.
    resources
        .budget
        .check(4 * Bitmap::bytes(torus.size), "the benchmark")?;
    let planes = [cells];

    let mut dense = dense::start(&planes, rule, Edges::Torus, resources)?;
    let mut left = CHECKED_GENERATIONS;
    while left > 0 {
        left -= dense.advance_some(&left.into())?.at_most(left);
    }
    let expected = dense.pattern()?.window(&Default::default(), torus.size)?;
    drop(dense);

    let mut board = DeviceBoard::new(
        &device,
        rule,
        Partition::new(torus, 1, device.max_block_bytes),
    )?;
    let mut designs = vec![Design::first(&device, rule)];
    designs.extend(Design::alternatives(&device, rule, board.can_stream()));
    let compile = |design| Program::get(&device, rule, torus, design);
    let workers = Workers::new(thread_count(resources.threads));
    let programs = workers
        .map(designs.into_iter(), compile)
        .into_iter()
        .collect::<Result<Vec<_>>>()?;

    let time = |program: Arc<Program>| {
        board.upload(&planes)?;
        board.advance(&program, CHECKED_GENERATIONS)?;
        if board.download()?[0] != *expected {
            return Err(device.fail(&format!(
                "the GPU's cells differ from the processor's under {rule}"
            )));
        }
        let seconds_per_generation = median_pace(&mut board, &program)?;
        Ok(DesignTiming {
            design: program.design.to_string(),
            seconds_per_generation,
        })
    };
    programs.into_iter().map(time).collect()
}

/// Each stretch includes counting the cells, as each stride of a run does.
fn median_pace(board: &mut DeviceBoard, program: &Program) -> Result<f64> {
    // The first two stretches only find out how long the others should be.
    let mut generations = board.pass_generations;
    let mut paces = Vec::new();
    for _ in 0..2 + ROUNDS {
        let started = Instant::now();
        board.advance(program, generations)?;
        board.summary()?;
        let pace = started.elapsed().as_secs_f64() / generations as f64;
        generations =
            ((STRETCH_SECONDS / pace).ceil() as u64).next_multiple_of(board.pass_generations);
        paces.push(pace);
    }
    let mut paces = paces.split_off(2);
    paces.sort_by(f64::total_cmp);
    Ok(paces[ROUNDS / 2])
}
