//! Account ids: reading them from text, and the one spelling by which the state knows each.

use std::collections::HashSet;

use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_engine::accounts::{canonical_key, guest_of, parse_key};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// An account's id, as given and in the one spelling by which the state knows it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AccountId {
    pub value: Value,
    pub canonical: Key,
}

impl AccountId {
    pub fn new(plan: &Plan, value: &Value) -> Self {
        Self { value: value.clone(), canonical: canonical_key(plan, value) }
    }

    /// Whether it stands for a guest, who has an identifier and no account.
    pub fn is_guest(&self) -> bool {
        guest_of(&self.value).is_some()
    }
}

/// Reads the id at `position` in a list of `count`. The error gives that position, and never the
/// id.
pub(crate) fn parse_id_at(plan: &Plan, id: &str, position: usize, count: usize) -> Result<Value> {
    parse_key(plan, id).map_err(|fault| {
        let which =
            if count == 1 { "the id".to_owned() } else { format!("id number {}", position + 1) };
        Error::argument(format!("{which} {fault}; give the id of the account's row"))
    })
}

pub(crate) fn parse_id(plan: &Plan, id: &str) -> Result<Value> {
    parse_id_at(plan, id, 0, 1)
}

/// Fails for an account id that has spaces around it. Call it for ids that come from a program.
///
/// Other calls trim an id, so one that really has such spaces would name another account.
pub fn ensure_exact_id(id: &str) -> Result<()> {
    match id.trim() == id || id.trim().is_empty() {
        true => Ok(()),
        false => Err(Error::argument("the id has spaces around it; give the account id exactly")),
    }
}

/// A stored id as text, unless that would not be read as the same id.
pub(crate) fn id_as_text(plan: &Plan, key: &Value) -> Result<String> {
    let text = key.to_text();
    match parse_key(plan, &text)
        .is_ok_and(|read| canonical_key(plan, &read) == canonical_key(plan, key))
    {
        true => Ok(text),
        false => Err(Error::failed(
            "an account id has surrounding spaces or control characters, and could be taken for \
             another's; fix it in the database",
        )),
    }
}

/// The ids that a caller gave, without repeats.
pub(crate) struct GivenIds {
    pub values: Vec<Value>,
    /// Where each stood in the caller's list, counted from 1.
    positions: Vec<usize>,
}

impl GivenIds {
    pub fn new(plan: &Plan, keys: Vec<Value>) -> Self {
        let (mut given, mut seen) =
            (Self { values: Vec::new(), positions: Vec::new() }, HashSet::new());
        for (position, value) in keys.into_iter().enumerate() {
            if seen.insert(canonical_key(plan, &value)) {
                given.values.push(value);
                given.positions.push(position + 1);
            }
        }
        given
    }

    /// Gives each result, of which there is one for each value, its position in the caller's list.
    pub fn number<T>(&self, mut results: Vec<T>, position: fn(&mut T) -> &mut usize) -> Vec<T> {
        results.iter_mut().zip(&self.positions).for_each(|(result, at)| *position(result) = *at);
        results
    }
}
