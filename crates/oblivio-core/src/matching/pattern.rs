//! Patterns such as `user:{}:*`.

use std::ops::Range;

use super::text::{Occurrence, Standing};

const LABEL: &str = "{label}";
/// The most bytes that a label has.
const LONGEST_LABEL: usize = 400;

/// Text with one `{}` for a value, `*` for anything, and perhaps a `{label}` for the value's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// The literal pieces between the stars, on each side of the value and its label.
    before: Vec<String>,
    after: Vec<String>,
    label: Option<Label>,
}

/// Which side of the value the label is on, with the literal text between the two.
#[derive(Clone, Debug, PartialEq)]
enum Label {
    Before(String),
    After(String),
}

/// A place where a text fits a pattern.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The value.
    pub occurrence: Occurrence,
    /// Where its label is, if the pattern has one.
    pub label: Option<Range<usize>>,
}

impl Pattern {
    /// Reads a pattern. The error says what is wrong.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let [mut before, mut after] = text.split("{}").collect::<Vec<_>>()[..] else {
            return Err("it must have `{}` exactly once");
        };
        let mut label = None;
        let mut sides = Vec::new();
        if let Some((outer, between)) = before.split_once(LABEL) {
            (before, label) = (outer, Some(Label::Before(between.to_owned())));
            sides = vec![outer.rsplit('*').next(), Some(between).filter(|it| !it.contains('*'))];
        } else if let Some((between, outer)) = after.split_once(LABEL) {
            (after, label) = (outer, Some(Label::After(between.to_owned())));
            sides = vec![outer.split('*').next(), Some(between).filter(|it| !it.contains('*'))];
        }
        if text.matches(LABEL).count() > 1 || sides.iter().any(|it| it.is_none_or(str::is_empty)) {
            return Err("`{label}` may stand once, with literal text on both sides and no `*` \
                        between it and `{}`");
        }
        let pieces = |side: &str| side.split('*').map(str::to_owned).collect();
        Ok(Self { before: pieces(before), after: pieces(after), label })
    }

    /// Whether literal text touches the value on at least one side.
    pub fn has_text_beside_value(&self) -> bool {
        let beside = [self.before.last(), self.after.first()];
        self.label.is_some() || beside.into_iter().flatten().any(|piece| !piece.is_empty())
    }

    /// Whether it begins and ends with a star, and so fits any part of a text.
    pub(super) fn is_open(&self) -> bool {
        matches!(&self.before[..], [first, _, ..] if first.is_empty())
            && matches!(&self.after[..], [_, .., last] if last.is_empty())
    }

    /// Those of the occurrences with which `text` fits the pattern, in order and apart.
    pub fn fits(&self, text: &str, occurrences: Vec<Occurrence>) -> Vec<Fit> {
        if occurrences.is_empty() {
            return Vec::new();
        }
        let (Some(earliest), Some(latest)) = (self.earliest(text), self.latest(text)) else {
            return Vec::new();
        };
        let fit = |occurrence: Occurrence| {
            let label = match &self.label {
                Some(label) => Some(self.find_label(label, text, &occurrence.range)?),
                None => None,
            };
            let ranges = || label.iter().chain([&occurrence.range]);
            let start = ranges().map(|range| range.start).min()?;
            let end = ranges().map(|range| range.end).max()?;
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
            (fits_left && fits_right).then_some(Fit { occurrence, label })
        };
        let mut fits = Vec::from_iter(occurrences.into_iter().filter_map(fit));
        fits.sort_by_key(|it| {
            (it.occurrence.range.start, std::cmp::Reverse(it.occurrence.range.end))
        });
        fits.dedup_by(|later, earlier| later.occurrence.range.start < earlier.occurrence.range.end);
        fits
    }

    /// The shortest text on one line that can be the label of the value at `value`.
    fn find_label(&self, label: &Label, text: &str, value: &Range<usize>) -> Option<Range<usize>> {
        let range = match label {
            Label::Before(between) => {
                let (opening, left) =
                    (self.before.last()?, text[..value.start].strip_suffix(between)?);
                let from = left.floor_char_boundary(left.len().saturating_sub(LONGEST_LABEL));
                from + left[from..].rfind(opening)? + opening.len()..left.len()
            }
            Label::After(between) => {
                let right = text[value.end..].strip_prefix(between)?;
                let (start, near) =
                    (value.end + between.len(), right.floor_char_boundary(LONGEST_LABEL));
                start..start + right[..near].find(self.after.first()?)?
            }
        };
        Some(range).filter(|range| !text[range.clone()].contains('\n'))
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
    use super::super::Needles;
    use super::*;

    fn count(pattern: &str, text: &str) -> usize {
        let values = Needles::new(["1".to_owned()], false);
        Pattern::parse(pattern).unwrap().fits(text, values.find(text)).len()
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

    #[test]
    fn a_label_has_literal_text_on_both_sides() {
        assert!(Pattern::parse("*@[{label}]({})*").is_ok());
        for text in [
            "*{label}({})",
            "[{label}{}]",
            "[{label}]*({})",
            "({}){label}",
            "[{label}]({})[{label}]",
        ] {
            assert!(Pattern::parse(text).is_err(), "{text}");
        }
    }
}
