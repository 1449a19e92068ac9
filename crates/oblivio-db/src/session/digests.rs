//! Reads of Oblivio's own state by digest, in one round trip. The gate makes thousands a second.

use std::time::Duration;

use oblivio_core::value::Value;
use sqlx::{AssertSqlSafe, Connection, Executor};

use crate::address::Protocol;
use crate::dialect::sqlite;
use crate::error::{Error, NO_STATE_IN_MYSQL, Result};
use crate::exchange::{Driver, Failure, Request};
use crate::session::{Session, Wire};

impl Session<'_> {
    /// The rows of `query`, which sees the digests as the table `asked (at, digest)`, numbered from 0.
    /// It is a transaction of its own, so none may be open.
    pub async fn glance(
        &mut self,
        query: &'static str,
        digests: &[[u8; 32]],
    ) -> Result<Vec<Vec<Value>>> {
        let digests = Vec::from_iter(digests.iter().map(hex::encode));
        let rows = match &mut self.wire {
            // The text is the same for any number of digests, so it is prepared once.
            Wire::Plain(Driver::Sqlite(connection)) => {
                if connection.cached_statements_size() == 0 {
                    // Up to 128 MiB, which holds the gate's indexes of a million accounts.
                    let widened = connection.execute("PRAGMA cache_size = -131072").await;
                    widened.map_err(|error| self.dialect.explain(&error))?;
                }
                let text = format!(
                    "WITH asked (at, digest) AS (SELECT key, unhex(value) FROM json_each(?)) {query}"
                );
                let query =
                    sqlx::query(AssertSqlSafe(text)).bind(serde_json::json!(digests).to_string());
                connection
                    .fetch_all(query)
                    .await
                    .and_then(|rows| rows.iter().map(sqlite::decode).collect())
                    .map_err(Failure::Driver)
            }
            // A script takes no parameters, and hexadecimal digits need no quoting.
            wire if wire.protocol() == Some(Protocol::Postgres) => {
                let script = format!(
                    "{}; /* oblivio */ WITH asked (at, digest) AS (SELECT at - 1, decode(digits, 'hex') \
                     FROM unnest('{{{}}}'::text[]) WITH ORDINALITY AS list (digits, at)) {query}; COMMIT",
                    self.dialect.begin(false, Duration::from_secs(10), self.schema),
                    digests.join(","),
                );
                let mut rows = Vec::new();
                let mut keep = |row| {
                    rows.push(row);
                    Ok(())
                };
                wire.exchange(Request::Script(script), &mut keep).await.map(|_| rows)
            }
            _ => return Err(Error::input(NO_STATE_IN_MYSQL)),
        };
        rows.map_err(|failure| failure.explain(self.dialect))
    }
}
