//! A search's results as JSON, and merging those of several shards.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Size;
use crate::analysis::search::{Finds, Settings, Shard, Tally};
use crate::cli::failure::{Failure, Result};
use crate::format::Text;

pub(super) struct Results {
    pub(super) settings: Settings,
    pub(super) shards: Vec<Shard>,
    pub(super) tally: Tally,
}

fn settings_json(settings: &Settings) -> [(&'static str, Value); 6] {
    [
        ("soups", json!(settings.soups)),
        ("seed", json!(settings.seed)),
        (
            "soup-size",
            json!([settings.size.width, settings.size.height]),
        ),
        ("rule", json!(settings.rule.to_string())),
        ("symmetry", json!(settings.symmetry.to_string())),
        ("max-generations", json!(settings.max_generations)),
    ]
}

impl Results {
    /// Such as `0/3,2/3`, unless they make up the whole search.
    pub(super) fn shards(&self) -> Option<String> {
        let is_whole = self
            .shards
            .iter()
            .map(|shard| u128::from(shard.share_of(u64::MAX)))
            .sum::<u128>()
            == u64::MAX.into();
        (!is_whole).then(|| Vec::from_iter(self.shards.iter().map(Shard::to_string)).join(","))
    }

    pub(super) fn to_json(&self) -> Value {
        let Tally {
            searched,
            census,
            unsettled,
            unsettled_samples,
        } = &self.tally;
        let column = |field: fn(&Finds) -> u64| {
            Value::from_iter(
                census
                    .iter()
                    .map(|(apgcode, finds)| (apgcode, field(finds))),
            )
        };
        let findings = [
            ("shard", json!(self.shards())),
            ("searched", json!(searched)),
            ("census", column(|finds| finds.count)),
            ("samples", column(|finds| finds.sample)),
            ("unsettled", json!(unsettled)),
            ("unsettled-samples", json!(unsettled_samples)),
        ];
        settings_json(&self.settings)
            .into_iter()
            .chain(findings)
            .collect()
    }

    fn read(name: &Path) -> Result<Self> {
        let json: Value = serde_json::from_reader(BufReader::new(Text::open(File::open(name)?)?))
            .map_err(|error| {
            Failure::malformed(format!(
                "expected the output of life search --json: {error}"
            ))
        })?;
        let lacking = |key: &str| {
            Failure::malformed(format!(
                "expected the output of life search --json, but \"{key}\" is missing or wrong"
            ))
        };
        let number = |value: &Value, key: &str| value.as_u64().ok_or_else(|| lacking(key));
        let field = |key: &str| number(&json[key], key);
        let text = |key: &str| json[key].as_str().ok_or_else(|| lacking(key));
        let side = |axis: usize| number(&json["soup-size"][axis], "soup-size");
        let settings = Settings {
            soups: field("soups")?,
            seed: field("seed")?,
            size: Size::from_sides(&[side(0)?, side(1)?]).map_err(|_| lacking("soup-size"))?,
            rule: text("rule")?.parse().map_err(|_| lacking("rule"))?,
            symmetry: text("symmetry")?.parse().map_err(|_| lacking("symmetry"))?,
            max_generations: field("max-generations")?,
        };
        let shards = if json.get("shard") == Some(&Value::Null) {
            "0/1"
        } else {
            text("shard")?
        };
        let census = json["census"]
            .as_object()
            .ok_or_else(|| lacking("census"))?
            .iter()
            .map(|(apgcode, count)| {
                Ok((
                    apgcode.clone(),
                    Finds {
                        count: number(count, "census")?,
                        sample: number(&json["samples"][apgcode], "samples")?,
                    },
                ))
            });
        let samples = json["unsettled-samples"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|sample| number(sample, "unsettled-samples"));
        let tally = Tally {
            searched: field("searched")?,
            census: census.collect::<Result<_>>()?,
            unsettled: field("unsettled")?,
            unsettled_samples: samples.collect::<Result<_>>()?,
        };
        Ok(Self {
            settings,
            shards: shards
                .split(',')
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(|_| lacking("shard"))?,
            tally,
        })
    }

    /// `names` is not empty.
    pub(super) fn merged(names: &[PathBuf]) -> Result<Self> {
        let read = |name: &PathBuf| Self::read(name).map_err(|error| error.at(name.display()));
        let mut all = read(&names[0])?;
        let mut sources = vec![&names[0]; all.shards.len()];
        for name in &names[1..] {
            let part = read(name)?;
            let refusal = |cause: String| Err(Failure::malformed(cause).at(name.display()));
            let mut settings = settings_json(&part.settings)
                .into_iter()
                .zip(settings_json(&all.settings));
            if let Some(((key, own), (_, first))) = settings.find(|(own, first)| own != first) {
                return refusal(format!(
                    "it is from another search: its {key} is {own}, but that of {} is {first}",
                    names[0].display()
                ));
            }
            for shard in part.shards {
                if let Some(index) = all.shards.iter().position(|other| other.overlaps(shard)) {
                    return refusal(format!(
                        "its shard {shard} overlaps shard {} of {}",
                        all.shards[index],
                        sources[index].display()
                    ));
                }
                all.shards.push(shard);
                sources.push(name);
            }
            all.tally.add(part.tally);
        }
        all.shards.sort_unstable();
        Ok(all)
    }
}
