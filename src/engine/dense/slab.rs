//! One thread's rows, and the pass that takes them through several generations.

use std::cell::Cell;

use super::plan::Plan;
use super::seams::Seams;
use crate::base::error::Result;
use crate::base::states::live_plane;
use crate::kernel::{Isa, Job, Kernel, Stepper, Strip, Vector};
use crate::store::Words;

/// The bands' rows and halos, in a ring: a generation moves every row up by one slot, and in a ring
/// they never have to be moved back. Each plane has its own ring.
pub(super) struct Slab {
    plan: Plan,
    index: usize,
    words: Words,
    /// The slot of the bands' first row.
    first: usize,
}

/// A dead row just outside the board. It is cleared every generation, which shuts out all that lies beyond.
pub(super) struct Wall<I: Isa> {
    pub(super) row: isize,
    pub(super) lanes: I::Vector,
}

/// One plane of a slab's rows, as vectors that can be changed.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a, V> {
    vectors: &'a [Cell<V>],
    pitch: usize,
    /// The offset of the bands' first row.
    first: usize,
}

impl<'a, V> Ring<'a, V> {
    /// Row `y` of the bands, with its pads. The upper halo has negative rows.
    #[inline(always)]
    pub(super) fn row(&self, y: isize) -> &'a [Cell<V>] {
        &self.vectors[self.offset(y)..][..self.pitch]
    }

    #[inline(always)]
    fn offset(&self, y: isize) -> usize {
        let (offset, length) = (
            self.first as isize + y * self.pitch as isize,
            self.vectors.len() as isize,
        );
        (if offset < 0 {
            offset + length
        } else if offset >= length {
            offset - length
        } else {
            offset
        }) as usize
    }

    #[inline(always)]
    fn after(&self, offset: usize, distance: usize) -> usize {
        (offset + distance)
            .checked_sub(self.vectors.len())
            .unwrap_or(offset + distance)
    }
}

impl Slab {
    pub(super) fn new(plan: Plan, index: usize) -> Result<Self> {
        let words = Words::zeroed(
            (plan.height + 2 * plan.depth) * plan.pitch() * plan.lanes() * plan.planes,
        )?;
        Ok(Self {
            plan,
            index,
            words,
            first: plan.depth,
        })
    }

    pub(super) fn index(&self) -> usize {
        self.index
    }

    /// The number of the slab's first band.
    pub(super) fn first_band(&self) -> usize {
        self.index * self.plan.down
    }

    fn slots(&self) -> usize {
        self.plan.height + 2 * self.plan.depth
    }

    /// Row `y` of the bands, without its pads, as the lanes of one vector after another.
    #[inline(always)]
    pub(super) fn row_words(&self, plane: usize, y: usize) -> &[u64] {
        let start =
            (plane * self.slots() + (self.first + y) % self.slots()) * self.plan.pitch() + 1;
        &self.words[start * self.plan.lanes()..][..self.plan.span * self.plan.lanes()]
    }

    #[inline(always)]
    pub(super) fn ring<I: Isa>(&mut self, isa: I, plane: usize) -> Ring<'_, I::Vector> {
        self.planes_and_ring(isa, plane).1
    }

    #[inline(always)]
    fn planes_and_ring<I: Isa>(
        &mut self,
        isa: I,
        plane: usize,
    ) -> (&[Cell<I::Vector>], Ring<'_, I::Vector>) {
        let (pitch, slots) = (self.plan.pitch(), self.slots());
        let planes = Cell::from_mut(isa.vectors_mut(&mut self.words)).as_slice_of_cells();
        (
            planes,
            Ring {
                vectors: &planes[plane * slots * pitch..][..slots * pitch],
                pitch,
                first: self.first * pitch,
            },
        )
    }

    /// Advances `depth` generations, using up that many rows of each halo.
    #[inline(always)]
    pub(super) fn pass<I: Isa>(
        &mut self,
        isa: I,
        depth: usize,
        kernel: &Kernel,
        seams: &Seams<I>,
        walls: &[Wall<I>],
    ) {
        let (height, group) = (self.plan.height as isize, self.plan.group as isize);
        let (planes, ring) = self.planes_and_ring(isa, live_plane(self.plan.planes));
        kernel.run(
            isa,
            Pass {
                planes,
                ring,
                height,
                group,
                depth: depth as isize,
                seams,
                walls,
            },
        );
        self.first = (self.first + self.slots() - depth) % self.slots();
    }
}

struct Pass<'a, I: Isa> {
    planes: &'a [Cell<I::Vector>],
    /// The live cells. No neighbour sees the other planes, so they need no seams or walls.
    ring: Ring<'a, I::Vector>,
    height: isize,
    group: isize,
    depth: isize,
    seams: &'a Seams<I>,
    walls: &'a [Wall<I>],
}

impl<I: Isa> Job<I> for Pass<'_, I> {
    /// After `age` generations, row `y` is where row `y - age` was at the start, and the rows that
    /// are still right run from `age - depth` to `height + depth - age`.
    #[inline(always)]
    fn run(self, _: I, stepper: &impl Stepper<I>) {
        let Self {
            planes,
            ring,
            height,
            group,
            depth,
            seams,
            walls,
        } = self;
        let (vectors, plane_size) = (
            if stepper.planes() == 1 {
                ring.vectors
            } else {
                planes
            },
            ring.vectors.len(),
        );
        for front in (-depth..height + depth - 2).step_by(group as usize) {
            for age in 1..depth + 1 {
                let start = front - 2 * (age - 1);
                let slots = start.max(-depth)..(start + group).min(height + depth - 2 * age);
                // Rows that follow one another in memory are stepped as one long row, pads and all.
                let mut top = ring.offset(slots.start);
                let mut left = slots.len() * ring.pitch;
                while left > 0 {
                    let (middle, bottom) =
                        (ring.after(top, ring.pitch), ring.after(top, 2 * ring.pitch));
                    let length = left.min(ring.vectors.len() - top.max(middle).max(bottom));
                    stepper.step(Strip {
                        vectors,
                        rows: &[top, middle, bottom],
                        length,
                        plane_size,
                    });
                    seams.mend(&ring.vectors[top..][..length]);
                    (top, left) = (ring.after(top, length), left - length);
                }
                for wall in walls {
                    if slots.contains(&(wall.row - age)) {
                        for vector in ring.row(wall.row - age) {
                            vector.set(vector.get().and_not(wall.lanes));
                        }
                    }
                }
            }
        }
    }
}
