//! Three dimensions on the screen.

use std::f64::consts::PI;

use super::view::View;
use crate::cli::failure::Result;
use crate::store::bits;
use crate::{Bounds, Pattern};

/// Of more cells than this, only a sample is drawn.
const MAX_DRAWN: u64 = 200_000;

/// The least turn is a whole one over this.
const STEPS: i32 = 24;

/// The direction of view, in steps. At first it is along z.
#[derive(Clone, Copy, Default)]
pub(super) struct Turn([i32; 2]);

impl Turn {
    pub(super) fn by(&mut self, steps: [i32; 2]) {
        self.0 = [0, 1].map(|axis| (self.0[axis] + steps[axis]).rem_euclid(STEPS));
    }

    pub(super) fn degrees(self) -> [i32; 2] {
        self.0.map(|steps| steps * 360 / STEPS)
    }

    /// The shade of each dot, by the nearness of its nearest cell. It turns about the middle of `frame`.
    pub(super) fn shades(
        self,
        pattern: &Pattern,
        population: u64,
        frame: &Bounds,
        view: &View,
    ) -> Result<Vec<u8>> {
        let [(yaw_sin, yaw_cos), (pitch_sin, pitch_cos)] = self
            .0
            .map(|steps| (2.0 * PI * f64::from(steps) / f64::from(STEPS)).sin_cos());
        let half = [&frame.width, &frame.height, &frame.depth()]
            .map(|side| (side.approximate() - 1.0) / 2.0);
        let towards = [yaw_sin * pitch_cos, pitch_sin, yaw_cos * pitch_cos];
        let reach = (0..3)
            .map(|axis| towards[axis].abs() * half[axis])
            .sum::<f64>()
            .max(0.5);
        let (size, corner, scale) = (
            view.dots(),
            view.dot_of(&frame.corner()),
            (-f64::from(view.shift())).exp2(),
        );
        let (mut shades, mut count, stride) = (
            vec![0; size.width * size.height],
            0,
            (population / MAX_DRAWN) | 1,
        );
        pattern.try_for_each_word(&frame.corner(), |at, word| {
            count += 1;
            for bit in bits::ones(if count % stride == 0 { word } else { 0 }) {
                let [x, y, z] = [
                    at.x as f64 + bit as f64 - half[0],
                    at.y as f64 - half[1],
                    at.z as f64 - frame.layers[0] as f64 - half[2],
                ];
                let (across, ahead) = (x * yaw_cos - z * yaw_sin, x * yaw_sin + z * yaw_cos);
                let (down, near) = (
                    y * pitch_cos - ahead * pitch_sin,
                    y * pitch_sin + ahead * pitch_cos,
                );
                let dot = |axis: usize, place: f64| {
                    corner[axis].saturating_add(((place + half[axis] + 0.5) * scale).floor() as i64)
                        as usize
                };
                if dot(0, across) < size.width && dot(1, down) < size.height {
                    let shade = &mut shades[dot(1, down) * size.width + dot(0, across)];
                    *shade = (*shade).max((128.0 + 127.0 * near / reach).max(1.0) as u8);
                }
            }
            Ok(())
        })?;
        Ok(shades)
    }
}
