//! The reference engine: the definition of a generation, one cell at a time.
//!
//! It is slow and plainly right, and every fast path is tested against it.

use rustc_hash::FxHashMap;

use super::{Engine, EngineKind, Summary, reflect};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point, Rect, Size};
use crate::base::states;
use crate::pattern::{Pattern, PatternBuilder};
use crate::rule::{Block, Rule};
use crate::store::{Bitmap, bits};
use crate::world::{Board, Edges, World};

const NAME: &str = "the reference engine";

/// About the memory for a live cell and its neighbours.
const CELL_BYTES: u64 = 400;

pub(super) fn step(pattern: &Pattern, rule: &Rule, board: Board) -> Result<Pattern> {
    let planes = pattern.windows(&BigPoint::default(), board.size, rule.planes())?;
    let is_alive =
        |at: Point| planes[states::live_plane(planes.len())].get(at.x as usize, at.y as usize);
    let mut next = planes
        .iter()
        .map(|_| Bitmap::empty(board.size))
        .collect::<Result<Vec<_>>>()?;
    let mut words = vec![0; planes.len()];
    for (x, y) in (0..board.size.height).flat_map(|y| (0..board.size.width).map(move |x| (x, y))) {
        let block = rule.block(|[dx, dy, _]| {
            board
                .locate(Point::new(x as i64 + dx, y as i64 + dy))
                .is_some_and(is_alive)
        });
        words
            .iter_mut()
            .zip(&planes)
            .for_each(|(word, plane)| *word = plane.get(x, y).into());
        let code = states::encode(rule.next(states::decode(&words, 0), block));
        bits::ones(code)
            .take_while(|&plane| plane < planes.len())
            .for_each(|plane| next[plane].set(x, y));
    }
    Ok(next.into())
}

/// For the worlds that are no finite board of the plane. In those, a cell sees the cells that see it.
fn step_scattered(
    cells: &[(Point, u8)],
    rule: &Rule,
    world: &World,
    budget: Budget,
) -> Result<Pattern> {
    let mut seen = FxHashMap::<Point, (u8, Block)>::from_iter(
        cells.iter().map(|&(at, state)| (at, (state, 0))),
    );
    if let Some(Rect { high, .. }) = world
        .size()
        .filter(|_| rule.fills_empty_space())
        .map(Size::rect)
    {
        let rows = (0..=high.z).flat_map(|z| (0..=high.y).map(move |y| (y, z)));
        rows.flat_map(|(y, z)| (0..=high.x).map(move |x| Point { x, y, z }))
            .for_each(|at| _ = seen.entry(at).or_default());
    }
    for &(at, _) in cells.iter().filter(|cell| cell.1 == 1) {
        for ([dx, dy, dz], bit) in rule.offsets().zip(0..) {
            if let Some(watcher) = world.locate(Point {
                x: at.x - dx,
                y: at.y - dy,
                z: at.z - dz,
            }) {
                seen.entry(watcher).or_default().1 |= 1 << bit;
            }
        }
    }
    let mut next = PatternBuilder::new(budget);
    seen.into_iter()
        .try_for_each(|(at, (state, block))| next.run(at, 1, rule.next(state, block)))?;
    Ok(next.into())
}

pub(super) struct Reference {
    pub(super) pattern: Pattern,
    pub(super) rule: Rule,
    pub(super) world: World,
    pub(super) budget: Budget,
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn advance_some(&mut self, _: &Count) -> Result<Count> {
        let Self {
            pattern,
            rule,
            world,
            budget,
        } = self;
        *pattern = if let Some(board) = world
            .board
            .filter(|board| board.is_finite() && !rule.is_3d())
        {
            if board.edges() == Some(Edges::Reflect) {
                reflect::bounce(pattern.make_bitmap(board.size)?, board.size, rule)?;
            }
            step(pattern, rule, board)?
        } else {
            let whole = world
                .size()
                .filter(|_| rule.fills_empty_space())
                .map(|all| all.cells().saturating_mul(all.layers() as u64));
            budget.for_growth().check(
                whole
                    .unwrap_or(pattern.population().at_most(u64::MAX))
                    .saturating_mul(CELL_BYTES),
                NAME,
            )?;
            let corner = if world.board.is_some() {
                BigPoint::default()
            } else {
                pattern.corner_for(NAME, *budget)?
            };
            step_scattered(&pattern.cells(&corner)?, rule, world, *budget)?.shifted(&corner)
        };
        Ok(1.into())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.pattern.clone())
    }

    fn summary(&self) -> Summary {
        Summary::of(&self.pattern)
    }
}
