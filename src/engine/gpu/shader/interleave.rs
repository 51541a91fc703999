//! Code that interleaves a row of cells across its words, and gathers it again.
//!
//! In a plain row, cell `x` is bit `x % 32` of word `x / 32`. In an interleaved row of `n` words,
//! it is bit `x / n` of word `x % n`. Either way, some binary digits of `x` choose the word and the
//! other five choose the bit. One round of shifts and masks exchanges a digit of the word's number
//! with a digit of the bit's number, and five rounds turn one layout into the other.

use super::TRANSPOSE_TEMPLATE;
use super::code::{Code, Name};

/// The binary digits in the number of a bit.
const BIT_DIGITS: u32 = 5;

/// The shader that changes a whole block to the interleaved layout, or back to the plain one.
pub(in crate::engine::gpu) fn transpose_source(to_interleaved: bool) -> String {
    let mut code = Code::default();
    let words: Vec<_> = (0..32)
        .map(|word| code.value(format!("load(square, {word}u)")))
        .collect();
    // Interleaving a row of 32 words exchanges words and bits, so it is its own inverse.
    for (word, value) in Interleaver::new(32)
        .interleave(&mut code, &words)
        .into_iter()
        .enumerate()
    {
        code.line(format!("store(square, {word}u, {value});"));
    }
    format!("const TO_INTERLEAVED = {to_interleaved};\n")
        + &TRANSPOSE_TEMPLATE.replace("#transpose", &code.end_section())
}

/// One round: the two digits that it exchanges.
#[derive(Clone, Copy)]
struct Exchange {
    word_digit: u32,
    bit_digit: u32,
}

pub(super) struct Interleaver {
    exchanges: Vec<Exchange>,
    /// Where the rounds leave each word of the interleaved row. Renaming words is free, so no code
    /// puts them in order.
    places: Vec<usize>,
}

impl Interleaver {
    /// `words` is a power of two.
    pub(super) fn new(words: usize) -> Self {
        let word_digits = words.ilog2();
        // For each digit of a word's number, the digit of `x` that it stands for at present.
        let mut meanings: Vec<u32> = (BIT_DIGITS..BIT_DIGITS + word_digits).collect();
        let mut exchanges = Vec::new();
        for bit_digit in (0..BIT_DIGITS).rev() {
            let wanted = bit_digit + word_digits;
            let word_digit = meanings.iter().position(|&meaning| meaning == wanted);
            let word_digit =
                word_digit.expect("every higher digit has been moved to the word's number");
            meanings[word_digit] = bit_digit;
            exchanges.push(Exchange {
                word_digit: word_digit as u32,
                bit_digit,
            });
        }
        let place = |word: usize| {
            meanings
                .iter()
                .enumerate()
                .map(|(digit, meaning)| (word >> meaning & 1) << digit)
                .sum()
        };
        Self {
            exchanges,
            places: (0..words).map(place).collect(),
        }
    }

    pub(super) fn interleave(&self, code: &mut Code, plain: &[Name]) -> Vec<Name> {
        let mut words = plain.to_vec();
        for exchange in &self.exchanges {
            exchange.apply(code, &mut words);
        }
        self.places.iter().map(|&place| words[place]).collect()
    }

    pub(super) fn gather(&self, code: &mut Code, interleaved: &[Name]) -> Vec<Name> {
        let mut words = interleaved.to_vec();
        for (&word, &place) in interleaved.iter().zip(&self.places) {
            words[place] = word;
        }
        for exchange in self.exchanges.iter().rev() {
            exchange.apply(code, &mut words);
        }
        words
    }
}

impl Exchange {
    fn apply(self, code: &mut Code, words: &mut [Name]) {
        let shift = 1 << self.bit_digit;
        let low_bits = u32::MAX / ((1 << shift) + 1);
        let high_bits = !low_bits;
        let partner = 1 << self.word_digit;
        for first in (0..words.len()).filter(|word| word & partner == 0) {
            let (a, b) = (words[first], words[first + partner]);
            words[first] = code.value(format!(
                "({a} & {low_bits}u) | (({b} << {shift}u) & {high_bits}u)"
            ));
            words[first + partner] = code.value(format!(
                "(({a} >> {shift}u) & {low_bits}u) | ({b} & {high_bits}u)"
            ));
        }
    }
}
