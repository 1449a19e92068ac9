//! Writes a statement out so that it means the same in every `sql_mode`.
//!
//! Values become numbers and hexadecimal digits, which nothing in them can break out of. Unlike
//! parameters, they cost no second round trip and take on the collation of the column beside them.

use oblivio_core::policy::quoted_length;
use oblivio_core::value::Value;

use super::MySql;
use crate::dialect::statements::Names;
use crate::statement::{Param, Sql};

pub(super) fn render(sql: Sql) -> String {
    let (text, _) = sql.render(|_, param| match param {
        Param::One(Value::Int(number)) => number.to_string(),
        Param::One(Value::Real(number)) if number.is_finite() => format!("{number:?}"),
        Param::One(Value::Text(text)) => string(text),
        Param::One(Value::Blob(bytes)) => format!("X'{}'", hex::encode(bytes)),
        _ => "NULL".to_owned(),
    });
    if text.contains(['"', '\\']) { requote(&text) } else { text }
}

fn string(text: &str) -> String {
    format!("_utf8mb4 X'{}'", hex::encode(text))
}

/// In a policy's SQL, double quotes make a name, as in the other databases. In text, `\\` is one
/// backslash, as MySQL's users write it, and so is a backslash alone, as everyone else does.
fn requote(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((at, quote)) = rest.char_indices().find(|(_, c)| matches!(c, '\'' | '"' | '`')) {
        let Some(length) = quoted_length(&rest[at..], quote) else { break };
        let (whole, inside) = (&rest[at..at + length], &rest[at + 1..at + length - 1]);
        text.push_str(&rest[..at]);
        match quote {
            '"' => text.push_str(&MySql.quote(&inside.replace("\"\"", "\""))),
            '\'' if inside.contains('\\') => {
                text.push(' ');
                text.push_str(&string(&inside.replace("''", "'").replace(r"\\", r"\")));
            }
            _ => text.push_str(whole),
        }
        rest = &rest[at + length..];
    }
    text + rest
}

/// Whether a statement that [`render`] made has `||` outside its quotes.
pub(super) fn has_pipes(statement: &str) -> bool {
    let mut rest = if statement.contains("||") { statement } else { "" };
    while let Some((at, quote)) = rest.char_indices().find(|(_, c)| matches!(c, '\'' | '`')) {
        match quoted_length(&rest[at..], quote) {
            Some(length) if !rest[..at].contains("||") => rest = &rest[at + length..],
            _ => break,
        }
    }
    rest.contains("||")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sql;

    #[test]
    fn a_value_is_never_read_as_sql() {
        assert_eq!(render(sql!["a = ", Value::from("\\'\"")]), "a = _utf8mb4 X'5c2722'");
    }

    #[test]
    fn names_and_backslashes_mean_what_they_do_elsewhere() {
        let spelt = |text: &str| render(sql![text]);
        assert_eq!(spelt(r#""a""`" = '"' AND `"\` = 1"#), r#"`a"``` = '"' AND `"\` = 1"#);
        assert_eq!(spelt(r"'A\B''\'"), " _utf8mb4 X'415c42275c'");
        assert_eq!(spelt(r"'A\\B'"), spelt(r"'A\B'"));
    }
}
