//! The compiled rules that the engines of one run share.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::compiled::{CompiledRule, KernelSpec};

/// A run needs its rule in two layouts, and the viewer can switch to another rule and back.
const MAX_ENTRIES: usize = 4;

/// The rules that were compiled last. Clones share their entries.
///
/// A run may start many engines, for example one for each soup of a search. With this cache, the
/// rule is compiled once for all of them.
#[derive(Clone, Default)]
pub(crate) struct KernelCache(Arc<Mutex<Vec<Entry>>>);

struct Entry {
    spec: KernelSpec,
    compiled: CompiledRule,
}

impl KernelCache {
    /// The newest code for `spec` that was compiled for a run of at least this many cell updates.
    pub(super) fn get(&self, spec: &KernelSpec, updates: u64) -> Option<CompiledRule> {
        self.entries()
            .iter()
            .rfind(|entry| entry.spec == *spec && entry.compiled.prepared_for >= updates)
            .map(|entry| entry.compiled.clone())
    }

    /// Adds an entry. If the cache is full, the oldest one goes.
    pub(super) fn insert(&self, spec: KernelSpec, compiled: CompiledRule) {
        let mut entries = self.entries();
        if entries.len() == MAX_ENTRIES {
            entries.remove(0);
        }
        entries.push(Entry { spec, compiled });
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        // The list is valid at every moment, so a panic in another thread does not spoil it.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for KernelCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelCache").finish_non_exhaustive()
    }
}
