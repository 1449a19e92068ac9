//! Spells names and text as a policy file needs them, for suggested fixes and for drafts.

use crate::schema::{ColumnId, MAIN, MAIN_NAME, Table};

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

/// The keys of the section that has the rules for a table.
pub fn rules_section(table: &Table) -> Vec<&str> {
    match table.label.split_once(':').filter(|_| table.database != MAIN) {
        Some((database, _)) => vec!["databases", database, "rules"],
        None => vec!["rules"],
    }
}

/// The key of a rule for these columns, in [that section](rules_section).
pub fn rule_key(table: &Table, columns: &[ColumnId]) -> String {
    format!("{}.{}", bare_key(table.own_label()), bare_key(&table.names(columns)))
}

/// How a rule for `table` names `parent`.
pub fn target_name(table: &Table, parent: &Table) -> String {
    match parent.database {
        own if own == table.database => parent.own_label().to_owned(),
        MAIN => format!("{MAIN_NAME}:{}", parent.label),
        _ => parent.label.clone(),
    }
}

/// The start of a fix: where to add a rule for these columns, and its key.
pub fn add_rule(table: &Table, columns: &[ColumnId]) -> String {
    format!("add to [{}]: {}", rules_section(table).join("."), rule_key(table, columns))
}
