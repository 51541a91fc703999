//! The solid as a binary STL file: two triangles for each face that no other cube covers. A cube is 1 unit.

use std::io::Write;

use super::Recorder;
use super::solid::{Cube, Solid};
use crate::base::error::{Error, Reason, Result};
use crate::universe::Universe;

/// A gigabyte's worth.
const MAX_TRIANGLES: usize = 20_000_000;

#[derive(Default)]
pub(super) struct Model(Solid);

/// The cubes that have no neighbour one step along an axis.
fn exposed(cubes: &[Cube], axis: usize, step: i32) -> impl Iterator<Item = &Cube> {
    let mut others = cubes.iter().peekable();
    cubes.iter().filter(move |&cube| {
        let mut neighbour = *cube;
        neighbour[axis] += step;
        while others.next_if(|&other| *other < neighbour).is_some() {}
        others.peek() != Some(&&neighbour)
    })
}

impl Recorder for Model {
    /// In three dimensions only the last generation is wanted.
    fn record(&mut self, universe: &Universe, _: &mut dyn Write) -> Result<()> {
        if universe.rule().is_3d() {
            Ok(())
        } else {
            self.0.add(universe)
        }
    }

    fn finish(&mut self, last: &Universe, sink: &mut dyn Write) -> Result<()> {
        if last.rule().is_3d() {
            self.0.add(last)?;
        }
        let cubes = &self.0.cubes;
        let sides = (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]);
        let triangles = 2 * sides
            .clone()
            .map(|(axis, step)| exposed(cubes, axis, step).count())
            .sum::<usize>();
        if triangles > MAX_TRIANGLES {
            return Err(Error::limit(format!(
                "{triangles} triangles are above the limit of {MAX_TRIANGLES}"
            ))
            .with_reason(Reason::TooManySamples));
        }
        sink.write_all(format!("{:80}", "Lifewarp").as_bytes())?;
        sink.write_all(&(triangles as u32).to_le_bytes())?;

        // The model's y grows the other way, so that from above it looks as the pattern does. It starts at 0.
        let least = |axis: usize, sign: i32| {
            cubes
                .iter()
                .map(|cube| sign * cube[axis])
                .min()
                .unwrap_or(0)
        };
        let start = [least(0, 1), least(1, -1) - 1, least(2, 1)];
        let place = |[z, y, x]: Cube| [x - start[2], -y - start[1], z - start[0]];
        for (axis, step) in sides {
            let mut normal = [0; 3];
            normal[2 - axis] = if axis == 1 { -step } else { step };
            for cube in exposed(cubes, axis, step) {
                let corner = |(along, across): (i32, i32)| {
                    let (mut corner, (along, across)) = (
                        *cube,
                        if step > 0 {
                            (along, across)
                        } else {
                            (across, along)
                        },
                    );
                    corner[axis] += step.max(0);
                    corner[(axis + 1) % 3] += along;
                    corner[(axis + 2) % 3] += across;
                    place(corner)
                };
                for corners in [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]] {
                    let numbers = normal
                        .into_iter()
                        .chain(corners.into_iter().flat_map(corner));
                    let mut record = [0; 50];
                    record
                        .chunks_exact_mut(4)
                        .zip(numbers)
                        .for_each(|(bytes, number)| {
                            bytes.copy_from_slice(&(number as f32).to_le_bytes())
                        });
                    sink.write_all(&record)?;
                }
            }
        }
        Ok(())
    }
}
