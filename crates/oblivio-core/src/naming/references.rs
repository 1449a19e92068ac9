//! What a column looks like, going by names and types alone.

use heck::ToSnakeCase;

use crate::schema::{Column, ColumnId, Kind, Schema, Table, TableId};

/// Words for a person, where a column's name has no table's.
const ROLES: [&str; 22] = [
    "user",
    "owner",
    "author",
    "creator",
    "poster",
    "sender",
    "recipient",
    "receiver",
    "assignee",
    "reviewer",
    "approver",
    "actor",
    "inviter",
    "invitee",
    "editor",
    "uploader",
    "follower",
    "followee",
    "watcher",
    "moderator",
    "requester",
    "reporter",
];
/// Words before `by` that name no person.
const NOT_AN_AGENT: [&str; 6] = ["sort", "order", "group", "due", "filter", "powered"];

/// What a column with no foreign key seems to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looks {
    /// The key of a row of this table.
    Key(TableId),
    /// A list of such keys.
    Keys(TableId),
    /// The key of a row of whichever table this other column names.
    TypedKey(ColumnId),
    /// An e-mail address.
    Address,
}

/// Judges columns against the tables of one schema.
pub struct Names<'a> {
    schema: &'a Schema,
    subject: (TableId, ColumnId),
    singulars: Vec<String>,
}

impl<'a> Names<'a> {
    /// `subject` is the accounts' table and key.
    pub fn new(schema: &'a Schema, subject: (TableId, ColumnId)) -> Self {
        let singulars = schema.tables.iter().map(|table| singular(&table.name)).collect();
        Self { schema, subject, singulars }
    }

    /// What a column looks like, unless a foreign key says what it is.
    pub fn looks(&self, id: TableId, column_id: ColumnId) -> Option<Looks> {
        let table = &self.schema.tables[id];
        let column = &table.columns[column_id];
        let declared = table.foreign_keys.iter().any(|key| key.columns.contains(&column_id));
        if declared || column.generated || (id, column_id) == self.subject {
            return None;
        }
        if is_address(column) {
            return Some(Looks::Address);
        }
        let name = column.name.to_snake_case();
        if let Some(stem) = name.strip_suffix("_ids") {
            let parent = self.named_by(id, stem).filter(|_| column.kind.holds_text())?;
            return self.key_of(parent).map(|_| Looks::Keys(parent));
        }
        let stem = ["_id", "_uuid"].iter().find_map(|suffix| name.strip_suffix(suffix));
        if let Some(type_column) = stem.and_then(|stem| type_column(table, stem)) {
            // `user_type` beside `user_id` is more often a kind of user than a table's name.
            let named = stem.and_then(|stem| self.table_named_by(id, stem));
            if named.is_none() {
                return Some(Looks::TypedKey(type_column));
            }
        }
        let parent = match stem {
            Some(stem) => self.named_by(id, stem)?,
            None if name == "uid" || name == "userid" || is_role(&name) => self.subject.0,
            None => return None,
        };
        let key = self.key_of(parent)?;
        let is_own_key = parent == id && table.key == [column_id];
        let fits = match (self.schema.tables[parent].columns[key].kind, column.kind) {
            (_, Kind::Untyped) | (Kind::Uuid, Kind::Text) => true,
            (Kind::Integer, Kind::Text | Kind::Number)
            | (Kind::Text, Kind::Uuid)
            | (Kind::Binary, Kind::Text | Kind::Uuid) => stem.is_some(),
            (key, column) => key == column,
        };
        (fits && !is_own_key).then_some(Looks::Key(parent))
    }

    /// The one column by which a table's rows are known.
    pub fn key_of(&self, table: TableId) -> Option<ColumnId> {
        match self.schema.tables[table].key[..] {
            [key] => Some(key),
            _ => (table == self.subject.0).then_some(self.subject.1),
        }
    }

    fn named_by(&self, own: TableId, stem: &str) -> Option<TableId> {
        let role = || is_role(stem).then_some(self.subject.0);
        self.table_named_by(own, stem).or_else(role).or((stem == "parent").then_some(own))
    }

    /// The table with the longest name that `stem` ends in; of those, one in the same schema.
    fn table_named_by(&self, own: TableId, stem: &str) -> Option<TableId> {
        let tables = &self.schema.tables;
        let named = |id: &TableId| tables[*id].is_writable() && ends_in(stem, &self.singulars[*id]);
        let rank = |id: &TableId| {
            let beside = tables[*id].namespace == tables[own].namespace;
            (self.singulars[*id].len(), beside, *id == self.subject.0)
        };
        (0..tables.len()).filter(named).max_by_key(rank)
    }
}

/// Whether a type column's value, such as `App\Models\User`, names `table`.
pub fn names_table(value: &str, table: &Table) -> bool {
    let (value, table) = (singular(value), singular(&table.name));
    ends_in(&value, &table) || ends_in(&table, &value)
}

/// Whether a column seems to hold an e-mail address.
pub fn is_address(column: &Column) -> bool {
    let name = column.name.to_snake_case();
    let endings = ["email", "e_mail", "email_address", "emailaddress"];
    column.kind == Kind::Text && (name == "mail" || endings.iter().any(|end| ends_in(&name, end)))
}

/// Whether a column's name says that it holds an address, encrypted.
pub fn is_encrypted_address(column: &Column) -> bool {
    let name = column.name.to_snake_case();
    let has = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    has(&["email", "mail"])
        && has(&["encrypted", "ciphertext", "enc", "crypt"])
        && !has(&["iv", "salt"])
}

/// Whether text begins as what Rails, Laravel, Fernet, Vault or PGP has encrypted does.
pub fn is_ciphertext(text: &str) -> bool {
    ["{\"p\":", "eyJpdiI6", "gAAAAA", "vault:v", "-----BEGIN PGP"]
        .iter()
        .any(|start| text.starts_with(start))
}

/// Whether what should be an address is ciphertext, or a long run of Base64.
pub fn looks_encrypted(text: &str) -> bool {
    let is_base64 =
        text.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-:\\".contains(&byte));
    is_ciphertext(text) || (text.len() >= 32 && is_base64)
}

pub(crate) fn is_role(name: &str) -> bool {
    match name.strip_suffix("_by") {
        Some(verb) => !NOT_AN_AGENT.iter().any(|word| ends_in(verb, word)),
        None => ROLES.iter().any(|role| ends_in(name, role)),
    }
}

fn type_column(table: &Table, stem: &str) -> Option<ColumnId> {
    let wanted = format!("{stem}_type");
    let is_it =
        |column: &Column| column.kind == Kind::Text && column.name.to_snake_case() == wanted;
    table.columns.iter().position(is_it)
}

/// Whether the last words of `name` are `words`.
pub(crate) fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}

/// A table's name as one row of it would be called, in snake case.
pub fn singular(name: &str) -> String {
    let name = name.to_snake_case();
    let endings = [
        ("people", "person"),
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("tuses", "tus"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let replace = |(plural, one): &(&str, &str)| Some(name.strip_suffix(plural)?.to_owned() + one);
    endings.iter().find_map(replace).unwrap_or(name)
}
