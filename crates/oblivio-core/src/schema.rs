//! A snapshot of a database's catalogue, in terms that no one database owns.

use std::collections::{HashMap, HashSet};

/// A table's position in [`Schema::tables`].
pub type TableId = usize;
/// A column's position in [`Table::columns`].
pub type ColumnId = usize;

/// A database's position in [`Schema::databases`].
pub type DatabaseId = usize;

/// The database that has the accounts.
pub const MAIN: DatabaseId = 0;
/// What a policy calls it.
pub const MAIN_NAME: &str = "main";

/// Every table that can hold data, in all of a policy's databases.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Tables, views and their like. Partitions are folded into their root.
    pub tables: Vec<Table>,
    /// The main database, and then the others in the policy's order.
    pub databases: Vec<Database>,
}

/// What holds for all the tables of one database.
#[derive(Clone, Debug, Default)]
pub struct Database {
    /// What the labels of its tables begin with, before a colon. Empty for the main one.
    pub name: String,
    /// Whether its catalogue was not read, so that none of its tables is known.
    pub is_absent: bool,
    /// Whether `Users` and `users` are one name.
    pub names_ignore_case: bool,
    /// Changes when a foreign key is added, so that a transaction can tell that this is out of date.
    pub stamp: String,
    /// The role that reads and writes, as a `GRANT` names it.
    pub role: String,
}

/// A table, or something that can be read like one.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// What policies and reports call it: with its schema only where SQL would need that, and as
    /// `analytics:events` outside the main database.
    pub label: String,
    /// The database that it is in.
    pub database: DatabaseId,
    /// Its schema, where the database has them.
    pub namespace: Option<String>,
    /// Its own name.
    pub name: String,
    /// What it is.
    pub kind: TableKind,
    /// How its rows are kept.
    pub storage: Storage,
    /// Whether its rows lie in partitions.
    pub partitioned: bool,
    /// Whether tables inherit from it that count as tables of their own, so that its statements
    /// must leave their rows out.
    pub has_heirs: bool,
    /// Whether its constraints replace or skip a row where others would fail.
    pub resolves_conflicts: bool,
    /// Whether it has a unique index on an expression.
    pub has_computed_key: bool,
    /// Its columns, the hidden ones last.
    pub columns: Vec<Column>,
    /// The primary key, or else a unique key with no NULLs. May be empty.
    pub key: Vec<ColumnId>,
    /// The columns that single out a row: the key, or the database's own row address.
    pub identity: Vec<ColumnId>,
    /// The foreign keys from this table.
    pub foreign_keys: Vec<ForeignKey>,
    /// The indexes on plain columns, the primary key's included.
    pub indexes: Vec<Index>,
    /// The text of the triggers that run when a row changes, if any do.
    pub triggers: Option<String>,
    /// The table whose words it holds, if it is a full-text index that no trigger keeps in step.
    pub stale_index_of: Option<TableId>,
    /// The conditions that each of its rows must meet.
    pub checks: Vec<Check>,
    /// What the role may do.
    pub access: Access,
}

/// The kinds of [`Table`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableKind {
    /// An ordinary or partitioned table.
    #[default]
    Table,
    /// A table that an SQLite module keeps, such as a full-text index.
    Virtual,
    /// A view, which has no rows of its own.
    View,
    /// A stored query result: scanned, never written.
    MaterializedView,
}

/// What becomes of a change to a [`Table`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// It counts once its transaction commits.
    #[default]
    Ordinary,
    /// It counts at once, and no rollback undoes it.
    NoTransactions,
    /// The row as it was stays in the table's history.
    Versioned,
    /// A full-text index that keeps no content, and so can neither delete nor change a row.
    Contentless,
    /// The table is published for replication with nothing to identify its rows by, so the database refuses it.
    Unidentified,
}

/// A `CHECK` constraint.
#[derive(Clone, Debug)]
pub struct Check {
    /// What a message calls it.
    pub name: String,
    /// The condition, which a row passes unless it is false.
    pub sql: String,
    /// Whether every row is known to pass. If not, a change to any column can fail on it.
    pub is_validated: bool,
}

/// A role's rights on a table.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The role may not use the table's schema.
    pub lacks_usage: bool,
    /// Which of `SELECT`, `UPDATE` and `DELETE` it lacks.
    pub lacks: Vec<&'static str>,
    /// Why it would not see every row even with those rights.
    pub hidden: Option<Hidden>,
}

/// Why the role cannot see some rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    /// Row security applies to the role.
    RowSecurity,
    /// The table stands for those that the catalogue leaves out, with their foreign keys.
    Unlisted,
    /// The rows are on another server.
    Remote,
    /// The table needs an SQLite module that this build lacks.
    MissingModule,
}

impl Access {
    /// Why the role cannot read every row, if it cannot.
    pub fn why_unreadable(&self) -> Option<&'static str> {
        match self.hidden {
            Some(Hidden::Unlisted) => {
                Some("the server may hide tables from the role, and their foreign keys with them")
            }
            _ if self.lacks_usage || self.lacks.contains(&"SELECT") => {
                Some("the role may not read it")
            }
            Some(Hidden::RowSecurity) => Some("row security hides rows from the role"),
            Some(Hidden::Remote) => Some("its rows are on another server"),
            Some(Hidden::MissingModule) => Some("it needs an SQLite extension"),
            None => None,
        }
    }
}

/// A column.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// The family of its type.
    pub kind: Kind,
    /// Its type as a cast names it, without a length.
    pub sql_type: String,
    /// The most characters that it holds.
    pub max_length: Option<usize>,
    /// Whether it takes NULL.
    pub nullable: bool,
    /// Whether its equality ignores letter case.
    pub ignores_case: bool,
    /// Whether it does so only for A to Z.
    pub folds_only_ascii: bool,
    /// Its collation, where a statement may have to name it.
    pub collation: Option<String>,
    /// The quoted table and key that it points at, if it may spell that key in ways that only the
    /// database knows to be equal.
    pub spelt_by: Option<(String, String)>,
    /// Whether every update of the row sets it to the time.
    pub updates_itself: bool,
    /// Whether the database computes it.
    pub generated: bool,
    /// Whether it can point at a large object, which outlives its row.
    pub holds_large_objects: bool,
    /// Whether it is the database's own, such as `rowid`.
    pub hidden: bool,
}

/// Common names for a row's creation time. Stored retention periods depend on this list.
const CREATED: [&str; 7] = [
    "created_at",
    "date_joined",
    "inserted_at",
    "created",
    "created_on",
    "created_unix",
    "registered_at",
];

impl Column {
    /// Whether its name says that it holds the time at which its row was made.
    pub fn is_creation_time(&self) -> bool {
        CREATED.iter().any(|name| name.eq_ignore_ascii_case(&self.name))
    }
}

/// Families of column types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Integers of any width.
    Integer,
    /// Decimal and floating-point numbers.
    Number,
    /// True or false.
    Boolean,
    /// Text of any length.
    #[default]
    Text,
    /// A UUID.
    Uuid,
    /// A date or timestamp.
    Time,
    /// Typed JSON.
    Json,
    /// An array, read and written as JSON.
    Array,
    /// A type with text inside and a syntax of its own, such as XML: scanned, never rewritten.
    Markup,
    /// Bytes.
    Binary,
    /// An SQLite column with no type, which keeps whatever it is given.
    Untyped,
    /// Any other type, known by its text.
    Other,
}

impl Kind {
    /// Whether a value can have an address or an id written inside it.
    pub fn holds_text(self) -> bool {
        matches!(self, Self::Text | Self::Json | Self::Array | Self::Untyped)
    }
}

/// A declared foreign key.
#[derive(Clone, Debug)]
pub struct ForeignKey {
    /// The pointing columns.
    pub columns: Vec<ColumnId>,
    /// The table pointed at.
    pub parent: TableId,
    /// The columns pointed at.
    pub parent_columns: Vec<ColumnId>,
    /// Whether no connection can write a row that breaks it.
    pub enforced: bool,
    /// What the database is told to do with the row when its parent goes. It is a hint for drafts.
    pub on_delete: OnDelete,
}

/// An `ON DELETE` clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnDelete {
    /// The row goes too.
    Cascade,
    /// The row stays, and stops pointing.
    SetNull,
    /// Anything else, or the catalogue does not say.
    Other,
}

impl OnDelete {
    /// Reads the clause's action, such as `CASCADE`.
    pub fn named(action: &str) -> Self {
        match action {
            "CASCADE" => Self::Cascade,
            "SET NULL" => Self::SetNull,
            _ => Self::Other,
        }
    }
}

/// An index.
#[derive(Clone, Debug)]
pub struct Index {
    /// Its name, where a statement may ask for it.
    pub name: Option<String>,
    /// Its columns, in order.
    pub columns: Vec<ColumnId>,
    /// Whether it refuses duplicates.
    pub unique: bool,
    /// The condition of a partial index.
    pub predicate: Option<String>,
}

impl Schema {
    /// Whether any table is known to have a trigger.
    pub fn has_triggers(&self) -> bool {
        self.tables.iter().any(|table| table.triggers.is_some())
    }

    /// The tables of one database.
    pub fn of(tables: Vec<Table>, database: Database) -> Self {
        Self { tables, databases: vec![database] }
    }

    /// Adds another database under this name. Without its catalogue, it is absent.
    pub fn add_database(&mut self, name: &str, catalogue: Option<Self>) {
        let (database, first, is_absent) =
            (self.databases.len(), self.tables.len(), catalogue.is_none());
        let Self { tables, mut databases } = catalogue.unwrap_or_default();
        let own = databases.pop().unwrap_or_default();
        self.databases.push(Database { name: name.to_owned(), is_absent, ..own });
        self.tables.extend(tables.into_iter().map(|mut table| {
            table.foreign_keys.iter_mut().for_each(|key| key.parent += first);
            let stale_index_of = table.stale_index_of.map(|id| id + first);
            Table { label: format!("{name}:{}", table.label), database, stale_index_of, ..table }
        }));
    }

    /// Removes tables, with the foreign keys that point at them.
    pub fn remove_tables(&mut self, removed: &HashSet<TableId>) {
        let kept = (0..self.tables.len()).filter(|id| !removed.contains(id));
        let new_ids = HashMap::<_, _>::from_iter(kept.zip(0..));
        let tables = std::mem::take(&mut self.tables).into_iter().enumerate();
        for (_, mut table) in tables.filter(|(id, _)| !removed.contains(id)) {
            table.foreign_keys.retain(|key| !removed.contains(&key.parent));
            table.foreign_keys.iter_mut().for_each(|key| key.parent = new_ids[&key.parent]);
            table.stale_index_of = table.stale_index_of.and_then(|id| new_ids.get(&id).copied());
            self.tables.push(table);
        }
    }

    /// The database that a name in a policy begins with, and the rest of the name.
    pub fn split_name<'n>(&self, name: &'n str) -> (DatabaseId, &'n str) {
        let named = name.split_once(':').and_then(|(prefix, rest)| {
            let other = self.databases.iter().skip(1).position(|it| it.name == prefix);
            let main = (prefix == MAIN_NAME).then_some(MAIN);
            Some((other.map(|at| at + 1).or(main)?, rest))
        });
        named.unwrap_or((MAIN, name))
    }

    /// The table that a policy means by `name`, with or without its schema.
    pub fn table_named(&self, name: &str) -> Option<TableId> {
        self.named_among(name, 0..self.tables.len())
    }

    fn named_among(
        &self,
        name: &str,
        mut ids: impl Iterator<Item = TableId> + Clone,
    ) -> Option<TableId> {
        let (database, bare) = self.split_name(name);
        let by_label = |id: &TableId| {
            let table = &self.tables[*id];
            table.database == database && self.same_name(table, table.own_label(), bare)
        };
        let in_full = |id: &TableId| {
            let table = &self.tables[*id];
            let rest = table.namespace.as_ref().and_then(|n| bare.strip_prefix(n));
            table.database == database
                && rest.and_then(|rest| rest.strip_prefix('.')) == Some(&table.name)
        };
        ids.clone().find(by_label).or_else(|| ids.find(in_full))
    }

    /// The column of `table` called `name`.
    pub fn column_named(&self, table: TableId, name: &str) -> Option<ColumnId> {
        let table = &self.tables[table];
        table.columns.iter().position(|column| self.same_name(table, &column.name, name))
    }

    /// Whether a rule for `table` can point at `parent`. The main database is erased last, so nothing
    /// in it can follow from a row of another.
    pub fn can_point(&self, table: TableId, parent: TableId) -> bool {
        [MAIN, self.tables[table].database].contains(&self.tables[parent].database)
    }

    fn same_name(&self, table: &Table, a: &str, b: &str) -> bool {
        let database = self.databases.get(table.database);
        a == b || (database.is_some_and(|it| it.names_ignore_case) && a.eq_ignore_ascii_case(b))
    }
}

/// [`Schema::table_named`] for many names, each in constant time.
pub(crate) struct TableNames<'a> {
    schema: &'a Schema,
    /// By each spelling, in lower case.
    tables: HashMap<String, Vec<TableId>>,
}

impl<'a> TableNames<'a> {
    pub fn of(schema: &'a Schema) -> Self {
        let mut tables = HashMap::<_, Vec<_>>::new();
        for (id, table) in schema.tables.iter().enumerate() {
            let in_full = table.namespace.as_ref().map(|it| format!("{it}.{}", table.name));
            for name in in_full.as_deref().into_iter().chain([table.own_label()]) {
                tables.entry(name.to_ascii_lowercase()).or_default().push(id);
            }
        }
        Self { schema, tables }
    }

    pub fn find(&self, name: &str) -> Option<TableId> {
        let alike = self.tables.get(&self.schema.split_name(name).1.to_ascii_lowercase())?;
        self.schema.named_among(name, alike.iter().copied())
    }
}

impl Table {
    /// Its label without the name of its database.
    pub fn own_label(&self) -> &str {
        let rest = self.label.split_once(':').filter(|_| self.database != MAIN);
        rest.map_or(&self.label, |(_, rest)| rest)
    }

    /// Whether a column is a second id of its rows, as the `uuid` beside a number is.
    pub fn is_public_id(&self, id: ColumnId) -> bool {
        let column = &self.columns[id];
        let name = column.name.to_lowercase().replace('_', "");
        self.key != [id]
            && !self.is_in_foreign_key(id)
            && matches!(column.kind, Kind::Uuid | Kind::Text | Kind::Untyped)
            && ["uuid", "guid", "publicid"].contains(&name.as_str())
    }

    /// The columns that the application declared.
    pub fn visible_columns(&self) -> impl Iterator<Item = (ColumnId, &Column)> + Clone {
        self.columns.iter().enumerate().filter(|(_, c)| !c.hidden)
    }

    /// The columns that can point at large objects.
    pub fn large_object_columns(&self) -> Vec<ColumnId> {
        self.visible_columns()
            .filter(|(_, column)| column.holds_large_objects)
            .map(|(id, _)| id)
            .collect()
    }

    /// Whether rules can change its rows.
    pub fn is_writable(&self) -> bool {
        matches!(self.kind, TableKind::Table | TableKind::Virtual)
    }

    /// The columns' names, as a policy lists them.
    pub fn names(&self, columns: &[ColumnId]) -> String {
        let names: Vec<_> = columns.iter().map(|c| self.columns[*c].name.as_str()).collect();
        names.join(", ")
    }

    /// `table.column`, for a message.
    pub fn place(&self, columns: &[ColumnId]) -> String {
        match columns {
            [_] => format!("{}.{}", self.label, self.names(columns)),
            _ => format!("{}.({})", self.label, self.names(columns)),
        }
    }

    /// Whether an index finds the rows with given values in `columns`.
    pub fn is_indexed(&self, columns: &[ColumnId]) -> bool {
        // An index that leaves out only NULLs is as good as a whole one.
        let usable = |index: &&Index| {
            index.predicate.as_ref().is_none_or(|predicate| {
                let words: Vec<_> = predicate.trim_matches(['(', ')']).split(' ').collect();
                matches!(words[..], [name, "IS", "NOT", "NULL"]
                    if name.trim_matches('"') == self.names(columns))
            })
        };
        let mut leads = self.indexes.iter().filter(usable).filter_map(|i| i.columns.first());
        columns == self.identity || leads.any(|lead| columns.contains(lead))
    }

    /// Whether at most one row has given values in `columns`.
    pub fn is_unique(&self, columns: &[ColumnId]) -> bool {
        columns == self.identity
            || self.indexes.iter().any(|index| {
                index.unique
                    && index.predicate.is_none()
                    && index.columns.iter().all(|column| columns.contains(column))
            })
    }

    /// Whether the column is part of any foreign key.
    pub fn is_in_foreign_key(&self, column: ColumnId) -> bool {
        self.foreign_keys.iter().any(|key| key.columns.contains(&column))
    }

    /// The foreign keys on exactly these columns, in any order.
    pub fn foreign_keys_on(&self, columns: &[ColumnId]) -> impl Iterator<Item = &ForeignKey> {
        self.foreign_keys.iter().filter(|key| {
            key.columns.len() == columns.len() && key.columns.iter().all(|c| columns.contains(c))
        })
    }
}
