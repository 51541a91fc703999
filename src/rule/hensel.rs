//! Alan Hensel's letters for the arrangements of a number of neighbours, as in `B2-a/S12`, and Paul
//! Callahan's `o`, `m` and `p` for hexagonal cells.

use super::table::{CENTRE, Table};
use super::{Block, Neighbourhood};
use crate::base::error::{Error, Result};

/// A letter, and one of its arrangements as bits round the ring. The others are its turns and reflections.
type Letter = (char, u32);

/// For 1 to 4 neighbours. From 5 up, a letter stands for the dead cells' arrangement.
#[rustfmt::skip]
const MOORE: [&[Letter]; 4] = [
    &[('c', 1), ('e', 2)],
    &[('a', 3), ('c', 5), ('e', 10), ('i', 34), ('k', 9), ('n', 17)],
    &[('a', 14), ('c', 21), ('e', 42), ('i', 7), ('j', 11), ('k', 41), ('n', 13), ('q', 19), ('r', 35), ('y', 37)],
    &[
        ('a', 15), ('c', 85), ('e', 170), ('i', 54), ('j', 43), ('k', 45), ('n', 23),
        ('q', 57), ('r', 46), ('t', 39), ('w', 27), ('y', 53), ('z', 51),
    ],
];

const HEXAGONAL: [&[Letter]; 3] = [
    &[],
    &[('m', 5), ('o', 3), ('p', 9)],
    &[('m', 11), ('o', 7), ('p', 21)],
];

/// The letters for this many neighbours, each with all its arrangements as blocks.
fn letters(neighbourhood: Neighbourhood, count: u32) -> Vec<(char, Vec<Block>)> {
    // The block's cells clockwise from north-west, and how many of them the least turn passes.
    let (ring, turn, letters): (&[u32], usize, &[&[Letter]]) = match neighbourhood {
        Neighbourhood::Moore => (&[0, 1, 2, 5, 8, 7, 6, 3], 2, &MOORE),
        Neighbourhood::Hexagonal => (&[0, 1, 5, 8, 7, 3], 1, &HEXAGONAL),
        _ => return Vec::new(),
    };
    let (length, fewer) = (ring.len(), count.min(ring.len() as u32 - count));
    let images = |arrangement: u32| {
        let arrangement = if fewer < count {
            !arrangement
        } else {
            arrangement
        };
        let cells = (0..length).filter(move |at| arrangement >> at & 1 == 1);
        let motions = (0..length)
            .step_by(turn)
            .flat_map(|start| [(start, 1), (start, length - 1)]);
        motions
            .map(|(start, step)| {
                cells
                    .clone()
                    .map(|at| 1 << ring[(start + step * at) % length])
                    .sum()
            })
            .collect()
    };
    let letters = fewer
        .checked_sub(1)
        .map_or(&[][..], |index| letters[index as usize]);
    letters
        .iter()
        .map(|&(letter, arrangement)| (letter, images(arrangement)))
        .collect()
}

/// The condition that a text such as `2-i34q`, in lower case, puts on the neighbours.
pub(super) fn parse(mut text: &str, neighbourhood: Neighbourhood) -> Result<Table> {
    let mut allowed = [false; 512];
    while let Some(digit) = text.chars().next() {
        let (count, rest) = (neighbourhood.count(digit)?, &text[1..]);
        let named;
        (named, text) = rest.split_at(
            rest.find(|c: char| c.is_ascii_digit())
                .unwrap_or(rest.len()),
        );
        let known = letters(neighbourhood, count);
        let excepted = named.strip_prefix('-').filter(|rest| !rest.is_empty());
        let mut listed = Vec::<Block>::new();
        for letter in excepted.unwrap_or(named).chars() {
            let names = String::from_iter(known.iter().map(|known| known.0));
            let choice = if names.is_empty() {
                "which has none".into()
            } else {
                format!("which has {names}")
            };
            let wrong = || {
                Error::invalid(format!(
                    "'{letter}' is not a letter for the count {count}, {choice}"
                ))
            };
            listed.extend(
                &known
                    .iter()
                    .find(|known| known.0 == letter)
                    .ok_or_else(wrong)?
                    .1,
            );
        }
        for block in (0..512).filter(|block: &Block| block.count_ones() == count) {
            allowed[block as usize] |=
                listed.contains(&block) != (excepted.is_some() || named.is_empty());
        }
    }
    Ok(Table::from_fn(|block| {
        allowed[(block & neighbourhood.mask()) as usize]
    }))
}

/// The shortest texts for birth and for survival, if the table is the same under every turn and reflection.
pub(super) fn spell(table: &Table) -> Option<[String; 2]> {
    let half = |centre: Block| {
        let counts = (0..=8).map(|count| {
            let known = letters(Neighbourhood::Moore, count);
            let mut names = [String::new(), String::new()];
            for (letter, blocks) in &known {
                let holds = table.holds(blocks[0] | centre);
                blocks
                    .iter()
                    .all(|block| table.holds(block | centre) == holds)
                    .then_some(())?;
                names[usize::from(holds)].push(*letter);
            }
            let whole = if count == 0 {
                0
            } else {
                Neighbourhood::Moore.mask()
            };
            Some(match names {
                _ if known.is_empty() && !table.holds(whole | centre) => String::new(),
                [without, _] if without.is_empty() => count.to_string(),
                [_, with] if with.is_empty() => String::new(),
                [without, with] if without.len() + 1 < with.len() => format!("{count}-{without}"),
                [_, with] => format!("{count}{with}"),
            })
        });
        counts.collect::<Option<String>>()
    };
    Some([half(0)?, half(CENTRE)?])
}
