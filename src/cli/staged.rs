//! Files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::{Failure, Result};
use super::text;

/// Asking the disk for its free space would slow down a run that writes many files this small.
const MAX_UNCHECKED_BYTES: u64 = 1 << 20;

/// A file that is being written. If it is dropped before [`Staged::commit`], it leaves nothing.
pub(super) struct Staged {
    /// A hidden file in the target's folder, which is renamed over the target.
    file: NamedTempFile,
    target: PathBuf,
    /// Whether the target exists already.
    replaces: bool,
}

impl Staged {
    pub(super) fn create(name: &Path) -> io::Result<Self> {
        let existing = fs::metadata(name).ok();
        if let Some(existing) = &existing {
            if !existing.is_file() {
                return Err(io::Error::other("it exists, and is not a plain file"));
            }
            // Renaming would replace even a file that the user may not change.
            OpenOptions::new().write(true).open(name)?;
        }
        // A link keeps pointing at the file.
        let target = fs::canonicalize(name).unwrap_or_else(|_| name.to_owned());
        let create = |name: &Path| File::create_new(name);
        let file = tempfile::Builder::new()
            .prefix(".life-")
            .make_in(folder_of(&target), create)?;
        if let Some(existing) = &existing {
            // Some file systems have no permissions to keep.
            let _ = file.as_file().set_permissions(existing.permissions());
        }
        Ok(Self {
            file,
            target,
            replaces: existing.is_some(),
        })
    }

    pub(super) fn file(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }

    /// The hidden name that it has until it is committed.
    #[cfg(feature = "mpi")]
    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    /// The same content, to appear under another name in the same folder.
    pub(super) fn renamed(self, name: &Path) -> Self {
        Self {
            target: self
                .target
                .with_file_name(name.file_name().unwrap_or_default()),
            ..self
        }
    }

    /// Gives the file its name.
    pub(super) fn commit(self) -> io::Result<()> {
        if self.replaces {
            // Otherwise a power cut could lose the old content and the new.
            self.file.as_file().sync_data()?;
        }
        self.file
            .persist(self.target)
            .map(drop)
            .map_err(|error| error.error)
    }
}

/// Whether the name stands for a device or a pipe.
pub(super) fn is_stream(name: &Path) -> bool {
    fs::metadata(name).is_ok_and(|existing| !existing.is_file() && !existing.is_dir())
}

fn folder_of(name: &Path) -> &Path {
    name.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Refuses a file that would not fit on its disk.
pub(super) fn check_space(name: &Path, bytes: u64) -> Result<()> {
    if bytes > MAX_UNCHECKED_BYTES
        && let Some(free) = free_space(name)
        && bytes > free
    {
        return Err(Failure::limit(format!(
            "it needs {}, and the disk has {} free",
            text::bytes(bytes),
            text::bytes(free)
        )));
    }
    Ok(())
}

/// The bytes that are free where `name` would go, if the system tells.
#[cfg(unix)]
fn free_space(name: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder_of(name))
        .ok()
        .filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_space(_: &Path) -> Option<u64> {
    None
}
