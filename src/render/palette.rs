//! Colours.

use std::fmt;
use std::str::FromStr;

use super::Shading;
use crate::base::error::{Error, Result};
use crate::base::names::{name_of, named};

pub(crate) type Rgb = [u8; 3];

/// The colours of a picture. It parses from, and displays as, its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white, so that a picture with a pixel for each cell reads back as a board.
    #[default]
    Light,
    /// Light cells on nearly black.
    Dark,
}

const THEMES: [(Theme, &str); 2] = [(Theme::Light, "light"), (Theme::Dark, "dark")];

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(name_of(&THEMES, self))
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named(&THEMES, text, "a theme")
    }
}

/// The colour at `part`, from 0 to 1, of the way through these.
fn blend(stops: &[Rgb], part: f32) -> Rgb {
    let place = part.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let (from, to) = (stops[place.floor() as usize], stops[place.ceil() as usize]);
    std::array::from_fn(|n| {
        (f32::from(from[n]) + place.fract() * (f32::from(to[n]) - f32::from(from[n]))).round() as u8
    })
}

impl Theme {
    pub(crate) fn colour(self, shading: Shading, shade: u8) -> Rgb {
        let pick = |light: Rgb, dark: Rgb| if self == Self::Light { light } else { dark };
        let (paper, ink) = (
            pick([255; 3], [13, 17, 23]),
            pick([16, 24, 40], [240, 246, 252]),
        );
        let part = |first: u8, last: u16| {
            f32::from(shade - first) / f32::from((last - u16::from(first)).max(1))
        };
        match (shading, shade) {
            (_, 0) => paper,
            (Shading::States(_), 1) => ink,
            (Shading::States(states), _) => {
                let stops = [
                    [232, 72, 48],
                    [245, 176, 40],
                    [52, 176, 140],
                    pick([150, 190, 240], [44, 76, 160]),
                ];
                blend(&stops, part(2, states.max(6) - 1))
            }
            (Shading::Density, _) => {
                blend(&[pick([112, 150, 214], [56, 104, 184]), ink], part(1, 255))
            }
            (Shading::Depth, _) => blend(
                &[[36, 84, 232], [24, 168, 184], [56, 208, 80]],
                part(1, 255),
            ),
        }
    }

    /// Three bytes for each shade that there can be.
    pub(super) fn palette(self, shading: Shading) -> Vec<u8> {
        let last = if let Shading::States(states) = shading {
            (states - 1) as u8
        } else {
            u8::MAX
        };
        (0..=last)
            .flat_map(|shade| self.colour(shading, shade))
            .collect()
    }
}
