//! Pictures and tables of a run. They serve only the programs.

mod camera;
mod gif;
mod page;
mod palette;
pub(crate) mod png;
mod solid;
mod stl;

use std::io::Write;

use crate::count::Count;
use crate::error::{Error, Result};
use crate::names::{name_of, named};
use crate::universe::Universe;
pub(crate) use camera::{Camera, Scale, Shading};
pub(crate) use palette::Theme;

/// How pictures look.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    /// By default, one that gives a picture of a handy size.
    pub(crate) scale: Option<Scale>,
    pub(crate) theme: Theme,
    /// Whether the rule may be named: the frames of `GOL` do not tell theirs.
    pub(crate) knows_rule: bool,
}

/// A kind of file that holds many generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Film {
    Gif,
    Page,
    Solid,
    Table,
}

pub(crate) const FILMS: [(Film, &str); 4] =
    [(Film::Gif, "gif"), (Film::Page, "html"), (Film::Solid, "stl"), (Film::Table, "csv")];

/// Makes a film, from the generations that it is shown in order.
pub(crate) trait Recorder {
    fn record(&mut self, universe: &Universe, sink: &mut dyn Write) -> Result<()>;

    /// `last` is the generation that was recorded last.
    fn finish(&mut self, _last: &Universe, _sink: &mut dyn Write) -> Result<()> {
        Ok(())
    }
}

impl Film {
    pub(crate) fn named(text: &str) -> Option<Self> {
        named(&FILMS, text, "").ok()
    }

    pub(crate) fn check_frames(self, frames: &Count) -> Result<()> {
        let (most, unit) = match self {
            Self::Gif => (10_000, "frames"),
            Self::Page | Self::Solid => (100_000, "generations"),
            Self::Table => (10_000_000, "rows"),
        };
        if *frames > most.into() {
            let name = name_of(&FILMS, &self);
            return Err(Error::limit(format!(
                "{frames} {unit} are above the limit of {most} for {name}; take fewer with --every"
            )));
        }
        Ok(())
    }

    /// `camera` is only asked for by a film that needs one.
    pub(crate) fn recorder(self, look: Look, camera: impl FnOnce() -> Result<Camera>) -> Result<Box<dyn Recorder>> {
        Ok(match self {
            Self::Gif => Box::new(gif::Animation::new(camera()?, look.theme)?),
            Self::Page => Box::new(page::Page::new(look.knows_rule)),
            Self::Solid => Box::new(stl::Model::default()),
            Self::Table => Box::new(Table { has_header: false }),
        })
    }
}

struct Table {
    has_header: bool,
}

impl Recorder for Table {
    fn record(&mut self, universe: &Universe, sink: &mut dyn Write) -> Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            writeln!(sink, "generation,population")?;
        }
        Ok(writeln!(sink, "{},{}", universe.generation(), universe.population())?)
    }
}
