//! Choosing the number of threads for each time slice.
//!
//! Some patterns have work for many threads. In others each result needs the one before, and more
//! threads only duplicate each other's work. That cannot be told beforehand, so the tuner measures
//! how many threads were useful in the latest time slices. Its constants are all estimates.

use super::evaluator::WorkCounts;
use crate::platform::threads::thread_count;

/// A thread is used for each this many bytes of tables, at most. Smaller tables are quicker in the
/// cache of one core than shared among several.
const MIN_TABLE_BYTES_PER_THREAD: u64 = 4 << 20;

/// One time slice in this many asks for a second thread even if none has been of use. Nothing is
/// measured on one thread, so otherwise the number could never rise again.
const SLICES_PER_TRIAL: u32 = 8;

/// The first guess at the number of useful threads. It makes the tuner start by trying two.
const INITIAL_USEFUL_THREADS: f64 = 1.5;

/// The tuner asks for this many times the useful threads, so that their number can rise as well as
/// fall. The factor is below 2, so that one useful thread does not keep a second one running.
const OVERSHOOT: f64 = 1.7;

/// The running mean moves by one part in this many towards each new measurement. A larger value
/// ignores more noise, but is slower to follow a change in the pattern.
const SMOOTHING: f64 = 4.0;

pub(super) struct ThreadTuner {
    /// The caller's limit. If there is none, it becomes the number of cores when that is needed.
    limit: Option<usize>,
    /// A running mean of how many threads had work of their own.
    useful_threads: f64,
    slices_since_trial: u32,
    work_per_thread: WorkCounts,
    /// Tests use this to run several threads on small patterns.
    #[cfg(test)]
    pub(super) forced_threads: Option<usize>,
}

impl ThreadTuner {
    pub(super) fn new(limit: Option<usize>) -> Self {
        Self {
            limit,
            useful_threads: INITIAL_USEFUL_THREADS,
            slices_since_trial: 0,
            work_per_thread: WorkCounts::default(),
            #[cfg(test)]
            forced_threads: None,
        }
    }

    /// The base and upper nodes that the mean thread has evaluated. This stands for the time taken.
    pub(super) fn work_per_thread(&self) -> WorkCounts {
        self.work_per_thread
    }

    /// The number of threads for the next time slice.
    pub(super) fn next_thread_count(&mut self, table_bytes: u64) -> usize {
        #[cfg(test)]
        if let Some(threads) = self.forced_threads {
            return threads;
        }
        self.slices_since_trial = (self.slices_since_trial + 1) % SLICES_PER_TRIAL;
        let is_trial = self.slices_since_trial == 0;
        let min_threads = if is_trial { 2 } else { 1 };
        let by_usefulness = ((OVERSHOOT * self.useful_threads) as usize).max(min_threads);
        let by_table_size = (table_bytes / MIN_TABLE_BYTES_PER_THREAD) as usize;
        let wanted = by_usefulness.min(by_table_size);
        if wanted <= 1 {
            return 1;
        }
        let limit = thread_count(self.limit);
        self.limit = Some(limit);
        wanted.min(limit)
    }

    /// Takes note of what each thread did in a time slice.
    pub(super) fn record(&mut self, work_by_thread: &[WorkCounts]) {
        let mut sum = WorkCounts::default();
        let mut busiest_total = 1;
        for work in work_by_thread {
            sum.base_nodes += work.base_nodes;
            sum.upper_nodes += work.upper_nodes;
            sum.duplicated += work.duplicated;
            busiest_total = busiest_total.max(work.total());
        }

        let threads = work_by_thread.len().max(1) as u64;
        self.work_per_thread.base_nodes += sum.base_nodes / threads;
        self.work_per_thread.upper_nodes += sum.upper_nodes / threads;
        if threads > 1 {
            // The unit is the work of the busiest thread, not of the mean one. If there are too few
            // cores, the other threads do next to nothing, and must not count as useful.
            let distinct_nodes = sum.total().saturating_sub(sum.duplicated);
            let measured = distinct_nodes as f64 / busiest_total as f64;
            self.useful_threads += (measured - self.useful_threads) / SMOOTHING;
        }
    }
}
