//! `life analyze`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::SUCCESS;
use super::args::AnalyzeArgs;
use super::failure::Result;
use super::interrupt::Interrupt;
use super::progress::ProgressLine;
use super::report::{exact, labelled};
use super::source::Start;
use crate::analysis::common_name;
use crate::{Analysis, Count, Outcome, Universe};

/// Longer codes are cut short in a table.
const CODE_WIDTH: usize = 44;

pub(super) fn analyze(args: &AnalyzeArgs, interrupt: &Interrupt) -> Result<u8> {
    let start = Start::load(&args.source)?;
    start.report_seed();
    let (universe, horizon) = (&start.universe, args.max_generations.at_most(1 << 60));
    let last = universe.generation().plus(&horizon.into());
    interrupt.defer();
    let progress = ProgressLine::new("generation", universe.generation(), last.clone());
    let analysis = universe.analyze_with(horizon, &mut progress.into_monitor(interrupt))?;
    let report = if args.json {
        json(&analysis, &last).to_string()
    } else {
        text(&analysis, universe, &last)
    };
    writeln!(io::stdout(), "{report}")?;
    Ok(SUCCESS)
}

fn json(analysis: &Analysis, last: &Count) -> Value {
    let entries = [
        ("outcome", json!(analysis.outcome().to_string())),
        (
            "generation",
            if analysis.outcome() == Outcome::Unsettled {
                exact(last).into()
            } else {
                Value::Null
            },
        ),
        ("lifespan", json!(analysis.lifespan())),
        ("population", exact(&analysis.population()).into()),
        ("period", json!(analysis.period())),
        ("displacement", json!(analysis.displacement())),
        ("speed", json!(analysis.speed())),
        ("apgcode", json!(analysis.apgcode())),
        (
            "census",
            if analysis.has_census() {
                analysis.census().collect()
            } else {
                Value::Null
            },
        ),
    ];
    entries
        .into_iter()
        .filter(|entry| !entry.1.is_null())
        .collect()
}

fn text(analysis: &Analysis, universe: &Universe, last: &Count) -> String {
    let outcome = match (analysis.outcome(), analysis.period(), analysis.speed()) {
        (Outcome::Dies, ..) => "dies".into(),
        (Outcome::Settles, ..) => "settles into separate objects".into(),
        (Outcome::Periodic, _, Some(speed)) => format!("periodic: it travels at {speed}"),
        (Outcome::Periodic, Some(1), _) => "periodic: a still life".into(),
        (Outcome::Periodic, ..) => "periodic: it oscillates".into(),
        _ => format!("unsettled at generation {last}; --max-generations looks further"),
    };
    let name = |apgcode: &str| common_name(apgcode, universe.rule());
    let moves = |steps: &[i64]| {
        format!(
            "({}) a period",
            Vec::from_iter(steps.iter().map(i64::to_string)).join(", ")
        )
    };
    let lines = [
        ("outcome", Some(outcome)),
        (
            "lifespan",
            analysis.lifespan().map(|lifespan| lifespan.to_string()),
        ),
        ("population", Some(analysis.population().to_string())),
        ("period", analysis.period().map(|period| period.to_string())),
        (
            "moves",
            analysis.speed().and(analysis.displacement()).map(moves),
        ),
        (
            "apgcode",
            analysis.apgcode().map(|code| {
                name(code).map_or_else(|| shortened(code), |name| format!("{code} ({name})"))
            }),
        ),
    ];
    let mut text = labelled(
        lines
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?))),
    );
    let mut census = Vec::from_iter(analysis.census());
    census.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if !census.is_empty() && census[..] != [(analysis.apgcode().unwrap_or_default(), 1)] {
        let width = census
            .iter()
            .map(|entry| entry.0.len())
            .max()
            .unwrap_or(0)
            .clamp(7, CODE_WIDTH);
        let row = |count: &dyn std::fmt::Display, code: &str, name: &str| {
            format!("\n{count:>10}  {:width$}  {name}", shortened(code))
        };
        text += "\n";
        text += &row(&"count", "apgcode", "name");
        text.extend(census.iter().map(|(code, count)| {
            row(count, code, name(code).unwrap_or_default())
                .trim_end()
                .to_owned()
        }));
    }
    text
}

pub(super) fn shortened(apgcode: &str) -> String {
    match apgcode.char_indices().nth(CODE_WIDTH) {
        Some(_) => format!(
            "{}...",
            String::from_iter(apgcode.chars().take(CODE_WIDTH - 3))
        ),
        None => apgcode.into(),
    }
}
