//! Finds many values in text at once, and tells whether each stands whole.

use std::ops::Range;

use aho_corasick::AhoCorasick;

/// `text` without letter case.
pub fn fold(text: &str) -> String {
    text.chars().flat_map(fold_char).collect()
}

/// Both Greek sigmas are one letter, so the result cannot depend on where a word ends.
fn fold_char(letter: char) -> impl Iterator<Item = char> {
    letter.to_lowercase().map(|lower| if lower == 'ς' { 'σ' } else { lower })
}

/// How a value sits in the text around it, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It touches a letter or digit, so it is part of something else.
    Embedded,
    /// It touches one only through punctuation that addresses and ids contain.
    Possible,
    /// It touches none.
    Whole,
}

impl Standing {
    /// Judges one side by the characters that lead away from the value.
    pub(super) fn beside(mut outward: impl Iterator<Item = char>) -> Self {
        match outward.next() {
            Some(next) if next.is_alphanumeric() => Self::Embedded,
            Some('.' | '_' | '+' | '-' | '@')
                if outward.next().is_some_and(char::is_alphanumeric) =>
            {
                Self::Possible
            }
            _ => Self::Whole,
        }
    }
}

/// A value found in text.
#[derive(Clone, Debug)]
pub struct Occurrence {
    /// Which of the values it is.
    pub needle: usize,
    /// Where it is in the text.
    pub range: Range<usize>,
}

impl Occurrence {
    /// How it sits in `text`, which it was found in.
    pub fn standing(&self, text: &str) -> Standing {
        let before = Standing::beside(text[..self.range.start].chars().rev());
        before.min(Standing::beside(text[self.range.end..].chars()))
    }
}

/// Values to look for.
pub struct Needles {
    automaton: AhoCorasick,
    ignore_case: bool,
}

impl Needles {
    /// Prepares the search. An empty value is never found.
    pub fn new(values: impl IntoIterator<Item = String>, ignore_case: bool) -> Self {
        let bytes = values.into_iter().map(|value| match value {
            // No text holds this byte.
            _ if value.is_empty() => vec![0xff],
            _ if ignore_case => fold(&value).into_bytes(),
            _ => value.into_bytes(),
        });
        let automaton = AhoCorasick::builder().ascii_case_insensitive(ignore_case).build(bytes);
        Self { automaton: automaton.expect("values fit in 2 GiB"), ignore_case }
    }

    /// Every occurrence, overlapping ones too.
    pub fn find(&self, text: &str) -> Vec<Occurrence> {
        let search = |text: &str| -> Vec<_> {
            let found = self.automaton.find_overlapping_iter(text);
            found.map(|m| Occurrence { needle: m.pattern().as_usize(), range: m.range() }).collect()
        };
        if !self.ignore_case || text.is_ascii() {
            return search(text);
        }
        let mut found = search(&fold(text));
        if !found.is_empty() {
            // Folding changes the length of some letters, so positions are mapped back.
            let mut origins = Vec::with_capacity(text.len() + 1);
            for (at, letter) in text.char_indices() {
                let length: usize = fold_char(letter).map(char::len_utf8).sum();
                origins.extend(std::iter::repeat_n(at, length));
            }
            origins.push(text.len());
            for occurrence in &mut found {
                occurrence.range = origins[occurrence.range.start]..origins[occurrence.range.end];
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(text: &str) -> Option<Standing> {
        let found = Needles::new(["ann@x.test".to_owned(), String::new()], true).find(text);
        found.iter().map(|occurrence| occurrence.standing(text)).max()
    }

    #[test]
    fn a_value_stands_whole_unless_it_touches_a_letter() {
        for text in ["ann@x.test", "<ANN@x.test>", "to ann@x.test.", "İ: Ann@X.test, é"] {
            assert_eq!(standing(text), Some(Standing::Whole), "{text}");
        }
        for text in ["jo.ann@x.test", "ann@x.test.org", "otp-ann@x.test"] {
            assert_eq!(standing(text), Some(Standing::Possible), "{text}");
        }
        for text in ["joann@x.test", "éann@x.test", "ann@x.test2"] {
            assert_eq!(standing(text), Some(Standing::Embedded), "{text}");
        }
        assert_eq!(standing("nobody"), None);
    }

    #[test]
    fn positions_refer_to_the_original_text() {
        let text = "İİ ΟΔΟΣ@É.test!";
        let found = Needles::new(["οδος@é.test".to_owned()], true).find(text);
        assert_eq!(&text[found[0].range.clone()], "ΟΔΟΣ@É.test");
    }
}
