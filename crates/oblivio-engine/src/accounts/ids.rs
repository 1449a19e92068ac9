//! Account ids and logins: from text, and in the one spelling that equal values share.

use oblivio_core::matching::Equality;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Kind};
use oblivio_core::value::{Key, Value};
use oblivio_db::Result;
use uuid::fmt::{Hyphenated, Simple};

use super::guests::{canonical_guest, guest_of};

/// No application's key is longer, and a line of a wrong file often is.
const LONGEST_KEY: usize = 1_000;

/// Reads a typed key as its column's type. The error says what it should be, without repeating it.
pub fn parse_key(plan: &Plan, text: &str) -> Result<Value, String> {
    parse_cell(plan, plan.subject.key, text)
}

/// As [`parse_key`], for any column of the accounts' table.
pub fn parse_cell(plan: &Plan, id: ColumnId, text: &str) -> Result<Value, String> {
    let table = plan.table(plan.subject.table);
    let (column, text) = (&table.columns[id], text.trim());
    let must_be = |what: &str| format!("is not {what}, as `{}` is", table.place(&[id]));
    match column.kind {
        _ if text.is_empty() => Err("is empty".to_owned()),
        _ if text.len() > LONGEST_KEY => Err(format!("is longer than {LONGEST_KEY} bytes")),
        _ if text.chars().any(|c| c.is_control() || c == char::REPLACEMENT_CHARACTER) => {
            Err("has a control character, or bytes that are not text".to_owned())
        }
        Kind::Integer => match (text.parse(), text.parse::<u64>()) {
            (Ok(number), _) => Ok(Value::Int(number)),
            (_, Ok(large)) if column.sql_type == "bigint unsigned" => {
                Ok(Value::Text(large.to_string()))
            }
            _ => Err(must_be("a whole number")),
        },
        Kind::Number if !text.parse::<f64>().is_ok_and(f64::is_finite) => Err(must_be("a number")),
        Kind::Uuid => {
            let uuid = uuid::Uuid::try_parse(text.trim_start_matches("0x"))
                .map_err(|_| must_be("a UUID"))?;
            Ok(Value::Text(uuid.to_string()))
        }
        Kind::Binary => {
            let digits = text.trim_start_matches("\\x").trim_start_matches("0x").replace('-', "");
            hex::decode(digits).map(Value::Blob).map_err(|_| must_be("hexadecimal bytes"))
        }
        // Without a UUID type, frameworks store only the digits, and the usual spelling cannot fit.
        Kind::Text if column.max_length == Some(Simple::LENGTH) => match text.parse::<Hyphenated>()
        {
            Ok(uuid) => Ok(Value::Text(uuid.as_uuid().simple().to_string())),
            Err(_) => Ok(text.into()),
        },
        _ => Ok(text.into()),
    }
}

/// The ways in which a column of text may hold this key. An application reads all spellings of a UUID as
/// one, and the database does not.
pub fn key_spellings(plan: &Plan, key: &Value) -> Vec<Value> {
    let column = &plan.table(plan.subject.table).columns[plan.subject.key];
    let text = key.as_str().filter(|_| column.kind == Kind::Text);
    let uuid = text.and_then(|text| uuid::Uuid::try_parse(text).ok());
    let lower = uuid.into_iter().flat_map(|it| [it.to_string(), it.simple().to_string()]);
    let all = lower.flat_map(|lower| [lower.to_uppercase(), lower]).map(Value::Text);
    let others = all.filter(|it| canonical_key(plan, it) != canonical_key(plan, key));
    [key.clone()].into_iter().chain(others).collect()
}

/// The one spelling of an account's key, by which the ledger knows it.
pub fn canonical_key(plan: &Plan, key: &Value) -> Key {
    if let Some(identifier) = guest_of(key) {
        return canonical_guest(identifier);
    }
    Key::of([&plan.targets[plan.subject.target].equality[0].stored(key)])
}

/// The one spelling of a value of `auth.column`.
pub fn canonical_login(plan: &Plan, login: &Value) -> Value {
    let column = plan.subject.login.map(|id| &plan.table(plan.subject.table).columns[id]);
    column.map_or(Value::Null, |column| Equality::of(column).stored(login))
}
