//! Filling a world with random cells.

use super::camera::Camera;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Size};
use crate::pattern::{self, Pattern, Seed, Symmetry};
use crate::universe::Universe;

/// Along an endless axis, a soup is at most 2 to this power cells long. A square of that size is
/// the board on which the viewer is measured to play at 60 frames a second.
const MAX_SIDE_BITS: u32 = 12;

/// The size of a soup in endless space. It is small because many 3D rules grow without limit.
const SIZE_IN_ENDLESS_SPACE: Size = Size::new(16, 16).with_depth(16);

const DENSITY: f64 = 0.5;

/// A soup that fills a finite world, and that fills an endless one where the camera sees it.
pub(super) fn soup_for(universe: &Universe, camera: &Camera, seed: Seed) -> Result<Pattern> {
    let size = soup_size(universe, camera);
    let threads = universe.resources().threads;
    let soup = pattern::generate_soup(size, DENSITY, Symmetry::default(), seed, threads)?;
    if universe.world().size().is_some() {
        return Ok(soup);
    }
    let half_size = BigPoint::new(size.width / 2, size.height / 2);
    Ok(soup.shifted(&camera.centre.minus(&half_size)))
}

fn soup_size(universe: &Universe, camera: &Camera) -> Size {
    // An endless side has length 0 here.
    let world = universe.world().size().unwrap_or(Size::new(0, 0));
    if universe.rule().is_3d() && world.depth.is_none() {
        return SIZE_IN_ENDLESS_SPACE;
    }
    let side = |world_side: usize, dots: usize| {
        if world_side > 0 {
            return world_side;
        }
        let visible_cells = (dots as u64) << camera.shift().min(MAX_SIDE_BITS);
        visible_cells.clamp(1, 1 << MAX_SIDE_BITS) as usize
    };
    let dots = camera.dots();
    Size {
        width: side(world.width, dots.width),
        height: side(world.height, dots.height),
        depth: world.depth,
    }
}
