//! Where in a cell a reference lies.

use super::equality::Equality;
use super::json_path::{JsonPath, Located};
use super::pattern::Pattern;
use crate::cell::{Allowance, Content, Document, Expect, Node, Unreadable};
use crate::value::Value;

/// What `detach` writes in place of a value inside text.
pub const ERASED: &str = "[erased]";
/// What is written in place of a person's name.
pub const NO_NAME: &str = "Deleted user";

/// Where in a cell a reference lies. With no path and no pattern, it is the whole cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inside {
    /// The members or items that hold it.
    pub path: Option<JsonPath>,
    /// The text around it.
    pub pattern: Option<Pattern>,
    /// Whether it is the name of a member that the path selects, and not its value.
    pub is_name: bool,
    /// Whether `detach` removes the whole item of a list that it lies in.
    pub removes_item: bool,
    /// The members beside it that `detach` overwrites too.
    pub labels: Vec<String>,
    /// Whether the column takes nothing but JSON.
    pub is_json: bool,
}

impl Inside {
    /// A reference that is the whole cell.
    pub const WHOLE: Self = Self {
        path: None,
        pattern: None,
        is_name: false,
        removes_item: false,
        labels: Vec::new(),
        is_json: false,
    };

    /// Whether the reference is the whole cell.
    pub fn is_whole(&self) -> bool {
        self.path.is_none() && self.pattern.is_none()
    }

    /// What `cell` points at. A pattern's values can be looked for but not listed, so it has none.
    pub fn values_in(&self, cell: &Value) -> Vec<Value> {
        let (Some(path), None) = (&self.path, &self.pattern) else {
            return Vec::from_iter(self.is_whole().then(|| cell.clone()));
        };
        let read = |bytes| self.read(bytes, &mut Allowance::default()).ok().flatten();
        let Some(document) = cell.as_bytes().and_then(read) else { return Vec::new() };
        let selected = path.select(&document).into_iter().rev();
        selected.filter_map(|at| self.holder(at)).map(scalar).collect()
    }

    pub(super) fn read(
        &self,
        cell: &[u8],
        allowance: &mut Allowance,
    ) -> Result<Option<Document>, Unreadable> {
        let expect = match self.path.is_some() || self.removes_item {
            _ if self.is_json => Expect::Json,
            true => Expect::Parts,
            false => Expect::Anything,
        };
        Document::read(cell, expect, allowance)
    }

    /// The node that has the reference, of a value that the path selected.
    pub(super) fn holder<'a>(&self, at: Located<'a>) -> Option<&'a Node> {
        if self.is_name { at.member.map(|member| &member.name) } else { Some(at.node) }
    }
}

/// A string or a number as a value. Anything else is no reference.
pub(super) fn scalar(node: &Node) -> Value {
    match node.innermost() {
        Content::Text(text) => text.as_str().into(),
        Content::Literal(text) if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
            Equality::Numeric.canonical(&text.as_str().into())
        }
        _ => Value::Null,
    }
}
