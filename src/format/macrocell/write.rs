//! Writing a macrocell file: with leaves of 8x8 cells for two states, and of 2x2 for more.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::DRAWN_LEVEL;
use crate::base::error::Result;
use crate::base::geometry::BigPoint;
use crate::base::states::{self, MAX_PLANES};
use crate::format::Snapshot;
use crate::format::golly::InGolly;
use crate::store::quadtree::{Id, LEAF_LEVEL, Leaf, Quarters};

/// Writes each different square once.
struct Writer<W> {
    sink: W,
    written: Id,
    is_two_state: bool,
    /// The numbers of the squares that are smaller than the tree's leaves.
    drawn: FxHashMap<[u8; 8], Id>,
    blocks: FxHashMap<(u32, Quarters), Id>,
}

impl<W: Write> Writer<W> {
    fn line(&mut self, line: &[u8]) -> io::Result<Id> {
        self.sink.write_all(line)?;
        self.written += 1;
        Ok(self.written)
    }

    fn drawn(&mut self, rows: [u8; 8]) -> io::Result<Id> {
        if let Some(&id) = self.drawn.get(&rows) {
            return Ok(id);
        }
        let mut line = Vec::with_capacity(80);
        for &row in &rows[..rows
            .iter()
            .rposition(|&row| row != 0)
            .map_or(0, |last| last + 1)]
        {
            line.extend(
                (0..8 - row.leading_zeros())
                    .map(|x| [b'.', b'*'][usize::from(row >> x & 1)])
                    .chain([b'$']),
            );
        }
        line.push(b'\n');
        let id = self.line(&line)?;
        Ok(*self.drawn.entry(rows).or_insert(id))
    }

    fn branch(&mut self, level: u32, [nw, ne, sw, se]: Quarters) -> io::Result<Id> {
        self.line(format!("{level} {nw} {ne} {sw} {se}\n").as_bytes())
    }

    /// The part of a leaf, at this level, whose top left is at (`x`, `y`). At level 0 that is a state.
    fn part(&mut self, leaf: &[Leaf], level: u32, x: usize, y: usize) -> io::Result<Id> {
        if level == DRAWN_LEVEL && self.is_two_state {
            return self.drawn(std::array::from_fn(|row| (leaf[0][y + row] >> x) as u8));
        }
        if level == 0 {
            let words: [u64; MAX_PLANES] =
                std::array::from_fn(|plane| leaf.get(plane).map_or(0, |rows| rows[y].into()));
            return Ok(states::decode(&words[..leaf.len()], x).into());
        }
        let (mut quarters, half) = ([0; 4], 1 << (level - 1));
        for (n, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.part(leaf, level - 1, x + n % 2 * half, y + n / 2 * half)?;
        }
        match self.blocks.get(&(level, quarters)) {
            _ if quarters == [0; 4] => Ok(0),
            Some(&id) => Ok(id),
            None => self.branch(level, quarters).inspect(|&id| {
                self.blocks
                    .extend((level < LEAF_LEVEL).then_some(((level, quarters), id)))
            }),
        }
    }
}

pub(in crate::format) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    let golly = InGolly::of(snapshot);
    let tree = snapshot
        .pattern
        .clone()
        .shifted(&BigPoint::default().minus(&golly.centre))
        .to_tree(snapshot.budget)?;
    writeln!(
        sink,
        "[M2] (lifewarp {})\n#R {}",
        env!("CARGO_PKG_VERSION"),
        golly.rule_field
    )?;
    if !snapshot.generation.is_zero() {
        writeln!(sink, "#G {}", snapshot.generation)?;
    }
    snapshot.notes.write(["#N ", "#O ", "#C "], sink)?;
    golly
        .own_world
        .iter()
        .try_for_each(|comment| writeln!(sink, "#C {comment}"))?;
    let (drawn, blocks) = (FxHashMap::from_iter([([0; 8], 0)]), FxHashMap::default());
    let writer = std::cell::RefCell::new(Writer {
        sink,
        written: 0,
        is_two_state: snapshot.rule.states() == 2,
        drawn,
        blocks,
    });
    tree.try_fold(
        |leaf| writer.borrow_mut().part(leaf, LEAF_LEVEL, 0, 0),
        |level, ids| writer.borrow_mut().branch(level, ids.map(|id| *id)),
    )?;
    Ok(())
}
