//! How a row is tied to an account, and so which of its columns are about that account's person.

use heck::ToSnakeCase;

use super::details::{Detail, is_about_another};
use super::{Words, ends_in, singular};
use crate::schema::{Column, ColumnId, Schema, Table, TableId};

/// What a row is to the person whom it points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// It is their account, or an earlier version of it.
    Account,
    /// It describes them, as a profile, an address or a way to sign in does.
    Description,
    /// It is theirs, as an order or a session is.
    Holder,
    /// They made it, and it may be about anyone.
    Author,
    /// It is an entry about them, which anyone may have made.
    Topic,
    /// They have some other part in it, as its assignee or its reviewer.
    Other,
}

const HOLDERS: Words =
    Words("user uid userid account customer member subscriber person profile buyer email holder");
const AUTHORS: Words = Words(
    "author actor sender creator created_by poster owner causer whodunnit commenter reporter \
     uploader from_user inviter invited_by history_user",
);
const TOPICS: Words = Words("object item auditable record subject entity model resource target");
const DESCRIPTIONS: Words = Words(
    "profile detail customer billing_info payment_method address email email_address email_change \
     phone phone_number identity social_account oauth_account account login external_login_user \
     open_id credential authenticator two_factor usermeta",
);
/// Those of them whose column `name` is the person's.
const NAMED: Words = Words("profile customer");
/// A user's rows in these tables describe other people.
const THIRD_PARTIES: Words = Words(
    "contact invitation invite referral lead recipient guest attendee friend client dependent \
     beneficiary applicant candidate patient vendor supplier company organization team shop store \
     venue listing property place site server host domain node",
);
/// Those of them that have one row for each person.
const PEOPLE: Words = Words("contact guest attendee applicant candidate");
const RELATIVES: Words = Words("emergency kin spouse");
const HISTORIES: Words = Words(
    "history historical hist version audit aud archive revision log backup old snapshot change",
);
const DOCUMENTS: Words = Words(
    "data payload properties props changes changeset object meta metadata details settings extra \
     attributes profile info values context claims traits snapshot params",
);

impl Tie {
    /// The tie by a column that points at an account. `is_typed` if another column says that it does.
    pub fn of(table: &Table, column: ColumnId, accounts: &Table, is_typed: bool) -> Self {
        let stem = stem(&table.columns[column]);
        let is_holder = HOLDERS.end(&stem) || ends_in(&stem, &singular(&accounts.name));
        let is_plain = !is_about_another(&stem, &singular(&accounts.name));
        match () {
            () if history_link(table, accounts) == Some(column) => Self::Account,
            () if is_of_email_changes(table) && stem.contains("email") => Self::Holder,
            () if AUTHORS.end(&stem) => Self::Author,
            () if is_typed && TOPICS.end(&stem) => Self::Topic,
            // A guest with the person's own address is the person.
            () if stem == "email" && PEOPLE.name_table(&table.name) => Self::Holder,
            () if THIRD_PARTIES.name_table(&table.name) && is_holder => Self::Author,
            () if !(is_holder && is_plain) && table.key != [column] => Self::Other,
            () if table.key == [column] || DESCRIPTIONS.name_table(&table.name) => {
                Self::Description
            }
            () => Self::Holder,
        }
    }

    /// The tie of a row that points at one which describes the person, and at no account.
    pub fn below_description(table: &Table) -> Self {
        if THIRD_PARTIES.name_table(&table.name) { Self::Other } else { Self::Holder }
    }

    /// Whether the row's columns are about the person, unless their names say otherwise.
    pub fn is_close(self) -> bool {
        matches!(self, Self::Account | Self::Description | Self::Holder)
    }

    /// The columns of `table` that are about the person. `link` is the one that points at them.
    pub fn details(self, table: &Table, link: Option<ColumnId>) -> Vec<(ColumnId, Detail)> {
        let own = link.map(|link| stem(&table.columns[link])).unwrap_or_default();
        let detail = |(id, column): (ColumnId, &Column)| {
            let detail = self.detail(table, &column.name.to_snake_case(), &own);
            let is_free = Some(id) != link && !table.is_in_foreign_key(id);
            let detail = detail.filter(|detail| is_free && detail.fits(column))?;
            let may_have_parts = self == Self::Account
                || self == Self::Description
                || matches!(column.kind, crate::schema::Kind::Json)
                || DOCUMENTS.end(&column.name.to_snake_case());
            (detail != Detail::Unknown || may_have_parts).then_some((id, detail))
        };
        table.visible_columns().filter_map(detail).collect()
    }

    fn detail(self, table: &Table, name: &str, own: &str) -> Option<Detail> {
        let role = own.trim_end_matches("_user");
        let own_part = name.strip_prefix(role).filter(|_| !role.is_empty());
        match (own_part.and_then(|rest| rest.strip_prefix('_')), Detail::named(name)) {
            (_, Some((Detail::Email, _))) if self.is_close() && is_of_email_changes(table) => {
                Some(Detail::Email)
            }
            (_, Some((Detail::UserName, _))) if own_part.is_some() => Some(Detail::UserName),
            (Some("name"), _) => Some(Detail::FullName),
            (Some(_), Some((detail, prefix))) if !is_about_another(prefix, own) => Some(detail),
            // It is no trace of the person, but nobody else's row is the place for it either.
            (_, _) if self == Self::Account && RELATIVES.occur_in(name) => Some(Detail::Other),
            (_, Some((_, prefix))) if is_about_another(prefix, own) => None,
            (_, Some((detail, _))) if self.is_close() => Some(detail),
            (_, Some((Detail::Ip, _))) if self == Self::Author => Some(Detail::Ip),
            (_, Some(_)) => None,
            _ if is_about_another(name, own) => None,
            _ => match (self, name) {
                // Beside a real name, it is what the person signs in with.
                (Self::Account, "name")
                    if table
                        .columns
                        .iter()
                        .any(|it| Detail::of_name(&it.name) == Some(Detail::FullName)) =>
                {
                    Some(Detail::UserName)
                }
                (Self::Account, "name") => Some(Detail::FullName),
                (Self::Description, "name") if NAMED.name_table(&table.name) => {
                    Some(Detail::FullName)
                }
                (Self::Account | Self::Description, "uid" | "sub" | "account_id") => {
                    Some(Detail::ProviderId)
                }
                (Self::Holder, "key") if Words("token key").name_table(&table.name) => {
                    Some(Detail::Secret)
                }
                (Self::Author | Self::Other, _) => None,
                _ => Some(Detail::Unknown),
            },
        }
    }
}

/// In such a table, `from_email` and `to_email` are one person's.
fn is_of_email_changes(table: &Table) -> bool {
    singular(&table.name).contains("email_change")
}

/// A column's name without its `_id`.
fn stem(column: &Column) -> String {
    let name = column.name.to_snake_case();
    let stem = ["_id", "_uuid", "_pk"].iter().find_map(|suffix| name.strip_suffix(suffix));
    stem.unwrap_or(&name).to_owned()
}

/// Whether a table's name says that each row is a person, as `profiles` and `actors` do.
pub fn is_named_for_people(table: &Table) -> bool {
    HOLDERS.name_table(&table.name) || AUTHORS.name_table(&table.name)
}

/// Whether a column holds the `key` of a row of `parent`, by its foreign key or else by its name.
pub fn points_at(
    schema: &Schema,
    (table, column): (TableId, ColumnId),
    (parent, key): (TableId, ColumnId),
) -> bool {
    let (found, other) = (&schema.tables[table], &schema.tables[parent]);
    match found.foreign_keys.iter().find(|it| it.columns.contains(&column)) {
        Some(it) => it.parent == parent && it.columns == [column] && it.parent_columns == [key],
        None => {
            found.columns[column].kind == other.columns[key].kind
                && ends_in(&stem(&found.columns[column]), &singular(&other.name))
        }
    }
}

/// If `table` holds earlier versions of the rows of `accounts`: its column for the account's key.
pub fn history_link(table: &Table, accounts: &Table) -> Option<ColumnId> {
    let (name, noun) = (singular(&table.name), singular(&accounts.name));
    let noun = noun.rsplit('_').next()?;
    if table.label == accounts.label || !name.contains(noun) {
        return None;
    }
    let is_history = name.replace(noun, "_").split('_').any(|word| HISTORIES.has(word));
    let named = |name: &str| table.columns.iter().position(|it| it.name.to_snake_case() == name);
    let copies = accounts.visible_columns().map(|(_, column)| column.name.to_snake_case());
    let has_copy =
        copies.into_iter().any(|it| Detail::named(&it).is_some() && named(&it).is_some());
    let key =
        accounts.key.first().and_then(|key| named(&accounts.columns[*key].name.to_snake_case()));
    let link = named(&format!("{noun}_id")).or(key.filter(|key| table.key != [*key]));
    link.filter(|_| is_history && has_copy)
}
