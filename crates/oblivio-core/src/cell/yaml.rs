//! YAML, as Rails and Symfony store it.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span, StructureStyle};

use super::{Content, Expect, Member, Node, Unreadable};

/// `None` unless `source` is one YAML list or map.
pub(super) fn parse(source: &str, expect: Expect, room: usize) -> Result<Option<Node>, Unreadable> {
    let is_marked = ["---\n", "---\r\n", "--- ", "%YAML"].iter().any(|it| source.starts_with(it));
    if !is_marked && !may_be_unmarked(source, expect) {
        return Ok(None);
    }
    match read(source, room) {
        Ok(root) if matches!(root.content, Content::List(_) | Content::Map(_)) => Ok(Some(root)),
        Ok(root) if is_marked => Ok(Some(root)),
        Err(Unreadable::Malformed) if !is_marked => Ok(None),
        other => other.map(|_| None),
    }
}

/// A line of prose with a colon is a map too, and so are a mail's headers.
fn may_be_unmarked(source: &str, expect: Expect) -> bool {
    let line = source.lines().next().unwrap_or_default();
    let name = line.split_once(": ").map(|(name, _)| name).or(line.strip_suffix(':'));
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_:-.".contains(c));
    match expect {
        Expect::Parts => {
            line.starts_with(['{', '[', '-'])
                || name.is_some_and(|it| is_name(it.trim_matches(['"', '\''])))
        }
        _ if !source.contains('\n') => false,
        _ => {
            line.starts_with("- ")
                || name.is_some_and(|name| is_name(name) && !name.starts_with(char::is_uppercase))
        }
    }
}

/// A list or a map that has begun.
struct Open {
    start: usize,
    is_tagged: bool,
    is_flow: bool,
    children: Vec<Node>,
}

pub(super) fn read(source: &str, room: usize) -> Result<Node, Unreadable> {
    let (mut open, mut root) = (Vec::<Open>::new(), None);
    for next in Parser::new_from_str(source) {
        let (event, span) = next.map_err(|_| Unreadable::Malformed)?;
        let range = span.byte_range().ok_or(Unreadable::Malformed)?;
        let node = match event {
            Event::Scalar { value, style, .. } => scalar(source, range, &value, style),
            Event::Alias { .. } => Node::null(range),
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                if open.len() == room {
                    return Err(Unreadable::TooDeep);
                }
                open.push(Open::at(span, range.start, style));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let is_list = matches!(event, Event::SequenceEnd { .. });
                open.pop().ok_or(Unreadable::Malformed)?.close(source, range, is_list)
            }
            _ => continue,
        };
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if root.is_none() => root = Some(node),
            None => return Err(Unreadable::Malformed),
        }
    }
    root.ok_or(Unreadable::Malformed)
}

impl Open {
    fn at(span: Span, start: usize, style: StructureStyle) -> Self {
        let tag = span.tag_start().and_then(|marker| marker.byte_offset());
        let is_flow = style == StructureStyle::Flow;
        Self {
            start: tag.unwrap_or(start),
            is_tagged: tag.is_some(),
            is_flow,
            children: Vec::new(),
        }
    }

    fn close(self, source: &str, bracket: Range<usize>, is_list: bool) -> Node {
        let Self { mut start, is_tagged, is_flow, children } = self;
        let last = children.iter().map(|child| child.range.end).max();
        let end = last.filter(|_| !is_flow).unwrap_or(bracket.end);
        if let Some(first) = children.first().filter(|_| is_list && !is_flow && !is_tagged) {
            start = source[..first.range.start].rfind('-').unwrap_or(start);
        }
        if is_list {
            return Node { range: start.min(end)..end, content: Content::List(children) };
        }
        let mut children = children.into_iter();
        let members =
            std::iter::from_fn(|| Some(Member { name: children.next()?, value: children.next()? }));
        Node { range: start.min(end)..end, content: Content::Map(members.collect()) }
    }
}

fn scalar(source: &str, mut range: Range<usize>, value: &str, style: ScalarStyle) -> Node {
    range.end = range.start + source[range.clone()].trim_end().len();
    let is_plain = matches!(style, ScalarStyle::Plain { .. });
    if !is_plain && !source[range.start..].starts_with(['"', '\'', '|', '>']) {
        range.start = source[..range.start].rfind(['|', '>']).unwrap_or(range.start);
    }
    let is_number = || serde_json::from_str::<serde_json::Number>(value).is_ok();
    let content = match value {
        "" | "~" if is_plain => return Node::null(range),
        "null" | "true" | "false" if is_plain => Content::Literal(value.to_owned()),
        _ if is_plain && is_number() => Content::Literal(value.to_owned()),
        _ => Content::Text(value.to_owned()),
    };
    Node { range, content }
}
