//! A set that numbers its entries in the order of their coming.
//!
//! The entries lie in one array, so those made together are read together. A second array of 32-bit
//! slots, at most half full, finds them by linear probing. A slot holds an entry's number, and in its
//! spare high bits a part of the hash, so that a wrong entry is hardly ever fetched.

use bytemuck::Pod;

use crate::error::Result;
use crate::store::quadtree::Id;
use crate::store::{Array, prefetch};

/// The most entries, which leaves an id's highest bit free.
pub(super) const MOST_ENTRIES: usize = 1 << 30;

/// Look-ups that are under way together.
const IN_FLIGHT: usize = 64;

pub(super) trait Entry: Pod {
    fn hash(&self) -> u64;

    /// Whether both stand for the same square.
    fn matches(&self, other: &Self) -> bool;
}

/// Multiplies, and folds the high half of the product into the low one.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9E37_79B9_7F4A_7C15) * u128::from(b ^ 0xD1B5_4A32_D192_ED03);
    (product >> 64) as u64 ^ product as u64
}

/// Entry 0 is all zeros.
pub(super) struct Table<E> {
    entries: Array<E>,
    len: usize,
    /// Zero, or a part of the hash and the entry's number plus one. Empty after [`Table::unindex`].
    slots: Array<u32>,
}

impl<E: Entry> Table<E> {
    /// `capacity` is a power of two. The table needs [`Table::reindex`] before its first look-up.
    pub(super) fn new(capacity: usize) -> Result<Self> {
        Ok(Self { entries: Array::zeroed(capacity)?, len: 1, slots: Array::default() })
    }

    pub(super) fn bytes_for(capacity: usize) -> u64 {
        (capacity * (size_of::<E>() + 2 * size_of::<u32>())) as u64
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// How many more entries it can take.
    #[inline]
    pub(super) fn room(&self) -> usize {
        (self.slots.len() / 2).saturating_sub(self.len)
    }

    #[inline]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries
    }

    /// For changing what [`Entry::matches`] ignores.
    #[inline]
    pub(super) fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries
    }

    /// Appends the number of each of `wanted` to `ids`, adding those that are new. There is room for all.
    #[inline]
    pub(super) fn number_all(&mut self, wanted: &[E], ids: &mut Vec<Id>) {
        let (entries, slots) = (&mut *self.entries, &mut *self.slots);
        let mask = slots.len() - 1;
        let mut hashes = [0; IN_FLIGHT];
        for wanted in wanted.chunks(IN_FLIGHT) {
            for (hash, entry) in hashes.iter_mut().zip(wanted) {
                *hash = entry.hash();
                prefetch(&slots[*hash as usize & mask]);
            }
            for &hash in &hashes[..wanted.len()] {
                let number = (slots[hash as usize & mask] ^ tag(hash, mask)).wrapping_sub(1) as usize;
                prefetch(&entries[std::hint::select_unpredictable(number < self.len, number, 0)]);
            }
            ids.extend(wanted.iter().zip(&hashes).map(|(entry, &hash)| {
                let mut position = hash as usize & mask;
                while slots[position] != 0 {
                    let number = (slots[position] ^ tag(hash, mask)).wrapping_sub(1);
                    if entries.get(number as usize).is_some_and(|found| found.matches(entry)) {
                        return number;
                    }
                    position = (position + 1) & mask;
                }
                entries[self.len] = *entry;
                self.len += 1;
                slots[position] = tag(hash, mask) | self.len as u32;
                self.len as Id - 1
            }));
        }
    }

    /// Frees the slots, before the entries are moved.
    pub(super) fn unindex(&mut self) {
        self.slots = Array::default();
    }

    /// Keeps only the entries of these numbers, which rise from 0, changed by `update`.
    pub(super) fn keep(&mut self, numbers: impl Iterator<Item = usize>, update: impl Fn(E) -> E) {
        self.unindex();
        let entries = &mut *self.entries;
        self.len = 0;
        for number in numbers {
            entries[self.len] = update(entries[number]);
            self.len += 1;
        }
    }

    /// Makes the table fit for look-ups again, with room for `capacity` entries, a power of two.
    pub(super) fn reindex(&mut self, capacity: usize) -> Result<()> {
        if capacity != self.capacity() {
            self.unindex();
            self.entries.resize(capacity)?;
        }
        if !self.slots.is_empty() {
            return Ok(());
        }
        self.slots = Array::zeroed(2 * capacity)?;
        let (entries, slots, mask) = (&self.entries[..self.len], &mut *self.slots, 2 * capacity - 1);
        for (entry, number) in entries.iter().zip(1..) {
            if let Some(ahead) = entries.get(number + IN_FLIGHT / 2) {
                prefetch(&slots[ahead.hash() as usize & mask]);
            }
            let hash = entry.hash();
            let mut position = hash as usize & mask;
            while slots[position] != 0 {
                position = (position + 1) & mask;
            }
            slots[position] = tag(hash, mask) | number as u32;
        }
        Ok(())
    }
}

#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}
