//! Finds the table that a word in a column's name stands for.

use std::collections::{HashMap, HashSet};

use super::{Names, Words, endings, ends_in, is_role, singular, stem};
use crate::schema::{ColumnId, Kind, TableId};

/// How programmers shorten the names of tables.
const ABBREVIATIONS: Words = Words("repo org app doc proj pull prod cat conv");

/// Whether `word` is how programmers shorten `noun`.
pub fn is_short_for(word: &str, noun: &str) -> bool {
    let rest = noun.strip_prefix(word).filter(|_| ABBREVIATIONS.has(word));
    rest.is_some_and(|rest| rest == "_request" || (rest.len() > 2 && !rest.contains('_')))
}

#[derive(Default)]
pub(super) struct ByWord(HashMap<String, Vec<TableId>>);

impl ByWord {
    fn add(&mut self, word: &str, table: TableId) {
        self.0.entry(word.to_owned()).or_default().push(table);
    }

    pub fn get(&self, word: &str) -> impl Iterator<Item = TableId> + Clone + use<'_> {
        self.0.get(word).into_iter().flatten().copied()
    }
}

/// A table with one row for each account, which other rows can point at by a number of its own.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub table: TableId,
    /// Whether more foreign keys that are named after a role point at it than at the accounts.
    pub is_usual: bool,
}

impl Profile {
    fn find(names: &Names) -> Option<Self> {
        let is_profile = |id: &TableId| {
            let (table, key) = (names.table(*id), names.key_of(*id));
            let link = names.named(*id, &format!("{}_id", names.last_word(names.accounts)));
            Words("profile actor member person").has(names.last_word(*id))
                && *id != names.accounts
                && link.is_some_and(|link| table.is_unique(&[link]) && Some(link) != key)
                && key.is_some_and(|key| table.columns[key].kind == Kind::Integer)
        };
        let table = (0..names.schema.tables.len()).find(is_profile)?;
        let by_role = |parent: TableId| {
            let keys = names.schema.tables.iter().enumerate().flat_map(|(id, table)| {
                table
                    .foreign_keys
                    .iter()
                    .filter(move |key| key.parent == parent)
                    .map(move |key| names.name(id, key.columns[0]))
            });
            keys.filter_map(stem)
                .filter(|it| is_role(it) && *it != names.last_word(names.accounts))
                .count()
        };
        Some(Self { table, is_usual: by_role(table) > by_role(names.accounts) })
    }
}

/// The application's tables, by the words that can stand for them.
#[derive(Default)]
pub(super) struct TableIndex {
    by_noun: ByWord,
    /// By each run of words that the name ends in.
    by_ending: ByWord,
    by_abbreviation: ByWord,
    by_prefix: ByWord,
    pub by_key_name: ByWord,
    pub profile: Option<Profile>,
    /// The columns that foreign keys point at.
    pub pointed_at: HashSet<(TableId, ColumnId)>,
}

impl TableIndex {
    pub fn of(names: &Names) -> Self {
        let mut index = Self { profile: Profile::find(names), ..Self::default() };
        for (id, table) in names.schema.tables.iter().enumerate() {
            for key in &table.foreign_keys {
                index.pointed_at.extend(key.parent_columns.iter().map(|it| (key.parent, *it)));
            }
            if !table.is_writable() {
                continue;
            }
            let noun = names.noun(id);
            index.by_noun.add(noun, id);
            if is_of_a_library(noun) {
                continue;
            }
            endings(noun).for_each(|ending| index.by_ending.add(ending, id));
            let short = ABBREVIATIONS.iter().filter(|word| is_short_for(word, noun));
            short.for_each(|word| index.by_abbreviation.add(word, id));
            names.prefix(id).into_iter().for_each(|prefix| index.by_prefix.add(prefix, id));
            let key = names.key_of(id).map(|key| names.name(id, key));
            key.into_iter().for_each(|name| index.by_key_name.add(name, id));
        }
        index
    }
}

/// Oblivio's libraries bring the rules for their own tables, which mean nothing to other names.
pub(super) fn is_of_a_library(noun: &str) -> bool {
    noun.starts_with("oblivio_")
}

impl Names<'_> {
    /// The table that is called `noun`; of several, one in the same schema as `own`.
    pub(super) fn table_called(&self, own: TableId, noun: &str) -> Option<TableId> {
        let rank = |table: &TableId| {
            let [theirs, ours] = [*table, own].map(|it| self.table(it));
            let is_beside =
                (theirs.database, &theirs.namespace) == (ours.database, &ours.namespace);
            (is_beside, *table == self.accounts)
        };
        self.index.by_noun.get(noun).filter(|it| self.schema.can_point(own, *it)).max_by_key(rank)
    }

    /// Whether the name of any table ends in this word.
    pub fn is_a_thing(&self, word: &str) -> bool {
        self.index.by_ending.get(word).next().is_some()
    }

    /// The table that `stem` is named after: `page` or `root_page` for `cms_page`, and `repo` for `repository`.
    pub fn table_named(&self, own: TableId, stem: &str) -> Option<TableId> {
        let family = |table: TableId| self.noun(table).split('_').next();
        let whole = |ending: &str| self.table_called(own, ending);
        let shortened = |ending: &str| only(self.index.by_abbreviation.get(ending));
        let prefixed = |ending: &str| {
            // `team_user` is no user, but `shop_order` is an order: its first word names no table.
            let tables = self.index.by_ending.get(ending);
            let is_same_family = |table: &TableId| family(*table) == family(own) && *table != own;
            let has_bare_prefix = |table: &TableId| {
                family(*table)
                    .is_none_or(|word| whole(&singular(word)).or(shortened(word)).is_none())
            };
            only(tables.clone().filter(is_same_family))
                .or_else(|| only(tables.filter(has_bare_prefix)))
        };
        // A row of `ignored_users` is about a user, and is no `ignored_user` itself.
        let is_of_people = |table: TableId| {
            table != self.accounts
                && (table == own || self.key_of(table).is_none())
                && ends_in(self.noun(table), self.last_word(self.accounts))
        };
        let whole = |ending: &str| whole(ending).filter(|table| !is_of_people(*table));
        endings(stem).find_map(|ending| match whole(ending) {
            // A `proxy_host` is a person only where there is no table of hosts.
            None if self.is_person(ending) => {
                endings(ending).find_map(whole).or(Some(self.accounts))
            }
            found => found
                .or_else(|| only(self.index.by_prefix.get(ending)))
                .or_else(|| shortened(ending))
                .or_else(|| prefixed(ending)),
        })
    }
}

pub(super) fn only(mut tables: impl Iterator<Item = TableId>) -> Option<TableId> {
    tables.next().filter(|_| tables.next().is_none())
}
