//! A hash set that gives each distinct key an id, and that many threads can add to at once.
//!
//! The *entries* lie in one array in the order in which they were made, so those that were made
//! together are read together. An entry's id is its position there. A second array, the *index*,
//! finds the id for a key. It is made of 32-bit *slots*, and is never more than half full.
//!
//! ```text
//!   a slot in use:   | 1 | bits of the key's hash |   id   |
//!                    <----------- tag ----------->
//! ```
//!
//! The *tag* fills the bits that the id does not need, so that a look-up hardly ever fetches a
//! wrong entry. A free slot is 0. Slots come in *buckets* of four, which are searched without a
//! jump, and a full bucket overflows into the next one.
//!
//! There are no locks. A thread reserves a *block* of entries for itself. It writes a new entry
//! there, and then publishes it with a compare-and-swap on the first free slot. Two threads that
//! add the same key aim at the same slot, so one of them loses and then finds the other's entry.

use std::hint::select_unpredictable;
use std::ops::{BitOr, Range};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use crate::base::error::Result;
use crate::platform::threads::Workers;
use crate::store::quadtree::Id;
use crate::store::{Array, atomic, prefetch};

/// The largest capacity. It leaves the highest bit of an id free for a flag.
pub(super) const MAX_ENTRIES: usize = 1 << 30;

/// The entries that a thread reserves at a time. With more, the threads meet less often at the
/// shared length, but leave larger gaps. The value is an estimate.
pub(super) const BLOCK_ENTRIES: usize = 64;

/// The slots of a bucket share a cache line, so a collision seldom costs another cache miss.
const SLOTS_PER_BUCKET: usize = 4;

/// The index has this many slots for each entry of the capacity, so that few buckets overflow.
const SLOTS_PER_ENTRY: usize = 2;

/// While the index is rebuilt, buckets are prefetched this many entries ahead. It must be far
/// enough for a load from memory to arrive. The value is an estimate.
const PREFETCH_DISTANCE: Id = 64;

const FREE_SLOT: u32 = 0;

/// This bit is set in every tag, so that no slot in use looks free.
const IN_USE: u32 = 1 << 31;

/// The constants of the hash, whose bits have no pattern.
const ODD_CONSTANTS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD1B5_4A32_D192_ED03];

/// Hashes two words. It multiplies them and folds the high half of the product into the low half.
#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    // The constants keep a word of zeros, which is common, from making the product zero.
    let product = u128::from(a ^ ODD_CONSTANTS[0]) * u128::from(b ^ ODD_CONSTANTS[1]);
    (product >> 64) as u64 ^ product as u64
}

/// Hashes two words. WebAssembly has no instruction for the high half of a product, so this uses
/// two short multiplications. Each carries bits upwards, and the fold after it carries them down.
#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let fold = |word: u64| word ^ (word >> 32);
    let first = fold(fold(a).wrapping_mul(ODD_CONSTANTS[0]));
    fold((first ^ fold(b)).wrapping_mul(ODD_CONSTANTS[1]))
}

/// Mixes the words in pairs until one is left. The multiplications of one round can run together.
#[inline(always)]
fn hash_key<const KEY_WORDS: usize>(mut words: [u64; KEY_WORDS]) -> u64 {
    for round in 1..=KEY_WORDS.ilog2() {
        for pair in 0..KEY_WORDS >> round {
            words[pair] = mix(words[2 * pair], words[2 * pair + 1]);
        }
    }
    words[0]
}

/// An entry has `WORDS` words. The first `KEY_WORDS`, which is a power of two, are its key. The
/// rest start as zeros, and are for the user of the set.
///
/// Entry 0 has the key of all zeros. Any other entry with that key is a *gap*: the unused end of
/// some thread's block.
pub(super) struct Interner<const KEY_WORDS: usize, const WORDS: usize> {
    entries: Array<[u64; WORDS]>,
    /// The number of entries that are in use, reserved or gaps.
    len: AtomicUsize,
    /// The index. It is empty from [`Interner::drop_index`] until [`Interner::resize`].
    slots: Array<u32>,
}

impl<const KEY_WORDS: usize, const WORDS: usize> Interner<KEY_WORDS, WORDS> {
    /// The new set has no index, so it needs [`Interner::resize`] before its first look-up.
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            entries: Array::zeroed(BLOCK_ENTRIES)?,
            len: AtomicUsize::new(1),
            slots: Array::default(),
        })
    }

    pub(super) fn bytes_for(capacity: usize) -> u64 {
        let bytes_per_entry = size_of::<[u64; WORDS]>() + SLOTS_PER_ENTRY * size_of::<u32>();
        capacity as u64 * bytes_per_entry as u64
    }

    pub(super) fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    pub(super) fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// How many more entries the set can take. Without an index it can take none.
    pub(super) fn room(&self) -> usize {
        (self.slots.len() / SLOTS_PER_ENTRY).saturating_sub(self.len())
    }

    pub(super) fn entries(&self) -> &[[u64; WORDS]] {
        &self.entries[..self.len()]
    }

    /// The caller must not change the keys.
    pub(super) fn entries_mut(&mut self) -> &mut [[u64; WORDS]] {
        &mut self.entries[..*self.len.get_mut()]
    }

    /// Lends the set out as atomic words. Each further thread takes a clone of the writer.
    pub(super) fn writer(&mut self) -> Writer<'_, KEY_WORDS, WORDS> {
        let reader = Reader {
            entries: atomic::as_atomic_u64s(self.entries.as_flattened_mut())
                .as_chunks()
                .0,
            buckets: atomic::as_atomic_u32s(&mut self.slots).as_chunks().0,
        };
        Writer {
            reader,
            len: &self.len,
            block: 0..0,
            lookups: Vec::new(),
        }
    }

    /// Frees the index, which is of no use once the entries move.
    pub(super) fn drop_index(&mut self) {
        self.slots = Array::default();
    }

    /// Moves the entries with these ids to the front, changed by `update`, and drops the rest along
    /// with the index. The ids must rise, and start with 0.
    pub(super) fn compact(
        &mut self,
        kept_ids: impl Iterator<Item = usize>,
        update: impl Fn([u64; WORDS]) -> [u64; WORDS],
    ) {
        self.drop_index();
        let entries = &mut *self.entries;
        let len = self.len.get_mut();
        *len = 0;
        for id in kept_ids {
            entries[*len] = update(entries[id]);
            *len += 1;
        }
    }

    /// Sets the capacity, which must be a power of two, and rebuilds the index if need be.
    pub(super) fn resize(&mut self, capacity: usize, workers: &Workers) -> Result<()> {
        if capacity != self.capacity() {
            self.drop_index();
            self.entries.resize(capacity)?;
        }
        if self.slots.is_empty() {
            self.slots = Array::zeroed(SLOTS_PER_ENTRY * capacity)?;
            let len = self.len();
            let entries_per_thread = len.div_ceil(workers.threads());
            let writer = self.writer();
            workers.map((0..len).step_by(entries_per_thread), |start| {
                let end = len.min(start + entries_per_thread);
                writer.reader.add_to_index(start..end);
            });
        }
        Ok(())
    }
}

/// The two arrays of an [`Interner`], while threads share them.
///
/// Hot loops work on a copy of this. If it were behind a reference, the compiler would fetch the
/// slices again after each atomic load.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, const KEY_WORDS: usize, const WORDS: usize> {
    entries: &'a [[AtomicU64; WORDS]],
    buckets: &'a [[AtomicU32; SLOTS_PER_BUCKET]],
}

impl<'a, const KEY_WORDS: usize, const WORDS: usize> Reader<'a, KEY_WORDS, WORDS> {
    #[inline(always)]
    pub(super) fn entry(self, id: Id) -> &'a [AtomicU64; WORDS] {
        &self.entries[id as usize]
    }

    /// The loads need no ordering. A key never changes once it is published, and the load through
    /// which this thread learnt the id has made the key visible.
    #[inline(always)]
    pub(super) fn key(self, id: Id) -> [u64; KEY_WORDS] {
        let entry = self.entry(id);
        let mut key = [0; KEY_WORDS];
        for word in 0..KEY_WORDS {
            key[word] = entry[word].load(Relaxed);
        }
        key
    }

    /// Prefetches both ends of an entry, because it may lie across two cache lines.
    #[inline(always)]
    pub(super) fn prefetch(self, id: Id) {
        let entry = self.entry(id);
        prefetch(&entry[0]);
        prefetch(&entry[WORDS - 1]);
    }

    /// The first bucket that a key with this hash tries. The low bits of the hash choose it.
    #[inline(always)]
    fn bucket(self, hash: u64) -> &'a [AtomicU32; SLOTS_PER_BUCKET] {
        &self.buckets[hash as usize & (self.buckets.len() - 1)]
    }

    /// The slot that a key with this hash tries after it has tried `probes` others.
    #[inline(always)]
    fn slot(self, hash: u64, probes: usize) -> &'a AtomicU32 {
        let buckets_tried = (probes / SLOTS_PER_BUCKET) as u64;
        &self.bucket(hash.wrapping_add(buckets_tried))[probes % SLOTS_PER_BUCKET]
    }

    /// The tag of a key with this hash.
    ///
    /// `slot ^ tag` is the slot's id if the slot has this tag. For any other slot, even a free one,
    /// it is too large to be an id. So one comparison checks the tag.
    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        let id_bits = self.entries.len() as u32 - 1;
        ((hash >> 32) as u32 | IN_USE) & !id_bits
    }

    #[inline(always)]
    fn is_id(self, value: u32) -> bool {
        (value as usize) < self.entries.len()
    }

    /// The id in a key's first bucket that has the key's tag, or 0 if there is none. The caller
    /// must still compare the keys.
    #[inline(always)]
    fn likely_id(self, hash: u64) -> Id {
        let tag = self.tag(hash);
        let mut lowest = Id::MAX;
        for slot in self.bucket(hash) {
            lowest = lowest.min(slot.load(Acquire) ^ tag);
        }
        select_unpredictable(self.is_id(lowest), lowest, 0)
    }

    /// Compares all the words, with no jump between them.
    #[inline(always)]
    fn has_key(self, id: Id, key: &[u64; KEY_WORDS]) -> bool {
        let stored = self.key(id);
        let mut difference = 0;
        for word in 0..KEY_WORDS {
            difference |= stored[word] ^ key[word];
        }
        difference == 0
    }

    /// Writes a key, followed by zeros, to an entry that this thread has reserved.
    #[inline(always)]
    fn write_entry(self, id: Id, key: &[u64; KEY_WORDS]) {
        for (position, word) in self.entry(id).iter().enumerate() {
            word.store(key.get(position).copied().unwrap_or(0), Relaxed);
        }
    }

    /// Adds existing entries to a new index, while other threads add others. No keys are compared,
    /// since all are distinct. No ordering is needed, since nothing is looked up meanwhile.
    fn add_to_index(self, ids: Range<usize>) {
        let last_id = self.entries.len() as Id - 1;
        for id in ids {
            let id = id as Id;
            let upcoming_key = self.key((id + PREFETCH_DISTANCE).min(last_id));
            prefetch(self.bucket(hash_key(upcoming_key)));

            let key = self.key(id);
            let is_gap = id != 0 && key == [0; KEY_WORDS];
            if !is_gap {
                self.fill_free_slot(hash_key(key), id);
            }
        }
    }

    #[inline(always)]
    fn fill_free_slot(self, hash: u64, id: Id) {
        // A bucket fills from its start, so counting the slots in use finds the first free one.
        let mut probes = 0;
        for slot in self.bucket(hash) {
            probes += usize::from(slot.load(Relaxed) != FREE_SLOT);
        }
        let value = self.tag(hash) | id;
        while self
            .slot(hash, probes)
            .compare_exchange(FREE_SLOT, value, Relaxed, Relaxed)
            .is_err()
        {
            probes += 1;
        }
    }
}

/// One thread's handle for adding to an [`Interner`].
pub(super) struct Writer<'a, const KEY_WORDS: usize, const WORDS: usize> {
    pub(super) reader: Reader<'a, KEY_WORDS, WORDS>,
    len: &'a AtomicUsize,
    /// The entries that this thread has reserved and not yet used.
    block: Range<usize>,
    /// This carries nothing from one call to the next. Keeping it saves allocations.
    lookups: Vec<Lookup>,
}

/// One of the keys that are looked up together.
#[derive(Clone, Copy, Default)]
struct Lookup {
    /// The key's index among them.
    position: usize,
    hash: u64,
}

impl<const KEY_WORDS: usize, const WORDS: usize> Writer<'_, KEY_WORDS, WORDS> {
    /// The number of entries that no thread has reserved.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        let capacity = self.reader.entries.len();
        capacity.saturating_sub(self.len.load(Relaxed))
    }

    /// Appends the id of each key to `ids`, and adds the keys that are new. There must be room for
    /// all the keys and one more block.
    #[inline(never)]
    pub(super) fn intern_all(&mut self, keys: &[[u64; KEY_WORDS]], ids: &mut Vec<Id>) {
        let reader = self.reader;
        let start = ids.len();
        ids.resize(start + keys.len(), 0);
        let ids = &mut ids[start..][..keys.len()];
        let mut lookups = std::mem::take(&mut self.lookups);
        if lookups.len() < keys.len() {
            lookups.resize(keys.len(), Lookup::default());
        }

        // A look-up misses the cache twice, at its bucket and at its entry. Each of these passes
        // prefetches what the next one reads, so that the misses of all the keys overlap.
        //
        // A third of all keys are zeros, whose id is 0. No processor could predict which, so every
        // key is written to the list, and the next one overwrites it if it was one of those.
        let mut count = 0;
        for (position, &key) in keys.iter().enumerate() {
            let hash = hash_key(key);
            prefetch(reader.bucket(hash));
            lookups[count] = Lookup { position, hash };
            count += usize::from(key.into_iter().fold(0, BitOr::bitor) != 0);
        }
        for &Lookup { position, hash } in &lookups[..count] {
            ids[position] = reader.likely_id(hash);
            reader.prefetch(ids[position]);
        }
        // The keys that were not found stay in the list in the same way.
        let mut missing_count = 0;
        for index in 0..count {
            let lookup = lookups[index];
            lookups[missing_count] = lookup;
            let is_found = reader.has_key(ids[lookup.position], &keys[lookup.position]);
            missing_count += usize::from(!is_found);
        }
        for &Lookup { position, hash } in &lookups[..missing_count] {
            ids[position] = self.find_or_add(&keys[position], hash);
        }
        self.lookups = lookups;
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: &[u64; KEY_WORDS], hash: u64) -> Id {
        let reader = self.reader;
        let tag = reader.tag(hash);
        let mut probes = 0;
        loop {
            let slot = reader.slot(hash, probes);
            let value = slot.load(Acquire);
            if value != FREE_SLOT {
                let id = value ^ tag;
                if reader.is_id(id) && reader.has_key(id, key) {
                    return id;
                }
                probes += 1;
                continue;
            }

            // `Release` makes the entry visible to any thread that loads the slot with `Acquire`.
            let id = self.next_reserved_id();
            reader.write_entry(id, key);
            let swap = slot.compare_exchange(FREE_SLOT, tag | id, Release, Relaxed);
            if swap.is_ok() {
                self.block.start += 1;
                return id;
            }
            // Another thread took the slot, perhaps for the same key, so it is looked at again.
        }
    }

    /// The first unused entry of this thread's block. A new block is reserved if need be.
    #[inline(always)]
    fn next_reserved_id(&mut self) -> Id {
        if self.block.is_empty() {
            // These entries may have been given back by another thread. `Acquire` pairs with the
            // `Release` in `drop`, so that its last writes to them come before this thread's.
            let start = self.len.fetch_add(BLOCK_ENTRIES, Acquire);
            self.block = start..start + BLOCK_ENTRIES;
        }
        self.block.start as Id
    }
}

/// A clone serves another thread, so it does not share the block.
impl<const KEY_WORDS: usize, const WORDS: usize> Clone for Writer<'_, KEY_WORDS, WORDS> {
    fn clone(&self) -> Self {
        Self {
            reader: self.reader,
            len: self.len,
            block: 0..0,
            lookups: Vec::new(),
        }
    }
}

/// The rest of the block is given back. If a later block has been reserved, it becomes a gap.
impl<const KEY_WORDS: usize, const WORDS: usize> Drop for Writer<'_, KEY_WORDS, WORDS> {
    fn drop(&mut self) {
        // The entries are cleared first, because this thread may not write to them once it has
        // given them back.
        for id in self.block.clone() {
            self.reader.write_entry(id as Id, &[0; KEY_WORDS]);
        }
        let _ = self
            .len
            .compare_exchange(self.block.end, self.block.start, Release, Relaxed);
    }
}
