//! Finds many values in text at once, and tells whether each stands whole.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::escapes::Rewritten;

/// Up to this many bytes of values get the fastest automaton, which takes some 250 times as much.
const MOST_BYTES_IN_A_DFA: usize = 160_000;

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
        let bytes = Vec::from_iter(bytes);
        let is_small = bytes.iter().map(Vec::len).sum::<usize>() <= MOST_BYTES_IN_A_DFA;
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(ignore_case)
            .kind(is_small.then_some(AhoCorasickKind::DFA))
            .build(bytes);
        Self { automaton: automaton.expect("values fit in 2 GiB"), ignore_case }
    }

    /// Every occurrence, overlapping ones too.
    pub fn find(&self, text: &str) -> Vec<Occurrence> {
        let search = |text: &str| -> Vec<_> {
            let found = self.automaton.find_overlapping_iter(text);
            found.map(|m| Occurrence { needle: m.pattern().as_usize(), range: m.range() }).collect()
        };
        // The automaton itself ignores the case of A to Z.
        let folded = (self.ignore_case && !text.is_ascii()).then(|| {
            let replace = |rest: &str| {
                let letter = rest.chars().next().filter(|it| !fold_char(*it).eq([*it]))?;
                Some((letter.len_utf8(), fold_char(letter)))
            };
            Rewritten::of(text, |byte| byte >= 0xc0, replace)
        });
        let Some(folded) = folded.flatten() else { return search(text) };
        let mut found = search(&folded.text);
        found.iter_mut().for_each(|it| it.range = folded.original(it.range.clone()));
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
