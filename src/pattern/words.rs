//! A pattern's cells as words, and so as any other store.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use super::{Pattern, PatternBuilder, Store, TREE_CENTRE};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect, Size};
use crate::base::states::{self, MAX_PLANES};
use crate::store::quadtree::{LEAF_SIDE, Leaves};
use crate::store::{Bitmap, Canvas, Quadtree, Tiles, bits};

impl Pattern {
    /// Calls `visit`, in reading order and layer by layer, with words of cells that are not in state 0 and the place of each one's
    /// lowest bit, counted from `corner`. It leaves out only the cells whose place no machine word holds.
    pub(crate) fn try_for_each_word(
        &self,
        corner: &BigPoint,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        self.try_for_each_in(corner, Rect::EVERYWHERE, |at, words| visit(at, words[0]))
    }

    /// As [`Pattern::try_for_each_word`], with a word for each plane. It may leave out cells that are not in `area`.
    pub(crate) fn try_for_each_in(
        &self,
        corner: &BigPoint,
        area: Rect,
        mut visit: impl FnMut(Point, &[u64]) -> Result<()>,
    ) -> Result<()> {
        if let Store::Layers(layers) = &self.store {
            let corner = corner.minus(&self.origin);
            return layers.iter().try_for_each(|(&z, layer)| {
                layer.try_for_each_flat(&corner, area, &mut |at, words| visit(at.with_z(z), words))
            });
        }
        self.try_for_each_flat(corner, area, &mut visit)
    }

    /// The visitor is not generic, because a copy of the three stores' walks for each caller takes minutes to compile.
    fn try_for_each_flat(
        &self,
        corner: &BigPoint,
        area: Rect,
        visit: &mut dyn FnMut(Point, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let mut visit = |[x, y]: [i128; 2], words: &[u64]| match (x.try_into(), y.try_into()) {
            (Ok(x), Ok(y)) => visit(Point::new(x, y), words),
            (Err(_), Ok(y)) if (1..64).contains(&(i128::from(i64::MIN) - x)) => {
                let words =
                    Vec::from_iter(words.iter().map(|word| word >> (i128::from(i64::MIN) - x)));
                if words[0] == 0 {
                    Ok(())
                } else {
                    visit(Point::new(i64::MIN, y), &words)
                }
            }
            _ => Ok(()),
        };
        let corner = corner.minus(&self.origin);
        // A flat store has no cell that far out, so the clamping loses none.
        let clamped = |far: &BigInt| match i128::try_from(far) {
            Ok(near) => near.clamp(-1 << 100, 1 << 100),
            Err(_) if far.sign() == Sign::Minus => -1 << 100,
            Err(_) => 1 << 100,
        };
        let (left, top) = (clamped(&corner.x), clamped(&corner.y));
        let within = |start: i128, place: i64| {
            (start + i128::from(place)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        let flat_area = Rect::new(
            [area.low.x, area.high.x].map(|x| within(left, x)),
            [area.low.y, area.high.y].map(|y| within(top, y)),
        );
        let visit_flat = |at: Point, words: &[u64]| {
            visit([i128::from(at.x) - left, i128::from(at.y) - top], words)
        };
        match &self.store {
            Store::Bitmap(planes) => in_step(
                &Vec::from_iter(planes.iter().map(|plane| &**plane)),
                flat_area,
                visit_flat,
            ),
            Store::Tiles(planes) => in_step(&Vec::from_iter(planes.iter()), flat_area, visit_flat),
            Store::Tree(tree) => tree.try_for_each_word(&corner, area, visit),
            Store::Layers(_) => unreachable!("a layer has no layers"),
        }
    }

    /// The cells that are not in state 0, in reading order, each with its state.
    pub(crate) fn cells(&self, corner: &BigPoint) -> Result<Vec<(Point, u8)>> {
        let mut cells = Vec::new();
        self.try_for_each_in(corner, Rect::EVERYWHERE, |at, words| {
            cells.extend(bits::ones(words[0]).map(|bit| {
                (
                    Point {
                        x: at.x + bit as i64,
                        ..at
                    },
                    states::decode(words, bit),
                )
            }));
            Ok(())
        })?;
        Ok(cells)
    }

    /// A copy in which some cells, counted from `corner`, have other states. No cell is given twice.
    pub(crate) fn edited(
        &self,
        corner: &BigPoint,
        changes: &[(Point, u8)],
        budget: Budget,
    ) -> Result<Self> {
        let (mut builder, mut changed) =
            (PatternBuilder::new(budget), BTreeMap::<i64, Tiles>::new());
        for &(at, state) in changes {
            changed.entry(at.z).or_default().set_word(at, 1);
            builder.run(at, 1, state)?;
        }
        self.try_for_each_in(corner, Rect::EVERYWHERE, |at, words| {
            let pair = changed.get(&at.z).map_or([0; 2], |tiles| {
                [at.x, at.x.wrapping_add(64)].map(|x| tiles.word(Point { x, ..at }))
            });
            builder.cells(at, words, !bits::window(&pair, at.x & 63))
        })?;
        Ok(Self::from(builder).shifted(corner))
    }

    /// If it is above 1.
    pub(crate) fn highest_state(&self) -> Option<u8> {
        let mut highest = 0;
        let mut see = |words: &[u64]| {
            highest = bits::ones(words[0])
                .map(|bit| states::decode(words, bit))
                .fold(highest, u8::max)
        };
        match &self.store {
            _ if self.planes() == 1 => {}
            Store::Tree(tree) => {
                let rows = tree.leaves().flat_map(|leaf| {
                    (0..LEAF_SIDE).map(move |y| leaf.iter().map(move |plane| plane[y].into()))
                });
                rows.for_each(|words| see(&Vec::from_iter(words)));
            }
            _ => self
                .try_for_each_in(&self.origin, Rect::EVERYWHERE, |_, words| {
                    see(words);
                    Ok(())
                })
                .ok()?,
        }
        (highest > 1).then_some(highest)
    }

    /// The cells that are not in state 0, in the rectangle of this size whose top left is `corner`, in any layer.
    pub(crate) fn window(&self, corner: &BigPoint, size: Size) -> Result<Arc<Bitmap>> {
        Ok(self.windows(corner, size, 1)?.swap_remove(0))
    }

    /// As [`Pattern::window`], for this many planes.
    pub(crate) fn windows(
        &self,
        corner: &BigPoint,
        size: Size,
        planes: usize,
    ) -> Result<Vec<Arc<Bitmap>>> {
        if let Store::Bitmap(own) = &self.store
            && own[0].size() == size
            && self.origin == *corner
        {
            let plane = |plane: usize| own.get(plane).or((plane == 1).then(|| &own[0])).cloned();
            return (0..planes)
                .map(|n| plane(n).map_or_else(|| Bitmap::empty(size).map(Arc::new), Ok))
                .collect();
        }
        let mut windows = (0..planes)
            .map(|_| Bitmap::empty(size))
            .collect::<Result<Vec<_>>>()?;
        self.try_for_each_in(corner, size.rect(), |at, words| {
            windows
                .iter_mut()
                .enumerate()
                .for_each(|(plane, window)| window.set_word(at, states::widened(words, plane)));
            Ok(())
        })?;
        Ok(windows.into_iter().map(Arc::new).collect())
    }

    /// The cells as a tree whose (0, 0) is at [`TREE_CENTRE`].
    pub(crate) fn to_tree(&self, budget: Budget) -> Result<Arc<Quadtree>> {
        let centre = BigPoint::from(TREE_CENTRE);
        let corner = match &self.store {
            Store::Tree(tree) if self.origin == centre => return Ok(tree.clone()),
            Store::Tree(_) => self.corner_for("moving a tree", budget)?,
            _ => self.origin.clone(),
        };
        let mut leaves = Leaves::new(&corner.minus(&centre), self.planes(), budget);
        self.try_for_each_in(&corner, Rect::EVERYWHERE, |at, words| leaves.add(at, words))?;
        Ok(Arc::new(leaves.into_tree()?))
    }

    /// The cells whose places machine words hold, as two states.
    pub(crate) fn to_tiles(&self, budget: Budget) -> Result<Tiles> {
        let mut tiles = Tiles::default();
        self.try_for_each_word(&BigPoint::default(), |at, word| {
            tiles.reserve(1, budget).map(|()| tiles.set_word(at, word))
        })?;
        Ok(tiles)
    }

    /// Stores the cells, as two states, on a board of this size that no clone shares, without a copy if they already are.
    pub(crate) fn make_bitmap(&mut self, size: Size) -> Result<&mut Bitmap> {
        let mut cells = self.window(&BigPoint::default(), size)?;
        let own_copies = 1 + usize::from(
            matches!(&self.store, Store::Bitmap(own) if Arc::ptr_eq(&own[0], &cells)),
        );
        if Arc::strong_count(&cells) > own_copies {
            cells = Arc::new(cells.try_clone()?);
        }
        *self = Self {
            origin: BigPoint::default(),
            store: Store::Bitmap(vec![cells]),
        };
        let cells = if let Store::Bitmap(cells) = &mut self.store {
            Arc::get_mut(&mut cells[0])
        } else {
            None
        };
        Ok(cells.expect("the bitmap was just made the pattern's own"))
    }
}

/// Visits the words of the first plane, each with those of the others at its place.
fn in_step(
    planes: &[&impl Canvas],
    area: Rect,
    mut visit: impl FnMut(Point, &[u64]) -> Result<()>,
) -> Result<()> {
    if let [only] = planes {
        return only.try_for_each_word(area, |at, word| visit(at, &[word]));
    }
    let mut words = [0; MAX_PLANES];
    planes[0].try_for_each_word(area, |at, _| {
        words
            .iter_mut()
            .zip(planes)
            .for_each(|(word, plane)| *word = plane.word(at));
        visit(at, &words[..planes.len()])
    })
}
