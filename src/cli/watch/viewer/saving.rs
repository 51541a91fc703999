//! Saving from the viewer, on another thread.

use std::path::PathBuf;
use std::thread;

use super::{Message, Viewer};
use crate::cli::SUCCESS;
use crate::cli::args::ResultArgs;
use crate::cli::failure::{Failure, Result};
use crate::cli::outputs::Outputs;
use crate::{Bounds, Count, Universe};

/// A film runs from the last edit to the present, in at most this many steps.
const FILM_STEPS: u64 = 300;

impl Viewer {
    pub(super) fn save(&mut self, name: PathBuf) -> Result<()> {
        let (start, now) = (self.timeline.start.clone(), self.timeline.present()?);
        let (messages, edits) = (self.messages.clone(), self.editor.current);
        thread::Builder::new().spawn(move || {
            let (outcome, keeps_cells) = write(name, &start, &now).map_or_else(
                |error| (Err(error), false),
                |(said, keeps)| (Ok(said), keeps),
            );
            let _ = messages.send(Message::Saved(outcome, keeps_cells.then_some(edits)));
        })?;
        (self.notice, self.saves_under_way) = (Some("saving...".into()), self.saves_under_way + 1);
        Ok(())
    }

    pub(super) fn on_saved(&mut self, outcome: Result<String>, edits: Option<u64>) -> Result<()> {
        self.saves_under_way -= 1;
        self.editor.saved = edits.unwrap_or(self.editor.saved);
        // A quit that was waiting for the save must not lose what it did not keep.
        if outcome.is_err() || self.editor.is_unsaved() {
            self.exit = self.exit.filter(|&code| code != SUCCESS);
        }
        outcome.map(|said| self.notice = Some(said))
    }

    /// On an interrupt there is no time to ask, so unsaved edits go to a new file. Returns what to tell the user.
    pub(super) fn rescue_edits(&self) -> Option<String> {
        let extension = if self.universe().rule().is_3d() {
            "rle3"
        } else {
            "mc"
        };
        let mut names = (1..).map(|number| PathBuf::from(format!("unsaved-{number}.{extension}")));
        let name = names
            .find(|name| !name.exists())
            .filter(|_| self.editor.is_unsaved())?;
        Some(
            write(name, self.universe(), self.universe())
                .map_or_else(|error| error.to_string(), |saved| saved.0),
        )
    }
}

/// What to tell the user, and whether the cells can be read back from the file.
fn write(name: PathBuf, start: &Universe, now: &Universe) -> Result<(String, bool)> {
    if name.extension().is_none() {
        return Err(Failure::invalid(
            "the name needs an extension, such as .rle, to tell the format",
        ));
    }
    let mut outputs = Outputs::new(&ResultArgs {
        output: vec![name.clone()],
        ..ResultArgs::default()
    })?;
    if outputs
        .destinations
        .iter()
        .any(|destination| destination.is_stream() || destination.is_series)
    {
        return Err(Failure::invalid("expected the name of one plain file"));
    }
    let interval = Count(now.generation().saturating_sub(&start.generation()).0 / FILM_STEPS + 1u8);
    let follow = |sample: &mut dyn FnMut(&Universe) -> Result<()>| {
        let mut universe = start.try_clone()?;
        sample(&universe)?;
        while universe.generation() < now.generation() {
            universe.advance_by(
                &now.generation()
                    .saturating_sub(&universe.generation())
                    .min(interval.clone()),
            )?;
            sample(&universe)?;
        }
        Ok::<_, Failure>(())
    };
    outputs.begin(start, &FILM_STEPS.into(), || {
        let mut all = None;
        let mut widen = |universe: &Universe| {
            all = all
                .take()
                .into_iter()
                .chain(universe.bounds())
                .reduce(Bounds::union);
            Ok(())
        };
        follow(&mut widen).map(|()| all)
    })?;
    if outputs.takes_samples() {
        follow(&mut |universe| outputs.sample(universe))?;
    }
    outputs
        .write(outputs.singles(), now, &|| false)?
        .and(outputs.finish_films(now, false)?)
        .commit()?;
    let said = outputs.losses(now).next().map_or_else(
        || format!("saved {}", name.display()),
        |loss| format!("saved; {loss}"),
    );
    Ok((
        said,
        outputs
            .singles()
            .any(|destination| destination.format().is_some()),
    ))
}
