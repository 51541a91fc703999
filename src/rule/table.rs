//! Any condition on the 3x3 block, as its 512 answers, and the MAP notation that spells them out.

use super::{Block, Counted, Counts, Neighbourhood};
use crate::base::error::{Error, Result};

pub(super) const CENTRE: Block = 1 << 4;

const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A bit for each block: whether its centre is alive next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub(crate) fn from_fn(holds: impl Fn(Block) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64)
                .map(|bit| u64::from(holds(64 * word as Block + bit)) << bit)
                .sum()
        }))
    }

    pub(crate) fn holds(&self, block: Block) -> bool {
        self.0[block as usize / 64] >> (block % 64) & 1 == 1
    }

    /// The same condition, if only the number of neighbours matters to it.
    pub(super) fn to_counted(self, neighbourhood: Neighbourhood) -> Option<Counted> {
        let count = |block: Block| (block & neighbourhood.mask()).count_ones();
        let counts = |centre: Block| {
            let blocks = (0..512).filter(|&block| block & CENTRE == centre && self.holds(block));
            Counts(blocks.fold(0, |counts, block| counts | 1 << count(block)))
        };
        let counted = Counted {
            neighbourhood,
            birth: counts(0),
            survival: counts(CENTRE),
        };
        (self == Self::from_fn(|block| counted.holds(block & CENTRE != 0, count(block))))
            .then_some(counted)
    }

    /// Takes the characters after `MAP`. Their number tells the neighbourhood.
    pub(super) fn from_map(text: &str) -> Result<Self> {
        let digit = |c: char| {
            BASE_64
                .find(c)
                .ok_or_else(|| Error::invalid(format!("'{c}' is not a base-64 character")))
        };
        let digits = text
            .trim_end_matches('=')
            .chars()
            .map(digit)
            .collect::<Result<Vec<_>>>()?;
        let neighbourhood = Neighbourhood::PLANAR
            .into_iter()
            .find(|&each| map_length(each) == digits.len());
        let neighbourhood = neighbourhood.ok_or_else(|| {
            let found = digits.len();
            Error::invalid(format!(
                "MAP takes 86 characters (22 if hexagonal, 6 if von Neumann), not {found}"
            ))
        })?;
        let bit = |index: usize| digits[index / 6] >> (5 - index % 6) & 1 == 1;
        Ok(Self::from_fn(|block| bit(map_index(block, neighbourhood))))
    }

    /// The 86 characters after `MAP`. The shorter forms would not run alike in every version of Golly.
    pub(super) fn to_map(self) -> String {
        let neighbourhood = Neighbourhood::Moore;
        let mut digits = vec![0; map_length(neighbourhood)];
        for index in (0..512)
            .filter(|&block| self.holds(block))
            .map(|block| map_index(block, neighbourhood))
        {
            digits[index / 6] |= 1 << (5 - index % 6);
        }
        digits
            .into_iter()
            .map(|digit| char::from(BASE_64.as_bytes()[digit]))
            .collect()
    }
}

fn map_length(neighbourhood: Neighbourhood) -> usize {
    (2usize << neighbourhood.mask().count_ones()).div_ceil(6)
}

/// The cells that matter, in reading order, as a binary number.
fn map_index(block: Block, neighbourhood: Neighbourhood) -> usize {
    let cells = (0..9).filter(|cell| (neighbourhood.mask() | CENTRE) >> cell & 1 == 1);
    cells.fold(0, |index, cell| index << 1 | (block as usize >> cell & 1))
}
