//! Tells quickly that a text has none of many values.
//!
//! A value counts only where no letter or digit touches it, so its words are whole words of the
//! text. One look-up for each word therefore rules out nearly every text. A word here is a run of
//! ASCII letters and digits.

use std::hash::BuildHasher;

use hashbrown::HashSet;

use super::escapes::is_escape;
use super::phone::FEWEST_DIGITS;
use super::text::fold;
use crate::cell::{SHORTEST_RUN, is_base64};

pub(super) struct Sieve {
    /// A bit for each word in `singles` and `firsts`, which is quicker to test than they are.
    known: Vec<u64>,
    /// The values that have one word.
    singles: HashSet<Word>,
    /// The first word of each other value, and a hash of that with its second.
    firsts: HashSet<Word>,
    pairs: HashSet<u64>,
    /// A word of this length may have a fragment inside it.
    shortest_fragment: usize,
    /// Whether a value has no word at all.
    has_wordless: bool,
}

/// A word's length and its first letters, without their case.
type Word = u64;

/// What a text may have.
#[derive(Clone, Copy)]
pub(super) struct Sifted {
    pub value: bool,
    /// Enough words of digits alone to make a phone number.
    pub number: bool,
    pub escape: bool,
    pub base64: bool,
}

impl Sifted {
    pub const ANYTHING: Self = Self { value: true, number: true, escape: true, base64: true };
}

const KNOWN_BITS: u32 = 18;

impl Sieve {
    pub fn new() -> Self {
        let (singles, firsts, pairs) = Default::default();
        let known = vec![0; 1 << (KNOWN_BITS - 6)];
        Self { known, singles, firsts, pairs, shortest_fragment: usize::MAX, has_wordless: false }
    }

    /// The position of a word's bit, and the bit.
    fn bit(word: Word) -> (usize, u64) {
        let hash = word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KNOWN_BITS);
        (hash as usize >> 6, 1 << (hash & 63))
    }

    fn know(&mut self, word: Word) -> Word {
        let (at, bit) = Self::bit(word);
        self.known[at] |= bit;
        word
    }

    pub fn add(&mut self, value: &str) {
        match Vec::from_iter(words(fold(value).as_bytes()).map(key).take(2))[..] {
            [] => self.has_wordless = true,
            [only] => {
                self.know(only);
                self.singles.insert(only);
            }
            [first, second, ..] => {
                self.know(first);
                self.firsts.insert(first);
                self.pairs.insert(self.pair(first, second));
            }
        }
    }

    /// Adds a value that counts even where its first and last words are parts of longer ones.
    pub fn add_fragment(&mut self, value: &str) {
        match &Vec::from_iter(words(value.as_bytes()))[..] {
            [_, inner @ .., _] if let Some(word) = inner.iter().max_by_key(|it| it.len()) => {
                let word = self.know(key(word));
                self.singles.insert(word);
            }
            outer => {
                let length = outer.iter().map(|word| word.len()).max().unwrap_or(0);
                self.shortest_fragment = self.shortest_fragment.min(length);
            }
        }
    }

    fn pair(&self, first: Word, second: Word) -> u64 {
        self.pairs.hasher().hash_one((first, second))
    }

    pub fn sift(&self, text: &str) -> Sifted {
        let (bytes, mut at, mut seen) = (text.as_bytes(), 0, 0);
        let (mut value, mut digits, mut first) = (self.has_wordless, 0, None);
        let (mut run_start, mut longest_run) = (0, 0);
        while at < bytes.len() {
            let (start, mut in_word, mut next) = (at, 0, 0);
            for byte in &bytes[at..] {
                next = CLASSES[usize::from(*byte)];
                if next & (LETTER | DIGIT) == 0 {
                    break;
                }
                (in_word, at) = (in_word | next, at + 1);
            }
            if at > start {
                let (key, length) = (key(&bytes[start..at]), at - start);
                value |= length >= self.shortest_fragment
                    || first.take().is_some_and(|it| self.pairs.contains(&self.pair(it, key)));
                let (place, bit) = Self::bit(key);
                if self.known[place] & bit != 0 {
                    value |= self.singles.contains(&key);
                    first = Some(key).filter(|key| self.firsts.contains(key));
                }
                digits += if in_word & LETTER == 0 { length } else { 0 };
            }
            (seen, at) = (seen | in_word | next, at + 1);
            longest_run = longest_run.max(at - run_start);
            run_start = if next & BASE64 == 0 { at } else { run_start };
        }
        // These are the only letters whose lower case has ASCII in it.
        value |= seen & NOT_ASCII != 0 && text.contains(['İ', '\u{212a}']);
        Sifted {
            value,
            number: digits >= FEWEST_DIGITS,
            escape: seen & ESCAPE != 0,
            base64: seen & CAPITAL != 0 && longest_run + 2 >= SHORTEST_RUN,
        }
    }
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const CAPITAL: u8 = 4;
const BASE64: u8 = 8;
const ESCAPE: u8 = 16;
const NOT_ASCII: u8 = 32;

/// Which of the above each byte is.
const CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([NOT_ASCII; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = (byte.is_ascii_alphabetic() as u8 * LETTER)
            | (byte.is_ascii_digit() as u8 * DIGIT)
            | (byte.is_ascii_uppercase() as u8 * CAPITAL)
            | (is_base64(byte) as u8 * BASE64)
            | ((is_escape(byte) || byte == b'=') as u8 * ESCAPE);
        byte += 1;
    }
    table
};

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn key(word: &[u8]) -> Word {
    let letters = match word.first_chunk() {
        Some(letters) => u64::from_be_bytes(*letters),
        None => word.iter().fold(0, |key, byte| key << 8 | u64::from(*byte)),
    };
    (letters | 0x2020_2020_2020_2020).wrapping_add(word.len() as u64)
}
