//! Life-like rules: birth and survival depend only on the number of live neighbours.

use std::fmt;

use crate::error::{Error, Result};

/// A set of neighbour counts, 0 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counts(pub(crate) u16);

impl Counts {
    /// Digits in any order, with repeats, possibly none.
    pub(crate) fn parse(digits: &str) -> Result<Self> {
        digits.chars().try_fold(Self(0), |counts, c| match c.to_digit(9) {
            Some(count) => Ok(Self(counts.0 | 1 << count)),
            None => Err(Error::invalid(format!("'{c}' is not a neighbour count (0 to 8)"))),
        })
    }

    pub(crate) fn contains(self, count: u32) -> bool {
        self.0 >> count & 1 == 1
    }
}

impl std::ops::Not for Counts {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0 & 0x1FF)
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..=8).filter(|&count| self.contains(count)).try_for_each(|count| write!(f, "{count}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    pub(crate) birth: Counts,
    pub(crate) survival: Counts,
}

impl LifeLike {
    pub(super) const CONWAY: Self = Self { birth: Counts(0b1000), survival: Counts(0b1100) };

    pub(super) fn parse(text: &str) -> Result<Self> {
        let text: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect();
        let is_digits = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
        match halves(&text).filter(|halves| halves.iter().all(is_digits)) {
            Some([birth, survival]) => Ok(Self { birth: Counts::parse(birth)?, survival: Counts::parse(survival)? }),
            None => Err(Error::invalid("expected birth and survival counts, as in B3/S23, or a name such as HighLife")),
        }
    }
}

/// The text for birth and the text for survival.
fn halves(text: &str) -> Option<[&str; 2]> {
    fn split(rest: &str, letter: char) -> (&str, &str) {
        let (first, second) = rest.split_once(letter).unwrap_or((rest, ""));
        (first.strip_suffix(['/', '_']).unwrap_or(first), second)
    }
    if let Some(rest) = text.strip_prefix('B') {
        return Some(split(rest, 'S').into());
    }
    let (survival, birth) = match text.strip_prefix('S') {
        Some(rest) => split(rest, 'B'),
        None => text.split_once('/')?,
    };
    Some([birth, survival])
}

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "B{}/S{}", self.birth, self.survival)
    }
}
