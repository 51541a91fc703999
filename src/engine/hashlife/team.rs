//! How many threads a search can use, judged by the work that they repeat.

use super::searcher::Effort;
use crate::platform::threads::thread_count;

/// The size of the tables that earns a thread. Smaller ones are quicker in one core's cache.
const BYTES_A_THREAD: u64 = 4 << 20;

/// One leg in this many has a second thread even though none has been of use.
const TRIAL_LEGS: u32 = 8;

#[derive(Default)]
pub(super) struct Team {
    /// The user's limit, and once there is work for several threads, the machine's.
    limit: Option<usize>,
    /// How many threads have lately had work of their own.
    busy: f64,
    legs: u32,
    /// The effort so far of the mean thread, which stands for the time taken.
    pub(super) each: Effort,
    #[cfg(test)]
    pub(super) fixed: Option<usize>,
}

impl Team {
    pub(super) fn new(limit: Option<usize>) -> Self {
        Self {
            limit,
            busy: 1.5,
            ..Self::default()
        }
    }

    /// Nearly twice as many as are busy, so that the number can rise as well as fall.
    pub(super) fn size(&mut self, table_bytes: u64) -> usize {
        #[cfg(test)]
        if let Some(size) = self.fixed {
            return size;
        }
        self.legs = (self.legs + 1) % TRIAL_LEGS;
        let wanted = ((1.7 * self.busy) as usize).max(if self.legs == 0 { 2 } else { 1 });
        match wanted.min((table_bytes / BYTES_A_THREAD) as usize) {
            0 | 1 => 1,
            wanted => wanted.min(*self.limit.insert(thread_count(self.limit))),
        }
    }

    pub(super) fn record(&mut self, efforts: &[Effort]) {
        let sum = |count: fn(&Effort) -> u64| efforts.iter().map(count).sum::<u64>();
        let (threads, all) = (efforts.len().max(1) as u64, sum(|effort| effort.total()));
        self.each.stepped += sum(|effort| effort.stepped) / threads;
        self.each.joined += sum(|effort| effort.joined) / threads;
        if threads > 1 {
            // Against the most that one thread did: if there are too few cores, the others do next to nothing.
            let most = efforts
                .iter()
                .map(|effort| effort.total())
                .fold(1, u64::max);
            let busy = all.saturating_sub(sum(|effort| effort.repeated)) as f64 / most as f64;
            self.busy += (busy - self.busy) / 4.0;
        }
    }
}
