//! A run as cubes: generations of the plane stacked along z, or the cells of three dimensions as they are.

use crate::error::{Error, Result};
use crate::geometry::{Offset, Point};
use crate::store::bits;
use crate::universe::Universe;

const MOST_CUBES: u64 = 5_000_000;

/// No cube is farther than this from the first, so that single precision holds every corner.
const MOST_REACH: u64 = 1 << 22;

/// A cube's z, y and x. Lists of them are in order.
pub(super) type Cube = [i32; 3];

#[derive(Default)]
pub(super) struct Solid {
    /// The first cube's place, from which all count.
    origin: Option<(Offset, i64)>,
    pub(super) cubes: Vec<Cube>,
    /// How many of the cubes each generation has.
    pub(super) counts: Vec<usize>,
}

impl Solid {
    pub(super) fn add(&mut self, universe: &Universe) -> Result<()> {
        let (pattern, before) = (universe.pattern()?, self.cubes.len());
        if pattern.population() > (MOST_CUBES - before as u64).into() {
            let advice = if before == 0 { "a .png can show it" } else { "take fewer generations with --every" };
            let generation = universe.generation();
            return Err(Error::limit(format!(
                "by generation {generation} the cubes are above the limit of {MOST_CUBES}; {advice}"
            )));
        }
        if let Some(bounds) = pattern.bounds() {
            let (corner, first_layer) = self.origin.get_or_insert_with(|| (bounds.corner(), bounds.layers[0]));
            let too_far = || {
                Error::limit(format!(
                    "the cubes spread over more than {MOST_REACH} cells, which is the limit; take fewer generations"
                ))
            };
            let near = |place: Option<i64>| {
                place.filter(|place| place.unsigned_abs() <= MOST_REACH).map(|place| place as i32).ok_or_else(too_far)
            };
            bounds.shifted(&Offset::default().minus(corner)).to_extent().ok_or_else(too_far)?;
            let height = if universe.rule().is_spatial() { 0 } else { self.counts.len() as i32 };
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
