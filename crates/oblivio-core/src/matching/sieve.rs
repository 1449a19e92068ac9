//! Tells quickly that a text has none of many values.
//!
//! A value counts only where no letter or digit touches it, so its words are whole words of the
//! text. One look-up for each word therefore rules out nearly every text. A word here is a run of
//! ASCII letters and digits.

use std::hash::BuildHasher;

use hashbrown::HashSet;

use super::text::fold;

#[derive(Default)]
pub(super) struct Sieve {
    /// The values that have one word.
    singles: HashSet<Word>,
    /// The first word of each other value, and a hash of that with its second.
    firsts: HashSet<Word>,
    pairs: HashSet<u64>,
    /// A word of this length may have a fragment inside it.
    shortest_fragment: Option<usize>,
    /// Whether a value has no word at all.
    has_wordless: bool,
}

/// A word's length and its first letters, without their case.
type Word = u64;

/// What a text may have.
#[derive(Clone, Copy, Default)]
pub(super) struct Sifted {
    pub value: bool,
    /// Enough words of digits alone to make a phone number.
    pub number: bool,
}

impl Sieve {
    pub fn add(&mut self, value: &str) {
        match Vec::from_iter(words(fold(value).as_bytes()).map(key).take(2))[..] {
            [] => self.has_wordless = true,
            [only] => drop(self.singles.insert(only)),
            [first, second, ..] => {
                self.firsts.insert(first);
                self.pairs.insert(self.pair(first, second));
            }
        }
    }

    /// Adds a value that counts even where its first and last words are parts of longer ones.
    pub fn add_fragment(&mut self, value: &str) {
        match &Vec::from_iter(words(value.as_bytes()))[..] {
            [_, inner @ .., _] if let Some(word) = inner.iter().max_by_key(|it| it.len()) => {
                self.singles.insert(key(word));
            }
            outer => {
                let length = outer.iter().map(|word| word.len()).max().unwrap_or(0);
                self.shortest_fragment = Some(self.shortest_fragment.unwrap_or(length).min(length));
            }
        }
    }

    fn pair(&self, first: Word, second: Word) -> u64 {
        self.pairs.hasher().hash_one((first, second))
    }

    pub fn sift(&self, text: &str, fewest_digits: usize) -> Sifted {
        // These are the only letters whose lower case has ASCII in it.
        let has_odd_case = !text.is_ascii() && text.contains(['İ', '\u{212a}']);
        let (mut value, mut digits, mut first) = (has_odd_case || self.has_wordless, 0, None);
        for word in words(text.as_bytes()) {
            let key = key(word);
            value |= self.singles.contains(&key)
                || first.is_some_and(|first| self.pairs.contains(&self.pair(first, key)))
                || self.shortest_fragment.is_some_and(|length| word.len() >= length);
            first = Some(key).filter(|key| self.firsts.contains(key));
            digits += if word.iter().all(u8::is_ascii_digit) { word.len() } else { 0 };
        }
        Sifted { value, number: digits >= fewest_digits }
    }
}

const IS_OF_A_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !IS_OF_A_WORD[usize::from(*byte)]).filter(|word| !word.is_empty())
}

fn key(word: &[u8]) -> Word {
    let letters = word.iter().take(7).fold(0, |key, byte| key << 8 | u64::from(byte | 0x20));
    letters << 8 | word.len() as u64 & 0xff
}
