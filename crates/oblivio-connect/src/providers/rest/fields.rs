//! Fields of a JSON answer, which the policy names as in `"results.0.status"`.

use serde_json::Value;

use super::route::Table;
use crate::{Error, Result};

pub(super) struct Field {
    /// The setting that names it, as in `find.take`.
    setting: String,
    pointer: String,
}

/// A field, and the values of it that mean something.
pub(super) struct Condition {
    field: Field,
    values: Vec<Value>,
}

/// Picks the entries of an answer that are about one id, and no others.
pub(super) struct Entries {
    /// Without it, the answer is the list or the only entry.
    list: Option<Field>,
    matched: Field,
    ignores_case: bool,
}

impl Field {
    fn new(setting: String, path: &str) -> Self {
        let steps = path.replace('~', "~0").replace('/', "~1").replace('.', "/");
        Self { setting, pointer: format!("/{steps}") }
    }

    /// The field that `lines`, the table of `step`, names at `key`, if it has that.
    pub fn read(step: &str, lines: &Table, key: &str) -> Result<Option<Self>> {
        lines.get(key).map(|path| Self::of(format!("{step}.{key}"), path)).transpose()
    }

    pub fn of(setting: String, path: &Value) -> Result<Self> {
        match path.as_str().filter(|path| !path.is_empty()) {
            Some(path) => Ok(Self::new(setting, path)),
            None => Err(Error::new(format!(
                "`{setting}` must name a field of the answer, as in \"data.id\""
            ))),
        }
    }

    fn get<'a>(&self, answer: &'a Value) -> Option<&'a Value> {
        answer.pointer(&self.pointer)
    }

    /// A missing field is an error, since a misspelt one would otherwise pass for an answer.
    fn require<'a>(&self, answer: &'a Value) -> Result<&'a Value> {
        self.get(answer).ok_or_else(|| self.missing())
    }

    /// The field as an id.
    pub fn id(&self, answer: &Value) -> Result<String> {
        self.get(answer).and_then(as_id).ok_or_else(|| self.missing())
    }

    /// Whether it is there, and is neither null, false, zero nor empty.
    pub fn is_set(&self, answer: &Value) -> bool {
        self.get(answer).is_some_and(|value| match value {
            Value::Null => false,
            Value::Bool(truth) => *truth,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
        })
    }

    fn missing(&self) -> Error {
        let setting = &self.setting;
        Error::new(format!("its answer lacks the field that `{setting}` names; check that line"))
    }
}

/// A fraction is no id: it may be a large number that was rounded to someone else's.
fn as_id(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

impl Condition {
    pub fn read(step: &str, lines: &Table, key: &str) -> Result<Option<Self>> {
        let Some(mut value) = lines.get(key) else { return Ok(None) };
        // In TOML, `user.status = 1` is a table in a table and `"user.status" = 1` is one key.
        let mut path = Vec::new();
        while let Some(table) = value.as_object().filter(|table| table.len() == 1)
            && let Some((name, inner)) = table.iter().next()
        {
            path.push(name.as_str());
            value = inner;
        }
        let values = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        if path.is_empty() || value.is_object() || values.is_empty() {
            return Err(Error::new(format!(
                "`{step}.{key}` must name one field and its value, as in {{ status = \"{key}\" }}"
            )));
        }
        Ok(Some(Self { field: Field::new(format!("{step}.{key}"), &path.join(".")), values }))
    }

    pub fn holds(&self, answer: &Value) -> Result<bool> {
        Ok(self.values.contains(self.field.require(answer)?))
    }

    /// As [`Condition::holds`], for a field that is there only at times.
    pub fn is_seen(&self, answer: &Value) -> bool {
        self.holds(answer).unwrap_or(false)
    }
}

impl Entries {
    /// None if `lines` has no `match`.
    pub fn read(step: &str, lines: &Table) -> Result<Option<Self>> {
        let ignores_case = lines.get("ignore_case").map_or(Some(false), Value::as_bool);
        let ignores_case = ignores_case
            .ok_or_else(|| Error::new(format!("`{step}.ignore_case` must be true or false")))?;
        match (Field::read(step, lines, "list")?, Field::read(step, lines, "match")?) {
            (list, Some(matched)) => Ok(Some(Self { list, matched, ignores_case })),
            (None, None) => Ok(None),
            (Some(_), None) => Err(Self::no_match(step)),
        }
    }

    pub fn no_match(step: &str) -> Error {
        Error::new(format!(
            "`{step}.match` is missing, so an entry about someone else could be taken for the \
             right one; name the field that must equal what was asked for"
        ))
    }

    /// The entries whose field is `id`, or is a list that has it; and whether there are others.
    pub fn about<'a>(&self, answer: &'a Value, id: &str) -> Result<(Vec<&'a Value>, bool)> {
        let entries = match self.list.as_ref().map_or(Ok(answer), |list| list.require(answer))? {
            Value::Array(entries) => entries.as_slice(),
            Value::Null => &[],
            entry => std::slice::from_ref(entry),
        };
        let is_same = |value: &Value| {
            as_id(value).is_some_and(|it| match self.ignores_case {
                true => it.to_lowercase() == id.to_lowercase(),
                false => it == id,
            })
        };
        let mut own = Vec::new();
        for entry in entries {
            let is_own = match self.matched.require(entry)? {
                Value::Array(values) => values.iter().any(is_same),
                value => is_same(value),
            };
            own.extend(is_own.then_some(entry));
        }
        let has_others = own.len() < entries.len();
        Ok((own, has_others))
    }
}
