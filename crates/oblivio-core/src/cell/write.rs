//! Applies edits to a document, leaving every other byte as it was.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value as Json;

use super::{Content, Document, Format, MOST_LEVELS, Member, Node, php, yaml};

/// New text for a range of a text.
pub(crate) type Splice = (Range<usize>, String);

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Takes an item out of its list, or a value out of its map together with its name.
    Remove,
    /// Gives it this value, which is written as JSON.
    Set(String),
}

impl Edit {
    pub fn text(text: &str) -> Self {
        Self::Set(Json::from(text).to_string())
    }

    pub fn null() -> Self {
        Self::Set("null".to_owned())
    }
}

/// Edits to the nodes of one document and of those nested in it. An outer edit wins over an inner one.
#[derive(Default)]
pub(crate) struct Edits(HashMap<*const Node, Edit>);

impl Edits {
    /// A removal wins over any other edit of its node.
    pub fn add(&mut self, node: &Node, edit: Edit) {
        if !self.is_removed(node) {
            self.0.insert(node, edit);
        }
    }

    fn get(&self, node: &Node) -> Option<&Edit> {
        self.0.get(&std::ptr::from_ref(node))
    }

    fn is_removed(&self, node: &Node) -> bool {
        matches!(self.get(node), Some(Edit::Remove))
    }
}

impl Document {
    /// The cell after the edits. `None` if they change nothing, or would leave a value that the
    /// application cannot load.
    pub fn write(&self, edits: &Edits) -> Option<Vec<u8>> {
        if edits.0.is_empty() {
            return None;
        }
        let mut writer = Writer { document: self, edits, splices: Vec::new(), has_reshaped: false };
        let wanted = writer.visit(&self.root);
        let new = splice(&self.source, writer.splices).filter(|new| *new != self.source)?;
        let loads = match self.format {
            Format::Json | Format::List => true,
            Format::Php => {
                let is_renumbered =
                    writer.has_reshaped && php::has_references(&self.source, &self.root);
                !is_renumbered && (new.is_empty() || php::parse(&new, MOST_LEVELS).is_ok())
            }
            // Brackets that are not JSON are more often what Python printed, which has no `null`.
            Format::Yaml if self.source.starts_with(['{', '[']) => false,
            Format::Yaml => yaml::read(&new, MOST_LEVELS).is_ok_and(|it| it.to_json() == wanted),
        };
        self.wrapper.close(loads.then_some(new)?.into_bytes())
    }
}

struct Writer<'a> {
    document: &'a Document,
    edits: &'a Edits,
    splices: Vec<Splice>,
    /// Whether the number of values has changed.
    has_reshaped: bool,
}

impl Writer<'_> {
    /// Splices in the edits to a node and its parts. Returns what it then reads as.
    fn visit(&mut self, node: &Node) -> Json {
        let edits = self.edits;
        match (edits.get(node), &node.content) {
            (Some(Edit::Set(json)), _) => self.set(node, json),
            (Some(Edit::Remove), _) => self.set(node, "null"),
            (None, Content::Nested { text, inner }) => {
                match inner.write(edits).and_then(|new| String::from_utf8(new).ok()) {
                    Some(new) => self.set(node, &Json::from(new).to_string()),
                    None => text.as_str().into(),
                }
            }
            (None, Content::List(items)) => {
                let parts = items.iter().map(|item| (item.range.clone(), edits.is_removed(item)));
                self.remove(node, &Vec::from_iter(parts));
                items.iter().filter(|it| !edits.is_removed(it)).map(|it| self.visit(it)).collect()
            }
            (None, Content::Map(members)) => {
                let parts = members.iter().map(|it| (it.range(), edits.is_removed(&it.value)));
                self.remove(node, &Vec::from_iter(parts));
                let left = members.iter().filter(|it| !edits.is_removed(&it.value));
                Json::Object(left.map(|member| self.visit_member(member)).collect())
            }
            (None, Content::Text(_) | Content::Literal(_)) => node.to_json(),
        }
    }

    fn visit_member(&mut self, member: &Member) -> (String, Json) {
        let renamed = self.edits.get(&member.name).map(|_| self.visit(&member.name));
        let name = renamed.as_ref().and_then(Json::as_str).unwrap_or(member.name());
        (name.to_owned(), self.visit(&member.value))
    }

    fn set(&mut self, node: &Node, json: &str) -> Json {
        let value: Json = serde_json::from_str(json).unwrap_or_default();
        let source = &self.document.source;
        self.has_reshaped |= matches!(node.content, Content::List(_) | Content::Map(_))
            || value.is_array()
            || value.is_object();
        let new = match (self.document.format, &value) {
            (Format::Json | Format::Yaml, _) => json.to_owned(),
            (Format::List, Json::Null) => String::new(),
            (Format::List, _) => value.as_str().unwrap_or(json).to_owned(),
            // An object that serializes itself has its class before its text.
            (Format::Php, Json::String(text)) if source[node.range.start..].starts_with("C:") => {
                let class = source[node.range.clone()].split("\":").next().unwrap_or_default();
                format!("{class}\":{}:{{{text}}}", text.len())
            }
            (Format::Php, _) => php::serialize(&value),
        };
        self.replace(node, new);
        value
    }

    fn replace(&mut self, node: &Node, new: String) {
        let before = &self.document.source[..node.range.start];
        let gap = &before[before.trim_end().len()..];
        // In YAML a list may begin in its name's column, where no other value may.
        self.splices.push(match self.document.format {
            Format::Yaml
                if !gap.is_empty()
                    && (!before.trim_end().ends_with('-') || before.trim_end() == "---")
                    && self.document.source[node.range.clone()].starts_with("- ") =>
            {
                (node.range.start - gap.len()..node.range.end, format!(" {new}"))
            }
            Format::Yaml if node.range.is_empty() && gap.is_empty() => {
                (node.range.clone(), format!(" {new}"))
            }
            _ => (node.range.clone(), new),
        });
    }

    /// Takes out the marked parts of `parent`, with one delimiter each.
    fn remove(&mut self, parent: &Node, parts: &[(Range<usize>, bool)]) {
        if parts.iter().all(|(_, is_removed)| !is_removed) {
            return;
        }
        self.has_reshaped = true;
        let first_left = parts.iter().position(|(_, is_removed)| !is_removed);
        let (start, end) = (parts[0].0.start, parts[parts.len() - 1].0.end);
        match (self.document.format, first_left) {
            (Format::Php, _) => {
                self.splices.extend(php::removals(&self.document.source, parent, parts));
            }
            (Format::Json, None) => self.splices.push((start..end, String::new())),
            (Format::List, None) => self.replace(parent, String::new()),
            (Format::Yaml, None) => {
                let is_list = matches!(parent.content, Content::List(_));
                self.replace(parent, if is_list { "[]" } else { "{}" }.to_owned());
            }
            (_, Some(first)) => {
                let leading = (first > 0).then(|| start..parts[first].0.start);
                let later = parts[first..].windows(2).filter(|pair| pair[1].1);
                let ranges = leading.into_iter().chain(later.map(|it| it[0].0.end..it[1].0.end));
                self.splices.extend(ranges.map(|range| (range, String::new())));
            }
        }
    }
}

/// Applies the splices, of which an outer one wins over those inside it. `None` if there are none.
pub(crate) fn splice(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    splices.first()?;
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in splices {
        if range.start >= done && range.start <= range.end {
            result.extend([&text[done..range.start], &replacement]);
            done = range.end;
        }
    }
    Some(result + &text[done..])
}
