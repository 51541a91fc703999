//! Whether the machine has a GPU at all.

use std::path::Path;

/// Whether looking for a GPU could find one.
///
/// On Linux a GPU has a device file. Without one, looking would only load Mesa's software driver,
/// which takes a hundred megabytes and prints complaints when there is no desktop.
pub(crate) fn may_have_gpu() -> bool {
    let device_files = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    !cfg!(target_os = "linux") || device_files.iter().any(|file| Path::new(file).exists())
}
