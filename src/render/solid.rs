//! A run as cubes: generations of the plane stacked along z, or the cells of three dimensions as they are.

use crate::base::error::{Error, Reason, Result};
use crate::base::geometry::{BigPoint, Point};
use crate::store::bits;
use crate::universe::Universe;

const MAX_CUBES: u64 = 5_000_000;

/// No cube is farther than this from the first, so that single precision holds every corner.
const MAX_REACH: u64 = 1 << 22;

/// A cube's z, y and x. Lists of them are in order.
pub(super) type Cube = [i32; 3];

#[derive(Default)]
pub(super) struct Solid {
    /// The first cube's place, from which all count.
    origin: Option<(BigPoint, i64)>,
    pub(super) cubes: Vec<Cube>,
    /// How many of the cubes each generation has.
    pub(super) counts: Vec<usize>,
}

impl Solid {
    pub(super) fn add(&mut self, universe: &Universe) -> Result<()> {
        let (pattern, before) = (universe.pattern()?, self.cubes.len());
        if pattern.population() > (MAX_CUBES - before as u64).into() {
            let generation = universe.generation();
            let error = Error::limit(format!(
                "by generation {generation} the cubes are above the limit of {MAX_CUBES}"
            ));
            return Err(if before == 0 {
                error.with_advice("a .png can show it")
            } else {
                error.with_reason(Reason::TooManySamples)
            });
        }
        if let Some(bounds) = pattern.bounds() {
            let (corner, first_layer) = self
                .origin
                .get_or_insert_with(|| (bounds.corner(), bounds.layers[0]));
            let too_far = || {
                Error::limit(format!(
                    "the cubes spread over more than {MAX_REACH} cells, which is the limit; take fewer generations"
                ))
            };
            let near = |place: Option<i64>| {
                place
                    .filter(|place| place.unsigned_abs() <= MAX_REACH)
                    .map(|place| place as i32)
                    .ok_or_else(too_far)
            };
            bounds
                .shifted(&BigPoint::default().minus(corner))
                .to_rect()
                .ok_or_else(too_far)?;
            let height = if universe.rule().is_3d() {
                0
            } else {
                self.counts.len() as i32
            };
            pattern.try_for_each_word(corner, |Point { x, y, z }, word| {
                for bit in bits::ones(word) {
                    self.cubes.push([
                        near(z.checked_sub(*first_layer))? + height,
                        near(Some(y))?,
                        near(x.checked_add(bit as i64))?,
                    ]);
                }
                Ok(())
            })?;
        }
        self.counts.push(self.cubes.len() - before);
        Ok(())
    }
}
