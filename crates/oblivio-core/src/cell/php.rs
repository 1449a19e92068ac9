//! What PHP's `serialize` and `session_encode` write. No crate tells where in the text a value lies.

use std::ops::Range;

use serde_json::Value as Json;

use super::{Content, Member, Node, Splice, Unreadable};

/// Whether the text begins as an array, an object, a string or a session does.
pub(super) fn begins(source: &str) -> bool {
    let is_counted = |text: &str, tags: &[u8]| match text.as_bytes() {
        [tag, b':', rest @ ..] if tags.contains(tag) => {
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            digits > 0 && matches!(rest[digits..], [b':', b'{' | b'"', ..] | [b';', ..])
        }
        _ => false,
    };
    let is_session = session_name(source).is_some_and(|name| {
        let value = &source[name.len() + 1..];
        is_counted(value, b"aOCsib") || value.starts_with("N;")
    });
    is_session || is_counted(source, b"aOCs")
}

fn session_name(text: &str) -> Option<&str> {
    let length = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c))?;
    (length > 0 && text[length..].starts_with('|')).then(|| &text[..length])
}

pub(super) fn parse(source: &str, room: usize) -> Result<Node, Unreadable> {
    let (mut reader, mut members) = (Reader { source, at: 0 }, Vec::new());
    while let Some(name) = session_name(&source[reader.at..]) {
        let range = reader.at..reader.at + name.len();
        reader.at = range.end + 1;
        let name = Node { range, content: Content::Text(name.to_owned()) };
        members.push(Member { name, value: reader.value(room)? });
    }
    let root = match members.is_empty() {
        true => reader.value(room)?,
        false => Node { range: 0..reader.at, content: Content::Map(members) },
    };
    source[reader.at..].trim().is_empty().then_some(root).ok_or(Unreadable::Malformed)
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// Takes the text up to `end`, and `end`.
    fn until(&mut self, end: char) -> Result<&'a str, Unreadable> {
        let (text, _) = self.source[self.at..].split_once(end).ok_or(Unreadable::Malformed)?;
        self.at += text.len() + 1;
        Ok(text)
    }

    fn take(&mut self, text: &str) -> Result<(), Unreadable> {
        if !self.source[self.at..].starts_with(text) {
            return Err(Unreadable::Malformed);
        }
        self.at += text.len();
        Ok(())
    }

    fn count(&mut self) -> Result<usize, Unreadable> {
        self.until(':')?.parse().map_err(|_| Unreadable::Malformed)
    }

    /// Takes a length, and that many bytes between `open` and `close`.
    fn counted(&mut self, open: &str, close: &str) -> Result<&'a str, Unreadable> {
        let length = self.count()?;
        self.take(open)?;
        let text = self.source[self.at..].get(..length).ok_or(Unreadable::Malformed)?;
        self.at += length;
        self.take(close).map(|()| text)
    }

    fn value(&mut self, room: usize) -> Result<Node, Unreadable> {
        let start = self.at;
        if self.take("N;").is_ok() {
            return Ok(Node::null(start..self.at));
        }
        let content = match self.until(':')? {
            "b" => Content::Literal((self.until(';')? == "1").to_string()),
            "i" | "d" => Content::Literal(self.until(';')?.to_owned()),
            "r" | "R" => self.until(';').map(|_| Content::Literal("null".to_owned()))?,
            "s" | "E" => Content::Text(self.counted("\"", "\";")?.to_owned()),
            "C" => {
                self.counted("\"", "\":")?;
                Content::Text(self.counted("{", "}")?.to_owned())
            }
            "O" => {
                self.counted("\"", "\":")?;
                Content::Map(self.members(room)?)
            }
            "a" => {
                let members = self.members(room)?;
                let is_at = |(at, member): (usize, &Member)| matches!(&member.name.content, Content::Literal(key) if key.parse() == Ok(at));
                match members.iter().enumerate().all(is_at) {
                    true => Content::List(members.into_iter().map(|it| it.value).collect()),
                    false => Content::Map(members),
                }
            }
            _ => return Err(Unreadable::Malformed),
        };
        Ok(Node { range: start..self.at, content })
    }

    fn members(&mut self, room: usize) -> Result<Vec<Member>, Unreadable> {
        let (count, room) = (self.count()?, room.checked_sub(1).ok_or(Unreadable::TooDeep)?);
        self.take("{")?;
        let member = |_| Ok(Member { name: self.value(room)?, value: self.value(room)? });
        let members = (0..count).map(member).collect::<Result<_, _>>()?;
        self.take("}").map(|()| members)
    }
}

/// A value as PHP serializes it.
pub(super) fn serialize(value: &Json) -> String {
    let array = |entries: Vec<String>| format!("a:{}:{{{}}}", entries.len(), entries.concat());
    match value {
        Json::Null => "N;".to_owned(),
        Json::Bool(truth) => format!("b:{};", u8::from(*truth)),
        Json::Number(number) if number.is_f64() => format!("d:{number};"),
        Json::Number(number) => format!("i:{number};"),
        Json::String(text) => format!("s:{}:\"{text}\";", text.len()),
        Json::Array(items) => array(
            items.iter().zip(0..).map(|(it, at)| format!("i:{at};{}", serialize(it))).collect(),
        ),
        Json::Object(members) => {
            let entry =
                |(name, value): (&String, _)| serialize(&name.as_str().into()) + &serialize(value);
            array(members.iter().map(entry).collect())
        }
    }
}

/// Whether a value refers to another by its number, which changes if one is added or removed.
pub(super) fn has_references(source: &str, node: &Node) -> bool {
    match &node.content {
        Content::List(items) => items.iter().any(|item| has_references(source, item)),
        Content::Map(members) => members.iter().any(|it| has_references(source, &it.value)),
        _ => ["r:", "R:"].iter().any(|tag| source[node.range.clone()].starts_with(tag)),
    }
}

/// The splices that take parts out of `parent`, count it again, and number a list's items again.
pub(super) fn removals(source: &str, parent: &Node, parts: &[(Range<usize>, bool)]) -> Vec<Splice> {
    let (text, mut splices) = (&source[parent.range.clone()], Vec::new());
    let is_list = matches!(parent.content, Content::List(_));
    // A session has no count.
    let mut done = parent.range.start;
    if session_name(text).is_none() {
        let end = done + text.find(":{").unwrap_or_default();
        let start = source[..end].rfind(':').map_or(end, |colon| colon + 1);
        let left = parts.iter().filter(|(_, is_removed)| !is_removed).count();
        splices.push((start..end, left.to_string()));
        done = end + 2;
    }
    let mut number = 0;
    for (range, is_removed) in parts {
        if *is_removed {
            splices.push((done..range.end, String::new()));
        } else if is_list {
            splices.push((done..range.start, format!("i:{number};")));
            number += 1;
        }
        done = range.end;
    }
    splices
}
