//! Visiting a pattern's cells a word at a time, whichever store holds them.

use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use super::{Pattern, Store};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect};
use crate::base::states::MAX_PLANES;
use crate::store::quadtree::WidePoint;
use crate::store::{Bitmap, Canvas, Tiles};

/// A corner that is farther than this from a flat store's origin is treated as being this far.
/// Either way no cell is within an `i64` of it, and sums with this distance cannot overflow.
const MAX_CORNER_DISTANCE: i128 = 1 << 100;

/// A function that is given the position of a word's lowest bit, and that word of each plane.
type Visitor<'a> = dyn FnMut(Point, &[u64]) -> Result<()> + 'a;

impl Pattern {
    /// Calls `visit` with words of the cells that are not in state 0, and with the position of each
    /// word's lowest bit, counted from `corner`. A word may start in any column.
    ///
    /// The words come in reading order, and in three dimensions layer by layer. Only the cells
    /// whose positions do not fit machine words are left out.
    pub(crate) fn try_for_each_word(
        &self,
        corner: &BigPoint,
        mut visit: impl FnMut(Point, u64) -> Result<()>,
    ) -> Result<()> {
        self.try_for_each_in(corner, Rect::EVERYWHERE, |at, words| visit(at, words[0]))
    }

    /// Like [`Pattern::try_for_each_word`], but with a word for each bit plane. Cells outside
    /// `area`, which also counts from `corner`, may or may not be visited.
    pub(crate) fn try_for_each_in(
        &self,
        corner: &BigPoint,
        area: Rect,
        mut visit: impl FnMut(Point, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let Store::Layers(layers) = &self.store else {
            return self.visit_layer(corner, area, &mut visit);
        };
        let corner = corner.minus(&self.origin);
        for (&z, layer) in layers.iter() {
            layer.visit_layer(&corner, area, &mut |at, words| visit(at.with_z(z), words))?;
        }
        Ok(())
    }

    /// Visits a pattern in two dimensions. The visitor is not generic, because compiling the three
    /// stores' loops for each caller takes minutes.
    fn visit_layer(&self, corner: &BigPoint, area: Rect, visit: &mut Visitor) -> Result<()> {
        let corner = corner.minus(&self.origin);
        match &self.store {
            Store::Bitmap(planes) => {
                let planes: Vec<&Bitmap> = planes.iter().map(Arc::as_ref).collect();
                visit_flat_store(&planes, &corner, area, visit)
            }
            Store::Tiles(planes) => {
                let planes: Vec<&Tiles> = planes.iter().collect();
                visit_flat_store(&planes, &corner, area, visit)
            }
            Store::Tree(tree) => {
                tree.try_for_each_word(&corner, area, |at, words| visit_in_range(at, words, visit))
            }
            Store::Layers(_) => unreachable!("a layer has no layers"),
        }
    }
}

/// Visits the words of a flat store's plane 0, each together with the same word of the other
/// planes. `corner` is a position in the store.
fn visit_flat_store(
    planes: &[&impl Canvas],
    corner: &BigPoint,
    area: Rect,
    visit: &mut Visitor,
) -> Result<()> {
    let left = clamp_distance(&corner.x);
    let top = clamp_distance(&corner.y);
    let area_in_store = Rect::new(
        [area.low.x, area.high.x].map(|x| saturating_sum(left, x)),
        [area.low.y, area.high.y].map(|y| saturating_sum(top, y)),
    );
    let from_corner = |at: Point| WidePoint {
        x: i128::from(at.x) - left,
        y: i128::from(at.y) - top,
    };

    if let [only_plane] = planes {
        return only_plane.try_for_each_word(area_in_store, |at, word| {
            visit_in_range(from_corner(at), &[word], visit)
        });
    }
    let mut words = [0; MAX_PLANES];
    planes[0].try_for_each_word(area_in_store, |at, _| {
        for (word, plane) in words.iter_mut().zip(planes) {
            *word = plane.word(at);
        }
        visit_in_range(from_corner(at), &words[..planes.len()], visit)
    })
}

fn clamp_distance(distance: &BigInt) -> i128 {
    match i128::try_from(distance) {
        Ok(distance) => distance.clamp(-MAX_CORNER_DISTANCE, MAX_CORNER_DISTANCE),
        Err(_) if distance.sign() == Sign::Minus => -MAX_CORNER_DISTANCE,
        Err(_) => MAX_CORNER_DISTANCE,
    }
}

fn saturating_sum(start: i128, offset: i64) -> i64 {
    (start + i128::from(offset)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// Passes some words on to `visit`, unless their position is outside the range of an `i64`.
#[inline]
fn visit_in_range(at: WidePoint, words: &[u64], visit: &mut Visitor) -> Result<()> {
    let Ok(y) = i64::try_from(at.y) else {
        return Ok(());
    };
    match i64::try_from(at.x) {
        Ok(x) => visit(Point::new(x, y), words),
        Err(_) => visit_clipped(at.x, y, words, visit),
    }
}

/// Words that start just left of column `i64::MIN` still reach into the range. This visits the part
/// of them that does.
#[cold]
fn visit_clipped(x: i128, y: i64, words: &[u64], visit: &mut Visitor) -> Result<()> {
    let cells_outside = i128::from(i64::MIN) - x;
    if !(1..64).contains(&cells_outside) {
        return Ok(());
    }
    let clipped: Vec<u64> = words.iter().map(|word| word >> cells_outside).collect();
    if clipped[0] == 0 {
        return Ok(());
    }
    visit(Point::new(i64::MIN, y), &clipped)
}
