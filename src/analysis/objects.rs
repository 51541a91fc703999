//! Taking an orbit apart as Catagolue does: neighbours that would each do the same alone count apart.

use super::orbit::Orbit;
use super::shape::{Cell, Sets, Shape};
use crate::rule::Rule;

/// With more islands than this, not every way to share them out is tried.
const MAX_ISLANDS: usize = 10;

/// The cells of an orbit's phases, in *islands*: sets that touch, in one generation or from one to the next.
struct Islands<'a> {
    orbit: &'a Orbit,
    rule: &'a Rule,
    /// For each phase, the island of each cell.
    labels: Vec<Vec<usize>>,
}

/// The first phase of each of the orbit's objects.
pub(super) fn objects(orbit: &Orbit, rule: &Rule) -> Vec<Shape> {
    let (islands, count) = Islands::of(orbit, rule);
    let mut sets = Sets::new(count);
    let mut groups = Vec::from_iter((0..count).map(|island| vec![island]));
    // A group that goes astray alone needs those around the place where it does.
    loop {
        let needs = Vec::from_iter(
            groups
                .iter()
                .filter_map(|group| Some((group[0], islands.needed_by(group)?))),
        );
        if needs.is_empty() {
            break;
        }
        groups
            .iter()
            .for_each(|group| group.iter().for_each(|&island| sets.join(group[0], island)));
        needs.into_iter().for_each(|(island, others)| {
            others
                .into_iter()
                .for_each(|other| sets.join(island, other))
        });
        let (labels, left) = std::mem::replace(&mut sets, Sets::new(count)).labels();
        groups = vec![Vec::new(); left];
        labels
            .into_iter()
            .enumerate()
            .for_each(|(island, label)| groups[label].push(island));
    }
    let parts = groups
        .into_iter()
        .flat_map(|group| islands.finest(&group).unwrap_or_else(|| vec![group]));
    parts.map(|part| islands.cells(&part, 0)).collect()
}

impl<'a> Islands<'a> {
    fn of(orbit: &'a Orbit, rule: &'a Rule) -> (Self, usize) {
        let mut starts = vec![0];
        orbit
            .phases
            .iter()
            .for_each(|phase| starts.push(starts[starts.len() - 1] + phase.len()));
        let mut sets = Sets::new(starts[orbit.phases.len()]);
        for (time, phase) in orbit.phases.iter().enumerate() {
            for ((index, &cell), later) in phase
                .0
                .iter()
                .enumerate()
                .flat_map(|cell| [(cell, time), (cell, time + 1)])
            {
                let others = touching(orbit, rule, cell, later);
                others.for_each(|other| {
                    sets.join(
                        starts[time] + index,
                        starts[later % orbit.phases.len()] + other,
                    )
                });
            }
        }
        let (labels, count) = sets.labels();
        (
            Self {
                orbit,
                rule,
                labels: starts
                    .windows(2)
                    .map(|ends| labels[ends[0]..ends[1]].to_vec())
                    .collect(),
            },
            count,
        )
    }

    /// The cells of some islands, which are in order, at a time.
    fn cells(&self, islands: &[usize], time: usize) -> Shape {
        let (phase, shift) = self.orbit.after(time as i64);
        let cells = phase
            .shifted(shift)
            .zip(&self.labels[time % self.labels.len()]);
        Shape(
            cells
                .filter(|(_, island)| islands.binary_search(island).is_ok())
                .map(|(cell, _)| cell)
                .collect(),
        )
    }

    /// If they go astray alone, the islands around a place where they do.
    fn needed_by(&self, islands: &[usize]) -> Option<Vec<usize>> {
        (0..self.labels.len()).find_map(|time| {
            let (alone, together) = (
                self.cells(islands, time).stepped(self.rule),
                self.cells(islands, time + 1),
            );
            let only_in = |a: &Shape, b: &Shape| {
                a.0.iter()
                    .copied()
                    .find(|cell| b.0.binary_search(cell).is_err())
            };
            let place = only_in(&alone, &together).or(only_in(&together, &alone))?;
            Some(
                touching(self.orbit, self.rule, place, time)
                    .map(|index| self.labels[time][index])
                    .collect(),
            )
        })
    }

    /// The most parts that some islands fall into, each of which does the same alone.
    fn finest(&self, islands: &[usize]) -> Option<Vec<Vec<usize>>> {
        if !(3..=MAX_ISLANDS).contains(&islands.len()) {
            return None;
        }
        let chosen = |set: usize| {
            Vec::from_iter(
                (0..islands.len())
                    .filter(|n| set >> n & 1 == 1)
                    .map(|n| islands[n]),
            )
        };
        let stand = Vec::from_iter(
            (1..1 << islands.len()).filter(|&set| self.needed_by(&chosen(set)).is_none()),
        );
        // For each set of islands, its best parts, if it has any.
        let mut best = vec![Some(Vec::new())];
        for set in 1..1usize << islands.len() {
            let ways = stand.iter().filter(|&&part| part & !set == 0);
            let ways =
                ways.filter_map(|&part| Some([&best[set ^ part].clone()?[..], &[part]].concat()));
            best.push(ways.max_by_key(Vec::len));
        }
        Some(best.pop()??.into_iter().map(chosen).collect())
    }
}

/// The indices of the cells at a time that are in the neighbourhood of a place.
fn touching(orbit: &Orbit, rule: &Rule, place: Cell, time: usize) -> impl Iterator<Item = usize> {
    let ((phase, shift), reach) = (orbit.after(time as i64), rule.reach());
    rule.offsets()
        .zip(0..)
        .filter(move |(_, bit)| reach >> bit & 1 == 1)
        .filter_map(move |([dx, dy, _], _)| {
            let (x, y) = (place.x + dx - shift.x, place.y + dy - shift.y);
            Some(phase.index_from(x, y)).filter(|&index| {
                phase
                    .0
                    .get(index)
                    .is_some_and(|cell| (cell.x, cell.y) == (x, y))
            })
        })
}
