//! Reads `[export]`.

use super::reader::{Node, Reader};
use super::{At, Fragment, Name};

const KEYS: [&str; 5] = ["by", "of", "when", "include", "omit"];

/// What `[export]` says of one table.
#[derive(Clone, Debug)]
pub(crate) struct ExportEntry {
    pub table: Name,
    pub decision: ExportDecision,
}

#[derive(Clone, Debug)]
pub(crate) enum ExportDecision {
    /// The reason why the table is left out.
    LeftOut(String),
    Rows(Box<ExportRows>),
}

#[derive(Clone, Debug)]
pub(crate) struct ExportRows {
    /// The table's own columns that point at the person, or at exported rows.
    pub by: Vec<ExportLink>,
    /// The columns of exported rows that point at this table.
    pub of: Vec<ExportLink>,
    pub when: Option<At<Fragment>>,
    pub include: Vec<Name>,
    pub omit: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct ExportLink {
    pub column: Name,
    pub to: Option<Name>,
    pub when: Option<At<Fragment>>,
}

impl<'a> Reader<'a> {
    pub(super) fn export(&mut self, node: Node<'a>) -> Vec<ExportEntry> {
        // Any other table of tables is a schema's name.
        let is_entry = |_: &Self, _: &str, node: Node| {
            let values =
                Vec::from_iter(node.get_ref().as_table().into_iter().flat_map(|it| it.values()));
            values.is_empty()
                || values.iter().any(|it| !it.get_ref().is_table() && !it.get_ref().is_str())
                || KEYS.iter().any(|key| node.get_ref().get(*key).is_some())
        };
        let entries = self.dotted_entries(node, &is_entry).into_iter();
        let entry = |(table, node): (Name, Node<'a>)| {
            let decision = match node.get_ref().is_table() {
                true => ExportDecision::Rows(self.export_rows(node).into()),
                false => ExportDecision::LeftOut(self.text(node)?),
            };
            Some(ExportEntry { table, decision })
        };
        entries.filter_map(entry).collect()
    }

    fn export_rows(&mut self, node: Node<'a>) -> ExportRows {
        let fields = self.fields(node, &KEYS);
        ExportRows {
            by: self.export_links(fields.get("by"), &["column", "to", "when"]),
            of: self.export_links(fields.get("of"), &["column", "when"]),
            when: self.sql(fields.get("when")),
            include: self.names(fields.get("include")),
            omit: self.names(fields.get("omit")),
        }
    }

    fn export_links(&mut self, node: Option<Node<'a>>, keys: &[&str]) -> Vec<ExportLink> {
        let items = node.map(|node| self.list(node)).unwrap_or_default();
        let link = |node: Node<'a>| {
            if !node.get_ref().is_table() {
                return Some(ExportLink { column: self.name(node)?, to: None, when: None });
            }
            let fields = self.fields(node, keys);
            Some(ExportLink {
                to: fields.get("to").and_then(|node| self.name(node)),
                when: self.sql(fields.get("when")),
                column: self.required(&fields, "column", node)?,
            })
        };
        items.into_iter().filter_map(link).collect()
    }
}
