//! `GOL` and `GOLUnlimited`, drop-ins for the course programs whose output is compared byte for byte.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::failure::{Failure, Result};
use super::interrupt::Interrupt;
use super::text::quoted;
use super::{FAILURE, INTERRUPTED, staged, tell};
use crate::{Bounds, Edges, Format, Gpu, PatternFile, Rule, Size, Snapshot, Universe, WorldKind};

const USAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/usage.txt"));

/// The numbers of live neighbours that a cell can have.
const COUNTS: &str = "012345678";

/// Frames up to this size are written with one system call.
const BUFFER_BYTES: u64 = 256 << 10;

/// The main function of `GOL`.
pub fn gol() -> ExitCode {
    main("GOL", Edges::Torus.into(), USAGE)
}

/// The main function of `GOLUnlimited`.
pub fn gol_unlimited() -> ExitCode {
    // A course's own text is printed as it is.
    let addition: &[u8] = if USAGE == include_bytes!("usage.txt") {
        include_bytes!("unlimited.txt")
    } else {
        b""
    };
    main(
        "GOLUnlimited",
        WorldKind::INFINITE,
        &[USAGE, addition].concat(),
    )
}

fn main(program: &str, world: WorldKind, usage: &[u8]) -> ExitCode {
    let complain = |error: &Failure| tell(format_args!("{program}: {error}"));
    let interrupt = Interrupt::install();
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match Job::from_arguments(&arguments, world) {
        Ok(job) => job.write_frames(&interrupt).unwrap_or_else(|error| {
            complain(&error);
            FAILURE.into()
        }),
        Err(error) => {
            let custom = env::var_os("GOL_USAGE_FILE")
                .filter(|name| !name.is_empty())
                .and_then(|name| {
                    let place = format!("cannot read the usage text {}", name.display());
                    fs::read(&name)
                        .map_err(|error| complain(&Failure::from(error).at(place)))
                        .ok()
                });
            // The exit code already tells of failure, and there is nowhere else to report one.
            let _ = io::stdout()
                .write_all(custom.as_deref().unwrap_or(usage))
                .and_then(|()| io::stdout().flush());
            if !arguments.is_empty() {
                complain(&error);
            }
            FAILURE.into()
        }
    }
}

struct Job {
    /// The input's name without `.pbm`.
    stem: OsString,
    universe: Universe,
    /// The rectangle of the last frame.
    frame: Bounds,
    last: u64,
}

impl Job {
    fn from_arguments(arguments: &[OsString], world: WorldKind) -> Result<Self> {
        let [file, born, die, last] = arguments else {
            return Err(Failure::invalid(format!(
                "expected 4 arguments, found {}",
                arguments.len()
            )));
        };
        let file = Path::new(file);
        let stem = stem(file)
            .ok_or_else(|| Failure::invalid("the name must end in .pbm").at(file.display()))?;
        let born = neighbour_counts(born).map_err(|failure| failure.at("bornRule"))?;
        let die = neighbour_counts(die).map_err(|failure| failure.at("dieRule"))?;
        if born.contains('0') && world == WorldKind::INFINITE {
            return Err(Failure::invalid(
                "a 0 would fill the whole infinite board at once; GOL takes one",
            )
            .at("bornRule"));
        }
        let survive: String = COUNTS
            .chars()
            .filter(|&count| !die.contains(count))
            .collect();
        let rule: Rule = format!("B{born}/S{survive}").parse()?;
        let last = last.to_string_lossy();
        let last = last.parse().map_err(|_| {
            Failure::invalid(format!(
                "max generations: {} is not a whole number from 0 to {}",
                quoted(&last),
                u64::MAX
            ))
        })?;

        // Every generation is written, so a GPU could never pay for copying its cells back.
        let builder = Universe::builder()
            .rule(rule)
            .world_kind(world)
            .gpu(Gpu::disabled());
        let read = || -> Result<PatternFile> { Ok(builder.read_pbm(File::open(file)?)?) };
        let board = read().map_err(|failure| failure.at(file.display()))?;
        let frame = board.size().expect("an image has a size").into();
        Ok(Self {
            stem,
            universe: builder.open(board)?,
            frame,
            last,
        })
    }

    fn write_frames(mut self, interrupt: &Interrupt) -> Result<ExitCode> {
        let login = login();
        // Stopping between frames leaves none cut short.
        interrupt.defer();
        for generation in 0..=self.last {
            if interrupt.is_pending() {
                return Ok(INTERRUPTED.into());
            }
            self.universe.advance(generation.min(1))?;
            let snapshot = self.universe.snapshot()?;
            // On the infinite plane the frame grows to hold the cells, and never shrinks.
            if self.universe.world().size().is_none()
                && let Some(live) = snapshot.pattern().bounds()
            {
                self.frame = live.union(self.frame);
            }
            let name = frame_name(&self.stem, generation);
            write_frame(&name, &snapshot, &self.frame, generation, &login)
                .map_err(|error| error.at(format_args!("cannot write {}", name.display())))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn frame_name(stem: &OsStr, generation: u64) -> PathBuf {
    let mut name = stem.to_owned();
    name.push(format!("{generation}.pbm"));
    name.into()
}

pub(super) fn stem(file: &Path) -> Option<OsString> {
    if !file.as_os_str().as_encoded_bytes().ends_with(b".pbm") {
        return None;
    }
    // To `Path`, the name `.pbm` is a hidden file with no extension.
    let stem: PathBuf = if file.extension().is_some() {
        file.with_extension("")
    } else {
        file.with_file_name("")
    };
    Some(stem.into())
}

/// Checks that an argument holds only digits that can be a number of neighbours.
fn neighbour_counts(argument: &OsStr) -> Result<String> {
    let digits = argument.to_string_lossy();
    match digits.chars().find(|&digit| !COUNTS.contains(digit)) {
        Some(wrong) => Err(Failure::invalid(format!(
            "'{wrong}' is not a neighbour count (0 to 8)"
        ))),
        None => Ok(digits.into_owned()),
    }
}

/// The name for the frames' first line, with nothing in it that could end that line.
fn login() -> String {
    let set = |variable| env::var_os(variable).filter(|name| !name.is_empty());
    let name = ["GOL_LOGIN", "LOGNAME", "USER"]
        .into_iter()
        .find_map(set)
        .map(|name| name.to_string_lossy().into_owned());
    let name = name
        .or_else(|| whoami::username().ok())
        .unwrap_or_else(|| "unknown".into());
    name.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'),
        " ",
    )
}

fn write_frame(
    name: &Path,
    snapshot: &Snapshot,
    frame: &Bounds,
    generation: u64,
    login: &str,
) -> Result<()> {
    let [width, height] =
        [frame.width(), frame.height()].map(|side| side.at_most(usize::MAX as u64) as usize);
    let header = format!(
        "P1 {width} {height} ## Generation {generation} of Conway's Game of Life by {login}\n"
    );
    let bytes = Format::PlainPbm
        .min_file_size(Size::new(width, height))
        .saturating_add(header.len() as u64);
    staged::check_space(name, bytes, "")?;
    let mut sink = BufWriter::with_capacity(bytes.min(BUFFER_BYTES) as usize, File::create(name)?);
    let mut write = || -> Result<()> {
        sink.write_all(header.as_bytes())?;
        snapshot.write_pbm_rows(frame, &mut sink)?;
        Ok(sink.flush()?)
    };
    let written = write();
    drop(sink);
    if written.is_err() {
        // The cause of the failed write is the one to report.
        let _ = fs::remove_file(name);
    }
    written
}
