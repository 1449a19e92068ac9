//! JSON. `serde_json` checks the text and decodes its strings, and this finds where each value lies.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::{Content, Expect, Member, Node, Unreadable, range_in};

/// `None` unless `source` is a JSON object, array or string, or any JSON where that is expected.
pub(super) fn parse(source: &str, expect: Expect, room: usize) -> Result<Option<Node>, Unreadable> {
    if expect != Expect::Json && !source.trim_start().starts_with(['{', '[', '"']) {
        return Ok(None);
    }
    let Ok(root) = serde_json::from_str::<&RawValue>(source) else { return Ok(None) };
    Reader { source, at: range_in(source, root.get()).start }.value(room).map(Some)
}

/// Goes through text that is known to be JSON.
struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl Reader<'_> {
    /// Moves to the next value or closing bracket, and gives its first byte.
    fn next(&mut self) -> u8 {
        let bytes = self.source.as_bytes();
        while bytes[self.at].is_ascii_whitespace() || matches!(bytes[self.at], b',' | b':') {
            self.at += 1;
        }
        bytes[self.at]
    }

    fn value(&mut self, room: usize) -> Result<Node, Unreadable> {
        let (first, start) = (self.next(), self.at);
        let (bytes, inner) = (self.source.as_bytes(), room.checked_sub(1));
        self.at += 1;
        let content = match first {
            b'[' => {
                let (mut items, room) = (Vec::new(), inner.ok_or(Unreadable::TooDeep)?);
                while self.next() != b']' {
                    items.push(self.value(room)?);
                }
                self.at += 1;
                Content::List(items)
            }
            b'{' => {
                let (mut members, room) = (Vec::new(), inner.ok_or(Unreadable::TooDeep)?);
                while self.next() != b'}' {
                    members.push(Member { name: self.value(room)?, value: self.value(room)? });
                }
                self.at += 1;
                Content::Map(members)
            }
            b'"' => {
                while bytes[self.at] != b'"' {
                    self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
                }
                self.at += 1;
                let text = serde_json::from_str(&decodable(&self.source[start..self.at]));
                Content::Text(text.map_err(|_| Unreadable::Malformed)?)
            }
            _ => {
                let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                self.at += bytes[self.at..].iter().take_while(is_part).count();
                Content::Literal(self.source[start..self.at].to_owned())
            }
        };
        Ok(Node { range: start..self.at, content })
    }
}

/// `json` with U+FFFD for each half of a surrogate pair that stands alone, as JavaScript writes an
/// emoji that was cut in two.
fn decodable(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut result, mut at) = (Cow::Borrowed(json), 0);
    while let Some(escape) = json.as_bytes().iter().skip(at).position(|byte| *byte == b'\\') {
        at += escape;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => result.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    result
}
