//! The flags that say which tiles the next round visits.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::tile::{MISSING_TILE, TileId};

/// The tiles that share a group flag. Larger groups make fewer flags to scan where all is asleep,
/// but more around each tile that is awake. The value is an estimate.
const TILES_PER_GROUP: usize = 32;

/// The group flags that are tested together. They are a cache line's worth.
const GROUPS_PER_CHUNK: usize = 64;

/// Setting the group flags around an awake tile costs as much as scanning this many groups. The value
/// is an estimate.
const GROUPS_SCANNED_PER_AWAKE_TILE: usize = 8;

/// A flag for each tile, and one for each group of tiles so that a scan passes quickly over those
/// that sleep.
///
/// A flag is a whole byte, so any thread can set it with a plain store. No ordering is needed,
/// because the tiles' flags are read only after the round's threads have finished.
#[derive(Default)]
pub(super) struct WakeFlags {
    tiles: Vec<[AtomicBool; TILES_PER_GROUP]>,
    groups: Vec<AtomicBool>,
    /// Whether the groups' flags are kept up. While many tiles are awake they are not, because
    /// scanning every group is then quicker than setting them.
    uses_groups: bool,
}

impl WakeFlags {
    pub(super) fn resize(&mut self, tile_count: usize) {
        let group_count = tile_count.div_ceil(TILES_PER_GROUP);
        self.tiles.resize_with(group_count, Default::default);
        self.groups.resize_with(group_count, AtomicBool::default);
    }

    /// Sets the flags of some tiles. That is quicker than setting each alone, because after a store
    /// the compiler would look up again where the flags are.
    #[inline(always)]
    pub(super) fn set_all<const N: usize>(&self, tiles: [TileId; N]) {
        let tile_flags = self.tiles.as_flattened();
        for tile in tiles {
            tile_flags[tile as usize].store(true, Relaxed);
        }
        if !self.uses_groups {
            return;
        }
        let group_flags = self.groups.as_slice();
        for tile in tiles {
            // All threads share the few cache lines of the group flags. A needless store would take
            // such a line away from the other threads, so the flag is read first.
            let flag = &group_flags[tile as usize / TILES_PER_GROUP];
            if !flag.load(Relaxed) {
                flag.store(true, Relaxed);
            }
        }
    }

    pub(super) fn is_set(&self, tile: TileId) -> bool {
        self.tiles.as_flattened()[tile as usize].load(Relaxed)
    }

    /// Replaces `awake` with the tiles whose flags are set, in order, and clears all flags.
    pub(super) fn drain_into(&mut self, awake: &mut Vec<TileId>) {
        *self.tiles.as_flattened_mut()[MISSING_TILE as usize].get_mut() = false;
        awake.clear();
        if self.uses_groups {
            self.drain_flagged_groups(awake);
        } else {
            for (group, flags) in self.tiles.iter_mut().enumerate() {
                if is_any_set(flags) {
                    drain_group(flags, group, awake);
                }
            }
        }
        self.uses_groups = self.groups.len() > GROUPS_SCANNED_PER_AWAKE_TILE * awake.len();
    }

    fn drain_flagged_groups(&mut self, awake: &mut Vec<TileId>) {
        for (chunk_index, chunk) in self.groups.chunks_mut(GROUPS_PER_CHUNK).enumerate() {
            if !is_any_set(chunk) {
                continue;
            }
            for (group, flag) in (chunk_index * GROUPS_PER_CHUNK..).zip(chunk) {
                if std::mem::take(flag.get_mut()) {
                    drain_group(&mut self.tiles[group], group, awake);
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
fn drain_group(flags: &mut [AtomicBool], group: usize, awake: &mut Vec<TileId>) {
    // No processor could predict a branch on each flag. So every tile is written to the list, and
    // the next one overwrites it unless its flag was set. The `%` only removes a bounds check.
    let first_tile = (group * TILES_PER_GROUP) as TileId;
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
