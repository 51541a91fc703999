//! Colouring cells by age.

use super::view::View;
use crate::Count;

/// For how many frames each dot has been set, while the view has stayed the same.
#[derive(Default)]
pub(super) struct Ages {
    seen: Option<(View, Count)>,
    frames: Vec<u8>,
}

impl Ages {
    /// The young are green, and the old blue.
    pub(super) fn recolour(&mut self, shades: &mut [u8], view: &View, generation: &Count) {
        let last = self
            .seen
            .replace((view.clone(), generation.clone()))
            .filter(|seen| seen.0 == *view);
        if last.is_none() {
            self.frames = vec![0; shades.len()];
        }
        let has_passed = last.is_none_or(|last| last.1 != *generation);
        for (shade, frames) in shades.iter_mut().zip(&mut self.frames) {
            *frames = if *shade == 0 {
                0
            } else {
                frames.saturating_add(has_passed.into()).max(1)
            };
            *shade = if *shade == 0 {
                0
            } else {
                255 - (36 * frames.ilog2()) as u8
            };
        }
    }
}
