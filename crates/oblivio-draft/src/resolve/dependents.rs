//! Whose work would go with a table's rows, if they were deleted.

use std::collections::HashSet;

use super::graph::{Graph, Role, Sort};
use super::links::Link;
use super::sample::{MOST_ASKED, is_nobody};
use super::words::{ASSETS, BY_GUESTS, UTTERANCES};
use crate::naming::is_address;
use crate::schema::TableId;

/// Rows under a table that may be other people's.
pub(super) struct Danger<'g> {
    /// From those rows to their parent.
    pub link: &'g Link,
    /// Whether that parent is the table itself.
    pub is_direct: bool,
}

impl Graph<'_> {
    /// `holder` is the link that says whose the table's rows are, if one does.
    pub fn dangers<'g>(&'g self, table: TableId, holder: Option<&Link>) -> Vec<Danger<'g>> {
        let (mut dangers, mut seen, mut next) = (Vec::new(), HashSet::from([table]), vec![table]);
        while let Some(parent) = next.pop() {
            for link in self.to(parent).filter(|link| self.hangs_from(link)) {
                if self.is_anothers(link, holder.filter(|_| parent == table)) {
                    dangers.push(Danger { link, is_direct: parent == table });
                }
                if !self.is_people(link.table) && seen.insert(link.table) {
                    next.push(link.table);
                }
            }
        }
        dangers
    }

    /// Whether the row would be deleted with its parent, or would lose its place.
    fn hangs_from(&self, link: &Link) -> bool {
        let is_slight = matches!(
            self.sort(link.parent),
            Sort::Credential | Sort::Private | Sort::Mark | Sort::Pending
        );
        let is_own_thing = self.is_people(link.table)
            && (self.facts.is(link.parent, ASSETS) || self.is_people(link.parent));
        self.is_required(link) || (self.lies_in(link) && !is_slight && !is_own_thing)
    }

    fn is_anothers(&self, link: &Link, holder: Option<&Link>) -> bool {
        let is_used =
            self.facts.is(link.parent, ASSETS) && !self.is_part(link) && !self.only_joins(link);
        match self.sort(link.table) {
            Sort::People | Sort::RecordInLaw => true,
            Sort::Membership => !self.is_same_person(link, holder),
            Sort::Credential | Sort::Private | Sort::Mark | Sort::Pending | Sort::Log => false,
            Sort::Content if self.people_of(link.table).next().is_none() => {
                is_used || self.is_of_guests(link.table)
            }
            Sort::Content => !self.is_same_person(link, holder),
        }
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
    fn is_same_person(&self, link: &Link, holder: Option<&Link>) -> bool {
        let [person] = Vec::from_iter(self.people_of(link.table))[..] else { return false };
        link.columns.contains(&person.column())
            || (self.role(person) == Role::Holder
                && self.sort(link.table) == Sort::Content
                && !self.facts.is(link.table, UTTERANCES)
                && holder.and_then(|holder| self.have_one_person(link, person, holder))
                    == Some(true))
    }

    /// Whether each sampled child has the person of its parent. `None` if the data does not say.
    pub fn have_one_person(&self, link: &Link, person: &Link, holder: &Link) -> Option<bool> {
        let (facts, column) = (self.facts, link.column());
        let rows = facts.sample.rows(link.table).iter().filter(|row| !is_nobody(&row[column]));
        let rows = Vec::from_iter(rows.filter(|_| link.when.is_none() && link.columns.len() == 1));
        let rows = &rows[..if facts.sample.is_whole(link.parent) {
            rows.len()
        } else {
            rows.len().min(MOST_ASKED)
        }];
        let parents = facts.having(
            link.parent,
            link.key[0],
            &Vec::from_iter(rows.iter().map(|row| &row[column])),
        )?;
        let agrees = |row: &&Vec<crate::value::Value>| {
            let parent = parents
                .iter()
                .find(|parent| parent[link.key[0]].to_text() == row[column].to_text());
            parent.is_none_or(|parent| {
                parent[holder.column()].to_text() == row[person.column()].to_text()
            })
        };
        (!parents.is_empty()).then(|| rows.iter().all(agrees))
    }

    /// Whether a table's rows lie, at any depth, in something that has members or that others write in.
    pub fn is_in_shared_place(&self, person: &Link) -> bool {
        let (mut seen, mut next) = (HashSet::from([person.table]), vec![person.table]);
        while let Some(table) = next.pop() {
            if self
                .to(table)
                .any(|link| self.sort(link.table) == Sort::Membership && self.lies_in(link))
            {
                return true;
            }
            for link in
                self.from(table).filter(|link| self.lies_in(link) && !self.is_people(link.parent))
            {
                let mut holders = self.people_of(link.parent).filter(|_| table == person.table);
                if holders.any(|holder| self.have_one_person(link, person, holder) == Some(false)) {
                    return true;
                }
                next.extend(seen.insert(link.parent).then_some(link.parent));
            }
        }
        false
    }

    /// A condition that holds of a parent at which any row points by this link.
    pub fn sql_is_pointed_at(&self, link: &Link) -> String {
        let facts = self.facts;
        let (from, column) =
            (facts.sql_table(link.table), facts.sql_column(link.table, link.column()));
        format!(
            "EXISTS (SELECT 1 FROM {from} other WHERE other.{column} = {})",
            facts.sql_own(link.parent, link.key[0])
        )
    }

    /// A condition that holds of a child whose person is not its parent's. `None` unless each has just one.
    pub fn sql_is_anothers(&self, link: &Link) -> Option<String> {
        let facts = self.facts;
        let one = |table| match Vec::from_iter(
            self.people_of(table)
                .filter(|person| matches!(self.role(person), Role::Holder | Role::Author)),
        )[..]
        {
            [person] if person.when.is_none() && self.sort(table) == Sort::Content => Some(person),
            _ => None,
        };
        let (person, holder) = (one(link.table)?, one(link.parent)?);
        let same = |theirs, own| {
            format!(
                "other.{} = {}",
                facts.sql_column(link.parent, theirs),
                facts.sql_own(link.table, own)
            )
        };
        let (join, is_one_person) =
            (same(link.key[0], link.column()), same(holder.column(), person.column()));
        (link.when.is_none() && link.columns.len() == 1 && person.parent == holder.parent).then(
            || {
                format!(
                    "NOT EXISTS (SELECT 1 FROM {} other WHERE {join} AND {is_one_person})",
                    facts.sql_table(link.parent)
                )
            },
        )
    }

    /// A condition that holds of `holder`'s row if someone else's hangs from it. `None` if there
    /// are too many ways for that, or they lie too deep.
    pub fn sql_has_others(&self, holder: &Link, dangers: &[Danger]) -> Option<String> {
        let facts = self.facts;
        let own = |column| facts.sql_own(holder.table, column);
        let exists = |Danger { link, is_direct }: &Danger| {
            let is_simple = *is_direct && link.when.is_none() && link.columns.len() == 1;
            let theirs = |column| format!("other.{}", facts.sql_column(link.table, column));
            let person = match Vec::from_iter(self.people_of(link.table))[..] {
                // Under a row of the person's own there may be a reply of someone else's.
                _ if self.to(link.table).any(|below| below.table == link.table)
                    && link.table == holder.table =>
                {
                    None
                }
                [person] if self.sort(link.table) != Sort::RecordInLaw && person.when.is_none() => {
                    Some(person)
                }
                _ => None,
            };
            let kinds = |a: (TableId, usize), b: (TableId, usize)| {
                facts.column(a.0, a.1).kind == facts.column(b.0, b.1).kind
            };
            let person = person.filter(|person| {
                person.parent == holder.parent
                    && kinds((person.table, person.column()), (holder.table, holder.column()))
            });
            let differs = person.map(|person| {
                let (column, differs) = (
                    theirs(person.column()),
                    format!("{} <> {}", theirs(person.column()), own(holder.column())),
                );
                if self.is_required(person) {
                    format!(" AND {differs}")
                } else {
                    format!(" AND ({column} IS NULL OR {differs})")
                }
            });
            let is_colleague = link.table == facts.accounts
                && holder.parent == facts.accounts
                && holder.key == [facts.key];
            let differs = match is_colleague
                && kinds((link.table, facts.key), (holder.table, holder.column()))
            {
                true => Some(format!(" AND {} <> {}", theirs(facts.key), own(holder.column()))),
                false => differs.filter(|_| !self.is_people(link.table)),
            };
            let (from, join) = (
                facts.sql_table(link.table),
                format!("{} = {}", theirs(link.column()), own(link.key[0])),
            );
            (is_simple && kinds((link.table, link.column()), (link.parent, link.key[0]))).then(
                || {
                    format!(
                        "EXISTS (SELECT 1 FROM {from} other WHERE {join}{})",
                        differs.unwrap_or_default()
                    )
                },
            )
        };
        // Replies to replies are in the same parent, so the test for that parent sees them.
        let is_seen = |danger: &&Danger| {
            !danger.is_direct
                && danger.link.table == danger.link.parent
                && dangers.iter().any(|direct| {
                    direct.is_direct
                        && direct.link.table == danger.link.table
                        && self.is_required(direct.link)
                })
        };
        let tests: Option<Vec<_>> =
            dangers.iter().filter(|danger| !is_seen(danger)).map(exists).collect();
        tests.filter(|tests| tests.len() <= 3).map(|tests| tests.join(" OR "))
    }
}
