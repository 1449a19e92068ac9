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
        Self { table, column, rows }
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
    /// Where an identifier touches other text through punctuation, and so may be someone else's.
    pub possible: Vec<Place>,
    /// What is in retained rows, and in the rows that will go with them.
    pub retained: Vec<Place>,
    /// Tables that could not be read. With any, nothing is proven.
    pub unseen: Vec<Omission>,
    /// What `[scan] skip` leaves out.
    pub skipped: Vec<Omission>,
    /// How much was searched.
    pub covered: Coverage,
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
    /// Tables whose text was searched for those values.
    pub tables: u64,
    /// Their columns that were.
    pub columns: u64,
    /// Columns of bytes, which are not searched.
    pub binary_columns: u64,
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
