//! Which cells are on the screen, and how large.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use ratatui::layout::{Position, Rect};

use crate::base::geometry::BigPoint;
use crate::pattern::TREE_CENTRE;
use crate::render::{Scale, Shading, Viewport};
use crate::{Bounds, Size};

/// How many *dots* a character shows. All but `Single` make them look square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Two characters a dot.
    Double,
    Single,
    HalfBlocks,
    Braille,
}

const STYLES: [Style; 4] = [
    Style::Double,
    Style::Single,
    Style::HalfBlocks,
    Style::Braille,
];

/// Enough for the widest pattern that a file can hold.
const FARTHEST: u32 = 8200;

impl Style {
    /// The dots across and down that make one glyph, and the columns that it takes.
    pub(super) fn glyph(self) -> (usize, usize, usize) {
        match self {
            Self::Double => (1, 1, 2),
            Self::Single => (1, 1, 1),
            Self::HalfBlocks => (1, 2, 1),
            Self::Braille => (2, 4, 1),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct View {
    /// The cell in the middle.
    pub(super) centre: BigPoint,
    /// The styles in turn, and then each time twice the cells to a dot's side.
    pub(super) distance: u32,
    pub(super) area: Rect,
}

impl View {
    pub(super) fn style(&self) -> Style {
        STYLES[self.distance.min(3) as usize]
    }

    /// A dot is 2 to this power cells a side.
    pub(super) fn shift(&self) -> u32 {
        self.distance.saturating_sub(3)
    }

    pub(super) fn dots(&self) -> Size {
        let (across, down, columns) = self.style().glyph();
        Size::new(
            usize::from(self.area.width) / columns * across,
            usize::from(self.area.height) * down,
        )
    }

    /// The top left cell. Dots keep to one grid, so that panning does not make them shimmer.
    pub(super) fn corner(&self) -> BigPoint {
        let start = |centre: &BigInt, dots: usize, grid: i64| {
            ((((centre - grid) >> self.shift()) - dots / 2) << self.shift()) + grid
        };
        BigPoint::new(
            start(&self.centre.x, self.dots().width, TREE_CENTRE.x),
            start(&self.centre.y, self.dots().height, TREE_CENTRE.y),
        )
    }

    pub(super) fn camera(&self, states: u16, budget: crate::base::budget::Budget) -> Viewport {
        let shading = if self.shift() == 0 {
            Shading::States(states)
        } else {
            Shading::Density
        };
        let scale = Scale {
            zoom: 1,
            shift: self.shift(),
        };
        Viewport {
            corner: self.corner(),
            dots: self.dots(),
            scale,
            shading,
            layers: [0; 2],
            is_hasty: true,
            budget,
        }
    }

    /// The first cell of the character at a place on the screen.
    pub(super) fn cell_at(&self, Position { x, y }: Position) -> BigPoint {
        let (across, down, columns) = self.style().glyph();
        let (x, y) = (
            usize::from(x.saturating_sub(self.area.x)) / columns * across,
            usize::from(y.saturating_sub(self.area.y)) * down,
        );
        self.corner().plus(&BigPoint::new(
            BigInt::from(x) << self.shift(),
            BigInt::from(y) << self.shift(),
        ))
    }

    /// The column and row of the dot that holds a cell. One that is far off the screen is brought nearer.
    pub(super) fn dot_of(&self, cell: &BigPoint) -> [i64; 2] {
        let within = cell.minus(&self.corner());
        [within.x, within.y].map(|place| {
            (place >> self.shift())
                .clamp(i32::MIN.into(), i32::MAX.into())
                .to_i64()
                .unwrap_or(0)
        })
    }

    pub(super) fn shows(&self, cell: &BigPoint) -> bool {
        let [x, y] = self.dot_of(cell);
        (0..self.dots().width as i64).contains(&x) && (0..self.dots().height as i64).contains(&y)
    }

    /// By eighths of the screen.
    pub(super) fn pan(&mut self, [right, down]: [i64; 2]) {
        let step = |dots: usize, count: i64| {
            BigInt::from((dots as i64 / 8).max(1) * count) << self.shift()
        };
        self.centre = self.centre.plus(&BigPoint::new(
            step(self.dots().width, right),
            step(self.dots().height, down),
        ));
    }

    /// The cell at `about` stays where it is.
    pub(super) fn zoom(&mut self, out: i32, about: Option<Position>) {
        let before = about.map(|at| self.cell_at(at));
        self.distance = self.distance.saturating_add_signed(out).min(FARTHEST);
        if let Some((before, at)) = before.zip(about) {
            self.centre = self.centre.plus(&before.minus(&self.cell_at(at)));
        }
    }

    /// Goes no nearer than `nearest`.
    pub(super) fn fit(&mut self, bounds: &Bounds, nearest: u32) {
        let (width, height) = (
            BigInt::from(bounds.width.0.clone()),
            BigInt::from(bounds.height.0.clone()),
        );
        self.centre = bounds
            .corner()
            .plus(&BigPoint::new(&width / 2, &height / 2));
        let last = bounds
            .corner()
            .plus(&BigPoint::new(&width - 1, &height - 1));
        // No screen is more than 2^18 dots across.
        self.distance = nearest.max((width.max(height).bits() as u32).saturating_sub(16));
        while !self.area.is_empty()
            && self.distance < FARTHEST
            && !(self.shows(&bounds.corner()) && self.shows(&last))
        {
            self.distance += 1;
            if self.shift() as u64 > bounds.width.0.bits().max(bounds.height.0.bits()) {
                break;
            }
        }
    }
}
