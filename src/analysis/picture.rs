//! A universe's cells, for comparing with those at another time: on the plane, wherever they lie.

use std::cell::OnceCell;

use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Rect, Size};
use crate::base::states;
use crate::engine::Traced;
use crate::universe::Universe;

/// With more cells than this on the plane, only their number and bounds are looked at before a hint.
const SKETCHED_FROM: u64 = 20_000;

/// From this age on, looks grow rarer in step with it.
const OLD_AGE: f64 = 100_000.0;

pub(super) struct Picture<'a> {
    universe: &'a Universe,
    age: u64,
    bounds: OnceCell<Option<Bounds>>,
}

impl<'a> Picture<'a> {
    pub(super) fn of(universe: &'a Universe, age: u64) -> Self {
        Self {
            universe,
            age,
            bounds: OnceCell::new(),
        }
    }

    fn bounds(&self) -> Option<&Bounds> {
        self.bounds.get_or_init(|| self.universe.bounds()).as_ref()
    }

    /// Where it is counted from. Along an axis that ends, that is 0.
    pub(super) fn corner(&self) -> (BigPoint, i64) {
        let (world, zero) = (self.universe.world(), BigPoint::default());
        let Some(bounds) = self.bounds().filter(|_| world.finite_size().is_none()) else {
            return (zero, 0);
        };
        let is_endless =
            |side: fn(&Size) -> usize| world.board.is_none_or(|board| side(&board.size) == 0);
        let x = if is_endless(|size| size.width) {
            bounds.x.clone()
        } else {
            zero.x
        };
        (
            BigPoint {
                x,
                y: if is_endless(|size| size.height) {
                    bounds.y.clone()
                } else {
                    zero.y
                },
            },
            bounds.layers[0],
        )
    }

    /// The words start at multiples of 64 from the corner, however they are stored.
    fn try_trace(&self, visit: &mut dyn FnMut(&[u64])) -> Result<()> {
        let (pattern, (corner, first_layer)) = (self.universe.pattern()?, self.corner());
        pattern.corner_for("the analysis", self.universe.budget())?;
        let (mut place, mut open) = (None::<Point>, vec![0; self.universe.rule().planes()]);
        let mut close = |place: Option<Point>, open: &mut [u64]| {
            place.inspect(|at| {
                [
                    &[
                        at.x as u64,
                        at.y as u64,
                        at.z.wrapping_sub(first_layer) as u64,
                    ],
                    &*open,
                ]
                .into_iter()
                .for_each(&mut *visit)
            });
            open.fill(0);
        };
        pattern.try_for_each_in(&corner, Rect::EVERYWHERE, |at, words| {
            for half in 0..2 {
                let part = |plane: usize| {
                    (u128::from(states::widened(words, plane)) << (at.x & 63) >> (64 * half)) as u64
                };
                let here = Some(Point {
                    x: (at.x >> 6) + half,
                    ..at
                })
                .filter(|_| part(0) != 0);
                if here.is_some() && here != place {
                    close(std::mem::replace(&mut place, here), &mut open);
                }
                open.iter_mut()
                    .enumerate()
                    .for_each(|(plane, word)| *word |= part(plane));
            }
            Ok(())
        })?;
        close(place, &mut open);
        Ok(())
    }

    pub(super) fn words(&self) -> Result<Vec<u64>> {
        let mut words = Vec::new();
        self.try_trace(&mut |part| words.extend(part))?;
        Ok(words)
    }
}

impl Traced for Picture<'_> {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        if self.try_trace(visit).is_err() {
            // What cannot be read equals no other moment.
            visit(&[self.age]);
        }
    }

    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        let population = self
            .universe
            .world()
            .finite_size()
            .is_none()
            .then(|| self.universe.population());
        match population
            .filter(|population| *population > SKETCHED_FROM.into())
            .zip(self.bounds())
        {
            Some((population, bounds)) => [&population, &bounds.width, &bounds.height]
                .iter()
                .for_each(|count| visit(&count.0.to_u64_digits())),
            None => self.trace(visit),
        }
    }

    fn trace_cost(&self) -> f64 {
        let by_size = self
            .universe
            .world()
            .finite_size()
            .map_or(0.0, |size| (size.cells() as f64 / 1e5).min(8.0));
        (self.age as f64 / OLD_AGE).max(by_size).max(1.0)
    }
}
