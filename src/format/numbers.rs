//! Parsers for the numbers and `key=value` fields that several formats share.

use num_bigint::BigInt;

use super::MAX_COORDINATE_BITS;
use crate::base::count::Count;
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{BigPoint, Coordinate};

/// Typeset text has this character in place of a hyphen.
const MINUS_SIGN: char = '\u{2212}';

impl Coordinate {
    /// Reads whole numbers as people type or paste them, with spaces, commas, brackets or the like
    /// between them.
    ///
    /// ```
    /// assert_eq!(lifewarp::Coordinate::parse_list("(1, -2); 3.0 4e1")?, [1, -2, 3, 40]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a piece of the text is not a whole number that fits 64 bits.
    pub fn parse_list(text: &str) -> Result<Vec<i64>, Error> {
        split_fields(text).map(parse_coordinate).collect()
    }
}

/// Splits a line at whitespace, and at any of the punctuation that people put around numbers.
pub(super) fn split_fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|()[]\"'".contains(c))
        .filter(|field| !field.is_empty())
}

/// Finds the words of the form `key=value` in a line, and skips all others.
pub(super) fn key_value_pairs(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.split_whitespace()
        .filter_map(|word| word.split_once('='))
}

pub(super) fn starts_like_a_number(field: &str) -> bool {
    field
        .trim_start_matches(['+', '-', MINUS_SIGN])
        .starts_with(char::is_numeric)
}

/// Parses a whole number, also as spreadsheets and typesetters spell it: `+2`, `2.0`, `2.5E+01`.
pub(super) fn parse_coordinate(field: &str) -> Result<i64> {
    field.parse().or_else(|_| parse_unusual_coordinate(field))
}

fn parse_unusual_coordinate(field: &str) -> Result<i64> {
    let signed = field.replace(MINUS_SIGN, "-");
    let (sign, unsigned) = match signed.strip_prefix('-') {
        Some(unsigned) => (-1, unsigned),
        None => (1, signed.trim_start_matches('+')),
    };
    let digits = match unsigned.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|byte| byte == b'0') => whole,
        _ => unsigned,
    };
    let Ok(magnitude) = digits.parse::<Count>() else {
        let message = format!("expected a whole number, found {}", quoted(field));
        return Err(Error::invalid(message));
    };
    let number = magnitude
        .to_u64()
        .and_then(|magnitude| i64::try_from(sign * i128::from(magnitude)).ok());
    number.ok_or_else(|| {
        let message = format!("the coordinate {} does not fit 64 bits", quoted(field));
        Error::invalid(message)
    })
}

/// Parses two whole numbers with a comma between them. They may be far beyond 64 bits.
pub(super) fn parse_big_point(text: &str) -> Result<BigPoint> {
    if let Some((x, y)) = text.split_once(',')
        && let Some(x) = parse_big_coordinate(x)
        && let Some(y) = parse_big_coordinate(y)
    {
        return Ok(BigPoint::new(x, y));
    }
    let message = format!("{} is not a position such as -5,7", quoted(text));
    Err(Error::malformed(message))
}

fn parse_big_coordinate(digits: &str) -> Option<BigInt> {
    // Parsing a huge number is slow, so one with more digits than the limit has bits is not tried.
    if digits.len() as u64 > MAX_COORDINATE_BITS {
        return None;
    }
    let number: BigInt = digits.trim().parse().ok()?;
    (number.bits() <= MAX_COORDINATE_BITS).then_some(number)
}
