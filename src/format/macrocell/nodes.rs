//! The nodes of a macrocell file in memory, and their conversion to a pattern.

use super::{Block, quarter_corner};
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::Result;
use crate::base::geometry::{BigPoint, Point};
use crate::base::states;
use crate::pattern::{Pattern, TREE_CENTRE};
use crate::store::quadtree::{Id, LEAF_LEVEL, Leaf, Quarters};
use crate::store::{Canvas, Quadtree, Tiles};

/// This estimates the memory for one node: twice its size, because a vector may be half empty, and
/// 64 bytes for its copy in the quadtree.
const NODE_BYTES: u64 = 2 * size_of::<Node>() as u64 + 64;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) level: u32,
    pub(super) content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Block(Block),
    /// The four cells of a node of level 1, in reading order.
    States([u8; 4]),
    /// An empty quarter is always 0 here, even if the file gave it a line of its own.
    Branch(Quarters),
}

pub(super) struct Nodes {
    /// The nodes by their numbers, starting with the empty node 0.
    list: Vec<Node>,
    /// The number of nodes that will become leaves of the quadtree.
    leaf_count: usize,
    highest_level: u32,
}

impl Nodes {
    pub(super) fn new() -> Self {
        let empty = Node {
            level: 0,
            content: Content::Block(Block::default()),
        };
        Self {
            list: vec![empty],
            leaf_count: 0,
            highest_level: 0,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    /// Adds a node. `planes` is the number of bit planes that the file's states need so far.
    pub(super) fn push(&mut self, node: Node, planes: usize, budget: Budget) -> Result<()> {
        self.leaf_count += usize::from(node.level == LEAF_LEVEL);
        self.highest_level = self.highest_level.max(node.level);
        let leaf_bytes = self.leaf_count * planes * size_of::<Leaf>();
        let bytes = self.list.len() as u64 * NODE_BYTES + leaf_bytes as u64;
        budget.for_growth().check(bytes, "the pattern")?;
        if self.list.try_reserve(1).is_err() || self.list.len() >= Id::MAX as usize {
            return Err(allocation_failed(bytes as usize));
        }
        self.list.push(node);
        Ok(())
    }

    /// Returns the level of the node with this number, if there is such a node yet.
    pub(super) fn level_of(&self, number: u64) -> Option<u32> {
        self.list.get(number as usize).map(|node| node.level)
    }

    /// Returns 0 in place of a node that has no live cells, and any other `id` unchanged.
    pub(super) fn zero_if_empty(&self, id: Id) -> Id {
        let is_empty = match self.list[id as usize].content {
            Content::Block(rows) => rows == Block::default(),
            Content::States(cells) => cells == [0; 4],
            Content::Branch(quarters) => quarters == [0; 4],
        };
        if is_empty { 0 } else { id }
    }

    /// Whether the last node can be the root. It cannot if an earlier one has a higher level.
    pub(super) fn ends_with_root(&self) -> bool {
        self.list[self.list.len() - 1].level == self.highest_level
    }

    pub(super) fn into_pattern(self, planes: usize) -> Pattern {
        let last = self.list.len() - 1;
        let level = self.list[last].level;
        let root = self.zero_if_empty(last as Id);
        if level <= LEAF_LEVEL {
            return self.small_pattern(root, level, planes);
        }
        let quarters = |id| self.quarters(id);
        let fill_leaf = |id, leaf: &mut [Leaf]| self.draw(id, 0, 0, leaf);
        Quadtree::copy_of(root, level, planes, quarters, fill_leaf).into()
    }

    /// A quadtree needs a root above its leaves, so a smaller pattern is drawn on tiles instead.
    fn small_pattern(&self, root: Id, level: u32, planes: usize) -> Pattern {
        let mut leaf = vec![Leaf::default(); planes];
        self.draw(root, 0, 0, &mut leaf);
        let mut tile_planes = vec![Tiles::default(); planes];
        for (tiles, rows) in tile_planes.iter_mut().zip(leaf) {
            for (y, row) in rows.into_iter().enumerate() {
                tiles.add_word(Point::new(0, y as i64), row.into());
            }
        }
        let half = (1 << level) / 2;
        let corner = BigPoint::new(TREE_CENTRE.x - half, TREE_CENTRE.y - half);
        Pattern::from(tile_planes).shifted(&corner)
    }

    fn quarters(&self, id: Id) -> Quarters {
        match self.list[id as usize].content {
            Content::Branch(quarters) => quarters,
            _ => [0; 4],
        }
    }

    /// Draws a node that is no larger than a leaf on the planes of one, with its top left cell at
    /// (`x`, `y`).
    fn draw(&self, id: Id, x: usize, y: usize, leaf: &mut [Leaf]) {
        let Node { level, content } = self.list[id as usize];
        match content {
            Content::Block(block) => {
                // A cell in state 1 is set in the first two planes.
                for rows in leaf.iter_mut().take(2) {
                    for (row, cells) in rows[y..].iter_mut().zip(block) {
                        *row |= u32::from(cells) << x;
                    }
                }
            }
            Content::States(cells) => {
                for (quarter, state) in cells.into_iter().enumerate() {
                    let (x, y) = quarter_corner(x, y, 1, quarter);
                    let plane_bits = states::encode(state) as u32;
                    for (plane, rows) in leaf.iter_mut().enumerate() {
                        rows[y] |= ((plane_bits >> plane) & 1) << x;
                    }
                }
            }
            Content::Branch(quarters) => {
                for (quarter, id) in quarters.into_iter().enumerate() {
                    let (x, y) = quarter_corner(x, y, level, quarter);
                    self.draw(id, x, y, leaf);
                }
            }
        }
    }
}
