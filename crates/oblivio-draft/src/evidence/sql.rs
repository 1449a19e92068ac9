//! Spells names and literals for the conditions in a draft, as the sampled database needs them.

use oblivio_core::pattern_of;
use oblivio_core::schema::{ColumnId, Kind, Table, TableId};

use super::facts::Facts;

/// Names that some database takes for something else unless they are quoted.
const RESERVED: &str = "user group groups order primary default from to index key table references release \
    rank read like check column constraint desc end grant limit offset only values when window";

impl Facts<'_> {
    fn quote(&self, table: TableId) -> char {
        self.sample.quotes[self.table(table).database]
    }

    /// A name as the policy's SQL for a table must spell it.
    fn sql_name(&self, table: TableId, name: &str) -> String {
        let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        let quote = self.quote(table);
        // The database that quotes with backticks reserves hundreds of common words, and more with each release.
        let may_be_reserved = quote == '`' && !name.contains('_') && name != "id";
        match is_plain && !may_be_reserved && !RESERVED.split(' ').any(|word| word == name) {
            true => name.to_owned(),
            false => format!("{quote}{}{quote}", name.replace(quote, &format!("{quote}{quote}"))),
        }
    }

    pub fn sql_column(&self, table: TableId, column: ColumnId) -> String {
        self.sql_name(table, &self.column(table, column).name)
    }

    /// A column of the row that a condition is about, as a subquery names it.
    pub fn sql_own(&self, table: TableId, column: ColumnId) -> String {
        format!(
            "{}.{}",
            self.sql_name(table, &self.table(table).name),
            self.sql_column(table, column)
        )
    }

    /// A table, for a subquery.
    pub fn sql_table(&self, table: TableId) -> String {
        let found @ Table { namespace, name, .. } = self.table(table);
        let namespace = namespace.as_ref().filter(|_| found.own_label() != name);
        // For the tenant that stands for all, each tenant must read its own table.
        let namespace = match pattern_of(self.schema, &found.label) {
            Some(pattern) => Some(format!("{pattern}.")),
            None => namespace.map(|schema| self.sql_name(table, schema) + "."),
        };
        namespace.unwrap_or_default() + &self.sql_name(table, name)
    }

    /// Whether one statement can read both tables.
    pub fn can_join(&self, a: TableId, b: TableId) -> bool {
        self.table(a).database == self.table(b).database
    }

    /// A literal that is one of our own words, or the name of a class.
    pub fn sql_text(&self, table: TableId, text: &str) -> String {
        // The database that quotes with backticks also takes a backslash for an escape.
        let text =
            if self.quote(table) == '`' { text.replace('\\', "\\\\") } else { text.to_owned() };
        format!("'{}'", text.replace('\'', "''"))
    }

    /// A condition that holds where a flag is set, or a time is filled in.
    pub fn sql_is_set(&self, table: TableId, column: ColumnId) -> String {
        let name = self.sql_column(table, column);
        match self.column(table, column).kind {
            Kind::Boolean => name,
            Kind::Integer | Kind::Number => format!("{name} <> 0"),
            _ => format!("{name} IS NOT NULL"),
        }
    }
}
