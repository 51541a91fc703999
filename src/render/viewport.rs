//! Which cells a picture shows, and the shade of each of its dots.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;

use crate::base::budget::Budget;
use crate::base::count::{Count, MAX_COUNT_BITS};
use crate::base::error::{Error, Reason, Result, quoted};
use crate::base::geometry::{BigPoint, Bounds, Rect, Size};
use crate::base::states;
use crate::pattern::{Pattern, TREE_CENTRE};
use crate::store::bits;
use crate::universe::Universe;

/// The most pixels in a picture, and on its side.
const MAX_PIXELS: u64 = 1 << 28;
const MAX_SIDE: u64 = 1 << 20;

/// The most pixels to a cell's side, unless the user asks for more.
const USUAL_ZOOM: u64 = 24;

/// From this many pixels to a cell, a line is left between the cells.
const GAPS_FROM: usize = 6;

/// The pixels for each cell of a picture. It parses from, and displays as, a number from 1 to 1024,
/// or a fraction such as `1/16` whose lower part is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// A *dot* is `zoom` pixels wide, and stands for 2 to the power `shift` cells a side.
    pub(crate) zoom: usize,
    pub(crate) shift: u32,
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.shift == 0 {
            write!(f, "{}", self.zoom)
        } else {
            write!(f, "1/{}", BigInt::from(1) << self.shift)
        }
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shift = |cells: &Count| (cells.0.count_ones() == 1).then(|| cells.0.bits() as u32 - 1);
        let scale = match text.trim().strip_prefix("1/") {
            Some(cells) => cells
                .parse()
                .ok()
                .as_ref()
                .and_then(shift)
                .map(|shift| Self { zoom: 1, shift }),
            None => match text.trim().parse::<f64>() {
                Ok(zoom @ 1.0..=1024.0) if zoom.fract() == 0.0 => Some(Self {
                    zoom: zoom as usize,
                    shift: 0,
                }),
                Ok(part @ 1e-18..1.0) if part.log2().fract() == 0.0 => Some(Self {
                    zoom: 1,
                    shift: -part.log2() as u32,
                }),
                _ => None,
            },
        };
        scale.ok_or_else(|| {
            Error::invalid(format!(
                "{} is not pixels to a cell: 1 to 1024, or 1/2, 1/4, 1/8 and so on",
                quoted(text)
            ))
        })
    }
}

/// What the shades from 1 up mean. Shade 0 is always empty space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shading {
    /// A cell's state, of this many.
    States(u16),
    /// How full a dot of many cells is.
    Density,
    /// The highest layer that holds a cell.
    Depth,
}

#[derive(Clone, Debug)]
pub(crate) struct Viewport {
    /// The top left cell. Dots line up with the squares of a tree, if that is to be drawn.
    pub(crate) corner: BigPoint,
    pub(crate) dots: Size,
    pub(crate) scale: Scale,
    pub(crate) shading: Shading,
    /// The layers that [`Shading::Depth`] spans.
    pub(crate) layers: [i64; 2],
    /// Whether the time matters more than a lone cell in a large, busy board.
    pub(crate) is_hasty: bool,
    pub(crate) budget: Budget,
}

impl Viewport {
    /// One that shows a whole bounded world, or else `bounds` with a margin, in about `side` pixels.
    pub(crate) fn framing(
        universe: &Universe,
        bounds: Option<Bounds>,
        scale: Option<Scale>,
        side: u64,
    ) -> Result<Self> {
        let whole = universe
            .world()
            .finite_size()
            .map(|volume| Bounds::from(volume.rect()));
        let margin = u8::from(whole.is_none());
        let bounds = whole
            .or(bounds)
            .unwrap_or_else(|| Size::new(1, 1).rect().into());
        let longer = bounds
            .width
            .clone()
            .max(bounds.height.clone())
            .plus(&u64::from(2 * margin).into());
        let scale = scale.unwrap_or_else(|| Scale {
            zoom: (side / longer.at_most(side)).min(USUAL_ZOOM) as usize,
            shift: ((longer.0 - 1u8) / (side + side / 4))
                .bits()
                .min(4 * MAX_COUNT_BITS) as u32,
        });
        let span = |start: &BigInt, length: &Count, centre: i64| {
            let centre = centre * i64::from(margin);
            let first = ((start - centre) >> scale.shift) - margin;
            let last =
                ((start - centre + BigInt::from(length.0.clone()) - 1u8) >> scale.shift) + margin;
            (
                (&first << scale.shift) + centre,
                Count((last - first + 1u8).into_parts().1),
            )
        };
        let ((x, width), (y, height)) = (
            span(&bounds.x, &bounds.width, TREE_CENTRE.x),
            span(&bounds.y, &bounds.height, TREE_CENTRE.y),
        );
        let [columns, rows] =
            [&width, &height].map(|dots| dots.at_most(u64::MAX).saturating_mul(scale.zoom as u64));
        if columns.max(rows) > MAX_SIDE || columns * rows > MAX_PIXELS {
            let [columns, rows] = [width.0 * scale.zoom, height.0 * scale.zoom];
            return Err(Error::limit(format!(
                "a picture of {columns}x{rows} pixels is above the limit of {MAX_PIXELS}, or {MAX_SIDE} a side"
            )).with_reason(Reason::PictureTooLarge));
        }
        let shading = match scale.shift {
            _ if universe.rule().is_3d() => Shading::Depth,
            0 => Shading::States(universe.rule().states()),
            _ => Shading::Density,
        };
        let dots = Size::new(columns as usize / scale.zoom, rows as usize / scale.zoom);
        Ok(Self {
            corner: BigPoint::new(x, y),
            dots,
            scale,
            shading,
            layers: bounds.layers,
            is_hasty: false,
            budget: universe.budget(),
        })
    }

    pub(super) fn pixels(&self) -> Size {
        Size::new(
            self.dots.width * self.scale.zoom,
            self.dots.height * self.scale.zoom,
        )
    }

    /// The shade of each dot, in reading order.
    pub(crate) fn shades(&self, pattern: &Pattern) -> Result<Vec<u8>> {
        let (Self { corner, dots, .. }, shift) = (self, self.scale.shift);
        if self.shading == Shading::Density {
            // A soup is half full and its ash a thirtieth, so the root spreads them over the shades.
            let shade = |density: f32| {
                if density > 0.0 {
                    1 + (254.0 * (2.0 * density).sqrt().min(1.0)) as u8
                } else {
                    0
                }
            };
            return Ok(pattern
                .densities(corner, shift, *dots, self.is_hasty, self.budget)?
                .into_iter()
                .map(shade)
                .collect());
        }
        let mut shades = vec![0; dots.width * dots.height];
        let reach = |dots: usize| {
            [
                0,
                ((dots as i128) << shift.min(64)).min(i64::MAX.into()) as i64 - 1,
            ]
        };
        let [low, high] = self.layers.map(|z| z as f64);
        pattern.try_for_each_in(
            corner,
            Rect::new(reach(dots.width), reach(dots.height)),
            |at, words| {
                let height = 1
                    + (254.0 * ((at.z as f64 - low + 0.5) / (high - low + 1.0)).clamp(0.0, 1.0))
                        as u8;
                for bit in bits::ones(words[0]) {
                    let [x, y] = [at.x.saturating_add(bit as i64), at.y]
                        .map(|place| (place >> shift.min(63)) as usize);
                    if x < dots.width && y < dots.height {
                        shades[y * dots.width + x] = if self.shading == Shading::Depth {
                            height
                        } else {
                            states::decode(words, bit)
                        };
                    }
                }
                Ok(())
            },
        )?;
        Ok(shades)
    }

    /// Calls `visit` with the shades of each row of pixels.
    pub(super) fn try_for_each_row(
        &self,
        pattern: &Pattern,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (zoom, blank) = (self.scale.zoom, vec![0; self.pixels().width]);
        let drawn = zoom - usize::from(zoom >= GAPS_FROM);
        let mut row = blank.clone();
        for shades in self.shades(pattern)?.chunks_exact(self.dots.width) {
            row.chunks_exact_mut(zoom)
                .zip(shades)
                .for_each(|(pixels, &shade)| pixels[..drawn].fill(shade));
            (0..zoom).try_for_each(|y| visit(if y < drawn { &row } else { &blank }))?;
        }
        Ok(())
    }
}
