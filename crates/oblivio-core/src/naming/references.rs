//! Decides what a column with no foreign key points at: by its strongest claim that stands.
//!
//! `check` decides by names and types alone, and `init` by a sample of the values too.

use super::claims::{Candidate, Claim, Strength};
use super::tables::is_of_a_library;
use super::{Names, ends_in, is_address, is_role, singular, stem};
use crate::schema::{ColumnId, Kind, Table, TableId};

/// Rows outlive their parents where no foreign key guards them, so some values may be missing.
const ENOUGH_AGREEMENT: f64 = 0.5;

/// What the data says of a column. Each answer is `None` if it says nothing.
pub trait Values {
    /// The share of its values that are keys of `parent`.
    fn agreement(&self, _table: TableId, _column: ColumnId, _parent: TableId) -> Option<f64> {
        None
    }

    /// Whether all its values are 0 or 1.
    fn are_flags(&self, _table: TableId, _column: ColumnId) -> Option<bool> {
        None
    }

    /// Whether all its values are lists in JSON.
    fn are_lists(&self, _table: TableId, _column: ColumnId) -> Option<bool> {
        None
    }

    /// Whether its values are as long as account ids, and those too long to match by chance.
    fn are_like_long_ids(&self, _table: TableId, _column: ColumnId) -> Option<bool> {
        None
    }
}

struct NoValues;

impl Values for NoValues {}

/// What says that a column with no foreign key points where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// A name that plainly says so, or any name with values that agree.
    Name,
    /// A name that suggests it, and no data either way.
    Guess,
    /// Values that could be nothing else.
    Data,
}

/// Where a column with no foreign key points.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    /// The table whose key it holds.
    pub parent: TableId,
    /// What says so.
    pub basis: Basis,
    /// A table of profiles or accounts whose key it could hold just as well.
    pub rival: Option<TableId>,
    /// Whether it holds a list of keys.
    pub is_list: bool,
}

/// What a column with no foreign key seems to hold, so that the policy must say something of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookalike {
    /// The key of a row of this table.
    Key(TableId),
    /// A list of such keys.
    Keys(TableId),
    /// The key of a row of whichever table this other column names.
    TypedKey(ColumnId),
    /// An email address.
    Address,
}

/// How a column of one type can hold a key of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFit {
    /// The types are the same, or the column is a usual place for such a key.
    Native,
    /// The key has to be converted, as an integer does to become text.
    Converted,
    /// A binary key has to be written out as text or as a UUID.
    Unpacked,
}

impl KeyFit {
    /// `None` if the column cannot hold the key.
    pub fn of(key: Kind, column: Kind) -> Option<Self> {
        match (key, column) {
            (_, Kind::Untyped) | (Kind::Uuid, Kind::Text) => Some(Self::Native),
            (Kind::Integer, Kind::Text | Kind::Number) | (Kind::Text, Kind::Uuid) => {
                Some(Self::Converted)
            }
            (Kind::Binary, Kind::Text | Kind::Uuid) => Some(Self::Unpacked),
            _ => (key == column).then_some(Self::Native),
        }
    }
}

impl Names<'_> {
    /// Whether no foreign key, and nothing else in the catalogue, says what the column is.
    fn is_open(&self, table: TableId, id: ColumnId) -> bool {
        !self.table(table).is_in_foreign_key(id)
            && !self.column(table, id).generated
            && (table, id) != (self.accounts, self.key)
    }

    /// Whether a column of this kind can hold the parent's key.
    pub fn fits(&self, kind: Kind, parent: TableId) -> bool {
        let fit =
            self.key_of(parent).and_then(|key| KeyFit::of(self.column(parent, key).kind, kind));
        matches!(fit, Some(KeyFit::Native | KeyFit::Converted))
    }

    /// Where a column points, if no foreign key says. The error says why a column that is named like
    /// a reference is none.
    pub fn resolve(
        &self,
        table: TableId,
        id: ColumnId,
        values: &dyn Values,
    ) -> Result<Option<Pointer>, &'static str> {
        if !self.is_open(table, id) || is_address(self.column(table, id)) {
            return Ok(None);
        }
        let column = Candidate { names: self, values, table, id };
        let (mut claims, mut why) = (column.claims(), None);
        claims.sort_by_key(|claim| std::cmp::Reverse(claim.strength));
        for claim in claims {
            // A provider's id for the person may well equal the account id.
            if claim.strength == Strength::Chance && why.is_some() {
                break;
            }
            match weigh_with_profile(column, claim) {
                Ok(None) => {}
                Ok(pointer) => return Ok(pointer),
                Err(reason) if claim.strength > Strength::Chance => why = why.or(Some(reason)),
                Err(_) => {}
            }
        }
        why.map_or(Ok(None), Err)
    }

    /// What `check` takes a column for: what the names alone resolve it to, or else what it would be
    /// by the commonest convention, since only the application's author can rule that out.
    pub fn lookalike(&self, table: TableId, id: ColumnId) -> Option<Lookalike> {
        if !self.is_open(table, id) {
            return None;
        }
        if is_address(self.column(table, id)) {
            return Some(Lookalike::Address);
        }
        if let Some(type_column) = self.type_column(table, id) {
            return Some(Lookalike::TypedKey(type_column));
        }
        let resolved = self.resolve(table, id, &NoValues).ok().flatten();
        let resolved =
            resolved.filter(|it| it.basis == Basis::Name && !is_of_a_library(self.noun(table)));
        let column = Candidate { names: self, values: &NoValues, table, id };
        let parent = resolved.map(|it| it.parent).or_else(|| column.conventional_parent())?;
        Some(if column.is_list() { Lookalike::Keys(parent) } else { Lookalike::Key(parent) })
    }

    /// `x_type` beside `x_id`.
    fn type_column(&self, table: TableId, id: ColumnId) -> Option<ColumnId> {
        let name = self.name(table, id);
        let stem = ["_id", "_uuid"].iter().find_map(|suffix| name.strip_suffix(suffix))?;
        let found = self.named(table, &format!("{stem}_type"))?;
        // `history_id` beside `history_type` is the row's own number, and `user_type` beside
        // `user_id` is more often a kind of user than a table's name.
        (self.column(table, found).kind == Kind::Text
            && self.table(table).key != [id]
            && super::endings(stem).all(|ending| self.table_called(table, ending).is_none()))
        .then_some(found)
    }
}

/// A word for a person may stand for their profile, where that has a number of its own. The values
/// decide, and else what the schema's foreign keys of such names point at.
fn weigh_with_profile(column: Candidate, claim: Claim) -> Result<Option<Pointer>, &'static str> {
    let Candidate { names, values, table, id } = column;
    let name = names.name(table, id);
    let is_open = claim.parent == names.accounts
        && !column.is_list()
        && !name.contains(names.last_word(names.accounts))
        && !ends_in(name, "uid");
    let Some(profile) = names.index.profile.filter(|it| is_open && it.table != table) else {
        return weigh(column, claim);
    };
    let [of_account, of_profile] =
        [claim, Claim { parent: profile.table, ..claim }].map(|it| weigh(column, it));
    let (Ok(Some(account)), Ok(Some(other))) = (of_account, of_profile) else {
        let is_told = matches!(of_profile, Ok(Some(_)))
            && of_account.is_err()
            && column.objection(claim).is_none();
        return if is_told { of_profile } else { of_account };
    };
    let [for_account, for_profile] =
        [account, other].map(|it| values.agreement(table, id, it.parent));
    Ok(Some(match for_account.zip(for_profile) {
        Some((one, two)) if one > two => account,
        Some((one, two)) if one < two => other,
        _ if profile.is_usual => Pointer { rival: Some(account.parent), ..other },
        _ => Pointer { rival: Some(other.parent), ..account },
    }))
}

/// Holds a claim against the objections, the types and the values. `None` if the types rule it out.
fn weigh(column: Candidate, claim: Claim) -> Result<Option<Pointer>, &'static str> {
    let (Candidate { names, values, table, id }, Claim { parent, strength }) = (column, claim);
    let (name, kind) = (names.name(table, id), names.column(table, id).kind);
    if let Some(why) = column.objection(claim) {
        return Err(why);
    }
    let Some(key) = names.key_of(parent) else { return Ok(None) };
    let pointer = |basis| Pointer { parent, basis, rival: None, is_list: column.is_list() };
    if column.is_list() {
        return match values.are_lists(table, id) {
            Some(false) => Err("a list that is not JSON, which no rule can edit"),
            _ if strength < Strength::Plain && stem(name).is_none() => {
                Ok(Some(pointer(Basis::Guess)).filter(|_| strength == Strength::Hint))
            }
            _ => Ok(kind.holds_text().then(|| pointer(Basis::Name))),
        };
    }
    if !names.fits(kind, parent) {
        return Ok(None);
    }
    let key_kind = names.column(parent, key).kind;
    let is_alike = kind == key_kind || kind == Kind::Untyped || key_kind == Kind::Uuid;
    let is_plain = strength >= Strength::Plain;
    let may_be_key =
        kind != Kind::Text || stem(name).is_some() || is_role(name) || names.is_keyed_by_name();
    let basis = match values.agreement(table, id, parent) {
        Some(share) if share >= ENOUGH_AGREEMENT && strength == Strength::Chance => Basis::Data,
        Some(share) if share >= ENOUGH_AGREEMENT => Basis::Name,
        Some(_) if is_plain && is_alike && stem(name) == Some(names.last_word(parent)) => {
            Basis::Name
        }
        Some(_) => return Err("its values are not keys of that table"),
        None if strength == Strength::Chance => return Ok(None),
        None if is_plain && (is_alike || parent == names.accounts) => Basis::Name,
        None if is_alike && may_be_key => Basis::Guess,
        None if name.ends_with("_by") => Basis::Guess,
        None => return Err("its type says that it is more likely a name than a key"),
    };
    Ok(Some(pointer(basis)))
}

/// Whether a type column's value, such as `App\Models\User`, names `table`.
pub fn names_table(value: &str, table: &Table) -> bool {
    let (value, table) = (singular(value), singular(&table.name));
    ends_in(&value, &table) || ends_in(&table, &value)
}
