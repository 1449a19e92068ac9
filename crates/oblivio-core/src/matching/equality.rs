//! When a value in one column is the same as a value in another.

use uuid::Uuid;

use super::phone::phone_digits;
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
    /// As bytes, of which 16 are also the UUID that they spell.
    Bytes,
    /// As text without letter case.
    Caseless,
    /// As text without the letter case of A to Z.
    AsciiCaseless,
    /// As text without letter case or surrounding spaces.
    Identifier,
    /// As phone numbers, however they are spaced. Other text compares as an identifier.
    Phone,
}

impl Equality {
    /// How the values of `column` compare.
    pub fn of(column: &Column) -> Self {
        match column.kind {
            Kind::Uuid => Self::Uuid,
            Kind::Number => Self::Numeric,
            Kind::Binary => Self::Bytes,
            _ if column.ignores_case && column.folds_only_ascii => Self::AsciiCaseless,
            _ if column.ignores_case => Self::Caseless,
            _ => Self::Exact,
        }
    }

    /// Whether it compares identifiers, and not the keys of rows.
    pub fn is_of_identifiers(self) -> bool {
        matches!(self, Self::Identifier | Self::Phone)
    }

    /// The one spelling that all equal values share. NULL equals nothing.
    pub fn canonical(self, value: &Value) -> Value {
        let text = match (self, value) {
            (_, Value::Null) => return Value::Null,
            (Self::Exact | Self::Numeric | Self::Caseless, Value::Int(_)) => return value.clone(),
            (Self::Uuid, Value::Blob(bytes)) if bytes.len() == 16 => value.to_text(),
            (Self::Exact | Self::Bytes, Value::Blob(bytes))
                if let Some(uuid) = packed_uuid(bytes) =>
            {
                uuid.to_string()
            }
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
            Self::Uuid | Self::Bytes => {
                Uuid::try_parse(&text).map_or(text, |uuid| uuid.to_string())
            }
            Self::Caseless => fold(&text),
            Self::AsciiCaseless => text.to_ascii_lowercase(),
            Self::Phone if let Some(digits) = phone_digits(&text) => return Value::Text(digits),
            Self::Identifier | Self::Phone if text.trim().is_empty() => return Value::Null,
            Self::Identifier | Self::Phone => return Value::Text(fold(text.trim())),
        };
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Value::Int(number),
            _ => Value::Text(text),
        }
    }

    /// The spelling by which the state knows a value. Digests of it are stored, so it must not change.
    pub fn stored(self, value: &Value) -> Value {
        match (self, value) {
            (Self::Exact | Self::Bytes, Value::Blob(_)) => match value.as_str() {
                Some(text) => Self::Exact.canonical(&text.into()),
                None => value.clone(),
            },
            (Self::Bytes, _) => Self::Exact.canonical(value),
            _ => self.canonical(value),
        }
    }

    /// The ways in which a text could spell `value`, apart from letter case.
    pub fn texts(self, value: &Value) -> Vec<String> {
        let text = self.canonical(value).to_text();
        let uuid = Uuid::try_parse(&text).ok().filter(|_| matches!(self, Self::Uuid | Self::Bytes));
        [text].into_iter().chain(uuid.map(|uuid| uuid.simple().to_string())).collect()
    }

    /// The values that `column` could hold for `value`. None, if its type rules the value out.
    pub fn spellings(self, value: &Value, column: &Column) -> Vec<Value> {
        let canonical = Self::Exact.canonical(value);
        let as_uuid = Uuid::try_parse(&Self::Uuid.canonical(value).to_text()).ok();
        let mut all = match (column.kind, &canonical, as_uuid) {
            (_, Value::Null, _) => Vec::new(),
            (Kind::Uuid | Kind::Text | Kind::Untyped | Kind::Binary, _, Some(uuid))
                if matches!(self, Self::Uuid | Self::Bytes) || column.kind == Kind::Uuid =>
            {
                let texts = [uuid.to_string(), uuid.simple().to_string()].into_iter();
                let texts = texts.flat_map(|text| [text.to_uppercase(), text]).map(Value::Text);
                texts.chain([Value::Blob(uuid.as_bytes().to_vec())]).collect()
            }
            (Kind::Binary | Kind::Untyped, _, Some(uuid)) => {
                vec![Value::Blob(uuid.as_bytes().to_vec())]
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

/// The UUID in 16 bytes, unless they are a word of that length.
fn packed_uuid(bytes: &[u8]) -> Option<Uuid> {
    Uuid::from_slice(bytes).ok().filter(|_| !bytes.iter().all(|byte| (b' '..=b'~').contains(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_bytes_are_their_uuid_and_the_state_still_knows_them_as_bytes() {
        let text = "7b1e4c0a-9d3f-4e21-a6c5-8f02d1b3e9a4";
        let bytes = Value::Blob(Uuid::try_parse(text).unwrap().as_bytes().to_vec());
        for spelling in
            [bytes.clone(), text.into(), Value::Text(text.replace('-', "").to_uppercase())]
        {
            assert_eq!(Equality::Bytes.canonical(&spelling), text.into());
        }
        assert_eq!(Equality::Bytes.stored(&bytes), bytes);
        assert_eq!(
            Equality::Bytes.canonical(&Value::Blob(b"sixteen letters.".to_vec())),
            "sixteen letters.".into()
        );
    }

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
