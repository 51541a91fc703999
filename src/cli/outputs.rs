//! All the `-o`s of one command.

use std::io::{self, Write};

use super::args::ResultArgs;
use super::destination::{Destination, Medium};
use super::failure::{Failure, Result};
use super::sink::Sink;
use super::staged::Staged;
use crate::render::{Camera, Film, FilmFormat, Style};
use crate::{Bounds, Count, Rule, Universe};

pub(super) struct Outputs {
    pub(super) destinations: Vec<Destination>,
    pub(super) style: Style,
    /// The camera for a series of pictures.
    steady: Option<Camera>,
    recordings: Vec<(Destination, Film, Sink)>,
}

/// Files that are written in full, and have yet to appear.
#[must_use]
pub(super) struct Ready(Vec<(Destination, Staged)>);

impl Ready {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(super) fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(destination, staged)| {
            staged
                .commit()
                .map_err(|error| destination.cannot_write(error))
        })
    }
}

impl Outputs {
    pub(super) fn new(args: &ResultArgs) -> Result<Self> {
        if args.format.is_some() && args.output.len() != 1 {
            return Err(Failure::invalid(
                "--format goes with a single -o; with several, each needs its extension",
            ));
        }
        let destinations = args
            .output
            .iter()
            .map(|name| Destination::new(name, args.format.as_deref()));
        let destinations = destinations.collect::<Result<Vec<_>>>()?;
        if args.json && destinations.iter().any(Destination::is_stdout) {
            return Err(Failure::invalid(
                "--json and -o - cannot share standard output",
            ));
        }
        if args.every.is_some() && !destinations.iter().any(Destination::samples) {
            return Err(Failure::invalid(
                "--every needs a .gif, .html, .stl or .csv output, or one with {gen} in its name, such as -o 'frame{gen}.pbm'",
            ));
        }
        let is_picture = |destination: &Destination| {
            matches!(
                destination.medium,
                Medium::Picture | Medium::Film(FilmFormat::Gif)
            )
        };
        if (args.scale.is_some() || args.theme.is_some()) && !destinations.iter().any(is_picture) {
            return Err(Failure::invalid(
                "--scale and --theme need a .png or .gif output",
            ));
        }
        let mut style = Style::new().theme(args.theme.unwrap_or_default());
        if let Some(scale) = args.scale {
            style = style.scale(scale);
        }
        Ok(Self {
            destinations,
            style,
            steady: None,
            recordings: Vec::new(),
        })
    }

    /// Settles the formats that depend on the rule.
    pub(super) fn suit(&mut self, rule: &Rule) {
        self.destinations = self
            .destinations
            .drain(..)
            .map(|destination| destination.suited_to(rule))
            .collect();
    }

    /// Checks all that can be known beforehand, and starts the films. `scout` gives the bounds of all the
    /// generations that will be sampled, and is only asked if a camera must hold still on the plane.
    pub(super) fn begin(
        &mut self,
        first: &Universe,
        samples: &Count,
        scout: impl FnOnce() -> Result<Option<Bounds>>,
    ) -> Result<()> {
        self.suit(first.rule());
        self.destinations.iter().try_for_each(|destination| {
            destination.check(first.rule(), first.world(), &first.generation(), samples)
        })?;

        let has = |medium: Medium| {
            self.destinations
                .iter()
                .any(|other| other.medium == medium && other.samples())
        };
        let is_scouted = first.world().finite_size().is_none()
            && (has(Medium::Picture) || has(Medium::Film(FilmFormat::Gif)));
        let bounds = if is_scouted { scout()? } else { None };
        let has_pictures = self
            .destinations
            .iter()
            .any(|other| other.medium == Medium::Picture);
        if has(Medium::Picture) || (has_pictures && first.world().finite_size().is_some()) {
            self.steady = Some(Camera::new(first, bounds.clone(), self.style)?);
        }
        for destination in &self.destinations {
            if let Medium::Film(film) = destination.medium {
                let recorder = Film::new(film, first, bounds.clone(), self.style)
                    .map_err(|error| destination.cannot_write(error))?;
                let sink =
                    Sink::open(destination).map_err(|error| destination.cannot_write(error))?;
                self.recordings.push((destination.clone(), recorder, sink));
            }
        }
        Ok(())
    }

    /// What the files will not say of the run, though it matters.
    pub(super) fn losses(&self, universe: &Universe) -> impl Iterator<Item = String> {
        self.destinations
            .iter()
            .filter_map(|destination| destination.loss(universe))
    }

    pub(super) fn takes_samples(&self) -> bool {
        self.destinations.iter().any(Destination::samples)
    }

    /// Takes one sampled generation. Each file of a series appears at once.
    pub(super) fn sample(&mut self, universe: &Universe) -> Result<()> {
        for (destination, recorder, sink) in &mut self.recordings {
            recorder
                .record(universe, sink.writer())
                .map_err(|error| destination.cannot_write(error))?;
        }
        self.write(
            self.destinations
                .iter()
                .filter(|destination| destination.is_series),
            universe,
            &|| false,
        )?
        .commit()
    }

    /// The destinations that take only the last generation.
    pub(super) fn singles(&self) -> impl Iterator<Item = &Destination> + Clone {
        self.destinations
            .iter()
            .filter(|destination| !destination.samples())
    }

    /// The files that are being recorded.
    pub(super) fn films(&self) -> impl Iterator<Item = &Destination> {
        self.recordings
            .iter()
            .map(|recording| &recording.0)
            .filter(|film| !film.is_stream())
    }

    /// Ends the films, under their partial names if the run was cut short.
    pub(super) fn finish_films(&mut self, last: &Universe, is_partial: bool) -> Result<Ready> {
        let mut ready = Vec::new();
        for (destination, recorder, mut sink) in self.recordings.drain(..) {
            let closed = recorder
                .finish(last, sink.writer())
                .and_then(|()| Ok(sink.close()?));
            let staged = closed.map_err(|error| destination.cannot_write(error))?;
            let partial = destination.partial(&last.generation());
            ready.extend(staged.map(|staged| {
                (
                    destination,
                    if is_partial {
                        staged.renamed(&partial.name)
                    } else {
                        staged
                    },
                )
            }));
        }
        Ok(Ready(ready))
    }

    /// Writes one generation to each destination, after checking them all. A tree, which has a quicker way
    /// to be saved, is given up with an error once `should_stop` says so.
    pub(super) fn write<'a>(
        &self,
        destinations: impl Iterator<Item = &'a Destination>,
        universe: &Universe,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Ready> {
        let destinations =
            Vec::from_iter(destinations.map(|destination| destination.at(&universe.generation())));
        if destinations.is_empty() {
            return Ok(Ready(Vec::new()));
        }
        let snapshot = universe.snapshot()?;
        for destination in &destinations {
            let bytes = destination.format().map_or(Ok(0), |format| {
                snapshot.file_size(format).map_err(Failure::from)
            });
            let checked = bytes.and_then(|bytes| {
                if destination.is_stream() {
                    Ok(())
                } else {
                    destination.check_space(bytes, "")
                }
            });
            checked.map_err(|error| destination.cannot_write(error))?;
        }
        let write = |destination: &Destination| -> Result<Option<Staged>> {
            let mut sink = Sink::open(destination)?;
            let should_stop = &|| snapshot.is_quicker_as_macrocell() && should_stop();
            let writer = Stoppable {
                sink: sink.writer(),
                should_stop,
            };
            match destination.format() {
                Some(format) => snapshot.write(format, writer)?,
                None => {
                    let own = || Camera::new(universe, snapshot.pattern().bounds(), self.style);
                    self.steady
                        .clone()
                        .map_or_else(own, Ok)?
                        .write_png(snapshot.pattern(), writer)?;
                }
            }
            Ok(sink.close()?)
        };
        let mut ready = Vec::new();
        for destination in destinations {
            let staged = write(&destination).map_err(|error| destination.cannot_write(error))?;
            ready.extend(staged.map(|staged| (destination, staged)));
        }
        Ok(Ready(ready))
    }
}

struct Stoppable<'a> {
    sink: &'a mut dyn Write,
    should_stop: &'a dyn Fn() -> bool,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.should_stop)() {
            Err(io::Error::other("interrupted"))
        } else {
            self.sink.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
