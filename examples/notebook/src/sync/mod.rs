//! The sync server, with the notebook's one rule for writes.

pub mod maintenance;
mod tables;

use oblivio_http::Problem;
use oblivio_sync::server::{Connection, Error, Objection, Options, Server, Write};
use sqlx::SqlitePool;

use crate::log;

pub async fn open(pool: SqlitePool) -> anyhow::Result<Server> {
    let options = Options::default()
        .on_write(|write, connection| Box::pin(refuse_erased_assignee(write, connection)))
        .log(|words| log::line(words));
    Ok(Server::open(tables::schema()?, tables::storage(pool), options).await?)
}

/// A device that was offline may name someone long after their case has closed.
async fn refuse_erased_assignee(
    write: &Write,
    connection: Connection<'_>,
) -> Result<(), Objection> {
    let assignee = write.set.as_ref().and_then(|set| set.get("assignee_id")?.as_str());
    let (Some(assignee), Connection::Sqlite(connection)) = (assignee, connection) else {
        return Ok(());
    };
    let erased = sqlx::query("SELECT 1 FROM users WHERE id = ? AND deleted_at IS NOT NULL");
    match erased.bind(assignee).fetch_optional(connection).await? {
        Some(_) => Err(Objection::Reject("the assignee's account has been deleted".to_owned())),
        None => Ok(()),
    }
}

/// The library's messages name nobody, so this one may be logged.
pub fn failed(error: Error) -> Problem {
    Problem::unavailable(error.to_string())
}
