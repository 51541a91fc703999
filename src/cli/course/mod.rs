//! `GOL` and `GOLUnlimited`, drop-ins for the course programs whose output is compared byte for byte.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::interrupt::Interrupt;
use super::{FAILURE, INTERRUPTED, staged, tell};
use crate::engine::{Gpu, Tuning};
use crate::error::{Error, Result, quoted};
use crate::format::pbm::{self, Raster};
use crate::format::{Document, Text};
use crate::geometry::{Extent, Size};
use crate::memory::Budget;
use crate::rule::{Counted, Counts};
use crate::store::Bitmap;
use crate::universe::{Choices, Universe};
use crate::world::{Edges, WorldKind, checked_size};

const USAGE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/usage.txt"));

/// Frames up to this size are written with one system call.
const BUFFER_BYTES: u64 = 256 << 10;

/// The main function of `GOL`.
pub fn gol() -> ExitCode {
    main("GOL", WorldKind::plain(Edges::Torus), USAGE)
}

/// The main function of `GOLUnlimited`.
pub fn gol_unlimited() -> ExitCode {
    // A course's own text is printed as it is.
    let addition: &[u8] = if USAGE == include_bytes!("usage.txt") { include_bytes!("unlimited.txt") } else { b"" };
    main("GOLUnlimited", WorldKind::Infinite, &[USAGE, addition].concat())
}

fn main(program: &str, world: WorldKind, usage: &[u8]) -> ExitCode {
    let complain = |error: &Error| tell(format_args!("{program}: {error}"));
    let interrupt = Interrupt::install();
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    match Job::from_arguments(&arguments, world) {
        Ok(job) => job.write_frames(&interrupt).unwrap_or_else(|error| {
            complain(&error);
            FAILURE.into()
        }),
        Err(error) => {
            let custom = env::var_os("GOL_USAGE_FILE").filter(|name| !name.is_empty()).and_then(|name| {
                let place = format!("cannot read the usage text {}", name.display());
                fs::read(&name).map_err(|error| complain(&Error::from(error).at(place))).ok()
            });
            // The exit code already tells of failure, and there is nowhere else to report one.
            let _ = io::stdout().write_all(custom.as_deref().unwrap_or(usage)).and_then(|()| io::stdout().flush());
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
    frame: Extent,
    last: u64,
}

impl Job {
    fn from_arguments(arguments: &[OsString], world: WorldKind) -> Result<Self> {
        let [file, born, die, last] = arguments else {
            return Err(Error::invalid(format!("expected 4 arguments, found {}", arguments.len())));
        };
        let file = Path::new(file);
        let stem = stem(file).ok_or_else(|| Error::invalid("the name must end in .pbm").at(file.display()))?;
        let counts =
            |name: &str, digits: &OsString| Counts::parse(&digits.to_string_lossy()).map_err(|error| error.at(name));
        let rule = Counted::life_like(counts("bornRule", born)?.0, !counts("dieRule", die)?.0);
        if rule.birth.contains(0) && world == WorldKind::Infinite {
            return Err(Error::invalid("a 0 would fill the whole infinite board at once; GOL takes one").at("bornRule"));
        }
        let last = last.to_string_lossy();
        let last = last.parse().map_err(|_| {
            Error::invalid(format!("max generations: {} is not a whole number from 0 to {}", quoted(&last), u64::MAX))
        })?;

        let cells = read_board(file).map_err(|error| error.at(file.display()))?;
        let size = cells.size();
        let document = Document::of_image(cells.into(), size).in_world(Some(world), Some(size.into()));
        let universe = Universe::open(
            document,
            &Choices { rule: Some(rule.into()), ..Choices::default() },
            Tuning::default(),
            Gpu::disabled("every frame is written"),
        )?;
        Ok(Self { stem, universe, frame: size.extent(), last })
    }

    /// The cells of the next frame, whose rectangle on the plane grows to hold them.
    fn cells(&mut self) -> Result<Arc<Bitmap>> {
        let pattern = self.universe.pattern()?;
        if self.universe.world().board.is_none() {
            let live = pattern.bounds().and_then(|bounds| bounds.to_extent());
            self.frame = live.map_or(self.frame, |live| live.union(self.frame));
        }
        let Extent { low, high } = self.frame;
        let size = checked_size(high.x.abs_diff(low.x) + 1, high.y.abs_diff(low.y) + 1)?;
        Budget::default().check(Bitmap::bytes(size), format_args!("a {size} frame"))?;
        pattern.window(&low.into(), size)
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
            let cells = self.cells()?;
            let name = frame_name(&self.stem, generation);
            write_frame(&name, &cells, generation, &login)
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
    let stem: PathBuf = if file.extension().is_some() { file.with_extension("") } else { file.with_file_name("") };
    Some(stem.into())
}

fn read_board(file: &Path) -> Result<Bitmap> {
    let mut text = Text::open(File::open(file)?)?;
    let cells = pbm::Header::read(&mut text)?.read_cells(&mut text, Budget::default())?;
    text.finish()?;
    Ok(cells)
}

/// The name for the frames' first line, with nothing in it that could end that line.
fn login() -> String {
    let set = |variable| env::var_os(variable).filter(|name| !name.is_empty());
    let name =
        ["GOL_LOGIN", "LOGNAME", "USER"].into_iter().find_map(set).map(|name| name.to_string_lossy().into_owned());
    let name = name.or_else(|| whoami::username().ok()).unwrap_or_else(|| "unknown".into());
    name.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

fn write_frame(name: &Path, cells: &Bitmap, generation: u64, login: &str) -> Result<()> {
    let Size { width, height } = cells.size();
    let header = format!("P1 {width} {height} ## Generation {generation} of Conway's Game of Life by {login}\n");
    let bytes = Raster::Plain.bytes(cells.size()).saturating_add(header.len() as u64);
    staged::check_space(name, bytes, "")?;
    let mut sink = BufWriter::with_capacity(bytes.min(BUFFER_BYTES) as usize, File::create(name)?);
    let written = sink.write_all(header.as_bytes()).and_then(|()| Raster::Plain.write(cells, &mut sink));
    let written = written.and_then(|()| sink.flush());
    drop(sink);
    if written.is_err() {
        // The cause of the failed write is the one to report.
        let _ = fs::remove_file(name);
    }
    Ok(written?)
}
