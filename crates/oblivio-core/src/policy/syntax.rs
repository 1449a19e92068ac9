//! Spells names and text as a policy file needs them, for suggested fixes and for drafts.

use crate::schema::{ColumnId, Table};

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    match text.contains(['"', '\\']) && !text.contains(|c: char| c == '\'' || c.is_control()) {
        true => format!("'{text}'"),
        // Every escape that JSON writes means the same in TOML.
        false => serde_json::Value::from(text).to_string(),
    }
}

/// `name` as a TOML key, in quotes only if it needs them.
pub fn bare_key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { name.to_owned() } else { quoted(name) }
}

/// The key of a rule for these columns, under `[rules]`.
pub fn rule_key(table: &Table, columns: &[ColumnId]) -> String {
    format!("{}.{}", bare_key(&table.label), bare_key(&table.names(columns)))
}
