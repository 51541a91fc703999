//! Three dimensions on a flat screen.

use std::f64::consts::TAU;

use super::camera::Camera;
use super::moment::Moment;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Bounds, Point};
use crate::store::bits;

/// Cells are projected one at a time, so of more cells than this only a sample is drawn. The value
/// is an estimate of what one frame has time for.
const MAX_DRAWN_CELLS: u64 = 200_000;

/// Each step turns the view by 15 degrees.
const STEPS_PER_TURN: i64 = 24;

/// The direction from which three dimensions are seen. At first it is along z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewAngle {
    yaw_steps: i64,
    pitch_steps: i64,
}

impl ViewAngle {
    /// The turn to the right, in degrees from 0 to 359.
    pub fn yaw(self) -> i64 {
        self.yaw_steps * 360 / STEPS_PER_TURN
    }

    /// The turn downwards, in degrees from 0 to 359.
    pub fn pitch(self) -> i64 {
        self.pitch_steps * 360 / STEPS_PER_TURN
    }

    pub(super) fn turn(&mut self, steps: Point) {
        self.yaw_steps = (self.yaw_steps + steps.x).rem_euclid(STEPS_PER_TURN);
        self.pitch_steps = (self.pitch_steps + steps.y).rem_euclid(STEPS_PER_TURN);
    }
}

/// An offset in space. After a rotation, x points right, y down, and z at the viewer.
#[derive(Clone, Copy)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

struct Rotation {
    yaw_sin: f64,
    yaw_cos: f64,
    pitch_sin: f64,
    pitch_cos: f64,
}

impl Rotation {
    fn new(angle: ViewAngle) -> Self {
        let radians = |steps: i64| TAU * steps as f64 / STEPS_PER_TURN as f64;
        let (yaw_sin, yaw_cos) = radians(angle.yaw_steps).sin_cos();
        let (pitch_sin, pitch_cos) = radians(angle.pitch_steps).sin_cos();
        Self {
            yaw_sin,
            yaw_cos,
            pitch_sin,
            pitch_cos,
        }
    }

    fn apply(&self, Vector { x, y, z }: Vector) -> Vector {
        let z_after_yaw = x * self.yaw_sin + z * self.yaw_cos;
        Vector {
            x: x * self.yaw_cos - z * self.yaw_sin,
            y: y * self.pitch_cos - z_after_yaw * self.pitch_sin,
            z: y * self.pitch_sin + z_after_yaw * self.pitch_cos,
        }
    }

    /// The greatest z of any corner of a centred box, once it is rotated.
    fn nearest_corner(&self, half_size: Vector) -> f64 {
        (self.yaw_sin * self.pitch_cos).abs() * half_size.x
            + self.pitch_sin.abs() * half_size.y
            + (self.yaw_cos * self.pitch_cos).abs() * half_size.z
    }
}

/// The shade of each of the camera's dots, in reading order. It is 0 where there is no cell, and
/// higher the nearer the nearest cell is. The cells turn about the middle of `bounds`.
pub(super) fn project(
    moment: &Moment,
    bounds: &Bounds,
    angle: ViewAngle,
    camera: &Camera,
) -> Result<Vec<u8>> {
    let rotation = Rotation::new(angle);
    let half = |side: &Count| (side.approximate() - 1.0) / 2.0;
    let half_size = Vector {
        x: half(&bounds.width),
        y: half(&bounds.height),
        z: half(&bounds.depth()),
    };
    // Seen from the front, a single layer has no depth to divide by.
    let max_nearness = rotation.nearest_corner(half_size).max(0.5);
    let [first_layer, _] = bounds.layers;

    let dots = camera.dots();
    let corner_dot = camera.dot_of(&bounds.corner());
    let dots_per_cell = (-f64::from(camera.shift())).exp2();
    let to_dots = |cells: f64| ((cells + 0.5) * dots_per_cell).floor() as i64;

    // An odd interval does not fall into step with rows whose words number a power of two.
    let sample_interval = (moment.population.at_most(u64::MAX) / MAX_DRAWN_CELLS) | 1;
    let mut words_seen = 0;
    let mut shades = vec![0; dots.width * dots.height];
    let draw_word = |first_cell: Point, word: u64| {
        words_seen += 1;
        if words_seen % sample_interval != 0 {
            return Ok(());
        }
        for bit in bits::ones(word) {
            let seen = rotation.apply(Vector {
                x: first_cell.x as f64 + bit as f64 - half_size.x,
                y: first_cell.y as f64 - half_size.y,
                z: first_cell.z as f64 - first_layer as f64 - half_size.z,
            });
            // A negative position wraps to a huge one, which fails the test below.
            let x = corner_dot.x.saturating_add(to_dots(seen.x + half_size.x)) as u64;
            let y = corner_dot.y.saturating_add(to_dots(seen.y + half_size.y)) as u64;
            if x < dots.width as u64 && y < dots.height as u64 {
                let shade = (128.0 + 127.0 * seen.z / max_nearness).max(1.0) as u8;
                let nearest = &mut shades[y as usize * dots.width + x as usize];
                *nearest = shade.max(*nearest);
            }
        }
        Ok(())
    };
    let pattern = &moment.pattern;
    pattern.try_for_each_word(&bounds.corner(), draw_word)?;
    Ok(shades)
}
