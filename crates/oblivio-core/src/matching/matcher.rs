//! Finds the values of erased rows in a cell, and takes them out of it.

use hashbrown::HashMap;

use super::equality::Equality;
use super::json::{self, JsonPath, Splice, TooDeep};
use super::pattern::{ERASED, Pattern};
use super::text::Needles;
use crate::schema::Kind;
use crate::value::{Key, Value};

/// Where in a cell a reference lies. With neither part, it is the whole cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inside {
    /// The members or elements of JSON that hold it.
    pub path: Option<JsonPath>,
    /// The text around it.
    pub pattern: Option<Pattern>,
}

impl Inside {
    /// Whether the reference is the whole cell.
    pub fn is_whole(&self) -> bool {
        self.path.is_none() && self.pattern.is_none()
    }

    /// What `cell` points at. A pattern's values can be looked for but not listed, so it has none.
    pub fn values_in(&self, cell: &Value) -> Vec<Value> {
        match (&self.path, &self.pattern, cell.as_str()) {
            (None, None, _) => vec![cell.clone()],
            (Some(path), None, Some(text)) => {
                let selected = path.select(text).unwrap_or_default();
                selected.into_iter().map(|selected| scalar(&text[selected.range])).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A JSON string or number as a value. Anything else is no reference.
fn scalar(json: &str) -> Value {
    match json.as_bytes().first() {
        Some(b'"') => serde_json::from_str(json).map_or(Value::Null, Value::Text),
        Some(b'-' | b'0'..=b'9') => Equality::Numeric.canonical(&json.into()),
        _ => Value::Null,
    }
}

/// A set of target values, each with a tag that says whose it is.
pub struct Matcher<'a, T> {
    inside: &'a Inside,
    equality: &'a [Equality],
    tags: HashMap<Key, T>,
    /// For a pattern: the values as text, and their tags.
    needles: Option<(Needles, Vec<T>)>,
}

impl<'a, T: Copy> Matcher<'a, T> {
    /// Prepares to look for `values`. Of equal ones, the first keeps its tag.
    pub fn new(
        inside: &'a Inside,
        equality: &'a [Equality],
        values: impl IntoIterator<Item = (Vec<Value>, T)>,
    ) -> Self {
        let mut this = Self { inside, equality, tags: HashMap::new(), needles: None };
        let (mut texts, mut tags) = (Vec::new(), Vec::new());
        for (tuple, tag) in values {
            let Some(key) = this.key(&tuple) else { continue };
            if inside.pattern.is_some() && !this.tags.contains_key(&key) {
                for text in equality[0].texts(&tuple[0]) {
                    texts.push(text);
                    tags.push(tag);
                }
            }
            this.tags.entry(key).or_insert(tag);
        }
        if inside.pattern.is_some() {
            let ignore_case = !matches!(equality, [Equality::Exact | Equality::Numeric]);
            this.needles = Some((Needles::new(texts, ignore_case), tags));
        }
        this
    }

    fn key(&self, tuple: &[Value]) -> Option<Key> {
        let mut key = Key::default();
        for (equality, value) in self.equality.iter().zip(tuple) {
            key.push(&Some(equality.canonical(value)).filter(|value| !value.is_null())?);
        }
        Some(key)
    }

    /// The tag of the value that equals `tuple`.
    pub fn get(&self, tuple: &[Value]) -> Option<T> {
        self.tags.get(&self.key(tuple)?).copied()
    }

    /// If whole cells are matched against identifiers: those, in lower case.
    pub fn identifiers(&self) -> Option<Vec<String>> {
        let applies = self.inside.is_whole() && self.equality == [Equality::Identifier];
        applies.then(|| self.tags.keys().map(Key::to_text).collect())
    }

    /// If a cell of this kind matches just when its text is one of at most `most`: those.
    pub fn texts(&self, kind: Kind, most: usize) -> Option<Vec<String>> {
        let has_one_spelling = match (self.equality, kind) {
            (_, Kind::Binary) => false,
            ([Equality::Exact], _) | ([Equality::Numeric], Kind::Integer) => true,
            (equality, kind) => equality == [Equality::Uuid] && kind == Kind::Uuid,
        };
        let applies = has_one_spelling && self.inside.is_whole() && self.tags.len() <= most;
        applies.then(|| self.tags.keys().map(Key::to_text).collect())
    }

    /// The tags of the values that these cells point at.
    pub fn find(&self, cells: &[Value]) -> Result<Vec<T>, TooDeep> {
        if self.inside.is_whole() {
            return Ok(self.get(cells).into_iter().collect());
        }
        let text = cells.first().and_then(Value::as_str);
        Ok(text.map(|text| self.search(text, None)).transpose()?.unwrap_or_default().0)
    }

    /// `text` with the values taken out, or `None` if it has none of them.
    /// A `replacement` takes each one's place.
    pub fn detach(
        &self,
        text: &str,
        replacement: Option<&Value>,
    ) -> Result<Option<String>, TooDeep> {
        Ok(json::splice(text, self.search(text, replacement)?.1))
    }

    fn search(&self, text: &str, with: Option<&Value>) -> Result<(Vec<T>, Vec<Splice>), TooDeep> {
        let (mut tags, mut splices) = (Vec::new(), Vec::new());
        let Some(path) = &self.inside.path else {
            splices = self.search_text(text, with, &mut tags);
            return Ok((tags, splices));
        };
        let selected = match path.select(text) {
            Ok(selected) => selected,
            // One stranger's odd document must not stop every erasure.
            Err(TooDeep) if !self.may_mention_any(text) => Vec::new(),
            Err(TooDeep) => return Err(TooDeep),
        };
        let mut removed = Vec::new();
        for selected in selected {
            let (start, part) = (selected.range.start, &text[selected.range.clone()]);
            if self.needles.is_some() {
                let inner = self.search_text(part, with, &mut tags).into_iter();
                splices.extend(inner.map(|(at, new)| (start + at.start..start + at.end, new)));
            } else if let Some(tag) = self.get(&[scalar(part)]) {
                tags.push(tag);
                match with {
                    // An id that was written as a string stays one.
                    Some(new) if part.starts_with('"') => {
                        splices.push((selected.range, quote(&new.to_text())));
                    }
                    Some(new) => splices.push((selected.range, new.to_json().to_string())),
                    None => removed.push(selected),
                }
            }
        }
        splices.extend(json::removals(removed));
        Ok((tags, splices))
    }

    fn may_mention_any(&self, document: &str) -> bool {
        let needles = Needles::new(self.tags.keys().map(Key::to_text), true);
        let strings = json::strings(document).unwrap_or_default();
        let mut texts = strings.iter().map(|(_, text)| text.as_ref()).chain([document]);
        texts.any(|text| {
            let mut found = needles.find(text).into_iter();
            found.any(|found| found.standing(text) != super::Standing::Embedded)
        })
    }

    fn search_text(&self, text: &str, with: Option<&Value>, found: &mut Vec<T>) -> Vec<Splice> {
        let (Some(pattern), Some((needles, tags))) = (&self.inside.pattern, &self.needles) else {
            return Vec::new();
        };
        let mut search = |text: &str| -> Vec<Splice> {
            let occurrences = pattern.find(text, needles);
            found.extend(occurrences.iter().map(|occurrence| tags[occurrence.needle]));
            let new = || with.map_or_else(|| ERASED.to_owned(), Value::to_text);
            occurrences.into_iter().map(|occurrence| (occurrence.range, new())).collect()
        };
        // `[1]` happens to be JSON, but with no string in it, it can only be meant as text.
        let strings = json::strings(text).filter(|strings| !strings.is_empty());
        let Some(strings) = strings else { return search(text) };
        let strings = strings.into_iter();
        strings
            .filter_map(|(range, string)| {
                Some((range, quote(&json::splice(&string, search(&string))?)))
            })
            .collect()
    }
}

fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detach_ids(path: &str, text: &str) -> Result<Option<String>, TooDeep> {
        let inside = Inside { path: JsonPath::parse(path).ok(), pattern: None };
        let values = [1, 2].map(|id| (vec![Value::Int(id)], ()));
        Matcher::new(&inside, &[Equality::Exact], values).detach(text, None)
    }

    #[test]
    fn elements_go_with_one_comma_each() {
        let cases = [
            ("[1]", "[]"),
            ("[1, 2]", "[]"),
            ("[1, 2, 10]", "[10]"),
            ("[10, 1, 21, \"2\", 1]", "[10, 21]"),
            ("[ 1 , 10 , 2 ]", "[ 10 ]"),
        ];
        for (before, after) in cases {
            assert_eq!(detach_ids("$[*]", before).unwrap().as_deref(), Some(after));
        }
    }

    #[test]
    fn everything_else_keeps_its_bytes() {
        let text =
            r#"{"n": 1.10, "big":123456789012345678901234567890, "a": [{"id": 1}], "id":"\u0032"}"#;
        let wanted =
            r#"{"n": 1.10, "big":123456789012345678901234567890, "a": [{"id": null}], "id":null}"#;
        assert_eq!(detach_ids("$..id", text).unwrap().as_deref(), Some(wanted));
        for text in ["", "not json", "[1", "[true, [1], 12]"] {
            assert_eq!(detach_ids("$[*]", text), Ok(None), "{text}");
        }
    }

    #[test]
    fn a_document_too_deep_to_read_matters_only_if_it_may_hold_a_value() {
        let nested = |id| format!("{}{id}{}", "[".repeat(500), "]".repeat(500));
        assert_eq!(detach_ids("$..*", &nested(1)), Err(TooDeep));
        assert_eq!(detach_ids("$..*", &nested(13)), Ok(None));
    }

    #[test]
    fn a_pattern_matches_each_decoded_string_of_json() {
        let inside = Inside { path: None, pattern: Pattern::parse("*{}*").ok() };
        let values = [(vec!["ann@x.test".into()], ())];
        let matcher = Matcher::new(&inside, &[Equality::Identifier], values);
        let text = r#"{"to": "hi\nANN\u0040x.test", "cc": "joann\u0040x.test"}"#;
        let wanted = r#"{"to": "hi\n[erased]", "cc": "joann\u0040x.test"}"#;
        assert_eq!(matcher.detach(text, None).unwrap().as_deref(), Some(wanted));
    }
}
