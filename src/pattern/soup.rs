//! Random boards that repeat.
//!
//! The cells of a soup depend only on its size, density, symmetry and seed, on every machine and in every
//! release. `docs/formats.md` states the recipe, and a test pins it.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;

use super::{Pattern, Symmetry};
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::Size;
use crate::base::random;
use crate::platform::threads::{Workers, thread_count};
use crate::store::Bitmap;

/// The words that a thread makes at a time. They fill one huge page, so no two threads wait for the same page to be
/// cleared, and they take several times as long to make as a thread takes to start.
const CHUNK_WORDS: usize = 1 << 18;

/// A recipe for random cells. `UniverseBuilder::soup` starts a run from one.
///
/// The same recipe gives the same cells on every machine and in every release.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub(crate) seed: Seed,
    pub(crate) density: f64,
    pub(crate) symmetry: Symmetry,
    pub(crate) size: Option<Size>,
}

impl Soup {
    /// A soup that fills its world, has no symmetry, and in which half the cells are alive.
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            density: 0.5,
            symmetry: Symmetry::default(),
            size: None,
        }
    }

    /// The chance, from 0 to 1, that a cell is alive.
    #[must_use]
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// The symmetry. Most symmetries need even sides, and some need a square.
    #[must_use]
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Fills only a patch of this size.
    #[must_use]
    pub fn size(self, size: Size) -> Self {
        Self {
            size: Some(size),
            ..self
        }
    }

    /// Makes the cells, at a size that the caller has settled.
    pub(crate) fn generate(&self, size: Size, max_threads: Option<usize>) -> Result<Pattern> {
        if !(0.0..=1.0).contains(&self.density) {
            return Err(Error::invalid(format!(
                "{} is not a density from 0 to 1",
                self.density
            )));
        }
        soup_of(size, self.density, self.symmetry, self.seed, max_threads)
    }
}

/// Names one soup: a series of soups, and a number in that series. A search runs through a series.
///
/// It parses from, and displays as, `S:N`, or just `S` for soup number 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed {
    pub(crate) series: u64,
    pub(crate) number: u64,
}

impl Seed {
    /// Soup number `number` of the series `series`.
    pub const fn new(series: u64, number: u64) -> Self {
        Self { series, number }
    }

    /// The series.
    pub const fn series(self) -> u64 {
        self.series
    }

    /// The soup's number in its series.
    pub const fn number(self) -> u64 {
        self.number
    }

    /// The first soup of a fresh series, whose seed is short enough to type.
    pub fn random() -> Self {
        Self {
            series: RandomState::new().hash_one(()) % 1_000_000_000,
            number: 0,
        }
    }
}

impl FromStr for Seed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (series, number) = text.split_once(':').unwrap_or((text, "0"));
        match (series.trim().parse(), number.trim().parse()) {
            (Ok(series), Ok(number)) => Ok(Self { series, number }),
            _ => Err(Error::invalid(format!(
                "{} is not a seed such as 7 or 7:1200 (each below 2^64)",
                quoted(text)
            ))),
        }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            0 => write!(f, "{}", self.series),
            number => write!(f, "{}:{number}", self.series),
        }
    }
}

#[cfg(test)]
pub(crate) fn soup(size: Size, density: f64, seed: Seed) -> Result<Bitmap> {
    soup_rows(size, density, seed, 0, None)
}

/// A soup in two dimensions or three. Each cell is alive with chance `density`, which is from 0 to 1.
pub(crate) fn soup_of(
    volume: Size,
    density: f64,
    symmetry: Symmetry,
    seed: Seed,
    max_threads: Option<usize>,
) -> Result<Pattern> {
    symmetry.check(volume)?;
    let Some(depth) = volume.depth else {
        return symmetry
            .impose(soup_rows(volume.flat(), density, seed, 0, max_threads)?)
            .map(Pattern::from);
    };
    let layers = (0..depth).map(|z| {
        Ok((
            z as i64,
            soup_rows(
                volume.flat(),
                density,
                seed,
                (z * volume.height) as u64,
                max_threads,
            )?
            .into(),
        ))
    });
    Ok(Pattern::from_layers(layers.collect::<Result<Vec<_>>>()?))
}

/// The rows from `first` on of any soup that is as wide.
pub(crate) fn soup_rows(
    size: Size,
    density: f64,
    seed: Seed,
    first: u64,
    max_threads: Option<usize>,
) -> Result<Bitmap> {
    let key = random::word(random::word(seed.series, 0), seed.number);
    let digit_keys: [u64; 32] = std::array::from_fn(|digit| random::word(key, digit as u64));
    let threshold = (density * (1u64 << 32) as f64).round() as u64;
    let mut cells = Bitmap::empty(size)?;
    let first_index = first * cells.pitch() as u64;
    let chunks = cells.words_mut().chunks_mut(CHUNK_WORDS);
    let threads = if chunks.len() > 1 {
        chunks.len().min(thread_count(max_threads))
    } else {
        1
    };
    Workers::new(threads).map(
        chunks.zip((first_index..).step_by(CHUNK_WORDS)),
        |(chunk, start)| {
            for (word, index) in chunk.iter_mut().zip(start..) {
                *word = u32::try_from(threshold)
                    .map_or(!0, |threshold| below(threshold, &digit_keys, index));
            }
        },
    );
    cells.trim();
    Ok(cells)
}

/// Which of 64 random numbers are below `threshold`. They are drawn a binary digit at a time, from
/// the top, and only until every comparison is decided.
#[inline]
fn below(mut threshold: u32, digit_keys: &[u64; 32], index: u64) -> u64 {
    let (mut less, mut tied) = (0, !0);
    for &key in digit_keys {
        if threshold == 0 || tied == 0 {
            break;
        }
        let digits = random::word(key, index);
        if threshold >> 31 == 1 {
            less |= tied & !digits;
            tied &= digits;
        } else {
            tied &= !digits;
        }
        threshold <<= 1;
    }
    less
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words come from a separate, cell-by-cell reading of the documented recipe.
    #[test]
    fn soups_never_change() {
        for (density, seed, words) in [
            (
                0.5,
                "1",
                [0x1D7E_6A22_2611_B6A9, 0x26, 0x2967_7858_6CC4_7552, 0x29],
            ),
            (
                0.37,
                "7:1200",
                [0xA1C7_EAA6_167A_9343, 0x34, 0x1E40_3054_95B9_2206, 0x20],
            ),
        ] {
            assert_eq!(
                soup(Size::new(70, 2), density, seed.parse().unwrap())
                    .unwrap()
                    .words_mut(),
                words
            );
        }
    }

    #[test]
    fn a_large_soup_is_its_rows_made_one_by_one() {
        let (size, seed) = (
            Size::new(20_000, 2000),
            Seed {
                series: 5,
                number: 0,
            },
        );
        let whole = soup_rows(size, 0.37, seed, 0, Some(3)).unwrap();
        assert!(whole.pitch() * size.height > 2 * CHUNK_WORDS);
        for y in 0..size.height {
            let row = soup_rows(Size::new(size.width, 1), 0.37, seed, y as u64, Some(1)).unwrap();
            assert_eq!(whole.row(y), row.row(0), "row {y}");
        }
    }

    #[test]
    fn density_is_kept() {
        let size = Size::new(1001, 1000);
        for density in [0.0, 0.001, 0.37, 0.5, 1.0] {
            let expected = density * size.cells() as f64;
            let population = soup(
                size,
                density,
                Seed {
                    series: 1,
                    number: 0,
                },
            )
            .unwrap()
            .population() as f64;
            assert!(
                (population - expected).abs() <= 4.0 * (expected * (1.0 - density)).sqrt(),
                "{density}"
            );
        }
    }
}
