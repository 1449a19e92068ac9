//! Writes a cell as the JSON value that its column's type calls for.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oblivio_core::schema::Kind;
use oblivio_core::value::Value;
use serde::de::IgnoredAny;

/// Appends the cell to `json`.
pub(super) fn write_json(json: &mut Vec<u8>, cell: &Value, kind: Kind) -> serde_json::Result<()> {
    match (kind, cell) {
        (_, Value::Null) => json.extend(b"null"),
        (Kind::Boolean, Value::Int(number @ (0 | 1))) => {
            serde_json::to_writer(json, &(*number == 1))?
        }
        (_, Value::Int(number)) => serde_json::to_writer(json, number)?,
        (_, Value::Real(number)) if number.is_finite() => serde_json::to_writer(json, number)?,
        // Copied as it is, so that no digit of a number is lost.
        (
            Kind::Boolean | Kind::Integer | Kind::Number | Kind::Json | Kind::Array,
            Value::Text(text),
        ) if serde_json::from_str::<IgnoredAny>(text).is_ok() => json.extend(text.as_bytes()),
        (Kind::Time, Value::Text(text)) => serde_json::to_writer(json, &in_iso_8601(text))?,
        _ => match (readable(cell), cell) {
            (Some(text), _) => serde_json::to_writer(json, text)?,
            (None, Value::Blob(bytes)) => serde_json::to_writer(
                json,
                &serde_json::json!({ "base64": BASE64_STANDARD.encode(bytes) }),
            )?,
            _ => serde_json::to_writer(json, &cell.to_text())?,
        },
    }
    Ok(())
}

/// The cell's text, unless it is a number or bytes that spell none.
pub(super) fn readable(cell: &Value) -> Option<&str> {
    let is_binary = |it: char| it.is_control() && !it.is_whitespace();
    cell.as_str().filter(|text| matches!(cell, Value::Text(_)) || !text.contains(is_binary))
}

/// Databases write `2027-01-31 09:30:00+01`.
fn in_iso_8601(time: &str) -> String {
    let Some((day, clock)) =
        time.split_once(' ').filter(|(day, clock)| day.len() == 10 && !clock.contains(' '))
    else {
        return time.to_owned();
    };
    let lacks_minutes = clock.rfind(['+', '-']).is_some_and(|at| clock.len() - at == 3);
    [day, "T", clock, if lacks_minutes { ":00" } else { "" }].concat()
}
