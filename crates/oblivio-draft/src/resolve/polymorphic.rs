//! Ids whose table another column names: `x_type` with `x_id`, and Django's content types.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use oblivio_core::naming::singular;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::edges::{Edge, Evidence};

use crate::evidence::facts::Facts;
use crate::evidence::sample::Row;
use crate::evidence::words::{ANY_ROW, ANY_TABLE, Words};

#[derive(Clone, Copy, Debug)]
enum Naming {
    /// The column holds the name of a class.
    Class,
    /// It points at a row of this table, which has `app_label` and `model`.
    ContentType(TableId),
}

#[derive(Debug)]
pub(crate) struct Polymorphic {
    pub table: TableId,
    pub id: ColumnId,
    type_column: ColumnId,
    naming: Naming,
    /// The tables that the sample names, each with the literals that do.
    seen: BTreeMap<TableId, Vec<String>>,
}

pub(crate) fn find(facts: &Facts) -> Vec<Polymorphic> {
    let columns =
        facts.tables().flat_map(|table| facts.columns(table).map(move |(id, ..)| (table, id)));
    let free = columns.filter(|(table, id)| {
        // `log_id` beside `log_type` is the entry's own number.
        facts.table(*table).key != [*id]
            && !facts.table(*table).is_in_foreign_key(*id)
            && !facts.column(*table, *id).generated
    });
    free.filter_map(|(table, id)| {
        by_content_type(facts, table, id).or_else(|| by_class(facts, table, id))
    })
    .collect()
}

fn by_content_type(facts: &Facts, table: TableId, id: ColumnId) -> Option<Polymorphic> {
    let name = facts.name(table, id);
    let prefix = name.strip_suffix("object_id").or(name.strip_suffix("object_pk"))?;
    let type_column = facts.named(table, &format!("{prefix}content_type_id"))?;
    let types = facts.table(table).foreign_keys_on(&[type_column]).next()?.parent;
    let (app, model) = (facts.named(types, "app_label")?, facts.named(types, "model")?);
    let rows = facts.rows_with(types, facts.key_of(types)?, &facts.sample.keys(table, type_column));
    let named = |row: &Row| {
        facts.schema.table_named(&format!("{}_{}", row[app].as_str()?, row[model].as_str()?))
    };
    let seen =
        rows.into_iter().flatten().filter_map(named).map(|parent| (parent, Vec::new())).collect();
    Some(Polymorphic { table, id, type_column, naming: Naming::ContentType(types), seen })
}

fn by_class(facts: &Facts, table: TableId, id: ColumnId) -> Option<Polymorphic> {
    let name = facts.name(table, id);
    let stem = ["_id", "_key", "_uuid", "_pk"].iter().find_map(|it| name.strip_suffix(it));
    let stem = stem.or(ANY_ROW.has(name).then_some(name))?;
    let own = ["table_name", "type", "class", "model", "kind", "table"]
        .map(|word| if stem == "table" { word.to_owned() } else { format!("{stem}_{word}") });
    let general =
        ANY_TABLE.iter().map(|it| -> &str { it }).chain([stem]).filter(|_| ANY_ROW.has(stem));
    let names =
        own.iter().map(String::as_str).map(|it| (it, true)).chain(general.map(|it| (it, false)));
    let is_text =
        |column: &ColumnId| *column != id && facts.column(table, *column).kind == Kind::Text;
    let (type_column, is_own) = names
        .into_iter()
        .find_map(|(name, is_own)| Some((facts.named(table, name).filter(is_text)?, is_own)))?;
    let mut seen = BTreeMap::<_, Vec<_>>::new();
    for class in BTreeSet::from_iter(facts.sample.texts(table, type_column)) {
        if let Some(parent) = table_of_class(facts, table, class).filter(|_| is_a_name(class)) {
            seen.entry(parent).or_default().push(facts.sql_text(table, class));
        }
    }
    // `user_type` beside `user_id` is more often a kind of user than a table's name.
    let is_a_table = facts.tables().any(|other| facts.noun(other) == stem);
    // `api_key` beside `api_type` points at nothing.
    let is_plain = !name.ends_with("_key") && (is_own || facts.sample.rows(table).is_empty());
    let is_reference = is_plain || !seen.is_empty();
    (is_reference && (!is_a_table || seen.len() > 1)).then_some(Polymorphic {
        table,
        id,
        type_column,
        naming: Naming::Class,
        seen,
    })
}

fn is_a_name(class: &str) -> bool {
    class.chars().all(|c| c.is_ascii_alphanumeric() || "_:.\\".contains(c))
}

/// `Billing::Invoice` is `billing_invoices` or `invoices`. The name must be the table's, not a role's.
fn table_of_class(facts: &Facts, own: TableId, class: &str) -> Option<TableId> {
    let name = singular(class);
    let last = singular(class.rsplit([':', '\\', '.']).next().unwrap_or_default());
    let found = facts.table_named(own, &name)?;
    let noun = facts.noun(found);
    (noun == name || noun == last || noun.ends_with(&format!("_{last}")) || last == "principal")
        .then_some(found)
}

impl Polymorphic {
    /// The edges to the tables that the sample names.
    pub fn seen(&self, facts: &Facts) -> Vec<Edge> {
        self.seen.keys().filter_map(|parent| self.edge_to(facts, *parent)).collect()
    }

    /// Whether rows that were not sampled, or are not written yet, may name other tables.
    pub fn is_open(&self, facts: &Facts) -> bool {
        !facts.sample.is_whole(self.table) || facts.sample.rows(self.table).is_empty()
    }

    /// The edge to a table that the sample does not name, by the framework's convention.
    pub fn unseen(&self, facts: &Facts, parent: TableId) -> Option<Edge> {
        self.edge_to(facts, parent)
            .filter(|_| !self.seen.contains_key(&parent) && parent != self.table)
    }

    fn edge_to(&self, facts: &Facts, parent: TableId) -> Option<Edge> {
        let type_column = facts.sql_column(self.table, self.type_column);
        let (when, type_names) = match (self.naming, self.seen.get(&parent)) {
            (Naming::ContentType(types), _) => {
                let (app, model) = facts.table(parent).name.rsplit_once('_')?;
                let (app, model) = (facts.sql_text(types, app), facts.sql_text(types, model));
                let (types, test) =
                    (facts.sql_table(types), format!("app_label = {app} AND model = {model}"));
                (
                    format!("{type_column} IN (SELECT id FROM {types} WHERE {test})"),
                    vec![app, model],
                )
            }
            (Naming::Class, Some(classes)) if classes.len() > 1 => {
                (format!("{type_column} IN ({})", classes.join(", ")), classes.clone())
            }
            (Naming::Class, Some(classes)) => {
                (format!("{type_column} = {}", classes.first()?), classes.clone())
            }
            (Naming::Class, None) => {
                let class = facts.sql_text(self.table, &self.class_of(facts, parent));
                (format!("{type_column} = {class}"), vec![class])
            }
        };
        let edge = Edge::new(facts, self.table, self.id, parent, Evidence::Type)?;
        facts.fits(facts.column(self.table, self.id).kind, parent).then_some(Edge {
            when: Some(when),
            type_names,
            ..edge
        })
    }

    /// Spelt as the sample spells other classes, or else as Rails or Laravel would.
    fn class_of(&self, facts: &Facts, parent: TableId) -> String {
        let mut classes =
            facts.sample.texts(self.table, self.type_column).filter(|class| is_a_name(class));
        let (noun, example) = (facts.noun(parent), classes.next());
        let is_laravel = || {
            facts
                .schema
                .table_named("migrations")
                .is_some_and(|table| facts.named(table, "batch").is_some())
                || ["personal_access_tokens", "failed_jobs", "model_has_roles"]
                    .iter()
                    .any(|it| facts.schema.table_named(it).is_some())
        };
        let is_of_tables =
            Words("table table_name collection").end(facts.name(self.table, self.type_column));
        match example {
            _ if example.map_or(is_of_tables, |it| {
                facts.schema.table_named(it).is_some() && singular(it) != it
            }) =>
            {
                facts.table(parent).name.clone()
            }
            Some(class) if class == class.to_snake_case() => noun.to_owned(),
            _ if example.map_or_else(is_laravel, |class| class.starts_with("App\\")) => {
                format!("App\\Models\\{}", noun.to_upper_camel_case())
            }
            _ => noun.to_upper_camel_case(),
        }
    }
}
