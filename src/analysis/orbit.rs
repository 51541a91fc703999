//! Cells that come back by themselves, perhaps moved.

use std::ops::RangeInclusive;

use super::shape::Shape;
use crate::base::geometry::{Point, Rect};
use crate::rule::Rule;

/// The most cells in all the phases of an orbit.
const MAX_CELLS: usize = 4 << 20;

pub(super) struct Orbit {
    /// One for each generation of the least period.
    pub(super) phases: Vec<Shape>,
    pub(super) displacement: Point,
    /// Around all the phases, as seen while moving along with them.
    pub(super) envelope: Rect,
}

impl Orbit {
    /// If `shape` comes back within `most` generations.
    pub(super) fn of(shape: &Shape, rule: &Rule, most: u64) -> Option<Self> {
        let (mut phases, mut cells) = (vec![shape.clone()], 0);
        while phases.len() as u64 <= most && cells <= MAX_CELLS {
            let next = phases[phases.len() - 1].stepped(rule);
            if let Some(displacement) = shape.shift_to(&next) {
                let period = phases.len() as i64;
                let still = phases.iter().zip(0..).map(|(phase, time)| {
                    let Rect { low, high } = phase.rect();
                    let back = |low: i64, high: i64, step: i64| {
                        [
                            low + (-step * time).div_euclid(period),
                            high - (step * time).div_euclid(period),
                        ]
                    };
                    Rect::new(
                        back(low.x, high.x, displacement.x),
                        back(low.y, high.y, displacement.y),
                    )
                });
                return Some(Self {
                    envelope: still.reduce(Rect::union)?,
                    phases,
                    displacement,
                });
            }
            // It has died, or fallen into a cycle without its first phase.
            if next.len() == 0
                || phases[phases.len().next_power_of_two() / 2]
                    .shift_to(&next)
                    .is_some()
            {
                return None;
            }
            cells += next.len();
            phases.push(next);
        }
        None
    }

    pub(super) fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub(super) fn is_ship(&self) -> bool {
        self.displacement != Point::default()
    }

    /// Its phase so many generations on, or back, and how far that phase has been moved.
    pub(super) fn after(&self, generations: i64) -> (&Shape, Point) {
        let (laps, Point { x, y, .. }) = (generations.div_euclid(self.period()), self.displacement);
        (
            &self.phases[generations.rem_euclid(self.period()) as usize],
            Point::new(laps * x, laps * y),
        )
    }

    /// The generations, counted from now, in which it may be near enough to affect another whose corner is
    /// `apart` from its own. They are all or none if the two move alike.
    pub(super) fn meeting(&self, other: &Self, apart: Point) -> RangeInclusive<i64> {
        let scale = i128::from(self.period()) * i128::from(other.period());
        let along = |axis: fn(Point) -> i64| {
            let pace =
                |of: &Self, by: &Self| i128::from(axis(of.displacement)) * i128::from(by.period());
            let (closing, own, others) = (
                pace(self, other) - pace(other, self),
                self.envelope,
                other.envelope,
            );
            let least = i128::from(axis(apart) + axis(others.low) - axis(own.high) - 2) * scale;
            let most = i128::from(axis(apart) + axis(others.high) - axis(own.low) + 2) * scale;
            match closing.signum() {
                0 if (least..=most).contains(&0) => [i128::MIN, i128::MAX],
                0 => [i128::MAX, i128::MIN],
                1 => [-(-least).div_euclid(closing), most.div_euclid(closing)],
                _ => [-most.div_euclid(-closing), (-least).div_euclid(-closing)],
            }
        };
        let ([left, right], [top, bottom]) = (along(|at| at.x), along(|at| at.y));
        let time = |time: i128| time.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        time(left.max(top))..=time(right.min(bottom))
    }
}
