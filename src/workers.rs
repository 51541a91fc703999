//! The threads of one piece of work, such as an engine or a soup.

use std::sync::Arc;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool, or just the calling thread: small jobs start no thread at all.
#[derive(Clone)]
pub(crate) struct Workers(Option<Arc<ThreadPool>>);

impl Workers {
    /// If the system refuses the threads, the caller does the work alone.
    pub(crate) fn new(threads: usize) -> Self {
        Self((threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten().map(Arc::new))
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    /// Runs `work` inside the pool, where repeated calls of [`Workers::map`] find the other threads awake.
    pub(crate) fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub(crate) fn map<T: Send, R: Send>(&self, items: impl Iterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        match &self.0 {
            Some(pool) => {
                let items: Vec<T> = items.collect();
                pool.install(|| items.into_par_iter().with_max_len(1).map(&work).collect())
            }
            None => items.map(work).collect(),
        }
    }
}

/// The user's limit on threads, or the number of cores that this process may use.
pub(crate) fn most_threads(chosen: Option<usize>) -> usize {
    chosen.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).max(1)
}
