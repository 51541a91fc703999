//! Well-known patterns, by name.
//!
//! ```
//! use lifewarp::{Universe, gallery};
//!
//! let acorn = gallery::find("Acorn").unwrap();
//! let builder = Universe::builder();
//! let universe = builder.open(acorn.read(&builder)?)?;
//! assert_eq!(universe.population().to_u64(), Some(7));
//! # Ok::<(), lifewarp::Error>(())
//! ```

mod entries;

use crate::base::error::{Error, Result};
use crate::format::PatternFile;
use crate::universe::UniverseBuilder;

/// What a pattern is known for.
#[derive(Clone, Copy, Debug)]
enum Fact {
    Period(u64),
    /// It fires one glider in each period of this length.
    Gun(u64),
    Lifespan(u64),
}

/// One named pattern.
#[derive(Debug)]
pub struct Entry {
    name: &'static str,
    fact: Fact,
    discoverer: &'static str,
    description: &'static str,
    /// The pattern as a file.
    text: &'static str,
}

/// Every pattern of the gallery, with those of one kind together.
pub fn entries() -> &'static [Entry] {
    entries::ENTRIES
}

/// The pattern of this name. Case, spaces, hyphens, underscores and apostrophes do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = normalized(name);
    entries()
        .iter()
        .find(|entry| normalized(entry.name) == wanted)
}

fn normalized(name: &str) -> String {
    let letters = name.chars().filter(|&c| !" -_'".contains(c));
    letters.flat_map(char::to_lowercase).collect()
}

impl Entry {
    /// The name, in lower case and with hyphens between its words.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Who found it, and when.
    pub fn discoverer(&self) -> &str {
        self.discoverer
    }

    /// A few words on what it is.
    pub fn description(&self) -> &str {
        self.description
    }

    /// What it is known for, such as `period 30` or `lasts 5206`.
    pub fn behaviour(&self) -> String {
        match self.fact {
            Fact::Period(period) | Fact::Gun(period) => format!("period {period}"),
            Fact::Lifespan(lifespan) => format!("lasts {lifespan}"),
        }
    }

    /// The pattern as [`UniverseBuilder::read`] would give it, with its name and discoverer.
    pub fn read(&self, builder: &UniverseBuilder) -> Result<PatternFile, Error> {
        let mut file = builder.read(self.text.as_bytes())?;
        file.notes.name = Some(self.name.into());
        file.notes.author = Some(self.discoverer.into());
        file.notes
            .comments
            .push(format!("{}; {}.", self.description, self.behaviour()));
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Point;
    use crate::universe::Universe;

    fn cells(universe: &Universe) -> Vec<(Point, u8)> {
        universe.pattern().unwrap().live_cells().unwrap()
    }

    /// The first generation at which the gun is back, with the five cells of a glider beside it.
    fn first_shot(mut gun: Universe) -> Option<u64> {
        let start = cells(&gun);
        (1..1000).find(|_| {
            gun.advance(1).unwrap();
            let now = cells(&gun);
            now.len() == start.len() + 5 && start.iter().all(|cell| now.contains(cell))
        })
    }

    #[test]
    fn each_pattern_does_what_is_said_of_it() {
        let builder = Universe::builder();
        for entry in entries() {
            let universe = builder.open(entry.read(&builder).unwrap()).unwrap();
            match entry.fact {
                Fact::Period(period) => {
                    let analysis = universe.analyze(30_000).unwrap();
                    assert_eq!(analysis.lifespan(), Some(0), "{}", entry.name);
                    assert_eq!(analysis.period(), Some(period), "{}", entry.name);
                }
                Fact::Lifespan(lifespan) => {
                    let analysis = universe.analyze(30_000).unwrap();
                    assert_eq!(analysis.lifespan(), Some(lifespan), "{}", entry.name);
                }
                Fact::Gun(period) => {
                    assert_eq!(first_shot(universe), Some(period), "{}", entry.name)
                }
            }
        }
    }
}
