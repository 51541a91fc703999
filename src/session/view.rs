//! How the run is looked at: where the camera goes, and what it makes of the cells.

use super::ages::Ages;
use super::camera::Camera;
use super::frame::Frame;
use super::projection::{ViewAngle, project};
use super::screen::{Position, Screen};
use super::timeline::Timeline;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Bounds, Point, Size};
use crate::pattern::Pattern;
use crate::render::Shading;
use crate::world::World;

/// A preview is drawn without its rule. No pattern of the gallery has more states than this.
const PREVIEW_STATES: u16 = 3;

pub(super) struct View {
    pub(super) screen: Screen,
    pub(super) camera: Camera,
    /// Whether the camera is fitted to the pattern after every step.
    pub(super) is_following: bool,
    /// In three dimensions, the layer that is shown alone. Without one, all are projected.
    pub(super) slice: Option<i64>,
    pub(super) angle: ViewAngle,
    /// It is present while cells are coloured by age.
    ages: Option<Ages>,
    /// The cell by which the pointer last took hold of the board.
    grabbed_cell: Option<BigPoint>,
}

impl View {
    pub(super) fn new(screen: Screen) -> Self {
        Self {
            screen,
            camera: Camera::new(screen.zoom_levels, screen.size),
            is_following: false,
            slice: None,
            angle: ViewAngle::default(),
            ages: None,
            grabbed_cell: None,
        }
    }

    fn is_classic(&self, camera: &Camera) -> bool {
        let classic = self.screen.classic_view;
        classic.is_some_and(|classic| classic.zoom_level == camera.zoom_out)
    }

    /// Gives the camera its part of the screen, which depends on the zoom and on the world.
    pub(super) fn update_area(&mut self, world: &World) {
        let Size { width, height, .. } = self.screen.size;
        let needs_every_row =
            self.is_classic(&self.camera) && world.finite_size().map(Size::height) == Some(height);
        self.camera.area = if needs_every_row {
            Size::new(width, height)
        } else {
            Size::new(width, height.saturating_sub(self.screen.status_rows))
        };
    }

    /// Shows what the classic animation shows: one unit for each cell, from (0, 0).
    pub(super) fn show_classic(&mut self, world: &World) {
        if let Some(classic) = self.screen.classic_view {
            self.camera.zoom_out = classic.zoom_level;
        }
        self.update_area(world);
        let dots = self.camera.dots();
        self.camera.centre = BigPoint::new(dots.width / 2, dots.height / 2);
    }

    /// Shows a new run: all of a finite world, or else the pattern with room to grow.
    pub(super) fn show_new_run(&mut self, timeline: &Timeline) {
        let world = timeline.start().world();
        self.update_area(world);
        let screen = self.screen.size;
        let fills_screen = |size: Size| size.width <= screen.width && size.height == screen.height;
        if self.screen.classic_view.is_some() && world.finite_size().is_some_and(fills_screen) {
            self.show_classic(world);
            return;
        }
        let Some(bounds) = world_or_pattern_bounds(timeline) else {
            return;
        };
        if let Some(classic) = self.screen.classic_view
            && classic.is_preferred
        {
            self.camera.fit(&bounds, classic.zoom_level);
            return;
        }
        self.camera.fit(&bounds, 0);
        let half_screen = self.camera.dots().width as u64 / 2;
        if world.finite_size().is_none() && bounds.width > half_screen.into() {
            self.camera.zoom_out += 1;
        }
        if self.is_classic(&self.camera) {
            self.camera.zoom_out += 1;
        }
    }

    /// Fits the pattern to the screen, or the world if no cell lives.
    pub(super) fn fit_pattern(&mut self, timeline: &Timeline) {
        let pattern_bounds = timeline.present().bounds.clone();
        if let Some(bounds) = pattern_bounds.or_else(|| world_bounds(timeline)) {
            self.camera.fit(&bounds, 0);
        }
    }

    /// Keeps a pattern that is followed on the screen. It never zooms in, so that an oscillating
    /// pattern does not make the picture jump.
    pub(super) fn follow(&mut self, timeline: &Timeline) {
        if self.is_following
            && let Some(bounds) = &timeline.present().bounds
        {
            self.camera.fit(bounds, self.camera.zoom_out);
        }
    }

    pub(super) fn grab(&mut self, position: Position) {
        self.grabbed_cell = Some(self.camera.cell_at(position));
    }

    pub(super) fn drag_to(&mut self, position: Position) {
        self.is_following = false;
        if let Some(cell) = &self.grabbed_cell {
            self.camera.put_cell_at(cell, position);
        }
    }

    pub(super) fn toggle_age_colours(&mut self) {
        self.ages = match self.ages {
            Some(_) => None,
            None => Some(Ages::default()),
        };
    }

    /// Shows the projection, turned by some steps.
    pub(super) fn turn(&mut self, steps: Point) {
        self.slice = None;
        self.angle.turn(steps);
    }

    /// Switches between the projection and the slice through the middle of the pattern.
    pub(super) fn toggle_slice(&mut self, timeline: &Timeline) {
        self.slice = match (self.slice, &timeline.present().bounds) {
            (Some(_), _) => None,
            (None, Some(bounds)) => Some(bounds.layers[0].midpoint(bounds.layers[1])),
            (None, None) => Some(0),
        };
    }

    /// Moves the slice along z, within the world. From the projection, it shows the middle slice.
    pub(super) fn move_slice(&mut self, layers: i64, timeline: &Timeline) {
        let Some(z) = self.slice else {
            self.toggle_slice(timeline);
            return;
        };
        let mut z = z.saturating_add(layers);
        if let Some(depth) = timeline.start().world().size().and_then(Size::depth) {
            z = z.clamp(0, depth as i64 - 1);
        }
        self.slice = Some(z);
    }

    /// The present cells, and the edges of a finite world.
    pub(super) fn frame(&mut self, timeline: &Timeline) -> Result<Frame> {
        let universe = timeline.start();
        let states = universe.rule().states();
        let (mut shades, mut shading) = self.shades(timeline)?;
        if let Some(ages) = &mut self.ages {
            ages.recolour(&mut shades, &self.camera, &timeline.present().generation);
            // Age uses the same colours as depth.
            shading = Shading::Depth;
        }
        let mut frame = Frame::new(&self.camera, &shades, shading, states);
        if let Some(world) = universe.world().finite_size()
            && !self.is_projected(timeline)
        {
            frame.add_edges(&self.camera, world);
        }
        Ok(frame)
    }

    fn is_projected(&self, timeline: &Timeline) -> bool {
        timeline.start().rule().is_3d() && self.slice.is_none()
    }

    /// The shade of each dot, and what the shades mean.
    fn shades(&self, timeline: &Timeline) -> Result<(Vec<u8>, Shading)> {
        let universe = timeline.start();
        let present = timeline.present();
        let states = universe.rule().states();
        let viewport = self.camera.viewport(states, universe.budget());
        if viewport.dots.cells() == 0 {
            return Ok((Vec::new(), viewport.shading));
        }
        if self.is_projected(timeline)
            && let Some(bounds) = world_or_pattern_bounds(timeline)
        {
            let shades = project(present, &bounds, self.angle, &self.camera)?;
            return Ok((shades, Shading::Depth));
        }
        let shades = match self.slice {
            Some(z) => viewport.shades(&present.pattern.layer(z))?,
            None => viewport.shades(&present.pattern)?,
        };
        Ok((shades, viewport.shading))
    }

    /// A picture of any pattern, fitted to an area of this many units.
    pub(super) fn preview(&self, pattern: &Pattern, area: Size, budget: Budget) -> Result<Frame> {
        let mut camera = Camera::new(self.screen.zoom_levels, area);
        if let Some(bounds) = pattern.bounds() {
            camera.fit(&bounds, 0);
        }
        if self.is_classic(&camera) {
            camera.zoom_out += 1;
        }
        let viewport = camera.viewport(PREVIEW_STATES, budget);
        let shades = if viewport.dots.cells() == 0 {
            Vec::new()
        } else {
            viewport.shades(pattern)?
        };
        let shading = viewport.shading;
        Ok(Frame::new(&camera, &shades, shading, PREVIEW_STATES))
    }
}

fn world_bounds(timeline: &Timeline) -> Option<Bounds> {
    timeline.start().world().finite_size().map(Bounds::from)
}

fn world_or_pattern_bounds(timeline: &Timeline) -> Option<Bounds> {
    world_bounds(timeline).or_else(|| timeline.present().bounds.clone())
}
