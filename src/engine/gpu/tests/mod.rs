//! What the GPU engine's tests share. They use whatever driver the machine has, and a software
//! driver is enough.

use std::sync::{Arc, LazyLock};

use super::device::{Device, OpenError};
use crate::base::geometry::Size;
use crate::engine::tests::{aged, soup};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A device for one test alone, or nothing if there is no driver.
fn own_device() -> Option<Device> {
    match Device::open(true) {
        Ok(device) => Some(device),
        Err(OpenError::NoDevice) if std::env::var_os("LIFEWARP_TESTS_NEED_GPU").is_none() => None,
        Err(error) => panic!("{error:?}"),
    }
}

/// The device of the tests that do not break it. Sharing it saves compiling the same shaders again.
fn shared_device() -> Option<Arc<Device>> {
    static DEVICE: LazyLock<Option<Arc<Device>>> = LazyLock::new(|| own_device().map(Arc::new));
    DEVICE.clone()
}

/// Unwraps a device, or ends the test and says so. The test harness would swallow `eprintln!`.
macro_rules! or_skip {
    ($device:expr) => {{
        let Some(device) = $device else {
            let test = std::thread::current()
                .name()
                .unwrap_or("a GPU test")
                .to_owned();
            let _ = writeln!(std::io::stderr(), "skipped {test}: there is no GPU driver");
            return;
        };
        device
    }};
}

// These come after the macro, so that they can use it.
mod cells;
mod runs;

fn soup_for(rule: &Rule, size: Size, seed: u64) -> Pattern {
    aged(&soup(size.width, size.height, seed).into(), rule.states())
}
