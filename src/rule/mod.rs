//! Rules: their notations, and what each does to one cell.

mod foreign;
mod life_like;

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
pub(crate) use life_like::{Counts, LifeLike};

/// How a cell's next state follows from its neighbourhood. The default is Conway's, `B3/S23`.
///
/// It parses from `B36/S23`, `b36s23`, `S23/B36`, `23/36` (survive/birth) or a common name such as
/// `HighLife`, and always displays in the first of these forms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(LifeLike);

/// Names in lower case and without punctuation.
const NAMES: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("maze", "B3/S12345"),
    ("diamoeba", "B35678/S5678"),
    ("morley", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("34life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("honeylife", "B38/S238"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("mazectric", "B3/S1234"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("pseudolife", "B357/S238"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("walledcities", "B45678/S2345"),
];

impl Rule {
    /// The one-cell definition, against which every fast path is checked.
    pub(crate) fn next(&self, alive: bool, neighbours: u32) -> bool {
        if alive { self.0.survival } else { self.0.birth }.contains(neighbours)
    }

    /// Whether empty space comes alive, so that no area can be skipped and the plane cannot be held.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.next(false, 0)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self(LifeLike::CONWAY)
    }
}

impl From<LifeLike> for Rule {
    fn from(rule: LifeLike) -> Self {
        Self(rule)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name: String = text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
        let notation = NAMES.iter().find(|entry| entry.0 == name).map_or(text, |entry| entry.1);
        LifeLike::parse(notation).map(Self).map_err(|error| match foreign::family(text) {
            Some(family) => Error::invalid(format!(
                "the rule {} is {family}, which Lifewarp does not run; it runs Life-like rules, such as B36/S23",
                quoted(text)
            )),
            None => error.at(format!("bad rule {}", quoted(text))),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_has_one_spelling() {
        for (spellings, canonical) in [
            (&["B3/S23", "b3s23", "S23/B3", "s32b33", "23/3", "Life", " B3 / S23 ", "B3_S23"][..], "B3/S23"),
            (&["B2/S", "/2", "B2", "Seeds"], "B2/S"),
            (&["Day & Night", "DayAndNight"], "B3678/S34678"),
            (&["B/S", "/"], "B/S"),
            (&["B08/S80"], "B08/S08"),
        ] {
            for text in spellings {
                assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
            }
        }
    }

    #[test]
    fn a_bad_rule_is_named() {
        for text in ["", "3", "B3/B4", "B3/23", "B3/S23:T8,8"] {
            assert!(text.parse::<Rule>().unwrap_err().to_string().starts_with("bad rule"), "{text}");
        }
        for (text, family) in [
            ("B2/S/3", "Generations"),
            ("345/2/4", "Generations"),
            ("B2-a/S12", "isotropic"),
            ("B2/S34H", "hexagonal"),
            ("B1/S1V", "von Neumann"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("WireWorld", "rule table"),
        ] {
            assert!(text.parse::<Rule>().unwrap_err().to_string().contains(family), "{text}");
        }
        assert!("B39/S23".parse::<Rule>().unwrap_err().to_string().contains("'9' is not a neighbour count"));
    }
}
