//! The compiled rules that the engines of one run share.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Backend, Compiled};
use crate::circuit::Layout;
use crate::rule::Rule;

/// A run needs its rule in two layouts, and the viewer can switch to another rule and back.
const MAX_ENTRIES: usize = 4;

/// What a rule was compiled for.
#[derive(Clone, PartialEq)]
pub(super) struct Target {
    pub(super) rule: Rule,
    pub(super) layout: Layout,
    pub(super) backend: Backend,
}

/// A run may start many engines, for example one for each soup of a search. With this, the rule is
/// compiled once for all of them. Clones share their entries.
#[derive(Clone, Default)]
pub(crate) struct KernelCache(Arc<Mutex<Vec<(Target, Compiled)>>>);

impl KernelCache {
    /// The latest code for the target that was prepared for a job of at least this many updates.
    pub(super) fn get(&self, target: &Target, updates: u64) -> Option<Compiled> {
        let entries = self.entries();
        let entry = entries
            .iter()
            .rfind(|(other, code)| other == target && code.prepared_for >= updates)?;
        Some(entry.1.clone())
    }

    pub(super) fn insert(&self, target: Target, compiled: Compiled) {
        let mut entries = self.entries();
        if entries.len() == MAX_ENTRIES {
            entries.remove(0);
        }
        entries.push((target, compiled));
    }

    /// The list is valid at every moment, so a panic elsewhere does not spoil it.
    fn entries(&self) -> MutexGuard<'_, Vec<(Target, Compiled)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for KernelCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelCache").finish_non_exhaustive()
    }
}
