//! What speaks for a column with no foreign key being a reference, and what against.
//!
//! Each source of evidence makes its claims without regard to the others. `references` ranks them.

use heck::ToSnakeCase;

use super::roles::FOREIGN;
use super::tables::only;
use super::{
    KeyFit, Names, Values, Words, endings, ends_in, is_agent, is_login, is_role, singular, stem,
};
use crate::schema::{Column, ColumnId, Kind, TableId};

/// Before `user`, these make a number of users.
const AMOUNTS: Words = Words("max min per num total count limit");
/// Before `_id`, these may stand for a person.
const PARTIES: Words = Words("from to buddy contact_user");

/// After `user`, these say which of a row's users is meant.
const QUALIFIERS: Words = Words("1 2 a b one two from to no ref pk");

/// How much a claim shows by itself, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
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
pub(super) struct Claim {
    pub parent: TableId,
    pub strength: Strength,
}

/// A column, with its name in snake case.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub names: &'a Names<'a>,
    pub values: &'a dyn Values,
    pub table: TableId,
    pub id: ColumnId,
}

impl<'a> Candidate<'a> {
    fn name(self) -> &'a str {
        self.names.name(self.table, self.id)
    }

    fn kind(self) -> Kind {
        self.names.column(self.table, self.id).kind
    }

    pub fn is_list(self) -> bool {
        self.name().ends_with("_ids") || self.kind() == Kind::Array
    }

    fn of_accounts(self, strength: Strength) -> Claim {
        Claim { parent: self.names.accounts, strength }
    }

    pub fn claims(self) -> Vec<Claim> {
        let sources = [
            Self::by_key_name,
            Self::by_account_key,
            Self::by_shared_key,
            Self::by_text_key,
            Self::by_stem,
            Self::by_bare_name,
            Self::by_role,
            Self::by_account_word,
            Self::by_plural,
            Self::by_convention,
            Self::by_length,
        ];
        let claims = sources.iter().filter_map(|source| source(self));
        claims.filter(|claim| self.names.schema.can_point(self.table, claim.parent)).collect()
    }

    /// Why the column does not point at this parent, whatever speaks for it.
    pub fn objection(self, claim: Claim) -> Option<&'static str> {
        let (names, table, name) = (self.names, self.table, self.name());
        let has = |others: &[&str]| {
            others.iter().any(|it| *it != name && names.named(table, it).is_some())
        };
        let (is_of_accounts, is_own_key) =
            (claim.parent == names.accounts, names.table(table).key == [self.id]);
        let has_key = names.table(table).foreign_keys.iter().any(|it| it.parent == names.accounts);
        let has_holder = is_of_accounts && has(&["user_id", "userid", "owner_id", "owner"]);
        let is_weak = claim.strength <= Strength::Hint;
        let objections = [
            (stem(name).is_none() && AMOUNTS.occur_in(name), "an amount, not a reference"),
            (
                name == "uid" && (has_holder || (has_key && self.kind() == Kind::Text)),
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
            (is_weak && !names.is_overwritable(table, self.id), "the row's own id"),
        ];
        objections.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why)
    }

    /// The table that its whole name ends in before `_id`, or the accounts if it is a role.
    pub fn conventional_parent(self) -> Option<TableId> {
        let (names, table) = (self.names, self.table);
        let name = names.column(table, self.id).name.to_snake_case();
        let stem = ["_id", "_uuid", "_ids"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let parent = match stem {
            Some(stem) => endings(stem)
                .find_map(|ending| names.table_called(table, ending))
                .or_else(|| is_role(stem).then_some(names.accounts))
                .or((stem == "parent").then_some(table))?,
            None if name == "uid" || name == "userid" || is_role(&name) => names.accounts,
            None => return None,
        };
        let key = names.column(parent, names.key_of(parent)?);
        let fits = match name.ends_with("_ids") {
            true => self.kind().holds_text(),
            false => KeyFit::of(key.kind, self.kind())? == KeyFit::Native || stem.is_some(),
        };
        let is_own_key = parent == table && names.table(table).key == [self.id];
        (fits && !is_own_key).then_some(parent)
    }

    /// It follows the convention, although the words before `_id` say nothing by themselves.
    fn by_convention(self) -> Option<Claim> {
        stem(self.name()).filter(|_| self.by_stem().is_none())?;
        Some(Claim { parent: self.conventional_parent()?, strength: Strength::Hint })
    }

    /// Another table's key has this very name, as `tid` or `uid` may be.
    fn by_key_name(self) -> Option<Claim> {
        let (names, name) = (self.names, self.name());
        if name == "id" || !name.ends_with("id") || name.ends_with("uuid") || name.ends_with("guid")
        {
            return None;
        }

        let is_whole = |it: &TableId| {
            names
                .noun(self.table)
                .strip_prefix(names.noun(*it))
                .is_some_and(|it| it.starts_with('_'))
        };
        let parents = names
            .index
            .by_key_name
            .get(name)
            .filter(|it| ![self.table, names.accounts].contains(it));
        let whole = parents.clone().filter(is_whole).max_by_key(|it| names.noun(*it).len());
        let abbreviates =
            |it: &TableId| names.last_word(*it).starts_with(name.trim_end_matches("id"));
        let is_short =
            stem(name).is_none() && name != "uid" && names.table(self.table).key != [self.id];
        let short = || {
            only(parents.clone()).or(only(parents.clone().filter(abbreviates))).filter(|_| is_short)
        };
        Some(Claim { parent: whole.or_else(short)?, strength: Strength::Exact })
    }

    /// The accounts' key has this very name, which is more than `id` or `name`, as `user_no` is.
    fn by_account_key(self) -> Option<Claim> {
        let (names, key) = (self.names, self.names.column(self.names.accounts, self.names.key));
        let own = &names.column(self.table, self.id).name;
        let is_telling = own.to_lowercase().contains(names.last_word(names.accounts));
        (is_telling && own.eq_ignore_ascii_case(&key.name) && stem(self.name()).is_none())
            .then(|| self.of_accounts(Strength::Plain))
    }

    /// A profile, or the password that the accounts lack, may lie under the account's own id. Where
    /// that is a number, another table's rows have the same ones by chance.
    fn by_shared_key(self) -> Option<Claim> {
        let (names, table) = (self.names, self.table);
        let has_password =
            |table| names.columns(table).any(|(_, name, _)| name.contains("password"));
        let is_half = || match names.last_word(table) {
            "profile" => self.kind() == Kind::Uuid,
            word => {
                Words("auth login credential").has(word)
                    && has_password(table)
                    && !has_password(names.accounts)
            }
        };
        (self.name() == "id"
            && names.table(table).key == [self.id]
            && matches!(self.kind(), Kind::Uuid | Kind::Text)
            && self.kind() == names.column(names.accounts, names.key).kind
            && is_half())
        .then(|| self.of_accounts(Strength::Plain))
    }

    /// Where the account id is a user name, a column for user names holds it.
    fn by_text_key(self) -> Option<Claim> {
        let (names, name) = (self.names, self.name());
        let is_about_a_person =
            (names.is_person(name) && !ends_in(name, "host")) || ends_in(name, "who");
        let strength = match () {
            () if self.kind() != Kind::Text || !names.is_keyed_by_name() => return None,
            () if is_role(name) || (is_login(name) && !name.contains("nick")) => Strength::Plain,
            () if is_about_a_person => Strength::Hint,
            () => return None,
        };
        Some(self.of_accounts(strength))
    }

    /// The words before `_id` are a table's name or a person's.
    fn by_stem(self) -> Option<Claim> {
        let (names, table, stem) = (self.names, self.table, stem(self.name())?);
        let plain = |parent| Some(Claim { parent, strength: Strength::Plain });
        let is_party = is_agent(stem)
            || PARTIES.has(stem)
            || (stem == "member" && names.noun(table).ends_with(stem));
        match self.names.table_named(table, stem) {
            _ if stem == "parent" => plain(table),
            // As text, a `uid` is more often a unique id than a user's.
            None if self.name().ends_with("_uid")
                && (self.kind() == Kind::Integer || (is_party && names.is_keyed_by_name())) =>
            {
                plain(names.accounts)
            }
            // In `follows`, `follow_id` is who is followed.
            Some(parent) if parent != table || !self.pairs_people() => plain(parent),
            _ => (is_party || self.pairs_people()).then(|| self.of_accounts(Strength::Hint)),
        }
    }

    /// It is named after a table with no `_id`, where that is the schema's way or the table stands
    /// for people. Elsewhere `page` is as likely a page's number.
    fn by_bare_name(self) -> Option<Claim> {
        let (names, table, name) = (self.names, self.table, self.name());
        let is_own_parent = name.strip_suffix("_parent") == Some(names.last_word(table));
        let last = name.rsplit('_').next().filter(|word| is_role(word));
        let parent = if is_own_parent {
            table
        } else {
            self.names.table_named(table, last.unwrap_or(name))?
        };
        let is_whole = ends_in(name, names.noun(parent));
        let is_convention = names.prefix(table).is_some() && (is_whole || !name.contains('_'));
        let is_alike = self.kind() == Kind::Integer
            && names.column(parent, names.key_of(parent)?).kind == Kind::Integer;
        let is_named = is_own_parent || is_convention || (is_whole && names.is_person(name));
        (stem(name).is_none() && is_named && is_alike && parent != names.accounts)
            .then_some(Claim { parent, strength: Strength::Exact })
    }

    /// It is a word for a person, with no `_id`.
    fn by_role(self) -> Option<Claim> {
        let (names, table, name) = (self.names, self.table, self.name());
        let flags = self.values.are_flags(table, self.id);
        let is_flag =
            flags.unwrap_or(matches!(self.kind(), Kind::Boolean | Kind::Integer | Kind::Number));
        let is_empty = flags.is_none();
        let is_like_key = self.kind() == names.column(names.accounts, names.key).kind
            && self.kind() != Kind::Text;
        let is_text_for_a_number = self.kind() == Kind::Text
            && names.column(names.accounts, names.key).kind == Kind::Integer;
        let is_usual =
            name == names.last_word(names.accounts) || ["owner", "author"].contains(&name);
        let strength = match () {
            () if stem(name).is_some() || (self.kind() == Kind::Text && ends_in(name, "host")) => {
                return None;
            }
            () if ["uid", "userid", "whodunnit"].contains(&name) => Strength::Plain,
            () if name.ends_with("_by") && is_role(name) => {
                if is_text_for_a_number {
                    Strength::Hint
                } else {
                    Strength::Plain
                }
            }
            () if is_usual
                && is_like_key
                && (is_empty || !is_flag)
                && !names.noun(table).contains("member") =>
            {
                Strength::Plain
            }
            () if !names.is_person(name) && name != "who" => return None,
            () if name == "creator" || !is_flag => Strength::Hint,
            () if is_empty && (is_role(name) || name.ends_with("_to")) => Strength::Hint,
            () => return None,
        };
        Some(self.of_accounts(strength))
    }

    /// It is an array of people. A number in one could be anybody's, so the account id must be none.
    fn by_plural(self) -> Option<Claim> {
        let (names, one) = (self.names, singular(self.name()));
        (self.kind() == Kind::Array
            && one != self.name()
            && (names.is_person(&one) || one == "member")
            && names.column(names.accounts, names.key).kind != Kind::Integer)
            .then(|| self.of_accounts(Strength::Hint))
    }

    /// The word for an account comes first, as in `user_id_from`, `fk_user_modif` and `user1_id`.
    fn by_account_word(self) -> Option<Claim> {
        let (names, name) = (self.names, self.name());
        let word = names.last_word(names.accounts);
        let rest = name.trim_start_matches("fk_").trim_start_matches("id_").strip_prefix(word)?;
        let rest = rest.trim_start_matches('_');
        let is_marked = !name.starts_with(word)
            || rest.starts_with("id_")
            || rest.starts_with("id1")
            || rest.starts_with("id2");
        let rest = rest.trim_start_matches("id_").trim_end_matches("id").trim_end_matches('_');
        let is_qualifier = QUALIFIERS.has(rest);
        let is_alike = self.kind() == names.column(names.accounts, names.key).kind;
        let is_open = || names.table_named(self.table, rest).is_none();
        (is_alike && (is_qualifier || (is_marked && is_open())) && self.table != names.accounts)
            .then(|| self.of_accounts(Strength::Plain))
    }

    /// Its values are as long as account ids, which are too long to match by chance.
    fn by_length(self) -> Option<Claim> {
        self.values
            .are_like_long_ids(self.table, self.id)?
            .then(|| self.of_accounts(Strength::Chance))
    }

    /// Whether a table is no more than a person and this column, which is named after the table.
    fn pairs_people(self) -> bool {
        let (names, table) = (self.names, self.table);
        let start = |name: &str| String::from_iter(name.chars().take(5));
        let others = names
            .columns(table)
            .filter(|(other, ..)| *other != self.id)
            .filter_map(|(_, name, _)| stem(name));
        let is_person = |stem: &str| {
            let named = self.names.table_named(table, stem);
            names.is_person(stem) && named.is_none_or(|it| it == table || it == names.accounts)
        };
        let says_more =
            |(_, name, it): (_, &str, &Column)| it.kind == Kind::Text && ends_in(name, "value");
        matches!(Vec::from_iter(others)[..], [other] if is_person(other))
            && !names.columns(table).any(says_more)
            && names.table(table).key != [self.id]
            && start(self.name()) == start(names.last_word(table))
    }
}
