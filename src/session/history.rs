//! The edits that can be undone, and whether the cells have been saved since.

use std::sync::Arc;

use super::moment::{Moment, may_keep};
use crate::universe::Universe;

/// The most edits that can be undone. Their sizes are added up after every edit, so the list must
/// have an end. The value is an estimate of more than anyone needs.
const MAX_UNDOS: usize = 1000;

/// Identifies the cells as one edit left them. Running them on does not change their revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

/// A timeline as it was just before an edit.
pub(super) struct Checkpoint {
    pub(super) start: Arc<Universe>,
    pub(super) present: Moment,
    pub(super) revision: Revision,
}

#[derive(Default)]
pub(super) struct History {
    /// The oldest comes first.
    checkpoints: Vec<Checkpoint>,
    /// The number of edits ever made, so that an edit after an undo gets a revision of its own.
    edits_made: u64,
    pub(super) current: Revision,
    pub(super) saved: Revision,
}

impl History {
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.current != self.saved
    }

    /// Records an edit, given the timeline's start and present before it.
    pub(super) fn record_edit(&mut self, start: Arc<Universe>, present: Moment) {
        let budget = start.budget();
        self.checkpoints.push(Checkpoint {
            start,
            present,
            revision: self.current,
        });
        self.edits_made += 1;
        self.current = Revision(self.edits_made);

        // The latest edit can always be undone, however large it is.
        while self.checkpoints.len() > 1
            && (self.checkpoints.len() > MAX_UNDOS || !may_keep(self.bytes(), budget))
        {
            self.checkpoints.remove(0);
        }
    }

    /// Makes the latest edit part of the one before it, so that one undo takes back both.
    pub(super) fn merge_last_edits(&mut self) {
        if self.checkpoints.len() > 1 {
            self.checkpoints.pop();
        }
    }

    /// Removes the checkpoint from before the latest edit.
    pub(super) fn pop(&mut self) -> Option<Checkpoint> {
        self.checkpoints.pop()
    }

    /// About the memory that the checkpoints take. Each start is taken to be as large as its
    /// present.
    fn bytes(&self) -> u64 {
        let bytes = |checkpoint: &Checkpoint| 2 * checkpoint.present.bytes;
        self.checkpoints.iter().map(bytes).sum()
    }
}
