//! Reads text with its escapes decoded, and tells where each part was before.

use std::ops::Range;

/// How often escapes inside escapes are decoded.
const MOST_ROUNDS: usize = 4;

/// A text in which some parts were replaced.
#[derive(Default)]
pub(super) struct Rewritten {
    pub text: String,
    /// Each replacement's range in `text`, and that of what it replaced.
    replaced: Vec<(Range<usize>, Range<usize>)>,
}

/// How many bytes a replacement takes, and what they become.
type Replacement = (usize, Option<char>);

impl Rewritten {
    /// Replaces what `replace` recognises at the start of each rest of `original` that begins with a
    /// byte for which `may_begin` holds. `None` if it recognises nothing.
    pub fn of<I: IntoIterator<Item = char>>(
        original: &str,
        may_begin: impl Fn(u8) -> bool,
        replace: impl Fn(&str) -> Option<(usize, I)>,
    ) -> Option<Self> {
        let (mut this, mut done, mut at) = (Self::default(), 0, 0);
        while let Some(skipped) = original.as_bytes()[at..].iter().position(|it| may_begin(*it)) {
            at += skipped;
            let Some((length, new)) = replace(&original[at..]) else {
                at += 1;
                continue;
            };
            this.text.push_str(&original[done..at]);
            let start = this.text.len();
            this.text.extend(new);
            this.replaced.push((start..this.text.len(), at..at + length));
            at += length;
            done = at;
        }
        this.replaced.first()?;
        this.text.push_str(&original[done..]);
        Some(this)
    }

    /// Where a range of the new text was in the original.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let shifted = |at: usize, earlier: usize| match earlier.checked_sub(1) {
            Some(last) => {
                let (new, old) = &self.replaced[last];
                old.end + at.saturating_sub(new.end)
            }
            None => at,
        };
        let before_start = self.replaced.partition_point(|(new, _)| new.end <= range.start);
        let start = match self.replaced.get(before_start) {
            Some((new, old)) if new.start <= range.start => old.start,
            _ => shifted(range.start, before_start),
        };
        start..shifted(range.end, self.replaced.partition_point(|(new, _)| new.start < range.end))
    }
}

/// Whether an escape can begin with this byte.
pub(super) const fn is_escape(byte: u8) -> bool {
    matches!(byte, b'%' | b'&' | b'\\')
}

/// `text` with percent, HTML and backslash escapes decoded once, twice and so on, while it has any.
pub(super) fn unescaped(text: &str) -> Vec<Rewritten> {
    let mut rounds: Vec<Rewritten> = Vec::new();
    while rounds.len() < MOST_ROUNDS {
        let last = rounds.last().map_or(text, |round| &round.text);
        let next = Rewritten::of(last, is_escape, |rest| match rest.as_bytes()[0] {
            b'%' => hex_bytes(rest, "%"),
            b'&' => entity(rest),
            _ => backslash(rest),
        });
        let Some(next) = next else { break };
        rounds.push(next);
    }
    rounds
}

/// `text` read as quoted-printable, if it has such escapes.
pub(super) fn unquoted(text: &str) -> Option<Rewritten> {
    Rewritten::of(
        text,
        |byte| byte == b'=',
        |rest| match rest.as_bytes() {
            [_, b'\n', ..] => Some((2, None)),
            [_, b'\r', b'\n', ..] => Some((3, None)),
            // A letter or a digit is never quoted, so `id=41` is no escape.
            _ => hex_bytes(rest, "=").filter(|(length, new)| {
                new.is_some_and(|new| !new.is_ascii_alphanumeric() && !new.is_control())
                    && !rest[..*length].contains(char::is_lowercase)
            }),
        },
    )
}

fn hex(digits: Option<&str>) -> Option<u32> {
    u32::from_str_radix(digits.filter(|it| !it.starts_with('+'))?, 16).ok()
}

/// One character in UTF-8, each byte written as `mark` and two digits.
fn hex_bytes(text: &str, mark: &str) -> Option<Replacement> {
    let (mut bytes, width) = ([0; 4], mark.len() + 2);
    for count in 1..=4 {
        let digits = text.get((count - 1) * width..count * width)?.strip_prefix(mark);
        bytes[count - 1] = hex(digits)? as u8;
        if let Ok(letter) = std::str::from_utf8(&bytes[..count]) {
            return Some((count * width, letter.chars().next()));
        }
    }
    None
}

fn entity(text: &str) -> Option<Replacement> {
    let length = text.bytes().take(12).position(|byte| byte == b';')? + 1;
    let decoded = html_escape::decode_html_entities(&text[..length]);
    let mut letters = decoded.chars();
    letters.next().filter(|_| letters.next().is_none()).map(|letter| (length, Some(letter)))
}

fn backslash(text: &str) -> Option<Replacement> {
    let unit = |at: usize| hex(text.get(at..at + 6)?.strip_prefix("\\u"));
    let (length, code) = match *text.as_bytes().get(1)? {
        b'n' | b'r' | b't' | b'b' | b'f' => (2, u32::from(b'\n')),
        b'u' => match (unit(0)?, unit(6)) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                (12, 0x10000 + ((high - 0xd800) << 10) + low - 0xdc00)
            }
            (code, _) => (6, code),
        },
        // Python writes bytes and the letters of Latin-1 in the same way.
        b'x' => return hex_bytes(text, "\\x").or(Some((4, char::from_u32(hex(text.get(2..4))?)))),
        sign if sign.is_ascii_punctuation() => (2, u32::from(sign)),
        _ => return None,
    };
    Some((length, Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))))
}
