//! Proving that some cells are separate periodic objects which never meet again.
//!
//! Each cluster is run alone until it comes back. One that does not is joined to its nearest neighbour, and so
//! are two whose paths may cross, and the joint group is tried in turn. Joining too much does no harm: the
//! objects of a group are told apart afterwards. All that is learnt of a shape is kept for when it is met again.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::orbit::Orbit;
use super::shape::{Sets, Shape};
use super::{apgcode, objects};
use crate::base::geometry::{Orientation, Point, Rect};
use crate::rule::Rule;

/// The cells, in all the shapes that are known, beyond which they are forgotten.
const MAX_KNOWN_CELLS: usize = 2 << 20;

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The longest period that is looked for.
    pub(super) period: u64,
    /// How many groups may fail.
    pub(super) failures: u32,
    /// Whether a ship whose path crosses another group's may yet be part of a loop with it.
    pub(super) tries_loops: bool,
}

pub(super) struct Known {
    pub(super) orbit: Orbit,
    objects: OnceCell<Vec<Object>>,
}

#[derive(Clone)]
pub(super) struct Object {
    pub(super) apgcode: Rc<str>,
    /// Its cells, in the first phase of its group.
    pub(super) cells: Shape,
}

/// A periodic group, and where its first phase is.
pub(super) struct Group {
    pub(super) known: Rc<Known>,
    pub(super) corner: Point,
}

impl Group {
    pub(super) fn cells(&self) -> Shape {
        Shape(self.known.orbit.phases[0].shifted(self.corner).collect())
    }

    pub(super) fn meeting(&self, other: &Self) -> std::ops::RangeInclusive<i64> {
        self.known.orbit.meeting(
            &other.known.orbit,
            Point::new(
                other.corner.x - self.corner.x,
                other.corner.y - self.corner.y,
            ),
        )
    }
}

pub(super) struct Sorter {
    rule: Rule,
    symmetries: Vec<Orientation>,
    /// A shape's orbit, or the period up to which it has none.
    known: FxHashMap<Shape, Result<Rc<Known>, u64>>,
    known_cells: usize,
}

impl Sorter {
    pub(super) fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            symmetries: apgcode::symmetries(rule),
            known: FxHashMap::default(),
            known_cells: 0,
        }
    }

    /// The group of these cells, or else the cells. The answer does not depend on what is known.
    pub(super) fn group(&mut self, mut shape: Shape, period: u64) -> Result<Group, Shape> {
        let corner = shape.normalise();
        let known = match self.known.get(&shape) {
            Some(Ok(known)) => Some(known.clone()),
            Some(&Err(tried)) if tried >= period => None,
            _ => {
                let orbit = Orbit::of(&shape, &self.rule, period);
                self.known_cells +=
                    4 + shape.len() * orbit.as_ref().map_or(1, |orbit| 2 + orbit.phases.len());
                if self.known_cells > MAX_KNOWN_CELLS {
                    (self.known, self.known_cells) = Default::default();
                }
                let known = orbit.map(|orbit| {
                    Rc::new(Known {
                        orbit,
                        objects: OnceCell::new(),
                    })
                });
                self.known
                    .insert(shape.clone(), known.clone().ok_or(period));
                known
            }
        };
        let known = known.filter(|known| known.orbit.period() as u64 <= period);
        known
            .map(|known| Group { known, corner })
            .ok_or_else(|| Shape(shape.shifted(corner).collect()))
    }

    pub(super) fn apgcode(&self, orbit: &Orbit) -> String {
        apgcode::of(orbit, &self.rule, &self.symmetries)
    }

    pub(super) fn objects<'a>(&self, Group { known, .. }: &'a Group) -> &'a [Object] {
        known.objects.get_or_init(|| {
            let parts = objects::objects(&known.orbit, &self.rule).into_iter();
            let named = parts.filter_map(|cells| {
                let orbit = Orbit::of(&cells, &self.rule, known.orbit.period() as u64)?;
                Some(Object {
                    apgcode: self.apgcode(&orbit).into(),
                    cells,
                })
            });
            named.collect()
        })
    }

    /// The groups that the cells make for ever, if that can be proved with this effort.
    pub(super) fn separate(&mut self, cells: &Shape, mut effort: Effort) -> Option<Vec<Group>> {
        let (mut groups, mut untried) = (Vec::new(), cells.clusters());
        while !untried.is_empty() {
            while let Some(shape) = untried.pop() {
                match self.group(shape, effort.period) {
                    Ok(group) => groups.push(group),
                    Err(shape) => {
                        effort.failures = effort.failures.checked_sub(1)?;
                        let joined = with_nearest(&shape, &mut groups, &mut untried, i64::MAX)?;
                        untried.push(joined);
                    }
                }
            }
            let pairs = meetings(&mut groups, true);
            let is_crossing =
                |&(a, b): &(usize, usize)| *groups[a].meeting(&groups[b]).end() != i64::MAX;
            if !effort.tries_loops && pairs.iter().any(is_crossing) {
                return None;
            }
            untried = take_joined(&mut groups, &pairs);
        }
        Some(groups)
    }
}

/// The pairs of groups that may meet from now on. Without `of_ships`, only those that stand still count.
pub(super) fn meetings(groups: &mut [Group], of_ships: bool) -> Vec<(usize, usize)> {
    let top = |group: &Group| group.corner.y + group.known.orbit.envelope.low.y;
    groups.sort_by_key(|group| (!group.known.orbit.is_ship(), top(group)));
    let mut pairs = Vec::new();
    for (index, group) in groups
        .iter()
        .enumerate()
        .filter(|(_, group)| of_ships || !group.known.orbit.is_ship())
    {
        let (orbit, later) = (
            &group.known.orbit,
            groups.iter().enumerate().skip(index + 1),
        );
        let near = later.take_while(|(_, other)| {
            orbit.is_ship() || top(other) <= group.corner.y + orbit.envelope.high.y + 2
        });
        let meets = |other: &Group| {
            let times = group.meeting(other);
            !times.is_empty() && *times.end() >= 0
        };
        pairs.extend(
            near.filter(|(_, other)| meets(other))
                .map(|(other, _)| (index, other)),
        );
    }
    pairs
}

/// Removes the groups that are paired, and returns the cells of each set of them.
pub(super) fn take_joined(groups: &mut Vec<Group>, pairs: &[(usize, usize)]) -> Vec<Shape> {
    let (mut sets, mut is_paired) = (Sets::new(groups.len()), vec![false; groups.len()]);
    for &(a, b) in pairs {
        sets.join(a, b);
        (is_paired[a], is_paired[b]) = (true, true);
    }
    let (labels, count) = sets.labels();
    let (mut joined, mut index) = (vec![Vec::new(); count], 0);
    groups.retain(|group| {
        index += 1;
        joined[labels[index - 1]].extend(
            is_paired[index - 1]
                .then(|| group.cells().0)
                .into_iter()
                .flatten(),
        );
        !is_paired[index - 1]
    });
    joined
        .into_iter()
        .filter(|cells| !cells.is_empty())
        .map(Shape::from_iter)
        .collect()
}

/// Removes the group or shape that is nearest to `shape`, if it is within `reach`, and returns the cells of both.
pub(super) fn with_nearest(
    shape: &Shape,
    groups: &mut Vec<Group>,
    shapes: &mut Vec<Shape>,
    reach: i64,
) -> Option<Shape> {
    let own = shape.rect();
    let distance = |Rect { low, high }: Rect, at: Point| {
        (at.x + low.x - own.high.x)
            .max(own.low.x - at.x - high.x)
            .max(at.y + low.y - own.high.y)
            .max(own.low.y - at.y - high.y)
    };
    let distances = shapes
        .iter()
        .map(|other| distance(other.rect(), Point::default()));
    let distances = distances.chain(
        groups
            .iter()
            .map(|group| distance(group.known.orbit.envelope, group.corner)),
    );
    let (index, _) = distances
        .enumerate()
        .filter(|&(_, distance)| distance <= reach)
        .min_by_key(|&(_, distance)| distance)?;
    let nearest = index.checked_sub(shapes.len()).map_or_else(
        || shapes.swap_remove(index),
        |index| groups.swap_remove(index).cells(),
    );
    Some(shape.0.iter().copied().chain(nearest.0).collect())
}
