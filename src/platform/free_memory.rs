//! How much memory this process can still take.
//!
//! Only Linux needs to be asked, because it grants memory that it lacks and kills the process
//! later. Other systems refuse the allocation, and that is reported as an error where it happens.

/// The least of what the machine has free, the container's limit and the process's own limit.
#[cfg(target_os = "linux")]
pub(crate) fn free_memory() -> u64 {
    let limits = [
        linux::available(),
        linux::control_group_limit(),
        linux::process_limit(),
    ];
    limits
        .into_iter()
        .flatten()
        .min()
        .unwrap_or(isize::MAX as u64)
}

/// The most that one allocation can take.
#[cfg(not(target_os = "linux"))]
pub(crate) fn free_memory() -> u64 {
    isize::MAX as u64
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::path::Path;

    use rustix::process::{Resource, getrlimit};

    pub(super) fn available() -> Option<u64> {
        let table = fs::read_to_string("/proc/meminfo").ok()?;
        let line = table
            .lines()
            .find_map(|line| line.strip_prefix("MemAvailable:"))?;
        let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes * 1024)
    }

    /// The tightest limit on this process's control groups, or on any group above them.
    pub(super) fn control_group_limit() -> Option<u64> {
        let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
        groups.lines().filter_map(limit_of_group).min()
    }

    /// The line is `number:controller:path`. Version 2 of the interface names no controller.
    fn limit_of_group(line: &str) -> Option<u64> {
        let (_, rest) = line.split_once(':')?;
        let (controller, group) = rest.split_once(':')?;
        let (root, file) = match controller {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit_of = |folder: &Path| {
            let text = fs::read_to_string(format!("{root}{}/{file}", folder.display())).ok()?;
            text.trim().parse().ok()
        };
        Path::new(group).ancestors().filter_map(limit_of).min()
    }

    pub(super) fn process_limit() -> Option<u64> {
        let limits = [Resource::Data, Resource::As].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min()
    }
}
