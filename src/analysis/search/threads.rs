//! Running a search on several threads, while the calling thread reports its progress.

use std::panic;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::job::Job;
use super::tally::Tally;
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::platform;

/// The monitor is called this often, which makes progress and cancelling feel immediate.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// Does the job on up to `max_threads` new threads, or on the calling thread if none can be had.
pub(super) fn run(job: Job, max_threads: usize, monitor: &mut Monitor) -> Result<Tally> {
    let job = Arc::new(job);
    let _guard = StopOnDrop(&job);
    report(&job, monitor);

    let (sender, receiver) = mpsc::channel();
    let mut workers = Vec::new();
    for _ in 0..max_threads {
        let job = Arc::clone(&job);
        let sender = sender.clone();
        let work = move || {
            // The receiver is only gone if the calling thread has panicked.
            let _ = sender.send(job.work(&mut || {}));
        };
        match platform::threads::spawn(work) {
            Ok(worker) => workers.push(worker),
            Err(_) => break,
        }
    }
    // With only the workers holding senders, the channel closes when the last of them ends.
    drop(sender);

    let mut parts = Vec::new();
    if workers.is_empty() {
        parts.push(job.work(&mut || report(&job, monitor)));
    } else {
        loop {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                Ok(part) => parts.push(part),
                Err(RecvTimeoutError::Timeout) => report(&job, monitor),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }
    for worker in workers {
        if let Err(payload) = worker.join() {
            panic::resume_unwind(payload);
        }
    }

    let mut tally = Tally::default();
    for part in parts {
        tally.add(&part?);
    }
    report(&job, monitor);
    Ok(tally)
}

/// Reports the soups that are done, and stops the job if the monitor cancels it.
fn report(job: &Job, monitor: &mut Monitor) {
    if monitor.report(&job.soups_done().into()).is_err() {
        job.stop();
    }
}

/// Keeps the workers from running on if the monitor's callback panics.
struct StopOnDrop<'a>(&'a Job);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
