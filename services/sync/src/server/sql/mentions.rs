//! The values of fields that name a user. They are kept beside the JSON, in a column with an index.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use oblivio_service_db::{DbTransaction, Value, placeholders, values};
use serde_json::Value as Json;

use crate::protocol::Row;
use crate::server::error::Result;
use crate::server::storage::{Scope, Stored};

/// The fields that name a user, by table.
pub(super) type UserFields = HashMap<String, BTreeSet<String>>;

/// As a mention's version: the row as it is.
pub(super) const CURRENT: i64 = 0;

/// The version of a row that some fields belong to.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    table: &'a str,
    id: &'a str,
    version: i64,
    owner: &'a str,
}

impl<'a> Holder<'a> {
    pub fn of(row: &'a Stored, version: i64) -> Self {
        let owner = if let Scope::User(user) = &row.scope { user } else { "" };
        Self { table: &row.table, id: &row.id, version, owner }
    }
}

/// A field of a row that names a user.
pub(super) struct Mention {
    pub id: String,
    pub version: i64,
    pub field: String,
    pub user: String,
}

pub(super) fn has_any(marked: &UserFields, table: &str) -> bool {
    marked.get(table).is_some_and(|fields| !fields.is_empty())
}

/// Mentions on their way to the database.
#[derive(Default)]
pub(super) struct Mentions<'a>(Vec<[Value<'a>; 6]>);

impl<'a> Mentions<'a> {
    /// Takes the users out of `fields`, and gives the JSON of the rest.
    pub fn split(
        &mut self,
        marked: &'a UserFields,
        holder: Holder<'a>,
        fields: &'a Row,
    ) -> Result<String> {
        let Holder { table, id, version, owner } = holder;
        let mut rest = None::<Row>;
        for field in marked.get(table).into_iter().flatten() {
            if let Some(Json::String(user)) = fields.get(field) {
                self.0.push(values![table, id, version, field, owner, user]);
                rest.get_or_insert_with(|| fields.clone()).insert(field.clone(), Json::Null);
            }
        }
        Ok(serde_json::to_string(rest.as_ref().unwrap_or(fields))?)
    }

    pub async fn insert(self, db: &mut DbTransaction<'_>) -> Result<()> {
        db.run_for("INSERT INTO oblivio_sync_mentions VALUES", &self.0, "").await?;
        Ok(())
    }
}

/// The mentions in these versions of some rows.
pub(super) async fn load(
    db: &mut DbTransaction<'_>,
    table: &str,
    ids: &[&str],
    versions: RangeInclusive<i64>,
    lock: &str,
) -> Result<Vec<Mention>> {
    let select = format!(
        "SELECT item, version, field, user_id FROM oblivio_sync_mentions
         WHERE tbl = ? AND version BETWEEN ? AND ? AND item IN ({}) {lock}",
        placeholders(ids.len())
    );
    let values = Vec::from_iter(
        values![table, *versions.start(), *versions.end()]
            .into_iter()
            .chain(ids.iter().map(|id| (*id).into())),
    );
    let rows: Vec<(String, i64, String, String)> = db.all(&select, &values).await?;
    let mentions =
        rows.into_iter().map(|(id, version, field, user)| Mention { id, version, field, user });
    Ok(mentions.filter(|mention| !mention.user.is_empty()).collect())
}

/// Drops the mentions of these tables, ids and versions.
pub(super) async fn delete(db: &mut DbTransaction<'_>, holders: &[[Value<'_>; 3]]) -> Result<()> {
    let delete =
        "DELETE FROM oblivio_sync_mentions WHERE (tbl, item, version) IN (SELECT * FROM (VALUES";
    db.run_for(delete, holders, ") AS holders)").await?;
    Ok(())
}

/// For fields that were plain text when these rows' history was written.
pub(super) async fn extract_from_history(
    db: &mut DbTransaction<'_>,
    marked: &UserFields,
    table: &str,
    ids: &[&str],
) -> Result<()> {
    for id in ids {
        let mut after = 0;
        loop {
            let select = "SELECT id, version, owner, fields FROM oblivio_sync_log
                          WHERE owner = (SELECT owner FROM oblivio_sync_rows WHERE tbl = ? AND item = ?)
                          AND tbl = ? AND item = ? AND version > ? AND fields IS NOT NULL
                          ORDER BY version LIMIT 100";
            let writes: Vec<(i64, i64, String, String)> =
                db.all(select, &values![table, *id, table, *id, after]).await?;
            let Some((_, last, ..)) = writes.last() else { break };
            after = *last;
            for (entry, version, owner, json) in &writes {
                let (fields, mut mentions) = (serde_json::from_str(json)?, Mentions::default());
                let holder = Holder { table, id, version: *version, owner };
                let rest = mentions.split(marked, holder, &fields)?;
                if !mentions.0.is_empty() {
                    db.run(
                        "UPDATE oblivio_sync_log SET fields = ? WHERE id = ?",
                        &values![&rest, *entry],
                    )
                    .await?;
                    mentions.insert(db).await?;
                }
            }
        }
    }
    Ok(())
}
