//! The picture of the board that a front end paints.

use super::camera::Camera;
use super::stamp::Stamp;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::render::{Shading, Theme};

/// What one dot shows. Where several dots must share a colour, the greatest should decide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dot {
    /// No cell.
    Empty,
    /// A point just outside a finite world.
    Edge,
    /// A cell in this state, from 2 up.
    Dying(u8),
    /// A live cell.
    Live,
    /// A square of cells. The value goes from 1 for nearly empty to 255 for half full.
    Density(u8),
    /// A cell on a scale from 1, which is blue, to 255, which is green. The green ones are nearer
    /// in a projection, or younger when cells are coloured by age.
    Gradient(u8),
    /// A cell of the stamp, which has not been placed yet.
    Stamp,
}

/// The board as a grid of dots.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The number of dots across and down.
    pub size: Size,
    /// The dots, in reading order.
    pub dots: Vec<Dot>,
    /// How to draw the dots, as an index in [`Screen::zoom_levels`](super::Screen::zoom_levels).
    pub zoom_level: usize,
    /// The dot to mark as the cursor. It may lie outside the frame.
    pub cursor: Option<Point>,
    /// The number of states over which the colours of dying cells are spread.
    pub states: u16,
}

impl Frame {
    /// A dot's red, green and blue in the library's pictures. Those have no edge and no stamp.
    pub fn colour(&self, dot: Dot, theme: Theme) -> Option<[u8; 3]> {
        let states = Shading::States(self.states);
        match dot {
            Dot::Empty => Some(theme.colour(states, 0)),
            Dot::Live => Some(theme.colour(states, 1)),
            Dot::Dying(state) => Some(theme.colour(states, state)),
            Dot::Density(shade) => Some(theme.colour(Shading::Density, shade)),
            Dot::Gradient(shade) => Some(theme.colour(Shading::Depth, shade)),
            Dot::Edge | Dot::Stamp => None,
        }
    }

    /// The frame for the renderer's shades of a camera's dots.
    pub(super) fn new(camera: &Camera, shades: &[u8], shading: Shading, states: u16) -> Self {
        let to_dot = |&shade: &u8| match (shade, shading) {
            (0, _) => Dot::Empty,
            (1, Shading::States(_)) => Dot::Live,
            (_, Shading::States(_)) => Dot::Dying(shade),
            (_, Shading::Density) => Dot::Density(shade),
            (_, Shading::Depth) => Dot::Gradient(shade),
        };
        Self {
            size: camera.dots(),
            dots: shades.iter().map(to_dot).collect(),
            zoom_level: camera.level_index(),
            cursor: None,
            states,
        }
    }

    /// Draws a border round a finite world of this size.
    pub(super) fn add_edges(&mut self, camera: &Camera, world: Size) {
        let first = camera.dot_of(&BigPoint::default());
        let last = camera.dot_of(&BigPoint::new(world.width - 1, world.height - 1));
        for x in (first.x - 1).max(0)..=(last.x + 1).min(self.size.width as i64) {
            self.overlay(x, first.y - 1, Dot::Edge);
            self.overlay(x, last.y + 1, Dot::Edge);
        }
        for y in first.y.max(0)..=last.y.min(self.size.height as i64) {
            self.overlay(first.x - 1, y, Dot::Edge);
            self.overlay(last.x + 1, y, Dot::Edge);
        }
    }

    /// Draws the stamp at the cursor, or marks the cursor if there is no stamp.
    pub(super) fn add_cursor(&mut self, camera: &Camera, cursor: &BigPoint, stamp: Option<&Stamp>) {
        let cursor = camera.dot_of(cursor);
        let Some(stamp) = stamp else {
            self.cursor = Some(cursor);
            return;
        };
        let shift = camera.shift().min(i64::BITS - 1);
        for (offset, _) in stamp.cells() {
            let x = cursor.x + (offset.x >> shift);
            let y = cursor.y + (offset.y >> shift);
            self.overlay(x, y, Dot::Stamp);
        }
    }

    /// Sets a dot, unless it is outside the frame or already shows something greater.
    fn overlay(&mut self, x: i64, y: i64, dot: Dot) {
        if self.size.contains(Point::new(x, y)) {
            let shown = &mut self.dots[y as usize * self.size.width + x as usize];
            *shown = dot.max(*shown);
        }
    }
}
