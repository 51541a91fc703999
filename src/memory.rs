//! How much memory a job may take, asked before anything is allocated.

use std::fmt;
use std::sync::OnceLock;

use crate::error::{Error, Result};

/// Needs this small are granted without asking the system, which keeps short runs short.
const ALWAYS_AT_HAND: u64 = 4 << 20;

/// A cap on the memory for cells: the user's, or else what the machine or container has free.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    chosen: Option<u64>,
    /// Whether, with no cap chosen, only half of what is free may be taken.
    is_share: bool,
    /// What others already hold.
    taken: u64,
}

impl Budget {
    pub(crate) fn new(chosen: Option<u64>) -> Self {
        Self { chosen, ..Self::default() }
    }

    /// The budget for something that grows until it is stopped, which must leave room to save it.
    pub(crate) fn share(self) -> Self {
        Self { is_share: true, ..self }
    }

    pub(crate) fn less(self, bytes: u64) -> Self {
        Self { taken: self.taken + bytes, ..self }
    }

    pub(crate) fn allows(self, needed: u64) -> bool {
        let needed = needed.saturating_add(self.taken);
        self.chosen.is_none_or(|chosen| needed <= chosen) && (needed <= ALWAYS_AT_HAND || needed <= self.limit())
    }

    fn limit(self) -> u64 {
        self.chosen.map_or(if self.is_share { free() / 2 } else { free() }, |chosen| chosen.min(free()))
    }

    /// Refuses `what`, a phrase such as "a 10x10 board", if it needs more than the budget.
    pub(crate) fn check(self, needed: u64, what: impl fmt::Display) -> Result<()> {
        if self.allows(needed) { Ok(()) } else { Err(self.refusal(needed, what)) }
    }

    pub(crate) fn refusal(self, needed: u64, what: impl fmt::Display) -> Error {
        let (needed, limit) = (Bytes(needed.saturating_add(self.taken)), Bytes(self.limit()));
        Error::limit(match self.chosen {
            Some(chosen) if chosen == limit.0 => format!("{what} needs {needed} of memory, but the budget is {limit}"),
            None if self.is_share => {
                format!("{what} needs {needed} of memory, but the budget is {limit}, half of what is free")
            }
            _ => format!("{what} needs {needed} of memory, but only {limit} is free"),
        })
    }
}

/// The error for an allocation that failed.
pub(crate) fn refused(bytes: usize) -> Error {
    Error::limit(format!("the system refused {} of memory", Bytes(bytes as u64)))
}

/// A size in bytes, shown as people read it.
pub(crate) struct Bytes(pub(crate) u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.max(1).ilog2() as usize / 10 {
            0 => write!(f, "{} bytes", self.0),
            power => write!(f, "{:.1} {}iB", self.0 as f64 / (1u64 << (10 * power)) as f64, &" KMGTPE"[power..=power]),
        }
    }
}

/// What was free when first asked, so that a job's own memory does not count against it.
fn free() -> u64 {
    static FREE: OnceLock<u64> = OnceLock::new();
    *FREE.get_or_init(|| [machine(), container(), process()].into_iter().flatten().min().unwrap_or(isize::MAX as u64))
}

/// Only Linux needs asking: it grants memory that it lacks, and kills the process later.
fn machine() -> Option<u64> {
    let table = std::fs::read_to_string("/proc/meminfo").ok()?;
    let line = table.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// The tightest limit on this process's control group or one above it, in either version of the interface.
fn container() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(':')? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |folder: &std::path::Path| std::fs::read_to_string(format!("{root}{}/{file}", folder.display()));
        std::path::Path::new(group).ancestors().filter_map(|folder| read(folder).ok()?.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(target_os = "linux")]
fn process() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(target_os = "linux"))]
fn process() -> Option<u64> {
    None
}
