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
use crate::memory::Bytes;
use crate::universe::Universe;

const MOST_PADDING: usize = 64;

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

    /// Finds out before a long run what would stop `files` files from being written after it.
    pub(super) fn check(&self, universe: &Universe, files: u64) -> Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        let name = self.name_at(&universe.generation());
        Staged::create(&name).map_err(|error| cannot_write(&name, error.into()))?;
        let needed = if self.gzip { 0 } else { self.format.least_bytes(universe.world()).saturating_mul(files) };
        match staged::free_space(&name) {
            Some(free) if needed > free => {
                let advice = if files > 1 { "; save fewer with --every" } else { "" };
                let message = format!("it needs {}, and the disk has {} free{advice}", Bytes(needed), Bytes(free));
                Err(cannot_write(&self.name, Error::limit(message)))
            }
            _ => Ok(()),
        }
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
        let written = if self.is_stdout() {
            self.encode(snapshot, io::stdout().lock())
        } else {
            File::create(&self.name).map_err(Error::from).and_then(|file| self.encode(snapshot, file))
        };
        written.map_err(|error| cannot_write(&self.name, error))
    }
}

/// Writes files. None appears until all are written, so that a failure leaves the old ones as they were.
pub(super) fn save(destinations: &[&Destination], snapshot: &Snapshot) -> Result<()> {
    let stage = |destination: &Destination, name: &Path| {
        let mut staged = Staged::create(name)?;
        destination.encode(snapshot, staged.sink())?;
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

fn cannot_write(name: &Path, error: Error) -> Error {
    let name = if name == Path::new("-") { Path::new("standard output") } else { name };
    error.at(format_args!("cannot write {}", name.display()))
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
