//! Which columns point at which tables: by foreign key, by name, and by what they hold.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::naming::{Detail, KeyFit, endings, ends_in, is_address, is_role, singular};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use crate::evidence::facts::Facts;
use crate::evidence::names::{is_agent, is_person, is_short_for, stem};
use crate::evidence::words::{AMOUNTS, FOREIGN, VERIFICATIONS};

/// What says that a column points where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    ForeignKey,
    /// A name that plainly says so, or any name with values that agree.
    Name,
    /// A name that suggests it, and no data either way.
    Guess,
    /// Values that could be nothing else.
    Data,
    /// Another column names the table.
    Type,
    /// The table copies the parent's rows, as a history or a full-text index does.
    Copy,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub table: TableId,
    pub columns: Vec<ColumnId>,
    pub parent: TableId,
    pub key: Vec<ColumnId>,
    pub evidence: Evidence,
    /// The column's name without `_id`.
    pub stem: String,
    /// Whether it is a JSON list of keys.
    pub is_list: bool,
    /// With [`Evidence::Type`]: which rows point at this parent.
    pub when: Option<String>,
    /// The SQL literals by which `when` names the parent.
    pub type_names: Vec<String>,
}

impl Edge {
    pub fn new(
        facts: &Facts,
        table: TableId,
        column: ColumnId,
        parent: TableId,
        evidence: Evidence,
    ) -> Option<Self> {
        let key = facts.key_of(parent)?;
        let name = facts.name(table, column);
        let stem = stem(name).unwrap_or(name).to_owned();
        Some(Self {
            table,
            columns: vec![column],
            parent,
            key: vec![key],
            evidence,
            stem,
            is_list: false,
            when: None,
            type_names: Vec::new(),
        })
    }

    /// The column that `detach` changes.
    pub fn column(&self) -> ColumnId {
        self.columns[self.columns.len() - 1]
    }
}

/// Whether a column of this kind can hold the parent's key.
pub(crate) fn fits(facts: &Facts, kind: Kind, parent: TableId) -> bool {
    let fit = facts.key_of(parent).and_then(|key| KeyFit::of(facts.column(parent, key).kind, kind));
    matches!(fit, Some(KeyFit::Native | KeyFit::Converted))
}

/// The share of a column's values that are keys of the parent, if the data says.
fn agreement(facts: &Facts, edge: &Edge) -> Option<f64> {
    let values = facts.sample.keys(edge.table, edge.column());
    let found =
        facts.rows_with(edge.parent, edge.key[0], &values).filter(|_| !values.is_empty())?;
    Some(found.len() as f64 / values.len() as f64)
}

/// Columns that are named like references and are none, each with the reason.
pub(crate) type Rejected = BTreeMap<(TableId, ColumnId), String>;

pub(crate) struct EdgeFinder<'a> {
    facts: &'a Facts<'a>,
    /// Tables by each run of words that their name ends in.
    by_ending: HashMap<&'a str, Vec<TableId>>,
}

impl<'a> EdgeFinder<'a> {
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

    /// Every foreign key, and every other column that seems to point.
    /// A column that is only named like a reference goes into `rejected`.
    pub fn find(
        &self,
        rejected: &mut Rejected,
        is_typed: impl Fn(TableId, ColumnId) -> bool,
    ) -> Vec<Edge> {
        let (facts, mut edges) = (self.facts, Vec::new());
        for table in facts.tables() {
            for key in &facts.table(table).foreign_keys {
                let name = facts.name(table, key.columns[key.columns.len() - 1]);
                let is_known = |edge: &Edge| {
                    (edge.table, &edge.columns, edge.parent) == (table, &key.columns, key.parent)
                };
                if !edges.iter().rev().take_while(|edge: &&Edge| edge.table == table).any(is_known)
                {
                    edges.push(Edge {
                        table,
                        columns: key.columns.clone(),
                        parent: key.parent,
                        key: key.parent_columns.clone(),
                        evidence: Evidence::ForeignKey,
                        stem: stem(name).unwrap_or(name).to_owned(),
                        is_list: false,
                        when: None,
                        type_names: Vec::new(),
                    });
                }
            }
            for (id, _, column) in facts.columns(table) {
                let is_own_key = (table, id) == (facts.accounts, facts.key);
                if facts.table(table).is_in_foreign_key(id)
                    || is_own_key
                    || column.generated
                    || is_address(column)
                    || is_typed(table, id)
                {
                    continue;
                }
                match self.by_name(table, id) {
                    Ok(edge) => edges.extend(edge.or_else(|| self.by_data(table, id))),
                    Err(why) => {
                        rejected.insert((table, id), why.to_owned());
                    }
                }
            }
        }
        edges
    }

    /// The error says why a column that is named like a reference is none.
    fn by_name(&self, table: TableId, id: ColumnId) -> Result<Option<Edge>, &'static str> {
        let (facts, name, kind) =
            (self.facts, self.facts.name(table, id), self.facts.column(table, id).kind);
        if stem(name).is_none() && AMOUNTS.occur_in(name) {
            return Err("an amount, not a reference");
        } else if name == "uid" && self.has_holder(table) {
            return Err("an id of something else: another column names the person");
        } else if let Some(parent) = self.keyed_by(table, id) {
            return Ok(Edge::new(facts, table, id, parent, Evidence::Name));
        } else if let Some(edge) = self.by_text_key(table, id) {
            return Ok(Some(edge));
        }
        let bare = stem(name).is_none().then(|| self.named_bare(table, id)).flatten();
        let (parent, is_plain) = match stem(name) {
            None if bare.is_some() => (bare.unwrap_or(table), true),
            Some("parent") => (table, true),
            Some(stem) => match self.table_named(table, stem) {
                // In `follows`, `follow_id` is who is followed.
                Some(parent) if parent == table && self.pairs_people(table, id) => {
                    (facts.accounts, false)
                }
                Some(parent) => (parent, true),
                None if is_agent(stem)
                    || (stem == "member" && facts.noun(table).ends_with(stem))
                    || self.pairs_people(table, id) =>
                {
                    (facts.accounts, false)
                }
                None => return Ok(None),
            },
            None if name.ends_with("_by") && is_role(name)
                || ["uid", "userid", "whodunnit"].contains(&name) =>
            {
                (facts.accounts, true)
            }
            None if kind == facts.column(facts.accounts, facts.key).kind
                && kind != Kind::Text
                && (name == facts.last_word(facts.accounts)
                    || ["owner", "author"].contains(&name))
                && (facts.sample.rows(table).is_empty() || !facts.is_flag(table, id))
                && !facts.noun(table).contains("member") =>
            {
                (facts.accounts, true)
            }
            None if is_person(facts, name) && (name == "creator" || !facts.is_flag(table, id)) => {
                (facts.accounts, false)
            }
            None if is_person(facts, name)
                && facts.sample.rows(table).is_empty()
                && is_role(name) =>
            {
                (facts.accounts, false)
            }
            None => return Ok(None),
        };
        let has_provider =
            ["provider", "provider_id"].iter().any(|name| facts.named(table, name).is_some());
        let is_providers = has_provider && (name == "uid" || parent == table);
        if is_providers || (FOREIGN.occur_in(name) && parent == facts.accounts) {
            return Err("an id at another service");
        }
        let Some(mut edge) = Edge::new(facts, table, id, parent, Evidence::Name) else {
            return Ok(None);
        };
        if name.ends_with("_ids") {
            if !kind.holds_text() {
                return Ok(None);
            }
            return match facts
                .sample
                .texts(table, id)
                .all(|text| text.starts_with('[') || text == "null")
            {
                true => Ok(Some(Edge { is_list: true, ..edge })),
                false => Err("a list that is not JSON, which no rule can edit"),
            };
        }
        let key_kind = facts.column(parent, edge.key[0]).kind;
        // What other rows point at is the row's own id, as a customer's at a provider is.
        let is_numbered = facts.table(table).key == [id]
            && (!is_plain
                || self.has_holder(table)
                    && name != "user_id"
                    && name != "owner_id"
                    && parent == facts.accounts);
        let is_own_id = is_numbered || (!is_plain && !facts.is_overwritable(table, id));
        if !fits(facts, kind, parent) || is_own_id || (parent == table && edge.key == [id]) {
            return Ok(None);
        }
        let is_alike = kind == key_kind || kind == Kind::Untyped || key_kind == Kind::Uuid;
        // Rows outlive their parents where no foreign key guards them, so some may be missing.
        match agreement(facts, &edge) {
            Some(share) if share >= 0.5 => {}
            Some(_) if is_plain && is_alike && edge.stem == facts.last_word(parent) => {}
            Some(_) => return Err("its values are not keys of that table"),
            None if is_plain && (is_alike || parent == facts.accounts) => {}
            None if is_alike && (stem(name).is_some() || kind != Kind::Text) => {
                edge.evidence = Evidence::Guess
            }
            None => return Err("its type says that it is more likely a name than a key"),
        }
        Ok(Some(edge))
    }

    fn has_holder(&self, table: TableId) -> bool {
        ["user_id", "userid", "owner_id"].iter().any(|name| self.facts.named(table, name).is_some())
    }

    /// The table that this one is named after, if its key has this column's name, as `uid` may be.
    fn keyed_by(&self, table: TableId, id: ColumnId) -> Option<TableId> {
        let (facts, name) = (self.facts, self.facts.name(table, id));
        let is_it = |parent: &TableId| {
            let is_part = facts
                .noun(table)
                .strip_prefix(facts.noun(*parent))
                .is_some_and(|it| it.starts_with('_'));
            is_part && facts.key_of(*parent).is_some_and(|key| facts.name(*parent, key) == name)
        };
        let is_telling = name != "id" && (name == "uid" || stem(name).is_some());
        let parents = facts.tables().take_while(|_| is_telling).filter(is_it);
        let parents = parents
            .filter(|it| *it != facts.accounts && fits(facts, facts.column(table, id).kind, *it));
        parents.max_by_key(|it| facts.noun(*it).len())
    }

    /// Where the account id is a user name, a column for user names holds it.
    fn by_text_key(&self, table: TableId, id: ColumnId) -> Option<Edge> {
        let (facts, name) = (self.facts, self.facts.name(table, id));
        let is_login = |name: &str| Detail::of_name(name) == Some(Detail::UserName);
        let is_text = |table, id| facts.column(table, id).kind == Kind::Text;
        let key = facts.name(facts.accounts, facts.key);
        let is_keyed_by_name =
            (is_login(key) || key == "name") && is_text(facts.accounts, facts.key);
        if !(is_keyed_by_name && is_text(table, id) && (is_login(name) || is_person(facts, name))) {
            return None;
        }
        let mut edge = Edge::new(facts, table, id, facts.accounts, Evidence::Name)?;
        edge.stem = match name.strip_suffix("_username").or(name.strip_suffix("_name")) {
            Some(role) => role.to_owned(),
            None if is_login(name) => "user".to_owned(),
            None => edge.stem,
        };
        match agreement(facts, &edge) {
            None if !is_login(name) && !is_role(name) => {
                Some(Edge { evidence: Evidence::Guess, ..edge })
            }
            share => share.is_none_or(|share| share >= 0.5).then_some(edge),
        }
    }

    /// The table that a column with no `_id` is named after, where that is the schema's way or the
    /// table stands for people. Elsewhere `page` is as likely a page's number.
    fn named_bare(&self, table: TableId, id: ColumnId) -> Option<TableId> {
        let (facts, name) = (self.facts, self.facts.name(table, id));
        let is_own_parent = name.strip_suffix("_parent") == Some(facts.last_word(table));
        let last = name.rsplit('_').next().filter(|word| is_role(word));
        let parent =
            if is_own_parent { table } else { self.table_named(table, last.unwrap_or(name))? };
        let is_whole = ends_in(name, facts.noun(parent));
        let is_convention = facts.prefix(table).is_some() && (is_whole || !name.contains('_'));
        let edge = Edge::new(facts, table, id, parent, Evidence::Name)?;
        let is_alike = facts.column(table, id).kind == Kind::Integer
            && facts.column(parent, edge.key[0]).kind == Kind::Integer;
        let is_named = is_own_parent || is_convention || (is_whole && is_person(facts, name));
        (is_named
            && is_alike
            && parent != facts.accounts
            && agreement(facts, &edge).is_none_or(|share| share >= 0.5))
        .then_some(parent)
    }

    /// Whether a table is no more than a person and this column, which is named after the table.
    fn pairs_people(&self, table: TableId, id: ColumnId) -> bool {
        let (facts, start) = (self.facts, |name: &str| String::from_iter(name.chars().take(5)));
        let others = facts
            .columns(table)
            .filter(|(other, ..)| *other != id)
            .filter_map(|(_, name, _)| stem(name));
        let is_person = |stem: &str| {
            let named = self.table_named(table, stem);
            is_person(facts, stem) && named.is_none_or(|it| it == table || it == facts.accounts)
        };
        matches!(Vec::from_iter(others)[..], [other] if is_person(other))
            && facts.table(table).key != [id]
            && start(facts.name(table, id)) == start(facts.last_word(table))
    }

    /// A column of any name whose values are account ids, where that cannot be chance.
    fn by_data(&self, table: TableId, id: ColumnId) -> Option<Edge> {
        let (facts, kind) = (self.facts, self.facts.column(table, id).kind);
        let edge = Edge::new(facts, table, id, facts.accounts, Evidence::Data)
            .filter(|_| fits(facts, kind, facts.accounts))?;
        let values = facts.sample.keys(table, id);
        let length = facts.sample.cells(facts.accounts, facts.key).next()?.to_text().len();
        // A table of pending verifications holds many kinds of value, so its sample proves nothing.
        let could_be = !facts.is(table, VERIFICATIONS)
            && facts.has_distinctive_keys()
            && values.iter().all(|value| value.to_text().len() == length);
        (could_be && agreement(facts, &edge)? >= 0.5).then_some(edge)
    }
}

fn only(mut tables: impl Iterator<Item = TableId>) -> Option<TableId> {
    tables.next().filter(|_| tables.next().is_none())
}
