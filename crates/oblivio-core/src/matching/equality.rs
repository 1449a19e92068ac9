//! When a value in one column is the same as a value in another.

use uuid::Uuid;

use super::text::fold;
use crate::schema::{Column, Kind};
use crate::value::Value;

/// How the values of a target compare. The target decides, as it does for a foreign key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equality {
    /// As text, so `1` is `'1'` but not `'01'`.
    Exact,
    /// As numbers, so `1.50` is `1.5`.
    Numeric,
    /// As UUIDs, however they are spelt.
    Uuid,
    /// As text without letter case.
    Caseless,
    /// As text without the letter case of A to Z.
    AsciiCaseless,
    /// As text without letter case or surrounding spaces.
    Identifier,
}

impl Equality {
    /// How the values of `column` compare.
    pub fn of(column: &Column) -> Self {
        match column.kind {
            Kind::Uuid => Self::Uuid,
            Kind::Number => Self::Numeric,
            _ if column.ignores_case && column.folds_only_ascii => Self::AsciiCaseless,
            _ if column.ignores_case => Self::Caseless,
            _ => Self::Exact,
        }
    }

    /// The one spelling that all equal values share. NULL equals nothing.
    pub fn canonical(self, value: &Value) -> Value {
        let text = match (self, value) {
            (_, Value::Null) => return Value::Null,
            (Self::Exact | Self::Numeric | Self::Caseless, Value::Int(_)) => return value.clone(),
            (Self::Uuid, Value::Blob(bytes)) if bytes.len() == 16 => value.to_text(),
            (_, Value::Blob(_)) => match value.as_str() {
                Some(text) => text.to_owned(),
                None => return value.clone(),
            },
            _ => value.to_text(),
        };
        let text = match self {
            Self::Numeric if text.contains('.') && !text.contains(['e', 'E']) => {
                text.trim_end_matches('0').trim_end_matches('.').to_owned()
            }
            Self::Exact | Self::Numeric => text,
            Self::Uuid => Uuid::try_parse(&text).map_or(text, |uuid| uuid.to_string()),
            Self::Caseless => fold(&text),
            Self::AsciiCaseless => text.to_ascii_lowercase(),
            Self::Identifier if text.trim().is_empty() => return Value::Null,
            Self::Identifier => return Value::Text(fold(text.trim())),
        };
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Value::Int(number),
            _ => Value::Text(text),
        }
    }

    /// The values that `column` could hold for `value`. None, if its type rules the value out.
    pub fn spellings(self, value: &Value, column: &Column) -> Vec<Value> {
        let canonical = Self::Exact.canonical(value);
        let as_uuid = Uuid::try_parse(&Self::Uuid.canonical(value).to_text()).ok();
        let mut all = match (column.kind, &canonical, as_uuid) {
            (_, Value::Null, _) => Vec::new(),
            (Kind::Uuid | Kind::Text | Kind::Untyped | Kind::Binary, _, Some(uuid))
                if self == Self::Uuid || column.kind == Kind::Uuid =>
            {
                let texts = [uuid.to_string(), uuid.simple().to_string()].into_iter();
                let texts = texts.flat_map(|text| [text.to_uppercase(), text]).map(Value::Text);
                texts.chain([Value::Blob(uuid.as_bytes().to_vec())]).collect()
            }
            (Kind::Integer, ..) => vec![self.canonical(value)],
            (Kind::Text, Value::Int(number), _) => vec![Value::Text(number.to_string())],
            (Kind::Untyped, Value::Int(number), _) => {
                vec![Value::Text(number.to_string()), canonical.clone()]
            }
            _ => Vec::new(),
        };
        if !value.is_null() && !all.contains(value) {
            all.push(value.clone());
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_equals_only_its_own_text() {
        let one = |text: &str| Equality::Exact.canonical(&text.into()) == Value::Int(1);
        assert!(one("1"));
        assert!(!one("01") && !one("+1") && !one("1 ") && !one("1abc"));
        assert_eq!(Equality::Numeric.canonical(&"10.00".into()), Value::Int(10));
    }

    #[test]
    fn identifiers_ignore_case_and_spaces_and_nothing_else() {
        let canonical = |text: &str| Equality::Identifier.canonical(&text.into());
        assert_eq!(canonical(" ÉVA@x.test\t"), canonical("éva@X.test"));
        assert_ne!(canonical("eva@x.test"), canonical("éva@x.test"));
        assert_eq!(canonical("  "), Value::Null);
    }
}
