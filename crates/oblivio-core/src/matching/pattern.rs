//! Patterns such as `user:{}:*`.

use super::text::{Needles, Occurrence, Standing};

/// What `detach` writes in place of a value inside text.
pub const ERASED: &str = "[erased]";

/// Text with one `{}` for a value, and `*` for anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// The literal pieces between the stars, on each side of the value.
    before: Vec<String>,
    after: Vec<String>,
}

impl Pattern {
    /// Reads a pattern. The error says what is wrong.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let pieces = |side: &str| side.split('*').map(str::to_owned).collect();
        match text.split("{}").collect::<Vec<_>>()[..] {
            [before, after] => Ok(Self { before: pieces(before), after: pieces(after) }),
            _ => Err("it must have `{}` exactly once"),
        }
    }

    /// Whether literal text touches the value on at least one side.
    pub fn has_text_beside_value(&self) -> bool {
        let beside = [self.before.last(), self.after.first()];
        beside.into_iter().flatten().any(|piece| !piece.is_empty())
    }

    /// The places where `text` fits the pattern with one of the values, in order and apart.
    pub fn find(&self, text: &str, values: &Needles) -> Vec<Occurrence> {
        let mut found = values.find(text);
        if found.is_empty() {
            return found;
        }
        let (Some(earliest), Some(latest)) = (self.earliest(text), self.latest(text)) else {
            return Vec::new();
        };
        found.retain(|occurrence| {
            let (start, end) = (occurrence.range.start, occurrence.range.end);
            let (left, right) = (&text[..start], &text[end..]);
            let fits_left = match &self.before[..] {
                [only] => left == only,
                [.., next] if next.is_empty() => {
                    start >= earliest && Standing::beside(left.chars().rev()) == Standing::Whole
                }
                [.., next] => left.ends_with(next) && start - next.len() >= earliest,
                [] => false,
            };
            let fits_right = match &self.after[..] {
                [only] => right == only,
                [next, ..] if next.is_empty() => {
                    end <= latest && Standing::beside(right.chars()) == Standing::Whole
                }
                [next, ..] => right.starts_with(next) && end + next.len() <= latest,
                [] => false,
            };
            fits_left && fits_right
        });
        found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end)));
        found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        found
    }

    /// Where the pieces before the last star can end, at the earliest.
    fn earliest(&self, text: &str) -> Option<usize> {
        let [first, middle @ .., _] = &self.before[..] else { return Some(0) };
        let start = text.starts_with(first).then_some(first.len())?;
        middle.iter().try_fold(start, |at, piece| Some(at + text[at..].find(piece)? + piece.len()))
    }

    /// Where the pieces after the first star can begin, at the latest.
    fn latest(&self, text: &str) -> Option<usize> {
        let [_, middle @ .., last] = &self.after[..] else { return Some(text.len()) };
        let end = text.strip_suffix(last)?.len();
        middle.iter().try_rfold(end, |at, piece| text[..at].rfind(piece))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(pattern: &str, text: &str) -> usize {
        let values = Needles::new(["1".to_owned()], false);
        Pattern::parse(pattern).unwrap().find(text, &values).len()
    }

    #[test]
    fn literal_text_anchors_the_value() {
        assert_eq!(count("user:{}:*", "user:1:posts:1"), 1);
        assert_eq!(count("a*b*u{}_*c*d", "a-b-u1_-c-d"), 1);
        for text in ["user:10:posts", "user:21:x", "xuser:1:x", "user:1"] {
            assert_eq!(count("user:{}:*", text), 0, "{text}");
        }
        assert_eq!(count("a*b*u{}_*c*d", "a-u1_-b-c-d"), 0);
    }

    #[test]
    fn beside_a_star_the_value_must_stand_whole() {
        assert_eq!(count("*id={}*", "id=1&id=12 id=1.5 id=1."), 2);
    }

    #[test]
    fn a_pattern_has_one_value() {
        assert!(Pattern::parse("user:*").is_err() && Pattern::parse("{}:{}").is_err());
    }
}
