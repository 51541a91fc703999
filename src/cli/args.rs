//! The command line of `life`, as typed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgGroup, Args, Parser, Subcommand};

use super::failure::{Failure, Result};
use super::{gpu, values};
use crate::render::{Scale, Theme};
use crate::{
    Coordinate, Count, EngineKind, Rule, Seed, Shard, Simd, Size, Symmetry, UniverseBuilder, World,
    WorldKind,
};

/// How far `--until-stable` and `life analyze` look, unless they are told otherwise.
pub(super) const DEFAULT_MAX_GENERATIONS: u64 = 100_000;

const EXAMPLES: &str = "Examples:
  life 1 0 2 1 0 2 1 2 2 2                  animate a glider, given as X Y pairs
  life gosper-gun                           explore a pattern; ? lists the keys
  life run board.pbm -g 1000 -o later.pbm   advance a board and save it";

const WATCH_EXAMPLES: &str = "Examples:
  life watch gosper-gun
  life watch 1 0 2 1 0 2 1 2 2 2 --world reflect --size 40x20
  life watch --soup -r HighLife --fps 30";

const RUN_EXAMPLES: &str = "Examples:
  life run gosper-gun -g 2^100 -o later.mc
  life run --soup --size 4096x4096 -r B36/S23 -g 1e4 --json
  life run gosper-gun -g 200 -o history.html -o gun.gif
  life run board.pbm -g 100 --every 10 -o 'frame{gen:3}.pbm'";

const CONVERT_EXAMPLES: &str = "Examples:
  life convert gun.cells gun.rle
  life convert gun.rle board.pbm --size 80x24
  life convert xq4_153 - --format cells";

const STACK_EXAMPLES: &str = "Examples:
  life stack ship.pbm -o history.html         from ship0.pbm, ship1.pbm, ...
  life stack ship.pbm -g 50 -o history.stl    up to ship50.pbm, for a 3D printer";

const ANALYZE_EXAMPLES: &str = "Examples:
  life analyze ship.rle
  life analyze --soup --seed 7 --size 80x24 --json";

const SEARCH_EXAMPLES: &str = "Examples:
  life search --soups 1e5 --symmetry D2_+2
  life search --soups 1e9 --seed 7 --shard 0/100 --json > 0.json
  life search --merge *.json";

const DEVICES_EXAMPLES: &str = "Examples:
  life devices
  life devices --benchmark";

const COMPLETIONS_EXAMPLE: &str = "Example:
  life completions bash > ~/.local/share/bash-completion/completions/life";

/// Conway's Game of Life, exact and at vector speed. The default command is watch.
#[derive(Parser)]
#[command(name = "life", version, args_conflicts_with_subcommands = true, before_help = EXAMPLES)]
#[command(allow_negative_numbers = true)]
pub(super) struct Life {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) watch: WatchArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Animate, explore and edit a pattern in the terminal
    #[command(allow_negative_numbers = true, before_help = WATCH_EXAMPLES)]
    Watch(WatchArgs),
    /// Advance a pattern; report it and save it
    #[command(before_help = RUN_EXAMPLES)]
    #[command(override_usage = "life run <SOURCE> <-g N|--to N|--until-stable> [OPTIONS]")]
    Run(RunArgs),
    /// Save a pattern in another format
    #[command(allow_negative_numbers = true, before_help = CONVERT_EXAMPLES)]
    #[command(override_usage = "life convert [OPTIONS] <IN> <OUT>")]
    Convert(ConvertArgs),
    /// Make the 3D view of the frames that GOL wrote
    #[command(before_help = STACK_EXAMPLES)]
    Stack(StackArgs),
    /// Say what a pattern is and what becomes of it
    #[command(allow_negative_numbers = true, before_help = ANALYZE_EXAMPLES, alias = "analyse")]
    Analyze(AnalyzeArgs),
    /// Take a census of what random soups leave
    #[command(before_help = SEARCH_EXAMPLES)]
    Search(SearchArgs),
    /// List the processor's instruction set and the GPUs
    #[command(before_help = DEVICES_EXAMPLES)]
    Devices(DevicesArgs),
    /// List the built-in patterns
    #[command(before_help = "Example:\n  life patterns")]
    Patterns,
    /// Print a script that completes commands in a shell
    #[command(before_help = COMPLETIONS_EXAMPLE)]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(before_help = "Example:\n  life man | man -l -")]
    Man,
}

#[derive(Args)]
pub(super) struct WatchArgs {
    /// Stop after N generations
    #[arg(short, long, value_name = "N")]
    pub(super) generations: Option<Count>,
    /// Stop at generation N
    #[arg(long, value_name = "N", conflicts_with = "generations")]
    pub(super) to: Option<Count>,
    /// Frames a second; 0 for no pause
    #[arg(long = "fps", value_name = "N", default_value = "12", value_parser = values::frame_time)]
    pub(super) frame_time: Duration,
    /// Print frame after frame as text, even on a terminal
    #[arg(long)]
    pub(super) plain: bool,
    /// The character for a live cell
    #[arg(long, value_name = "C", default_value = "O", value_parser = values::glyph)]
    pub(super) alive: char,
    /// The character for a dead cell
    #[arg(long, value_name = "C", default_value = " ", value_parser = values::glyph)]
    pub(super) dead: char,
    /// The part of an unbounded world to show, from (0, 0) [default: 80x24]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub(super) window: Option<Size>,
    #[command(flatten)]
    pub(super) source: SourceArgs,
}

#[derive(Parser)]
#[command(allow_negative_numbers = true)]
#[command(group = ArgGroup::new("end").required(true).multiple(true))]
pub(super) struct RunArgs {
    /// Advance by N generations: 1000, 1e9, 2^100
    #[arg(short, long, value_name = "N", group = "end")]
    pub(super) generations: Option<Count>,
    /// Advance to generation N
    #[arg(long, value_name = "N", group = "end", conflicts_with = "generations")]
    pub(super) to: Option<Count>,
    /// Advance until it dies, repeats or settles
    ///
    /// -g or --to is then the most, by default 100000.
    #[arg(long, group = "end")]
    pub(super) until_stable: bool,
    /// Share a bounded board among the ranks of mpirun
    #[arg(long, conflicts_with = "until_stable")]
    pub(super) mpi: bool,
    #[command(flatten)]
    pub(super) results: ResultArgs,
    #[command(flatten)]
    pub(super) source: SourceArgs,
}

#[derive(Args)]
#[command(mut_arg("words", as_in_and_out))]
pub(super) struct ConvertArgs {
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    source: SourceArgs,
}

/// For `life convert`, the last of the source's words is the file to write.
fn as_in_and_out(words: Arg) -> Arg {
    words
        .value_name("IN OUT")
        .help("The source and the file to write; - is standard input or output")
        .long_help(None)
}

impl ConvertArgs {
    /// Converting is a run of no generations.
    pub(super) fn into_run(self) -> Result<RunArgs> {
        let Self {
            mut results,
            mut source,
        } = self;
        if source.words.len() > usize::from(source.soup.is_none()) {
            results.output.extend(source.words.pop().map(PathBuf::from));
        }
        if results.output.is_empty() {
            return Err(Failure::invalid(
                "give a source and the file to write, as in: life convert in.cells out.rle",
            ));
        }
        Ok(RunArgs {
            generations: Some(0.into()),
            to: None,
            until_stable: false,
            mpi: false,
            results,
            source,
        })
    }
}

#[derive(Args)]
#[command(mut_arg("json", |json| json.hide(true)))]
pub(super) struct StackArgs {
    /// The board that GOL was given
    #[arg(value_name = "BASE.pbm")]
    pub(super) base: PathBuf,
    /// The last frame [default: the last that there is]
    #[arg(short, long, value_name = "N")]
    pub(super) generations: Option<Count>,
    #[command(flatten)]
    pub(super) results: ResultArgs,
}

#[derive(Args)]
pub(super) struct AnalyzeArgs {
    /// Give up after N generations
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_GENERATIONS.into())]
    pub(super) max_generations: Count,
    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) source: SourceArgs,
}

#[derive(Args)]
#[command(mut_arg("engine", |engine| engine.hide(true)))]
pub(super) struct SearchArgs {
    /// How many soups the whole search has: 1000, 1e9
    #[arg(long, value_name = "N", required_unless_present = "merge")]
    pub(super) soups: Option<Count>,
    /// The same seed gives the same soups
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// The size of each soup [default: 16x16]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub(super) soup_size: Option<Size>,
    /// The rule [default: B3/S23]
    #[arg(short, long, value_parser = values::rule_on_plane)]
    pub(super) rule: Option<Rule>,
    /// C1 (the default), C2_4, C4_4, D2_+2, D4_+4 or D8_4
    #[arg(long, value_name = "NAME")]
    pub(super) symmetry: Option<Symmetry>,
    /// Take only the soups whose number modulo K is I
    #[arg(long, value_name = "I/K")]
    pub(super) shard: Option<Shard>,
    /// Give up on a soup after N [default: 100000]
    #[arg(long, value_name = "N")]
    pub(super) max_generations: Option<Count>,
    /// Only add up the JSON results of shards
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "seed", "soup_size", "rule", "symmetry"])]
    #[arg(conflicts_with_all = ["shard", "max_generations"])]
    pub(super) merge: Vec<PathBuf>,
    /// Report every kind of object, as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) tuning: TuningArgs,
}

#[derive(Args)]
pub(super) struct DevicesArgs {
    /// Measure the GPU's speed on large boards
    #[arg(long, conflicts_with = "json")]
    pub(super) benchmark: bool,
    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args, Default)]
pub(super) struct ResultArgs {
    /// Save as .rle .mc .cells .lif .pbm .rle3 .png .gif .html .stl or .csv
    ///
    /// It can be repeated. Adding .gz compresses a pattern, and - is standard output.
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Vec<PathBuf>,
    /// Instead of the extension: one of them, or pbm-plain
    #[arg(long, value_name = "NAME")]
    pub(super) format: Option<String>,
    /// Take every Kth generation, for a film or {gen}
    ///
    /// Films are .gif, .html, .stl and .csv. A name with {gen} gives a file for each generation
    /// taken.
    #[arg(long, value_name = "K", value_parser = values::interval)]
    pub(super) every: Option<Count>,
    /// Pixels to a cell in a picture, such as 8 or 1/16
    #[arg(long, value_name = "N")]
    pub(super) scale: Option<Scale>,
    /// A picture's colours: light or dark
    #[arg(long, value_name = "NAME")]
    pub(super) theme: Option<Theme>,
    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args, Clone)]
pub(super) struct SourceArgs {
    /// A file, a built-in pattern, an apgcode, or live cells as X Y ...
    ///
    /// - is standard input.
    #[arg(value_name = "SOURCE")]
    pub(super) words: Vec<OsString>,
    /// Such as B36/S23, B2-a/S12, 345/2/4 or HighLife
    ///
    /// One of Golly's grids may follow, such as :T80,24. The default is the file's rule, or B3/S23.
    #[arg(short, long, value_parser = values::rule)]
    rule: Option<(Rule, Option<World>)>,
    /// infinite torus flat cylinder klein mirror reflect
    #[arg(long, value_name = "KIND")]
    pub(super) world: Option<WorldKind>,
    /// The world's size; alone, it means a torus
    #[arg(long, value_name = "WxH[xD]")]
    pub(super) size: Option<Size>,
    /// Three dimensions: coordinates are X Y Z, and the default rule is 3D5..7/6
    #[arg(long = "3d")]
    wants_3d: bool,
    /// Start from random cells [default density: 0.5]
    #[arg(long, value_name = "DENSITY", value_parser = values::density)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "0.5")]
    pub(super) soup: Option<f64>,
    /// Fill only a centred patch with soup
    #[arg(long, value_name = "WxH[xD]", requires = "soup")]
    pub(super) soup_size: Option<Size>,
    /// The soup's symmetry: C1, C2_4, C4_4, D2_+2, D4_+4 or D8_4
    #[arg(long, value_name = "NAME", requires = "soup")]
    pub(super) symmetry: Option<Symmetry>,
    /// The same seed gives the same soup; S:N is soup N of a search
    #[arg(long, requires = "soup")]
    pub(super) seed: Option<Seed>,
    #[command(flatten)]
    tuning: TuningArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Tuning (never changes the cells)")]
pub(super) struct TuningArgs {
    /// auto, dense, sparse, hashlife, gpu or reference
    #[arg(long, value_name = "NAME")]
    engine: Option<EngineKind>,
    /// auto, avx512, avx2, neon or portable
    #[arg(long, value_name = "NAME")]
    simd: Option<Simd>,
    /// The most threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub(super) threads: Option<usize>,
    /// The most memory for cells, such as 512M or 4G [default: what is free; on the plane, half of
    /// it]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

impl SourceArgs {
    /// A builder with all that the options choose.
    pub(super) fn builder(&self) -> Result<UniverseBuilder> {
        // Reading a file checks this too, but the message would then blame the file.
        self.tuning.simd.unwrap_or_default().check()?;
        let mut builder = self.tuning.builder();
        if self.wants_3d || self.soup_size.is_some_and(|size| size.depth().is_some()) {
            builder = builder.three_dimensions();
        }
        if let Some(kind) = self.world {
            builder = builder.world_kind(kind);
        }
        if let Some(size) = self.size {
            builder = builder.size(size);
        }
        let Some((rule, grid)) = self.rule.clone() else {
            return Ok(builder);
        };
        if let Some(grid) = grid {
            let is_contradicted = self.world.is_some_and(|kind| kind != grid.kind())
                || self.size.is_some_and(|size| Some(size) != grid.size());
            if is_contradicted {
                return Err(Failure::invalid(format!(
                    "the rule's suffix gives the {grid} world; drop it, or --world and --size"
                )));
            }
            builder = builder.world(grid);
        }
        Ok(builder.rule(rule))
    }

    /// Whether any option says which world to run in.
    pub(super) fn chooses_world(&self) -> bool {
        let has_grid = matches!(self.rule, Some((_, Some(_))));
        self.world.is_some() || self.size.is_some() || has_grid
    }
}

impl TuningArgs {
    pub(super) fn builder(&self) -> UniverseBuilder {
        let mut builder = UniverseBuilder::new()
            .engine(self.engine.unwrap_or_default())
            .simd(self.simd.unwrap_or_default())
            .gpu(gpu::handle().clone());
        if let Some(threads) = self.threads {
            builder = builder.threads(threads);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        builder
    }
}

/// Splits coordinates such as `-1,2` into their numbers, since the parser would take them for an
/// option.
pub(super) fn split_pairs(
    arguments: impl Iterator<Item = OsString>,
) -> impl Iterator<Item = OsString> {
    arguments.flat_map(|argument| {
        let negative = argument.to_str().filter(|text| text.starts_with('-'));
        match negative.map(Coordinate::parse_list) {
            Some(Ok(numbers)) => numbers
                .iter()
                .map(|number| number.to_string().into())
                .collect(),
            _ => vec![argument],
        }
    })
}
