//! Colouring cells by their age.

use super::camera::Camera;
use crate::base::count::Count;

/// A dot's shade falls by this much each time its age doubles. An age is one byte, so it can double
/// seven times, and those span nearly all the shades.
const SHADES_PER_DOUBLING: u32 = 36;

/// The age of each dot, which is the number of frames for which it has been set. The ages start
/// again whenever the camera moves.
#[derive(Default)]
pub(super) struct Ages {
    last_camera: Option<Camera>,
    last_generation: Option<Count>,
    ages: Vec<u8>,
}

impl Ages {
    /// Replaces each shade above 0 with one that is higher the younger its dot is.
    pub(super) fn recolour(&mut self, shades: &mut [u8], camera: &Camera, generation: &Count) {
        if self.last_camera.as_ref() != Some(camera) {
            self.last_camera = Some(camera.clone());
            self.ages = vec![0; shades.len()];
        }
        // Drawing the same generation again makes nothing older.
        let elapsed = u8::from(self.last_generation.as_ref() != Some(generation));
        self.last_generation = Some(generation.clone());

        for (shade, age) in shades.iter_mut().zip(&mut self.ages) {
            if *shade == 0 {
                *age = 0;
            } else {
                *age = age.saturating_add(elapsed).max(1);
                *shade = u8::MAX - (SHADES_PER_DOUBLING * age.ilog2()) as u8;
            }
        }
    }
}
