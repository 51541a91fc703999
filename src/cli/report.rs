//! What `life run` says of its result.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};

use crate::count::Count;
use crate::engine::{Census, EngineKind};
use crate::pattern::Seed;
use crate::rule::Rule;
use crate::universe::Universe;
use crate::world::World;

pub(super) struct Summary<'a> {
    pub(super) generation: Count,
    pub(super) census: Census,
    pub(super) rule: &'a Rule,
    pub(super) world: &'a World,
    pub(super) engine: EngineKind,
    pub(super) stepping: Duration,
}

impl<'a> Summary<'a> {
    pub(super) fn of(universe: &'a Universe, stepping: Duration) -> Self {
        let (rule, world) = (universe.rule(), universe.world());
        Self {
            generation: universe.generation(),
            census: universe.census(),
            rule,
            world,
            engine: universe.engine(),
            stepping,
        }
    }
}

pub(super) fn exact(number: &dyn Display) -> Value {
    number.to_string().parse().map_or(Value::Null, Value::Number)
}

/// A line for each label and value.
pub(super) fn labelled<'a>(lines: impl IntoIterator<Item = (&'a str, String)>) -> String {
    Vec::from_iter(lines.into_iter().map(|(label, value)| format!("{label:<12}{value}"))).join("\n")
}

pub(super) fn json(summary: &Summary, seed: Option<Seed>) -> String {
    let census = summary.census.clone();
    let axes = 2 + usize::from(summary.rule.is_spatial());
    let mut report = json!({
        "generation": exact(&summary.generation),
        "population": exact(&census.population),
        "bounds": census.bounds.map(|bounds| {
            let places = [("x", exact(&bounds.x)), ("y", exact(&bounds.y)), ("z", exact(&bounds.z()))];
            let sides = [("width", exact(&bounds.width)), ("height", exact(&bounds.height)), ("depth", exact(&bounds.depth()))];
            Value::from_iter(places.into_iter().take(axes).chain(sides.into_iter().take(axes)))
        }),
        "rule": summary.rule.to_string(),
        "world": summary.world.kind().to_string(),
        "size": summary.world.volume().map(|all| [all.size.width, all.size.height, all.layers()][..axes].to_vec()),
        "engine": summary.engine.to_string(),
        "seconds": summary.stepping.as_secs_f64(),
    });
    if let Some(seed) = seed {
        report["seed"] = seed.series.into();
        report["soup"] = seed.number.into();
    }
    report.to_string()
}

pub(super) fn text(summary: &Summary) -> String {
    let census = summary.census.clone();
    let bounds = census.bounds.map_or("none".into(), |b| match summary.rule.is_spatial() {
        true => format!("{}x{}x{} at ({}, {}, {})", b.width, b.height, b.depth(), b.x, b.y, b.z()),
        false => format!("{}x{} at ({}, {})", b.width, b.height, b.x, b.y),
    });
    let lines = [
        ("generation", summary.generation.to_string()),
        ("population", census.population.to_string()),
        ("bounds", bounds),
        ("rule", summary.rule.to_string()),
        ("world", summary.world.to_string()),
        ("time", format!("{:.1?} on the {} engine", summary.stepping, summary.engine)),
    ];
    labelled(lines)
}
