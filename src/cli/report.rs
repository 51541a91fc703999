//! What `life run` says of its result.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};

use crate::pattern::Seed;
use crate::universe::Universe;

pub(super) fn exact(number: &dyn Display) -> Value {
    number.to_string().parse().map_or(Value::Null, Value::Number)
}

/// A line for each label and value.
pub(super) fn labelled<'a>(lines: impl IntoIterator<Item = (&'a str, String)>) -> String {
    Vec::from_iter(lines.into_iter().map(|(label, value)| format!("{label:<12}{value}"))).join("\n")
}

pub(super) fn json(universe: &Universe, stepping: Duration, seed: Option<Seed>) -> String {
    let census = universe.census();
    let axes = 2 + usize::from(universe.rule().is_spatial());
    let mut report = json!({
        "generation": exact(&universe.generation()),
        "population": exact(&census.population),
        "bounds": census.bounds.map(|bounds| {
            let places = [("x", exact(&bounds.x)), ("y", exact(&bounds.y)), ("z", exact(&bounds.z()))];
            let sides = [("width", exact(&bounds.width)), ("height", exact(&bounds.height)), ("depth", exact(&bounds.depth()))];
            Value::from_iter(places.into_iter().take(axes).chain(sides.into_iter().take(axes)))
        }),
        "rule": universe.rule().to_string(),
        "world": universe.world().kind().to_string(),
        "size": universe.world().volume().map(|all| [all.size.width, all.size.height, all.layers()][..axes].to_vec()),
        "engine": universe.engine().to_string(),
        "seconds": stepping.as_secs_f64(),
    });
    if let Some(seed) = seed {
        report["seed"] = seed.series.into();
        report["soup"] = seed.number.into();
    }
    report.to_string()
}

pub(super) fn text(universe: &Universe, stepping: Duration) -> String {
    let census = universe.census();
    let bounds = census.bounds.map_or("none".into(), |b| match universe.rule().is_spatial() {
        true => format!("{}x{}x{} at ({}, {}, {})", b.width, b.height, b.depth(), b.x, b.y, b.z()),
        false => format!("{}x{} at ({}, {})", b.width, b.height, b.x, b.y),
    });
    let lines = [
        ("generation", universe.generation().to_string()),
        ("population", census.population.to_string()),
        ("bounds", bounds),
        ("rule", universe.rule().to_string()),
        ("world", universe.world().to_string()),
        ("time", format!("{stepping:.1?} on the {} engine", universe.engine())),
    ];
    labelled(lines)
}
