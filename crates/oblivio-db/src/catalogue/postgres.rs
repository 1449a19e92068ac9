//! Reads PostgreSQL's catalogue. `pg_catalog` also lists what the role may not read, which
//! `information_schema` would hide.

use std::collections::{HashMap, HashSet};

use oblivio_core::schema::{
    Access, Check, Column, ColumnId, Database, ForeignKey, Hidden, Index, Kind, OnDelete, Schema,
    Storage, Table, TableId, TableKind,
};
use oblivio_core::value::Value;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::session::Session;

const RELATIONS: &str = "
    SELECT c.oid::int8, n.nspname AS namespace, c.relname AS name, c.relkind AS kind,
           pg_table_is_visible(c.oid) AS visible, c.relispopulated AS populated,
           ARRAY(SELECT inhparent::int8 FROM pg_inherits WHERE inhrelid = c.oid) AS parents,
           EXISTS (SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0
                   AND NOT a.attisdropped AND a.attinhcount = 0) AS has_own_columns,
           EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS has_children,
           has_schema_privilege(n.oid, 'USAGE') AS usage,
           has_table_privilege(c.oid, 'SELECT') AS select,
           has_any_column_privilege(c.oid, 'UPDATE') AS update,
           has_table_privilege(c.oid, 'DELETE') AS delete,
           row_security_active(c.oid) AS row_security,
        c.relkind = 'r' AND c.relreplident IN ('d', 'n')
            AND (c.relreplident = 'n' OR NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary))
            AND (n.nspname, c.relname) IN (SELECT schemaname, tablename FROM pg_publication_tables
                JOIN pg_publication USING (pubname) WHERE pubdelete AND pubupdate) AS unidentified,
           (SELECT string_agg(code, ' ') FROM (
                SELECT p.prosrc FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
                WHERE t.tgrelid = c.oid AND NOT t.tgisinternal AND t.tgenabled <> 'D'
                UNION ALL
                SELECT pg_get_ruledef(r.oid) FROM pg_rewrite r WHERE r.ev_class = c.oid AND r.ev_type <> '1'
            ) AS triggers(code)) AS triggers
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    ORDER BY 2, 3";

/// A domain counts as the type beneath it, since a cast to it would run its checks.
const COLUMNS: &str = "
    WITH RECURSIVE base(oid, root, typmod, required) AS (
        SELECT oid, oid, -1, false FROM pg_type WHERE typtype <> 'd'
        UNION ALL
        SELECT t.oid, b.root, greatest(t.typtypmod, b.typmod), t.typnotnull OR b.required
        FROM pg_type t JOIN base b ON b.oid = t.typbasetype WHERE t.typtype = 'd')
    SELECT a.attrelid::int8 AS relation, a.attname AS name, t.typname AS type_name,
           t.typcategory AS category, format_type(t.oid, -1) AS sql_type,
           greatest(a.atttypmod, b.typmod) AS typmod, a.attnotnull OR b.required AS required,
           a.attgenerated <> '' OR a.attidentity = 'a' AS generated,
           coalesce(NOT l.collisdeterministic, false) AS loose
    FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN base b ON b.oid = a.atttypid JOIN pg_type t ON t.oid = b.root
    LEFT JOIN pg_collation l ON l.oid = a.attcollation
    WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
      AND (NOT c.relispartition OR pg_partition_root(c.oid) IN (
           SELECT pg_partition_root(conrelid) FROM pg_constraint
           WHERE contype = 'f' AND conparentid = 0 AND pg_partition_root(conrelid) <> conrelid))
    ORDER BY a.attrelid, a.attnum";

/// A part that is an expression has no name.
const INDEXES: &str = "
    SELECT i.indrelid::int8 AS relation, i.indisprimary AS primary, i.indisunique AS unique,
           pg_get_expr(i.indpred, i.indrelid) AS predicate,
           ARRAY(SELECT a.attname FROM unnest(i.indkey) WITH ORDINALITY AS k(number, position)
                 LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.number
                 WHERE k.position <= i.indnkeyatts ORDER BY k.position) AS columns
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
    WHERE i.indisvalid AND m.amname IN ('btree', 'hash')
    ORDER BY i.indisprimary DESC, c.relname";

const FOREIGN_KEYS: &str = "
    SELECT conrelid::int8 AS relation, confrelid::int8 AS parent,
           ARRAY(SELECT attname FROM unnest(conkey) WITH ORDINALITY AS k(number, position)
                 JOIN pg_attribute ON attrelid = conrelid AND attnum = number ORDER BY position) AS columns,
           ARRAY(SELECT attname FROM unnest(confkey) WITH ORDINALITY AS k(number, position)
                 JOIN pg_attribute ON attrelid = confrelid AND attnum = number ORDER BY position) AS parent_columns,
           coalesce((SELECT bool_and(tgenabled <> 'D') FROM pg_trigger WHERE tgconstraint = c.oid), false) AS enforced,
           CASE confdeltype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' ELSE '' END AS on_delete
    FROM pg_constraint c WHERE contype = 'f' AND conparentid = 0 ORDER BY conname";

/// Those of tables, and those that columns have from their domains, in which `VALUE` is the column.
const CHECKS: &str = "
    SELECT conrelid::int8 AS relation, conname AS name, pg_get_expr(conbin, conrelid) AS sql,
        convalidated AS validated
    FROM pg_constraint WHERE contype = 'c' AND conrelid <> 0
    UNION ALL
    SELECT attrelid::int8, conname,
        format('(SELECT %s FROM (SELECT %I AS value) AS oblivio_domain)', pg_get_expr(conbin, 0), attname), true
    FROM pg_constraint JOIN pg_attribute ON atttypid = contypid WHERE contype = 'c' AND NOT attisdropped";

#[derive(Deserialize)]
struct CheckRow {
    relation: i64,
    name: String,
    sql: String,
    validated: bool,
}

#[derive(Deserialize)]
struct Relation {
    oid: i64,
    namespace: String,
    name: String,
    kind: char,
    visible: bool,
    populated: bool,
    parents: Vec<i64>,
    has_own_columns: bool,
    /// The table whose statements also reach its rows.
    #[serde(skip)]
    part_of: Option<i64>,
    #[serde(skip)]
    has_heirs: bool,
    has_children: bool,
    usage: bool,
    select: bool,
    update: bool,
    delete: bool,
    row_security: bool,
    unidentified: bool,
    triggers: Option<String>,
}

#[derive(Deserialize)]
struct Attribute {
    relation: i64,
    name: String,
    type_name: String,
    category: char,
    sql_type: String,
    typmod: i64,
    required: bool,
    generated: bool,
    loose: bool,
}

#[derive(Deserialize)]
struct IndexRow {
    relation: i64,
    primary: bool,
    unique: bool,
    predicate: Option<String>,
    columns: Vec<Option<String>>,
}

#[derive(Deserialize)]
struct KeyRow {
    relation: i64,
    parent: i64,
    columns: Vec<String>,
    parent_columns: Vec<String>,
    enforced: bool,
    on_delete: String,
}

async fn list<T: DeserializeOwned>(session: &mut Session<'_>, query: &str) -> Result<Vec<T>> {
    let rows = session.rows(format!("SELECT row_to_json(r)::text FROM ({query}) r").into()).await?;
    let read = |row: &Value| serde_json::from_str(row.as_str().unwrap_or_default());
    let read = rows.iter().flatten().map(read).collect::<serde_json::Result<_>>();
    read.map_err(|error| Error::failed(format!("the catalogue is not as expected: {error}")))
}

pub(crate) async fn catalogue(session: &mut Session<'_>) -> Result<Schema> {
    let is_old = "SELECT CAST(current_setting('server_version_num') AS integer) < 130000";
    if session.value(is_old.into()).await?.is_true() {
        return Err(Error::input("the server is older than Postgres 13; upgrade it"));
    }
    let role = session.value("SELECT quote_ident(current_user)".into()).await?.to_text();
    let mut relations: Vec<Relation> = list(session, RELATIONS).await?;
    let keys: Vec<KeyRow> = list(session, FOREIGN_KEYS).await?;
    fold_parts(&mut relations, &keys);
    keep_to_named_schemas(session, &mut relations)?;
    let roots: Vec<_> = relations.iter().filter(|relation| relation.part_of.is_none()).collect();
    let tables = roots.iter().map(|r| table(r)).collect();
    let mut schema = Schema::of(tables, Database { role, ..Database::default() });
    let ids: HashMap<i64, TableId> =
        roots.iter().enumerate().map(|(id, root)| (root.oid, id)).collect();
    let parents: HashMap<i64, i64> =
        relations.iter().filter_map(|r| Some((r.oid, r.part_of?))).collect();
    let root_of = |oid: i64| {
        let root = std::iter::successors(Some(oid), |oid| parents.get(oid).copied()).last()?;
        ids.get(&root).copied()
    };

    for part in relations.iter().filter(|relation| relation.part_of.is_some()) {
        if let (Some(root), Some(code)) = (root_of(part.oid), &part.triggers) {
            schema.tables[root].triggers.get_or_insert_default().push_str(code);
        }
    }
    for attribute in list::<Attribute>(session, COLUMNS).await? {
        if let Some(id) = ids.get(&attribute.relation) {
            schema.tables[*id].columns.push(column(attribute));
        }
    }
    for CheckRow { relation, name, sql, validated } in list(session, CHECKS).await? {
        if let Some(id) = ids.get(&relation) {
            schema.tables[*id].checks.push(Check { name, sql, is_validated: validated });
        }
    }
    for row in list::<IndexRow>(session, INDEXES).await? {
        if let Some(id) = ids.get(&row.relation) {
            // With plain inheritance, a unique index says nothing about the children's rows.
            let inherited = roots[*id].has_children && roots[*id].kind != 'p';
            add_index(&mut schema, *id, row, inherited);
        }
    }
    for (table, root) in schema.tables.iter_mut().zip(&roots) {
        choose_identity(table, root.has_children);
    }
    for row in keys {
        let (Some(id), Some(parent)) = (root_of(row.relation), root_of(row.parent)) else {
            continue;
        };
        let named = |table, names: &[String]| -> Option<Vec<ColumnId>> {
            names.iter().map(|name| schema.column_named(table, name)).collect()
        };
        let (Some(columns), Some(parent_columns)) =
            (named(id, &row.columns), named(parent, &row.parent_columns))
        else {
            continue;
        };
        // A key of one partition, or of a table with heirs, leaves other rows unguarded.
        let whole =
            ids.contains_key(&row.relation) && (roots[id].kind == 'p' || !roots[id].has_children);
        let key = ForeignKey {
            columns,
            parent,
            parent_columns,
            enforced: row.enforced && whole,
            on_delete: OnDelete::named(&row.on_delete),
        };
        let keys = &mut schema.tables[id].foreign_keys;
        if !keys.iter().any(|k| {
            (&k.columns, k.parent, &k.parent_columns) == (&key.columns, parent, &key.parent_columns)
        }) {
            keys.push(key);
        }
    }
    for (id, heir) in roots.iter().enumerate() {
        // A foreign key is not inherited, but the column still points where its parent's does.
        let ancestors = std::iter::successors(Some(heir.parents.clone()), |oids: &Vec<i64>| {
            let above = roots
                .iter()
                .filter(|root| oids.contains(&root.oid))
                .flat_map(|root| root.parents.clone());
            Some(above.collect()).filter(|_| !oids.is_empty())
        });
        for parent in ancestors.flatten().filter_map(|oid| ids.get(&oid)) {
            for key in schema.tables[*parent].foreign_keys.clone() {
                let same = |column: &ColumnId| {
                    schema.column_named(id, &schema.tables[*parent].columns[*column].name)
                };
                let columns: Vec<_> = key.columns.iter().filter_map(same).collect();
                if schema.tables[id].foreign_keys_on(&columns).next().is_none() {
                    schema.tables[id].foreign_keys.push(ForeignKey {
                        columns,
                        enforced: false,
                        ..key
                    });
                }
            }
        }
    }
    Ok(schema)
}

/// A partition is part of its parent, and so are children that only split a table's rows. Once one
/// child has columns of its own, or the same column points at different tables in different children,
/// all of them are tables that need rules of their own.
fn fold_parts(relations: &mut [Relation], keys: &[KeyRow]) {
    let parents = HashMap::<_, _>::from_iter(
        relations.iter().filter_map(|it| Some((it.oid, *it.parents.first()?))),
    );
    let root = |oid: i64| std::iter::successors(Some(oid), |oid| parents.get(oid).copied()).last();
    let mut targets = HashMap::<_, HashSet<_>>::new();
    for key in keys.iter().filter(|key| parents.contains_key(&key.relation)) {
        targets.entry((root(key.relation), &key.columns)).or_default().insert(root(key.parent));
    }
    let differs = |key: &&KeyRow| {
        targets.get(&(root(key.relation), &key.columns)).is_some_and(|it| it.len() > 1)
    };
    let differing = HashSet::<_>::from_iter(keys.iter().filter(differs).map(|key| key.relation));
    let apart = relations.iter().filter(|child| {
        child.has_own_columns || child.parents.len() > 1 || differing.contains(&child.oid)
    });
    let mut pending: Vec<i64> = apart.flat_map(|child| child.parents.clone()).collect();
    while let Some(oid) = pending.pop() {
        if let Some(parent) = relations.iter_mut().find(|r| r.oid == oid && !r.has_heirs) {
            (parent.has_heirs, parent.has_children) = (true, false);
            pending.extend(&parent.parents);
        }
    }
    let apart: Vec<_> = relations.iter().filter(|r| r.has_heirs).map(|r| r.oid).collect();
    for relation in relations {
        relation.part_of =
            relation.parents.first().copied().filter(|parent| !apart.contains(parent));
    }
}

/// `public` stays in the search path for the sake of extensions. Its tables must not stand in for
/// those of a schema that the URL names, least of all a mistyped one.
fn keep_to_named_schemas(session: &Session, relations: &mut [Relation]) -> Result<()> {
    let Some(named) = session.schema.map(|names| Vec::from_iter(names.split(',').map(str::trim)))
    else {
        return Ok(());
    };
    if !relations
        .iter()
        .any(|relation| relation.usage && named.contains(&relation.namespace.as_str()))
    {
        let names = named.join(", ");
        return Err(Error::input(format!(
            "the URL's schema `{names}` has no table that the role may use; check its name"
        )));
    }
    for relation in relations {
        relation.visible &= named.contains(&relation.namespace.as_str());
    }
    Ok(())
}

fn table(relation: &Relation) -> Table {
    let Relation { namespace, name, .. } = relation;
    let rights =
        [("SELECT", relation.select), ("UPDATE", relation.update), ("DELETE", relation.delete)];
    Table {
        label: if relation.visible { name.clone() } else { format!("{namespace}.{name}") },
        namespace: Some(namespace.clone()),
        name: name.clone(),
        kind: match relation.kind {
            'm' if relation.populated => TableKind::MaterializedView,
            'v' | 'm' => TableKind::View,
            _ => TableKind::Table,
        },
        storage: if relation.unidentified { Storage::Unidentified } else { Storage::Ordinary },
        partitioned: relation.kind == 'p',
        has_heirs: relation.has_heirs,
        triggers: relation.triggers.clone(),
        access: Access {
            lacks_usage: !relation.usage,
            lacks: rights.iter().filter(|(_, has)| !has).map(|(right, _)| *right).collect(),
            hidden: match relation.kind {
                'f' => Some(Hidden::Remote),
                _ => relation.row_security.then_some(Hidden::RowSecurity),
            },
        },
        ..Table::default()
    }
}

fn column(attribute: Attribute) -> Column {
    let kind = match (attribute.type_name.as_str(), attribute.category) {
        ("int2" | "int4" | "int8", _) => Kind::Integer,
        ("numeric" | "float4" | "float8", _) => Kind::Number,
        ("uuid", _) => Kind::Uuid,
        ("json" | "jsonb", _) => Kind::Json,
        ("bytea", _) => Kind::Binary,
        ("xml" | "tsvector" | "hstore" | "inet" | "ltree", _) | (_, 'C') => Kind::Markup,
        (_, 'A') => Kind::Array,
        (_, 'B') => Kind::Boolean,
        (_, 'D') => Kind::Time,
        (_, 'S') => Kind::Text,
        _ => Kind::Other,
    };
    // The modifier of `varchar(n)` is n and a header of four bytes.
    let max_length = usize::try_from(attribute.typmod - 4).ok().filter(|_| kind == Kind::Text);
    Column {
        kind,
        max_length,
        ignores_case: attribute.loose || attribute.type_name == "citext",
        holds_large_objects: attribute.type_name == "oid",
        name: attribute.name,
        sql_type: attribute.sql_type,
        nullable: !attribute.required,
        generated: attribute.generated,
        ..Column::default()
    }
}

fn add_index(schema: &mut Schema, id: TableId, row: IndexRow, inherited: bool) {
    let named = row.columns.iter().map_while(|name| schema.column_named(id, name.as_ref()?));
    let columns: Vec<_> = named.collect();
    let unique = row.unique && !inherited && columns.len() == row.columns.len();
    let table = &mut schema.tables[id];
    table.has_computed_key |= row.unique && columns.len() < row.columns.len();
    let is_key = row.predicate.is_none() && columns.iter().all(|c| !table.columns[*c].nullable);
    if table.key.is_empty() && (row.primary || (unique && is_key)) {
        table.key.clone_from(&columns);
    }
    if !columns.is_empty() {
        table.indexes.push(Index { name: None, columns, unique, predicate: row.predicate });
    }
}

fn choose_identity(table: &mut Table, has_children: bool) {
    let travels = |column: &ColumnId| table.columns[*column].kind != Kind::Array;
    if !table.key.is_empty() && table.is_unique(&table.key) && table.key.iter().all(travels) {
        table.identity.clone_from(&table.key);
        return;
    }
    // Each partition numbers its rows from the start, so the address alone is not enough there.
    let system = [("tableoid", "oid"), ("ctid", "tid")];
    for (name, sql_type) in system.into_iter().skip(usize::from(!has_children)) {
        table.identity.push(table.columns.len());
        let (name, sql_type) = (name.to_owned(), sql_type.to_owned());
        table.columns.push(Column {
            name,
            sql_type,
            kind: Kind::Other,
            hidden: true,
            ..Column::default()
        });
    }
}
