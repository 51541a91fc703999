//! The status line.

use super::{PATIENCE, Viewer};
use crate::Count;

const SPARK_LENGTH: usize = 8;

/// Exact up to ten digits, or if it is a power of two.
fn brief(count: &Count) -> String {
    let digits = count.to_string();
    match digits.len() {
        ..=10 => digits,
        _ if count.0.count_ones() == 1 => format!("2^{}", count.0.bits() - 1),
        length => format!("{}.{}e{}", &digits[..1], &digits[1..4], length - 1),
    }
}

impl Viewer {
    fn sparkline(&self) -> String {
        let recent = Vec::from_iter(
            self.timeline
                .populations()
                .rev()
                .step_by(4)
                .take(SPARK_LENGTH),
        );
        let (least, most) = (
            recent.iter().copied().fold(f64::MAX, f64::min),
            recent.iter().copied().fold(0.0, f64::max),
        );
        let bars = self.looks.pick(
            ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'],
            ['_', '.', '.', '-', '-', '=', '*', '#'],
        );
        recent
            .iter()
            .rev()
            .map(|population| bars[(7.0 * (population - least) / (most - least).max(1.0)) as usize])
            .collect()
    }

    /// As many of its parts as fit, the more important first, each in its own place.
    pub(super) fn status(&self, width: usize) -> String {
        let (now, universe) = (&self.timeline.now, self.universe());
        let pace = match self.is_playing {
            _ if self.timeline.is_busy()
                && self.stepped.elapsed()
                    >= PATIENCE + self.pace.frame_time * u32::from(self.is_playing) / 2 =>
            {
                "stepping...".into()
            }
            true => self.pace.to_string(),
            false => format!("paused ({})", self.pace),
        };
        let cursor = self
            .editor
            .cursor
            .as_ref()
            .map(|cursor| match cursor.to_point() {
                _ if self.editor.stamp.is_some() => "enter places, r m turn, esc".into(),
                Some(at) => format!("edit {at}"),
                None => "edit".into(),
            });
        let space = universe
            .rule()
            .is_3d()
            .then(|| match (self.slice, self.turn.degrees()) {
                (Some(z), _) => format!("z={z}"),
                (None, [yaw, pitch]) => format!("turned {yaw},{pitch}"),
            });
        let rule = universe.rule().to_string();
        let parts = [
            (0, Some(format!("gen {}", brief(&now.generation)))),
            (2, Some(format!("pop {}", brief(&now.population)))),
            (9, Some(self.sparkline())),
            (
                6,
                Some(
                    rule.char_indices()
                        .nth(24)
                        .map_or(rule.clone(), |(end, _)| format!("{}...", &rule[..end])),
                ),
            ),
            (7, Some(universe.world().to_string())),
            (3, Some(pace)),
            (
                8,
                (self.view.shift() > 0).then(|| {
                    format!(
                        "1:{}",
                        brief(&Count(num_bigint::BigUint::from(1u8) << self.view.shift()))
                    )
                }),
            ),
            (5, self.follows.then(|| "following".into())),
            (4, space),
            (4, cursor),
            (
                5,
                self.timeline
                    .repeat()
                    .map(|(since, period)| format!("period {period} since {}", brief(since))),
            ),
            (1, Some("? keys".into())),
        ];
        let line = |least: u32| {
            let shown = parts
                .iter()
                .filter(|part| part.0 <= least)
                .filter_map(|part| part.1.as_deref());
            format!(" {}", Vec::from_iter(shown).join("  "))
        };
        (1..10)
            .rev()
            .map(line)
            .find(|line| line.chars().count() <= width)
            .unwrap_or_else(|| line(0))
    }
}
