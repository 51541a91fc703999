//! Cells that are on the device, with the copy in main memory that a failure falls back on.

use std::sync::Arc;
use std::time::Duration;

use crate::platform::clock::Instant;

use super::board::DeviceBoard;
use super::device::Device;
use super::setup::Setup;
use super::summary::HashedSummary;
use super::tuner::Tuner;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::engine::auto::AutoBoard;
use crate::engine::{Engine, Summary};
use crate::pattern::Pattern;

/// The cells are copied to main memory at most this often, and so rarely that copying takes 1% of
/// the time.
const MIN_BACKUP_INTERVAL: Duration = Duration::from_secs(5);
const BACKUP_INTERVAL_IN_COPIES: u32 = 100;

pub(super) struct Resident {
    pub(super) board: DeviceBoard,
    pub(super) tuner: Tuner,
    /// It is taken after every stride, so that it can be had even when the device has been lost
    /// since.
    pub(super) latest: HashedSummary,
    /// The last good copy of the cells, and the generations that have passed since.
    backup: Pattern,
    since_backup: u64,
    pub(super) next_backup: Instant,
}

impl Resident {
    pub(super) fn new(setup: &Setup, device: &Arc<Device>, pattern: &Pattern) -> Result<Self> {
        let (mut board, tuner) = setup.allocate(device)?;
        let bitmaps = setup.bitmaps(pattern)?;
        let started = Instant::now();
        board.upload(&bitmaps)?;
        let next_backup = next_backup_time(started);
        let summary = board.summary()?;
        Ok(Self {
            board,
            tuner,
            latest: summary,
            backup: bitmaps.into(),
            since_backup: 0,
            next_backup,
        })
    }

    /// After an error, the summary and [`Resident::replay`] still give the generation before the
    /// stride.
    pub(super) fn advance_some(&mut self, max_generations: u64) -> Result<u64> {
        if Instant::now() >= self.next_backup {
            let started = Instant::now();
            self.backup = self.pattern()?;
            self.since_backup = 0;
            self.next_backup = next_backup_time(started);
        }
        let generations = self.tuner.advance_some(&mut self.board, max_generations)?;
        self.latest = self.board.summary()?;
        self.since_backup += generations;
        Ok(generations)
    }

    pub(super) fn pattern(&self) -> Result<Pattern> {
        if self.since_backup == 0 {
            return Ok(self.backup.clone());
        }
        Ok(self.board.download()?.into())
    }

    /// The way to the present cells that does not need the device.
    pub(super) fn replay(&self, setup: &Setup) -> Replay {
        Replay {
            engine: setup.processor_engine(self.backup.clone()),
            left: self.since_backup,
            summary: self.latest.summary.clone(),
        }
    }
}

/// When the next backup is due, if a copy that began at `copy_started` has just ended.
fn next_backup_time(copy_started: Instant) -> Instant {
    Instant::now() + MIN_BACKUP_INTERVAL.max(copy_started.elapsed() * BACKUP_INTERVAL_IN_COPIES)
}

/// The processor, on its way from the last good copy to the generation that the device had reached.
pub(super) struct Replay {
    pub(super) engine: AutoBoard,
    /// The generations that it still has to go.
    pub(super) left: u64,
    /// The summary of the generation that it is going to.
    pub(super) summary: Summary,
}

impl Replay {
    pub(super) fn advance_some(&mut self) -> Result<()> {
        if self.left > 0 {
            let done: Count = self.engine.advance_some(&self.left.into())?;
            self.left -= done.at_most(self.left);
        }
        Ok(())
    }

    /// Another replay that goes on from where this one is.
    pub(super) fn fork(&self, setup: &Setup) -> Result<Self> {
        let engine = setup.processor_engine(self.engine.pattern()?);
        Ok(Self {
            engine,
            left: self.left,
            summary: self.summary.clone(),
        })
    }

    pub(super) fn finish(mut self) -> Result<Pattern> {
        while self.left > 0 {
            self.advance_some()?;
        }
        self.engine.pattern()
    }
}
