//! All the squares that are known, within a budget.

use bytemuck::{Pod, Zeroable};

use super::table::{Entry, MOST_ENTRIES, Table, mix};
use crate::error::Result;
use crate::memory::Budget;
use crate::store::quadtree::{Id, Leaf, Quarters};
use crate::store::{bits, prefetch};

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

/// Set in the id of a leaf, so that a square's quarters tell it from the squares of all other levels.
const LEAF: Id = 1 << 31;

/// The most squares of one level that a search works out together.
pub(super) const BATCH: usize = 32;

/// A square above the leaves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub(super) quarters: Quarters,
    pub(super) result: Id,
    /// The result is 2 to the power `span - 1` generations on. It is 0 while there is none.
    pub(super) span: u32,
}

impl Branch {
    #[inline(always)]
    pub(super) fn of(quarters: Quarters) -> Self {
        Self { quarters, result: EMPTY, span: 0 }
    }
}

impl Entry for Branch {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(self.quarters);
        mix(north, south)
    }

    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        self.quarters == other.quarters
    }
}

impl Entry for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let mut words: [u64; 16] = bytemuck::cast(*self);
        for count in [8, 4, 2, 1] {
            (0..count).for_each(|n| words[n] = mix(words[2 * n], words[2 * n + 1]));
        }
        words[0]
    }

    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        self.iter().zip(other).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }
}

pub(super) struct Forest {
    pub(super) branches: Table<Branch>,
    /// Each is one plane.
    leaves: Table<Leaf>,
    planes: usize,
    /// The free branches and leaves that one move of a search may need.
    spare: [usize; 2],
    budget: Budget,
}

/// The squares that a search holds: the lists of ids in it. Their results count as held too.
pub(super) trait Holder {
    fn lists(&mut self) -> impl Iterator<Item = &mut [Id]>;
}

impl Forest {
    pub(super) fn new(planes: usize, budget: Budget) -> Result<Self> {
        let spare = [(6 + 4 * planes) * BATCH, 4 * planes * BATCH];
        let mut forest = Self { branches: Table::new(1)?, leaves: Table::new(1)?, planes, spare, budget };
        forest.reserve(0, 0)?;
        Ok(forest)
    }

    pub(super) fn bytes(&self) -> u64 {
        bytes_for([self.branches.capacity(), self.leaves.capacity()])
    }

    pub(super) fn planes(&self) -> usize {
        self.planes
    }

    /// One of a leaf's planes. There are `planes` of them, which the caller may know as a constant.
    #[inline(always)]
    pub(super) fn leaf(&self, id: Id, plane: usize, planes: usize) -> &Leaf {
        let id = match planes {
            1 => id,
            2..=4 => self.quarters(id)[plane],
            _ => self.quarters(self.quarters(id)[plane / 4])[plane % 4],
        };
        &self.leaves.entries()[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub(super) fn quarters(&self, id: Id) -> Quarters {
        self.branches.entries()[id as usize].quarters
    }

    /// Appends the ids of some leaves, given the planes of one after another.
    pub(super) fn number_leaves(&mut self, leaves: &[Leaf], ids: &mut Vec<Id>) {
        let start = ids.len();
        self.leaves.number_all(leaves, ids);
        ids[start..].iter_mut().for_each(|id| *id |= if *id == EMPTY { 0 } else { LEAF });
        let mut parts = self.planes;
        while parts > 1 {
            let fours = ids[start..].chunks(parts).flat_map(|parts| parts.chunks(4));
            let bundles =
                Vec::from_iter(fours.map(|four| Branch::of(std::array::from_fn(|n| *four.get(n).unwrap_or(&EMPTY)))));
            ids.truncate(start);
            self.branches.number_all(&bundles, ids);
            parts = parts.div_ceil(4);
        }
    }

    pub(super) fn branch(&mut self, quarters: Quarters) -> Id {
        let mut ids = Vec::new();
        self.branches.number_all(&[Branch::of(quarters)], &mut ids);
        ids[0]
    }

    /// Whether a search can make its next move.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.branches.room() >= self.spare[0] && self.leaves.room() >= self.spare[1]
    }

    /// The least capacities for this many more entries. Tables that are nearly full grow too: they soon would be.
    fn capacities(&self, branches: usize, leaves: usize) -> [usize; 2] {
        let needed = [self.branches.len() + branches + self.spare[0], self.leaves.len() + leaves + self.spare[1]];
        needed.map(|needed| (needed + needed / 4).next_power_of_two())
    }

    fn allows(&self, capacities: [usize; 2]) -> bool {
        capacities.iter().all(|&capacity| capacity <= MOST_ENTRIES) && self.budget.allows(bytes_for(capacities))
    }

    /// Makes room for this many more entries, and a move beyond them, by growing alone.
    pub(super) fn reserve(&mut self, branches: usize, leaves: usize) -> Result<()> {
        let least = self.capacities(branches, leaves);
        let kept = [least[0].max(self.branches.capacity()), least[1].max(self.leaves.capacity())];
        let Some([branches, leaves]) = [kept, least].into_iter().find(|&capacities| self.allows(capacities)) else {
            return Err(self.budget.refusal(bytes_for(least), "HashLife"));
        };
        // Whichever shrinks goes first.
        self.leaves.reindex(leaves.min(self.leaves.capacity()))?;
        self.branches.reindex(branches)?;
        self.leaves.reindex(leaves)
    }

    /// As [`Forest::reserve`], but where the budget is short it drops the squares that `holder` cannot
    /// reach, and if that frees too little, the results that it does not hold. Ids change.
    pub(super) fn make_room(&mut self, branches: usize, leaves: usize, holder: &mut impl Holder) -> Result<()> {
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
        let len = self.branches.len();
        let branches = &mut self.branches.entries_mut()[..len];
        let held = holder.lists().flat_map(|list| list.iter()).filter(|&id| id & LEAF == 0);
        let held = Vec::from_iter(held.map(|&id| (id, branches[id as usize])));
        branches.iter_mut().for_each(|branch| *branch = Branch::of(branch.quarters));
        held.into_iter().for_each(|(id, branch)| branches[id as usize] = branch);
    }

    fn collect(&mut self, holder: &mut impl Holder) {
        self.branches.unindex();
        self.leaves.unindex();
        let mut marks = [Marks::new(self.branches.len()), Marks::new(self.leaves.len())];
        let branches = self.branches.entries();
        let mut pending = Vec::new();
        let mut reach = |id: Id, pending: &mut Vec<Id>| {
            if marks[usize::from(id & LEAF != 0)].set(id & !LEAF) && id & LEAF == 0 {
                prefetch(&branches[id as usize]);
                pending.push(id);
            }
        };
        holder.lists().flatten().for_each(|id| reach(*id, &mut pending));
        while let Some(id) = pending.pop() {
            let Branch { quarters, result, .. } = branches[id as usize];
            quarters.into_iter().chain([result]).for_each(|id| reach(id, &mut pending));
        }

        marks.iter_mut().for_each(Marks::count);
        let renumbered = |id: Id| marks[usize::from(id & LEAF != 0)].before(id & !LEAF) | (id & LEAF);
        self.branches.keep(marks[0].numbers(), |Branch { quarters, result, span }| Branch {
            quarters: quarters.map(renumbered),
            result: renumbered(result),
            span,
        });
        self.leaves.keep(marks[1].numbers(), |leaf| leaf);
        holder.lists().flatten().for_each(|id| *id = renumbered(*id));
    }
}

fn bytes_for([branches, leaves]: [usize; 2]) -> u64 {
    Table::<Branch>::bytes_for(branches) + Table::<Leaf>::bytes_for(leaves)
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
        self.0.iter().enumerate().flat_map(|(index, word)| bits::ones(word.0).map(move |bit| 64 * index + bit))
    }
}
