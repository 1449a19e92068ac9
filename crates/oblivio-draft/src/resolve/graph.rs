//! The links, and what they and the names say about each table.

use super::facts::Facts;
use super::links::{Evidence, Link};
use super::spelling::{is_person, is_short_for};
use super::words::{
    ACCOUNTS, ASSIGNEES, AUTHORS, CREDENTIAL_PARTS, CREDENTIALS, HOLDERS, LOGS, MARKS, MEMBERSHIPS,
    PENDING, PRIVATE, RECEIVERS, RECORDS_IN_LAW,
};
use crate::naming::ends_in;
use crate::schema::{Kind, TableId};

/// What a column says of the person that it points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The row is theirs: `user_id`, `owner_id`.
    Holder,
    Author,
    Receiver,
    /// They have a duty there now.
    Assignee,
    /// They once did something to the row.
    Toucher,
    /// The row is about their account, as a log entry or an attachment can be.
    Topic,
}

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// Accounts, or a profile that other tables point at in their place.
    People,
    Credential,
    /// Settings, ways to sign in and the like.
    Private,
    /// Likes, follows and other rows that only join a person to something.
    Mark,
    Membership,
    Pending,
    Log,
    RecordInLaw,
    Content,
}

pub(super) struct Graph<'a> {
    pub facts: &'a Facts<'a>,
    from: Vec<Vec<Link>>,
    /// For each table, where the links to it stand in `from`.
    to: Vec<Vec<(TableId, usize)>>,
    sorts: Vec<Sort>,
}

impl<'a> Graph<'a> {
    pub fn new(facts: &'a Facts<'a>, links: Vec<Link>) -> Self {
        let count = facts.schema.tables.len();
        let (mut from, mut to) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for link in links {
            to[link.parent].push((link.table, from[link.table].len()));
            from[link.table].push(link);
        }
        let mut graph = Self { facts, from, to, sorts: vec![Sort::Content; count] };
        graph.sorts[facts.accounts] = Sort::People;
        for table in
            Vec::from_iter(facts.tables().filter(|table| graph.tie_of_profile(*table).is_some()))
        {
            graph.sorts[table] = Sort::People;
        }
        let sorts = (0..count)
            .map(|table| if graph.is_people(table) { Sort::People } else { graph.judge(table) });
        graph.sorts = sorts.collect();
        graph
    }

    pub fn from(&self, table: TableId) -> impl Iterator<Item = &Link> + Clone {
        self.from[table].iter()
    }

    pub fn to(&self, table: TableId) -> impl Iterator<Item = &Link> + Clone {
        self.to[table].iter().map(|(child, at)| &self.from[*child][*at])
    }

    pub fn sort(&self, table: TableId) -> Sort {
        self.sorts[table]
    }

    pub fn is_people(&self, table: TableId) -> bool {
        self.sorts[table] == Sort::People
    }

    /// A table's links to single people.
    pub fn people_of(&self, table: TableId) -> impl Iterator<Item = &Link> + Clone {
        self.from(table).filter(|link| self.is_people(link.parent) && !link.is_list)
    }

    /// The link to its account, if the table has one row for a person and stands for them elsewhere.
    pub fn tie_of_profile(&self, table: TableId) -> Option<&Link> {
        let facts = self.facts;
        let is_named = facts.is(table, ACCOUNTS)
            || AUTHORS.end(facts.noun(table))
            || facts.noun(table) == "actor";
        let is_pointed_at =
            self.to(table).any(|link| link.table != table && link.table != facts.accounts);
        let mut ties =
            self.from(table).filter(|link| link.parent == facts.accounts && link.when.is_none());
        ties.find(|link| {
            is_named
                && is_pointed_at
                && table != facts.accounts
                && facts.table(table).is_unique(&link.columns)
        })
    }

    pub fn role(&self, link: &Link) -> Role {
        let (facts, stem) = (self.facts, link.stem.as_str());
        let is_plain = HOLDERS.has(stem)
            || stem == facts.noun(link.parent)
            || stem == facts.last_word(link.parent);
        match stem {
            // Also where actors have a table of their own.
            "actor" if facts.table(link.table).key != link.columns => Role::Toucher,
            _ if is_plain || stem == "owner" || facts.table(link.table).key == link.columns => {
                Role::Holder
            }
            _ if ASSIGNEES.end(stem) || ASSIGNEES.end(stem.trim_end_matches("_user")) => {
                Role::Assignee
            }
            _ if AUTHORS.end(stem) || AUTHORS.end(stem.trim_end_matches("_user")) => Role::Author,
            _ if RECEIVERS.end(stem) => Role::Receiver,
            _ if link.evidence == Evidence::Type && !is_person(facts, stem) => Role::Topic,
            _ => Role::Toucher,
        }
    }

    pub fn is_required(&self, link: &Link) -> bool {
        !link.is_list && !self.facts.column(link.table, link.column()).nullable
    }

    /// Whether the row lies in its parent, and does not merely mention it as `last_post_id` does.
    pub fn lies_in(&self, link: &Link) -> bool {
        let (noun, stem) = (self.facts.noun(link.parent), link.stem.as_str());
        let is_named = ends_in(noun, stem)
            || is_short_for(stem, noun)
            || ["parent", "reply_to", "in_reply_to"].contains(&stem);
        !link.is_list && (self.is_required(link) || is_named || link.evidence == Evidence::Type)
    }

    /// Whether the child is named after the parent, as `order_items` is.
    pub fn is_part(&self, link: &Link) -> bool {
        let (child, word) = (self.facts.noun(link.table), self.facts.last_word(link.parent));
        link.table != link.parent
            && child.split('_').any(|part| part.starts_with(word) || is_short_for(part, word))
    }

    /// Whether the row is there only to join this link's parent to something else.
    pub fn only_joins(&self, link: &Link) -> bool {
        let (facts, table) = (self.facts, self.facts.table(link.table));
        let is_pointer = |column: &usize| {
            self.from(link.table).any(|link| link.columns.contains(column))
                || facts.name(link.table, *column).ends_with("_id")
        };
        let unique = table
            .indexes
            .iter()
            .filter(|index| index.unique)
            .map(|index| &index.columns)
            .chain([&table.key]);
        let mut keys = unique.filter(|key| key.len() > 1 && key.iter().all(is_pointer)).peekable();
        let says_more = |(id, name, column): (usize, &str, &crate::schema::Column)| {
            let is_stamp = column.kind == Kind::Time
                || ["created", "updated"].iter().any(|word| name.starts_with(word));
            let is_flag = column.kind == Kind::Boolean || name.starts_with("is_");
            !is_pointer(&id) && table.key != [id] && !is_stamp && !is_flag
        };
        match keys.peek() {
            Some(_) => keys.any(|key| key.contains(&link.column())),
            // With no such key, only a name that has both ends tells it from a row that is short of columns.
            None => {
                let is_named = |link: &Link| {
                    facts
                        .noun(link.table)
                        .split('_')
                        .any(|word| link.stem.starts_with(word.trim_end_matches('s')))
                };
                self.from(link.table).count() == 2
                    && self.from(link.table).all(is_named)
                    && !facts.columns(link.table).any(says_more)
            }
        }
    }

    fn judge(&self, table: TableId) -> Sort {
        let facts = self.facts;
        let has_secret =
            || facts.columns(table).any(|(_, name, _)| CREDENTIAL_PARTS.occur_in(name));
        let is_bare = CREDENTIALS
            .has(facts.noun(table).trim_start_matches("user_").trim_start_matches("auth_"));
        let has_title =
            ["title", "description"].iter().any(|name| facts.named(table, name).is_some());
        let holder = self.people_of(table).find(|link| self.role(link) == Role::Holder);
        let has_place =
            self.from(table).any(|link| !self.is_people(link.parent) && self.lies_in(link));
        let has_role = || facts.columns(table).any(|(_, name, _)| name == "role");
        let is_named_for_members = facts.is(table, MEMBERSHIPS)
            && (facts.last_word(table) != "user"
                || self.from(table).any(|link| !self.is_people(link.parent) && self.is_part(link)));
        let is_of_accounts = facts.noun(table).starts_with(facts.last_word(facts.accounts))
            && self.people_of(table).count() == 1;
        match holder {
            _ if facts.is(table, CREDENTIALS) && (has_secret() || (is_bare && !has_title)) => {
                Sort::Credential
            }
            _ if facts.is(table, PENDING) => Sort::Pending,
            Some(link)
                if has_place && (is_named_for_members || (has_role() && self.only_joins(link))) =>
            {
                Sort::Membership
            }
            _ if facts.is(table, RECORDS_IN_LAW) => Sort::RecordInLaw,
            _ if facts.is(table, MARKS)
                && (!self.has_prose(table) || facts.last_word(table) == "notification") =>
            {
                Sort::Mark
            }
            _ if facts.is(table, PRIVATE) && (holder.is_some() || is_of_accounts) => Sort::Private,
            _ if facts.is(table, LOGS) => Sort::Log,
            _ if self.people_of(table).any(|link| self.only_joins(link))
                && !self.has_prose(table) =>
            {
                Sort::Mark
            }
            _ => Sort::Content,
        }
    }

    fn has_prose(&self, table: TableId) -> bool {
        ["title", "body", "content", "text", "description"]
            .iter()
            .any(|name| self.facts.named(table, name).is_some())
    }
}
