//! Values as they pass between the database and the process.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// One cell. Types with no variant of their own travel as the database's text for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// SQL's NULL.
    Null,
    /// An integer of any width.
    Int(i64),
    /// A floating-point number.
    Real(f64),
    /// Text.
    Text(String),
    /// Bytes, or text that is not UTF-8.
    Blob(Vec<u8>),
}

impl Value {
    /// Whether it is the text of a UUID.
    pub fn is_uuid(&self) -> bool {
        self.as_str().is_some_and(|text| uuid::Uuid::try_parse(text).is_ok())
    }

    /// Whether this is NULL.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether it is NULL, or what applications write for nothing.
    pub fn is_blank(&self) -> bool {
        matches!(self.to_text().trim(), "" | "0" | "{}" | "[]" | "null")
    }

    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// Whether this is the result of a condition that held.
    pub fn is_true(&self) -> bool {
        self.as_int() == Some(1)
    }

    /// The text, if this is text or bytes that spell some.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Blob(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The bytes of text or of a blob.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text.as_bytes()),
            Self::Blob(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// New contents for this cell. What was stored as bytes stays bytes.
    pub(crate) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        match self {
            Self::Blob(_) => Self::Blob(bytes),
            _ => String::from_utf8(bytes).map_or_else(|it| Self::Blob(it.into_bytes()), Self::Text),
        }
    }

    /// The value as a person would type it. Bytes are hexadecimal, and NULL is empty.
    pub fn to_text(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Int(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Blob(bytes) => hex::encode(bytes),
        }
    }

    /// The nearest JSON value.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Null => serde_json::Value::Null,
            Self::Int(number) => (*number).into(),
            Self::Real(number) => (*number).into(),
            Self::Text(_) | Self::Blob(_) => self.to_text().into(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A tuple of values packed into bytes, so that millions fit in memory.
///
/// The packing is stored in the state, so it must not change. Keys of non-negative integers sort
/// as their numbers do, which makes batches follow the order of an index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Key(SmallVec<[u8; 16]>);

impl From<Key> for String {
    fn from(key: Key) -> Self {
        hex::encode(key.0)
    }
}

impl TryFrom<String> for Key {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(hex::decode(text)?.into()))
    }
}

// Tags 0 to 8 are integers of that many bytes.
const NULL: u8 = 9;
const REAL: u8 = 10;
const TEXT: u8 = 11;
const BLOB: u8 = 12;
/// Ends text, in which UTF-8 never has it.
const END_OF_TEXT: u8 = 0xff;

impl Key {
    /// Packs a tuple.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut key = Self::default();
        values.into_iter().for_each(|value| key.push(value));
        key
    }

    /// Adds a value to the tuple.
    pub fn push(&mut self, value: &Value) {
        let mut add =
            |parts: &[&[u8]]| parts.iter().for_each(|part| self.0.extend_from_slice(part));
        match value {
            Value::Null => add(&[&[NULL]]),
            Value::Int(number) => {
                let skipped = number.leading_zeros() as usize / 8;
                add(&[&[8 - skipped as u8], &number.to_be_bytes()[skipped..]]);
            }
            Value::Real(number) => add(&[&[REAL], &number.to_be_bytes()]),
            Value::Text(text) => add(&[&[TEXT], text.as_bytes(), &[END_OF_TEXT]]),
            Value::Blob(blob) => add(&[&[BLOB], &(blob.len() as u32).to_be_bytes(), blob]),
        }
    }

    /// Takes back what [`Key::as_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// The packed form.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Unpacks the tuple.
    pub fn values(&self) -> Vec<Value> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(|| unpack(&mut rest)).collect()
    }

    /// The values as text, with commas between them.
    pub fn to_text(&self) -> String {
        let parts: Vec<_> = self.values().iter().map(Value::to_text).collect();
        parts.join(",")
    }
}

fn unpack(rest: &mut &[u8]) -> Option<Value> {
    let number = |bytes: &[u8]| bytes.iter().fold(0u64, |n, b| n << 8 | u64::from(*b));
    Some(match *rest.split_off_first()? {
        NULL => Value::Null,
        REAL => Value::Real(f64::from_bits(number(rest.split_off(..8)?))),
        TEXT => {
            let length = rest.iter().position(|byte| *byte == END_OF_TEXT)?;
            let text = &rest.split_off(..=length)?[..length];
            Value::Text(String::from_utf8_lossy(text).into_owned())
        }
        BLOB => {
            let length = number(rest.split_off(..4)?) as usize;
            Value::Blob(rest.split_off(..length)?.to_vec())
        }
        length => Value::Int(number(rest.split_off(..usize::from(length))?) as i64),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_survives_packing() {
        let values = [
            Value::Null,
            Value::Int(0),
            Value::Int(-1),
            Value::Int(i64::MAX),
            Value::Real(1.5),
            "".into(),
            "a\0ÿ'b".into(),
            Value::Blob(vec![0xff, 0, TEXT]),
        ];
        assert_eq!(Key::of(&values).values(), values);
    }

    #[test]
    fn the_stored_packing_is_fixed() {
        let key = Key::of(&[Value::Int(258), "a".into(), Value::Blob(vec![7])]);
        assert_eq!(hex::encode(key.as_bytes()), "0201020b61ff0c0000000107");
    }

    #[test]
    fn integer_keys_sort_as_numbers() {
        let keys = [0, 9, 10, 255, 256, 70_000].map(|n| Key::of(&[Value::Int(n)]));
        assert!(keys.is_sorted());
    }
}
