//! An account's row, as the engine and its host both see it.

use oblivio_core::value::Value;

/// An account's row.
#[derive(Clone, Debug)]
pub struct Account {
    /// Its key, as stored.
    pub key: Value,
    /// Its `created`, or NULL if the policy names none.
    pub created: Value,
    /// Its `auth.column` in the one spelling that equal values share, or NULL if the policy names none.
    pub login: Value,
    /// Whether `subject.when` holds.
    pub is_account: bool,
    /// Whether it has everything that a tombstone's `set` and `clear` write.
    pub looks_erased: bool,
    /// Whether it has none of it.
    pub looks_untouched: bool,
    /// Whether another row has the same key.
    pub is_ambiguous: bool,
    /// The plan's carried columns.
    pub(crate) cells: Vec<Value>,
}
