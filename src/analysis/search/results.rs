//! What a search found, and merging the results of its shards.

use std::fmt;

use super::tally::{Occurrences, Tally};
use super::{Search, Settings, Shard};
use crate::base::error::Error;
use crate::base::geometry::Size;
use crate::pattern::Symmetry;
use crate::rule::Rule;

/// What a [`Search`] found, together with the settings that it ran with.
///
/// The results of a search's shards can be merged:
///
/// ```
/// use lifewarp::{Monitor, Search, Shard, Universe};
///
/// let run = |shard| {
///     let search = Search::new(10, 7).shard(shard);
///     search.run(&Universe::builder(), &mut Monitor::new())
/// };
/// let mut results = run(Shard::new(0, 2)?)?;
/// results.merge(&run(Shard::new(1, 2)?)?)?;
/// assert!(results.is_whole_search());
/// assert!(results.census().eq(run(Shard::WHOLE)?.census()));
/// # Ok::<(), lifewarp::Error>(())
/// ```
///
/// To keep results, save what the getters return in any form. [`SearchResults::new`] and the
/// `with_` methods put them together again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchResults {
    settings: Settings,
    rule: Rule,
    /// These are sorted.
    shards: Vec<Shard>,
    tally: Tally,
}

impl SearchResults {
    /// The results of a search, or of its shard, before any soup is done.
    ///
    /// ```
    /// use lifewarp::{Rule, Search, SearchResults};
    ///
    /// let saved = SearchResults::new(&Search::new(100, 7), Rule::default())
    ///     .with_searched(100)
    ///     .with_object("xs4_33", 650, 0)
    ///     .with_unsettled(1, &[42]);
    /// assert_eq!(saved.first_soup("xs4_33"), Some(0));
    /// ```
    pub fn new(search: &Search, rule: Rule) -> Self {
        Self {
            settings: search.settings,
            rule,
            shards: vec![search.shard],
            tally: Tally::default(),
        }
    }

    /// Replaces the shards that the results cover. Merged results have several.
    #[must_use]
    pub fn with_shards(mut self, shards: &[Shard]) -> Self {
        self.shards = shards.to_vec();
        self.shards.sort_unstable();
        self
    }

    /// Sets the number of soups that were done.
    #[must_use]
    pub fn with_searched(mut self, soups: u64) -> Self {
        self.tally.searched = soups;
        self
    }

    /// Adds `count` objects of one kind. `first_soup` is the number of the first soup that leaves
    /// one.
    #[must_use]
    pub fn with_object(mut self, apgcode: &str, count: u64, first_soup: u64) -> Self {
        self.tally
            .add_object(apgcode, Occurrences { count, first_soup });
        self
    }

    /// Adds `count` soups that were given up on. `first_soups` are the numbers of the first of
    /// them.
    #[must_use]
    pub fn with_unsettled(mut self, count: u64, first_soups: &[u64]) -> Self {
        self.tally.add_unsettled(count, first_soups);
        self
    }

    pub(super) fn with_tally(self, tally: Tally) -> Self {
        Self { tally, ..self }
    }

    /// The number of soups in the whole search, with all of its shards.
    pub fn soups(&self) -> u64 {
        self.settings.soups
    }

    /// The seed, which names the series of soups.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// The size of each soup.
    pub fn soup_size(&self) -> Size {
        self.settings.soup_size
    }

    /// The symmetry of each soup.
    pub fn symmetry(&self) -> Symmetry {
        self.settings.symmetry
    }

    /// The generations after which a soup was given up on.
    pub fn max_generations(&self) -> u64 {
        self.settings.max_generations
    }

    /// The rule that the soups ran under.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The shards that the results cover, in order.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// Whether the shards together make up the whole search. Soups are still missing if one of them
    /// was cancelled, which [`SearchResults::searched`] shows.
    pub fn is_whole_search(&self) -> bool {
        // Shards do not overlap, so they leave no gap if their shares of the largest search add up.
        let shares = self.shards.iter().map(|shard| shard.share_of(u64::MAX));
        shares.map(u128::from).sum::<u128>() == u128::from(u64::MAX)
    }

    /// The number of soups that were done, including the unsettled ones.
    pub fn searched(&self) -> u64 {
        self.tally.searched
    }

    /// The apgcode of each kind of object that the soups left, in order, and how many there were.
    pub fn census(&self) -> impl Iterator<Item = (&str, u64)> {
        let objects = self.tally.objects.iter();
        objects.map(|(apgcode, occurrences)| (apgcode.as_str(), occurrences.count))
    }

    /// The number of the first soup that leaves this object, if any does.
    pub fn first_soup(&self, apgcode: &str) -> Option<u64> {
        Some(self.tally.objects.get(apgcode)?.first_soup)
    }

    /// The number of soups that were given up on. Their objects are not in the census.
    pub fn unsettled(&self) -> u64 {
        self.tally.unsettled
    }

    /// The numbers of the first 20 soups that were given up on, in order.
    pub fn unsettled_soups(&self) -> &[u64] {
        &self.tally.unsettled_soups
    }

    /// Adds the results of other shards of the same search.
    ///
    /// # Errors
    ///
    /// If the two differ in a setting or the rule, or their shards overlap. Nothing changes then.
    pub fn merge(&mut self, other: &Self) -> Result<(), MergeError> {
        self.check_same_search(other)?;
        let mut shards = self.shards.clone();
        for &added in &other.shards {
            if let Some(&existing) = shards.iter().find(|shard| shard.overlaps(added)) {
                return Err(MergeError::OverlappingShards { existing, added });
            }
            shards.push(added);
        }
        shards.sort_unstable();
        self.shards = shards;
        self.tally.add(&other.tally);
        Ok(())
    }

    fn check_same_search(&self, other: &Self) -> Result<(), MergeError> {
        check_same("number of soups", self.soups(), other.soups())?;
        check_same("seed", self.seed(), other.seed())?;
        check_same("soup size", self.soup_size(), other.soup_size())?;
        check_same("rule", self.rule(), other.rule())?;
        check_same("symmetry", self.symmetry(), other.symmetry())?;
        check_same(
            "generation limit",
            self.max_generations(),
            other.max_generations(),
        )
    }
}

fn check_same<T: PartialEq + fmt::Display>(
    setting: &'static str,
    existing: T,
    added: T,
) -> Result<(), MergeError> {
    if existing == added {
        return Ok(());
    }
    Err(MergeError::DifferentSearches {
        setting,
        existing: existing.to_string(),
        added: added.to_string(),
    })
}

/// Why [`SearchResults::merge`] refused. It has the details, so that a caller who knows where each
/// of the results came from can say which ones conflict. It converts into an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeError {
    /// The results differ in a setting.
    #[non_exhaustive]
    DifferentSearches {
        /// The setting, in words for people, such as "soup size".
        setting: &'static str,
        /// Its value in the results that were being added to.
        existing: String,
        /// Its value in the results that were being added.
        added: String,
    },
    /// Some soups would be counted twice.
    #[non_exhaustive]
    OverlappingShards {
        /// The shard that was already there.
        existing: Shard,
        /// The shard that was being added.
        added: Shard,
    },
}

impl fmt::Display for MergeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DifferentSearches {
                setting,
                existing,
                added,
            } => write!(
                f,
                "the results are from another search: their {setting} is {added}, not {existing}"
            ),
            Self::OverlappingShards { existing, added } => {
                write!(f, "shard {added} overlaps shard {existing}")
            }
        }
    }
}

impl std::error::Error for MergeError {}

impl From<MergeError> for Error {
    fn from(error: MergeError) -> Self {
        Self::invalid(error.to_string())
    }
}
