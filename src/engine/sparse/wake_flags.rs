//! The flags that say which tiles the next round visits.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::tile::{MISSING_TILE, TileId};

/// The tiles that share a group flag. Larger groups make fewer flags to scan where all is asleep,
/// but more around each tile that is awake. The value is an estimate.
const TILES_PER_GROUP: usize = 32;

/// The group flags that are tested together. They are a cache line's worth.
const GROUPS_PER_CHUNK: usize = 64;

/// A flag for each tile, and one for each group of tiles so that a scan passes quickly over those
/// that sleep.
///
/// A flag is a whole byte, so any thread can set it with a plain store. No ordering is needed,
/// because the tiles' flags are read only after the round's threads have finished.
#[derive(Default)]
pub(super) struct WakeFlags {
    tiles: Vec<AtomicBool>,
    groups: Vec<AtomicBool>,
}

impl WakeFlags {
    pub(super) fn resize(&mut self, tile_count: usize) {
        let group_count = tile_count.div_ceil(TILES_PER_GROUP);
        self.tiles
            .resize_with(group_count * TILES_PER_GROUP, AtomicBool::default);
        self.groups.resize_with(group_count, AtomicBool::default);
    }

    #[inline(always)]
    pub(super) fn set(&self, tile: TileId) {
        self.tiles[tile as usize].store(true, Relaxed);
        // All threads share the few cache lines of the group flags. A needless store would take
        // such a line away from the other threads, so the flag is read first.
        let group = &self.groups[tile as usize / TILES_PER_GROUP];
        if !group.load(Relaxed) {
            group.store(true, Relaxed);
        }
    }

    pub(super) fn is_set(&self, tile: TileId) -> bool {
        self.tiles[tile as usize].load(Relaxed)
    }

    /// Replaces `awake` with the tiles whose flags are set, in order, and clears all flags.
    pub(super) fn drain_into(&mut self, awake: &mut Vec<TileId>) {
        *self.tiles[MISSING_TILE as usize].get_mut() = false;
        awake.clear();
        for (chunk_index, chunk) in self.groups.chunks_mut(GROUPS_PER_CHUNK).enumerate() {
            if !is_any_set(chunk) {
                continue;
            }
            for (group, flag) in (chunk_index * GROUPS_PER_CHUNK..).zip(chunk) {
                if std::mem::take(flag.get_mut()) {
                    let first_tile = group * TILES_PER_GROUP;
                    let flags = &mut self.tiles[first_tile..][..TILES_PER_GROUP];
                    drain_group(flags, first_tile as TileId, awake);
                }
            }
        }
    }
}

/// The loop has no early exit and no atomic load, so that the compiler can turn it into vectors.
#[inline(always)]
fn is_any_set(flags: &mut [AtomicBool]) -> bool {
    let mut any = false;
    for flag in flags {
        any |= *flag.get_mut();
    }
    any
}

/// Appends to `awake` the tiles of one group whose flags are set, and clears those flags.
#[inline(always)]
fn drain_group(flags: &mut [AtomicBool], first_tile: TileId, awake: &mut Vec<TileId>) {
    // No processor could predict a branch on each flag. So every tile is written to the list, and
    // the next one overwrites it unless its flag was set. The `%` only removes a bounds check.
    let mut listed = [0; TILES_PER_GROUP];
    let mut count = 0;
    for (tile, flag) in (first_tile..).zip(flags) {
        listed[count % TILES_PER_GROUP] = tile;
        count += usize::from(std::mem::take(flag.get_mut()));
    }
    // A copy of fixed length is quicker than one of `count` items.
    let new_len = awake.len() + count;
    awake.extend_from_slice(&listed);
    awake.truncate(new_len);
}
