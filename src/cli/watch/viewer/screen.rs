//! Laying out and drawing one frame.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, List, ListState, Paragraph, Wrap};

use super::Viewer;
use super::canvas::{self, Dot};
use super::dialogs::Dialog;
use super::key_list;
use super::view::View;
use crate::Point;
use crate::base::geometry::BigPoint;
use crate::cli::failure::Result;
use crate::cli::text::printable;
use crate::gallery;
use crate::render::Shading;

impl Viewer {
    /// All but the status line, for which a board of a character a cell that fills the screen leaves no room.
    pub(super) fn board_area(&self, screen: Rect) -> Rect {
        let is_full = self.view.distance == 1
            && self
                .universe()
                .world()
                .finite_size()
                .is_some_and(|size| size.height == usize::from(screen.height));
        Rect {
            height: if is_full {
                screen.height
            } else {
                screen.height.saturating_sub(1)
            },
            ..screen
        }
    }

    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let screen = frame.area();
        self.view.area = self.board_area(screen);
        let drawn = match self.dialog {
            _ if self.view.dots().cells() == 0 => Ok(()),
            Some(Dialog::Keys(page)) => {
                self.draw_keys(frame, screen, page);
                Ok(())
            }
            Some(Dialog::Gallery(index)) => self.draw_gallery(
                frame,
                Rect {
                    height: screen.height - 1,
                    ..screen
                },
                index,
            ),
            _ => self.draw_board(frame),
        };
        self.report(drawn);

        let is_bare = self.view.area == screen && self.is_playing && self.is_touched;
        let question = self
            .dialog
            .as_ref()
            .map(|dialog| dialog.line(self.view.area));
        let text = question
            .or(self.notice.clone())
            .map(|text| format!(" {}", printable(&text)));
        let is_at_last_row = self
            .editor
            .cursor
            .as_ref()
            .is_some_and(|cursor| self.view.dot_of(cursor)[1] + 1 == i64::from(screen.height));
        let is_hidden = is_bare || (self.view.area == screen && is_at_last_row);
        let Some(text) = text.or((!is_hidden).then(|| self.status(screen.width.into()))) else {
            return;
        };
        // A long message takes more lines, and breaks anywhere.
        let letters = Vec::from_iter(text.chars());
        let lines = Vec::from_iter(
            letters
                .chunks(screen.width.max(1).into())
                .map(|line| Line::from(String::from_iter(line))),
        );
        let rows = lines.len().min(screen.height.into()) as u16;
        let area = Rect {
            y: screen.height - rows,
            height: rows,
            ..screen
        };
        if matches!(self.dialog, Some(Dialog::Prompt(..))) {
            frame.set_cursor_position((
                lines.last().map_or(0, Line::width) as u16,
                screen.height.saturating_sub(1),
            ));
        }
        frame.render_widget(Clear, area);
        frame.render_widget(Paragraph::new(lines).reversed(), area);
    }

    fn draw_board(&mut self, frame: &mut Frame) -> Result<()> {
        let (now, view, rule) = (&self.timeline.now, &self.view, self.timeline.start.rule());
        let (camera, whole) = (
            view.camera(rule.states(), self.universe().budget()),
            self.world_bounds(),
        );
        let (mut shades, mut shading) = match (self.slice, whole.as_ref().or(now.bounds.as_ref())) {
            (Some(z), _) => (camera.shades(&now.pattern.layer(z))?, camera.shading),
            (None, Some(frame)) if rule.is_3d() => (
                self.turn
                    .shades(&now.pattern, now.population.at_most(u64::MAX), frame, view)?,
                Shading::Depth,
            ),
            _ => (camera.shades(&now.pattern)?, camera.shading),
        };
        if let Some(ages) = &mut self.ages {
            ages.recolour(&mut shades, view, &now.generation);
            shading = Shading::Depth;
        }
        let mut dots = Vec::from_iter(shades.into_iter().map(Dot::from));
        let size = view.dots();
        let mut put = |x: i64, y: i64, dot: Dot| {
            if size.contains(Point::new(x, y)) {
                dots[y as usize * size.width + x as usize] =
                    dot.max(dots[y as usize * size.width + x as usize]);
            }
        };
        if let Some(far) = whole
            .filter(|_| self.slice.is_some() || !rule.is_3d())
            .and_then(|whole| whole.to_rect())
        {
            let ([left, top], [right, bottom]) = (
                view.dot_of(&BigPoint::default()),
                view.dot_of(&far.high.into()),
            );
            for x in (left - 1).max(0)..=(right + 1).min(size.width as i64) {
                [top - 1, bottom + 1]
                    .into_iter()
                    .for_each(|y| put(x, y, Dot::Edge));
            }
            for y in top.max(0)..=bottom.min(size.height as i64) {
                [left - 1, right + 1]
                    .into_iter()
                    .for_each(|x| put(x, y, Dot::Edge));
            }
        }
        let cursor = self
            .editor
            .cursor
            .as_ref()
            .map(|cursor| view.dot_of(cursor));
        if let Some(([x, y], stamp)) = cursor.zip(self.editor.stamp.as_ref()) {
            let shift = view.shift().min(63);
            stamp
                .iter()
                .for_each(|(at, _)| put(x + (at.x >> shift), y + (at.y >> shift), Dot::Ghost));
        }
        canvas::paint(
            frame.buffer_mut(),
            view,
            &dots,
            shading,
            cursor.filter(|_| self.editor.stamp.is_none()),
            self.looks,
        );
        Ok(())
    }

    fn draw_keys(&self, frame: &mut Frame, screen: Rect, page: usize) {
        let notes = self.universe().notes();
        let title = [notes.name.as_deref().unwrap_or("Lifewarp")]
            .into_iter()
            .chain(notes.author.as_deref());
        let [heading, body] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(screen);
        frame.render_widget(
            Line::from(format!(
                " {}",
                printable(&Vec::from_iter(title).join(" - "))
            ))
            .bold(),
            heading,
        );
        // A screen that has grown may have fewer pages.
        let columns = key_list::pages(self.view.area)
            .into_iter()
            .take(page + 1)
            .next_back()
            .unwrap_or_default();
        let areas =
            Layout::horizontal(vec![Constraint::Max(key_list::COLUMN_WIDTH); columns.len()])
                .split(body);
        for (column, area) in columns.into_iter().zip(areas.iter()) {
            frame.render_widget(Paragraph::new(column), *area);
        }
    }

    fn draw_gallery(&self, frame: &mut Frame, area: Rect, index: usize) -> Result<()> {
        let [list, rest] =
            Layout::horizontal([Constraint::Length(21), Constraint::Fill(1)]).areas(area);
        let [words, picture] =
            Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]).areas(rest);
        let names = List::new(gallery::entries().iter().map(|exhibit| exhibit.name()))
            .highlight_symbol("> ")
            .scroll_padding(3);
        frame.render_stateful_widget(
            names,
            list,
            &mut ListState::default().with_selected(Some(index)),
        );
        let exhibit = &gallery::entries()[index];
        let text = vec![
            Line::from(format!("{}, {}", exhibit.name(), exhibit.behaviour())).bold(),
            exhibit.description().into(),
            exhibit.discoverer().into(),
        ];
        frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), words);

        let (pattern, mut view) = (
            gallery::entries()[index]
                .read(&crate::Universe::builder())?
                .pattern,
            View {
                area: picture,
                ..View::default()
            },
        );
        pattern
            .bounds()
            .iter()
            .for_each(|bounds| view.fit(bounds, 0));
        view.distance += u32::from(view.distance == 1);
        let camera = view.camera(3, self.universe().budget());
        if camera.dots.cells() > 0 {
            let dots = Vec::from_iter(camera.shades(&pattern)?.into_iter().map(Dot::from));
            canvas::paint(
                frame.buffer_mut(),
                &view,
                &dots,
                camera.shading,
                None,
                self.looks,
            );
        }
        Ok(())
    }
}
