//! Soups, which are random patterns that can be made again from a seed.
//!
//! A soup's cells depend only on its size, density, symmetry and seed, on every machine and in
//! every release. `docs/formats.md` states the recipe, and a test pins it. A seed that is a name
//! follows the recipe in `catagolue` instead.

use super::{Pattern, Seed, Symmetry, catagolue};
use crate::base::error::{Error, Result};
use crate::base::geometry::Size;
use crate::base::random;
use crate::platform::threads::{Workers, thread_count};
use crate::store::Bitmap;

/// The number of words that a thread makes at a time. They fill one huge page, so no two threads
/// wait for the same page to be cleared. Making them also takes several times as long as starting a
/// thread does.
const CHUNK_WORDS: usize = 1 << 18;

/// The density of a soup unless another is chosen, and of all of Catagolue's.
const USUAL_DENSITY: f64 = 0.5;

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
    ///
    /// A seed that is a name makes a soup of Catagolue, which has [its own size](Soup::own_size).
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            density: USUAL_DENSITY,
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

    /// The size that the recipe dictates, if the seed is a name or the symmetry is a long shape. No
    /// other size can then be chosen.
    pub fn own_size(&self) -> Option<Size> {
        match self.seed.name() {
            Some(_) => Some(catagolue::size(self.symmetry)),
            None => self.symmetry.shape(),
        }
    }

    /// The size of the whole soup, unless it fills its world.
    pub(crate) fn chosen_size(&self) -> Option<Size> {
        match self.size {
            // People know Catagolue's soups as 16x16 under every symmetry.
            None | Some(catagolue::BLOCK) => self.own_size().or(self.size),
            size => size,
        }
    }

    /// Refuses a recipe that cannot be followed at this size.
    pub(crate) fn check(&self, size: Size) -> Result<()> {
        let density = self.density;
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!(
                "{density} is not a density from 0 to 1"
            )));
        }
        let is_named = self.seed.name().is_some();
        let subject = || match is_named {
            true => format!(
                "a seed that is not a number makes one of Catagolue's soups, which under {}",
                self.symmetry
            ),
            false => format!("a soup of the shape {}", self.symmetry),
        };
        if is_named && density != USUAL_DENSITY {
            return Err(Error::invalid(format!(
                "{} has the density {USUAL_DENSITY}, not {density}",
                subject()
            )));
        }
        match self.own_size() {
            Some(own_size) if own_size != size => Err(Error::invalid(format!(
                "{} has the size {own_size}, not {size}",
                subject()
            ))),
            Some(_) => Ok(()),
            None => self.symmetry.check(size),
        }
    }

    /// Makes the cells. The caller has worked out `size` from the soup's own size and the world's.
    pub(crate) fn generate(&self, size: Size, max_threads: Option<usize>) -> Result<Pattern> {
        self.check(size)?;
        match self.seed.name() {
            Some(name) => Ok(catagolue::soup(name, self.symmetry)?.into()),
            None => generate_soup(size, self.density, self.symmetry, self.seed, max_threads),
        }
    }
}

/// A soup in two dimensions with no symmetry.
#[cfg(test)]
pub(crate) fn soup(size: Size, density: f64, seed: Seed) -> Result<Bitmap> {
    soup_rows(size, density, seed, 0, None)
}

/// A soup in two dimensions or three. `density` is the chance, from 0 to 1, that a cell is alive.
/// The seed is a number, and the size allows the symmetry.
pub(crate) fn generate_soup(
    size: Size,
    density: f64,
    symmetry: Symmetry,
    seed: Seed,
    max_threads: Option<usize>,
) -> Result<Pattern> {
    let Some(depth) = size.depth else {
        let cells = soup_rows(size, density, seed, 0, max_threads)?;
        return Ok(symmetry.impose(cells)?.into());
    };
    // The layers are cut one after another from a tall soup in two dimensions.
    let mut layers = Vec::new();
    for z in 0..depth {
        let first_row = z as u64 * size.height as u64;
        let cells = soup_rows(size.flat(), density, seed, first_row, max_threads)?;
        layers.push((z as i64, cells.into()));
    }
    Ok(Pattern::from_layers(layers))
}

/// The `size.height` rows from `first_row` on of a soup that is `size.width` wide. A row does not
/// depend on the height of its soup.
pub(crate) fn soup_rows(
    size: Size,
    density: f64,
    seed: Seed,
    first_row: u64,
    max_threads: Option<usize>,
) -> Result<Bitmap> {
    let generator = CellGenerator::new(density, seed);
    let mut cells = Bitmap::empty(size)?;
    let first_index = first_row * cells.pitch() as u64;
    let chunks = cells.words_mut().chunks_mut(CHUNK_WORDS);
    // Asking the system for its number of cores would take longer than making a small soup.
    let threads = if chunks.len() > 1 {
        chunks.len().min(thread_count(max_threads))
    } else {
        1
    };
    let chunk_starts = (first_index..).step_by(CHUNK_WORDS);
    Workers::new(threads).map(chunks.zip(chunk_starts), |(chunk, start)| {
        generator.fill(chunk, start);
    });
    cells.trim();
    Ok(cells)
}

/// Makes any word of a soup. Each cell has a random 32-bit number, and is alive if that number is
/// below a threshold.
struct CellGenerator {
    /// The density times 2³². It is `None` if that is above every 32-bit number.
    threshold: Option<u32>,
    /// Each binary digit of the cells' numbers comes from a random stream of its own. These are the
    /// streams' keys, with the top digit's first.
    digit_keys: [u64; 32],
}

impl CellGenerator {
    fn new(density: f64, seed: Seed) -> Self {
        let series_key = random::word(seed.series(), 0);
        let soup_key = random::word(series_key, seed.number());
        let threshold = (density * (1u64 << 32) as f64).round() as u64;
        Self {
            threshold: u32::try_from(threshold).ok(),
            digit_keys: std::array::from_fn(|digit| random::word(soup_key, digit as u64)),
        }
    }

    /// Makes the words from number `first_index` on.
    fn fill(&self, words: &mut [u64], first_index: u64) {
        let numbered_words = words.iter_mut().zip(first_index..);
        // At the usual density the top digit decides, and a loop that knows so is much faster.
        if self.threshold == Some(1 << 31) {
            for (word, index) in numbered_words {
                *word = !random::word(self.digit_keys[0], index);
            }
        } else {
            for (word, index) in numbered_words {
                *word = self.word(index);
            }
        }
    }

    /// The 64 cells of word number `index`.
    ///
    /// All 64 numbers are compared with the threshold at once, one digit at a time from the top.
    /// Digits are drawn only until every comparison is decided.
    #[inline]
    fn word(&self, index: u64) -> u64 {
        let Some(mut threshold) = self.threshold else {
            return !0;
        };
        let mut below = 0;
        // These cells' numbers have had the same digits as the threshold so far.
        let mut tied = !0;
        for &key in &self.digit_keys {
            // Once the threshold has only zeros left, no tied number can turn out to be below it.
            if threshold == 0 || tied == 0 {
                break;
            }
            let digits = random::word(key, index);
            if threshold >> 31 == 1 {
                below |= tied & !digits;
                tied &= digits;
            } else {
                tied &= !digits;
            }
            threshold <<= 1;
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected words come from a separate, cell-by-cell reading of the documented recipe.
    #[test]
    fn soups_never_change() {
        let words = |density: f64, seed: &str| {
            let mut cells = soup(Size::new(70, 2), density, seed.parse().unwrap()).unwrap();
            cells.words_mut().to_vec()
        };
        assert_eq!(
            words(0.5, "1"),
            [0x1D7E_6A22_2611_B6A9, 0x26, 0x2967_7858_6CC4_7552, 0x29]
        );
        assert_eq!(
            words(0.37, "7:1200"),
            [0xA1C7_EAA6_167A_9343, 0x34, 0x1E40_3054_95B9_2206, 0x20]
        );
    }

    #[test]
    fn a_soup_made_by_several_threads_equals_its_rows_made_one_by_one() {
        let size = Size::new(20_000, 2000);
        let seed = Seed::new(5, 0);
        let whole = soup_rows(size, 0.37, seed, 0, Some(3)).unwrap();
        assert!(whole.pitch() * size.height > 2 * CHUNK_WORDS);
        for y in 0..size.height {
            let row = soup_rows(Size::new(size.width, 1), 0.37, seed, y as u64, Some(1)).unwrap();
            assert_eq!(whole.row(y), row.row(0), "row {y}");
        }
    }

    #[test]
    fn the_population_matches_the_density() {
        let size = Size::new(1001, 1000);
        for density in [0.0, 0.001, 0.37, 0.5, 1.0] {
            let population = soup(size, density, Seed::new(1, 0)).unwrap().population();
            let expected = density * size.cells() as f64;
            let standard_deviation = (expected * (1.0 - density)).sqrt();
            let error = (population as f64 - expected).abs();
            assert!(error <= 4.0 * standard_deviation, "{density}");
        }
    }
}
