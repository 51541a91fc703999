//! The status line, which drops its lesser parts on a narrow screen.

use super::appearance::Appearance;
use crate::Rule;
use crate::session::{Cursor, Status, View3d, abbreviate};

/// A longer rule is cut short, so that it does not crowd out everything of lower priority.
const MAX_RULE_CHARS: usize = 24;

/// The bars of the population chart, from lowest to highest.
const UNICODE_BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const ASCII_BARS: [char; 8] = ['_', '.', '.', '-', '-', '=', '*', '#'];

/// The parts of the line, from the first to be dropped to the last. Parts of one priority are
/// dropped together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Chart,
    Scale,
    World,
    Rule,
    FollowingAndPeriod,
    SliceAndCursor,
    Pace,
    Population,
    HelpKey,
    Generation,
}

struct Part {
    priority: Priority,
    text: String,
}

/// As many of the parts as fit in `width` characters. The generation is always there.
pub(super) fn status_line(status: &Status, width: usize, appearance: Appearance) -> String {
    let mut parts = parts(status, appearance);
    loop {
        let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        let line = format!(" {}", texts.join("  "));
        if line.chars().count() <= width || parts.len() == 1 {
            return line;
        }
        let lowest = parts.iter().map(|part| part.priority).min();
        parts.retain(|part| Some(part.priority) != lowest);
    }
}

/// Every part that applies, from left to right.
fn parts(status: &Status, appearance: Appearance) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |priority, text| parts.push(Part { priority, text });

    let generation = abbreviate(&status.generation);
    add(Priority::Generation, format!("gen {generation}"));
    let population = abbreviate(&status.population);
    add(Priority::Population, format!("pop {population}"));
    let chart = population_chart(&status.recent_populations, appearance);
    add(Priority::Chart, chart);
    add(Priority::Rule, rule_text(&status.rule));
    add(Priority::World, status.world.to_string());
    add(Priority::Pace, pace_text(status));
    if status.cells_per_dot > 1.into() {
        let cells = abbreviate(&status.cells_per_dot);
        add(Priority::Scale, format!("1:{cells}"));
    }
    if status.is_following {
        add(Priority::FollowingAndPeriod, "following".into());
    }
    if let Some(view) = status.view_3d {
        add(Priority::SliceAndCursor, view_3d_text(view));
    }
    if let Some(cursor) = status.cursor {
        add(Priority::SliceAndCursor, cursor_text(cursor));
    }
    if let Some(repetition) = &status.repetition {
        let since = abbreviate(&repetition.since);
        let text = format!("period {} since {since}", repetition.period);
        add(Priority::FollowingAndPeriod, text);
    }
    add(Priority::HelpKey, "? keys".into());
    parts
}

/// One bar for each population, scaled between the lowest and the highest.
fn population_chart(populations: &[f64], appearance: Appearance) -> String {
    let bars = appearance.unicode_or(UNICODE_BARS, ASCII_BARS);
    let top_bar = (bars.len() - 1) as f64;
    let lowest = populations.iter().copied().fold(f64::MAX, f64::min);
    let highest = populations.iter().copied().fold(0.0, f64::max);
    let range = (highest - lowest).max(1.0);
    populations
        .iter()
        .map(|population| bars[(top_bar * (population - lowest) / range) as usize])
        .collect()
}

fn rule_text(rule: &Rule) -> String {
    let text = rule.to_string();
    match text.char_indices().nth(MAX_RULE_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn pace_text(status: &Status) -> String {
    if status.is_step_slow {
        "stepping...".into()
    } else if status.is_playing {
        status.pace.to_string()
    } else {
        format!("paused ({})", status.pace)
    }
}

fn view_3d_text(view: View3d) -> String {
    match view {
        View3d::Slice(z) => format!("z={z}"),
        View3d::Projection(angle) => format!("turned {},{}", angle.yaw(), angle.pitch()),
    }
}

fn cursor_text(cursor: Cursor) -> String {
    if cursor.has_stamp {
        return "enter places, r m turn, esc".into();
    }
    match cursor.cell {
        Some(cell) => format!("edit {cell}"),
        None => "edit".into(),
    }
}
