//! How values of each type are read, written and compared. The server would take `'1abc'` for 1,
//! so it is never left to compare a value with a column of another type.

use oblivio_core::schema::{Column, Kind};
use oblivio_core::value::Value;
use uuid::Uuid;

use super::BYTES;
use crate::sql;
use crate::statement::Sql;

/// The family of a type, and its name in [`Column::sql_type`]. If the column `holds_text`, a
/// string of bytes is how the application keeps it.
pub(crate) fn classify(name: &str, declared: &str, holds_text: bool) -> (Kind, String) {
    let integer = |name: &str| {
        let sign = if declared.contains("unsigned") { " unsigned" } else { "" };
        (Kind::Integer, format!("{name}{sign}"))
    };
    let kind = match name {
        _ if declared.starts_with("tinyint(1)") || declared == "bit(1)" => Kind::Boolean,
        "tinyint" | "smallint" | "mediumint" => return integer("smallint"),
        "int" => return integer("integer"),
        "bigint" => return integer("bigint"),
        "bit" => Kind::Integer,
        "decimal" | "float" | "double" => Kind::Number,
        "char" | "varchar" | "tinytext" | "text" | "mediumtext" | "longtext" => Kind::Text,
        "date" | "datetime" | "timestamp" | "time" => Kind::Time,
        "json" => Kind::Json,
        "uuid" => Kind::Uuid,
        "binary" if declared == "binary(16)" => Kind::Uuid,
        "binary" | "varbinary" | "tinyblob" | "blob" | "mediumblob" | "longblob" if holds_text => {
            Kind::Text
        }
        "inet4" | "inet6" => Kind::Markup,
        "enum" | "set" | "year" => Kind::Other,
        _ => Kind::Binary,
    };
    (kind, declared.to_owned())
}

/// Whether `A` to `Z` are `a` to `z` wherever they stand. In Turkish `I` is not `i`, and in Czech
/// `cH` is not `ch`, so no collation with a language's own rules counts.
pub(crate) fn ignores_ascii_case(collation: &str) -> bool {
    const PLAIN: [&str; 11] = [
        "general", "unicode", "swedish", "mysql500", "520", "0900", "uca1400", "nopad", "ai", "as",
        "ci",
    ];
    collation.ends_with("_ci") && collation.split('_').skip(1).all(|word| PLAIN.contains(&word))
}

fn is_packed_uuid(column: &Column) -> bool {
    column.kind == Kind::Uuid && column.sql_type != "uuid"
}

fn is_bytes(column: &Column) -> bool {
    matches!(column.kind, Kind::Text | Kind::Binary) && column.collation.is_none() && !column.hidden
}

pub(super) fn readable(cell: Sql, column: &Column) -> Sql {
    let as_bytes = || sql![format!("CONCAT(X'{BYTES:02x}', "), cell.clone(), ")"];
    match column.kind {
        Kind::Binary => as_bytes(),
        Kind::Text if is_bytes(column) => {
            let is_marked = sql!["ASCII(", cell.clone(), format!(") = {BYTES}")];
            sql!["IF(", is_marked, ", ", as_bytes(), ", ", cell.clone(), ")"]
        }
        Kind::Uuid if is_packed_uuid(column) => {
            let hyphen = |text, at| sql!["INSERT(", text, format!(", {at}, 0, '-')")];
            [21, 17, 13, 9].into_iter().fold(sql!["LOWER(HEX(", cell, "))"], hyphen)
        }
        // `1.00` points at 1.
        Kind::Number if column.sql_type.starts_with("decimal") => {
            let trimmed =
                sql!["TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM ", cell.clone(), "))"];
            sql!["IF(LOCATE('.', ", cell.clone(), "), ", trimmed, ", ", cell, ")"]
        }
        // The server would print six digits of it.
        Kind::Number if column.sql_type.starts_with("float") => sql!["CAST(", cell, " AS DOUBLE)"],
        _ if column.sql_type.starts_with("bit(") => sql!["CAST(", cell, " AS UNSIGNED)"],
        _ => cell,
    }
}

/// As [`readable`], but a pointer is read as the key that the server takes it for. Only the server
/// knows whether `José` is `jose` in a collation.
pub(super) fn select(cell: Sql, column: &Column) -> Sql {
    let Some((table, key)) = &column.spelt_by else { return readable(cell, column) };
    let key = format!("oblivio_key.{key}");
    let lookup = format!("COALESCE((SELECT {key} FROM {table} AS oblivio_key WHERE {key} = ");
    sql![lookup, cell.clone(), "), ", cell, ")"]
}

/// What [`readable`] gave, as the column's type.
pub(super) fn from_readable(cell: Sql, column: &Column) -> Sql {
    if is_packed_uuid(column) { sql!["UNHEX(REPLACE(", cell, ", '-', ''))"] } else { cell }
}

/// `None` if the value is none of the column's type.
fn strictly_typed(value: &Value, column: &Column) -> Option<Sql> {
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    Some(match (column.kind, value) {
        (_, Value::Null) => return None,
        (Kind::Integer | Kind::Boolean | Kind::Number, Value::Int(_)) => value.clone().into(),
        // Beside text, a large number would be compared as a floating-point one.
        (Kind::Integer | Kind::Boolean, value) => {
            let text = value.as_str()?;
            text.parse::<i128>().ok().map(|n| n.to_string()).filter(|digits| digits == text)?.into()
        }
        (Kind::Number, value) => Some(value.to_text()).filter(|text| is_number(text))?.into(),
        (Kind::Uuid, value) => {
            let uuid = Uuid::try_parse(&value.to_text()).ok()?;
            match is_packed_uuid(column) {
                true => Value::Blob(uuid.as_bytes().to_vec()).into(),
                false => Value::Text(uuid.to_string()).into(),
            }
        }
        (_, Value::Blob(_)) if is_bytes(column) => value.clone().into(),
        (_, Value::Blob(_)) => Value::from(value.as_str()?).into(),
        _ => Value::Text(value.to_text()).into(),
    })
}

/// A value to write. The server refuses one that does not fit.
pub(super) fn typed(value: &Value, column: &Column) -> Sql {
    strictly_typed(value, column).unwrap_or_else(|| value.clone().into())
}

/// A value to look for. `None` if no cell can equal it.
pub(super) fn comparable(value: &Value, column: &Column) -> Option<Sql> {
    let is_narrow = column.collation.as_ref().is_some_and(|name| !name.starts_with("utf8mb4"));
    let typed = strictly_typed(value, column)?;
    // A letter that the column's character set lacks would be an error.
    let is_foreign = is_narrow && value.as_str().is_some_and(|text| !text.is_ascii());
    Some(if is_foreign { in_collation(typed, column) } else { typed })
}

/// `text` in the column's character set and collation.
pub(super) fn in_collation(text: Sql, column: &Column) -> Sql {
    match &column.collation {
        Some(collation) => {
            let set = collation.split('_').next().unwrap_or_default();
            sql!["CONVERT(", text, format!(" USING {set}) COLLATE {collation}")]
        }
        None => sql!["CAST(", text, " AS BINARY)"],
    }
}

/// The bytes of a value, which no collation makes equal to another's.
pub(super) fn bytes_of(cell: Sql, column: &Column) -> Sql {
    match is_bytes(column) || is_packed_uuid(column) || column.sql_type.starts_with("bit(") {
        true => sql!["CAST(", cell, " AS BINARY)"],
        false => sql!["CAST(CONVERT(", cell, " USING utf8mb4) AS BINARY)"],
    }
}

/// What a cell holds once `value` is written to it.
pub(super) fn as_stored(value: Sql, column: &Column) -> Sql {
    let declared = column.sql_type.split(' ').next().unwrap_or_default();
    let (name, size) = declared.split_at(declared.find('(').unwrap_or(declared.len()));
    let cast = match name {
        "char" => return sql!["RTRIM(", value, ")"],
        "binary" | "decimal" | "date" | "datetime" | "time" | "json" => declared.to_owned(),
        "timestamp" => format!("datetime{size}"),
        "float" | "double" => name.to_owned(),
        _ => return value,
    };
    sql!["CAST(", value, " AS ", cast, ")"]
}
