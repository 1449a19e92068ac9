//! Finds the rows of other people that would be deleted with a table's rows.

use std::collections::HashSet;

use oblivio_core::naming::is_address;
use oblivio_core::schema::TableId;

use super::edges::Edge;
use super::graph::{Category, Graph};
use super::roles::{Role, is_stamp};
use crate::evidence::sample::{MAX_LOOKUP_VALUES, Row, is_nobody};
use crate::evidence::words::{ASSETS, BY_GUESTS, MESSAGES, Words};

/// Rows that depend on a table, directly or not, and may be other people's.
pub(crate) struct Dependent<'g> {
    /// From those rows to their parent.
    pub edge: &'g Edge,
    /// Whether that parent is the table itself.
    pub is_direct: bool,
}

impl Graph<'_> {
    /// `holder` is the edge that says whose the table's rows are, if one does.
    pub fn dependents<'g>(&'g self, table: TableId, holder: Option<&Edge>) -> Vec<Dependent<'g>> {
        let (mut dependents, mut seen, mut next) =
            (Vec::new(), HashSet::from([table]), vec![table]);
        while let Some(parent) = next.pop() {
            for edge in self.to(parent).filter(|edge| self.depends_on_parent(edge)) {
                if self.is_anothers(edge, holder.filter(|_| parent == table)) {
                    dependents.push(Dependent { edge, is_direct: parent == table });
                }
                if !self.is_people(edge.table) && seen.insert(edge.table) {
                    next.push(edge.table);
                }
            }
        }
        dependents
    }

    /// Whether the row would be deleted with its parent, or would lose its place.
    pub(super) fn depends_on_parent(&self, edge: &Edge) -> bool {
        let is_minor = matches!(
            self.category(edge.parent),
            Category::Credential | Category::Private | Category::Interaction | Category::Pending
        );
        let is_own_thing = self.is_people(edge.table)
            && (self.facts.is(edge.parent, ASSETS) || self.is_people(edge.parent));
        self.is_required(edge) || (self.lies_in(edge) && !is_minor && !is_own_thing)
    }

    fn is_anothers(&self, edge: &Edge, holder: Option<&Edge>) -> bool {
        let is_used =
            self.facts.is(edge.parent, ASSETS) && !self.is_part(edge) && !self.only_joins(edge);
        match self.category(edge.table) {
            Category::People | Category::LegalRecord => true,
            Category::Membership => !self.is_same_person(edge, holder),
            // Those with whom a thing is shared use it too.
            Category::Interaction
                if self.facts.is(edge.table, Words("share")) && self.is_part(edge) =>
            {
                self.people_of(edge.table).next().is_some()
            }
            Category::Credential
            | Category::Private
            | Category::Interaction
            | Category::Pending
            | Category::Job
            | Category::Log => false,
            Category::Content if self.people_of(edge.table).next().is_none() => {
                // An address and little else is whom the parent was sent to, and nobody's work.
                let is_recipient = self.is_part(edge)
                    && self.facts.columns(edge.table).count() <= 3
                    && !self.has_prose(edge.table);
                is_used
                    || (self.is_of_guests(edge.table) && !is_recipient)
                    || self.belongs_elsewhere(edge)
            }
            // What was set up for a token is of no use without it.
            Category::Content
                if self.category(edge.parent) == Category::Credential
                    && !self.has_prose(edge.table)
                    && self.people_of(edge.table).all(is_stamp) =>
            {
                false
            }
            Category::Content => !self.is_same_person(edge, holder),
        }
    }

    /// Whether the row only uses this parent, and is a part of something else that has a person, as
    /// the line of a recipe uses an ingredient.
    fn belongs_elsewhere(&self, edge: &Edge) -> bool {
        let is_home = |other: &Edge| {
            other.columns != edge.columns
                && other.parent != edge.table
                && self.is_required(other)
                && self.people_of(other.parent).next().is_some()
                && !self.facts.is(other.parent, ASSETS)
        };
        edge.when.is_none()
            && self.is_required(edge)
            && self
                .from(edge.table)
                .filter(|it| !self.is_part(edge) || it.parent == edge.parent)
                .any(is_home)
    }

    /// Whether the rows are made by people who have no account.
    fn is_of_guests(&self, table: TableId) -> bool {
        let facts = self.facts;
        let names_someone = |(_, name, column): (usize, &str, _)| {
            is_address(column) || ["author", "guest"].iter().any(|word| name.starts_with(word))
        };
        facts.is(table, BY_GUESTS)
            || (facts.last_word(table) != "contact" && facts.columns(table).any(names_someone))
    }

    /// Whether a child's one person is always its parent's, as with the entries of a private list.
    fn is_same_person(&self, edge: &Edge, holder: Option<&Edge>) -> bool {
        let [person] = Vec::from_iter(self.people_of(edge.table))[..] else { return false };
        edge.columns.contains(&person.column())
            || (self.role(person) == Role::Holder
                && self.category(edge.table) == Category::Content
                && !self.facts.is(edge.table, MESSAGES)
                && holder.and_then(|holder| self.have_one_person(edge, person, holder))
                    == Some(true))
    }

    /// Whether each sampled child has the person of its parent. `None` if the data does not say.
    pub fn have_one_person(&self, edge: &Edge, person: &Edge, holder: &Edge) -> Option<bool> {
        let (facts, column) = (self.facts, edge.column());
        let rows = facts.sample.rows(edge.table).iter().filter(|row| !is_nobody(&row[column]));
        let rows = Vec::from_iter(rows.filter(|_| edge.when.is_none() && edge.columns.len() == 1));
        let rows = &rows[..if facts.sample.is_whole(edge.parent) {
            rows.len()
        } else {
            rows.len().min(MAX_LOOKUP_VALUES)
        }];
        let parents = facts.rows_with(
            edge.parent,
            edge.key[0],
            &Vec::from_iter(rows.iter().map(|row| &row[column])),
        )?;
        let agrees = |row: &&Row| {
            let parent = parents
                .iter()
                .find(|parent| parent[edge.key[0]].to_text() == row[column].to_text());
            parent.is_none_or(|parent| {
                parent[holder.column()].to_text() == row[person.column()].to_text()
            })
        };
        (!parents.is_empty()).then(|| rows.iter().all(agrees))
    }

    /// Whether a table's rows lie, at any depth, in something that has members or that others write in.
    pub fn is_in_shared_place(&self, person: &Edge) -> bool {
        let (mut seen, mut next) = (HashSet::from([person.table]), vec![person.table]);
        while let Some(table) = next.pop() {
            if self.has_members(table) {
                return true;
            }
            for edge in
                self.from(table).filter(|edge| self.lies_in(edge) && !self.is_people(edge.parent))
            {
                let mut holders = self.people_of(edge.parent).filter(|_| table == person.table);
                if holders.any(|holder| self.have_one_person(edge, person, holder) == Some(false)) {
                    return true;
                }
                next.extend(seen.insert(edge.parent).then_some(edge.parent));
            }
        }
        false
    }
}
