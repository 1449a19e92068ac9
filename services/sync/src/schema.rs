//! The tables that sync, and whether a change fits them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::protocol::{Change, DEEPEST_VALUE, LARGEST_ROW, LONGEST_ID, Row};

/// As the field that names a table's space: the row's own id.
const ID: &str = "id";
const LONGEST_NAME: usize = 63;
/// `serde_json` writes an object with such a key, but cannot read it back.
const RESERVED: &str = "$serde_json::private::";

/// What a field holds. Any field may also be null, except one that names the row's space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A string.
    Text,
    /// A whole number of 64 bits, with a sign.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Boolean,
    /// Any JSON. It is replaced whole, never merged.
    Json,
    /// A user's id. It is cleared when that user is deleted.
    User,
}

/// A table of a [`Schema`].
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) name: String,
    /// The sort of space, and the field that says which.
    pub(crate) space: Option<(String, String)>,
    pub(crate) fields: Vec<(String, Kind)>,
}

impl Table {
    /// A table in which each row is one user's alone.
    pub fn private(name: impl Into<String>) -> Self {
        Self { name: name.into(), space: None, fields: Vec::new() }
    }

    /// A table in which each row stands for a space: with the `sort` "project", the row `p1` is in
    /// `project:p1`. By default, writing a new row claims its space.
    pub fn spaces(name: impl Into<String>, sort: impl Into<String>) -> Self {
        Self { space: Some((sort.into(), ID.to_owned())), ..Self::private(name) }
    }

    /// A table whose rows are in the space of `sort` that the text field `by` names. It adds that field.
    pub fn shared(name: impl Into<String>, sort: impl Into<String>, by: impl Into<String>) -> Self {
        let by = by.into();
        Self { space: Some((sort.into(), by.clone())), ..Self::private(name) }.field(by, Kind::Text)
    }

    /// Adds a field.
    #[must_use]
    pub fn field(mut self, name: impl Into<String>, kind: Kind) -> Self {
        self.fields.push((name.into(), kind));
        self
    }

    pub(crate) fn kind_of(&self, field: &str) -> Option<Kind> {
        self.fields.iter().find(|(name, _)| name == field).map(|(_, kind)| *kind)
    }

    fn check(&self) -> Result<(), String> {
        check_name("a table", &self.name)?;
        self.space.iter().try_for_each(|(sort, _)| check_name("a sort of space", sort))?;
        for (at, (field, _)) in self.fields.iter().enumerate() {
            check_name("a field", field)?;
            if field == ID || self.fields[..at].iter().any(|(earlier, _)| earlier == field) {
                return Err(format!("`{}` has `{field}` already; leave it out", self.name));
            }
        }
        Ok(())
    }

    fn check_field(&self, field: &str, value: &Value) -> Result<(), String> {
        let place = || format!("`{}.{field}`", self.name);
        let Some(kind) = self.kind_of(field) else {
            return Err(format!("`{}` has no field `{}`", self.name, shortened(field)));
        };
        let names_space = self.space.as_ref().is_some_and(|(_, by)| by == field);
        let (fits, wanted) = match (kind, value) {
            (_, Value::String(id)) if names_space || kind == Kind::User => {
                return check_id(id).map_err(|flaw| format!("{} {flaw}", place()));
            }
            _ if names_space => (false, "the id of a space"),
            (_, Value::Null) | (Kind::Json, _) => (true, ""),
            (Kind::Text, _) => (value.is_string(), "text"),
            (Kind::Integer, _) => (value.is_i64(), "a whole number of 64 bits"),
            (Kind::Number, _) => (value.is_number(), "a number"),
            (Kind::Boolean, _) => (value.is_boolean(), "true or false"),
            (Kind::User, _) => (false, "a user's id, as text"),
        };
        match fits {
            true => check_value(value, DEEPEST_VALUE).map_err(|flaw| format!("{} {flaw}", place())),
            false => Err(format!("{} must be {wanted}", place())),
        }
    }
}

#[cfg(feature = "server")]
impl Table {
    pub(crate) fn stands_for_spaces(&self) -> bool {
        self.space.as_ref().is_some_and(|(_, by)| by == ID)
    }

    /// The space that these fields put the row `id` in, if they say.
    pub(crate) fn space_of(&self, id: &str, fields: &Row) -> Option<String> {
        let (sort, by) = self.space.as_ref()?;
        let key = if by == ID { id } else { fields.get(by)?.as_str()? };
        Some(format!("{sort}:{key}"))
    }
}

/// The tables that sync. The server and its devices are given the same one. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Schema(Arc<BTreeMap<String, Table>>);

/// A name in a schema is ill-formed or used twice.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SchemaError(String);

impl Schema {
    /// A name has up to 63 ASCII letters, digits and `_`.
    pub fn new(tables: impl IntoIterator<Item = Table>) -> Result<Self, SchemaError> {
        let mut by_name = BTreeMap::new();
        for table in tables {
            table.check().map_err(SchemaError)?;
            if let Some(Table { name, .. }) = by_name.insert(table.name.clone(), table) {
                return Err(SchemaError(format!("two tables are named `{name}`; rename one")));
            }
        }
        Ok(Self(Arc::new(by_name)))
    }

    #[cfg(feature = "server")]
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        self.0.values()
    }

    pub(crate) fn table(&self, name: &str) -> Result<&Table, String> {
        self.0.get(name).ok_or_else(|| format!("there is no table `{}`", shortened(name)))
    }

    /// The change's table, or the reason to reject it. It depends on nothing that is stored.
    pub(crate) fn check(&self, change: &Change) -> Result<&Table, String> {
        let table = self.table(&change.table)?;
        check_id(&change.id).map_err(|flaw| format!("the row's id {flaw}"))?;
        match (&change.set, change.delete) {
            (Some(set), false) => {
                set.iter().try_for_each(|(field, value)| table.check_field(field, value))?
            }
            (None, true) => {}
            _ => return Err("a change needs either `set`, an object, or `\"delete\": true`".into()),
        }
        Ok(table)
    }
}

/// The error completes a sentence that begins with whose id it is.
pub(crate) fn check_id(id: &str) -> Result<(), String> {
    match id {
        "" => Err("is empty".to_owned()),
        _ if id.len() > LONGEST_ID => Err(format!("is longer than {LONGEST_ID} bytes")),
        // Oblivio trims an account id, and could take one user for another.
        _ if id.trim() != id => Err("begins or ends with a space".to_owned()),
        _ if id.chars().any(|c| c.is_control() || c == char::REPLACEMENT_CHARACTER) => {
            Err("has a control character, or bytes that are not text".to_owned())
        }
        _ => Ok(()),
    }
}

/// Whether a whole row is small enough.
pub(crate) fn check_size(row: &Row) -> Result<(), String> {
    match serde_json::to_vec(row).is_ok_and(|json| json.len() <= LARGEST_ROW) {
        true => Ok(()),
        false => Err(format!("the row would be larger than {} KiB", LARGEST_ROW >> 10)),
    }
}

/// A name goes into SQL, TOML and the names of spaces, and needs escaping in none.
pub(crate) fn check_name(what: &str, name: &str) -> Result<(), String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match is_plain && (1..=LONGEST_NAME).contains(&name.len()) {
        true => Ok(()),
        false => Err(format!(
            "`{}` cannot name {what}; use 1 to {LONGEST_NAME} ASCII letters, digits and `_`",
            shortened(name)
        )),
    }
}

/// Postgres cannot store a NUL in text, so no database is given one.
fn check_value(value: &Value, depth: usize) -> Result<(), String> {
    let check_text = |text: &str| match text.contains('\0') {
        true => Err("has a NUL character".to_owned()),
        false => Ok(()),
    };
    match value {
        Value::String(text) => check_text(text),
        Value::Array(_) | Value::Object(_) if depth == 0 => {
            Err(format!("nests deeper than {DEEPEST_VALUE} levels"))
        }
        Value::Object(members) if members.keys().any(|key| key.starts_with(RESERVED)) => {
            Err(format!("has a key that begins with `{RESERVED}`"))
        }
        Value::Array(items) => items.iter().try_for_each(|item| check_value(item, depth - 1)),
        Value::Object(members) => members
            .iter()
            .try_for_each(|(name, item)| check_text(name).and(check_value(item, depth - 1))),
        _ => Ok(()),
    }
}

/// For a message that repeats what it was given.
fn shortened(name: &str) -> String {
    name.chars().flat_map(char::escape_debug).take(LONGEST_NAME).collect()
}
