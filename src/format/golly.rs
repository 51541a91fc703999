//! What RLE, macrocell and MCell files share: Golly's rule field, its cell states and its centred grids.

use super::text::Position;
use super::{Anchor, PatternFile, Snapshot, settings};
use crate::base::error::{Error, Result};
use crate::base::geometry::BigPoint;
use crate::base::states;
use crate::rule::Rule;
use crate::world::{Edges, World, WorldKind};

/// What the states in a file stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Themselves,
    /// LifeHistory and its like: odd states are alive, and the rest is marks.
    History,
    /// MCell's: under a rule of two states, those of a live cell are only colours.
    Colours,
}

/// LifeHistory's state F.
const BOUNDARY_STATE: u64 = 6;

impl PatternFile {
    /// Takes a rule as files give it, perhaps with a grid. One that does not run is only an error if it is used.
    pub(super) fn set_rule(&mut self, field: &str, position: Position) -> Result<()> {
        let (name, suffix) = field
            .split_once(':')
            .map_or((field, None), |(name, suffix)| (name, Some(suffix)));
        let name = name.trim();
        let base = name
            .len()
            .checked_sub("History".len())
            .and_then(|end| name.split_at_checked(end));
        let history = base
            .filter(|base| base.1.eq_ignore_ascii_case("History"))
            .and_then(|base| base.0.parse::<Rule>().ok());
        if let Some(rule) = &history {
            self.warnings.push(format!(
                "{name} is read as {rule}: odd states are alive, and the marks are dropped"
            ));
            self.states = States::History;
        }
        self.rule = Some(
            history
                .map_or_else(|| name.parse(), Ok)
                .map_err(|error| position.error(error)),
        );
        if let Some(suffix) = suffix {
            self.set_world(
                &World::from_golly_suffix(suffix).map_err(|error| position.error(error))?,
            );
        }
        Ok(())
    }

    /// The pattern's places are Golly's.
    pub(super) fn set_world(&mut self, world: &World) {
        if let Some(board) = world.board {
            (self.world, self.size, self.anchor) =
                (Some(world.kind()), Some(board.size), Anchor::Centre);
        }
    }

    /// Takes the comment in which we note a world that Golly lacks, unless the grid has since been changed.
    pub(super) fn apply_own_world(&mut self, comment: &str, position: Position) -> Result<()> {
        if self.world == Some(WorldKind::plain(Edges::Flat)) {
            settings::apply(comment, self).map_err(|error| position.error(error))?;
        }
        Ok(())
    }

    pub(super) fn is_two_state(&self) -> bool {
        self.states != States::History
            && self
                .rule
                .as_ref()
                .is_none_or(|rule| rule.as_ref().is_ok_and(|rule| rule.states() == 2))
    }

    /// The state of a cell that the file gives this one. Whether the rule has it is seen once the rule is settled.
    pub(super) fn state(&mut self, state: u64, position: Position) -> Result<u8> {
        match (self.states, state) {
            (_, 0 | 1) => Ok(state as u8),
            (States::Colours, _) if self.is_two_state() => Ok(1),
            (States::History, 2..BOUNDARY_STATE) => Ok(state as u8 % 2),
            (States::History, BOUNDARY_STATE) => Err(position.error(
                "state F kills the cells beside it, so this History pattern cannot run as Life",
            )),
            (States::History, _) | (_, 256..) => Err(self
                .rule
                .take()
                .and_then(Result::err)
                .unwrap_or_else(|| lacking(state, position))),
            _ => {
                if self
                    .highest_state
                    .is_none_or(|highest| u64::from(highest.0) < state)
                {
                    self.highest_state = Some((state as u8, position));
                }
                Ok(state as u8)
            }
        }
    }

    /// The planes that the states so far need.
    pub(super) fn planes(&self) -> usize {
        self.highest_state
            .map_or(1, |highest| states::planes_for(u16::from(highest.0) + 1))
    }

    /// The rule to run: the user's, or else the file's. It must have all the cells' states.
    pub(crate) fn take_rule(&mut self, chosen: Option<Rule>) -> Result<Option<Rule>> {
        let rule = chosen.map(Ok).or(self.rule.take()).transpose()?;
        match self.highest_state {
            Some((state, position))
                if u16::from(state) >= rule.as_ref().map_or(2, Rule::states) =>
            {
                Err(lacking(state.into(), position))
            }
            _ => Ok(rule),
        }
    }
}

fn lacking(state: u64, position: Position) -> Error {
    position.error(format_args!(
        "expected a state that the rule has, found state {state}"
    ))
}

/// A snapshot as Golly would hold it.
pub(super) struct InGolly {
    pub(super) rule_field: String,
    /// Where its (0, 0) is.
    pub(super) centre: BigPoint,
    /// A comment for a world that Golly lacks. It gets a flat grid of that size.
    pub(super) own_world: Option<String>,
}

impl InGolly {
    pub(super) fn of(Snapshot { rule, world, .. }: &Snapshot) -> Self {
        let Some(board) = world.board else {
            return Self {
                rule_field: rule.to_string(),
                centre: BigPoint::default(),
                own_world: None,
            };
        };
        let flat = || format!("P{},{}", board.size.width, board.size.height);
        Self {
            rule_field: format!("{rule}:{}", board.suffix().unwrap_or_else(flat)),
            centre: board.golly_centre().into(),
            own_world: board
                .suffix()
                .is_none()
                .then(|| settings::world_line(world)),
        }
    }
}
