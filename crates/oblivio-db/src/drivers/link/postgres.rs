//! Converts PostgreSQL's values.

use oblivio_core::value::Value;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{Column, Postgres, Row};

use crate::statement::Param;

type PgQuery<'q> = Query<'q, Postgres, PgArguments>;

pub(crate) fn bind(query: PgQuery<'_>, param: Param) -> PgQuery<'_> {
    match param {
        Param::One(Value::Int(number)) => query.bind(number),
        Param::One(Value::Blob(bytes)) => query.bind(bytes),
        Param::One(value) => query.bind(value.to_text()),
        Param::Integers(numbers) => query.bind(numbers),
        Param::Texts(texts) => query.bind(texts),
    }
}

pub(crate) fn decode(row: &PgRow) -> sqlx::Result<Vec<Value>> {
    // The numbers of these types in `pg_type` never change.
    const BOOL: u32 = 16;
    const BYTEA: u32 = 17;
    const INT8: u32 = 20;
    const INT4: u32 = 23;
    let mut cells = Vec::with_capacity(row.len());
    for (at, column) in row.columns().iter().enumerate() {
        let cell = match column.type_info().oid().map(|oid| oid.0) {
            Some(INT8) => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Int),
            Some(INT4) => {
                row.try_get_unchecked::<Option<i32>, _>(at)?.map(|n| Value::Int(n.into()))
            }
            Some(BOOL) => {
                row.try_get_unchecked::<Option<bool>, _>(at)?.map(|b| Value::Int(b.into()))
            }
            Some(BYTEA) => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Blob),
            _ => row.try_get_unchecked::<Option<_>, _>(at)?.map(Value::Text),
        };
        cells.push(cell.unwrap_or(Value::Null));
    }
    Ok(cells)
}
