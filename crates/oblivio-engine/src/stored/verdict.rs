//! What a scan found.

use serde::{Deserialize, Serialize};

/// Where something of a subject was found. It never says what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The table, or a store or a provider, as in `stores.uploads`.
    pub table: String,
    /// The column, or the template.
    pub column: String,
    /// In how many rows or objects.
    pub rows: u64,
    /// The kinds of value that were found, such as `phone number`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
    /// For residue: what to add to the policy, so that the next erasure takes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<String>,
    /// For a place that the policy keeps: why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A part of the database that was not searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Omission {
    /// The table or column.
    pub place: String,
    /// Why not.
    pub reason: String,
}

impl Place {
    #[doc(hidden)]
    pub fn new(table: String, column: String, rows: u64) -> Self {
        Self { table, column, rows, kinds: Vec::new(), fixes: Vec::new(), reason: None }
    }

    /// Whether this is a template of a store or a provider, and not a column of a table.
    pub fn is_external(&self) -> bool {
        // Receipts store no kind. A template has a placeholder, and a Postgres schema can be named `stores`.
        let is_outlet = ["stores.", "providers."].iter().any(|it| self.table.starts_with(it));
        is_outlet && self.column.contains('{')
    }
}

impl Omission {
    #[doc(hidden)]
    pub fn new(place: String, reason: String) -> Self {
        Self { place, reason }
    }
}

/// What is left of one subject.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What is still there, and that the policy does not say to keep.
    pub residue: Vec<Place>,
    /// What may be the person's, and may as well be someone else's.
    pub possible: Vec<Place>,
    /// What is in retained rows, and in the rows that will go with them.
    pub retained: Vec<Place>,
    /// The person's details in columns that `[ignore]` keeps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<Place>,
    /// Tables and cells that could not be read. With any, nothing is proven.
    pub unseen: Vec<Omission>,
    /// What `[scan] skip` leaves out.
    pub skipped: Vec<Omission>,
    /// How much was searched.
    pub covered: Coverage,
    /// The kinds of value that were searched for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sought: Vec<String>,
    /// The person's values that were not searched for, because there were too many.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

/// How much of the database a scan searched, and for how many values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Columns that were checked for pointing at the subject or at its rows.
    pub references: u64,
    /// The subject's identifiers, and its key if that is distinctive.
    pub values: u64,
    /// Its identifiers that were not searched for, since another account has them too.
    #[serde(default)]
    pub shared_values: u64,
    /// The other values of the person that were searched for, such as their name.
    #[serde(default)]
    pub traces: u64,
    /// Those of them that do not count, since another account has them too.
    #[serde(default)]
    pub shared_traces: u64,
    /// Tables whose text was searched for those values.
    pub tables: u64,
    /// Their columns that were.
    pub columns: u64,
    /// Columns of bytes that were not searched. Only the scans of release 0.1.0 have any.
    pub binary_columns: u64,
}

impl Coverage {
    /// Whether there was any value to search text for.
    pub fn has_searched_text(&self) -> bool {
        self.values + self.traces > 0
    }
}

impl Verdict {
    /// Whether there is no residue and nothing was out of sight.
    pub fn is_clean(&self) -> bool {
        self.residue.is_empty() && self.unseen.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_is_named_like_a_store_is_not_external() {
        let is_external = |table: &str, column: &str| {
            Place::new(table.to_owned(), column.to_owned(), 1).is_external()
        };
        assert!(is_external("stores.uploads", "avatars/{users.id}/*"));
        assert!(!is_external("stores.uploads", "note"));
        assert!(!is_external("notes", "{odd}"));
    }
}
