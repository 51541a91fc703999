//! A set that numbers its entries, and that many threads add to at once.
//!
//! The entries lie in one array, so those made together are read together. A second array of 32-bit
//! slots, at most half full, finds them. A slot holds an entry's number, and in its spare high bits a
//! part of the hash, so that a wrong entry is hardly ever fetched. Slots come in buckets, which are
//! searched without a branch; a full one overflows into the next.
//!
//! There are no locks. A thread writes an entry in a block of its own, and then publishes it by swapping
//! its number into the first free slot. Two threads with the same key want the same slot, so one loses.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use crate::base::error::Result;
use crate::platform::threads::Workers;
use crate::store::quadtree::Id;
use crate::store::{Array, atomic, prefetch};

/// The most entries, which leaves an id's highest bit free.
pub(super) const MAX_ENTRIES: usize = 1 << 30;

/// The entries that a thread takes at a time.
pub(super) const BLOCK: usize = 64;

const BUCKET: usize = 4;

/// Set in every slot that is taken.
const TAKEN: u32 = 1 << 31;

/// Multiplies, and folds the high half of the product into the low one.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD1B5_4A32_D192_ED03);
    (product >> 64) as u64 ^ product as u64
}

#[inline(always)]
fn hash<const KEY: usize>(mut key: [u64; KEY]) -> u64 {
    for round in 1..=KEY.ilog2() {
        (0..KEY >> round).for_each(|n| key[n] = mix(key[2 * n], key[2 * n + 1]));
    }
    key[0]
}

/// An entry is `WORDS` words, of which the first `KEY`, a power of two, tell it from the others. Entry 0 has the key
/// of all zeros. Any other with that key is a gap, left over from a block.
pub(super) struct Table<const KEY: usize, const WORDS: usize> {
    entries: Array<[u64; WORDS]>,
    len: AtomicUsize,
    /// Empty after [`Table::unindex`].
    slots: Array<u32>,
}

impl<const KEY: usize, const WORDS: usize> Table<KEY, WORDS> {
    /// It needs [`Table::reindex`] before its first look-up.
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            entries: Array::zeroed(BLOCK)?,
            len: 1.into(),
            slots: Array::default(),
        })
    }

    pub(super) fn bytes_for(capacity: usize) -> u64 {
        (capacity * (size_of::<[u64; WORDS]>() + 2 * size_of::<u32>())) as u64
    }

    pub(super) fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// How many more entries it can take.
    pub(super) fn room(&self) -> usize {
        (self.slots.len() / 2).saturating_sub(self.len())
    }

    pub(super) fn entries(&self) -> &[[u64; WORDS]] {
        &self.entries[..self.len()]
    }

    /// For changing what is not a key.
    pub(super) fn entries_mut(&mut self) -> &mut [[u64; WORDS]] {
        &mut self.entries[..*self.len.get_mut()]
    }

    pub(super) fn access(&mut self) -> Access<'_, KEY, WORDS> {
        let entries = atomic::longs(self.entries.as_flattened_mut()).as_chunks().0;
        let view = View {
            entries,
            buckets: atomic::words(&mut self.slots).as_chunks().0,
        };
        Access {
            view,
            len: &self.len,
            block: 0..0,
        }
    }

    /// Frees the slots, before the entries are moved.
    pub(super) fn unindex(&mut self) {
        self.slots = Array::default();
    }

    /// Keeps only the entries of these numbers, which rise from 0, changed by `update`.
    pub(super) fn keep(
        &mut self,
        numbers: impl Iterator<Item = usize>,
        update: impl Fn([u64; WORDS]) -> [u64; WORDS],
    ) {
        self.unindex();
        let (entries, len) = (&mut *self.entries, self.len.get_mut());
        *len = 0;
        for number in numbers {
            entries[*len] = update(entries[number]);
            *len += 1;
        }
    }

    /// Makes the table fit for look-ups again, with room for `capacity` entries, a power of two.
    pub(super) fn reindex(&mut self, capacity: usize, workers: &Workers) -> Result<()> {
        if capacity != self.capacity() {
            self.unindex();
            self.entries.resize(capacity)?;
        }
        if self.slots.is_empty() {
            self.slots = Array::zeroed(2 * capacity)?;
            let (len, access) = (self.len(), self.access());
            let part = len.div_ceil(workers.threads());
            workers.map((0..len).step_by(part), |start| {
                access.view.index(start..len.min(start + part))
            });
        }
        Ok(())
    }
}

/// What a thread reads. Hot loops copy it, since after each atomic load the compiler would fetch it again.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const KEY: usize, const WORDS: usize> {
    entries: &'a [[AtomicU64; WORDS]],
    buckets: &'a [[AtomicU32; BUCKET]],
}

impl<'a, const KEY: usize, const WORDS: usize> View<'a, KEY, WORDS> {
    #[inline(always)]
    pub(super) fn entry(self, number: Id) -> &'a [AtomicU64; WORDS] {
        &self.entries[number as usize]
    }

    #[inline(always)]
    pub(super) fn key(self, number: Id) -> [u64; KEY] {
        let (entry, mut key) = (self.entry(number), [0; KEY]);
        (0..KEY).for_each(|n| key[n] = entry[n].load(Relaxed));
        key
    }

    /// An entry may lie across two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(self, number: Id) {
        let entry = self.entry(number);
        prefetch(&entry[0]);
        prefetch(&entry[WORDS - 1]);
    }

    #[inline(always)]
    fn bucket(self, hash: u64) -> &'a [AtomicU32; BUCKET] {
        &self.buckets[hash as usize & (self.buckets.len() - 1)]
    }

    /// The slot that a key tries after `tried` others.
    #[inline(always)]
    fn slot(self, hash: u64, tried: usize) -> &'a AtomicU32 {
        &self.bucket(hash.wrapping_add((tried / BUCKET) as u64))[tried % BUCKET]
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        ((hash >> 32) as u32 | TAKEN) & !(self.entries.len() as u32 - 1)
    }

    /// The entry in a key's own bucket that is likely to have it, or else 0.
    #[inline(always)]
    fn guess(self, hash: u64) -> Id {
        let tag = self.tag(hash);
        let least = self
            .bucket(hash)
            .iter()
            .fold(Id::MAX, |least, slot| least.min(slot.load(Acquire) ^ tag));
        select_unpredictable((least as usize) < self.entries.len(), least, 0)
    }

    #[inline(always)]
    fn has_key(self, number: Id, key: &[u64; KEY]) -> bool {
        let own = self.key(number);
        (0..KEY).fold(0, |difference, n| difference | (own[n] ^ key[n])) == 0
    }

    #[inline(always)]
    fn write(self, number: Id, key: &[u64; KEY]) {
        let entry = self.entry(number);
        (0..WORDS).for_each(|n| entry[n].store(*key.get(n).unwrap_or(&0), Relaxed));
    }

    fn index(self, numbers: Range<usize>) {
        for number in numbers.map(|number| number as Id) {
            prefetch(self.bucket(hash(
                self.key((number + BLOCK as Id).min(self.entries.len() as Id - 1)),
            )));
            let key = self.key(number);
            if number == 0 || key != [0; KEY] {
                let (hash, mut tried) = (hash(key), 0);
                tried += self
                    .bucket(hash)
                    .iter()
                    .filter(|slot| slot.load(Relaxed) != 0)
                    .count();
                while self
                    .slot(hash, tried)
                    .compare_exchange(0, self.tag(hash) | number, Relaxed, Relaxed)
                    .is_err()
                {
                    tried += 1;
                }
            }
        }
    }
}

/// One thread's way into a table. A clone serves another thread.
pub(super) struct Access<'a, const KEY: usize, const WORDS: usize> {
    pub(super) view: View<'a, KEY, WORDS>,
    len: &'a AtomicUsize,
    /// The entries that it has taken and not yet used.
    block: Range<usize>,
}

impl<const KEY: usize, const WORDS: usize> Access<'_, KEY, WORDS> {
    /// How many entries no thread has taken.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.view
            .entries
            .len()
            .saturating_sub(self.len.load(Relaxed))
    }

    /// Appends the number of each of `keys` to `ids`, adding those that are new. There is room for all and a block.
    #[inline(never)]
    pub(super) fn number_all(&mut self, keys: &[[u64; KEY]], ids: &mut Vec<Id>) {
        let (view, start) = (self.view, ids.len());
        ids.resize(start + keys.len(), 0);
        let ids = &mut ids[start..][..keys.len()];
        // Three passes, so that each waits for memory only once.
        keys.iter()
            .for_each(|&key| prefetch(view.bucket(hash(key))));
        for n in 0..keys.len() {
            ids[n] = view.guess(hash(keys[n]));
            view.prefetch(ids[n]);
        }
        for n in 0..keys.len() {
            if !view.has_key(ids[n], &keys[n]) {
                ids[n] = self.find_or_add(&keys[n]);
            }
        }
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: &[u64; KEY]) -> Id {
        let (view, hash, mut tried) = (self.view, hash(*key), 0);
        let tag = view.tag(hash);
        loop {
            let slot = view.slot(hash, tried);
            let held = slot.load(Acquire);
            if held != 0 {
                if ((held ^ tag) as usize) < view.entries.len() && view.has_key(held ^ tag, key) {
                    return held ^ tag;
                }
                tried += 1;
                continue;
            }
            if self.block.is_empty() {
                let start = self.len.fetch_add(BLOCK, Acquire);
                self.block = start..start + BLOCK;
            }
            let number = self.block.start as Id;
            view.write(number, key);
            if slot
                .compare_exchange(0, tag | number, Release, Relaxed)
                .is_ok()
            {
                self.block.start += 1;
                return number;
            }
        }
    }
}

impl<const KEY: usize, const WORDS: usize> Clone for Access<'_, KEY, WORDS> {
    fn clone(&self) -> Self {
        Self {
            block: 0..0,
            ..*self
        }
    }
}

/// The rest of its block goes back, or if another has been taken since, becomes a gap.
impl<const KEY: usize, const WORDS: usize> Drop for Access<'_, KEY, WORDS> {
    fn drop(&mut self) {
        // Once it is given back, it is no longer this thread's to write.
        self.block
            .clone()
            .for_each(|number| self.view.write(number as Id, &[0; KEY]));
        let _ = self
            .len
            .compare_exchange(self.block.end, self.block.start, Release, Relaxed);
    }
}
