//! Parameters as literals, for a link that cannot bind them.

use std::fmt::Write;

use oblivio_core::value::Value;

use crate::statement::Param;

/// No ASCII character stays as it is. So nothing in the text can end the literal whatever the
/// connection's settings, and an application's log of statements has no readable address in it.
fn text(text: &str) -> String {
    let mut literal = "E'".to_owned();
    for character in text.chars() {
        match character.is_ascii() {
            true => _ = write!(literal, "\\x{:02x}", u32::from(character)),
            false => literal.push(character),
        }
    }
    literal + "'"
}

fn list<T>(items: &[Option<T>], spell: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(|it| it.as_ref().map_or("NULL".to_owned(), &spell))).join(",")
}

pub(super) fn literal(param: &Param) -> String {
    let (literal, kind) = match param {
        Param::One(Value::Int(number)) => (format!("'{number}'"), "bigint"),
        Param::One(Value::Blob(bytes)) => (format!("E'\\\\x{}'", hex::encode(bytes)), "bytea"),
        Param::One(value) => (text(&value.to_text()), "text"),
        Param::Integers(numbers) => {
            (format!("'{{{}}}'", list(numbers, i64::to_string)), "bigint[]")
        }
        Param::Texts(texts) => (format!("ARRAY[{}]", list(texts, |it| text(it))), "text[]"),
    };
    format!("CAST({literal} AS {kind})")
}
