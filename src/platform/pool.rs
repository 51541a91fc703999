//! Threads that help the calling thread with one short piece of work after another.
//!
//! An engine's threads meet every few tens of microseconds, which is also how long it takes to wake
//! a sleeping thread. A general pool lost most of a second thread's gain to that, and to moving the
//! cells from one core's cache to another's. This one differs in three ways:
//!
//! - The calling thread works too, and never waits for a helper that has not begun.
//! - A thread that has to wait stays awake for a moment before it sleeps.
//! - Each thread keeps its number, so it can take the same cells each time.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// A waiting thread stays awake for this long. That is several times what waking it would take, and
/// covers the serial work between two rounds of an engine. The value is an estimate.
const MAX_SPIN_TIME: Duration = Duration::from_micros(500);

/// A piece of work. Each thread that takes part calls it with its own number.
type Work<'a> = dyn Fn(usize) + Sync + 'a;

pub(super) struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<Thread>,
    /// It is set while some thread is in [`Pool::run`].
    is_in_use: AtomicBool,
}

struct Shared {
    /// The work that helpers may join. They hold the lock for reading while they are at it.
    work: RwLock<Option<&'static Work<'static>>>,
    /// There is one for each helper.
    signals: Vec<Signal>,
    should_exit: AtomicBool,
    /// The panic of a helper, which the calling thread takes over.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// It is set to make a helper look for work. The alignment gives it a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Signal(AtomicBool);

impl Pool {
    /// A pool for this many threads, the calling one included. It has fewer if the system refuses
    /// some.
    pub(super) fn new(threads: usize) -> Self {
        let shared = Arc::new(Shared {
            work: RwLock::new(None),
            signals: (1..threads).map(|_| Signal::default()).collect(),
            should_exit: AtomicBool::new(false),
            panic: Mutex::new(None),
        });
        let start_helper = |number| {
            let shared = shared.clone();
            let handle = thread::Builder::new().spawn(move || shared.help(number));
            Some(handle.ok()?.thread().clone())
        };
        Self {
            helpers: (1..threads).map_while(start_helper).collect(),
            shared,
            is_in_use: AtomicBool::new(false),
        }
    }

    pub(super) fn threads(&self) -> usize {
        1 + self.helpers.len()
    }

    /// Calls `work` with 0 on this thread, and offers it to the helpers whose numbers are below
    /// `threads`. It returns once every call has returned.
    ///
    /// A helper may come too late, and none comes if the pool is in use already. So each call must
    /// go on until nothing is left to begin.
    pub(super) fn run(&self, threads: usize, work: &Work) {
        if self.is_in_use.swap(true, Acquire) {
            return work(0);
        }
        // A helper that was late for earlier work may turn up now, though it is not asked.
        let work = |number| {
            if number < threads {
                work(number);
            }
        };
        // SAFETY: Only the lifetimes change. A helper uses the reference only while it holds the
        // lock on `Shared::work`. Below, the reference is removed under that lock before this
        // function returns or unwinds, since the panic of `work` is caught.
        let work = unsafe { std::mem::transmute::<&Work, &'static Work<'static>>(&work) };
        self.shared.set_work(Some(work));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            self.signal_helpers(threads - 1);
            work(0);
        }));
        self.shared.set_work(None);

        let panic_of_helper = self.shared.replace_panic(None);
        self.is_in_use.store(false, Release);
        if let Some(payload) = outcome.err().or(panic_of_helper) {
            panic::resume_unwind(payload);
        }
    }

    fn signal_helpers(&self, count: usize) {
        for (helper, signal) in self.helpers.iter().zip(&self.shared.signals).take(count) {
            signal.0.store(true, Release);
            helper.unpark();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.should_exit.store(true, Relaxed);
        self.signal_helpers(self.helpers.len());
    }
}

impl Shared {
    /// The whole life of the helper with this number.
    fn help(&self, number: usize) {
        let signal = &self.signals[number - 1].0;
        let take_signal = || (signal.load(Relaxed) && signal.swap(false, Acquire)).then_some(());
        loop {
            if spin_for(take_signal).is_none() {
                while take_signal().is_none() {
                    thread::park();
                }
            }
            if self.should_exit.load(Relaxed) {
                return;
            }
            // If the lock is taken, this work is over. Any later work comes with a new signal.
            if let Ok(lock) = self.work.try_read()
                && let Some(work) = *lock
                && let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| work(number)))
            {
                self.replace_panic(Some(payload));
            }
        }
    }

    /// Replaces the work, after waiting for every helper that is at the old one.
    fn set_work(&self, work: Option<&'static Work<'static>>) {
        let mut lock = spin_for(|| self.work.try_write().ok())
            .unwrap_or_else(|| self.work.write().unwrap_or_else(PoisonError::into_inner));
        *lock = work;
    }

    fn replace_panic(&self, payload: Option<Box<dyn Any + Send>>) -> Option<Box<dyn Any + Send>> {
        let mut panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut panic, payload)
    }
}

/// Calls `attempt` until it gives a value, but for no longer than [`MAX_SPIN_TIME`].
fn spin_for<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let value = attempt();
        if value.is_some() || start.elapsed() > MAX_SPIN_TIME {
            return value;
        }
        // If there are more threads than cores, the awaited one may need this core.
        thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn helpers_take_part_even_after_they_have_slept() {
        let pool = Pool::new(4);
        for pause in [Duration::ZERO, 10 * MAX_SPIN_TIME] {
            thread::sleep(pause);
            let all_have_begun = Barrier::new(3);
            let numbers = Mutex::new(Vec::new());
            pool.run(3, &|number| {
                all_have_begun.wait();
                // The calling thread must wait for helpers that outlast its spinning.
                thread::sleep(pause * number as u32);
                numbers.lock().unwrap().push(number);
            });
            let mut numbers = numbers.into_inner().unwrap();
            numbers.sort_unstable();
            assert_eq!(numbers, [0, 1, 2]);
        }
    }

    #[test]
    fn a_late_helper_keeps_out_of_work_for_fewer_threads() {
        let pool = Pool::new(4);
        for _ in 0..20 {
            pool.run(4, &|_| {});
            pool.run(2, &|number| {
                assert!(number < 2);
                thread::sleep(2 * MAX_SPIN_TIME);
            });
        }
    }

    #[test]
    fn a_panic_on_any_thread_reaches_the_caller_and_leaves_the_pool_usable() {
        let pool = Pool::new(2);
        for failing_number in [1, 0, 1] {
            let both_have_begun = Barrier::new(2);
            let work = |number| {
                both_have_begun.wait();
                if number == failing_number {
                    panic::resume_unwind(Box::new(number));
                }
            };
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| pool.run(2, &work)));
            assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&failing_number));
        }
    }
}
