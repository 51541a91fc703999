//! Choosing a viewport that shows a whole world or a whole pattern.

use num_bigint::BigInt;

use super::{Scale, Shading, Viewport};
use crate::base::count::Count;
use crate::base::error::{Error, Reason, Result};
use crate::base::geometry::{BigPoint, Bounds, Point, Size};
use crate::pattern::TREE_CENTRE;
use crate::universe::Universe;

/// The most pixels in a picture. Drawing it then takes at most 256 MiB for the shades, and a
/// gibibyte for densities.
const MAX_PIXELS: u64 = 1 << 28;

/// The most pixels on one side of a picture.
const MAX_SIDE_PIXELS: u64 = 1 << 20;

/// The cells that a picture must show, and how its dots are laid over them.
struct Subject {
    bounds: Bounds,
    /// The number of empty dots on each side.
    margin: u8,
    /// A cell that must be the top left of a dot, whether or not that dot is in the picture.
    anchor: Point,
}

/// The dots along one axis of a picture.
struct Span {
    first_cell: BigInt,
    dots: Count,
}

impl Viewport {
    /// A viewport that shows the whole world if that is finite, and otherwise `bounds` with a
    /// margin. Unless a scale is given, the picture's longer side has about `side` pixels.
    pub(crate) fn framing(
        universe: &Universe,
        bounds: Option<Bounds>,
        scale: Option<Scale>,
        side: u64,
    ) -> Result<Self> {
        let subject = Subject::new(universe, bounds);
        let scale = scale.unwrap_or_else(|| Scale::fitting(&subject.longer_side(), side));
        let bounds = &subject.bounds;
        let columns = subject.span(&bounds.x, &bounds.width, subject.anchor.x, scale);
        let rows = subject.span(&bounds.y, &bounds.height, subject.anchor.y, scale);
        let dots = checked_size(&columns.dots, &rows.dots, scale)?;
        let shading = if universe.rule().is_3d() {
            Shading::Depth
        } else if scale.shift == 0 {
            Shading::States(universe.rule().states())
        } else {
            Shading::Density
        };
        Ok(Self {
            corner: BigPoint::new(columns.first_cell, rows.first_cell),
            dots,
            scale,
            shading,
            layers: bounds.layers,
            allows_sampling: false,
            budget: universe.budget(),
        })
    }
}

impl Subject {
    fn new(universe: &Universe, bounds: Option<Bounds>) -> Self {
        match universe.world().finite_size() {
            Some(size) => Self {
                bounds: size.into(),
                margin: 0,
                anchor: Point::new(0, 0),
            },
            // The cells may be in a tree, which is drawn exactly only if dots match its squares.
            None => Self {
                bounds: bounds.unwrap_or_else(|| Size::new(1, 1).into()),
                margin: 1,
                anchor: TREE_CENTRE,
            },
        }
    }

    /// The number of cells on the longer side, with the margins that it has at one cell to a dot.
    fn longer_side(&self) -> Count {
        let longer = Count::max(self.bounds.width(), self.bounds.height());
        longer.plus(&u64::from(2 * self.margin).into())
    }

    /// The dots that cover `length` cells from `start` on, and the margins.
    fn span(&self, start: &BigInt, length: &Count, anchor: i64, scale: Scale) -> Span {
        // These count from the anchor.
        let first_cell = start - anchor;
        let last_cell = &first_cell + BigInt::from(length.0.clone()) - 1u8;
        let first_dot = (first_cell >> scale.shift) - self.margin;
        let last_dot = (last_cell >> scale.shift) + self.margin;
        let (_, dots) = (last_dot - &first_dot + 1u8).into_parts();
        Span {
            first_cell: (first_dot << scale.shift) + anchor,
            dots: Count(dots),
        }
    }
}

/// The size with these numbers of dots, unless the picture would have too many pixels.
fn checked_size(columns: &Count, rows: &Count, scale: Scale) -> Result<Size> {
    let width = Count(&columns.0 * scale.zoom);
    let height = Count(&rows.0 * scale.zoom);
    match (width.to_u64(), height.to_u64()) {
        (Some(width @ ..=MAX_SIDE_PIXELS), Some(height @ ..=MAX_SIDE_PIXELS))
            if width * height <= MAX_PIXELS =>
        {
            Ok(Size::new(
                width as usize / scale.zoom,
                height as usize / scale.zoom,
            ))
        }
        _ => {
            let message = format!(
                "a picture of {width}x{height} pixels is above the limit of {MAX_PIXELS}, \
                 or {MAX_SIDE_PIXELS} a side"
            );
            Err(Error::limit(message).with_reason(Reason::PictureTooLarge))
        }
    }
}
