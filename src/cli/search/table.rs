//! A search's results for people.

use std::time::Duration;

use super::results::Results;
use crate::analysis::common_name;
use crate::analysis::search::Finds;
use crate::cli::analyze::shortened;
use crate::cli::report::labelled;
use crate::cli::resume::shell_word;
use crate::cli::text::printable;
use crate::{Rule, Symmetry};

const COMMONEST: usize = 12;
const RAREST: usize = 8;

pub(super) fn text(results: &Results, time: Option<Duration>) -> String {
    let Results {
        settings, tally, ..
    } = results;
    let total: u128 = tally
        .census
        .values()
        .map(|finds| u128::from(finds.count))
        .sum();
    let shard = results
        .shards()
        .map(|shards| format!(", shard {shards} of {}", settings.soups))
        .unwrap_or_default();
    let first_unsettled =
        Vec::from_iter(tally.unsettled_samples.iter().take(5).map(u64::to_string)).join(", ");
    let lines = [
        (
            "soups",
            Some(format!(
                "{} of {}, {}, {}, seed {}{shard}",
                tally.searched, settings.size, settings.symmetry, settings.rule, settings.seed
            )),
        ),
        (
            "time",
            time.map(|time| {
                format!(
                    "{time:.1?}, {:.0} soups a second",
                    tally.searched as f64 / time.as_secs_f64()
                )
            }),
        ),
        (
            "objects",
            Some(format!("{total} of {} kinds", tally.census.len())),
        ),
        (
            "unsettled",
            (tally.unsettled > 0).then(|| {
                format!(
                    "{} given up on, such as soup {first_unsettled}",
                    tally.unsettled
                )
            }),
        ),
    ];
    let mut text = labelled(
        lines
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?))),
    );

    let mut census = Vec::from_iter(&tally.census);
    // Among the equally rare, the larger object is the better find.
    census.sort_by_key(|(apgcode, finds)| {
        (
            std::cmp::Reverse(finds.count),
            !apgcode.starts_with("xs"),
            apgcode.len(),
        )
    });
    let (commonest, rest) = census.split_at(COMMONEST.min(census.len()));
    for (heading, rows) in [
        ("commonest", commonest),
        ("rarest", &rest[rest.len().saturating_sub(RAREST)..]),
    ] {
        if !rows.is_empty() {
            text += &format!(
                "\n\n{:>12} {:>10} {:>10}  {heading}",
                "count", "share", "soup"
            );
        }
        for (apgcode, Finds { count, sample }) in rows {
            let name = common_name(apgcode, &settings.rule)
                .map(|name| format!(" ({name})"))
                .unwrap_or_default();
            text += &format!(
                "\n{count:>12} {:>9.4}% {sample:>10}  {}{name}",
                100.0 * *count as f64 / total as f64,
                printable(&shortened(apgcode))
            );
        }
    }
    if let Some(sample) = census
        .last()
        .map(|entry| entry.1.sample)
        .or(tally.unsettled_samples.first().copied())
    {
        text += &format!(
            "\n\nTo watch soup {sample}:\n  life watch --soup --soup-size {} --seed {}:{sample}",
            settings.size, settings.seed
        );
        text.extend(
            (settings.symmetry != Symmetry::default())
                .then(|| format!(" --symmetry {}", settings.symmetry)),
        );
        text.extend(
            (settings.rule != Rule::default())
                .then(|| format!(" -r {}", shell_word(settings.rule.to_string().as_ref()))),
        );
    }
    text
}
