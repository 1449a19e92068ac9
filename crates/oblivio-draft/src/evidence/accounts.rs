//! Which table holds the accounts.

use heck::ToSnakeCase;
use oblivio_core::finding::suggest;
use oblivio_core::naming::{ends_in, is_address, singular};
use oblivio_core::schema::{ColumnId, Schema, Table, TableId};

use super::words::{ACCOUNTS, LOGINS, PASSWORDS};

/// How many times as many columns must point at one table as at another, for it to win outright.
const CLEAR_LEAD: usize = 3;

struct Candidate {
    id: TableId,
    /// Its place among the words for an account.
    word: Option<usize>,
    has_address: bool,
    has_password: bool,
    has_login: bool,
    pointers: usize,
}

/// The accounts' table, and its column for the account id.
pub(crate) struct Accounts {
    pub table: TableId,
    pub key: ColumnId,
}

/// The error says why they are not clear.
pub(crate) fn find(schema: &Schema, named: Option<&str>) -> Result<Accounts, String> {
    let id = match named {
        Some(name) => schema
            .table_named(name)
            .filter(|id| schema.tables[*id].is_writable())
            .ok_or_else(|| {
                let labels = schema.tables.iter().map(|table| table.label.as_str());
                format!("there is no table `{name}`: {}", suggest(name, labels, "check the name"))
            })?,
        None => guess(schema).map(|id| person_of(schema, id).unwrap_or(id))?,
    };
    let table = &schema.tables[id];
    let unique = || table.visible_columns().map(|(id, _)| id).find(|id| table.is_unique(&[*id]));
    let key = if let [key] = table.key[..] { Some(key) } else { unique() };
    let no_key = || format!("`{}` has no unique column to use as the account id", table.label);
    Ok(Accounts { table: id, key: key.ok_or_else(no_key)? })
}

/// Whether the table looks like no table of accounts, or another looks more like one.
pub(crate) fn is_doubtful(schema: &Schema, id: TableId) -> bool {
    let is_half =
        |other| other_half(schema, other) == Some(id) || other_half(schema, id) == Some(other);
    match guess(schema) {
        Ok(other) => other != id && !is_half(other),
        Err(_) => candidate(schema, id).is_none(),
    }
}

/// The other tables whose rows sign in by themselves, as customers may beside staff.
pub(crate) fn rivals(schema: &Schema, accounts: TableId) -> impl Iterator<Item = TableId> {
    let is_rival = move |it: &Candidate| {
        it.word.is_some()
            && it.has_password
            && it.has_address
            && it.pointers > 0
            && !points_at(schema, it.id, accounts).any(|is_own| is_own)
            && other_half(schema, it.id) != Some(accounts)
    };
    let others = (0..schema.tables.len()).filter(move |id| *id != accounts);
    others.filter_map(|id| candidate(schema, id)).filter(is_rival).map(|it| it.id)
}

/// The table of people that a table of logins points at, one to one.
pub(crate) fn other_half(schema: &Schema, logins: TableId) -> Option<TableId> {
    let table = &schema.tables[logins];
    let keys = table
        .foreign_keys
        .iter()
        .filter(|key| key.parent != logins && table.is_unique(&key.columns));
    keys.map(|key| key.parent).find(|id| candidate(schema, *id).is_some_and(|it| it.word.is_some()))
}

/// That table, if more of the data hangs from it than from the logins.
fn person_of(schema: &Schema, logins: TableId) -> Option<TableId> {
    let pointers = |id| candidate(schema, id).map_or(0, |it| it.pointers);
    other_half(schema, logins).filter(|people| pointers(*people) > pointers(logins) + 1)
}

fn guess(schema: &Schema) -> Result<TableId, String> {
    if !schema.tables.iter().any(Table::is_writable) {
        return Err(
            "the database has no tables: check its URL, and run the application's migrations; \
                    `--subject TABLE` then names the accounts if need be"
                .into(),
        );
    }
    let mut all = Vec::from_iter((0..schema.tables.len()).filter_map(|id| candidate(schema, id)));
    // The users' addresses and passwords may all lie in other tables.
    let is_far_ahead = |one: &&Candidate| {
        let mut others = all.iter().filter(|other| other.id != one.id);
        one.word == Some(0)
            && others.all(|other| one.pointers >= CLEAR_LEAD * other.pointers.max(1))
    };
    if let Some(users) = all.iter().find(is_far_ahead) {
        return Ok(users.id);
    }
    // A profile, a membership or a linked login belongs to an account, and is not one itself.
    let is_satellite = |one: &Candidate| {
        let is_above =
            |other: &&Candidate| other.id != one.id && (other.has_address || !one.has_password);
        let has_way_in = |other: &&Candidate| other.signs_in() || !one.signs_in();
        let mut above = all.iter().filter(is_above).filter(has_way_in);
        above.any(|other| points_at(schema, one.id, other.id).any(|is_own| is_own))
    };
    let satellites = Vec::from_iter(all.iter().filter(|one| is_satellite(one)).map(|one| one.id));
    if satellites.len() < all.len() {
        all.retain(|one| !satellites.contains(&one.id));
    }
    if all.iter().any(Candidate::signs_in) {
        all.retain(Candidate::signs_in);
    }
    // Users may sign in elsewhere, or have their passwords in another table.
    if let Some(most) = all.iter().filter(|one| one.has_password).map(|one| one.pointers).max() {
        all.retain(|one| one.has_password || (one.word == Some(0) && one.pointers > most));
    }
    all.sort_by_key(|one| (std::cmp::Reverse(one.pointers), one.word.unwrap_or(usize::MAX)));
    match &all[..] {
        [] => Err("no table looks like the accounts: name it with `--subject TABLE`".into()),
        [only] => Ok(only.id),
        [first, second, ..] if first.pointers >= CLEAR_LEAD * second.pointers.max(1) => {
            Ok(first.id)
        }
        [first, second, ..]
            if first.word == Some(0)
                && second.word != Some(0)
                && first.pointers > second.pointers =>
        {
            Ok(first.id)
        }
        several => {
            let labels = Vec::from_iter(
                several.iter().take(6).map(|one| format!("`{}`", schema.tables[one.id].label)),
            );
            Err(format!(
                "several tables look like the accounts ({}): name one with `--subject TABLE`",
                labels.join(", ")
            ))
        }
    }
}

impl Candidate {
    fn signs_in(&self) -> bool {
        self.has_address || self.has_password || self.has_login
    }
}

fn candidate(schema: &Schema, id: TableId) -> Option<Candidate> {
    let table = Some(&schema.tables[id]).filter(|table| table.is_writable())?;
    let (name, columns) =
        (singular(&table.name), || table.columns.iter().map(|column| column.name.to_snake_case()));
    let word = ACCOUNTS
        .iter()
        .position(|word| ends_in(&name, word) || (word == "user" && name.ends_with(word)));
    let has_address = table.columns.iter().any(is_address);
    let has_password = columns().any(|name| PASSWORDS.end(&name));
    let has_login = columns().any(|name| name != "slug" && LOGINS.end(&name));
    (word.is_some() || (has_password && has_address)).then(|| {
        let pointers =
            (0..schema.tables.len()).map(|from| points_at(schema, from, id).count()).sum();
        Candidate { id, word, has_address, has_password, has_login, pointers }
    })
}

/// For each column of `from` that points at `to`, by a foreign key or by its name: whether it says
/// that the row belongs to that one.
fn points_at(schema: &Schema, from: TableId, to: TableId) -> impl Iterator<Item = bool> {
    let (table, noun) = (&schema.tables[from], singular(&schema.tables[to].name));
    let word = noun.rsplit('_').next().unwrap_or_default().to_owned();
    table.visible_columns().filter(move |_| from != to).filter_map(move |(id, column)| {
        let parent =
            table.foreign_keys.iter().find(|key| key.columns == [id]).map(|key| key.parent);
        let lower = column.name.to_lowercase().replace('_', "");
        let is_named =
            lower.strip_suffix("id") == Some(&word) || (word == "user" && lower == "uid");
        parent.map_or(is_named, |parent| parent == to).then(|| is_named || table.key == [id])
    })
}
