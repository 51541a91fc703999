//! The built-in patterns, and `life patterns`.

use std::fmt;
use std::io::{self, Write};

use crate::cli::SUCCESS;
use crate::error::Result;
use crate::format::{self, Document};
use crate::memory::Budget;
use Fact::{Gun, Lifespan, Period};

/// What a pattern is known for. A test proves each.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    Period(u64),
    /// It fires a glider in each period.
    Gun(u64),
    Lifespan(u64),
}

pub(super) struct Exhibit {
    pub(super) name: &'static str,
    pub(super) discoverer: &'static str,
    pub(super) description: &'static str,
    pub(super) fact: Fact,
    file: &'static str,
}

const fn exhibit(
    name: &'static str,
    fact: Fact,
    discoverer: &'static str,
    description: &'static str,
    file: &'static str,
) -> Exhibit {
    Exhibit { name, discoverer, description, fact, file }
}

#[rustfmt::skip]
pub(super) const GALLERY: &[Exhibit] = &[
    exhibit("block", Period(1), "John Conway, 1969", "The commonest still life",
        "2o$2o!"),
    exhibit("beehive", Period(1), "John Conway's group, 1970", "The second commonest still life",
        "b2o$o2bo$b2o!"),
    exhibit("loaf", Period(1), "John Conway's group, 1970", "A still life of seven cells",
        "b2o$o2bo$bobo$2bo!"),
    exhibit("eater", Period(1), "Bill Gosper's group, 1971", "A still life that swallows gliders",
        "2o$obo$2bo$2b2o!"),
    exhibit("blinker", Period(2), "John Conway, 1969", "The smallest oscillator",
        "3o!"),
    exhibit("toad", Period(2), "Simon Norton, 1970", "Two rows that pant",
        "b3o$3o!"),
    exhibit("beacon", Period(2), "John Conway, 1970", "Two blocks whose corners blink",
        "2o$o$3bo$2b2o!"),
    exhibit("pulsar", Period(3), "John Conway, 1970", "A large oscillator that soups often make",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    exhibit("figure-eight", Period(8), "Simon Norton, 1970", "Two squares that meet at a corner",
        "3o$3o$3o$3b3o$3b3o$3b3o!"),
    exhibit("galaxy", Period(8), "Jan Kok, 1971", "Four arms that wheel",
        "2ob6o$2ob6o$2o$2o5b2o$2o5b2o$2o5b2o$7b2o$6ob2o$6ob2o!"),
    exhibit("tumbler", Period(14), "George Collins, 1970", "It turns head over heels",
        "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    exhibit("pentadecathlon", Period(15), "John Conway, 1970", "What a row of ten cells becomes",
        "2bo4bo$2ob4ob2o$2bo4bo!"),
    exhibit("queen-bee-shuttle", Period(30), "Bill Gosper, 1970", "It shuttles between two blocks",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    exhibit("glider", Period(4), "Richard Guy, 1969", "The smallest spaceship, c/4 diagonal",
        "bo$2bo$3o!"),
    exhibit("lwss", Period(4), "John Conway, 1970", "The lightweight spaceship, c/2",
        "bo2bo$o$o3bo$4o!"),
    exhibit("mwss", Period(4), "John Conway, 1970", "The middleweight spaceship, c/2",
        "3bo$bo3bo$o$o4bo$5o!"),
    exhibit("hwss", Period(4), "John Conway, 1970", "The heavyweight spaceship, c/2",
        "3b2o$bo4bo$o$o5bo$6o!"),
    exhibit("loafer", Period(7), "Josh Ball, 2013", "A spaceship that pushes a loaf, c/7",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    exhibit("copperhead", Period(10), "zdr, 2016", "A small, slow spaceship, c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    exhibit("gosper-gun", Gun(30), "Bill Gosper, 1970", "The first glider gun",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    exhibit("simkin-gun", Gun(120), "Michael Simkin, 2015", "A glider gun made of still lifes",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
    exhibit("diehard", Lifespan(130), "Unknown", "Seven cells that vanish",
        "6bo$2o$bo3b3o!"),
    exhibit("pi-heptomino", Lifespan(173), "John Conway, 1970", "A common burst of activity",
        "3o$obo$obo!"),
    exhibit("thunderbird", Lifespan(243), "Hugh Thompson, 1971", "Six cells that stay symmetric",
        "3o2$bo$bo$bo!"),
    exhibit("r-pentomino", Lifespan(1103), "John Conway, 1969", "Five cells, and the first glider seen",
        "b2o$2o$bo!"),
    exhibit("acorn", Lifespan(5206), "Charles Corderman, 1971", "Seven cells that grow to 633",
        "bo$3bo$2o2b3o!"),
    exhibit("rabbits", Lifespan(17331), "Andrew Trevorrow, 1986", "Nine cells that multiply",
        "o3b3o$3o2bo$bo!"),
    exhibit("lidka", Lifespan(29055), "Andrzej Okrasinski and David Bell, 2005", "A methuselah of thirteen cells",
        "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
    exhibit("classic-ships", Lifespan(463), "A classic course exercise", "A glider and a ship on the 80x24 torus",
        "#CXRLE Pos=-38,-12\nx=0,y=0,rule=B3/S23:T80,24\n13bo$o2bo10bo$4bo7b3o$o3bo$b4o!"),
    exhibit("classic-gun", Lifespan(812), "A classic course exercise", "Gosper's gun shoots itself on that torus",
        "#CXRLE Pos=-39,-11\nx=0,y=0,rule=B3/S23:T80,24\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    exhibit("brain-ship", Period(1), "Brian Silverman", "A spaceship of Brian's Brain, at c",
        "x=2,y=2,rule=/2/3\n2A$2B!"),
    exhibit("bays-5766", Period(4), "Carter Bays, 1987", "The glider of Life 5766, in 3D",
        "3D version=1\nx=3 y=3 z=2 rule=5766\nbo$2bo$3o/bo$2bo$3o!"),
    exhibit("bays-4555", Period(4), "Carter Bays, 1987", "The glider of Life 4555, in 3D",
        "3D version=1\nx=4 y=2 z=3 rule=4555\no2bo$b2o/o2bo$b2o/b2o!"),
];

/// In any case, and with any marks between its words.
pub(super) fn find(name: &str) -> Option<&'static Exhibit> {
    let letters =
        |text: &str| String::from_iter(text.chars().filter(|c| !" -_'".contains(*c)).flat_map(char::to_lowercase));
    GALLERY.iter().find(|exhibit| letters(exhibit.name) == letters(name))
}

impl Exhibit {
    pub(super) fn document(&self) -> Result<Document> {
        let mut document = format::read(self.file.as_bytes(), Budget::default())?;
        (document.notes.name, document.notes.author) = (Some(self.name.into()), Some(self.discoverer.into()));
        document.notes.comments.push(format!("{}; {}.", self.description, self.fact));
        Ok(document)
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Period(period) | Gun(period) => format!("period {period}"),
            Lifespan(lifespan) => format!("lasts {lifespan}"),
        })
    }
}

pub(super) fn list() -> Result<u8> {
    let mut sink = io::stdout().lock();
    for Exhibit { name, discoverer, description, fact, .. } in GALLERY {
        writeln!(sink, "{name:18}{fact:13}{description} ({discoverer})")?;
    }
    Ok(SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Offset;
    use crate::universe::Universe;

    #[test]
    fn each_pattern_does_what_is_said_of_it() {
        for exhibit in GALLERY {
            let mut universe = Universe::open(
                exhibit.document().unwrap(),
                &Default::default(),
                Default::default(),
                Default::default(),
            )
            .unwrap();
            let analysis =
                || universe.analyze(30_000).map(|analysis| (analysis.lifespan(), analysis.period())).unwrap();
            match exhibit.fact {
                Period(period) => assert_eq!(analysis(), (Some(0), Some(period)), "{}", exhibit.name),
                Lifespan(lifespan) => assert_eq!(analysis().0, Some(lifespan), "{}", exhibit.name),
                Gun(period) => {
                    let cells = |universe: &Universe| universe.pattern().unwrap().cells(&Offset::default()).unwrap();
                    let start = cells(&universe);
                    for age in 1..=period {
                        universe.advance(1).unwrap();
                        let now = cells(&universe);
                        let has_fired = now.len() == start.len() + 5 && start.iter().all(|cell| now.contains(cell));
                        assert_eq!(has_fired, age == period, "{} at {age}", exhibit.name);
                    }
                }
            }
        }
    }
}
