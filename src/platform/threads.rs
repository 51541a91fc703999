//! Threads. Where the system has none to give, the work is done on the calling thread or refused.

use std::io;
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::pool::Pool;

/// The process that started some threads. A child that is forked from it has none of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Process(u32);

impl Process {
    pub(crate) fn current() -> Self {
        // Only Unix can fork, and WebAssembly has no process numbers.
        Self(if cfg!(unix) { std::process::id() } else { 0 })
    }

    pub(crate) fn is_current(self) -> bool {
        self == Self::current()
    }
}

/// A pool of threads that is replaced when it is first used in a forked child.
struct OwnedPool {
    /// It is absent only while the pool is being dropped.
    pool: Option<Pool>,
    owner: Process,
    replacement: OnceLock<Workers>,
}

impl Drop for OwnedPool {
    fn drop(&mut self) {
        // Waking a thread may take a lock that was held at the fork.
        if !self.owner.is_current() {
            mem::forget(self.pool.take());
        }
    }
}

/// The threads of one piece of work, such as an engine or a soup.
///
/// Each has its own pool, so a small job starts no thread at all, and a process that has forked
/// can both start new work and go on with the old.
#[derive(Clone)]
pub(crate) struct Workers(Option<Arc<OwnedPool>>);

impl Workers {
    /// The calling thread counts as one of the `threads`. If the system refuses the others, it does
    /// the work alone.
    pub(crate) fn new(threads: usize) -> Self {
        if threads <= 1 {
            return Self(None);
        }
        let pool = Pool::new(threads);
        if pool.threads() == 1 {
            return Self(None);
        }
        Self(Some(Arc::new(OwnedPool {
            pool: Some(pool),
            owner: Process::current(),
            replacement: OnceLock::new(),
        })))
    }

    /// The pool whose threads run in this process, if there is one.
    fn pool(&self) -> Option<&Pool> {
        let owned = self.0.as_ref()?;
        if owned.owner.is_current() {
            return owned.pool.as_ref();
        }
        let replacement = owned.replacement.get_or_init(|| Self::new(self.threads()));
        replacement.pool()
    }

    pub(crate) fn threads(&self) -> usize {
        let pool = self.0.as_ref().and_then(|owned| owned.pool.as_ref());
        pool.map_or(1, Pool::threads)
    }

    /// Calls `work` with each item, and returns the results in order.
    ///
    /// Each thread starts on its own run of the items, which is the same in every call with as many
    /// items. It then takes any that the other threads have not begun.
    pub(crate) fn map<T: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        self.map_on(usize::MAX, items, work)
    }

    /// As [`Workers::map`], on no more than this many threads.
    pub(crate) fn map_on<T: Send, R: Send>(
        &self,
        max_threads: usize,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let Some(pool) = self.pool() else {
            return items.map(work).collect();
        };
        let slots: Vec<Mutex<(Option<T>, Option<R>)>> =
            items.map(|item| Mutex::new((Some(item), None))).collect();
        run_tasks(pool, max_threads, slots.len(), &|index| {
            let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
            let (item, result) = &mut *slot;
            *result = item.take().map(&work);
        });
        let result_in = |slot: Mutex<(_, Option<R>)>| slot.into_inner().ok()?.1;
        slots.into_iter().filter_map(result_in).collect()
    }
}

/// Calls `task` once with each index below `count`.
fn run_tasks(pool: &Pool, max_threads: usize, count: usize, task: &(dyn Fn(usize) + Sync)) {
    let threads = pool.threads().min(max_threads).min(count).max(1);
    let have_begun: Vec<_> = (0..count).map(|_| AtomicBool::new(false)).collect();
    pool.run(threads, &|thread| {
        let first = thread * count / threads;
        for index in (first..count).chain(0..first) {
            // The flag is read first, so that a task that has begun costs no write to shared memory.
            let has_begun = &have_begun[index];
            if !has_begun.load(Relaxed) && !has_begun.swap(true, Relaxed) {
                task(index);
            }
        }
    });
}

/// Runs two long jobs, at the same time if the system has a thread to give.
#[cfg(feature = "gpu")]
pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let mut first_result = None;
    let mut second_result = None;
    let jobs: [Box<dyn FnOnce() + Send>; 2] = [
        Box::new(|| first_result = Some(first())),
        Box::new(|| second_result = Some(second())),
    ];
    Workers::new(jobs.len()).map(jobs.into_iter(), |job| job());
    first_result.zip(second_result).expect("both jobs have run")
}

/// The caller's limit on threads, or else the number of cores that this process may use.
pub(crate) fn thread_count(limit: Option<usize>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    limit.unwrap_or_else(cores).max(1)
}

/// Starts `work` on a thread of its own. It fails where the system has no thread to give.
pub(crate) fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().spawn(work)
}

/// Calls `help` on each of up to `count` new threads, and `lead` on the calling thread. It returns
/// once all have ended. If the system refuses a thread, there are fewer helpers.
pub(crate) fn with_helpers(count: usize, help: &(dyn Fn() + Sync), lead: impl FnOnce(Helpers)) {
    if count == 0 {
        return lead(Helpers(None));
    }
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let start = |_| {
            let sender = sender.clone();
            let work = move || {
                help();
                drop(sender);
            };
            thread::Builder::new().spawn_scoped(scope, work).ok()
        };
        let started = (0..count).map_while(start).count();
        drop(sender);
        lead(Helpers((started > 0).then_some(receiver)));
    });
}

/// The threads of [`with_helpers`]. Each holds a sender, so the channel closes when all have ended.
pub(crate) struct Helpers(Option<Receiver<()>>);

impl Helpers {
    /// Waits for the threads to end, and returns whether any is still at work after this long.
    pub(crate) fn are_busy_after(&self, timeout: Duration) -> bool {
        let outcome = self.0.as_ref().map(|ended| ended.recv_timeout(timeout));
        outcome == Some(Err(RecvTimeoutError::Timeout))
    }
}

/// The numbers of the cores that this process is bound to, if the system tells.
#[cfg(all(feature = "mpi", target_os = "linux"))]
pub(crate) fn allowed_cores() -> Option<Vec<usize>> {
    use rustix::thread::{CpuSet, sched_getaffinity};

    let cores = sched_getaffinity(None).ok()?;
    let all_cores = 0..CpuSet::MAX_CPU;
    Some(all_cores.filter(|&core| cores.is_set(core)).collect())
}

#[cfg(all(feature = "mpi", not(target_os = "linux")))]
pub(crate) fn allowed_cores() -> Option<Vec<usize>> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_mapped_once_and_in_order() {
        for threads in [1, 2, 5] {
            let workers = Workers::new(threads);
            for count in (0..40).cycle().take(400) {
                let mut visits = vec![0; count];
                let results = workers.map(visits.iter_mut().enumerate(), |(index, visits)| {
                    *visits += 1;
                    // A pool that is in use leaves further work to the thread that brings it.
                    workers.map(0..index, |_| 1).into_iter().sum::<usize>()
                });
                assert_eq!(results, Vec::from_iter(0..count));
                assert_eq!(visits, vec![1; count]);
            }
        }
    }

    #[test]
    fn a_pool_from_another_process_is_replaced() {
        let mut workers = Workers::new(2);
        let helper_id = |workers: &Workers| {
            let both_have_begun = std::sync::Barrier::new(2);
            let ids = workers.map(0..2, |_| {
                both_have_begun.wait();
                thread::current().id()
            });
            ids.into_iter().find(|&id| id != thread::current().id())
        };
        let old_id = helper_id(&workers);

        let owned = Arc::get_mut(workers.0.as_mut().unwrap()).unwrap();
        owned.owner = Process(u32::MAX);
        let new_id = helper_id(&workers);
        assert_ne!(new_id, old_id);
        assert_eq!(helper_id(&workers), new_id);
    }
}
