//! Finds and changes parts of a JSON document, leaving every other byte as it was.
//!
//! Parsing and printing the whole document would round other people's numbers and drop their
//! repeated keys, so changes are spliced into the original text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::value::RawValue;
use serde_json_path::PathElement;

/// A path in the syntax of RFC 9535.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(serde_json_path::JsonPath);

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
        serde_json_path::JsonPath::parse(text).map(Self).map_err(|error| error.to_string())
    }

    /// What the path selects in `document`. Text that is not JSON has nothing.
    pub(super) fn select(&self, document: &str) -> Result<Vec<Selected>, TooDeep> {
        let document = &*decodable(document);
        let Ok(root) = serde_json::from_str::<&RawValue>(document) else { return Ok(Vec::new()) };
        let parsed = serde_json::from_str(document).map_err(|_| TooDeep)?;
        let nodes = self.0.query_located(&parsed);
        let paths: Vec<Vec<_>> = nodes.locations().map(|path| path.iter().collect()).collect();
        let mut found = Vec::new();
        let root = Selected { range: range_in(document, root.get()), element: None };
        descend(document, root, paths.iter().map(Vec::as_slice).collect(), &mut found);
        Ok(found)
    }

    /// `document` with `json` in place of everything selected, or `None` if that changes nothing.
    pub fn assign(&self, document: &str, json: &str) -> Result<Option<String>, TooDeep> {
        let selected = self.select(document)?.into_iter();
        let differing = selected.filter(|selected| &document[selected.range.clone()] != json);
        Ok(splice(document, differing.map(|s| (s.range, json.to_owned())).collect()))
    }
}

fn descend(document: &str, node: Selected, paths: Vec<&[&PathElement]>, found: &mut Vec<Selected>) {
    let text = &document[node.range.clone()];
    if paths.iter().any(|path| path.is_empty()) {
        found.push(node);
    }
    let mut members: HashMap<&str, Vec<_>> = HashMap::new();
    let mut elements: HashMap<usize, Vec<_>> = HashMap::new();
    for (step, rest) in paths.iter().filter_map(|path| path.split_first()) {
        match step {
            PathElement::Name(name) => members.entry(name).or_default().push(rest),
            PathElement::Index(index) => elements.entry(*index).or_default().push(rest),
        }
    }
    if !members.is_empty() {
        let object: HashMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
        for (name, value) in object {
            if let Some(paths) = members.remove(name.as_str()) {
                let member = Selected { range: range_in(document, value.get()), element: None };
                descend(document, member, paths, found);
            }
        }
    }
    if !elements.is_empty() {
        let array: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
        let ranges: std::rc::Rc<[_]> = array.iter().map(|v| range_in(document, v.get())).collect();
        for (index, range) in ranges.iter().enumerate() {
            if let Some(paths) = elements.remove(&index) {
                let element = Some((ranges.clone(), index));
                descend(document, Selected { range: range.clone(), element }, paths, found);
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
