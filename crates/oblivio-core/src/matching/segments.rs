//! Follows a JSON path through a parsed document, in time and memory that grow with its size.
//!
//! RFC 9535 lists a value once for each way that leads to it, and `$..*..*..*` has millions of ways
//! through a few hundred bytes. So the path is taken apart, and each segment is applied to a set.

use std::collections::HashSet;

use serde_json::Value;
use serde_json_path::JsonPath as Query;

/// Values of one document, each known by its address.
pub(super) type Nodes = HashSet<*const Value>;

/// A path's segments.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Segments(Vec<Segment>);

#[derive(Clone, Debug, PartialEq)]
struct Segment {
    /// Whether it begins with `..`.
    descends: bool,
    selectors: Vec<Selector>,
}

#[derive(Clone, Debug, PartialEq)]
enum Selector {
    /// As a path from the value whose children it chooses among.
    Own(Query),
    /// A filter that looks at the root too, as a path to all that it lets through in a document.
    Rooted(Query),
}

impl Segments {
    pub fn parse(text: &str) -> Result<Self, String> {
        let query = |text: &str| Query::parse(text).map_err(|error| error.to_string());
        query(text)?;
        let mut segments = Vec::new();
        let mut rest = text.trim_ascii().strip_prefix('$').unwrap_or_default().trim_ascii();
        while !rest.is_empty() {
            let descends = rest.starts_with("..");
            let body = rest.trim_start_matches('.');
            let (selectors, length) = if body.starts_with('[') {
                let (texts, length) = split_brackets(body);
                let selector = |text: &str| match inspect_filter(text)? {
                    true => query(&format!("$..[{text}]")).map(Selector::Rooted),
                    false => query(&format!("$[{text}]")).map(Selector::Own),
                };
                (texts.into_iter().map(selector).collect::<Result<_, _>>()?, length)
            } else {
                let length = body.find(['.', '[']).unwrap_or(body.len());
                let name = body[..length].trim_ascii();
                (vec![Selector::Own(query(&format!("$.{name}"))?)], length)
            };
            segments.push(Segment { descends, selectors });
            rest = body[length..].trim_ascii();
        }
        Ok(Self(segments))
    }

    /// All that the path selects, each once.
    pub fn select(&self, root: &Value) -> Nodes {
        let mut current = vec![root];
        for segment in &self.0 {
            if segment.descends {
                current = with_descendants(current);
            }
            let (mut next, mut seen) = (Vec::new(), Nodes::new());
            for selector in &segment.selectors {
                let chosen = selector.choose(&current, root).into_iter();
                next.extend(chosen.filter(|value| seen.insert(address(value))));
            }
            current = next;
        }
        current.into_iter().map(address).collect()
    }
}

impl Selector {
    fn choose<'a>(&self, parents: &[&'a Value], root: &'a Value) -> Vec<&'a Value> {
        match self {
            Self::Own(query) => {
                parents.iter().flat_map(|parent| query.query(parent).all()).collect()
            }
            Self::Rooted(query) => {
                let passed = Nodes::from_iter(query.query(root).into_iter().map(address));
                let all = parents.iter().flat_map(|parent| children(parent));
                all.filter(|child| passed.contains(&address(child))).collect()
            }
        }
    }
}

pub(super) fn address(value: &Value) -> *const Value {
    value
}

pub(super) fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let members = value.as_object().into_iter().flat_map(|members| members.values());
    members.chain(value.as_array().into_iter().flatten())
}

/// Of these and all that is inside them, the objects and the arrays, each once.
fn with_descendants(mut pending: Vec<&Value>) -> Vec<&Value> {
    let (mut found, mut seen) = (Vec::new(), Nodes::new());
    while let Some(value) = pending.pop() {
        if (value.is_object() || value.is_array()) && seen.insert(address(value)) {
            found.push(value);
            pending.extend(children(value));
        }
    }
    found
}

/// The bytes of `text` that are outside quotes, with their positions.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let was_quoted = quote.is_some();
        match quote {
            Some(_) if is_escaped => is_escaped = false,
            Some(_) if byte == b'\\' => is_escaped = true,
            Some(open) if byte == open => quote = None,
            None if matches!(byte, b'\'' | b'"') => quote = Some(byte),
            _ => {}
        }
        !was_quoted && quote.is_none()
    })
}

/// The selectors in the brackets that `text` begins with, and the length of those.
fn split_brackets(text: &str) -> (Vec<&str>, usize) {
    let (mut selectors, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, byte) in unquoted(text) {
        if depth == 1 && matches!(byte, b',' | b']') {
            selectors.push(text[start..at].trim_ascii());
            start = at + 1;
        }
        match byte {
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth == 1 => break,
            b']' | b')' => depth -= 1,
            _ => {}
        }
    }
    (selectors, start)
}

/// Whether a selector looks at the root. A filter's own paths run for each value that it is asked
/// about, and list every way, so those that would multiply the work are refused.
fn inspect_filter(selector: &str) -> Result<bool, &'static str> {
    #[derive(Clone, Copy, Default)]
    struct Inner {
        has_descended: bool,
        is_from_root: bool,
    }
    // For each bracket that is open, the path that it belongs to.
    let (mut open, mut path) = (Vec::<(u8, Inner)>::new(), Inner::default());
    let mut looks_at_root = false;
    for (at, byte) in unquoted(selector) {
        let descends = selector.as_bytes()[at..].starts_with(b"..");
        match byte {
            b'@' | b'$' => {
                let outer = open.iter().rfind(|(bracket, _)| *bracket == b'[');
                let has_descended = outer.is_some_and(|(_, outer)| outer.has_descended);
                path = Inner { has_descended, is_from_root: byte == b'$' };
                looks_at_root |= path.is_from_root;
            }
            b'[' | b'(' => open.push((byte, path)),
            b']' | b')' => path = open.pop().unwrap_or_default().1,
            _ if path.is_from_root && (descends || b"*?:".contains(&byte)) => {
                return Err(
                    "in a filter, a path from `$` must lead to one value, as `$.owner.id` does",
                );
            }
            _ if descends && path.has_descended => {
                return Err("in a filter, a path may have `..` only once");
            }
            _ if descends => path.has_descended = true,
            b',' if open.last().is_some_and(|(bracket, _)| *bracket == b'[') => {
                return Err(
                    "in a filter, brackets may have only one selector; join tests with `||`",
                );
            }
            _ => {}
        }
    }
    Ok(looks_at_root)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_selects_what_the_standard_does() {
        let document = json!({
            "a": [1, {"a": 2, "é": [2, {"b": 2}]}, null], "b": {"a": {"a": {"b": 1}}}, "k": 2,
            "x.y]": {"it's, $": 3},
        });
        let pieces = [
            ".a",
            "..a",
            ".é",
            ".*",
            "..*",
            " [0]",
            "[-1, 0,0]",
            "..[1:]",
            "[::-1]",
            "['a', \"b\"]",
            "['x.y]']",
            "['it\\'s, $']",
            "[?@.a]",
            "..[?@ == $.k]",
            "[?@..b, 'k']",
            "[?@.a == 2.0]",
            "[?@[?@.a == $['k']]]",
            "[?count(@.*) > 1 && @..a && @..b]",
            "[?!(@.a || $.z)]",
        ];
        let mut selected = 0;
        for first in pieces {
            for (second, third) in pieces.into_iter().flat_map(|it| [(it, ""), (it, "..*")]) {
                let path = format!("${first}{second}{third}");
                let wanted = Query::parse(&path).unwrap().query(&document);
                let wanted = Nodes::from_iter(wanted.into_iter().map(address));
                assert_eq!(Segments::parse(&path).unwrap().select(&document), wanted, "{path}");
                selected += wanted.len();
            }
        }
        assert!(selected > 500, "{selected}");
    }

    #[test]
    fn a_filter_that_would_multiply_the_work_is_refused() {
        for filter in ["@..*..a", "@..[?@..a]", "@[*,*]", "$..a", "count($[*]) > 1", "$[?@.a]"] {
            let refusal = Segments::parse(&format!("$[?{filter}]")).unwrap_err();
            assert!(refusal.starts_with("in a filter"), "{filter}: {refusal}");
        }
    }
}
