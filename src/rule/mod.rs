//! Rules: their notations, and what each does to one cell.

mod counted;
mod foreign;
mod hensel;
mod names;
mod notation;
mod properties;
mod space;
mod table;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result, quoted};
use crate::base::states;
pub(crate) use counted::{Counted, Counts, Neighbourhood};
pub(crate) use properties::Properties;
pub(crate) use table::Table;

/// A cell and those around it: a bit for each of [`Rule::offsets`], set if that cell is in state 1.
pub(crate) type Block = u32;

/// How a cell's next state follows from its neighbourhood. The default is Conway's, `B3/S23`.
///
/// It parses from the notations for Life-like (`B36/S23`, `23/36`), hexagonal (`B2/S34H`), von Neumann
/// (`B1/S1V`), isotropic (`B2-a/S12`), MAP, Generations (`345/2/4`, `B2/S/C3`) and 3D (`3D5..7/6`) rules, and from common
/// names such as `HighLife`. Rules that do the same are equal, and display in one spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    condition: Condition,
    /// Above 2, a live cell that fails the condition passes through the higher states before it is dead.
    states: u16,
}

/// When a dead cell is born, and a live one survives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Counted(Counted),
    /// One that no count can express.
    Table(Table),
}

impl Rule {
    pub(crate) fn from_table(table: Table, states: u16) -> Self {
        let counted = Neighbourhood::PLANAR
            .into_iter()
            .find_map(|neighbourhood| table.to_counted(neighbourhood));
        Self {
            condition: counted.map_or(Condition::Table(table), Condition::Counted),
            states,
        }
    }

    /// The one-cell definition, against which every fast path is checked.
    pub(crate) fn next(&self, state: u8, block: Block) -> u8 {
        let holds = match &self.condition {
            Condition::Counted(counted) => counted.holds(
                state == 1,
                (block & counted.neighbourhood.mask()).count_ones(),
            ),
            Condition::Table(table) => table.holds(block),
        };
        match state {
            0 | 1 if holds => 1,
            0 => 0,
            _ => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    /// The steps in x, y and z to the cells of a [`Block`], in reading order.
    pub(crate) fn offsets(&self) -> impl Iterator<Item = [i64; 3]> + Clone + use<> {
        let reach = i64::from(self.is_3d());
        (0..9 + 18 * reach).map(move |cell| [cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - reach])
    }

    /// The block for which `is_alive` tells the cell at each offset.
    pub(crate) fn block(&self, mut is_alive: impl FnMut([i64; 3]) -> bool) -> Block {
        self.offsets()
            .zip(0..)
            .map(|(offset, bit)| Block::from(is_alive(offset)) << bit)
            .sum()
    }

    /// Carter Bays' Life 5766, the default in three dimensions.
    pub fn default_3d() -> Self {
        Counted {
            neighbourhood: Neighbourhood::Cube,
            birth: Counts(1 << 6),
            survival: Counts(0b111 << 5),
        }
        .into()
    }

    /// Whether it is a rule of three dimensions.
    /// Whether it is a rule of three dimensions.
    pub fn is_3d(&self) -> bool {
        matches!(self.condition, Condition::Counted(counted) if Neighbourhood::SPATIAL.contains(&counted.neighbourhood))
    }

    pub(crate) fn condition(&self) -> &Condition {
        &self.condition
    }

    /// The number of states, from 2 to 256. State 0 is dead, 1 is alive, and the rest are dying.
    pub fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn planes(&self) -> usize {
        states::planes_for(self.states)
    }

    /// Whether empty space comes alive, so that no area can be skipped and the plane cannot be held.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.next(0, 0) != 0
    }

    /// The cells of a [`Block`] that can matter, with the centre.
    pub(crate) fn reach(&self) -> Block {
        let centre = 1 << (self.offsets().count() / 2);
        if let Condition::Counted(counted) = self.condition {
            counted.neighbourhood.mask() | centre
        } else {
            0x1FF
        }
    }

    /// Whether a pattern that is turned or reflected does the same, turned or reflected.
    pub(crate) fn is_isotropic(&self) -> bool {
        match &self.condition {
            Condition::Counted(counted) => counted.neighbourhood != Neighbourhood::Hexagonal,
            Condition::Table(table) => hensel::spell(table).is_some(),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Counted::life_like(0b1000, 0b1100).into()
    }
}

impl From<Counted> for Rule {
    fn from(counted: Counted) -> Self {
        Self {
            condition: Condition::Counted(counted),
            states: 2,
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain = String::from_iter(names::notation(text).unwrap_or(text).split_whitespace());
        let rule = space::parse(&plain).map_or_else(
            || notation::parse(&plain),
            |counted| counted.map(Self::from),
        );
        rule.map_err(|error| match foreign::family(&plain) {
            Some(_) if names::nearest(&plain).is_some() => {
                Error::invalid(format!("the rule {} is unknown, or a rule table; did you mean {}?", quoted(text), names::nearest(&plain).unwrap_or_default()))
            }
            Some(family) => Error::invalid(format!(
                "the rule {} is {family}, which Lifewarp does not run; it runs rules such as B36/S23, B2-a/S12 and 345/2/4",
                quoted(text)
            )),
            None => error.at(format!("bad rule {}", quoted(text))),
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.condition {
            Condition::Counted(counted) if self.is_3d() => space::write(counted, f),
            _ => notation::write(self, f),
        }
    }
}
