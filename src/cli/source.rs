//! From the SOURCE on the command line to a universe.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::args::SourceArgs;
use super::failure::{Failure, Result};
use super::{compose, tell, warn};
use crate::plumbing::{nearest, quoted};
use crate::{
    Alternative, Coordinate, Count, Edges, InputFormat, Pattern, PatternFile, Point, Schedule,
    Seed, Size, Soup, Universe, UniverseBuilder, World, gallery,
};

/// The classic terminal. It is the size of the world for coordinates and soups, unless one is
/// given.
pub(super) const SCREEN: Size = Size::new(80, 24);

/// The side of a soup's world in three dimensions, unless a size is given.
const CUBE_SIDE: u64 = 24;

const COMMANDS: &[&str] = &[
    "watch",
    #[cfg(feature = "web")]
    "web",
    "run",
    "convert",
    "stack",
    "check",
    "find",
    "analyze",
    "search",
    "devices",
    "patterns",
    "completions",
    "man",
];

/// What the SOURCE on the command line stands for.
pub(super) enum Source {
    /// A file or a built-in pattern, and what to call it in messages.
    File(Box<PatternFile>, String),
    Cells(Pattern),
    Soup(Soup),
}

/// A run that is ready to begin.
pub(super) struct Start {
    pub(super) universe: Universe,
    /// The seed, if the source is a soup.
    pub(super) seed: Option<Seed>,
    is_seed_random: bool,
}

impl Start {
    /// The source as `--transform`, `--add` and `--crop` leave it.
    pub(super) fn load(args: &SourceArgs) -> Result<Self> {
        let mut start = Self::load_whole(args)?;
        start.universe = args.compose.crop(start.universe)?;
        Ok(start)
    }

    /// As [`Start::load`], for a command that applies `--crop` to a later generation.
    pub(super) fn load_whole(args: &SourceArgs) -> Result<Self> {
        let orientation = args.compose.orientation();
        let seed = args.soup.map(|_| args.seed.unwrap_or_else(Seed::random));
        let (source, builder) = read(args, seed)?;
        let universe = match source {
            Source::File(file, name) => {
                report_warnings(&file, &name);
                builder
                    .open_transformed(*file, orientation)
                    .map_err(|error| Failure::from(error).at(name))?
            }
            Source::Cells(pattern) => builder.build(pattern)?.into_transformed(orientation)?,
            Source::Soup(soup) => builder.soup(&soup)?.into_transformed(orientation)?,
        };
        let universe = compose::add_all(universe, args, &builder)?;
        Ok(Self {
            universe,
            seed,
            is_seed_random: args.seed.is_none(),
        })
    }

    /// Tells the user a seed that they did not choose.
    pub(super) fn report_seed(&self) {
        if let Some(seed) = self.seed.filter(|_| self.is_seed_random) {
            report_seed(seed);
        }
    }
}

pub(super) fn report_seed(seed: Seed) {
    tell(format_args!(
        "life: to get this soup again, add --seed {seed}"
    ));
}

/// The generation that `-g` or `--to` ends at, for a run that is at generation `now`.
pub(super) fn last_generation(
    now: &Count,
    generations: Option<&Count>,
    to: Option<&Count>,
) -> Result<Option<Count>> {
    let last = match (to, generations) {
        (Some(to), _) if to < now => {
            return Err(Failure::invalid(format!(
                "--to {to} is before the source's generation, {now}"
            )));
        }
        (Some(to), _) => to.clone(),
        (None, Some(generations)) => now.plus(generations),
        (None, None) => return Ok(None),
    };
    // Making a schedule checks that the generation is within the library's limit.
    Schedule::new(now.clone(), last.clone())?;
    Ok(Some(last))
}

/// The source, and the builder to start it with. `seed` is given if the source is a soup.
pub(super) fn read(args: &SourceArgs, seed: Option<Seed>) -> Result<(Source, UniverseBuilder)> {
    let builder = args.builder()?;
    let is_named = |word: &OsString| Path::new(word).exists() || !is_coordinates(word);
    if args.from.is_some() && !matches!(&args.words[..], [word] if is_named(word)) {
        return Err(Failure::invalid(
            "--from names the format of a file, so give one file as the source",
        ));
    }
    match (&args.words[..], seed) {
        ([], Some(seed)) => soup(args, seed, builder),
        ([], None) if args.compose.adds_cells() => Ok((Source::Cells(Pattern::default()), builder)),
        ([], None) => Err(Failure::invalid(
            "give a source: a file, a built-in pattern, coordinates X Y X Y ..., or --soup",
        )),
        ([word, ..], Some(_)) => {
            let word = word.to_string_lossy();
            let failure = Failure::invalid(format!("{} and --soup are two sources", quoted(&word)));
            Err(match word.parse::<f64>() {
                Ok(_) => failure.with_advice("to give a density, write it as --soup=0.3"),
                Err(_) => failure.with_advice("give only one"),
            })
        }
        ([name], None) if is_named(name) => {
            // A copy of the builder would measure the free memory a second time.
            let builder = builder.rule_folders(args.rule_folders(Path::new(name)));
            let NamedFile { file, name } = read_with_folders_set(args, name, &builder)?;
            Ok((Source::File(Box::new(file), name), builder))
        }
        (words, None) if builder.is_3d() => {
            Ok((Source::Cells(read_coordinates(words, 3)?), builder))
        }
        (words, None) => Ok((
            Source::Cells(read_coordinates(words, 2)?),
            builder.default_world(screen_torus()?),
        )),
    }
}

fn screen_torus() -> Result<World> {
    Ok(World::bounded(
        Edges::Torus,
        SCREEN.width() as u64,
        SCREEN.height() as u64,
    )?)
}

fn soup(
    args: &SourceArgs,
    seed: Seed,
    mut builder: UniverseBuilder,
) -> Result<(Source, UniverseBuilder)> {
    let mut soup = Soup::new(seed).symmetry(args.symmetry.unwrap_or_default());
    if let Some(density) = args.soup {
        soup = soup.density(density);
    }
    if let Some(size) = args.soup_size {
        soup = soup.size(size);
    } else if soup.own_size().is_none() {
        let world = if builder.is_3d() {
            World::bounded_3d(Edges::Torus, CUBE_SIDE, CUBE_SIDE, CUBE_SIDE)?
        } else {
            screen_torus()?
        };
        builder = builder.default_world(world);
    }
    Ok((Source::Soup(soup), builder))
}

/// What one word of the command line stands for.
pub(super) struct NamedFile {
    pub(super) file: PatternFile,
    /// What to call it in messages.
    pub(super) name: String,
}

/// Reads a word that is a file, `-`, a built-in pattern, an apgcode or RLE text, and tells the user
/// of its warnings. A failure already names the word.
pub(super) fn read_word(
    args: &SourceArgs,
    word: &OsStr,
    builder: &UniverseBuilder,
) -> Result<NamedFile> {
    let named = read_named(args, word, builder)?;
    report_warnings(&named.file, &named.name);
    Ok(named)
}

/// Tells the user how a file was read, if there is anything to tell.
pub(super) fn report_warnings(file: &PatternFile, name: &str) {
    for (warning, alternative) in file.warnings_with_alternatives() {
        let advice = match alternative {
            Some(Alternative::Format(format)) => format!("; if so, add --from {format}"),
            Some(Alternative::Rule(rule)) => format!("; to keep them, add -r {rule}"),
            _ => String::new(),
        };
        warn(format_args!("{name}: {warning}{advice}"));
    }
}

/// As [`read_word`], but it prints nothing.
pub(super) fn read_named(
    args: &SourceArgs,
    word: &OsStr,
    builder: &UniverseBuilder,
) -> Result<NamedFile> {
    let folders = args.rule_folders(Path::new(word));
    read_with_folders_set(args, word, &builder.clone().rule_folders(folders))
}

fn read_with_folders_set(
    args: &SourceArgs,
    word: &OsStr,
    builder: &UniverseBuilder,
) -> Result<NamedFile> {
    let path = Path::new(word);
    let name = match word.to_string_lossy() {
        text if text == "-" => "standard input".into(),
        text if PatternFile::is_rle(&text) && !path.exists() => quoted(&text),
        text => text.into_owned(),
    };
    // `--from` is about the source, and not about any other pattern that the command reads.
    let format = args.from.filter(|_| args.words == [word]);
    let file = read_file(path, format, builder).map_err(|failure| failure.at(&name))?;
    Ok(NamedFile { file, name })
}

/// An existing file wins over any other reading of its name.
fn read_file(
    path: &Path,
    format: Option<InputFormat>,
    builder: &UniverseBuilder,
) -> Result<PatternFile> {
    let read = |source: &mut dyn Read| match format {
        Some(format) => Ok(builder.read_as(source, format)?),
        None => Ok(builder.read(source)?),
    };
    if path.as_os_str() == "-" {
        return read(&mut io::stdin().lock());
    }
    if let Some(word) = path.to_str().filter(|_| !path.exists()) {
        let is_apgcode = PatternFile::is_apgcode(word) && path.extension().is_none();
        if is_apgcode || PatternFile::is_rle(word) {
            return read(&mut word.as_bytes());
        }
        if let Some(entry) = gallery::find(word).filter(|_| format.is_none()) {
            return Ok(entry.read(builder)?);
        }
    }
    let mut file = File::open(path).map_err(|error| with_suggestion(error.into(), path))?;
    read(&mut file)
}

/// A bare word that is no file may be a slip for a command or a built-in pattern.
fn with_suggestion(failure: Failure, path: &Path) -> Failure {
    let is_bare = |word: &&str| !word.contains(['.', '/', '\\']) && !path.exists();
    let Some(word) = path.to_str().filter(is_bare) else {
        return failure;
    };
    let names = gallery::entries()
        .iter()
        .map(gallery::Entry::name)
        .chain(COMMANDS.iter().copied());
    match nearest(word, names) {
        Some(name) => failure.with_advice(format_args!("did you mean {name}?")),
        None => failure.with_advice("life patterns lists the built-in ones"),
    }
}

pub(super) fn is_coordinates(word: &OsStr) -> bool {
    Coordinate::parse_list(&word.to_string_lossy()).is_ok_and(|numbers| !numbers.is_empty())
}

/// The failure for several words that are not coordinates.
fn several_sources(words: &[OsString]) -> Failure {
    let first = words[0].to_string_lossy();
    let is_source = Path::new(&words[0]).exists() || gallery::find(&first).is_some();
    let failure = if is_source {
        let second = quoted(&words.get(1).unwrap_or(&words[0]).to_string_lossy());
        Failure::invalid(format!(
            "{second} would be a second source; to write a file, use life run with -o \
             before the file's name"
        ))
    } else {
        Failure::invalid(format!(
            "{} is not a command or a coordinate, and only one file can be given as the source",
            quoted(&first)
        ))
    };
    match nearest(&first, COMMANDS.iter().copied()) {
        Some(command) => failure.with_advice(format_args!("did you mean {command}?")),
        None => failure,
    }
}

fn read_coordinates(words: &[OsString], dimensions: usize) -> Result<Pattern> {
    let text = words.join(OsStr::new(" "));
    let numbers = match Coordinate::parse_list(&text.to_string_lossy()) {
        Ok(numbers) => numbers,
        Err(_) if !is_coordinates(&words[0]) => return Err(several_sources(words)),
        Err(error) => return Err(Failure::from(error).at("in the coordinates")),
    };
    let cells = numbers.chunks_exact(dimensions);
    match cells.remainder() {
        [] => {}
        [x] if dimensions == 2 => {
            return Err(Failure::invalid(format!(
                "coordinates come in pairs, X Y, but the last X, {x}, has no Y"
            )));
        }
        rest => {
            return Err(Failure::invalid(format!(
                "in three dimensions coordinates come as X Y Z, but the last cell has only {rest:?}"
            )));
        }
    }
    let point =
        |cell: &[i64]| Point::new(cell[0], cell[1]).with_z(cell.get(2).copied().unwrap_or(0));
    Ok(Pattern::from_points(cells.map(point)))
}
