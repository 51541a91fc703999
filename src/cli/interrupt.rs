//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::INTERRUPTED;
use crate::CancelToken;

/// At first an interrupt ends the program at once, even in a read or write that blocks. A command
/// that has something to save or tidy defers it, and then looks for it between steps.
pub(super) struct Interrupt {
    immediate: Arc<AtomicBool>,
    pending: Arc<AtomicBool>,
}

impl Interrupt {
    pub(super) fn install() -> Self {
        let interrupt = Self {
            immediate: Arc::new(true.into()),
            pending: Arc::default(),
        };
        // Where a handler cannot be set, the signal keeps its usual effect.
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_shutdown(
                signal,
                INTERRUPTED.into(),
                interrupt.immediate.clone(),
            );
            let _ = flag::register(signal, interrupt.pending.clone());
        }
        // Passing the limit on a file's size then fails the write, like a full disk, and does not
        // kill.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        interrupt
    }

    pub(super) fn defer(&self) {
        self.immediate.store(false, Ordering::SeqCst);
    }

    /// Undoes [`Interrupt::defer`].
    pub(super) fn allow(&self) {
        self.immediate.store(true, Ordering::SeqCst);
    }

    /// A token that the interrupt cancels.
    pub(super) fn token(&self) -> CancelToken {
        self.pending.clone().into()
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending.load(Ordering::Relaxed)
    }
}
