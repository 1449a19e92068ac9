//! Which of a person's rows anyone else can see, and what a row with no person means.

use std::collections::BTreeSet;

use oblivio_core::schema::{Kind, TableId};

use super::edges::Edge;
use super::graph::Graph;
use crate::evidence::sample::{Row, is_nobody};
use crate::evidence::words::{GROUPS, RIGHTS, SAVED_VIEWS, UNPUBLISHED, Words};

impl Graph<'_> {
    /// Whether a row with no person may apply to a group or to everyone, so that detaching the
    /// person's row would give it to them.
    pub fn may_mean_everyone(&self, person: &Edge) -> bool {
        let (facts, table) = (self.facts, person.table);
        let rows = facts.sample.rows(table);
        let is_alternative = |(id, name, column): (usize, &str, &oblivio_core::schema::Column)| {
            let is_set = |row: &Row, id: usize| !is_nobody(&row[id]);
            let is_pointer =
                self.from(table).any(|it| it.columns == [id] && !self.is_people(it.parent));
            let has_both = rows.iter().any(|row| is_set(row, id) && is_set(row, person.column()));
            let is_proven = is_pointer
                && rows.iter().any(|row| is_set(row, id))
                && rows.iter().any(|row| is_set(row, person.column()));
            column.nullable && !has_both && (is_proven || GROUPS.end(name.trim_end_matches("_id")))
        };
        !self.is_required(person)
            && (facts.is(table, RIGHTS)
                || (!self.has_prose(table) && facts.columns(table).any(is_alternative)))
    }

    /// Whether the sample has rows with no person, or too few rows to tell.
    pub fn may_lack_person(&self, person: &Edge) -> bool {
        let rows = self.facts.sample.rows(person.table);
        rows.len() < 2 || rows.iter().any(|row| row[person.column()].is_null())
    }

    /// A condition that holds of the rows that were published, if the table has drafts too.
    pub fn sql_is_published(&self, table: TableId) -> Option<String> {
        let facts = self.facts;
        let columns =
            facts.columns(table).filter(|(_, name, _)| Words("status state type").end(name));
        let is_of_publishing = columns.clone().any(|(id, ..)| {
            facts.known_texts(table, id).any(|it| it.to_lowercase().starts_with("publish"))
        });
        let test = |(id, name, _): (usize, &str, _)| {
            let known =
                facts.known_texts(table, id).filter(|it| UNPUBLISHED.has(&it.to_lowercase()));
            let is_status = !name.ends_with("type")
                && facts.known_texts(table, id).any(|it| it.starts_with("publish"));
            let usual =
                (is_status && facts.column(table, id).kind == Kind::Text).then_some("draft");
            let states = Vec::from_iter(
                BTreeSet::from_iter(known.chain(usual))
                    .into_iter()
                    .map(|it| facts.sql_text(table, it)),
            );
            let column = facts.sql_column(table, id);
            let or_none = if facts.column(table, id).nullable {
                format!(" OR {column} IS NULL")
            } else {
                String::new()
            };
            (!states.is_empty())
                .then(|| format!("({column} NOT IN ({}){or_none})", states.join(", ")))
        };
        let tests = Vec::from_iter(columns.filter_map(test));
        (is_of_publishing && !tests.is_empty()).then(|| tests.join(" AND "))
    }

    /// A condition that holds of the rows that others can see, if some rows are private.
    pub fn sql_is_visible(&self, person: &Edge) -> Option<String> {
        let (facts, table) = (self.facts, person.table);
        let flag = |names: &[&str]| {
            names
                .iter()
                .filter_map(|name| facts.named(table, name))
                .find(|id| facts.is_flag(table, *id))
        };
        if let Some(id) = flag(&["is_public", "public", "is_shared", "shared"]) {
            return Some(facts.sql_is_set(table, id));
        }
        let level = facts.named(table, "visibility").filter(|_| facts.is(table, SAVED_VIEWS));
        if let Some(id) = level {
            let private =
                if facts.column(table, id).kind == Kind::Integer { "0" } else { "'private'" };
            return Some(format!("{} <> {private}", facts.sql_column(table, id)));
        }
        self.sql_is_in_a_space(person)
    }

    /// A condition that holds of the rows that lie in a team or the like, if some lie in none.
    pub fn sql_is_in_a_space(&self, person: &Edge) -> Option<String> {
        let (facts, table) = (self.facts, person.table);
        let places = self.from(table).filter(|it| {
            self.lies_in(it) && !self.is_people(it.parent) && self.has_members(it.parent)
        });
        let [place] = Vec::from_iter(places)[..] else { return None };
        let is_only_way = self.from(table).all(|it| {
            it.columns == place.columns || !self.is_required(it) || self.is_people(it.parent)
        });
        (is_only_way && !self.is_required(place) && place.when.is_none())
            .then(|| format!("{} IS NOT NULL", facts.sql_column(table, place.column())))
    }
}
