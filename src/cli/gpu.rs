//! The GPU as the programs use it: one handle for the process, which `LIFEWARP_GPU` can turn off.

use std::io::{self, Write};
use std::sync::LazyLock;

use super::warn;
use crate::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let setting = std::env::var_os("LIFEWARP_GPU").unwrap_or_default();
    let is_off = ["off", "no", "false", "0"]
        .iter()
        .any(|word| setting.eq_ignore_ascii_case(word));
    if is_off { Gpu::disabled() } else { Gpu::new() }
});

pub(super) fn handle() -> &'static Gpu {
    &GPU
}

/// Tells the user if the run has had to leave the GPU.
pub(super) fn show_warning() {
    if let Some(warning) = GPU.take_warning() {
        warn(warning);
    }
}

/// Ends the process at once if it has loaded a driver.
///
/// A thread may still be opening a device that the run no longer needs. Waiting for it would take a
/// second, and an ordinary exit would run the driver's clean-up beneath it.
pub(super) fn exit_if_used(code: u8) {
    if GPU.was_used() {
        let _ = io::stdout().flush();
        signal_hook::low_level::exit(code.into());
    }
}
