//! Whole numbers that can outgrow a machine word.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::base::error::{Error, Result, quoted};

/// Text is refused past this size, so that `9^999999999` costs nothing.
pub(crate) const MAX_COUNT_BITS: u64 = 4096;

/// An exact count of generations or cells, of any size.
///
/// It parses from `1000`, `1_000`, `1e9`, `2.5e6` and `2^100`, and displays as plain digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The count as a machine word, if it fits one.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The count as a machine word, or `limit` if the count is larger than that.
    pub fn at_most(&self, limit: u64) -> u64 {
        self.to_u64().map_or(limit, |count| count.min(limit))
    }

    /// This count divided by `whole`, as nearly as a float can hold it. It is at most 1.
    pub fn fraction_of(&self, whole: &Self) -> f64 {
        if self >= whole {
            return 1.0;
        }
        // Both may be too large for a float, so their lowest bits are dropped first.
        let shift = whole.0.bits().saturating_sub(64);
        Self(&self.0 >> shift).approximate() / Self(&whole.0 >> shift).approximate()
    }

    /// For estimates. It stops growing at 2^256, so that products of it stay finite.
    pub(crate) fn approximate(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::INFINITY).min(256f64.exp2())
    }

    /// A later generation could be reached, but not read back from a file.
    pub(crate) fn check_as_generation(&self) -> Result<()> {
        if self.0.bits() > MAX_COUNT_BITS && self.0 != BigUint::from(1u8) << MAX_COUNT_BITS {
            return Err(Error::limit(format!(
                "the run would end beyond the last generation, 2^{MAX_COUNT_BITS}"
            )));
        }
        Ok(())
    }

    /// Whether the count is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The sum.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }

    /// The difference, or zero if `other` is the larger.
    #[must_use]
    pub fn saturating_sub(&self, other: &Self) -> Self {
        Self(self.0.checked_sub(&other.0).unwrap_or_default())
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = || {
            Error::invalid(format!(
                "{} is not a count such as 1000, 1e9 or 2^100",
                quoted(text)
            ))
        };
        let vast = || {
            Error::invalid(format!(
                "{} is above the limit of 2^{MAX_COUNT_BITS}",
                quoted(text)
            ))
        };
        let number = |digits: &str| match digits.len() as u64 {
            length if length > MAX_COUNT_BITS => Err(vast()),
            _ if !digits.bytes().all(|byte| byte.is_ascii_digit()) => Err(wrong()),
            _ => digits.parse::<BigUint>().map_err(|_| wrong()),
        };
        let power = |base: BigUint, exponent: BigUint| {
            let small = |&exponent: &u32| {
                base.bits().saturating_sub(1) * u64::from(exponent) <= MAX_COUNT_BITS
            };
            exponent
                .to_u32()
                .filter(small)
                .map(|exponent| base.pow(exponent))
                .ok_or_else(vast)
        };

        let plain = without_grouping(text.trim());
        let value = if let Some((base, exponent)) = plain.split_once('^') {
            power(number(base)?, number(exponent)?)?
        } else if let Some((mantissa, exponent)) = plain.split_once(['e', 'E']) {
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let exponent = number(exponent.strip_prefix('+').unwrap_or(exponent))?;
            let zeros = exponent
                .checked_sub(&fraction.len().into())
                .ok_or_else(wrong)?;
            number(&format!("{whole}{fraction}"))? * power(10u8.into(), zeros)?
        } else {
            number(&plain)?
        };
        if value > BigUint::from(1u8) << MAX_COUNT_BITS {
            Err(vast())
        } else {
            Ok(Self(value))
        }
    }
}

/// Drops underscores, and commas where they can only be marking thousands.
fn without_grouping(text: &str) -> String {
    let thousands = text.split(',').skip(1).all(|group| group.len() == 3);
    text.chars()
        .filter(|&c| c != '_' && !(thousands && c == ','))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_exact() {
        for (text, digits) in [
            ("0", "0"),
            (" 1_000 ", "1000"),
            ("1,000,000", "1000000"),
            ("1e9", "1000000000"),
            ("2.5E+3", "2500"),
            ("2^100", "1267650600228229401496703205376"),
        ] {
            assert_eq!(text.parse::<Count>().unwrap().to_string(), digits);
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "-1", "2x", "1.5", "1,5", "1.25e1", "e3", "2^", "1e-3"] {
            assert!(
                text.parse::<Count>()
                    .unwrap_err()
                    .to_string()
                    .contains("not a count"),
                "{text}"
            );
        }
        for text in ["2^4097", "9^999999999999", "1e99999"] {
            assert!(
                text.parse::<Count>()
                    .unwrap_err()
                    .to_string()
                    .contains("limit"),
                "{text}"
            );
        }
    }
}
