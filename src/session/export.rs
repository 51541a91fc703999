//! What a front end needs in order to save a run.

use std::sync::Arc;

use super::history::Revision;
use super::timeline::Timeline;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::universe::{Schedule, Universe};

/// A copy of the run, which another thread can save while the session goes on.
#[derive(Debug)]
pub struct Export {
    /// The run as the last edit left it.
    pub start: Arc<Universe>,
    /// The run at the generation that is shown.
    pub present: Universe,
    /// The generations that a film shows, from `start` to `present`.
    pub film_schedule: Schedule,
    /// What to give to [`Command::MarkSaved`](super::Command::MarkSaved) once a file holds the
    /// cells.
    pub revision: Revision,
}

impl Export {
    /// A film has at most this many steps, so that an old run is as quick to save as a young one.
    pub const MAX_FILM_STEPS: u64 = 300;

    pub(super) fn new(timeline: &Timeline, revision: Revision) -> Result<Self> {
        let start = timeline.start().clone();
        let present = timeline.present().resume(&start)?;
        let interval = Count(timeline.age().0 / Self::MAX_FILM_STEPS + 1u8);
        let schedule = Schedule::new(start.generation(), present.generation())?;
        Ok(Self {
            start,
            present,
            film_schedule: schedule.every(interval)?,
            revision,
        })
    }
}
