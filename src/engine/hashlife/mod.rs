//! HashLife (Bill Gosper, 1984): the plane as a tree of squares, each of which is worked out once.
//!
//! # Results
//!
//! A square 2ⁿ cells wide decides its central half for 2ⁿ⁻² generations. That future, its *result*,
//! is put together from the results of thirteen squares half as wide, and remembered. Equal squares
//! are the same entry of a hash table (`table`), so whatever has been seen anywhere, at any time,
//! costs one look-up, and a pattern with order in it advances 2¹⁰⁰ generations in moments.
//!
//! # Why it is fast
//!
//! HashLife spends its time waiting for memory, so this one keeps less and waits for many things at once.
//!
//! - Leaves are 32x32 cells, and a 64x64 square is simply stepped in vector registers (`base`).
//!   That is quicker than the look-ups that it replaces, and the lowest levels hold most squares.
//! - A square is 24 bytes, with 32-bit numbers for its quarters, on huge pages.
//! - Squares of one level are worked out in batches, and all of a batch's look-ups are prefetched
//!   before the first is waited for (`searcher`).
//! - Every thread makes the whole search, over shared tables with no locks. It claims the squares that it takes on, and
//!   leaves for last those that others have claimed, so the threads part wherever there is work for several, and none waits.
//!
//! Under a rule of several planes, a leaf is a *bundle*: a small tree of its planes, in the same tables.
//!
//! # Steps
//!
//! A *step* advances a power of two generations, and each is twice the one before until the goal is
//! near. The search keeps its own stack, so it can pause inside a step while the tree still holds the
//! generation before it, and the collector of garbage knows all that is in use (`forest`).

mod base;
mod forest;
mod search;
mod searcher;
mod squares;
mod table;
mod team;
#[cfg(test)]
mod tests;

use std::thread::{self, JoinHandle};
use std::time::Duration;

use num_bigint::BigUint;

use super::{Engine, EngineKind, Resources, Summary};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::circuit::Layout;
use crate::kernel::{Kernel, LONG_JOB};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::store::Quadtree;
use search::Search;
use team::Team;

/// Making room in more memory than this takes a noticeable time.
const QUICK_BYTES: u64 = 256 << 20;

/// A shorter step than 2 to this power costs about as much.
const FIRST_STRETCH: u32 = 4;

enum State {
    Ready(Box<Search>),
    /// Another thread is making room, so that the run can still be stopped and its cells saved.
    Tidying(Pattern, Option<JoinHandle<(Box<Search>, Result<()>)>>),
}

pub(super) struct HashLife {
    state: State,
    kernel: Kernel,
    /// The next step is at most 2 to this power.
    stretch: u32,
    team: Team,
}

impl HashLife {
    /// It starts with an empty plane.
    pub(super) fn new(rule: &Rule, resources: &Resources) -> Result<Self> {
        let state = State::Ready(Box::new(Search::new(
            rule.planes(),
            resources.budget.for_growth(),
        )?));
        let kernel = resources.kernel(rule, Layout::Narrow)?;
        Ok(Self {
            state,
            kernel,
            stretch: 0,
            team: Team::new(resources.threads),
        })
    }

    /// Takes other cells, and keeps all that it has learnt.
    pub(super) fn load(&mut self, tree: &Quadtree) -> Result<()> {
        self.stretch = self.stretch.saturating_sub(1).max(FIRST_STRETCH);
        self.search()?.load(tree)
    }

    pub(super) fn bytes(&self) -> u64 {
        if let State::Ready(search) = &self.state {
            search.bytes()
        } else {
            QUICK_BYTES
        }
    }

    /// The work so far, in visits of the sparse engine, which take longer under some kernels than others.
    pub(super) fn work(&self) -> f64 {
        3.5 * self.team.each.stepped as f64
            + 2.5 * self.team.each.joined as f64 / self.kernel.slowness()
    }

    /// The generations in the step that is under way, or 0. `None` while it could not be given up.
    pub(super) fn pending(&self) -> Option<f64> {
        let State::Ready(search) = &self.state else {
            return None;
        };
        Some(
            search
                .pending_power()
                .map_or(0.0, |power| f64::from(power.min(256)).exp2()),
        )
    }

    /// Waits until no room is being made.
    fn search(&mut self) -> Result<&mut Search> {
        if let State::Tidying(_, chore) = &mut self.state
            && let Some(Ok((search, outcome))) = chore.take().map(JoinHandle::join)
        {
            self.state = State::Ready(search);
            outcome?;
        }
        match &mut self.state {
            State::Ready(search) => Ok(search),
            State::Tidying(..) => Err(Error::limit("the system refused a thread for HashLife")),
        }
    }

    fn make_room(&mut self) -> Result<()> {
        if self.bytes() < QUICK_BYTES {
            return self.search()?.make_room();
        }
        let cells = self.pattern()?;
        if let State::Ready(mut search) =
            std::mem::replace(&mut self.state, State::Tidying(cells.clone(), None))
        {
            let chore = thread::Builder::new().spawn(move || {
                let outcome = search.make_room();
                (search, outcome)
            });
            self.state = State::Tidying(cells, chore.ok());
        }
        Ok(())
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn advance_some(&mut self, most: &Count) -> Result<Count> {
        if matches!(&self.state, State::Tidying(_, Some(chore)) if !chore.is_finished()) {
            thread::sleep(Duration::from_millis(2));
            return Ok(0.into());
        }
        self.search()?;
        self.kernel
            .prepare((self.team.each.stepped << 16).max(most.at_most(LONG_JOB >> 10) << 10));
        let Self {
            state: State::Ready(search),
            kernel,
            stretch,
            team,
        } = self
        else {
            return Ok(0.into());
        };
        // The odd generations go first, while the steps are short anyway and the pattern is at its smallest.
        let power = most
            .0
            .trailing_zeros()
            .map_or(0, |zeros| zeros.min((*stretch).into()) as u32);
        if search.pending_power() != Some(power) {
            search.begin(power)?;
        }
        let efforts = search.run_leg(kernel, team.size(search.bytes()));
        team.record(&efforts);
        if search.pending_power().is_none() {
            *stretch = (*stretch).max(power + 1);
            return Ok(Count(BigUint::from(1u8) << power));
        }
        if !search.has_room() {
            self.make_room()?;
        }
        Ok(0.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(match &self.state {
            State::Ready(search) => search.tree().into(),
            State::Tidying(cells, _) => cells.clone(),
        })
    }

    fn summary(&self) -> Summary {
        self.pattern()
            .map_or_else(|_| Summary::default(), |pattern| Summary::of(&pattern))
    }
}
