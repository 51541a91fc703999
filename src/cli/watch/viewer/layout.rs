//! What goes where on the screen. The body is the board or a dialog's page, and the footer is the
//! status line, a notice or a dialog's question.

use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph};

use super::appearance::Appearance;
use super::dialog::Dialog;
use super::status_line::status_line;
use super::{canvas, gallery_page, key_list};
use crate::Size;
use crate::cli::failure::Result;
use crate::cli::text::printable;
use crate::cli::watch::glyphs::Glyphs;
use crate::session::{ClassicView, Screen, Session, Status};

pub(super) const STATUS_ROWS: usize = 1;

/// A terminal of this size, in the session's terms.
pub(super) fn describe_screen(size: Size, glyphs: Glyphs) -> Screen {
    Screen {
        size,
        status_rows: STATUS_ROWS,
        zoom_levels: &canvas::ZOOM_LEVELS,
        classic_view: Some(ClassicView {
            zoom_level: canvas::CLASSIC_ZOOM_LEVEL,
            // A user who has chosen characters wants to see them.
            is_preferred: glyphs != Glyphs::DEFAULT,
        }),
    }
}

pub(super) fn draw_body(
    frame: &mut ratatui::Frame,
    session: &mut Session,
    dialog: Option<&Dialog>,
    appearance: Appearance,
) -> Result<()> {
    match dialog {
        Some(&Dialog::KeyList { page }) => key_list::draw(frame, &session.status(), page),
        Some(&Dialog::Gallery { selected }) => {
            let mut area = frame.area();
            area.height = area.height.saturating_sub(STATUS_ROWS as u16);
            gallery_page::draw(frame, area, session, selected, appearance)?;
        }
        _ => {
            let board = session.frame()?;
            canvas::paint(frame.buffer_mut(), Position::ORIGIN, &board, appearance);
        }
    }
    Ok(())
}

pub(super) struct Footer<'a> {
    pub(super) status: Status,
    pub(super) dialog: Option<&'a Dialog>,
    pub(super) notice: Option<&'a str>,
    /// Whether the user has done anything yet.
    pub(super) is_attended: bool,
}

impl Footer<'_> {
    pub(super) fn draw(&self, frame: &mut ratatui::Frame, appearance: Appearance) {
        let screen = frame.area();
        let Some(text) = self.text(screen, appearance) else {
            return;
        };
        let lines = break_into_lines(&text, screen.width.into());
        let height = lines.len().min(screen.height.into()) as u16;
        let area = Rect {
            y: screen.height - height,
            height,
            ..screen
        };
        if matches!(self.dialog, Some(Dialog::Prompt { .. })) {
            let end_of_answer = Position {
                x: lines.last().map_or(0, Line::width) as u16,
                y: screen.height.saturating_sub(1),
            };
            frame.set_cursor_position(end_of_answer);
        }
        frame.render_widget(Clear, area);
        frame.render_widget(Paragraph::new(lines).reversed(), area);
    }

    fn text(&self, screen: Rect, appearance: Appearance) -> Option<String> {
        let indented = |message: &str| format!(" {}", printable(message));
        if let Some(dialog) = self.dialog {
            let key_pages = key_list::page_count(self.status.board_area);
            Some(indented(&dialog.text(key_pages)))
        } else if let Some(notice) = self.notice {
            Some(indented(notice))
        } else if self.gives_way_to_board(screen) {
            None
        } else {
            Some(status_line(&self.status, screen.width.into(), appearance))
        }
    }

    /// When the board takes every row, the status line covers the last one. It gives way while the
    /// cursor is there, and while the run plays for a user who has seen how to get the keys.
    fn gives_way_to_board(&self, screen: Rect) -> bool {
        if self.status.board_area.height() < usize::from(screen.height) {
            return false;
        }
        let last_row = i64::from(screen.height) - 1;
        let cursor_row = self.status.cursor.map(|cursor| cursor.dot.y());
        cursor_row == Some(last_row) || (self.status.is_playing && self.is_attended)
    }
}

/// Breaks text at the screen's edge, even inside a word, so that a prompt's answer ends where the
/// terminal's cursor is put.
fn break_into_lines(text: &str, width: usize) -> Vec<Line<'static>> {
    let chars: Vec<char> = text.chars().collect();
    chars
        .chunks(width.max(1))
        .map(|line| Line::from(line.iter().collect::<String>()))
        .collect()
}
