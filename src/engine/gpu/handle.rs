//! A caller's access to the GPU, which a run and all its copies share.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;

use super::device::{Device, OpenError, list_gpus};
use crate::base::error::{Error, Reason, Result};
use crate::engine::GpuInfo;
use crate::world::Board;

/// A GPU takes about as long for a generation of any smaller board as one core does.
const MIN_CELLS: u64 = 1 << 18;

/// Access to the machine's GPU. The device is opened at most once, when a job first calls for it,
/// and clones share it.
///
/// Dropping the last clone waits for any thread that is still opening the device or compiling for
/// it.
#[derive(Clone, Default)]
pub struct Gpu(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_disabled: bool,
    slot: Arc<DeviceSlot>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    warning: Mutex<Option<String>>,
    has_warned: AtomicBool,
    /// Makes an automatic run move to the device at once, whether that pays or not.
    #[cfg(test)]
    is_eager: bool,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gpu")
            .field("is_disabled", &self.0.is_disabled)
            .finish_non_exhaustive()
    }
}

impl Drop for Shared {
    /// A process that exits while one of its threads is inside a driver can crash.
    fn drop(&mut self) {
        for thread in lock(&self.threads).drain(..) {
            let _ = thread.join();
        }
    }
}

/// The part of the handle that background threads hold.
#[derive(Default)]
pub(super) struct DeviceSlot(OnceLock<Result<Arc<Device>, OpenError>>);

impl DeviceSlot {
    /// Blocks until the device is open. All callers of one handle pass the same argument.
    pub(super) fn open(&self, allows_software: bool) -> Result<Arc<Device>, OpenError> {
        self.0
            .get_or_init(|| Device::open(allows_software).map(Arc::new))
            .clone()
    }
}

/// The result of some work on another thread.
pub(super) struct Pending<T>(Arc<Mutex<Option<T>>>);

impl<T> Pending<T> {
    /// The result, if it has come and has not been taken yet.
    pub(super) fn take(&self) -> Option<T> {
        lock(&self.0).take()
    }
}

/// The data behind these locks is valid at every moment, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// A handle that has not touched a driver yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle that never touches a driver.
    pub fn disabled() -> Self {
        let mut shared = Shared::default();
        shared.is_disabled = true;
        Self(Arc::new(shared))
    }

    /// The machine's GPUs. The first is the one that runs use.
    ///
    /// # Errors
    ///
    /// If there is none, or the handle is disabled. The message says what to install.
    pub fn devices(&self) -> Result<Vec<GpuInfo>, Error> {
        self.check_enabled()?;
        list_gpus()
    }

    /// The warning that a run has left a failed GPU for the processor. It is given once.
    pub fn take_warning(&self) -> Option<String> {
        lock(&self.0.warning).take()
    }

    /// Whether a driver has been loaded, or is being loaded. A process that never drops the handle
    /// must then end without running its exit handlers, since a thread may still be in the driver.
    pub fn was_used(&self) -> bool {
        self.is_open() || !lock(&self.0.threads).is_empty()
    }

    /// Starts to open the device for a run that insists on it, so that the caller can make its
    /// cells meanwhile.
    pub(crate) fn open_in_background(&self) {
        if self.check_enabled().is_ok() {
            self.spawn(|slot| _ = slot.open(true));
        }
    }

    /// Whether an automatic run on this board should look out for a chance to move to the GPU.
    pub(in crate::engine) fn could_pay(&self, board: Board) -> bool {
        !self.0.is_disabled && (board.size.cells() >= MIN_CELLS || self.is_eager())
    }

    pub(super) fn check_enabled(&self) -> Result<()> {
        if self.0.is_disabled {
            return Err(Error::device("the GPU is turned off").with_reason(Reason::GpuDisabled));
        }
        Ok(())
    }

    /// Whether the attempt to open the device is over.
    pub(super) fn is_open(&self) -> bool {
        self.0.slot.0.get().is_some()
    }

    pub(super) fn open(&self, allows_software: bool) -> Result<Arc<Device>> {
        self.check_enabled()?;
        Ok(self.0.slot.open(allows_software)?)
    }

    /// Runs `work` on another thread. If the system refuses one, the result never comes.
    pub(super) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&DeviceSlot) -> T + Send + 'static,
    ) -> Pending<T> {
        let result = Arc::new(Mutex::new(None));
        let pending = Pending(result.clone());
        let slot = self.0.slot.clone();
        let thread = crate::platform::threads::spawn(move || {
            let value = work(&slot);
            *lock(&result) = Some(value);
        });
        let mut threads = lock(&self.0.threads);
        threads.retain(|thread| !thread.is_finished());
        threads.extend(thread);
        pending
    }

    pub(super) fn warn_of(&self, error: &Error) {
        if !self.0.has_warned.swap(true, Ordering::Relaxed) {
            *lock(&self.0.warning) = Some(format!("{error}; the run goes on with the processor"));
        }
    }

    #[cfg(not(test))]
    pub(super) fn is_eager(&self) -> bool {
        false
    }

    #[cfg(test)]
    pub(super) fn is_eager(&self) -> bool {
        self.0.is_eager
    }

    /// A handle whose automatic runs move to this device, even if it is a software driver.
    #[cfg(test)]
    pub(super) fn eager(device: Arc<Device>) -> Self {
        let mut shared = Shared::default();
        shared.is_eager = true;
        shared.slot.0.get_or_init(|| Ok(device));
        Self(Arc::new(shared))
    }
}
