//! The cursor and what it draws. Each edit gives a new pattern, and leaves the old one as it was.

use rustc_hash::FxHashMap;

use super::command::Button;
use super::reply::Problem;
use super::stamp::Stamp;
use super::timeline::Timeline;
use crate::base::error::Error;
use crate::base::geometry::{BigPoint, Point};
use crate::pattern::Pattern;

/// An edit copies the pattern while the user waits, so a pattern that covers more cells than this
/// is refused. The value is an estimate.
const MAX_EDITED_AREA: f64 = (1 << 28) as f64;

/// The most steps in the line between two positions of the pointer. Zoomed far out, those can be
/// any distance apart, and the line is then dotted.
const MAX_LINE_STEPS: i64 = 10_000;

const DEAD: u8 = 0;
const ALIVE: u8 = 1;

#[derive(Default)]
pub(super) struct Editor {
    /// The cell at the cursor, while the cursor is shown.
    pub(super) cursor: Option<BigPoint>,
    pub(super) stamp: Option<Stamp>,
    /// The state that the pointer's current stroke draws.
    stroke_state: Option<u8>,
}

impl Editor {
    /// Hides the cursor, and drops the stamp.
    pub(super) fn close(&mut self) {
        self.cursor = None;
        self.stamp = None;
    }

    /// Places the stamp, or else turns the cell at the cursor on or off.
    pub(super) fn draw(&self, layer: Layer) -> Result<Pattern, Problem> {
        let cursor = self.cursor.as_ref().ok_or(Problem::NoCursor)?;
        match &self.stamp {
            Some(stamp) => layer.with_cells(cursor, stamp.cells()),
            None => layer.with_cells(cursor, &[(Point::default(), layer.toggled_state(cursor))]),
        }
    }

    /// Moves the cursor to `cell`, and draws or stamps there.
    pub(super) fn begin_stroke(
        &mut self,
        layer: Layer,
        cell: BigPoint,
        button: Button,
    ) -> Result<Pattern, Problem> {
        self.cursor = Some(cell.clone());
        self.stroke_state = None;
        if self.stamp.is_some() {
            return self.draw(layer);
        }
        let state = if button == Button::Erase {
            DEAD
        } else {
            layer.toggled_state(&cell)
        };
        let pattern = layer.with_cells(&cell, &[(Point::default(), state)])?;
        self.stroke_state = Some(state);
        Ok(pattern)
    }

    /// Stops the current stroke from drawing any further.
    pub(super) fn end_stroke(&mut self) {
        self.stroke_state = None;
    }

    /// Moves the cursor to `cell`. If a stroke is under way, it draws a line on the way there.
    pub(super) fn continue_stroke(
        &mut self,
        layer: Layer,
        cell: BigPoint,
    ) -> Result<Option<Pattern>, Problem> {
        let previous = self.cursor.replace(cell.clone());
        let way_back = previous.and_then(|previous| previous.minus(&cell).to_point());
        let (Some(state), Some(way_back)) = (self.stroke_state, way_back) else {
            return Ok(None);
        };
        let cells: Vec<_> = line_to(way_back).map(|offset| (offset, state)).collect();
        layer.with_cells(&cell, &cells).map(Some)
    }
}

/// The cells of a straight line from (0, 0) to `end`.
fn line_to(end: Point) -> impl Iterator<Item = Point> {
    let steps = end.x.abs().max(end.y.abs()).clamp(1, MAX_LINE_STEPS);
    (0..=steps).map(move |step| {
        let part = |length: i64| (length as f64 * step as f64 / steps as f64).round() as i64;
        Point::new(part(end.x), part(end.y))
    })
}

/// What the cursor draws on: layer `z` of a timeline's present. The plane is layer 0.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    timeline: &'a Timeline,
    z: i64,
}

impl<'a> Layer<'a> {
    pub(super) fn new(timeline: &'a Timeline, z: i64) -> Self {
        Self { timeline, z }
    }

    /// The state that turns a cell on if it is off, and otherwise off.
    fn toggled_state(self, cell: &BigPoint) -> u8 {
        let pattern = self.timeline.present().pattern.clone();
        let centred = pattern.shifted(&BigPoint::default().minus(cell));
        match centred.state(Point::default().with_z(self.z)) {
            DEAD => ALIVE,
            _ => DEAD,
        }
    }

    /// The present pattern with new states for some cells, which are given as offsets from
    /// `cursor`. A cell beyond an edge lands where the world puts it.
    fn with_cells(self, cursor: &BigPoint, cells: &[(Point, u8)]) -> Result<Pattern, Problem> {
        let universe = self.timeline.start();
        let world = universe.world();
        // Edits count in machine words. On the plane the cursor can be beyond their reach from
        // (0, 0), so they count from the cursor.
        let origin = if world.size().is_some() {
            BigPoint::default()
        } else {
            cursor.clone()
        };
        self.check_editable_from(&origin)?;

        let anchor = cursor
            .minus(&origin)
            .to_point()
            .map(|point| point.with_z(self.z))
            .filter(|&point| world.locate(point) == Some(point))
            .ok_or_else(|| Error::invalid("that is outside the world"))?;

        // Wrapping can bring two offsets to the same cell. The later one wins.
        let mut changes = FxHashMap::default();
        for &(offset, state) in cells {
            let Some(z) = anchor.z.checked_add(offset.z) else {
                continue;
            };
            let point = Point::new(anchor.x + offset.x, anchor.y + offset.y).with_z(z);
            if let Some(point) = world.locate(point) {
                changes.insert(point, state);
            }
        }
        let changes: Vec<_> = changes.into_iter().collect();
        let pattern = &self.timeline.present().pattern;
        Ok(pattern.edited(&origin, &changes, universe.budget())?)
    }

    fn check_editable_from(self, origin: &BigPoint) -> Result<(), Problem> {
        let present = self.timeline.present();
        let is_within_reach = present.bounds.clone().is_none_or(|bounds| {
            let from_origin = bounds.shifted(&BigPoint::default().minus(origin));
            from_origin.to_rect().is_some()
        });
        if !is_within_reach || present.pattern.occupied_area() > MAX_EDITED_AREA {
            return Err(Problem::TooLargeToEdit);
        }
        Ok(())
    }
}
