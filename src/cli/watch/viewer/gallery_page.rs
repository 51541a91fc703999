//! The list of built-in patterns, with a description and a picture of the selected one.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{List, ListState, Paragraph, Wrap};

use super::appearance::Appearance;
use super::canvas;
use crate::Size;
use crate::cli::failure::Result;
use crate::gallery::{self, Entry};
use crate::session::Session;

/// There is room for the longest name, the mark before it and a gap after it.
const LIST_WIDTH: u16 = 21;
const DESCRIPTION_ROWS: u16 = 4;

/// The list scrolls so as to show this many names on each side of the selected one.
const SCROLL_PADDING: usize = 3;

pub(super) fn draw(
    frame: &mut ratatui::Frame,
    area: Rect,
    session: &Session,
    selected: usize,
    appearance: Appearance,
) -> Result<()> {
    let [list_area, details] =
        Layout::horizontal([Constraint::Length(LIST_WIDTH), Constraint::Fill(1)]).areas(area);
    let [description_area, picture_area] =
        Layout::vertical([Constraint::Length(DESCRIPTION_ROWS), Constraint::Fill(1)])
            .areas(details);

    let names = List::new(gallery::entries().iter().map(Entry::name))
        .highlight_symbol("> ")
        .scroll_padding(SCROLL_PADDING);
    let mut list_state = ListState::default().with_selected(Some(selected));
    frame.render_stateful_widget(names, list_area, &mut list_state);
    frame.render_widget(description(&gallery::entries()[selected]), description_area);

    let picture_size = Size::new(picture_area.width.into(), picture_area.height.into());
    let picture = session.gallery_preview(selected, picture_size)?;
    let corner = picture_area.as_position();
    canvas::paint(frame.buffer_mut(), corner, &picture, appearance);
    Ok(())
}

fn description(entry: &Entry) -> Paragraph<'_> {
    let lines = vec![
        Line::from(format!("{}, {}", entry.name(), entry.behaviour())).bold(),
        Line::from(entry.description()),
        Line::from(entry.discoverer()),
    ];
    Paragraph::new(lines).wrap(Wrap { trim: true })
}
