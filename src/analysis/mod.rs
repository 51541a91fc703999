//! What a pattern is, and what becomes of it.
//!
//! The run is watched until the whole repeats, or its cells are proved to be separate objects (`ash`). Either may
//! be noticed late, so the first generation of that end state is then found by bisection, running again from the
//! start. No history is kept.

mod apgcode;
mod ash;
mod board;
mod fate;
mod names;
mod objects;
mod orbit;
mod picture;
pub(crate) mod search;
mod settling;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;

use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::monitor::Monitor;
use crate::rule::Rule;
use crate::universe::Universe;

/// The generations after which a pattern is given up on, unless the user says otherwise.
pub(crate) const DEFAULT_MAX_GENERATIONS: u64 = 100_000;

/// What becomes of a pattern. It displays in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No cell is left.
    Dies,
    /// The whole pattern repeats: perhaps moved on the infinite plane, but the identical board in a bounded world.
    Periodic,
    /// It ends as separate periodic objects that never meet again.
    Settles,
    /// None of these was found in the generations that were allowed.
    Unsettled,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What [`Universe::analyze`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    outcome: Outcome,
    /// The lifespan, or the generations that were tried.
    age: u64,
    population: Count,
    period: Option<u64>,
    displacement: Option<Vec<i64>>,
    apgcode: Option<String>,
    census: Option<BTreeMap<String, u64>>,
}

impl Analysis {
    fn new(outcome: Outcome, age: u64, population: Count) -> Self {
        Self {
            outcome,
            age,
            population,
            period: None,
            displacement: None,
            apgcode: None,
            census: None,
        }
    }

    /// What becomes of the pattern.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The generations until the end state begins, decided on cells: 0 for an oscillator or a ship.
    pub fn lifespan(&self) -> Option<u64> {
        (self.outcome != Outcome::Unsettled).then_some(self.age)
    }

    /// The population when the end state begins, or when the pattern was given up on.
    pub fn population(&self) -> Count {
        self.population.clone()
    }

    /// The least period of a periodic pattern.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// How far a periodic pattern moves in its period: along x, y and, in three dimensions, z.
    pub fn displacement(&self) -> Option<&[i64]> {
        self.displacement.as_deref()
    }

    /// Catagolue's canonical code for a periodic pattern on the infinite plane.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The apgcode of each kind of object in the end state, in order, and how many there are.
    pub fn census(&self) -> impl Iterator<Item = (&str, u64)> {
        self.census
            .iter()
            .flatten()
            .map(|(apgcode, &count)| (apgcode.as_str(), count))
    }

    /// Whether a census could be taken.
    pub(crate) fn has_census(&self) -> bool {
        self.census.is_some()
    }

    /// Such as `c/4 diagonal` or `(2,1)c/6`, if it moves.
    pub(crate) fn speed(&self) -> Option<String> {
        let mut steps = Vec::from_iter(
            self.displacement()?
                .iter()
                .map(|step| step.unsigned_abs())
                .filter(|&step| step != 0),
        );
        steps.sort_unstable_by(|a, b| b.cmp(a));
        let divisor = steps
            .iter()
            .fold(self.period?, |divisor, &step| common_divisor(divisor, step));
        let (longest, period) = (steps.first()? / divisor, self.period? / divisor);
        let over = if period == 1 {
            String::new()
        } else {
            format!("/{period}")
        };
        let pace = if longest == 1 {
            format!("c{over}")
        } else {
            format!("{longest}c{over}")
        };
        Some(match steps[..] {
            [_] => format!("{pace} orthogonal"),
            [a, b] if a == b => format!("{pace} diagonal"),
            _ => {
                format!(
                    "({})c{over}",
                    Vec::from_iter(steps.iter().map(|step| (step / divisor).to_string())).join(",")
                )
            }
        })
    }
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// The common name of an object, if it has one under this rule.
pub(crate) fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    names::NAMES
        .iter()
        .find(|entry| entry.0 == apgcode && *rule == Rule::default())
        .map(|entry| entry.1)
}

impl Universe {
    /// Finds out what becomes of the cells within `max_generations` from now. The universe stays as it is.
    ///
    /// ```
    /// use lifewarp::{Outcome, Universe};
    ///
    /// let analysis = Universe::read("b2o$2o$bo!".as_bytes())?.analyze(100_000)?;
    /// assert_eq!((analysis.outcome(), analysis.lifespan()), (Outcome::Settles, Some(1103)));
    /// assert!(analysis.census().any(|entry| entry == ("xq4_153", 6)));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    pub fn analyze(&self, max_generations: u64) -> Result<Analysis, Error> {
        self.analyze_with(max_generations, &mut Monitor::new())
    }

    /// As [`Universe::analyze`], with a monitor that is told each generation and can cancel.
    pub fn analyze_with(
        &self,
        max_generations: u64,
        monitor: &mut Monitor,
    ) -> Result<Analysis, Error> {
        fate::Inquiry {
            start: self,
            monitor,
        }
        .analysis(max_generations.min(1 << 60))
    }

    /// The first generation of the end state, in which the cells have died, repeat, or have settled
    /// into separate objects. It is absent if that state does not begin by generation `last`.
    ///
    /// # Errors
    ///
    /// If memory runs out or the monitor cancels.
    pub fn find_end_state(
        &self,
        last: &Count,
        monitor: &mut Monitor,
    ) -> Result<Option<Count>, Error> {
        // An end state that begins in time may take longer than that to show itself.
        let allowed = last.saturating_sub(&self.generation()).at_most(u64::MAX);
        let analysis = self.analyze_with(allowed.max(DEFAULT_MAX_GENERATIONS / 10), monitor)?;
        let end = analysis
            .lifespan()
            .map(|lifespan| self.generation().plus(&lifespan.into()));
        Ok(end.filter(|end| end <= last))
    }
}
