//! Conditions on a row, each with a meaning in memory and a spelling in SQL.

use super::database::{Database, RowId, Value};
use super::sql::{Dialect, literal};

/// A condition. None negates a comparison, so SQL's "unknown" can be read as false.
#[derive(Clone, Debug)]
pub enum Condition {
    Equals(usize, Value),
    AtLeast(usize, i64),
    IsNull(usize),
    IsNotNull(usize),
    /// Whether some row of `table` has in `column` what this row has in `own`.
    Exists {
        table: usize,
        column: usize,
        own: usize,
        negated: bool,
    },
    Both(Box<Condition>, Box<Condition>),
}

impl Condition {
    /// Whether the condition is true of a row.
    pub fn holds(&self, db: &Database, id: RowId) -> bool {
        match self {
            Self::Equals(column, value) => db[id][*column].matches(value),
            Self::AtLeast(column, least) => {
                matches!(db[id][*column], Value::Integer(number) if number >= *least)
            }
            Self::IsNull(column) => db[id][*column] == Value::Null,
            Self::IsNotNull(column) => db[id][*column] != Value::Null,
            Self::Exists { table, column, own, negated } => {
                let joins = |other: RowId| db[other][*column].matches(&db[id][*own]);
                db.rows(*table).any(joins) != *negated
            }
            Self::Both(left, right) => left.holds(db, id) && right.holds(db, id),
        }
    }

    /// The condition as a policy gives it, for rows of the table `on`.
    pub fn sql(&self, db: &Database, on: usize, dialect: Dialect) -> String {
        let name = |text: &str| dialect.name(text);
        let this = &db.tables[on];
        let own_name = |column: &usize| name(&this.columns[*column].name);
        match self {
            Self::Equals(column, value) => format!("{} = {}", own_name(column), literal(value)),
            Self::AtLeast(column, least) => format!("{} >= {least}", own_name(column)),
            Self::IsNull(column) => format!("{} IS NULL", own_name(column)),
            Self::IsNotNull(column) => format!("{} IS NOT NULL", own_name(column)),
            Self::Exists { table, column, own, negated } => format!(
                "{}EXISTS (SELECT 1 FROM {} o WHERE o.{} = {}.{})",
                if *negated { "NOT " } else { "" },
                name(&db.tables[*table].name),
                name(&db.tables[*table].columns[*column].name),
                name(&this.name),
                own_name(own),
            ),
            Self::Both(left, right) => {
                format!("{} AND {}", left.sql(db, on, dialect), right.sql(db, on, dialect))
            }
        }
    }
}

/// Whether an optional `when` lets a row through.
pub fn allows(when: &Option<Condition>, db: &Database, id: RowId) -> bool {
    when.as_ref().is_none_or(|when| when.holds(db, id))
}
