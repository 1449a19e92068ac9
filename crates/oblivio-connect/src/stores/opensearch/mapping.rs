//! How to ask an index for a field's values, given its mapping.

use serde_json::{Value, json};

use crate::stores::search::{PAGE, cuts};

/// A query may have 1,024 clauses, and a text seldom has more words than bytes.
const CLAUSES: usize = 900;

/// What one index knows of a field.
pub(super) enum Field {
    Searchable(Lookup),
    /// No document has had it, or it would be mapped.
    Unknown,
    /// Documents may have it, but no query sees it or no answer shows it.
    Hidden,
}

/// The way to a field's values.
#[derive(Clone, PartialEq)]
pub(super) struct Lookup {
    /// Where a document holds them, or `None` for its `_id`.
    pub source: Option<String>,
    /// The field that is asked.
    name: String,
    /// The innermost `nested` object around it.
    nested: Option<String>,
    matching: Matching,
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    /// Whole values, of which none longer than this is indexed.
    Terms { longest: usize },
    /// Whole numbers. A `terms` query fails on a value outside the type's range.
    Integers { least: i128, most: i128 },
    /// Text and all other types, a clause for each value.
    Clauses,
}

/// A query that finds every document with one of `values`, and perhaps others.
pub(super) struct Batch<'a> {
    pub values: Vec<&'a str>,
    /// Whether no query can narrow the candidates.
    pub is_scan: bool,
}

impl Field {
    /// `mappings` is one index's.
    pub fn of(mappings: &Value, field: &str) -> Self {
        if field == "_id" {
            let matching = Matching::Terms { longest: usize::MAX };
            return Self::Searchable(Lookup {
                source: None,
                name: field.into(),
                nested: None,
                matching,
            });
        }
        if mappings["_source"]["enabled"] == false {
            return Self::Hidden;
        }
        Self::walk(mappings, field, true)
    }

    fn walk(mappings: &Value, field: &str, follows_alias: bool) -> Self {
        let (mut node, mut rest, mut nested) = (mappings, Some(field), None);
        let (mut path, mut dynamic) = ("", &Value::Null);
        while let Some(remaining) = rest {
            if node["enabled"] == false {
                return Self::Hidden;
            }
            dynamic = node.get("dynamic").unwrap_or(dynamic);
            let child = cuts(remaining)
                .find_map(|(name, after)| Some((node["properties"].get(name)?, after)));
            let Some(child) = child else { break };
            (node, rest) = child;
            path = &field[..field.len() - rest.map_or(0, |rest| rest.len() + 1)];
            if node["type"] == "nested" {
                nested = Some(path.to_owned());
            }
        }
        let found = |source: &str, name: String, matching: Option<Matching>| match matching {
            Some(matching) => {
                Self::Searchable(Lookup { source: Some(source.into()), name, nested, matching })
            }
            None => Self::Hidden,
        };
        match (node["type"].as_str().unwrap_or("object"), rest) {
            ("flat_object" | "flattened", Some(_)) => {
                found(field, field.into(), Matching::of(node))
            }
            // A sub-field, such as `user_id.keyword`, is made from its parent's value.
            (_, Some(part)) if node["fields"].get(part).is_some() => {
                found(path, field.into(), Matching::of(&node["fields"][part]))
            }
            (_, Some(_)) => match dynamic.as_str() {
                Some("false" | "false_allow_templates" | "runtime") => Self::Hidden,
                _ if *dynamic == false => Self::Hidden,
                _ => Self::Unknown,
            },
            ("object" | "nested" | "flat_object" | "flattened", None) => Self::Hidden,
            ("alias", None) => match node["path"].as_str().filter(|_| follows_alias) {
                Some(path) => Self::walk(mappings, path, false),
                None => Self::Hidden,
            },
            (_, None) => {
                let own = Matching::of(node);
                let mut parts = node["fields"].as_object().into_iter().flatten();
                let keyword = parts.find_map(|(name, part)| match Matching::of(part) {
                    terms @ Some(Matching::Terms { .. }) => Some((name, terms)),
                    _ => None,
                });
                match (own, keyword) {
                    (None | Some(Matching::Clauses), Some((name, terms))) => {
                        found(field, format!("{field}.{name}"), terms)
                    }
                    _ => found(field, field.into(), own),
                }
            }
        }
    }
}

impl Matching {
    fn of(mapping: &Value) -> Option<Self> {
        let signed =
            |bits: u32| Self::Integers { least: -(1 << (bits - 1)), most: (1 << (bits - 1)) - 1 };
        if mapping["index"] == false {
            return None;
        }
        Some(match mapping["type"].as_str()? {
            "keyword" | "constant_keyword" | "flat_object" | "flattened" => {
                let longest = mapping["ignore_above"].as_u64().and_then(|n| n.try_into().ok());
                Self::Terms { longest: longest.unwrap_or(usize::MAX) }
            }
            "byte" => signed(8),
            "short" => signed(16),
            "integer" => signed(32),
            "long" => signed(64),
            "unsigned_long" => Self::Integers { least: 0, most: u64::MAX.into() },
            "binary" => return None,
            _ => Self::Clauses,
        })
    }
}

impl Lookup {
    /// Divides `values` among queries, keeping their order.
    pub fn batches<'a>(&self, values: &[&'a str]) -> Vec<Batch<'a>> {
        let (mut batches, mut too_long, mut room) = (Vec::<Batch>::new(), Vec::new(), 0);
        // The server refuses a query for an empty `_id`, which no document has.
        for &value in values.iter().filter(|value| self.source.is_some() || !value.is_empty()) {
            let (fits, cost, capacity) = match self.matching {
                Matching::Terms { longest } => (value.encode_utf16().count() <= longest, 1, PAGE),
                Matching::Integers { .. } => (true, 1, PAGE),
                Matching::Clauses => (value.len() < CLAUSES, value.len() + 1, CLAUSES),
            };
            match batches.last_mut() {
                _ if !fits => too_long.push(value),
                Some(batch) if cost <= room => {
                    batch.values.push(value);
                    room -= cost;
                }
                _ => {
                    batches.push(Batch { values: vec![value], is_scan: false });
                    room = capacity - cost;
                }
            }
        }
        if !too_long.is_empty() {
            batches.push(Batch { values: too_long, is_scan: true });
        }
        batches
    }

    /// The query for a batch that is not a scan.
    pub fn query(&self, values: &[&str]) -> Value {
        let name = self.name.as_str();
        // With `ignore_malformed`, a document keeps a value that does not fit the type.
        let malformed = json!({"term": {"_ignored": name}});
        let query = match self.matching {
            Matching::Terms { .. } => json!({"terms": {name: values}}),
            Matching::Integers { least, most } => {
                // The server drops a fraction when it indexes a number.
                let numbers = values
                    .iter()
                    .filter_map(|value| value.trim().split('.').next()?.parse::<i128>().ok());
                let numbers: Vec<_> = numbers
                    .filter(|number| (least..=most).contains(number))
                    .map(|n| n.to_string())
                    .collect();
                json!({"bool": {"should": [{"terms": {name: numbers}}, malformed]}})
            }
            Matching::Clauses => {
                let clause = |value: &&str| {
                    json!({"match": {name: {
                        "query": value, "operator": "and", "lenient": true, "zero_terms_query": "all",
                    }}})
                };
                let any = json!({"bool": {"should": Vec::from_iter(values.iter().map(clause))}});
                let present = json!({"bool": {"filter": [{"exists": {"field": name}}, any]}});
                json!({"bool": {"should": [present, malformed]}})
            }
        };
        match &self.nested {
            Some(path) => json!({"nested": {"path": path, "query": query}}),
            None => query,
        }
    }
}
