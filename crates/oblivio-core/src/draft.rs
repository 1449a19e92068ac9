//! Drafts a policy from foreign keys and plain names.

use std::collections::BTreeMap;
use std::fmt::Write;

use heck::ToSnakeCase;

use crate::finding::suggest;
use crate::naming::{Looks, Names, ends_in, is_address, singular};
use crate::schema::{ColumnId, Kind, Schema, Table, TableId};

/// What applications call an account, the likeliest first.
const ACCOUNTS: [&str; 6] = ["user", "account", "member", "customer", "person", "profile"];
pub(crate) const CREATED: [&str; 7] = [
    "created_at",
    "date_joined",
    "inserted_at",
    "created",
    "created_on",
    "created_unix",
    "registered_at",
];
/// Rows that let someone in, which go when sessions are revoked.
const CREDENTIALS: [&str; 3] = ["session", "token", "api_key"];

/// `text` as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    // Every escape that JSON writes means the same in TOML.
    serde_json::Value::from(text).to_string()
}

/// The key of a rule for these columns, under `[rules]`.
pub(crate) fn rule_key(table: &Table, columns: &[ColumnId]) -> String {
    let is_bare = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let part = |name: &str| if is_bare(name) { name.to_owned() } else { quoted(name) };
    format!("{}.{}", part(&table.label), part(&table.names(columns)))
}

/// A drafted policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The text of `oblivio.toml`. It holds nothing from the data.
    pub text: String,
    /// The table that was taken for the accounts.
    pub subject: String,
    /// How many rules it has.
    pub rules: usize,
    /// How many lines `[review]` has.
    pub questions: usize,
}

/// Drafts a policy for `schema`, whose accounts are in `subject` if that is given.
/// `url` is written into it. The error says why it is not clear what an account is.
pub fn draft(schema: &Schema, subject: Option<&str>, url: Option<&str>) -> Result<Draft, String> {
    let accounts = match subject {
        Some(name) => schema
            .table_named(name)
            .filter(|t| schema.tables[*t].is_writable())
            .ok_or_else(|| {
                let labels = schema.tables.iter().map(|table| table.label.as_str());
                format!("there is no table `{name}`: {}", suggest(name, labels, "check the name"))
            })?,
        None => guess_accounts(schema)
            .ok_or("no table looks like the accounts: name it with `--subject TABLE`")?,
    };
    let table = &schema.tables[accounts];
    let unique = table.visible_columns().map(|(id, _)| id).find(|id| table.is_unique(&[*id]));
    let key = if let [key] = table.key[..] { Some(key) } else { unique };
    let key =
        key.ok_or_else(|| format!("`{}` has no unique column to know an account by", table.label))?;

    let mut drafter = Drafter {
        schema,
        names: Names::new(schema, (accounts, key)),
        accounts,
        erasable: vec![accounts],
        rules: BTreeMap::new(),
        review: BTreeMap::new(),
        ignore: BTreeMap::new(),
    };
    let addresses: Vec<_> =
        table.visible_columns().filter(|(_, c)| is_address(c)).map(|(id, _)| id).collect();
    drafter.unlinked_columns(!addresses.is_empty());
    let mut next = 0;
    while let Some(parent) = drafter.erasable.get(next).copied() {
        drafter.references_to(parent);
        next += 1;
    }
    Ok(Draft {
        text: drafter.text(key, &addresses, url),
        subject: table.label.clone(),
        rules: drafter.rules.len(),
        questions: drafter.review.len(),
    })
}

fn guess_accounts(schema: &Schema) -> Option<TableId> {
    let score = |(id, table): (TableId, &Table)| {
        let name = singular(&table.name);
        let word = ACCOUNTS.iter().position(|word| ends_in(&name, word))?;
        let keys = schema.tables.iter().flat_map(|table| &table.foreign_keys);
        let pointers = keys.filter(|key| key.parent == id).count();
        let has_address = table.columns.iter().any(is_address);
        let rank = (has_address, std::cmp::Reverse(word), pointers, std::cmp::Reverse(name.len()));
        table.is_writable().then_some((rank, id))
    };
    schema.tables.iter().enumerate().filter_map(score).max().map(|(_, id)| id)
}

struct Drafter<'a> {
    schema: &'a Schema,
    names: Names<'a>,
    accounts: TableId,
    erasable: Vec<TableId>,
    rules: BTreeMap<(TableId, Vec<ColumnId>), String>,
    review: BTreeMap<String, String>,
    ignore: BTreeMap<String, &'static str>,
}

impl Drafter<'_> {
    fn lookalikes(&self) -> Vec<(TableId, ColumnId, Looks)> {
        let tables = self.schema.tables.iter().enumerate().filter(|(_, table)| table.is_writable());
        let columns =
            tables.flat_map(|(id, table)| table.visible_columns().map(move |(c, _)| (id, c)));
        columns
            .filter_map(|(id, column)| Some((id, column, self.names.looks(id, column)?)))
            .collect()
    }

    /// Addresses, and ids whose table another column names.
    fn unlinked_columns(&mut self, has_addresses: bool) {
        for (id, column, looks) in self.lookalikes() {
            let place = self.schema.tables[id].place(&[column]);
            let question = match looks {
                Looks::Address if id == self.accounts => continue,
                Looks::Address if has_addresses => {
                    self.rule(id, vec![column], Some("@email"), None);
                    continue;
                }
                Looks::Address => {
                    "is this ever an account's address? then it needs an identifier and a rule"
                }
                Looks::TypedKey(_) => {
                    "this is an id of several types: add a rule with `when` for each that can be erased"
                }
                Looks::Key(_) | Looks::Keys(_) => continue,
            };
            self.review.insert(place.clone(), question.to_owned());
            self.ignore.insert(place, "not known to name an account");
        }
    }

    fn references_to(&mut self, parent: TableId) {
        for (id, table) in self.schema.tables.iter().enumerate() {
            for key in table.foreign_keys.iter().filter(|key| key.parent == parent) {
                self.rule(id, key.columns.clone(), None, Some(parent));
            }
        }
        let table = &self.schema.tables[parent];
        let Some(to) = self.names.key_of(parent).map(|key| table.place(&[key])) else { return };
        for (id, column, looks) in self.lookalikes() {
            if looks == Looks::Key(parent) {
                self.rule(id, vec![column], Some(&to), Some(parent));
            } else if looks == Looks::Keys(parent) {
                let rule =
                    format!("{{ action = \"detach\", to = {}, path = \"$[*]\" }}", quoted(&to));
                self.rules.insert((id, vec![column]), rule);
            }
        }
    }

    /// A column that can be NULL is detached, since that loses nothing. Any other takes its row.
    fn rule(
        &mut self,
        id: TableId,
        columns: Vec<ColumnId>,
        to: Option<&str>,
        parent: Option<TableId>,
    ) {
        let table = &self.schema.tables[id];
        let is_credential = CREDENTIALS.iter().any(|word| ends_in(&singular(&table.name), word));
        let revoked = is_credential && parent == Some(self.accounts) && id != self.accounts;
        let last = columns[columns.len() - 1];
        let is_pointed_at = self
            .schema
            .tables
            .iter()
            .flat_map(|table| &table.foreign_keys)
            .any(|key| key.parent == id && key.parent_columns.contains(&last));
        let detach = table.columns[last].nullable
            && !table.columns[last].generated
            && !is_pointed_at
            && !revoked;
        let action = if detach { "detach" } else { "delete" };
        let rule = match (revoked, to) {
            (true, Some(to)) => {
                format!("{{ action = \"delete\", to = {}, at = \"revoke\" }}", quoted(to))
            }
            (true, None) => "{ action = \"delete\", at = \"revoke\" }".to_owned(),
            (false, Some(to)) => quoted(&format!("{action} {to}")),
            (false, None) => quoted(action),
        };
        if let Some(question) = self.doubt(id, &columns, (detach, to), parent) {
            self.review.insert(table.place(&columns), question);
        }
        self.rules.insert((id, columns), rule);
        if !detach && !self.erasable.contains(&id) {
            self.erasable.push(id);
        }
    }

    fn doubt(
        &self,
        id: TableId,
        columns: &[ColumnId],
        (detach, to): (bool, Option<&str>),
        parent: Option<TableId>,
    ) -> Option<String> {
        let table = &self.schema.tables[id];
        let (label, name) = (&table.label, table.names(columns).to_snake_case());
        let is_plain = [singular(&self.schema.tables[self.accounts].name), "user".to_owned()]
            .iter()
            .any(|word| name.strip_suffix("_id").unwrap_or(&name) == word);
        let to_accounts = table.foreign_keys.iter().filter(|key| key.parent == self.accounts);
        let other_pointer = to_accounts.map(|key| key.columns[0]).chain(
            (0..table.columns.len())
                .filter(|c| self.names.looks(id, *c) == Some(Looks::Key(self.accounts))),
        );
        let has_others = other_pointer.into_iter().any(|column| !columns.contains(&column));
        let guessed =
            to.map(|to| format!("no foreign key says that this points at {to}; does it?"));
        match parent {
            _ if detach && is_plain => Some(format!(
                "rows of {label} stay without an owner; use \"delete\" if they are private"
            )),
            None if detach => None,
            None => Some(format!(
                "a row of {label} with the account's address is deleted; is it the person's alone?"
            )),
            Some(_) if detach => guessed,
            Some(parent) if parent != self.accounts && has_others => Some(format!(
                "deleting a row of {} takes other people's rows of {label} with it",
                self.schema.tables[parent].label
            )),
            Some(parent) if parent == self.accounts && !is_plain => {
                Some(format!("the whole row of {label} is deleted; is it the person's alone?"))
            }
            Some(_) => guessed,
        }
    }

    fn text(&self, key: ColumnId, addresses: &[ColumnId], url: Option<&str>) -> String {
        let table = &self.schema.tables[self.accounts];
        let mut lines = vec![
            "# Drafted by `oblivio init` from foreign keys and names. Read it before you erase anyone.".to_owned(),
            "version = 1\n".to_owned(),
            url.map(|url| format!("[database]\nurl = {}\n\n", quoted(url))).unwrap_or_default() + "[subject]",
            format!("table = {}", quoted(&table.label)),
        ];
        if table.key != [key] {
            lines.push(format!("key = {}", quoted(&table.columns[key].name)));
        }
        let named = |name: &&str| {
            table
                .columns
                .iter()
                .find(|c| c.name.to_snake_case() == *name && c.kind != Kind::Boolean)
        };
        lines.extend(
            CREATED.iter().find_map(named).map(|c| format!("created = {}", quoted(&c.name))),
        );
        if !addresses.is_empty() {
            let places: Vec<_> = addresses.iter().map(|c| quoted(&table.place(&[*c]))).collect();
            lines.push(format!("identifiers.email = [{}]", places.join(", ")));
        }
        let mut text = lines.join("\n") + "\n";
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                let _ = writeln!(text, "\n{title}\n{}", lines.join("\n"));
            }
        };
        let line = |(place, why): (&String, &str)| format!("{} = {}", quoted(place), quoted(why));
        let review = self.review.iter().map(|(place, why)| line((place, why)));
        section("[review]  # check each one's rule, then delete its line", review.collect());
        let rule = |((id, columns), rule): (&(TableId, Vec<ColumnId>), &String)| {
            format!("{} = {rule}", rule_key(&self.schema.tables[*id], columns))
        };
        section("[rules]", self.rules.iter().map(rule).collect());
        section("[ignore]", self.ignore.iter().map(|(place, why)| line((place, why))).collect());
        text
    }
}
