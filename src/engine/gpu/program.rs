//! A rule's stepping shader: compiling it and checking it against the rule.

use std::sync::{Arc, PoisonError};

use super::block::{
    Partition, STREAM_GENERATIONS, WORD_BITS, has_dead_sides, has_dead_top_and_bottom,
};
use super::board::DeviceBoard;
use super::design::{Design, Shape};
use super::device::Device;
use super::shader::{stream_source, tile_source};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Size};
use crate::base::{random, states};
use crate::engine::reference;
use crate::pattern::Pattern;
use crate::platform::threads;
use crate::rule::Rule;
use crate::store::{Bitmap, bits};
use crate::world::{Board, Edges, PlainBoard};

/// A device keeps this many compiled programs, so that the copies of a run and a change of rule and
/// back are quick.
const MAX_CACHED_PROGRAMS: usize = 48;

/// A stepping shader that has given the rule's cells on its device.
pub(super) struct Program {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) design: Design,
    rule: Rule,
    has_walls: bool,
}

impl Program {
    /// The program for a rule in a world with this board's edges. It is compiled and checked if it
    /// is new.
    pub(super) fn get(
        device: &Arc<Device>,
        rule: &Rule,
        board: PlainBoard,
        design: Design,
    ) -> Result<Arc<Self>> {
        device.failure.check()?;
        let has_walls = has_dead_top_and_bottom(board) || has_dead_sides(board);
        let programs = || {
            device
                .programs
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let is_same = |other: &&Arc<Self>| {
            other.rule == *rule && other.has_walls == has_walls && other.design == design
        };
        if let Some(known) = programs().iter().find(is_same) {
            return Ok(known.clone());
        }

        // These three jobs take similar times and need nothing from each other.
        let (program, (check, _)) = threads::join(
            || Self::compile(device, rule, has_walls, design),
            || {
                threads::join(
                    || Check::new(rule, design.shape, has_walls),
                    || device.fixed_pipelines(),
                )
            },
        );
        let program = Arc::new(program?);
        check?.run(device, &program)?;

        let mut programs = programs();
        if programs.len() == MAX_CACHED_PROGRAMS {
            programs.remove(0);
        }
        programs.push(program.clone());
        Ok(program)
    }

    /// A program that has not been checked.
    pub(super) fn compile(
        device: &Device,
        rule: &Rule,
        has_walls: bool,
        design: Design,
    ) -> Result<Self> {
        let circuits = design.circuits(rule);
        let source = match design.shape {
            Shape::Tile(shape) => tile_source(&circuits, shape, has_walls),
            Shape::Stream(shape) => stream_source(&circuits, shape, has_walls),
        };
        #[cfg(test)]
        let source = if device.miscompiles {
            source.replace(">> 1u;", ">> 2u;")
        } else {
            source
        };
        let pipeline = device.compile(&source);
        device.failure.check()?;
        Ok(Self {
            pipeline,
            design,
            rule: rule.clone(),
            has_walls,
        })
    }
}

/// A random board and what the reference engine makes of it.
struct Check {
    board: PlainBoard,
    generations: u64,
    before: Pattern,
    after: Pattern,
}

impl Check {
    /// The board is a little larger than what a workgroup or a team steps. Every thread then takes
    /// part, and every word of the generated code meets each of the 512 neighbourhoods several
    /// times.
    fn new(rule: &Rule, shape: Shape, has_walls: bool) -> Result<Self> {
        let (size, generations) = match shape {
            // With two generations, the check covers the reuse of workgroup memory from one to the
            // next.
            Shape::Tile(shape) => (
                Size::new(shape.kept().width + 7, shape.kept().height + 5),
                2,
            ),
            Shape::Stream(shape) => (
                Size::new(WORD_BITS * shape.words * shape.lanes() + 7, 13),
                STREAM_GENERATIONS as u64,
            ),
        };
        let edges = if has_walls { Edges::Flat } else { Edges::Torus };
        let before = random_cells(rule, size)?;
        let mut after = before.clone();
        for _ in 0..generations {
            after = reference::step(&after, rule, Board::new(edges, size))?;
        }
        Ok(Self {
            board: PlainBoard { edges, size },
            generations,
            before,
            after,
        })
    }

    fn run(&self, device: &Arc<Device>, program: &Program) -> Result<()> {
        let rule = &program.rule;
        let planes =
            |cells: &Pattern| cells.windows(&BigPoint::default(), self.board.size, rule.planes());
        let partition = Partition::new(self.board, rule.planes(), device.max_block_bytes);
        let mut board = DeviceBoard::new(device, rule, partition)?;
        board.upload(&planes(&self.before)?)?;
        board.advance(program, self.generations)?;
        if planes(&board.download()?.into())? != planes(&self.after)? {
            return Err(device.fail(&format!(
                "the GPU gave wrong cells when its shader for {rule} was checked"
            )));
        }
        Ok(())
    }
}

/// Half the cells are alive. Under a Generations rule, a quarter are in any state and the rest are
/// dead.
fn random_cells(rule: &Rule, size: Size) -> Result<Pattern> {
    let mut planes = (0..rule.planes())
        .map(|_| Bitmap::empty(size))
        .collect::<Result<Vec<_>>>()?;
    for y in 0..size.height {
        for x in 0..size.width {
            let chance = random::word(y as u64, x as u64);
            let state = match chance % 4 {
                0 | 1 => 1,
                2 if rule.states() > 2 => ((chance >> 8) % u64::from(rule.states())) as u8,
                _ => 0,
            };
            for plane in
                bits::ones(states::encode(state)).take_while(|&plane| plane < rule.planes())
            {
                planes[plane].set(x, y);
            }
        }
    }
    Ok(planes.into())
}
