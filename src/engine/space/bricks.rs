//! Unbounded space, as bricks that exist only where cells live.
//!
//! A brick is visited only after it, or the near side of a neighbour, has changed. Each lane visits another.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{OWN_BITS, WORD_CELLS};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::geometry::{BigPoint, Bounds, COMPACT_BITS, Point, Rect};
use crate::engine::{Engine, EngineKind, Resources, Summary};
use crate::kernel::{Isa, Job, Kernel, Stepper, Strip, with_isa};
use crate::pattern::{Pattern, PatternBuilder};
use crate::platform::threads::{Workers, thread_count};
use crate::store::{Words, bits};

const NAME: &str = "unbounded space";

/// A brick's rows, and its layers.
const SIDE: usize = 12;

/// The same with one more at each end: a brick's *window*.
const WIDE: usize = SIDE + 2;

/// The words of each layer.
type Brick = [[u64; SIDE]; SIDE];

const EMPTY: Brick = [[0; SIDE]; SIDE];

/// About the memory for a key in a hash table, while that grows.
const KEY_BYTES: u64 = 100;
const BRICK_BYTES: u64 = size_of::<Brick>() as u64 + KEY_BYTES;

/// Visits in a stride, and the least that are worth a thread.
const STRIDE_VISITS: usize = 5000;
const VISITS_A_THREAD: usize = 64;

pub(super) struct Bricks {
    origin: BigPoint,
    /// By their column, row and layer among bricks. None is empty.
    bricks: FxHashMap<Point, Box<Brick>>,
    awake: Vec<Point>,
    kernel: Kernel,
    budget: Budget,
    threads: Option<usize>,
    workers: Option<Workers>,
    visits: u64,
}

fn corner_of(key: Point, z: usize) -> Point {
    Point {
        x: key.x * WORD_CELLS as i64 - 1,
        y: key.y * SIDE as i64,
        z: key.z * SIDE as i64 + z as i64,
    }
}

/// One of the 27 bricks around and at `key`, in reading order.
fn beside(key: Point, direction: usize) -> Point {
    let step = |stride: usize| (direction / stride % 3) as i64 - 1;
    Point {
        x: key.x + step(1),
        y: key.y + step(3),
        z: key.z + step(9),
    }
}

/// A bit for each direction in which a brick sees that these two differ.
fn watchers(before: &Brick, after: &Brick) -> u32 {
    let sides = |index: usize, stride: u32| {
        u32::from(index == 0) | 1 << stride | u32::from(index == SIDE - 1) << (2 * stride)
    };
    let mut watchers = 0;
    for (z, y) in (0..SIDE).flat_map(|z| (0..SIDE).map(move |y| (z, y))) {
        let change = before[z][y] ^ after[z][y];
        let across = (change >> 1 & 1) as u32
            | u32::from(change != 0) << 1
            | ((change >> WORD_CELLS) as u32) << 2;
        watchers |= across * sides(y, 3) * sides(z, 9);
    }
    watchers
}

impl Bricks {
    pub(super) fn new(pattern: &Pattern, kernel: Kernel, resources: &Resources) -> Result<Self> {
        let budget = resources.budget.for_growth();
        let origin = pattern.corner_for(NAME, budget)?;
        // The pattern is held until its bricks are made.
        let room = budget.less(pattern.bytes());
        let mut bricks = FxHashMap::<Point, Box<Brick>>::default();
        pattern.try_for_each_word(&origin, |at, mut word| {
            if at.z.unsigned_abs() >> COMPACT_BITS != 0 {
                return Err(Error::limit(format!(
                    "{NAME} takes layers up to 2^{COMPACT_BITS} from 0"
                )));
            }
            while word != 0 {
                let (first, side) = (word.trailing_zeros() as usize, SIDE as i64);
                let x = (at.x + first as i64) as usize;
                let key = Point {
                    x: (x / WORD_CELLS) as i64,
                    y: at.y / side,
                    z: at.z.div_euclid(side),
                };
                let brick = bricks.entry(key).or_insert_with(|| Box::new(EMPTY));
                brick[at.z.rem_euclid(side) as usize][at.y as usize % SIDE] |=
                    word >> first << (1 + x % WORD_CELLS) & OWN_BITS;
                word &= !bits::low_mask(first + WORD_CELLS - x % WORD_CELLS);
            }
            room.check(bricks.len() as u64 * BRICK_BYTES, NAME)
        })?;
        let mut awake = FxHashSet::default();
        for (&key, brick) in &bricks {
            awake.extend(
                bits::ones(watchers(&EMPTY, brick).into()).map(|direction| beside(key, direction)),
            );
            room.check(
                bricks.len() as u64 * BRICK_BYTES + awake.len() as u64 * KEY_BYTES,
                NAME,
            )?;
        }
        let awake = awake.into_iter().collect();
        Ok(Self {
            origin,
            bricks,
            awake,
            kernel,
            budget,
            threads: resources.threads,
            workers: None,
            visits: 0,
        })
    }

    fn step(&mut self) -> Result<()> {
        self.budget.check(
            (self.bricks.len() + self.awake.len()) as u64 * BRICK_BYTES,
            NAME,
        )?;
        let workers = match self.awake.len() / VISITS_A_THREAD {
            ..2 => Workers::new(1),
            _ => self
                .workers
                .get_or_insert_with(|| Workers::new(thread_count(self.threads)))
                .clone(),
        };
        let (bricks, kernel) = (&self.bricks, &self.kernel);
        let shares = self.awake.chunks(
            self.awake
                .len()
                .div_ceil(workers.threads())
                .max(VISITS_A_THREAD),
        );
        let changes = workers.map(shares, |keys| {
            let (mut changes, mut windows) = (
                Vec::new(),
                Words::zeroed(WIDE * WIDE * kernel.backend().lanes())?,
            );
            with_isa!(kernel.backend(), |isa| kernel.run(
                isa,
                Visits {
                    bricks,
                    keys,
                    windows: &mut windows,
                    changes: &mut changes
                }
            ));
            Ok(changes)
        });
        let mut awake = FxHashSet::default();
        for Change {
            key,
            brick,
            watchers,
        } in changes
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
        {
            awake.extend(bits::ones(watchers.into()).map(|direction| beside(key, direction)));
            if *brick == EMPTY {
                self.bricks.remove(&key)
            } else {
                self.bricks.insert(key, brick)
            };
        }
        self.visits += self.awake.len() as u64;
        self.awake = awake.into_iter().collect();
        Ok(())
    }

    /// Each layer of each brick, with the place of its words' lowest bit.
    fn layers(&self) -> impl Iterator<Item = (Point, &[u64; SIDE])> {
        self.bricks.iter().flat_map(|(&key, brick)| {
            brick
                .iter()
                .enumerate()
                .map(move |(z, rows)| (corner_of(key, z), rows))
        })
    }
}

struct Change {
    key: Point,
    brick: Box<Brick>,
    watchers: u32,
}

struct Visits<'a> {
    bricks: &'a FxHashMap<Point, Box<Brick>>,
    keys: &'a [Point],
    /// A window in each lane.
    windows: &'a mut [u64],
    changes: &'a mut Vec<Change>,
}

impl<I: Isa> Job<I> for Visits<'_> {
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        let Self {
            bricks,
            keys,
            windows,
            changes,
        } = self;
        let brick_at = |key: Point| bricks.get(&key).map_or(&EMPTY, |brick| brick);
        // Which of three bricks holds a window's row or layer, and where.
        let source = |index: usize| (index.div_ceil(SIDE), (index + SIDE - 1) % SIDE);
        for batch in keys.chunks(I::LANES) {
            for (lane, &key) in batch.iter().enumerate() {
                let around: [&Brick; 27] =
                    std::array::from_fn(|direction| brick_at(beside(key, direction)));
                for (layer, (deep, z)) in windows
                    .chunks_exact_mut(WIDE * I::LANES)
                    .zip((0..WIDE).map(source))
                {
                    for (lanes, (down, y)) in
                        layer.chunks_exact_mut(I::LANES).zip((0..WIDE).map(source))
                    {
                        let word = |across: usize| around[9 * deep + 3 * down + across][z][y];
                        lanes[lane] = word(0) >> WORD_CELLS | word(1) | word(2) << WORD_CELLS;
                    }
                }
            }
            let vectors = Cell::from_mut(isa.vectors_mut(windows)).as_slice_of_cells();
            stepper.step(Strip {
                vectors,
                rows: &[0, WIDE, 2 * WIDE],
                length: SIDE * WIDE,
                plane_size: 0,
            });
            for (lane, &key) in batch.iter().enumerate() {
                let word =
                    |z: usize, y: usize| windows[(z * WIDE + y + 1) * I::LANES + lane] & OWN_BITS;
                let brick: Brick = std::array::from_fn(|z| std::array::from_fn(|y| word(z, y)));
                let watchers = watchers(brick_at(key), &brick);
                changes.extend((watchers != 0).then(|| Change {
                    key,
                    brick: Box::new(brick),
                    watchers,
                }));
            }
        }
    }
}

impl Engine for Bricks {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        let generations = most.at_most((STRIDE_VISITS / self.awake.len().max(8)).max(1) as u64);
        self.kernel
            .prepare((self.visits + generations * self.awake.len() as u64) * 8 * BRICK_BYTES);
        let enough = self.visits + STRIDE_VISITS as u64;
        for done in 0..generations {
            if self.awake.is_empty() {
                return Ok(most.clone());
            }
            match self.step() {
                Err(error) if done == 0 => return Err(error),
                Err(_) => return Ok(done.into()),
                Ok(()) if self.visits >= enough => return Ok((done + 1).into()),
                Ok(()) => {}
            }
        }
        Ok(generations.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        let mut cells = PatternBuilder::new(self.budget);
        for (corner, rows) in self.layers() {
            for (y, &word) in (corner.y..).zip(rows).filter(|(_, word)| **word != 0) {
                cells.live_cells(Point { y, ..corner }, word)?;
            }
        }
        Ok(Pattern::from(cells)
            .raised(0)
            .unwrap_or_default()
            .shifted(&self.origin))
    }

    fn summary(&self) -> Summary {
        let extents = self
            .layers()
            .filter_map(|(corner, rows)| Some(bits::rect(corner, rows)?.in_layers([corner.z; 2])));
        Summary {
            population: self
                .layers()
                .flat_map(|layer| layer.1)
                .map(|word| u64::from(word.count_ones()))
                .sum::<u64>()
                .into(),
            bounds: extents
                .reduce(Rect::union)
                .map(|rect| Bounds::from(rect).shifted(&self.origin)),
        }
    }
}
