//! A few cells as a list, which is the handiest form for telling objects apart.

use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Orientation, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Block, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) y: i64,
    pub(super) x: i64,
    pub(super) state: u8,
}

/// Cells of the plane that are not in state 0, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub(super) Vec<Cell>);

impl FromIterator<Cell> for Shape {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        Self(cells)
    }
}

impl Shape {
    pub(super) fn of(pattern: &Pattern, corner: &BigPoint) -> Result<Self> {
        Ok(Self(
            pattern
                .cells(corner)?
                .into_iter()
                .map(|(Point { x, y, .. }, state)| Cell { y, x, state })
                .collect(),
        ))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// That of no cells is the cell at (0, 0).
    pub(super) fn rect(&self) -> Rect {
        let (columns, rows) = (
            self.0.iter().map(|cell| cell.x),
            [self.0.first(), self.0.last()],
        );
        Rect::new(
            [columns.clone().min(), columns.max()].map(|x| x.unwrap_or(0)),
            rows.map(|cell| cell.map_or(0, |cell| cell.y)),
        )
    }

    pub(super) fn shifted(&self, by: Point) -> impl Iterator<Item = Cell> {
        self.0.iter().map(move |&cell| Cell {
            x: cell.x + by.x,
            y: cell.y + by.y,
            ..cell
        })
    }

    /// Moves its top left to (0, 0), and returns where that was.
    pub(super) fn normalise(&mut self) -> Point {
        let corner = self.rect().low;
        self.0
            .iter_mut()
            .for_each(|cell| (cell.x, cell.y) = (cell.x - corner.x, cell.y - corner.y));
        corner
    }

    pub(super) fn moved(&self, motion: Orientation) -> Self {
        let images = self
            .0
            .iter()
            .map(|cell| (motion.apply(Point::new(cell.x, cell.y)), cell.state));
        images
            .map(|(Point { x, y, .. }, state)| Cell { y, x, state })
            .collect()
    }

    /// The shift that turns it into `other`, if any does.
    pub(super) fn shift_to(&self, other: &Self) -> Option<Point> {
        let by = self
            .0
            .first()
            .zip(other.0.first())
            .map(|(from, to)| Point::new(to.x - from.x, to.y - from.y))?;
        (self.len() == other.len() && self.shifted(by).eq(other.0.iter().copied())).then_some(by)
    }

    /// The next generation. The rule has no birth on 0.
    pub(super) fn stepped(&self, rule: &Rule) -> Self {
        let (mut next, mut rest) = (Vec::with_capacity(2 * self.len()), &self.0[..]);
        let mut y = i64::MIN;
        while let Some(first) = rest.first() {
            y = y.max(first.y - 1);
            let mut unread = rest;
            let mut rows = [y - 1, y, y + 1].map(|y| {
                unread
                    .split_off(..unread.iter().take_while(|cell| cell.y == y).count())
                    .unwrap_or_default()
            });
            rest = &rest[rows[0].len()..];
            // The block slides along the rows, and jumps over the gaps. `x` is its middle.
            let (mut block, mut x, mut state): (Block, _, _) = (0, i64::MIN, 0);
            loop {
                if block & 0b110_110_110 == 0 && state == 0 {
                    let Some(nearest) = rows
                        .iter()
                        .filter_map(|row| row.first())
                        .map(|cell| cell.x)
                        .min()
                    else {
                        break;
                    };
                    x = nearest - 2;
                }
                let mut column = [0; 3];
                for (row, entering) in rows.iter_mut().zip(&mut column) {
                    if row.first().is_some_and(|cell| cell.x == x + 2) {
                        (*entering, *row) = (row[0].state, &row[1..]);
                    }
                }
                let [top, middle, bottom] = column.map(|state| Block::from(state == 1));
                (block, x) = (
                    block >> 1 & 0b011_011_011 | top << 2 | middle << 5 | bottom << 8,
                    x + 1,
                );
                let state = rule.next(std::mem::replace(&mut state, column[1]), block);
                next.extend((state != 0).then_some(Cell { y, x, state }));
            }
            y += 1;
        }
        Self(next)
    }

    /// The index of the cell at this place, or else of the next one after it.
    pub(super) fn index_from(&self, x: i64, y: i64) -> usize {
        self.0.partition_point(|cell| (cell.y, cell.x) < (y, x))
    }

    /// The groups of cells that are linked by steps of at most 2 on both axes. No two affect one cell.
    pub(super) fn clusters(&self) -> Vec<Self> {
        let (mut sets, mut starts) = (Sets::new(self.len()), [0; 3]);
        for (index, cell) in self.0.iter().enumerate() {
            for (start, y) in starts.iter_mut().zip(cell.y - 2..) {
                *start += self.0[*start..]
                    .iter()
                    .take_while(|other| (other.y, other.x) < (y, cell.x - 2))
                    .count();
                let near = (*start..index)
                    .take_while(|&other| (self.0[other].y, self.0[other].x) <= (y, cell.x + 2));
                near.for_each(|other| sets.join(index, other));
            }
        }
        let (labels, count) = sets.labels();
        let mut clusters = vec![Self::default(); count];
        self.0
            .iter()
            .zip(labels)
            .for_each(|(&cell, label)| clusters[label].0.push(cell));
        clusters
    }
}

/// Disjoint sets of the numbers from 0 up. Each is named by its least.
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn least(&mut self, mut number: usize) -> usize {
        while self.0[number] != number {
            self.0[number] = self.0[self.0[number]];
            number = self.0[number];
        }
        number
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each number's set, counted from 0 in the order of their least, and how many there are.
    pub(super) fn labels(self) -> (Vec<usize>, usize) {
        let (mut labels, mut count) = (self.0, 0);
        for number in 0..labels.len() {
            (labels[number], count) = if labels[number] == number {
                (count, count + 1)
            } else {
                (labels[labels[number]], count)
            };
        }
        (labels, count)
    }
}
