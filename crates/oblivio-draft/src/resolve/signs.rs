//! Weighs whether a row of content is its person's own, or other people's too.
//!
//! Each sign is read without regard to the others. The row is the person's own if the signs for that
//! outweigh those against it, so a tie keeps it.

use oblivio_core::naming::ends_in;
use oblivio_core::schema::{Kind, OnDelete};

use super::edges::{Edge, Evidence};
use super::graph::{Category, Graph};
use super::repeats::repeats_name;
use super::roles::{Role, is_edit_stamp, is_official, is_stamp};
use crate::evidence::sample::is_nobody;
use crate::evidence::words::{ASSETS, COMMON, MESSAGES, WORK_ITEMS};

/// How many signs are given as the reason.
const MOST_REASONS: usize = 2;

/// Whether it shows, how much it speaks for the row being the person's own, and what it says.
type Sign = (bool, i8, &'static str);

pub(super) struct Balance {
    pub is_own: bool,
    /// The strongest signs on the winning side.
    pub why: String,
}

impl Graph<'_> {
    pub(super) fn weigh(&self, edge: &Edge) -> Balance {
        let sources = [Self::by_role, Self::by_constraints, Self::by_table, Self::by_company];
        let signs = sources.iter().flat_map(|source| source(self, edge));
        let mut signs = Vec::from_iter(signs.filter(|(shows, ..)| *shows));
        let is_own = signs.iter().map(|(_, weight, _)| weight).sum::<i8>() > 0;
        signs.retain(|(_, weight, _)| (*weight > 0) == is_own);
        signs.sort_by_key(|(_, weight, _)| -weight.abs());
        let reasons = Vec::from_iter(signs.iter().take(MOST_REASONS).map(|(.., why)| *why));
        Balance { is_own, why: reasons.join(", and ") }
    }

    /// What the column's name says.
    fn by_role(&self, edge: &Edge) -> Vec<Sign> {
        let (role, is_stamp) = (self.role(edge), is_stamp(edge));
        vec![
            (role == Role::Holder, 3, "the column says whose the row is"),
            (role == Role::Author && !is_stamp, 1, "the person made it"),
            (role == Role::Author && is_stamp, -2, "the column only says who made it"),
            (role == Role::Receiver, -1, "someone else sent it"),
            (matches!(role, Role::Actor | Role::Topic), -3, "it only refers to the person"),
            (role == Role::Actor && is_stamp, -9, "the person only acted on it"),
            (is_edit_stamp(edge), -20, "they need not have made it"),
            (role == Role::Assignee, -9, "the person was only assigned to it"),
            (is_official(edge) && role != Role::Author, -9, "they acted in an office"),
        ]
    }

    /// What the catalogue and the sample say of a row without its person.
    fn by_constraints(&self, edge: &Edge) -> Vec<Sign> {
        let (facts, table) = (self.facts, self.facts.table(edge.table));
        let (is_required, on_delete) = (self.is_required(edge), self.on_delete(edge));
        let cascades = on_delete == OnDelete::Cascade;
        let others = Vec::from_iter(self.other_people(edge));
        let is_party = matches!(self.role(edge), Role::Actor | Role::Receiver);
        let has_nobody =
            facts.sample.rows(edge.table).iter().any(|it| is_nobody(&it[edge.column()]));
        let extends_another = self
            .from(edge.table)
            .any(|other| other.columns == table.key && !self.is_people(other.parent));
        let is_keyed_with =
            |other: &Edge| other.columns != edge.columns && self.are_keyed_together(edge, other);
        let is_keyed = self.is_keyed_by(edge)
            && (!self.has_prose(edge.table) || self.from(edge.table).any(is_keyed_with));
        vec![
            (is_required, 1, "no row is without its person"),
            (!is_required, -1, "it may be useful without the person"),
            (!is_required && !cascades && has_nobody, -3, "some rows have no person"),
            (!is_required && extends_another, -3, "it is a part of another row"),
            (on_delete == OnDelete::SetNull, -3, "the database keeps it without its person"),
            (cascades, 1, "the foreign key cascades"),
            (cascades && is_party && others.is_empty(), 4, "it has no other person"),
            (
                cascades
                    && !others.is_empty()
                    && others.iter().all(|it| self.on_delete(it) == OnDelete::SetNull)
                    && self.role(edge) == Role::Holder,
                4,
                "the database deletes it with this person alone",
            ),
            (self.is_keyed_by(edge) && !is_keyed, 1, "it is unique among the person's rows"),
            (is_keyed || self.only_joins(edge), 5, "there is one for each person and thing"),
        ]
    }

    /// What the table's name says.
    fn by_table(&self, edge: &Edge) -> Vec<Sign> {
        let (facts, table, role) = (self.facts, edge.table, self.role(edge));
        let (noun, word) = (facts.noun(table), facts.last_word(facts.accounts));
        let is_named_for_them = ends_in(noun, word) || noun.contains(&format!("{word}_"));
        let is_words = facts.is(table, MESSAGES)
            && matches!(role, Role::Holder | Role::Author)
            && self.is_required(edge)
            && self.other_people(edge).all(|other| self.role(other) != Role::Receiver);
        let is_common =
            facts.is(table, COMMON) && !(self.is_required(edge) && facts.is(table, ASSETS));
        vec![
            (is_words, 20, "it is their own words"),
            (
                role == Role::Holder && is_named_for_them && !self.has_prose(table),
                3,
                "the table is named after the accounts",
            ),
            (is_common, -6, "everyone may use it"),
            (facts.is(table, WORK_ITEMS) && !self.is_required(edge), -4, "it is work to be done"),
            (
                role == Role::Holder && self.is_only_signed(edge),
                -6,
                "it seems to say who made it, not whose it is",
            ),
        ]
    }

    /// Who else has a part in the row.
    fn by_company(&self, edge: &Edge) -> Vec<Sign> {
        let is_bare = !self.has_prose(edge.table);
        // Who made or last changed a row says nothing against its holder, and a row that is only a
        // tie between two people ends with either.
        let others = self.other_people(edge).filter(|other| {
            (self.role(edge) == Role::Author || !is_stamp(other))
                && !(is_bare && self.are_keyed_together(edge, other))
        });
        let is_owner =
            |other: &Edge| matches!(self.role(other), Role::Holder | Role::Author | Role::Receiver);
        let (owners, others): (Vec<_>, Vec<_>) = others.partition(|other| is_owner(other));
        vec![
            (!owners.is_empty(), -8, "it is another person's too"),
            (owners.is_empty() && !others.is_empty(), -5, "other people are involved in it"),
            (self.has_members(edge.table), -6, "it has members"),
            (self.is_in_shared_place(edge), -6, "it is part of something shared"),
        ]
    }

    pub(super) fn other_people<'g>(&'g self, edge: &'g Edge) -> impl Iterator<Item = &'g Edge> {
        self.people_of(edge.table)
            .filter(|other| other.columns != edge.columns && other.evidence != Evidence::Guess)
    }

    /// Whether the person is part of what tells one row from another.
    pub(super) fn is_keyed_by(&self, edge: &Edge) -> bool {
        self.are_keyed_together(edge, edge)
    }

    fn are_keyed_together(&self, edge: &Edge, other: &Edge) -> bool {
        let table = self.facts.table(edge.table);
        let unique = table.indexes.iter().filter(|it| it.unique).map(|it| &it.columns);
        let mut keys = unique.chain([&table.key]);
        keys.any(|key| key.contains(&edge.column()) && key.contains(&other.column()))
    }

    /// Whether the column only records who made a shared row: the row has a natural key without the
    /// person in it, or it copies their name and has a history of edits.
    fn is_only_signed(&self, edge: &Edge) -> bool {
        let (facts, table) = (self.facts, edge.table);
        let is_plain = |id: &usize| {
            let is_pointer = self.from(table).any(|edge| edge.columns.contains(id));
            !is_pointer
                && !facts.name(table, *id).ends_with("id")
                && facts.column(table, *id).kind != Kind::Time
        };
        let is_named_as_copy = |name: &str| {
            name.strip_prefix(&edge.stem).is_some_and(|it| ["_text", "_name"].contains(&it))
        };
        let key = &facts.table(table).key;
        let has_history = self.to(table).any(|entry| {
            self.category(entry.table) == Category::Log
                && self.is_part(entry)
                && self.people_of(entry.table).next().is_some()
        });
        (key.len() > 1 && key.iter().all(is_plain))
            || (has_history
                && facts
                    .columns(table)
                    .any(|(id, name, _)| is_named_as_copy(name) || repeats_name(self, edge, id)))
    }
}
