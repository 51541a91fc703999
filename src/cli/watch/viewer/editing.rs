//! Changing the cells, the rule and the world. Each change starts a new timeline, and can be undone.

use std::sync::Arc;

use num_bigint::BigInt;

use super::Viewer;
use super::timeline::{MAX_BYTES, Moment, Timeline};
use crate::UniverseBuilder;
use crate::base::geometry::{BigPoint, Orientation};
use crate::cli::failure::{Failure, Result};
use crate::format::{self, PatternFile};
use crate::pattern::{self};
use crate::{Bounds, Pattern, Point, Seed, Size, Universe};

/// A change copies the pattern, so it is refused where that would keep the keys waiting.
const MAX_AREA: f64 = (1 << 28) as f64;
const MAX_STAMPED: u64 = 1_000_000;
const MAX_UNDOS: usize = 1000;

/// The most cells on a side of the patch of soup for an endless world.
const MAX_SOUP_SIDE: u64 = 4096;

#[derive(Default)]
pub(super) struct Editor {
    /// Present while editing.
    pub(super) cursor: Option<BigPoint>,
    /// Cells that are about to be placed, counted from the cursor.
    pub(super) stamp: Option<Vec<(Point, u8)>>,
    /// The cell by which the mouse is dragging the view.
    pub(super) grip: Option<BigPoint>,
    /// The state that the mouse is drawing.
    pen: Option<u8>,
    /// Each has a timeline's start, its present, and the number of its last edit.
    undos: Vec<(Arc<Universe>, Moment, u64)>,
    /// The numbers of the last edit that was made, that is in effect, and that was saved.
    made: u64,
    pub(super) current: u64,
    pub(super) saved: u64,
}

impl Editor {
    pub(super) fn is_unsaved(&self) -> bool {
        self.current != self.saved
    }
}

impl Viewer {
    pub(super) fn begin_editing(&mut self) {
        self.pause();
        self.editor
            .cursor
            .get_or_insert_with(|| self.view.centre.clone());
        if self.universe().rule().is_3d() && self.slice.is_none() {
            self.slice = Some(
                self.timeline
                    .now
                    .bounds
                    .as_ref()
                    .map_or(0, |bounds| bounds.layers[0]),
            );
        }
        // Only there does a place on the screen stand for one cell.
        if self.editor.stamp.is_none() && self.view.distance > 1 {
            self.view.distance = 0;
        }
    }

    pub(super) fn move_cursor(&mut self, [right, down]: [i64; 2]) {
        let step = BigPoint::new(
            BigInt::from(right) << self.view.shift(),
            BigInt::from(down) << self.view.shift(),
        );
        let Some(cursor) = self.editor.cursor.as_ref().map(|cursor| cursor.plus(&step)) else {
            return;
        };
        if !self.view.shows(&cursor) {
            self.view.centre = cursor.clone();
        }
        self.editor.cursor = Some(cursor);
    }

    /// Makes `universe` the run on view, as one more step that can be undone.
    pub(super) fn commit(&mut self, universe: Universe) -> Result<()> {
        let before = std::mem::replace(
            &mut self.timeline,
            Timeline::new(Arc::new(universe), self.messages.clone())?,
        );
        let (editor, budget) = (&mut self.editor, before.start.budget());
        editor
            .undos
            .push((before.start, before.now, editor.current));
        (editor.made, editor.current) = (editor.made + 1, editor.made + 1);
        let bytes =
            |undos: &[(_, Moment, _)]| undos.iter().map(|undo| 2 * undo.1.bytes).sum::<u64>();
        while editor.undos.len() > 1
            && (editor.undos.len() > MAX_UNDOS
                || bytes(&editor.undos) > MAX_BYTES
                || !budget.allows(4 * bytes(&editor.undos)))
        {
            editor.undos.remove(0);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let (start, now, edit) = self
            .editor
            .undos
            .pop()
            .ok_or_else(|| Failure::invalid("there is nothing to undo"))?;
        self.pause();
        (self.timeline, self.editor.current) =
            (Timeline::new(start.clone(), self.messages.clone())?, edit);
        self.timeline.arrive(
            start.with_cells(now.pattern.clone(), now.generation.clone())?,
            now,
        );
        self.slice = self.slice.filter(|_| start.rule().is_3d());
        Ok(())
    }

    pub(super) fn replace_cells(&mut self, pattern: Pattern) -> Result<()> {
        let pattern = if self.universe().rule().is_3d() {
            pattern.raised(0).unwrap_or_default()
        } else {
            pattern
        };
        self.commit(
            self.universe()
                .with_cells(pattern, self.timeline.now.generation.clone())?,
        )
    }

    pub(super) fn reopen(&mut self, choices: &UniverseBuilder) -> Result<()> {
        let Moment {
            pattern,
            generation,
            ..
        } = self.timeline.now.clone();
        let world = self.universe().world().clone();
        self.commit(self.universe().reopened(pattern, generation, choices)?)?;
        if *self.universe().world() != world {
            self.fit_afresh();
        }
        Ok(())
    }

    /// Gives some cells, counted from the cursor, other states. They land where the world puts them.
    fn change(&mut self, cells: impl Iterator<Item = (Point, u8)>) -> Result<()> {
        let (Some(cursor), now, world) = (
            &self.editor.cursor,
            &self.timeline.now,
            self.universe().world(),
        ) else {
            return Ok(());
        };
        let corner = if world.board.is_some() {
            BigPoint::default()
        } else {
            cursor.clone()
        };
        let is_near = now.bounds.clone().is_none_or(|bounds| {
            bounds
                .shifted(&BigPoint::default().minus(&corner))
                .to_rect()
                .is_some()
        });
        if !is_near || now.pattern.occupied_area() > MAX_AREA {
            return Err(Failure::limit(
                "this pattern is too large to edit here; 0 rewinds, C clears",
            ));
        }
        let outside = || Failure::invalid("that is outside the world");
        let at = cursor
            .minus(&corner)
            .to_point()
            .ok_or_else(outside)?
            .with_z(self.slice.unwrap_or(0));
        world
            .locate(at)
            .filter(|&place| place == at)
            .ok_or_else(outside)?;
        let places = cells.filter_map(|(cell, state)| {
            Some((
                world.locate(Point {
                    x: at.x + cell.x,
                    y: at.y + cell.y,
                    z: at.z.checked_add(cell.z)?,
                })?,
                state,
            ))
        });
        let changes = Vec::from_iter(rustc_hash::FxHashMap::from_iter(places));
        self.replace_cells(
            now.pattern
                .edited(&corner, &changes, self.universe().budget())?,
        )
    }

    fn state_at_cursor(&self) -> u8 {
        let cursor = self.editor.cursor.clone().unwrap_or_default();
        self.timeline
            .now
            .pattern
            .clone()
            .shifted(&BigPoint::default().minus(&cursor))
            .state(Point::default().with_z(self.slice.unwrap_or(0)))
    }

    /// Places the stamp, or else turns the cell at the cursor on or off.
    pub(super) fn press(&mut self) -> Result<()> {
        match self.editor.stamp.clone() {
            Some(stamp) => self.change(stamp.into_iter()),
            None if self.editor.cursor.is_some() => {
                self.change([(Point::default(), u8::from(self.state_at_cursor() == 0))].into_iter())
            }
            None => Err(Failure::invalid("e gives a cursor to draw with")),
        }
    }

    /// A stroke that starts on a live cell erases.
    pub(super) fn begin_stroke(&mut self, cell: BigPoint, erases: bool) -> Result<()> {
        (self.editor.cursor, self.editor.pen) = (Some(cell), None);
        if self.editor.stamp.is_some() {
            return self.press();
        }
        let state = u8::from(!erases && self.state_at_cursor() == 0);
        self.change([(Point::default(), state)].into_iter())
            .map(|()| self.editor.pen = Some(state))
    }

    /// Draws a line back to where the mouse last was. The whole stroke is undone at once.
    pub(super) fn continue_stroke(&mut self, cell: BigPoint) -> Result<()> {
        let back = self
            .editor
            .cursor
            .replace(cell.clone())
            .and_then(|last| last.minus(&cell).to_point());
        let (Some(state), Some(back)) = (self.editor.pen, back) else {
            return Ok(());
        };
        let length = back.x.abs().max(back.y.abs()).clamp(1, 10_000);
        let part =
            |whole: i64, step: i64| (whole as f64 * step as f64 / length as f64).round() as i64;
        self.change(
            (0..=length).map(|step| (Point::new(part(back.x, step), part(back.y, step)), state)),
        )?;
        if self.editor.undos.len() > 1 {
            self.editor.undos.pop();
        }
        Ok(())
    }

    /// A finite world is filled whole, and an endless one where it is on the screen.
    pub(super) fn fill_with_soup(&mut self) -> Result<()> {
        let (world, dots) = (self.universe().world(), self.view.dots());
        let side = |dots: usize, room: Option<usize>| {
            room.filter(|&room| room > 0).unwrap_or(
                ((dots as u64) << self.view.shift().min(12)).clamp(1, MAX_SOUP_SIDE) as usize,
            )
        };
        let room = world.board.map(|board| board.size);
        let size = Size::new(
            side(dots.width, room.map(|size| size.width)),
            side(dots.height, room.map(|size| size.height)),
        );
        let volume = match (self.universe().rule().is_3d(), world.depth) {
            (true, None) => Size::new(16, 16).with_depth(16),
            (_, depth) => Size { depth, ..size },
        };
        let middle = BigPoint::new(volume.width / 2, volume.height / 2);
        let corner = if room.is_some() {
            BigPoint::default()
        } else {
            self.view.centre.minus(&middle)
        };
        self.replace_cells(
            pattern::soup_of(
                volume,
                0.5,
                Default::default(),
                Seed::random(),
                self.universe().resources().threads,
            )?
            .shifted(&corner),
        )
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        format::read(text.as_bytes(), self.universe().budget())
            .map_err(Failure::from)
            .and_then(|document| self.take_stamp(document))
            .map_err(|error| error.at("the paste"))
    }

    pub(super) fn take_stamp(&mut self, mut document: PatternFile) -> Result<()> {
        let (rule, pattern) = (self.universe().rule().clone(), document.pattern.clone());
        let other_rule = document
            .rule
            .take()
            .and_then(Result::ok)
            .filter(|own| *own != rule);
        if pattern.is_3d() && !rule.is_3d() {
            return Err(Failure::invalid(
                "that pattern has three dimensions, and this world two; in the list, o opens it",
            ));
        }
        document.take_rule(Some(rule))?;
        let is_small =
            |bounds: &Bounds| bounds.is_compact() && pattern.population() <= MAX_STAMPED.into();
        let bounds = pattern
            .bounds()
            .filter(is_small)
            .ok_or_else(|| Failure::limit(format!("a stamp has from 1 to {MAX_STAMPED} cells")))?;
        let middle = bounds.corner().plus(&BigPoint::new(
            &bounds.width.0 / 2u8,
            &bounds.height.0 / 2u8,
        ));
        let cells = pattern
            .cells(&middle)?
            .into_iter()
            .map(|(at, state)| (at.with_z(at.z.wrapping_sub(bounds.layers[0])), state));
        self.editor.stamp = Some(cells.collect());
        self.begin_editing();
        self.notice =
            other_rule.map(|own| format!("the stamp is meant for the rule {own}; R changes it"));
        Ok(())
    }

    pub(super) fn move_stamp(&mut self, motion: Orientation) {
        match &mut self.editor.stamp {
            Some(stamp) => stamp
                .iter_mut()
                .for_each(|cell| cell.0 = motion.apply(cell.0)),
            None => self.notice = Some("there is no stamp: p picks one, or paste one".into()),
        }
    }
}
