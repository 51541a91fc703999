//! From the SOURCE on the command line to a universe.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use super::args::SourceArgs;
use super::gallery::{self, GALLERY};
use super::{gpu, tell, warn};
use crate::count::Count;
use crate::engine::{self, EngineKind};
use crate::error::{Error, Result, quoted};
use crate::format::{self, Document, Placement, apgcode, fields, parse_coordinate};
use crate::geometry::{Point, Size, Volume};
use crate::memory::Budget;
use crate::names::nearest;
use crate::pattern::{self, Pattern, Seed};
use crate::rule::Rule;
use crate::universe::Universe;
use crate::world::{Edges, World, WorldKind};

/// The classic terminal, and the world of a source that names none.
pub(super) const SCREEN: Size = Size::new(80, 24);

/// The world of a soup in three dimensions that names none.
const CUBE: Volume = Volume { size: Size::new(24, 24), depth: Some(24) };

const COMMANDS: [&str; 10] =
    ["watch", "run", "convert", "stack", "analyze", "search", "devices", "patterns", "completions", "man"];

const TORUS: Option<WorldKind> = Some(WorldKind::plain(Edges::Torus));

pub(super) struct Start {
    pub(super) universe: Universe,
    /// The seed of a soup.
    pub(super) seed: Option<Seed>,
    seed_was_drawn: bool,
}

impl Start {
    /// `soup` is the density, if the source is a soup.
    pub(super) fn load(args: &SourceArgs, soup: Option<f64>) -> Result<Self> {
        let (choices, tuning) = (args.choices()?, args.tuning());
        tuning.simd.backend()?;
        // Opening a device takes about as long as making a large soup, and the two can overlap.
        if tuning.engine == EngineKind::Gpu {
            gpu::handle().open_in_background();
        }
        let seed = soup.map(|_| args.seed.unwrap_or_else(Seed::draw));
        let (document, place) = read(args, soup.zip(seed))?;
        let placed = |error: Error| place.iter().fold(error, Error::at);
        document.warnings.iter().for_each(|warning| warn(placed(Error::malformed(warning))));
        let universe = Universe::open(document, &choices, tuning, gpu::handle().clone()).map_err(placed)?;
        Ok(Self { universe, seed, seed_was_drawn: args.seed.is_none() })
    }

    /// Tells the user a seed that they did not choose.
    pub(super) fn report_seed(&self) {
        if let Some(seed) = self.seed.filter(|_| self.seed_was_drawn) {
            tell(format_args!("life: this soup repeats with --seed {seed}"));
        }
    }

    /// The generation that `-g` or `--to` ends at.
    pub(super) fn end(&self, generations: Option<&Count>, to: Option<&Count>) -> Result<Option<Count>> {
        end(&self.universe.generation(), generations, to)
    }
}

pub(super) fn end(now: &Count, generations: Option<&Count>, to: Option<&Count>) -> Result<Option<Count>> {
    match to {
        Some(to) if to < now => Err(Error::invalid(format!("--to {to} is before the source's generation, {now}"))),
        Some(to) => Ok(Some(to.clone())),
        None => generations.map(|count| now.plus(count)).map(|end| end.check_as_generation().map(|()| end)).transpose(),
    }
}

/// The source, and the name of its file if it has one. `soup` is the density and seed, if it is a soup.
pub(super) fn read(args: &SourceArgs, soup: Option<(f64, Seed)>) -> Result<(Document, Option<String>)> {
    match (&args.words[..], soup) {
        ([], Some((density, seed))) => Ok((make_soup(args, density, seed)?, None)),
        ([], None) => {
            Err(Error::invalid("give a source: a file, a built-in pattern, coordinates X Y X Y ..., or --soup"))
        }
        ([word, ..], Some(_)) => {
            let word = quoted(&word.to_string_lossy());
            Err(Error::invalid(format!("{word} and --soup are two sources; a density goes as --soup=0.3")))
        }
        ([name], None) if Path::new(name).exists() || !is_coordinates(name) => {
            let place = if name == "-" { "standard input".into() } else { name.to_string_lossy().into_owned() };
            Ok((read_file(Path::new(name), args.tuning().budget).map_err(|error| error.at(&place))?, Some(place)))
        }
        (words, None) => Ok((read_coordinates(words, args.choices()?.is_spatial())?, None)),
    }
}

fn read_file(name: &Path, budget: Budget) -> Result<Document> {
    match name.as_os_str().as_encoded_bytes() {
        b"-" => format::read(io::stdin().lock(), budget),
        code if apgcode::recognises(code) && !name.exists() && name.extension().is_none() => format::read(code, budget),
        _ if name.exists() => format::read(File::open(name)?, budget),
        _ => match name.to_str().and_then(gallery::find) {
            Some(exhibit) => exhibit.document(),
            None => File::open(name)
                .map_err(|error| with_suggestion(error.into(), name))
                .and_then(|file| format::read(file, budget)),
        },
    }
}

/// A bare word that is no file may be a slip for a command or a built-in pattern.
fn with_suggestion(error: Error, name: &Path) -> Error {
    let Some(word) = name.to_str().filter(|word| !word.contains(['.', '/', '\\'])) else { return error };
    match nearest(word, GALLERY.iter().map(|exhibit| exhibit.name).chain(COMMANDS)) {
        Some(known) => error.and(format_args!("did you mean {known}?")),
        None => error.and("life patterns lists the built-in ones"),
    }
}

pub(super) fn is_coordinates(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    fields(&text).next().is_some() && fields(&text).all(|field| parse_coordinate(field).is_ok())
}

/// The error for words that are not coordinates.
fn several_sources(first: &str, second: &OsString) -> Error {
    let is_source = Path::new(first).exists() || gallery::find(first).is_some();
    let error = if is_source {
        let second = quoted(&second.to_string_lossy());
        Error::invalid(format!("{second} would be a second source; a file to write goes after -o, in life run"))
    } else {
        Error::invalid(format!("{} is not a command or a coordinate, and a source is only one file", quoted(first)))
    };
    nearest(first, COMMANDS).into_iter().fold(error, |error, known| error.and(format_args!("did you mean {known}?")))
}

fn read_coordinates(words: &[OsString], is_spatial: bool) -> Result<Document> {
    let text = Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(" ");
    let numbers = fields(&text).map(parse_coordinate).collect::<Result<Vec<i64>>>().map_err(|error| {
        if !is_coordinates(&words[0]) {
            return several_sources(&words[0].to_string_lossy(), words.get(1).unwrap_or(&words[0]));
        }
        error.at("in the coordinates")
    })?;
    let cells = numbers.chunks_exact(2 + usize::from(is_spatial));
    match cells.remainder() {
        [] => {}
        [x] if !is_spatial => {
            return Err(Error::invalid(format!("coordinates come in pairs, X Y, but the last X, {x}, has no Y")));
        }
        rest => {
            return Err(Error::invalid(format!(
                "in three dimensions coordinates come as X Y Z, but the last cell has only {rest:?}"
            )));
        }
    }
    let pattern =
        Pattern::from_points(cells.map(|cell| Point::new(cell[0], cell[1]).with_z(*cell.get(2).unwrap_or(&0))));
    let document = Document::new(pattern, Placement::Exact);
    Ok(if is_spatial { document } else { document.in_world(TORUS, Some(SCREEN.into())) })
}

/// A soup's size and world, and a source that has all but its cells.
pub(super) fn frame_soup(args: &SourceArgs) -> Result<(Volume, World, Document)> {
    let choices = args.choices()?;
    let usual = if choices.is_spatial() { CUBE } else { SCREEN.into() };
    let (kind, size) = if args.soup_size.is_some() { (None, None) } else { (TORUS, Some(usual)) };
    let world = choices.world(kind, size)?;
    let room = world.size().and(world.volume());
    let patch = args.soup_size.or(room).unwrap_or(usual);
    let sides = |volume: Volume| [volume.size.width, volume.size.height, volume.layers()];
    if room.is_some_and(|room| sides(patch).into_iter().zip(sides(room)).any(|(side, room)| side > room)) {
        return Err(Error::invalid(format!("the soup is {patch}, too large for the {world} world")));
    }
    Ok((patch, world, Document::new(Pattern::default(), Placement::Framed(patch)).in_world(kind, size)))
}

fn make_soup(args: &SourceArgs, density: f64, seed: Seed) -> Result<Document> {
    let ((patch, world, mut document), choices) = (frame_soup(args)?, args.choices()?);
    let usual = if choices.is_spatial() { Rule::default_in_space() } else { Rule::default() };
    engine::check(&choices.rule.unwrap_or(usual), &world, args.tuning())?;
    args.tuning().budget.check(pattern::flat_bytes(patch), format_args!("a {patch} soup"))?;
    document.pattern =
        pattern::soup_of(patch, density, args.symmetry.unwrap_or_default(), seed, args.tuning().threads)?;
    Ok(document)
}
