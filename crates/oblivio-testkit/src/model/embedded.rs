//! References that lie inside a value: JSON paths and text patterns.

use std::ops::Range;

use serde_json::Value as Json;

use super::database::Value;

/// The JSON paths that the generator uses. Each is coded by hand, so no parser is shared with
/// the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Elements,
    ListMember,
    NestedMember,
    OddMember,
    AnyDepth,
}

impl Path {
    /// The path as a policy gives it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Elements => "$[*]",
            Self::ListMember => "$.list[*]",
            Self::NestedMember => "$.by.who",
            Self::OddMember => "$['odd key']",
            Self::AnyDepth => "$..who",
        }
    }

    /// The cell without `values` at this path, or `None` if it has none of them there.
    pub fn detach(self, cell: &str, values: &[Value]) -> Option<String> {
        let before: Json = serde_json::from_str(cell).ok()?;
        let gone: Vec<_> = values.iter().map(json).collect();
        let mut after = before.clone();
        match self {
            Self::Elements => remove_elements(&mut after, &gone),
            Self::ListMember => remove_elements(after.pointer_mut("/list")?, &gone),
            Self::NestedMember => null_member(after.pointer_mut("/by/who")?, &gone),
            Self::OddMember => null_member(after.pointer_mut("/odd key")?, &gone),
            Self::AnyDepth => null_at_any_depth(&mut after, &gone),
        }
        (after != before).then(|| after.to_string())
    }
}

/// A cell's value as an application would put it in JSON.
pub fn json(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Integer(number) => Json::from(*number),
        Value::Text(text) => Json::from(text.as_str()),
    }
}

fn remove_elements(list: &mut Json, gone: &[Json]) {
    if let Json::Array(elements) = list {
        elements.retain(|element| !gone.contains(element));
    }
}

fn null_member(member: &mut Json, gone: &[Json]) {
    if gone.contains(member) {
        *member = Json::Null;
    }
}

fn null_at_any_depth(node: &mut Json, gone: &[Json]) {
    match node {
        Json::Array(elements) => {
            for element in elements {
                null_at_any_depth(element, gone);
            }
        }
        Json::Object(members) => {
            for (name, member) in members {
                if name == "who" {
                    null_member(member, gone);
                }
                null_at_any_depth(member, gone);
            }
        }
        _ => {}
    }
}

/// A pattern with one `{}`, and a `*` at either end or at neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern(pub &'static str);

impl Pattern {
    /// The cell with `[erased]` for each of `values`, or `None` if none of them matches.
    pub fn detach(self, cell: &str, values: &[Value], ignore_case: bool) -> Option<String> {
        let fold = |text: &str| match ignore_case {
            true => text.to_ascii_lowercase(),
            false => text.to_owned(),
        };
        let mut places: Vec<_> = (values.iter().filter_map(Value::text))
            .flat_map(|value| self.places(&fold(cell), &fold(&value)))
            .collect();
        places.sort_by_key(|place| place.start);
        places.dedup();
        let mut text = cell.to_owned();
        for place in places.iter().rev() {
            text.replace_range(place.clone(), "[erased]");
        }
        (!places.is_empty()).then_some(text)
    }

    fn places(self, cell: &str, value: &str) -> Vec<Range<usize>> {
        let (head, tail) = self.0.split_once("{}").expect("a pattern has a {}");
        let fits = |place: &Range<usize>| {
            let (left, right) = (&cell[..place.start], &cell[place.end..]);
            let left_fits = match head.strip_prefix('*') {
                Some("") => !touches(left.chars().rev()),
                Some(literal) => left.ends_with(literal),
                None => left == head,
            };
            let right_fits = match tail.strip_suffix('*') {
                Some("") => !touches(right.chars()),
                Some(literal) => right.starts_with(literal),
                None => right == tail,
            };
            left_fits && right_fits
        };
        let starts = cell.match_indices(value).map(|(start, _)| start);
        let places = starts.map(|start| start..start + value.len());
        places.filter(fits).collect()
    }
}

/// Whether the text that leads away from a value keeps it from standing whole.
fn touches(mut away: impl Iterator<Item = char>) -> bool {
    match away.next() {
        Some(joiner) if "._+-@".contains(joiner) => away.next().is_some_and(char::is_alphanumeric),
        next => next.is_some_and(char::is_alphanumeric),
    }
}
