//! Finds the table that a word in a column's name stands for.

use std::collections::HashMap;

use oblivio_core::naming::{endings, singular};
use oblivio_core::schema::TableId;

use crate::evidence::facts::Facts;
use crate::evidence::names::{is_person, is_short_for};

pub(crate) struct TableNames<'a> {
    pub facts: &'a Facts<'a>,
    /// Tables by each run of words that their name ends in.
    by_ending: HashMap<&'a str, Vec<TableId>>,
}

impl<'a> TableNames<'a> {
    pub fn new(facts: &'a Facts<'a>) -> Self {
        let mut by_ending = HashMap::<_, Vec<_>>::new();
        for table in facts.tables() {
            endings(facts.noun(table))
                .for_each(|ending| by_ending.entry(ending).or_default().push(table));
        }
        Self { facts, by_ending }
    }

    /// The table that `stem` is named after: `page` or `root_page` for `cms_page`, and `repo` for `repository`.
    pub fn table_named(&self, own: TableId, stem: &str) -> Option<TableId> {
        let facts = self.facts;
        let family = |table: TableId| facts.noun(table).split('_').next();
        let whole = |ending: &str| {
            let tables = self
                .by_ending
                .get(ending)?
                .iter()
                .copied()
                .filter(|table| facts.noun(*table) == ending);
            tables.max_by_key(|table| {
                (
                    facts.table(*table).namespace == facts.table(own).namespace,
                    *table == facts.accounts,
                )
            })
        };
        let shortened = |ending: &str| {
            only(facts.tables().filter(|table| is_short_for(ending, facts.noun(*table))))
        };
        let prefixed = |ending: &str| {
            // `team_user` is no user, but `shop_order` is an order: its first word names no table.
            let tables = self.by_ending.get(ending)?.iter().copied();
            let is_same_family = |table: &TableId| family(*table) == family(own) && *table != own;
            let has_bare_prefix = |table: &TableId| {
                family(*table)
                    .is_none_or(|word| whole(&singular(word)).or(shortened(word)).is_none())
            };
            only(tables.clone().filter(is_same_family))
                .or_else(|| only(tables.filter(has_bare_prefix)))
        };
        let abbreviated = |ending: &str| {
            only(facts.tables().filter(|table| facts.prefix(*table) == Some(ending)))
        };
        let is_person = |ending: &str| is_person(facts, ending);
        endings(stem).find_map(|ending| match whole(ending) {
            // A `proxy_host` is a person only where there is no table of hosts.
            None if is_person(ending) => endings(ending).find_map(whole).or(Some(facts.accounts)),
            found => found
                .or_else(|| abbreviated(ending))
                .or_else(|| shortened(ending))
                .or_else(|| prefixed(ending)),
        })
    }
}

pub(crate) fn only(mut tables: impl Iterator<Item = TableId>) -> Option<TableId> {
    tables.next().filter(|_| tables.next().is_none())
}
