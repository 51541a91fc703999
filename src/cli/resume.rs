//! Saving a run that was cut short, and saying how to go on from it.

use std::ffi::OsStr;
use std::path::Path;
use std::slice;

use super::args::RunArgs;
use super::checkpoint::LastCheckpoint;
use super::destination::Destination;
use super::failure::Result;
use super::outputs::{Outputs, WrittenFiles, never};
use super::{tell, warn};
use crate::plumbing::printable;
use crate::{Count, Format, Universe};

/// The user is waiting for the program to stop. So a macrocell file is written in place of any
/// that would be larger than this, if the cells can be written more quickly that way.
const MAX_QUICK_FILE_BYTES: u64 = 32 << 20;

/// Where the run was to end.
pub(super) enum Goal {
    Generation(Count),
    /// At its end state, or else at this generation.
    Stable(Count),
}

impl Goal {
    pub(super) fn last(&self) -> &Count {
        let (Self::Generation(last) | Self::Stable(last)) = self;
        last
    }
}

/// What a file has to hold for a run to go on from it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    /// The command that is printed with it gives the rest.
    Cells,
    /// Nobody may be left to print a command, so the rule, world and generation are needed too.
    Everything,
}

/// Saves a run under its outputs' partial names: at each checkpoint, and when it is cut short.
pub(super) struct PartialSaver<'a> {
    args: &'a RunArgs,
    last_checkpoint: LastCheckpoint,
    /// The command that was printed for the last checkpoint. Most checkpoints share it.
    printed_command: String,
}

impl<'a> PartialSaver<'a> {
    pub(super) fn new(args: &'a RunArgs) -> Self {
        Self {
            args,
            last_checkpoint: LastCheckpoint::default(),
            printed_command: String::new(),
        }
    }

    /// Warns of an earlier run's progress that this run's checkpoints would replace. Whoever repeats
    /// a command after a crash probably means to go on from there.
    pub(super) fn warn_of_earlier_progress(&self, outputs: &Outputs, universe: &Universe) {
        if self.args.checkpoint.is_none() {
            return;
        }
        let source = self.args.source.words.first();
        let source = source.and_then(|word| Path::new(word).canonicalize().ok());
        for file in outputs.files().filter(|file| file.format().is_some()) {
            let partial = file.partial(&universe.generation()).name;
            if partial
                .canonicalize()
                .is_ok_and(|path| Some(path) != source)
            {
                warn(format_args!(
                    "a checkpoint will replace {}; to go on from that file, give it as the source",
                    partial.display()
                ));
            }
        }
    }

    /// Saves the present generation, and copies of the films so far.
    pub(super) fn save_checkpoint(
        &mut self,
        outputs: &mut Outputs,
        universe: &Universe,
        goal: &Goal,
    ) -> Result<()> {
        let Some(cells) = write_cells(outputs, universe, Needs::Everything)? else {
            return Ok(());
        };
        let films = outputs.copy_films_so_far(universe)?;
        self.last_checkpoint.replace_with(cells.files.and(films))?;

        let command = resuming_command(&cells.resumable, universe, self.args, goal);
        if command != self.printed_command {
            tell_how_to_go_on("checkpoint", &cells.resumable.name, &command);
            self.printed_command = command;
        }
        Ok(())
    }

    /// Saves the present generation, and ends the films.
    pub(super) fn save_and_end(
        &mut self,
        outputs: &mut Outputs,
        universe: &Universe,
        goal: &Goal,
    ) -> Result<()> {
        outputs.adapt_to(universe.rule());
        let cells = match write_cells(outputs, universe, Needs::Cells) {
            Ok(Some(cells)) => cells,
            Ok(None) => return Ok(()),
            Err(failure) => {
                let Some(cells) = write_cells_anywhere(outputs, universe) else {
                    return Err(failure);
                };
                warn(failure);
                cells
            }
        };
        // The cells matter most, so they do not wait for the films.
        let mut saved_paths = cells.files.paths();
        cells.files.commit()?;
        let command = resuming_command(&cells.resumable, universe, self.args, goal);
        tell_how_to_go_on("saved", &cells.resumable.name, &command);

        let films = outputs.cut_films_short(universe)?;
        let film_paths = films.paths();
        films.commit()?;
        for film in &film_paths {
            tell(printable(&format!(
                "life: saved {}; that command records only the rest of the run",
                film.display()
            )));
        }
        saved_paths.extend(film_paths);
        self.last_checkpoint.remove_all_but(&saved_paths);
        Ok(())
    }

    /// Commits the run's result, and removes the last checkpoint.
    pub(super) fn replace_with(&mut self, result: WrittenFiles) -> Result<()> {
        self.last_checkpoint.replace_with(result)
    }
}

/// `what` introduces the file's name, as in "saved".
pub(super) fn tell_how_to_go_on(what: &str, file: &Path, command: &str) {
    let file = printable(&file.to_string_lossy());
    let command = printable(command);
    tell(format_args!(
        "life: {what} {file}; go on with:\n  {command}"
    ));
}

/// The partial files that hold one generation's cells.
struct PartialCells {
    files: WrittenFiles,
    /// The one to go on from.
    resumable: Destination,
}

/// Writes the partial file of each output that holds cells, and another if the run could not go on
/// from any of those. Nothing is written if all the outputs are streams.
fn write_cells(
    outputs: &mut Outputs,
    universe: &Universe,
    needs: Needs,
) -> Result<Option<PartialCells>> {
    let generation = universe.generation();
    let files = outputs.files();
    let mut partials: Vec<_> = files.map(|file| file.partial(&generation)).collect();
    let Some(first) = partials.first() else {
        return Ok(None);
    };
    let fallback = first.as_fallback(universe.rule());

    partials.retain(|partial| partial.format().is_some());
    replace_slow_formats(&mut partials, universe)?;
    partials.dedup();
    let resumable = match best_to_resume_from(&partials, universe, needs) {
        Some(best) => best.clone(),
        None => {
            partials.push(fallback.clone());
            fallback
        }
    };
    let files = outputs.write_each(&partials, universe, &never)?;
    Ok(Some(PartialCells { files, resumable }))
}

/// Writes one partial file in the first place that takes it: beside any of the outputs, or else in
/// the current folder. An output's folder may have been removed or filled up during a long run.
fn write_cells_anywhere(outputs: &mut Outputs, universe: &Universe) -> Option<PartialCells> {
    let generation = universe.generation();
    let fallback = |file: &Destination| file.partial(&generation).as_fallback(universe.rule());
    let mut places: Vec<_> = outputs.files().map(fallback).collect();
    let first = places.first()?;
    let in_current_folder = first.with_name(first.name.file_name()?.into());
    // The user has named no output there, so a file of that name belongs to another run.
    if !in_current_folder.name.exists() {
        places.push(in_current_folder);
    }
    places.into_iter().find_map(|place| {
        let files = outputs.write_each(slice::from_ref(&place), universe, &never);
        Some(PartialCells {
            files: files.ok()?,
            resumable: place,
        })
    })
}

/// Changes each file whose format cannot hold the cells, or not quickly, to one that can.
fn replace_slow_formats(files: &mut [Destination], universe: &Universe) -> Result<()> {
    let snapshot = universe.snapshot()?;
    let max_bytes = if snapshot.is_quicker_as_macrocell() {
        MAX_QUICK_FILE_BYTES
    } else {
        u64::MAX
    };
    let is_quick = |format: Format| {
        snapshot
            .file_size(format)
            .is_ok_and(|bytes| bytes <= max_bytes)
    };
    for file in files {
        if !file.format().is_some_and(is_quick) {
            *file = file.as_fallback(universe.rule());
        }
    }
    Ok(())
}

/// A file that keeps every cell, and if possible the rule, world and generation too.
fn best_to_resume_from<'a>(
    files: &'a [Destination],
    universe: &Universe,
    needs: Needs,
) -> Option<&'a Destination> {
    let rule = universe.rule();
    // A rule table's name means nothing without its definition, which no command can give.
    let is_known_by_name = rule.definition().is_none();
    let is_enough = |format: Format| match format {
        Format::Rle | Format::Macrocell => true,
        _ if !is_known_by_name || !format.keeps_states(rule) => false,
        Format::Life106 => needs == Needs::Cells,
        // The other formats without settings do not even keep the pattern's position.
        _ => format.keeps_settings(),
    };
    let candidates = files
        .iter()
        .filter(|file| file.format().is_some_and(is_enough));
    candidates.min_by_key(|file| !file.format().is_some_and(Format::keeps_settings))
}

/// The call of `life` that goes on from a partial file to the run's goal and outputs.
fn resuming_command(
    partial: &Destination,
    universe: &Universe,
    args: &RunArgs,
    goal: &Goal,
) -> String {
    let mut words = vec![format!("life run {}", shell_word(partial.name.as_os_str()))];
    if !partial.format().is_some_and(Format::keeps_settings) {
        words.push(rule_and_world_options(universe));
        words.push(format!("--start-generation {}", universe.generation()));
    }
    words.push(format!("--to {}", goal.last()));
    if matches!(goal, Goal::Stable(_)) {
        words.push("--until-stable".into());
    }
    words.extend(repeated_options(args));
    words.join(" ")
}

/// The options that say what a run saves and prints, as they would be typed.
pub(super) fn repeated_options(args: &RunArgs) -> Vec<String> {
    let results = &args.results;
    let mut options = Vec::new();
    if args.mpi {
        options.push("--mpi".into());
    }
    if let Some(every) = &results.every {
        options.push(format!("--every {every}"));
    }
    for name in &results.output {
        options.push(format!("-o {}", shell_word(name.as_os_str())));
    }
    if let Some(format) = &results.format {
        options.push(format!("--format {}", shell_word(format.as_ref())));
    }
    if let Some(window) = args.source.compose.window() {
        options.push(format!("--crop {window}"));
    }
    options.extend(results.figure.as_typed());
    if let Some(interval) = &args.checkpoint {
        options.push(format!("--checkpoint {interval}"));
    }
    if results.json {
        options.push("--json".into());
    }
    options
}

fn rule_and_world_options(universe: &Universe) -> String {
    let rule = shell_word(universe.rule().to_string().as_ref());
    let world = universe.world();
    match (world.size(), world.kind().edges()) {
        (None, _) => format!("-r {rule}"),
        (Some(size), Some(_)) => format!("-r {rule} --world {} --size {size}", world.kind()),
        // Golly's other grids can be given only as a suffix of the rule.
        (Some(_), None) => format!("-r {rule}:'{}'", world.golly_suffix().unwrap_or_default()),
    }
}

/// A file's name as one word for a POSIX shell, in a form that is not taken for an option.
pub(super) fn shell_word(name: &OsStr) -> String {
    let mut name = name.to_string_lossy().into_owned();
    if name.starts_with('-') && name != "-" {
        name.insert_str(0, "./");
    }
    if name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./+,:@".contains(c))
    {
        return name;
    }
    format!("'{}'", name.replace('\'', r"'\''"))
}
