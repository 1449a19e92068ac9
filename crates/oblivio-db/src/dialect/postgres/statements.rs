//! Statements about rows, for Postgres.

use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::value::Value;

use super::Postgres;
use crate::dialect::statements::{
    Among, Compare, Expressions, Filters, Names, UpdateFrom, VALUES, Writes,
};
use crate::sql;
use crate::statement::{Param, Sql};

/// Whether casting `value` to the column's type is sure not to fail, as far as is known here.
fn fits(value: &Value, column: &Column) -> bool {
    match (column.kind, value) {
        (Kind::Binary, Value::Blob(_)) => true,
        (_, Value::Null | Value::Blob(_)) => false,
        (Kind::Integer, value) => value.as_int().is_some(),
        (Kind::Uuid, value) => {
            value.as_str().is_some_and(|text| uuid::Uuid::try_parse(text).is_ok())
        }
        (Kind::Number, Value::Text(text)) => text.parse::<f64>().is_ok(),
        (_, value) => value.as_str().is_none_or(|text| !text.contains('\0')),
    }
}

/// A value as the input of its type.
fn spell(value: &Value) -> String {
    match value {
        Value::Blob(bytes) => format!("\\x{}", hex::encode(bytes)),
        _ => value.to_text(),
    }
}

fn array<'a>(values: impl Iterator<Item = &'a Value>, integers: bool) -> Sql {
    match integers {
        true => Param::Integers(values.map(Value::as_int).collect()).into(),
        false => Param::Texts(values.map(|v| (!v.is_null()).then(|| spell(v))).collect()).into(),
    }
}

/// As text that compares byte for byte, whatever the column's collation.
fn plain_text(cell: Sql) -> Sql {
    sql!["(CAST(", cell, " AS text) COLLATE \"C\")"]
}

/// Those that Postgres's text can hold.
fn texts(texts: Vec<String>) -> Param {
    Param::Texts(texts.into_iter().filter(|text| !text.contains('\0')).map(Some).collect())
}

impl Names for Postgres {}

impl Expressions for Postgres {
    fn readable(&self, expression: Sql, column: &Column) -> Sql {
        match column.kind {
            Kind::Integer => sql!["CAST(", expression, " AS bigint)"],
            Kind::Array => self.json_of(expression),
            Kind::Binary => expression,
            // `1.00` points at 1.
            Kind::Number if column.sql_type == "numeric" => {
                sql!["CAST(trim_scale(CAST(", expression, " AS numeric)) AS text)"]
            }
            _ => sql!["CAST(", expression, " AS text)"],
        }
    }

    fn exported(&self, table: &Table, id: ColumnId) -> Sql {
        match table.columns[id].kind {
            // A price keeps its zeros.
            Kind::Number => sql!["CAST(", self.column(table, id), " AS text)"],
            _ => self.readable(self.column(table, id), &table.columns[id]),
        }
    }

    fn typed(&self, value: &Value, column: &Column) -> Sql {
        let text = if value.is_null() { sql!["NULL"] } else { Value::Text(spell(value)).into() };
        sql!["CAST(", text, format!(" AS {})", column.sql_type)]
    }

    fn boolean(&self, truth: bool, column: &Column) -> Sql {
        match column.kind {
            Kind::Integer | Kind::Number => self.typed(&Value::Int(truth.into()), column),
            _ => self.typed(&Value::Text(truth.to_string()), column),
        }
    }

    fn json_of(&self, expression: Sql) -> Sql {
        sql!["CAST(to_json(", expression, ") AS text)"]
    }

    fn same(&self, a: Sql, b: Sql, column: &Column) -> Sql {
        // `json` and `xml` have no equality, but everything has text.
        let sql_type = if column.kind == Kind::Number { "numeric" } else { "text" };
        sql!["CAST(", a, " AS ", sql_type, ") IS NOT DISTINCT FROM CAST(", b, " AS ", sql_type, ")"]
    }

    fn value_as(&self, cell: Sql, column: &Column) -> Sql {
        let sql_type = &column.sql_type;
        match column.kind {
            Kind::Integer => cell,
            Kind::Array => sql![
                "(SELECT a FROM json_to_record(json_build_object('a', CAST(",
                cell,
                format!(" AS json))) AS oblivio_array(a {sql_type}))")
            ],
            _ => sql!["CAST(", cell, format!(" AS {sql_type})")],
        }
    }
}

impl Filters for Postgres {
    fn most_tuples(&self, _: usize) -> usize {
        usize::MAX
    }

    fn among(&self, wanted: &Among) -> Sql {
        let Among { table, columns, compare, .. } = *wanted;
        let text = Column { sql_type: "text".to_owned(), ..Column::default() };
        let native = compare == Compare::Native;
        let types: Vec<_> =
            columns.iter().map(|c| if native { &table.columns[*c] } else { &text }).collect();
        let all_fit =
            |tuple: &&Vec<Value>| tuple.iter().zip(&types).all(|(v, column)| fits(v, column));
        let tuples: Vec<_> = wanted.tuples.iter().filter(all_fit).collect();
        let values = |at: usize| {
            let integers = types[at].kind == Kind::Integer;
            let values = array(tuples.iter().map(|tuple| &tuple[at]), integers);
            // Behind a subquery the planner cannot see how many values there are. It then takes
            // the index instead of weighing thousands of them and reading the whole table.
            let sql_type = if integers { "bigint" } else { &types[at].sql_type };
            sql!["CAST((SELECT CAST(", values, format!(" AS {sql_type}[])) AS {sql_type}[])")]
        };
        let cell = |name: Sql| match compare {
            Compare::Native => name,
            Compare::AsText => sql!["CAST(", name, " AS text)"],
            Compare::Caseless => sql!["lower(CAST(", name, " AS text))"],
        };
        let own = |at: usize| cell(self.column(table, columns[at]));
        // With `= ANY`, every partition would be searched for every key. A join goes to each key's own.
        let is_spread = table.partitioned && columns == table.key;
        if columns.len() == 1 && native && table.is_indexed(columns) && !is_spread {
            return sql![own(0), " = ANY(", values(0), ")"];
        }
        let parts = 0..columns.len();
        let names = || parts.clone().map(|at| format!("oblivio_{at}"));
        let listed = Sql::list(names().map(|name| cell(name.into())));
        let from = sql!["unnest(", Sql::list(parts.clone().map(values)), ") AS oblivio_wanted("];
        let query = sql!["SELECT ", listed, " FROM ", from, Sql::list(names()), ")"];
        let mut condition = sql!["(", Sql::list(parts.clone().map(own)), ") IN (", query, ")"];
        if columns == table.identity && self.moves_rows(table) {
            // Only this form goes straight to a row's address.
            let last = columns.len() - 1;
            condition.push(sql![" AND ", own(last), " = ANY(", values(last), ")"]);
        }
        condition
    }

    fn may_equal(&self, column: Sql, folded: Vec<String>) -> Sql {
        let (text, folded) = (plain_text(column), texts(folded));
        sql!["(lower(btrim(", text.clone(), ")) = ANY(", folded, ") OR ", text, " ~ '[^ -~]')"]
    }

    fn may_read_as(&self, cell: Sql, wanted: Vec<String>) -> Option<Sql> {
        // `IS TRUE` makes it a filter with a hash table, and not a join that could take over the plan.
        Some(sql!["(", plain_text(cell), " IN (SELECT unnest(", texts(wanted), "))) IS TRUE"])
    }

    fn can_join_text(&self) -> bool {
        true
    }

    fn most_subqueries(&self) -> (usize, usize) {
        // A statement takes 65,535 parameters.
        (20_000, 30_000)
    }

    fn select_each(&self, values: Vec<Sql>) -> Sql {
        // A row has at most 1,664 columns.
        let rows = Sql::list(values.into_iter().map(|value| sql!["(", value, ")"]));
        sql!["SELECT oblivio_value FROM (VALUES ", rows, ") AS oblivio_values(oblivio_value)"]
    }

    fn block_count(&self, table: &Table) -> Option<Sql> {
        self.moves_rows(table).then(|| {
            sql![
                "WITH RECURSIVE tree(oid) AS (SELECT CAST(CAST(", Value::Text(self.name(table)),
                " AS regclass) AS oid) UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid) \
                 SELECT max(pg_relation_size(oid)) / CAST(current_setting('block_size') AS bigint) FROM tree"
            ]
        })
    }

    fn in_blocks(&self, table: &Table, from: i64, to: Option<i64>) -> Sql {
        let address = format!("{}.ctid", self.quote(&table.name));
        let below = to.map(|to| format!(" AND {address} < '({to},0)'")).unwrap_or_default();
        format!("{address} >= '({from},0)'{below}").into()
    }
}

impl Writes for Postgres {
    fn update_from(&self) -> Option<&dyn UpdateFrom> {
        Some(self)
    }

    fn moves_rows(&self, table: &Table) -> bool {
        table.identity.iter().any(|column| table.columns[*column].hidden)
    }

    fn delete_together(&self, deletes: &[Sql]) -> Option<Sql> {
        // Foreign keys are checked when the whole statement ends, so no edge has to be cut first.
        let step = |(at, delete): (usize, &Sql)| {
            sql![format!("oblivio_{at} AS ("), delete.clone(), " RETURNING 1)"]
        };
        let counts = (0..deletes.len()).map(|at| format!("(SELECT count(*) FROM oblivio_{at})"));
        let steps = Sql::list(deletes.iter().enumerate().map(step));
        Some(sql!["WITH ", steps, " SELECT ", Sql::list(counts)])
    }
}

impl UpdateFrom for Postgres {
    fn values(&self, columns: &[&Column], rows: Vec<Vec<Value>>) -> Sql {
        let values = |(at, column): (usize, &&Column)| {
            array(rows.iter().map(|row| &row[at]), column.kind == Kind::Integer)
        };
        let names = (0..columns.len()).map(|at| format!("oblivio_{at}"));
        let arrays = Sql::list(columns.iter().enumerate().map(values));
        sql!["unnest(", arrays, ") AS ", VALUES, "(", Sql::list(names), ")"]
    }

    fn returns_joined(&self) -> bool {
        true
    }
}
