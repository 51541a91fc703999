//! One thread's way into the squares that are known.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::table::Access;
use crate::store::quadtree::{Id, Leaf, Quarters};

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

/// Set in the id of a leaf, so that a square's quarters tell it from the squares of all other levels.
pub(super) const LEAF: Id = 1 << 31;

/// A square above the leaves is its quarters, and a word of which the low half is its result. The high half is that
/// result's *span*: it is 2 to the power `span - 1` generations on. The span is 0 while there is none.
pub(super) const QUARTER_WORDS: usize = 2;
pub(super) const BRANCH_WORDS: usize = 3;
pub(super) const LEAF_WORDS: usize = size_of::<Leaf>() / 8;

/// Set in a span while a thread works on that result.
const CLAIMED: u32 = 1 << 31;

/// Quarters and leaves as the tables hold them.
pub(super) type PackedQuarters = [u64; QUARTER_WORDS];
pub(super) type PackedLeaf = [u64; LEAF_WORDS];

#[inline(always)]
pub(super) fn packed(quarters: Quarters) -> PackedQuarters {
    bytemuck::cast(quarters)
}

/// The number in the table of leaves of one of a leaf's planes. There are `planes`, which may be a constant.
#[inline(always)]
pub(super) fn plane_of(
    id: Id,
    plane: usize,
    planes: usize,
    quarters: impl Fn(Id) -> Quarters,
) -> Id {
    !LEAF
        & match planes {
            1 => id,
            2..=4 => quarters(id)[plane],
            _ => quarters(quarters(id)[plane / 4])[plane % 4],
        }
}

pub(super) enum Claim {
    Granted,
    Taken,
    Needless,
}

#[derive(Clone)]
pub(super) struct Squares<'a> {
    pub(super) branches: Access<'a, QUARTER_WORDS, BRANCH_WORDS>,
    /// Each is one plane.
    pub(super) leaves: Access<'a, LEAF_WORDS, LEAF_WORDS>,
    pub(super) planes: usize,
    /// The free branches and leaves that a move of each thread may need.
    pub(super) spare: [usize; 2],
}

impl Squares<'_> {
    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        self.branches.room() >= self.spare[0] && self.leaves.room() >= self.spare[1]
    }

    #[inline(always)]
    pub(super) fn quarters(&self, id: Id) -> Quarters {
        bytemuck::cast(self.branches.view.key(id))
    }

    #[inline(always)]
    pub(super) fn leaf(&self, id: Id, plane: usize, planes: usize) -> Leaf {
        bytemuck::cast(
            self.leaves
                .view
                .key(plane_of(id, plane, planes, |id| self.quarters(id))),
        )
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf(&self, id: Id, planes: usize) {
        (0..planes).for_each(|plane| {
            self.leaves
                .view
                .prefetch(plane_of(id, plane, planes, |id| self.quarters(id)))
        });
    }

    #[inline(always)]
    fn memo(&self, id: Id) -> u64 {
        self.branches.view.entry(id)[QUARTER_WORDS].load(Acquire)
    }

    #[inline(always)]
    pub(super) fn result(&self, id: Id) -> Id {
        self.memo(id) as Id
    }

    #[inline(always)]
    pub(super) fn lacks_result(&self, id: Id, span: u32) -> bool {
        (id != EMPTY) & (self.memo(id) >> 32 != u64::from(span))
    }

    /// Asks to be the thread that works out a result.
    #[inline(always)]
    pub(super) fn claim(&self, id: Id, span: u32) -> Claim {
        let (word, memo, claimed) = (
            &self.branches.view.entry(id)[QUARTER_WORDS],
            self.memo(id),
            u64::from(span | CLAIMED) << 32,
        );
        if memo >> 32 == u64::from(span) {
            Claim::Needless
        } else if memo != claimed
            && word
                .compare_exchange(memo, claimed, Relaxed, Relaxed)
                .is_ok()
        {
            Claim::Granted
        } else {
            Claim::Taken
        }
    }

    /// Threads that work out the same result write the same word.
    #[inline(always)]
    pub(super) fn set_result(&self, id: Id, result: Id, span: u32) {
        self.branches.view.entry(id)[QUARTER_WORDS]
            .store(u64::from(span) << 32 | u64::from(result), Release);
    }

    /// Appends the ids of some leaves, given the planes of one after another.
    pub(super) fn number_leaves(&mut self, leaves: &[PackedLeaf], ids: &mut Vec<Id>) {
        let start = ids.len();
        self.leaves.number_all(leaves, ids);
        ids[start..]
            .iter_mut()
            .for_each(|id| *id |= if *id == EMPTY { 0 } else { LEAF });
        let mut parts = self.planes;
        while parts > 1 {
            let fours = ids[start..].chunks(parts).flat_map(|parts| parts.chunks(4));
            let bundles = Vec::from_iter(
                fours.map(|four| packed(std::array::from_fn(|n| *four.get(n).unwrap_or(&EMPTY)))),
            );
            ids.truncate(start);
            self.branches.number_all(&bundles, ids);
            parts = parts.div_ceil(4);
        }
    }

    pub(super) fn branch(&mut self, quarters: Quarters) -> Id {
        let mut ids = Vec::new();
        self.branches.number_all(&[packed(quarters)], &mut ids);
        ids[0]
    }
}
