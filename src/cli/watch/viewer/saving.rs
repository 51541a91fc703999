//! Writing the viewer's run to a file, as `-o` would.

use std::path::{Path, PathBuf};

use crate::cli::args::ResultArgs;
use crate::cli::destination::Destination;
use crate::cli::failure::{Failure, Result};
use crate::cli::outputs::Outputs;
use crate::session::{Export, Revision};
use crate::{Monitor, Schedule, Universe};

/// What came of a save.
pub(super) struct Saved {
    /// What to tell the user.
    pub(super) report: String,
    /// The revision that can be read back from the file. A picture or a film keeps none.
    pub(super) revision: Option<Revision>,
}

pub(super) fn save(path: &Path, export: &Export) -> Result<Saved> {
    let mut outputs = outputs_for(path)?;
    let schedule = &export.film_schedule;
    write(&mut outputs, &export.start, &export.present, schedule)?;
    let holds_cells = |destination: &Destination| destination.format().is_some();
    let keeps_cells = outputs.singles().any(holds_cells);
    Ok(Saved {
        report: report(&outputs, path, &export.present),
        revision: keeps_cells.then_some(export.revision),
    })
}

/// Saves the cells under a new name in the current folder, and returns what to tell the user. This
/// is for an interrupt, which leaves no time to ask.
pub(super) fn rescue(universe: &Universe) -> Result<String> {
    let extension = if universe.rule().is_3d() {
        "rle3"
    } else {
        "mc"
    };
    let path = unused_name(extension);
    let mut outputs = outputs_for(&path)?;
    let schedule = Schedule::new(universe.generation(), universe.generation())?;
    write(&mut outputs, universe, universe, &schedule)?;
    Ok(report(&outputs, &path, universe))
}

fn unused_name(extension: &str) -> PathBuf {
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("unsaved-{number}.{extension}"));
        if !path.exists() {
            return path;
        }
        number += 1;
    }
}

fn outputs_for(path: &Path) -> Result<Outputs> {
    if path.extension().is_none() {
        return Err(Failure::invalid(
            "the name needs an extension, such as .rle, to tell the format",
        ));
    }
    let outputs = Outputs::new(&ResultArgs {
        output: vec![path.to_owned()],
        ..ResultArgs::default()
    })?;
    let is_one_file =
        |destination: &Destination| !destination.is_stream() && !destination.is_series;
    if !outputs.destinations.iter().all(is_one_file) {
        return Err(Failure::invalid("expected the name of one plain file"));
    }
    Ok(outputs)
}

/// Writes `present`, or for a film the generations of `schedule`, which it runs from `start`.
fn write(
    outputs: &mut Outputs,
    start: &Universe,
    present: &Universe,
    schedule: &Schedule,
) -> Result<()> {
    let film_bounds = || Ok(start.bounds_over(schedule, &mut Monitor::new())?);
    outputs.begin(start, &Export::MAX_FILM_STEPS.into(), film_bounds)?;
    if outputs.takes_samples() {
        let mut universe = start.try_clone()?;
        for generation in schedule.generations() {
            universe.advance_to(&generation, &mut Monitor::new())?;
            outputs.sample(&universe)?;
        }
    }
    let never_stop = || false;
    let is_partial = false;
    let files = outputs.write(outputs.singles(), present, &never_stop)?;
    let films = outputs.finish_films(present, is_partial)?;
    files.and(films).commit()
}

/// Names the file, or says what its format could not keep.
fn report(outputs: &Outputs, path: &Path, universe: &Universe) -> String {
    match outputs.losses(universe).next() {
        Some(loss) => format!("saved; {loss}"),
        None => format!("saved {}", path.display()),
    }
}
