//! The parts of a session, and the actions that involve several of them.
//!
//! Each edit starts a new timeline at the present generation, and leaves a checkpoint of the old
//! one in the history.

use std::sync::Arc;

use super::command::{Button, Direction};
use super::editor::{Editor, Layer};
use super::history::History;
use super::playback::Playback;
use super::reply::{Notice, Problem, Reply};
use super::screen::Position;
use super::soup::soup_for;
use super::stamp::Stamp;
use super::timeline::Timeline;
use super::view::View;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Orientation, Size};
use crate::format::{self, PatternFile};
use crate::pattern::{Pattern, Seed};
use crate::rule::Rule;
use crate::universe::{Universe, UniverseBuilder};
use crate::world::{World, WorldKind};

pub(super) struct State {
    pub(super) timeline: Timeline,
    pub(super) playback: Playback,
    pub(super) view: View,
    pub(super) editor: Editor,
    pub(super) history: History,
}

// Moving in time.
impl State {
    pub(super) fn pause(&mut self) {
        self.playback.is_playing = false;
        self.timeline.cancel_jobs();
    }

    pub(super) fn toggle_play(&mut self) {
        if self.playback.is_playing || self.timeline.is_stepping() {
            self.pause();
        } else {
            self.playback.is_playing = true;
        }
    }

    fn step_length(&self) -> Count {
        self.playback.pace.step_length(&self.timeline.age())
    }

    pub(super) fn generation_after_step(&self) -> Count {
        self.timeline.present().generation.plus(&self.step_length())
    }

    pub(super) fn generation_before_step(&self) -> Count {
        let generation = &self.timeline.present().generation;
        generation.saturating_sub(&self.step_length())
    }

    /// Stops playing, and begins a step to `target`.
    pub(super) fn step_to(&mut self, target: Count) -> Result<()> {
        self.playback.is_playing = false;
        self.playback.on_commanded_step();
        self.timeline.begin_step(target)
    }

    /// Reacts to a step's having moved the present.
    pub(super) fn on_step_finished(&mut self) -> Option<Notice> {
        self.view.follow(&self.timeline);
        let present = self.timeline.present();
        let has_died_out =
            present.population.is_zero() && !self.timeline.start().rule().fills_empty_space();
        if !(self.playback.is_playing && has_died_out) {
            return None;
        }
        let notice = Notice::DiedOut(present.generation.clone());
        self.pause();
        Some(notice)
    }
}

// Moving the camera and the cursor.
impl State {
    pub(super) fn is_3d(&self) -> bool {
        self.timeline.start().rule().is_3d()
    }

    pub(super) fn update_area(&mut self) {
        self.view.update_area(self.timeline.start().world());
    }

    pub(super) fn move_cursor_or_camera(&mut self, direction: Direction) {
        self.view.is_following = false;
        let camera = &mut self.view.camera;
        let Some(cursor) = &mut self.editor.cursor else {
            camera.pan(direction.unit_step());
            return;
        };
        *cursor = cursor.plus(&camera.dots_to_cells(direction.unit_step()));
        if !camera.shows(cursor) {
            camera.centre = cursor.clone();
        }
    }

    /// Changes how three dimensions are shown.
    pub(super) fn change_3d_view(
        &mut self,
        change: impl FnOnce(&mut View, &Timeline),
    ) -> Option<Notice> {
        if !self.is_3d() {
            return Some(Notice::Needs3d);
        }
        change(&mut self.view, &self.timeline);
        // A dot of the projection stands for no single cell, so only a slice can be edited.
        if self.view.slice.is_none() {
            self.editor.close();
        }
        None
    }

    pub(super) fn toggle_cursor(&mut self) {
        if self.editor.cursor.is_some() {
            self.editor.close();
        } else {
            self.show_cursor();
        }
    }

    fn show_cursor(&mut self) {
        self.pause();
        if self.editor.cursor.is_none() {
            self.editor.cursor = Some(self.view.camera.centre.clone());
        }
        if self.is_3d() && self.view.slice.is_none() {
            let bounds = self.timeline.present().bounds.as_ref();
            self.view.slice = Some(bounds.map_or(0, |bounds| bounds.layers[0]));
        }
        // A stamp can be placed from afar, but drawing needs the cursor to point at one cell.
        if self.editor.stamp.is_none() && !self.view.camera.resolves_cells() {
            self.view.camera.zoom_out = 0;
        }
    }

    pub(super) fn dismiss(&mut self) {
        if self.editor.stamp.take().is_none() {
            self.editor.close();
        }
    }
}

// Drawing and stamping.
impl State {
    fn edited_z(&self) -> i64 {
        self.view.slice.unwrap_or(0)
    }

    fn draws_with(&self, button: Button) -> bool {
        self.editor.cursor.is_some() && button != Button::Pan
    }

    pub(super) fn draw(&mut self) -> Result<(), Problem> {
        let layer = Layer::new(&self.timeline, self.edited_z());
        let pattern = self.editor.draw(layer)?;
        Ok(self.replace_cells(pattern)?)
    }

    pub(super) fn pointer_down(&mut self, button: Button, at: Position) -> Result<(), Problem> {
        if !self.draws_with(button) {
            self.view.grab(at);
            return Ok(());
        }
        let layer = Layer::new(&self.timeline, self.edited_z());
        let cell = self.view.camera.cell_at(at);
        let pattern = self.editor.begin_stroke(layer, cell, button)?;
        if let Err(error) = self.replace_cells(pattern) {
            // The rest of the stroke would be merged with an edit that is no part of it.
            self.editor.end_stroke();
            return Err(error.into());
        }
        Ok(())
    }

    pub(super) fn pointer_drag(&mut self, button: Button, at: Position) -> Result<(), Problem> {
        if !self.draws_with(button) {
            self.view.drag_to(at);
            return Ok(());
        }
        let layer = Layer::new(&self.timeline, self.edited_z());
        let cell = self.view.camera.cell_at(at);
        if let Some(pattern) = self.editor.continue_stroke(layer, cell)? {
            self.replace_cells(pattern)?;
            self.history.merge_last_edits();
        }
        Ok(())
    }

    pub(super) fn pointer_move(&mut self, at: Position) {
        if self.editor.stamp.is_some() {
            self.editor.cursor = Some(self.view.camera.cell_at(at));
        }
    }

    pub(super) fn paste(&mut self, text: &str) -> Reply {
        let file = format::read(text.as_bytes(), self.timeline.start().budget())?;
        self.take_stamp(file)
    }

    pub(super) fn take_stamp(&mut self, file: PatternFile) -> Reply {
        let rule = self.timeline.start().rule();
        let other_rule = file.rule().filter(|&own| own != rule).cloned();
        self.editor.stamp = Some(Stamp::new(file, rule)?);
        self.show_cursor();
        Ok(other_rule.map(Notice::StampHasOtherRule))
    }

    pub(super) fn reorient_stamp(&mut self, orientation: Orientation) -> Option<Notice> {
        let Some(stamp) = &mut self.editor.stamp else {
            return Some(Notice::NoStamp);
        };
        stamp.reorient(orientation);
        None
    }
}

// Replacing the run, and taking that back.
impl State {
    /// Makes `universe` the start of the run, as one edit.
    fn commit(&mut self, universe: Universe) -> Result<()> {
        let edited = self.timeline.restarted(Arc::new(universe))?;
        let before = std::mem::replace(&mut self.timeline, edited);
        self.history
            .record_edit(before.start().clone(), before.present().clone());
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let Some(checkpoint) = self.history.pop() else {
            return Err(Error::invalid("there is nothing to undo"));
        };
        self.pause();
        self.timeline = self.timeline.restarted(checkpoint.start)?;
        self.history.current = checkpoint.revision;
        let universe = checkpoint.present.resume(self.timeline.start())?;
        self.timeline.set_present(universe, checkpoint.present);
        if !self.is_3d() {
            self.view.slice = None;
        }
        Ok(())
    }

    pub(super) fn replace_cells(&mut self, mut pattern: Pattern) -> Result<()> {
        if self.is_3d() {
            // The engines for three dimensions need layers, even if there is one or none.
            pattern = pattern.shifted_in_z(0).unwrap_or_default();
        }
        let generation = self.timeline.present().generation.clone();
        self.commit(self.timeline.start().with_cells(pattern, generation)?)
    }

    pub(super) fn fill_with_soup(&mut self, seed: Seed) -> Result<()> {
        self.replace_cells(soup_for(self.timeline.start(), &self.view.camera, seed)?)
    }

    /// Plays a file's pattern in its own rule and world. The file must be one that the user can
    /// open again, because its cells do not count as unsaved.
    pub(super) fn open(&mut self, file: PatternFile) -> Result<()> {
        let had_unsaved_edits = self.history.has_unsaved_edits();
        self.commit(self.timeline.start().with_file(file)?)?;
        if !had_unsaved_edits {
            self.history.saved = self.history.current;
        }
        self.editor.close();
        self.playback.is_playing = true;
        self.view.slice = None;
        self.view.show_new_run(&self.timeline);
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule, world: Option<World>) -> Result<()> {
        let mut choices = Universe::builder().rule(rule);
        if let Some(world) = world {
            choices = choices.world(world);
        }
        self.reopen(&choices)
    }

    pub(super) fn set_world(
        &mut self,
        kind: Option<WorldKind>,
        size: Option<Size>,
    ) -> Result<(), Problem> {
        let mut choices = Universe::builder();
        if let Some(kind) = kind {
            let has_size = size.is_some() || self.timeline.start().world().size().is_some();
            if kind != WorldKind::INFINITE && !has_size {
                return Err(Problem::WorldNeedsSize(kind));
            }
            choices = choices.world_kind(kind);
        }
        if let Some(size) = size {
            choices = choices.size(size);
        }
        Ok(self.reopen(&choices)?)
    }

    /// Moves the present cells to the rule and the world that `choices` give.
    fn reopen(&mut self, choices: &UniverseBuilder) -> Result<()> {
        let start = self.timeline.start();
        let present = self.timeline.present().clone();
        let reopened = start.reopened(present.pattern, present.generation, choices)?;
        let is_new_world = reopened.world() != start.world();
        self.commit(reopened)?;
        if is_new_world {
            self.view.show_new_run(&self.timeline);
        }
        Ok(())
    }
}
