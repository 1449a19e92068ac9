//! What speaks for a column with no foreign key being a reference, and what against.
//!
//! Each source of evidence makes its claims without regard to the others. `references` ranks them.

use oblivio_core::naming::{Detail, Lookalike, ends_in, is_role};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::tables::{TableNames, only};
use crate::evidence::facts::{DISTINCTIVE_KEY_LENGTH, Facts};
use crate::evidence::names::{is_agent, is_person, stem};
use crate::evidence::words::{AMOUNTS, FOREIGN, PARTIES, VERIFICATIONS};

/// How much a claim shows by itself, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// Nothing, unless the values agree.
    Chance,
    /// Enough for a question.
    Hint,
    /// Enough for a rule, unless the values disagree.
    Plain,
    /// The same, and it outranks a name that only resembles a table's.
    Exact,
}

/// That a column holds the key of `parent`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub parent: TableId,
    pub strength: Strength,
}

/// A column, with its name in snake case.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub names: &'a TableNames<'a>,
    pub table: TableId,
    pub id: ColumnId,
}

impl<'a> Candidate<'a> {
    fn facts(self) -> &'a Facts<'a> {
        self.names.facts
    }

    fn name(self) -> &'a str {
        self.facts().name(self.table, self.id)
    }

    fn kind(self) -> Kind {
        self.facts().column(self.table, self.id).kind
    }

    fn of_accounts(self, strength: Strength) -> Claim {
        Claim { parent: self.facts().accounts, strength }
    }

    pub fn claims(self) -> Vec<Claim> {
        let sources = [
            Self::by_key_name,
            Self::by_text_key,
            Self::by_stem,
            Self::by_bare_name,
            Self::by_role,
            Self::by_check,
            Self::by_length,
        ];
        sources.iter().filter_map(|source| source(self)).collect()
    }

    /// Why the column does not point at this parent, whatever speaks for it.
    pub fn objection(self, claim: Claim) -> Option<&'static str> {
        let (facts, table, name) = (self.facts(), self.table, self.name());
        let has =
            |names: &[&str]| names.iter().any(|it| *it != name && facts.named(table, it).is_some());
        let (is_of_accounts, is_own_key) =
            (claim.parent == facts.accounts, facts.table(table).key == [self.id]);
        let has_holder = is_of_accounts && has(&["user_id", "userid", "owner_id"]);
        let is_weak = claim.strength <= Strength::Hint;
        let objections = [
            (stem(name).is_none() && AMOUNTS.occur_in(name), "an amount, not a reference"),
            (
                name == "uid" && has_holder,
                "an id of something else: another column names the person",
            ),
            (
                has(&["provider", "provider_id"]) && (name == "uid" || claim.parent == table),
                "an id at another service",
            ),
            (
                is_of_accounts && FOREIGN.occur_in(name) && claim.strength != Strength::Chance,
                "an id at another service",
            ),
            (
                is_own_key && (claim.parent == table || claim.strength == Strength::Hint),
                "the row's own id",
            ),
            (
                is_own_key && has_holder && !["user_id", "owner_id"].contains(&name),
                "the row's own id",
            ),
            // Other rows point at it, as at a customer's id at a provider.
            (is_weak && !facts.is_overwritable(table, self.id), "the row's own id"),
        ];
        objections.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why)
    }

    /// `check` goes by names alone, and asks for a rule or a reason where it sees a reference.
    fn by_check(self) -> Option<Claim> {
        match self.facts().names.lookalike(self.table, self.id)? {
            Lookalike::Key(parent) | Lookalike::Keys(parent)
                if self.by_stem().is_none() && stem(self.name()).is_some() =>
            {
                Some(Claim { parent, strength: Strength::Hint })
            }
            _ => None,
        }
    }

    /// Another table's key has this very name, as `tid` or `uid` may be.
    fn by_key_name(self) -> Option<Claim> {
        let (facts, name) = (self.facts(), self.name());
        if name == "id" || !name.ends_with("id") || name.ends_with("uuid") || name.ends_with("guid")
        {
            return None;
        }
        let has_it = |parent: &TableId| {
            *parent != self.table
                && facts.key_of(*parent).is_some_and(|key| facts.name(*parent, key) == name)
        };
        let is_whole = |it: &TableId| {
            facts
                .noun(self.table)
                .strip_prefix(facts.noun(*it))
                .is_some_and(|it| it.starts_with('_'))
        };
        let parents = facts.tables().filter(has_it).filter(|it| *it != facts.accounts);
        let whole = parents.clone().filter(is_whole).max_by_key(|it| facts.noun(*it).len());
        let abbreviates =
            |it: &TableId| facts.last_word(*it).starts_with(name.trim_end_matches("id"));
        let is_short =
            stem(name).is_none() && name != "uid" && facts.table(self.table).key != [self.id];
        let short = || {
            only(parents.clone()).or(only(parents.clone().filter(abbreviates))).filter(|_| is_short)
        };
        Some(Claim { parent: whole.or_else(short)?, strength: Strength::Exact })
    }

    /// Where the account id is a user name, a column for user names holds it.
    fn by_text_key(self) -> Option<Claim> {
        let (facts, name) = (self.facts(), self.name());
        let key = facts.name(facts.accounts, facts.key);
        let is_text =
            self.kind() == Kind::Text && facts.column(facts.accounts, facts.key).kind == Kind::Text;
        let strength =
            if is_login(name) || is_role(name) { Strength::Plain } else { Strength::Hint };
        (is_text && (is_login(key) || key == "name") && (is_login(name) || is_person(facts, name)))
            .then(|| self.of_accounts(strength))
    }

    /// The words before `_id` are a table's name or a person's.
    fn by_stem(self) -> Option<Claim> {
        let (facts, table, stem) = (self.facts(), self.table, stem(self.name())?);
        let plain = |parent| Some(Claim { parent, strength: Strength::Plain });
        let is_party = is_agent(stem)
            || PARTIES.has(stem)
            || (stem == "member" && facts.noun(table).ends_with(stem));
        match self.names.table_named(table, stem) {
            _ if stem == "parent" => plain(table),
            _ if self.name().ends_with("_uid")
                && facts.name(facts.accounts, facts.key) == "uid" =>
            {
                plain(facts.accounts)
            }
            // In `follows`, `follow_id` is who is followed.
            Some(parent) if parent != table || !self.pairs_people() => plain(parent),
            _ => (is_party || self.pairs_people()).then(|| self.of_accounts(Strength::Hint)),
        }
    }

    /// It is named after a table with no `_id`, where that is the schema's way or the table stands
    /// for people. Elsewhere `page` is as likely a page's number.
    fn by_bare_name(self) -> Option<Claim> {
        let (facts, table, name) = (self.facts(), self.table, self.name());
        let is_own_parent = name.strip_suffix("_parent") == Some(facts.last_word(table));
        let last = name.rsplit('_').next().filter(|word| is_role(word));
        let parent = if is_own_parent {
            table
        } else {
            self.names.table_named(table, last.unwrap_or(name))?
        };
        let is_whole = ends_in(name, facts.noun(parent));
        let is_convention = facts.prefix(table).is_some() && (is_whole || !name.contains('_'));
        let is_alike = self.kind() == Kind::Integer
            && facts.column(parent, facts.key_of(parent)?).kind == Kind::Integer;
        let is_named = is_own_parent || is_convention || (is_whole && is_person(facts, name));
        (stem(name).is_none() && is_named && is_alike && parent != facts.accounts)
            .then_some(Claim { parent, strength: Strength::Exact })
    }

    /// It is a word for a person, with no `_id`.
    fn by_role(self) -> Option<Claim> {
        let (facts, table, name) = (self.facts(), self.table, self.name());
        let (is_empty, is_flag) =
            (facts.sample.rows(table).is_empty(), facts.is_flag(table, self.id));
        let is_like_key = self.kind() == facts.column(facts.accounts, facts.key).kind
            && self.kind() != Kind::Text;
        let is_usual =
            name == facts.last_word(facts.accounts) || ["owner", "author"].contains(&name);
        let strength = match () {
            () if stem(name).is_some() => return None,
            () if (name.ends_with("_by") && is_role(name))
                || ["uid", "userid", "whodunnit"].contains(&name) =>
            {
                Strength::Plain
            }
            () if is_usual
                && is_like_key
                && (is_empty || !is_flag)
                && !facts.noun(table).contains("member") =>
            {
                Strength::Plain
            }
            () if !is_person(facts, name) && name != "who" => return None,
            () if name == "creator" || !is_flag || (is_empty && is_role(name)) => Strength::Hint,
            () => return None,
        };
        Some(self.of_accounts(strength))
    }

    /// Its values are as long as account ids, which are too long to match by chance.
    fn by_length(self) -> Option<Claim> {
        let facts = self.facts();
        let length = facts.sample.cells(facts.accounts, facts.key).next()?.to_text().len();
        // A table of pending verifications holds many kinds of value, so its sample proves nothing.
        let could_be = length >= DISTINCTIVE_KEY_LENGTH
            && !facts.is(self.table, VERIFICATIONS)
            && facts
                .sample
                .keys(self.table, self.id)
                .iter()
                .all(|value| value.to_text().len() == length)
            && facts.has_distinctive_keys();
        could_be.then(|| self.of_accounts(Strength::Chance))
    }

    /// Whether a table is no more than a person and this column, which is named after the table.
    fn pairs_people(self) -> bool {
        let (facts, table) = (self.facts(), self.table);
        let start = |name: &str| String::from_iter(name.chars().take(5));
        let others = facts
            .columns(table)
            .filter(|(other, ..)| *other != self.id)
            .filter_map(|(_, name, _)| stem(name));
        let is_person = |stem: &str| {
            let named = self.names.table_named(table, stem);
            is_person(facts, stem) && named.is_none_or(|it| it == table || it == facts.accounts)
        };
        matches!(Vec::from_iter(others)[..], [other] if is_person(other))
            && facts.table(table).key != [self.id]
            && start(self.name()) == start(facts.last_word(table))
    }
}

pub(crate) fn is_login(name: &str) -> bool {
    Detail::of_name(name) == Some(Detail::UserName)
}
