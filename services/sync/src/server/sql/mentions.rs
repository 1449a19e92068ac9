//! The values of fields that name a user. They are kept beside the JSON, in a column with an index.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value as Json;

use super::link::{Link, Value, marks, values};
use crate::protocol::Row;
use crate::server::error::Result;

/// The fields that name a user, by table.
pub(super) type Marked = HashMap<String, BTreeSet<String>>;

/// As a mention's version: the row as it is.
pub(super) const CURRENT: i64 = 0;

/// Whose fields they are: table, id, version and owner.
pub(super) type Holder<'a> = (&'a str, &'a str, i64, &'a str);

pub(super) fn has_any(marked: &Marked, table: &str) -> bool {
    marked.get(table).is_some_and(|fields| !fields.is_empty())
}

/// Mentions on their way to the database.
#[derive(Default)]
pub(super) struct Mentions<'a>(Vec<[Value<'a>; 6]>);

impl<'a> Mentions<'a> {
    /// Takes the users out of `fields`, and gives the JSON of the rest.
    pub fn split(
        &mut self,
        marked: &'a Marked,
        holder: Holder<'a>,
        fields: &'a Row,
    ) -> Result<String> {
        let (table, id, version, owner) = holder;
        let mut rest = None::<Row>;
        for field in marked.get(table).into_iter().flatten() {
            if let Some(Json::String(user)) = fields.get(field) {
                self.0.push(values![table, id, version, field, owner, user]);
                rest.get_or_insert_with(|| fields.clone()).insert(field.clone(), Json::Null);
            }
        }
        Ok(serde_json::to_string(rest.as_ref().unwrap_or(fields))?)
    }

    pub async fn insert(self, link: &mut Link<'_>) -> Result<()> {
        link.run_for("INSERT INTO oblivio_sync_mentions VALUES", &self.0, "").await.map(drop)
    }
}

/// The id, version, field and user of each mention in these versions of some rows.
pub(super) async fn load(
    link: &mut Link<'_>,
    table: &str,
    ids: &[&str],
    (first, last): (i64, i64),
    lock: &str,
) -> Result<Vec<(String, i64, String, String)>> {
    let select = format!(
        "SELECT item, version, field, user_id FROM oblivio_sync_mentions
         WHERE tbl = ? AND version BETWEEN ? AND ? AND item IN ({}) {lock}",
        marks(ids.len())
    );
    let values = Vec::from_iter(
        values![table, first, last].into_iter().chain(ids.iter().map(|id| (*id).into())),
    );
    let mut mentions: Vec<(String, i64, String, String)> = link.all(&select, &values).await?;
    mentions.retain(|(.., user)| !user.is_empty());
    Ok(mentions)
}

/// Drops the mentions of these tables, ids and versions.
pub(super) async fn delete(link: &mut Link<'_>, holders: &[[Value<'_>; 3]]) -> Result<()> {
    let delete =
        "DELETE FROM oblivio_sync_mentions WHERE (tbl, item, version) IN (SELECT * FROM (VALUES";
    link.run_for(delete, holders, ") AS holders)").await.map(drop)
}

/// For fields that were plain text when these rows' history was written.
pub(super) async fn extract_from_history(
    link: &mut Link<'_>,
    marked: &Marked,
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
                link.all(select, &values![table, *id, table, *id, after]).await?;
            let Some((_, last, ..)) = writes.last() else { break };
            after = *last;
            for (entry, version, owner, json) in &writes {
                let (fields, mut mentions) = (serde_json::from_str(json)?, Mentions::default());
                let rest = mentions.split(marked, (table, id, *version, owner), &fields)?;
                if !mentions.0.is_empty() {
                    link.run(
                        "UPDATE oblivio_sync_log SET fields = ? WHERE id = ?",
                        &values![&rest, *entry],
                    )
                    .await?;
                    mentions.insert(link).await?;
                }
            }
        }
    }
    Ok(())
}
