//! All the squares that are known, within a budget.

use super::squares::{
    BRANCH_WORDS, EMPTY, LEAF, LEAF_WORDS, QUARTER_WORDS, Squares, packed, plane_of,
};
use super::table::{BLOCK, MAX_ENTRIES, Table};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::platform::threads::Workers;
use crate::store::quadtree::{Id, Leaf, Quarters};
use crate::store::{Quadtree, bits, prefetch};

/// The most squares of one level that a thread works out together.
pub(super) const BATCH: usize = 48;

type Branches = Table<QUARTER_WORDS, BRANCH_WORDS>;
type Leaves = Table<LEAF_WORDS, LEAF_WORDS>;

pub(super) struct Forest {
    branches: Branches,
    leaves: Leaves,
    planes: usize,
    budget: Budget,
    /// There is room for a move of each.
    pub(super) workers: Workers,
}

fn quarters_of([north, south, _]: [u64; BRANCH_WORDS]) -> Quarters {
    bytemuck::cast([north, south])
}

/// The squares that a search holds: the lists of ids in it. Their results count as held too.
pub(super) trait Holder {
    fn lists(&mut self) -> impl Iterator<Item = &mut [Id]>;
}

impl Forest {
    pub(super) fn new(planes: usize, budget: Budget) -> Result<Self> {
        let mut forest = Self {
            branches: Table::new()?,
            leaves: Table::new()?,
            planes,
            budget,
            workers: Workers::new(1),
        };
        forest.reserve(0, 0)?;
        Ok(forest)
    }

    pub(super) fn bytes(&self) -> u64 {
        bytes_for([self.branches.capacity(), self.leaves.capacity()])
    }

    pub(super) fn planes(&self) -> usize {
        self.planes
    }

    pub(super) fn squares(&mut self) -> Squares<'_> {
        let spare = self.spare();
        Squares {
            branches: self.branches.access(),
            leaves: self.leaves.access(),
            planes: self.planes,
            spare,
        }
    }

    pub(super) fn tree(&self, root: Id, level: u32) -> Quadtree {
        let (branches, leaves, planes) =
            (self.branches.entries(), self.leaves.entries(), self.planes);
        let quarters = |id: Id| quarters_of(branches[id as usize]);
        let leaf_at =
            |id, plane| bytemuck::cast(leaves[plane_of(id, plane, planes, quarters) as usize]);
        let fill =
            |id, leaf: &mut [Leaf]| (0..planes).for_each(|plane| leaf[plane] = leaf_at(id, plane));
        Quadtree::copy_of(root, level, planes, quarters, fill)
    }

    /// The free branches and leaves that a move of each thread may need.
    fn spare(&self) -> [usize; 2] {
        [6 + 4 * self.planes, 4 * self.planes]
            .map(|each| (each * BATCH + BLOCK) * self.workers.threads())
    }

    /// Whether a search can make its next move after adding this many branches.
    pub(super) fn has_room(&self, branches: usize) -> bool {
        self.branches.room() >= branches + self.spare()[0] && self.leaves.room() >= self.spare()[1]
    }

    /// The least capacities for this many more entries. Tables that are nearly full grow too: they soon would be.
    fn capacities(&self, branches: usize, leaves: usize) -> [usize; 2] {
        let needed = [
            self.branches.len() + branches + self.spare()[0],
            self.leaves.len() + leaves + self.spare()[1],
        ];
        needed.map(|needed| (needed + needed / 4).next_power_of_two())
    }

    fn allows(&self, capacities: [usize; 2]) -> bool {
        capacities.iter().all(|&capacity| capacity <= MAX_ENTRIES)
            && self.budget.allows(bytes_for(capacities))
    }

    /// Makes room for this many more entries, and a move beyond them, by growing alone.
    fn reserve(&mut self, branches: usize, leaves: usize) -> Result<()> {
        let least = self.capacities(branches, leaves);
        let kept = [
            least[0].max(self.branches.capacity()),
            least[1].max(self.leaves.capacity()),
        ];
        let Some([branches, leaves]) = [kept, least]
            .into_iter()
            .find(|&capacities| self.allows(capacities))
        else {
            return Err(self.budget.refusal(bytes_for(least), "HashLife"));
        };
        // Whichever shrinks goes first.
        self.leaves
            .reindex(leaves.min(self.leaves.capacity()), &self.workers)?;
        self.branches.reindex(branches, &self.workers)?;
        self.leaves.reindex(leaves, &self.workers)
    }

    /// As [`Forest::reserve`], but where the budget is short it drops the squares that `holder` cannot
    /// reach, and if that frees too little, the results that it does not hold. Ids change.
    pub(super) fn make_room(
        &mut self,
        branches: usize,
        leaves: usize,
        holder: &mut impl Holder,
    ) -> Result<()> {
        if !self.allows(self.capacities(branches, leaves)) {
            self.collect(holder);
        }
        if !self.allows(self.capacities(branches, leaves)) {
            self.forget_results(holder);
            self.collect(holder);
        }
        self.reserve(branches, leaves)
    }

    fn forget_results(&mut self, holder: &mut impl Holder) {
        let branches = self.branches.entries_mut();
        let held = holder
            .lists()
            .flat_map(|list| list.iter())
            .filter(|&id| id & LEAF == 0);
        let held = Vec::from_iter(held.map(|&id| (id, branches[id as usize])));
        branches
            .iter_mut()
            .for_each(|branch| branch[QUARTER_WORDS] = 0);
        held.into_iter()
            .for_each(|(id, branch)| branches[id as usize] = branch);
    }

    fn collect(&mut self, holder: &mut impl Holder) {
        self.branches.unindex();
        self.leaves.unindex();
        let mut marks = [
            Marks::new(self.branches.len()),
            Marks::new(self.leaves.len()),
        ];
        let branches = self.branches.entries();
        let mut pending = Vec::new();
        let mut reach = |id: Id, pending: &mut Vec<Id>| {
            if marks[usize::from(id & LEAF != 0)].set(id & !LEAF) && id & LEAF == 0 {
                prefetch(&branches[id as usize]);
                pending.push(id);
            }
        };
        holder
            .lists()
            .flatten()
            .for_each(|id| reach(*id, &mut pending));
        while let Some(id) = pending.pop() {
            let branch = branches[id as usize];
            quarters_of(branch)
                .into_iter()
                .chain([branch[QUARTER_WORDS] as Id])
                .for_each(|id| reach(id, &mut pending));
        }

        marks.iter_mut().for_each(Marks::count);
        let renumbered =
            |id: Id| marks[usize::from(id & LEAF != 0)].before(id & !LEAF) | (id & LEAF);
        self.branches.keep(marks[0].numbers(), |branch| {
            let ([north, south], memo) = (
                packed(quarters_of(branch).map(renumbered)),
                branch[QUARTER_WORDS],
            );
            [
                north,
                south,
                memo >> 32 << 32 | u64::from(renumbered(memo as Id)),
            ]
        });
        self.leaves.keep(marks[1].numbers(), |leaf| leaf);
        holder
            .lists()
            .flatten()
            .for_each(|id| *id = renumbered(*id));
    }
}

fn bytes_for([branches, leaves]: [usize; 2]) -> u64 {
    Branches::bytes_for(branches) + Leaves::bytes_for(leaves)
}

/// A set of entries' numbers that holds 0: words of bits, each with the count of the bits before it.
struct Marks(Vec<(u64, Id)>);

impl Marks {
    fn new(len: usize) -> Self {
        let mut marks = Self(vec![(0, 0); len.div_ceil(64)]);
        marks.set(EMPTY);
        marks
    }

    /// Returns whether it is new.
    fn set(&mut self, number: Id) -> bool {
        let (word, bit) = (&mut self.0[number as usize / 64].0, 1 << (number % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn count(&mut self) {
        let mut total = 0;
        for (word, before) in &mut self.0 {
            (*before, total) = (total, total + word.count_ones());
        }
    }

    /// How many are below `number`, once they are counted.
    fn before(&self, number: Id) -> Id {
        let (word, before) = self.0[number as usize / 64];
        before + (word & bits::low_mask(number as usize % 64)).count_ones()
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, word)| bits::ones(word.0).map(move |bit| 64 * index + bit))
    }
}
