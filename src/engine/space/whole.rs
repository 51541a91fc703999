//! A 3-torus or a flat box.
//!
//! Each lane holds a *band* of consecutive layers, and the bands that share vectors are a *slab*, one thread's
//! work. A layer is cut into *pillars* one word wide, each with a copied row above and below, and is stepped as
//! one strip. It overwrites the layer before it, so the layers go round in a ring and one copy is enough.

use std::cell::Cell;

use super::WORD_CELLS;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Rect, Size};
use crate::engine::{Engine, EngineKind, Summary, Traced};
use crate::kernel::{Isa, Job, Kernel, Stepper, Strip, Vector};
use crate::pattern::Pattern;
use crate::platform::threads::{Workers, thread_count};
use crate::store::{Bitmap, Words, bits};

/// Below this many cells each, more threads lose more in meeting than they gain.
const CELLS_A_THREAD: u64 = 1 << 20;

/// Cell updates in a stride: some milliseconds' worth.
const STRIDE_UPDATES: u64 = 1 << 28;

/// How the box is cut up.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) size: Size,
    pub(super) depth: usize,
    pub(super) lanes: usize,
    pub(super) slabs: usize,
}

impl Cut {
    pub(super) fn choose(size: Size, depth: usize, lanes: usize, threads: Option<usize>) -> Self {
        let useful = (size.cells().saturating_mul(depth as u64) / CELLS_A_THREAD)
            .min((depth / lanes / 8) as u64) as usize;
        Self {
            size,
            depth,
            lanes,
            slabs: if useful > 1 {
                useful.min(thread_count(threads))
            } else {
                1
            },
        }
    }

    fn pillars(self) -> usize {
        self.size.width.div_ceil(WORD_CELLS)
    }

    /// The vectors in a layer.
    fn area(self) -> usize {
        self.pillars() * (self.size.height + 2)
    }

    /// The layers in a band. Where they do not come out even, its last one repeats the next band's first.
    fn layers(self) -> usize {
        self.depth.div_ceil(self.lanes * self.slabs)
    }

    fn first_layer(self, band: usize) -> usize {
        band * self.depth / (self.lanes * self.slabs)
    }

    /// The band that answers for a layer.
    fn band_of(self, z: usize) -> usize {
        ((z + 1) * self.lanes * self.slabs - 1) / self.depth
    }

    pub(super) fn bytes(self) -> u64 {
        (self.area() as u64)
            .saturating_mul(8 * (self.lanes * self.slabs * (self.layers() + 4)) as u64)
    }
}

pub(super) struct Whole<I> {
    isa: I,
    cut: Cut,
    wraps: bool,
    kernel: Kernel,
    /// Each has a slot for every layer of its bands, and for the one before and after.
    slabs: Vec<Words>,
    /// The slot of the layer before the bands.
    first_slot: usize,
    /// Each slab's two outer layers, on their way from the other slabs.
    halos: Vec<Words>,
    workers: Workers,
    updates: u64,
}

impl<I: Isa> Whole<I> {
    pub(super) fn new(
        isa: I,
        cut: Cut,
        wraps: bool,
        pattern: &Pattern,
        kernel: Kernel,
    ) -> Result<Self> {
        let each = |layers: usize| {
            (0..cut.slabs)
                .map(|_| Words::zeroed(layers * cut.area() * I::LANES))
                .collect::<Result<Vec<_>>>()
        };
        let (mut slabs, halos) = (each(cut.layers() + 2)?, each(2)?);
        for (z, layer) in pattern
            .layers()
            .into_iter()
            .filter_map(|(z, layer)| Some((usize::try_from(z).ok()?, layer)))
        {
            let cells = layer.window(&BigPoint::default(), cut.size)?;
            let holders = (0..cut.lanes * cut.slabs)
                .filter_map(|band| Some((band, z.checked_sub(cut.first_layer(band))?)));
            for (band, index) in holders.filter(|&(_, index)| index < cut.layers()) {
                let words = slabs[band / I::LANES]
                    [(1 + index) * cut.area() * I::LANES + band % I::LANES..]
                    .iter_mut();
                let places = (0..cut.pillars())
                    .flat_map(|pillar| (0..cut.size.height + 2).map(move |row| (pillar, row)));
                for (word, (pillar, row)) in words
                    .step_by(I::LANES)
                    .zip(places)
                    .filter(|(_, (_, row))| (1..=cut.size.height).contains(row))
                {
                    *word = bits::window(cells.row(row - 1), (pillar * WORD_CELLS) as i64) << 1;
                }
            }
        }
        for slab in &mut slabs {
            isa.enable(
                #[inline(always)]
                || {
                    for layer in Cell::from_mut(isa.vectors_mut(slab))
                        .as_slice_of_cells()
                        .chunks_exact(cut.area())
                    {
                        mend(isa, cut, wraps, layer);
                    }
                },
            );
        }
        Ok(Self {
            isa,
            cut,
            wraps,
            kernel,
            slabs,
            first_slot: 0,
            halos,
            workers: Workers::new(cut.slabs),
            updates: 0,
        })
    }

    /// The words of a layer of the box.
    fn words(&self, z: usize) -> impl Iterator<Item = u64> {
        let (cut, band) = (self.cut, self.cut.band_of(z));
        let slot = (self.first_slot + 1 + z - cut.first_layer(band)) % (cut.layers() + 2);
        let vectors = self.slabs[band / I::LANES][slot * cut.area() * I::LANES..]
            [..cut.area() * I::LANES]
            .chunks_exact(I::LANES);
        vectors.map(move |lanes| lanes[band % I::LANES])
    }

    /// Calls `visit` with the cells of each word of a layer, and the place of the first.
    fn for_each_word(&self, z: usize, mut visit: impl FnMut(Point, u64)) {
        let (mut words, Size { width, height, .. }) = (self.words(z), self.cut.size);
        for x in (0..width).step_by(WORD_CELLS) {
            let own = bits::low_mask(WORD_CELLS.min(width - x));
            for (y, word) in (-1..=height as i64)
                .zip(&mut words)
                .filter(|(y, _)| (0..height as i64).contains(y))
            {
                visit(Point::new(x as i64, y), word >> 1 & own);
            }
        }
    }

    fn step(&mut self) {
        let (cut, mut halos) = (self.cut, std::mem::take(&mut self.halos));
        self.workers
            .map(halos.iter_mut().enumerate(), |(slab, halo)| {
                for (lane, side) in (0..I::LANES).flat_map(|lane| [(lane, 0), (lane, 1)]) {
                    let z = (cut.first_layer(slab * I::LANES + lane) + side * (cut.layers() + 1))
                        as i64
                        - 1;
                    if self.wraps || (0..cut.depth as i64).contains(&z) {
                        let targets = halo[side * cut.area() * I::LANES + lane..]
                            .iter_mut()
                            .step_by(I::LANES);
                        self.words(z.rem_euclid(cut.depth as i64) as usize)
                            .zip(targets)
                            .for_each(|(word, target)| *target = word);
                    }
                }
            });
        let Self {
            isa,
            wraps,
            first_slot,
            ref kernel,
            ..
        } = *self;
        self.workers
            .map(self.slabs.iter_mut().zip(&halos), |(slab, halo)| {
                isa.enable(
                    #[inline(always)]
                    || {
                        kernel.run(
                            isa,
                            Generation {
                                cut,
                                wraps,
                                first_slot,
                                slab,
                                halo,
                            },
                        )
                    },
                );
            });
        (self.halos, self.first_slot) =
            (halos, (first_slot + cut.layers() + 1) % (cut.layers() + 2));
    }
}

struct Generation<'a> {
    cut: Cut,
    wraps: bool,
    first_slot: usize,
    slab: &'a mut [u64],
    halo: &'a [u64],
}

impl<I: Isa> Job<I> for Generation<'_> {
    #[inline(always)]
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self {
            cut,
            wraps,
            first_slot,
            slab,
            halo,
        } = self;
        let (length, start) = (cut.area(), |layer: usize| {
            (first_slot + layer) % (cut.layers() + 2) * cut.area()
        });
        let (vectors, (before, after)) =
            (isa.vectors_mut(slab), isa.vectors(halo).split_at(length));
        vectors[start(0)..][..length].copy_from_slice(before);
        vectors[start(cut.layers() + 1)..][..length].copy_from_slice(after);
        let vectors = Cell::from_mut(vectors).as_slice_of_cells();
        for layer in 0..cut.layers() {
            stepper.step(Strip {
                vectors,
                rows: &[start(layer), start(layer + 1), start(layer + 2)],
                length,
                plane_size: 0,
            });
            mend(isa, cut, wraps, &vectors[start(layer)..][..length]);
        }
    }
}

/// Gives a layer whose own cells are right the copies of those around them.
#[inline(always)]
fn mend<I: Isa>(isa: I, cut: Cut, wraps: bool, layer: &[Cell<I::Vector>]) {
    let (rows, last) = (cut.size.height + 2, cut.pillars() - 1);
    let width = |pillar: usize| WORD_CELLS.min(cut.size.width - pillar * WORD_CELLS) as u32;
    for (pillar, own) in layer.chunks_exact(rows).enumerate() {
        let (left, right) = (
            pillar.checked_sub(1).unwrap_or(last),
            if pillar == last { 0 } else { pillar + 1 },
        );
        let (left_width, own_width) = (width(left), width(pillar));
        let left_bit = isa.splat(u64::from(wraps || pillar > 0));
        let right_bit = isa.splat(u64::from(wraps || pillar < last) << (own_width + 1));
        let own_bits = isa.splat(bits::low_mask(own_width as usize) << 1);
        for ((own, left), right) in own
            .iter()
            .zip(&layer[left * rows..])
            .zip(&layer[right * rows..])
        {
            let sides = (left.get().shift_down(left_width) & left_bit)
                | (right.get().shift_up(own_width) & right_bit);
            own.set((own.get() & own_bits) | sides);
        }
        let wrapped = isa.splat(0u64.wrapping_sub(wraps.into()));
        own[0].set(own[rows - 2].get() & wrapped);
        own[rows - 1].set(own[1].get() & wrapped);
    }
}

impl<I: Isa> Engine for Whole<I> {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        let cost = 8 * self.cut.bytes();
        self.kernel.prepare(
            most.at_most(u64::MAX)
                .saturating_mul(cost)
                .saturating_add(self.updates),
        );
        let generations = most.at_most((STRIDE_UPDATES / cost).max(1));
        self.workers
            .clone()
            .enter(|| (0..generations).for_each(|_| self.step()));
        self.updates = self.updates.saturating_add(generations * cost);
        Ok(generations.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        let layers = (0..self.cut.depth).map(|z| {
            let mut cells = Bitmap::empty(self.cut.size)?;
            self.for_each_word(z, |at, word| {
                bits::set_window(cells.row_mut(at.y as usize), at.x, word)
            });
            Ok((z as i64, cells.into()))
        });
        Ok(Pattern::from_layers(layers.collect::<Result<Vec<_>>>()?))
    }

    fn summary(&self) -> Summary {
        let (mut population, mut all) = (0, None::<Rect>);
        for z in 0..self.cut.depth {
            self.for_each_word(z, |at, word| {
                population += u64::from(word.count_ones());
                if let Some(rect) =
                    bits::rect(at, &[word]).map(|rect| rect.in_layers([z as i64; 2]))
                {
                    all = Some(all.map_or(rect, |all| all.union(rect)));
                }
            });
        }
        Summary {
            population: population.into(),
            bounds: all.map(Bounds::from),
        }
    }
}

impl<I: Isa> Traced for Whole<I> {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        (0..self.cut.depth).for_each(|z| visit(&Vec::from_iter(self.words(z))));
    }

    fn trace_cost(&self) -> f64 {
        2.0 * self.cut.slabs as f64
    }
}
