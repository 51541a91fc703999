//! Golly's macrocell format: a quadtree, one square a line, each after its quarters.

mod write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Anchor, MAX_PLACE_BITS, PatternFile, settings};
use crate::base::budget::{Budget, allocation_failed};
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{BigPoint, Point};
use crate::base::states;
use crate::pattern::{Pattern, TREE_CENTRE};
use crate::store::quadtree::{Id, LEAF_LEVEL, Leaf, Quarters};
use crate::store::{Canvas, Quadtree, Tiles};
pub(super) use write::write;

/// The level of the squares that are drawn, 8x8.
const DRAWN_LEVEL: u32 = 3;

/// Deep enough for any pattern whose places are within the limit.
const MAX_LEVEL: u64 = MAX_PLACE_BITS + 8;

/// The memory for a line, and for its square in the tree.
const LINE_BYTES: u64 = 2 * size_of::<Square>() as u64 + 64;

#[derive(Clone, Copy)]
enum Content {
    /// A byte for each row, with its leftmost cell in the lowest bit.
    Cells([u8; 8]),
    /// The four cells of a square of level 1.
    States([u8; 4]),
    Quarters(Quarters),
}

#[derive(Clone, Copy)]
struct Square {
    level: u32,
    content: Content,
}

/// The squares of a file by their numbers, from 0, which is empty at every level.
struct Squares(Vec<Square>);

impl Squares {
    fn is_empty(&self, id: Id) -> bool {
        matches!(
            self.0[id as usize].content,
            Content::Cells([0, 0, 0, 0, 0, 0, 0, 0])
                | Content::States([0, 0, 0, 0])
                | Content::Quarters([0, 0, 0, 0])
        )
    }

    fn quarters(&self, id: Id) -> Quarters {
        if let Content::Quarters(quarters) = self.0[id as usize].content {
            quarters
        } else {
            [0; 4]
        }
    }

    /// Draws a square that is no larger than a leaf, with its top left at (`x`, `y`).
    fn draw(&self, id: Id, x: usize, y: usize, leaf: &mut [Leaf]) {
        let Square { level, content } = self.0[id as usize];
        match content {
            Content::Cells(rows) => {
                for plane in leaf.iter_mut().take(2) {
                    plane[y..]
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(row, cells)| *row |= u32::from(cells) << x);
                }
            }
            Content::States(cells) => {
                for (plane, rows) in leaf.iter_mut().enumerate() {
                    (0..4).for_each(|n| {
                        rows[y + n / 2] |=
                            (states::encode(cells[n]) as u32 >> plane & 1) << (x + n % 2)
                    });
                }
            }
            Content::Quarters(quarters) => {
                let half = 1 << (level - 1);
                (0..4)
                    .for_each(|n| self.draw(quarters[n], x + n % 2 * half, y + n / 2 * half, leaf));
            }
        }
    }

    /// The last square is the root.
    fn into_pattern(self, planes: usize) -> Pattern {
        let last = self.0.len() - 1;
        let (root, level) = (
            if self.is_empty(last as Id) {
                0
            } else {
                last as Id
            },
            self.0[last].level,
        );
        if level > LEAF_LEVEL {
            return Quadtree::copy_of(
                root,
                level,
                planes,
                |id| self.quarters(id),
                |id, leaf| self.draw(id, 0, 0, leaf),
            )
            .into();
        }
        let (mut tiles, mut leaf, half) = (
            vec![Tiles::default(); planes],
            vec![Leaf::default(); planes],
            (1 << level) / 2,
        );
        self.draw(root, 0, 0, &mut leaf);
        for (tiles, rows) in tiles.iter_mut().zip(leaf) {
            (0..)
                .zip(rows)
                .for_each(|(y, row)| tiles.set_word(Point::new(0, y), row.into()));
        }
        Pattern::from(tiles).shifted(&BigPoint::new(TREE_CENTRE.x - half, TREE_CENTRE.y - half))
    }

    /// Takes a line such as `4 0 1 0 2`.
    fn parse_branch(&self, line: &str, start: Position, file: &mut PatternFile) -> Result<Square> {
        let mut fields = line.split_whitespace();
        let mut number = |what: &str| {
            let field = fields.next().unwrap_or(&line[line.len()..]);
            let position = start.within(line, field);
            let found = || {
                if field.is_empty() {
                    "the end of the line".into()
                } else {
                    quoted(field)
                }
            };
            let number = field
                .parse::<u64>()
                .map_err(|_| position.error(format_args!("expected {what}, found {}", found())));
            number.map(|number| (number, position))
        };
        let level = match number("a level, or a leaf of . * $")?.0 {
            0 => return Err(start.error("expected a level from 1 up, found 0")),
            level @ ..=MAX_LEVEL => level as u32,
            level => {
                return Err(Error::limit(format!(
                    "level {level} is above the limit of {MAX_LEVEL}"
                ))
                .at(start));
            }
        };
        let (mut quarters, mut cells) = ([0; 4], [0; 4]);
        for (n, quarter) in quarters.iter_mut().enumerate() {
            let (id, position) = number("four numbers after the level")?;
            match self.0.get(id as usize).map(|square| square.level) {
                _ if level == 1 => cells[n] = file.state(id, position)?,
                None => {
                    return Err(
                        position.error(format_args!("expected an earlier node, found {id}"))
                    );
                }
                Some(found) if id != 0 && found != level - 1 => {
                    let cause = format!(
                        "expected a node of level {}, found node {id}, of level {found}",
                        level - 1
                    );
                    return Err(position.error(cause));
                }
                Some(_) => *quarter = if self.is_empty(id as Id) { 0 } else { id as Id },
            }
        }
        if let Some(extra) = fields.next() {
            return Err(start.within(line, extra).error(format_args!(
                "expected five numbers, found also {}",
                quoted(extra)
            )));
        }
        Ok(Square {
            level,
            content: if level == 1 {
                Content::States(cells)
            } else {
                Content::Quarters(quarters)
            },
        })
    }
}

/// Takes a line such as `.*$..*$***$`.
fn parse_leaf(line: &str, start: Position) -> Result<Square> {
    let (mut rows, mut x, mut y) = ([0; 8], 0, 0);
    for (index, mark) in line.trim_end().char_indices() {
        match mark {
            '$' => (x, y) = (0, y + 1),
            '.' | '*' if x < 8 && y < 8 => {
                (rows[y], x) = (rows[y] | u8::from(mark == '*') << x, x + 1)
            }
            '.' | '*' => {
                return Err(start
                    .further(index)
                    .error("expected a leaf of 8x8 cells, found more"));
            }
            _ => {
                return Err(start
                    .further(index)
                    .error(format_args!("expected . * or $, found '{mark}'")));
            }
        }
    }
    Ok(Square {
        level: DRAWN_LEVEL,
        content: Content::Cells(rows),
    })
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    preamble
        .lines
        .iter()
        .try_for_each(|(_, line)| file.notes.add_tagged(line))?;
    let mut squares = Squares(vec![Square {
        level: 0,
        content: Content::Cells([0; 8]),
    }]);
    let (mut own_world, mut leaves, mut top) = (None, 0, 0);
    text.rest_of_line()?;
    while text.skip_whitespace().and_then(|()| text.peek())?.is_some() {
        let (position, line) = (text.position(), text.rest_of_line()?);
        if line.starts_with('#') {
            match tagged(&line) {
                Some(('R', rule)) => file.set_rule(rule, position)?,
                Some(('G', count)) => {
                    file.generation = count.parse().map_err(|error| position.error(error))?
                }
                Some(('C', text)) if settings::recognises(text) => {
                    own_world = Some((position, text.to_owned()))
                }
                _ if line.starts_with("#FRAMES") => file
                    .warnings
                    .push("only a timeline's last frame is read".into()),
                _ if line.starts_with("#FRAME") => {}
                _ => file.notes.add_tagged(&line)?,
            }
            continue;
        }
        let is_leaf = line.starts_with(['.', '*', '$']);
        let square = if is_leaf {
            parse_leaf(&line, position)
        } else {
            squares.parse_branch(&line, position, &mut file)
        }?;
        (leaves, top) = (
            leaves + usize::from(square.level == LEAF_LEVEL),
            top.max(square.level),
        );
        let bytes = squares.0.len() as u64 * LINE_BYTES
            + (leaves * file.planes() * size_of::<Leaf>()) as u64;
        budget.for_growth().check(bytes, "the pattern")?;
        squares
            .0
            .try_reserve(1)
            .ok()
            .filter(|()| squares.0.len() < Id::MAX as usize)
            .ok_or_else(|| allocation_failed(bytes as usize))?;
        squares.0.push(square);
        // Lines that are alike pack into nearly nothing, and count for little.
        text.allow_for(squares.0.len() as u64 / 4);
    }
    if squares.0.last().is_some_and(|root| root.level < top) {
        return Err(text
            .position()
            .error("the file ends before the root of its tree: it is cut off"));
    }
    if let Some((position, comment)) = own_world {
        file.apply_own_world(&comment, position)?;
    }
    Ok(PatternFile {
        pattern: squares.into_pattern(file.planes()),
        ..file
    })
}
