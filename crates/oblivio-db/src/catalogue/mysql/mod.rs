//! Reads the catalogue of the URL's database, and of the tables elsewhere that point into it.

mod rights;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use oblivio_core::naming::is_address;
use oblivio_core::schema::{
    Check, Column, Database, ForeignKey, Index, Kind, OnDelete, Schema, Storage, Table, TableId,
    TableKind,
};
use oblivio_core::value::Value;

use crate::dialect::Names;
use crate::dialect::mysql::{MySql, keyless, types};
use crate::error::{Error, ErrorKind, Result};
use crate::session::Session;
use crate::sql;
use crate::statement::Sql;

const SERVER: &str =
    "SELECT DATABASE(), CURRENT_USER(), '' /*!80000 'mysql' */ /*M!100600 'mariadb' */";

const FOREIGN_KEYS: &str = "
    SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,
           COLUMN_NAME, REFERENCED_COLUMN_NAME
    FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL
    ORDER BY ORDINAL_POSITION";

const ON_DELETE: &str = "
    SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, DELETE_RULE
    FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = DATABASE()";

// Each of these is about the database that stands for its `?`, and begins with a table's name.

const TABLES: &str = "
    SELECT TABLE_NAME, TABLE_TYPE, TABLE_COLLATION,
           (SELECT TRANSACTIONS FROM information_schema.ENGINES e WHERE e.ENGINE = t.ENGINE)
    FROM information_schema.TABLES t WHERE TABLE_SCHEMA = ? AND TABLE_TYPE <> 'SEQUENCE'";

const COLUMNS: &str = "
    SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_MAXIMUM_LENGTH, IS_NULLABLE,
           COLLATION_NAME, EXTRA, GENERATION_EXPRESSION, PRIVILEGES
    FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? ORDER BY ORDINAL_POSITION";

const MARIADB_CHECKS: &str = "
    SELECT TABLE_NAME, CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS
    WHERE CONSTRAINT_SCHEMA = ?";

const MYSQL_CHECKS: &str = "
    SELECT t.TABLE_NAME, CONSTRAINT_NAME, c.CHECK_CLAUSE
    FROM information_schema.CHECK_CONSTRAINTS c
    JOIN information_schema.TABLE_CONSTRAINTS t USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME)
    WHERE CONSTRAINT_SCHEMA = ? AND t.CONSTRAINT_TYPE = 'CHECK' AND t.ENFORCED = 'YES'";

/// A part that is an expression has no name.
const INDEXES: &str = "
    SELECT TABLE_NAME, INDEX_NAME, NON_UNIQUE, /*!80000 IS_VISIBLE = 'YES' */ /*M! IGNORED = 'NO' */, COLUMN_NAME
    FROM information_schema.STATISTICS
    WHERE TABLE_SCHEMA = ? AND INDEX_TYPE NOT IN ('FULLTEXT', 'SPATIAL', 'VECTOR') ORDER BY SEQ_IN_INDEX";

const TRIGGERS: &str = "
    SELECT EVENT_OBJECT_TABLE, ACTION_STATEMENT FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?";

/// A database, and a table in it.
type Name = (String, String);

/// The rows as text, in which NULL is empty.
async fn list<const N: usize>(session: &mut Session<'_>, query: Sql) -> Result<Vec<[String; N]>> {
    let text = |row: &Vec<Value>| {
        std::array::from_fn(|at| row.get(at).map(Value::to_text).unwrap_or_default())
    };
    Ok(session.rows(query).await?.iter().map(text).collect())
}

async fn about<const N: usize>(
    session: &mut Session<'_>,
    query: &str,
    database: &str,
) -> Result<Vec<[String; N]>> {
    let (before, after) = query.split_once('?').unwrap_or_default();
    list(session, sql![before, Value::from(database), after]).await
}

pub(crate) async fn catalogue(session: &mut Session<'_>) -> Result<Schema> {
    let [own, user, server] = list(session, SERVER.into()).await?.pop().unwrap_or_default();
    if server.is_empty() {
        return Err(Error::input("the server is older than MySQL 8 or MariaDB 10.6; upgrade it"));
    }
    // A server may keep names in lower case.
    if own.is_empty() || session.schema.is_some_and(|named| !named.eq_ignore_ascii_case(&own)) {
        return Err(Error::input("the connection is not in the policy's database; `USE` that one"));
    }
    let mut keys: BTreeMap<(Name, String, Name), Vec<(String, String)>> = BTreeMap::new();
    for [database, table, key, parents, parent, column, target] in
        list(session, FOREIGN_KEYS.into()).await?
    {
        keys.entry(((database, table), key, (parents, parent))).or_default().push((column, target));
    }
    let links: Vec<_> = keys.keys().map(|(child, _, parent)| (child, parent)).collect();
    let outside = pointing_into(&own, &links);

    let (mut names, mut tables) = (BTreeMap::new(), Vec::new());
    for database in BTreeSet::from_iter(outside.iter().map(|name| &name.0).chain([&own])) {
        for (name, mut table) in tables_of(session, database, server == "mariadb").await? {
            let name = (database.clone(), name);
            if outside.contains(&name) {
                (table.label, table.namespace) =
                    (format!("{database}.{}", name.1), Some(name.0.clone()));
            } else if *database != own {
                continue;
            }
            names.insert(name, tables.len());
            tables.push(table);
        }
    }
    let rules = list(session, ON_DELETE.into()).await?.into_iter();
    let rules =
        BTreeMap::from_iter(rules.map(|[database, table, key, rule]| {
            (((database, table), key), OnDelete::named(&rule))
        }));
    for ((child, key, parent), pairs) in &keys {
        let on_delete =
            rules.get(&(child.clone(), key.clone())).copied().unwrap_or(OnDelete::Other);
        if let (Some(child), Some(parent)) = (names.get(child), names.get(parent)) {
            add_foreign_key(&mut tables, *child, *parent, pairs, on_delete);
        }
    }
    for table in tables.iter_mut().filter(|table| table.kind == TableKind::Table) {
        table.identity.clone_from(&table.key);
        if table.key.is_empty() {
            keyless::give_identity(table);
        }
    }
    rights::find(session, &own, &mut tables).await?;
    (0..tables.len()).for_each(|id| follow_parents(&mut tables, id));

    let folded: HashSet<_> = tables.iter().map(|table| table.label.to_ascii_lowercase()).collect();
    let (user, host) = user.rsplit_once('@').unwrap_or_default();
    let database = Database {
        names_ignore_case: folded.len() == tables.len(),
        role: format!("{}@{}", MySql.quote(user), MySql.quote(host)),
        ..Database::default()
    };
    Ok(Schema::of(tables, database))
}

/// The tables of other databases whose foreign keys lead into this one. Unknown to the plan, their
/// `ON DELETE` would decide.
fn pointing_into<'a>(own: &str, links: &[(&'a Name, &Name)]) -> BTreeSet<&'a Name> {
    let mut found = BTreeSet::new();
    loop {
        let known = found.len();
        for (child, parent) in links.iter().filter(|(child, _)| child.0 != own) {
            if parent.0 == own || found.contains(parent) {
                found.insert(*child);
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

async fn tables_of(
    session: &mut Session<'_>,
    database: &str,
    is_mariadb: bool,
) -> Result<BTreeMap<String, Table>> {
    let (mut tables, mut binary, mut updatable) = (BTreeMap::new(), HashSet::new(), HashSet::new());
    for [name, kind, collation, transactions] in about(session, TABLES, database).await? {
        let (kind, storage) = match (kind.as_str(), transactions.as_str()) {
            ("VIEW", _) => (TableKind::View, Storage::Ordinary),
            ("SYSTEM VERSIONED", _) => (TableKind::Table, Storage::Versioned),
            (_, "NO") => (TableKind::Table, Storage::NoTransactions),
            _ => (TableKind::Table, Storage::Ordinary),
        };
        binary.extend((collation == "binary").then(|| name.clone()));
        let table =
            Table { label: name.clone(), name: name.clone(), kind, storage, ..Table::default() };
        tables.insert(name, table);
    }
    let query = if is_mariadb { MARIADB_CHECKS } else { MYSQL_CHECKS };
    let checks = match about(session, query, database).await {
        // MySQL has had them only since 8.0.16.
        Err(error) if !is_mariadb && error.kind == ErrorKind::Statement => Vec::new(),
        checks => checks?,
    };
    for [of, name, clause] in checks {
        // MySQL shows each quote with a backslash before it.
        let sql = if is_mariadb { clause } else { clause.replace("\\'", "'") };
        tables.get_mut(&of).into_iter().for_each(|table| {
            table.checks.push(Check { name: name.clone(), sql: sql.clone(), is_validated: true })
        });
    }
    for [of, name, base, declared, length, nullable, collation, extra, formula, privileges] in
        about(session, COLUMNS, database).await?
    {
        let Some(table) = tables.get_mut(&of) else { continue };
        let holds_text =
            binary.contains(&of) || is_address(&Column { name: name.clone(), ..Column::default() });
        let (kind, sql_type) = types::classify(&base, &declared, holds_text);
        // MariaDB's `JSON` is text with a check.
        let json_check = format!("json_valid({})", MySql.quote(&name));
        let is_json = is_mariadb && table.checks.iter().any(|check| check.sql == json_check);
        updatable.extend(privileges.contains("update").then_some(of));
        table.columns.push(Column {
            name,
            kind: if is_json && kind == Kind::Text { Kind::Json } else { kind },
            sql_type,
            max_length: length.parse().ok().filter(|_| kind == Kind::Text && !is_json),
            nullable: nullable == "YES",
            ignores_case: kind == Kind::Text && types::ignores_ascii_case(&collation),
            // Collations disagree about every other letter, such as the Kelvin sign.
            folds_only_ascii: true,
            collation: Some(collation).filter(|name| !name.is_empty() && name != "binary"),
            generated: !formula.is_empty(),
            updates_itself: extra.to_lowercase().contains("on update"),
            ..Column::default()
        });
    }
    let mut indexes: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for [of, name, repeats, visible, column] in about(session, INDEXES, database).await? {
        let index = (of, name != "PRIMARY", name, repeats == "0", visible == "1");
        indexes.entry(index).or_default().push(column);
    }
    for ((of, _, name, unique, visible), parts) in indexes {
        if let Some(table) = tables.get_mut(&of) {
            add_index(table, visible.then_some(name), unique, &parts);
        }
    }
    for [of, code] in about(session, TRIGGERS, database).await? {
        if let Some(table) = tables.get_mut(&of) {
            table.triggers.get_or_insert_default().push_str(&(code + " "));
        }
    }
    for table in tables.values_mut().filter(|table| !updatable.contains(&table.name)) {
        table.access.lacks.push("UPDATE");
    }
    Ok(tables)
}

fn column_named(table: &Table, name: &str) -> Option<usize> {
    table.columns.iter().position(|column| column.name.to_lowercase() == name.to_lowercase())
}

fn add_index(table: &mut Table, name: Option<String>, unique: bool, parts: &[String]) {
    let columns: Vec<_> = parts.iter().map_while(|part| column_named(table, part)).collect();
    let is_plain = columns.len() == parts.len();
    // An index on a generated column is how MySQL has a partial one.
    let is_computed = !is_plain || columns.iter().any(|id| table.columns[*id].generated);
    table.has_computed_key |= unique && is_computed;
    let is_key = unique && !is_computed && columns.iter().all(|id| !table.columns[*id].nullable);
    if table.key.is_empty() && (is_key || name.as_deref() == Some("PRIMARY")) {
        table.key.clone_from(&columns);
    }
    if !columns.is_empty() {
        table.indexes.push(Index { name, columns, unique: unique && is_plain, predicate: None });
    }
}

fn add_foreign_key(
    tables: &mut [Table],
    id: TableId,
    parent: TableId,
    pairs: &[(String, String)],
    on_delete: OnDelete,
) {
    let found = pairs.iter().map(|(own, theirs)| {
        Some((column_named(&tables[id], own)?, column_named(&tables[parent], theirs)?))
    });
    let Some((columns, parent_columns)) = found.collect::<Option<(Vec<_>, Vec<_>)>>() else {
        return;
    };
    let is_same = |key: &ForeignKey| key.parent == parent && key.parent_columns == parent_columns;
    if !tables[id].foreign_keys_on(&columns).any(is_same) {
        tables[id].foreign_keys.push(ForeignKey {
            columns,
            parent,
            parent_columns,
            enforced: true,
            on_delete,
        });
    }
}

/// Has each pointer read as its parent's key is.
fn follow_parents(tables: &mut [Table], id: TableId) {
    for key in tables[id].foreign_keys.clone() {
        for (own, theirs) in key.columns.iter().zip(&key.parent_columns) {
            let parent = &tables[key.parent];
            let (kind, target) = (parent.columns[*theirs].kind, &parent.columns[*theirs]);
            let can_look_up = key.columns.len() == 1
                && parent.is_unique(&key.parent_columns)
                && parent.access.why_unreadable().is_none();
            let spelt_by = (kind == Kind::Text && target.collation.is_some() && can_look_up)
                .then(|| (MySql.name(parent), MySql.quote(&target.name)));
            let column = &mut tables[id].columns[*own];
            column.spelt_by = spelt_by.or(column.spelt_by.take());
            if column.kind == Kind::Uuid && kind == Kind::Binary {
                column.kind = kind;
            }
        }
    }
}
