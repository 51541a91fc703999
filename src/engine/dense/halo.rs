//! The rows above and below each band.
//!
//! A slab ends a pass by posting the rows that anyone needs to its outbox, and starts the next by
//! filling its halos from the outboxes. No thread reads rows that another is stepping.
//!
//! A halo is stepped like any other row. Beyond a mirror or a Klein bottle's twist that gives the
//! right cells if the rule is symmetric; under any other, a pass is one generation.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::plan::Plan;
use super::seams::Seams;
use super::slab::{Slab, Wall};
use crate::base::error::Result;
use crate::kernel::{Isa, MAX_LANES, Vector};
use crate::store::{Words, bits};
use crate::world::PlainBoard;

/// The posted rows of each plane.
pub(super) type Outbox = Vec<Words>;

/// A posted row, and the halo row that takes some of its lanes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    row: isize,
    slab: usize,
    /// The row's index in that slab's outbox.
    parcel: usize,
    reversed: bool,
}

struct Delivery<V> {
    route: Route,
    permutation: V,
    lanes: V,
}

pub(super) struct Halo<I: Isa> {
    isa: I,
    plan: Plan,
    deliveries: Vec<Delivery<I::Vector>>,
    walls: Vec<Wall<I>>,
    /// The rows that go into this slab's outbox.
    parcels: Vec<usize>,
}

impl<I: Isa> Halo<I> {
    pub(super) fn for_slabs(isa: I, plan: &Plan, board: PlainBoard) -> Vec<Self> {
        let empty = |_| Self {
            isa,
            plan: *plan,
            deliveries: Vec::new(),
            walls: Vec::new(),
            parcels: Vec::new(),
        };
        let mut halos: Vec<Self> = (0..plan.slabs).map(empty).collect();
        let (height, depth) = (plan.height as isize, plan.depth as isize);
        for slab in 0..plan.slabs {
            let mut grouped = BTreeMap::<Route, [[u64; MAX_LANES]; 2]>::new();
            for band in 0..plan.down {
                let lanes = band * plan.across..(band + 1) * plan.across;
                for row in (-depth..0).chain(height..height + depth) {
                    let y = plan.top(slab * plan.down + band) as i64 + row as i64;
                    if let Some(source) = board.row(y) {
                        let owner = plan.band_of(source.y);
                        let parcel = halos[owner / plan.down].parcel(source.y - plan.top(owner));
                        let route = Route {
                            row,
                            slab: owner / plan.down,
                            parcel,
                            reversed: source.reversed,
                        };
                        let [sources, mask] = grouped.entry(route).or_default();
                        for (lane, source) in lanes.clone().zip(owner % plan.down * plan.across..) {
                            (sources[lane], mask[lane]) = (source as u64, !0);
                        }
                    } else if y == -1 || y == plan.size.height as i64 {
                        let mut mask = [0; MAX_LANES];
                        mask[lanes.clone()].fill(!0);
                        halos[slab].walls.push(Wall {
                            row,
                            lanes: isa.load(&mask),
                        });
                    }
                }
            }
            halos[slab]
                .deliveries
                .extend(
                    grouped
                        .into_iter()
                        .map(|(route, [sources, mask])| Delivery {
                            route,
                            permutation: isa.permutation(&sources),
                            lanes: isa.load(&mask),
                        }),
                );
        }
        halos
    }

    /// Has `row` posted, and returns its index in the outbox.
    fn parcel(&mut self, row: usize) -> usize {
        self.parcels
            .iter()
            .position(|&posted| posted == row)
            .unwrap_or_else(|| {
                self.parcels.push(row);
                self.parcels.len() - 1
            })
    }

    pub(super) fn new_outbox(&self) -> Result<Outbox> {
        (0..self.plan.planes)
            .map(|_| Words::zeroed(self.parcels.len() * self.plan.pitch() * I::LANES))
            .collect()
    }

    /// Whether it is filled from that slab's outbox.
    pub(super) fn reads(&self, slab: usize) -> bool {
        self.deliveries
            .iter()
            .any(|delivery| delivery.route.slab == slab)
    }

    pub(super) fn walls(&self) -> &[Wall<I>] {
        &self.walls
    }

    #[inline(always)]
    pub(super) fn post(&self, slab: &mut Slab, outbox: &mut Outbox) {
        for (plane, words) in outbox.iter_mut().enumerate() {
            let ring = slab.ring(self.isa, plane);
            for (parcel, &row) in self
                .isa
                .vectors_mut(words)
                .chunks_exact_mut(self.plan.pitch())
                .zip(&self.parcels)
            {
                for (copy, vector) in parcel.iter_mut().zip(ring.row(row as isize)) {
                    *copy = vector.get();
                }
            }
        }
    }

    /// Fills the `depth` rows above and below each band.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        slab: &mut Slab,
        plane: usize,
        depth: usize,
        outboxes: &[Outbox],
        seams: &Seams<I>,
    ) {
        let ring = slab.ring(self.isa, plane);
        let (pitch, needed) = (
            self.plan.pitch(),
            -(depth as isize)..(self.plan.height + depth) as isize,
        );
        for delivery in &self.deliveries {
            let Delivery {
                route,
                permutation,
                lanes,
            } = *delivery;
            if !needed.contains(&route.row) {
                continue;
            }
            let parcel =
                &self.isa.vectors(&outboxes[route.slab][plane])[route.parcel * pitch..][..pitch];
            let row = ring.row(route.row);
            if route.reversed {
                self.fill_reversed(row, parcel, delivery);
                seams.mend(row);
            } else {
                for (vector, posted) in row.iter().zip(parcel) {
                    vector.set(lanes.select(posted.permute(permutation), vector.get()));
                }
            }
        }
        for wall in &self.walls {
            for vector in ring.row(wall.row) {
                vector.set(vector.get().and_not(wall.lanes));
            }
        }
    }

    /// Swapping left and right takes each vector's columns from one other vector, in reverse order.
    #[inline(always)]
    fn fill_reversed(
        &self,
        row: &[Cell<I::Vector>],
        parcel: &[I::Vector],
        delivery: &Delivery<I::Vector>,
    ) {
        let Plan {
            span, across, size, ..
        } = self.plan;
        let mut from = self.plan.place(size.width - 1).vector;
        for vector in &row[1..=span] {
            let (posted, columns) = (
                parcel[from].permute(delivery.permutation).lanes(),
                self.plan.columns_in(from),
            );
            let mut turned = [0; MAX_LANES];
            for (turned, band) in turned[..I::LANES]
                .chunks_exact_mut(across)
                .zip(posted.chunks_exact(across))
            {
                for (piece, word) in turned.iter_mut().enumerate() {
                    *word =
                        bits::window(band, columns as i64 - 64 * (piece as i64 + 1)).reverse_bits();
                }
            }
            vector.set(delivery.lanes.select(self.isa.load(&turned), vector.get()));
            from = if from == 1 { span } else { from - 1 };
        }
    }
}
