//! Saving a run that was cut short, and saying how to go on from it.

use std::ffi::OsStr;

use super::args::RunArgs;
use super::destination::Destination;
use super::failure::Result;
use super::outputs::Outputs;
use super::tell;
use super::text::printable;
use crate::{Count, Format, Universe};

/// A tree that would take more bytes than this in the format asked for is not quick to save.
const QUICK_BYTES: u64 = 32 << 20;

/// Where the run was to end.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    Generation(&'a Count),
    /// At its end state, or else at this generation.
    Stable(&'a Count),
}

pub(super) fn save_partial(
    outputs: &mut Outputs,
    universe: &Universe,
    args: &RunArgs,
    goal: Goal,
) -> Result<()> {
    outputs.suit(universe.rule());
    let files = outputs
        .destinations
        .iter()
        .filter(|destination| !destination.is_stream());
    let mut partials =
        Vec::from_iter(files.map(|destination| destination.partial(&universe.generation())));
    let Some(fallback) = partials
        .first()
        .map(|first| first.as_fallback(universe.rule()))
    else {
        return Ok(());
    };
    partials.retain(|partial| partial.format().is_some());
    let snapshot = universe.snapshot()?;
    let most = if snapshot.is_quicker_as_macrocell() {
        QUICK_BYTES
    } else {
        u64::MAX
    };
    for partial in &mut partials {
        if partial
            .format()
            .is_some_and(|format| !snapshot.file_size(format).is_ok_and(|bytes| bytes <= most))
        {
            *partial = partial.as_fallback(universe.rule());
        }
    }
    drop(snapshot);
    // Plaintext keeps not even the position.
    let is_whole =
        |format: Format| format != Format::Plaintext && format.keeps_states(universe.rule());
    let whole = partials
        .iter()
        .filter(|partial| partial.format().is_some_and(is_whole));
    let best = whole
        .min_by_key(|partial| !partial.format().is_some_and(Format::keeps_settings))
        .cloned();
    let best = best.unwrap_or_else(|| {
        partials.push(fallback.clone());
        fallback
    });
    outputs
        .write(partials.iter(), universe, &|| false)?
        .commit()?;
    tell(printable(&format!(
        "life: saved {}; go on with:",
        best.name.display()
    )));
    tell(format_args!(
        "  {}",
        printable(&command(&best, universe, args, goal))
    ));
    let films = Vec::from_iter(
        outputs
            .films()
            .map(|film| film.partial(&universe.generation()).name),
    );
    outputs.finish_films(universe, true)?.commit()?;
    for film in films {
        tell(printable(&format!(
            "life: saved {}; that command records only the rest",
            film.display()
        )));
    }
    Ok(())
}

fn command(
    partial: &Destination,
    universe: &Universe,
    RunArgs { results, .. }: &RunArgs,
    goal: Goal,
) -> String {
    let (Goal::Generation(last) | Goal::Stable(last)) = goal;
    let mut command = format!("life run {}", shell_word(partial.name.as_os_str()));
    if partial.format().is_some_and(Format::keeps_settings) {
        command += &format!(" --to {last}");
    } else {
        let (left, world) = (
            last.saturating_sub(&universe.generation()),
            universe.world(),
        );
        command += &format!(
            " -g {left} -r {}",
            shell_word(universe.rule().to_string().as_ref())
        );
        command += &match world.size() {
            Some(_) if world.kind().edges().is_none() => {
                format!(":'{}'", world.golly_suffix().unwrap_or_default())
            }
            Some(size) => format!(" --world {} --size {size}", world.kind()),
            None => String::new(),
        };
    }
    command.extend(matches!(goal, Goal::Stable(_)).then_some(" --until-stable"));
    command.extend(
        results
            .every
            .iter()
            .map(|every| format!(" --every {every}")),
    );
    command.extend(
        results
            .output
            .iter()
            .map(|name| format!(" -o {}", shell_word(name.as_os_str()))),
    );
    command.extend(
        results
            .format
            .iter()
            .map(|format| format!(" --format {}", shell_word(format.as_ref()))),
    );
    command.extend(
        results
            .scale
            .iter()
            .map(|scale| format!(" --scale {scale}")),
    );
    command.extend(
        results
            .theme
            .iter()
            .map(|theme| format!(" --theme {theme}")),
    );
    command.extend(results.json.then_some(" --json"));
    command
}

/// A file's name as one word for a POSIX shell, and one that is not taken for an option.
pub(super) fn shell_word(name: &OsStr) -> String {
    let name = name.to_string_lossy();
    let name = if name.starts_with('-') && name != "-" {
        format!("./{name}")
    } else {
        name.into_owned()
    };
    if name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./+,:@".contains(c))
    {
        name
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
