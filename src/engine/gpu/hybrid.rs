//! A run whose cells are on the processor or on the GPU, and that moves them between the two.

use crate::platform::clock::Instant;
use std::sync::atomic::{AtomicU64, Ordering};

use super::device::OpenError;
use super::forecast::Forecast;
use super::handle::{Gpu, Pending};
use super::resident::{Replay, Resident};
use super::setup::Setup;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::engine::auto::AutoBoard;
use crate::engine::cycles::Skipping;
use crate::engine::{Engine, EngineKind, Resources, Summary, Traced};
use crate::pattern::Pattern;
use crate::platform;
use crate::rule::Rule;
use crate::world::{Board, PlainBoard};

/// What a move has to save for the device to be opened, and for a shader to be compiled on an open
/// one.
const OPENING_SECONDS: f64 = 2.0;
const COMPILING_SECONDS: f64 = 0.5;

/// Before a device has been measured, it is taken to be a good one. It is measured before any cell
/// is moved.
const HOPED_UPDATES_PER_SECOND: f64 = 10e12;
const HOPED_MIN_PACE: f64 = 0.5e-6;

/// The main memory that loading a driver and its compiler may take.
const DRIVER_BYTES: u64 = 400 << 20;

/// The processor's time for each live cell and generation, if every cell keeps a tile of its own
/// awake.
const SPARSE_SECONDS_PER_CELL: f64 = 20e-9;

/// The time that it takes to count and hash the cells on the device: a fixed part, and a part in
/// generations.
const SUMMARY_SECONDS: f64 = 200e-6;
const SUMMARY_GENERATIONS: f64 = 16.0;

/// The first word of a trace of cells on the device, and of one that could not be taken. The
/// processor's traces start with small numbers, so traces of different kinds are never equal.
const DEVICE_TRACE: u64 = u64::MAX;
const MISSING_TRACE: u64 = u64::MAX - 1;

/// Starts a run that uses the GPU: at once if `resources` names that engine, and otherwise when it
/// pays.
pub(in crate::engine) fn start(
    pattern: Pattern,
    rule: Rule,
    board: Board,
    resources: &Resources,
) -> Result<Box<dyn Engine>> {
    let edges = board
        .edges()
        .expect("the GPU engine accepts only boards with plain edges");
    // Background threads hold the setup. If one of them dropped the last handle, it would wait for
    // itself.
    let without_gpu = Resources {
        gpu: Gpu::disabled(),
        ..resources.clone()
    };
    let setup = Setup {
        rule,
        board: PlainBoard {
            edges,
            size: board.size,
        },
        resources: without_gpu,
    };
    Ok(Box::new(Skipping::new(
        Hybrid::new(pattern, setup, &resources.gpu)?,
        resources.budget,
    )))
}

/// Where the cells are.
pub(super) enum Location {
    Processor(AutoBoard),
    Device(Box<Resident>),
    /// The device has failed, and the processor has not yet caught up with it.
    Replaying(Replay),
}

/// What a run knows about the device.
enum Prospect {
    Unknown,
    /// Another thread is opening and measuring it. The answer is empty if there is no device that
    /// the run may use.
    Measuring(Pending<Result<Option<f64>>>),
    /// It takes this many seconds for a generation.
    Measured(f64),
    Forced,
    Unusable,
}

pub(super) struct Hybrid {
    setup: Setup,
    gpu: Gpu,
    pub(super) location: Location,
    prospect: Prospect,
    forecast: Forecast,
    /// How often the caller has asked for a copy of the cells.
    copies: AtomicU64,
}

impl Hybrid {
    pub(super) fn new(pattern: Pattern, setup: Setup, gpu: &Gpu) -> Result<Self> {
        if setup.is_forced() {
            // A missing device is reported before the run begins, and opening one does not count as
            // stepping.
            let device = gpu.open(true)?;
            setup.partition(&device)?;
            setup.program(&device)?;
        }
        Ok(Self {
            location: Location::Processor(setup.processor_engine(pattern)),
            prospect: if setup.is_forced() {
                Prospect::Forced
            } else {
                Prospect::Unknown
            },
            forecast: Forecast::new(setup.bytes()),
            copies: AtomicU64::new(0),
            gpu: gpu.clone(),
            setup,
        })
    }

    fn saves_more_than(&self, seconds: f64, device_pace: f64) -> bool {
        let saving = self
            .forecast
            .saving(device_pace, self.copies.load(Ordering::Relaxed));
        self.gpu.is_eager() || saving.is_some_and(|saving| saving > seconds)
    }

    /// Finds out more about the device if that is worthwhile, and says whether the cells should
    /// move to it now.
    fn should_move_to_device(&mut self) -> Result<bool> {
        match &self.prospect {
            Prospect::Unknown => {
                let hoped_pace = HOPED_MIN_PACE
                    + self.setup.board.size.cells() as f64 / HOPED_UPDATES_PER_SECOND;
                let cost = if self.gpu.is_open() {
                    COMPILING_SECONDS
                } else {
                    OPENING_SECONDS
                };
                if self.saves_more_than(cost, hoped_pace) {
                    self.prospect = self.start_measuring();
                }
            }
            Prospect::Measuring(pending) => {
                if let Some(answer) = pending.take() {
                    self.prospect = answer?.map_or(Prospect::Unusable, Prospect::Measured);
                }
            }
            Prospect::Measured(pace) => return Ok(self.saves_more_than(0.0, *pace)),
            Prospect::Forced => return Ok(true),
            Prospect::Unusable => {}
        }
        Ok(false)
    }

    fn start_measuring(&self) -> Prospect {
        let may_open = platform::may_have_gpu() && self.setup.spare_budget().allows(DRIVER_BYTES);
        if !self.gpu.is_open() && !may_open {
            return Prospect::Unusable;
        }
        let setup = self.setup.clone();
        Prospect::Measuring(self.gpu.spawn(move |slot| match slot.open(false) {
            Ok(device) if setup.partition(&device).is_ok() => setup.measure(&device).map(Some),
            // A machine with no GPU, or a budget with no room for one, is no cause for a warning.
            Ok(_) | Err(OpenError::NoDevice) => Ok(None),
            Err(error) => Err(error.into()),
        }))
    }

    /// Whether so few cells are left that the processor, which skips empty space, would be faster.
    fn should_leave_device(&self, resident: &Resident) -> bool {
        let processor_pace =
            resident.latest.summary.population.approximate() * SPARSE_SECONDS_PER_CELL;
        let saving = self.forecast.horizon() * (resident.tuner.pace() - processor_pace);
        let may_leave = !self.setup.is_forced() && !self.setup.rule.fills_empty_space();
        may_leave && saving > self.forecast.moving_seconds()
    }

    /// An error leaves the cells where they were.
    fn move_if_it_pays(&mut self) -> Result<()> {
        let should_move =
            matches!(self.location, Location::Processor(_)) && self.should_move_to_device()?;
        if should_move && let Location::Processor(engine) = &mut self.location {
            let device = self.gpu.open(self.setup.is_forced())?;
            // This stops the processor's engine, which frees its memory before the device takes
            // any.
            let pattern = engine.pattern_mut()?;
            self.location =
                Location::Device(Box::new(Resident::new(&self.setup, &device, pattern)?));
        } else if let Location::Device(resident) = &self.location
            && self.should_leave_device(resident)
        {
            self.location = Location::Processor(self.setup.processor_engine(resident.pattern()?));
            self.forecast.forget_processor();
        }
        Ok(())
    }

    /// Leaves the device for good. It is an error only for a run that insists on the GPU.
    fn give_up_device(&mut self, error: Error) -> Result<()> {
        if let Location::Device(resident) = &self.location {
            self.location = Location::Replaying(resident.replay(&self.setup));
        }
        self.prospect = Prospect::Unusable;
        if self.setup.is_forced() {
            return Err(error);
        }
        self.gpu.warn_of(&error);
        Ok(())
    }

    fn missing_trace(&self) -> [u64; 2] {
        [MISSING_TRACE, self.forecast.age().to_bits()]
    }
}

impl Engine for Hybrid {
    fn kind(&self) -> EngineKind {
        match (&self.location, &self.prospect) {
            (Location::Device(_), _) | (_, Prospect::Forced) => EngineKind::Gpu,
            _ => EngineKind::Dense,
        }
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        if let Err(error) = self.move_if_it_pays() {
            self.give_up_device(error)?;
        }
        match &mut self.location {
            Location::Processor(engine) => {
                let started = Instant::now();
                let generations = engine.advance_some(max_generations)?;
                self.forecast
                    .note_processor_stride(generations.at_most(u64::MAX), started.elapsed());
                return Ok(generations);
            }
            Location::Device(resident) => {
                match resident.advance_some(max_generations.at_most(u64::MAX)) {
                    Ok(generations) => {
                        self.forecast.note_generations(generations);
                        let horizon = self.forecast.horizon();
                        resident.tuner.consider_tuning(
                            &self.gpu,
                            &resident.board,
                            &self.setup.rule,
                            horizon,
                        );
                        return Ok(generations.into());
                    }
                    Err(error) => self.give_up_device(error)?,
                }
            }
            Location::Replaying(replay) if replay.left > 0 => replay.advance_some()?,
            Location::Replaying(replay) => {
                self.location =
                    Location::Processor(self.setup.processor_engine(replay.engine.pattern()?));
            }
        }
        Ok(0.into())
    }

    fn announce(&mut self, generations: &Count) {
        self.forecast
            .note_call(generations.at_most(u64::MAX) as f64);
        if let Location::Processor(engine) = &mut self.location {
            engine.announce(generations);
        }
    }

    fn pattern(&self) -> Result<Pattern> {
        self.copies.fetch_add(1, Ordering::Relaxed);
        match &self.location {
            Location::Processor(engine) => engine.pattern(),
            Location::Device(resident) => match resident.pattern() {
                // The result is worth saving even in a run that insists on the GPU.
                Err(error) if resident.board.device.failure.check().is_err() => {
                    self.gpu.warn_of(&error);
                    resident.replay(&self.setup).finish()
                }
                outcome => outcome,
            },
            Location::Replaying(replay) => replay.fork(&self.setup)?.finish(),
        }
    }

    fn summary(&self) -> Summary {
        match &self.location {
            Location::Processor(engine) => engine.summary(),
            Location::Device(resident) => resident.latest.summary.clone(),
            Location::Replaying(replay) => replay.summary.clone(),
        }
    }
}

impl Traced for Hybrid {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        match &self.location {
            Location::Processor(engine) => engine.trace(visit),
            Location::Device(resident) => match resident
                .pattern()
                .and_then(|cells| self.setup.bitmaps(&cells))
            {
                Ok(planes) => {
                    visit(&[DEVICE_TRACE]);
                    planes.iter().flat_map(|plane| plane.rows()).for_each(visit);
                }
                // The device remembers a failure, so the next stride deals with it.
                Err(_) => visit(&self.missing_trace()),
            },
            Location::Replaying(_) => visit(&self.missing_trace()),
        }
    }

    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        match &self.location {
            Location::Device(resident) => visit(&[DEVICE_TRACE, resident.latest.hash]),
            Location::Processor(engine) => engine.sketch(visit),
            Location::Replaying(_) => self.trace(visit),
        }
    }

    fn trace_cost(&self) -> f64 {
        match &self.location {
            Location::Processor(engine) => engine.trace_cost(),
            Location::Device(resident) => {
                SUMMARY_GENERATIONS + SUMMARY_SECONDS / resident.tuner.pace()
            }
            Location::Replaying(replay) => replay.engine.trace_cost(),
        }
    }
}
