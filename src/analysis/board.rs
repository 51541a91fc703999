//! The census of a board that is known to repeat.
//!
//! The board is laid out on the plane with what lies beyond its edges, so that an object across an edge is whole.
//! Each object then counts by the share of its cells that are on the board itself.

use std::collections::BTreeMap;

use super::ash::{self, Object, Sorter};
use super::shape::{Cell, Shape};
use crate::base::geometry::Point;
use crate::world::Board;

/// Catagolue's name for what it cannot identify. Here it is what only repeats thanks to the world's edges.
const UNIDENTIFIED: &str = "PATHOLOGICAL";

const MARGIN: i64 = 48;

/// A group that does not come back alone is joined to at most so many neighbours, this near.
const MAX_JOINS: usize = 24;
const JOIN_REACH: i64 = 12;

pub(super) fn census(
    cells: &Shape,
    board: Board,
    period: u64,
    sorter: &mut Sorter,
) -> BTreeMap<String, u64> {
    let rect = board.rect();
    let is_inside = |cell: &Cell| rect.contains(Point::new(cell.x, cell.y));
    let (mut groups, mut shares) = (Vec::new(), BTreeMap::<String, f64>::new());
    let mut untried = surrounded(cells, board).clusters();
    // What the margin has cut is only taken up if something on the board needs it.
    let mut outside =
        Vec::from_iter(untried.extract_if(.., |shape| !shape.0.iter().any(is_inside)));
    let mut unidentified = 0;
    while !untried.is_empty() {
        while let Some(mut shape) = untried.pop() {
            for joins in 0.. {
                let failed = match sorter.group(shape, period) {
                    Ok(group) => {
                        groups.push(group);
                        break;
                    }
                    Err(failed) => failed,
                };
                let mut nearest = |shapes: &mut Vec<Shape>| {
                    ash::with_nearest(&failed, &mut groups, shapes, JOIN_REACH)
                };
                match (joins < MAX_JOINS)
                    .then(|| nearest(&mut untried).or_else(|| nearest(&mut outside)))
                    .flatten()
                {
                    Some(joined) => shape = joined,
                    None => {
                        unidentified += 1;
                        break;
                    }
                }
            }
        }
        let pairs = ash::meetings(&mut groups, false);
        untried = ash::take_joined(&mut groups, &pairs);
    }
    for group in &groups {
        for Object { apgcode, cells } in sorter.objects(group) {
            let share =
                cells.shifted(group.corner).filter(is_inside).count() as f64 / cells.len() as f64;
            *shares.entry(apgcode.to_string()).or_default() += share;
        }
    }
    let counts = shares
        .into_iter()
        .map(|(apgcode, share)| (apgcode, (share - 1e-6).ceil() as u64));
    counts
        .chain([(UNIDENTIFIED.into(), unidentified)])
        .filter(|entry| entry.1 > 0)
        .collect()
}

/// The cells, and those that the world puts within a margin around the board.
fn surrounded(cells: &Shape, board: Board) -> Shape {
    let (inner, outer) = (board.rect(), cells.rect());
    let span = |side: usize, low: i64, high: i64| {
        if side == 0 {
            low..=high
        } else {
            -MARGIN..=side as i64 + MARGIN
        }
    };
    let (columns, rows) = (
        span(board.size.width, outer.low.x, outer.high.x),
        span(board.size.height, outer.low.y, outer.high.y),
    );
    let margin = rows.flat_map(|y| {
        let (left, right) = (*columns.start(), *columns.end());
        let is_beside = (inner.low.y..=inner.high.y).contains(&y);
        let parts = if is_beside {
            [left..inner.low.x, inner.high.x + 1..right + 1]
        } else {
            [left..right + 1, 0..0]
        };
        parts.into_iter().flatten().map(move |x| Point::new(x, y))
    });
    let copies = margin.filter_map(|place| {
        let Point { x, y, .. } = board.locate(place)?;
        let cell = cells
            .0
            .get(cells.index_from(x, y))
            .filter(|cell| (cell.x, cell.y) == (x, y))?;
        Some(Cell {
            x: place.x,
            y: place.y,
            state: cell.state,
        })
    });
    cells.0.iter().copied().chain(copies).collect()
}
