//! From the SOURCE on the command line to a universe.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use super::args::SourceArgs;
use super::{tell, warn};
use crate::count::Count;
use crate::engine;
use crate::error::{Error, Result, quoted};
use crate::format::{self, Document, Placement, apgcode, fields, parse_coordinate};
use crate::geometry::{Point, Size};
use crate::memory::Budget;
use crate::pattern::{self, Pattern, Seed};
use crate::store::Bitmap;
use crate::universe::Universe;
use crate::world::{Edges, WorldKind};

/// The classic terminal, and the world of a source that names none.
pub(super) const SCREEN: Size = Size::new(80, 24);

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
        let seed = soup.map(|_| args.seed.unwrap_or_else(Seed::draw));
        let universe = match (&args.words[..], soup.zip(seed)) {
            ([], Some((density, seed))) => Universe::open(make_soup(args, density, seed)?, &choices, tuning)?,
            ([], None) => return Err(Error::invalid("give a source: a file, coordinates X Y X Y ..., or --soup")),
            ([word, ..], Some(_)) => {
                let word = quoted(&word.to_string_lossy());
                return Err(Error::invalid(format!("{word} and --soup are two sources; a density goes as --soup=0.3")));
            }
            ([name], None) if Path::new(name).exists() || !is_coordinates(name) => {
                let place = if name == "-" { "standard input".into() } else { name.to_string_lossy() };
                let document = read_file(Path::new(name), tuning.budget).map_err(|error| error.at(&place))?;
                document.warnings.iter().for_each(|warning| warn(format_args!("{place}: {warning}")));
                Universe::open(document, &choices, tuning).map_err(|error| error.at(&place))?
            }
            (words, None) => Universe::open(read_coordinates(words)?, &choices, tuning)?,
        };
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
        let now = self.universe.generation();
        match to {
            Some(to) if *to < now => Err(Error::invalid(format!("--to {to} is before the source's generation, {now}"))),
            Some(to) => Ok(Some(to.clone())),
            None => {
                generations.map(|count| now.plus(count)).map(|end| end.check_as_generation().map(|()| end)).transpose()
            }
        }
    }
}

fn read_file(name: &Path, budget: Budget) -> Result<Document> {
    match name.as_os_str().as_encoded_bytes() {
        b"-" => format::read(io::stdin().lock(), budget),
        code if apgcode::recognises(code) && !name.exists() && name.extension().is_none() => format::read(code, budget),
        _ => format::read(File::open(name)?, budget),
    }
}

fn is_coordinates(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    fields(&text).next().is_some() && fields(&text).all(|field| parse_coordinate(field).is_ok())
}

fn read_coordinates(words: &[OsString]) -> Result<Document> {
    let text = Vec::from_iter(words.iter().map(|word| word.to_string_lossy())).join(" ");
    let numbers = fields(&text).map(parse_coordinate).collect::<Result<Vec<i64>>>().map_err(|error| {
        if !is_coordinates(&words[0]) {
            let first = quoted(&words[0].to_string_lossy());
            return Error::invalid(format!("{first} is not a command or a coordinate, and a source is only one file"));
        }
        error.at("in the coordinates")
    })?;
    let (pairs, spare) = numbers.as_chunks();
    if let [x] = spare {
        return Err(Error::invalid(format!("coordinates come in pairs, X Y, but the last X, {x}, has no Y")));
    }
    let pattern = Pattern::from_points(pairs.iter().map(|&[x, y]| Point::new(x, y)));
    Ok(Document::new(pattern, Placement::Exact).in_world(TORUS, Some(SCREEN)))
}

fn make_soup(args: &SourceArgs, density: f64, seed: Seed) -> Result<Document> {
    let (kind, size) = if args.soup_size.is_some() { (None, None) } else { (TORUS, Some(SCREEN)) };
    let choices = args.choices()?;
    let world = choices.world(kind, size)?;
    let patch = args.soup_size.or(world.size()).unwrap_or(SCREEN);
    if world.size().is_some_and(|size| patch.width > size.width || patch.height > size.height) {
        return Err(Error::invalid(format!("the soup is {patch}, too large for the {world} world")));
    }
    engine::check(&choices.rule.unwrap_or_default(), &world, args.tuning())?;
    args.tuning().budget.check(Bitmap::bytes(patch), format_args!("a {patch} soup"))?;
    let pattern = Pattern::from(pattern::soup(patch, density, seed)?);
    Ok(Document::new(pattern, Placement::Framed(patch)).in_world(kind, size))
}
