//! Which tiles the next round visits.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{NOWHERE, Tile};

const GROUP: usize = 32;

/// A flag for each tile, which any thread may set with a plain store, and one for each group of
/// tiles, so that finding them passes quickly over those that sleep.
#[derive(Default)]
pub(super) struct Alarms {
    tiles: Vec<AtomicBool>,
    groups: Vec<AtomicBool>,
}

impl Alarms {
    pub(super) fn resize(&mut self, tiles: usize) {
        self.tiles
            .resize_with(tiles.next_multiple_of(GROUP), AtomicBool::default);
        self.groups
            .resize_with(tiles.div_ceil(GROUP), AtomicBool::default);
    }

    #[inline(always)]
    pub(super) fn ring(&self, tile: Tile) {
        self.tiles[tile as usize].store(true, Relaxed);
        // All threads share the groups' few cache lines, which a needless store would take from the others.
        let group = &self.groups[tile as usize / GROUP];
        if !group.load(Relaxed) {
            group.store(true, Relaxed);
        }
    }

    pub(super) fn has_rung(&self, tile: Tile) -> bool {
        self.tiles[tile as usize].load(Relaxed)
    }

    pub(super) fn take(&mut self, awake: &mut Vec<Tile>) {
        *self.tiles[NOWHERE as usize].get_mut() = false;
        awake.clear();
        for (section, groups) in self.groups.chunks_mut(64).enumerate() {
            if !groups
                .iter_mut()
                .fold(false, |any, group| any | *group.get_mut())
            {
                continue;
            }
            for (first, group) in (section * 64 * GROUP..).step_by(GROUP).zip(groups) {
                if std::mem::take(group.get_mut()) {
                    // Without a branch for each flag, which no processor could predict.
                    let (mut listed, mut count) = ([0; GROUP], 0);
                    for (tile, flag) in (first as Tile..).zip(&mut self.tiles[first..][..GROUP]) {
                        listed[count % GROUP] = tile;
                        count += usize::from(std::mem::take(flag.get_mut()));
                    }
                    let length = awake.len() + count;
                    awake.extend_from_slice(&listed);
                    awake.truncate(length);
                }
            }
        }
    }
}
