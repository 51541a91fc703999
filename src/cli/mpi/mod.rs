//! `life run --mpi`: a board shared among processes.
//!
//! Whatever can fail in one rank is followed by a vote, so that all go on together or all stop.

mod source;

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::args::RunArgs;
use super::destination::Destination;
use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::progress::ProgressLine;
use super::report::{self, Summary};
use super::staged::Staged;
use super::{INTERRUPTED, complain, tell, warn};
use crate::base::budget::Budget;
use crate::base::geometry::{BigPoint, Rect};
use crate::cli::SUCCESS;
use crate::cli::failure::{Failure, Result};
use crate::cli::text::printable;
use crate::cluster::Team;
use crate::engine::Summary;
use crate::engine::dense::band::{Band, Share};
use crate::format::pbm::Raster;
use crate::format::{Notes, Snapshot};
use crate::platform::threads::thread_count;
use crate::{Count, Edges, EngineKind, Format, Pattern, Rule, Seed, Simd, Size, World};

/// The exit code, once one rank has told the cause.
struct Stopped(u8);

/// The first rank that failed tells why.
fn vote<T>(team: &Team, own: Result<T>) -> Result<T, Stopped> {
    let first = team.least(if own.is_err() {
        team.rank() as u64
    } else {
        u64::MAX
    });
    match own {
        Ok(value) if first == u64::MAX => Ok(value),
        Err(error) if first == team.rank() as u64 => {
            Err(Stopped(team.most(complain(&error).into()) as u8))
        }
        _ => Err(Stopped(team.most(0) as u8)),
    }
}

pub(super) fn run(args: &RunArgs, interrupt: &Interrupt) -> Result<u8> {
    let team = Team::join()?;
    let outcome = Run::start(&team, args).and_then(|run| run.complete(args, interrupt));
    Ok(outcome.map_or_else(|Stopped(code)| code, |()| SUCCESS))
}

struct Run<'a> {
    team: &'a Team,
    rule: Rule,
    world: World,
    size: Size,
    notes: Notes,
    seed: Option<Seed>,
    generation: Count,
    first_row: usize,
    band: Box<dyn Band>,
    destinations: Vec<(Destination, Raster)>,
}

fn destinations(args: &RunArgs) -> Result<Vec<(Destination, Raster)>> {
    let with_raster = |destination: Destination| match destination
        .format()
        .filter(|_| !destination.gzip && !destination.is_stream())
    {
        Some(Format::Pbm) => Ok((destination, Raster::Raw)),
        Some(Format::PlainPbm) => Ok((destination, Raster::Plain)),
        _ => Err(destination.cannot_write(Failure::invalid(
            "with --mpi each rank writes its own rows, which takes a .pbm file",
        ))),
    };
    Outputs::new(&args.results)?
        .destinations
        .into_iter()
        .map(with_raster)
        .collect()
}

impl<'a> Run<'a> {
    fn start(team: &'a Team, args: &RunArgs) -> Result<Self, Stopped> {
        let (tuning, drawn) = (
            args.source.tuning(),
            Seed {
                series: team.least(Seed::random().series),
                number: 0,
            },
        );
        let seed = args.source.seed.unwrap_or(drawn);
        let open = || {
            let (destinations, (mut document, rows)) =
                (destinations(args)?, source::open(&args.source, seed)?);
            let (rule, world) = args.source.choices()?.settle(&mut document)?;
            let board = world
                .board
                .and_then(|board| board.edges().zip(Some(board.size)))
                .filter(|board| board.0 != Edges::Reflect);
            let is_possible = !rule.is_3d()
                && rule.states() == 2
                && matches!(tuning.engine, EngineKind::Auto | EngineKind::Dense);
            let board = board.filter(|_| is_possible).ok_or_else(|| {
                Failure::invalid(format!("--mpi runs two-state rules on the dense engine in a torus, flat, cylinder, klein or mirror world, not {rule} in the {world} world"))
            })?;
            if team.size() > board.1.height {
                return Err(Failure::invalid(format!(
                    "{} ranks are more than the board's {} rows",
                    team.size(),
                    board.1.height
                )));
            }
            Ok((
                destinations,
                document,
                rows,
                rule,
                world,
                board,
                tuning.simd.backend()?.lanes(),
            ))
        };
        let (destinations, document, rows, rule, world, (edges, size), lanes) = vote(team, open())?;
        if team.rank() == 0 {
            document.warnings.iter().for_each(warn);
            args.source
                .soup
                .filter(|_| args.source.seed.is_none())
                .inspect(|_| tell(format_args!("life: this soup repeats with --seed {seed}")));
        }

        // All make the same plan, so the least of the machines sets the vectors and threads.
        let (lanes, machine) = (team.least(lanes as u64) as usize, team.count_neighbours());
        let threads = team.least(
            tuning
                .threads
                .unwrap_or((thread_count(None) / machine).max(1)) as u64,
        ) as usize;
        let start = || {
            let fitting = [tuning.simd]
                .into_iter()
                .chain(Simd::available())
                .filter_map(|simd| simd.backend().ok())
                .find(|backend| backend.lanes() == lanes);
            let share = Share::new(
                size,
                edges,
                &rule,
                [team.rank(), team.size()],
                fitting.map_or_else(|| Simd::Portable.backend(), Ok)?,
                threads,
            );
            tuning.budget.check(
                share.bytes(),
                format_args!("each rank's part of a {size} board"),
            )?;
            Budget::default().check(
                share.bytes().saturating_mul(machine as u64),
                format_args!("this machine's part of a {size} board"),
            )?;
            Ok((
                share.rows().start,
                share.start(rows.take(document.pattern, size.width, share.needed_rows())?)?,
            ))
        };
        let (first_row, band) = vote(team, start())?;
        let (notes, generation, seed) = (
            document.notes,
            document.generation,
            args.source.soup.map(|_| seed),
        );
        Ok(Self {
            team,
            rule,
            world,
            size,
            notes,
            seed,
            generation,
            first_row,
            band,
            destinations,
        })
    }

    fn complete(mut self, args: &RunArgs, interrupt: &Interrupt) -> Result<(), Stopped> {
        let (team, is_first) = (self.team, self.team.rank() == 0);
        let last = vote(
            team,
            super::source::end(
                &self.generation,
                args.generations.as_ref(),
                args.to.as_ref(),
            ),
        )?
        .unwrap_or_default();
        let has_series = self
            .destinations
            .iter()
            .any(|(destination, _)| destination.is_series);
        let interval = if has_series {
            args.results.every.clone().unwrap_or(1.into())
        } else {
            last.plus(&1.into())
        };
        let samples = Count(last.minus(&self.generation).0 / &interval.0 + 1u8);
        let check = |(destination, _): &(Destination, _)| {
            destination.check(&self.rule, &self.world, &self.generation, &samples)
        };
        vote(
            team,
            self.destinations
                .iter()
                .filter(|_| is_first)
                .try_for_each(check),
        )?;

        interrupt.defer();
        let mut progress = is_first
            .then(|| ProgressLine::new("generation", self.generation.clone(), last.clone()));
        let mut stepping = Duration::ZERO;
        while self.generation < last {
            self.save(|destination| {
                destination
                    .is_series
                    .then(|| destination.at(&self.generation))
            })?;
            let (target, started) = (
                self.generation.plus(&interval).min(last.clone()),
                Instant::now(),
            );
            while self.generation < target {
                if team.most(interrupt.is_pending().into()) > 0 {
                    drop(progress);
                    return self.save_partial(&last);
                }
                progress
                    .iter_mut()
                    .for_each(|progress| progress.show(&self.generation));
                self.generation = self.generation.plus(
                    &self
                        .band
                        .advance_some(&target.minus(&self.generation), team)
                        .into(),
                );
            }
            stepping += started.elapsed();
        }
        drop(progress);
        self.save(|destination| Some(destination.at(&last)))?;

        let summary = Summary {
            summary: self.summary(),
            generation: last,
            rule: &self.rule,
            world: &self.world,
            engine: EngineKind::Dense,
            stepping,
        };
        let report = if args.results.json {
            report::json(&summary, self.seed)
        } else {
            report::text(&summary)
        };
        vote(
            team,
            if is_first {
                writeln!(io::stdout(), "{report}").map_err(Failure::from)
            } else {
                Ok(())
            },
        )
    }

    fn summary(&self) -> Summary {
        let Summary { population, bounds } = self.band.summary();
        let own = bounds.and_then(|bounds| bounds.to_rect());
        let span = |axis: fn(&Rect) -> [i64; 2]| {
            let [low, high] = own.as_ref().map_or([i64::MAX, 0], axis);
            [
                self.team.least(low as u64) as i64,
                self.team.most(high as u64) as i64,
            ]
        };
        let all = Rect::new(
            span(|own| [own.low.x, own.high.x]),
            span(|own| [own.low.y, own.high.y]),
        );
        let population = self.team.total(population.at_most(u64::MAX));
        Summary {
            population: population.into(),
            bounds: (population > 0).then(|| all.into()),
        }
    }

    fn save_partial(&self, last: &Count) -> Result<(), Stopped> {
        self.save(|destination| Some(destination.partial(&self.generation)))?;
        if self.team.rank() == 0 {
            tell(format_args!(
                "life: interrupted at generation {}",
                self.generation
            ));
            let name = self
                .destinations
                .first()
                .map(|(destination, _)| destination.partial(&self.generation).name);
            name.inspect(|name| {
                tell(printable(&format!(
                    "life: saved {}; go on from it with --to {last}",
                    name.display()
                )))
            });
        }
        Err(Stopped(INTERRUPTED))
    }

    /// Writes the file that `name` gives for each destination. The first rank starts it under a hidden name, all add
    /// their rows, and only when all the files are on the disk do they get their own names.
    fn save(&self, name: impl Fn(&Destination) -> Option<Destination>) -> Result<(), Stopped> {
        let mut ready = Vec::new();
        for (file, raster) in self
            .destinations
            .iter()
            .filter_map(|(destination, raster)| Some((name(destination)?, *raster)))
        {
            let Self {
                team,
                rule,
                world,
                generation,
                notes,
                ..
            } = self;
            let snapshot = Snapshot {
                pattern: Pattern::default(),
                rule,
                world,
                generation,
                notes,
                budget: Budget::default(),
            };
            let mut header = Vec::new();
            let begun = raster
                .write_header(&snapshot, &BigPoint::default(), self.size, &mut header)
                .and_then(|()| {
                    (team.rank() == 0)
                        .then(|| {
                            Staged::create(&file.name).and_then(|staged| {
                                staged.file()?.write_all(&header).map(|()| staged)
                            })
                        })
                        .transpose()
                });
            let staged = vote(team, begun.map_err(|error| file.cannot_write(error)))?;
            let hidden = team.broadcast(
                staged
                    .iter()
                    .flat_map(|staged| staged.path().to_string_lossy().into_owned().into_bytes())
                    .collect(),
            );
            let write_rows = || {
                let mut sink = BufWriter::with_capacity(
                    1 << 20,
                    OpenOptions::new()
                        .write(true)
                        .open(PathBuf::from(&*String::from_utf8_lossy(&hidden)))?,
                );
                sink.seek(SeekFrom::Start(
                    header.len() as u64
                        + raster.bytes(Size {
                            height: self.first_row,
                            ..self.size
                        }),
                ))?;
                raster.write(&self.band.cells()?, &mut sink)?;
                Ok(sink.flush().and_then(|()| sink.get_ref().sync_data())?)
            };
            vote(team, write_rows().map_err(|error| file.cannot_write(error)))?;
            ready.extend(staged.map(|staged| (file, staged)));
        }
        vote(
            self.team,
            ready.into_iter().try_for_each(|(file, staged)| {
                staged.commit().map_err(|error| file.cannot_write(error))
            }),
        )
    }
}
