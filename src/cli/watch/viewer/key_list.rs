//! The list of keys, in as many pages as the screen needs.

use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::input::KEYS;

pub(super) const COLUMN_WIDTH: u16 = 40;

type Column = Vec<Line<'static>>;

/// The columns of each page. They leave a row of `area` for the title, and one for the status line.
pub(super) fn pages(area: Rect) -> Vec<Vec<Column>> {
    let (first, second) =
        KEYS.split_at(KEYS.iter().position(|entry| entry.1 == "Edit").unwrap_or(0));
    let (rows, across) = (
        area.height.saturating_sub(2).max(1),
        (area.width / COLUMN_WIDTH).max(1),
    );
    let halves = [first, second].map(lines);
    let columns = Vec::from_iter(
        halves
            .iter()
            .flat_map(|half| half.chunks(rows.into()))
            .map(<[_]>::to_vec),
    );
    columns.chunks(across.into()).map(<[_]>::to_vec).collect()
}

fn lines(entries: &[(&str, &str)]) -> Column {
    let lines = entries.iter().flat_map(|&(keys, deed)| match keys {
        "" => vec![Line::default(), Line::from(format!(" {deed}")).bold()],
        _ => vec![Line::from(format!("  {keys:9}{deed}"))],
    });
    lines.collect()
}
