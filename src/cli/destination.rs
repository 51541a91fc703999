//! One `-o`: where it goes, and in which format.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::failure::{Failure, Result};
use super::staged;
use super::text::quoted;
use crate::render::FilmFormat;
use crate::{Count, Format, Rule, Universe, World};

const MAX_PADDING: usize = 64;

/// The most files that one `{gen}` name may stand for.
const MAX_FILES: u64 = 1_000_000;

/// The most that gzip shrinks anything.
const BEST_PACKING: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    Cells(Format),
    Picture,
    Film(FilmFormat),
}

impl Medium {
    fn named(text: &str) -> Result<Self> {
        let medium = text
            .parse()
            .ok()
            .map(Self::Cells)
            .or(text.parse().ok().map(Self::Film));
        medium
            .or(text.eq_ignore_ascii_case("png").then_some(Self::Picture))
            .ok_or_else(|| {
                let mut names: Vec<String> =
                    Format::all().map(|format| format.to_string()).collect();
                names.push("png".into());
                names.extend(FilmFormat::all().map(|format| format.to_string()));
                Failure::invalid(format!(
                    "{} is not a format; choose from {}",
                    quoted(text),
                    names.join(", ")
                ))
            })
    }
}

#[derive(Clone)]
pub(super) struct Destination {
    /// As the user gave it.
    pub(super) name: PathBuf,
    pub(super) medium: Medium,
    pub(super) gzip: bool,
    /// Whether the name has `{gen}` in it, and so stands for a file at each sampled generation.
    pub(super) is_series: bool,
}

impl Destination {
    /// `format` is the value of `--format`, which wins over the extension.
    pub(super) fn new(name: &Path, format: Option<&str>) -> Result<Self> {
        let (plain, named_gzip) = without_gz(name);
        let (medium, gzip) = match (
            format.map(|format| without_gz(Path::new(format))),
            plain.extension(),
        ) {
            (Some((format, gzip)), _) => (
                Medium::named(&format.to_string_lossy())?,
                gzip || named_gzip,
            ),
            (None, Some(extension)) => (
                Medium::named(&extension.to_string_lossy())
                    .map_err(|error| error.at(name.display()))?,
                named_gzip,
            ),
            (None, None) if name == Path::new("-") || staged::is_stream(name) => {
                (Medium::Cells(Format::Rle), false)
            }
            (None, None) => {
                return Err(Failure::invalid(
                    "no extension tells the format; add one, or --format",
                )
                .at(name.display()));
            }
        };
        let is_series = match name.to_str() {
            Some(name) => numbered(name, &0.into()).map_err(|error| error.at(name))? != name,
            None => false,
        };
        if is_series && matches!(medium, Medium::Film(_)) {
            return Err(Failure::invalid(
                "one such file holds all the generations, so its name takes no {gen}",
            )
            .at(name.display()));
        }
        Ok(Self {
            name: name.to_owned(),
            medium,
            gzip,
            is_series,
        })
    }

    /// The same, with RLE3 for the RLE that a stream gets by default, if the run needs it.
    pub(super) fn suited_to(self, rule: &Rule) -> Self {
        let is_default =
            self.medium == Medium::Cells(Format::Rle) && self.name.extension().is_none();
        if is_default && rule.is_3d() {
            Self {
                medium: Medium::Cells(Format::Rle3),
                ..self
            }
        } else {
            self
        }
    }

    pub(super) fn format(&self) -> Option<Format> {
        if let Medium::Cells(format) = self.medium {
            Some(format)
        } else {
            None
        }
    }

    /// Whether it takes every sampled generation, and not just the last.
    pub(super) fn samples(&self) -> bool {
        self.is_series || matches!(self.medium, Medium::Film(_))
    }

    pub(super) fn cannot_write(&self, error: impl Into<Failure>) -> Failure {
        error
            .into()
            .at(format_args!("cannot write {}", shown(&self.name).display()))
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.name == Path::new("-")
    }

    /// Whether it is standard output, a device or a pipe, where what is written cannot be read back.
    pub(super) fn is_stream(&self) -> bool {
        self.is_stdout() || staged::is_stream(&self.name)
    }

    /// The one file that it stands for at this generation.
    pub(super) fn at(&self, generation: &Count) -> Self {
        let name = self
            .name
            .to_str()
            .filter(|_| self.is_series)
            .and_then(|name| numbered(name, generation).ok());
        Self {
            name: name.map_or_else(|| self.name.clone(), PathBuf::from),
            is_series: false,
            ..*self
        }
    }

    /// Where a run that is cut short goes: `x.pbm.gz` becomes `x.partial.pbm.gz`.
    pub(super) fn partial(&self, generation: &Count) -> Self {
        let (plain, gzip) = without_gz(&self.at(generation).name);
        let mut name = OsString::from(plain.with_extension(""));
        name.push(".partial");
        for extension in plain
            .extension()
            .into_iter()
            .chain(gzip.then_some("gz".as_ref()))
        {
            name.push(".");
            name.push(extension);
        }
        Self {
            name: name.into(),
            is_series: false,
            ..*self
        }
    }

    /// The same name in the format that holds whatever the engines can.
    pub(super) fn as_fallback(&self, rule: &Rule) -> Self {
        let format = if rule.is_3d() {
            Format::Rle3
        } else {
            Format::Macrocell
        };
        let name = without_gz(&self.name).0.with_extension(format.to_string());
        Self {
            name,
            medium: Medium::Cells(format),
            gzip: false,
            is_series: false,
        }
    }

    /// Finds out before a long run what would stop it from being written, when so many generations are sampled.
    pub(super) fn check(
        &self,
        rule: &Rule,
        world: &World,
        first: &Count,
        samples: &Count,
    ) -> Result<()> {
        let checked = || -> Result<()> {
            match self.medium {
                Medium::Cells(format) => format.check_dimensions(rule)?,
                Medium::Film(film) => film.check_samples(samples)?,
                Medium::Picture => {}
            }
            let files = if self.is_series {
                samples.at_most(u64::MAX)
            } else {
                1
            };
            if files > MAX_FILES {
                return Err(Failure::limit(format!(
                    "{samples} files are above the limit of {MAX_FILES}; save fewer with --every"
                )));
            }
            if self.is_stream() {
                return Ok(());
            }
            let first = self.at(first);
            staged::Staged::create(&first.name)?;
            let bytes = self
                .format()
                .zip(world.finite_size())
                .map_or(0, |(format, size)| format.min_file_size(size));
            first.check_space(
                bytes.saturating_mul(files),
                if files > 1 {
                    "; save fewer with --every"
                } else {
                    ""
                },
            )
        };
        checked().map_err(|error| self.cannot_write(error))
    }

    pub(super) fn check_space(&self, bytes: u64, advice: &str) -> Result<()> {
        // How well it packs is not known, so only a file that could not pack well enough is refused.
        staged::check_space(
            &self.name,
            if self.gzip {
                bytes / BEST_PACKING
            } else {
                bytes
            },
            advice,
        )
    }

    /// What the file will not say of the run, though it matters, as a warning.
    pub(super) fn loss(&self, universe: &Universe) -> Option<String> {
        let (format, rule, world) = (self.format()?, universe.rule(), universe.world());
        let usual = [Rule::default(), Rule::default_3d()];
        let settings = [
            (!usual.contains(rule)).then(|| format!("the rule {rule}")),
            world.size().map(|_| format!("the {world} world")),
        ];
        let states =
            (!format.keeps_states(rule)).then(|| "dying states (they become alive)".into());
        let lost = Vec::from_iter(
            states.into_iter().chain(
                settings
                    .into_iter()
                    .flatten()
                    .filter(|_| !format.keeps_settings()),
            ),
        );
        let (name, better) = (
            shown(&self.name).display(),
            if rule.is_3d() {
                Format::Rle3
            } else {
                Format::Rle
            },
        );
        (!lost.is_empty()).then(|| {
            format!(
                "{name}: {format} has no room for {}; {better} keeps all",
                lost.join(" or ")
            )
        })
    }
}

fn shown(name: &Path) -> &Path {
    if name == Path::new("-") {
        Path::new("standard output")
    } else {
        name
    }
}

fn without_gz(name: &Path) -> (PathBuf, bool) {
    let gzip = name
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    (
        if gzip {
            name.with_extension("")
        } else {
            name.to_owned()
        },
        gzip,
    )
}

/// Fills in each `{gen}`, and pads it with zeros for `{gen:5}`.
fn numbered(name: &str, generation: &Count) -> Result<String> {
    let mut pieces = name.split("{gen");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(padding, rest)| {
            let width = if padding.is_empty() {
                0
            } else {
                padding.strip_prefix(':')?.parse().ok()?
            };
            (width <= MAX_PADDING).then(|| format!("{:0>width$}{rest}", generation.to_string()))
        });
        result += &filled.ok_or_else(|| {
            Failure::invalid(format!(
                "expected {{gen}}, or {{gen:N}} for up to {MAX_PADDING} digits"
            ))
        })?;
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_numbered_and_marked_partial() {
        for (name, numbered, partial) in [
            ("a.b/x.pbm", "a.b/x.pbm", "a.b/x.partial.pbm"),
            ("x.1.lif.gz", "x.1.lif.gz", "x.1.partial.lif.gz"),
            (
                "f{gen}-{gen:5}.PBM",
                "f42-00042.PBM",
                "f42-00042.partial.PBM",
            ),
        ] {
            let destination = Destination::new(Path::new(name), None).unwrap();
            assert_eq!(destination.at(&42.into()).name, Path::new(numbered));
            assert_eq!(destination.partial(&42.into()).name, Path::new(partial));
        }
        for name in [
            "f{gen.pbm",
            "f{gen:x}.pbm",
            "f{gen:999}.pbm",
            "f.txt",
            "f",
            "f.gz",
        ] {
            assert!(Destination::new(Path::new(name), None).is_err(), "{name}");
        }
    }
}
