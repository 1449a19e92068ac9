//! Deletes a user with Oblivio's engine. The library only supplies these rules.

use oblivio::{Changes, Connection, Eraser, ErrorKind, Part};

use super::Sql;
use crate::server::deletion::{Deletion, Record};
use crate::server::error::{Error, Result};

const NAME: &str = "sync";
const USERS: &str = "oblivio_sync_users";
const ROWS: &str = "oblivio_sync_rows";
const SPACES: &str = "oblivio_sync_spaces:";
const MOST_TRIES: usize = 3;

/// It ends in `[rules]`, so that the mirrors' and the application's lines can follow.
const POLICY: &str = r#"records = ["oblivio_sync_rows"]

[spaces.oblivio_sync_spaces]
members = { table = "oblivio_sync_members", space = "space", user = "user_id" }

[rules]
oblivio_sync_devices.user_id = "delete @subject"
oblivio_sync_members.user_id = "delete @subject"
oblivio_sync_removed.user_id = "delete @subject"
oblivio_sync_rows.owner = "delete @subject"
oblivio_sync_log.owner = "delete @subject"
oblivio_sync_log.author = "detach @subject"
oblivio_sync_mentions.owner = "delete @subject"
oblivio_sync_mentions.user_id = { action = "detach", to = "@subject", replace_with = "" }
"#;

/// What a copy of a user's data has. The mirrors' lines follow.
const EXPORT: &str = r#"
[export.oblivio_sync_rows]
by = "owner"
when = "deleted = 0"
include = ["tbl", "item", "fields"]
omit = ["owner", "space", "version", "deleted"]

[export.oblivio_sync_members]
by = "user_id"
include = ["space"]
omit = ["user_id", "since"]

[export]
oblivio_sync_users = "it only tracks what devices have"
oblivio_sync_devices = "it only tracks what devices have"
oblivio_sync_removed = "it only tracks what devices have"
oblivio_sync_log = "it only tracks what devices have"
oblivio_sync_mentions = "it is an index of the synced rows"
oblivio_sync_spaces = "a space belongs to all its members"
"#;

impl Sql {
    fn policy(&self) -> String {
        let mirrors = String::from_iter(self.mirrors.iter().map(super::Mirror::rules));
        format!("{POLICY}{mirrors}{}", self.rules)
    }

    /// In the application's policy, the library's users are one more table that points at its accounts.
    pub(super) fn as_part(&self) -> Part {
        let mirrors = String::from_iter(self.mirrors.iter().map(super::Mirror::export));
        Part::new(
            NAME,
            format!("{}{USERS}.id = \"delete @subject\"\n{EXPORT}{mirrors}", self.policy()),
        )
    }

    pub(super) fn eraser(&self) -> Result<Eraser> {
        Ok(Eraser::new(NAME, &self.policy(), USERS)?)
    }

    pub(super) async fn erase_within(
        &self,
        transaction: Connection<'_>,
        user: &str,
    ) -> Result<Deletion> {
        let erased = self.eraser()?.erase_within(transaction, user).await?;
        Ok(deletion_of(&erased.changes, erased.records))
    }

    pub(super) async fn erase(&self, user: &str) -> Result<Deletion> {
        let mut tries = 1;
        let deletion = loop {
            let mut db = self.write().await?;
            match self.erase_within(db.connection(), user).await {
                // As after a deadlock with a push.
                Err(Error::Oblivio(error))
                    if error.kind() == ErrorKind::Failed && tries < MOST_TRIES =>
                {
                    tries += 1
                }
                Err(error) => return Err(error),
                Ok(deletion) => break db.commit().await.map(|()| deletion)?,
            }
        };
        // The deletion has committed, so its result must reach the caller whatever happens here.
        let warning = self.empty_write_ahead_log().await.err().map(|error| error.to_string());
        Ok(Deletion { warning, ..deletion })
    }
}

/// The library's share of what an erasure did.
pub(in crate::server) fn deletion_of(changes: &Changes, records: Vec<oblivio::Record>) -> Deletion {
    let own = |spaces: &[String]| {
        spaces.iter().filter_map(|space| Some(space.strip_prefix(SPACES)?.to_owned())).collect()
    };
    let record = |record: oblivio::Record| {
        let [table, id] =
            ["tbl", "item"].map(|column| Some(record.key.get(column)?.as_str()?.to_owned()));
        Some(Record { table: table?, id: id? })
    };
    let mut records = Vec::from_iter(
        records.into_iter().filter(|record| record.table == ROWS).filter_map(record),
    );
    records.sort();
    records.dedup();
    let (spaces, empty_spaces) = (own(&changes.spaces), own(&changes.empty_spaces));
    Deletion { found: changes.found, records, spaces, empty_spaces, warning: None }
}
