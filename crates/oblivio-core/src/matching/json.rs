//! Finds and changes parts of a JSON document, leaving every other byte as it was.
//!
//! Parsing and printing the whole document would round other people's numbers and drop their
//! repeated keys, so changes are spliced into the original text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::path::{Nodes, Segments, address, children};

/// A path in the syntax of RFC 9535.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(Segments);

/// The text is JSON, but nests more than 128 deep or has a number beyond any float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooDeep;

/// A value that a path selected.
pub(super) struct Selected {
    pub range: Range<usize>,
    /// For an element, the ranges of the elements of its array, and its position among them.
    element: Option<(std::rc::Rc<[Range<usize>]>, usize)>,
}

/// New text for a range of a document.
pub(super) type Splice = (Range<usize>, String);

impl JsonPath {
    /// Reads a path.
    pub fn parse(text: &str) -> Result<Self, String> {
        // The parser recurses, and backtracks, at each bracket.
        if text.len() > 1_000 || text.matches(['(', '?']).count() > 8 {
            return Err("it is longer than 1,000 bytes or has more than 8 filters".to_owned());
        }
        Segments::parse(text).map(Self)
    }

    /// What the path selects in `document`. Text that is not JSON has nothing.
    pub(super) fn select(&self, document: &str) -> Result<Vec<Selected>, TooDeep> {
        let document = &*decodable(document);
        let Ok(root) = serde_json::from_str::<&RawValue>(document) else { return Ok(Vec::new()) };
        let parsed = serde_json::from_str(document).map_err(|_| TooDeep)?;
        let (selected, mut on_the_way, mut found) =
            (self.0.select(&parsed), Nodes::new(), Vec::new());
        if !selected.is_empty() {
            mark_the_way(&parsed, &selected, &mut on_the_way);
            let root = Selected { range: range_in(document, root.get()), element: None };
            descend(document, root, &parsed, &Selection { selected, on_the_way }, &mut found);
        }
        Ok(found)
    }

    /// `document` with `json` in place of everything selected, or `None` if that changes nothing.
    pub fn assign(&self, document: &str, json: &str) -> Result<Option<String>, TooDeep> {
        let selected = self.select(document)?.into_iter();
        let differing = selected.filter(|selected| &document[selected.range.clone()] != json);
        Ok(splice(document, differing.map(|s| (s.range, json.to_owned())).collect()))
    }
}

/// Whether `value` is selected or has something selected in it. All such values go into `marked`.
fn mark_the_way(value: &Value, selected: &Nodes, marked: &mut Nodes) -> bool {
    let mut is_on_the_way = selected.contains(&address(value));
    children(value).for_each(|child| is_on_the_way |= mark_the_way(child, selected, marked));
    is_on_the_way && marked.insert(address(value))
}

/// The selected values of a parsed document, and the values that contain one.
struct Selection {
    selected: Nodes,
    on_the_way: Nodes,
}

/// Goes through the text beside the parsed `value`, to learn where each selected value is.
fn descend(
    document: &str,
    node: Selected,
    value: &Value,
    selection: &Selection,
    found: &mut Vec<Selected>,
) {
    let Selection { selected, on_the_way } = selection;
    let text = &document[node.range.clone()];
    if selected.contains(&address(value)) {
        found.push(node);
    }
    let is_wanted = |child: &Value| on_the_way.contains(&address(child));
    if !children(value).any(is_wanted) {
        return;
    }
    if let Some(members) = value.as_object() {
        let texts: HashMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
        for (name, child) in members.iter().filter(|(_, child)| is_wanted(child)) {
            let Some(text) = texts.get(name) else { continue };
            let member = Selected { range: range_in(document, text.get()), element: None };
            descend(document, member, child, selection, found);
        }
    } else {
        let array: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
        let ranges: std::rc::Rc<[_]> = array.iter().map(|v| range_in(document, v.get())).collect();
        for (index, (range, child)) in ranges.iter().zip(children(value)).enumerate() {
            if is_wanted(child) {
                let element =
                    Selected { range: range.clone(), element: Some((ranges.clone(), index)) };
                descend(document, element, child, selection, found);
            }
        }
    }
}

/// `json` with U+FFFD for each half of a surrogate pair that stands alone, as JavaScript writes an
/// emoji that was cut in two. Every byte keeps its position.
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

fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The splices that take elements out of their arrays, with one comma each, and null members.
pub(super) fn removals(mut removed: Vec<Selected>) -> Vec<Splice> {
    removed.sort_by_key(|selected| selected.range.start);
    // For each array, by where it begins: how many elements go from its front.
    let mut leading: HashMap<usize, usize> = HashMap::new();
    let remove = |Selected { range, element }| {
        let Some((all, index)) = element else { return (range, "null".to_owned()) };
        let gone = leading.entry(all[0].start).or_default();
        if index == *gone {
            *gone += 1;
            (range.start..all.get(index + 1).map_or(range.end, |next| next.start), String::new())
        } else {
            (all[index - 1].end..range.end, String::new())
        }
    };
    removed.into_iter().map(remove).collect()
}

/// Applies the splices, of which an outer one wins over those inside it. `None` if there are none.
pub(super) fn splice(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    splices.first()?;
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in splices {
        if range.start >= done {
            result.extend([&text[done..range.start], &replacement]);
            done = range.end;
        }
    }
    Some(result + &text[done..])
}

/// Every string and member name in `text`, decoded, with its range, quotes included.
/// `None` unless `text` is a JSON object, array or string.
pub fn strings(text: &str) -> Option<Vec<(Range<usize>, Cow<'_, str>)>> {
    if !text.trim_start().starts_with(['{', '[', '"']) {
        return None;
    }
    serde_json::from_str::<&RawValue>(text).ok()?;
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('"').map(|offset| at + offset) {
        let mut values =
            serde_json::Deserializer::from_str(&text[start..]).into_iter::<&RawValue>();
        let quoted = values.next()?.ok()?.get();
        at = start + quoted.len();
        let inner = Cow::Borrowed(&quoted[1..quoted.len() - 1]);
        let decoded =
            inner.contains('\\').then(|| serde_json::from_str(&decodable(quoted)).ok()).flatten();
        found.push((start..at, decoded.map_or(inner, Cow::Owned)));
    }
    Some(found)
}
