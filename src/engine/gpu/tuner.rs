//! Stepping a board on the device in strides of the right length, with the fastest shader found so
//! far.
//!
//! Which design is fastest depends on the device and on how evenly the board fills it. So a long
//! run has other designs compiled in the background, one after another, and tries each on its real
//! work.

use std::sync::Arc;
use std::time::Duration;

use wgpu::DeviceType;

use super::board::DeviceBoard;
use super::design::{Design, Shape};
use super::handle::{Gpu, Pending};
use super::program::Program;
use crate::base::error::Result;
use crate::rule::Rule;

/// A stride should take about this long, so that progress and Ctrl-C are prompt and the waits
/// between strides are rare.
const STRIDE_SECONDS: f64 = 0.1;

/// A slow device still gets whole passes, which are much more efficient, unless one takes longer
/// than this.
const MAX_PASS_SECONDS: f64 = 0.5;

/// Until it has been measured, a device is taken to be as slow as a software driver.
const FIRST_UPDATES_PER_SECOND: f64 = 1e9;

/// Other designs are compiled while the run is expected to take this many more seconds, since each
/// takes about one.
const MIN_SECONDS_TO_TUNE: f64 = 3.0;

/// Designs are compared only on stretches at least this long, and the new one has to be this much
/// faster.
const MIN_TRIAL_SECONDS: f64 = 0.002;
const MIN_SPEEDUP: f64 = 1.02;

/// Streaming changes the layout twice in each stride, which a shorter stride than this does not
/// repay.
const MIN_STREAMED_GENERATIONS: u64 = 128;

/// The design that is next to be tried.
enum Candidate {
    None,
    Compiling(Pending<Result<Arc<Program>>>),
    Ready(Arc<Program>),
}

pub(super) struct Tuner {
    /// The fastest program so far, and the fastest that can advance by any number of generations.
    best: Arc<Program>,
    best_on_tiles: Arc<Program>,
    /// The seconds for a generation in the last stride.
    pace: f64,
    candidate: Candidate,
    /// The designs after the candidate. They are listed when tuning begins.
    untried: Option<std::vec::IntoIter<Design>>,
}

impl Tuner {
    /// The program must be one that steps tiles.
    pub(super) fn new(program: Arc<Program>, board: &DeviceBoard) -> Self {
        let pace = board.board.size.cells() as f64 / FIRST_UPDATES_PER_SECOND;
        Self {
            best: program.clone(),
            best_on_tiles: program,
            // No board is so small that a generation is free.
            pace: pace.max(1e-4),
            candidate: Candidate::None,
            untried: None,
        }
    }

    pub(super) fn pace(&self) -> f64 {
        self.pace
    }

    /// Starts to compile the next design, if `expected_generations` leave time to gain from it.
    pub(super) fn consider_tuning(
        &mut self,
        gpu: &Gpu,
        board: &DeviceBoard,
        rule: &Rule,
        expected_generations: f64,
    ) {
        // On a software driver, compiling would take the cores that do the stepping.
        let is_worthwhile = expected_generations * self.pace >= MIN_SECONDS_TO_TUNE
            && board.device.kind != DeviceType::Cpu;
        if is_worthwhile {
            self.compile_next(gpu, board, rule);
        }
    }

    /// Does nothing while there is a candidate already. Returns whether any design is still to be
    /// tried.
    pub(super) fn compile_next(&mut self, gpu: &Gpu, board: &DeviceBoard, rule: &Rule) -> bool {
        if !matches!(self.candidate, Candidate::None) {
            return true;
        }
        let list = || Design::alternatives(&board.device, rule, board.can_stream()).into_iter();
        let Some(design) = self.untried.get_or_insert_with(list).next() else {
            return false;
        };
        let (device, rule, board) = (board.device.clone(), rule.clone(), board.board);
        self.candidate =
            Candidate::Compiling(gpu.spawn(move |_| Program::get(&device, &rule, board, design)));
        true
    }

    /// Advances by at least one generation and at most `max_generations`, and returns how many.
    pub(super) fn advance_some(
        &mut self,
        board: &mut DeviceBoard,
        max_generations: u64,
    ) -> Result<u64> {
        if let Candidate::Compiling(pending) = &self.candidate
            && let Some(program) = pending.take()
        {
            self.candidate = Candidate::Ready(program?);
        }

        let passes = (STRIDE_SECONDS / self.pace / board.pass_generations as f64).ceil() as u64;
        let affordable = (MAX_PASS_SECONDS / self.pace) as u64;
        let generations = passes
            .saturating_mul(board.pass_generations)
            .min(affordable)
            .clamp(1, max_generations);
        let whole_passes = generations / board.pass_generations * board.pass_generations;

        // A trial takes two strides of the usual length, so that it weighs a change of layout as
        // real strides do.
        let trial =
            whole_passes.min(max_generations / 2 / board.pass_generations * board.pass_generations);
        if let Candidate::Ready(candidate) = &self.candidate
            && trial as f64 * self.pace >= MIN_TRIAL_SECONDS
        {
            self.compare(board, candidate.clone(), trial)?;
            return Ok(2 * trial);
        }

        let (program, generations) = if whole_passes >= MIN_STREAMED_GENERATIONS {
            (&self.best, whole_passes)
        } else {
            (&self.best_on_tiles, generations)
        };
        let time = board.advance(program, generations)?;
        self.note_time(time, generations);
        Ok(generations)
    }

    /// Advances by `generations` with the best program and as many with the candidate, and keeps
    /// the faster.
    fn compare(
        &mut self,
        board: &mut DeviceBoard,
        candidate: Arc<Program>,
        generations: u64,
    ) -> Result<()> {
        self.candidate = Candidate::None;
        let best_time = board.advance(&self.best, generations)?;
        let candidate_time = board.advance(&candidate, generations)?;
        if candidate_time.mul_f64(MIN_SPEEDUP) < best_time {
            if matches!(candidate.design.shape, Shape::Tile(_)) {
                self.best_on_tiles = candidate.clone();
            }
            self.best = candidate;
        }
        self.note_time(best_time.min(candidate_time), generations);
        Ok(())
    }

    fn note_time(&mut self, time: Duration, generations: u64) {
        self.pace = time.as_secs_f64() / generations as f64;
    }
}
