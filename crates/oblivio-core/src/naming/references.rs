//! Guesses what a column with no foreign key points at, from names and types alone.

use heck::ToSnakeCase;

use super::{ends_in, is_address, is_role, singular};
use crate::schema::{Column, ColumnId, Kind, Schema, Table, TableId};

/// What a column with no foreign key seems to hold.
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

/// Judges columns against the tables of one schema.
pub struct Guesser<'a> {
    schema: &'a Schema,
    accounts: TableId,
    account_id: ColumnId,
    singulars: Vec<String>,
}

impl<'a> Guesser<'a> {
    /// `account_id` is the column of `accounts` that an account is known by.
    pub fn new(schema: &'a Schema, accounts: TableId, account_id: ColumnId) -> Self {
        let singulars = schema.tables.iter().map(|table| singular(&table.name)).collect();
        Self { schema, accounts, account_id, singulars }
    }

    /// What one row of each table is called, in snake case.
    pub fn singulars(&self) -> &[String] {
        &self.singulars
    }

    /// What a column looks like, unless a foreign key says what it is.
    pub fn lookalike(&self, id: TableId, column_id: ColumnId) -> Option<Lookalike> {
        let table = &self.schema.tables[id];
        let column = &table.columns[column_id];
        if table.is_in_foreign_key(column_id)
            || column.generated
            || (id, column_id) == (self.accounts, self.account_id)
        {
            return None;
        }
        if is_address(column) {
            return Some(Lookalike::Address);
        }
        let name = column.name.to_snake_case();
        if let Some(stem) = name.strip_suffix("_ids") {
            let parent = self.named_by(id, stem).filter(|_| column.kind.holds_text())?;
            return self.key_of(parent).map(|_| Lookalike::Keys(parent));
        }
        let stem = ["_id", "_uuid"].iter().find_map(|suffix| name.strip_suffix(suffix));
        // `history_id` beside `history_type` is the row's own number.
        let typed = stem.filter(|_| table.key != [column_id]);
        if let Some(type_column) = typed.and_then(|stem| type_column(table, stem)) {
            // `user_type` beside `user_id` is more often a kind of user than a table's name.
            let named = stem.and_then(|stem| self.table_named_by(id, stem));
            if named.is_none() {
                return Some(Lookalike::TypedKey(type_column));
            }
        }
        let parent = match stem {
            Some(stem) => self.named_by(id, stem)?,
            None if name == "uid" || name == "userid" || is_role(&name) => self.accounts,
            None => return None,
        };
        let key = self.key_of(parent)?;
        let is_own_key = parent == id && table.key == [column_id];
        let fits = match KeyFit::of(self.schema.tables[parent].columns[key].kind, column.kind)? {
            KeyFit::Native => true,
            KeyFit::Converted | KeyFit::Unpacked => stem.is_some(),
        };
        (fits && !is_own_key).then_some(Lookalike::Key(parent))
    }

    /// The one column by which a table's rows are known.
    pub fn key_of(&self, table: TableId) -> Option<ColumnId> {
        match self.schema.tables[table].key[..] {
            [key] => Some(key),
            _ => (table == self.accounts).then_some(self.account_id),
        }
    }

    fn named_by(&self, own: TableId, stem: &str) -> Option<TableId> {
        let role = || is_role(stem).then_some(self.accounts);
        self.table_named_by(own, stem).or_else(role).or((stem == "parent").then_some(own))
    }

    /// The table with the longest name that `stem` ends in; of those, one in the same schema.
    fn table_named_by(&self, own: TableId, stem: &str) -> Option<TableId> {
        let tables = &self.schema.tables;
        let named = |id: &TableId| tables[*id].is_writable() && ends_in(stem, &self.singulars[*id]);
        let rank = |id: &TableId| {
            let beside = tables[*id].namespace == tables[own].namespace;
            (self.singulars[*id].len(), beside, *id == self.accounts)
        };
        (0..tables.len()).filter(named).max_by_key(rank)
    }
}

/// Whether a type column's value, such as `App\Models\User`, names `table`.
pub fn names_table(value: &str, table: &Table) -> bool {
    let (value, table) = (singular(value), singular(&table.name));
    ends_in(&value, &table) || ends_in(&table, &value)
}

fn type_column(table: &Table, stem: &str) -> Option<ColumnId> {
    let wanted = format!("{stem}_type");
    let is_it =
        |column: &Column| column.kind == Kind::Text && column.name.to_snake_case() == wanted;
    table.columns.iter().position(is_it)
}
