//! The edges between tables, and the category of each table that follows from them and the names.

use oblivio_core::naming::{ends_in, is_short_for};
use oblivio_core::schema::{Column, Kind, OnDelete, TableId};

use super::edges::{Edge, Evidence};
use super::roles::Role;
use crate::evidence::facts::Facts;
use crate::evidence::words::{
    ACCOUNTS, AUTHORS, CREDENTIAL_PARTS, CREDENTIALS, INTERACTIONS, JOB_PARTS, JOBS, LEGAL_RECORDS,
    LOGS, MEMBERSHIPS, MONEY, PASSWORDS, PENDING, PRIVATE, SPACES, Words,
};

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    /// Accounts, or a profile that other tables point at in their place.
    People,
    Credential,
    /// Settings, ways to sign in and the like.
    Private,
    /// Likes, follows and other rows that only join a person to something.
    Interaction,
    Membership,
    Pending,
    Log,
    /// Work in a queue, or its result.
    Job,
    LegalRecord,
    Content,
}

pub(crate) struct Graph<'a> {
    pub facts: &'a Facts<'a>,
    from: Vec<Vec<Edge>>,
    /// For each table, the positions in `from` of the edges to it.
    to: Vec<Vec<(TableId, usize)>>,
    categories: Vec<Category>,
}

impl<'a> Graph<'a> {
    pub fn new(facts: &'a Facts<'a>, edges: Vec<Edge>) -> Self {
        let count = facts.schema.tables.len();
        let (mut from, mut to) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for edge in edges {
            to[edge.parent].push((edge.table, from[edge.table].len()));
            from[edge.table].push(edge);
        }
        let mut graph = Self { facts, from, to, categories: vec![Category::Content; count] };
        graph.categories[facts.accounts] = Category::People;
        for table in
            Vec::from_iter(facts.tables().filter(|table| graph.profile_edge(*table).is_some()))
        {
            graph.categories[table] = Category::People;
        }
        let categories = (0..count).map(|table| {
            if graph.is_people(table) { Category::People } else { graph.categorise(table) }
        });
        graph.categories = categories.collect();
        graph
    }

    pub fn from(&self, table: TableId) -> impl Iterator<Item = &Edge> + Clone {
        self.from[table].iter()
    }

    pub fn to(&self, table: TableId) -> impl Iterator<Item = &Edge> + Clone {
        self.to[table].iter().map(|(child, at)| &self.from[*child][*at])
    }

    pub fn category(&self, table: TableId) -> Category {
        self.categories[table]
    }

    pub fn is_people(&self, table: TableId) -> bool {
        self.categories[table] == Category::People
    }

    /// A table's edges to single people.
    pub fn people_of(&self, table: TableId) -> impl Iterator<Item = &Edge> + Clone {
        self.from(table).filter(|edge| self.is_people(edge.parent) && !edge.is_list)
    }

    /// The edge to its account, if the table has one row for a person and stands for them
    /// elsewhere.
    pub fn profile_edge(&self, table: TableId) -> Option<&Edge> {
        let facts = self.facts;
        let is_named = facts.is(table, ACCOUNTS)
            || AUTHORS.end(facts.noun(table))
            || facts.noun(table) == "actor";
        let is_pointed_at =
            self.to(table).any(|edge| edge.table != table && edge.table != facts.accounts);
        let mut to_accounts =
            self.from(table).filter(|edge| edge.parent == facts.accounts && edge.when.is_none());
        to_accounts.find(|edge| {
            is_named
                && is_pointed_at
                && table != facts.accounts
                && facts.table(table).is_unique(&edge.columns)
        })
    }

    /// The edge to the row that each of a table's rows is a copy of.
    pub fn original(&self, table: TableId) -> Option<&Edge> {
        self.from(table).find(|edge| edge.evidence == Evidence::Copy)
    }

    /// Whether the table has one row for each account, by which that signs in.
    pub fn is_login(&self, table: TableId) -> bool {
        let facts = self.facts;
        facts.columns(table).any(|(_, name, _)| PASSWORDS.end(name))
            && (facts.is(table, ACCOUNTS) || facts.last_word(table) == "login")
            && self
                .people_of(table)
                .any(|it| it.parent == facts.accounts && facts.table(table).is_unique(&it.columns))
    }

    /// Whether the table holds sessions that say only in their data whose they are.
    pub fn is_unowned_session(&self, table: TableId) -> bool {
        self.category(table) == Category::Credential
            && self.facts.last_word(table).ends_with("session")
            && self.people_of(table).next().is_none()
    }

    pub fn has_members(&self, table: TableId) -> bool {
        self.to(table)
            .any(|edge| self.category(edge.table) == Category::Membership && self.lies_in(edge))
    }

    pub fn on_delete(&self, edge: &Edge) -> OnDelete {
        let mut keys = self.facts.table(edge.table).foreign_keys_on(&edge.columns);
        keys.next().map_or(OnDelete::Other, |key| key.on_delete)
    }

    pub fn is_required(&self, edge: &Edge) -> bool {
        !edge.is_list && !self.facts.can_be_null(edge.table, edge.column())
    }

    /// Whether the application writes 0 in this column for no parent.
    pub fn uses_zero(&self, edge: &Edge) -> bool {
        let (rows, id) = (self.facts.sample.rows(edge.table), edge.column());
        rows.iter().any(|row| row[id].as_int() == Some(0))
            && rows.iter().all(|row| !row[id].is_null())
            && edge.evidence != Evidence::ForeignKey
            && !self.facts.is_in_unique_index(edge.table, id)
    }

    /// Whether the parent contains the row, which does not merely mention it as `last_post_id`
    /// does.
    pub fn lies_in(&self, edge: &Edge) -> bool {
        let (noun, stem) = (self.facts.noun(edge.parent), edge.stem.as_str());
        let is_named = ends_in(noun, stem)
            || is_short_for(stem, noun)
            || ["parent", "reply_to", "in_reply_to"].contains(&stem);
        !edge.is_list && (self.is_required(edge) || is_named || edge.evidence == Evidence::Type)
    }

    /// Whether the child is named after the parent, as `order_items` is.
    pub fn is_part(&self, edge: &Edge) -> bool {
        let (child, word) = (self.facts.noun(edge.table), self.facts.last_word(edge.parent));
        edge.table != edge.parent
            && child.split('_').any(|part| part.starts_with(word) || is_short_for(part, word))
    }

    /// Whether the row is there only to join this edge's parent to something else.
    pub fn only_joins(&self, edge: &Edge) -> bool {
        let (facts, table) = (self.facts, self.facts.table(edge.table));
        let is_pointer = |column: &usize| self.is_pointer(edge.table, *column);
        let unique = table
            .indexes
            .iter()
            .filter(|index| index.unique)
            .map(|index| &index.columns)
            .chain([&table.key]);
        let mut keys = unique.filter(|key| key.len() > 1 && key.iter().all(is_pointer)).peekable();
        match keys.peek() {
            Some(_) => keys.any(|key| key.contains(&edge.column())),
            // With no such key, only a name that has both ends tells it from a row that is short of columns.
            None => {
                let is_named = |edge: &Edge| {
                    facts
                        .noun(edge.table)
                        .split('_')
                        .any(|word| edge.stem.starts_with(word.trim_end_matches('s')))
                };
                self.from(edge.table).count() == 2
                    && self.from(edge.table).all(is_named)
                    && !self.says_more(edge.table)
            }
        }
    }

    fn categorise(&self, table: TableId) -> Category {
        let facts = self.facts;
        let has_secret =
            || facts.columns(table).any(|(_, name, _)| CREDENTIAL_PARTS.occur_in(name));
        let is_bare = CREDENTIALS
            .has(facts.noun(table).trim_start_matches("user_").trim_start_matches("auth_"));
        let has_title =
            ["title", "description"].iter().any(|name| facts.named(table, name).is_some());
        let holder = self.people_of(table).find(|edge| self.role(edge) == Role::Holder);
        let has_place =
            self.from(table).any(|edge| !self.is_people(edge.parent) && self.lies_in(edge));
        let has_role = || facts.columns(table).any(|(_, name, _)| name == "role");
        let is_named_for_members = facts.is(table, MEMBERSHIPS)
            && (facts.last_word(table) != "user"
                || self.from(table).any(|edge| !self.is_people(edge.parent) && self.is_part(edge)));
        // Django runs the words of `organization_user` together.
        let joins_names = |edge: &Edge| {
            let rest = facts.last_word(table).strip_prefix(facts.last_word(edge.parent));
            facts.is(edge.parent, SPACES) && rest.is_some_and(|rest| MEMBERSHIPS.has(rest))
        };
        let is_named_for_members = is_named_for_members || self.from(table).any(joins_names);
        let is_private =
            facts.noun(table).split('_').any(|word| word == "private" || word == "personal")
                && self.people_of(table).count() == 1;
        let word = facts.last_word(table);
        let is_joined_log = word.ends_with("hist")
            || (word.ends_with("log")
                && !Words("blog catalog dialog backlog vlog weblog microblog").has(word));
        let is_of_accounts = facts.noun(table).starts_with(facts.last_word(facts.accounts))
            && self.people_of(table).count() == 1;
        match holder {
            _ if self.original(table).is_some() => Category::Log,
            _ if facts.is(table, JOBS)
                && self.people_of(table).next().is_none()
                && self.to(table).all(|edge| self.is_part(edge) || !self.is_required(edge))
                && facts.columns(table).any(|(_, name, _)| JOB_PARTS.end(name)) =>
            {
                Category::Job
            }
            _ if facts.is(table, CREDENTIALS) && (has_secret() || (is_bare && !has_title)) => {
                Category::Credential
            }
            _ if facts.is(table, PENDING) => Category::Pending,
            Some(edge)
                if has_place && (is_named_for_members || (has_role() && self.only_joins(edge))) =>
            {
                Category::Membership
            }
            _ if facts.last_word(table) == "transaction"
                && !facts.columns(table).any(|(_, name, _)| MONEY.occur_in(name)) =>
            {
                Category::Log
            }
            _ if facts.is(table, LEGAL_RECORDS) => Category::LegalRecord,
            _ if facts.is(table, INTERACTIONS)
                && (!self.has_prose(table) || facts.last_word(table) == "notification") =>
            {
                Category::Interaction
            }
            Some(_) if is_private => Category::Private,
            _ if facts.is(table, PRIVATE) && (holder.is_some() || is_of_accounts) => {
                Category::Private
            }
            // An entry of a log has no name by which other rows are filed under it.
            Some(_)
                if facts.named(table, "name").is_some()
                    && self.to(table).filter(|it| self.lies_in(it)).count() > 1
                    && facts.is(table, LOGS) =>
            {
                Category::Content
            }
            _ if facts.is(table, LOGS) || is_joined_log => Category::Log,
            _ if self.people_of(table).any(|edge| self.only_joins(edge))
                && !self.has_prose(table) =>
            {
                Category::Interaction
            }
            _ => Category::Content,
        }
    }

    /// Whether a row has more than pointers, times and flags.
    pub fn says_more(&self, table: TableId) -> bool {
        self.facts.columns(table).any(|(id, name, column): (usize, &str, &Column)| {
            let is_stamp = column.kind == Kind::Time
                || ["created", "updated"].iter().any(|word| name.starts_with(word));
            let is_flag = column.kind == Kind::Boolean || name.starts_with("is_");
            !self.is_pointer(table, id)
                && self.facts.table(table).key != [id]
                && !is_stamp
                && !is_flag
        })
    }

    fn is_pointer(&self, table: TableId, column: usize) -> bool {
        self.from(table).any(|edge| edge.columns.contains(&column))
            || self.facts.name(table, column).ends_with("_id")
    }

    pub fn has_prose(&self, table: TableId) -> bool {
        ["title", "body", "content", "text", "description"]
            .iter()
            .any(|name| self.facts.named(table, name).is_some())
    }
}
