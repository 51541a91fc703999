//! One `-o`: where it goes, and in which format.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::staged::{self, Staged};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::{Format, Snapshot};
use crate::rule::Rule;
use crate::universe::Universe;

const MOST_PADDING: usize = 64;

/// The most that gzip shrinks anything.
const BEST_PACKING: u64 = 1000;

#[derive(Clone)]
pub(super) struct Destination {
    /// As the user gave it.
    pub(super) name: PathBuf,
    pub(super) format: Format,
    gzip: bool,
    /// Whether the name has `{gen}` in it, and so stands for a file at each sampled generation.
    pub(super) is_series: bool,
}

impl Destination {
    /// `format` is the value of `--format`, which wins over the extension.
    pub(super) fn new(name: &Path, format: Option<&str>) -> Result<Self> {
        let (plain, named_gzip) = without_gz(name);
        let (format, gzip) = match (format.map(|format| without_gz(Path::new(format))), plain.extension()) {
            (Some((format, gzip)), _) => (format.to_string_lossy().parse()?, gzip || named_gzip),
            (None, Some(extension)) => {
                (extension.to_string_lossy().parse().map_err(|error: Error| error.at(name.display()))?, named_gzip)
            }
            (None, None) if name == Path::new("-") || staged::is_stream(name) => (Format::Rle, false),
            (None, None) => {
                return Err(Error::invalid("no extension tells the format; add one, or --format").at(name.display()));
            }
        };
        let is_series = match name.to_str() {
            Some(name) => numbered(name, &0.into()).map_err(|error| error.at(name))? != name,
            None => false,
        };
        Ok(Self { name: name.to_owned(), format, gzip, is_series })
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.name == Path::new("-")
    }

    /// Whether it is standard output, a device or a pipe, where what is written cannot be read back.
    pub(super) fn is_stream(&self) -> bool {
        self.is_stdout() || staged::is_stream(&self.name)
    }

    pub(super) fn name_at(&self, generation: &Count) -> PathBuf {
        let name = self.name.to_str().filter(|_| self.is_series).and_then(|name| numbered(name, generation).ok());
        name.map_or_else(|| self.name.clone(), PathBuf::from)
    }

    /// Where a run that is cut short goes: `x.pbm.gz` becomes `x.partial.pbm.gz`.
    pub(super) fn partial(&self, generation: &Count) -> Self {
        let (plain, gzip) = without_gz(&self.name_at(generation));
        let mut name = OsString::from(plain.with_extension(""));
        name.push(".partial");
        for extension in plain.extension().into_iter().chain(gzip.then_some("gz".as_ref())) {
            name.push(".");
            name.push(extension);
        }
        Self { name: name.into(), is_series: false, ..*self }
    }

    /// The same name with `.mc` for its extension, which holds whatever the engines can.
    pub(super) fn as_macrocell(&self) -> Self {
        let name = without_gz(&self.name).0.with_extension("mc");
        Self { name, format: Format::Macrocell, gzip: false, is_series: false }
    }

    /// Finds out before a long run what would stop `files` files from being written after it.
    pub(super) fn check(&self, universe: &Universe, files: u64) -> Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        let name = self.name_at(&universe.generation());
        Staged::create(&name).map_err(|error| cannot_write(&name, error.into()))?;
        let bytes = universe.world().size().map_or(0, |size| self.format.fixed_bytes(size));
        let advice = if files > 1 { "; save fewer with --every" } else { "" };
        self.check_space(&name, bytes.saturating_mul(files), advice).map_err(|error| cannot_write(&self.name, error))
    }

    fn check_space(&self, name: &Path, bytes: u64, advice: &str) -> Result<()> {
        // How well it packs is not known, so only a file that could not pack well enough is refused.
        staged::check_space(name, if self.gzip { bytes / BEST_PACKING } else { bytes }, advice)
    }

    /// What the file will not say of the run, though it matters, as a warning.
    pub(super) fn loss(&self, universe: &Universe) -> Option<String> {
        let rule =
            Some(universe.rule()).filter(|rule| **rule != Rule::default()).map(|rule| format!("the rule {rule}"));
        let world = universe.world().board.map(|board| format!("the {board} world"));
        let settings = rule.into_iter().chain(world).filter(|_| !self.format.keeps_settings());
        let states = (!self.format.keeps_states(universe.rule())).then(|| "dying states (they become alive)".into());
        let lost = Vec::from_iter(states.into_iter().chain(settings)).join(" or ");
        (!lost.is_empty())
            .then(|| format!("{}: {} has no room for {lost}; rle keeps all", shown(&self.name).display(), self.format))
    }

    fn encode(&self, snapshot: &Snapshot, mut sink: impl Write) -> Result<()> {
        if !self.gzip {
            return self.format.write(snapshot, sink);
        }
        let mut encoder = GzEncoder::new(&mut sink, Compression::fast());
        self.format.write(snapshot, &mut encoder)?;
        Ok(encoder.finish()?.flush()?)
    }

    /// Writes to standard output, a device or a pipe.
    pub(super) fn stream(&self, snapshot: &Snapshot) -> Result<()> {
        self.format.checked_bytes(snapshot).map_err(|error| cannot_write(&self.name, error))?;
        let written = if self.is_stdout() {
            self.encode(snapshot, io::stdout().lock())
        } else {
            File::create(&self.name).map_err(Error::from).and_then(|file| self.encode(snapshot, file))
        };
        written.map_err(|error| cannot_write(&self.name, error))
    }
}

/// Writes files. None appears until all are written, so that a failure leaves the old ones as they were.
/// It gives up, with an error, once `should_stop` says so.
pub(super) fn save(destinations: &[&Destination], snapshot: &Snapshot, should_stop: &dyn Fn() -> bool) -> Result<()> {
    for destination in destinations {
        let name = destination.name_at(snapshot.generation);
        let checked =
            destination.format.checked_bytes(snapshot).and_then(|bytes| destination.check_space(&name, bytes, ""));
        checked.map_err(|error| cannot_write(&name, error))?;
    }
    let stage = |destination: &Destination, name: &Path| {
        let mut staged = Staged::create(name)?;
        destination.encode(snapshot, Stoppable { sink: staged.sink(), should_stop })?;
        Ok(staged)
    };
    let mut written = Vec::new();
    for destination in destinations {
        let name = destination.name_at(snapshot.generation);
        written.push((stage(destination, &name).map_err(|error| cannot_write(&name, error))?, name));
    }
    written
        .into_iter()
        .try_for_each(|(staged, name)| staged.commit().map_err(|error| cannot_write(&name, error.into())))
}

struct Stoppable<'a, W> {
    sink: W,
    should_stop: &'a dyn Fn() -> bool,
}

impl<W: Write> Write for Stoppable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.should_stop)() { Err(io::Error::other("interrupted")) } else { self.sink.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

fn shown(name: &Path) -> &Path {
    if name == Path::new("-") { Path::new("standard output") } else { name }
}

fn cannot_write(name: &Path, error: Error) -> Error {
    error.at(format_args!("cannot write {}", shown(name).display()))
}

fn without_gz(name: &Path) -> (PathBuf, bool) {
    let gzip = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    (if gzip { name.with_extension("") } else { name.to_owned() }, gzip)
}

/// Fills in each `{gen}`, and pads it with zeros for `{gen:5}`.
fn numbered(name: &str, generation: &Count) -> Result<String> {
    let mut pieces = name.split("{gen");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(padding, rest)| {
            let width = if padding.is_empty() { 0 } else { padding.strip_prefix(':')?.parse().ok()? };
            (width <= MOST_PADDING).then(|| format!("{:0>width$}{rest}", generation.to_string()))
        });
        result += &filled
            .ok_or_else(|| Error::invalid(format!("expected {{gen}}, or {{gen:N}} for up to {MOST_PADDING} digits")))?;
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
            ("f{gen}-{gen:5}.PBM", "f42-00042.PBM", "f42-00042.partial.PBM"),
        ] {
            let destination = Destination::new(Path::new(name), None).unwrap();
            assert_eq!(destination.name_at(&42.into()), Path::new(numbered));
            assert_eq!(destination.partial(&42.into()).name, Path::new(partial));
        }
        for name in ["f{gen.pbm", "f{gen:x}.pbm", "f{gen:999}.pbm", "f.txt", "f", "f.gz"] {
            assert!(Destination::new(Path::new(name), None).is_err(), "{name}");
        }
    }
}
