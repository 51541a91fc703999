//! Finding the end state, and the generation at which it begins.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::ash::{Effort, Group, Sorter};
use super::picture::Picture;
use super::settling::{Ash, MAX_CELLS, Watch};
use super::shape::Shape;
use super::{Analysis, Outcome, apgcode, board};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point};
use crate::base::monitor::Monitor;
use crate::engine::Cycles;
use crate::universe::Universe;
use crate::world::Board;

/// The least generations between two looks. The common periods divide it.
const GAP: u64 = 60;

/// The most generations that are each looked at in the end, for a period that the looks have stepped over.
const LONGEST_SWEEP: u64 = 4000;

/// The longest period of an object on a board.
const LONGEST_ON_BOARD: u64 = 1024;

pub(super) struct Inquiry<'a, 'm> {
    pub(super) start: &'a Universe,
    pub(super) monitor: &'a mut Monitor<'m>,
}

impl Inquiry<'_, '_> {
    fn advance(&mut self, universe: &mut Universe, generations: u64) -> Result<()> {
        let target = universe.generation().plus(&generations.into());
        universe.advance_to(&target, self.monitor)
    }

    fn later(&mut self, universe: &Universe, generations: u64) -> Result<Universe> {
        let mut later = universe.try_clone()?;
        self.advance(&mut later, generations).map(|()| later)
    }

    pub(super) fn analysis(mut self, horizon: u64) -> Result<Analysis> {
        let (rule, world) = (self.start.rule(), self.start.world());
        let mut sorter = (!rule.is_3d()).then(|| Sorter::new(rule));
        let (mut cycles, mut watch) = (Cycles::new(GAP, self.start.budget()), Watch::new());
        let (mut universe, mut age, mut given_up) = (self.start.try_clone()?, 0, None);
        while given_up.is_none() || cycles.is_busy() {
            let step = cycles
                .patience()
                .min(if age < horizon {
                    horizon - age
                } else {
                    u64::MAX
                })
                .min(GAP.max(age / 64));
            self.advance(&mut universe, step)?;
            age += step;
            cycles.observe(&Picture::of(&universe, age), step, u64::MAX);
            if let Some(period) = cycles.period() {
                return self.repeating(&universe, age, period, horizon, sorter);
            }
            let is_last = age >= horizon && given_up.is_none();
            if let Some(sorter) = sorter
                .as_mut()
                .filter(|_| world.board.is_none() && (is_last || step > 1))
                && let Some(ash) = watch.look(
                    &universe,
                    universe.population().at_most(u64::MAX),
                    age,
                    is_last,
                    sorter,
                )?
                && ash
                    .groups
                    .iter()
                    .any(|group| !moves_like(group, &ash.groups[0]))
            {
                return self.settled(&ash, age, horizon, sorter);
            }
            if is_last {
                given_up = Some(Analysis::new(
                    Outcome::Unsettled,
                    horizon,
                    universe.population(),
                ));
                cycles.sweep(LONGEST_SWEEP);
            }
            // Hints that keep failing must not keep the run going.
            if age > 2 * (horizon + LONGEST_SWEEP) {
                break;
            }
        }
        given_up.map_or_else(|| self.unsettled(horizon), Ok)
    }

    fn unsettled(&mut self, horizon: u64) -> Result<Analysis> {
        Ok(Analysis::new(
            Outcome::Unsettled,
            horizon,
            self.later(self.start, horizon)?.population(),
        ))
    }

    /// The first age from `early` on, and at most `late`, at which `holds` is true of some universes, and the first of
    /// them at that age. They start at age `early`, and once it holds it goes on holding.
    fn bisect<const N: usize>(
        &mut self,
        mut universes: [Universe; N],
        [mut early, mut late]: [u64; 2],
        mut holds: impl FnMut(&[Universe], u64) -> Result<bool>,
    ) -> Result<(u64, Universe)> {
        if holds(&universes, early)? {
            return Ok((early, universes[0].try_clone()?));
        }
        while late - early > 1 {
            let middle = early.midpoint(late);
            let probes = universes
                .iter()
                .map(|universe| self.later(universe, middle - early))
                .collect::<Result<Vec<_>>>()?;
            if holds(&probes, middle)? {
                late = middle;
            } else {
                early = middle;
                universes
                    .iter_mut()
                    .zip(probes)
                    .for_each(|(universe, probe)| *universe = probe);
            }
        }
        Ok((late, self.later(&universes[0], 1)?))
    }

    /// `universe`, at `age`, is known to repeat after `period` generations.
    fn repeating(
        &mut self,
        universe: &Universe,
        age: u64,
        mut period: u64,
        horizon: u64,
        sorter: Option<Sorter>,
    ) -> Result<Analysis> {
        let is_same = |a: &Universe, b: &Universe| {
            Ok(a.population() == b.population()
                && Picture::of(a, 0).words()? == Picture::of(b, 0).words()?)
        };
        for factor in prime_factors(period) {
            if is_same(universe, &self.later(universe, period / factor)?)? {
                period /= factor;
            }
        }
        let pair = [self.start.try_clone()?, self.later(self.start, period)?];
        let (lifespan, first) =
            self.bisect(pair, [0, age], |pair, _| is_same(&pair[0], &pair[1]))?;
        if lifespan > horizon {
            return self.unsettled(horizon);
        }
        if period == 1 && first.population().is_zero() {
            return Ok(Analysis::new(Outcome::Dies, lifespan, 0.into()));
        }
        let ((from, from_z), (to, to_z)) = (
            Picture::of(&first, 0).corner(),
            Picture::of(&self.later(&first, period)?, 0).corner(),
        );
        let Point { x, y, .. } = to.minus(&from).to_point().unwrap_or_default();
        let displacement = [x, y, to_z - from_z][..if sorter.is_some() { 2 } else { 3 }].to_vec();
        let mut analysis = Analysis {
            period: Some(period),
            displacement: Some(displacement),
            ..Analysis::new(Outcome::Periodic, lifespan, first.population())
        };
        let is_countable =
            analysis.population <= MAX_CELLS.into() && !first.rule().fills_empty_space();
        match (sorter, first.world().board) {
            (Some(mut sorter), Some(board)) if is_countable => {
                analysis.census = Some(on_board(&first, board, period, &mut sorter)?)
            }
            (Some(mut sorter), None) => {
                let class = apgcode::class(
                    period,
                    analysis.population.at_most(u64::MAX),
                    x != 0 || y != 0,
                );
                let cells = if is_countable {
                    Shape::of(&first.pattern()?, &from)?
                } else {
                    Shape::default()
                };
                let whole = sorter.group(cells.clone(), period).ok();
                let apgcode = whole.as_ref().map_or_else(
                    || format!("ov_{class}"),
                    |whole| sorter.apgcode(&whole.known.orbit),
                );
                let effort = Effort {
                    period,
                    failures: 24 + cells.len() as u32 / 500,
                    tries_loops: true,
                };
                let groups = is_countable
                    .then(|| sorter.separate(&cells, effort))
                    .flatten()
                    .or(whole.map(|whole| vec![whole]));
                analysis.census = Some(groups.map_or_else(
                    || [(apgcode.clone(), 1)].into(),
                    |groups| census(&groups, &sorter),
                ));
                analysis.apgcode = Some(apgcode);
            }
            _ => {}
        }
        Ok(analysis)
    }

    /// The objects are run backwards from `age`. The end state begins after the last generation that differs from them.
    fn settled(
        &mut self,
        Ash { groups, origin }: &Ash,
        age: u64,
        horizon: u64,
        sorter: &Sorter,
    ) -> Result<Analysis> {
        let agrees = |universe: &Universe, then: u64| {
            let phases = groups.iter().map(|group| {
                (
                    group.known.orbit.after(then as i64 - age as i64),
                    group.corner,
                )
            });
            let cells = phases.flat_map(|((phase, shift), at)| {
                phase.shifted(Point::new(at.x + shift.x, at.y + shift.y))
            });
            let cells = Shape::from_iter(cells);
            Ok(universe.population() == (cells.len() as u64).into()
                && Shape::of(&universe.pattern()?, origin)? == cells)
        };
        // Agreement lasts, except where a ship passes close enough to make a spark. Those times are each tried.
        let ships = groups.iter().filter(|group| group.known.orbit.is_ship());
        let passes = ships.flat_map(|ship| {
            groups
                .iter()
                .filter(|other| !moves_like(ship, other))
                .map(|other| ship.meeting(other))
        });
        let mut passes = Vec::from_iter(
            passes
                .filter(|times| !times.is_empty())
                .map(RangeInclusive::into_inner),
        );
        passes.sort_unstable();
        let (mut lifespan, mut first) =
            self.bisect([self.start.try_clone()?], [0, age], |one, then| {
                agrees(&one[0], then)
            })?;
        let (mut probe, mut reached) = (first.try_clone()?, lifespan);
        for (from, to) in passes {
            let then = |time: i64| time.saturating_add(age as i64 + 1).clamp(0, age as i64) as u64;
            for then in then(from)..=then(to) {
                if then > reached {
                    self.advance(&mut probe, then - reached)?;
                    reached = then;
                    if !agrees(&probe, then)? {
                        (lifespan, first) =
                            self.bisect([probe], [then, age], |one, then| agrees(&one[0], then))?;
                        (probe, reached) = (first.try_clone()?, lifespan);
                    }
                }
            }
        }
        if lifespan > horizon {
            return self.unsettled(horizon);
        }
        Ok(Analysis {
            census: Some(census(groups, sorter)),
            ..Analysis::new(Outcome::Settles, lifespan, first.population())
        })
    }
}

fn moves_like(a: &Group, b: &Group) -> bool {
    let (a, b) = (&a.known.orbit, &b.known.orbit);
    a.displacement.x * b.period() == b.displacement.x * a.period()
        && a.displacement.y * b.period() == b.displacement.y * a.period()
}

fn census(groups: &[Group], sorter: &Sorter) -> BTreeMap<String, u64> {
    let mut census = BTreeMap::new();
    groups
        .iter()
        .flat_map(|group| sorter.objects(group))
        .for_each(|object| *census.entry(object.apgcode.to_string()).or_default() += 1);
    census
}

fn on_board(
    universe: &Universe,
    board: Board,
    period: u64,
    sorter: &mut Sorter,
) -> Result<BTreeMap<String, u64>> {
    Ok(board::census(
        &Shape::of(&universe.pattern()?, &BigPoint::default())?,
        board,
        period.min(LONGEST_ON_BOARD),
        sorter,
    ))
}

/// With repeats.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut factor) = (Vec::new(), 2);
    while factor * factor <= number {
        if number.is_multiple_of(factor) {
            factors.push(factor);
            number /= factor;
        } else {
            factor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
