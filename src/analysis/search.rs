//! A census of many random soups.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::ash::Sorter;
use super::common_divisor;
use super::settling::Watch;
use crate::base::error::{Error, ErrorKind, Result, quoted};
use crate::base::geometry::Size;
use crate::circuit::Layout;
use crate::engine::EngineKind;
use crate::pattern::{self, Pattern, Seed, Symmetry};
use crate::rule::Rule;
use crate::universe::{Universe, UniverseBuilder};
use crate::world::World;

/// The least generations between two looks at a soup's population.
const GAP: u64 = 36;

/// A soup is given up on when it has this many cells, and as many again as its own area.
const MAX_CELLS: u64 = 100_000;

/// The soups that a thread takes at a time.
const HANDFUL: u64 = 16;

/// The numbers of unsettled soups that are kept.
const MAX_UNSETTLED: usize = 20;

/// The soups whose number modulo `count` is `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    /// How many of the first `soups` it has.
    pub(crate) fn share_of(self, soups: u64) -> u64 {
        soups.saturating_sub(self.index).div_ceil(self.count)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.index
            .abs_diff(other.index)
            .is_multiple_of(common_divisor(self.count, other.count))
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers
            .map(|(index, count)| Self { index, count })
            .filter(|shard| shard.index < shard.count);
        shard.ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a shard such as 0/8; of 8, they are 0/8 to 7/8",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// All that decides a search's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub(crate) soups: u64,
    pub(crate) seed: u64,
    pub(crate) size: Size,
    pub(crate) rule: Rule,
    pub(crate) symmetry: Symmetry,
    pub(crate) max_generations: u64,
}

/// How many there are of an object, and the first soup that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finds {
    pub(crate) count: u64,
    pub(crate) sample: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) searched: u64,
    pub(crate) census: BTreeMap<String, Finds>,
    pub(crate) unsettled: u64,
    /// The first of those.
    pub(crate) unsettled_samples: Vec<u64>,
}

impl Tally {
    pub(crate) fn add(&mut self, other: Self) {
        self.searched = self.searched.saturating_add(other.searched);
        self.unsettled = self.unsettled.saturating_add(other.unsettled);
        for (apgcode, Finds { count, sample }) in other.census {
            let finds = self
                .census
                .entry(apgcode)
                .or_insert(Finds { count: 0, sample });
            *finds = Finds {
                count: finds.count.saturating_add(count),
                sample: finds.sample.min(sample),
            };
        }
        self.unsettled_samples.extend(other.unsettled_samples);
        self.unsettled_samples.sort_unstable();
        self.unsettled_samples.truncate(MAX_UNSETTLED);
    }
}

/// A search that any number of threads can work on together.
pub(crate) struct Search {
    settings: Settings,
    shard: Shard,
    /// An empty plane under the rule.
    blank: Universe,
    /// The shard's soups that threads have taken.
    taken: AtomicU64,
    is_stopped: AtomicBool,
}

impl Search {
    /// `resources` is for each soup.
    pub(crate) fn new(settings: Settings, shard: Shard, builder: &UniverseBuilder) -> Result<Self> {
        let Settings {
            soups,
            size,
            rule,
            symmetry,
            ..
        } = &settings;
        let builder = builder
            .clone()
            .rule(rule.clone())
            .world(World::infinite())
            .engine(EngineKind::Sparse)
            .threads(1);
        let resources = builder.resources_for(&World::infinite());
        if rule.is_3d() || rule.fills_empty_space() {
            return Err(Error::invalid(format!(
                "soups are searched on the infinite plane, which cannot run {rule}"
            )));
        }
        symmetry.check(*size)?;
        resources.budget.check(
            pattern::bitmap_bytes(*size).saturating_mul(4),
            format_args!("a {size} soup"),
        )?;
        // Each soup is too short a job to earn a good circuit, but they all share this one.
        resources
            .kernel(rule, Layout::Narrow)?
            .prepare(shard.share_of(*soups).saturating_mul(1 << 23));
        let blank = builder.build(Pattern::default())?;
        Ok(Self {
            settings,
            shard,
            blank,
            taken: 0.into(),
            is_stopped: false.into(),
        })
    }

    /// About how many soups are done.
    pub(crate) fn progress(&self) -> u64 {
        self.taken
            .load(Relaxed)
            .min(self.shard.share_of(self.settings.soups))
    }

    /// Has all threads return what they have so far.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// One thread's part.
    pub(crate) fn work(&self) -> Result<Tally> {
        let (mut sorter, mut tally) = (Sorter::new(&self.settings.rule), Tally::default());
        let mut census = FxHashMap::<Rc<str>, Finds>::default();
        let share = self.shard.share_of(self.settings.soups);
        let handfuls = std::iter::repeat_with(|| self.taken.fetch_add(HANDFUL, Relaxed))
            .take_while(|&first| first < share);
        for number in handfuls
            .flat_map(|first| first..share.min(first + HANDFUL))
            .map(|n| n * self.shard.count + self.shard.index)
        {
            match self.objects_of(number, &mut sorter) {
                Err(error) if error.kind() == ErrorKind::Interrupted => break,
                Err(error) => {
                    return Err(error.at(format_args!("soup {number}")))
                        .inspect_err(|_| self.stop());
                }
                Ok(None) => tally.add(Tally {
                    unsettled: 1,
                    unsettled_samples: vec![number],
                    ..Tally::default()
                }),
                Ok(Some(objects)) => objects.into_iter().for_each(|code| {
                    census
                        .entry(code)
                        .or_insert(Finds {
                            count: 0,
                            sample: number,
                        })
                        .count += 1
                }),
            }
            tally.searched += 1;
        }
        Ok(Tally {
            census: census
                .into_iter()
                .map(|(apgcode, finds)| (apgcode.to_string(), finds))
                .collect(),
            ..tally
        })
    }

    /// The apgcode of each object that a soup leaves, unless it is given up on.
    fn objects_of(&self, number: u64, sorter: &mut Sorter) -> Result<Option<Vec<Rc<str>>>> {
        let Settings {
            seed,
            size,
            symmetry,
            max_generations,
            ..
        } = self.settings;
        let soup = pattern::soup_of(
            size,
            0.5,
            symmetry,
            Seed {
                series: seed,
                number,
            },
            Some(1),
        )?;
        let (mut universe, mut watch, mut age) =
            (self.blank.with_cells(soup, 0.into())?, Watch::new(), 0u64);
        while !self.is_stopped.load(Relaxed) {
            let step = (age / 50)
                .max(1)
                .next_multiple_of(GAP)
                .min(max_generations - age);
            universe.advance(step)?;
            age += step;
            let population = universe.population().at_most(u64::MAX);
            if population > MAX_CELLS + size.cells() {
                return Ok(None);
            }
            match watch.look(&universe, population, age, age == max_generations, sorter)? {
                Some(ash) => {
                    return Ok(Some(
                        ash.groups
                            .iter()
                            .flat_map(|group| sorter.objects(group))
                            .map(|object| object.apgcode.clone())
                            .collect(),
                    ));
                }
                None if age == max_generations => return Ok(None),
                None => {}
            }
        }
        Err(Error::interrupted())
    }
}
