//! Paths into a cell, whichever format it has.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::segments::{Nodes, Segments, address, children};
use crate::cell::{Allowance, Content, Document, Edit, Edits, Expect, Member, Node, Unreadable};
use crate::value::Value;

/// A path in the syntax of RFC 9535.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(Segments);

/// A value of a document, with what is around it.
#[derive(Clone, Copy)]
pub(super) struct Located<'a> {
    pub node: &'a Node,
    /// The member whose value it is, if it is in a map.
    pub member: Option<&'a Member>,
    /// All the members of that map.
    pub siblings: &'a [Member],
    /// The innermost item of a list that it is, or is in.
    pub item: Option<&'a Node>,
}

impl<'a> Located<'a> {
    pub fn root(document: &'a Document) -> Self {
        Self { node: &document.root, member: None, siblings: &[], item: None }
    }

    pub fn is_item(&self) -> bool {
        self.item.is_some_and(|item| std::ptr::eq(item, self.node))
    }

    /// Its items or its members' values.
    pub fn children(self) -> Vec<Self> {
        match self.node.innermost() {
            Content::List(items) => {
                let item = |node| Self { node, member: None, siblings: &[], item: Some(node) };
                items.iter().map(item).collect()
            }
            Content::Map(siblings) => {
                let value = |member: &'a Member| {
                    // PHP leaves gaps in a list's numbers when an item is taken out.
                    let is_numbered = matches!(member.name.content, Content::Literal(_));
                    let item = if is_numbered { Some(&member.value) } else { self.item };
                    Self { node: &member.value, member: Some(member), siblings, item }
                };
                siblings.iter().map(value).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl JsonPath {
    /// Reads a path.
    pub fn parse(text: &str) -> Result<Self, String> {
        // The parser recurses, and backtracks, at each bracket.
        if text.len() > 1_000 || text.matches(['(', '?']).count() > 8 {
            return Err("it is longer than 1,000 bytes or has more than 8 filters".to_owned());
        }
        Segments::parse(text).map(Self)
    }

    /// What the path selects in `document`.
    pub(super) fn select<'a>(&self, document: &'a Document) -> Vec<Located<'a>> {
        let json = document.root.to_json();
        let (selected, mut on_the_way, mut found) =
            (self.0.select(&json), Nodes::new(), Vec::new());
        if !selected.is_empty() {
            mark_the_way(&json, &selected, &mut on_the_way);
            descend(
                Located::root(document),
                &json,
                &Selection { selected, on_the_way },
                &mut found,
            );
        }
        found
    }

    /// `cell` with `json` in place of everything selected, or `None` if that changes nothing.
    pub fn assign(&self, cell: &Value, json: &str) -> Result<Option<Value>, Unreadable> {
        let Some(bytes) = cell.as_bytes() else { return Ok(None) };
        let document = match Document::read(bytes, Expect::Anything, &mut Allowance::default()) {
            Ok(Some(document)) => document,
            Ok(None) | Err(Unreadable::Malformed) => return Ok(None),
            Err(limit) => return Err(limit),
        };
        let mut edits = Edits::default();
        for selected in self.select(&document) {
            edits.add(selected.node, Edit::Set(json.to_owned()));
        }
        Ok(document.write(&edits).map(|new| cell.with_bytes(new)))
    }
}

/// Whether `value` is selected or has something selected in it. All such values go into `marked`.
fn mark_the_way(value: &Json, selected: &Nodes, marked: &mut Nodes) -> bool {
    let mut is_on_the_way = selected.contains(&address(value));
    children(value).for_each(|child| is_on_the_way |= mark_the_way(child, selected, marked));
    is_on_the_way && marked.insert(address(value))
}

/// The selected values of a document's JSON, and the values that contain one.
struct Selection {
    selected: Nodes,
    on_the_way: Nodes,
}

/// Goes through the document beside its JSON, to learn which node each selected value is.
fn descend<'a>(at: Located<'a>, json: &Json, selection: &Selection, found: &mut Vec<Located<'a>>) {
    if selection.selected.contains(&address(json)) {
        found.push(at);
    }
    let mut seen = HashSet::new();
    // Of two members with one name, the last counts.
    for (position, child) in at.children().into_iter().enumerate().rev() {
        let value = child.member.map_or(json.get(position), |member| json.get(member.name()));
        if let Some(value) = value.filter(|it| selection.on_the_way.contains(&address(it)))
            && seen.insert(address(value))
        {
            descend(child, value, selection, found);
        }
    }
}
