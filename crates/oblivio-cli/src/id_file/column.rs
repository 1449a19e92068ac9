//! What the column that is read holds: account ids, or identifiers such as addresses.

use oblivio::{KeyFormat, Whom};

use super::cell;

const ADDRESS_NAMES: [&str; 4] = ["email", "mail", "emailaddress", "mailaddress"];

pub struct Column<'a> {
    /// What a message calls it.
    pub name: String,
    /// Its headers, without case or punctuation.
    headers: Vec<String>,
    /// `None` for identifiers.
    pub format: Option<&'a KeyFormat>,
}

pub fn normalise(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Column<'a> {
    /// Its header is as in `id`, `user id` or `users.id`.
    fn named(format: &KeyFormat, name: &str, others: &[&str]) -> Self {
        let names = [name].into_iter().chain(others.iter().copied());
        let headers = names.flat_map(|name| {
            format.table().map(|table| table + name).into_iter().chain([name.to_owned()])
        });
        Self {
            name: name.to_owned(),
            headers: headers.map(|it| normalise(&it)).collect(),
            format: None,
        }
    }

    pub fn of_ids(format: &'a KeyFormat) -> Self {
        Self { format: Some(format), ..Self::named(format, format.column(), &[]) }
    }

    /// One for each name of an identifier, with the addresses first. Many people share a `name`.
    pub fn of_identifiers(format: &KeyFormat) -> Vec<Self> {
        let names = format.identifier_names().into_iter().filter(|name| name != "name");
        let (addresses, others): (Vec<_>, Vec<_>) =
            names.partition(|name| normalise(name).contains("mail"));
        let spellings = Vec::from_iter(addresses.iter().map(String::as_str).chain(ADDRESS_NAMES));
        let addresses = addresses.first().map(|name| Self::named(format, name, &spellings));
        addresses
            .into_iter()
            .chain(others.iter().map(|name| Self::named(format, name, &[])))
            .collect()
    }

    pub fn is_header(&self, cell: &str) -> bool {
        self.headers.contains(&normalise(cell))
    }

    pub fn is_of_addresses(&self) -> bool {
        self.format.is_none() && self.is_header("email")
    }

    /// Whom the cell on a line names.
    pub fn read(&self, line: u64, cell: &str) -> Result<(u64, Whom), String> {
        let whom = match self.format {
            Some(format) => cell::key(cell, format).map(Whom::Subject),
            None => cell::identifier(cell, self.is_of_addresses()).map(Whom::Identifier),
        };
        let what = if self.format.is_some() { "id" } else { "identifier" };
        whom.map(|whom| (line, whom)).map_err(|fault| format!("the {what} on line {line} {fault}"))
    }
}
