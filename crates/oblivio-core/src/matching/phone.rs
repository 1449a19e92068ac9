//! Finds phone numbers in text, however they are spaced.

use std::ops::Range;

use hashbrown::HashMap;

/// The fewest digits that a number has, and by which it is looked up.
pub(super) const FEWEST_DIGITS: usize = 7;
const MOST_DIGITS: usize = 15;
/// The fewest digits that tell a number without its country code from others.
const FEWEST_NATIONAL: usize = 9;

/// The digits of a text that is one phone number, without the `00` that stands for `+`.
pub(crate) fn phone_digits(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches("tel:").replace("(0)", "");
    let mut rest = text.trim_start_matches(['+', '(']).chars();
    if !rest.all(|sign| sign.is_ascii_digit() || is_spacing(sign)) {
        return None;
    }
    let digits = String::from_iter(text.chars().filter(char::is_ascii_digit));
    let digits = digits.strip_prefix("00").unwrap_or(&digits);
    (FEWEST_DIGITS..=MOST_DIGITS).contains(&digits.len()).then(|| digits.to_owned())
}

fn is_spacing(sign: char) -> bool {
    matches!(
        sign,
        ' ' | '-' | '.' | '(' | ')' | '/' | '\u{a0}' | '\u{202f}' | '\u{2010}'..='\u{2015}'
    )
}

/// How a number in text compares with one that is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It lacks the country code, and nothing shows it to be a phone number.
    BareDigits,
    /// Only one of the two has a country code.
    National,
    Same,
}

pub(super) struct Phone {
    digits: String,
    has_country: bool,
}

impl Phone {
    pub fn parse(text: &str) -> Option<Self> {
        let start = text.trim().trim_start_matches("tel:").trim_start_matches('(');
        let has_country = start.starts_with('+') || start.starts_with("00");
        Some(Self { digits: phone_digits(text)?, has_country })
    }

    /// Whether `whole` is this number with a country code before it.
    fn is_national_form_of(&self, whole: &Self) -> bool {
        let national = self.digits.trim_start_matches('0');
        !self.has_country
            && national.len() >= FEWEST_NATIONAL
            && whole.digits.strip_suffix(national).is_some_and(|code| code.len() <= 3)
    }
}

/// Numbers to look for, by their last digits.
#[derive(Default)]
pub(super) struct Phones(HashMap<[u8; FEWEST_DIGITS], Vec<(usize, Phone)>>);

impl Phones {
    pub fn add(&mut self, value: usize, phone: Phone) {
        if let Some(tail) = phone.digits.as_bytes().last_chunk() {
            self.0.entry(*tail).or_default().push((value, phone));
        }
    }

    /// Calls `visit` for each place where `text` has one of the numbers.
    pub fn find(&self, text: &str, mut visit: impl FnMut(usize, Range<usize>, Likeness)) {
        if self.0.is_empty() {
            return;
        }
        let (bytes, mut tail, mut count) = (text.as_bytes(), [0; FEWEST_DIGITS], 0);
        for (at, byte) in bytes.iter().enumerate() {
            if !byte.is_ascii_digit() {
                count = if byte.is_ascii_alphabetic() { 0 } else { count };
                continue;
            }
            tail.copy_within(1.., 0);
            (tail[FEWEST_DIGITS - 1], count) = (*byte, count + 1);
            if count < FEWEST_DIGITS || bytes.get(at + 1).is_some_and(u8::is_ascii_digit) {
                continue;
            }
            for (value, phone) in self.0.get(&tail).into_iter().flatten() {
                if let Some((start, likeness)) = best_start(&text[..=at], phone) {
                    visit(*value, start..at + 1, likeness);
                }
            }
        }
    }
}

/// Where the number that ends `text` must begin, to be most like `sought`.
fn best_start(text: &str, sought: &Phone) -> Option<(usize, Likeness)> {
    let (mut best, mut has_other_country) = (None, false);
    let letters = text.char_indices().rev().take(2 * MOST_DIGITS + 4);
    for (at, sign) in
        letters.take_while(|(_, it)| it.is_ascii_digit() || is_spacing(*it) || *it == '+')
    {
        let is_inside =
            text[..at].ends_with(|it: char| it.is_ascii_digit() || it == '+' || it == '(');
        let is_start = sign == '+' || (!is_inside && (sign == '(' || sign.is_ascii_digit()));
        let Some(written) = is_start.then(|| Phone::parse(&text[at..])).flatten() else { continue };
        let likeness = compare(&text[at..], &written, sought);
        has_other_country = sign == '+' && likeness.is_none();
        if likeness >= best.map(|(_, best)| best) {
            best = likeness.map(|likeness| (at, likeness));
        }
        if sign == '+' {
            break;
        }
    }
    // In `+1 7700 900102`, the digits after the country code are no number of their own.
    best.filter(|(at, _)| {
        let code = text[..*at].rsplit('+').next().unwrap_or_default();
        !has_other_country || code.bytes().filter(u8::is_ascii_digit).count() > 3
    })
}

fn compare(text: &str, written: &Phone, sought: &Phone) -> Option<Likeness> {
    if written.digits == sought.digits {
        return Some(Likeness::Same);
    }
    let is_same = written.is_national_form_of(sought) || sought.is_national_form_of(written);
    let is_bare = text == written.digits && !text.starts_with('0');
    is_same.then_some(if is_bare { Likeness::BareDigits } else { Likeness::National })
}
